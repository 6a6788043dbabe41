"""Suggests classes, events and roles that the ontology lacks, from what the documents say and no fact records."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from obie.collection.facts import Facts
from obie.collection.forms import label
from obie.faults import ObieError
from obie.finding.kept import is_outgrown, kept, last_kept
from obie.finding.named import tidied
from obie.finding.values import Suggestion
from obie.progress import Progress
from obie.store import rulebook
from obie.store.analyses import Analyses
from obie.store.database import transaction
from obie.store.log import Log
from obie.store.seeds import seed_fault

_VERSION = 1
_SETTLED, _KEPT = "settled suggestion", "gaps"


class Tools(NamedTuple):
    """The project's own ways to change its domain."""

    edit: Any  # an Editor
    seed: Callable[..., object]
    rules: Path


class Discovery:
    def __init__(self, facts: Facts, analyses: Analyses, progress: Progress, tools: Tools) -> None:
        self._facts, self._analyses, self._progress, self._log = facts, analyses, progress, Log(facts.database)
        self._tools = tools

    def suggestions(self) -> list[Suggestion]:
        """Roles, then classes, then events; of each, the most typical of the collection first."""
        database = self._facts.database

        def make(old: Any) -> Any:
            from obie.finding.gaps import find_gaps
            from obie.finding.suggesting import suggest

            if old and not is_outgrown(database, old["size"]):
                return old
            gaps = find_gaps(self._facts, self._analyses, self._progress)
            found = suggest(gaps, self._facts.ontology, self._analyses.encoder)
            return {
                "size": database.execute("SELECT count(indexed) FROM sources").fetchone()[0],
                "found": list(map(asdict, found)),
            }

        domain = database.execute("SELECT domain FROM sources ORDER BY number LIMIT 1").fetchone()
        key = [_VERSION, self._facts.ontology.digest, self._analyses.version, *(domain or ())]
        return self._unsettled(kept(database, _KEPT, key, make))

    def suggestion(self, id_: str) -> Suggestion:
        """As it was last listed, so that she accepts what she saw, whatever has changed since."""
        listed = last_kept(self._facts.database, _KEPT)
        for own in self._unsettled(listed) if listed else self.suggestions():
            if own.id == id_.strip().lower():
                return own
        raise ObieError(f'There is no suggestion "{id_}". `obie discover list` shows those that there are now.')

    def accept(
        self, id_: str, *, name: str | None = None, parent: str | None = None, terms: Sequence[str] | None = None
    ) -> str:
        """Adds it to the ontology and seeds it. What is given replaces what was suggested. Returns the term's name."""
        own = self.suggestion(id_)
        terms, name, parent = (
            own.terms if terms is None else tidied(terms, "a seed"),
            name or own.name,
            parent or own.parent,
        )
        if faults := list(filter(None, map(seed_fault, terms))):
            raise ObieError(*faults)
        if own.kind == "role":
            name = self._add_role(own, name, parent or "", terms)
        else:
            name = str(self._tools.edit.add(name, parents=parent or (), event=own.kind == "event").term)
            self._tools.seed(name, *terms)
        self._settle(own, "accepted")
        return name

    def dismiss(self, *ids: str) -> None:
        """Neither they nor any made mostly of the same words will be suggested again."""
        for own in list(map(self.suggestion, ids)):
            self._settle(own, "dismissed")

    def _add_role(self, own: Suggestion, name: str, event: str, patterns: Sequence[str]) -> str:
        """A role has no words of its own, so its patterns go to the end of rules.yaml."""
        if unknown := set(patterns) - set(own.terms):
            raise ObieError(f'"{min(unknown)}" is none of its patterns. Write other rules in rules.yaml.')
        ontology, file = self._facts.ontology, self._tools.rules
        add, describe = self._tools.edit.add, self._tools.edit.describe
        event, name = ontology.event_named(event), " ".join(name.split())
        patterns = [text.replace(f"<trigger is {own.parent}>", f"<trigger is {event}>") for text in patterns]
        rules = [{"event": event, "pattern": text, "roles": {"x": name}} for text in patterns]
        entries = yaml.safe_dump(rules, sort_keys=False, allow_unicode=True, width=1000, default_flow_style=None)
        with rulebook.locked(file):
            text = rulebook.with_rules(file, entries if rules else "")
            is_new = own.range not in (*ontology.classes, "date")
            add(name, domain=event, range=() if is_new else own.range)  # First, as it is the step that may be refused.
            if is_new:
                add(own.range, parents="obie:Money" if own.range == "Money" else f"schema:{own.range}")
                describe(name, property=True, range=own.range)
            rulebook.save(file, text)
        return name

    def _unsettled(self, listed: Any) -> list[Suggestion]:
        from pydantic import TypeAdapter

        found = TypeAdapter(list[Suggestion]).validate_python(listed["found"])
        settled = {digest for entry in self._log.entries(_SETTLED).values() for digest in entry["terms"]}
        return [own for own in found if 2 * len(settled.intersection(marks := _marks(own))) < len(marks)]

    def _settle(self, own: Suggestion, how: str) -> None:
        with transaction(self._facts.database):
            self._log.append(_SETTLED, {"how": how, "terms": _marks(own)})


def _marks(own: Suggestion) -> list[str]:
    """Digests, so that the log keeps no word of a document that may be removed."""
    return [label(own.kind, term) for term in ([f"{own.parent} {own.name}"] if own.kind == "role" else own.terms)]

"""The log as people read it: who said what, and where colleagues differ."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from typing import Any

from obie.collection.decisions import IDENTITY, Decision
from obie.collection.members import Members
from obie.collection.values import Disagreement, Entry, Page
from obie.domain.learned import FILLER, RECORD, RELATION
from obie.store.answers import ANSWER
from obie.store.audits import AUDIT_ANSWER
from obie.store.log import LABELS, SEED, WITHDRAWN_SEED, Log, Logged
from obie.store.renames import EDIT

_SHOWN = (ANSWER, IDENTITY, SEED, WITHDRAWN_SEED, LABELS, EDIT, AUDIT_ANSWER)


class History:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._log = database, Log(database)

    def page(self, offset: int, limit: int) -> Page[Entry]:
        """The latest first."""
        logged, undone = self._log.latest(_SHOWN, offset, limit), self._log.undone()
        return Page(tuple(self._entry(own, undone) for own in logged), self._log.count(_SHOWN))

    def entry(self, number: int) -> Entry | None:
        logged = self._log.numbered(number)
        return self._entry(logged, self._log.undone()) if logged and logged.kind in _SHOWN else None

    def disagreements(self) -> list[Disagreement]:
        """Each person's last word on a question counts. A model's answers are no opinion."""
        undone = self._log.undone()
        opinions: dict[Hashable, dict[object, tuple[Hashable, Logged]]] = defaultdict(dict)
        for logged in reversed(self._log.latest((ANSWER, IDENTITY), 0, -1)):
            if logged.number not in undone and "model" not in logged.content:
                for question, answer in self._opinions(logged, opinions):
                    party = logged.author, "colleague" in logged.content
                    opinions[question].pop(party, None)
                    opinions[question][party] = answer, logged
        differing = {
            tuple(logged.number for _, logged in own.values()): [logged for _, logged in own.values()]
            for own in opinions.values()
            if len({answer for answer, _ in own.values()}) > 1
        }
        return [
            Disagreement(self._about(own[-1]), tuple(self._entry(logged, undone) for logged in own))
            for own in differing.values()
        ]

    def _opinions(self, logged: Logged, known: Mapping[Hashable, object]) -> Iterator[tuple[Hashable, Hashable]]:
        content = logged.content
        for verdict in content.get("verdicts", ()):
            spans = tuple((anchor["start"], anchor["quote"]) for anchor in verdict["spans"])
            yield (verdict["task"], verdict["document"], spans), verdict["label"]
        if ruling := content.get("ruling"):
            yield (ruling["task"], ruling["place"]), ruling["label"]
        if logged.kind == IDENTITY and all(content["sides"]):
            first, second = sides = Decision.of(content).sides
            earlier = (
                question
                for question in known
                if isinstance(question, frozenset)
                and any(a & first and b & second for a in question for b in question if a != b)
            )
            yield next(earlier, frozenset(sides)), content["same"]

    def _entry(self, logged: Logged, undone: set[int]) -> Entry:
        content, is_undone = logged.content, logged.number in undone
        is_correction = logged.kind == IDENTITY or (logged.kind == ANSWER and "correction" in content)
        kind = "correction" if is_correction else logged.kind
        author = f"{content['model']} (a model)" if "model" in content else logged.author
        can_be_undone = logged.kind in (ANSWER, IDENTITY) and not is_undone
        text = self._worded(logged)
        return Entry(logged.number, logged.time, author, kind, text, logged.document, is_undone, can_be_undone)

    def _worded(self, logged: Logged) -> str:
        content = logged.content
        if logged.kind == IDENTITY:
            return f"{self._about(logged)} are {'one' if content['same'] else 'not one'}"
        if logged.kind in (SEED, WITHDRAWN_SEED):
            return (
                f'"{content["term"]}" is {"a" if logged.kind == SEED else "no longer a"} seed of {content["meaning"]}'
            )
        if logged.kind == EDIT:
            heir = f" to {content['heir']}" if content["heir"] and content["action"] != "delete" else ""
            return f"{content['action']} {content['term']}{heir}"
        if logged.kind == LABELS:
            return f"labels of {logged.document}"
        if logged.kind == AUDIT_ANSWER:
            return f"in an audit, {content['correction'] or 'judged words that have since changed'}"
        if stated := (content.get("verdicts") or [content.get("ruling")])[-1]:
            return content.get("correction") or f"{self._about(logged)}: {_meaning(stated)}"
        return "unsure of a question"

    def _about(self, logged: Logged) -> str:
        content = logged.content
        if logged.kind == IDENTITY:
            members = Members(self._database)
            sides = [members.witnessed(sorted(side)[:10])[:1] for side in Decision.of(content).sides]
            return " and ".join(
                f'"{side[0].name}" in {side[0].document}' if side else "something removed" for side in sides
            )
        if "ruling" in content:
            return f"the pattern {content['ruling']['pattern']}"
        return " and ".join(f'"{anchor["quote"]}"' for anchor in content["verdicts"][-1]["spans"])


def _meaning(stated: Mapping[str, Any]) -> str:
    nothing = {FILLER: "no role", RELATION: "no relation", RECORD: "no incident"}.get(
        stated["task"], f"no {stated['task']}"
    )
    label = stated["label"] and " of ".join(
        filter(None, [stated["label"], stated["task"] == FILLER and stated["event"]])
    )
    return (label or nothing) + ", everywhere" * bool(stated.get("everywhere"))

"""Tells of the facts that have become known about chosen entities or kinds of event, each once."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import groupby
from typing import NamedTuple

from obie.collection.facts import Facts
from obie.collection.forms import COPY, code
from obie.collection.lines import told_once
from obie.collection.values import Fact, Thing
from obie.faults import ObieError
from obie.finding.named import Named, tidied
from obie.finding.values import News, Watchlist
from obie.store.database import LISTED, State, snapshot, transaction
from obie.store.log import Log, Logged
from obie.store.renames import EDIT

_REMEMBERED = 5000  # reported facts, by which the unchanged part of an edited document is known
_FEW = 20_000
_MOST_COMPARED = 2000  # facts of a story's earlier printings


class _Progress(NamedTuple):
    """The numbers up to which all has been reported."""

    statement: int
    source: int
    entry: int  # of the log
    told: Sequence[int] = ()


class Watchlists:
    def __init__(self, facts: Facts) -> None:
        self._facts, self._database = facts, facts.database
        self._named, self._state = Named(facts.database, "watch list"), State(facts.database)

    def add(self, name: str, *, entities: str | Iterable[str] = (), types: str | Iterable[str] = ()) -> Watchlist:
        """It starts from now. An entity is a profile's id or a name, which no document need have yet.

        With the name of a list that there is, it adds to that one.
        """
        names, kinds = tidied(entities, "an entity"), map(self._facts.ontology.seedable_named, tidied(types, "a type"))
        with transaction(self._database):
            old = self._named.find(name)
            wanted = dict(old.content["entities"]) if old else {}
            for given in names:
                things = self._facts.headings.matching(given)
                if re.fullmatch("[pi][0-9a-f]{16}", given):
                    if not things or things[0].is_incident:
                        raise ObieError(f'There is no profile "{given}".')
                    wanted[things[0].id] = {"name": things[0].name, "ids": [things[0].id], "by_name": False}
                else:
                    wanted[given.casefold()] = {"name": given, "ids": [thing.id for thing in things], "by_name": True}
            content = {"entities": wanted, "types": list(dict.fromkeys([*(self._types(old) if old else ()), *kinds]))}
            if not any(content.values()):
                raise ObieError("A watch list needs an entity or a type to watch.")
            start = {"start": old.content["start"] if old else self._now()}
            self._named.put(old.content["name"] if old else name, content | start)
            return self._described(self._named.get(name))

    def all(self) -> list[Watchlist]:
        with snapshot(self._database):
            return list(map(self._described, self._named.all()))

    def remove(self, name: str) -> None:
        with transaction(self._database):
            self._database.execute("DELETE FROM state WHERE name = ?", (_progress_of(self._named.get(name)),))
            self._named.remove(name)

    def news(self, name: str | None = None, *, limit: int = 200) -> list[News]:
        """What one list, or each, has not yet reported. It marks nothing. The facts of a document are never parted."""
        with snapshot(self._database):
            entries = self._named.all() if name is None else [self._named.get(name)]
            return [self._news(entry, self._settled(), limit) for entry in entries]

    def mark_reported(self, name: str, until: int) -> None:
        """`until` is that of the news that was delivered. Facts that came since then stay news."""
        with transaction(self._database):
            entry = self._named.get(name)
            old, now = self._progress(entry), self._now()
            if (until := min(until, now.statement)) > old.statement or (until == old.statement and now[:3] != old[:3]):
                told = [*old.told, *(_digest(fact) for own in self._hits(entry, until) for fact in own[1])]
                reached = now if until == now.statement else old._replace(statement=until)
                self._state.put(_progress_of(entry), reached._replace(told=told[-_REMEMBERED:]))

    def _now(self) -> _Progress:
        query = """SELECT coalesce((SELECT min(number) - 1 FROM sources WHERE indexed IS NULL),
            (SELECT max(number) FROM sources), 0), (SELECT coalesce(max(number), 0) FROM log)"""
        return _Progress(self._settled(), *self._database.execute(query).fetchone())

    def _progress(self, entry: Logged) -> _Progress:
        return _Progress(*self._state.get(_progress_of(entry), entry.content["start"]))

    def _settled(self) -> int:
        """The number up to which every fact has its profiles. Another process may be at work on the rest."""
        query = """SELECT coalesce(
            (SELECT min(statement) - 1 FROM members INDEXED BY members_pending CROSS JOIN parts ON member = number
                WHERE pending AND thing IS NULL),
            (SELECT seq FROM sqlite_sequence WHERE name = 'statements'), 0)"""
        return int(self._database.execute(query).fetchone()[0])

    def _types(self, entry: Logged) -> list[str]:
        renames = Log(self._database).renames(self._facts.ontology)
        return [renames.now(renames.kind_of_seed(n, entry.number), n, entry.number) for n in entry.content["types"]]

    def _things(self, wanted: dict[str, object]) -> list[Thing]:
        """Its ids lead through merges, and its name to the profiles that have come since."""
        headings, ids = self._facts.headings, wanted["ids"]
        assert isinstance(ids, list)
        things = [thing for thing in map(headings.with_id, ids) if thing]
        return things + (headings.matching(str(wanted["name"])) if wanted["by_name"] or not things else [])

    def _described(self, entry: Logged) -> Watchlist:
        wanted, types, ontology = entry.content["entities"].values(), self._types(entry), self._facts.ontology
        unmatched = [own["name"] for own in wanted if not self._things(own)]
        unmatched += (name for name in types if name not in ontology.classes and name not in ontology.relations)
        names = tuple(own["name"] for own in wanted)
        return Watchlist(entry.content["name"], names, tuple(types), entry.author, entry.time, tuple(unmatched))

    def _news(self, entry: Logged, until: int, limit: int) -> News:
        facts: list[Fact] = []
        for first, own in self._hits(entry, until):
            if facts and len(facts) + len(own) > limit:
                return News(entry.content["name"], tuple(facts), first - 1, True)
            facts += own
        return News(entry.content["name"], tuple(facts), until, False)

    def _hits(self, entry: Logged, until: int) -> Iterator[tuple[int, list[Fact]]]:
        """For each document in turn, the number of its first wanted statement, and its news."""
        done, in_copies = self._progress(entry), cache(self._in_copies)
        # The facts of a term that was renamed or merged are made again, and are not new for that.
        edits = Log(self._database).entries(EDIT)
        known, heirs = set(done.told), {edit["heir"] for number, edit in edits.items() if number > done.entry}
        for source, rows in groupby(self._wanted(entry, done.statement, until), key=lambda row: row[1]):
            numbers = [number for number, _ in rows]
            facts = [f for f in self._facts.numbered(numbers) if source > done.source or f.type not in heirs - {""}]
            facts = _worth_telling(facts)
            fresh = [f for f in facts if _digest(f) not in known and _saying(f) not in in_copies(source, numbers[0])]
            if fresh:
                yield numbers[0], fresh

    def _wanted(self, entry: Logged, after: int, until: int) -> Iterable[tuple[int, int]]:
        tables, conditions, values = "statements s NOT INDEXED", "s.number > ? AND s.number <= ?", [after, until]
        lists = []
        if wanted := entry.content["entities"].values():
            conditions += f" AND m.thing IN {LISTED}"
            # From whichever end has less to read: the few new facts, or else the entities' own.
            tables += " CROSS JOIN parts ON statement = s.number CROSS JOIN members m ON m.number = parts.member"
            if until - after > _FEW:
                tables = """members m CROSS JOIN parts ON parts.member = m.number
                    CROSS JOIN statements s ON s.number = statement"""
                conditions = conditions.replace("s.number", "statement")
            lists.append([thing.id for own in wanted for thing in self._things(own)])
        if types := self._types(entry):
            conditions += f" AND s.type IN {LISTED}"
            lists.append([])
            for name in types:
                with suppress(ObieError):  # The ontology has lost it.
                    lists[-1] += self._facts.types_below(name)
        query = f"SELECT DISTINCT s.number, s.source FROM {tables} WHERE {conditions} ORDER BY s.number"
        return self._database.execute(query, (*values, *map(json.dumps, lists)))

    def _in_copies(self, source: int, before: int) -> set[int]:
        """What was already known from other printings of a document's story."""
        query = """SELECT s.number FROM members own CROSS JOIN members m ON m.thing = own.thing
            CROSS JOIN statements s ON s.source = m.source
            WHERE own.source = ?1 AND own.kind = ?2 AND m.source != ?1 AND s.number < ?3 ORDER BY s.number LIMIT ?4"""
        numbers = (number for (number,) in self._database.execute(query, (source, COPY, before, _MOST_COMPARED)))
        return set(map(_saying, self._facts.numbered(numbers)))


def _progress_of(entry: Logged) -> str:
    return f"watch list {_Progress(*entry.content['start']).entry}"


def _worth_telling(facts: list[Fact]) -> list[Fact]:
    """A mention is told only if nothing more is said of the thing."""
    told = told_once([fact for fact in facts if fact.kind != "mention"])
    seen = {part.profile or part.name for fact in told for part in fact.parts}
    for fact in facts:
        if fact.kind == "mention" and (thing := fact.parts[0].profile or fact.parts[0].name) not in seen:
            seen.add(thing)
            told.append(fact)
    return sorted(told, key=lambda fact: fact.span)


def _saying(fact: Fact) -> int:
    """The same in every copy of a story, though an editor changed the rest of the sentence."""
    if fact.kind == "mention":
        return code(fact.parts[0].profile or fact.text.casefold())
    parts = {(part.role, " ".join(re.findall(r"\w+", part.span.text.casefold()))) for part in fact.parts}
    return code(fact.kind, fact.type, fact.realis, fact.span.text.casefold(), sorted(parts))


def _digest(fact: Fact) -> int:
    return code(fact.document, fact.kind, fact.type, fact.realis, fact.span.text, fact.sentence.text.split())

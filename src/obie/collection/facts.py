"""Reads indexed facts, and turns a filter into SQL."""

from __future__ import annotations

import json
import re
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from obie.annotations import Span
from obie.collection.headings import Headings
from obie.collection.statements import Statement
from obie.collection.values import FACT_KINDS, Fact, Filter, Page, Part
from obie.documents.labelled.marks import REALIS
from obie.faults import ObieError, did_you_mean
from obie.ontology import Ontology
from obie.ontology.spelling import resolve, spellings
from obie.store.database import LISTED

MOST_COUNTED = 10_000
_DATE = re.compile(r"(\d{4})(?:[-/.](0?[1-9]|1[0-2])(?:[-/.](0?[1-9]|[12]\d|3[01]))?)?")


@dataclass
class Selection:
    """The statements `s` that pass a filter. With an entity or a place, they are reached from its members `m`."""

    tables: str = "statements s"
    conditions: list[str] = field(default_factory=lambda: ["1"])
    values: list[object] = field(default_factory=list)
    latest_first: str = "s.day DESC, s.source DESC, s.number DESC"

    def add(self, condition: str, *values: object) -> None:
        self.conditions.append(condition)
        self.values += values

    @property
    def sql(self) -> str:
        return f"FROM {self.tables} WHERE {' AND '.join(self.conditions)}"


class Facts:
    def __init__(self, database: sqlite3.Connection, ontology: Ontology) -> None:
        self.database, self.ontology, self.headings = database, ontology, Headings(database, ontology)

    def numbered(self, numbers: Iterable[int]) -> list[Fact]:
        """In the order given."""
        numbers = list(numbers)
        rows = self.database.execute(
            f"""SELECT s.number, id, content, document, d.day, coalesce(original, document) FROM statements s
            JOIN sources d ON d.number = source WHERE s.number IN {LISTED}""",
            (json.dumps(numbers),),
        )
        stated = {row[0]: (Statement(*json.loads(row[2])), row) for row in rows}
        members = {n for s, _ in stated.values() for n in (s.member, *(part[1] for part in s.parts)) if n}
        query = f"""SELECT m.number, thing, iif(t.kind = 'name', t.name, NULL) FROM members m
            JOIN things t ON id = thing WHERE m.number IN {LISTED}"""
        things = {n: (id_, name) for n, id_, name in self.database.execute(query, (json.dumps(list(members)),))}
        text_of = cache(self.text_of)
        return [_fact(*stated[number], things, text_of) for number in numbers if number in stated]

    def text_of(self, document: str) -> str:
        row = self.database.execute("SELECT text FROM documents WHERE id = ?", (document,)).fetchone()
        return str(row[0]) if row else ""

    def with_id(self, id_: str) -> Fact:
        key = int(id_[1:], 16) if re.fullmatch("f[0-7][0-9a-f]{15}", id_) else -1
        if not (row := self.database.execute("SELECT number FROM statements WHERE id = ?", (key,)).fetchone()):
            raise ObieError(f'There is no fact "{id_}". It may have gone with a correction or a new extraction.')
        return self.numbered(row)[0]

    def first(self, selection: Selection, limit: int, offset: int = 0, order: str = "") -> list[Fact]:
        query = f"SELECT DISTINCT s.number {selection.sql} ORDER BY {order or selection.latest_first} LIMIT ? OFFSET ?"
        return self.numbered(n for (n,) in self.database.execute(query, (*selection.values, limit, offset)))

    def page(self, where: Filter, *, doubtful_first: bool, offset: int, limit: int) -> Page[Fact]:
        selection = self.select(where)
        if doubtful_first:
            selection.add(f"s.confidence < 1 AND s.type != '' AND NOT {stated_field('entailed')}")
        total = self.count(selection, (most := max(MOST_COUNTED, 2 * (offset + limit))) + 1)
        facts = self.first(selection, limit, offset, "s.confidence, s.number" * doubtful_first)
        return Page(tuple(facts), min(total, most), total > most)

    def select(self, where: Filter, kinds: Sequence[str] = ()) -> Selection:
        selection = Selection()
        role = where.role and self._role(where.role)
        ends = [(self._entity(where.entity), role)] if where.entity else []
        ends += [(self.headings.within(where.place), None)] if where.place else []
        kinds = [one_of(where.kind, FACT_KINDS, "kind of fact")] if where.kind else kinds
        for number, (things, own_role) in enumerate(ends):
            among = "m.thing = ?" if len(things) == 1 else f"m.thing IN {LISTED}"
            among += " AND p.role = ?" * bool(own_role)
            values = [things[0] if len(things) == 1 else json.dumps(things), *filter(None, [own_role])]
            if number or where.document:
                parts = "parts p CROSS JOIN members m ON m.number = p.member WHERE p.statement = s.number"
                selection.add(f"EXISTS (SELECT 1 FROM {parts} AND {among})", *values)
            else:
                selection.tables = """members m CROSS JOIN parts p ON p.member = m.number
                    CROSS JOIN statements s ON s.number = p.statement"""
                selection.latest_first = "m.day DESC, m.source DESC, m.number DESC"
                selection.add(among, *values)
        if role and not where.entity:
            # The parts are lists that start with their role. A string's own quotes are escaped, so this is exact.
            selection.add("instr(s.content, ?)", f"[{self.quoted_role(role)},")
            if where.document is None and self._is_rare(role):
                selection.add("s.source IN (SELECT number FROM sources WHERE instr(roles, ?))", self.quoted_role(role))
        if kinds:
            table = "s" if selection.tables == Selection.tables else "p"
            selection.add(f"{table}.kind IN ({', '.join('?' * len(kinds))})", *kinds)
        if where.type:
            types = self.types_below(where.type)
            selection.add(*(("s.type = ?", *types) if len(types) == 1 else (f"s.type IN {LISTED}", json.dumps(types))))
        if where.since:
            selection.add("s.day >= ?", day_named(where.since))
        if where.until:
            selection.add("s.day > '' AND s.day < ?", day_named(where.until) + "~")
        if where.realis:
            selection.add("s.realis = ?", one_of(where.realis, REALIS, "realis"))
        if where.document is not None:
            selection.add("s.source = (SELECT number FROM sources WHERE document = ?)", where.document)
            selection.latest_first = f"{stated_field('span', '[0]')}, s.number"  # in the text's order
        if where.least_confidence:
            selection.add("s.confidence >= ?", where.least_confidence)
        return selection

    def things_of(self, where: Filter) -> str:
        """The ids of a filter's entity or else of its place, as JSON."""
        return json.dumps(self._entity(where.entity) if where.entity else self.headings.within(where.place or ""))

    def quoted_role(self, name: str) -> str:
        return json.dumps(self._role(name), ensure_ascii=False)

    def _is_rare(self, role: str) -> bool:
        """Whether it is quicker to go through the documents that have it than through all facts."""
        query = "SELECT 10 * total(instr(roles, ?) > 0) < count(*) FROM sources"
        return bool(self.database.execute(query, (self.quoted_role(role),)).fetchone()[0])

    def count(self, selection: Selection, most: int) -> int:
        query = f"SELECT count(*) FROM (SELECT DISTINCT s.number {selection.sql} LIMIT ?)"
        return int(self.database.execute(query, (*selection.values, most)).fetchone()[0])

    def _entity(self, name: str) -> list[str]:
        return [thing.id for thing in self.headings.called(name)]

    def _role(self, name: str) -> str:
        own = name.casefold()
        is_general = own in ("subject", "object", "source", "mention") and name not in self.ontology.properties
        return own if is_general else self.ontology.property_named(name)

    def types_below(self, name: str) -> list[str]:
        ontology = self.ontology
        if name not in ontology.classes and name not in ontology.relations:
            known = spellings([*ontology.classes.values(), *ontology.relations.values()])
            name = resolve(name, known, "The ontology has no class or relation")
        if name in ontology.classes:
            return sorted(ontology.descendants(name))
        return [name, *(other for other, term in ontology.relations.items() if name in term.parents)]


def stated_field(name: str, within: str = "") -> str:
    """SQL for a field of the statement `s`."""
    return f"json_extract(s.content, '$[{Statement._fields.index(name)}]{within}')"


def one_of(given: str, known: Sequence[str], noun: str) -> str:
    if given.casefold() not in known:
        raise ObieError(f'There is no {noun} "{given}".{did_you_mean(given, known)}')
    return given.casefold()


def day_named(given: str) -> str:
    if not (match := _DATE.fullmatch(given.strip())):
        raise ObieError(f'"{given}" is no year, month or day. Write 2025, 2025-03 or 2025-03-14.')
    return "-".join(part.zfill(2) for part in match.groups() if part)


def _fact(
    stated: Statement, row: Any, things: dict[int | None, tuple[str, str | None]], text_of: Callable[[str], str]
) -> Fact:
    _, id_, _, document, written, original = row
    text = text_of(document)

    def span(start: int, end: int) -> Span:
        return Span(start, end, text[start:end])

    parts = []
    for role, member, name, start, end, first, last, confidence, value in stated.parts:
        profile, best = things.get(member, (None, None))
        parts.append(Part(role, best or name, span(start, end), span(first, last), confidence, profile, value))
    return Fact(
        f"f{id_:016x}",
        stated.kind,
        stated.type,
        stated.worded([part.name for part in parts]),
        stated.realis,
        stated.confidence,
        stated.date,
        tuple(parts),
        document,
        written or None,
        original,
        stated.label,
        span(*stated.span),
        span(*stated.sentence),
        stated.page,
        stated.origin,
        action=stated.text or None if stated.kind == "event" else None,
        incident=things.get(stated.member, (None,))[0],
        entailed=stated.entailed,
        confirmed=stated.confidence == 1 and not stated.entailed,
    )

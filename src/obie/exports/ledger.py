"""Claims gathered by node, each repeated fact once with all its sources. They wait on disk, not in memory."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from obie.annotations import HAPPENED, Place, Value
from obie.exports.claims import CLASS, Claim, Claims, Node

_SCHEMA = """
PRAGMA journal_mode = OFF;
CREATE TABLE nodes (iri TEXT PRIMARY KEY, kind, type, name, realis, date, content);
CREATE INDEX nodes_by_type ON nodes (kind, type);
CREATE TABLE claims (
    subject, fact, kind, term, realis, object, text, value, superseded,
    document, date, start, end, words, sentence_start, sentence, page, confidence, origin, speaker, entailed,
    UNIQUE (subject, fact, document, start, end));
"""


class Source(NamedTuple):
    document: Node
    start: int
    end: int
    text: str
    sentence_start: int
    sentence: str
    page: int | None
    confidence: float
    origin: str
    speaker: str | None
    entailed: bool


@dataclass(frozen=True, slots=True)
class Fact:
    id: str
    kind: str
    term: str
    realis: str
    object: Node | None
    text: str  # of the value, or the object's name
    value: Value | None = field(hash=False)
    superseded: bool
    sources: tuple[Source, ...]  # the earliest first

    @property
    def best(self) -> Source:
        return max(self.sources, key=lambda source: source.confidence)

    @property
    def documents(self) -> list[str]:
        return list(dict.fromkeys(source.document.name for source in self.sources))


@dataclass(frozen=True, slots=True)
class Entry:
    node: Node
    sources: tuple[Source, ...]  # its mentions or reports; for a phrase of no class, none
    facts: tuple[Fact, ...]  # what is said of it, but for its classes; the last told comes last
    classes: tuple[Fact, ...]

    @property
    def best(self) -> Source | None:
        return max(self.sources, key=lambda source: source.confidence, default=None)

    @property
    def documents(self) -> list[str]:
        return list(dict.fromkeys(source.document.name for source in self.sources))

    @property
    def first_reported(self) -> str | None:
        return next(filter(None, (source.document.date for source in self.sources)), None)

    def standing(self, term: str) -> list[Fact]:
        """What holds of it. The roles of an event that did not happen hold of that event."""
        own = ("actual",) if self.node.kind == "entity" else (*HAPPENED, self.node.realis)
        return [fact for fact in self.facts if fact.term == term and fact.realis in own and not fact.superseded]

    def amount(self, term: str) -> Mapping[str, int | float | str]:
        """Of several figures, the last told."""
        return next((fact.value for fact in reversed(self.standing(term)) if isinstance(fact.value, Mapping)), {})


@contextmanager
def ledger_of(documents: Iterable[Claims]) -> Iterator[Ledger]:
    with closing(sqlite3.connect("")) as database:  # a temporary file with no name
        database.executescript(_SCHEMA)
        ledger = Ledger(database)
        for claims in documents:
            ledger.add(claims)
        yield ledger


class Ledger:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def add(self, claims: Claims) -> None:
        page_at, document = claims.found.document.page_finder(), claims.document
        nodes = {n.iri: n for claim in claims.claims for n in (claim.subject, claim.object) if n}
        # What one document denies and another affirms is there.
        self._database.executemany(
            "INSERT INTO nodes VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE "
            "SET realis = 'actual', content = excluded.content WHERE realis != 'actual' AND excluded.realis = 'actual'",
            (
                (n.iri, n.kind, n.type, n.name, n.realis, n.date, json.dumps(asdict(n)))
                for n in (document, *nodes.values())
            ),
        )

        def row(c: Claim) -> tuple[object, ...]:
            evidence, object_ = c.finding.evidence, c.object and c.object.iri
            said = c.subject.iri, c.fact, c.kind, c.term, c.realis, object_, c.text, json.dumps(c.value), c.superseded
            where = c.span.start, c.span.end, c.span.text, evidence.sentence.start, evidence.sentence.text
            support = round(c.finding.confidence, 3), evidence.origin, c.speaker and c.speaker.name
            entailed = bool(getattr(c.finding, "premises", ()))
            return *said, document.iri, document.date, *where, page_at(evidence.sentence.start), *support, entailed

        self._database.executemany(f"REPLACE INTO claims VALUES ({', '.join('?' * 21)})", map(row, claims.claims))

    def counts(self) -> dict[str, int]:
        """How many nodes there are of each kind that have a class, and how many documents."""
        query = "SELECT kind, count(*) FROM nodes WHERE type NOT NULL OR kind = 'document' GROUP BY kind"
        return dict(self._database.execute(query))

    def types(self, kind: str) -> dict[str, int]:
        """How many nodes of a kind each class has."""
        query = "SELECT type, count(*) FROM nodes WHERE kind = ? AND type NOT NULL GROUP BY type"
        return dict(self._database.execute(query, (kind,)))

    def relation_count(self) -> int:
        query = "SELECT count(DISTINCT fact) FROM claims JOIN nodes ON iri = subject WHERE nodes.kind = 'entity'"
        return int(self._database.execute(f"{query} AND claims.kind != ?", (CLASS,)).fetchone()[0])

    def terms(self, kind: str) -> list[str]:
        """The properties that claims of a kind have."""
        query = "SELECT DISTINCT term FROM claims WHERE kind = ? ORDER BY term"
        return [term for (term,) in self._database.execute(query, (kind,))]

    def entries(self, *kinds: str, type_: str | None = None, commonest_first: bool = False) -> Iterator[Entry]:
        """By class, and then by date and name."""
        where = f"kind IN ({', '.join('?' * len(kinds))}){' AND type = ?' * bool(type_)}"
        often = "(SELECT -count(DISTINCT document) FROM claims WHERE subject = iri), " * commonest_first
        query = f"SELECT iri FROM nodes WHERE {where} ORDER BY type, {often}date IS NULL, date, name, iri"
        return (self._entry(iri) for (iri,) in self._database.execute(query, [*kinds, *filter(None, [type_])]))

    def _node(self, iri: str) -> Node:
        content = json.loads(self._database.execute("SELECT content FROM nodes WHERE iri = ?", (iri,)).fetchone()[0])
        return Node(**content | {"place": content["place"] and Place(**content["place"])})

    def _entry(self, iri: str) -> Entry:
        query = "SELECT * FROM claims WHERE subject = ? ORDER BY fact, date, document, start"
        facts, documents = [], dict[str, Node]()
        for id_, group in groupby(self._database.execute(query, (iri,)).fetchall(), itemgetter(1)):
            rows = list(group)
            documents |= {row[9]: self._node(row[9]) for row in rows if row[9] not in documents}
            kind, term, realis, other, text, value, superseded = rows[-1][2:9]
            object_ = self._node(other) if other else None
            told = object_.name if object_ else " ".join(text.split()), json.loads(value), bool(superseded)
            sources = tuple(Source(documents[row[9]], *row[11:]) for row in rows)
            facts.append(Fact(id_, kind, term, realis, object_, *told, sources))
        facts.sort(key=lambda fact: _when(fact.sources[-1]))
        classes = tuple(fact for fact in facts if fact.kind == CLASS)
        places = {(s.document.iri, s.start, s.end): s for fact in classes for s in fact.sources}
        others = tuple(fact for fact in facts if fact.kind != CLASS)
        return Entry(self._node(iri), tuple(sorted(places.values(), key=_when)), others, classes)


def _when(source: Source) -> tuple[str, str, int]:
    return source.document.date or "", source.document.name, source.start

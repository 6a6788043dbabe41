"""The knowledge base of a project: profiles and incidents across its documents, and ways to find them."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from obie.annotations import Annotations, Span
from obie.collection.doubts import list_doubts
from obie.collection.facts import Facts
from obie.collection.forms import DESCRIPTION, INCIDENT, NAME
from obie.collection.incidents import incident_of, list_incidents
from obie.collection.profiles import neighbours_of, profile_of
from obie.collection.search import search
from obie.collection.values import Difference, Doubt, Fact, Filter, Hit, Incident, Neighbour, Page, Profile, Thing
from obie.faults import ObieError
from obie.ontology import Ontology
from obie.store.database import snapshot
from obie.store.documents import Documents

EVERYTHING = Filter()
_LARGEST = 1 << 40


def check_paging(offset: int, limit: int) -> None:
    if not (0 <= offset < _LARGEST and 0 <= limit < _LARGEST):
        raise ObieError(f"An offset or a limit is a number from 0 to {_LARGEST - 1:,}.")


class Knowledge:
    """`Project.knowledge()` gives one. Each call sees the project as it is at one moment."""

    def __init__(self, database: sqlite3.Connection, ontology: Ontology) -> None:
        self._database, self._facts = database, Facts(database, ontology)

    def profiles(self, name: str = "", *, type: str | None = None, offset: int = 0, limit: int = 50) -> Page[Thing]:
        """Those with a name whose words start so, the most written about first."""
        with self._paging(offset, limit):
            return self._facts.headings.page(name, type, offset, limit)

    def profile(self, entity: str) -> Profile:
        """By its id, or by a name that only it has."""
        with snapshot(self._database):
            return profile_of(self._facts.headings.one(entity), self._facts)

    def look_up(self, thing: str) -> Profile | Incident:
        with snapshot(self._database):
            meant = self._facts.headings.one(thing)
            return self.incident(meant.id) if meant.is_incident else self.profile(meant.id)

    def neighbours(self, entity: str) -> list[Neighbour]:
        with snapshot(self._database):
            return neighbours_of(self._facts.headings.one(entity), self._facts)

    def incidents(
        self, words: str = "", where: Filter = EVERYTHING, *, offset: int = 0, limit: int = 50
    ) -> Page[Incident]:
        with self._paging(offset, limit):
            return list_incidents(words, where, self._facts, offset, limit)

    def incident(self, id_: str) -> Incident:
        with snapshot(self._database):
            return incident_of(id_, self._facts)

    def facts(
        self, where: Filter = EVERYTHING, *, doubtful_first: bool = False, offset: int = 0, limit: int = 50
    ) -> Page[Fact]:
        """The latest first, or those of one document in its order."""
        with self._paging(offset, limit):
            return self._facts.page(where, doubtful_first=doubtful_first, offset=offset, limit=limit)

    def fact(self, id_: str) -> Fact:
        with snapshot(self._database):
            return self._facts.with_id(id_)

    def search(self, words: str = "", where: Filter = EVERYTHING, *, offset: int = 0, limit: int = 20) -> Page[Hit]:
        with self._paging(offset, limit):
            return search(words, where, self._facts, offset, limit)

    def document(self, id_: str) -> Annotations:
        """With the `identity` of its entities and incidents. One that was not yet read has no facts."""
        documents = Documents(self._database)
        with snapshot(self._database):
            if found := documents.found(id_):
                return self.identified(found)
            return Annotations(documents.named(id_))

    def identified(self, found: Annotations) -> Annotations:
        """A stored document's annotations, with the `identity` of its entities and incidents."""
        query = """SELECT kind = ?, position, thing FROM members WHERE kind IN (?, ?, ?)
            AND source = (SELECT number FROM sources WHERE document = ? AND NOT pending)"""
        rows = self._database.execute(query, (INCIDENT, NAME, DESCRIPTION, INCIDENT, found.document.id))
        ids = {(is_incident, position): thing for is_incident, position, thing in rows}
        return replace(
            found,
            entities=tuple(replace(e, identity=ids.get((0, n))) for n, e in enumerate(found.entities)),
            templates=tuple(replace(t, identity=ids.get((1, n))) for n, t in enumerate(found.templates)),
        )

    def doubts(self, *, offset: int = 0, limit: int = 20) -> Page[Doubt]:
        with self._paging(offset, limit):
            return list_doubts(self._facts, offset, limit)

    def diff(self, *, offset: int = 0, limit: int = 50) -> Page[Difference]:
        """What the latest change of rules, seeds, answers, labels or ontology did to the facts."""
        query = """SELECT kind, type, before, after, document, start, end FROM changes JOIN sources ON number = source
            ORDER BY kind = 'mention', kind != 'incident', type, document, start LIMIT ? OFFSET ?"""
        with self._paging(offset, limit):
            items = tuple(
                Difference.of(kind, type_, before, after, document, Span(start, end, text[start:end]))
                for kind, type_, before, after, document, start, end in self._database.execute(query, (limit, offset))
                for text in [self._facts.text_of(document)]
            )
            return Page(items, self._database.execute("SELECT count(*) FROM changes").fetchone()[0])

    @contextmanager
    def _paging(self, offset: int, limit: int) -> Iterator[None]:
        check_paging(offset, limit)
        with snapshot(self._database):
            yield

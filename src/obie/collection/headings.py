"""Finds profiles and incidents by id, name, class or place."""

from __future__ import annotations

import json
import sqlite3

from obie.annotations import Place
from obie.collection.values import Page, Thing
from obie.extraction.variants import name_words
from obie.faults import ObieError
from obie.language.gazetteer import gazetteer_version, readings
from obie.ontology import Ontology
from obie.store.database import LISTED

_COLUMNS = "id, name, type, documents, place"
_WITH_WORD = "id IN (SELECT thing FROM thing_words WHERE word BETWEEN ? AND ?)"
_MOST_OFFERED, _BY_FAR = 5, 4


class Headings:
    def __init__(self, database: sqlite3.Connection, ontology: Ontology) -> None:
        self._database, self._ontology = database, ontology

    def with_id(self, id_: str) -> Thing | None:
        """An id that was merged into another leads to that one."""
        while row := self._database.execute(
            f"SELECT kind, heir, {_COLUMNS} FROM things WHERE id = ?", (id_,)
        ).fetchone():
            if row[0]:
                return _thing(*row[2:]) if id_[0] in "pi" else None
            id_ = row[1]
        return None

    def is_named(self, id_: str) -> bool:
        return bool(self._database.execute("SELECT 1 FROM things WHERE id = ? AND kind = 'name'", (id_,)).fetchone())

    def other_names(self, id_: str) -> list[str]:
        names: list[str] = json.loads(
            self._database.execute("SELECT names FROM things WHERE id = ?", (id_,)).fetchone()[0]
        )
        return names

    def page(self, name: str, type_: str | None, offset: int, limit: int) -> Page[Thing]:
        words = name_words([name])
        condition = " AND ".join([f"{'+' * bool(words)}kind = 'name'", *[_WITH_WORD] * len(words)])
        values: list[object] = [bound for word in words for bound in (word, f"{word}\U0010ffff")]
        if type_:
            condition += f" AND type IN {LISTED}"
            values.append(json.dumps(list(self._ontology.descendants(self._ontology.class_named(type_)))))
        [total] = self._database.execute(f"SELECT count(*) FROM things WHERE {condition}", values).fetchone()
        query = f"SELECT {_COLUMNS} FROM things WHERE {condition} ORDER BY documents DESC, name, id LIMIT ? OFFSET ?"
        return Page(tuple(_thing(*row) for row in self._database.execute(query, (*values, limit, offset))), total)

    def matching(self, name: str, *, exact: bool = False) -> list[Thing]:
        """The profile with that id, or else those with that name, the most written about first.

        With `exact`, those whose best name it is leave out those that only have it among their others.
        """
        if thing := self.with_id(name.strip()):
            return [thing]
        if not (words := name_words([name])):
            return []
        query = f"SELECT names, {_COLUMNS} FROM things WHERE {' AND '.join([_WITH_WORD] * len(words))}"
        rows = self._database.execute(
            f"{query} ORDER BY documents DESC, id", [w for word in words for w in (word, word)]
        )
        found = [(_thing(*row), json.loads(names)) for names, *row in rows]
        best = [thing for thing, _ in found if name_words([thing.name]) == words]
        called = [t for t, names in found if any(name_words([own]) == words for own in (t.name, *names))]
        return (best if exact else []) or called or [thing for thing, _ in found]

    def called(self, name: str, *, exact: bool = False) -> list[Thing]:
        if not (things := self.matching(name, exact=exact)):
            near = self.page(name[:4], None, 0, _MOST_OFFERED).items if name_words([name[:4]]) else ()
            offer = f" The nearest: {', '.join(thing.name for thing in near)}." * bool(near)
            raise ObieError(f'There is no profile "{name}".{offer}')
        return things

    def one(self, name: str, *, exact: bool = False) -> Thing:
        """Unless it is to be `exact`, a name means the thing that has it in most documents by far."""
        things = self.called(name, exact=exact)
        if len(things) > 1 and (exact or things[0].documents < _BY_FAR * things[1].documents):
            options = (
                f"{t.id}: {t.name}, {t.type or 'of no class'}, as in {self._first_document(t.id)}" for t in things
            )
            raise ObieError(f'"{name}" could mean several. Give one of these ids.', *list(options)[: 4 * _MOST_OFFERED])
        return things[0]

    def _first_document(self, id_: str) -> str:
        query = "SELECT min(document), count(*) FROM members JOIN sources ON sources.number = source WHERE thing = ?"
        first, count = self._database.execute(query, (id_,)).fetchone()
        return f'"{first}" and {count - 1:,} more' if count > 1 else f'"{first}"'

    def within(self, name: str) -> list[str]:
        """The ids of the place and of those that lie in it. A country need not itself be mentioned."""
        things = [thing for thing in self.matching(name) if thing.place or self._ontology.is_place(thing.type)]
        areas = [place for thing in things if (place := thing.place) and place.kind in ("country", "region")]
        query = """SELECT id FROM things WHERE kind = 'name' AND place NOT NULL
            AND json_extract(place, '$.country') = ?1 AND (?2 IS NULL OR json_extract(place, '$.region') = ?2)"""
        if not areas and gazetteer_version():
            best = max(readings(name), key=lambda reading: reading.weight, default=None)
            areas = [best.place] if best and best.place.kind in ("country", "region") else []
        wholes = {(area.country, area.region if area.kind == "region" else None) for area in areas}
        inside = [id_ for whole in wholes for (id_,) in self._database.execute(query, whole)]
        return sorted({*inside, *(thing.id for thing in things or (() if wholes else self.called(name)))})


def _thing(id_: str, name: str, type_: str | None, documents: int, place: str | None) -> Thing:
    return Thing(id_, name, type_, documents, Place(**json.loads(place)) if place else None)

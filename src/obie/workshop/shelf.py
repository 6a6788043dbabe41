"""The project's documents to read: a list of them, and one stretch of a text with what was found in it."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from obie.annotations import Annotations, Span
from obie.collection.search import OPENING, title_of
from obie.collection.values import Fact, Page

STRETCH = 12_000  # code points, so that a page stays quick however long its document is


@dataclass(frozen=True, slots=True)
class Listing:
    id: str
    title: str  # its first line
    date: str | None
    is_read: bool  # whether facts have been extracted from it


@dataclass(frozen=True, slots=True)
class Chain:
    """The mentions of one thing."""

    name: str
    type: str | None
    spans: tuple[Span, ...]


@dataclass(frozen=True, slots=True)
class Stretch:
    document: Listing
    length: int  # of the whole text, which all offsets refer to
    span: Span
    facts: tuple[Fact, ...]
    chains: tuple[Chain, ...]
    times: tuple[tuple[Span, str | None], ...]  # each with its value
    paths: Mapping[str, list[str]]  # for each class here, those from the top of the hierarchy down to it


def headings(
    database: sqlite3.Connection, *, only: str | None = None, offset: int = 0, limit: int = 1
) -> Page[Listing]:
    # The page's ids come from the index, so that no skipped text is read.
    ids, values = (
        ("?", [only])
        if only is not None
        else ("SELECT id FROM documents ORDER BY id LIMIT ? OFFSET ?", [limit, offset])
    )
    rows = database.execute(
        f"""SELECT id, substr(text, 1, {OPENING}), date, EXISTS (SELECT 1 FROM facts WHERE document = id)
        FROM documents WHERE id IN ({ids}) ORDER BY id""",
        values,
    )
    items = tuple(Listing(id_, title_of(start), date, bool(is_read)) for id_, start, date, is_read in rows)
    return Page(items, database.execute("SELECT count(*) FROM documents").fetchone()[0])


def stretch_at(text: str, offset: int) -> Span:
    """The one that holds the offset. Stretches part at a line's end, or failing that at a space."""

    def cut(number: int) -> int:
        at = number * STRETCH
        if not 0 < at < len(text):
            return min(max(at, 0), len(text))
        return next((found + 1 for gap in ("\n", " ") if (found := text.rfind(gap, at - STRETCH // 4, at)) >= 0), at)

    offset = max(min(offset, len(text) - 1), 0)
    number = offset // STRETCH
    number += offset >= cut(number + 1) and bool(text)
    return Span(cut(number), cut(number + 1), text[cut(number) : cut(number + 1)])


def chains_in(found: Annotations, span: Span) -> tuple[Chain, ...]:
    spans = ((e, tuple(m.span for m in e.mentions if span.contains(m.span))) for e in found.entities)
    return tuple(Chain(entity.name, entity.type, own) for entity, own in spans if own and len(entity.mentions) > 1)


def facts_in(facts: Iterable[Fact], span: Span) -> tuple[Fact, ...]:
    inside = (fact for fact in facts if any(map(span.overlaps, (fact.span, *(part.span for part in fact.parts)))))
    return tuple(sorted(inside, key=lambda fact: fact.span))

"""Full-text search, narrowed by the facts that the documents hold."""

from __future__ import annotations

import re
from bisect import bisect
from dataclasses import replace
from itertools import count

from obie.annotations import Span
from obie.collection.facts import Facts, Selection
from obie.collection.values import Fact, Filter, Hit, Page
from obie.faults import ObieError
from obie.store.database import LISTED

MOST_WORDS = 64
_TERM = re.compile(r'(-?)(?:["“”]([^"“”]*)["“”]?|([^\s"“”]+))')
OPENING = 300  # characters, which are enough for a title
_PASSAGE, _TITLE, _FACTS = 240, 100, 5
_MANY = 30_000
_END = re.compile(r"(?<=[.!?])[\"”’)]?\s+|\n\s*\n\s*")


def matching(words: str) -> str:
    """Her words as an FTS5 query. Only quotes, a final *, OR and a leading minus are not text."""
    wanted: list[str] = []
    unwanted: list[str] = []
    is_either = False
    for minus, phrase, word in _TERM.findall(words):
        if word == "OR" and wanted:
            is_either = True
        elif parts := re.findall(r"\w+", phrase or word):
            term = f'"{" ".join(parts)}"{"*" * word.endswith("*")}'
            if is_either and not minus:
                term = f"({wanted.pop()} OR {term})"
            (unwanted if minus else wanted).append(term)
            is_either = False
    if len(re.findall(r"\w+", words)) > MOST_WORDS:
        raise ObieError(f"A search can have up to {MOST_WORDS} words.")
    if not wanted:
        raise ObieError(f'"{words}" holds no word to look for.')
    return " NOT ".join([f"({' AND '.join(wanted)})", *unwanted])


def search(words: str, where: Filter, facts: Facts, offset: int, limit: int) -> Page[Hit]:
    """The best match first or, with no words, the latest document."""
    query = matching(words) if words.strip() else None
    hits = Selection("sources d", ["EXISTS (SELECT 1 FROM documents WHERE id = d.document)"])
    hits.latest_first = "d.day DESC, d.number DESC"
    if query:
        hits = Selection("words CROSS JOIN sources d ON d.number = words.rowid", ["words MATCH ?"], [query])
        hits.latest_first = "bm25(words), d.number DESC"
    if where != Filter():
        _narrow(hits, where, facts)
    sql = f"SELECT d.number, d.document, d.day {hits.sql} ORDER BY {hits.latest_first}"
    found = facts.database.execute(sql, hits.values).fetchall()
    page = (hit_in(number, id_, day, query, where, facts) for number, id_, day in found[offset : offset + limit])
    return Page(tuple(page), len(found))


def _narrow(hits: Selection, where: Filter, facts: Facts) -> None:
    """A place is enough if the document speaks of it anywhere, unless a role or a class ties it to one fact."""
    rest = replace(where, place=None) if where.place and not (where.type or where.role or where.kind) else where
    if where.role:
        hits.add("instr(d.roles, ?)", facts.quoted_role(where.role))
    for own in (rest, Filter(place=where.place) if rest != where else Filter()):
        if own == Filter(entity=own.entity, place=own.place) and bool(own.entity) != bool(own.place):
            among = f"SELECT source FROM members WHERE thing IN {LISTED}"
            hits.add(f"+d.number IN ({among})", facts.things_of(own))
        elif own != Filter(role=own.role):
            selection = facts.select(own)
            # Few facts are listed at once. Where there are many, each document soon shows one.
            if selection.tables == Selection.tables and facts.count(selection, _MANY) == _MANY:
                selection.tables += " INDEXED BY statements_by_source"
                hits.add(f"EXISTS (SELECT 1 {selection.sql} AND s.source = d.number)", *selection.values)
            else:
                hits.add(f"+d.number IN (SELECT s.source {selection.sql})", *selection.values)


def hit_in(number: int, document: str, day: str, query: str | None, where: Filter, facts: Facts) -> Hit:
    text = facts.text_of(document)
    passing: list[Fact] = []
    if where != Filter():
        own = replace(where, document=document)
        passing = facts.first(facts.select(own), _FACTS) or facts.first(facts.select(replace(own, place=None)), _FACTS)
    marks = _marks(number, text, query, facts) if query else [fact.span for fact in passing]
    passage = _passage(text, marks)
    marked = tuple(filter(passage.contains, marks))
    return Hit(document, day or None, title_of(text), passage, marked, tuple(passing))


def title_of(text: str) -> str:
    """Its first line, or the start of that."""
    line = " ".join(next(re.finditer(rf"\S[^\r\n]{{0,{OPENING}}}|$", text))[0].split())
    return line if len(line) <= _TITLE else f"{line[:_TITLE].rsplit(' ', 1)[0]}…"


def _marks(number: int, text: str, query: str, facts: Facts) -> list[Span]:
    """SQLite knows which words match, as it stems them. It brackets them with a character that the text lacks."""
    bracket = next(chr(point) for point in count(0xF0000) if chr(point) not in text)
    sql = "SELECT highlight(words, 0, ?1, ?1) FROM words WHERE words MATCH ?2 AND rowid = ?3"
    pieces = facts.database.execute(sql, (bracket, query, number)).fetchone()[0].split(bracket)
    marks, start = [], 0
    for index, piece in enumerate(pieces):
        if index % 2 and text.startswith(piece, start):
            marks.append(Span(start, start + len(piece), piece))
        start += len(piece)
    return marks


def _passage(text: str, marks: list[Span]) -> Span:
    """From the start of the sentence after which most of the different words come."""
    starts = [mark.start for mark in marks]

    def variety(first: int) -> int:
        return len({mark.text.lower() for mark in marks[first : bisect(starts, starts[first] + _PASSAGE // 2)]})

    at = starts[max(range(len(marks)), key=variety)] if marks else 0
    earliest = max(at - _PASSAGE // 2, 0)
    opening = [match.end() for match in _END.finditer(text, earliest, at)]
    start = opening[-1] if opening else earliest and min(text.find(" ", earliest) + 1 or at, at)
    ending = _END.search(text, max(at, start + _PASSAGE // 2), at + _PASSAGE)
    end = ending.start() if ending else len(text) if at + _PASSAGE >= len(text) else text.rfind(" ", at, at + _PASSAGE)
    end = end if end > at else min(at + _PASSAGE, len(text))
    return Span(start, end, text[start:end])

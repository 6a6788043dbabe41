"""Cuts a text into paragraphs, and a long one into sections that can be analysed in bounded memory."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

SECTION_LENGTH = 50_000
PARAGRAPH_LENGTH = 10_000
_LINE = re.compile(r"[^\r\n\f\u2028\u2029]+")
_BULLET = re.compile(r"\s*(?:[-*•#>]+|\d{1,2}[.)])\s")
_UNFINISHED = re.compile(r"(,|\b(a|an|and|at|by|for|from|in|is|near|of|on|or|that|the|to|was|were|with))\s*$", re.I)
_CUTS = [re.compile(rf"(?s:.*)(?:{cut})") for cut in (r"\n\s*\n", r"[.!?][\"”’)]?\s+(?=[\"“]?[A-Z])", r"\s")]
_CELL = re.compile(r"[^\s|]+(?: {1,2}[^\s|]+)*")
_CELL_WALL = re.compile(r"[\t|]|   ")
_FEWEST_ROWS = 3

Stretch = tuple[int, int]


def sections(text: str) -> list[Stretch]:
    return list(_bounded(text, 0, len(text), SECTION_LENGTH))


def paragraphs(text: str) -> list[Stretch]:
    """No sentence crosses a blank line, the end of a heading, the start of a list item or the edge of a cell."""
    lines = [line for line in _LINE.finditer(text) if not line[0].isspace()]
    rows = {start: cells for table in _tables(lines) for start, cells in table.items()}
    found: list[Stretch] = []
    for number, line in enumerate(lines):
        if line.start() in rows:
            found += rows[line.start()]
        elif number and lines[number - 1].start() not in rows and _runs_on(lines[number - 1], line):
            found[-1] = found[-1][0], line.end()
        else:
            found.append(line.span())
    return [piece for start, end in found for piece in _bounded(text, start, end, PARAGRAPH_LENGTH)]


def tables(text: str) -> list[list[Stretch]]:
    """The cells of each table that is laid out with tabs, bars or wide gaps."""
    found = _tables(list(_LINE.finditer(text))) if _CELL_WALL.search(text) else ()
    return [[cell for cells in table.values() for cell in cells] for table in found]


def _tables(lines: list[re.Match[str]]) -> Iterator[dict[int, list[Stretch]]]:
    """Each has the cells of its rows, by where the row starts."""

    def cells(line: re.Match[str]) -> list[Stretch]:
        is_row = _CELL_WALL.search(line[0]) and not _BULLET.match(line[0])
        return [cell.span() for cell in _CELL.finditer(line.string, *line.span())] if is_row else []

    for is_row, run in groupby(((line, cells(line)) for line in lines), key=lambda row: len(row[1]) > 1):
        rows = list(run)
        is_ruled = all(re.search(r"\S *[\t|]\s*\S", line[0]) for line, _ in rows) if is_row else False
        if is_row and len(rows) >= _FEWEST_ROWS - is_ruled and (is_ruled or _are_aligned(rows)):
            yield {line.start(): row for line, row in rows}


def _are_aligned(rows: list[tuple[re.Match[str], list[Stretch]]]) -> bool:
    """Justified prose has wide gaps too, but they do not stand below one another."""
    edges = Counter(row[1][0] - line.start() for line, row in rows)
    return max(edges.values()) >= max(_FEWEST_ROWS, 0.75 * len(rows))


def _runs_on(line: re.Match[str], following: re.Match[str]) -> bool:
    if line.string[line.end() : following.start()] not in ("\n", "\r\n", "\r") or _BULLET.match(following[0]):
        return False
    first_word = following[0].split(maxsplit=1)[0]
    # A wrapped line is full: the next word would not have fitted on it.
    is_full = len(line[0]) + 1 + len(first_word) >= max(0.9 * len(following[0]), 40)
    return is_full or first_word[0].islower() or bool(_UNFINISHED.search(line[0][-12:]))


def _bounded(text: str, start: int, end: int, limit: int) -> Iterator[Stretch]:
    while end - start > limit:
        cuts = (cut.match(text, start + limit // 2, start + limit) for cut in _CUTS)
        stop = next((cut.end() for cut in cuts if cut), start + limit)
        yield start, stop
        start = stop
    yield start, end

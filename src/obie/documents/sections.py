"""Cuts a text into paragraphs, and a long one into sections that can be analysed in bounded memory."""

from __future__ import annotations

import re
from collections.abc import Iterator

SECTION_LENGTH = 50_000
PARAGRAPH_LENGTH = 10_000
_LINE = re.compile(r"[^\r\n\f\u2028\u2029]+")
_BULLET = re.compile(r"\s*(?:[-*•#>]+|\d{1,2}[.)])\s")
_UNFINISHED = re.compile(r"(,|\b(a|an|and|at|by|for|from|in|is|near|of|on|or|that|the|to|was|were|with))\s*$", re.I)
_CUTS = [re.compile(rf"(?s:.*)(?:{cut})") for cut in (r"\n\s*\n", r"[.!?][\"”’)]?\s+(?=[\"“]?[A-Z])", r"\s")]

Stretch = tuple[int, int]


def sections(text: str) -> list[Stretch]:
    return list(_bounded(text, 0, len(text), SECTION_LENGTH))


def paragraphs(text: str) -> list[Stretch]:
    """No sentence crosses a blank line, the end of a heading or the start of a list item."""
    lines = [line for line in _LINE.finditer(text) if not line[0].isspace()]
    found: list[Stretch] = []
    for number, line in enumerate(lines):
        if number and _runs_on(lines[number - 1], line):
            found[-1] = found[-1][0], line.end()
        else:
            found.append(line.span())
    return [piece for start, end in found for piece in _bounded(text, start, end, PARAGRAPH_LENGTH)]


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

"""Labels as labelling tools have them: marked spans, and arrows between those."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

UNTYPED = "Untyped"  # the label of a pronoun or other phrase that only fills a role or refers to something
SAME = "Coreference"  # the label of an arrow between two mentions of one thing
TIMES = ("DATE", "TIME", "DURATION", "SET")
REALIS = ("actual", "negated", "hypothetical", "attempted", "generic")

# How many units a character takes, given the one after it.
_UNITS: tuple[Callable[[str, str], int], ...] = (
    lambda character, _: 1 + (character > "\uffff"),  # JavaScript counts in UTF-16.
    lambda character, following: character + following != "\r\n",  # Line ends were changed after labelling,
    lambda character, _: 1 + (character == "\n"),  # one way or the other.
    lambda character, _: not (character and unicodedata.combining(character)),  # Accents were taken apart since.
    lambda character, _: len(character.encode(errors="replace")),
)


@dataclass(frozen=True, slots=True)
class Mark:
    id: str
    start: int
    end: int
    label: str
    quote: str | None = None  # the words, where the file repeats them
    realis: str | None = None
    confidence: float = 1


@dataclass(frozen=True, slots=True)
class Arrow:
    """A relation, a role from its event's mark, or coreference."""

    label: str
    source: str
    target: str


@dataclass(slots=True)
class Marked:
    text: str
    place: str = ""
    id: str = ""  # empty where the file gives none
    date: str | None = None
    marks: list[Mark] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)
    is_partial: bool = False  # What is not marked may not have been looked at.
    looked_at: list[tuple[int, int]] | None = None

    @property
    def labels(self) -> set[str]:
        return {mark.label for mark in self.marks} | {arrow.label for arrow in self.arrows}


def plain_name(term: str) -> str:
    """As brat and CoNLL can write it."""
    return re.sub(r"[^\w-]", "_", term)


def in_code_points(text: str, marks: Sequence[Mark]) -> Sequence[Mark]:
    """Tools count offsets in different units. The right one is that under which every mark finds its own words."""

    def fits(mark: Mark) -> bool:
        return mark.quote is None or (
            mark.end <= len(text) and text[mark.start : mark.end].split() == mark.quote.split()
        )

    if all(map(fits, marks)):
        return marks
    for places in _places(text, {offset for mark in marks for offset in (mark.start, mark.end)}):
        moved = [replace(mark, start=places.get(mark.start, 0), end=places.get(mark.end, 0)) for mark in marks]
        if all(map(fits, moved)):
            return moved
    return marks


def trimmed(text: str, mark: Mark) -> Mark:
    """A drag of the mouse often takes a space along."""
    words = text[mark.start : mark.end]
    if not words.strip() or not 0 <= mark.start < mark.end <= len(text):
        return mark
    return replace(mark, start=mark.end - len(words.lstrip()), end=mark.start + len(words.rstrip()))


def _places(text: str, offsets: set[int]) -> Iterator[dict[int, int]]:
    yield {offset: offset - 1 for offset in offsets}  # A byte order mark was counted.
    for width in _UNITS:
        places, counted = {}, 0
        for at in range(len(text) + 1):
            if counted in offsets:
                places[counted] = at
            counted += width(text[at : at + 1], text[at + 1 : at + 2])
        yield places

"""What a person's answers say about spans and patterns."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

_CONTEXT = 32  # characters
_MODEL_WEIGHT = 0.5
Passed = tuple[str, str, int, int] | tuple[str, str]
"""A question that she was unsure of: its task, and then its document and span, or its pattern's place."""


@dataclass(frozen=True, slots=True)
class Anchor:
    """A span that can be found again after its document is edited."""

    start: int
    quote: str
    before: str
    after: str

    @classmethod
    def at(cls, text: str, start: int, end: int) -> Anchor:
        return cls(start, text[start:end], text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT])

    def find(self, text: str) -> tuple[int, int] | None:
        """The place with the quotation and most of its context. With under half of that, the passage has changed."""
        if Anchor.at(text, self.start, self.start + len(self.quote)) == self:
            return self.start, self.start + len(self.quote)

        def kept(place: Anchor) -> int:
            return _shared(place.before[::-1], self.before[::-1]) + _shared(place.after, self.after)

        places = (Anchor.at(text, *match.span()) for match in re.finditer(re.escape(self.quote), text))
        best = max(places, key=lambda place: (kept(place), -abs(place.start - self.start)), default=None)
        is_there = best and 2 * kept(best) >= len(self.before) + len(self.after)
        return (best.start, best.start + len(best.quote)) if best and is_there else None


@dataclass(frozen=True, slots=True)
class Verdict:
    """That a span, or a pair of them, has a label or is nothing."""

    task: str
    document: str
    spans: tuple[Anchor, ...]  # a relation's subject and object, or else one
    label: str | None  # a class, role or relation
    event: str | None = None  # of a role
    everywhere: bool = False
    expected: float | None = None  # for a question drawn at random: how likely it seemed that the span was anything
    by_model: bool = False  # An LLM's verdict is only an example to learn from. It does not hold for its span.

    @property
    def weight(self) -> float:
        return _MODEL_WEIGHT if self.by_model else 1


@dataclass(frozen=True, slots=True)
class Ruling:
    """That a pattern's matches are mostly right, or that it is to be left unused."""

    task: str
    place: str  # as an induced rule has it
    pattern: str
    label: str | None
    event: str | None = None


@dataclass(frozen=True, slots=True)
class Said:
    """The answers that stand, oldest first."""

    verdicts: list[Verdict] = field(default_factory=list)
    rulings: list[Ruling] = field(default_factory=list)
    history: list[tuple[str, bool]] = field(default_factory=list)  # each one's task, and whether it was "unsure"
    passed: list[Passed] = field(default_factory=list)
    asks_model: bool = False  # whether the history and the passed questions are a model's, or a person's

    @property
    def held(self) -> list[Verdict]:
        """A person's, which hold for their own spans."""
        return [verdict for verdict in self.verdicts if not verdict.by_model]


def _shared(one: str, other: str) -> int:
    """The length of what both start with."""
    return next((n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))

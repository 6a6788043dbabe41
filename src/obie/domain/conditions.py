"""Where a listed term counts: "with Boeing in paragraph; not near price; zone title"."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property, lru_cache

from obie.annotations import Span
from obie.documents.sections import paragraphs
from obie.faults import ObieError, did_you_mean
from obie.language.analysis import Analysis
from obie.language.parse import Tokens
from obie.language.pieces import Pieces, name_key

NEAR = 5  # tokens on either side
ZONES = ("title", "dateline", "body", "list", "table", "footnote", "quoted", "signature", "speech")
_PARTS_OF_BODY = {"body", "list", "table", "speech", "page"}
_TESTS = ("with", "without", "near", "zone", "source", "category")
_CONDITION = re.compile(r"(not\s+)?(\w*)[\s:=]*(.*)", re.I | re.S)
_SCOPE = re.compile(r"(?<!\s)\s++in\s++(?:the\s++)?(?:same\s++)?(\w+)$", re.I)
_SCOPES = ("sentence", "paragraph", "document")


@dataclass(frozen=True, slots=True)
class Condition:
    text: str  # as it was written
    test: str  # where to look for words: "near" or a scope; or "zone", or a key of the metadata
    values: tuple[str, ...]  # as `name_key` gives them; any one will do
    is_wanted: bool


@lru_cache(maxsize=1 << 12)
def read_conditions(text: str) -> tuple[Condition, ...]:
    return tuple(_condition(part.strip()) for part in re.split(r"[;\n]", text) if part.strip())


def _condition(text: str) -> Condition:
    parts = _CONDITION.fullmatch(text)
    assert parts
    test, rest, is_wanted = parts[2].lower(), parts[3], not parts[1]
    if test not in _TESTS:
        raise ObieError(f'The condition "{text}" starts with no known word.{did_you_mean(test, _TESTS)}')
    if test in ("with", "without"):
        is_wanted, test = is_wanted == (test == "with"), "paragraph"
        if scope := _SCOPE.search(rest):
            test, rest = scope[1].lower(), rest[: scope.start()]
        if test not in _SCOPES:
            fix = f'{did_you_mean(test, _SCOPES)} If "in {test}" belongs to the words, put them in quotation marks.'
            raise ObieError(f'The condition "{text}" has no known scope.{fix}')
    values = tuple(name_key(value.strip(' "“”')) for value in rest.split("|"))
    if not all(values):
        raise ObieError(f'The condition "{text}" lacks a value.')
    for zone in values if test == "zone" else ():
        if zone not in ZONES:
            raise ObieError(f'There is no zone "{zone}".{did_you_mean(zone, ZONES)}')
    return Condition(text, test, values, is_wanted)


class Surroundings:
    """What conditions ask about the places of one section. Each part is worked out on first use."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis, self._parse = analysis, analysis.parse

    def unmet(self, conditions: str, tokens: Tokens) -> Condition | None:
        return next((c for c in read_conditions(conditions) if self._finds(c, tokens) != c.is_wanted), None)

    def _finds(self, condition: Condition, tokens: Tokens) -> bool:
        document, span = self._analysis.document, self._analysis.span(tokens)
        if condition.test == "zone":
            kinds = {zone.kind for zone in document.zones_at(span.start)}
            return not (kinds | {"body"} if kinds <= _PARTS_OF_BODY else kinds).isdisjoint(condition.values)
        if condition.test in ("source", "category"):
            given = [value for key, value in document.metadata.items() if key.lower() == condition.test]
            values = [item for value in given for item in (value if isinstance(value, list | tuple) else [value])]
            return any(name_key(str(value)) in condition.values for value in values)
        pieces, (start, end) = _pieces_of(document.text), self._scope(condition.test, tokens, span)
        sides = (pieces.at(start), pieces.at(span.start)), (pieces.at(span.end), pieces.at(end))
        return any(pieces.holds(value, *side) for value in condition.values for side in sides)

    def _scope(self, scope: str, tokens: Tokens, span: Span) -> tuple[int, int]:
        if scope == "document":
            return 0, len(self._analysis.text)
        if scope == "sentence":
            sentence = self._analysis.sentence(tokens[0])
            return sentence.start, sentence.end
        start, end = self._paragraphs[bisect_right(self._paragraphs, span.start, key=lambda p: p[0]) - 1]
        if scope == "paragraph":
            return start, end
        around = self._analysis.span((max(tokens[0] - NEAR, 0), min(tokens[1] + NEAR, len(self._parse))))
        return max(around.start, start), min(around.end, end)

    @cached_property
    def _paragraphs(self) -> list[tuple[int, int]]:
        section = self._analysis.span((0, len(self._parse)))
        return [(section.start + start, section.start + end) for start, end in paragraphs(section.text)]


@lru_cache(maxsize=1)  # A long document's sections come one after another.
def _pieces_of(text: str) -> Pieces:
    return Pieces(text, 0, len(text))

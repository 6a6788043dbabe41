"""How a program changes the pipeline: where it stops, and which finders of its own take part."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from obie.annotations import Document
from obie.extraction.chart import Chart, Proposal
from obie.faults import ObieError, did_you_mean
from obie.ontology import Ontology

STAGES = MENTIONS, EVENTS, INCIDENTS, INFERENCE = "mentions", "events", "incidents", "inference"
_CONFIDENCE = 0.9  # that of a seed

Finder = Callable[[Document], Iterable[tuple[int, int, str] | tuple[int, int, str, float]]]
"""Gives the start, end and class of each mention or trigger that it finds, and perhaps a confidence."""


class Mark(NamedTuple):
    start: int
    end: int
    type: str
    confidence: float
    origin: str


@dataclass(frozen=True, slots=True)
class Stages:
    until: str = INFERENCE
    finders: Sequence[Finder] = ()

    def __post_init__(self) -> None:
        if self.until not in STAGES:
            raise ObieError(f'There is no stage "{self.until}".{did_you_mean(self.until, STAGES)}')

    def marks(self, document: Document, ontology: Ontology) -> list[Mark]:
        marks = []
        for finder in self.finders:
            origin = f"your finder {getattr(finder, '__name__', type(finder).__name__)}"
            try:
                found = [(start, end, name, [*rest, _CONFIDENCE][0]) for start, end, name, *rest in finder(document)]
            except Exception as error:
                raise ObieError(f"In {origin}: {error!r}.") from error
            for start, end, name, confidence in found:
                if not (0 <= start < end <= len(document.text) and 0 <= confidence <= 1):
                    fix = "A span lies within the text, and a confidence from 0 to 1."
                    raise ObieError(f"In {origin}: {(start, end, name, confidence)} cannot be used. {fix}")
                marks.append(Mark(start, end, ontology.class_named(name), float(confidence), origin))
        return marks


WHOLE = Stages()


def add_marks(chart: Chart, marks: Iterable[Mark]) -> None:
    """A mention counts as a rule's would: it overrules those that it cuts across."""
    for mark in marks:
        if tokens := chart.parse.tokens_at(mark.start, mark.end):
            proposal = Proposal(tokens, mark.type, mark.confidence, mark.origin)
            if chart.ontology.is_event(mark.type):
                chart.add_trigger(proposal)
            else:
                chart.add_mention(proposal, overrules=True)

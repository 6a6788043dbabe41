"""Questions and answers, as JSON objects, and what an answer says."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from obie.annotations import Document
from obie.domain.learned import FILLER, INCIDENT, MENTION, RELATION, SAME, TRIGGER
from obie.domain.verdicts import Anchor, Ruling, Verdict
from obie.faults import ObieError, did_you_mean
from obie.ontology import Ontology

KINDS = {MENTION: "mention", TRIGGER: "event", FILLER: "role", RELATION: "relation", INCIDENT: "incident", SAME: "same"}
_ENDS = {RELATION: ("subject", "object"), SAME: ("first", "second")}
ANSWERS = ("yes", "no", "fix", "unsure", "undo")
Reply = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class SpanQuestion:
    """Is this span, or this pair of spans, one of these?"""

    task: str
    document: Document
    spans: tuple[tuple[int, int], ...]
    label: str  # a class, role or relation
    sentence: tuple[int, int]
    event: str | None = None  # of a role
    expected: float | None = None  # set where the question was drawn at random

    def to_json(self) -> dict[str, Any]:
        places = [{"start": start, "end": end, "text": self.document.text[start:end]} for start, end in self.spans]
        where = dict(zip(_ENDS[self.task], places, strict=True)) if self.task in _ENDS else places[0]
        what = {"event": self.event, "role": self.label} if self.task == FILLER else {"type": self.label}
        sentence = {"start": self.sentence[0], "text": self.document.text[slice(*self.sentence)]}
        return {"kind": KINDS[self.task], "document": self.document.id, **where, **what, "sentence": sentence}

    def verdicts(self, reply: Reply, ontology: Ontology) -> Iterator[Verdict]:
        if self.task in (INCIDENT, SAME):
            yield self._about_incidents(reply, ontology)
            return
        right = self.fixed(reply, ontology) if reply["answer"] == "fix" else self
        everywhere = reply.get("everywhere") is True
        if right.spans != self.spans:
            yield replace(self._verdict(), label=None, event=None, everywhere=everywhere)
        verdict = replace(right._verdict(), everywhere=everywhere)
        yield replace(verdict, label=None, event=None) if reply["answer"] == "no" else verdict

    def _about_incidents(self, reply: Reply, ontology: Ontology) -> Verdict:
        """Its `event` is the type that was asked about, and its label the one that she wants."""
        if reply["answer"] == "fix" and self.task == SAME:
            raise ObieError("Two reports are of one incident or they are not. Answer yes or no.")
        label = ontology.event_named(str(reply.get("type", self.label))) if reply["answer"] == "fix" else self.label
        return replace(self._verdict(), label=None if reply["answer"] == "no" else label, event=self.label)

    def _verdict(self) -> Verdict:
        anchors = tuple(Anchor.at(self.document.text, *span) for span in self.spans)
        return Verdict(self.task, self.document.id, anchors, self.label, self.event, expected=self.expected)

    def fixed(self, reply: Reply, ontology: Ontology) -> SpanQuestion:
        """The question to which a fix is the answer yes."""
        given = [reply.get(end, {}) for end in ("subject", "object")] if self.task == RELATION else [reply]
        spans = tuple(self._span(place, old) for place, old in zip(given, self.spans, strict=True))
        event, label = self.event, str(reply.get("role" if self.task == FILLER else "type", self.label))
        if self.task == FILLER:
            event = ontology.event_named(str(reply.get("event", event)))
            label = ontology.role_named(event, label)
        else:
            label = {MENTION: ontology.class_named, TRIGGER: ontology.event_named, RELATION: ontology.relation_named}[
                self.task
            ](label)
        return replace(
            self, spans=spans, label=label, event=event, expected=self.expected if spans == self.spans else None
        )

    def _span(self, place: object, old: tuple[int, int]) -> tuple[int, int]:
        start, end = (
            (place.get("start", old[0]), place.get("end", old[1])) if isinstance(place, Mapping) else (None, None)
        )
        text = self.document.text
        if not (
            isinstance(start, int)
            and isinstance(end, int)
            and 0 <= start < end <= len(text)
            and text[start:end].strip()
        ):
            raise ObieError(
                f"A span needs a start and an end that hold words of the document's {len(text)} code points."
            )
        return start, end


@dataclass(frozen=True, slots=True)
class RuleQuestion:
    """Are these matches of one pattern mostly right?"""

    place: str
    pattern: str
    examples: tuple[SpanQuestion, ...]

    @property
    def task(self) -> str:
        return self.examples[0].task

    def to_json(self) -> dict[str, Any]:
        return {"kind": "rule", "pattern": self.pattern, "examples": [example.to_json() for example in self.examples]}

    def ruling(self, reply: Reply, ontology: Ontology) -> Ruling:
        """A fix gives the pattern another class, or another event and role."""
        asked = self.examples[0]
        names = {key: reply[key] for key in ("type", "event", "role") if key in reply}
        *_, verdict = asked.verdicts({"answer": reply["answer"], **names}, ontology)
        pattern = self.pattern.replace(f"<{asked.label}>", f"<{verdict.label or asked.label}>")
        return Ruling(self.task, self.place, pattern, verdict.label, verdict.event)


Question = SpanQuestion | RuleQuestion


def checked(reply: object) -> Reply:
    if not isinstance(reply, Mapping) or reply.get("answer") not in ANSWERS:
        given = str(reply.get("answer", "")) if isinstance(reply, Mapping) else ""
        raise ObieError(f'An answer is an object such as {{"answer": "yes"}}.{did_you_mean(given, ANSWERS)}')
    return reply

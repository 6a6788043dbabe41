"""A document's facts in the flat form in which they are indexed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from obie.annotations import Annotations, Evidence, Mention, Span
from obie.collection.forms import code, day_of
from obie.ontology import Ontology
from obie.records import fact_ids

StoredPart = tuple[str, int | None, str, int, int, int, int, float, Any]
"""Its role, member, name, span, sentence, confidence and value."""


class Statement(NamedTuple):
    kind: str
    type: str
    realis: str
    confidence: float
    date: str | None
    member: int | None  # the incident that it reports
    label: str
    span: tuple[int, int]
    sentence: tuple[int, int]
    page: int | None
    origin: str
    text: str  # an incident's summary, a mention's words, or a general event's verb
    entailed: bool
    parts: list[StoredPart]

    def id_in(self, document: str) -> int:
        """The same while the fact has its type and place, whatever else an extraction changes."""
        ends = [part[3:5] for part in self.parts] if self.kind in ("relation", "attribute") else ()
        return code(document, self.kind, self.type, *self.span, *ends)

    @property
    def wording(self) -> str:
        return self.worded([part[2] for part in self.parts])

    def worded(self, names: Sequence[str]) -> str:
        """In a few words, given a name for each part."""
        stance = "" if self.realis == "actual" else f" ({self.realis})"
        if self.kind == "event":
            roles = "; ".join(f"{part[0]}: {name}" for part, name in zip(self.parts, names, strict=True))
            return f"{self.text or self.type}{stance}{f' — {roles}' * bool(roles)}"
        if self.kind in ("relation", "attribute"):
            return f"{names[0]} {self.type} {names[1]}{stance}"
        return self.text + stance * (self.kind == "mention")


def statements(
    found: Annotations, ontology: Ontology, entities: Mapping[int, int], incidents: Mapping[int, int]
) -> Iterator[Statement]:
    """`entities` and `incidents` give the number of the member at each position."""
    ids, page_at = fact_ids(found), found.document.page_finder()
    owners = {m.span: entities.get(n) for n, entity in enumerate(found.entities) for m in entity.mentions}

    def where(span: Span, evidence: Evidence) -> tuple[tuple[int, int], tuple[int, int], int | None, str]:
        sentence = evidence.sentence
        return (span.start, span.end), (sentence.start, sentence.end), page_at(sentence.start), evidence.origin

    def part(role: str, name: str, span: Span, evidence: Evidence, confidence: float, value: Any) -> StoredPart:
        sentence, member = evidence.sentence, None if isinstance(value, Mapping) else owners.get(span)
        return role, member, name, span.start, span.end, sentence.start, sentence.end, confidence, value

    def end(role: str, mention: Mention, confidence: float) -> StoredPart:
        return part(role, found.name_of(mention), mention.span, mention.evidence, confidence, mention.value)

    def literal(role: str, mention: Mention, confidence: float) -> StoredPart:
        """ "Ann Lee, a judge" says that she is "a judge", and not that she is Ann Lee."""
        return role, None, " ".join(mention.span.text.split()), *end(role, mention, confidence)[3:]

    told: dict[Span, tuple[str | None, int | None]] = {}
    for position, t in enumerate(found.templates):
        parts = [part(f.role, f.names[0], f.span, f.evidence, f.confidence, f.value) for f in t.fillers]
        span = min(t.triggers or [filler.span for filler in t.fillers] or [t.evidence.sentence])
        date, member = day_of(t.date), incidents.get(position)
        told |= dict.fromkeys(t.triggers, (date, member))
        own = t.type, t.realis, t.confidence, date, member, f"i{position + 1}"
        yield Statement("incident", *own, *where(span, t.evidence), t.summary, False, parts)
    times = {time.span: time.value for time in found.times}
    for e in found.events:
        parts = [(literal if a.filler.value else end)(a.role, a.filler, a.confidence) for a in e.arguments]
        parts += [end("source", e.source, e.source.confidence)] if e.source else []
        date, member = told.get(e.trigger, (None, None))
        date = next(filter(None, (day_of(times.get(a.filler.span)) for a in e.arguments)), date)
        own = e.type, e.realis, e.confidence, date, member, ids[e]
        yield Statement("event", *own, *where(e.trigger, e.evidence), e.action or "", False, parts)
    for r in found.relations:
        is_attribute = bool((term := ontology.properties.get(r.type)) and term.datatype)
        parts = [
            end("subject", r.subject, r.confidence),
            (literal if is_attribute else end)("object", r.object, r.confidence),
        ]
        own = r.type, r.realis, r.confidence, None, None, ids[r]
        kind = "attribute" if is_attribute else "relation"
        yield Statement(kind, *own, *where(r.object.span, r.evidence), "", r.entailed, parts)
    for position, entity in enumerate(found.entities):
        spoken = [m for m in entity.mentions if not m.is_pronoun][: position in entities]
        for m in [m for m in (*entity.mentions, *entity.entailed) if m.type] or spoken:
            own = m.type or "", "negated" if m.negated else "actual", m.confidence, None, None, ids[m]
            parts = [end("mention", m, m.confidence)]
            yield Statement(
                "mention", *own, *where(m.span, m.evidence), " ".join(m.span.text.split()), bool(m.premises), parts
            )

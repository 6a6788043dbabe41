"""Annotations as the marks and arrows that labelling tools show."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice, pairwise

from obie.annotations import Annotations, Mention, Span
from obie.documents.labelled.marks import SAME, UNTYPED, Arrow, Mark, Marked, trimmed
from obie.ontology import Ontology
from obie.ontology.spelling import folded

_MOST_OFFERED = 200


def marked(found: Annotations, ontology: Ontology) -> Marked:
    """An arrow can say neither that a relation is denied nor that it is entailed, so those are left out."""
    document = found.document
    result = Marked(document.text, id=document.id, date=document.date)
    ids: dict[tuple[Span, str], str] = {}
    at: dict[Span, str] = {}

    def add(span: Span, label: str, confidence: float, realis: str | None = None) -> str:
        mark = Mark(f"s{len(result.marks) + 1}", span.start, span.end, label, None, realis, round(confidence, 3))
        result.marks.append(trimmed(document.text, mark))
        at.setdefault(span, mark.id)
        ids.setdefault((span, label), mark.id)
        return mark.id

    def end(mention: Mention) -> str:
        own = ids.get((mention.span, mention.type or "")) or at.get(mention.span)
        return own or add(mention.span, UNTYPED, mention.confidence)

    triggers = {(event.trigger, event.type) for event in found.events}
    for m in found.mentions:
        if m.type and (m.span, m.type) not in triggers and (m.span, m.type) not in ids:
            add(m.span, m.type, m.confidence, "negated" if m.negated else None)
    events = [(add(e.trigger, e.type, e.confidence, e.realis), e) for e in found.events]
    for time in found.times:
        if time.span not in at and not _has_class(ontology, time.type):
            add(time.span, time.type, time.confidence)
    arrows = [Arrow(a.role, id_, end(a.filler)) for id_, event in events for a in event.arguments]
    stated = (relation for relation in found.relations if relation.realis == "actual" and not relation.entailed)
    arrows += (Arrow(r.type, end(r.subject), end(r.object)) for r in stated)
    for entity in found.entities:
        if len(entity.mentions) > 1 and any(mention.span in at for mention in entity.mentions):
            arrows += (Arrow(SAME, *pair) for pair in pairwise(dict.fromkeys(map(end, entity.mentions))))
    result.arrows = list(dict.fromkeys(arrows))
    return result


def outermost(marks: Iterable[Mark]) -> list[Mark]:
    """For formats in which spans cannot overlap: of those that do, the first and longest."""
    kept: list[Mark] = []
    for mark in sorted(marks, key=lambda mark: (mark.start, -mark.end)):
        if mark.label != UNTYPED and (not kept or kept[-1].end <= mark.start):
            kept.append(mark)
    return kept


def offered(terms: Iterable[str], used: set[str]) -> list[str]:
    """The labels that a tool is to offer. Of a huge ontology, not many more than those in use."""
    names = list(terms)
    return sorted({*islice(names, _MOST_OFFERED), *used.intersection(names)})


def _has_class(ontology: Ontology, label: str) -> bool:
    return any(name in ontology.classes for name in (label, label.title(), folded(label)))

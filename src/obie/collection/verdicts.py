"""Puts a correction of a fact into the verdicts that hold it and that teach the models."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from obie.annotations import Annotations, Span
from obie.collection.facts import one_of
from obie.collection.values import Fact, Part
from obie.documents.labelled import marks
from obie.domain.learned import FILLER, INCIDENT, MENTION, REALIS, RECORD, RELATION, TRIGGER
from obie.domain.verdicts import Anchor, Verdict
from obie.faults import ObieError
from obie.learning.questions import SpanQuestion
from obie.ontology import Ontology

Offsets = tuple[int, int]


def verdicts_of(
    fact: Fact, part: Part | None, reply: dict[str, object], found: Annotations, ontology: Ontology
) -> list[Verdict]:
    """`reply` is what she would answer if she were asked about it."""
    _check_stated(fact)
    if part and (part.role == "source" and "source" not in ontology.properties):
        raise ObieError("Who says so is read from the grammar, and cannot be corrected. Reject the event instead.")
    document, sentence = found.document, _offsets(fact.sentence)
    if fact.kind in ("relation", "attribute"):
        ends = tuple(_offsets(end.span) for end in fact.parts)
        if "start" in reply:
            reply = {**reply, (part or fact.parts[1]).role: {key: reply[key] for key in ("start", "end")}}
        return list(SpanQuestion(RELATION, document, ends, fact.type, sentence).verdicts(reply, ontology))
    if fact.kind == "mention" or (fact.kind == "event" and not part):
        if not (fact.type or "type" in reply):
            raise ObieError("This mention has no class to accept or reject. Give it one, or correct a fact about it.")
        task = MENTION if fact.kind == "mention" else TRIGGER
        said = list(SpanQuestion(task, document, (_offsets(fact.span),), fact.type, sentence).verdicts(reply, ontology))
        if task == MENTION and "start" not in reply:
            return [*(replace(said[0], spans=(anchor,)) for anchor in _repeats(fact, found)), *said]
        is_changed = task == TRIGGER and reply["answer"] == "fix"
        return [*(_kept_roles(fact, said[-1].label or "", found, ontology) if is_changed else ()), *said]
    if part:
        question = SpanQuestion(FILLER, document, (_offsets(part.span),), part.role, sentence, fact.type)
        said = list(question.verdicts({**reply, "role": reply.get("type", part.role)}, ontology))
        is_withdrawn = fact.kind == "incident" and (
            reply["answer"] == "no" or said[-1].label != part.role or len(said) > 1
        )
        return [*([_record(fact, found, None, part)] if is_withdrawn else []), *said]
    if "start" in reply:
        raise ObieError("An incident has no span of its own. Edit one of its parts.")
    return list(_of_incident(fact, reply, found, ontology))


def realis_verdicts(fact: Fact, realis: str, found: Annotations) -> list[Verdict]:
    """An incident's realis is that of each of its events."""
    _check_stated(fact)
    if fact.kind in ("relation", "attribute"):
        realis, about = one_of(realis, marks.REALIS[:3], "realis of a relation"), [[end.span for end in fact.parts]]
    elif fact.kind == "event":
        about = [[fact.span]]
    else:
        own = (
            t for t in found.templates if fact.kind == "incident" and t.type == fact.type and fact.span in t.triggers
        )
        about = [[trigger] for template in own for trigger in template.triggers]
    if not about:
        raise ObieError("Only a relation, an event, or an incident that has events has a realis. Reject it instead.")
    anchors = (tuple(Anchor.at(found.document.text, *_offsets(span)) for span in spans) for spans in about)
    return [Verdict(REALIS, fact.document, spans, one_of(realis, marks.REALIS, "realis")) for spans in anchors]


def _check_stated(fact: Fact) -> None:
    if fact.entailed:
        raise ObieError("This follows from other facts by the ontology or a rule. Correct one of those.")


def _repeats(fact: Fact, found: Annotations) -> Iterator[Anchor]:
    """The other places where the document has these words for this thing, with this class."""
    entity = found.entity_at(fact.span)
    for mention in entity.mentions if entity else ():
        if mention.span != fact.span and (mention.span.text, mention.type) == (fact.span.text, fact.type):
            yield Anchor.at(found.document.text, *_offsets(mention.span))


def _kept_roles(fact: Fact, event: str, found: Annotations, ontology: Ontology) -> Iterator[Verdict]:
    """The rule that filled them was about the old type and trigger."""
    for part in (part for part in fact.parts if part.role in ontology.roles(event)):
        yield Verdict(FILLER, fact.document, (Anchor.at(found.document.text, *_offsets(part.span)),), part.role, event)


def _of_incident(fact: Fact, reply: dict[str, object], found: Annotations, ontology: Ontology) -> Iterator[Verdict]:
    """An answer about a document's incidents is about all of that type, so it is given only where this is the one."""
    question = SpanQuestion(INCIDENT, found.document, (_offsets(fact.sentence),), fact.type, _offsets(fact.sentence))
    [verdict] = question.verdicts(reply, ontology)
    yield _record(fact, found, verdict.label)
    if sum(template.type == fact.type for template in found.templates) == 1:
        yield verdict


def _record(fact: Fact, found: Annotations, label: str | None, part: Part | None = None) -> Verdict:
    spans = (fact.span, *([part.span] if part else []))
    anchors = tuple(Anchor.at(found.document.text, *_offsets(span)) for span in spans)
    return Verdict(RECORD, fact.document, anchors, label, fact.type)


def _offsets(span: Span) -> Offsets:
    return span.start, span.end

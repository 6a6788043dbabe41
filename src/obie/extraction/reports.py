"""What one sentence or event says of an incident, with when and where it says that it happened."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from obie.annotations import HAPPENED, Annotations, Event, Evidence, Filler, Mention, Place, Span, Template
from obie.extraction.chart import Chart
from obie.language.clauses import dependents
from obie.language.parse import Tokens
from obie.ontology import Ontology

Circumstances = tuple[frozenset[str], bool]
_TIMING = ("in", "on", "at", "during")
_PRONOUNS = frozenset({"which", "who", "that", "this"})


@dataclass(frozen=True, slots=True)
class Report:
    """A template in the making. Merged reports keep all their anchors, days and places."""

    template: Template
    anchors: tuple[Span, ...]  # its triggers, or its fillers where it has none
    days: frozenset[str] = frozenset()  # dates, as fine as the text gives them
    places: frozenset[Place] = frozenset()
    is_new: bool = False  # "another attack", "a second blast"


def circumstances(chart: Chart, trigger: Tokens) -> Circumstances:
    """The dates in a trigger's clause, and whether it is marked as another event than the last."""
    parse, head = chart.parse, chart.parse.head_of(trigger)
    clause = chart.analysis.clauses.get(head)
    heads = [link.token for link in clause.links if link.relation in _TIMING] if clause else []
    heads += dependents(parse, head, "npadvmod", "advmod", "compound", "poss")
    values = (valued.value for token in heads if (valued := chart.general.values.get(token)) and valued.kind == "time")
    days = frozenset(
        value[:10] for value in values if isinstance(value, str) and value[:4].isdigit() and "W" not in value
    )
    nouns = [head, *dependents(parse, head, "nsubj", "nsubjpass")]
    marks = (parse.lowers[token] for noun in nouns for token in dependents(parse, noun, "det", "amod"))
    are_things = (chart.kind_at(noun) != "person" and chart.general.sorts.get(noun, [0])[0] < 0.5 for noun in nouns)
    return days, any(mark in ("another", "second", "third", "separate") for mark in marks) and all(are_things)


def event_reports(events: Iterable[Event], known: dict[Span, Circumstances], found: Annotations) -> Iterator[Report]:
    """What each event says of its incident. One that is denied, only possible or generic says nothing."""
    for event in (event for event in events if event.realis in HAPPENED):
        each = (filler_of(a.role, a.filler, a.confidence, a.evidence, found) for a in event.arguments)
        fillers, (days, is_new) = tuple(filter(None, each)), known[event.trigger]
        template = Template(event.type, fillers, event.confidence, event.evidence, event.realis, (event.trigger,))
        yield Report(template, (event.trigger,), days, frozenset(f.place for f in fillers if f.place), is_new)


def filler_report(
    template: Template, beside: Sequence[tuple[Span, Circumstances]], found: Annotations, is_whole: bool
) -> Report:
    """For a template that a classifier or an answer gave, whose fillers are bare spans.

    `beside` are the triggers in its sentence. A whole one joins no other.
    """
    triggers = tuple(trigger for trigger, _ in beside)
    anchors = (*triggers, *(filler.span for filler in template.fillers)) or (template.evidence.sentence,)
    fillers = tuple(
        replace(f, names=tuple(dict.fromkeys((*f.names, *_names_at(f.span, found))))) for f in template.fillers
    )
    days, is_new = frozenset().union(*(own[0] for _, own in beside)), any(own[1] for _, own in beside)
    own_triggers = triggers if fillers and not is_whole else ()
    return Report(replace(template, fillers=fillers, triggers=own_triggers), anchors, days, is_new=is_whole or is_new)


def filler_of(role: str, mention: Mention, confidence: float, evidence: Evidence, found: Annotations) -> Filler | None:
    entity = found.entity_of(mention)
    known = _names_at(mention.span, found)
    texts = known or [entity.name if entity else ""] * mention.is_pronoun or [mention.span.text]
    if not texts[0] or texts[0].lower() in _PRONOUNS or mention.negated:
        return None
    names = tuple(dict.fromkeys(" ".join(text.split()) for text in texts))
    return Filler(role, names, mention.span, confidence, evidence, mention.value, entity.place if entity else None)


def is_record(report: Report, ontology: Ontology) -> bool:
    """A bare word, with nobody and nothing in it, is too little for a record."""
    template = report.template
    return bool(template.fillers) or not template.triggers or not ontology.roles(template.type)


def _names_at(span: Span, found: Annotations) -> list[str]:
    entity = found.entity_at(span)
    typed = [mention.span.text for mention in entity.mentions if mention.type] if entity else []
    return [entity.name, *(" ".join(text.split()) for text in typed)] if entity and typed else []

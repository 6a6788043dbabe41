"""Gives the fillers that a taught judge accepts to their events, and makes reports of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from obie.annotations import Filler, Template
from obie.domain.learned import FILLER, MENTION, TRIGGER
from obie.extraction.chart import Chart, Proposal
from obie.extraction.constraints import VALUE_KINDS, is_value_of
from obie.extraction.filler_sheets import event_near
from obie.language.parse import Tokens
from obie.language.phrases import equivalents

_LIKELY = 0.5


@dataclass(frozen=True, slots=True)
class Judged:
    role: str
    places: Sequence[Tokens]  # that name it, the best first
    confidence: float
    origin: str


def role_reports(chart: Chart, judged: Iterable[Judged]) -> Iterator[Template]:
    """Gives each filler to its sentence's event, if there is one, and to the incident of the nearest."""
    triggers = [(tokens, found.type or "") for tokens, found in sorted(chart.triggers.items())]
    groups: dict[tuple[int, str], list[Filler]] = defaultdict(list)
    for trigger, type_ in triggers:
        for own in _values(chart, trigger):
            groups[chart.parse.sentence_of(trigger[0]), type_].append(_filler(chart, own))
    for own in _whole(chart, judged):
        tokens = own.places[0]
        sentence, near = chart.parse.sentence_of(tokens[0]), event_near(triggers, tokens[0], own.role, chart.ontology)
        is_beside = near and chart.parse.sentence_of(near[0][0]) == sentence
        if near and is_beside:
            mention = chart.add_mention(Proposal(tokens, _class_of(chart, own, near[1]), own.confidence, own.origin))
            chart.add_argument(near[0], own.role, mention, own.confidence, own.origin)
        if TRIGGER in chart.domain.taught.judges:  # She has shown which words report an event, so a record needs one.
            is_told = near and chart.has_happened(near[0])
        else:
            is_told = not (near and is_beside and chart.realis_of(near[0]) == "negated")
        if is_told:
            groups[sentence, near[1] if near else chart.domain.taught.usual_events[own.role]].append(
                _filler(chart, own)
            )
    for (_, type_), fillers in sorted(groups.items()):
        surest = max(fillers, key=lambda filler: filler.confidence)
        yield Template(type_, tuple(fillers), surest.confidence, surest.evidence)


def _values(chart: Chart, trigger: Tokens) -> Iterator[Judged]:
    """The counts, sums and dates of an event that happened. Their form and clause show them with no teaching."""
    for (role, tokens), argument in chart.arguments.get(trigger, {}).items() if chart.has_happened(trigger) else ():
        if chart.ontology.properties[role].datatype in VALUE_KINDS:
            yield Judged(role, [tokens], argument.confidence, argument.origin)


def _whole(chart: Chart, judged: Iterable[Judged]) -> Iterator[Judged]:
    """Without those that cannot fill their role, or are only a piece of a surer filler."""
    taken: set[tuple[str, int]] = set()
    for own in judged:
        first, stop = tokens = own.places[0]
        datatype = chart.ontology.properties[own.role].datatype
        if (FILLER, tokens) not in chart.verdicts:
            if first in chart.analysis.dateline or any((own.role, token) in taken for token in range(first, stop)):
                continue
            if datatype not in VALUE_KINDS:
                own = replace(own, places=[_uncounted(chart, place, own.role) for place in own.places])
            elif own.confidence < _LIKELY or not is_value_of(chart, tokens, datatype):
                continue  # A table has room for one figure, and a doubtful one would take the right one's place.
        taken.update((own.role, token) for place in own.places for token in range(*place))
        yield own


def _class_of(chart: Chart, own: Judged, event: str) -> str | None:
    """A likely filler of which nothing else is known is of its role's range, if that is one class of things."""
    range_, tokens = chart.ontology.range_of(own.role, event), own.places[0]
    is_unknown = not any(map(chart.mention_at, range(*tokens))) and (MENTION, tokens) not in chart.verdicts
    is_thing = len(range_) == 1 and not chart.ontology.kinds(range_[0])
    return range_[0] if is_unknown and is_thing and own.confidence >= _LIKELY else None


def _uncounted(chart: Chart, tokens: Tokens, role: str) -> Tokens:
    """Where the count has a role of its own, "15,000 packs of biscuits" are the biscuits."""
    ontology = chart.ontology
    if all(r.datatype != "integer" for event in ontology.events_of(role) for r in ontology.roles(event).values()):
        return tokens
    head = chart.parse.head_of(tokens)
    thing = equivalents(chart.parse, head)[0]
    first, stop = tokens if thing == head else chart.tokens_for(thing)
    amount = chart.general.values.get(first)
    return (amount.tokens[1], stop) if amount and amount.kind == "count" and amount.tokens[1] < stop else (first, stop)


def _filler(chart: Chart, own: Judged) -> Filler:
    analysis, tokens = chart.analysis, own.places[0]
    names = dict.fromkeys(" ".join(analysis.span(place).text.split()) for place in own.places)
    value = chart.value_of(tokens)
    return Filler(
        own.role, tuple(names), analysis.span(tokens), own.confidence, chart.evidence(own.origin, tokens[0]), value
    )

"""One template for each incident: reports are merged unless their participants tell them apart."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from obie.annotations import Entity, Event, Filler, Template
from obie.domain.learned import FILLER, INCIDENT, Domain
from obie.extraction.variants import name_words, shortens
from obie.ontology import Ontology

_OPEN_INCIDENTS = 20  # A report may belong to any of so many latest incidents.
_PRONOUNS = frozenset(
    {"he", "she", "it", "they", "him", "her", "them", "we", "us", "i", "you", "which", "who", "that", "this"}
)


def event_reports(events: Iterable[Event], entities: Sequence[Entity], ontology: Ontology) -> Iterator[Template]:
    """What each event says of its incident. One that is denied, only possible or generic says nothing."""
    owners = {mention.span: entity for entity in entities for mention in entity.mentions}
    for event in events:
        if event.realis in ("actual", "attempted"):
            fillers = []
            for argument in event.arguments:
                span, entity = argument.filler.span, owners.get(argument.filler.span)
                known = [m.span.text for m in entity.mentions if m.type] if entity else []
                texts = [entity.name, *known] if entity and (known or argument.filler.is_pronoun) else [span.text]
                if texts[0] and texts[0].lower() not in _PRONOUNS and not argument.filler.negated:
                    names = tuple(dict.fromkeys(" ".join(text.split()) for text in texts))
                    fillers.append(Filler(argument.role, names, span, argument.confidence, argument.evidence))
            # A bare word, with nobody and nothing in it, is too little for a record.
            if fillers or not ontology.roles(event.type):
                yield Template(event.type, tuple(fillers), event.confidence, event.evidence, event.realis)


def merge_reports(reports: Iterable[Template], domain: Domain) -> list[Template]:
    incidents: list[Template] = []
    ordered = sorted(reports, key=lambda report: report.evidence.sentence.start)
    # A report with no fillers cannot be told from its neighbours, so it comes last and starts an incident only alone.
    for report in sorted(ordered, key=lambda report: not report.fillers):
        open_ = range(max(len(incidents) - _OPEN_INCIDENTS, 0) if report.fillers else 0, len(incidents))
        fitting = [number for number in open_ if _may_be_one(incidents[number], report, domain)]
        if not fitting:
            incidents.append(replace(report, fillers=_merged_fillers(report.fillers)))
        elif report.fillers:
            best = max(fitting, key=lambda number: (_shared(incidents[number], report), number))
            incidents[best] = _merged(incidents[best], report, domain)
    return sorted(incidents, key=lambda incident: incident.evidence.sentence.start)


def has_learned_templates(domain: Domain) -> bool:
    committees = domain.learned.committees
    return FILLER in domain.taught.judges or any(
        committees[task].well_taught for task in (FILLER, INCIDENT) if task in committees
    )


def _are_one(filler: Filler, other: Filler) -> bool:
    names, others = ({name_words([name]) for name in side.names} for side in (filler, other))
    return any(shortens(*sorted((a, b), key=len), is_person=True) for a in names for b in others)


def _is_named(filler: Filler) -> bool:
    """A capital that only opens the sentence makes no name."""
    opens_sentence = filler.span.start == filler.evidence.sentence.start and len(filler.names) == 1
    return any(map(str.isupper, filler.names[0][opens_sentence:]))


def _shared(incident: Template, report: Template) -> int:
    return sum(a.role == b.role and _is_named(a) and _are_one(a, b) for a in incident.fillers for b in report.fillers)


def _may_be_one(incident: Template, report: Template, domain: Domain) -> bool:
    ontology, telling = domain.ontology, domain.learned.telling_roles
    if not ontology.on_one_line(incident.type, report.type):
        return False
    for role in {filler.role for filler in report.fillers}:
        # One place has many names, from its street to its country, so a shared participant outweighs it.
        is_place = any("place" in ontology.kinds(name) for name in ontology.range_of(role, report.type))
        is_lenient = has_learned_templates(domain) or (is_place and _shared(incident, report))
        ours, theirs = (
            [f for f in side.fillers if f.role == role and (role in telling or _is_named(f))]
            for side in (incident, report)
        )
        is_clash = ours and theirs and not any(_are_one(a, b) for a in ours for b in theirs)
        if is_clash and (ontology.properties[role].functional or role in telling or not is_lenient):
            return False
    return True


def _merged(incident: Template, report: Template, domain: Domain) -> Template:
    return replace(
        incident,
        type=report.type if domain.ontology.is_a(report.type, incident.type) else incident.type,
        fillers=_merged_fillers((*incident.fillers, *report.fillers)),
        confidence=max(incident.confidence, report.confidence),
        realis="actual" if report.realis == "actual" else incident.realis,
    )


def _merged_fillers(fillers: Sequence[Filler]) -> tuple[Filler, ...]:
    kept: list[Filler] = []
    for filler in sorted(
        fillers, key=lambda filler: (filler.role, not _is_named(filler), -filler.confidence, filler.span)
    ):
        number = next(
            (n for n, other in enumerate(kept) if other.role == filler.role and _are_one(other, filler)), None
        )
        if number is None:
            kept.append(filler)
        else:
            kept[number] = replace(kept[number], names=tuple(dict.fromkeys((*kept[number].names, *filler.names))))
    return tuple(kept)

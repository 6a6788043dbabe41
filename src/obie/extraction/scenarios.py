"""Scenarios: an incident takes in the events that the ontology makes part of it, and the fillers that they suggest."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from obie.annotations import Annotations, Evidence, Filler, Mention, Span
from obie.extraction.reports import Report, filler_of
from obie.ontology import Ontology

REACH = 600  # characters over which a mention stirs an incident's role
_STRENGTH, _PER_STEP, _FAINTEST = 0.75, 0.85, 0.4


def wholes_of(event: str, ontology: Ontology) -> set[str]:
    return set(filter(ontology.is_event, ontology.wholes(event))) - ontology.classes_aside


def as_part_of(report: Report, whole: str, ontology: Ontology) -> Report:
    """A related event's report, with the roles that it shares with its scenario: by name, or as kinds of them."""
    roles, fillers = ontology.roles(whole), []
    for filler in report.template.fillers:
        shared = next(
            (role for role in (filler.role, *ontology.properties[filler.role].parents) if role in roles), None
        )
        fillers += [replace(filler, role=shared)] if shared else []
    return replace(report, template=replace(report.template, type=whole, fillers=tuple(fillers)))


def implied_events(type_: str, candidates: Sequence[str], ontology: Ontology) -> list[str]:
    """Those of the events that want such a thing in a role, as no more general event does: a bomb implies a bombing."""

    def wants(event: str) -> bool:
        ranges = (ontology.range_of(role, event) for role in ontology.roles(event))
        return any(
            ontology.is_a(type_, name) and _is_specific(name, event, ontology) for range_ in ranges for name in range_
        )

    return [event for event in candidates if wants(event)]


def refined(report: Report, types: Mapping[Span, str], ontology: Ontology) -> Report:
    """An attack whose weapon is a bomb is a bombing."""
    below = sorted(ontology.descendants(report.template.type) - {report.template.type} - ontology.classes_aside)
    fillers = (types[filler.span] for filler in report.template.fillers if filler.span in types and below)
    implied = {event for type_ in fillers for event in implied_events(type_, below, ontology)}
    general = [event for event in implied if implied.isdisjoint(ontology.ancestors(event) - {event})]
    return replace(report, template=replace(report.template, type=general[0])) if len(general) == 1 else report


def spread(
    incident: Report, nearby: Sequence[tuple[Mention, int]], found: Annotations, ontology: Ontology
) -> Iterator[Filler]:
    """For each empty role, the mention that stirs it most. `nearby` are free mentions, each with its distance.

    Activation fades with the characters to the incident's nearest report, and with each step through the ontology
    from the mention's class to the role's range. People, places and organisations are too common to count.
    """
    template = incident.template
    empty = ontology.roles(template.type).keys() - {filler.role for filler in template.fillers}
    ranges = {role: ontology.range_of(role, template.type) for role in sorted(empty)}
    best: dict[str, tuple[float, Mention]] = {}
    for mention, distance in nearby:
        assert mention.type
        steps = {role: _steps(mention.type, range_, ontology) for role, range_ in ranges.items()}
        fitting = [(role, count) for role, count in steps.items() if count is not None]
        if len(fitting) == 1 and ontology.kinds(mention.type).isdisjoint(("person", "place", "organisation")):
            [(role, count)] = fitting
            activation = _STRENGTH * mention.confidence * _PER_STEP**count * (1 - 0.5 * distance / REACH)
            if distance < REACH and activation > best.get(role, (_FAINTEST, mention))[0]:
                best[role] = activation, mention
    for role, (activation, mention) in best.items():
        evidence = Evidence(mention.evidence.sentence, f"the only open role of the {template.type} that it fits")
        if filler := filler_of(role, mention, activation, evidence, found):
            yield filler


def _steps(type_: str, range_: Sequence[str], ontology: Ontology) -> int | None:
    """None if it is no such thing, 0 if it is one, and 1 if it is part of one: a wing tells of an aircraft."""
    if ontology.is_a(type_, *range_):
        return 0
    return 1 if any(ontology.is_a(whole, *range_) for whole in ontology.wholes(type_)) else None


def _is_specific(name: str, event: str, ontology: Ontology) -> bool:
    if not ontology.kinds(name).isdisjoint(("person", "place", "organisation")):
        return False
    above = (parent for parent in ontology.classes[event].parents)
    return not any(name in ontology.range_of(role, parent) for parent in above for role in ontology.roles(parent))

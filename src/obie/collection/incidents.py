"""One record for each incident, from all the documents that report it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from obie.annotations import Evidence, Filler, Span, Template
from obie.collection.facts import Facts
from obie.collection.lines import gathered, line_of, with_conflicts, with_latest_figures
from obie.collection.search import matching
from obie.collection.values import Fact, Filter, Incident, Page, Part, Thing
from obie.extraction.summaries import summarise
from obie.extraction.variants import name_words
from obie.faults import ObieError
from obie.ontology import Ontology

_MOST_TOLD = 3


def incident_of(id_: str, facts: Facts) -> Incident:
    thing = facts.headings.with_id(id_.strip())
    if not thing or not thing.is_incident or not (reports := _reports(thing, facts)):
        raise ObieError(f'There is no incident "{id_}".')
    return _incident(thing, reports, facts)


def incidents_among(words: str, where: Filter, facts: Facts) -> tuple[str, list[object]]:
    """SQL for the things of which any report passes, in a document that has the words, and its values."""
    if where == Filter() and not words.strip():
        return "FROM things WHERE kind = 'incident'", []
    selection = facts.select(replace(where, kind="incident"))
    if words.strip():
        selection.add("s.source IN (SELECT rowid FROM words WHERE words MATCH ?)", matching(words))
    among = f"FROM things WHERE id IN (SELECT thing FROM members WHERE number IN (SELECT s.member {selection.sql}))"
    return among, selection.values


def list_incidents(words: str, where: Filter, facts: Facts, offset: int, limit: int) -> Page[Incident]:
    """The latest first."""
    among, values = incidents_among(words, where, facts)
    [total] = facts.database.execute(f"SELECT count(*) {among}", values).fetchone()
    query = f"SELECT id {among} ORDER BY day DESC, id LIMIT ? OFFSET ?"
    things = [facts.headings.with_id(id_) for (id_,) in facts.database.execute(query, (*values, limit, offset))]
    return Page(tuple(_incident(t, own, facts) for t in things if t and (own := _reports(t, facts))), total)


def _reports(thing: Thing, facts: Facts) -> list[Fact]:
    query = """SELECT s.number FROM members m CROSS JOIN statements s ON s.member = m.number
        WHERE thing = ? AND s.kind = 'incident'"""
    reports = facts.numbered(number for (number,) in facts.database.execute(query, (thing.id,)))
    return sorted(reports, key=lambda fact: (fact.document_date or "", fact.document, fact.span), reverse=True)


def _incident(thing: Thing, reports: list[Fact], facts: Facts) -> Incident:
    slots = gathered(
        (replace(line, realis="actual"), key if part.value else _filler_key(part, facts))
        for fact in reports
        for part in fact.parts
        for line, key in [line_of(fact, part.role, "filler", part)]
    )
    ontology, lines = facts.ontology, with_latest_figures(with_conflicts(slots, facts.ontology))
    incident = Incident(
        thing.id,
        max(
            sorted({fact.type for fact in reports}), key=lambda name: name in ontology.classes and ontology.depth(name)
        ),
        reports[0].text,
        _usual(fact.date for fact in reports),
        thing.place,
        "actual" if any(fact.realis == "actual" for fact in reports) else reports[0].realis,
        max(fact.confidence for fact in reports),
        lines,
        tuple(reports),
        len({fact.source for fact in reports}),
    )
    return replace(incident, summary=_summary(incident, ontology)) if len(reports) > 1 else incident


def _summary(incident: Incident, ontology: Ontology) -> str:
    """From each role's fillers that have most sources, and no figure that was superseded."""
    if incident.type not in ontology.classes:
        return incident.summary
    nowhere, fillers = Evidence(Span(-1, -1, ""), ""), list[Filler]()
    for role in {line.type for line in incident.slots}.intersection(ontology.properties):
        lines = [line for line in incident.slots if line.type == role and not line.superseded]
        told = [line for line in lines if 2 * line.sources >= lines[0].sources][:_MOST_TOLD]
        fillers += (Filler(role, (own.text,), Span(n, n, ""), 1, nowhere, own.value) for n, own in enumerate(told))
    return summarise(Template(incident.type, tuple(fillers), 1, nowhere, incident.realis, (), incident.date), ontology)


def _filler_key(part: Part, facts: Facts) -> object:
    """Within one incident, "the factory" is one factory in every report."""
    words = name_words([part.name])
    return part.profile if part.profile and facts.headings.is_named(part.profile) else words[-1:]


def _usual(dates: Iterable[str | None]) -> str | None:
    known = sorted(filter(None, dates))
    return max(known, key=lambda date: (len(date), known.count(date)), default=None)

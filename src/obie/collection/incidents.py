"""One record for each incident, from all the documents that report it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from obie.collection.facts import Facts
from obie.collection.lines import gathered, line_of, with_conflicts, with_latest_figures
from obie.collection.search import matching
from obie.collection.values import Fact, Filter, Incident, Page, Part, Thing
from obie.extraction.variants import name_words
from obie.faults import ObieError


def incident_of(id_: str, facts: Facts) -> Incident:
    thing = facts.headings.with_id(id_.strip())
    if not thing or thing.id[0] != "i" or not (reports := _reports(thing, facts)):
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
        (replace(line, realis="actual"), key if part.value else _filler_key(part, reports, facts))
        for fact in reports
        for part in fact.parts
        for line, key in [line_of(fact, part.role, "filler", part)]
    )
    known = facts.ontology.classes
    return Incident(
        thing.id,
        max(sorted({fact.type for fact in reports}), key=lambda name: name in known and facts.ontology.depth(name)),
        thing.name,
        _usual(fact.date for fact in reports),
        thing.place,
        "actual" if any(fact.realis == "actual" for fact in reports) else reports[0].realis,
        max(fact.confidence for fact in reports),
        with_latest_figures(with_conflicts(slots, facts.ontology)),
        tuple(reports),
        len({fact.source for fact in reports}),
    )


def _filler_key(part: Part, reports: list[Fact], facts: Facts) -> object:
    """Within one incident, "the factory" is one factory in every report."""
    words = name_words([part.name])
    return part.profile if part.profile and facts.headings.is_named(part.profile) else words[-1:]


def _usual(dates: Iterable[str | None]) -> str | None:
    known = sorted(filter(None, dates))
    return max(known, key=lambda date: (len(date), known.count(date)), default=None)

"""Gathers the facts that say the same into lines, and sees which lines cannot both be right."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace

from obie.annotations import values_agree
from obie.collection.values import Fact, Line, Part
from obie.extraction.variants import name_words
from obie.ontology import Ontology

Said = tuple[Line, Hashable]
"""A line of one fact, and what it has in common with those that say the same."""


def meaning(part: Part) -> Hashable:
    if isinstance(part.value, Mapping):
        return tuple(sorted(part.value.items()))
    return part.value or part.profile or name_words([part.name])


def told_once(facts: Sequence[Fact]) -> list[Fact]:
    """An incident stands for the events that its record takes in."""
    recorded = {fact.incident for fact in facts if fact.kind == "incident"} - {None}
    return [fact for fact in facts if fact.kind != "event" or fact.incident not in recorded]


def gathered(said: Iterable[Said]) -> list[Line]:
    """The line with most sources comes first."""
    alike: dict[Hashable, list[Line]] = defaultdict(list)
    for line, key in said:
        alike[line.type, line.role, line.realis, key].append(line)
    lines = []
    for own in alike.values():
        own.sort(key=lambda line: (line.facts[0].document_date or "", line.facts[0].document), reverse=True)
        facts = tuple({line.facts[0].id: line.facts[0] for line in own}.values())
        dates = sorted((line.date for line in own if line.date), key=len, reverse=True)
        date = dates[0] if dates else facts[0].document_date
        lines.append(replace(own[0], facts=facts, date=date, sources=len({fact.source for fact in facts})))
    return sorted(lines, key=lambda line: (-line.sources, line.type, line.role, line.text, line.facts[0].id))


def with_conflicts(lines: Sequence[Line], ontology: Ontology) -> tuple[Line, ...]:
    """A line conflicts with its own denial and, where there can be but one value, with another value."""
    rivals: dict[tuple[str, str], list[Line]] = defaultdict(list)
    for line in lines:
        rivals[line.type, line.role].append(line)
    stances = defaultdict(set)
    for line in lines:
        stances[line.type, line.role, line.profile or line.text].add(line.realis)

    def conflicts(line: Line) -> bool:
        if (
            line.realis in ("actual", "negated")
            and {"actual", "negated"} <= stances[line.type, line.role, line.profile or line.text]
        ):
            return True
        term = ontology.properties.get(line.type)
        is_single = term and term.functional and line.role != "object" and line.realis == "actual"
        return bool(is_single) and any(
            o.realis == "actual" and not _agree(line, o) for o in rivals[line.type, line.role]
        )

    return tuple(replace(line, conflicting=True) if conflicts(line) else line for line in lines)


def with_latest_figures(slots: Sequence[Line]) -> tuple[Line, ...]:
    """Of a role's figures, the one told last stands. Those of different documents with one date, or none, conflict."""
    marked = list(slots)
    figures = defaultdict(list)
    for number, line in enumerate(slots):
        if isinstance(line.value, Mapping):
            figures[line.type].append((number, _told(line)))
    for own in figures.values():
        latest = max(date for _, (date, _) in own)
        last = [(n, places) for n, (date, places) in own if date == latest or not date]
        standing = [n for n, places in last if not any(_follows(other, places) for _, other in last)]
        for number, _ in own:
            is_disputed = number in standing and len(standing) > 1
            marked[number] = replace(slots[number], superseded=number not in standing, conflicting=is_disputed)
    return tuple(sorted(marked, key=lambda line: (line.type, line.superseded)))


def _told(line: Line) -> tuple[str, dict[str, int]]:
    """When it was last told, and where in each document. A copy counts at the date of the story's first printing."""
    firsts: dict[str, str] = {}
    for fact in line.facts:
        firsts[fact.source] = min(firsts.get(fact.source, "~"), fact.document_date or "")
    places = {
        f.document: p.span.start for f in line.facts for p in f.parts if (p.role, p.value) == (line.type, line.value)
    }
    return max(firsts.values()), places


def _follows(later: dict[str, int], earlier: dict[str, int]) -> bool:
    shared = later.keys() & earlier.keys()
    return bool(shared) and all(later[document] > earlier[document] for document in shared)


def _agree(one: Line, other: Line) -> bool:
    if isinstance(one.value, str) and isinstance(other.value, str):
        return values_agree(one.value, other.value)
    return one is other


def line_of(fact: Fact, type_: str, role: str, part: Part) -> Said:
    """About the value or the other end that the part gives."""
    return Line(type_, role, part.name, (fact,), fact.realis, part.profile, part.value), meaning(part)

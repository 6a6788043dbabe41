"""Counts over time: of the sources that name something, describe it or touch a theme, and of events."""

from __future__ import annotations

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from heapq import nlargest
from typing import NamedTuple

from obie.collection.facts import Facts, day_named, one_of
from obie.collection.search import matching
from obie.collection.statements import Statement
from obie.collection.values import Filter
from obie.faults import ObieError
from obie.finding.periods import axis, period_of, without_strays
from obie.finding.themes import Themes, search_for
from obie.finding.values import PERIODS, TRENDS, Series, Trend

_SOURCE = "coalesce(d.original, d.document)"
_MOST_READ = 20_000  # facts whose wording has to be read: the latest


class _Counted(NamedTuple):
    name: str
    days: Mapping[str, int]
    words: str
    where: Filter


def find_trend(of: str, where: Filter, by: str | None, limit: int, facts: Facts) -> Trend:
    of, by = one_of(of, TRENDS, "trend of"), by and one_of(by, PERIODS, "period")
    if not 1 <= limit <= 50:
        raise ObieError("A trend can have from 1 to 50 series.")
    since, until = day_named(where.since) if where.since else "", f"{day_named(where.until)}~" if where.until else "~"

    def within(days: Mapping[str, int]) -> dict[str, int]:
        return {day: n for day, n in days.items() if since <= day < until and (day or not where.until)}

    counter = {"mentions": _mentions, "events": _events, "descriptors": _descriptors, "themes": _themes}[of]
    counted = [own._replace(days=within(own.days)) for own in counter(where, limit, facts)]
    counted = [own for own in counted if own.days or of == "themes"]
    counted = nlargest(limit, sorted(counted, key=lambda own: own.name), key=lambda own: sum(own.days.values()))
    sources = within(_sources_by_day(facts, "1"))
    # A misprinted date, or an old event that a report recalls, would stretch the axis. Unless she gives dates, that
    # leaves out a few stray documents, and goes by the documents alone.
    spanned = [day for own in counted for day in own.days] if where.since or not any(sources) else []
    by, periods = axis([*(sources if where.since else without_strays(sources)), *spanned], by)

    def spread(days: Mapping[str, int]) -> tuple[int, ...]:
        counts: Counter[str | None] = Counter()
        for day, number in days.items():
            counts[period_of(day, by)] += number
        return tuple(counts[period] for period in periods)

    series = tuple(Series(c.name, spread(c.days), sum(c.days.values()), c.words, c.where) for c in counted)
    return Trend(of, by, "events" if of == "events" else "sources", periods, spread(sources), series)


def _sources_by_day(facts: Facts, condition: str, values: Sequence[object] = ()) -> dict[str, int]:
    """Copies of one story count once, on the day of the first."""
    firsts = f"SELECT coalesce(min(nullif(d.day, '')), '') AS day FROM sources d WHERE {condition} GROUP BY {_SOURCE}"
    return dict(facts.database.execute(f"SELECT day, count(*) FROM ({firsts}) GROUP BY day", values))


def _narrowed(where: Filter, facts: Facts) -> tuple[str, list[object]]:
    """The condition on documents `d` that have a fact that passes. Dates are left to the caller."""
    if (own := replace(where, since=None, until=None)) == Filter():
        return "1", []
    selection = facts.select(own)
    return f"d.number IN (SELECT s.source {selection.sql})", selection.values


def _mentions(where: Filter, limit: int, facts: Facts) -> Iterator[_Counted]:
    """Of the entity, or else of the most written about, which may be those of one class."""
    things = facts.headings.called(where.entity) if where.entity else facts.headings.page("", where.type, 0, limit)
    rest = replace(where, entity=None, type=where.entity and where.type)
    for thing in list(things)[:limit]:
        own = replace(rest, entity=thing.id)
        is_tied = rest.type or rest.role or rest.kind
        condition, values = _narrowed(own if is_tied else rest, facts)
        named = "d.number IN (SELECT source FROM members WHERE thing = ?)"
        days = _sources_by_day(facts, f"{named} AND {condition.replace('d.n', '+d.n', 1)}", [thing.id, *values])
        yield _Counted(thing.name, days, "", own)


def _themes(where: Filter, _: int, facts: Facts) -> Iterator[_Counted]:
    condition, values = _narrowed(where, facts)
    for theme in Themes(facts.database).all():
        words = search_for(theme)
        having = f"d.number IN (SELECT rowid FROM words WHERE words MATCH ?) AND {condition.replace('d.n', '+d.n', 1)}"
        yield _Counted(theme.name, _sources_by_day(facts, having, [matching(words), *values]), words, where)


def _events(where: Filter, _: int, facts: Facts) -> Iterator[_Counted]:
    """An incident counts once, however many report it. General events go by their verbs, if there is nothing else."""
    where = replace(where, realis=where.realis or "actual")
    undated = replace(where, since=None, until=None)
    selection = facts.select(replace(undated, kind="incident"))
    query = f"""SELECT type, day, count(*) FROM things WHERE id IN (
        SELECT thing FROM members WHERE number IN (SELECT s.member {selection.sql})) GROUP BY type, day"""
    types: dict[str, Counter[str]] = defaultdict(Counter)
    for type_, day, number in facts.database.execute(query, selection.values):
        types[type_][day] = number
    yield from (_Counted(type_, days, "", replace(where, type=type_)) for type_, days in types.items())
    if not types:
        seen: dict[str, dict[object, str]] = defaultdict(dict)
        for stated, day, source in _stated(replace(where, kind="event"), facts):
            seen[stated.text or stated.type][source, *(part[2] for part in stated.parts)] = day
        for name, days in seen.items():
            is_type = name in facts.ontology.classes
            own = replace(where, kind="event", type=name if is_type else where.type)
            yield _Counted(name, Counter(days.values()), "" if is_type else name, own)


def _descriptors(where: Filter, _: int, facts: Facts) -> Iterator[_Counted]:
    """By the noun that each is built on: "a struggling carmaker" and "the carmaker" are one series."""
    relations = facts.ontology.general_relations
    types = [relations[name] for name in ("descriptor", "position") if name in relations]
    seen: dict[str, dict[str, str]] = defaultdict(dict)
    for type_ in types:
        for stated, day, source in _stated(replace(where, type=type_), facts):
            phrase = re.split(r",| (?:of|in|for|at|from|with|to|on|that|who|which|and) ", stated.parts[1][2].lower())[0]
            for noun in re.findall(r"\w[\w'-]*", phrase)[-1:]:
                seen[noun][source] = min(seen[noun].get(source) or day, day) or day
    yield from (_Counted(noun, Counter(days.values()), noun, where) for noun, days in seen.items())


def _stated(where: Filter, facts: Facts) -> Iterator[tuple[Statement, str, str]]:
    selection = facts.select(where)
    query = f"""SELECT s.content, s.day, (SELECT {_SOURCE} FROM sources d WHERE d.number = s.source) {selection.sql}
        ORDER BY {selection.latest_first} LIMIT {_MOST_READ}"""
    for content, day, source in facts.database.execute(query, selection.values):
        yield Statement(*json.loads(content)), day, source

"""When and where the incidents happened, and who is at their centre: for a timeline, a map and a graph."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from obie.annotations import Place
from obie.collection.facts import Facts
from obie.collection.incidents import incidents_among
from obie.collection.values import Filter, Thing

_MOST_SPOTS, _MOST_LISTED = 300, 20


@dataclass(frozen=True, slots=True)
class Period:
    month: str  # "2025-03"; only a year where no more is known; empty where nothing is
    type: str
    incidents: int


@dataclass(frozen=True, slots=True)
class Spot:
    place: Place
    count: int  # incidents, or documents that name the place
    things: tuple[Thing, ...]  # its latest incidents, or its profiles


def periods(words: str, where: Filter, facts: Facts) -> list[Period]:
    """An incident with no date of its own counts where its document's does."""
    among, values = incidents_among(words, where, facts)
    query = f"SELECT substr(coalesce(day, ''), 1, 7), type, count(*) {among} GROUP BY 1, 2"
    return [Period(*row) for row in facts.database.execute(query, values)]


def best_linked(facts: Facts) -> Thing | None:
    """Of the profiles that most documents name, the one with a part in most facts: a place to start exploring."""
    query = """SELECT t.id FROM (SELECT id FROM things WHERE kind = 'name' ORDER BY documents DESC, name LIMIT 30) t
        ORDER BY (SELECT count(*) FROM (SELECT 1 FROM members m CROSS JOIN parts p ON p.member = m.number
            WHERE m.thing = t.id AND p.kind != 'mention' LIMIT 1000)) DESC LIMIT 1"""
    row = facts.database.execute(query).fetchone()
    return facts.headings.with_id(row[0]) if row else None


def spots(words: str, where: Filter, facts: Facts, *, of_names: bool = False) -> list[Spot]:
    """The places with most incidents or, with `of_names`, those that most documents name."""
    among, values = ("FROM things WHERE kind = 'name'", []) if of_names else incidents_among(words, where, facts)
    query = f"""SELECT id, place ->> 'latitude', place ->> 'longitude', {"documents" if of_names else 1}
        {among} AND place ->> 'latitude' NOT NULL ORDER BY day DESC, documents DESC"""
    found: dict[tuple[float, float], dict[str, int]] = defaultdict(dict)
    for id_, latitude, longitude, count in facts.database.execute(query, values):
        found[latitude, longitude][id_] = count
    spots = []
    for counts in sorted(found.values(), key=lambda counts: -sum(counts.values()))[:_MOST_SPOTS]:
        things = tuple(filter(None, map(facts.headings.with_id, list(counts)[:_MOST_LISTED])))
        if things and things[0].place:
            spots.append(Spot(things[0].place, sum(counts.values()), things))
    return spots

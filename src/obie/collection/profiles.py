"""All that is known of one thing."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from obie.annotations import HAPPENED
from obie.collection.facts import Facts
from obie.collection.lines import Said, gathered, line_of, meaning, told_once, with_conflicts
from obie.collection.values import Fact, Filter, Line, Neighbour, Profile, Thing

_MOST = {"attribute": 500, "relation": 500, "incident": 150, "event": 300, "mention": 200}
"""So many of the latest facts of each kind make a profile, which bounds the time that one takes."""


def profile_of(thing: Thing, facts: Facts) -> Profile:
    thing.check_is_profile()
    own = _latest(thing, facts, _MOST)
    descriptor = facts.ontology.general_relations.get("descriptor")
    attributes = gathered(_ends(thing, (f for f in own["attribute"] if f.type != descriptor), facts))
    events = gathered(_happenings(thing, told_once([*own["incident"], *own["event"]])))
    mentions = ((Line(fact.type, "mention", fact.text, (fact,), fact.realis), fact.text) for fact in own["mention"])
    [link] = facts.database.execute("SELECT link FROM things WHERE id = ?", (thing.id,)).fetchone()
    return Profile(
        thing.id,
        thing.name,
        thing.type,
        tuple(facts.headings.other_names(thing.id)),
        thing.documents,
        thing.place,
        link or (thing.place.iri if thing.place else None),
        with_conflicts(attributes, facts.ontology),
        tuple(gathered(_ends(thing, (fact for fact in own["attribute"] if fact.type == descriptor), facts))),
        with_conflicts(gathered(_ends(thing, own["relation"], facts)), facts.ontology),
        tuple(events),
        tuple(sorted((line for line in events if line.date), key=lambda line: (line.date, line.text))),
        tuple(gathered(mentions)),
        all(len(own[kind]) < most for kind, most in _MOST.items() if kind != "mention"),
    )


def neighbours_of(thing: Thing, facts: Facts) -> list[Neighbour]:
    """Those with most facts in common first. What the text denies makes no neighbours."""
    shared = defaultdict(list)
    own = _latest(thing, facts, {kind: _MOST[kind] for kind in ("relation", "incident", "event")})
    for fact in told_once([*own["relation"], *own["incident"], *own["event"]]):
        for part in fact.parts if fact.realis in HAPPENED else ():
            if part.profile and part.profile != thing.id:
                shared[part.profile, fact.action or fact.type, part.role].append(fact)
    found = (
        Neighbour(other, type_, role, tuple(own))
        for (id_, type_, role), own in shared.items()
        if (other := facts.headings.with_id(id_))
    )
    return sorted(found, key=lambda n: (-len(n.facts), -n.thing.documents, n.thing.name, n.type, n.role))


def _latest(thing: Thing, facts: Facts, most: dict[str, int]) -> dict[str, list[Fact]]:
    return {kind: facts.first(facts.select(Filter(entity=thing.id, kind=kind)), limit) for kind, limit in most.items()}


def _ends(thing: Thing, relations: Iterable[Fact], facts: Facts) -> Iterator[Said]:
    for fact in relations:
        own, other = fact.parts if fact.parts[0].profile == thing.id else fact.parts[::-1]
        is_symmetric = (term := facts.ontology.properties.get(fact.type)) and term.symmetric
        if other.profile != thing.id:
            yield line_of(fact, fact.type, "subject" if is_symmetric else own.role, other)


def _happenings(thing: Thing, events: Iterable[Fact]) -> Iterator[Said]:
    for fact in events:
        role = next(part.role for part in fact.parts if part.profile == thing.id)
        cast = frozenset((part.role, meaning(part)) for part in fact.parts if part.role != "source")
        line = Line(fact.type, role, fact.text, (fact,), fact.realis, fact.incident, date=fact.date)
        yield line, fact.incident or (fact.action, fact.date, cast)

"""One or more branches of a big ontology, as an ontology of their own."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import replace

from obie.ontology.domains import Membership
from obie.ontology.model import Class, Ontology
from obie.ontology.vocabularies import kinds_of


def take_branches(whole: Ontology, tops: Iterable[str]) -> Ontology:
    """The classes and all below them. They keep the kinds and properties that they inherit from above."""
    kept = frozenset().union(*(whole.descendants(whole.class_named(top)) for top in tops))
    cut: dict[str, set[str]] = {}  # the ancestors that a class loses with its own parents
    heirs: dict[str, set[str]] = defaultdict(set)
    for name in kept:
        outside = (parent for parent in whole.classes[name].parents if parent not in kept)
        cut[name] = set().union(*map(whole.ancestors, outside)) - kept
        for ancestor in cut[name]:
            heirs[ancestor].add(name)

    def within(names: tuple[str, ...]) -> tuple[str, ...]:
        found = {heir for name in names for heir in ([name] if name in kept else heirs.get(name, ()))}
        return tuple(sorted(name for name in found if name in names or found.isdisjoint(whole.classes[name].parents)))

    def only(names: Iterable[str], known: Container[str] = kept) -> tuple[str, ...]:
        return tuple(name for name in names if name in known)

    properties = {}
    for name, term in whole.properties.items():
        domain, range_ = within(term.domain), within(term.range)
        # A role whose fillers' class is left behind takes any filler; a relation would hold of anything.
        is_role = bool(domain) and all(map(whole.is_event, domain))
        if (domain or not term.domain) and (range_ or not term.range or is_role):
            properties[name] = replace(term, domain=domain, range=range_)

    def trimmed(term: Class) -> Class:
        above = (whole.classes[name] for name in cut[term.name])
        kinds = {iri for other in above for iri in (other.iri, *other.public_parents) if kinds_of(iri)}
        narrowed = ((link, within(range_)) for link, range_ in term.narrowed if link in properties)
        return replace(
            term,
            parents=only(term.parents),
            part_of=only(term.part_of),
            disjoint_with=only(term.disjoint_with),
            public_parents=tuple(sorted({*term.public_parents, *kinds})),
            narrowed=tuple((link, range_) for link, range_ in narrowed if range_ and range_ != properties[link].range),
        )

    part = Ontology(
        (trimmed(whole.classes[name]) for name in kept),
        (
            replace(
                term,
                parents=only(term.parents, properties),
                inverse=term.inverse if term.inverse in properties else None,
            )
            for term in properties.values()
        ),
    )
    if not whole.domains:
        return part
    scopes = (scope for scope in Membership.of(whole).scopes_in(part) if scope.classes or scope.relations)
    return Ontology(part.classes.values(), part.properties.values(), scopes)

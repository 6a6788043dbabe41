"""Brings another ontology into an outline, as a domain of its own."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from obie.faults import Fault, ObieError
from obie.ontology.domains import joined
from obie.ontology.draft import Draft
from obie.ontology.graph import NAMESPACE
from obie.ontology.model import Class, Ontology, Property, Scope
from obie.ontology.outline import outline_of, public_name, range_fields, written
from obie.ontology.sketch import iri_in, read_sketch
from obie.ontology.spelling import folded
from obie.ontology.twins import are_one_class, are_one_link, share_class, share_property, twins_of
from obie.ontology.vocabularies import DATATYPES, local_name

_MOST_NAMED = 12


def domain_name(file: Path) -> str:
    """The file's name, or for an ontology.ttl its folder's."""
    stem = file.name.lstrip(".").partition(".")[0]
    return re.sub(r"\W+", "-", file.resolve().parent.name if stem.lower() == "ontology" else stem).strip("-")


def combined(ontologies: Iterable[tuple[Path, Ontology]]) -> Ontology:
    whole = Ontology((), ())
    for file, ontology in ontologies:
        if folded(name := domain_name(file)) in map(folded, whole.domains):
            raise ObieError(Fault(str(file), f'Two ontologies would both be the domain "{name}". Rename one file.'))
        include(draft := Draft(outline_of(whole), whole), ontology, name)
        whole = read_sketch(written(draft.result()), str(file))
    return whole


def enclose(draft: Draft, name: str) -> None:
    """Makes a domain of the terms that are in none."""
    _add_domain(draft, name, ())
    for terms in (draft.membership.classes, draft.membership.properties):
        terms.update({term: frozenset([name]) for term, domains in terms.items() if not domains})


def include(draft: Draft, guest: Ontology, name: str, topic: Sequence[str] = ()) -> None:
    host, membership = draft.ontology, draft.membership
    _add_domain(draft, name, [*topic, *(word for scope in guest.domains.values() for word in scope.topic)])
    twins = twins_of(guest.classes, host.classes, lambda new, old: are_one_class(new, guest, old, host))
    # A class of such a name would take the place of a property in seeds, of a datatype, or of a parent from outside.
    outside = {public_name(iri, host) for term in host.classes.values() for iri in term.public_parents}
    classes = _new_names(guest.classes, host.classes, name, {*host.properties, *DATATYPES, *outside}) | twins
    links = twins_of(guest.properties, host.properties, lambda new, old: are_one_link(new, guest, old, host, classes))
    properties = _new_names(guest.properties, host.properties, name, set()) | links
    renamed = _renamed(guest, classes, properties, _iri_maker(draft, name))
    incoming, shared = outline_of(renamed, draft.outline.get("namespace", NAMESPACE)), set(twins.values())
    for part in ("classes", "events"):
        draft.outline[part] |= {term: fields for term, fields in incoming.get(part, {}).items() if term not in shared}
    for own, twin in twins.items():
        fields = incoming.get("classes", {}).get(twin, incoming.get("events", {}).get(twin))
        share_class(draft, host.classes[twin], guest.classes[own], fields)
    for own, term in properties.items():
        link = renamed.properties[term]
        if term not in host.properties:
            draft.outline["relations"][term] = incoming["relations"][term]
        else:
            ranges = {owner: range_fields(link, renamed, owner) for owner in link.domain}
            share_property(draft, host.properties[term], link, own, ranges)
    for terms, names in ((membership.classes, classes), (membership.properties, properties)):
        terms.update({term: joined(frozenset([name]), terms.get(term)) for term in names.values()})
    # What a class is a kind of must apply wherever that class does.
    for twin in shared:
        for ancestor in renamed.ancestors(twin) - shared:
            membership.classes[ancestor] = joined(membership.classes[ancestor], membership.classes[twin])
    if twins or links:
        draft.remarks.append(f"Shared: {_some([*twins.values(), *links.values()])}.")
    given = (*classes.items(), *properties.items())
    if apart := [new for own, new in given if new != own and new.startswith(f"{name}:")]:
        advice = "Write them so in seeds, rules and labels, or merge any that means the same as its namesake."
        draft.remarks.append(f"Kept apart from terms of the same name: {_some(apart)}. {advice}")


def _add_domain(draft: Draft, name: str, topic: Iterable[str]) -> None:
    if not re.fullmatch(r"\w[\w-]*", name):
        raise ObieError(f'"{name}" cannot name a domain. Give a name of letters, digits and hyphens.')
    if folded(name) in map(folded, draft.membership.scopes):
        raise ObieError(f'The project has a domain "{name}" already. Give another name.')
    draft.membership.scopes[name] = Scope(name, topic=tuple(sorted(set(topic))))


def _new_names(
    new: Iterable[str], old: Mapping[str, Class | Property], domain: str, reserved: set[str]
) -> dict[str, str]:
    taken = {folded(name) for term in old.values() for name in (term.name, *term.formerly)}
    return {name: f"{domain}:{name}" if folded(name) in taken or name in reserved else name for name in new}


def _iri_maker(draft: Draft, domain: str) -> Callable[[Class | Property], str]:
    """A term keeps its IRI unless another has it."""
    host = draft.ontology
    taken = {term.iri for term in host.classes.values()} | {link.iri for link in host.properties.values()}
    return lambda term: iri_in(f"{NAMESPACE}{domain}/", local_name(term.name)) if term.iri in taken else term.iri


def _renamed(
    guest: Ontology, classes: Mapping[str, str], properties: Mapping[str, str], iri: Callable[[Class | Property], str]
) -> Ontology:
    def named(names: Iterable[str], now: Mapping[str, str] = classes) -> tuple[str, ...]:
        return tuple(sorted(now[name] for name in names))

    return Ontology(
        (
            replace(
                term,
                name=classes[term.name],
                iri=iri(term),
                parents=named(term.parents),
                part_of=named(term.part_of),
                disjoint_with=named(term.disjoint_with),
                narrowed=tuple((properties[link], named(range_)) for link, range_ in term.narrowed),
            )
            for term in guest.classes.values()
        ),
        (
            replace(
                term,
                name=properties[term.name],
                iri=iri(term),
                domain=named(term.domain),
                range=named(term.range),
                parents=named(term.parents, properties),
                inverse=term.inverse and properties[term.inverse],
            )
            for term in guest.properties.values()
        ),
    )


def _some(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(sorted(names)[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")

"""Brings another ontology into an outline, as a domain of its own."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from obie.faults import Fault, ObieError
from obie.ontology.changes import Changes
from obie.ontology.domains import joined
from obie.ontology.graph import NAMESPACE
from obie.ontology.model import Class, Ontology, Property, Scope, folded
from obie.ontology.outline import outline_of, public_name, range_fields, written
from obie.ontology.sketch import TRAITS, iri_in, read_sketch
from obie.ontology.vocabularies import DATATYPES, kind_of, local_name

Term = TypeVar("Term", Class, Property)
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
        include(changes := Changes(outline_of(whole), whole), ontology, name)
        whole = read_sketch(written(changes.result()), str(file))
    return whole


def enclose(changes: Changes, name: str) -> None:
    """Makes a domain of the terms that are in none."""
    _add_domain(changes, name, ())
    for terms in (changes.membership.classes, changes.membership.properties):
        terms.update({term: frozenset([name]) for term, domains in terms.items() if not domains})


def include(changes: Changes, guest: Ontology, name: str, topic: Sequence[str] = ()) -> None:
    host, membership = changes.ontology, changes.membership
    _add_domain(changes, name, [*topic, *(word for scope in guest.domains.values() for word in scope.topic)])
    twins = _twins(guest.classes, host.classes, lambda new, old: _are_one_class(new, guest, old, host))
    # A class of such a name would take the place of a property in seeds, of a datatype, or of a parent from outside.
    outside = {public_name(iri, host) for term in host.classes.values() for iri in term.public_parents}
    classes = _new_names(guest.classes, host.classes, name, {*host.properties, *DATATYPES, *outside}) | twins
    links = _twins(guest.properties, host.properties, lambda new, old: _are_one_link(new, guest, old, host, classes))
    properties = _new_names(guest.properties, host.properties, name, set()) | links
    renamed = _renamed(guest, classes, properties, _iri_maker(changes, name))
    incoming, shared = outline_of(renamed, changes.outline.get("namespace", NAMESPACE)), set(twins.values())
    for part in ("classes", "events"):
        changes.outline[part] |= {term: fields for term, fields in incoming.get(part, {}).items() if term not in shared}
    for own, twin in twins.items():
        fields = incoming.get("classes", {}).get(twin, incoming.get("events", {}).get(twin))
        changes.share_class(host.classes[twin], guest.classes[own], fields)
    for own, term in properties.items():
        link = renamed.properties[term]
        if term not in host.properties:
            changes.outline["relations"][term] = incoming["relations"][term]
        else:
            ranges = {owner: range_fields(link, renamed, owner) for owner in link.domain}
            changes.share_property(host.properties[term], link, own, ranges)
    for terms, names in ((membership.classes, classes), (membership.properties, properties)):
        terms.update({term: joined(frozenset([name]), terms.get(term)) for term in names.values()})
    # What a class is a kind of must apply wherever that class does.
    for twin in shared:
        for ancestor in renamed.ancestors(twin) - shared:
            membership.classes[ancestor] = joined(membership.classes[ancestor], membership.classes[twin])
    if twins or links:
        changes.remarks.append(f"Shared: {_some([*twins.values(), *links.values()])}.")
    given = (*classes.items(), *properties.items())
    if apart := [new for own, new in given if new != own and new.startswith(f"{name}:")]:
        advice = "Write them so in seeds, rules and labels, or merge any that means the same as its namesake."
        changes.remarks.append(f"Kept apart from terms of the same name: {_some(apart)}. {advice}")


def _add_domain(changes: Changes, name: str, topic: Iterable[str]) -> None:
    if not re.fullmatch(r"\w[\w-]*", name):
        raise ObieError(f'"{name}" cannot name a domain. Give a name of letters, digits and hyphens.')
    if folded(name) in map(folded, changes.membership.scopes):
        raise ObieError(f'The project has a domain "{name}" already. Give another name.')
    changes.membership.scopes[name] = Scope(name, topic=tuple(sorted(set(topic))))


def _twins(new: Mapping[str, Term], old: Mapping[str, Term], are_one: Callable[[Term, Term], bool]) -> dict[str, str]:
    """For each new term that the ontology has already, its name there. No two get the same."""
    known = {key: term for term in old.values() for key in _keys(term)[1:]}
    known |= {_keys(term)[0]: term for term in old.values()}
    found: dict[str, str] = {}
    for term in sorted(new.values(), key=lambda term: term.name not in old):
        for other in (known[key] for key in _keys(term) if key in known):
            if other.name not in found and are_one(term, other):
                found[other.name] = term.name
                break
    return {own: twin for twin, own in found.items()}


def _keys(term: Class | Property) -> list[str]:
    """Its name and its IRI, and the kind that its name says: an Organisation is an Organization."""
    kind = isinstance(term, Class) and kind_of(term.iri)
    return [folded(term.name), term.iri, *map(folded, term.formerly), *([f"={kind}"] if kind else [])]


def _have_one_iri(new: Class | Property, old: Class | Property) -> bool:
    """Sketches that give no namespace have the same one by accident."""
    return new.iri == old.iri and not new.iri.startswith(NAMESPACE)


def _are_one_class(new: Class, guest: Ontology, old: Class, host: Ontology) -> bool:
    """In doubt they are two, since a merge is easily made and a split is not."""
    if guest.is_event(new.name) != host.is_event(old.name):
        return False
    if _have_one_iri(new, old) or (kind_of(new.iri) and kind_of(new.iri) == kind_of(old.iri)):
        return True
    if (new.definition and new.definition == old.definition) or not set(new.synonyms).isdisjoint(old.synonyms):
        return True
    is_undescribed = not (new.definition or new.synonyms) or not (old.definition or old.synonyms)
    is_one_kind = bool(guest.kinds(new.name) & host.kinds(old.name) - {"event", "named"})
    return is_one_kind and (is_undescribed or guest.is_value(new.name))


def _are_one_link(new: Property, guest: Ontology, old: Property, host: Ontology, names: Mapping[str, str]) -> bool:
    """Events may share a role and keep their own ranges. A relation must lead from and to a shared class."""

    def shape(link: Property, ontology: Ontology) -> tuple[object, ...]:
        traits = (getattr(link, trait) for trait in TRAITS)
        return link.name in ontology.relations, link.datatype, bool(link.domain), bool(link.range), *traits

    def meet(own: tuple[str, ...], others: tuple[str, ...]) -> bool:
        return not own or any(names[name] in others for name in own)

    if shape(new, guest) != shape(old, host) or new.inverse != old.inverse:
        return False
    is_role = new.name not in guest.relations
    return _have_one_iri(new, old) or is_role or (meet(new.domain, old.domain) and meet(new.range, old.range))


def _new_names(
    new: Iterable[str], old: Mapping[str, Class | Property], domain: str, reserved: set[str]
) -> dict[str, str]:
    taken = {folded(name) for term in old.values() for name in (term.name, *term.formerly)}
    return {name: f"{domain}:{name}" if folded(name) in taken or name in reserved else name for name in new}


def _iri_maker(changes: Changes, domain: str) -> Callable[[Class | Property], str]:
    """A term keeps its IRI unless another has it."""
    host = changes.ontology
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

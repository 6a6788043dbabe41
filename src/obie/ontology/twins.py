"""The terms that two ontologies both have: telling them, and making one stand for both."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TypeVar

from obie.ontology.draft import Draft, Fields, extend
from obie.ontology.graph import NAMESPACE
from obie.ontology.model import Class, Ontology, Property
from obie.ontology.sketch import TRAITS, public_iri
from obie.ontology.spelling import folded
from obie.ontology.vocabularies import kind_of

Term = TypeVar("Term", Class, Property)


def twins_of(new: Mapping[str, Term], old: Mapping[str, Term], are_one: Callable[[Term, Term], bool]) -> dict[str, str]:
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


def are_one_class(new: Class, guest: Ontology, old: Class, host: Ontology) -> bool:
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


def are_one_link(new: Property, guest: Ontology, old: Property, host: Ontology, names: Mapping[str, str]) -> bool:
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


def share_class(draft: Draft, term: Class, twin: Class, stated: Fields) -> None:
    """The term also stands for its twin in another ontology, whose fields are `stated`."""
    fields, ontology = draft.fields(term), draft.ontology
    extend(fields, "synonyms", (text for text in (twin.label, *twin.synonyms) if text != term.label))
    extend(fields, "formerly", [twin.name] * (folded(twin.name) != folded(term.name)))
    for key in ("examples", "part_of"):
        extend(fields, key, stated.get(key, ()))
    for key in ("members", "narrows"):
        for name, values in stated.get(key, {}).items():
            if name not in ontology.properties:
                extend(fields.setdefault(key, {}), name, values)
    extend(fields, "disjoint_with", (name for name in stated.get("disjoint_with", ()) if name not in ontology.classes))
    for parent in stated.get("is_a", ()):
        is_known = parent in ontology.classes
        if not (ontology.on_one_line(term.name, parent) if is_known else public_iri(parent)):
            extend(fields, "is_a", [parent])


def share_property(draft: Draft, term: Property, twin: Property, name: str, ranges: dict[str, Fields]) -> None:
    """`name` is the twin's own, and `ranges` has its range for each class that has it."""
    extend(draft.fields(term), "synonyms", (text for text in twin.synonyms if text != term.label))
    extend(draft.fields(term), "formerly", [name] * (folded(name) != folded(term.name)))
    for owner, range_ in ranges.items():
        draft.give(owner, term.name, range_)

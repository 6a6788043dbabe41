"""Adds, renames, moves, merges and deletes terms in an outline."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from obie.faults import ObieError
from obie.ontology.draft import Draft, Fields, extend
from obie.ontology.model import Class, Property
from obie.ontology.outline import (
    OWNED,
    ClassFields,
    PropertyFields,
    public_name,
    range_fields,
)
from obie.ontology.spelling import folded
from obie.ontology.vocabularies import EVENT, kinds_of


class Changes(Draft):
    def add_class(self, name: str, fields: Fields, *, is_event: bool) -> None:
        self.outline["events" if is_event else "classes"][name] = ClassFields(fields | self.claim(name, self.classes()))

    def add_property(self, name: str, fields: Fields) -> None:
        """One that exists is given to more classes."""
        known, domain = self.ontology.properties.get(name), fields["domain"]
        fields = fields | ({} if known else self.claim(name, self.properties()))
        if not known and not (domain and all(map(self.ontology.is_event, domain))):
            self.outline["relations"][name] = PropertyFields(fields)
            return
        for owner in domain:
            self.give(owner, name, {key: value for key, value in fields.items() if key != "domain" and value})

    def rename(self, term: Class | Property, name: str) -> None:
        is_class = isinstance(term, Class)
        fields = self.fields(term)
        claimed = self.claim(name, self.classes() if is_class else self.properties())
        if folded(term.label) != folded(term.name):
            fields["iri"] = term.iri  # An identifier that is not made of its label is someone else's to change.
        elif get_close_matches(folded(name), [folded(term.name)], cutoff=0.8):  # Its spelling is mended.
            fields.pop("label", None)
        elif is_class and self.ontology.is_event(term.name):  # As a synonym, "fire" would match the verb too.
            fields["label"] = term.label
            self.remarks.append(f'Its label is still "{term.label}", so that the same words are found.')
        else:
            fields.pop("label", None)
            extend(fields, "synonyms", [term.label])
        fields |= {} if fields.get("iri") else claimed
        extend(fields, "formerly", [term.name])
        if is_class and kinds_of(term.iri) and kinds_of(term.iri) != kinds_of(fields.get("iri", name)):
            extend(fields, "is_a", [self.kind_name(term.iri)])
        self.repoint(term, lambda *_: [name])
        self.membership.pass_on(term.name, name, is_class=is_class)
        for home in self.homes(term):
            _rekey(home, term.name, name)

    def describe(self, term: Class | Property, fields: Fields) -> None:
        """The range goes wherever the property is listed, and the wording to one of those places."""
        own = self.fields(term)
        for other in (home[term.name] for home in self.homes(term)):
            for key in fields:
                other.pop(key, None)
            if "range" in fields:
                other.pop("datatype", None)
                other["range"] = list(fields["range"])
        own |= fields

    def move(self, term: Class | Property, parents: list[str]) -> None:
        fields, ontology = self.fields(term), self.ontology
        if isinstance(term, Property):
            for home in self.homes(term):
                home[term.name].pop("is_a", None)
            fields["is_a"] = parents
            return
        inside = [parent for parent in parents if parent in ontology.classes]
        outside = self.outside_parents(fields)
        fields["is_a"] = parents + outside * (inside == parents)
        if ontology.is_event(term.name):
            if (
                not any(map(ontology.is_event, inside))
                and EVENT not in term.public_parents
                and "event" not in kinds_of(term.iri)
            ):
                extend(fields, "is_a", [public_name(EVENT, ontology)])
            self._keep_roles(term.name, term.name, inside)

    def merge(self, source: Class | Property, target: Class | Property) -> None:
        gone, fields = self.fields(source), self.fields(target)
        extend(fields, "synonyms", (text for text in (source.label, *source.synonyms) if text != target.label))
        labels = [source.label] * (folded(source.label) != folded(source.name))
        extend(fields, "formerly", [source.name, *labels, *source.formerly])
        self.membership.pass_on(source.name, target.name, is_class=isinstance(source, Class))
        if not target.definition:
            fields["definition"] = source.definition
        if isinstance(source, Class):
            self._merge_classes(source, target.name, gone, fields)
        elif isinstance(target, Property):
            self._merge_properties(source, target)

    def delete(self, term: Class | Property) -> None:
        if isinstance(term, Property):
            self.repoint(term, lambda _, key: term.parents if key == "is_a" else ())
            for home in self.homes(term):
                del home[term.name]
            return
        ontology, gone = self.ontology, self.fields(term)
        children = [name for name, other in self.classes() if term.name in ontology.classes[name].parents]
        outside = self.outside_parents(gone)
        outside += [self.kind_name(term.iri)] * bool(kinds_of(term.iri))
        for child in children:
            is_orphan = EVENT in term.public_parents and EVENT not in ontology.classes[child].public_parents
            extend(self.class_fields(child), "is_a", [*outside, *[public_name(EVENT, ontology)] * is_orphan])
            for name in (name for key in OWNED for name in gone.get(key, ())):
                self.give(child, name, self._role(name, child, gone))
        heirs = list(term.parents or children)
        places = {"is_a": term.parents, "domain": children if ontology.is_event(term.name) else heirs, "range": heirs}
        del self.homes(term)[0][term.name]
        self.repoint(term, lambda owner, key: [n for n in places.get(key, ()) if (key, n) != ("is_a", owner)])
        listed = {name for name, _ in self.properties()}
        for name, link in ontology.properties.items():
            is_owned = any(name in gone.get(key, ()) for key in OWNED) and name not in listed
            is_unfilled = link.range == (term.name,) and not heirs
            if (
                is_owned
                or (link.domain == (term.name,) and not places["domain"])
                or (is_unfilled and name in ontology.relations)
            ):
                self.delete(link)
                self.remarks.append(f"The property {name} went with it.")
            elif is_unfilled:
                self.remarks.append(f"The role {name} now takes any filler.")

    def _merge_classes(self, source: Class, target: str, gone: Fields, fields: Fields) -> None:
        ontology = self.ontology
        if ontology.is_event(source.name) != ontology.is_event(target):
            raise ObieError(f"Only one of {source.name} and {target} is an event, so they cannot be merged.")
        for key in ("examples", "part_of"):
            extend(fields, key, gone.get(key, ()))
        for iri, names in gone.get("members", {}).items():
            extend(fields.setdefault("members", {}), iri, names)
        for name in (name for key in OWNED for name in gone.get(key, ())):
            self.give(target, name, self._role(name, source.name, gone))
        if ontology.is_event(target):
            self._keep_roles(source.name, target, [target])
        outside = self.outside_parents(gone)
        if ontology.is_a(target, source.name) or not ontology.kinds(target):
            outside += [self.kind_name(source.iri)] * bool(kinds_of(source.iri))
            outside += [public_name(EVENT, ontology)] * (EVENT in source.public_parents)
            extend(fields, "is_a", outside)

        def replacement(owner: str, key: str) -> Iterable[str]:
            if key == "is_a" and ontology.is_a(target, owner):
                return source.parents
            # What shared no members with the one may well share some with the other.
            return () if key == "disjoint_with" or (key, owner) == ("part_of", target) else [target]

        del self.homes(source)[0][source.name]
        self.repoint(source, replacement)

    def _merge_properties(self, source: Property, target: Property) -> None:
        ontology = self.ontology
        if source.datatype != target.datatype or (source.name in ontology.relations) != (
            target.name in ontology.relations
        ):
            raise ObieError(
                f"{source.name} and {target.name} differ in datatype, or only one is a role. They cannot be merged."
            )
        self.repoint(source, lambda owner, key: () if owner == target.name or key == "inverse" else [target.name])
        for home in self.homes(source):
            del home[source.name]
        stated = self.outline["relations"].get(target.name)
        if stated is not None:  # An empty domain or range allows anything, and so must the merged one.
            for key in ("domain", "range")[: 1 if target.datatype else 2]:
                ends = getattr(source, key)
                stated[key] = (
                    list(dict.fromkeys([*stated.get(key, ()), *ends])) if ends and getattr(target, key) else []
                )
        for owner in source.domain if stated is None else ():
            self.give(owner, target.name, range_fields(source, ontology, owner))

    def _keep_roles(self, event: str, heir: str, above: list[str]) -> None:
        """Answers and rules about the roles that an event inherited must still fit it."""
        ontology = self.ontology
        inherited = [name for name, role in ontology.roles(event).items() if event not in role.domain]
        lost = [name for name in inherited if not any(name in ontology.roles(other) for other in above)]
        for name in lost:
            self.give(heir, name, range_fields(ontology.properties[name], ontology, event))
        if lost:
            self.remarks.append(f"{heir} now lists these roles itself: {', '.join(lost)}.")

    def _role(self, name: str, subject: str, owner: Fields) -> Fields:
        stated = next(owner[key][name] for key in OWNED if name in owner.get(key, ()))
        return dict(stated) | range_fields(self.ontology.properties[name], self.ontology, subject)


def _rekey(terms: dict[str, Any], old: str, new: str) -> None:
    """The term keeps its place."""
    entries = [(new if name == old else name, fields) for name, fields in terms.items()]
    terms.clear()
    terms.update(entries)

"""An outline while it is changed: where each term's fields stand, and what refers to it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from obie.located import read_yaml
from obie.ontology.domains import Membership
from obie.ontology.graph import NAMESPACE, OBIE
from obie.ontology.model import Class, Ontology, Property
from obie.ontology.outline import (
    OWNED,
    Brief,
    Outline,
    PropertyFields,
    domain_fields,
    public_name,
    range_fields,
    written,
)
from obie.ontology.sketch import TRAITS, iri_in, sketched
from obie.ontology.spelling import folded
from obie.ontology.vocabularies import kinds_of, local_name

Fields = dict[str, Any]
Replacement = Callable[[str, str], Iterable[str]]
"""From a term's name and the key of one of its fields: what that field is to name instead."""


class Draft:
    """`ontology` is what the outline held at the start. Terms are given by their exact names."""

    def __init__(self, outline: Outline, ontology: Ontology) -> None:
        self.outline, self.ontology = outline, ontology
        self.remarks: list[str] = []
        """What else a change had to do."""
        self.freed_from = ""
        """The term that once had the name which is now another's."""
        self.membership = Membership.of(ontology)
        self._by_lower_case = {name.lower(): name for name in ontology.classes}
        self._iris = {term.iri for terms in (ontology.classes, ontology.properties) for term in terms.values()}
        for part in ("classes", "events", "relations"):
            outline.setdefault(part, {})

    def result(self) -> Outline:
        """With no empty field left."""
        for _, fields in (*self.classes(), *self.properties()):
            for key in [key for key, value in fields.items() if not value]:
                del fields[key]
        outline = {key: value for key, value in self.outline.items() if value}
        if self.membership.scopes:
            draft = sketched(read_yaml(written(outline | {"domains": {}}), ""))  # The caller reports its faults.
            scopes = self.membership.scopes_in(draft)
            # A domain that is as it was stays as it was typed.
            changed = domain_fields(scope for scope in scopes if scope != self.ontology.domains.get(scope.name))
            outline["domains"] = outline.get("domains", {}) | changed
        return outline

    def give(self, owner: str, name: str, details: Fields) -> None:
        fields, link = self.class_fields(owner), self.ontology.properties.get(name)
        key = next((k for k in OWNED if name in fields.get(k, ())), OWNED[owner in self.outline["events"]])
        own = fields.setdefault(key, Brief()).setdefault(name, PropertyFields())
        has_it = owner in self.ontology.classes and name in self.ontology.roles(owner)
        inherited = link and has_it and range_fields(link, self.ontology, owner)
        ranges = [*(inherited or {}).get("range", ()), *details.get("range", ())]
        own |= details | own
        extend(own, "range", ranges)

    def repoint(self, term: Class | Property, replacement: Replacement) -> None:
        def repoint(owner: str, fields: Fields, key: str, meaning: str) -> None:
            meant = self._class_meant if isinstance(term, Class) else str
            if term.name in map(meant, fields.get(key, ())):
                names = [replacement(owner, meaning) if meant(name) == term.name else [name] for name in fields[key]]
                fields[key] = list(dict.fromkeys(name for part in names for name in part))

        for owner, fields in self.properties():
            for key in ("domain", "range") if isinstance(term, Class) else ("is_a",):
                repoint(owner, fields, key, key)
            if isinstance(term, Property) and fields.get("inverse") == term.name:
                fields["inverse"] = next(iter(replacement(owner, "inverse")), "")
        for owner, fields in self.classes():
            narrows = fields.get("narrows", {})
            if isinstance(term, Class):
                for key in ("is_a", "part_of", "disjoint_with"):
                    repoint(owner, fields, key, key)
                for link in narrows:
                    repoint(owner, narrows, link, "range")
            elif ends := narrows.pop(term.name, None):
                for link in replacement(owner, "narrows"):
                    extend(narrows, link, ends)

    def claim(self, name: str, others: Iterable[tuple[str, Fields]]) -> Fields:
        """Frees a name that another term once had. Returns the field that keeps their IRIs apart, if one is needed."""
        for other, fields in others:
            if folded(name) in map(folded, fields.get("formerly", ())):
                fields["formerly"] = [former for former in fields["formerly"] if folded(former) != folded(name)]
                self.freed_from = other
        plain = iri = iri_in(self.outline.get("namespace", NAMESPACE), name)
        while iri in self._iris:
            iri += "_"
        return {"iri": iri} if iri != plain else {}

    def kind_name(self, iri: str) -> str:
        """A parent from outside that gives the kind which this IRI gave by its name."""
        return public_name(iri if kinds_of(iri) != kinds_of(local_name(iri)) else OBIE + local_name(iri), self.ontology)

    def fields(self, term: Class | Property) -> Fields:
        """Where its wording stands. A property may be listed by several classes, or be only another's inverse."""
        if isinstance(term, Property) and not self.homes(term):
            self.outline["relations"][term.name] = PropertyFields(domain=list(term.domain), range=list(term.range))
        options: list[Fields] = [home[term.name] for home in self.homes(term)]
        return max(options, key=lambda fields: len(fields.keys() - {"range", "domain", *TRAITS}))

    def homes(self, term: Class | Property) -> list[dict[str, Any]]:
        homes = [self.outline["classes"], self.outline["events"]] if isinstance(term, Class) else self._property_homes()
        return [home for home in homes if term.name in home]

    def class_fields(self, name: str) -> Fields:
        fields: Fields = self.outline["events" if name in self.outline["events"] else "classes"][name]
        return fields

    def classes(self) -> Iterator[tuple[str, Fields]]:
        yield from (*self.outline["classes"].items(), *self.outline["events"].items())

    def properties(self) -> Iterator[tuple[str, Fields]]:
        yield from (item for home in self._property_homes() for item in home.items())

    def _property_homes(self) -> list[dict[str, Any]]:
        return [self.outline["relations"], *(f[key] for _, f in self.classes() for key in OWNED if key in f)]

    def outside_parents(self, fields: Fields) -> list[str]:
        return [parent for parent in fields.get("is_a", ()) if not self._class_meant(parent)]

    def _class_meant(self, written: str) -> str | None:
        return written if written in self.ontology.classes else self._by_lower_case.get(written.lower())


def extend(fields: Fields, key: str, values: Iterable[str]) -> None:
    fields[key] = list(dict.fromkeys([*fields.get(key, ()), *values]))

"""Adds, renames, moves, merges and deletes terms in an outline."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches
from typing import Any

from obie.faults import ObieError
from obie.located import read_yaml
from obie.ontology.domains import Membership
from obie.ontology.graph import NAMESPACE, OBIE
from obie.ontology.model import Class, Ontology, Property, folded
from obie.ontology.outline import (
    OWNED,
    Brief,
    ClassFields,
    Outline,
    PropertyFields,
    domain_fields,
    public_name,
    range_fields,
    written,
)
from obie.ontology.sketch import TRAITS, iri_in, public_iri, sketched
from obie.ontology.vocabularies import EVENT, kinds_of, local_name

Fields = dict[str, Any]
Replacement = Callable[[str, str], Iterable[str]]
"""From a term's name and the key of one of its fields: what that field is to name instead."""


class Changes:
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
        for _, fields in (*self._classes(), *self._properties()):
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

    def share_class(self, term: Class, twin: Class, stated: Fields) -> None:
        """The term also stands for its twin in another ontology, whose fields are `stated`."""
        fields, ontology = self._fields(term), self.ontology
        _extend(fields, "synonyms", (text for text in (twin.label, *twin.synonyms) if text != term.label))
        _extend(fields, "formerly", [twin.name] * (folded(twin.name) != folded(term.name)))
        for key in ("examples", "part_of"):
            _extend(fields, key, stated.get(key, ()))
        for key in ("members", "narrows"):
            for name, values in stated.get(key, {}).items():
                if name not in ontology.properties:
                    _extend(fields.setdefault(key, {}), name, values)
        _extend(
            fields, "disjoint_with", (name for name in stated.get("disjoint_with", ()) if name not in ontology.classes)
        )
        for parent in stated.get("is_a", ()):
            is_known = parent in ontology.classes
            if not (ontology.on_one_line(term.name, parent) if is_known else public_iri(parent)):
                _extend(fields, "is_a", [parent])

    def share_property(self, term: Property, twin: Property, name: str, ranges: dict[str, Fields]) -> None:
        """`name` is the twin's own, and `ranges` has its range for each class that has it."""
        _extend(self._fields(term), "synonyms", (text for text in twin.synonyms if text != term.label))
        _extend(self._fields(term), "formerly", [name] * (folded(name) != folded(term.name)))
        for owner, range_ in ranges.items():
            self._give(owner, term.name, range_)

    def add_class(self, name: str, fields: Fields, *, is_event: bool) -> None:
        self.outline["events" if is_event else "classes"][name] = ClassFields(
            fields | self._claim(name, self._classes())
        )

    def add_property(self, name: str, fields: Fields) -> None:
        """One that exists is given to more classes."""
        known, domain = self.ontology.properties.get(name), fields["domain"]
        fields = fields | ({} if known else self._claim(name, self._properties()))
        if not known and not (domain and all(map(self.ontology.is_event, domain))):
            self.outline["relations"][name] = PropertyFields(fields)
            return
        for owner in domain:
            self._give(owner, name, {key: value for key, value in fields.items() if key != "domain" and value})

    def rename(self, term: Class | Property, name: str) -> None:
        is_class = isinstance(term, Class)
        fields = self._fields(term)
        claimed = self._claim(name, self._classes() if is_class else self._properties())
        if folded(term.label) != folded(term.name):
            fields["iri"] = term.iri  # An identifier that is not made of its label is someone else's to change.
        elif get_close_matches(folded(name), [folded(term.name)], cutoff=0.8):  # Its spelling is mended.
            fields.pop("label", None)
        elif is_class and self.ontology.is_event(term.name):  # As a synonym, "fire" would match the verb too.
            fields["label"] = term.label
            self.remarks.append(f'Its label is still "{term.label}", so that the same words are found.')
        else:
            fields.pop("label", None)
            _extend(fields, "synonyms", [term.label])
        fields |= {} if fields.get("iri") else claimed
        _extend(fields, "formerly", [term.name])
        if is_class and kinds_of(term.iri) and kinds_of(term.iri) != kinds_of(fields.get("iri", name)):
            _extend(fields, "is_a", [self._kind_name(term.iri)])
        self._repoint(term, lambda *_: [name])
        self.membership.pass_on(term.name, name, is_class=is_class)
        for home in self._homes(term):
            _rekey(home, term.name, name)

    def describe(self, term: Class | Property, fields: Fields) -> None:
        """The range goes wherever the property is listed, and the wording to one of those places."""
        own = self._fields(term)
        for other in (home[term.name] for home in self._homes(term)):
            for key in fields:
                other.pop(key, None)
            if "range" in fields:
                other.pop("datatype", None)
                other["range"] = list(fields["range"])
        own |= fields

    def move(self, term: Class | Property, parents: list[str]) -> None:
        fields, ontology = self._fields(term), self.ontology
        if isinstance(term, Property):
            for home in self._homes(term):
                home[term.name].pop("is_a", None)
            fields["is_a"] = parents
            return
        inside = [parent for parent in parents if parent in ontology.classes]
        outside = self._outside_parents(fields)
        fields["is_a"] = parents + outside * (inside == parents)
        if ontology.is_event(term.name):
            if (
                not any(map(ontology.is_event, inside))
                and EVENT not in term.public_parents
                and "event" not in kinds_of(term.iri)
            ):
                _extend(fields, "is_a", [public_name(EVENT, ontology)])
            self._keep_roles(term.name, term.name, inside)

    def merge(self, source: Class | Property, target: Class | Property) -> None:
        gone, fields = self._fields(source), self._fields(target)
        _extend(fields, "synonyms", (text for text in (source.label, *source.synonyms) if text != target.label))
        labels = [source.label] * (folded(source.label) != folded(source.name))
        _extend(fields, "formerly", [source.name, *labels, *source.formerly])
        self.membership.pass_on(source.name, target.name, is_class=isinstance(source, Class))
        if not target.definition:
            fields["definition"] = source.definition
        if isinstance(source, Class):
            self._merge_classes(source, target.name, gone, fields)
        elif isinstance(target, Property):
            self._merge_properties(source, target)

    def delete(self, term: Class | Property) -> None:
        if isinstance(term, Property):
            self._repoint(term, lambda _, key: term.parents if key == "is_a" else ())
            for home in self._homes(term):
                del home[term.name]
            return
        ontology, gone = self.ontology, self._fields(term)
        children = [name for name, other in self._classes() if term.name in ontology.classes[name].parents]
        outside = self._outside_parents(gone)
        outside += [self._kind_name(term.iri)] * bool(kinds_of(term.iri))
        for child in children:
            is_orphan = EVENT in term.public_parents and EVENT not in ontology.classes[child].public_parents
            _extend(self._class(child), "is_a", [*outside, *[public_name(EVENT, ontology)] * is_orphan])
            for name in (name for key in OWNED for name in gone.get(key, ())):
                self._give(child, name, self._role(name, child, gone))
        heirs = list(term.parents or children)
        places = {"is_a": term.parents, "domain": children if ontology.is_event(term.name) else heirs, "range": heirs}
        del self._homes(term)[0][term.name]
        self._repoint(term, lambda owner, key: [n for n in places.get(key, ()) if (key, n) != ("is_a", owner)])
        listed = {name for name, _ in self._properties()}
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
            _extend(fields, key, gone.get(key, ()))
        for iri, names in gone.get("members", {}).items():
            _extend(fields.setdefault("members", {}), iri, names)
        for name in (name for key in OWNED for name in gone.get(key, ())):
            self._give(target, name, self._role(name, source.name, gone))
        if ontology.is_event(target):
            self._keep_roles(source.name, target, [target])
        outside = self._outside_parents(gone)
        if ontology.is_a(target, source.name) or not ontology.kinds(target):
            outside += [self._kind_name(source.iri)] * bool(kinds_of(source.iri))
            outside += [public_name(EVENT, ontology)] * (EVENT in source.public_parents)
            _extend(fields, "is_a", outside)

        def replacement(owner: str, key: str) -> Iterable[str]:
            if key == "is_a" and ontology.is_a(target, owner):
                return source.parents
            # What shared no members with the one may well share some with the other.
            return () if key == "disjoint_with" or (key, owner) == ("part_of", target) else [target]

        del self._homes(source)[0][source.name]
        self._repoint(source, replacement)

    def _merge_properties(self, source: Property, target: Property) -> None:
        ontology = self.ontology
        if source.datatype != target.datatype or (source.name in ontology.relations) != (
            target.name in ontology.relations
        ):
            raise ObieError(
                f"{source.name} and {target.name} differ in datatype, or only one is a role. They cannot be merged."
            )
        self._repoint(source, lambda owner, key: () if owner == target.name or key == "inverse" else [target.name])
        for home in self._homes(source):
            del home[source.name]
        stated = self.outline["relations"].get(target.name)
        if stated is not None:  # An empty domain or range allows anything, and so must the merged one.
            for key in ("domain", "range")[: 1 if target.datatype else 2]:
                ends = getattr(source, key)
                stated[key] = (
                    list(dict.fromkeys([*stated.get(key, ()), *ends])) if ends and getattr(target, key) else []
                )
        for owner in source.domain if stated is None else ():
            self._give(owner, target.name, range_fields(source, ontology, owner))

    def _keep_roles(self, event: str, heir: str, above: list[str]) -> None:
        """Answers and rules about the roles that an event inherited must still fit it."""
        ontology = self.ontology
        inherited = [name for name, role in ontology.roles(event).items() if event not in role.domain]
        lost = [name for name in inherited if not any(name in ontology.roles(other) for other in above)]
        for name in lost:
            self._give(heir, name, range_fields(ontology.properties[name], ontology, event))
        if lost:
            self.remarks.append(f"{heir} now lists these roles itself: {', '.join(lost)}.")

    def _role(self, name: str, subject: str, owner: Fields) -> Fields:
        stated = next(owner[key][name] for key in OWNED if name in owner.get(key, ()))
        return dict(stated) | range_fields(self.ontology.properties[name], self.ontology, subject)

    def _give(self, owner: str, name: str, details: Fields) -> None:
        fields, link = self._class(owner), self.ontology.properties.get(name)
        key = next((k for k in OWNED if name in fields.get(k, ())), OWNED[owner in self.outline["events"]])
        own = fields.setdefault(key, Brief()).setdefault(name, PropertyFields())
        has_it = owner in self.ontology.classes and name in self.ontology.roles(owner)
        inherited = link and has_it and range_fields(link, self.ontology, owner)
        ranges = [*(inherited or {}).get("range", ()), *details.get("range", ())]
        own |= details | own
        _extend(own, "range", ranges)

    def _repoint(self, term: Class | Property, replacement: Replacement) -> None:
        def repoint(owner: str, fields: Fields, key: str, meaning: str) -> None:
            meant = self._class_meant if isinstance(term, Class) else str
            if term.name in map(meant, fields.get(key, ())):
                names = [replacement(owner, meaning) if meant(name) == term.name else [name] for name in fields[key]]
                fields[key] = list(dict.fromkeys(name for part in names for name in part))

        for owner, fields in self._properties():
            for key in ("domain", "range") if isinstance(term, Class) else ("is_a",):
                repoint(owner, fields, key, key)
            if isinstance(term, Property) and fields.get("inverse") == term.name:
                fields["inverse"] = next(iter(replacement(owner, "inverse")), "")
        for owner, fields in self._classes():
            narrows = fields.get("narrows", {})
            if isinstance(term, Class):
                for key in ("is_a", "part_of", "disjoint_with"):
                    repoint(owner, fields, key, key)
                for link in narrows:
                    repoint(owner, narrows, link, "range")
            elif ends := narrows.pop(term.name, None):
                for link in replacement(owner, "narrows"):
                    _extend(narrows, link, ends)

    def _claim(self, name: str, others: Iterable[tuple[str, Fields]]) -> Fields:
        """Frees a name that another term once had. Returns the field that keeps their IRIs apart, if one is needed."""
        for other, fields in others:
            if folded(name) in map(folded, fields.get("formerly", ())):
                fields["formerly"] = [former for former in fields["formerly"] if folded(former) != folded(name)]
                self.freed_from = other
        plain = iri = iri_in(self.outline.get("namespace", NAMESPACE), name)
        while iri in self._iris:
            iri += "_"
        return {"iri": iri} if iri != plain else {}

    def _kind_name(self, iri: str) -> str:
        """A parent from outside that gives the kind which this IRI gave by its name."""
        return public_name(iri if kinds_of(iri) != kinds_of(local_name(iri)) else OBIE + local_name(iri), self.ontology)

    def _fields(self, term: Class | Property) -> Fields:
        """Where its wording stands. A property may be listed by several classes, or be only another's inverse."""
        if isinstance(term, Property) and not self._homes(term):
            self.outline["relations"][term.name] = PropertyFields(domain=list(term.domain), range=list(term.range))
        options: list[Fields] = [home[term.name] for home in self._homes(term)]
        return max(options, key=lambda fields: len(fields.keys() - {"range", "domain", *TRAITS}))

    def _homes(self, term: Class | Property) -> list[dict[str, Any]]:
        homes = [self.outline["classes"], self.outline["events"]] if isinstance(term, Class) else self._property_homes()
        return [home for home in homes if term.name in home]

    def _class(self, name: str) -> Fields:
        fields: Fields = self.outline["events" if name in self.outline["events"] else "classes"][name]
        return fields

    def _classes(self) -> Iterator[tuple[str, Fields]]:
        yield from (*self.outline["classes"].items(), *self.outline["events"].items())

    def _properties(self) -> Iterator[tuple[str, Fields]]:
        yield from (item for home in self._property_homes() for item in home.items())

    def _property_homes(self) -> list[dict[str, Any]]:
        return [self.outline["relations"], *(f[key] for _, f in self._classes() for key in OWNED if key in f)]

    def _outside_parents(self, fields: Fields) -> list[str]:
        return [parent for parent in fields.get("is_a", ()) if not self._class_meant(parent)]

    def _class_meant(self, written: str) -> str | None:
        return written if written in self.ontology.classes else self._by_lower_case.get(written.lower())


def _extend(fields: Fields, key: str, values: Iterable[str]) -> None:
    fields[key] = list(dict.fromkeys([*fields.get(key, ()), *values]))


def _rekey(terms: dict[str, Any], old: str, new: str) -> None:
    """The term keeps its place."""
    entries = [(new if name == old else name, fields) for name, fields in terms.items()]
    terms.clear()
    terms.update(entries)

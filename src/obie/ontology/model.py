"""An ontology, whatever format it came in."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache, cached_property

from obie.faults import ObieError
from obie.ontology.spelling import folded, resolve, spellings
from obie.ontology.vocabularies import CORE, GENERAL_RELATIONS, VALUE_KINDS, kinds_of, local_name


@dataclass(frozen=True, slots=True)
class Class:
    name: str  # the local name, or "prefix:name" where two terms share one
    iri: str
    label: str
    parents: tuple[str, ...] = ()
    synonyms: tuple[str, ...] = ()
    definition: str = ""
    examples: tuple[str, ...] = ()  # names of its members
    part_of: tuple[str, ...] = ()
    disjoint_with: tuple[str, ...] = ()
    public_parents: tuple[str, ...] = ()  # IRIs such as schema:Event, which are not classes of this ontology
    narrowed: tuple[tuple[str, tuple[str, ...]], ...] = ()  # a property, and its range for this class
    members: tuple[tuple[str, str], ...] = ()  # those of the examples that name an individual, each with its IRI
    formerly: tuple[str, ...] = ()  # earlier names, which rules and labels may still use


@dataclass(frozen=True, slots=True)
class Property:
    """A role if its domain is an event; otherwise an attribute if it has a datatype, and a relation if not."""

    name: str
    iri: str
    label: str
    domain: tuple[str, ...] = ()  # any one of these; empty for no constraint
    range: tuple[str, ...] = ()
    datatype: str | None = None
    parents: tuple[str, ...] = ()
    synonyms: tuple[str, ...] = ()
    definition: str = ""
    inverse: str | None = None
    functional: bool = False
    symmetric: bool = False
    transitive: bool = False
    formerly: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Scope:
    """One of a project's several domains."""

    name: str
    classes: tuple[str, ...] = ()  # each with those below it that no domain lists
    relations: tuple[str, ...] = ()  # A property that no domain lists goes with the classes that have it.
    topic: tuple[str, ...] = ()  # further words that its documents use


Belonging = dict[str, frozenset[str]]
"""The domains of each term. One with none always applies."""


class Ontology:
    """Terms are kept in order of name, so the order of a file changes nothing."""

    def __init__(self, classes: Iterable[Class], properties: Iterable[Property], domains: Iterable[Scope] = ()) -> None:
        self.domains = {scope.name: scope for scope in sorted(domains, key=lambda scope: scope.name)}
        self.classes_aside: frozenset[str] = frozenset()
        """Those that do not apply to the document at hand. Only `within` sets any aside."""
        self.properties_aside: frozenset[str] = frozenset()
        self.classes = {term.name: term for term in sorted(classes, key=lambda term: term.name)}
        self.properties = {term.name: term for term in sorted(properties, key=lambda term: term.name)}
        self.children: dict[str, list[str]] = {name: [] for name in self.classes}
        for term in self.classes.values():
            for parent in term.parents:
                self.children[parent].append(term.name)
        self.ancestors = cache(lambda name: _reach([name], lambda step: self.classes[step].parents))
        """The class and all above it."""
        self.descendants = cache(lambda name: _reach([name], self.children.__getitem__))
        """The class and all below it."""
        self.kinds = cache(self._kinds)
        self.roles = cache(self._roles)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.classes, self.properties, *self.domains.values())).encode()).hexdigest()

    @cached_property
    def class_domains(self) -> Belonging:
        found: Belonging = dict.fromkeys(self.classes, frozenset())
        listed = {name for scope in self.domains.values() for name in scope.classes}
        for scope in self.domains.values():
            for name in _reach(list(scope.classes), lambda step: set(self.children[step]) - listed):
                found[name] |= {scope.name}
        return found

    @cached_property
    def property_domains(self) -> Belonging:
        listed: Belonging = {}
        for scope in self.domains.values():
            listed |= {name: listed.get(name, frozenset()) | {scope.name} for name in scope.relations}
        owners = {name: [self.class_domains[owner] for owner in term.domain] for name, term in self.properties.items()}
        return {name: frozenset().union(*own) if all(own) else frozenset() for name, own in owners.items()} | listed

    def within(self, domains: Sequence[str]) -> Ontology:
        """The same terms, with those of all other domains set aside. The first domain settles what a name is."""
        view = copy(self)
        view.classes_aside, view.properties_aside = (
            frozenset(name for name, own in belonging.items() if own and own.isdisjoint(domains))
            for belonging in (self.class_domains, self.property_domains)
        )
        view.__dict__.pop("general_relations", None)
        view._tops = {}
        for kind, names in self._of_kind.items():
            own = names - view.classes_aside
            tops = sorted(name for name in own if own.isdisjoint(self.classes[name].parents))
            by_domain = ([name for name in tops if domain in self.class_domains[name]] for domain in domains)
            choices = [name for name in tops if not self.class_domains[name]], *by_domain
            view._tops[kind] = tuple(next((one for one in choices if len(one) == 1), tops))
        return view

    @cached_property
    def events(self) -> tuple[str, ...]:
        return tuple(name for name in self.classes if self.is_event(name))

    @cached_property
    def relations(self) -> dict[str, Property]:
        """The properties that are not only roles; attributes are among them."""
        return {
            name: term
            for name, term in self.properties.items()
            if not term.domain or not all(map(self.is_event, term.domain))
        }

    @cached_property
    def general_relations(self) -> dict[str, str]:
        """For each relation that is read with no teaching, this ontology's own name for it, if it has one."""
        relations = {name: term for name, term in self.relations.items() if name not in self.properties_aside}
        own = {folded(local_name(former)): name for name, term in relations.items() for former in term.formerly}
        own |= {folded(local_name(name)): name for name in relations}
        return {
            general: own[folded(name)]
            for general, names in GENERAL_RELATIONS.items()
            for name in reversed(names)
            if folded(name) in own
        }

    def is_place(self, name: str | None) -> bool:
        return bool(name and "place" in self.kinds(name))

    def is_value(self, name: str) -> bool:
        return not self.kinds(name).isdisjoint(VALUE_KINDS)

    def is_read_by_form(self, name: str) -> bool:
        """Amounts, addresses, general events and the core's relations have no words of their own."""
        if name not in self.classes:
            term = self.properties[name]
            return term.iri.startswith(CORE) and not GENERAL_RELATIONS.keys().isdisjoint((name, *term.formerly))
        return self.is_value(name) or "action" in self.kinds(name)

    def is_a(self, name: str, *others: str) -> bool:
        return not self.ancestors(name).isdisjoint(others)

    def is_event(self, name: str) -> bool:
        return "event" in self.kinds(name)

    def on_one_line(self, first: str, second: str) -> bool:
        """Whether one class is the other's ancestor, as opposed to its sibling or no relative."""
        return self.is_a(first, second) or self.is_a(second, first)

    def are_disjoint(self, first: str, second: str) -> bool:
        return any(
            self.is_a(other, *self.classes[ancestor].disjoint_with)
            for one, other in ((first, second), (second, first))
            for ancestor in self.ancestors(one)
        )

    def depth(self, name: str) -> int:
        return len(self.ancestors(name))

    def lineage(self, name: str) -> list[str]:
        """The class and all above it, the most specific first."""
        return sorted(self.ancestors(name), key=lambda ancestor: (-self.depth(ancestor), ancestor))

    def wholes(self, name: str) -> set[str]:
        """The classes that it, or any class above it, is part of."""
        return {whole for ancestor in self.ancestors(name) for whole in self.classes[ancestor].part_of}

    def events_of(self, role: str) -> list[str]:
        """The events in a role's domain."""
        return sorted(filter(self.is_event, self.properties[role].domain), key=self.classes_aside.__contains__)

    def range_of(self, name: str, subject: str | None = None) -> tuple[str, ...]:
        """A property's range, as the most specific class of its subject narrows it."""
        for ancestor in self.lineage(subject) if subject else ():
            if narrowed := dict(self.classes[ancestor].narrowed).get(name):
                return narrowed
        return self.properties[name].range

    def values_of(self, name: str, subject: str | None = None) -> tuple[str, ...]:
        """A property's datatype, or else its range."""
        datatype = self.properties[name].datatype
        return (datatype,) if datatype else self.range_of(name, subject)

    def tops(self, kind: str) -> tuple[str, ...]:
        """The most general classes of a kind: "person", "organisation", "place" or "event"."""
        return self._tops.get(kind, ())

    def class_named(self, name: str) -> str:
        return name if name in self.classes else resolve(name, self._class_names, "The ontology has no class")

    def property_named(self, name: str) -> str:
        return resolve(name, self._property_names, "The ontology has no property")

    def event_named(self, name: str) -> str:
        if not self.is_event(found := self.class_named(name)):
            raise ObieError(f"{found} is not an event. In the ontology, put it under schema:Event or under `events:`.")
        return found

    def relation_named(self, name: str) -> str:
        if (found := self.property_named(name)) not in self.relations:
            raise ObieError(f"{found} is a role of an event, not a relation.")
        return found

    def seedable_named(self, name: str) -> str:
        """A class or, failing that, a relation."""
        try:
            return self.class_named(name)
        except ObieError:
            if name in self.properties and name not in self.relations:
                raise ObieError(f"{name} is a role. Seed its event or its fillers' class, or write a rule.") from None
            terms: list[Class | Property] = [*self.classes.values(), *self.relations.values()]
            return resolve(name, spellings(terms), "The ontology has no class or relation")

    def role_named(self, event: str, name: str) -> str:
        return resolve(name, spellings(self.roles(event).values()), f"{event} has no role")

    @cached_property
    def _class_names(self) -> dict[str, list[str]]:
        return spellings(self.classes.values())

    @cached_property
    def _property_names(self) -> dict[str, list[str]]:
        return spellings(self.properties.values())

    @cached_property
    def _tops(self) -> dict[str, tuple[str, ...]]:
        tops = defaultdict(list)
        for name, term in self.classes.items():
            for kind in self.kinds(name).difference(*map(self.kinds, term.parents)):
                tops[kind].append(name)
        return {kind: tuple(names) for kind, names in tops.items()}

    def _kinds(self, name: str) -> frozenset[str]:
        return frozenset(kind for kind, names in self._of_kind.items() if name in names)

    @cached_property
    def _of_kind(self) -> dict[str, frozenset[str]]:
        """Found from the top down, so that a huge ontology need not list each class's ancestors."""
        stated = defaultdict(list)
        for term in self.classes.values():
            for kind in {kind for iri in (term.iri, *term.public_parents) for kind in kinds_of(iri)}:
                stated[kind].append(term.name)
        return {kind: _reach(names, self.children.__getitem__) for kind, names in stated.items()}

    def _roles(self, event: str) -> dict[str, Property]:
        return {name: term for name, term in self.properties.items() if self.is_a(event, *term.domain)}


def _reach(starts: list[str], step: Callable[[str], Iterable[str]]) -> frozenset[str]:
    reached, pending = set(starts), list(starts)
    while pending:
        new = set(step(pending.pop())) - reached
        reached |= new
        pending.extend(new)
    return frozenset(reached)

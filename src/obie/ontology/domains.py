"""Writes down which terms belong to which of a project's domains."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from obie.ontology.model import Belonging, Ontology, Scope

_NONE: frozenset[str] = frozenset()


@dataclass(slots=True)
class Membership:
    """The domains that each term is to have after a change. An empty set says that it always applies."""

    scopes: dict[str, Scope]
    classes: Belonging
    properties: Belonging

    @classmethod
    def of(cls, ontology: Ontology) -> Membership:
        return cls(dict(ontology.domains), dict(ontology.class_domains), dict(ontology.property_domains))

    def pass_on(self, term: str, heir: str, *, is_class: bool) -> None:
        """After a rename or a merge, the heir applies wherever either did."""
        terms = self.classes if is_class else self.properties
        if term in terms:
            terms[heir] = joined(terms.pop(term), terms.get(heir))

    def scopes_in(self, ontology: Ontology) -> list[Scope]:
        """A term is listed where it was before, and where it would not inherit the right domains."""
        parents = {name: term.parents for name, term in ontology.classes.items()}
        owners = {name: term.domain for name, term in ontology.properties.items()}
        classes = {
            name
            for name, own in self.classes.items()
            if name in parents and own != _NONE.union(*(self.classes.get(parent, ()) for parent in parents[name]))
        }
        classes.update(name for scope in self.scopes.values() for name in scope.classes if name in parents)
        scopes = [replace(s, classes=_listed(s, classes, self.classes), relations=()) for s in self.scopes.values()]
        inherited = Ontology(ontology.classes.values(), ontology.properties.values(), scopes).property_domains
        relations = {name for name, own in self.properties.items() if name in owners and own != inherited[name]}
        relations.update(name for scope in self.scopes.values() for name in scope.relations if name in owners)
        return [replace(scope, relations=_listed(scope, relations, self.properties)) for scope in scopes]


def joined(domains: frozenset[str], others: frozenset[str] | None) -> frozenset[str]:
    """Those of one term that stands for two. If either always applied, so does it."""
    if others is None:
        return domains
    return domains | others if domains and others else _NONE


def _listed(scope: Scope, names: Iterable[str], belonging: Mapping[str, frozenset[str]]) -> tuple[str, ...]:
    return tuple(sorted(name for name in names if scope.name in belonging.get(name, ())))

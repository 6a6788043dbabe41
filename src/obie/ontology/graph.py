"""Statements in the terms of RDF and OWL. Every format but the YAML form is read into them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

from obie.ontology.vocabularies import PREFIXES, local_name

RDF, RDFS = "http://www.w3.org/1999/02/22-rdf-syntax-ns#", "http://www.w3.org/2000/01/rdf-schema#"
OWL, XSD = "http://www.w3.org/2002/07/owl#", "http://www.w3.org/2001/XMLSchema#"
SKOS, SKOS_XL = "http://www.w3.org/2004/02/skos/core#", "http://www.w3.org/2008/05/skos-xl#"
OBO, OBO_IN_OWL = "http://purl.obolibrary.org/obo/", "http://www.geneontology.org/formats/oboInOwl#"
SCHEMA, OBIE = PREFIXES["schema"], PREFIXES["obie"]
STANDARD_PREFIXES = {"rdf": RDF, "rdfs": RDFS, "owl": OWL, "xsd": XSD, "skos": SKOS}
TYPE, LABEL, SUBCLASS = RDF + "type", RDFS + "label", RDFS + "subClassOf"
NAME = OBIE + "name"  # what a term is called, where that is not the end of its IRI
EXAMPLE = OBIE + "example"  # a member's name, where the member has no IRI
NAMESPACE = "urn:ontology:"
BASE = NAMESPACE + "/"  # for relative IRIs; the file's own path would differ from machine to machine
DEEPEST_NESTING = 200
TOO_DEEP = f"Too intricate to read. The limit is {DEEPEST_NESTING} levels of nesting."
_blanks = count()


class Text(NamedTuple):
    value: str
    language: str = ""


Node = str | Text
"""An IRI, a blank node's "_:id", or a literal."""


class Graph:
    def __init__(self) -> None:
        self.links: dict[str, dict[str, list[Node]]] = defaultdict(lambda: defaultdict(list))
        """By predicate and subject."""
        self.prefixes: dict[str, str] = {}  # by namespace
        self.asked: set[str] = set()
        """The predicates that anything has looked for. The others were not understood."""
        self.skipped: dict[str, list[str]] = defaultdict(list)
        """For each other kind of statement that was not understood, the subject of each."""
        self.slips: dict[str, str] = {}
        """Misspelt words of the file's language, each with a sentence about it."""

    def add(self, subject: str, predicate: str, value: Node) -> None:
        self.links[predicate][subject].append(value)

    def add_texts(self, subject: str, predicate: str, texts: Iterable[str]) -> None:
        for text in filter(None, texts):
            self.add(subject, predicate, Text(text))

    def described(self, statements: dict[str, Node]) -> str:
        """A new blank node with these statements."""
        node = f"_:n{next(_blanks)}"
        for predicate, value in statements.items():
            self.add(node, predicate, value)
        return node

    def restriction(self, link: Node, kind: str, value: Node) -> str:
        return self.described({TYPE: OWL + "Restriction", OWL + "onProperty": link, OWL + kind: value})

    def collection(self, items: Iterable[Node]) -> str:
        rest = RDF + "nil"
        for item in reversed(list(items)):
            rest = self.described({RDF + "first": item, RDF + "rest": rest})
        return rest

    def absorb(self, other: Graph) -> None:
        for predicate, stated in other.links.items():
            for subject, values in stated.items():
                self.links[predicate][subject] += values
        for kind, subjects in other.skipped.items():
            self.skipped[kind] += subjects
        # The default prefix is the importing file's to give.
        self.prefixes = {namespace: prefix for namespace, prefix in other.prefixes.items() if prefix} | self.prefixes
        self.slips |= other.slips

    def stated(self, predicate: str) -> dict[str, list[Node]]:
        self.asked.add(predicate)
        return self.links.get(predicate, {})

    def values(self, subject: Node, *predicates: str) -> list[Node]:
        if isinstance(subject, Text):
            return []
        self.asked.update(predicates)
        links = self.links
        return [value for predicate in predicates if predicate in links for value in links[predicate].get(subject, ())]

    def listed(self, subject: Node, predicate: str) -> list[Node]:
        cells = self.values(subject, predicate)
        seen = set(cells)
        for cell in cells:  # It grows as the list is walked.
            rest = set(self.values(cell, RDF + "rest")) - seen
            seen |= rest
            cells += rest
        return [item for cell in cells for item in self.values(cell, RDF + "first")]


def namespace_of(iri: str) -> str:
    return iri.rpartition(local_name(iri))[0] if local_name(iri) else iri


def is_blank(node: Node) -> bool:
    return isinstance(node, str) and node.startswith("_:")


def own(nodes: Iterable[Node]) -> set[str]:
    """The IRIs among the nodes, but for those of RDF, OWL and XML Schema themselves."""
    return {node for node in nodes if isinstance(node, str) and not node.startswith(("_:", RDF, RDFS, OWL, XSD))}

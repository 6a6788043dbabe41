"""The ontology as OWL, with the words that were taught and learned for its terms."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import count
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, Triple, serialize

from obie.domain.lexicon import is_capitalised
from obie.exports.rdf import main_namespace
from obie.exports.targets import one_file
from obie.exports.vocabulary import Word
from obie.faults import ObieError, did_you_mean
from obie.ontology import Class, Ontology, Property
from obie.ontology.graph import (
    LABEL,
    NAME,
    NAMESPACE,
    OBIE,
    OWL,
    RDF,
    RDFS,
    SKOS,
    STANDARD_PREFIXES,
    SUBCLASS,
    TYPE,
    XSD,
)
from obie.ontology.rdf import valid_iri
from obie.ontology.sketch import TRAITS
from obie.ontology.vocabularies import local_name
from obie.textfiles import format_suffix

FORMATS = {
    "turtle": RdfFormat.TURTLE,
    "rdfxml": RdfFormat.RDF_XML,
    "ntriples": RdfFormat.N_TRIPLES,
    "jsonld": RdfFormat.JSON_LD,
}
_BY_SUFFIX = {
    ".ttl": "turtle",
    ".owl": "rdfxml",
    ".rdf": "rdfxml",
    ".xml": "rdfxml",
    ".nt": "ntriples",
    ".jsonld": "jsonld",
}
_DATATYPES = {"text": "string", "number": "decimal", "url": "anyURI"}
_IN_XSD = ("text", "date", "time", "duration", "integer", "number", "boolean", "url")
_PART_OF = "http://purl.org/dc/terms/isPartOf"

Value = str | Literal | BlankNode


def format_for(target: Path | BinaryIO, format: str | None) -> RdfFormat:
    suffix = format_suffix(target) if isinstance(target, Path) else ""
    if not format and suffix and suffix not in _BY_SUFFIX:
        raise ObieError(f"Cannot write an ontology as {suffix}. Name the file {' or '.join(_BY_SUFFIX)}.")
    if (format := format or _BY_SUFFIX.get(suffix, "turtle")) not in FORMATS:
        raise ObieError(f'There is no format "{format}".{did_you_mean(format, FORMATS)}')
    return FORMATS[format]


def write_owl(ontology: Ontology, words: Iterable[Word], target: Path | BinaryIO, format: RdfFormat) -> None:
    namespace = main_namespace(ontology)
    prefixes = {**STANDARD_PREFIXES, "obie": OBIE, **({} if format == RdfFormat.RDF_XML else {"": namespace})}
    with one_file(target) as file:
        serialize(_Axioms(ontology, namespace).triples(words), file, format, prefixes=prefixes)


class _Axioms:
    def __init__(self, ontology: Ontology, namespace: str) -> None:
        self.ontology, self.namespace, self.numbers = ontology, namespace, count(1)
        self.node = cache(lambda iri: NamedNode(valid_iri(iri)))
        self.pending: list[Triple] = []

    def triples(self, words: Iterable[Word]) -> Iterator[Triple]:
        ontology = self.ontology
        self.state(
            self.namespace.rstrip("#/") if self.namespace != NAMESPACE else f"{NAMESPACE}main",
            {TYPE: [OWL + "Ontology"]},
        )
        for term in ontology.classes.values():
            self.add_class(term)
        for link in ontology.properties.values():
            self.add_property(link)
        for meaning, word, source in sorted(set(words)):
            if owner := ontology.classes.get(meaning) or ontology.properties.get(meaning):
                self.add_word(owner, word, source)
        used = {triple.predicate.value for triple in self.pending}
        for annotation in sorted(iri for iri in used if iri.startswith((OBIE, SKOS, _PART_OF))):
            self.state(annotation, {TYPE: [OWL + "AnnotationProperty"]})
        return iter(dict.fromkeys(self.pending))

    def add_class(self, term: Class) -> None:
        links = self.ontology.properties
        narrowed = (
            self.restriction(links[link].iri, "allValuesFrom", self.any_of(ends)) for link, ends in term.narrowed
        )
        parents = [*self.iris(term.parents), *term.public_parents, *narrowed]
        linked = dict(term.members)
        axioms = {
            SUBCLASS: parents,
            OWL + "disjointWith": self.iris(term.disjoint_with),
            _PART_OF: self.iris(term.part_of),
        }
        self.state(term.iri, {TYPE: [OWL + "Class"], **_wording(term), **axioms})
        for name, iri in (*term.members, *((name, "") for name in term.examples if name not in linked)):
            self.add_member(term, name, iri)

    def add_property(self, link: Property) -> None:
        links, datatype = self.ontology.properties, link.datatype
        kinds = ["Datatype" if datatype else "Object", *(trait.title() for trait in TRAITS if getattr(link, trait))]
        range_: list[Value] = [self.any_of(link.range)] if link.range else []
        if datatype:
            range_ = [XSD + _DATATYPES.get(datatype, datatype) if datatype in _IN_XSD else f"{OBIE}datatype:{datatype}"]
            self.state(range_[0], {TYPE: [RDFS + "Datatype"] * (datatype not in _IN_XSD)})
        axioms: dict[str, Iterable[Value]] = {
            RDFS + "domain": [self.any_of(link.domain)] if link.domain else [],
            RDFS + "range": range_,
            RDFS + "subPropertyOf": [links[parent].iri for parent in link.parents],
            OWL + "inverseOf": [links[link.inverse].iri] if link.inverse else [],
        }
        self.state(link.iri, {TYPE: [f"{OWL}{kind}Property" for kind in kinds], **_wording(link), **axioms})

    def add_word(self, term: Class | Property, word: str, source: str) -> None:
        """A name becomes an individual, and a noun or a trigger a synonym."""
        self.state(term.iri, {OBIE + source: [_text(word)]})
        if isinstance(term, Class) and is_capitalised(word) and not self.ontology.is_event(term.name):
            if word not in term.examples:
                self.add_member(term, word, "")
        elif word.lower() != term.label.lower():
            self.state(term.iri, {SKOS + "altLabel": [_text(word)]})

    def add_member(self, term: Class, name: str, iri: str) -> None:
        iri = iri or f"{OBIE}member:{quote(term.name, safe='')}:{quote(name, safe='')}"
        self.state(iri, {TYPE: [OWL + "NamedIndividual", term.iri], LABEL: [_text(name)]})

    def state(self, subject: Value, values: Mapping[str, Iterable[Value]]) -> None:
        for predicate, objects in values.items():
            for value in objects:
                ends = (self.node(end) if isinstance(end, str) else end for end in (subject, predicate, value))
                self.pending.append(Triple(*ends))  # type: ignore[arg-type]

    def blank(self, values: Mapping[str, Value]) -> BlankNode:
        node = BlankNode(f"n{next(self.numbers)}")
        self.state(node, {predicate: [value] for predicate, value in values.items()})
        return node

    def restriction(self, link: str, kind: str, value: Value) -> BlankNode:
        return self.blank({TYPE: OWL + "Restriction", OWL + "onProperty": link, OWL + kind: value})

    def any_of(self, names: tuple[str, ...]) -> Value:
        if len(names) == 1:
            return self.ontology.classes[names[0]].iri
        rest: Value = RDF + "nil"
        for iri in reversed(self.iris(names)):
            rest = self.blank({RDF + "first": iri, RDF + "rest": rest})
        return self.blank({TYPE: OWL + "Class", OWL + "unionOf": rest})

    def iris(self, names: Iterable[str]) -> list[Value]:
        return [self.ontology.classes[name].iri for name in names]


def _wording(term: Class | Property) -> dict[str, list[Value]]:
    return {
        LABEL: [_text(term.label)],
        SKOS + "altLabel": list(map(_text, term.synonyms)),
        SKOS + "definition": [_text(term.definition)] if term.definition else [],
        NAME: [Literal(term.name)] if term.name != local_name(term.iri) else [],
        OBIE + "formerly": list(map(Literal, term.formerly)),
    }


def _text(text: str) -> Literal:
    # XML cannot hold control characters.
    return Literal(re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", text), language="en")

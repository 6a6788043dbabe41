"""OWL and RDFS ontologies in Turtle or RDF/XML."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

from obie.faults import Fault, ObieError
from obie.ontology.model import Class, Ontology, Property
from obie.ontology.vocabularies import PREFIXES, is_public, local_name, spelled_out

RDF, RDFS = "http://www.w3.org/1999/02/22-rdf-syntax-ns#", "http://www.w3.org/2000/01/rdf-schema#"
OWL, XSD = "http://www.w3.org/2002/07/owl#", "http://www.w3.org/2001/XMLSchema#"
SKOS, OBO = "http://www.w3.org/2004/02/skos/core#", "http://purl.obolibrary.org/obo/"
_BASE = "urn:ontology:/"  # for relative IRIs; the file's own path would differ from machine to machine
_LABELS = (RDFS + "label", SKOS + "prefLabel")
_SYNONYMS = (SKOS + "altLabel", "http://www.geneontology.org/formats/oboInOwl#hasExactSynonym")
_DEFINITIONS = (SKOS + "definition", OBO + "IAO_0000115", RDFS + "comment")
_DOMAINS = (RDFS + "domain", PREFIXES["schema"] + "domainIncludes")
_RANGES = (RDFS + "range", PREFIXES["schema"] + "rangeIncludes")
_MISCASED = {iri.lower(): iri for iri in (RDFS + "subClassOf", RDFS + "subPropertyOf", OWL + "disjointWith")}
_PROPERTY_KINDS = ("Object", "Datatype", "Functional", "InverseFunctional", "Symmetric", "Transitive")
_DATATYPES = {
    r"date.*|g[A-Z].*": "date",
    r"time": "time",
    r".*[dD]uration": "duration",
    r".*([iI]nteger|[iI]nt|[lL]ong|[sS]hort)": "integer",
    r"decimal|float|double": "number",
    r"boolean": "boolean",
    r"anyURI": "url",
    r".*": "text",
}

Node = NamedNode | BlankNode | Literal


def read_rdf(text: str, file: str) -> Ontology:
    return _Graph(text, file).ontology()


class _Graph:
    def __init__(self, text: str, file: str) -> None:
        is_xml = re.match(r"\s*<(\?xml|!|[\w:]+\s)", text)
        if is_xml and re.search(r"<(owl:)?Ontology\b[^>]*\bontologyIRI=|<(owl:)?Declaration>", text):
            raise ObieError(Fault(file, "This is OWL/XML. Save it as RDF/XML or Turtle."))
        # The text is decoded already, whatever encoding its declaration names.
        content = re.sub(r"\A\s*<\?xml[^>]*\?>", "", text)
        self.objects: dict[Node, dict[str, list[Node]]] = defaultdict(lambda: defaultdict(list))
        self.subjects: dict[str, list[Node]] = defaultdict(list)
        try:
            triples = parse(content, RdfFormat.RDF_XML if is_xml else RdfFormat.TURTLE, base_iri=_BASE)
            for triple in triples:
                if isinstance(triple.subject, Node) and isinstance(triple.object, Node):
                    predicate = _MISCASED.get(triple.predicate.value.lower(), triple.predicate.value)
                    self.objects[triple.subject][predicate].append(triple.object)
                    self.subjects[predicate].append(triple.subject)
        except (SyntaxError, ValueError) as error:
            line, cause = getattr(error, "lineno", None), getattr(error, "msg", error)
            fix = "An ontology is Turtle, RDF/XML, or YAML in a file named .yaml."
            message = f"Not valid {'RDF/XML' if is_xml else 'Turtle'}: {cause}. {fix}"
            raise ObieError(Fault(f"{file}:{line}" if line else file, message)) from error
        self.prefixes = {iri: prefix for prefix, iri in (*PREFIXES.items(), *sorted(triples.prefixes.items()))}
        self.members: dict[str, list[Node]] = defaultdict(list)
        for subject in dict.fromkeys(self.subjects[RDF + "type"]):
            for kind in self.values(subject, RDF + "type"):
                self.members[kind.value].append(subject)
        self.class_names: dict[str, str] = {}
        self.property_names: dict[str, str] = {}

    def ontology(self) -> Ontology:
        kinds = (RDF + "Property", *(f"{OWL}{kind}Property" for kind in _PROPERTY_KINDS))
        declared = {term.value for kind in (OWL + "Class", RDFS + "Class") for term in self.members[kind]}
        properties = _own([*(p for kind in kinds for p in self.members[kind]), *self.subjects[RDFS + "domain"]])
        properties -= _own(self.members[OWL + "AnnotationProperty"]) - _own(self.members[OWL + "ObjectProperty"])
        children = _own(self.subjects[RDFS + "subClassOf"])
        parents = {iri for child in children for iri in self.parents(NamedNode(child))}
        ends = {iri for p in properties for iri in self.any_of(self.values(NamedNode(p), *_DOMAINS, *_RANGES))}
        ends -= {datatype.value for datatype in self.members[RDFS + "Datatype"]}
        ends -= {end.value for p in self.members[OWL + "DatatypeProperty"] for end in self.values(p, *_RANGES)}
        classes = _own(map(NamedNode, {iri for iri in declared if ":" in iri} | children | ends))
        classes |= {iri for iri in parents if not is_public(iri)}
        self.class_names, self.property_names = self.names(classes), self.names(properties)
        disjoint = self.disjoint_groups()
        found = {self.property_names[iri]: self.read_property(NamedNode(iri)) for iri in sorted(properties)}
        for term in [term for term in found.values() if term.inverse]:
            found[term.inverse or ""] = replace(found[term.inverse or ""], inverse=term.name)
        return Ontology((self.read_class(NamedNode(iri), disjoint[iri]) for iri in classes), found.values())

    def names(self, iris: set[str]) -> dict[str, str]:
        """The file's default namespace keeps the bare name; any other that shares one gets its prefix."""
        uses, names = Counter(map(local_name, iris)), {}
        namespaces = sorted({iri.rpartition(local_name(iri))[0] for iri in iris})
        for iri in iris:
            namespace, name, _ = iri.rpartition(local_name(iri))
            if uses[name] > 1 and (prefix := self.prefixes.get(namespace, f"ns{namespaces.index(namespace) + 1}")):
                name = f"{prefix}:{name}"
            names[iri] = name
        return names

    def read_class(self, term: NamedNode, disjoint: set[str]) -> Class:
        name, parents = self.class_names[term.value], self.parents(term)
        label, synonyms, definition = self.wording(term)
        equals = _own(self.values(term, OWL + "equivalentClass"))
        wholes = {value.value for link, value in self.restrictions(term, "someValuesFrom") if self.is_part_of(link)}
        wholes |= {v.value for link, vs in self.objects[term].items() if self.is_part_of(link) for v in vs}
        narrowed = {
            (self.property_names[link], self.named(self.any_of([value])))
            for link, value in self.restrictions(term, "allValuesFrom")
            if link in self.property_names
        }
        members = [self.wording(member) for member in self.members.get(term.value, []) if isinstance(member, NamedNode)]
        return Class(
            name,
            term.value,
            label,
            parents=self.named(parents - {term.value}),
            synonyms=synonyms,
            definition=definition,
            examples=tuple(sorted({text for first, others, _ in members for text in (first, *others)})),
            part_of=self.named(wholes),
            disjoint_with=self.named((disjoint | _own(self.values(term, OWL + "disjointWith"))) - {term.value}),
            public_parents=tuple(sorted(i for i in parents | equals if is_public(i) and i not in self.class_names)),
            narrowed=tuple(sorted(item for item in narrowed if item[1])),
        )

    def read_property(self, term: NamedNode) -> Property:
        kinds, ranges = {kind.value for kind in self.values(term, RDF + "type")}, self.values(term, *_RANGES)
        label, synonyms, definition = self.wording(term)
        literal = sorted(end.value for end in ranges if end.value.startswith((XSD, RDFS + "Literal", RDF + "lang")))
        datatype = None
        if literal or OWL + "DatatypeProperty" in kinds:
            written = local_name(literal[0]) if literal else ""
            datatype = next(name for pattern, name in _DATATYPES.items() if re.fullmatch(pattern, written))

        def linked(predicate: str) -> tuple[str, ...]:
            return tuple(
                sorted(self.property_names[i] for i in _own(self.values(term, predicate)) & self.property_names.keys())
            )

        return Property(
            self.property_names[term.value],
            term.value,
            label,
            domain=self.named(self.any_of(self.values(term, *_DOMAINS))),
            range=() if datatype else self.named(self.any_of(ranges)),
            datatype=datatype,
            parents=linked(RDFS + "subPropertyOf"),
            synonyms=synonyms,
            definition=definition,
            inverse=next(iter(linked(OWL + "inverseOf")), None),
            functional=OWL + "FunctionalProperty" in kinds,
            symmetric=OWL + "SymmetricProperty" in kinds,
            transitive=OWL + "TransitiveProperty" in kinds,
        )

    def wording(self, term: NamedNode) -> tuple[str, tuple[str, ...], str]:
        """The label, the synonyms and the definition, in English or in no stated language."""

        def english(*predicates: str) -> list[str]:
            literals = [v for p in predicates for v in sorted(self.values(term, p), key=str) if isinstance(v, Literal)]
            return [" ".join(v.value.split()) for v in literals if (v.language or "en").split("-")[0] == "en"]

        label, *others = [*filter(None, english(*_LABELS))] or [spelled_out(term.value)]
        return label, tuple(sorted({*others, *english(*_SYNONYMS)} - {label, ""})), [*english(*_DEFINITIONS), ""][0]

    def superclasses(self, term: Node) -> list[Node]:
        """What the class is stated to be, and the parts of any intersection that it is or equals."""
        stated = self.values(term, RDFS + "subClassOf")
        wholes = [term, *stated, *self.values(term, OWL + "equivalentClass")]
        wholes = [whole for whole in wholes if whole == term or isinstance(whole, BlankNode)]
        return [*stated, *(part for whole in wholes for part in self.listed(whole, OWL + "intersectionOf"))]

    def parents(self, term: Node) -> set[str]:
        return _own(self.superclasses(term))

    def restrictions(self, term: Node, kind: str) -> Iterator[tuple[str, Node]]:
        for restriction in self.superclasses(term):
            for link in self.values(restriction, OWL + "onProperty"):
                yield from ((link.value, value) for value in self.values(restriction, OWL + kind))

    def is_part_of(self, iri: str) -> bool:
        return local_name(iri).lower().replace("_", "") in ("partof", "ispartof", "bfo0000050")

    def disjoint_groups(self) -> dict[str, set[str]]:
        groups = [self.listed(axiom, OWL + "members") for axiom in self.members[OWL + "AllDisjointClasses"]]
        groups += [self.listed(whole, OWL + "disjointUnionOf") for whole in self.subjects[OWL + "disjointUnionOf"]]
        others: dict[str, set[str]] = defaultdict(set)
        for group in map(_own, groups):
            for iri in group:
                others[iri] |= group
        return others

    def any_of(self, terms: list[Node]) -> set[str]:
        """Several domains or ranges are read as alternatives, which is what their writers mean."""
        unions = [term for term in terms if isinstance(term, BlankNode)]
        return _own([*terms, *(member for union in unions for member in self.listed(union, OWL + "unionOf"))])

    def named(self, iris: set[str]) -> tuple[str, ...]:
        return tuple(sorted(self.class_names[iri] for iri in iris if iri in self.class_names))

    def values(self, subject: Node, *predicates: str) -> list[Node]:
        stated = self.objects.get(subject, {})
        return [value for predicate in predicates for value in stated.get(predicate, ())]

    def listed(self, subject: Node, predicate: str) -> list[Node]:
        cells = self.values(subject, predicate)
        seen = set(cells)
        for cell in cells:  # It grows as the list is walked.
            rest = set(self.values(cell, RDF + "rest")) - seen
            seen |= rest
            cells += rest
        return [item for cell in cells for item in self.values(cell, RDF + "first")]


def _own(terms: Iterable[Node]) -> set[str]:
    """The IRIs among the terms, but for those of RDF, OWL and XML Schema themselves."""
    return {
        term.value for term in terms if isinstance(term, NamedNode) and not term.value.startswith((RDF, RDFS, OWL, XSD))
    }

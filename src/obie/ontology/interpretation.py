"""What a graph's statements say about classes and properties."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from obie.ontology.graph import (
    EXAMPLE,
    NAME,
    OBIE,
    OWL,
    RDF,
    RDFS,
    SCHEMA,
    SKOS,
    SUBCLASS,
    TYPE,
    XSD,
    Graph,
    Node,
    is_blank,
    namespace_of,
    own,
)
from obie.ontology.model import Class, Ontology, Property
from obie.ontology.vocabularies import DATATYPES, PREFIXES, is_public, kinds_of, local_name
from obie.ontology.wording import member_names, texts, wording

_DOMAINS = (RDFS + "domain", SCHEMA + "domainIncludes")
_RANGES = (RDFS + "range", SCHEMA + "rangeIncludes")
_INVERSES = (OWL + "inverseOf", SCHEMA + "inverseOf")
_PROPERTY_KINDS = ("Object", "Datatype", "Functional", "InverseFunctional", "Symmetric", "Transitive")
_LARGEST_DISJOINT_GROUP = 300  # Each of its classes lists all the others.
_SCHEMA_DATATYPE = re.compile(r"https?://schema\.org/(Text|URL|Number|Integer|Float|Boolean|Date|DateTime|Time)")
_DATATYPES = {
    r"[dD]ate.*|g[A-Z].*": "date",
    r"[tT]ime": "time",
    r".*[dD]uration": "duration",
    r".*([iI]nteger|[iI]nt|[lL]ong|[sS]hort)": "integer",
    r"decimal|[fF]loat|double|Number": "number",
    r"[bB]oolean": "boolean",
    r"anyURI|URL": "url",
    r".*": "text",
}


class Interpretation:
    """`outside` says which undeclared superclasses from other namespaces are classes: "all", "stated" or "none"."""

    def __init__(self, graph: Graph, outside: str) -> None:
        self.graph = graph
        self.members: dict[Node, list[str]] = defaultdict(list)
        for subject, kinds in graph.stated(TYPE).items():
            for kind in set(kinds):
                self.members[kind].append(subject)
        self.broader: dict[str, set[str]] = defaultdict(set)
        for narrow, broad in (*self.pairs(SKOS + "broader"), *(pair[::-1] for pair in self.pairs(SKOS + "narrower"))):
            self.broader[narrow].add(broad)
        self.wholes = [link for link in graph.links if self.is_part_of(link) and link != SCHEMA + "isPartOf"]
        self.declared = own([*self.members[OWL + "Class"], *self.members[RDFS + "Class"]])
        individuals = {member for kind in self.declared - {SKOS + "Concept"} for member in self.members.get(kind, ())}
        self.declared |= own(self.members[SKOS + "Concept"]) - individuals
        properties = self.find_properties()
        self.namespaces = set(map(namespace_of, self.declared or own(graph.stated(SUBCLASS)) | self.broader.keys()))
        self.namespaces |= set(map(namespace_of, properties))
        self.class_names = self.names(self.find_classes(properties, outside))
        self.property_names = self.names(properties)

    def ontology(self) -> Ontology:
        found = {name: self.read_property(iri) for iri, name in sorted(self.property_names.items())}
        for term in [term for term in found.values() if term.inverse]:
            found[term.inverse or ""] = replace(found[term.inverse or ""], inverse=term.name)
        disjoint = self.disjoint_groups()
        classes = (self.read_class(iri, disjoint.get(iri, set()), found) for iri in self.class_names)
        return Ontology(classes, found.values())

    def unknown(self) -> dict[str, bool]:
        """The terms that are used but never declared, each with whether it is used as a class."""
        classes = self.class_names.keys() - self.declared - self.graph.stated(SUBCLASS).keys() - self.broader.keys()
        used = [value for _, value in self.pairs(OWL + "disjointWith", OWL + "someValuesFrom", OWL + "allValuesFrom")]
        links = [value for _, value in self.pairs(RDFS + "subPropertyOf", OWL + "onProperty", *_INVERSES)]
        typed = self.graph.stated(TYPE).keys()
        missing = dict.fromkeys(own(links) - self.property_names.keys() - typed, False)
        missing |= dict.fromkeys(own([*used, *self.members]) - self.class_names.keys() - typed, True)
        missing = {iri: is_class for iri, is_class in missing.items() if namespace_of(iri) in self.namespaces}
        missing.pop(SKOS + "Concept", None)
        return missing | {iri: True for iri in classes if namespace_of(iri) in self.namespaces}

    def find_properties(self) -> set[str]:
        kinds = (RDF + "Property", *(f"{OWL}{kind}Property" for kind in _PROPERTY_KINDS))
        typed = [term for kind in kinds for term in self.members[kind]]
        annotations = set(self.members[OWL + "AnnotationProperty"]) - set(self.members[OWL + "ObjectProperty"])
        return own([*typed, *(term for link in _DOMAINS for term in self.graph.stated(link))]) - annotations

    def find_classes(self, properties: set[str], outside: str) -> set[str]:
        graph = self.graph
        children = own(graph.stated(SUBCLASS)) | self.broader.keys()
        ends = {iri for link in properties for iri in self.any_of(graph.values(link, *_DOMAINS, *_RANGES))}
        ends -= {*self.members[RDFS + "Datatype"], *filter(_is_datatype, ends)}
        ends -= {end for link in self.members[OWL + "DatatypeProperty"] for end in graph.values(link, *_RANGES)}
        parents = {iri for child in children | self.declared for iri in self.parents(child) if not is_public(iri)}
        if outside != "all":
            stated = {value for _, value in self.pairs(SUBCLASS)} if outside == "stated" else set()
            parents = {iri for iri in parents if iri in stated or namespace_of(iri) in self.namespaces}
        return self.declared | children | ends | parents

    def names(self, iris: set[str]) -> dict[str, str]:
        """The file's default namespace keeps the bare name; any other that shares one gets its prefix."""
        given = {iri: name for iri in iris for name in texts(self.graph, iri, NAME)[:1]}
        uses = Counter(given.get(iri) or local_name(iri) for iri in iris)
        numbered = {namespace: f"ns{n}" for n, namespace in enumerate(sorted(set(map(namespace_of, iris))), 1)}
        prefixes = numbered | {iri: prefix for prefix, iri in PREFIXES.items()} | self.graph.prefixes
        names: dict[str, str] = {}
        for iri in sorted(iris):
            name = given.get(iri) or local_name(iri)
            if uses[name] > 1 and iri in given:
                name = f"{name} ({local_name(iri)})"
            elif uses[name] > 1 and (prefix := prefixes[namespace_of(iri)]):
                name = f"{prefix}:{name}"
            names[iri if name in names or not name else name] = iri
        return {iri: name for name, iri in names.items()}

    def read_class(self, term: str, disjoint: set[str], properties: dict[str, Property]) -> Class:
        graph, name, parents = self.graph, self.class_names[term], self.parents(term)
        label, synonyms, definition = wording(graph, term, name)
        equals = own(graph.values(term, OWL + "equivalentClass"))
        if any(iri in self.class_names for iri in equals):
            graph.skipped["owl:equivalentClass between two of its classes"].append(term)
        wholes, narrowed = own(graph.values(term, *self.wholes)), defaultdict[str, set[str]](set)
        for link, kind, value in self.restrictions(term):
            if kind == "someValuesFrom" and self.is_part_of(link):
                wholes |= own([value])
            elif kind == "allValuesFrom" and link in self.property_names:
                narrowed[self.property_names[link]] |= self.any_of([value])
            else:
                graph.skipped[f"owl:{kind}"].append(term)
        ranges = {link: self.named(range_) for link, range_ in sorted(narrowed.items())}
        individuals = [iri for iri in own(self.members.get(term, ())) if iri not in self.class_names]
        members = {(text, iri) for iri in individuals for text in member_names(graph, iri)}
        outside = {iri for iri in parents | equals if iri not in self.class_names}
        return Class(
            name,
            term,
            label,
            parents=self.named(parents - {term}),
            synonyms=synonyms,
            definition=definition,
            examples=tuple(sorted({*dict(members), *texts(graph, term, EXAMPLE)})),
            part_of=self.named(wholes),
            disjoint_with=self.named((disjoint | own(graph.values(term, OWL + "disjointWith"))) - {term}),
            public_parents=tuple(sorted(iri for iri in outside if iri in parents or is_public(iri) or kinds_of(iri))),
            narrowed=tuple((link, ends) for link, ends in ranges.items() if ends and ends != properties[link].range),
            members=tuple(sorted(members)),
            formerly=tuple(texts(graph, term, OBIE + "formerly")),
        )

    def read_property(self, term: str) -> Property:
        graph, name = self.graph, self.property_names[term]
        kinds, ranges = graph.values(term, TYPE), graph.values(term, *_RANGES)
        label, synonyms, definition = wording(graph, term, name)
        literals = sorted(local_name(end) for end in ranges if isinstance(end, str) and _is_datatype(end))
        classes, datatype = self.named({iri for iri in self.any_of(ranges) if not _is_datatype(iri)}), None
        if (literals and not classes) or OWL + "DatatypeProperty" in kinds:
            written = literals[0] if literals else ""
            patterns = (name for pattern, name in _DATATYPES.items() if re.fullmatch(pattern, written))
            datatype = written if written in DATATYPES else next(patterns)

        def linked(*predicates: str) -> tuple[str, ...]:
            iris = own(graph.values(term, *predicates))
            return tuple(sorted(self.property_names[iri] for iri in iris if iri in self.property_names))

        return Property(
            name,
            term,
            label,
            domain=self.named(self.any_of(graph.values(term, *_DOMAINS))),
            range=() if datatype else classes,
            datatype=datatype,
            parents=linked(RDFS + "subPropertyOf"),
            synonyms=synonyms,
            definition=definition,
            inverse=next(iter(linked(*_INVERSES)), None),
            functional=OWL + "FunctionalProperty" in kinds,
            symmetric=OWL + "SymmetricProperty" in kinds,
            transitive=OWL + "TransitiveProperty" in kinds,
            formerly=tuple(texts(graph, term, OBIE + "formerly")),
        )

    def superclasses(self, term: str) -> list[Node]:
        """What the class is stated to be, and the parts of any intersection that it is or equals."""
        stated = self.graph.values(term, SUBCLASS)
        wholes = [term, *filter(is_blank, [*stated, *self.graph.values(term, OWL + "equivalentClass")])]
        return [*stated, *(part for whole in wholes for part in self.graph.listed(whole, OWL + "intersectionOf"))]

    def parents(self, term: str) -> set[str]:
        return own(self.superclasses(term)) | self.broader.get(term, set())

    def restrictions(self, term: str) -> Iterator[tuple[str, str, Node]]:
        for node in filter(is_blank, self.superclasses(term)):
            for link in own(self.graph.values(node, OWL + "onProperty")):
                for kind in ("someValuesFrom", "allValuesFrom"):
                    yield from ((link, kind, value) for value in self.graph.values(node, OWL + kind))

    def is_part_of(self, iri: str) -> bool:
        return local_name(iri).lower().replace("_", "") in ("partof", "ispartof", "bfo0000050")

    def disjoint_groups(self) -> dict[str, set[str]]:
        graph = self.graph
        groups = [graph.listed(axiom, OWL + "members") for axiom in self.members[OWL + "AllDisjointClasses"]]
        groups += [graph.listed(whole, OWL + "disjointUnionOf") for whole in graph.stated(OWL + "disjointUnionOf")]
        others: dict[str, set[str]] = defaultdict(set)
        for group in map(own, groups):
            if len(group) > _LARGEST_DISJOINT_GROUP:
                graph.skipped[f"a group of over {_LARGEST_DISJOINT_GROUP} disjoint classes"].append(min(group))
                continue
            for iri in group:
                others[iri] |= group
        return others

    def any_of(self, terms: list[Node]) -> set[str]:
        """Several domains or ranges are read as alternatives, which is what their writers mean."""
        unions = filter(is_blank, terms)
        return own([*terms, *(member for union in unions for member in self.graph.listed(union, OWL + "unionOf"))])

    def named(self, iris: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(self.class_names[iri] for iri in iris if iri in self.class_names))

    def pairs(self, *predicates: str) -> Iterator[tuple[str, str]]:
        """Each subject with each IRI that these give it."""
        for predicate in predicates:
            for subject, values in self.graph.stated(predicate).items():
                yield from ((subject, value) for value in own(values))


def _is_datatype(iri: str) -> bool:
    return iri.startswith((XSD, RDFS + "Literal", RDF + "lang", OBIE + "datatype:")) or bool(
        _SCHEMA_DATATYPE.fullmatch(iri)
    )

"""RDF in Turtle, N-Triples, RDF/XML or JSON-LD, with DAML+OIL's words turned into OWL's."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from itertools import accumulate
from urllib.parse import quote

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

from obie.faults import Fault, ObieError, did_you_mean
from obie.ontology.graph import DEEPEST_NESTING, OWL, RDF, RDFS, SCHEMA, SKOS, TOO_DEEP, XSD, Graph, Node, Text
from obie.ontology.markup import plain_xml

_WORDS = {
    RDF: """Alt Bag HTML JSON List PlainLiteral Property Seq Statement XMLLiteral first langString nil object predicate
        rest subject type value""",
    RDFS: """Class Container ContainerMembershipProperty Datatype Literal Resource comment domain isDefinedBy label
        member range seeAlso subClassOf subPropertyOf""",
    OWL: """AllDifferent AllDisjointClasses AllDisjointProperties Annotation AnnotationProperty AsymmetricProperty Axiom
        Class DataRange DatatypeProperty DeprecatedClass DeprecatedProperty FunctionalProperty InverseFunctionalProperty
        IrreflexiveProperty NamedIndividual NegativePropertyAssertion Nothing ObjectProperty Ontology OntologyProperty
        ReflexiveProperty Restriction SymmetricProperty Thing TransitiveProperty allValuesFrom annotatedProperty
        annotatedSource annotatedTarget assertionProperty backwardCompatibleWith bottomDataProperty bottomObjectProperty
        cardinality complementOf datatypeComplementOf deprecated differentFrom disjointUnionOf disjointWith
        distinctMembers equivalentClass equivalentProperty hasKey hasSelf hasValue imports incompatibleWith
        intersectionOf inverseOf maxCardinality maxQualifiedCardinality members minCardinality minQualifiedCardinality
        onClass onDataRange onDatatype onProperties onProperty oneOf priorVersion propertyChainAxiom
        propertyDisjointWith qualifiedCardinality rational real sameAs someValuesFrom sourceIndividual targetIndividual
        targetValue topDataProperty topObjectProperty unionOf versionIRI versionInfo withRestrictions""",
    SKOS: """Collection Concept ConceptScheme OrderedCollection altLabel broadMatch broader broaderTransitive changeNote
        closeMatch definition editorialNote exactMatch example hasTopConcept hiddenLabel historyNote inScheme
        mappingRelation member memberList narrowMatch narrower narrowerTransitive notation note prefLabel related
        relatedMatch scopeNote semanticRelation topConceptOf""",
}
_DAML = re.compile(r"http://www\.(daml\.org/200\d/\d\d/daml(\+oil|-ont)|w3\.org/2001/10/daml\+oil)#")
_DAML_WORDS = {
    "Class": "Class",
    "sameClassAs": "equivalentClass",
    "samePropertyAs": "equivalentProperty",
    "sameIndividualAs": "sameAs",
    "differentIndividualFrom": "differentFrom",
    "toClass": "allValuesFrom",
    "hasClass": "someValuesFrom",
    "UniqueProperty": "FunctionalProperty",
    "UnambiguousProperty": "InverseFunctionalProperty",
}
_EARLY_NAMESPACES = {
    "http://www.w3.org/2000/10/XMLSchema#": XSD,
    "http://www.w3.org/TR/1999/PR-rdf-schema-19990303#": RDFS,
}


def load_turtle(text: str, file: str, base: str) -> Graph:
    if "<<" in text:
        _check_nesting(re.findall(r"<<|>>", text), ("<<",), file)
    return _load(text, file, base, RdfFormat.TURTLE)


def load_rdf_xml(text: str, file: str, base: str) -> Graph:
    if _DAML.search(text):  # It is older than these two rules of RDF/XML.
        text = re.sub(r"""(?<=parseType=["'])daml:collection""", "Collection", text)
        text = re.sub(r"""(?<=\s)(?=(about|ID|resource|parseType)=["'])""", "rdf:" * ("xmlns:rdf=" in text), text)
    return _load(plain_xml(text, file), file, base, RdfFormat.RDF_XML)


def load_json_ld(text: str, file: str, base: str) -> Graph:
    _check_nesting(filter(None, re.findall(r'"(?:[^"\\]|\\.)*+"?|([][{}])', text)), ("[", "{"), file)
    if remote := re.search(r'"@(?:context|import)"\s*:\s*\[?\s*"([^"]*)"', text):
        fix = "Paste the context into the file, or save the ontology as Turtle."
        raise ObieError(Fault(file, f"Its context is at {remote[1]}, which is never fetched. {fix}"))
    return _load(text, file, base, RdfFormat.JSON_LD)


def valid_iri(iri: str) -> str:
    """Files hold IRIs with spaces and the like, which an export could not write."""
    for written in (iri, quote(iri, safe="/:#?&=%@+,;")):
        try:
            return NamedNode(written).value
        except ValueError:
            continue
    return f"urn:ontology:{quote(iri, safe='/:')}"


def _check_nesting(brackets: Iterable[str], opening: tuple[str, ...], file: str) -> None:
    if max(accumulate(1 if bracket in opening else -1 for bracket in brackets), default=0) > DEEPEST_NESTING:
        raise ObieError(Fault(file, TOO_DEEP))


def _load(text: str, file: str, base: str, format: RdfFormat) -> Graph:
    graph = Graph()
    standard = cache(lambda iri: _standard(valid_iri(iri), graph))
    link = cache(lambda iri: standard(iri).replace("http://schema.org/", SCHEMA))

    def node(term: object) -> Node:
        if isinstance(term, NamedNode):
            return standard(term.value)
        if isinstance(term, Literal):
            return Text(term.value, term.language or "")
        return f"_:{term.value}" if isinstance(term, BlankNode) else Text(str(term))

    try:
        triples = parse(text, format, base_iri=base, rename_blank_nodes=True, lenient=format == RdfFormat.RDF_XML)
        for triple in triples:
            if isinstance(subject := node(triple.subject), str):
                graph.add(subject, link(triple.predicate.value), node(triple.object))
    except (SyntaxError, ValueError) as error:
        line, cause = getattr(error, "lineno", None), getattr(error, "msg", error)
        raise ObieError(Fault(f"{file}:{line}" if line else file, f"Not valid {format.name}: {cause}.")) from error
    graph.prefixes = {iri: prefix for prefix, iri in sorted(triples.prefixes.items())}
    return graph


def _standard(iri: str, graph: Graph) -> str:
    """The word as OWL has it today. A slip in its case is mended, and any slip is noted."""
    start, _, word = iri.partition("#")
    namespace = _EARLY_NAMESPACES.get(f"{start}#", f"{start}#")
    if _DAML.fullmatch(namespace):
        homes = (known for known in (RDF, RDFS) if word in _WORDS[known].split())
        return OWL + _DAML_WORDS[word] if word in _DAML_WORDS else next(homes, OWL) + word
    if namespace not in _WORDS or not word or word.startswith("_"):
        return namespace + word if word else iri
    words = _WORDS[namespace].split()
    if word not in words:
        prefixes = {RDF: "rdf", RDFS: "rdfs", OWL: "owl", SKOS: "skos"}
        written = f"{prefixes[namespace]}:{word}"
        if meant := next((known for known in words if known.lower() == word.lower()), None):
            graph.slips[word] = f'There is no {written}. It was read as "{meant}".'
            return namespace + meant
        elsewhere = (f' Did you mean "{prefixes[other]}:{word}"?' for other in _WORDS if word in _WORDS[other].split())
        graph.slips[word] = f"There is no {written}.{next(elsewhere, '') or did_you_mean(word, words)}"
    return namespace + word

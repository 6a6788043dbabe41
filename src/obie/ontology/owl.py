"""OWL/XML and OWL's functional syntax: two ways to write one tree of axioms."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple
from xml.etree import ElementTree

from obie.faults import Fault, ObieError
from obie.ontology.graph import (
    DEEPEST_NESTING,
    OWL,
    RDFS,
    STANDARD_PREFIXES,
    SUBCLASS,
    TOO_DEEP,
    TYPE,
    Graph,
    Node,
    Text,
)
from obie.ontology.markup import plain_xml
from obie.ontology.rdf import valid_iri

_XML = "{http://www.w3.org/XML/1998/namespace}"
_ENTITIES = {
    "Class": OWL + "Class",
    "ObjectProperty": OWL + "ObjectProperty",
    "DataProperty": OWL + "DatatypeProperty",
    "AnnotationProperty": OWL + "AnnotationProperty",
    "NamedIndividual": OWL + "NamedIndividual",
    "Datatype": RDFS + "Datatype",
}
_TRAITS = {
    "FunctionalObjectProperty": OWL + "FunctionalProperty",
    "FunctionalDataProperty": OWL + "FunctionalProperty",
    "SymmetricObjectProperty": OWL + "SymmetricProperty",
    "TransitiveObjectProperty": OWL + "TransitiveProperty",
}
_LINKS = {
    "SubClassOf": SUBCLASS,
    "SubObjectPropertyOf": RDFS + "subPropertyOf",
    "SubDataPropertyOf": RDFS + "subPropertyOf",
    "InverseObjectProperties": OWL + "inverseOf",
    "ObjectPropertyDomain": RDFS + "domain",
    "DataPropertyDomain": RDFS + "domain",
    "ObjectPropertyRange": RDFS + "range",
    "DataPropertyRange": RDFS + "range",
}
_TOKEN = re.compile(
    r"""\s+|\#[^\n]*|(?P<open>\w+)\s*\(|(?P<close>\))|(?P<prefix>[\w.-]*):\s*=|<(?P<iri>[^<>\n]*)>
    |"(?P<text>(?:[^"\\]|\\.)*+)"(?:@(?P<language>[\w-]+)|\^\^(?:<[^<>]*>|[^\s()]+))?
    |(?P<word>[^\s()<>"]+)|(?P<other>.)""",
    re.VERBOSE | re.DOTALL,
)


class _Tree(NamedTuple):
    name: str
    parts: list[_Tree | Node]


def load_functional(text: str, file: str, base: str) -> Graph:
    graph, prefixes = Graph(), dict(STANDARD_PREFIXES)
    unclosed, iri_of = [_Tree("", [])], cache(lambda iri: _resolved(iri, base))

    def refuse(message: str, at: int) -> ObieError:
        line = text.count("\n", 0, at) + 1
        return ObieError(Fault(f"{file}:{line}", f"Not valid OWL functional syntax: {message}"))

    for token in _TOKEN.finditer(text):
        kind, parts = token.lastgroup, unclosed[-1].parts
        if kind == "open":
            unclosed.append(_Tree(token[kind], []))
            if len(unclosed) > DEEPEST_NESTING:
                raise ObieError(Fault(file, TOO_DEEP))
        elif kind == "close" and len(unclosed) > 1:
            tree = unclosed.pop()
            if tree.name == "Prefix" and len(tree.parts) == 2:
                prefixes[str(tree.parts[0])] = str(tree.parts[1])
            elif unclosed[-1].name == "Ontology":
                _add_axiom(tree, graph)
            elif tree.name == "Ontology":
                for iri in tree.parts:
                    graph.add(str(iri), TYPE, OWL + "Ontology")
            else:
                unclosed[-1].parts.append(tree)
        elif kind in ("text", "language"):
            parts.append(Text(re.sub(r"\\(.)", r"\1", token["text"]), token["language"] or ""))
        elif kind in ("prefix", "iri"):
            parts.append(token[kind] if kind == "prefix" else iri_of(token[kind]))
        elif kind == "word":
            prefix, colon, local = token[kind].partition(":")
            if colon and prefix != "_" and prefix not in prefixes:
                raise refuse(f'the prefix "{prefix}:" is not declared.', token.start())
            parts.append(iri_of(prefixes[prefix] + local) if colon and prefix != "_" else f"_:{token[kind]}")
        elif kind:
            raise refuse(f"{token[0]} is out of place.", token.start())
    if len(unclosed) > 1:
        raise refuse(f'"{unclosed[-1].name}(" is never closed.', len(text))
    graph.prefixes = {iri: prefix for prefix, iri in sorted(prefixes.items())}
    return graph


def load_owl_xml(text: str, file: str, base: str) -> Graph:
    try:
        root = ElementTree.fromstring(plain_xml(text, file))
    except ElementTree.ParseError as error:
        raise ObieError(Fault(f"{file}:{error.position[0]}", f"Not valid XML: {error}.")) from error
    graph, base = Graph(), root.get(_XML + "base") or root.get("ontologyIRI") or base
    prefixes = STANDARD_PREFIXES | {e.get("name", ""): e.get("IRI", "") for e in root if _tag(e) == "Prefix"}
    iri_of = cache(lambda iri: _resolved(iri, base))

    def unabbreviated(written: str) -> str:
        prefix, _, local = written.strip().rpartition(":")
        if prefix not in prefixes:
            raise ObieError(Fault(file, f'Not valid OWL/XML: the prefix of "{written}" is not declared.'))
        return iri_of(prefixes[prefix] + local)

    def tree(element: ElementTree.Element, *, is_declared: bool = False) -> _Tree | Node:
        name, content = _tag(element), element.text or ""
        if name in _ENTITIES:
            iri = (
                iri_of(element.get("IRI"))
                if "IRI" in element.attrib
                else unabbreviated(element.get("abbreviatedIRI", ""))
            )
            return _Tree(name, [iri]) if is_declared else iri
        if name == "Literal":
            return Text(content, element.get(_XML + "lang", ""))
        if name in ("IRI", "AbbreviatedIRI"):
            return iri_of(content.strip()) if name == "IRI" else unabbreviated(content)
        if name == "Import":
            return _Tree(name, [iri_of(content.strip())])
        return _Tree(name, [tree(child, is_declared=name == "Declaration") for child in element])

    for iri in filter(None, (root.get("ontologyIRI"), root.get("versionIRI"))):
        graph.add(iri, TYPE, OWL + "Ontology")
    for axiom in (tree(element) for element in root if _tag(element) != "Prefix"):
        if isinstance(axiom, _Tree):
            _add_axiom(axiom, graph)
    graph.prefixes = {iri: prefix for prefix, iri in sorted(prefixes.items())}
    return graph


def _tag(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def _resolved(iri: str, base: str) -> str:
    if re.match(r"[A-Za-z][\w+.-]*:", iri):
        return valid_iri(iri)
    is_appended = iri.startswith("#") or base.endswith("#") or "/" not in base
    return valid_iri(
        (base.rstrip("#") if iri.startswith("#") else base if is_appended else base[: base.rfind("/") + 1]) + iri
    )


def _add_axiom(axiom: _Tree, graph: Graph) -> None:
    parts = [part for part in axiom.parts if not (isinstance(part, _Tree) and part.name == "Annotation")]
    if statements := list(_statements(axiom.name, parts, graph)):
        for subject, predicate, value in statements:
            graph.add(str(subject), predicate, value)
    else:
        graph.skipped[axiom.name].append(next((part for part in parts if isinstance(part, str)), ""))


def _statements(name: str, parts: list[_Tree | Node], graph: Graph) -> Iterator[tuple[Node, str, Node]]:
    """The axiom as OWL maps it to RDF, if it is of a kind that extraction can use."""
    match name, parts:
        case "Declaration", [_Tree(kind, [str(iri)])] if kind in _ENTITIES:
            yield iri, TYPE, _ENTITIES[kind]
        case "Import", [str(iri)]:
            yield "_:ontology", OWL + "imports", iri
        case "AnnotationAssertion" | "DataPropertyAssertion", [str(link), str(subject), value]:
            yield subject, link, _node(value, graph)
        case "ClassAssertion", [str(kind), str(member)]:
            yield member, TYPE, kind
        case "EquivalentClasses", _:
            nodes = sorted((_node(part, graph) for part in parts), key=lambda node: str(node).startswith("_:"))
            yield from ((nodes[0], OWL + "equivalentClass", other) for other in nodes[1:])
        case "DisjointClasses", _:
            group = graph.described({OWL + "members": graph.collection(_node(part, graph) for part in parts)})
            yield group, TYPE, OWL + "AllDisjointClasses"
        case "DisjointUnion", [str(whole), *members]:
            yield whole, OWL + "disjointUnionOf", graph.collection(_node(member, graph) for member in members)
        case _, [str(link)] if name in _TRAITS:
            yield link, TYPE, _TRAITS[name]
        case _, [str(subject), value] if name in _LINKS:
            yield subject, _LINKS[name], _node(value, graph)
            if name.startswith("DataProperty"):
                yield subject, TYPE, OWL + "DatatypeProperty"


def _node(part: _Tree | Node, graph: Graph) -> Node:
    match part:
        case _Tree("ObjectIntersectionOf" | "ObjectUnionOf" as name, members):
            link = "unionOf" if "Union" in name else "intersectionOf"
            return graph.described({OWL + link: graph.collection(_node(member, graph) for member in members)})
        case _Tree("ObjectSomeValuesFrom" | "ObjectAllValuesFrom" as name, [str(link), value]):
            return graph.restriction(link, "allValuesFrom" if "All" in name else "someValuesFrom", _node(value, graph))
        case _Tree(name, _):
            graph.skipped[name].append("")
            return graph.described({})
        case _:
            return part

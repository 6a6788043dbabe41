"""Facts as RDF in the ontology's own IRIs. What the text denies or only imagines is described, never asserted."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from statistics import mode
from typing import Any, BinaryIO

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from obie.annotations import Annotations, Place, Span, Value
from obie.exports.body import Body
from obie.exports.claims import CLASS, Claim, Finding, Node, claims_in
from obie.exports.lines import json_line
from obie.ontology import Ontology
from obie.ontology.graph import LABEL, OBIE, OWL, RDF, RDFS, TYPE, XSD, namespace_of
from obie.ontology.rdf import valid_iri
from obie.store.database import digest_of

OA, PROV = "http://www.w3.org/ns/oa#", "http://www.w3.org/ns/prov#"
GEO = "http://www.w3.org/2003/01/geo/wgs84_pos#"
_PREFIXES = {"geo": GEO, "owl": OWL, "obie": OBIE, "oa": OA, "prov": PROV, "rdf": RDF, "rdfs": RDFS, "xsd": XSD}
_NATIVE: dict[str, Callable[[str], object]] = {XSD + "string": str, XSD + "integer": int}

_Object = NamedNode | Literal | str | None
_Values = Mapping[str, _Object | list[_Object]]
_term = cache(lambda iri: NamedNode(valid_iri(iri)))


def write_turtle(body: Body, file: BinaryIO) -> None:
    serialize(triples(body), file, RdfFormat.TURTLE, prefixes=prefixes(body.ontology))


def write_jsonld(body: Body, file: BinaryIO) -> None:
    """pyoxigraph would write it expanded, and each node in several pieces."""
    context = {prefix or "@vocab": iri for prefix, iri in prefixes(body.ontology).items()}

    @cache
    def short(iri: str) -> str:
        space = namespace_of(iri)
        prefix, name = next((prefix for prefix in context if context[prefix] == space), None), iri.removeprefix(space)
        if not prefix or not name.isidentifier() or name in context:
            return iri
        return name if prefix == "@vocab" else f"{prefix}:{name}"

    def plain(term: Any) -> object:
        if isinstance(term, NamedNode):
            return {"@id": term.value}
        native = _NATIVE.get(term.datatype.value)
        return native(term.value) if native else {"@value": term.value, "@type": short(term.datatype.value)}

    file.write(b'{"@context": ' + json_line(context) + b', "@graph": [\n')
    separator = b""
    for document in _by_document(body):
        nodes: dict[str, dict[str, list[object]]] = {}
        for subject, predicate, object_ in dict.fromkeys(document):
            key, value = (
                ("@type", short(object_.value)) if predicate.value == TYPE else (short(predicate.value), plain(object_))
            )
            nodes.setdefault(subject.value, {}).setdefault(key, []).append(value)
        for iri, about in nodes.items():
            file.write(separator + json_line({"@id": iri, **{k: v if len(v) > 1 else v[0] for k, v in about.items()}}))
            separator = b","
    file.write(b"]}\n")


def prefixes(ontology: Ontology) -> dict[str, str]:
    return {**_PREFIXES, "": main_namespace(ontology)} if ontology.classes else _PREFIXES


def main_namespace(ontology: Ontology) -> str:
    """The one that most of its classes have."""
    return valid_iri(mode(namespace_of(term.iri) for term in ontology.classes.values()))


def triples(body: Body) -> Iterator[Triple]:
    return chain.from_iterable(_by_document(body))


def _by_document(body: Body) -> Iterator[Iterator[Triple]]:
    shared: set[str] = set()  # the profiles and incidents that an earlier document has described
    return (
        _Graph(found, document, body.ontology).triples(claims, shared) for found, document, claims in claims_in(body)
    )


class _Graph:
    def __init__(self, found: Annotations, document: Node, ontology: Ontology) -> None:
        self.found, self.node, self.document, self.ontology = found, document, NamedNode(document.iri), ontology
        self.page_at = found.document.page_finder()
        self.spans: set[Span] = set()

    def triples(self, claims: Sequence[Claim], shared: set[str]) -> Iterator[Triple]:
        nodes = {n.iri: n for claim in claims for n in (claim.subject, claim.object, claim.speaker) if n}
        for node in (self.node, *nodes.values()):
            if node.iri not in shared:
                yield from _about(NamedNode(node.iri), _heading(node))
            if node.space != "document":
                shared.add(node.iri)
        statements = [(self.statement(claim), claim) for claim in claims]
        # Of two findings of one fact in one place, such as an incident and its event, the later says more.
        for iri, claim in dict(statements).items():
            yield from self.described(claim, iri)
        yield from self.reasoning({claim.finding: NamedNode(iri) for iri, claim in reversed(statements)})

    def statement(self, claim: Claim) -> str:
        return f"{self.document.value}:c{claim.span.start}-{claim.span.end}-{claim.fact[:10]}"

    def described(self, claim: Claim, iri: str) -> Iterator[Triple]:
        """The statement is also a Web Annotation: its body is the fact, and its target the words that say so."""
        subject, statement, span = NamedNode(claim.subject.iri), NamedNode(iri), claim.span
        fact, evidence = NamedNode(f"{OBIE}fact:{claim.fact}"), claim.finding.evidence
        object_: NamedNode | Literal
        if claim.kind == CLASS:
            predicate, object_ = _term(TYPE), _term(self.ontology.classes[claim.term].iri)
            yield from _about(subject, _valued(claim.value))
        else:
            predicate = _term(self.ontology.properties[claim.term].iri)
            object_ = NamedNode(claim.object.iri) if claim.object else Literal(claim.text)
        speaker = NamedNode(claim.speaker.iri) if claim.speaker else None
        if claim.realis == "actual" and not claim.superseded:
            yield Triple(subject, predicate, object_)
        yield from _about(subject, {OBIE + "source": speaker})
        yield from _about(fact, {TYPE: _term(OBIE + "Fact"), PROV + "hadPrimarySource": self.document})
        place = f"{span.start}-{span.end}"
        target, position, quote = (NamedNode(f"{self.document.value}:{kind}{place}") for kind in "tsq")
        page = self.page_at(evidence.sentence.start)
        yield from _about(
            statement,
            {
                TYPE: [_term(RDF + "Statement"), _term(OA + "Annotation")],
                RDF + "subject": subject,
                RDF + "predicate": predicate,
                RDF + "object": object_,
                **(_valued(claim.value) if isinstance(claim.value, Mapping) and claim.kind != CLASS else {}),
                OBIE + "realis": claim.realis,
                OBIE + "superseded": Literal(True) if claim.superseded else None,
                OBIE + "confidence": Literal(round(claim.finding.confidence, 3)),
                OBIE + "origin": evidence.origin,
                OBIE + "sentence": evidence.sentence.text,
                OBIE + "page": Literal(page) if page else None,
                PROV + "wasAttributedTo": speaker,
                PROV + "wasDerivedFrom": self.document,
                OA + "hasBody": fact,
                OA + "hasTarget": target,
                OA + "hasSelector": position,
            },
        )
        if span not in self.spans:
            self.spans.add(span)
            source: _Values = {OA + "hasSource": self.document, OA + "hasSelector": [position, quote]}
            yield from _about(target, {TYPE: _term(OA + "SpecificResource"), **source})
            ends = {OA + "start": Literal(span.start), OA + "end": Literal(span.end)}
            yield from _about(position, {TYPE: _term(OA + "TextPositionSelector"), **ends})
            yield from _about(quote, {TYPE: _term(OA + "TextQuoteSelector"), OA + "exact": span.text})

    def reasoning(self, statements: Mapping[Finding, NamedNode]) -> Iterator[Triple]:
        for finding, statement in statements.items():
            yield from _about(
                statement, {OBIE + "entailedBy": [*map(statements.get, getattr(finding, "premises", ()))]}
            )
        for contradiction in self.found.contradictions:
            between: list[_Object] = [*map(statements.get, contradiction.facts)]
            node = NamedNode(f"{self.document.value}:x{digest_of(contradiction.reason, *map(str, between))[:12]}")
            said: _Values = {RDFS + "comment": contradiction.reason, OBIE + "between": between}
            yield from _about(node, {TYPE: _term(OBIE + "Contradiction"), **said})


def _heading(node: Node) -> _Values:
    if node.kind == "document":
        return {TYPE: _term(PROV + "Entity"), LABEL: node.name, OBIE + "date": node.date}
    if node.kind == "incident":
        sources = Literal(node.sources) if node.sources else None
        told = {RDFS + "comment": node.name, OBIE + "date": node.date, OBIE + "sources": sources}
        return {TYPE: _term(OBIE + "Incident"), **told}
    if node.kind == "event":
        return {OBIE + "action": node.action}
    place = node.place or Place("", None)
    where = {GEO + "lat": place.latitude, GEO + "long": place.longitude}
    return {
        TYPE: _term(OBIE + "Profile") if node.space == "profile" else None,
        LABEL: node.name,
        OBIE + "link": node.link,
        OWL + "sameAs": NamedNode(place.iri) if place.iri else None,
        OBIE + "country": place.country,
        OBIE + "region": place.region,
        **{predicate: Literal(degrees) for predicate, degrees in where.items() if degrees is not None},
    }


def _valued(value: Value | None) -> _Values:
    if isinstance(value, Mapping):
        return {OBIE + key: Literal(part) for key, part in value.items()}
    return {RDF + "value": value}


def _about(subject: NamedNode, values: _Values) -> Iterator[Triple]:
    for predicate, given in values.items():
        for value in given if isinstance(given, list) else [given]:
            if value is not None:
                yield Triple(subject, _term(predicate), Literal(value) if isinstance(value, str) else value)

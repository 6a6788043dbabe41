"""Facts as RDF in the ontology's own IRIs. What the text denies or only imagines is described, never asserted."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import BinaryIO
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from obie.annotations import Annotations, Argument, Entity, Event, Filler, Mention, Place, Relation, Span, Template
from obie.exports.body import Body
from obie.ontology import Ontology
from obie.ontology.graph import OWL, RDF, RDFS, XSD
from obie.ontology.vocabularies import PREFIXES

OBIE, OA, PROV = PREFIXES["obie"], "http://www.w3.org/ns/oa#", "http://www.w3.org/ns/prov#"
GEO = "http://www.w3.org/2003/01/geo/wgs84_pos#"
_PREFIXES = {"geo": GEO, "owl": OWL, "obie": OBIE, "oa": OA, "prov": PROV, "rdf": RDF, "rdfs": RDFS, "xsd": XSD}
_TYPE = RDF + "type"

_Values = dict[str, NamedNode | Literal | str | None]
Fact = Mention | Relation | Event | Argument | Template | Filler


def write_turtle(body: Body, file: BinaryIO) -> None:
    triples = (triple for found in body.documents for triple in _Graph(found, body.ontology).triples())
    serialize(triples, file, RdfFormat.TURTLE, prefixes=_PREFIXES)


class _Graph:
    def __init__(self, found: Annotations, ontology: Ontology) -> None:
        self.found, self.ontology, self.claims = found, ontology, 0
        self.document = NamedNode(f"{OBIE}document:{quote(found.document.id, safe='')}")
        self.page_at = found.document.page_finder()
        self.things = {
            m.span: self.node(f"e{n}") for n, entity in enumerate(found.entities, 1) for m in entity.mentions
        }
        self.claimed: dict[Fact, NamedNode] = {}
        self.values = {mention.span: mention.value for mention in found.mentions}

    def node(self, name: str) -> NamedNode:
        return NamedNode(f"{self.document.value}#{name}")

    def triples(self) -> Iterator[Triple]:
        found = self.found
        yield from _about(
            self.document,
            {_TYPE: NamedNode(PROV + "Entity"), RDFS + "label": found.document.id, OBIE + "date": found.document.date},
        )
        for entity in found.entities:
            thing = self.things[entity.mentions[0].span]
            yield from _about(thing, {RDFS + "label": entity.name or None, **_identity(entity)})
            if entity.type and all(mention.type != entity.type for mention in entity.mentions):
                yield from _about(thing, {_TYPE: self.class_node(entity.type)})  # as the gazetteer has it
            for mention in (mention for mention in (*entity.mentions, *entity.entailed) if mention.type):
                yield from _about(thing, _valued(mention))
                realis = "negated" if mention.negated else "actual"
                yield from self.claim(thing, _TYPE, self.class_node(mention.type or ""), mention, mention.span, realis)
        for r in found.relations:
            subject = self.things.get(r.subject.span) or self.node(f"at{r.subject.span.start}")
            yield from _about(subject, {RDFS + "label": None if r.subject.span in self.things else r.subject.span.text})
            yield from self.link(subject, r.type, r, r.object.span, r.realis)
        for number, event in enumerate(found.events, 1):
            node = self.node(f"v{number}")
            yield from self.claim(node, _TYPE, self.class_node(event.type), event, event.trigger, event.realis)
            source = self.things.get(event.source.span, event.source.span.text) if event.source else None
            yield from _about(node, {OBIE + "action": event.action, OBIE + "source": source})
            yield from (t for a in event.arguments for t in self.link(node, a.role, a, a.filler.span, event.realis))
        for number, incident in enumerate(found.templates, 1):
            node = self.node(f"i{number}")
            yield from _about(
                node,
                {_TYPE: NamedNode(OBIE + "Incident"), RDFS + "comment": incident.summary, OBIE + "date": incident.date},
            )
            yield from self.claim(node, _TYPE, self.class_node(incident.type), incident, None, incident.realis)
            yield from (t for f in incident.fillers for t in self.link(node, f.role, f, f.span, incident.realis))
        yield from self.reasoning()

    def reasoning(self) -> Iterator[Triple]:
        for fact, claim in self.claimed.items():
            for premise in getattr(fact, "premises", ()):
                yield from _about(claim, {OBIE + "entailedBy": self.claimed.get(premise)})
        for number, contradiction in enumerate(self.found.contradictions, 1):
            node = self.node(f"x{number}")
            yield from _about(node, {_TYPE: NamedNode(OBIE + "Contradiction"), RDFS + "comment": contradiction.reason})
            yield from (
                t for fact in contradiction.facts for t in _about(node, {OBIE + "between": self.claimed.get(fact)})
            )

    def class_node(self, name: str) -> NamedNode:
        return NamedNode(self.ontology.classes[name].iri)

    def literal(self, span: Span) -> Literal:
        """A time's value, or else the words."""
        value = self.values.get(span)
        return Literal(value if isinstance(value, str) else span.text)

    def link(self, subject: NamedNode, name: str, fact: Fact, span: Span, realis: str) -> Iterator[Triple]:
        term = self.ontology.properties[name]
        object_ = (
            self.literal(span) if term.datatype else self.things.get(span) or self.node(f"at{span.start}-{span.end}")
        )
        if isinstance(object_, NamedNode) and span not in self.things:
            yield from _about(object_, {RDFS + "label": span.text})
        yield from self.claim(subject, term.iri, object_, fact, span, realis)

    def claim(
        self,
        subject: NamedNode,
        predicate: str,
        object_: NamedNode | Literal,
        fact: Fact,
        span: Span | None,
        realis: str,
    ) -> Iterator[Triple]:
        if realis == "actual":
            yield Triple(subject, NamedNode(predicate), object_)
        self.claims += 1
        self.claimed[fact] = self.node(f"c{self.claims}")
        claim, selector, sentence = self.node(f"c{self.claims}"), self.node(f"s{self.claims}"), fact.evidence.sentence
        stated = {RDF + "subject": subject, RDF + "predicate": NamedNode(predicate), RDF + "object": object_}
        support: _Values = {
            OBIE + "confidence": Literal(round(fact.confidence, 3)),
            OBIE + "origin": fact.evidence.origin,
        }
        source: _Values = {
            PROV + "wasDerivedFrom": self.document,
            OBIE + "sentence": sentence.text,
            OBIE + "page": Literal(page) if (page := self.page_at(sentence.start)) else None,
            OA + "hasSelector": selector,
        }
        yield from _about(
            claim, {_TYPE: NamedNode(RDF + "Statement"), **stated, OBIE + "realis": realis, **support, **source}
        )
        ends = {OA + "start": Literal((span or sentence).start), OA + "end": Literal((span or sentence).end)}
        yield from _about(selector, {_TYPE: NamedNode(OA + "TextPositionSelector"), **ends})


def _identity(entity: Entity) -> _Values:
    place = entity.place or Place("", None)
    where = {GEO + "lat": place.latitude, GEO + "long": place.longitude}
    return {
        OBIE + "link": entity.link,
        OWL + "sameAs": NamedNode(place.iri) if place.iri else None,
        OBIE + "country": place.country,
        OBIE + "region": place.region,
        **{predicate: Literal(degrees) for predicate, degrees in where.items() if degrees is not None},
    }


def _valued(mention: Mention) -> _Values:
    if isinstance(mention.value, Mapping):
        return {OBIE + key: Literal(part) for key, part in mention.value.items()}
    return {RDF + "value": mention.value}


def _about(subject: NamedNode, values: _Values) -> Iterator[Triple]:
    for predicate, value in values.items():
        if value is not None:
            yield Triple(subject, NamedNode(predicate), Literal(value) if isinstance(value, str) else value)

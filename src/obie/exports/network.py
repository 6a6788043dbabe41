"""The facts as a property graph, and that as GraphML or as the files that Neo4j imports."""

from __future__ import annotations

import codecs
import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import IO, BinaryIO, NamedTuple

from lxml import etree

from obie.exports.body import Body
from obie.exports.characters import legible
from obie.exports.claims import VALUE, claims_in
from obie.exports.incidents import NUMERIC, amount_part, place_part, role_parts
from obie.exports.ledger import Entry, Ledger, Source, ledger_of
from obie.exports.targets import Create
from obie.ontology import Ontology

GRAPHML = "http://graphml.graphdrawing.org/xmlns"
MENTIONED = "mentionedIn"
_MOST_SOURCES = 100  # on one edge
_SUPPORT = {"realis": "string", "confidence": "double", "documents": "int"}
_NODE_KEYS = {
    **dict.fromkeys(("label", "kind", "type", "date", "action", "link", "country"), "string"),
    "latitude": "double",
    "longitude": "double",
    **_SUPPORT,
}
EDGE_KEYS = {"label": "string", "kind": "string", **_SUPPORT, "sentence": "string", "sources": "string"}
_KINDS = ("entity", "incident", "event", "document")

Data = Mapping[str, object]


class Edge(NamedTuple):
    source: str
    target: str
    data: Data


class PropertyGraph:
    """Attributes and roles that hold values are properties of their node. Other links are edges."""

    def __init__(self, ledger: Ledger, ontology: Ontology) -> None:
        self._ledger, self._values = ledger, {}
        self.node_keys = dict(_NODE_KEYS)
        """The type of each property, as GraphML and Neo4j both name it."""
        for term in map(ontology.properties.__getitem__, ledger.terms(VALUE)):
            for part in (*role_parts(term, ontology), *["text"] * (term.datatype in NUMERIC)):
                key = re.sub(r"\W", "_", f"{term.name} {part}".strip())
                while key in self.node_keys or key == "id":
                    key += "_value"
                self._values[key] = term, part
                self.node_keys[key] = "double" if term.datatype in NUMERIC and not part else "string"

    def nodes(self) -> Iterator[tuple[str, Data]]:
        return ((entry.node.iri, _present(self._data(entry))) for entry in self._ledger.entries(*_KINDS))

    def edges(self) -> Iterator[Edge]:
        for entry in self._ledger.entries(*_KINDS):
            node, kind = entry.node, "relation" if entry.node.kind == "entity" else "role"
            for fact in entry.facts:
                if fact.object:
                    data = _edge(qualified(fact.term, fact.realis), kind, fact.realis, fact.sources)
                    yield Edge(node.iri, fact.object.iri, data)
            mentions: dict[str, list[Source]] = {}
            for source in entry.sources:
                mentions.setdefault(source.document.iri, []).append(source)
            yield from (Edge(node.iri, iri, _edge(MENTIONED, "mention", None, own)) for iri, own in mentions.items())

    def _data(self, entry: Entry) -> Data:
        node, best = entry.node, entry.best
        data: dict[str, object] = {"label": node.name, "kind": node.kind, "date": node.date}
        if node.kind == "document":
            return data
        data |= {"type": node.type and qualified(node.type, node.realis), "realis": node.realis, "action": node.action}
        data |= {"link": node.link, "confidence": best and best.confidence, "documents": len(entry.documents) or None}
        data |= {part: place_part([node.place], part) for part in ("country", "latitude", "longitude")}
        for key, (term, part) in self._values.items():
            texts = dict.fromkeys(fact.text for fact in entry.standing(term.name))
            is_figure = term.datatype in NUMERIC and part != "text"
            data[key] = amount_part(entry.amount(term.name), part) if is_figure else "; ".join(texts)
        return data


def qualified(term: str, realis: str) -> str:
    """A query for a class or a link must not find what was denied or only imagined."""
    return term if realis == "actual" else f"{realis}_{term}"


def _edge(label: str, kind: str, realis: str | None, sources: Sequence[Source]) -> Data:
    surest = sorted(sources, key=lambda source: -source.confidence)[:_MOST_SOURCES]
    places = [{"document": s.document.name, "start": s.start, "end": s.end, "text": s.text} for s in surest]
    support = {"confidence": surest[0].confidence, "documents": len({source.document.iri for source in sources})}
    evidence = {"sentence": " ".join(surest[0].sentence.split()), "sources": json.dumps(places)}
    return _present({"label": label, "kind": kind, "realis": realis, **support, **evidence})


def _present(data: Data) -> Data:
    return {key: value for key, value in data.items() if value not in (None, "")}


def write_graphml(body: Body, file: BinaryIO) -> None:
    with ledger_of(claims_in(body)) as ledger, etree.xmlfile(file, encoding="utf-8") as xml:
        network = PropertyGraph(ledger, body.ontology)
        keys = {"node": network.node_keys, "edge": EDGE_KEYS}
        ids = {(of, name): f"{of[0]}{number}" for of in keys for number, name in enumerate(keys[of])}

        def write(tag: str, attributes: dict[str, str], data: Data) -> None:
            element = etree.Element(tag, attributes)
            for name, value in data.items():
                etree.SubElement(element, "data", key=ids[tag, name]).text = legible(str(value))
            xml.write(element, "\n")

        xml.write_declaration()
        with xml.element("graphml", xmlns=GRAPHML):
            for (of, name), id_ in ids.items():
                write("key", {"id": id_, "for": of, "attr.name": name, "attr.type": keys[of][name]}, {})
            with xml.element("graph", edgedefault="directed"):
                for iri, data in network.nodes():
                    write("node", {"id": iri}, data)
                for number, (source, target, data) in enumerate(network.edges()):
                    write("edge", {"id": f"link{number}", "source": source, "target": target}, data)


def write_neo4j(body: Body, create: Create) -> None:
    """For `neo4j-admin database import`, with its default options."""

    def labels(data: Data) -> str:
        name = str(data.get("type", ""))
        classes = body.ontology.lineage(name) if name in body.ontology.classes else filter(None, [name])
        return ";".join([f"Obie{str(data['kind']).title()}", *(name.replace(";", "_") for name in classes)])

    with ledger_of(claims_in(body)) as ledger:
        network = PropertyGraph(ledger, body.ontology)
        with create("nodes.csv") as file:
            rows = ((iri, labels(data), *map(data.get, network.node_keys)) for iri, data in network.nodes())
            _write_csv(("id:ID", ":LABEL", *map(":".join, network.node_keys.items())), rows, file)
        with create("relationships.csv") as file:
            _, *keys = EDGE_KEYS.items()
            links = ((source, target, *map(data.get, EDGE_KEYS)) for source, target, data in network.edges())
            _write_csv((":START_ID", ":END_ID", ":TYPE", *map(":".join, keys)), links, file)


def _write_csv(header: Sequence[str], rows: Iterable[Sequence[object]], file: IO[bytes]) -> None:
    def cell(value: object) -> object:  # The importer refuses a field of several lines.
        return " ".join(value.splitlines()) if isinstance(value, str) else value

    writer = csv.writer(codecs.getwriter("utf-8")(file), lineterminator="\n")
    writer.writerows(map(cell, row) for row in chain([header], rows))

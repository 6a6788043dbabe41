"""Reads each export back with the library that its users have, and makes annotations to export."""

import csv
import io
import json
import zipfile

import lxml.html
import networkx
import openpyxl
import rdflib
from hypothesis import strategies as st
from lxml import etree
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from obie import Document, exports
from obie.annotations import Annotations, Argument, Entity, Event, Evidence, Mention, Relation, Span
from obie.ontology.sketch import read_sketch

# With no class of people, organisations or places, nothing needs the encoder.
ONTOLOGY = """
classes:
  Ship:
  Cargo: {synonyms: [grain, coal]}
  Dock: {synonyms: [pier, jetty]}
events:
  Collision:
    roles: {ship: Ship, dock: Dock, injured: integer, date: date}
relations:
  carries: {domain: Ship, range: Cargo}
"""
RULES = """
- {event: Collision, pattern: "<ship is Ship> rammed <dock is Dock>"}
- {event: Collision, pattern: "collision injured <injured>"}
- {relation: carries, pattern: "<subject is Ship> carried <object is Cargo>"}
"""
SEEDS = {"Ship": ["Marigold", "Petrel", "Osprey"]}
SHIPS = read_sketch(ONTOLOGY, "ships.yaml")
OA = rdflib.Namespace("http://www.w3.org/ns/oa#")
_AWKWARD = [
    "😀",
    "e\u0301",
    "\r\n",
    "\n",
    "\r",
    "\ufeff",
    " ",
    "  ",
    "\t",
    "<&>",
    '"',
    "\\",
    "=",
    "\u2028",
    "word ",
    ". ",
]


@st.composite
def annotations(draw):
    """A ship, a trigger, a dock and a cargo, each after some awkward characters."""
    text, spans = "The ", []
    for words in (draw(st.sampled_from(["Marigold", "Zoë 😀\r\nB"])), "rammed", "pier", "grain"):
        text += "".join(draw(st.lists(st.sampled_from(_AWKWARD), max_size=4)))
        spans.append(Span(len(text), len(text) + len(words), words))
        text += words
    evidence = Evidence(Span(0, len(text), text), "a test")
    ship, dock, cargo = (Mention(spans[n], t, 0.9, evidence) for n, t in ((0, "Ship"), (2, "Dock"), (3, "Cargo")))
    arguments = Argument("ship", ship, 0.9, evidence), Argument("dock", dock, 0.9, evidence)
    return Annotations(
        Document("d", text),
        (ship, dock, cargo),
        tuple(Entity(m.span.text, m.type, (m,)) for m in (ship, dock, cargo)),
        (Relation("carries", ship, cargo, 0.9, evidence),),
        (Event("Collision", spans[1], arguments, "hypothetical", 0.9, evidence),),
    )


def written(documents, format, ontology=SHIPS):
    exports.write(documents, ontology, format, file := io.BytesIO())
    return file.getvalue()


def exported(project, format, *inputs):
    project.export(file := io.BytesIO(), *inputs, format=format)
    return file.getvalue()


def files(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def sheets(content):
    tables = {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(content))}
    return {name: [dict(zip(table[0], row, strict=True)) for row in table[1:]] for name, table in tables.items()}


def graph(content, format="turtle"):
    return rdflib.Graph().parse(data=content, format={"jsonld": "json-ld"}.get(format, format))


def network(content):
    return networkx.read_graphml(io.BytesIO(content), force_multigraph=True)


def docs(content):
    return list(DocBin(store_user_data=True).from_bytes(content).get_docs(Vocab()))


def readable(content, format):
    """All the text that an export holds."""
    if content.startswith(b"PK"):
        return b"".join(files(content).values()).decode()
    return repr([(doc.text, doc.user_data) for doc in docs(content)]) if format == "docbin" else content.decode()


def offsets(content, format):
    """Each span that an export gives by its offsets."""
    match format:
        case "jsonl":
            items = json.loads(content)["mentions"]
        case "csv":
            items = rows(content)
        case "tables":
            items = rows(files(content)["evidence.csv"])
        case "xlsx":
            items = sheets(content)["evidence"]
        case "turtle" | "jsonld":
            read = graph(content, format)
            items = [{"start": start, "end": read.value(at, OA.end)} for at, start in read.subject_objects(OA.start)]
        case "graphml":
            items = [item for *_, sources in network(content).edges(data="sources") for item in json.loads(sources)]
        case "neo4j":
            items = [
                item for row in rows(files(content)["relationships.csv"]) for item in json.loads(row["sources:string"])
            ]
        case "xml":
            items = [element.attrib for element in etree.fromstring(content).iter("mention")]
        case "docbin":
            items = [{"start": span.start_char, "end": span.end_char} for span in docs(content)[0].ents]
        case "prodigy":
            task = json.loads(content)
            ends = ((task["tokens"][span["token_start"]], task["tokens"][span["token_end"]]) for span in task["spans"])
            items = [{"start": first["start"], "end": last["end"]} for first, last in ends]
        case "label-studio":
            items = [item["value"] for item in json.loads(content)[0]["predictions"][0]["result"] if "value" in item]
    return {(int(item["start"]), int(item["end"])) for item in items}


def page(content):
    return lxml.html.fromstring(content.decode())

import io
import json
from dataclasses import replace

import openpyxl
import pytest
import rdflib
from exported import (
    OA,
    ONTOLOGY,
    RULES,
    SEEDS,
    annotations,
    exported,
    files,
    graph,
    network,
    offsets,
    page,
    readable,
    rows,
    sheets,
    written,
)
from hypothesis import find, given, settings
from lxml import etree
from rdflib.compare import isomorphic

from obie import Document, ObieError
from obie.annotations import Annotations, Evidence, Filler, Mention, Span, Template
from obie.exports import FORMATS, report
from obie.exports import sheets as workbook
from obie.exports.characters import distinct_name

TEXTS = {
    "a/1 #é": "😀 The Marigold rammed a pier. The collision injured 12 people.\x0c The Marigold carried grain.",
    "=1+1": "=\n\nThe Petrel never rammed the jetty.\n\n<script>alert(1)</script>\x01",
    "A/1 #É": "The Osprey did not carry coal. The Osprey may ram the pier.",
}
pytestmark = pytest.mark.filterwarnings("ignore:ConjunctiveGraph")  # rdflib warns of its own parser.
OWN = rdflib.Namespace("urn:ontology:")
OBIE = rdflib.Namespace("urn:obie:")
WITH_TEXT = [name for name in FORMATS if name not in ("incidents", "label-studio-config")]


@pytest.fixture
def ships(make_project):
    project = make_project(ONTOLOGY, RULES, SEEDS)
    project.add(*(Document(id_, text, "2024-05-01") for id_, text in TEXTS.items()))
    return project


def test_every_format_holds_every_document_until_it_is_removed(ships):
    for format in WITH_TEXT:
        assert all(name in readable(exported(ships, format), format) for name in SEEDS["Ship"]), format
    ships.remove("=1+1")
    for format in WITH_TEXT:
        text = readable(exported(ships, format), format)
        assert "Marigold" in text and "Petrel" not in text and "jetty" not in text, format


def test_an_empty_project_gives_files_that_can_be_read(make_project):
    project = make_project(ONTOLOGY)
    content = {format: exported(project, format) for format in FORMATS}
    assert len(graph(content["jsonld"], "jsonld")) == len(network(content["graphml"])) == 0
    assert sheets(content["xlsx"])["documents"] == json.loads(content["label-studio"]) == []
    assert len(etree.fromstring(content["inline-xml"])) == 0
    blank = {format: written([Annotations(Document("a", ""))], format) for format in FORMATS}
    assert json.loads(blank["prodigy"])["tokens"] == [] and blank["conll"] == b""


@pytest.mark.parametrize(
    "format",
    [
        "jsonl",
        "csv",
        "tables",
        "xlsx",
        "turtle",
        "jsonld",
        "graphml",
        "neo4j",
        "xml",
        "docbin",
        "prodigy",
        "label-studio",
    ],
)
@settings(max_examples=5)
@given(found=annotations())
def test_offsets_never_drift(format, found):
    assert offsets(written([found], format), format) >= {(m.span.start, m.span.end) for m in found.mentions}


@settings(max_examples=25)
@given(annotations())
def test_xml_and_the_report_keep_the_text_and_mark_its_words(found):
    words = [mention.span.text for mention in found.mentions]
    assert etree.fromstring(written([found], "xml")).findtext("document/text") == found.document.text
    inline = etree.fromstring(written([found], "inline-xml")).find("document/text")
    assert "".join(inline.itertext()) == found.document.text
    assert [mention.text for mention in inline.iter("mention")] == words
    marks = page(written([found], "html")).xpath("//div[@class='text']/mark[@title!='Collision']")
    assert [mark.text.split() for mark in marks] == [name.split() for name in words]


def test_inline_xml_nests_spans_and_gives_offsets_to_one_that_crosses():
    found = find(annotations(), lambda _: True)
    text, evidence = found.document.text, found.mentions[0].evidence
    more = [Mention(Span(start, end, text[start:end]), "Cargo", 1, evidence) for start, end in ((0, 12), (8, 14))]
    document = etree.fromstring(written([replace(found, mentions=(*found.mentions, *more))], "inline-xml"))[0]
    assert document.findtext("text/mention/mention") == "Marigold"
    assert [(mention.get("start"), mention.get("end")) for mention in document.findall("mention")] == [("8", "14")]


def test_a_workbook_has_a_table_for_each_type_of_event_and_no_formula(ships):
    content = exported(ships, "xlsx")
    tables = sheets(content)
    [collision] = tables["Collision"]
    assert (collision["ship"], collision["dock"], collision["injured"]) == ("Marigold", "pier", 12)
    assert {row["realis"] for row in tables["Collision (other)"]} == {"negated", "hypothetical"}
    assert {row["document"] for row in tables["documents"]} == set(TEXTS)
    cells = [cell for sheet in openpyxl.load_workbook(io.BytesIO(content)) for row in sheet for cell in row]
    assert {cell.data_type for cell in cells if str(cell.value).startswith("=")} == {"s"}


def test_the_csv_tables_are_those_of_the_workbook_and_have_no_formula(ships):
    tables = {name: rows(content) for name, content in files(exported(ships, "tables")).items()}
    assert {name: len(table) for name, table in tables.items()} == {
        f"{name}.csv": len(table) for name, table in sheets(exported(ships, "xlsx")).items()
    }
    assert not any(cell.startswith("=") for table in tables.values() for row in table for cell in row.values())


def test_a_table_too_long_for_a_sheet_goes_on_in_the_next(ships, monkeypatch):
    whole = sheets(exported(ships, "xlsx"))["evidence"]
    monkeypatch.setattr(workbook, "ROW_LIMIT", 9)
    parts = [table for name, table in sheets(exported(ships, "xlsx")).items() if name.startswith("evidence")]
    assert max(map(len, parts)) == 8
    assert [row for part in parts for row in part] == whole


def test_names_of_files_and_sheets_are_safe_and_distinct():
    taken = set()
    names = [distinct_name(name, taken, 8) for name in ("../x", "a", "A", "a", "nul", "", "x" * 20, "x" * 21)]
    assert len({name.lower() for name in names}) == 8
    assert all(0 < len(name) <= 8 and "/" not in name and name[0] != "." and name != "nul" for name in names)


def test_turtle_and_json_ld_are_one_graph_with_web_annotations_as_evidence(ships):
    turtle = graph(exported(ships, "turtle"))
    assert isomorphic(turtle, graph(exported(ships, "jsonld"), "jsonld"))
    assert len(list(turtle.subjects(rdflib.RDF.type, OWN.Collision))) == 1
    assert [str(turtle.value(cargo, rdflib.RDFS.label)) for cargo in turtle.objects(None, OWN.carries)] == ["grain"]
    query = """SELECT ?id ?start ?end ?exact { [] a oa:Annotation; oa:hasBody/a obie:Fact; oa:hasTarget ?target.
        ?target oa:hasSource/rdfs:label ?id; oa:hasSelector [oa:start ?start; oa:end ?end], [oa:exact ?exact] }"""
    quotes = list(turtle.query(query, initNs={"oa": OA, "obie": OBIE, "rdfs": rdflib.RDFS}))
    assert {str(id_) for id_, *_ in quotes} == set(TEXTS)
    assert all(TEXTS[str(id_)][int(start) : int(end)] == str(exact) for id_, start, end, exact in quotes)


def test_the_knowledge_base_is_one_body_in_which_the_latest_figure_stands(make_project):
    project = make_project(ONTOLOGY, RULES, SEEDS)
    first = "The Marigold rammed a pier on 3 May 2024. The collision injured 12 people. The Marigold carried grain."
    later = "The Marigold rammed the old pier on 3 May 2024. That collision injured 15. The Marigold carried grain too."
    project.add(Document("first", first, "2024-05-03"), Document("later", later, "2024-05-05"))
    [ship], [incident] = project.knowledge().profiles(type="Ship"), project.knowledge().incidents()

    tables = sheets(exported(project, "xlsx"))
    assert [(row["id"], row["injured"], row["documents"]) for row in tables["Collision"]] == [(incident.id, 15, 2)]
    assert [(row["subject id"], row["found in"]) for row in tables["relations"]] == [(ship.id, "first; later")]
    assert {row["incident identity"] for row in rows(exported(project, "incidents"))} == {incident.id}
    assert {ship.id, incident.id} < {row["identity"] for row in rows(exported(project, "csv"))}

    turtle = graph(exported(project, "turtle"))
    assert list(turtle.subjects(rdflib.RDF.type, OWN.Ship)) == [OBIE[f"profile:{ship.id}"]]
    assert list(turtle.subject_objects(OWN.injured)) == [(OBIE[f"incident:{incident.id}"], rdflib.Literal("15"))]
    assert {int(turtle.value(s, OBIE.number)) for s in turtle.subjects(rdflib.RDF.predicate, OWN.injured)} == {12, 15}
    [fact] = {turtle.value(statement, OA.hasBody) for statement in turtle.subjects(rdflib.RDF.predicate, OWN.carries)}
    assert len(list(turtle.objects(fact, rdflib.PROV.hadPrimarySource))) == 2

    edges = network(exported(project, "graphml")).edges(data=True)
    assert [edge["documents"] for *_, edge in edges if edge["label"] in ("ship", "carries")] == [2, 2]
    assert page(exported(project, "html")).xpath("//dd/s/text()") == ["12"]


def test_a_role_that_an_event_fills_leads_to_that_event(make_project):
    ontology = "events: {Crash: {synonyms: crash}, Inquiry: {roles: {topic: Crash}}}"
    project = make_project(ontology, "- {event: Inquiry, pattern: investigated <topic is Crash>}")
    turtle = graph(exported(project, "turtle", Document("a", "They investigated the crash.")))
    assert list(turtle.objects(None, OWN.topic)) == list(turtle.subjects(rdflib.RDF.type, OWN.Crash)) != []


@pytest.mark.parametrize(("words", "number"), [("44", 44), ("many", None)])
def test_a_figure_that_is_no_amount_is_not_lost(words, number):
    span = Span(0, len(words), words)
    evidence = Evidence(span, "a test")
    incident = Template("Collision", (Filler("injured", (words,), span, 1, evidence),), 1, evidence)
    found = [Annotations(Document("d", words), templates=(incident,))]
    assert sheets(written(found, "xlsx"))["Collision"][0]["injured"] == (number or words)
    [node] = (node for _, node in network(written(found, "graphml")).nodes(data=True) if node["kind"] == "incident")
    assert (node.get("injured"), node["injured_text"]) == (number, words)


def test_two_inputs_of_one_id_share_no_iri(ships):
    def nodes(text):
        return set(graph(exported(ships, "turtle", Document("news", text))).subjects())

    assert nodes("The Petrel rammed a pier.").isdisjoint(nodes("The Osprey rammed a pier."))


def test_graphml_keeps_what_was_denied_apart(ships):
    read = network(exported(ships, "graphml"))
    links = {(label, read.nodes[end]["label"]) for _, end, label in read.edges(data="label") if label != "mentionedIn"}
    assert {end for label, end in links if label in ("ship", "carries")} == {"Marigold", "grain"}
    assert {("negated_carries", "coal"), ("hypothetical_ship", "Osprey")} < links
    assert [node["injured"] for _, node in read.nodes(data=True) if node.get("type") == "Collision"] == [12]


def test_neo4js_files_keep_its_importers_rules(ships):
    content = files(exported(ships, "neo4j"))
    nodes, links = rows(content["nodes.csv"]), rows(content["relationships.csv"])
    ids = {node["id:ID"] for node in nodes}
    assert len(ids) == len(nodes) == content["nodes.csv"].count(b"\n") - 1
    assert links and all({link[":START_ID"], link[":END_ID"]} <= ids and link[":TYPE"] for link in links)
    [collision] = (node for node in nodes if "Collision" in node[":LABEL"].split(";"))
    assert float(collision["injured:double"]) == 12


def test_the_report_loads_nothing_and_its_links_lead_somewhere(ships):
    read = page(exported(ships, "html"))
    assert read.xpath("//script | //link | //*[@src]") == []
    assert {link.removeprefix("#") for link in read.xpath("//@href")} <= set(read.xpath("//@id"))
    assert "<script>alert(1)</script>" in read.text_content()
    [card] = read.xpath("//section[@id='Incidents']//article")
    assert {"Marigold", "rammed", "pier"} <= set(card.xpath(".//blockquote/mark/text()"))


def test_a_long_report_says_what_it_leaves_out(ships, monkeypatch):
    monkeypatch.setattr(report, "MOST_ROWS", 1)
    assert "1 of 3 are shown" in page(exported(ships, "html")).text_content()


def test_several_files_go_into_a_new_folder_and_never_over_others(ships, tmp_path):
    ships.export(tmp_path / "labels", format="brat")
    assert len(list((tmp_path / "labels").glob("*.ann"))) == 3
    with pytest.raises(ObieError, match="new or empty folder"):
        ships.export(tmp_path / "labels", format="brat")
    with pytest.raises(ObieError, match="--format"):
        ships.export(tmp_path / "labels.zip")


def test_a_files_suffix_chooses_the_format(ships, tmp_path):
    ships.export(tmp_path / "facts.XLSX")
    assert "Collision" in sheets((tmp_path / "facts.XLSX").read_bytes())

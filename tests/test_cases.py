"""Faults that are common in extraction tools, in the forms that no other test meets."""

import json
import random
from importlib.resources import files
from urllib.parse import quote

import pytest
from exported import ONTOLOGY, RULES, SEEDS, exported, rows
from playwright.sync_api import sync_playwright
from pyoxigraph import RdfFormat, parse, serialize
from test_ontology import TURTLE
from test_workbench import CHROMIUM

from obie import Document
from obie.ontology import read_ontology

OWL = "http://www.w3.org/2002/07/owl#"
AWKWARD = "\ufeff👩‍🚒 Cafe\u0301 news:\r\n\r\n"


def test_a_seeded_code_is_found_at_each_place_and_not_inside_a_longer_one(make_project):
    project = make_project("classes: {Part: }", seeds={"Part": ["K-42"]})
    found = project.extract_text("K-42 replaces K-42b; see K-42.")
    assert [(mention.span.start, mention.span.end) for mention in found.mentions if mention.type] == [(0, 4), (25, 29)]


def test_offsets_of_a_saved_file_hold_in_its_stored_text(make_project, tmp_path):
    (file := tmp_path / "a.txt").write_bytes(f"{AWKWARD}The Petrel sailed.".encode())
    (project := make_project(ONTOLOGY, seeds=SEEDS)).add(file)
    record = json.loads(exported(project, "jsonl"))
    assert [record["text"][m["start"] : m["end"]] for m in record["mentions"] if "type" in m] == ["Petrel"]


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed.")
def test_a_browser_slices_and_selects_at_pythons_offsets():
    text, module = f"{AWKWARD}Ilse Quarnby spoke.", files("obie.server").joinpath("pages/lib/offsets.js").read_text()
    name = {"start": text.index("Ilse"), "end": text.index(" spoke")}
    script = """async ([module, text, name]) => {
        const { spanOf, within, selectedIn } = await import(module);
        const node = document.body.appendChild(new Text(text));
        getSelection().setBaseAndExtent(node, text.indexOf("Ilse"), node, text.indexOf(" spoke"));
        return [within(spanOf(text), name).text, selectedIn(document.body, spanOf(text))];
    }"""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"]).new_page()
        assert page.evaluate(script, [f"data:text/javascript,{quote(module)}", text, name]) == ["Ilse Quarnby", name]


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_an_owl_files_statements_changes_nothing(tmp_path, seed):
    random.Random(seed).shuffle(statements := list(parse(TURTLE, RdfFormat.TURTLE)))
    (tmp_path / "one.ttl").write_text(TURTLE)
    (tmp_path / "other.nq").write_bytes(serialize(statements, format=RdfFormat.N_QUADS))
    assert read_ontology(tmp_path / "one.ttl").digest == read_ontology(tmp_path / "other.nq").digest


@pytest.mark.parametrize(
    "content",
    [
        "Ontology(Declaration(Class(<urn:a#Loner>)))",
        f'<Ontology xmlns="{OWL}"><Declaration><Class IRI="urn:a#Loner"/></Declaration></Ontology>',
        f'<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="{OWL}">'
        '<owl:Class rdf:about="urn:a#Loner"/></rdf:RDF>',
        json.dumps({"@id": "urn:a#Loner", "@type": f"{OWL}Class"}),
    ],
)
def test_a_class_with_no_parent_child_or_label_is_kept_in_every_syntax_of_owl(tmp_path, content):
    (tmp_path / "o.owl").write_text(content)
    assert list(read_ontology(tmp_path / "o.owl").classes) == ["Loner"]


def test_the_table_of_incidents_holds_every_document(make_project):
    project = make_project(ONTOLOGY, RULES, SEEDS)
    for ship in SEEDS["Ship"]:
        project.add(Document(ship, f"The {ship} rammed a pier."))
    assert sorted(row["document"] for row in rows(exported(project, "incidents"))) == sorted(SEEDS["Ship"])

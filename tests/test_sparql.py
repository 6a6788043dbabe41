import json
import socket
from pathlib import Path

import pytest
from exported import ONTOLOGY, RULES, SEEDS

from obie import Document, ObieError
from obie.exports import sparql

SHIPS = "SELECT ?name { ?collision a :Collision; :ship/rdfs:label ?name } ORDER BY ?name"


@pytest.fixture
def ships(make_project):
    project = make_project(ONTOLOGY, RULES, SEEDS)
    project.add(Document("a", "The Marigold rammed a pier."), Document("b", "The Petrel never rammed the jetty."))
    return project


def names(project):
    return [solution["name"] for solution in project.sparql(SHIPS)]


def test_each_form_of_query(ships):
    assert names(ships) == ["Marigold"]
    assert list(ships.sparql("SELECT (COUNT(*) AS ?n) ?none { ?ship a :Ship } GROUP BY ?none")) == [
        {"n": 2, "none": None}
    ]
    assert ships.sparql('ASK { [] obie:realis "negated" }')
    assert not ships.sparql('ASK { [] :dock/rdfs:label "jetty" }')
    [triple] = ships.sparql("CONSTRUCT { ?ship :hit ?name } { [] :ship ?ship; :dock/rdfs:label ?name }")
    assert (triple["predicate"], triple["object"]) == ("urn:ontology:hit", "pier")


def test_the_graph_is_built_again_only_after_a_change(ships, monkeypatch):
    builds, load = [], sparql._load
    monkeypatch.setattr(sparql, "_load", lambda *arguments: builds.append(load(*arguments)))
    assert names(ships) == names(ships) and len(builds) == 1
    ships.add(Document("c", "The Osprey rammed a pier."))
    assert names(ships) == ["Marigold", "Osprey"]
    ships.correct.merge("Osprey", "Marigold")
    assert len(set(names(ships))) == 1


def test_the_graph_goes_with_a_removed_or_replaced_document(ships):
    for change in (lambda: ships.remove("b"), lambda: ships.add(Document("a", "Calm seas."))):
        assert names(ships) == ["Marigold"]
        change()
        assert not (ships.folder / "cache" / "graph").exists()


def test_a_graph_is_not_kept_if_a_document_went_while_it_was_built(ships, monkeypatch):
    load = sparql._load

    def load_then_remove(*arguments):
        load(*arguments)
        monkeypatch.undo()
        ships.remove("a")

    monkeypatch.setattr(sparql, "_load", load_then_remove)
    assert names(ships) == []
    assert len(list((ships.folder / "cache" / "graph").iterdir())) == 1


def test_a_damaged_graph_is_built_again(ships):
    names(ships)
    next(ships.folder.glob("cache/graph/*/CURRENT")).write_text("damaged")
    assert names(ships) == ["Marigold"]


def test_nothing_is_changed_or_fetched(ships):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        address = f"<http://127.0.0.1:{server.getsockname()[1]}/>"
        refused = {
            f"SELECT * {{ SERVICE {address} {{ ?s ?p ?o }} }}": "SERVICE is not allowed",
            f"PREFIX x: {address} ASK {{ ?s ?p 1.sErViCe#note\nx:{{}} }}": "Not valid|not allowed",
            f"SELECT * FROM {address} {{ ?s ?p ?o }}": "FROM is not allowed",
            f"LOAD {address}": "cannot be changed",
            "DELETE WHERE { ?s ?p ?o }": "cannot be changed",
            "SELECT * { ?s foaf:name ?o }": 'line 1.*"foaf:" is not declared',
        }
        for query, message in refused.items():
            with pytest.raises(ObieError, match=message):
                ships.sparql(query, timeout=5)
        with pytest.raises(BlockingIOError):
            server.accept()
    harmless = 'SELECT ?service ?from { BIND("SERVICE <x> {" AS ?service) BIND(:from AS ?from) } # service'
    assert list(ships.sparql(harmless)) == [{"service": "SERVICE <x> {", "from": "urn:ontology:from"}]


def test_a_runaway_query_is_stopped(ships):
    endless = f"SELECT (COUNT(*) AS ?n) {{ {'. '.join(f'?s{n} ?p{n} ?o{n}' for n in range(8))} }}"
    with pytest.raises(ObieError, match="stopped after 1 seconds"):
        ships.sparql(endless, timeout=1)
    assert names(ships) == ["Marigold"]


def test_the_documented_query(make_project):
    page = (Path(__file__).parent.parent / "docs" / "rdf.md").read_text(encoding="utf-8")
    ontology = "classes: {Firm: }\nevents: {Takeover: {roles: {buyer: Firm, price: money}}}"
    project = make_project(ontology, "- {event: Takeover, pattern: <buyer> paid <price>}", {"Firm": ["Acme"]})
    project.add(Document("a", "Acme paid $5 million."))
    [solution] = project.sparql(page.split("```sparql")[1].split("```")[0])
    assert solution == {"buyer": "Acme", "price": 5_000_000, "unit": "USD", "sentence": "Acme paid $5 million."}


def test_the_command(ships, obie, tmp_path):
    (tmp_path / "ships.rq").write_text(SHIPS)
    results = json.loads(obie("sparql", ships.folder, "ships.rq", "--json").stdout)
    assert results["results"]["bindings"] == [{"name": {"type": "literal", "value": "Marigold"}}]

import csv
import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import RdfFormat, Store

from obie import Document, ObieError
from obie.records import from_record, to_record

TEXTS = {
    "a b/#1": '😀 Rebels bombed a bridge in Lima, "they" said.\u2028Maria Reyes works for Acme Inc.',
    "=2+2": "=Rebels did not bomb the school.",
    "c": "Soldiers may bomb the depot. No fever was seen.",
}


@pytest.fixture
def export(incidents, tmp_path):
    incidents.add(*(Document(id_, text) for id_, text in TEXTS.items()))

    def write(format, name="out"):
        incidents.export(tmp_path / name, format=format)
        return tmp_path / name

    return write


def test_json_lines_hold_every_document_and_every_fact_has_its_support(export):
    records = [json.loads(line) for line in gzip.decompress(export("jsonl", "o.gz").read_bytes()).decode().splitlines()]
    assert {record["id"]: record["text"] for record in records} == TEXTS
    for record in records:
        facts = [fact for layer in ("mentions", "relations", "events", "templates") for fact in record[layer]]
        assert facts and all(0 < fact["confidence"] <= 1 and fact["evidence"]["origin"] for fact in facts)


def test_csv_holds_every_document_with_true_offsets_and_no_formula(export):
    with export("csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["document"] for row in rows} == {"a b/#1", "'=2+2", "c"}
    assert not any(cell.startswith("=") for row in rows for cell in row.values())
    spans = [row for row in rows if row["start"] and row["document"] in TEXTS]
    assert spans and all(TEXTS[row["document"]][int(row["start"]) : int(row["end"])] == row["text"] for row in spans)


def test_turtle_asserts_only_what_happened(export):
    store = Store()
    store.load(path=export("turtle"), format=RdfFormat.TURTLE)
    prefixes = {"": "urn:ontology:", "obie": "urn:obie:", "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#"}

    def answers(where):
        return {row[0].value for row in store.query(f"SELECT ?x {{ {where} }}", prefixes=prefixes)}

    label = "<http://www.w3.org/2000/01/rdf-schema#label>"
    assert answers(f"?e a :Bombing ; :target/{label} ?x") == {"bridge"}
    assert answers("?x a :Symptom") == set()
    assert answers("?c rdf:object :Bombing ; obie:realis ?x") == {"actual", "negated", "hypothetical"}
    assert answers(f"?c <http://www.w3.org/ns/prov#wasDerivedFrom>/{label} ?x") == set(TEXTS)


def test_an_export_never_destroys_an_input_the_project_or_an_earlier_export(make_project, jsonl, tmp_path):
    project, file = make_project(on_fault=lambda fault: None), jsonl([{"id": "a", "text": "Fine."}])
    own = [project.folder / name for name in ("project.sqlite", "aliases.yaml", "earlier/1-ontology.yaml", "tuned/a")]
    for target in (file, *own):
        with pytest.raises(ObieError, match="would destroy"):
            project.export(target, file)
    project.export(file, tmp_path / "missing.txt")
    assert "Fine." in file.read_text()


def test_records_round_trip(incidents):
    words = ["Rebels", "bombed", "the bridge", "in Lima", "not", "Maria Reyes", "works for", "Acme Inc.", ".", "😀"]

    @given(st.lists(st.sampled_from(words), max_size=14))
    def check(chosen):
        record = json.loads(json.dumps(to_record(incidents.extract_text(" ".join(chosen)))))
        assert to_record(from_record(record)) == record

    check()

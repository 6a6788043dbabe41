import sqlite3
from contextlib import closing

import pytest
from reading import typed

from obie import Document, ObieError, Project
from obie.language import parser


def stored_bytes(project):
    return b"".join(file.read_bytes() for file in project.folder.rglob("*") if file.is_file())


def test_adding_again_changes_nothing_and_a_changed_file_replaces(incidents, tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text("A bomb exploded.")
    monkeypatch.chdir(tmp_path)
    assert incidents.add("a.txt") == {"added": 1}
    monkeypatch.chdir(incidents.folder)
    assert incidents.add("../a.txt") == {"unchanged": 1}
    (tmp_path / "a.txt").write_text("A gun was found.")
    assert incidents.add("../a.txt") == {"replaced": 1}
    assert [(found.document.id, typed(found)) for found in incidents.facts()] == [("a.txt", [("gun", "Gun")])]


def test_files_of_one_name_stay_apart(incidents, tmp_path, monkeypatch):
    for folder in ("one", "two"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.txt").write_text(f"Report {folder}.")
        monkeypatch.chdir(tmp_path / folder)
        incidents.add("a.txt")
    assert len(incidents.document_ids()) == 2


def test_an_id_from_another_file_replaces_only_when_asked(incidents, jsonl):
    incidents.add(jsonl([{"id": 1, "text": "First."}], "a.jsonl"))
    second = jsonl([{"id": 1, "text": "Second."}], "b.jsonl")
    with pytest.raises(ObieError, match=r"b.jsonl:1: .*a.jsonl.*--replace"):
        incidents.add(second)
    assert incidents.add(second, replace=True) == {"replaced": 1}


def test_bad_input_leaves_the_project_as_it_was(incidents, jsonl):
    with pytest.raises(ObieError, match=r"input.jsonl:2"):
        incidents.add(jsonl([{"id": "a", "text": "Fine."}, {"id": "b"}]))
    with pytest.raises(ObieError, match="holds no word"):
        incidents.seed("Bomb", "mine", " ")
    assert (incidents.document_ids(), incidents.seeds()) == ([], [])


def test_with_a_listener_the_rest_is_done(make_project, jsonl):
    faults = []
    project = make_project(on_fault=faults.append)
    project.add(jsonl([{"id": "b"}, {"id": "a", "text": "Fine."}]))
    assert (project.document_ids(), len(faults)) == (["a"], 1)


def test_a_document_that_breaks_extraction_is_named_and_the_rest_finish(make_project, monkeypatch):
    faults, parse = [], parser.parse_text
    project = make_project(on_fault=faults.append)
    monkeypatch.setattr(parser, "parse_text", lambda text, offset: parse(text) if text != "Bad." else [][0])
    found = project.extract(Document("a", "Bad."), Document("b", "Good."))
    assert ([f.document.id for f in found], [fault.place for fault in faults]) == (["b"], ["a"])


def test_only_what_is_out_of_date_is_read_and_nothing_is_parsed_twice(incidents, monkeypatch):
    incidents.add(Document("a", "They laid a mine."), Document("b", "It rained."))
    assert (incidents.update(), incidents.update()) == (2, 0)
    parsed, parse = [], parser.parse_text
    monkeypatch.setattr(parser, "parse_text", lambda text, offset: parsed.append(text) or parse(text, offset=offset))
    incidents.seed("Bomb", "mine")
    assert typed(next(incidents.facts())) == [("mine", "Bomb")]
    incidents.seed("bomb", "mine", withdraw=True)
    assert typed(next(incidents.facts())) == []
    (incidents.folder / "rules.yaml").write_text("- {mention: Weapon, pattern: laid <x>}")
    assert typed(next(incidents.facts())) == [("mine", "Weapon")]
    assert {"They laid a mine.", "It rained."}.isdisjoint(parsed)


def test_seeds_of_a_renamed_class_are_named(make_project):
    project = make_project("events: [Sinking]", seeds={"Sinking": ["sank"]})
    (project.folder / "ontology.yaml").write_text("events: [Foundering]")
    assert project.unused() == ["The seeds of Sinking are unused: the ontology has no such term."]


def test_the_log_keeps_who_said_what_and_when(incidents):
    incidents.seed("Bomb", "mine", "mine")
    incidents.seed("Bomb", "mine", withdraw=True)
    with closing(sqlite3.connect(incidents.folder / "project.sqlite")) as database:
        entries = database.execute("SELECT kind, author != '', time > '2020' FROM log").fetchall()
    assert entries == [("seed", 1, 1), ("withdrawn seed", 1, 1)]


def test_extracting_from_inputs_stores_nothing(incidents):
    assert incidents.domain  # It indexes the ontology.
    before = stored_bytes(incidents)
    assert len(list(incidents.extract(Document("a", "A bomb exploded.")))) == 1
    assert stored_bytes(incidents) == before


def test_stored_facts_equal_fresh_ones(incidents):
    document = Document(
        "a", "Rebels bombed a bridge in Lima. Maria Reyes works for Acme Inc.", "2020-01-02", {"k": [1]}
    )
    incidents.add(document)
    [stored], [fresh] = incidents.facts(), incidents.extract(document)
    assert stored.document == document
    assert [(t.type, t.slots, t.evidence) for t in stored.templates] == [
        (t.type, t.slots, t.evidence) for t in fresh.templates
    ]
    assert [(m.span, m.type) for m in stored.mentions] == [(m.span, m.type) for m in fresh.mentions]


def test_a_project_from_a_newer_version_is_refused(incidents):
    with closing(sqlite3.connect(incidents.folder / "project.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(ObieError, match=r"format 99.*Upgrade"):
        Project(incidents.folder)


def test_a_bad_ontology_creates_nothing_and_a_full_folder_is_not_touched(tmp_path):
    (tmp_path / "o.yaml").write_text("classes: {A: Missing}")
    with pytest.raises(ObieError, match=r"o.yaml:1"):
        Project.create(tmp_path / "new", tmp_path / "o.yaml")
    with pytest.raises(ObieError, match="not an empty folder"):
        Project.create(tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == ["o.yaml"]


@pytest.mark.parametrize(
    ("text", "words", "reason"),
    [
        ("The bomb squad came.", "bomb", 'only modifies "squad"'),
        ("The parcel exploded.", "parcel", '<weapon> must be Explosive, and "parcel" is not known to be'),
        ("They bombed.", "bombed", "finds no object phrase for <target>"),
        ("They saw a parcel.", "parcel", 'the parser reads it: NOUN; as object of "saw"'),
        ("It rained.", "rained", "No lexicon entry, name, rule or classifier proposes it"),
    ],
)
def test_explain_says_why_a_span_was_not_found(incidents, text, words, reason):
    assert any(reason in given for given in incidents.explain(Document("a", text), words).reasons)

import os
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading import typed

from obie import ObieError
from obie.annotations import Document, Zone
from obie.domain.learned import MENTION, Domain
from obie.domain.lexicon import build_lexicon
from obie.extraction.pipeline import extract
from obie.language.analysis import Analysis
from obie.language.parser import parse_text
from obie.language.pieces import Pieces, name_key
from obie.ontology import Ontology
from obie.progress import silent
from obie.records import from_record, to_record
from obie.store import terms
from obie.store.terms import TermLists

ONTOLOGY = """
classes:
  Aircraft: {synonyms: jet}
  Drug:
  Maker:
  Metal:
events:
  Crash: {roles: {craft: Aircraft}}
"""


@pytest.fixture
def listing(make_project):
    """Makes a project whose terms folder holds these files."""

    def make(**files):
        project = make_project(ONTOLOGY)
        (project.folder / "terms").mkdir()
        for name, text in files.items():
            (project.folder / "terms" / f"{name}.csv").write_text(text, encoding="utf-8")
        return project

    return make


def linked(found):
    return [(mention.span.text, mention.type, mention.link) for mention in found.mentions if mention.link]


def read(document, domain):
    return extract(document, [Analysis(document, parse_text(document.text), list)], domain)


def test_a_term_and_its_synonyms_keep_their_identifier(listing):
    project = listing(all="term,class,id,synonyms\naspirin,drug,D1,ASA|acetylsalicylic acid\n")
    found = project.extract_text("She took aspirin. Acetylsalicylic acid thins the blood.")
    assert linked(found) == [("aspirin", "Drug", "D1"), ("Acetylsalicylic acid", "Drug", "D1")]
    assert found.mentions[0].evidence.origin == 'listed term "aspirin" of Drug (all.csv:2)'
    record = to_record(found)
    assert [entity["link"] for entity in record["entities"]] == ["D1"]
    assert linked(from_record(record)) == linked(found)


def test_the_manuals_list(listing):
    page = (Path(__file__).parent.parent / "docs" / "terms.md").read_text(encoding="utf-8")
    found = listing(all=page.split("```")[1].removeprefix("csv")).extract_text("Boeing sold the 747 but no Comet.")
    assert linked(found) == [("747", "Aircraft", "B747")]


def test_listed_terms_match_exactly_and_the_longest_first(listing):
    project = listing(Aircraft="term\nglider\nJumbo\nJumbo Jet Mk 2\n", Drug="term\naspirin\n")
    found = project.extract_text("Two motor gliders and a Jumbo Jet Mk 2 carried aspirin tablets.")
    assert typed(found) == [("gliders", "Aircraft"), ("Jumbo Jet Mk 2", "Aircraft"), ("aspirin", "Drug")]


@pytest.mark.parametrize(
    ("term", "written"),
    [
        ("B-52", "B52"),
        ("Coca Cola", "Coca-Cola"),
        ("Nestlé", "Nestle\u0301"),
        ("McDonald's", "McDonald’s"),
        ("Acme Inc", "Acme Inc."),
        ("Don't Stop", "Don’t  Stop"),
        ("C++", "C++"),
    ],
)
def test_typesetting_does_not_hide_a_term(listing, term, written):
    found = listing(Maker=f"term,id\n{term},x\nC,y\n").extract_text(f"😀 We all wrote about {written} again.")
    assert linked(found) == [(written, "Maker", "x")]


def test_what_only_looks_like_a_term_is_not_one(listing):
    project = listing(Maker="term,id\nFord,f\nShell,s\n747,b\n", Metal="term,id\nlead,pb\n")
    assert linked(project.extract_text("They lead Harrison Ford to a shell that cost 747.5 or 1,747 pounds.")) == []


def test_a_term_with_two_identifiers_gets_neither_unless_a_condition_decides(listing):
    project = listing(Aircraft="term,id,conditions\nComet,a,\nComet,b,\nComet,c,with Havilland\n")
    assert [(m.type, m.link) for m in project.extract_text("We saw the Comet.").mentions] == [("Aircraft", None)]
    assert linked(project.extract_text("Havilland built the Comet.")) == [("Comet", "Aircraft", "c")]


@pytest.mark.parametrize(
    ("conditions", "text", "holds"),
    [
        ("with Boeing", "Boeing is old. It built the 747.", True),
        ("with Boeing", "Boeing is old.\n\nIt built the 747.", False),
        ("with Boeing in document", "Boeing is old.\n\nIt built the 747.", True),
        ("with Boeing in sentence", "Boeing is old. It built the 747.", False),
        ("With: Airbus | jumbo jet in the same sentence", "The 747 was the first of the jumbo jets.", True),
        ("with 747", "It built the 747.", False),
        ("without Boeing", "Boeing built the 747.", False),
        ("not near dollar", "It cost 747 dollars.", False),
        ("not near dollar", "The 747 was sold to them for a great many dollars.", True),
        ("with Boeing; not near flight", "Boeing staff took flight 747.", False),
    ],
)
def test_conditions_on_words(listing, conditions, text, holds):
    found = listing(Aircraft=f"term,id,conditions\n747,b,{conditions}\n").extract_text(text)
    assert linked(found) == [("747", "Aircraft", "b")] * holds


@pytest.mark.parametrize(
    ("conditions", "starts"),
    [
        ("zone title", [4]),
        ("zone body", [18]),
        ("not zone title", [18]),
        ("source reuters", [4, 18]),
        ("source AP", []),
        ("category travel|aviation", [4, 18]),
        ("not category aviation", []),
    ],
)
def test_conditions_on_zones_and_metadata(listing, conditions, starts):
    metadata, zones = {"source": "Reuters", "category": ["Aviation"]}, (Zone("title", 0, 12), Zone("page", 0, 30))
    document = Document("d", "The 747 ends\n\nThe 747 is old.", None, metadata, zones)
    found = read(document, listing(Aircraft=f"term,conditions\n747,{conditions}\n").domain)
    assert [mention.span.start for mention in found.mentions if mention.type] == starts


def test_explain_names_the_condition_that_failed(listing):
    project = listing(Aircraft="term,conditions\n747,with Boeing\n")
    assert 'not its condition "with Boeing"' in " ".join(project.explain(Document("d", "It cost 747."), "747").reasons)


def test_all_faults_come_at_once_with_their_lines(listing):
    rows = "747,Aircarft,\n,Drug,\nx,Drug,wiht y\nx,Drug,zone titel\nx,Crash,\nx,Drug,,y\nx,Drug,with y in sentense\n"
    project = listing(a=f"term,class,conditions\n{rows}", b="term,condtions\nx,y\n", c="aspirin\n", Drugs="term\nx\n")
    for _ in range(2):  # The second time they come from the index.
        with pytest.raises(ObieError) as error:
            project.extract_text("Hello.")
        faults = {fault.place.rpartition(os.sep)[2]: fault.message for fault in error.value.faults}
        assert list(faults) == ["Drugs.csv:2", *(f"a.csv:{line}" for line in range(2, 9)), "b.csv:1", "c.csv:1"]
        meant = {"a.csv:2": "Aircraft", "a.csv:4": "with", "a.csv:5": "title", "b.csv:1": "conditions"}
        assert all(f'Did you mean "{word}"?' in faults[place] for place, word in meant.items())


def test_a_list_as_a_spreadsheet_saves_it(listing):
    project = listing(all='\ufeffOur fleet;;\r\n;;\r\n Name ;TYPE;ID\r\n\r\n"Comet";aircraft;c1\r\n;;\r\n')
    (project.folder / "terms" / "~$all.xlsx").write_bytes(b"\0lock")
    assert linked(project.extract_text("We saw the Comet.")) == [("Comet", "Aircraft", "c1")]


@pytest.mark.parametrize("large", [0, 1 << 20])
def test_editing_a_list_makes_facts_stale_and_indexes_only_that_list(listing, monkeypatch, large):
    monkeypatch.setattr(terms, "_LARGE", large)
    project = listing(Drug="term,id\naspirin,1\n", Metal="term\ntin\n")
    project.add(Document("d", "She took aspirin."))
    assert (project.update(), project.update()) == (1, 0)
    before = {file: file.stat().st_mtime_ns for file in project.folder.glob("cache/terms/*.sqlite")}
    (project.folder / "terms" / "Drug.csv").write_text("term,id\naspirin,22\n")
    assert [linked(found) for found in project.facts()] == [[("aspirin", "Drug", "22")]]
    after = {file: file.stat().st_mtime_ns for file in project.folder.glob("cache/terms/*.sqlite")}
    assert len(before) == len(after) == 3 and len(before.items() & after.items()) == 2
    assert project.remove("d") == 1


def test_a_damaged_index_is_made_again(listing):
    project = listing(Drug="term,id\naspirin,1\n")
    project.extract_text("Hello.")
    for file in project.folder.glob("cache/terms/*.sqlite"):
        file.write_bytes(b"damaged")
    with type(project)(project.folder) as again:
        assert linked(again.extract_text("She took aspirin.")) == [("aspirin", "Drug", "1")]


def test_a_list_starts_no_teaching_and_stands_beside_a_judge(listing):
    project = listing(Aircraft="term,id\nNorvane,n\n")
    project.add(Document("d", "Norvane Labs sells aspirin. Drummary Freight sells ibuprofen and codeine."))
    assert not project.domain.taught.judges
    project.seed("Maker", "Drummary Freight")
    assert MENTION in project.domain.taught.judges
    assert linked(project.extract_text("We know that the Norvane company sells codeine.")) == [
        ("Norvane", "Aircraft", "n")
    ]


def test_an_individual_keeps_its_iri(listing, tmp_path):
    classes = listing().ontology.classes
    maker = replace(classes["Maker"], examples=("Norvane", "Bolt"), members=(("Norvane", "urn:x:norvane"),))
    ontology = Ontology([maker], [])
    lexicon = build_lexicon(ontology, TermLists(tmp_path / "none", tmp_path, silent).indexes(ontology, {}))
    found = read(Document("d", "They sued Norvane and Bolt."), Domain(ontology, lexicon))
    assert [(m.span.text, m.link) for m in found.mentions] == [("Norvane", "urn:x:norvane"), ("Bolt", None)]


@given(st.text())
def test_a_text_is_cut_as_a_term_is(text):
    pieces = Pieces(text, 0, len(text))
    assert " ".join(pieces.keys) == name_key(text)
    assert [name_key(text[start:end]) for start, end in zip(pieces.starts, pieces.ends, strict=True)] == pieces.keys

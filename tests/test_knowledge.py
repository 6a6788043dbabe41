import json
import random
import runpy
import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st
from manual import examples, run

from obie import Document, ObieError, Project
from obie.collection.search import matching
from obie.collection.values import Filter

ONTOLOGY = """
classes: {Person: null, Company: Organization, Organization: null, Place: null, Site: {synonyms: [factory, depot]}}
events:
  Mishap: {roles: {company: Company, site: Site, place: Place, dead: integer}}
  Fire: Mishap
  Flood: Mishap
"""
RULES = """
- {event: Fire, pattern: "fire killed <dead>"}
- {event: Fire, pattern: "fire at <company is Organization>"}
- {event: Flood, pattern: "flood at <company is Organization>"}
"""
FIRST = (
    "A fire at Norvane Labs Inc. in Leeds on Monday killed three people. "
    "Crews from across the county worked through the night to keep the flames from the solvent tanks."
)
NEWS = {
    "first": (FIRST, "2025-03-04"),
    "later": ("Monday's fire at Norvane Labs Inc. in Leeds killed five people, the coroner said.", "2025-03-06"),
    "reprint": (FIRST.replace("on Monday", "on 3 March"), "2025-03-08"),
    "other": ("A fire at Norvane Labs Inc. in Paris on Friday killed two people.", "2025-06-07"),
    "flood": (
        "A flood at Calder Mills Ltd in Leeds on Monday closed the depot. <b>Café</b> owners helped.",
        "2025-03-04",
    ),
}


@pytest.fixture(scope="module")
def knowledge(tmp_path_factory):
    folder = tmp_path_factory.mktemp("knowledge")
    (folder / "mishaps.yaml").write_text(ONTOLOGY)
    with Project.create(folder / "project", folder / "mishaps.yaml") as project:
        (project.folder / "rules.yaml").write_text(RULES)
        project.add(*(Document(id_, *own) for id_, own in NEWS.items()))
        yield project.knowledge()


def found(knowledge, words="", **where):
    return sorted(hit.document for hit in knowledge.search(words, Filter(**where)))


def test_reports_of_one_incident_merge_and_others_do_not(knowledge):
    reports = [(i.type, i.date, sorted(fact.document for fact in i.reports), i.sources) for i in knowledge.incidents()]
    assert sorted(reports) == [
        ("Fire", "2025-03-03", ["first", "later", "reprint"], 2),
        ("Fire", "2025-06-06", ["other"], 1),
        ("Flood", "2025-03-03", ["flood"], 1),
    ]


def test_a_later_figure_supersedes_an_earlier_one_even_if_that_is_reprinted(knowledge):
    [fire] = knowledge.incidents(where=Filter(type="Fire", place="Leeds"))
    tolls = [(line.value["number"], line.superseded, line.sources) for line in fire.slots if line.type == "dead"]
    assert tolls == [(5, False, 1), (3, True, 1)]
    assert "five" in fire.summary
    assert knowledge.incident(fire.id) == fire
    assert {t.identity for id_ in ("first", "later") for t in knowledge.document(id_).templates} == {fire.id}
    assert [line.sources for line in knowledge.profile("Norvane").timeline] == [2, 1]


@pytest.mark.parametrize(
    ("words", "where", "expected"),
    [
        ("CORONERS", {}, ["later"]),
        ("cafe", {}, ["flood"]),
        ('"solvent tanks"', {}, ["first", "reprint"]),
        ('"tanks solvent"', {}, []),
        ("coron* OR depot", {}, ["flood", "later"]),
        ("killed -Leeds", {}, ["other"]),
        ("NEAR(a b) text: AND", {}, []),
        ("Leeds", {"type": "flood"}, ["flood"]),
        ("", {"type": "Mishap", "since": "2025/4"}, ["other"]),
        ("", {"type": "Fire", "until": "2025-03"}, ["first", "later", "reprint"]),
        ("", {"entity": "calder mills"}, ["flood"]),
        ("", {"entity": "Norvane", "role": "company", "place": "Paris"}, ["other"]),
        ("", {"entity": "Norvane", "role": "place"}, []),
        ("", {"role": "dead", "kind": "incident"}, ["first", "later", "other", "reprint"]),
        ("fire", {"place": "France"}, ["other"]),
    ],
)
def test_search(knowledge, words, where, expected):
    assert found(knowledge, words, **where) == expected


def test_a_hit_marks_its_words(knowledge):
    [hit] = knowledge.search("cafe owner")
    assert [mark.text for mark in hit.marks] == ["Café", "owners"]
    assert all(NEWS["flood"][0][mark.start : mark.end] == mark.text for mark in (*hit.marks, hit.passage))


@given(st.text(st.sampled_from('ab OR"*-():^_\0é😀'), max_size=20))
def test_any_words_make_a_valid_query_or_a_clear_error(words):
    memory = sqlite3.connect(":memory:")
    memory.execute("CREATE VIRTUAL TABLE words USING fts5(text)")
    try:
        assert memory.execute("SELECT * FROM words WHERE words MATCH ?", (matching(words),)).fetchall() == []
    except ObieError as error:
        assert "holds no word" in str(error)


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ({"type": "Fier"}, 'Did you mean "Fire"'),
        ({"since": "03/04/2025"}, "Write 2025, 2025-03 or"),
        ({"entity": "Norvain"}, "The nearest: Norvane Labs"),
        ({"role": "compny"}, 'Did you mean "company"'),
        ({"kind": "events"}, 'Did you mean "event"'),
    ],
)
def test_a_wrong_filter_is_named(knowledge, where, message):
    with pytest.raises(ObieError, match=message):
        knowledge.facts(Filter(**where))


def test_pages_cover_the_facts_once(knowledge):
    whole = knowledge.facts(limit=1000)
    pages = [fact.id for offset in range(0, whole.total, 7) for fact in knowledge.facts(offset=offset, limit=7)]
    assert pages == [fact.id for fact in whole]
    assert len(set(pages)) == whole.total > 20


def test_diff_shows_what_an_edit_of_the_rules_changed(make_project):
    project = make_project("classes: {Site: {synonyms: depot}}\nevents: {Harm: {roles: {site: Site}}}")
    project.add(Document("a", "Vandals wrecked the depot."), Document("b", "Thieves raided the depot."))
    assert project.knowledge().diff().total == 0
    rules = project.folder / "rules.yaml"
    rules.write_text('- {event: Harm, pattern: "wrecked <site>"}')
    assert {(d.change, d.kind, d.document) for d in project.knowledge().diff()} == {
        ("added", "incident", "a"),
        ("added", "event", "a"),
    }
    rules.write_text('- {event: Harm, pattern: "raided <site>"}')
    changes = json.loads(run("diff", project.folder, "--json").stdout)["items"]
    assert [(d["change"], d["sentence"]["text"]) for d in changes if d["kind"] == "incident"] == [
        ("removed", "Vandals wrecked the depot."),
        ("added", "Thieves raided the depot."),
    ]
    project.add(Document("c", "Thieves raided another depot."))
    assert project.knowledge().diff().total == len(changes)


def test_the_commands_print_profiles_incidents_hits_and_facts(make_project):
    project = make_project(ONTOLOGY, RULES)
    project.add(*(Document(id_, *NEWS[id_]) for id_ in ("first", "later")))
    [fire] = project.knowledge().incidents()
    whole = " ".join(run("profile", project.folder, fire.id).stdout.split())
    assert "SUPERSEDED" in whole and "the coroner said. later" in whole
    assert "Timeline" in run("profile", project.folder, "Norvane").stdout
    assert "1 document." in run("search", project.folder, "coroner", "--place", "Leeds").stdout
    assert "0 company: Norvane" in run("facts", project.folder, "--kind", "event").stdout


@pytest.mark.parametrize("page", ["knowledge.md", "corrections.md"])
def test_the_manuals_example(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "example.py").write_text(examples(page, "python")[0])
    runpy.run_path("example.py")
    assert "Norvane Labs" in run("profiles", "news").stdout


def test_incidents_do_not_depend_on_the_order_of_arrival(make_project, monkeypatch):
    monkeypatch.setattr("obie.collection.members.WINDOW", 2)  # so that newcomers often part two neighbours
    chance = random.Random(0)
    choices = ["Norvane", "Tessimer", "Korsvelt"], ["", " on 3 May 2024", " on 4 May 2024"], ["", " Crews came late."]
    texts = {f"d{n}": "Fire wrecked the {}{}.{}".format(*map(chance.choice, choices)) for n in range(40)}
    kept = sorted(chance.sample(sorted(texts), 28))
    at_once, by_turns = (
        make_project(
            "classes: {Ship: {examples: [Norvane, Tessimer, Korsvelt]}}\nevents: {Fire: {roles: {ship: Ship}}}",
            '- {event: Fire, pattern: "wrecked <ship>"}',
        )
        for _ in range(2)
    )
    at_once.add(*(Document(id_, texts[id_], "2024-05-06") for id_ in kept))
    for id_ in chance.sample(sorted(texts), len(texts)):
        by_turns.add(Document(id_, texts[id_], "2024-05-06"))
        by_turns.update()
    by_turns.remove(*texts.keys() - set(kept))
    one, other = (
        sorted((sorted(fact.document for fact in i.reports), i.sources) for i in project.knowledge().incidents())
        for project in (at_once, by_turns)
    )
    assert one == other
    assert 3 < len(one) < len(kept)

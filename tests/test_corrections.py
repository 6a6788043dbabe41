import json

import pytest
from manual import run

from obie import Document, ObieError, Project
from obie.collection.values import Filter

ONTOLOGY = """
classes: {Site: {synonyms: [depot, mill, bank, school]}, Firm: {synonyms: lender}, Drug: null}
events:
  Harm: {roles: {site: Site, neighbour: Site}}
  Fire: Harm
  Flood: Harm
relations: {adjoins: {domain: Site, range: Site}, supplies: {domain: Site, range: Site}}
"""
RULES = """
- {event: Fire, pattern: "<site> burned"}
- {relation: adjoins, pattern: "<subject> touches <object>"}
"""
TEXTS = {
    "a": "The depot burned on 3 May 2024. The old depot burned all night. The mill touches the school.",
    "b": "The bank burned on 4 June 2024. The mill burned on 9 June 2024. He took zorbex.",
}


@pytest.fixture
def make(make_project):
    def make():
        project = make_project(ONTOLOGY, RULES)
        project.add(*(Document(*item) for item in TEXTS.items()))
        project.update()
        return project

    return make


def facts(project, kind, document):
    return list(project.knowledge(update=False).facts(Filter(kind=kind, document=document)))


def said(project, kind, document):
    return [(fact.type, *(f"{p.role}={p.span.text}" for p in fact.parts)) for fact in facts(project, kind, document)]


CASES = {
    "reject a mention": ("mention", "b", lambda c, id_: c.reject(id_), [("Site", "mention=mill")]),
    "retype a mention": (
        "mention",
        "b",
        lambda c, id_: c.edit(id_, type="firm"),
        [("Firm", "mention=bank"), ("Site", "mention=mill")],
    ),
    "widen a mention": (
        "mention",
        "b",
        lambda c, id_: c.edit(id_, span=(0, 8)),
        [("Site", "mention=The bank"), ("Site", "mention=mill")],
    ),
    "fill an empty role": (
        "incident",
        "a",
        lambda c, id_: c.mark("a", "school", "Fire", role="neighbour"),
        [("Fire", "neighbour=school", "site=depot")],
    ),
    "mark a miss": (
        "mention",
        "b",
        lambda c, _: c.mark("b", "zorbex", "Drug"),
        [("Site", "mention=bank"), ("Site", "mention=mill"), ("Drug", "mention=zorbex")],
    ),
    "reject a relation": ("relation", "a", lambda c, id_: c.reject(id_), []),
    "retype a relation": (
        "relation",
        "a",
        lambda c, id_: c.edit(id_, type="supplies"),
        [("supplies", "subject=mill", "object=school")],
    ),
    "reject an event": ("event", "b", lambda c, id_: c.reject(id_), [("Fire", "site=mill")]),
    "retype an event": (
        "event",
        "b",
        lambda c, id_: c.edit(id_, type="Flood"),
        [("Flood", "site=bank"), ("Fire", "site=mill")],
    ),
    "change a role": (
        "event",
        "b",
        lambda c, id_: c.edit(id_, part=0, type="neighbour"),
        [("Fire", "neighbour=bank"), ("Fire", "site=mill")],
    ),
    "reject one incident of two": ("incident", "b", lambda c, id_: c.reject(id_), [("Fire", "site=mill")]),
    "retype an incident": (
        "incident",
        "b",
        lambda c, id_: c.edit(id_, type="Flood"),
        [("Flood", "site=bank"), ("Fire", "site=mill")],
    ),
    "reject a filler that is named twice": (
        "incident",
        "a",
        lambda c, id_: c.reject(id_, part=0),
        [("Fire", "neighbour=mill")],
    ),
}


@pytest.mark.parametrize(("kind", "document", "correct", "expected"), CASES.values(), ids=CASES)
def test_a_correction_shows_at_once_holds_and_can_be_undone(make, kind, document, correct, expected):
    project = make()
    before = said(project, kind, document)
    correct(project.correct, facts(project, kind, document)[0].id)
    assert said(project, kind, document) == expected != before
    (project.folder / "rules.yaml").write_text(f"{RULES}\n# edited")
    project.knowledge()
    assert said(project, kind, document) == expected
    project.correct.undo()
    assert said(project, kind, document) == before


def test_a_corrected_realis_makes_or_unmakes_the_incident_and_reaches_a_colleague(make, tmp_path):
    project, colleague = make(), make()
    for own in (project, colleague):
        own.add(Document("c", "Nobody denied that the mill burned. The school may have burned."))
        own.update()
    project.correct.edit(facts(project, "incident", "a")[0].id, realis="negated")
    project.correct.edit(facts(project, "relation", "a")[0].id, realis="hypothetical")
    project.correct.edit(max(facts(project, "event", "c"), key=lambda fact: fact.span).id, realis="actual")
    project.correct.write_log(tmp_path / "log.jsonl")
    colleague.correct.merge_log(tmp_path / "log.jsonl")
    for own in (project, colleague):
        own.update()
        assert said(own, "incident", "a") == []
        assert {fact.realis for fact in facts(own, "event", "a")} == {"negated"}
        assert [fact.realis for fact in facts(own, "relation", "a")] == ["hypothetical"]
        assert any("site=school" in incident for incident in said(own, "incident", "c"))


def test_an_accepted_fact_is_confirmed_and_outlives_its_rule(make):
    project = make()
    for kind, document in (("relation", "a"), ("incident", "a"), ("event", "b")):
        project.correct.accept(facts(project, kind, document)[0].id)
        assert facts(project, kind, document)[0].confirmed
    (project.folder / "rules.yaml").write_text("")
    project.knowledge()
    assert said(project, "relation", "a") == [("adjoins", "subject=mill", "object=school")]


def test_a_correction_reads_one_document_until_the_models_learn_from_it(make):
    project = make()
    project.correct.mark("b", "zorbex", "Drug")
    project.add(Document("b", f"Update. {TEXTS['b']}"))
    project.knowledge()
    assert said(project, "mention", "b")[-1] == ("Drug", "mention=zorbex")
    assert project.extract_text("She took zorbex.").mentions == ()
    assert project.update() == 2
    assert not project.domain.taught.judges
    assert [m.type for m in project.extract_text("She took zorbex.").mentions] == ["Drug"]


def test_enough_corrections_teach_a_judge(make, monkeypatch):
    monkeypatch.setattr("obie.store.lessons._FEWEST_CORRECTIONS", 2)
    project = make()
    project.correct.mark("b", "zorbex", "Drug")
    project.correct.reject(facts(project, "mention", "a")[0].id)
    assert [fact.span.text for fact in facts(project, "mention", "a")] == ["old depot", "mill", "school"]
    assert not project.domain.taught.judges
    project.update()
    assert project.domain.taught.judges


def test_a_general_event_can_be_rejected_or_accepted(make_collection):
    project = make_collection({"a": "Mara Voss sued Norvane Labs. Peter Baker bought Calder Mills Ltd."})
    sued, bought = project.knowledge().facts(Filter(kind="event", document="a"))
    project.correct.reject(sued.id)
    project.correct.accept(bought.id)
    project.correct.accept(bought.id, part=0)
    [event] = facts(project, "event", "a")
    assert (event.text, event.confirmed, facts(project, "incident", "a")) == (bought.text, True, [])


def test_a_merge_and_a_split_hold_as_documents_arrive(make_collection):
    texts = {
        "a": "Norvane Labs opened a plant.",
        "b": "Blue Cell Inc. opened an office.",
        "c": "Norvane closed a shop.",
    }
    project = make_collection(texts)

    def sizes():
        return sorted(thing.documents for thing in project.knowledge().profiles())

    assert sizes() == [1, 2]
    old = project.knowledge().profile("Blue Cell").id
    merge = project.correct.merge("Norvane Labs", old)
    project.add(Document("d", "Blue Cell Inc. hired staff."))
    assert sizes() == [4] == [project.knowledge().profile(old).documents]
    split = project.correct.split(old, names=["Norvane"])
    project.add(Document("e", "Norvane said that sales rose."))
    assert sizes() == [2, 3]
    project.correct.undo(merge.number)
    assert sizes() == [1, 2, 2]
    project.correct.undo(split.number)
    project.correct.split("Blue Cell", documents="d")
    assert sizes() == [1, 1, 3]
    [doubt] = (doubt for doubt in project.knowledge().doubts() if doubt.is_merged)
    project.correct.decide(doubt.id, same=False)
    assert (sizes(), project.knowledge().doubts().total) == ([1, 1, 1, 2], 0)


def test_incidents_can_be_merged(make):
    project = make()
    one, other, _ = project.knowledge().incidents()
    project.correct.merge(one.id, other.id)
    assert len(project.knowledge().incident(other.id).reports) == 2


def test_colleagues_merge_their_logs_and_see_where_they_differ(make, monkeypatch, tmp_path):
    hers, his = make(), make()
    monkeypatch.setenv("OBIE_AUTHOR", "Ann")
    hers.correct.reject(facts(hers, "mention", "b")[0].id)
    hers.correct.reject(facts(hers, "relation", "a")[0].id)
    hers.correct.undo()
    hers.seed("Flood", "swamped")
    monkeypatch.setenv("OBIE_AUTHOR", "Bo")
    his.correct.edit(facts(his, "mention", "b")[0].id, type="Firm")
    hers.export_log(tmp_path / "ann.jsonl")
    run("log", "export", his.folder, "-o", tmp_path / "bo.jsonl")
    assert his.merge_log(tmp_path / "ann.jsonl").new == 4
    assert "1 disagreement" in run("log", "merge", hers.folder, tmp_path / "bo.jsonl").stderr
    for project in (hers, his):
        assert said(project, "mention", "b")[0] == ("Firm", "mention=bank")
        assert (len(said(project, "relation", "a")), project.seeds()) == (1, [("Flood", "swamped")])
        [disagreement] = project.correct.disagreements()
        assert (disagreement.about, [entry.author for entry in disagreement.entries]) == ('"bank"', ["Ann", "Bo"])
    his.export_log(tmp_path / "both.jsonl")
    assert (hers.merge_log(tmp_path / "both.jsonl").new, hers.correct.history().total) == (0, 4)


def test_a_log_brings_back_no_removed_document_and_a_broken_one_changes_nothing(make, tmp_path):
    project, file = make(), tmp_path / "log.jsonl"
    project.correct.mark("b", "zorbex", "Drug")
    project.seed("Flood", "swamped")
    project.export_log(file)
    project.remove("b")
    with pytest.raises(ObieError, match='about "b" were left out'):
        project.merge_log(file)
    heading, answer, seed = file.read_text().splitlines()
    broken = json.loads(answer)
    broken["content"]["verdicts"][0]["spans"] = []
    file.write_text("\n".join([heading, seed, json.dumps(broken), "{"]))
    with Project(make().folder) as fresh:
        with pytest.raises(ObieError, match=r"log.jsonl:3: .*\n.*log.jsonl:4: "):
            fresh.merge_log(file)
        assert fresh.correct.history().total == 0
    assert [entry.kind for entry in project.correct.history()] == ["seed"]


def test_a_correction_that_cannot_be_made_says_why(make):
    project = make()
    fact = facts(project, "event", "b")[0]
    for correct, message in (
        (lambda c: c.reject("f1"), "no fact"),
        (lambda c: c.reject(fact.id, part=5), "has 1 parts"),
        (lambda c: c.edit(fact.id, type="Site"), "not an event"),
        (lambda c: c.edit(fact.id, span=(5, 900)), "A span needs"),
        (lambda c: c.edit(fact.id, realis="negatd"), 'Did you mean "negated"'),
        (lambda c: c.edit(facts(project, "mention", "b")[0].id, realis="negated"), "Only a relation"),
        (lambda c: c.undo(), "no correction to undo"),
        (lambda c: c.decide("d1-1", same=True), "no doubt"),
    ):
        with pytest.raises(ObieError, match=message):
            correct(project.correct)
    assert 'Entry 1: rejected "burned" as Fire.' in run("correct", "reject", project.folder, fact.id).stderr
    assert "Undid entry 1" in run("correct", "undo", project.folder).stderr
    assert "undone" in run("log", "show", project.folder).stdout


def test_a_corrected_name_displaces_no_longer_name(make_project):
    project = make_project("classes: {Person: null, Organization: null, Vessel: null}")
    text = "They saw Norvane Field. Voss Tessaly left. Mara Voss boarded the Norvane."
    project.add(Document("a", "Voss agreed. Norvane sank."), Document("b", text))
    project.correct.mark("a", "Voss", "Person")
    project.correct.mark("a", "Norvane", "Vessel")
    project.update()
    found = {(m.span.start, m.span.text): m.type for m in project.knowledge().document("b").mentions}
    assert (text.index("Norvane"), "Norvane") not in found
    assert found[text.index("Voss"), "Voss Tessaly"] == found[text.index("Mara"), "Mara Voss"] == "Person"

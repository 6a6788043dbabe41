import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from manual import examples

from obie import Document, ObieError, Project
from obie.workshop import shelf
from obie.workshop.drafts import Draft
from obie.workshop.examples import Mark
from obie.workshop.sketches import Sketch, SketchedEvent, sketch_yaml
from obie.workshop.uploads import Upload

HARBOUR = """
classes:
  Crew: {synonyms: [pirate, sailor, smuggler]}
  Vessel: {synonyms: [ship], definition: It floats.}
  Tanker: Vessel
  Ferry: Vessel
  Cargo: {synonyms: [diesel, timber]}
  Hold:
events:
  Seizure:
    roles: {raider: Crew, vessel: Vessel, hold: Hold, cargo: Cargo}
relations:
  carries: {domain: Vessel, range: Cargo}
"""
REPORTS = {
    "a": "🏴‍☠️ Pirates boarded a tanker on Monday.",
    "b": "A ferry was boarded by smugglers.",
    "c": "Tourists boarded a train.",
    "d": "Pirates hijacked a ship.",
}


@pytest.fixture
def harbour(make_project):
    project = make_project(HARBOUR)
    project.add(*(Document(id_, text) for id_, text in REPORTS.items()))
    return project


def marked(project, kind, type_, sentence):
    """A draft from a sentence with marks such as [Pirates raider]."""
    marks, text = [], ""
    for plain, words, role in re.findall(r"([^\[]*)(?:\[([^\]]*) (\w+)\])?", sentence):
        text += plain
        marks += [Mark(len(text), len(text) + len(words), role)] * bool(role)
        text += words
    return project.workshop.rules.draft(kind, type_, Document("", text), marks)


@pytest.mark.parametrize(
    ("kind", "type_", "sentence", "pattern"),
    [
        (
            "event",
            "Seizure",
            "🚢 Then [pirates raider] boarded [a tanker vessel].",
            "<raider is Crew> boarded <vessel is Vessel>",
        ),
        (
            "event",
            "Seizure",
            "A [ship vessel] was boarded by [pirates raider].",
            "<raider is Crew> boarded <vessel is Vessel>",
        ),
        (
            "event",
            "Seizure",
            "The [capture trigger] of the [ship vessel] was a shock.",
            "capture of <vessel is Vessel>",
        ),
        (
            "event",
            "Seizure",
            "They emptied the [ship vessel]'s [hold hold].",
            "emptied <vessel is Vessel>'s <hold is Hold>",
        ),
        ("event", "Seizure", "[Pirates raider] [took over trigger] the ship.", "<raider is Crew> took_over"),
        (
            "relation",
            "carries",
            "The [ship subject] was loaded with [timber object].",
            "loaded <subject is Vessel> with <object is Cargo>",
        ),
        ("mention", "Vessel", "The storm sank the [barge mention].", "sank <mention>"),
    ],
)
def test_marked_words_make_a_syntactic_pattern(harbour, kind, type_, sentence, pattern):
    draft = marked(harbour, kind, type_, sentence)
    assert (draft.notation, draft.pattern) == ("pattern", pattern)


def test_parts_of_different_clauses_make_a_token_pattern_that_finds_its_example(harbour):
    draft = marked(
        harbour, "event", "Seizure", "[Pirates raider] [struck trigger] while the crew unloaded the [timber cargo]."
    )
    assert draft.notation == "tokens"
    harbour.workshop.rules.save(draft)
    [event] = harbour.extract_text("Smugglers struck while two men unloaded the diesel.").events
    assert {a.role: a.filler.span.text for a in event.arguments} == {"raider": "Smugglers", "cargo": "diesel"}


@pytest.mark.parametrize(
    ("sentence", "cause"),
    [
        ("Pirates [boarded trigger] it.", "at least one role"),
        ("[Pirates raider] came. They boarded the [ship vessel].", "different sentences"),
        ("[Pirates rader] came.", 'Did you mean "raider"'),
    ],
)
def test_marks_that_make_no_rule_are_explained(harbour, sentence, cause):
    with pytest.raises(ObieError, match=cause):
        marked(harbour, "event", "Seizure", sentence)


def test_a_slot_is_offered_each_level_of_its_fillers_class(harbour):
    draft = marked(harbour, "event", "Seizure", "Pirates boarded a [tanker vessel].")
    assert draft.pieces[-1].types == ("Tanker", "Vessel")


def test_matches_follow_the_rule_as_it_is_loosened_and_tightened(harbour):
    def matched(pattern):
        return harbour.workshop.rules.trial(Draft("event", "Seizure", written=pattern)).documents

    assert matched("boarded <vessel is Tanker>") == ("a",)
    assert matched("boarded <vessel is Vessel>") == ("a", "b")
    assert matched("boarded <vessel>") == ("a", "b", "c")
    assert matched("boarded|hijacked <vessel is Vessel>") == ("a", "b", "d")


def test_saving_a_rule_changes_what_its_effect_said(harbour):
    rules, draft = harbour.workshop.rules, Draft("event", "Seizure", written="<raider> boarded <vessel is Vessel>")
    harbour.update()
    trial, effect = rules.trial(draft), rules.effect(draft)
    assert (trial.matches, trial.new) == (2, 2)
    for sighting in trial.sightings:
        assert all(REPORTS[sighting.document][span.start : span.end] == span.text for _, span in sighting.fillers)
    assert rules.written() == []
    rules.save(draft)
    assert harbour.workshop.overview().outdated == len(REPORTS)
    assert set(harbour.knowledge().diff()) == set(effect.differences) != set()
    assert rules.trial(draft).new == 0


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_adding_and_deleting_a_rule_leaves_her_file_as_it_was(harbour, line_end):
    text = """# Mine.
  - event: Seizure  # the first
    pattern: seized <vessel>
    tests:
      - {text: They seized a ship., finds: {vessel: ship}}

  # The second.
  - {mention: Cargo, pattern: unloaded <x>}
""".replace("\n", line_end)
    rules, file = harbour.workshop.rules, harbour.folder / "rules.yaml"
    file.write_bytes(text.encode())
    saved = rules.save(Draft("event", "Seizure", written="boarded <vessel>", when={"tense": ("past",)}), "no: #1")
    assert (saved.name, saved.when) == ("no: #1", {"tense": ("past",)})
    rules.delete(saved.id)
    assert file.read_bytes() == text.encode()
    rules.delete(rules.written()[0].id)
    assert file.read_text() == "# Mine.\n\n  # The second.\n  - {mention: Cargo, pattern: unloaded <x>}\n"
    with pytest.raises(ObieError, match="no such rule"):
        rules.delete(saved.id)


def test_the_tree_pages_and_searches(make_project):
    kinds = "".join(f"  Boat{n:03}: Vessel\n" for n in range(250))
    tree = make_project(HARBOUR.replace("  Hold:\n", f"  Hold:\n  Shipment:\n{kinds}")).workshop.tree
    page = tree.branch("class", "vessel", offset=249, limit=2)
    assert ([node.name for node in page], page.total) == (["Boat249", "Ferry"], 252)
    assert [node.name for node in tree.search("SHIP")] == ["Shipment", "Vessel"]
    assert [node.name for node in tree.search("cargo", ["role"])] == ["cargo"]
    assert tree.path("Ferry") == ["Vessel", "Ferry"]


def test_a_dossier_has_seeds_rules_examples_and_negative_senses(harbour):
    harbour.seed("Seizure", "boarded")
    harbour.workshop.rules.save(Draft("event", "Seizure", written="hijacked <vessel>"))
    events = {fact.document: fact for fact in harbour.knowledge().facts() if fact.kind == "event"}
    harbour.correct.accept(events["a"].id)
    harbour.correct.reject(events["c"].id)
    dossier = harbour.workshop.dossier("seizure")
    assert (dossier.seeds, [rule.pattern for rule in dossier.rules]) == (("boarded",), ["hijacked <vessel>"])
    assert [(one.document, one.words) for one in dossier.examples] == [("a", "boarded")]
    assert [(one.before, one.words) for one in dossier.negative_senses] == [("Tourists ", "boarded")]
    assert harbour.workshop.overview().corrections == 2


def test_a_terms_wording_and_range_can_be_edited(harbour):
    harbour.edit.describe("Vessel", label="boat", synonyms=["craft"], definition="")
    harbour.edit.describe("vessel", property=True, range="Tanker")
    vessel = harbour.ontology.classes["Vessel"]
    assert (vessel.label, vessel.synonyms, vessel.definition) == ("boat", ("craft",), "")
    assert harbour.ontology.range_of("vessel", "Seizure") == ("Tanker",)


def test_the_overview_tells_what_is_out_of_date_whoever_changed_it(harbour):
    def counts():
        return (overview := harbour.workshop.overview()).unread, overview.outdated

    assert counts() == (4, 4)
    with Project(harbour.folder) as other:
        other.update()
        assert counts() == (0, 0)
        other.seed("Seizure", "hijacked")
        assert counts() == (0, 4)


def test_an_upload_never_replaces_a_document_unasked(make_project):
    faults = []
    project = make_project(HARBOUR, on_fault=faults.append)

    def add(name, text, **options):
        return project.add(*project.workshop.arrivals([Upload(name, text.encode())], **options), **options)

    assert [add("log.txt", text) for text in ("One ship.", "Two ships.", "One ship.")][-1] == {"unchanged": 1}
    assert project.document_ids() == ["log.txt", "log.txt (2)"]
    assert not add("a.jsonl", '{"id": "log.txt", "text": "Three ships."}')
    assert "Another document has the id" in faults[0].message
    assert add("a.jsonl", '{"id": "log.txt", "text": "Three ships."}', replace=True) == {"replaced": 1}


def test_a_sketch_takes_names_as_people_type_them(harbour):
    event = SketchedEvent("oil spill", {"Spilled from": "cargo ship", "cost": "money", "cause": "", "where": "Place"})
    harbour.workshop.start_from(sketch_yaml(Sketch(("cargo  ship", "no"), (event,))))
    assert list(harbour.ontology.classes) == ["CargoShip", "No", "OilSpill", "Place"]
    roles = {name: harbour.ontology.values_of(name) for name in harbour.ontology.roles("OilSpill")}
    assert roles == {"spilledFrom": ("CargoShip",), "cost": ("money",), "cause": (), "where": ("Place",)}
    assert harbour.document_ids() == list(REPORTS)
    harbour.workshop.rules.save(Draft("event", "OilSpill", written="<spilledFrom> leaked"))
    with pytest.raises(ObieError, match="has answers or rules"):
        harbour.workshop.start_from(HARBOUR)


@pytest.mark.parametrize("format_", ["owl", "linkml"])
def test_an_uploaded_ontology_imports_only_what_came_with_it(harbour, tmp_path, format_):
    def text(name, *imports):
        if format_ == "linkml":
            listed = ", ".join(map(str, imports))
            return f"id: https://example.org/{name}\nname: {name}\nimports: [{listed}]\nclasses:\n  {name}:\n"
        links = "".join(
            f"; <http://www.w3.org/2002/07/owl#imports> <{'file://' * (i != 'beside')}{i}.ttl>" for i in imports
        )
        return f"""<https://example.org/{name}> a <http://www.w3.org/2002/07/owl#Ontology> {links} .
            <https://example.org/all#{name}> a <http://www.w3.org/2002/07/owl#Class> ."""

    suffix = ".ttl" if format_ == "owl" else ".yaml"
    (tmp_path / f"private{suffix}").write_text(text("Private"))
    main = text("Main", "beside", tmp_path / "private")
    files = [Upload(f"../main{suffix}", main.encode()), Upload(f"beside{suffix}", text("Beside").encode())]
    report = harbour.workshop.start_from(files)
    assert list(harbour.ontology.classes) == ["Beside", "Main"]
    assert any("private" in doubt.message for doubt in report.doubts)


def test_the_manuals_example(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(examples("workbench.md", "python")[0], {})
    assert capsys.readouterr().out == "boarded <vessel is Ship> 2\n"


@given(st.text("ab \n😀", max_size=80))
def test_stretches_cover_a_text_once(text):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shelf, "STRETCH", 12)
        spans = [shelf.stretch_at(text, at) for at in range(len(text))]
    assert all(span.start <= at < span.end for at, span in enumerate(spans))
    assert "".join(span.text for span in sorted(set(spans))) == text

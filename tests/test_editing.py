"""Editing an ontology after teaching, and exporting it."""

import io
from pathlib import Path

import pytest
from conftest import INCIDENTS
from hypothesis import given, settings
from hypothesis import strategies as st
from test_ontology import SKETCH, TURTLE
from typer.testing import CliRunner

from obie import Document, ObieError, Project
from obie.cli.commands import app
from obie.documents.labels import name_terms
from obie.domain.learned import FILLER, MENTION
from obie.exports.owl import format_for, write_owl
from obie.exports.vocabulary import vocabulary
from obie.learning.questions import SpanQuestion
from obie.ontology import Class, Ontology, Property, read_ontology
from obie.ontology.outline import sketch_text
from obie.ontology.sketch import read_sketch

TEXT = "Rebels bombed the depot with a grenade."
RULES = "# mine\n- {event: Bombing, pattern: <weapon is Explosive> exploded}\n"
COMMENTED = """\
# Our terms — café edition
classes:
  # The firms.
  Company:   # not charities
    synonyms: ["no. #1", firm]  # both
    definition: |
      Sells things.

  Bank: company  # lends
  Shop: &shop
    is_a:
      - Company  # for now
  Person:
events:
  - Sale: {roles: {seller: Company, buyer: Person}}  # any sale
  # rare
  - Auction: Sale
relations:
  owns: {domain: [Person, Company], range: Shop, inverse: ownedBy}
# The end.
"""


def answer(project, task, word, label, event=None):
    project.add(document := Document("d", TEXT))
    span = TEXT.index(word), TEXT.index(word) + len(word)
    question = SpanQuestion(task, document, (span,), label, (0, len(TEXT)), event)
    project._domains.answers.add(question, {"answer": "yes"}, project.ontology)


def label(project):
    """Logged as `train` logs it, with the types as a person typed them."""
    mentions = [{"id": "m", "start": 31, "end": 38, "type": "explosive"}]
    events = [{"type": "BOMBING", "arguments": [{"role": "Weapon", "filler": "m"}]}]
    project._log.add_labels(Document("labelled", TEXT, metadata={"mentions": mentions, "events": events}))


def taught(project):
    [labels] = project._log.labels(ontology := project.ontology)
    name_terms(labels, ontology)
    return (
        project.seeds(),
        [(verdict.label, verdict.event) for verdict in project._domains.answers.read(ontology).verdicts],
        [labels.mentions[0].type, *((a.role, event.type) for event in labels.events for a in event.arguments)],
    )


def all_about(name, role="weapon", event="Bombing"):
    return [(name, "mine")], [(name, None), (role, event)], [name, (role, event)]


@pytest.fixture
def project(make_project):
    project = make_project(seeds={"Explosive": ["mine"]})
    answer(project, MENTION, "grenade", "Explosive")
    answer(project, FILLER, "grenade", "weapon", "Bombing")
    label(project)
    assert taught(project) == all_about("Explosive")
    return project


def test_what_was_taught_follows_renames(project):
    project.edit.rename("explosive", "Charge")
    project.edit.rename("Charge", "Device")
    project.edit.rename("Bombing", "Blast")
    project.edit.rename("weapon", "means")
    assert taught(project) == all_about("Device", "means", "Blast")
    project.seed("Device", "mine", withdraw=True)
    assert project.seeds() == []


def test_a_name_that_is_used_again_starts_afresh(project):
    project.edit.rename("Explosive", "Charge")
    project.edit.rename("Gun", "Explosive")
    assert taught(project) == all_about("Charge")
    project.seed("Explosive", "mine")
    project.seed("Explosive", "mine", withdraw=True)
    assert project.seeds() == [("Charge", "mine")]


def test_what_was_taught_follows_merges(project):
    project.seed("Gun", "mine")
    project.seed("Gun", "mine", withdraw=True)
    project.edit.merge("Explosive", "Gun")
    project.edit.merge("Bombing", "Retaliation")
    project.edit.merge("weapon", "cause")
    project.edit.add("Explosive")
    assert taught(project) == all_about("Gun", "cause", "Retaliation")
    ontology = project.ontology
    assert (ontology.classes["Bomb"].parents, ontology.classes["Gun"].synonyms) == (("Gun",), ("explosive",))


def test_a_deleted_class_leaves_it_to_its_parent_until_it_returns(project):
    project.edit.delete("Explosive")
    assert (taught(project), project.ontology.classes["Bomb"].parents) == (all_about("Weapon"), ("Weapon",))
    remarks = project.edit.delete("Weapon").remarks
    assert "Kept in the log until their term returns: 1 of the seeds." in remarks
    project.edit.add("Explosive")
    assert taught(project) == all_about("Explosive")


def test_a_moved_event_keeps_its_roles(project):
    project.edit.move("Bombing")
    assert (taught(project), project.ontology.classes["Bombing"].parents) == (all_about("Explosive"), ())


def test_putting_the_earlier_file_back_undoes_an_edit(project):
    project.edit.merge("Explosive", "Gun")
    [earlier] = (project.folder / "earlier").iterdir()
    earlier.replace(project.folder / "ontology.yaml")
    assert taught(project) == all_about("Explosive")


def test_the_same_facts_are_found_under_the_new_names(make_project):
    project = make_project(rules=RULES, seeds={"Explosive": ["mine"]})
    for old, new in {"Explosive": "Charge", "Bombing": "Blast", "weapon": "means", "Person": "Human"}.items():
        project.edit.rename(old, new)
    found = project.extract_text("A mine exploded. Maria Reyes wept.")
    assert [(template.type, template.slots) for template in found.templates] == [("Blast", {"means": [["mine"]]})]
    assert [mention.type for mention in found.mentions] == ["Charge", "Human"]
    assert (project.folder / "rules.yaml").read_text() == RULES


def test_the_general_reading_follows_renames(tmp_path):
    with Project.create(tmp_path / "p") as project:
        for old, new in {"affiliatedWith": "serves", "Money": "Sum", "Person": "Human", "agent": "doer"}.items():
            project.edit.rename(old, new)
        found = project.extract_text("Maria Reyes works for Norvane Labs Inc. in Leeds. Maria Reyes paid $5 million.")
    assert "serves" in [relation.type for relation in found.relations]
    assert {"Sum", "Human"} <= {mention.type for mention in found.mentions}
    assert "doer" in [argument.role for event in found.events for argument in event.arguments]


def test_a_renamed_events_noun_does_not_become_a_verb(make_project):
    project = make_project("events: [Fire]")
    project.edit.rename("Fire", "Blaze")
    found = project.extract_text("They fired the cook. A fire broke out.")
    assert [(event.type, event.trigger.text) for event in found.events] == [("Blaze", "fire")]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda edit: edit.delete("Explosive"), 'rules.yaml:2: The ontology has no class "Explosive"'),
        (lambda edit: edit.move("Explosive", "Symptom"), "rules.yaml:2: <weapon> can never be filled"),
        (lambda edit: edit.delete("Gun"), 'Gun.csv:2: It lists terms of "Gun"'),
        (lambda edit: edit.add("Order"), "more.csv:2: A name here means Request, and would come to mean Order"),
        (lambda edit: edit.move("Weapon", "Bomb"), "is its own ancestor"),
        (lambda edit: edit.rename("Gun", "bomb"), "has Bomb already"),
        (lambda edit: edit.merge("Gun", "Murder"), "Only one of Gun and Murder is an event"),
        (lambda edit: edit.rename("Gnu", "X"), 'Did you mean "Gun"'),
        (lambda edit: edit.add("a|b"), "cannot be a name"),
    ],
)
def test_an_edit_that_would_break_something_changes_nothing(make_project, edit, message):
    project = make_project(rules=RULES)
    (project.folder / "terms").mkdir()
    (project.folder / "terms" / "Gun.csv").write_text("term\nrifle\n")
    (project.folder / "terms" / "more.csv").write_text("term,class\nA-17,order\n")
    project.edit.rename("Order", "Request")
    before = (project.folder / "ontology.yaml").read_text()
    with pytest.raises(ObieError, match=message):
        edit(project.edit)
    assert (project.folder / "ontology.yaml").read_text() == before


@pytest.mark.parametrize("crash", ["log", "file"])
def test_a_crash_leaves_the_edit_whole_or_not_made(tmp_path, monkeypatch, crash):
    def die(*_):
        raise KeyboardInterrupt

    (tmp_path / "o.ttl").write_text(TURTLE)
    with Project.create(tmp_path / "p", tmp_path / "o.ttl") as project, monkeypatch.context() as patch:
        project.seed("Bomb", "mine")
        patch.setattr(*((type(project._log), "append") if crash == "log" else (Path, "replace")), die)
        with pytest.raises(KeyboardInterrupt):
            project.edit.rename("Bomb", "Device")
    with Project(tmp_path / "p") as project:
        name = "Bomb" if crash == "log" else "Device"
        assert (project.seeds(), name in project.ontology.classes) == ([(name, "mine")], True)
        assert not list(project.folder.glob(".*"))
        assert [file.read_text() for file in project.folder.rglob("*ontology.ttl")] == [TURTLE]


def test_the_first_edit_of_another_format_keeps_its_identifiers(tmp_path):
    (file := tmp_path / "o.obo").write_text("[Term]\nid: EX:1\nname: ox\nis_a: EX:2\n[Term]\nid: EX:2\nis_a: EX:1\n")
    with Project.create(tmp_path / "p", file) as project:
        assert "The last link was left out." in project.edit.rename("ox", "Cattle").remarks[1]
        term = project.ontology.classes[project.ontology.class_named("EX:1")]
        assert (term.name, term.iri, term.label) == ("Cattle", "http://purl.obolibrary.org/obo/EX_1", "ox")


def test_a_rule_keeps_a_former_name_from_being_used_again(make_project):
    project = make_project(rules="- {if: a founder b, then: b worksFor a}")
    project.edit.rename("worksFor", "serves")
    with pytest.raises(ObieError, match="means serves, and would come to mean worksFor"):
        project.edit.add("worksFor", domain="Person")


def test_an_edit_leaves_the_other_lines_alone(make_project):
    project = make_project(COMMENTED)
    (file := project.folder / "ontology.yaml").write_bytes(COMMENTED.replace("\n", "\r\n").encode())
    project.edit.move("Bank", "Shop")
    project.edit.add("Kiosk", parents="Shop")
    expected = COMMENTED.replace("Bank: company", "Bank: Shop").replace("  Person:\n", "  Person:\n  Kiosk: Shop\n")
    assert file.read_bytes() == expected.replace("\n", "\r\n").encode()


@settings(max_examples=30)
@given(st.sampled_from([COMMENTED, INCIDENTS, SKETCH]), st.data())
def test_any_edits_keep_the_seeds_the_comments_and_the_kinds(tmp_path_factory, text, data):
    (file := tmp_path_factory.mktemp("edits") / "o.yaml").write_text(text, encoding="utf-8")
    with Project.create(file.with_name("p"), file) as project:
        for name in project.ontology.classes:
            project._log.add_seed(name, f"seed of {name}")
        for _ in range(4):
            old, seeds = project.ontology, project.seeds()
            action = data.draw(st.sampled_from(["rename", "move", "merge", "delete"]))
            terms = data.draw(st.sampled_from([terms for terms in (old.classes, old.properties) if terms]))
            name, other = (data.draw(st.sampled_from(list(terms))) for _ in range(2))
            other = data.draw(st.sampled_from(["Yes", "a: b", "x #y"])) if action == "rename" else other
            try:
                edit = getattr(project.edit, action)(name, *[other] * (action != "delete"))
            except ObieError as error:
                reasons = ("own ancestor", "already", "Both names", "cannot be merged", "at least one class")
                assert any(reason in str(error) for reason in reasons), error
                continue
            new, heirs = project.ontology, {name: edit.heir or name}
            assert {(heirs.get(owner, owner), seed) for owner, seed in seeds if owner in old.classes} <= {
                *project.seeds()
            }
            for event in set(old.events) - {name} if action != "delete" else ():
                assert {heirs.get(role, role) for role in old.roles(event)} <= new.roles(event).keys()
            if action in ("rename", "delete"):
                assert all(new.kinds(kept) == old.kinds(kept) for kept in old.classes.keys() - {name})
        edited = (project.folder / "ontology.yaml").read_text(encoding="utf-8")
    comments = [line[line.rindex("# ") :] for line in text.splitlines() if "# " in line]
    assert all(edited.count(comment) == 1 for comment in comments)


_WORDS = st.text("aB, :#-é'\"*", min_size=1, max_size=6).map(lambda text: " ".join(text.split())).filter(bool)
_NAMES = st.sampled_from(["A", "label", "date", "no", "x:Y", "schema:Place", "a, b", "1.10", "~", "Person"])


@st.composite
def ontologies(draw):
    def some(names):
        return tuple(sorted(draw(st.sets(st.sampled_from(names), max_size=2)))) if names else ()

    def wording():
        label = draw(_WORDS)
        return {"label": label, "synonyms": tuple(sorted(draw(st.sets(_WORDS, max_size=2)) - {label}))}

    names, classes = draw(st.lists(_NAMES, min_size=1, max_size=4, unique=True)), []
    for n, name in enumerate(names):
        members = tuple(sorted((text, "urn:x:member") for text in draw(st.sets(_WORDS, max_size=1)))) if not n else ()
        outside = some(["https://schema.org/Event", "https://schema.org/Place", "urn:other:Thing"])
        links = {"parents": some(names[:n]), "part_of": some(names), "public_parents": outside, "members": members}
        classes.append(Class(name, f"urn:x:c{n}", **wording(), **links, examples=tuple(dict(members))))
    datatype = draw(st.sampled_from([None, "date", "money"]))
    ends = {"domain": some(names), "range": () if datatype else some(names), "datatype": datatype}
    return Ontology(classes, [Property(draw(_NAMES), "urn:x:p", **wording(), **ends, functional=draw(st.booleans()))])


@given(ontologies())
def test_the_yaml_form_holds_any_ontology(ontology):
    again = read_sketch(sketch_text(ontology, "o.owl"), "o.yaml")
    assert (again.classes, again.properties) == (ontology.classes, ontology.properties)


@given(ontologies(), st.sampled_from(["o.ttl", "o.owl", "o.nt.gz", "o.jsonld"]))
def test_owl_holds_any_ontology(tmp_path_factory, ontology, name):
    write_owl(ontology, (), file := tmp_path_factory.mktemp("owl") / name, format_for(file, None))
    again = read_ontology(file)
    assert (again.classes, again.properties) == (ontology.classes, ontology.properties)


def test_the_export_holds_what_was_taught(make_project, tmp_path):
    project = make_project(seeds={"Explosive": ["mine"], "Company": ["Norvane Labs"], "worksFor": ["joined"]})
    answer(project, MENTION, "grenade", "Explosive")
    project.export_ontology(tmp_path / "taught.owl")
    again = read_ontology(tmp_path / "taught.owl")
    assert {"grenade", "mine"} <= set(again.classes["Explosive"].synonyms)
    assert (again.classes["Company"].examples, again.properties["worksFor"].synonyms) == (
        ("Norvane Labs",),
        ("joined",),
    )
    assert again.events == project.ontology.events
    project.export_ontology(turtle := io.BytesIO())
    assert b'obie:confirmedTerm "grenade"@en' in turtle.getvalue()
    with pytest.raises(ObieError, match="a file of the project"):
        project.export_ontology(project.folder / "ontology.ttl")


def test_a_labelled_name_is_exported_as_it_was_written(project):
    label_ = Document("more", "Semtex was found.", metadata={"mentions": [{"start": 0, "end": 6, "type": "Explosive"}]})
    project._log.add_labels(label_)
    learned = [("Explosive", "semtex"), ("Explosive", "dynamite")]
    words = vocabulary(project.ontology, project.seeds(), (), project._log.labels(project.ontology), learned)
    sources = {"mine": "seed", "grenade": "confirmedTerm", "Semtex": "confirmedTerm", "dynamite": "learnedTerm"}
    assert {word: source for _, word, source in words} == sources


def test_editing_from_the_command_line(make_project):
    def run(command, *words):
        done = CliRunner().invoke(app, ["ontology", command, str(project.folder), *words], catch_exceptions=False)
        assert done.exit_code == 0
        return done.output

    project = make_project("classes: [Ship, Boat, Raft, Oar]")
    for edit in ("add Sinking --event", "add lost --domain Sinking --range Ship", "merge Boat Ship", "delete Oar"):
        run(*edit.split())
    run("move", "Raft", "Ship")
    assert run("rename", "Ship", "Vessel") == "Ship is now Vessel.\n"
    assert run("show") == "Sinking  event\nVessel\n  Raft\n\nlost  Sinking → Vessel\n"
    assert run("check") == "YAML: 3 classes and 1 property.\n0 faults.\n0 doubts.\n"
    assert "rdfs:subClassOf :Vessel" in run("export")

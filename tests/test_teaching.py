"""Teaching on invented reports, by a teacher who knows the drugs and vessels in them."""

import json
import os
import pty
import random
import re
import subprocess
import sys
import termios

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading import typed

from obie import Document, ObieError, Project
from obie.domain.learned import MENTION
from obie.domain.verdicts import Anchor
from obie.learning.questions import RuleQuestion, SpanQuestion

ONTOLOGY = """
classes:
  Person:
  Drug: {definition: An illegal substance.}
  Weapon:
  Gun: Weapon
  Explosive: Weapon
  Bomb: Explosive
  Grenade: Explosive
events:
  Seizure: {roles: {suspect: Person, cargo: Drug}}
relations:
  owns: {domain: Person, range: Gun}
"""
TERMS = {
    "Person": ["Maria Reyes", "David Stone", "Anna Novak", "Peter Walsh", "Laura Chen"],
    "Drug": ["cocaine", "heroin", "cannabis", "opium", "ketamine", "hashish"],
    "Gun": ["pistol", "rifle", "revolver", "shotgun"],
    "Bomb": ["bomb", "mine"],
    "Grenade": ["grenade"],
    "Seizure": ["seized", "confiscated", "impounded"],
}
FORMS = [
    "Police {Seizure} {Drug} from {Person} at the port.",
    "{Person} owns a {Gun} and a garden.",
    "A {Bomb} exploded under a truck.",
    "A {Grenade} exploded near the gate.",
    "Workers dug coal in the mine all winter.",
    "{Person} wrote a book about a {Gun}.",
    "The farmer sold {Drug} and bought a tractor.",
]


def reports():
    chance = random.Random(0)
    filled = (form.format(**{name: chance.choice(terms) for name, terms in TERMS.items()}) for form in FORMS * 6)
    return [Document(f"r{number}", text) for number, text in enumerate(filled)]


def truth(question):
    """The right answer, as the protocol has it."""
    if question["kind"] == "rule":
        return {"answer": "yes" if all(truth(e)["answer"] == "yes" for e in question["examples"]) else "no"}
    sentence = question["sentence"]["text"]
    if question["kind"] == "relation":
        return {"answer": "yes" if " owns " in sentence else "no"}
    for name, terms in TERMS.items():
        for found in re.finditer(rf"\b({'|'.join(terms)})\b", sentence.replace("in the mine", "in the ....")):
            if found.start() < question["end"] and question["start"] < found.end():
                right = {"start": found.start(), "end": found.end()}
                if question["kind"] == "role" and name in ("Person", "Drug") and sentence.startswith("Police"):
                    right |= {"event": "Seizure", "role": "suspect" if name == "Person" else "cargo"}
                elif question["kind"] == ("event" if name == "Seizure" else "mention"):
                    right["type"] = name
                else:
                    continue
                return {"answer": "yes"} if right.items() <= question.items() else {"answer": "fix", **right}
    return {"answer": "no"}


def teach(project, count, focus=None):
    round_, asked = project.teach(focus), []
    while len(asked) < count and (question := round_.question()):
        asked.append(question.to_json())
        round_.answer(truth(asked[-1]))
    return asked, round_.finish()


def tell(project, document, words, reply, label="Drug"):
    """Answers a question about a chosen span."""
    start = document.text.index(words)
    question = SpanQuestion(MENTION, document, ((start, start + len(words)),), label, (0, len(document.text)))
    project._domains.answers.add(question, reply, project.ontology)


@pytest.fixture
def project(make_project):
    project = make_project(ONTOLOGY, seeds={"Drug": ["cocaine"], "Bomb": ["bomb", "mine"], "Seizure": ["seized"]})
    project.add(*reports())
    return project


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    folder = tmp_path_factory.mktemp("taught")
    (folder / "o.yaml").write_text(ONTOLOGY)
    with Project.create(folder / "project", folder / "o.yaml") as project:
        project.add(*reports())
        for name in ("Drug", "Gun", "Bomb", "Grenade", "Seizure"):
            project.seed(name, *TERMS[name][: 1 + (name == "Bomb")])
        teach(project, 25, "Seizure")
        for role in ("cargo", "suspect"):
            teach(project, 10, role)
        teach(project, 20, "owns")
        for name in ("Drug", "Weapon"):
            teach(project, 20, name)
        yield project


def test_answers_reach_terms_and_triggers_that_no_seed_gave(taught):
    found = taught.extract_text("Police confiscated morphine from Hugo Lindqvist at the port.")
    assert typed(found) == [("morphine", "Drug"), ("Hugo Lindqvist", "Person")]
    assert [event.trigger.text for event in found.events] == ["confiscated"]
    assert found.templates[0].slots == {"cargo": [["morphine"]], "suspect": [["Hugo Lindqvist"]]}


def test_a_relation_is_taught(taught):
    texts = "Hugo Lindqvist owns a rifle and a garden.", "Hugo Lindqvist wrote a book about a rifle."
    assert [len(taught.extract_text(text).relations) for text in texts] == [1, 0]


def test_context_tells_a_negative_sense_apart(taught):
    assert typed(taught.extract_text("A mine exploded under a bus.")) == [("mine", "Bomb")]
    assert typed(taught.extract_text("Men dug coal in the mine all summer.")) == []


def test_a_pattern_belongs_to_the_level_that_its_evidence_supports(taught):
    assert ("<x> exploded", "Explosive") in [(rule.pattern, rule.label) for rule in taught.inventory().rules]


def test_the_same_log_gives_the_same_result(taught):
    text = "Police confiscated morphine and a pistol from Hugo Lindqvist."
    taught._domains.forget(())
    with Project(taught.folder) as reopened:
        again = reopened.extract_text(text)
    assert again == taught.extract_text(text)


def test_the_inventory_lists_terms_and_weighs_members(taught):
    inventory = taught.inventory(weigh=True)
    assert set(TERMS["Drug"]) >= set(inventory.terms["Drug"]) > {"cocaine"}
    assert {"encoder", "sentence", "head match", "patterns"} <= inventory.gains["mention"].keys()


def test_a_focus_keeps_to_its_class_and_the_summary_tells_what_changed(project):
    asked, summary = teach(project, 12, "Weapon")
    assert {question["type"] for question in asked} <= {"Weapon", "Gun", "Explosive", "Bomb", "Grenade"}
    assert summary.answers == 12
    assert any(label == "Gun" for changes in summary.changes for _, label in changes.found)


def test_teaching_one_class_does_not_undo_another(project):
    text = " ".join(f"The farmer sold {drug} and bought a {gun}." for drug in TERMS["Drug"] for gun in ("rifle", "cow"))

    def drugs():
        return [m.span for m in project.extract_text(text).mentions if m.type == "Drug"]

    teach(project, 15, "Drug")
    before = drugs()
    assert {"cocaine", "heroin"} <= {span.text for span in before} <= set(TERMS["Drug"])
    teach(project, 15, "Weapon")
    assert drugs() == before


def test_undo_asks_again_and_a_bad_answer_changes_nothing(project):
    round_ = project.teach()
    first = round_.question()
    with pytest.raises(ObieError, match='Did you mean "yes"'):
        round_.answer({"answer": "yess"})
    with pytest.raises(ObieError, match="A span needs"):
        round_.answer({"answer": "fix", "start": 5, "end": 900})
    round_.answer({"answer": "no"})
    assert round_.question() != first
    round_.answer({"answer": "undo"})
    assert round_.question() == first
    assert project.domain.verdicts == ()


def test_a_kind_that_gets_unsure_is_asked_less(project):
    round_, kinds = project.teach(), []
    for _ in range(30):
        question = round_.question().to_json()
        kinds.append(question["kind"])
        round_.answer({"answer": "unsure"} if question["kind"] == "event" else truth(question))
    assert 2 * kinds[15:].count("event") < kinds[:15].count("event")


def test_a_kind_that_gets_unsure_does_not_take_over_when_the_others_have_little_left(project):
    round_, unsure = project.teach(), 0
    for _ in range(70):
        question = round_.question().to_json()
        unsure += question["kind"] != "mention"
        round_.answer(truth(question) if question["kind"] == "mention" else {"answer": "unsure"})
    assert unsure < 25


def test_an_answer_holds_for_its_span_against_seeds_rules_and_edits(project):
    (project.folder / "rules.yaml").write_text("- {mention: Drug, tokens: cocaine}")
    document = Document("own", "She said that cocaine and flour were found in the old barn by the river.")
    project.add(document)
    tell(project, document, "cocaine", {"answer": "no"})
    tell(project, document, "flour", {"answer": "fix", "type": "Gun"})
    edited = Document("own", f"Update. {document.text} More cocaine came.")
    [found] = project.extract(edited)
    marked = [(m.span.start, m.type) for m in found.mentions if m.span.text in ("cocaine", "flour")]
    assert marked == [(edited.text.index("flour"), "Gun"), (edited.text.rindex("cocaine"), "Drug")]


def test_everywhere_covers_every_context_of_the_term(project):
    document = next(report for report in reports() if "tractor" in report.text)
    tell(project, document, "tractor", {"answer": "yes", "everywhere": True}, "Gun")
    assert typed(project.extract_text("It rained on a tractor.")) == [("tractor", "Gun")]


def test_a_learned_term_can_be_switched_off(project):
    project.switch_off("cocaine")
    assert typed(project.extract_text("They sold cocaine.")) == []
    with pytest.raises(ObieError, match="no learned term or pattern"):
        project.switch_off("zebra")


def test_removing_a_document_erases_the_answers_about_it(project):
    document = Document("secret", "Police seized zyxquorine at the port.")
    project.add(document)
    tell(project, document, "zyxquorine", {"answer": "yes"})
    assert project.domain.verdicts
    project.remove("secret")
    assert not any(b"zyxquorine" in file.read_bytes() for file in project.folder.rglob("*") if file.is_file())
    assert project.domain.verdicts == ()


@pytest.mark.parametrize("text", ["", "a", "Oh!", "cocaine"])
def test_the_least_of_documents_can_be_read_with_seeds(make_project, text):
    project = make_project(ONTOLOGY, seeds={"Drug": ["cocaine"]})
    project.add(Document("a", text))
    assert [typed(found) for found in project.facts()] == [[("cocaine", "Drug")] * (text == "cocaine")]


def test_taught_judges_read_any_text(taught):
    @given(st.lists(st.sampled_from(["seized", "Ann Lee", "a", "gun", ".", "\n\n", "-", "owns", "😀"]), max_size=6))
    def check(words):
        found = taught.extract_text(text := " ".join(words))
        assert all(text[m.span.start : m.span.end] == m.span.text for m in found.mentions)

    check()


def test_teaching_starts_from_the_ontology_alone(make_project):
    project = make_project(ONTOLOGY)
    project.add(*reports())
    teach(project, 25, "Drug")
    assert ("heroin", "Drug") in typed(project.extract_text("The farmer sold heroin."))


def test_sorted_texts_rank_patterns_and_an_approved_one_fills_its_role(make_project):
    project = make_project(ONTOLOGY)
    relevant = [
        Document(f"a{n}", f"Police impounded {drug}. It rained in town.") for n, drug in enumerate(TERMS["Drug"])
    ]
    irrelevant = [Document(f"b{n}", "Police held a parade. It rained in town.") for n in range(6)]
    round_, patterns = project.review_patterns(relevant, irrelevant), []
    while isinstance(question := round_.question(), RuleQuestion):
        patterns.append(question.place)
        round_.answer({"answer": "fix", "role": "cargo"} if question.place == "impound/object" else {"answer": "no"})
    assert sorted(patterns) == ["impound/object", "impound/subject"]
    assert project.extract_text("The morphine was impounded.").templates[0].slots == {"cargo": [["morphine"]]}


def test_the_protocol_saves_each_answer_before_the_next_question(project):
    command = [sys.executable, "-m", "obie", "teach", project.folder, "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        first = process.stdout.readline()
        print("{oops", file=process.stdin, flush=True)
        assert process.stdout.readline() == first
        print(json.dumps({"answer": "no"}), file=process.stdin, flush=True)
        second = process.stdout.readline()
        process.kill()
    assert len(project.domain.verdicts) == 1
    resumed = subprocess.run(command, input="", capture_output=True, text=True, check=True)
    assert resumed.stdout == second


def test_single_keys_in_a_terminal(project):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "obie", "teach", project.folder, "--focus", "Drug"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        for awaited, keys in (("q stop", "N"), ("q stop", "f"), ("Words", "\n"), ("Class", "gun\n"), ("q stop", "q")):
            shown = b""
            while awaited.encode() not in shown:
                shown += os.read(ours, 4096)
            while "\n" not in keys and termios.tcgetattr(ours)[3] & termios.ICANON:
                pass  # Keys that are typed before the terminal reads single keys are dropped.
            os.write(ours, keys.encode())
        assert process.wait() == 0
    os.close(ours)
    assert [(v.label, v.everywhere) for v in project.domain.verdicts] == [(None, True), ("Gun", False)]


@given(st.text(min_size=1, max_size=60), st.text(max_size=20), st.data())
def test_an_anchor_finds_its_words_after_text_is_put_far_before_them(text, inserted, data):
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    padding = "The quick brown fox jumps over the dog. "
    anchor = Anchor.at(padding + text, len(padding) + start, len(padding) + end)
    edited = inserted + padding + text
    assert Anchor.at(edited, *anchor.find(edited)).quote == anchor.quote
    assert anchor.find("Another text altogether.") is None

"""Training on invented reports. Test documents use names that training never saw."""

import json
import random

import numpy as np
import pytest
from invented import ONTOLOGY, labelled, reports
from reading import roles, slots, triples, typed

from obie import Document, ObieError, Project
from obie.domain.rules import read_rules
from obie.extraction.tagging import tag_count, tagged_spans, tags_of
from obie.language import encoder
from obie.language.parser import parse_text


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    (folder / "o.yaml").write_text(ONTOLOGY)
    documents = reports(80, "mentions", "relations", "events", "times")
    (folder / "train.jsonl").write_text("\n".join(map(json.dumps, documents)))
    with Project.create(folder / "project", folder / "o.yaml") as project:
        project.train(folder / "train.jsonl")
        yield project


def test_mentions_triggers_roles_and_times_are_learned(trained):
    found = trained.extract_text("Police seized morphine from Hugo Lindqvist on Thursday.")
    assert typed(found) == [("morphine", "Drug"), ("Hugo Lindqvist", "Person")]
    assert [(e.type, roles(e)) for e in found.events] == [
        ("Seizure", {"cargo": "morphine", "suspect": "Hugo Lindqvist"})
    ]
    assert [(time.span.text, time.type) for time in found.times] == [("Thursday", "DATE")]


def test_relations_are_learned(trained):
    stated = trained.extract_text("Hugo Lindqvist commands a tanker in the bay.")
    assert triples(stated) == [("Hugo Lindqvist", "captains", "tanker")]
    assert triples(trained.extract_text("Hugo Lindqvist painted a tanker.")) == []


def test_the_lexicon_refines_a_learned_class(trained):
    assert typed(trained.extract_text("A ferry sank in a storm.")) == [("ferry", "Ferry")]


def test_a_seed_that_the_labels_never_saw_holds(trained):
    trained.seed("Drug", "storm cloud")
    assert ("storm cloud", "Drug") in typed(trained.extract_text("A storm cloud rose."))
    trained.seed("Seizure", "ran aground")
    assert [event.type for event in trained.extract_text("A tanker ran aground in a storm.").events] == ["Seizure"]


def test_explain_shows_the_votes(trained):
    [reason] = [r for r in trained.explain(Document("a", "It sank in a storm."), "storm").reasons if "mention" in r]
    assert "below its threshold" in reason
    assert "span model" in reason


def test_induced_rules_are_readable_and_work_as_the_users_own(trained, make_project):
    listed = (trained.folder / "learned-rules.yaml").read_text()
    assert "- event: Seizure\n  pattern: seized <cargo>\n" in listed
    assert len(read_rules(listed, "learned-rules.yaml", trained.ontology)[0]) == len(trained.domain.learned.rules)
    [event] = make_project(ONTOLOGY, listed).extract_text("The morphine was seized.").events
    assert roles(event) == {"cargo": "morphine"}


def test_what_was_learned_is_the_same_after_reopening(trained):
    text = "Police seized morphine from Hugo Lindqvist."
    with Project(trained.folder) as reopened:
        assert reopened.extract_text(text) == trained.extract_text(text)


def test_templates_with_no_spans_are_learned(make_project, jsonl):
    project = make_project(ONTOLOGY)
    project.train(jsonl(reports(80, "templates")))
    [template] = project.extract_text("Police seized morphine from Hugo Lindqvist on Monday.").templates
    assert (template.type, slots(template)) == ("Seizure", {"cargo": ["morphine"], "suspect": ["Hugo Lindqvist"]})
    assert template.fillers[0].evidence.origin == "learned rule: seized <cargo>"
    assert [t.type for t in project.extract_text("A schooner sank in a storm on Monday.").templates] == ["Sinking"]
    assert project.extract_text("Hugo Lindqvist painted a yacht and read about opium.").templates == ()
    assert project.extract_text("Police never seized morphine from Hugo Lindqvist.").templates == ()


def test_partial_labels_make_a_lexicon_and_no_negative_examples(make_project, jsonl):
    project = make_project(ONTOLOGY)
    project.train(jsonl([{**document, "partial": ["mentions"]} for document in reports(4, "mentions")[:1]]))
    [drug] = [m for m in project.domain.learned.terms if m[0] == "Drug"]
    assert typed(project.extract_text(f"Hugo Lindqvist sold {drug[1]}.")) == [("Hugo Lindqvist", "Person"), drug[::-1]]


def test_names_that_labels_join_are_one_entity(make_project, jsonl):
    documents = []
    for number in range(2):
        document, spans = labelled(f"d{number}", "[Person David Stone] is known as [Alias Max Power].")
        mentions = [spans["Person"], {**spans["Alias"], "type": "Person"}]
        entities = [{"id": "e", "mentions": ["Person", "Alias"]}]
        documents.append({**document, "mentions": mentions, "entities": entities, "partial": ["mentions"]})
    project = make_project(ONTOLOGY)
    project.train(jsonl(documents))
    assert [len(e.mentions) for e in project.extract_text("Max Power left. David Stone came back.").entities] == [2]


def test_one_label_does_not_undo_what_worked_before(make_project, jsonl):
    project = make_project(ONTOLOGY)
    project.train(jsonl(reports(1, "mentions", "events", "templates", "times", "relations")))
    found = project.extract_text("They thanked Hugo Lindqvist of the ferry.")
    assert typed(found) == [("Hugo Lindqvist", "Person"), ("ferry", "Ferry")]
    assert (found.events, found.templates) == ((), ())


def test_the_order_of_labels_changes_nothing_and_they_stay_out_of_the_facts(make_project, jsonl):
    documents, (one, other) = reports(16, "mentions"), (make_project(ONTOLOGY) for _ in range(2))
    one.train(jsonl(documents))
    other.train(jsonl(documents[:7:-1]))
    other.train(jsonl(documents[:8]))
    text = "Police seized morphine from Hugo Lindqvist."
    assert one.extract_text(text) == other.extract_text(text)
    assert list(one.facts()) == []


def test_removing_labels_unlearns_them_without_encoding_again(make_project, jsonl, monkeypatch):
    secret, spans = labelled("secret", "Police seized [Drug zyxquorine].")
    project = make_project(ONTOLOGY)
    project.train(jsonl([*reports(8, "mentions"), {**secret, "mentions": [spans["Drug"]]}]))
    monkeypatch.setattr(encoder.Encoder, "encode", None)
    project.remove("secret")
    assert "mention" in project.domain.learned.committees
    assert not any(b"zyxquorine" in file.read_bytes() for file in project.folder.rglob("*") if file.is_file())
    assert len(list((project.folder / "cache").glob("*.f16"))) == len({document["text"] for document in reports(8)})


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        ({"mentions": [{"start": 0, "end": 3, "type": "Drugg"}]}, 'no class "Drugg". Did you mean "Drug"'),
        ({"mentions": [{"start": 0, "end": 30, "type": "Drug"}]}, "0-30 is empty or not within"),
        ({"mentions": [{"start": 0}]}, r"mentions\[0\].end: Field required"),
        ({"relations": [{"type": "captains", "subject": "a", "object": "b"}]}, 'has the id "a"'),
        ({"templates": [{"type": "Seizure", "slots": {"carg": [["x"]]}}]}, 'Seizure has no role "carg"'),
        ({"events": [{"type": "Drug"}]}, "Drug is not an event"),
        ({}, "has no labels"),
        ({"mentions": [{"start": 0, "end": 5, "label": "Drug"}]}, 'Unknown key "label". Write "type"'),
        ({"mentions": [], "event": []}, 'Unknown key "event". Write "events"'),
        ({"mentions": [{"start": 0, "end": 4, "text": "Opium"}]}, 'is "Opiu", not "Opium"'),
        ({"role_fillers": {"cargo": ["Opium"]}}, "each a list of names"),
    ],
)
def test_bad_labels_are_named_and_nothing_is_learned(make_project, jsonl, layers, message):
    project = make_project(ONTOLOGY)
    with pytest.raises(ObieError, match=f"input.jsonl:1: .*{message}"):
        project.train(jsonl([{"id": "a", "text": "Opium.", **layers}]))
    assert not project.domain.learned.committees


def test_tags_round_trip():

    chance, parse = random.Random(0), parse_text("word " * 12)
    assert len(parse.sentences) == 1
    for _ in range(50):
        cuts = sorted(chance.sample(range(13), 6))
        spans = {(first, stop): chance.randint(1, 3) for first, stop in zip(cuts[::2], cuts[1::2], strict=True)}
        certain = np.eye(tag_count(4), dtype=np.float32)[tags_of(spans.items(), 12)]
        assert {tokens: 1 + scores.argmax() for tokens, scores in tagged_spans(parse, certain).items()} == spans

import pytest
import yaml
from conftest import INCIDENTS
from reading import triples, typed

from obie.records import to_record


def test_heads_are_matched_from_the_right(incidents):
    found = incidents.extract_text("The bomb squad found a pipe bomb and two car bombs.")
    assert typed(found) == [("pipe bomb", "Bomb"), ("car bombs", "VehicleBomb")]


def test_a_pattern_does_not_coarsen_a_class_and_does_refine_one(make_project):
    project = make_project(rules="- {mention: Explosive, pattern: <subject> exploded}")
    assert typed(project.extract_text("A car bomb exploded.")) == [("car bomb", "VehicleBomb")]
    assert typed(project.extract_text("The weapon exploded.")) == [("weapon", "Explosive")]
    assert typed(project.extract_text("A parcel exploded.")) == [("parcel", "Explosive")]


def test_a_capitalised_seed_matches_only_as_a_name(make_project):
    project = make_project(seeds={"Company": ["Shell"]})
    assert typed(project.extract_text("They found a shell and gave it to Shell.")) == [("Shell", "Company")]


def test_a_description_gives_a_name_its_class_throughout(make_project):
    project = make_project(seeds={"Company": ["carmaker"]})
    found = project.extract_text("They sued Norvane Motors, a carmaker. Later, Norvane paid.")
    assert typed(found) == [("Norvane Motors", "Company"), ("carmaker", "Company"), ("Norvane", "Company")]
    assert [(entity.name, len(entity.mentions)) for entity in found.entities] == [("Norvane Motors", 3)]


def test_a_surname_that_two_people_share_joins_neither(incidents):
    found = incidents.extract_text("Maria Reyes met David Reyes. Then Reyes left.")
    assert sorted(entity.name for entity in found.entities) == ["David Reyes", "Maria Reyes", "Reyes"]


def test_pronouns_do_not_become_names(make_project):
    project = make_project(rules="- {mention: Person, pattern: <x> said}")
    assert typed(project.extract_text("She said they would call.")) == []


def test_negation_covers_a_whole_list(incidents):
    found = incidents.extract_text("No fever, cough or rash was seen, but she had a headache.")
    assert [(m.span.text, m.negated) for m in found.mentions] == [
        ("fever", True),
        ("cough", True),
        ("rash", True),
        ("headache", False),
    ]


def test_repeated_strings_have_their_own_offsets(make_project):
    project = make_project(rules=r"- {mention: Order, tokens: '/A-\d+[a-z]?/'}")
    found = project.extract_text("See A-17, which replaces A-17b; see A-17.")
    assert [(m.span.start, m.span.text) for m in found.mentions if m.type == "Order"] == [
        (4, "A-17"),
        (25, "A-17b"),
        (36, "A-17"),
    ]


@pytest.mark.parametrize("before", ["😀😀 ", "Cafe\u0301 news. ", "Note:\r\n\r\n", "\ufeff"])
def test_offsets_do_not_drift(incidents, before):
    text = before + "Yesterday Maria Reyes spoke."
    [mention] = [m for m in to_record(incidents.extract_text(text))["mentions"] if "Reyes" in m["text"]]
    assert text[mention["start"] : mention["end"]] == "Maria Reyes"


def test_a_name_at_the_end_of_twenty_thousand_words_is_found(make_project):
    project = make_project("classes: {Pilot: {examples: Maria Reyes}}")
    text = "The rain fell on the roof all through the night. " * 2000 + "\nAt last Maria Reyes spoke."
    [mention] = project.extract_text(text).mentions
    assert text[mention.span.start : mention.span.end] == "Maria Reyes"


def test_the_order_of_classes_changes_nothing(make_project):
    sketch = yaml.safe_load(INCIDENTS)
    backwards = {part: dict(reversed(terms.items())) for part, terms in sketch.items()}
    seeds, text = {"Gun": ["shell"], "Bomb": ["shell"]}, "A shell and a car bomb hit the school in Lima."
    one, other = (
        make_project(yaml.safe_dump(s, sort_keys=False).replace("null", ""), seeds=seeds) for s in (sketch, backwards)
    )
    assert one.extract_text(text) == other.extract_text(text)
    assert len(one.extract_text(text).mentions) == 4


def test_a_relation_is_stated_by_its_words_and_not_by_nearness(incidents):
    assert triples(incidents.extract_text("Maria Reyes visited Norvane Labs Inc. on Monday.")) == []
    found = incidents.extract_text("Maria Reyes works for Norvane Labs Inc. in Leeds.")
    assert triples(found) == [("Maria Reyes", "worksFor", "Norvane Labs Inc.")]


def test_the_classes_give_a_noun_relation_its_direction(incidents):
    found = incidents.extract_text("They met Maria Reyes, the founder of Norvane Labs Inc.")
    assert [t for t in triples(found) if "founder" in t] == [("Norvane Labs Inc.", "founder", "Maria Reyes")]


def test_a_denied_relation_is_marked(incidents):
    [relation] = to_record(incidents.extract_text("Maria Reyes does not work for Norvane Labs Inc."))["relations"]
    assert relation["negated"] is True

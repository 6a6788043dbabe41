import random

import pytest

from obie import Document, ObieError
from obie.collection.values import Filter

NORVANE = {
    "a": "Mara Voss joined Norvane Labs Inc. in March.",
    "b": "Norvane Labs opened a plant in Leeds.",
    "c": "Shares in NORVANE LABS rose on Monday.",
    "d": "Norvane said that its profits had doubled.",
}
WIRE = (
    "Mara Voss, the chief executive of Norvane Labs, said on Tuesday that the company would open two more plants. "
    "The first is to be built near the harbour, and will employ four hundred people when it opens next spring. "
    "Analysts have doubted whether demand for its batteries can justify the outlay."
)


def names(project):
    return sorted((thing.name, thing.documents) for thing in project.knowledge().profiles(limit=1000))


def partition(project):
    things = {}
    for found in project.facts():
        for entity in found.entities:
            things.setdefault(entity.identity, set()).add((found.document.id, entity.name))
    return {frozenset(own) for identity, own in things.items() if identity}


def test_the_forms_of_one_name_make_one_profile(make_collection):
    profile = make_collection(NORVANE).knowledge().profile("norvane")
    assert profile.documents == 4
    assert {profile.name, *profile.names} == {"Norvane Labs Inc.", "Norvane Labs", "NORVANE LABS", "Norvane"}
    assert profile.name.startswith("Norvane Labs")


def test_two_people_with_one_name_make_two_profiles(make_collection):
    knowledge = make_collection(
        {
            "a": "Sam Reyes, a surgeon born in 1961, operated at dawn.",
            "b": "Sam Reyes, a striker born in 2003, scored twice.",
            "c": "The striker Sam Reyes scored again.",
        }
    ).knowledge()
    striker, surgeon = (knowledge.profile(thing.id) for thing in knowledge.profiles("Sam Reyes"))
    assert {fact.document for line in striker.mentions for fact in line.facts} == {"b", "c"}
    assert [line.value for line in surgeon.attributes if line.type == "birthDate"] == ["1961"]
    with pytest.raises(ObieError, match=f"could mean several(.|\n)*{surgeon.id}"):
        knowledge.profile("Sam Reyes")
    assert [doubt.is_merged for doubt in knowledge.doubts()].count(False) == 1


def test_a_usual_name_with_two_callings_is_two_people(make_collection):
    project = make_collection(
        {
            "a": "John Smith, a baker, opened a shop in Perth.",
            "b": "John Smith, a senator, voted against the bill in Ohio.",
            "c": "Senator John Smith spoke in Ohio.",
            "d": "Ilse Zwartkop, a baker, opened a shop.",
            "e": "Ilse Zwartkop, a keen rower, won a race.",
        }
    )
    people = [own for own in names(project) if " " in own[0]]
    assert people == [("Ilse Zwartkop", 2), ("John Smith", 1), ("John Smith", 2)]


def test_conflicting_values_stand_side_by_side(make_collection):
    texts = {
        "a": ("Sam Reyes, a surgeon born in 1961, works for Norvane Labs.", "2020-01-05"),
        "b": ("Sam Reyes, a surgeon born in 1965, works for Norvane Labs.", "2021-02-06"),
    }
    profile = make_collection(texts).knowledge().profile("Sam Reyes")
    births = [(line.value, line.date, line.conflicting) for line in profile.attributes if line.type == "birthDate"]
    assert births == [("1961", "2020-01-05", True), ("1965", "2021-02-06", True)]
    [job] = profile.relations
    assert (job.type, job.text, job.sources, job.conflicting) == ("affiliatedWith", "Norvane Labs", 2, False)


def test_a_pronoun_has_no_profile(make_collection):
    project = make_collection({"a": "She said they would call.", "b": "She said that she would."})
    assert names(project) == []
    assert partition(project) == set()


def test_a_bare_surname_goes_by_its_context(make_collection):
    project = make_collection(
        {
            "a": "Anna Baker leads Norvane Labs in Leeds.",
            "b": "Peter Baker plays for Calder Rovers in Perth.",
            "c": "Mrs Baker told Norvane Labs staff in Leeds that she would stay.",
            "d": "Mr Baker was fined for speeding.",
        }
    )
    assert [own for own in names(project) if "Baker" in own[0]] == [("Anna Baker", 2), ("Baker", 1), ("Peter Baker", 1)]


def test_an_acronym_and_a_nickname_find_their_owners(make_collection):
    project = make_collection(
        {
            "a": "Robert Quennell runs the Harbour Safety Agency (HSA).",
            "b": "The HSA closed the port, Bob Quennell said.",
        }
    )
    assert [count for _, count in names(project)] == [2, 2]


def test_her_aliases_hold_across_documents(make_collection):
    project = make_collection({"a": "Norvane Labs opened a plant.", "b": "Blue Cell Inc. opened an office."})
    assert len(names(project)) == 2
    (project.folder / "aliases.yaml").write_text("same: [[Norvane Labs, Blue Cell]]")
    assert [count for _, count in names(project)] == [2]


def test_a_part_of_a_place_is_not_the_place(make_collection):
    project = make_collection({"a": "Storms hit northern England, while the rest of England stayed dry."})
    assert [name for name, _ in names(project)] == ["England", "northern England"]
    assert project.knowledge().facts(Filter(place="England", kind="mention")).total == 2


def test_copies_of_a_wire_story_are_one_source(make_collection):
    texts = {"wire": WIRE, "cut": f"Norvane to expand\n\n{WIRE.rsplit('. ', 1)[0]}.", "own": NORVANE["a"]}
    texts["again"] = "Mara Voss works for Norvane Labs."
    [line] = make_collection(texts).knowledge().profile("Mara Voss").relations
    documents = {fact.document for fact in line.facts}
    assert {"wire", "cut", "again"} <= documents
    assert line.sources == len(documents) - 1


def test_every_line_has_its_evidence(make_collection):
    text = "\ufeff🎉 Cafe\u0301 news.\r\nMara Voss, 41, a chemist, bought Norvane Labs on 3 March 2024."
    knowledge = make_collection({"a": text}).knowledge()
    profile = knowledge.profile("Mara Voss")
    lines = [*profile.attributes, *profile.descriptors, *profile.events, *profile.mentions]
    assert [line.date for line in profile.timeline] == ["2024-03-03"]
    assert {"41", "Mara Voss"} <= {line.text for line in lines}
    for span in (span for line in lines for fact in line.facts for span in (fact.span, fact.sentence)):
        assert text[span.start : span.end] == span.text != ""
    assert [(n.thing.name, n.role) for n in knowledge.neighbours(profile.id)] == [("Norvane Labs", "patient")]


def test_ids_last_as_documents_arrive_change_and_go(make_collection):
    project = make_collection({"d": NORVANE["d"], "b": NORVANE["b"], "x": "Norvane Systems Ltd makes pumps."})
    before = {thing.name: thing.id for thing in project.knowledge().profiles()}
    assert len(set(before.values())) == 4  # "Norvane" could be either.
    project.remove("x")
    project.add(Document("a", NORVANE["a"]), Document("b", f"{NORVANE['b']} It is large."))
    knowledge = project.knowledge()
    assert knowledge.profile(before["Norvane"]).id == knowledge.profile(before["Norvane Labs"]).id
    assert knowledge.profile("Leeds").id == before["Leeds"]
    project.add(Document("x", "Norvane Systems Ltd makes pumps."))
    with pytest.raises(ObieError, match="no profile"):
        project.knowledge().profile(before["Norvane Systems Ltd"])


def test_any_order_of_arrival_and_removal_gives_the_same_profiles(make_collection):
    chance = random.Random(0)
    people = ["Anna Baker", "Peter Baker", "Mr Baker", "A. Baker", "Mara Voss", "Voss", "Robert Quennell", "Quennell"]
    people += ["Anna Baker, a surgeon born in 1961,", "Anna Baker, a striker born in 2003,", "the driver"]
    firms = ["Norvane Labs", "Norvane", "Norvane Systems", "the Harbour Safety Agency (HSA)", "the HSA"]
    texts = {
        f"d{n}": "On Monday {} sued {} in {}.".format(*map(chance.choice, (people, firms, ["Leeds", "Perth"])))
        for n in range(30)
    }
    kept = sorted(chance.sample(sorted(texts), 20))
    at_once, by_turns = make_collection({id_: texts[id_] for id_ in kept}), make_collection({})
    for id_ in chance.sample(sorted(texts), len(texts)):
        by_turns.add(Document(id_, texts[id_]))
        assert by_turns.update() == 1
    for id_ in sorted(texts.keys() - set(kept)):
        by_turns.remove(id_)
    assert by_turns.update() == 0
    assert partition(by_turns) == partition(at_once)
    assert names(by_turns) == names(at_once)
    backwards = make_collection({id_: texts[id_] for id_ in reversed(kept)})
    assert backwards.knowledge().profiles() == at_once.knowledge().profiles()


def test_a_removed_document_leaves_the_profiles_the_search_and_the_files(make_collection):
    project = make_collection(
        {**NORVANE, "e": "Ilse Zwartkop works for Norvane Labs. Mara Voss works for Norvane Labs."}
    )
    project.add(Document("f", "Mara Voss works for Norvane Labs."))
    project.knowledge()
    project.correct.merge("Ilse Zwartkop", "Mara Voss")
    project.remove("e")
    knowledge = project.knowledge()
    assert (knowledge.search("Zwartkop").total, knowledge.profiles("Zwartkop").total) == (0, 0)
    [line] = knowledge.profile("Norvane").relations
    assert (line.text, "f" in {fact.document for fact in line.facts}) == ("Mara Voss", True)
    for file in filter(lambda path: path.is_file(), project.folder.rglob("*")):
        assert b"wartkop" not in file.read_bytes().lower(), file


def test_a_new_document_leaves_what_was_taught_and_the_others_alone(make_project):
    project = make_project("classes: {Fruit: null}", seeds={"Fruit": ["apple", "pear"]})
    project.add(
        *(Document(f"d{n}", f"She ate {fruit} at noon.") for n, fruit in enumerate(["apples", "a pear", "figs"]))
    )
    assert project.update() == 3
    project.add(Document("new", "He sold plums."))
    assert project.update() == 1
    project.remove("new")
    assert project.update() == 0
    project.add(*(Document(f"e{n}", f"They grew {fruit}.") for n, fruit in enumerate(["limes", "dates", "melons"])))
    assert project.update() == 6


def test_a_firm_that_speaks_is_neither_a_place_nor_its_own_factory(make_project):
    project = make_project(
        "classes: {Organization: null, Place: null, Site: {synonyms: factory, part_of: Organization}}"
    )
    found = project.extract_text(
        "Fire destroys Halvermoor paint factory\n\nA fire destroyed a paint factory owned by Halvermoor Coatings Ltd "
        "in Aldersthorpe. Halvermoor, which supplies paints, said the factory made a third of its output."
    )
    types = {entity.name: {mention.type for mention in entity.mentions} - {None} for entity in found.entities}
    assert (types["Halvermoor Coatings Ltd"], "Halvermoor" in types) == ({"Organization"}, False)

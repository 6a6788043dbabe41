import pytest
from reading import roles, slots


def test_an_event_has_its_roles_and_evidence(incidents):
    [event] = incidents.extract_text("It was calm. Rebels blew up a bridge in Lima on Monday.").events
    assert (event.type, event.realis) == ("Bombing", "actual")
    assert roles(event) == {"perpetrator": "Rebels", "target": "bridge", "place": "Lima", "day": "Monday"}
    assert event.evidence.sentence.text == "Rebels blew up a bridge in Lima on Monday."
    assert "bombed|blew_up" in event.evidence.origin
    assert 0 < event.confidence <= 1


def test_a_denied_event_fills_no_template(incidents):
    found = incidents.extract_text("Officials denied that a bomb exploded at the depot.")
    assert [event.realis for event in found.events] == ["negated"]
    assert found.templates == ()


def test_a_threat_fills_no_template_and_an_attempt_is_marked(incidents):
    assert incidents.extract_text("Rebels threatened to bomb the embassy.").templates == ()
    [template] = incidents.extract_text("Rebels tried to bomb the embassy.").templates
    assert template.realis == "attempted"


def test_upper_case_text_is_quoted_as_written(incidents):
    [event] = incidents.extract_text("THE BRIDGE WAS BOMBED BY REBELS.").events
    assert roles(event) == {"perpetrator": "REBELS", "target": "BRIDGE"}


@pytest.mark.parametrize("text", ["A bomb exploded.", "The explosion of a bomb was heard.", "Two bombs are exploding."])
def test_a_seeded_verb_triggers_in_any_form(make_project, text):
    [event] = make_project(seeds={"Bombing": ["exploded"]}).extract_text(text).events
    assert event.type == "Bombing"
    assert list(roles(event)) == ["weapon"]


def test_a_seeded_phrase_may_be_split(make_project):
    project = make_project("events: [Arson]", seeds={"Arson": ["set on fire"]})
    assert [event.trigger.text for event in project.extract_text("They set the bus on fire.").events] == ["set"]
    assert project.extract_text("They set the table.").events == ()


def test_a_label_triggers_as_a_noun_only(make_project):
    project = make_project("events: [Fire]")
    assert [e.trigger.start for e in project.extract_text("The club fired him after the fire.").events] == [29]
    assert project.extract_text("A fire engine passed.").events == ()


def test_an_incident_told_twice_is_one(incidents):
    found = incidents.extract_text("Rebels bombed the depot. A car bomb exploded at the depot on Monday.")
    assert [slots(template) for template in found.templates] == [
        {"day": ["Monday"], "perpetrator": ["Rebels"], "target": ["depot"], "weapon": ["car bomb"]}
    ]


def test_two_incidents_stay_apart(incidents):
    found = incidents.extract_text("Rebels bombed a bridge in Lima. Soldiers bombed a school in Quito.")
    assert [slots(template)["place"] for template in found.templates] == [["Lima"], ["Quito"]]


def test_a_common_noun_does_not_join_two_incidents(incidents):
    assert len(incidents.extract_text("A bomb exploded in Lima. A bomb exploded in Quito.").templates) == 2


@pytest.mark.parametrize("seed", ["was scuttled", "to scuttle"])
def test_a_seed_may_be_typed_with_its_auxiliary(make_project, seed):
    assert (
        len(make_project("events: [Sinking]", seeds={"Sinking": [seed]}).extract_text("They scuttled it.").events) == 1
    )


def test_fillers_of_equal_length_stay_apart(incidents):
    [template] = incidents.extract_text("Rebels murdered Maria Reyes and David Stone.").templates
    assert slots(template)["victim"] == ["David Stone", "Maria Reyes"]


def test_a_filler_is_given_by_its_fullest_name(incidents):
    [template] = incidents.extract_text("Maria Reyes was the mayor. Rebels murdered Reyes.").templates
    assert template.slots["victim"] == [["Maria Reyes", "Reyes"]]


def test_a_sentence_of_two_hundred_words_is_read(incidents):
    text = "Although " + "the rain fell on the roofs, and " * 30 + "the night was long, rebels bombed the bridge."
    assert [roles(event)["target"] for event in incidents.extract_text(text).events] == ["bridge"]

import csv
import io

import pytest
from reading import slots

from obie import Document, ObieError
from obie.annotations import values_agree
from obie.records import from_record, to_record

ONTOLOGY = """
classes:
  Person: {synonyms: [rebel, soldier]}
  Organization:
  Place:
  Facility: {synonyms: [bridge, depot, embassy]}
  Lobby: {part_of: Facility}
  Weapon:
  Bomb: {is_a: Weapon, synonyms: [car bomb, dynamite]}
  Rifle: Weapon
events:
  Attack:
    roles: {perpetrator: [Person, Organization], target: Facility, weapon: Weapon, place: Place, date: date,
            dead: integer}
  Bombing: {is_a: Attack, roles: {weapon: Bomb}}
  Death: {part_of: Bombing, roles: {dead: integer}}
  Claim: {part_of: Bombing, roles: {claimant: {range: Organization, is_a: perpetrator}}}
"""
RULES = """
- {event: Attack, pattern: "<perpetrator>? attacked <target> with <weapon>? in <place>? on <date>?"}
- {event: Bombing, pattern: "<weapon is Bomb> exploded at <target>? in <place>? on <date>?"}
- {event: Bombing, pattern: "<perpetrator>? bombed <target> in <place>? on <date>?"}
- {event: Death, tokens: "<dead is integer> people died"}
- {event: Death, tokens: "killed <dead is integer> people"}
- {event: Claim, pattern: "<claimant> claimed responsibility"}
"""


@pytest.fixture
def project(make_project):
    return make_project(ONTOLOGY, RULES)


def read(project, text):
    return project.extract_text(text, date="1989-05-04").templates


def test_a_scenario_takes_in_its_related_events(project):
    text = "A bomb exploded at the depot in Leeds on Tuesday. At least 12 people died. "
    text += "Red Dawn Ltd claimed responsibility."
    [incident] = read(project, text)
    assert (incident.type, incident.date) == ("Bombing", "1989-05-02")
    assert slots(incident) == {
        "weapon": ["bomb"],
        "target": ["depot"],
        "place": ["Leeds"],
        "date": ["Tuesday"],
        "dead": ["At least 12"],
        "perpetrator": ["Red Dawn Ltd"],
    }
    assert {f.role: f.value for f in incident.fillers if f.value} == {
        "dead": {"number": 12, "bound": "at least"},
        "date": "1989-05-02",
    }
    assert incident.summary == (
        "There was a bombing by Red Dawn Ltd with the bomb in Leeds on 2 May 1989; "
        "the number dead was at least 12 and the target was the depot."
    )


def test_a_related_event_before_its_anchor_joins_it(project):
    assert [slots(t)["dead"] for t in read(project, "Three people died. Rebels had bombed the bridge.")] == [["Three"]]


def test_a_related_event_with_no_anchor_stands_alone(project):
    assert [t.type for t in read(project, "Three people died.")] == ["Death"]


def test_a_filler_implies_its_event(project):
    [incident] = read(project, "A car bomb killed three people.")
    assert (incident.type, slots(incident)) == ("Bombing", {"dead": ["three"], "weapon": ["car bomb"]})
    assert [t.type for t in read(project, "Rebels attacked the depot with dynamite.")] == ["Bombing"]
    assert [t.type for t in read(project, "Rebels attacked the depot with rifles.")] == ["Attack"]


def test_an_open_role_is_filled_from_another_sentence(project):
    [incident] = read(project, "Rebels bombed the bridge. Police later found a car bomb there.")
    assert slots(incident)["weapon"] == ["car bomb"]
    [incident] = read(project, "A bomb exploded in Leeds. The lobby was wrecked.")
    assert slots(incident)["target"] == ["lobby"]


@pytest.mark.parametrize(
    ("second", "count"),
    [
        ("The bomb exploded at the depot. It exploded in Leeds, in England.", 1),
        ("A bomb exploded on Monday.", 2),
        ("A bomb exploded in Oslo.", 2),
        ("A bomb exploded in England.", 1),
        ("Another bomb exploded at the bridge.", 2),
        ("In other news, a bomb exploded at a bridge.", 2),
        ("\n\n- A bomb exploded at a bridge.", 2),
    ],
)
def test_time_place_and_topic_tell_incidents_apart(project, second, count):
    assert len(read(project, f"A bomb exploded in Leeds on Tuesday. {second}")) == count


def test_a_shift_of_topic_closes_a_scenario(project):
    found = read(project, "Rebels bombed the bridge. Elsewhere, three people died in a flood.")
    assert [t.type for t in found] == ["Bombing", "Death"]


def test_the_table_of_incidents_has_typed_columns(project):
    document = Document("=a", "A bomb exploded in Leeds on Tuesday. At least 12 people died.", "1989-05-04")
    project.export(table := io.BytesIO(), document, format="incidents")
    [row] = csv.DictReader(io.StringIO(table.getvalue().decode("utf-8-sig")))
    assert (row["document"], row["date"], row["dead"], row["dead bound"]) == ("'=a", "1989-05-02", "12", "at least")
    assert (row["place"], row["place country"]) == ("Leeds", "GB")


def answer_all(project, decide):
    round_, asked = project.teach_incidents(), []
    while question := round_.question():
        asked.append(question.to_json())
        round_.answer(decide(asked[-1]))
    return asked


@pytest.mark.parametrize(("link", "answer", "count"), [("Another", "yes", 1), ("The", "no", 2)])
def test_her_word_on_whether_two_reports_are_one_holds_and_can_be_undone(project, link, answer, count):
    project.add(Document("a", f"A bomb exploded in Leeds. {link} bomb exploded at the depot."))
    asked = answer_all(project, lambda question: {"answer": answer if question["kind"] == "same" else "yes"})
    assert [question["kind"] for question in asked] == ["incident", "same"]
    assert [len(found.templates) for found in project.facts()] == [count]
    project.teach_incidents().answer({"answer": "undo"})
    assert [len(found.templates) for found in project.facts()] == [3 - count]


def test_answers_teach_that_old_incidents_are_not_wanted(project):
    towns = ["Leeds", "Oslo", "Lima", "Quito", "Turin", "Cairo"]
    project.add(
        *(
            Document(f"old {t}", f"Rebels bombed the bridge in {t} in 19{60 + n}.", "1989-05-04")
            for n, t in enumerate(towns)
        )
    )
    project.add(*(Document(f"new {t}", f"Rebels bombed the bridge in {t} on Monday.", "1989-05-04") for t in towns))
    assert len(read(project, "Soldiers bombed a depot in Paris in 1975.")) == 1
    answer_all(project, lambda question: {"answer": "no" if question["document"].startswith("old") else "yes"})
    assert {found.document.id[:3] for found in project.facts() if found.templates} == {"new"}
    assert read(project, "Soldiers bombed a depot in Paris in 1975.") == ()
    assert len(read(project, "Soldiers bombed a depot in Paris yesterday.")) == 1
    assert answer_all(project, None) == []


def test_one_setting_trades_recall_for_precision(project):
    text, settings = "Rebels bombed the bridge. Police later found a car bomb there.", project.folder / "obie.toml"
    assert "weapon" in read(project, text)[0].slots
    settings.write_text("threshold = 0.7\n")
    assert slots(read(project, text)[0]) == {"perpetrator": ["Rebels"], "target": ["bridge"]}
    settings.write_text("threshold = 70\n")
    with pytest.raises(ObieError, match="between 0 and 1"):
        read(project, text)


def test_an_incident_survives_a_round_trip(project):
    record = to_record(project.extract_text("A bomb exploded in Leeds on 2 May 1989. At least 12 people died."))
    assert to_record(from_record(record)) == record


def test_a_count_is_read_from_the_phrase_that_it_counts(make_project):
    project = make_project(ONTOLOGY, seeds={"Death": ["killed", "died"]})
    assert [
        slots(read(project, text)[0])["dead"] for text in ("A car bomb killed three people.", "Twelve soldiers died.")
    ] == [["three"], ["Twelve"]]


def test_a_toll_belongs_to_what_was_told_before_it(project):
    found = read(
        project,
        "Rebels bombed the old stone bridge in Leeds at dawn. Three people died. Rebels bombed a depot in Oslo.",
    )
    assert ["dead" in t.slots for t in found] == [True, False]


def test_an_event_that_is_the_subject_of_a_denied_clause_makes_no_incident(project):
    assert read(project, "Police denied that a bombing destroyed a bridge in Leeds.") == ()


def test_an_undo_stays_within_its_kind_of_round(project):
    project.add(Document("a", "A bomb exploded in Leeds."))
    answer_all(project, lambda question: {"answer": "no"})
    (other := project.teach()).answer({"answer": "undo"})
    assert (other.undone, [found.templates for found in project.facts()]) == (None, [()])
    (own := project.teach_incidents()).answer({"answer": "undo"})
    assert own.undone == 'no to "A bomb exploded in Leeds."'


def test_an_address_that_begins_as_another_does_is_another_filler(make_project):
    ontology = "classes: {IP: obie:IPAddress}\nevents: {Attack: {roles: {target: IP}}}"
    project = make_project(ontology, '- {event: Attack, pattern: "attacked <target>"}')
    [incident] = read(project, "Hackers attacked 10.0.0.1. Then they attacked 10.0.0.12.")
    assert sorted(incident.slots["target"]) == [["10.0.0.1"], ["10.0.0.12"]]


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("1970", "1970-03-03", True),
        ("197", "1970", True),
        ("1970-03-03", "1970-03-03T09:30", True),
        ("XXXX-WXX-2", "XXXX-WXX-2TNI", True),
        ("10.0.0.1", "10.0.0.1", True),
        ("1970-03", "1970-04-03", False),
        ("P1Y", "P1Y6M", False),
        ("5551234", "55512345", False),
        ("ann@example.co", "ann@example.com", False),
        ("https://example.org/a", "https://example.org/about", False),
    ],
)
def test_only_a_date_has_finer_forms(one, other, expected):
    assert values_agree(one, other) == values_agree(other, one) == expected

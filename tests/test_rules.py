import pytest
from conftest import INCIDENTS
from hypothesis import given
from hypothesis import strategies as st
from reading import roles, triples, typed

from obie import ObieError
from obie.domain.clause_patterns import parse_syntactic
from obie.domain.patterns import parse_tokens
from obie.domain.rules import read_rules
from obie.ontology.sketch import read_sketch


@pytest.fixture
def events(make_project):
    def found(rules, text):
        return [event for event in make_project(rules=rules).extract_text(text).events if event.arguments]

    return found


@pytest.mark.parametrize(
    "pattern", ["<perpetrator> killed <victim>", "<victim> was killed by <perpetrator>", "<perpetrator> kill <victim>"]
)
@pytest.mark.parametrize("text", ["Rebels killed the mayor.", "The mayor was killed by Rebels."])
def test_a_pattern_in_either_voice_matches_both(events, pattern, text):
    [event] = events(f"- {{event: Murder, pattern: {pattern}}}", text)
    assert roles(event) == {"perpetrator": "Rebels", "victim": "mayor"}


def test_a_slot_may_be_given_its_role_apart(events):
    [event] = events(
        "- {event: Murder, pattern: murder of <np>, roles: {np: victim}}", "The murder of the mayor was news."
    )
    assert roles(event) == {"victim": "mayor"}


def test_a_hard_constraint_takes_descendants_and_ancestors_but_no_sibling(events):
    rule = "- {event: Bombing, pattern: <weapon is Explosive> went off}"
    found = {noun: len(events(rule, f"The {noun} went off.")) for noun in ("car bomb", "weapon", "gun", "alarm")}
    assert found == {"car bomb": 1, "weapon": 1, "gun": 0, "alarm": 0}


def test_a_soft_constraint_only_lowers_confidence(events):
    rule = "- {event: Bombing, pattern: <weapon usually Explosive> went off}"
    bomb, parcel, gun = (
        events(rule, f"The {noun} went off.")[0].arguments[0].confidence for noun in ("bomb", "parcel", "gun")
    )
    assert bomb > parcel > gun


def test_a_filler_known_to_be_outside_the_range_is_refused(events):
    assert events("- {event: Murder, pattern: killed <victim>}", "The pill killed the headache.") == []


@pytest.mark.parametrize(
    ("when", "met", "unmet"),
    [
        ("voice: passive", "The mayor was killed.", "They killed the mayor."),
        ("negated: false", "They killed the mayor.", "They never killed the mayor."),
        ("tense: past", "They killed the mayor.", "They will kill the mayor."),
        ("modality: [hypothetical, attempted]", "They plan to kill the mayor.", "They killed the mayor."),
        ("form: noun", "The killing of the mayor was news.", "They killed the mayor."),
    ],
)
def test_enabling_conditions(events, when, met, unmet):
    rule = f"- {{event: Murder, pattern: killed <victim>, when: {{{when}}}}}"
    assert (len(events(rule, met)), len(events(rule, unmet))) == (1, 0)


def test_an_adjective_triggers(events):
    [event] = events("- {event: Murder, pattern: <victim> is dead}", "The mayor was found dead.")
    assert roles(event) == {"victim": "mayor"}


def test_a_rule_for_a_class_serves_its_descendants(events):
    rule = "- {event: Incident, pattern: <trigger is Incident> by <perpetrator>}"
    [event] = events(rule, "The bombing by rebels was news.")
    assert (event.type, roles(event)) == ("Bombing", {"perpetrator": "rebels"})


def test_rules_cascade(make_project):
    rules = """
- {mention: Explosive, tokens: '/PX\\d+/'}
- {event: Bombing, pattern: <weapon is Explosive> went off}
- {event: Murder, pattern: assassination of <victim>}
- event: Retaliation
  tokens: <cause is Murder> ... <trigger = avenged> ... <response is Bombing>
"""
    text = "The assassination of the mayor was avenged when a PX9 went off."
    events = {event.type: roles(event) for event in make_project(rules=rules).extract_text(text).events}
    assert events["Bombing"] == {"weapon": "PX9"}
    assert events["Retaliation"] == {"cause": "assassination", "response": "went"}


def test_token_patterns_take_slots_classes_and_repeats(make_project):
    rules = """
- {mention: Company, tokens: "<name = PROPN+ Works> ( PROPN )"}
- {relation: worksFor, tokens: "<subject is Person> , ADJ* NOUN at <object is Company>"}
"""
    found = make_project(rules=rules).extract_text("They met Maria Reyes, chief engineer at Tarn Iron Works (Leeds).")
    assert ("Tarn Iron Works", "Company") in typed(found)
    assert triples(found) == [("Maria Reyes", "worksFor", "Tarn Iron Works")]


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        ("<victim> took on water", "The soldier took on water."),
        ("<victim> drowned off <place>.", "The soldier drowned off Dover."),
        ("<victim> failed to stop", "The soldier failed to stop."),
        ("<victim> is captain of <_ship>", "The soldier is the captain of a ferry."),
    ],
)
def test_a_pattern_matches_its_own_wording(events, pattern, text):
    [event] = events(f"- {{event: Murder, pattern: {pattern}}}", text)
    assert roles(event)["victim"] == "soldier"


@pytest.mark.parametrize(
    "rule",
    [
        "event: Murder, pattern: (hit|struck) <victim>",
        "event: Murder, pattern: hit/struck <victim>",
        "event: Murder, pattern: hit | struck <victim>",
        "event: Murder, pattern: hit <victim is Gun>",
        "event: Murder, pattern: hit <victim>, tense: past",
        "mention: Gun, tokens: 'PROPN{1,3}'",
        "mention: Gun, tokens: ADJ NOUNS",
        "mention: Gun, tokens: /mv/i PROPN",
        "mention: Gun, tokens: /MV x/",
    ],
)
def test_a_rule_that_could_never_match_is_refused(rule):
    with pytest.raises(ObieError, match=r"rules\.yaml:1: "):
        read_rules(f"- {{{rule}}}", "rules.yaml", read_sketch(INCIDENTS, "o.yaml"))


def test_a_mention_rule_overrules_the_parsers_name(make_project):
    project = make_project(rules="- {mention: Order, tokens: Maria <x = PROPN>}")
    assert typed(project.extract_text("They met Maria Reyes.")) == [("Reyes", "Order")]


def test_a_word_before_the_verb_is_its_subject(events):
    rule = "- {event: Bombing, pattern: blast wrecked <target>}"
    assert (len(events(rule, "A blast wrecked the depot.")), len(events(rule, "A flood wrecked the depot."))) == (1, 0)


def test_the_tests_beside_a_rule_are_run(make_project):
    rules = """\
- name: killing
  event: Murder
  pattern: killed <victim>
  tests:
    - {text: They killed the mayor., finds: {victim: mayor}}
    - {text: They saw the mayor., finds: nothing}
    - {text: They killed the judge., finds: {victim: mayor}}
"""
    total, [failure] = make_project(rules=rules).test_rules()
    assert total == 3
    assert str(failure).startswith(f'{failure.place}: Rule killing should find victim: "mayor", but finds')
    assert failure.place.endswith("rules.yaml:7")


def test_all_faults_of_a_file_come_at_once_with_their_lines():
    rules = """\
- event: Bombing
  pattern: <wepon> exploded
- event: Bomb
  pattern: <x is Persn> exploded
- mention: Bomb
  tokens: /(/
  when: {voice: loud}
  confidence: 80
"""
    with pytest.raises(ObieError) as raised:
        read_rules(rules, "rules.yaml", read_sketch(INCIDENTS, "o.yaml"))
    faults = str(raised.value).splitlines()
    assert faults[0] == 'rules.yaml:2: Bombing has no role "wepon". Did you mean "weapon"?'
    assert [fault.partition(": ")[0][11:] for fault in faults] == ["2", "3", "4", "6", "7", "8"]


def test_many_gaps_do_not_stall_a_run(make_project):
    rule = f"- {{mention: Order, tokens: 'NOUN {'... ' * 30}/never/'}}"
    assert typed(make_project(rules=rule).extract_text("rain " * 300)) == []


def test_a_runaway_expression_is_stopped(make_project):
    with pytest.raises(ObieError, match="takes too long"):
        make_project(rules="- {mention: Order, tokens: '/(a|aa|aaa)+\\1\\1b/'}").extract_text("a" * 110 + "cb")


PIECES = [
    "<a>",
    "<b is X>",
    "<trigger is X>",
    "<c = NOUN+>",
    "<",
    ">",
    "?",
    "'s",
    "was",
    "by",
    "up",
    "of",
    "the",
    "hit",
]


@given(st.lists(st.sampled_from([*PIECES, "|", "_", "...", "/(/", "/a/+", " ", " ", " "]), max_size=10))
@pytest.mark.parametrize("parse", [parse_syntactic, parse_tokens])
def test_any_pattern_parses_or_is_refused_clearly(parse, pieces):
    try:
        names = [slot.name for slot in parse("".join(pieces)).slots]
    except ObieError as error:
        assert str(error).endswith(".")
    else:
        assert len(names) == len(set(names))

import pytest

from obie import ObieError
from obie.annotations import Annotations, Document, Entity, Evidence, Mention, Relation, Span
from obie.domain.rules import read_rules
from obie.extraction import inference
from obie.extraction.inference import infer
from obie.ontology.sketch import read_sketch
from obie.records import from_record, to_record

ONTOLOGY = """
classes:
  Firm: {examples: [Acme, Bolt, Crank, Dyno]}
  Holding: Firm
  Charity: {disjoint_with: Holding, examples: [Helpful]}
  Town: {is_a: "schema:Place", examples: [Ayton, Beeton, Ceeshire]}
  Aircraft:
  Wing: {part_of: Aircraft}
events:
  Takeover: {roles: {buyer: Firm, target: Firm}}
relations:
  controls: {range: Firm}
  owns: {is_a: controls, inverse: ownedBy, transitive: true, range: Firm}
  rivals: {domain: Firm, range: Firm, symmetric: true}
  basedIn: {domain: Firm, range: Town}
  headOffice: {domain: Firm, range: Town, functional: true}
  partOf: {}
"""
RULES = """
- {relation: owns, pattern: <subject> owns <object>, confidence: 0.8}
- {relation: headOffice, pattern: <subject> sits in <object>}
- {relation: partOf, pattern: <subject> lies in <object>}
- {event: Takeover, pattern: <buyer> bought <target>}
- {name: buying, if: [e is Takeover, e buyer a, e target b], then: a owns b, confidence: 0.9}
- {if: a owns b, then: a is Holding}
"""


@pytest.fixture
def read(make_project):
    return make_project(ONTOLOGY, RULES).extract_text


def entailed(found):
    return {(r.subject.span.text, r.type, r.object.span.text): r for r in found.relations if r.entailed}


def test_axioms_entail_facts_with_their_premises_and_a_combined_confidence(read):
    found = read("Acme owns Bolt. Bolt owns Crank. Crank rivals Dyno.")
    facts = entailed(found)
    assert {("Bolt", "ownedBy", "Acme"), ("Acme", "controls", "Crank"), ("Crank", "ownedBy", "Acme")} <= facts.keys()
    chain = facts["Acme", "owns", "Crank"]
    assert [(p.subject.span.text, p.entailed) for p in chain.premises] == [("Acme", False), ("Bolt", False)]
    assert chain.confidence == pytest.approx(chain.premises[0].confidence * chain.premises[1].confidence)
    assert chain.evidence.origin == "owns is transitive"


def test_a_symmetric_relation_holds_both_ways(make_project):
    project = make_project(ONTOLOGY, "- {relation: rivals, pattern: <subject> fights <object>}")
    assert list(entailed(project.extract_text("Acme fights Bolt."))) == [("Bolt", "rivals", "Acme")]


def test_a_rule_concludes_a_relation_from_an_event_and_a_class_from_that(read):
    found = read("Acme bought Bolt.")
    assert entailed(found)["Acme", "owns", "Bolt"].premises == found.events
    assert [entity.classes for entity in found.entities] == [("Firm", "Holding"), ("Firm",)]
    assert to_record(from_record(record := to_record(found))) == record


@pytest.mark.parametrize("text", ["Acme did not buy Bolt.", "Acme may buy Bolt.", "Acme does not own Bolt."])
def test_nothing_follows_from_what_is_denied_or_only_possible(read, text):
    assert entailed(read(text)) == {}


def test_what_holds_in_a_part_holds_in_its_whole(read):
    assert ("Acme", "basedIn", "Ceeshire") in entailed(read("Acme is based in Ayton. Ayton lies in Ceeshire."))
    assert ("wing", "partOf", "aircraft") in entailed(read("The aircraft landed. A wing was burning."))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Acme owns Bolt. Acme does not own Bolt.", "both held and denied"),
        ("Acme owns Bolt. Bolt owns Crank. Acme does not own Crank.", "both held and denied"),
        ("Acme sits in Ayton. Acme sits in Beeton.", "can have one value"),
        ("Ayton lies in Beeton. Beeton lies in Ayton.", "cannot both hold"),
        ("Helpful owns Bolt.", "both a Charity and a Holding"),
    ],
)
def test_a_contradiction_is_reported_and_both_sides_are_kept(read, text, reason):
    found = read(text)
    [contradiction] = found.contradictions
    assert reason in contradiction.reason
    assert to_record(from_record(record := to_record(found))) == record


def test_a_place_and_its_region_are_no_two_values(read):
    assert read("Acme sits in Ayton. Acme sits in Ceeshire. Ayton lies in Ceeshire.").contradictions == ()


def test_all_faults_of_if_then_rules_come_at_once(make_project):
    rules = """
- {if: a ownz b, then: a controls b}
- {if: a owns b, then: a controls c}
- {if: [a owns b, c owns d], then: a rivals c}
- {if: a owns b}
"""
    with pytest.raises(ObieError) as error:
        make_project(ONTOLOGY, rules).extract_text("")
    assert all(part in str(error.value) for part in ('"owns"?', '"c" stands in no fact', "linked", "one under `then:`"))


def test_a_relation_refines_every_mention_of_its_entity(make_project):
    ontology = """
classes: {Person: , Surgeon: Person, Organization: }
relations: {operatesAt: {domain: Surgeon, range: Organization}}
"""
    rules = "- {relation: operatesAt, pattern: <subject> operates at <object>}"
    found = make_project(ontology, rules).extract_text(
        "Ann Lee lives alone. She operated at Bolt Ltd in May. Later Lee left."
    )
    assert [m.type for m in found.mentions if "Lee" in m.span.text] == ["Surgeon", "Surgeon"]


def test_the_gazetteer_knows_that_a_town_and_its_state_are_no_two_values(make_project):
    ontology = "classes: {Organization: , Place: }\nrelations: {basedIn: {range: Place, functional: true}}"
    read = make_project(ontology).extract_text
    texts = (f"Acme Inc is based in Chicago. Acme Inc is based in {place}." for place in ("Illinois", "Texas"))
    assert [len(read(text).contradictions) for text in texts] == [0, 1]


LINKS = read_sketch("classes: {A: , B: }\nrelations: {r: {}, s: {}}", "links.yaml")


def inferred(rule, pairs):
    """From things of class A that are linked by r, of which the last is a B."""
    last, evidence = max(map(max, pairs)), Evidence(Span(0, 1, "x"), "a test")
    things = [Mention(Span(n, n + 1, "x"), "AB"[n == last], 0.9, evidence) for n in range(last + 1)]
    found = Annotations(
        Document("d", "x" * len(things)),
        tuple(things),
        tuple(Entity("x", thing.type, (thing,)) for thing in things),
        tuple(Relation("r", things[one], things[other], 0.9, evidence) for one, other in pairs),
    )
    return from_record(to_record(infer(found, read_rules(rule, "rules.yaml", LINKS)[1], LINKS)))


def classed(found):
    return [number for number, entity in enumerate(found.entities) if entity.entailed]


def test_a_variable_stands_for_one_thing_and_a_fact_may_be_given_twice():
    assert classed(inferred("- {if: a r a, then: a is B}", [(0, 0), (1, 2), (2, 3)])) == [0]
    assert classed(inferred("- {if: [a r b, a r b], then: a is B}", [(1, 2)])) == [1]


def test_a_long_rule_does_not_try_every_path():
    pairs = [(one, other) for one in range(14) for other in range(14) if one != other]
    found = inferred("- {if: [a r b, b r c, c r d, d r e, e r f, f r g], then: a s g}", pairs)
    assert sum(relation.type == "s" for relation in found.relations) == len(pairs)


def test_a_rule_that_matches_in_too_many_ways_is_named(monkeypatch):
    monkeypatch.setattr(inference, "MOST_TRIES", 10_000)
    with pytest.raises(ObieError, match=r"In rule hub: .* too many ways"):
        inferred("- {name: hub, if: [a r b, a r c, a r d, a r e], then: b s c}", [(0, n) for n in range(1, 60)])


def test_a_proof_has_at_most_fifty_steps():
    found = inferred("- {if: [a r b, b is B], then: a is B}", [(n, n + 1) for n in range(600)])
    assert classed(found) == list(range(550, 600))

"""What is read with no teaching."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import RdfFormat, Store
from reading import typed

from obie import Document, ObieError, Project
from obie.annotations import Zone
from obie.records import from_record, to_record


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    with Project.create(tmp_path_factory.mktemp("news")) as project:
        yield project


def chains(found):
    return [[mention.span.text for mention in entity.mentions] for entity in found.entities if len(entity.mentions) > 1]


def facts(found):
    return {
        (found.name_of(r.subject), r.type, found.name_of(r.object)) for r in found.relations if r.realis == "actual"
    }


def actions(found):
    return [(e.action, {a.role: found.name_of(a.filler) for a in e.arguments}) for e in found.events]


def entity_at(found, words, start=0):
    at = found.document.text.index(words, start)
    return next((e for e in found.entities if any(m.span.start <= at < m.span.end for m in e.mentions)), None)


def test_names_get_their_finest_class(news):
    found = news.extract_text("Ann Lee of Bolt Ltd crossed Tower Bridge and spoke at Harvard University.")
    assert typed(found) == [
        ("Ann Lee", "Person"),
        ("Bolt Ltd", "Company"),
        ("Tower Bridge", "Facility"),
        ("Harvard University", "School"),
    ]


def test_a_common_noun_is_no_mention_in_the_core_ontology(news):
    assert typed(news.extract_text("A person left the company, and the count of actions rose.")) == []


def test_pronouns_do_not_become_names(news):
    found = news.extract_text("She said they would call. She did not.")
    assert typed(found) == []
    assert not any(entity.name for entity in found.entities)


def test_nearness_is_no_relation(news):
    assert news.extract_text("Mara Voss visited Norvane Labs on Monday.").relations == ()


def test_negation_covers_a_list_and_stops_at_but(make_project):
    found = make_project().extract_text("No fever, cough or rash was seen, but she had a headache.")
    assert [mention.negated for mention in found.mentions if mention.type] == [True, True, True, False]


def test_defanged_addresses_have_their_plain_values(news):
    found = news.extract_text("Write to ops[at]example[.]org or see hxxps://files[.]example[.]org/a.")
    assert [(m.span.text, m.type, m.value) for m in found.mentions] == [
        ("ops[at]example[.]org", "EmailAddress", "ops@example.org"),
        ("hxxps://files[.]example[.]org/a", "URL", "https://files.example.org/a"),
    ]


def test_facts_attach_to_the_entities_behind_pronouns(news):
    found = news.extract_text("Mara Voss visited Norvane Labs on Monday. She joined it in May.", date="2021-06-09")
    assert facts(found) == {("Mara Voss", "affiliatedWith", "Norvane Labs")}
    assert actions(found)[1] == ("join", {"agent": "Mara Voss", "patient": "Norvane Labs", "time": "May"})
    assert [a.filler.value for a in found.events[1].arguments if a.role == "time"] == ["2021-05"]


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("Acme Inc. chief executive Ann Lee resigned.", ("Ann Lee", "affiliatedWith", "Acme Inc.")),
        ("Acme Inc. chief executive Ann Lee resigned.", ("Ann Lee", "position", "chief executive")),
        ("Ann Lee, a lawyer for Acme Inc., declined.", ("Ann Lee", "affiliatedWith", "Acme Inc.")),
        ("Ann Lee, 54, resigned.", ("Ann Lee", "age", "54")),
        ("The prize went to 19-year-old Tom Hart.", ("Tom Hart", "age", "19")),
        ("Tom Hart was born in Lima on 3 March 1970.", ("Tom Hart", "birthPlace", "Lima")),
        ("Tom Hart was born in Lima on 3 March 1970.", ("Tom Hart", "birthDate", "3 March 1970")),
        ("Tom Hart married Ann Lee in 1999.", ("Tom Hart", "spouse", "Ann Lee")),
        ("Ann Lee came with her son, Tom Hart.", ("Tom Hart", "parent", "Ann Lee")),
        ("Shares of the Leeds-based Bolt Ltd rose.", ("Bolt Ltd", "locatedIn", "Leeds")),
        ("Bolt Ltd, a unit of Acme Inc., makes kettles.", ("Bolt Ltd", "parentOrganization", "Acme Inc.")),
        ("Norvane, a troubled carmaker, cut jobs.", ("Norvane", "descriptor", "a troubled carmaker")),
        ('"We will fight this decision," Ann Lee said.', ("Ann Lee", "said", "We will fight this decision,")),
    ],
)
def test_attributes_and_relations(news, text, fact):
    found = news.extract_text(text)
    as_written = {(found.name_of(r.subject), r.type, r.object.span.text) for r in found.relations}
    assert fact in facts(found) | as_written


def test_a_denied_position_is_no_fact(news):
    found = news.extract_text("Ann Lee is not the president of Bolt Ltd.")
    assert found.relations
    assert facts(found) == set()


def test_a_list_of_places_is_no_address(news):
    assert facts(news.extract_text("She has lived abroad, and knows Paris, Rome and Oslo well.")) == set()


def test_synonymous_actions_share_a_name(news):
    texts = [f"Acme Inc. {verb} Bolt Ltd for $5 million." for verb in ("bought", "purchased", "acquired")]
    expected = [("buy", {"agent": "Acme Inc.", "patient": "Bolt Ltd", "amount": "$5 million"})]
    assert [actions(news.extract_text(text)) for text in texts] == [expected] * 3


def test_an_action_has_its_realis_and_its_source_and_makes_no_incident(news):
    found = news.extract_text("Acme Inc. did not sell Bolt Ltd, police said. Tom Hart agreed to buy the mill.")
    assert [(e.realis, e.source and e.source.span.text) for e in found.events] == [
        ("negated", "police"),
        ("hypothetical", None),
    ]
    assert found.templates == ()


def test_an_action_with_nothing_named_is_left_out(news):
    assert news.extract_text("A man opened the door in the morning.").events == ()


def test_a_description_refers_to_a_name(news):
    found = news.extract_text("Senator John Smith spoke in Ohio. The senator said that he would resign.")
    assert chains(found) == [["John Smith", "senator", "he"]]


def test_an_abbreviation_refers_to_its_name(news):
    found = news.extract_text("The World Trade Organization (WTO) met. Delegates blamed the WTO.")
    assert chains(found) == [["World Trade Organization", "WTO", "WTO"]]


def test_a_general_term_refers_to_a_specific_one(make_project):
    found = make_project(seeds={"Gun": ["AK-47"]}).extract_text("Police seized ten AK-47s. The weapons were new.")
    assert entity_at(found, "weapons") is entity_at(found, "AK-47s") is not None


def test_i_in_a_quotation_is_its_speaker(news):
    found = news.extract_text('"I won," said Ann Lee. Tom Hart shrugged. "I lost," Hart said.')
    assert entity_at(found, "I won").name == "Ann Lee"
    assert entity_at(found, "I lost").name == "Tom Hart"


def test_i_in_a_message_is_its_writer(news):
    text = "I sold my car.\n\nI kept my bike."
    zones = Zone("speech", 0, 14, "Ann Lee"), Zone("speech", 16, len(text), "Tom Hart")
    [found] = news.extract(Document("mail", text, zones=zones))
    chains = [(entity.name, len(entity.mentions)) for entity in found.entities]
    assert chains == [("Ann Lee", 2), ("car", 1), ("Tom Hart", 2), ("bike", 1)]


def test_a_spokesman_says_we_of_his_company(news):
    found = news.extract_text('"We sold Bolt Ltd," said Tom Hart, a spokesman for Acme Inc.')
    assert entity_at(found, "We").name == "Acme Inc."


def test_here_is_the_place_of_the_dateline_and_yesterday_the_day_before_it(news):
    found = news.extract_text("LEEDS, 4 May 1989 (Wire) -- A bomb exploded here yesterday.")
    assert chains(found) == [["LEEDS", "here"]]
    assert found.times[-1].value == "1989-05-03"


def test_the_former_and_the_latter(news):
    found = news.extract_text("Ana Reyes and Tom Hart stood for mayor. The former won, and the latter retired.")
    assert (entity_at(found, "former").name, entity_at(found, "latter").name) == ("Ana Reyes", "Tom Hart")


@pytest.mark.parametrize(
    "second", ["Another bomb was found.", "The other bomb was found.", "A bomb exploded there too."]
)
def test_a_contrast_keeps_two_things_apart(make_project, second):
    found = make_project().extract_text(f"A bomb exploded in Leeds. {second}")
    assert [entity.type for entity in found.entities].count("Bomb") == 2


def test_clashing_attributes_keep_two_people_of_one_name_apart(news):
    found = news.extract_text("Sam Reyes, a surgeon born in 1961, spoke. Sam Reyes, a striker born in 2003, scored.")
    assert [entity.name for entity in found.entities] == ["Sam Reyes", "Sam Reyes"]


def test_a_shared_surname_is_no_bridge(news):
    found = news.extract_text("Ana Reyes sued Sam Reyes. Reyes said that she would win.")
    assert entity_at(found, "Ana") is not entity_at(found, "Sam")


def test_two_towns_of_one_name_stay_apart(news):
    found = news.extract_text("She was born in Paris, Texas. She died in Paris, France.")
    assert [(e.type, e.place.country) for e in found.entities if e.name == "Paris"] == [("Town", "US"), ("Town", "FR")]


def test_the_user_lists_aliases_and_names_that_are_not(tmp_path):
    text = "Norvane Labs sued Big Kettle. Norvane lost."
    with Project.create(tmp_path / "p") as project:
        assert chains(project.extract_text(text)) == [["Norvane Labs", "Norvane"]]
        aliases = project.folder / "aliases.yaml"
        aliases.write_text("same:\n- [Norvane, Big Kettle]\ndifferent:\n- [Norvane, Norvane Labs]\n")
        assert chains(project.extract_text(text)) == [["Big Kettle", "Norvane"]]
        aliases.write_text("same:\n- [Norvane]\n")
        with pytest.raises(ObieError, match=r"aliases.yaml:2.*two or more"):
            project.extract_text(text)


def test_a_class_under_a_public_one_inherits_the_reading(make_project):
    ontology = """
classes:
  Employee: foaf:Person
  Firm: schema:Organization
  Site: dbo:Place
  Price: schema:MonetaryAmount
relations:
  worksFor: {domain: Employee, range: Firm}
"""
    found = make_project(ontology).extract_text("Ann Lee, a lawyer for Acme Inc., paid $20 in Leeds.")
    assert typed(found) == [("Ann Lee", "Employee"), ("Acme Inc.", "Firm"), ("$20", "Price"), ("Leeds", "Site")]
    assert facts(found) == {("Ann Lee", "worksFor", "Acme Inc.")}
    assert found.events == ()


def test_a_rule_sees_through_a_pronoun(make_project):
    project = make_project(rules="- {event: Murder, pattern: murdered <victim is Person>}")
    found = project.extract_text("Ann Lee lived alone. Rebels murdered her.")
    assert [template.slots["victim"] for template in found.templates] == [[["Ann Lee"]]]


def test_a_domain_with_no_names_resolves_references_without_the_encoder(make_project, monkeypatch):
    monkeypatch.setattr("obie.store.analyses.load_encoder", None)
    found = make_project("classes: {Kettle: }").extract_text("The kettle was cheap, but it leaked.")
    assert chains(found) == [["kettle", "it"]]


def test_exports_name_the_entity_and_give_values(news):
    document = Document("a", "Mara Voss left Oslo. She paid Bolt Ltd $20 on Monday.", "2021-06-09")
    news.export(table := io.BytesIO(), document, format="csv")
    rows = {
        (row["kind"], row["text"]): row for row in csv.DictReader(io.StringIO(table.getvalue().decode("utf-8-sig")))
    }
    assert rows["argument", "She"]["entity"] == "Mara Voss"
    assert (rows["mention", "$20"]["value"], rows["mention", "$20"]["unit"]) == ("20", "USD")
    assert rows["time", "Monday"]["value"] == "2021-06-07"
    news.export(graph := io.BytesIO(), document, format="turtle")
    (store := Store()).load(graph.getvalue(), RdfFormat.TURTLE)
    label = "<http://www.w3.org/2000/01/rdf-schema#label>"
    payers = f'SELECT ?name {{ ?v <urn:obie:action> "pay"; <urn:obie:core:agent>/{label} ?name }}'
    assert [row["name"].value for row in store.query(payers)] == ["Mara Voss"]


WORDS = ["Ann Lee", "Acme Inc.", "she", "it", "I", '"', ",", ".", "said", "born", "in", "of", "the", "former", "'s"]
WORDS += ["34", "(", ")", "-", "based", "known as", "here", "another", "\n\n", "Paris", "president", "and", "is", "$5"]


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=14))
def test_any_words_give_facts_with_true_offsets_that_survive_a_round_trip(news, words):
    found = news.extract_text(text := " ".join(words))
    assert all(text[s.start : s.end] == s.text for m in found.mentions for s in (m.span, m.extent) if s)
    assert to_record(from_record(to_record(found))) == to_record(found)


def test_a_sentence_may_end_in_an_abbreviation(news):
    found = news.extract_text("Google bought Bolt Ltd. The price was high. Ann Lee works for Acme Inc. She is tall.")
    assert ("buy", {"agent": "Google", "patient": "Bolt Ltd"}) in actions(found)
    assert ("Ann Lee", "affiliatedWith", "Acme Inc") in facts(found)


def test_a_title_is_no_name(news):
    found = news.extract_text("Ann Lee, Managing Director of Acme Inc, visited Leeds.")
    assert {fact for fact in facts(found) if fact[1] != "position"} == {("Ann Lee", "affiliatedWith", "Acme Inc")}
    assert [r.object.span.text for r in found.relations if r.type == "position"] == ["Managing Director"]


def test_a_question_states_no_fact(news):
    assert facts(news.extract_text("Is Ann Lee the wife of Tom Reyes?")) == set()
    assert [e.realis for e in news.extract_text("Did Google buy Bolt Ltd? Why did Google buy Acme Inc?").events] == [
        "hypothetical",
        "actual",
    ]

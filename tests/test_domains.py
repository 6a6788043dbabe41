import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from obie import Project
from obie.annotations import Document
from obie.domain.verdicts import Anchor, Verdict
from obie.extraction.pipeline import extract
from obie.faults import ObieError
from obie.ontology import read_ontology
from obie.ontology.changes import Changes
from obie.ontology.inclusion import combined
from obie.ontology.outline import outline_of, written
from obie.ontology.sketch import read_sketch
from obie.store import ontology_cache

BASEBALL = """
classes:
  Person:
  Pitcher: Person
  Umpire: Person
  Organization:
  Equipment:
  Bat: Equipment
events:
  Inning:
  Strike: {roles: {agent: Pitcher}}
relations:
  playsFor: {domain: Person, range: Organization}
"""
LABOUR = """
classes:
  Person: {synonyms: employee}
  Organisation:
  Union: Organisation
  Picket: Person
  Wage:
events:
  Dispute: {roles: {agent: Union}}
  Strike: Dispute
  Lockout: Dispute
"""
GAME = "The pitcher threw a strike in the ninth inning, and the umpire nodded."
WALKOUT = "The union called a strike over wages, and pickets gathered after the lockout."
WEATHER = "Rain fell all week on the hills, and the rivers rose. " * 8


@pytest.fixture
def files(tmp_path):
    for name, text in (("baseball", BASEBALL), ("labour", LABOUR)):
        (tmp_path / f"{name}.yaml").write_text(text, encoding="utf-8")
    return [tmp_path / "baseball.yaml", tmp_path / "labour.yaml"]


@pytest.fixture
def news(tmp_path, files):
    with Project.create(tmp_path / "news", files) as project:
        yield project


def types(found):
    return {fact.type for fact in (*found.mentions, *found.events, *found.relations, *found.templates)} - {None}


def test_terms_that_mean_alike_are_shared_and_namesakes_stay_apart(news):
    ontology = news.ontology
    assert ontology.class_domains["Person"] == ontology.class_domains["Organization"] == {"baseball", "labour"}
    assert ontology.class_named("Organisation") == "Organization"
    assert ontology.classes["Person"].synonyms == ("employee",)
    assert [ontology.class_domains[name] for name in ("Strike", "labour:Strike")] == [{"baseball"}, {"labour"}]
    assert ontology.classes["Strike"].iri != ontology.classes["labour:Strike"].iri
    assert [ontology.range_of("agent", name) for name in ("Strike", "labour:Strike")] == [("Pitcher",), ("Union",)]
    assert ontology.property_domains["playsFor"] == {"baseball"}


@pytest.mark.parametrize(
    ("text", "domains", "expected"),
    [
        (GAME, {"baseball"}, {"Pitcher", "Strike", "Inning", "Umpire"}),
        (WALKOUT, {"labour"}, {"Union", "labour:Strike", "Wage", "Picket", "Lockout"}),
        (f"{WEATHER} An employee stayed at home.", set(), set()),
    ],
)
def test_a_document_is_read_by_the_domain_of_its_topic(news, text, domains, expected):
    found = news.extract_text(text)
    assert (set(found.domains), types(found)) == (domains, expected)


def test_one_story_in_a_long_document_is_enough(news):
    found = news.extract_text(f"{GAME} {WEATHER * 6} {WALKOUT}")
    assert set(found.domains) == {"baseball", "labour"}
    assert {"Pitcher", "Union"} <= types(found)


def test_rules_and_listed_terms_speak_for_their_domain_and_hold_only_in_it(news):
    (news.folder / "rules.yaml").write_text("- {event: Lockout, pattern: <agent> padlocked}")
    (news.folder / "terms").mkdir()
    (news.folder / "terms" / "Union.csv").write_text("term\nTeamsters\n")
    assert "Lockout" in types(news.extract_text("They padlocked the gates."))
    assert "Union" in types(news.extract_text("The Teamsters met."))
    found = news.extract_text(f"{GAME * 3} A bat broke. They padlocked the gates.")
    assert found.domains == ("baseball",)
    assert "Lockout" not in types(found)


def test_explain_says_that_a_span_was_passed_over_for_its_topic(news):
    reasons = news.explain(Document("d", f"{GAME * 3} His wage rose."), "wage").reasons
    assert '"wage": is a word of the domain labour, which is passed over for the topic.' in reasons


def test_an_answer_holds_whatever_the_topic(news):
    document = Document("d", f"{GAME * 3} His pay rose.")
    start = document.text.index("pay")
    verdict = Verdict("mention", "d", (Anchor.at(document.text, start, start + 3),), "Wage")
    found = extract(document, news._domains.analyses.of(document), replace(news.domain, verdicts=(verdict,)))
    assert found.domains == ("baseball",)
    assert [mention.span.text for mention in found.mentions if mention.type == "Wage"] == ["pay"]


def test_labels_teach_the_topic_and_their_classifier_keeps_to_it(news, jsonl):
    texts = [f"The {who} got a stipend on day {n}." for n in range(8) for who in ("clerk", "cook")]
    spans = [{"id": "m", "start": (at := text.index("stipend")), "end": at + 7, "type": "Wage"} for text in texts]
    assert news.extract_text(text := "The nurse got a stipend.").domains == ()
    news.train(jsonl([{"id": t, "text": t, "mentions": [span]} for t, span in zip(texts, spans, strict=True)]))
    assert "Wage" in types(news.extract_text(text))
    assert "Wage" not in types(news.extract_text(f"{GAME * 3} {text}"))


def test_a_judge_that_seeds_taught_keeps_to_the_topic(news):
    news.add(Document("game", GAME), Document("walkout", WALKOUT))
    news.seed("Wage", "wage", "salary")
    news.seed("Bat", "bat")
    assert news.domain.taught.judges
    assert "Wage" in types(news.extract_text(WALKOUT))
    assert "Wage" not in types(news.extract_text(f"{GAME * 3} His salary rose."))


def test_terms_in_no_domain_always_apply(make_project, files):
    project = make_project(f"# Mine.\n{BASEBALL}")
    project.edit.include(files[1], topic=["overtime"])
    assert (project.folder / "ontology.yaml").read_text().startswith("# Mine.")
    assert not project.ontology.class_domains["Person"]
    found = project.extract_text(f"{WEATHER} An employee found a bat.")
    assert (found.domains, types(found)) == ((), {"Person", "Bat"})
    assert project.extract_text(f"{WEATHER} She worked overtime.").domains == ("labour",)


def test_including_gives_what_creating_with_both_does(make_project, files, news):
    (project := make_project(BASEBALL)).edit.include(files[1], existing="baseball")
    for part in ("classes", "properties", "class_domains", "property_domains"):
        assert getattr(project.ontology, part) == getattr(news.ontology, part)


def test_a_project_with_one_ontology_is_not_routed(make_project):
    found = make_project(BASEBALL).extract_text(f"{WEATHER} A bat broke.")
    assert (found.domains, types(found)) == ((), {"Bat"})


def test_edits_keep_each_term_in_its_domains(news):
    news.edit.rename("labour:Strike", "Walkout")
    news.edit.rename("playsFor", "signedBy")
    news.edit.delete("Equipment")
    news.edit.move("Lockout")
    news.edit.add("Overtime", parents="Wage")
    news.edit.merge("Picket", "Umpire")
    domains = news.ontology.class_domains
    assert domains["Walkout"] == domains["Lockout"] == domains["Overtime"] == {"labour"}
    assert domains["Bat"] == news.ontology.property_domains["signedBy"] == {"baseball"}
    assert domains["Umpire"] == {"baseball", "labour"}


@settings(max_examples=25)
@given(st.data())
def test_no_edit_changes_the_domains_of_other_classes(tmp_path_factory, data):
    folder = tmp_path_factory.getbasetemp()
    ontology = combined((folder / f"{n}.yaml", read_sketch(t, n)) for n, t in (("a", BASEBALL), ("b", LABOUR)))
    things = sorted(ontology.classes.keys() - set(ontology.events))
    one, other = (ontology.classes[name] for name in data.draw(st.permutations(things))[:2])
    changes = Changes(outline_of(ontology), ontology)
    action = data.draw(st.sampled_from(["rename", "delete", "merge", "move"]))
    parents = [] if ontology.is_a(other.name, one.name) else [other.name]
    getattr(changes, action)(one, *{"rename": ["New"], "delete": [], "merge": [other], "move": [parents]}[action])
    after = read_sketch(written(changes.result()), "edited").class_domains
    kept = (after.keys() & ontology.classes.keys()) - {other.name * (action == "merge")}
    assert {name: after[name] for name in kept} == {name: ontology.class_domains[name] for name in kept}


def test_an_included_class_does_not_become_an_outside_parent(make_project, tmp_path):
    (tmp_path / "staff.yaml").write_text('classes: {"schema:Person": {iri: "https://example.org/Worker"}}')
    (project := make_project("classes: {Human: schema:Person}")).edit.include(tmp_path / "staff.yaml")
    assert project.ontology.kinds("Human") == {"person"}
    assert not project.ontology.class_domains["Human"]


def test_a_bad_inclusion_changes_nothing(news, files, tmp_path):
    before = (news.folder / "ontology.yaml").read_text()
    for options, cause in (({}, 'has a domain "labour" already'), ({"name": "a b"}, "cannot name a domain")):
        with pytest.raises(ObieError, match=cause):
            news.edit.include(files[1], **options)
    assert (news.folder / "ontology.yaml").read_text() == before
    (tmp_path / "typed.yaml").write_text(f"{LABOUR}domains:\n  labour: {{classes: Unoin}}\n")
    with pytest.raises(ObieError, match=r'no class "Unoin"\. Did you mean "Union"'):
        read_ontology(tmp_path / "typed.yaml")


def test_branches_and_the_cache_keep_the_domains(tmp_path, files, monkeypatch):
    monkeypatch.setattr(ontology_cache, "LARGE", 0)
    with Project.create(tmp_path / "part", files, branches=["Bat", "Lockout"]) as project:
        assert list((project.folder / "cache" / "ontology").iterdir())
        assert project.ontology.class_domains == {"Bat": {"baseball"}, "Lockout": {"labour"}}


def test_the_commands(obie, files, tmp_path):
    Project.create(tmp_path / "p", files[0]).close()
    done = obie("ontology", "include", "p", files[1], "--name", "work", "--existing", "sport", "--topic", "overtime")
    assert "Kept apart from terms of the same name: work:Strike." in done.stderr
    domains = json.loads(obie("ontology", "show", "p", "--json").stdout)["domains"]
    assert [(domain["name"], domain["topic"]) for domain in domains] == [("sport", []), ("work", ["overtime"])]

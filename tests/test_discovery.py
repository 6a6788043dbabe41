import json

import pytest
from harbour import RULES, add, harbour
from manual import run

from obie import ObieError

TEXTS = [
    "The Norvik rammed the Tessaly in Leeds. A surgeon and a nurse came. The violin and the cello were lost.",
    "In Glasgow the Brumio struck the Caldera. The physician praised a nurse, and somebody tuned the viola.",
    "The Ostrava rammed the Velmar near Dublin, where a surgeon was playing the viola and the violin.",
    "The Quillon struck the Zembla in London. One physician sold her cello to pay for the repairs.",
    "Rain, snow and hail fell on the roof, the wall and the window.",
    "No snow or rain or hail came through a window, a wall or a roof.",
]


@pytest.fixture
def project(make_project):
    return harbour(make_project, *TEXTS)


def with_term(project, term):
    return next((own for own in project.explore().discovery.suggestions() if term in own.terms), None)


def role(project):
    return next(own for own in project.explore().discovery.suggestions() if own.kind == "role")


def test_like_terms_are_suggested_as_a_class_and_accepting_seeds_it(project):
    found, other = with_term(project, "violin"), with_term(project, "nurse")
    assert (found.kind, sorted(found.terms), found.documents) == ("class", ["cello", "viola", "violin"], 4)
    assert {mark.text for example in found.examples for mark in example.marks} == set(found.terms)
    run(
        "discover", "accept", project.folder, found.id, "--name", "Instrument", "--under", "Cargo", "--without", "Cello"
    )
    assert project.ontology.classes["Instrument"].parents == ("Cargo",)
    assert project.seeds() == [("Instrument", "viola"), ("Instrument", "violin")]
    run("discover", "accept", project.folder, other.id)
    assert [term for name, term in project.seeds() if name == other.name] == sorted(other.terms)


def test_a_dismissed_suggestion_does_not_return(project):
    run("discover", "dismiss", project.folder, with_term(project, "violin").id)
    add(project, "The piano and the violin stood in the hall.", "A piano is heavier than a viola.")
    listed = json.loads(run("discover", "list", project.folder, "--json").stdout)
    terms = {term for own in listed for term in own["terms"]}
    assert "nurse" in terms
    assert "violin" not in terms


def test_an_accepted_role_is_filled_from_then_on(project):
    found = role(project)
    assert (found.name, found.parent, found.range) == ("place", "Collision", "Place")
    assert project.explore().discovery.accept(found.id, name="site") == "site"
    assert (project.folder / "rules.yaml").read_text().startswith(RULES)
    [collision] = project.extract_text("The Norvik rammed the Tessaly in Liverpool.").templates
    assert collision.slots == {"rammer": [["Norvik"]], "target": [["Tessaly"]], "site": [["Liverpool"]]}


def test_a_refused_acceptance_changes_nothing(project):
    discovery, before = project.explore().discovery, project.ontology.digest
    for id_, options, message in (
        ("s000000", {}, "no suggestion"),
        (with_term(project, "violin").id, {"name": "Vessel"}, "has Vessel already"),
        (with_term(project, "violin").id, {"terms": ["violin, viola"]}, "several"),
        (role(project).id, {"name": "target"}, "has target already"),
        (role(project).id, {"parent": "Cargo"}, "not an event"),
    ):
        with pytest.raises(ObieError, match=message):
            discovery.accept(id_, **options)
    (project.folder / "rules.yaml").write_text("[{event: Collision, pattern: <rammer> struck|rammed <target>}]")
    with pytest.raises(ObieError, match="No rule can be added"):
        discovery.accept(role(project).id)
    assert (project.ontology.digest, project.seeds()) == (before, [])

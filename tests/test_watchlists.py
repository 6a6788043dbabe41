import json

import pytest
from harbour import add, harbour
from manual import run

from obie import ObieError, Project
from obie.annotations import Document
from obie.finding import watchlists

STORY = (
    "The Norvik rammed the Tessaly in thick fog on the approach to the outer channel. Nobody aboard was hurt, the "
    "coastguard said, and both crews were taken ashore by the lifeboat before the weather turned worse that evening."
)


@pytest.fixture
def project(make_project):
    return harbour(make_project, "The Norvik delivered coal.")


def check(project, name="w"):
    lists = project.explore().watchlists
    [news] = lists.news(name)
    lists.mark_reported(name, news.until)
    return [(fact.document, fact.kind, fact.type) for fact in news.facts]


def test_only_what_comes_after_the_list_is_news_and_only_once(project):
    project.explore().watchlists.add("w", entities="Norvik")
    add(
        project, "The Norvik rammed the Tessaly.", "The Brumio delivered grain.", "They saw the Norvik, the old Norvik."
    )
    assert check(project) == [("d1", "incident", "Collision"), ("d3", "mention", "Vessel")]
    assert check(project) == []


def test_news_waits_until_it_is_marked_and_later_facts_stay_news(project):
    project.explore().watchlists.add("w", types="mishap")
    add(project, "The Norvik rammed the Tessaly.")
    [first] = project.explore().watchlists.news()
    with Project(project.folder) as reopened:
        assert reopened.explore().watchlists.news() == [first]
    add(project, "The Brumio struck the Caldera.")
    project.explore().watchlists.mark_reported("w", first.until)
    assert check(project) == [("d2", "incident", "Collision")]
    project.explore().watchlists.mark_reported("w", first.until)
    assert check(project) == []


def test_a_mark_cannot_pass_over_facts_that_are_still_to_come(project):
    project.explore().watchlists.add("w", types="Collision")
    project.explore().watchlists.mark_reported("w", 10**30)
    add(project, "The Norvik rammed the Tessaly.")
    assert len(check(project)) == 1


@pytest.mark.parametrize("few", [0, 1000])
def test_with_entities_and_types_a_fact_needs_both(project, monkeypatch, few):
    monkeypatch.setattr(watchlists, "_FEW", few)
    project.explore().watchlists.add("w", entities=["Norvik", "Brumio"], types="Collision")
    add(project, "The Norvik delivered grain.", "The Velmar rammed the Tessaly.", "The Caldera struck the Brumio.")
    assert check(project) == [("d3", "incident", "Collision")]


def test_an_entity_may_be_named_before_any_document_has_it(project):
    assert project.explore().watchlists.add("w", entities="zembla").unmatched == ("zembla",)
    add(project, "The Zembla delivered timber.")
    assert check(project) == [("d1", "incident", "Delivery")]
    assert project.explore().watchlists.all()[0].unmatched == ()


@pytest.mark.parametrize("by_id", [False, True])
def test_a_watch_holds_through_a_merge(project, by_id):
    add(project, "The Velmar delivered grain.", "The Velmar lay at anchor.")
    project.explore().watchlists.add("w", entities=project.knowledge().profile("Norvik").id if by_id else "Norvik")
    project.correct.merge("Norvik", "Velmar")
    add(project, "The Velmar rammed the Tessaly.")
    assert check(project) == [("d3", "incident", "Collision")]


def test_a_copy_of_a_story_is_no_news_but_what_it_adds_is(project):
    project.explore().watchlists.add("w", entities="Norvik")
    add(project, STORY, f"Ships collide\n\n{STORY}")
    assert check(project) == [("d1", "incident", "Collision")]
    add(project, STORY.upper(), f"{STORY} The Norvik has delivered the timber.")
    assert check(project) == [("d4", "incident", "Delivery")]


def test_extracting_again_or_editing_a_document_repeats_nothing(project):
    project.explore().watchlists.add("w", entities="Norvik")
    add(project, "The Norvik rammed the Tessaly.")
    assert len(check(project)) == 1
    project.seed("Cargo", "sugar")
    assert check(project) == []
    project.add(Document("d1", "The Norvik has delivered the sugar. The Norvik rammed the Tessaly."), replace=True)
    assert check(project) == [("d1", "incident", "Delivery")]


def test_a_list_follows_a_renamed_event_and_outlives_a_lost_one(project):
    project.explore().watchlists.add("w", types=["Collision", "Harbour"])
    project.edit.rename("Collision", "Crash")
    project.edit.delete("Harbour")
    [watched] = project.explore().watchlists.all()
    assert (watched.types, watched.unmatched) == (("Crash", "Harbour"), ("Harbour",))
    check(project)
    add(project, "The Norvik rammed the Tessaly.")
    assert check(project) == [("d1", "incident", "Crash")]


def test_a_rename_makes_no_old_fact_news(project):
    project.explore().watchlists.add("w", entities="Norvik")
    project.edit.rename("Delivery", "Landing")
    assert check(project) == []


def test_long_news_comes_in_parts_that_lose_nothing(project):
    project.explore().watchlists.add("w", types="Delivery")
    add(project, *(f"The {ship} delivered grain." for ship in ("Brumio", "Caldera", "Ostrava", "Velmar", "Zembla")))
    lists, parts = project.explore().watchlists, []
    while not parts or parts[-1].has_more:
        parts += lists.news("w", limit=2)
        lists.mark_reported("w", parts[-1].until)
    assert [[fact.document for fact in news.facts] for news in parts] == [["d1", "d2"], ["d3", "d4"], ["d5"]]


def test_a_list_that_is_made_again_starts_afresh_and_one_that_grows_does_not(project):
    project.explore().watchlists.add("w", entities="Norvik")
    add(project, "The Norvik rammed the Tessaly.")
    lists = project.explore().watchlists
    assert lists.add("W", entities="Brumio").entities == ("Brumio", "Norvik")
    assert len(lists.news("w")[0].facts) == 1
    lists.remove("w")
    assert lists.all() == []
    lists.add("w", entities="Norvik")
    assert check(project) == []


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("w", {}, "needs an entity or a type"),
        (" ", {"types": "Collision"}, "cannot be the name"),
        ("w", {"types": "Colision"}, 'Did you mean "Collision"'),
        ("w", {"entities": "p0123456789abcdef"}, "no profile"),
        ("w", {"entities": "?"}, "cannot be an entity"),
    ],
)
def test_a_bad_list_is_refused(project, name, options, message):
    with pytest.raises(ObieError, match=message):
        project.explore().watchlists.add(name, **options)
    assert project.explore().watchlists.all() == []


def test_the_commands(project):
    folder = project.folder
    assert (
        "Collision with Norvik"
        in run("watchlist", "add", folder, "w", "--entity", "Norvik", "--type", "collision").stdout
    )
    add(project, "The Norvik rammed the Tessaly.")
    assert "The Norvik rammed the Tessaly." in run("watchlist", "check", folder, "--peek").stdout
    assert [len(json.loads(run("watchlist", "check", folder, "--json").stdout)[0]["facts"]) for _ in "12"] == [1, 0]
    assert json.loads(run("watchlist", "list", folder, "--json").stdout)[0]["entities"] == ["Norvik"]
    run("watchlist", "remove", folder, "w")
    assert "0 watch lists" in run("watchlist", "list", folder).stdout

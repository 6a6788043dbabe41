import json
from datetime import date, timedelta
from itertools import pairwise

import pytest
from harbour import SHIPS, add, harbour
from hypothesis import given
from hypothesis import strategies as st
from manual import run

from obie import ObieError
from obie.collection.values import Filter
from obie.finding import kept, paths, topics
from obie.finding.periods import axis, period_of

BAKING = [
    "The baker kneaded dough with flour and yeast before the oven was hot.",
    "Sourdough needs flour, patience and a hotter oven than most dough does.",
    "She dusted the dough with flour and slid each loaf into the oven.",
    "Yeast makes the dough rise, and the baker shapes a loaf from it.",
]
STARS = [
    "The telescope showed a galaxy and a faint nebula beyond the comet.",
    "Astronomers aimed the telescope at the comet as it left its orbit.",
    "A nebula in that galaxy puzzles astronomers who measure every orbit.",
    "The comet, quizzaxil, crossed the galaxy in the telescope; quizzaxil faded.",
    "Astronomers named the nebula quizzaxil after the telescope broke.",
]


def names(found):
    return [[path[0].start.name, *(step.end.name for step in path)] for path in found.paths]


def test_a_path_has_the_evidence_of_each_step_and_the_shortest_comes_first(make_project):
    project = harbour(
        make_project,
        "The Norvik rammed the Tessaly.",
        "The Brumio struck the Tessaly.",
        "The Norvik struck the Caldera.",
        "The Caldera rammed the Ostrava.",
        "The Ostrava rammed the Brumio.",
    )
    found = project.explore().paths("Norvik", "Brumio")
    assert names(found) == [["Norvik", "Tessaly", "Brumio"], ["Norvik", "Caldera", "Ostrava", "Brumio"]]
    evidence = [[fact.sentence.text for fact in step.facts] for step in found.paths[0]]
    assert evidence == [["The Norvik rammed the Tessaly."], ["The Brumio struck the Tessaly."]]
    assert found.is_exhaustive
    assert len(project.explore().paths("Brumio", "Norvik", longest=2).paths) == 1
    assert "Norvik → Tessaly → Brumio" in run("paths", project.folder, "Norvik", "Brumio").stdout


def test_nothing_denied_or_merely_near_or_merely_alike_makes_a_path(make_project):
    texts = "The Norvik never rammed the Tessaly.", "The Norvik and the Tessaly lay at anchor."
    project = harbour(make_project, *texts, "The Norvik delivered coal.", "The Tessaly unloaded coal in the rain.")
    found = project.explore().paths("Norvik", "Tessaly")
    assert (found.paths, found.is_exhaustive) == ((), True)
    with pytest.raises(ObieError, match="Both names mean Norvik"):
        project.explore().paths("Norvik", "NORVIK")


def test_a_hub_ranks_last_and_is_read_only_in_part(make_project, monkeypatch):
    busy = [f"The Zembla rammed the {ship}." for ship in SHIPS[:-1]]
    project = harbour(make_project, *busy, "The Norvik struck the Velmar.", "The Velmar struck the Tessaly.")
    assert [path[1] for path in names(project.explore().paths("Norvik", "Tessaly", longest=2))] == ["Velmar", "Zembla"]
    monkeypatch.setattr(paths, "_MOST_FACTS", 4)
    assert not project.explore().paths("Zembla", "Norvik").is_exhaustive


def test_a_chain_of_any_allowed_length_is_found(make_project):
    explorer = harbour(make_project, *(f"The {a} rammed the {b}." for a, b in pairwise(SHIPS))).explore()
    for length in range(1, 7):
        assert names(explorer.paths(SHIPS[0], SHIPS[length], longest=length)) == [list(SHIPS[: length + 1])]
        assert not explorer.paths(SHIPS[0], SHIPS[length + 1], longest=length).paths


@pytest.fixture
def dated(make_project):
    return harbour(
        make_project,
        "2025-01-10: The Norvik rammed the Tessaly in heavy fog.",
        "2025-01-11: The Norvik rammed the Tessaly in heavy fog.",
        "2025-03-02: The Brumio struck the Norvik during a storm.",
        "2025-03-20: The Norvik delivered coal despite the storms and an oil spill.",
        "2025-03-21: The Velmar never struck the Zembla.",
        "The Norvik lay at anchor.",
    )


def counts(trend):
    return {series.name: (series.counts, series.total) for series in trend.series}


def test_a_trend_counts_a_copy_once_and_leaves_no_gap(dated):
    trend = dated.explore().trend("mentions", by="month", limit=1)
    assert (trend.periods, trend.sources) == (("2025-01", "2025-02", "2025-03"), (1, 0, 3))
    assert counts(trend) == {"Norvik": ((1, 0, 2), 4)}
    assert counts(dated.explore().trend("mentions", Filter(entity="Brumio", since="2025-03"), by="month")) == {
        "Brumio": ((1,), 1)
    }


def test_a_trend_of_events_counts_what_happened_once(dated):
    assert counts(dated.explore().trend("events", by="month")) == {
        "Collision": ((1, 0, 1), 2),
        "Delivery": ((0, 0, 1), 1),
    }
    assert list(counts(dated.explore().trend("events", Filter(entity="Brumio")))) == ["Collision"]
    assert "Collision" in run("trends", dated.folder).stdout


def test_a_theme_is_kept_and_leads_to_its_documents(dated):
    run("theme", "add", dated.folder, "Weather", "storm, fog")
    run("theme", "add", dated.folder, "harm", "oil spill", 'NEAR("x', "dama*")
    trend = dated.explore().trend("themes", by="month")
    assert counts(trend) == {"Weather": ((1, 0, 2), 3), "harm": ((0, 0, 1), 1)}
    assert [hit.document for hit in dated.knowledge().search(trend.series[1].words, trend.series[1].where)] == ["d3"]
    run("theme", "remove", dated.folder, "weather")
    assert [theme["name"] for theme in json.loads(run("theme", "list", dated.folder, "--json").stdout)] == ["harm"]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"of": "mention"}, 'Did you mean "mentions"'), ({"by": "fortnight"}, "no period"), ({"limit": 0}, "from 1 to")],
)
def test_a_bad_trend_is_refused(dated, options, message):
    with pytest.raises(ObieError, match=message):
        dated.explore().trend(**options)


@given(
    st.dates(date(1, 1, 1), date(9990, 1, 1)),
    st.lists(st.integers(0, 900), min_size=1),
    st.sampled_from([None, "day", "week", "month", "year"]),
)
def test_every_day_lies_in_one_period_of_an_ordered_axis(start, offsets, by):
    days = [(start + timedelta(offset)).isoformat() for offset in offsets]
    by, periods = axis(days, by)
    between = ((start + timedelta(offset)).isoformat() for offset in range(min(offsets), max(offsets) + 1))
    assert list(periods) == sorted({period_of(day, by) for day in between})


def grouped(explorer):
    return sorted(sorted(hit.document for hit in explorer.topic(t.id, count=2)) for t in explorer.topics(2))


def test_documents_are_grouped_by_topic(make_project):
    project = harbour(make_project, *BAKING, *STARS, "Hello.")
    explorer = project.explore(update=False)
    assert grouped(explorer) == [["d0", "d1", "d2", "d3"], ["d4", "d5", "d6", "d7", "d8"], ["d9"]]
    assert [{"telescope", "dough"} & set(topic.words) for topic in explorer.topics(2)] == [
        {"telescope"},
        {"dough"},
        set(),
    ]
    assert "dough" in run("topics", project.folder, explorer.topics(2)[1].id, "--count", 2).stdout


def test_a_new_document_joins_a_topic_with_no_new_grouping(make_project, monkeypatch):
    project = harbour(make_project, *BAKING, *STARS)
    monkeypatch.setattr(kept, "_SMALL", 9)
    project.explore().topics(2)
    monkeypatch.delattr(topics, "_fitted")
    add(project, "More flour for the dough.")
    assert grouped(project.explore())[0] == ["d0", "d1", "d2", "d3", "d9"]


def test_the_topics_keep_no_word_of_a_removed_document(make_project):
    project = harbour(make_project, *BAKING, *STARS)
    project.explore().topics()
    project.remove("d7", "d8")
    assert all(b"quizzaxil" not in file.read_bytes() for file in project.folder.rglob("*") if file.is_file())
    assert sum(topic.documents for topic in project.explore().topics()) == 7


@pytest.mark.parametrize("texts", [(), ("One.",), ("The baker kneaded dough.", "The baker burnt the dough.")])
def test_a_tiny_collection_can_be_explored(make_project, texts):
    explorer = harbour(make_project, *texts).explore()
    assert sum(topic.documents for topic in explorer.topics()) == len(texts)
    assert not any(explorer.trend(of).series for of in ("mentions", "events", "descriptors", "themes"))
    assert explorer.discovery.suggestions() == []
    assert not explorer.ask("Who rammed the ferry?").answers

import pytest

TEXT = "Rebels bombed a bridge and a tower."
MENTIONS = [
    {"id": "m1", "start": 0, "end": 6, "type": "Organization"},
    {"id": "m2", "start": 16, "end": 22, "type": "Facility"},
    {"id": "m3", "start": 29, "end": 34, "type": "Facility"},
]


def test_scores_by_class_and_the_list_of_errors(incidents, jsonl):
    evaluation = incidents.evaluate(jsonl([{"id": "a", "text": TEXT, "mentions": MENTIONS}]), beta=2)
    scores = evaluation.scores["mentions"]
    assert (scores["all"].precision, scores["all"].recall) == (1 / 2, 1 / 3)
    assert scores["all"].f == pytest.approx(5 * (1 / 2 * 1 / 3) / (4 * 1 / 2 + 1 / 3))
    assert (scores["Facility"].precision, scores["Facility"].recall) == (1, 1 / 2)
    assert [(m.kind, m.type, m.text) for m in evaluation.mistakes] == [
        ("missed", "Organization", "Rebels"),
        ("missed", "Facility", "tower"),
        ("spurious", "Person", "Rebels"),
    ]


def test_partial_labels_give_recall_alone(incidents, jsonl):
    evaluation = incidents.evaluate(
        jsonl([{"id": "a", "text": TEXT, "mentions": MENTIONS[1:], "partial": ["mentions"]}])
    )
    score = evaluation.scores["mentions"]["all"]
    assert (score.precision, score.recall, score.f) == (None, 1 / 2, None)
    assert [mistake.kind for mistake in evaluation.mistakes] == ["missed"]


def test_events_and_templates(incidents, jsonl):
    arguments = [{"role": "target", "filler": "m2"}, {"role": "target", "filler": "m3"}]
    events = [{"type": "Bombing", "trigger": {"start": 7, "end": 13}, "realis": "other", "arguments": arguments}]
    templates = [{"type": "Incident", "also": ["Bombing"], "slots": {"target": [["span", "A BRIDGE"], ["tower"]]}}]
    document = {"id": "a", "text": TEXT, "mentions": MENTIONS, "events": events, "templates": templates}
    scores = incidents.evaluate(jsonl([document])).scores
    assert {layer: (s["all"].right, s["all"].found, s["all"].expected) for layer, s in scores.items()} == {
        "mentions": (1, 2, 3),
        "triggers": (1, 1, 1),
        "realis": (0, 1, 1),
        "arguments": (1, 2, 2),
        "role_fillers": (1, 2, 2),
        "templates": (2, 3, 3),
    }


def test_a_relation_between_entities_is_met_by_any_of_their_mentions(incidents, jsonl):
    text = "Maria Reyes left. Reyes works for Acme Inc."
    spans = {"a": (0, 11, "Person"), "b": (18, 23, "Person"), "c": (34, 43, "Organization")}
    document = {
        "id": "a",
        "text": text,
        "mentions": [
            {"id": id_, "start": start, "end": end, "type": type_} for id_, (start, end, type_) in spans.items()
        ],
        "entities": [{"id": "e1", "mentions": ["a", "b"]}],
        "relations": [{"type": "worksFor", "subject": "e1", "object": "c"}],
    }
    scores = incidents.evaluate(jsonl([document])).scores
    assert (scores["relations"]["all"].f, scores["coreference"]["all"].f) == (1, 1)

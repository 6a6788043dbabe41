import io
import json

import pytest
from manual import examples, run
from typer.testing import CliRunner

from obie import Document, Filter, ObieError, Project
from obie.auditing.questions import FactQuestion
from obie.auditing.sifting import sifted
from obie.cli import audit_dialogue
from obie.cli.commands import app
from obie.exports import FORMATS, write
from obie.records import from_record, to_record

TEXTS = {
    "a": "A rebel bombed the bridge.",
    "b": "A soldier bombed the school.",
    "c": "The mayor bombed the embassy dinner with a bad speech.",
    "d": "A blast wrecked the depot and the xylophone.",
}


@pytest.fixture
def project(incidents):
    incidents.add(*(Document(*item) for item in TEXTS.items()))
    incidents.audit.begin(seed=1)
    return incidents


def judge_events(project):
    """The mayor bombed nothing, and the blast was missed."""
    round_ = project.audit.ask("event")
    while question := round_.question():
        id_ = question.document.id
        if isinstance(question, FactQuestion):
            round_.answer({"answer": "no" if id_ == "c" else "yes"})
        else:
            right = {"c": [], "d": [{"start": 2, "end": 7, "type": "bombing"}]}
            round_.answer({"answer": "fix", "events": right[id_]} if id_ in right else {"answer": "yes"})


def events(project):
    return sorted(fact.document for fact in project.knowledge().facts(Filter(kind="event")))


def test_answers_give_the_figures_and_teach_only_once_the_audit_is_closed(project):
    judge_events(project)
    [layer] = project.audit.report().layers
    assert (layer.kind, layer.facts, layer.passages) == ("event", 3, 4)
    assert [(row.type, row.facts) for row in layer.rows] == [(None, 3), ("Bombing", 3)]
    for own in (layer.rows[0].precision, layer.rows[0].recall):
        assert (own.low, own.value, own.high) == pytest.approx((2 / 3,) * 3)
    assert project.update() == 0
    assert events(project) == ["a", "b", "c"]
    assert project.export_log(project.folder.parent / "log.jsonl") == 0
    assert {entry.kind for entry in project.correct.history()} == {"audit answer"}

    assert project.audit.close() == 7
    assert events(project) == ["a", "b", "d"]
    report = project.audit.report()
    assert report.is_closed and report.stale and report.layers == (layer,)
    project.export_log(project.folder.parent / "log.jsonl")
    assert project.merge_log(project.folder.parent / "log.jsonl").known == 7
    project.audit.begin()
    assert project.audit.report().layers == ()


def test_a_discarded_audit_teaches_nothing_and_her_later_word_holds(project):
    judge_events(project)
    assert project.audit.close(teach=False) == 0
    assert events(project) == ["a", "b", "c"]
    project.audit.begin()
    judge_events(project)
    [fact] = project.knowledge().facts(Filter(kind="event", document="a"))
    project.correct.reject(fact.id)
    project.audit.close()
    assert events(project) == ["b", "d"]


def test_incidents_and_fillers_are_asked_about_when_named(project):
    round_ = project.audit.ask(["incident", "filler"])
    while question := round_.question():
        wrong = {"answer": "no"} if isinstance(question, FactQuestion) else {"answer": "fix", f"{question.about}s": []}
        round_.answer(wrong if question.document.id == "b" else {"answer": "yes"})
    shares = {layer.kind: layer.rows[0].precision.value for layer in project.audit.report().layers}
    assert shares == pytest.approx({"incident": 0.5, "filler": 0.5})
    project.audit.close()
    assert [found.document.id for found in project.facts() if found.templates] == ["a"]


def test_answers_that_are_all_yes_start_no_judge(incidents):
    incidents.add(*(Document(str(day), f"A rebel bombed the bridge on day {day}.") for day in range(24)))
    incidents.audit.begin()
    round_ = incidents.audit.ask(["event", "role"], only="facts")
    for _ in range(25):
        round_.answer({"answer": "yes"})
    assert incidents.audit.close() == 25
    incidents.update()
    assert not incidents.domain.taught.judges


def test_it_goes_on_where_she_stopped_and_undoes(project):
    round_, other = project.audit.ask(), project.audit.ask()
    first = round_.question()
    assert other.question() == first
    round_.answer({"answer": "no"})
    other.answer({"answer": "yes"})  # too late
    assert project.audit.report().layers[0].facts == 1
    with Project(project.folder) as reopened:
        later = reopened.audit.ask()
        assert later.question() == round_.question() != first
        later.answer({"answer": "undo"})
        assert later.undone.startswith("rejected ")
        assert later.question() == first
        assert reopened.audit.report().layers == ()


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"answer": "no"}, "whole right list"),
        ({"answer": "fix", "roles": [{"start": 0, "end": 1}]}, "needs start, end, event, role"),
        ({"answer": "fix", "roles": [{"start": 0, "end": 999, "event": "Bombing", "role": "target"}]}, "A span needs"),
        ({"answer": "fix", "roles": [{"start": 0, "end": 1, "event": "Bombing", "role": "targit"}]}, '"target"'),
    ],
)
def test_a_bad_answer_leaves_the_question(project, reply, cause):
    round_ = project.audit.ask("role", only="passages")
    question = round_.question()
    with pytest.raises(ObieError, match=cause):
        round_.answer(reply)
    assert project.audit.ask("role", only="passages").question() == question


def test_it_goes_stale_with_the_rules_and_with_the_documents(project):
    rules = project.folder / "rules.yaml"
    before = rules.read_text()
    rules.write_text(before + "- {event: Bombing, pattern: wrecked <target is Facility>}\n")
    assert "rules" in project.audit.report().stale
    with pytest.raises(ObieError, match="stale"):
        project.audit.ask()
    with pytest.raises(ObieError, match="stale"):
        project.export(io.BytesIO(), precision=0.5)
    rules.write_text(before)
    project.update()
    assert project.audit.report().stale is None
    project.add(Document("e", "A judge bombed the depot."))
    assert "documents" in project.audit.report().stale


def test_a_removed_document_takes_its_answers_along(project):
    judge_events(project)
    project.remove("d")
    assert project.audit.report().layers[0].rows[0].recall.value == 1
    assert not any(b"wrecked" in file.read_bytes() for file in project.folder.glob("project.sqlite*"))


def test_every_passage_of_a_long_text_is_asked_once_with_all_its_facts(incidents):
    text = " ".join(f"A rebel bombed the bridge{' again and again' * (number % 23)}." for number in range(30))
    incidents.add(Document("long", text))
    incidents.audit.begin()
    round_, passages = incidents.audit.ask("event", only="passages"), []
    while question := round_.question():
        passages.append(question)
        round_.answer({"answer": "yes"})
    assert " ".join(text[slice(*span)] for span in sorted(own.span for own in passages)) == text
    assert sum(len(own.claims) for own in passages) == 30


def test_an_export_keeps_only_the_kinds_that_have_a_threshold(project):
    with pytest.raises(ObieError, match="No threshold is known to give 90%"):
        project.export(io.BytesIO(), precision=0.9)
    judge_events(project)
    project.export(file := io.BytesIO(), precision=0.6)
    found = [json.loads(line) for line in file.getvalue().splitlines()]
    assert [[event["arguments"] for event in own["events"]] for own in found] == [[[]], [[]], [[]], []]
    assert not any(own["mentions"] or own["templates"] for own in found)
    project.export(file := io.BytesIO(), precision=0.9)  # The wrong one is the least sure.
    assert [len(json.loads(line)["events"]) for line in file.getvalue().splitlines()] == [1, 1, 0, 0]


def test_a_kept_role_keeps_its_filler_without_a_class_in_every_format(project):
    documents = [sifted(own, {"event": 0, "role": 0, "incident": 0}, project.ontology) for own in project.facts()]
    assert [(own.span.text, own.type) for own in documents[0].mentions] == [("rebel", None), ("bridge", None)]
    assert [from_record(to_record(own)) for own in documents] == documents
    for format in FORMATS:
        write(documents, project.ontology, format, file := io.BytesIO())
        assert file.getvalue()


def test_the_command_asks_a_program_and_reports(project):
    replies = '{"answer": "yes"}\n{"answer": "maybe"}\n{"answer": "unsure"}\n'
    done = CliRunner().invoke(app, ["audit", str(project.folder), "--kind", "event", "--json"], input=replies)
    first, second, again, _ = map(json.loads, done.stdout.splitlines())
    assert (first["kind"], first["text"], first["type"]) == ("event", "bombed", "Bombing")
    assert second == again and "confidence" not in first
    [layer] = json.loads(run("audit", project.folder, "--report", "--json").stdout)["layers"]
    assert (layer["facts"], layer["unsure"]) == (2, 1)
    assert (
        "No threshold is yet shown to give 95%" in run("audit", project.folder, "--report", "--precision", "95%").stdout
    )
    run("audit", project.folder, "--report", "--precision", "100", status=2)
    run("audit", project.folder, "--close", "--report", status=2)
    assert json.loads(run("audit", project.folder, "--close", "--json").stdout) == {"corrections": 1}


def test_a_passage_is_mended_by_keys(incidents, monkeypatch):
    incidents.add(Document("a", "Ngaio bombed the bridge, and then the guards seized Ngaio."))
    incidents.audit.begin()
    keys, typed = iter("nmmy"), iter(["ngaio", "Person", "Ngaio", "person"])
    round_ = incidents.audit.ask("mention", only="passages")
    numbers = " ".join(str(number + 1) for number, _ in enumerate(round_.question().claims))
    monkeypatch.setattr("typer.getchar", lambda: next(keys))
    monkeypatch.setattr("typer.prompt", lambda text, *_, **__: numbers if "numbers" in text else next(typed))
    audit_dialogue.by_keys(round_)
    incidents.audit.close()
    assert [m.span.start for m in next(incidents.facts()).mentions if m.type] == [0, 52]


def test_the_manuals_example(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(examples("audit.md", "python")[0], {})
    assert capsys.readouterr().out == "relation 100% (100–100)\n"

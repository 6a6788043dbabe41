import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from obie.demo import FILES, build_demo

TESTS = Path(__file__).parent


def test_the_whole_job(obie, jsonl, tmp_path):
    news = jsonl([{"id": "n1", "text": "A blaze broke out in Leeds.", "desk": "metro"}, {"id": "n2", "text": ""}])
    obie("init", "news", "--ontology", FILES / "ontology.yaml")
    shown = json.loads(obie("ontology", "show", "news", "--json").stdout)
    assert {"name": "Company", "label": "company", "parents": ["Organization"]}.items() <= shown["classes"][0].items()
    assert [shown["properties"][0][key] for key in ("name", "domain", "range")] == ["buyer", ["Takeover"], ["Company"]]
    assert "2 documents added" in obie("add", "news", news).stderr
    obie("seed", "news", "Fire", "--", "blaze")
    assert "seeds: blaze" in obie("ontology", "show", "news", "fire").stdout
    assert obie("extract", "news", "-o", "all.jsonl").stdout == ""
    direct = obie("extract", "news", news).stdout
    stored, identities = re.subn(r', "identity": "[pi]\w{16}"', "", (tmp_path / "all.jsonl").read_text())
    assert (direct, identities) == (stored, 2)
    assert json.loads(direct.splitlines()[0])["templates"][0]["slots"] == {"place": [["Leeds"]]}
    assert 'seed "blaze" of Fire' in obie("explain", "news", "n1", "blaze").stdout
    obie("remove", "news", "n2")
    obie("export", "news", "-o", "facts.csv")
    assert "n1,,incident,i1,Fire" in (tmp_path / "facts.csv").read_text(encoding="utf-8-sig")


def test_train_and_evaluate(obie, jsonl):
    labels = jsonl(
        [{"id": "a", "text": "They met Maria Reyes.", "mentions": [{"start": 9, "end": 20, "type": "Person"}]}]
    )
    obie("init", "core")
    assert "mention classifier" in obie("train", "core", labels).stderr
    done = obie("evaluate", "core", labels, "--json")
    assert json.loads(done.stdout)["layers"]["mentions"]["Person"]["recall"] == 1
    assert "trained on 1 of these" in done.stderr
    assert "Person" in obie("evaluate", "core", labels).stdout


def test_exit_statuses(obie, jsonl):
    obie("init", "core")
    done = obie("extract", "core", jsonl([{"id": "a", "text": "Fine."}]), "gone.txt", status=1)
    assert (len(done.stdout.splitlines()), done.stderr) == (1, "gone.txt: There is no such file or folder.\n")
    assert 'Did you mean "Person"' in obie("seed", "core", "Persn", "x", status=1).stderr
    assert "not a project" in obie("extract", "nowhere", status=1).stderr
    assert "Cannot be written" in obie("export", "core", "-o", "no/such/folder.csv", status=1).stderr
    obie("export", "core", "--format", "doc", status=2)
    assert "Cannot write .xls" in obie("export", "core", "-o", "facts.xls", status=1).stderr
    obie("add", "core", status=2)


def test_a_documents_text_is_never_markup_or_a_control_code(obie):
    obie("init", "core")
    shown = obie(
        "explain", "core", "--text", "They met Maria Reyes at the \x1b[2J hall with a [/bold] sign today."
    ).stdout
    assert "[/bold]" in shown
    assert "\x1b" not in shown


def test_help_imports_nothing_heavy():
    code = "import sys, obie.cli; print({'numpy', 'spacy', 'pydantic', 'yaml'} & sys.modules.keys())"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "set()\n"


def test_the_demo_prints_incidents_with_evidence(obie):
    shown = obie("demo", env={**os.environ, "COLUMNS": "120"}).stdout
    assert all(word in shown for word in ("Fire", "Strike", "Recall", "Takeover", "Evidence", "40 documents"))


@pytest.fixture
def demo(tmp_path):
    with build_demo(tmp_path / "demo") as project:
        yield project


def test_the_demos_rules_pass_their_tests(demo):
    total, failures = demo.test_rules()
    assert (total > 0, failures) == (True, [])


def test_the_demo_agrees_with_its_model_labelled_key(demo, jsonl):
    news, key = (
        [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
        for file in (FILES / "news.jsonl", TESTS / "data" / "demo_incidents.jsonl")
    )
    score = demo.evaluate(jsonl([a | b for a, b in zip(news, key, strict=True)])).scores["templates"]["all"]
    assert score.precision > 0.85
    assert score.recall > 0.6

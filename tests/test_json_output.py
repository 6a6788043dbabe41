"""What scripts and shells need of the command line: JSON from every command that reports, and completion."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from manual import commands, run

SERVERS = {"obie serve", "obie mcp"}
RULES = """
- event: Bombing
  pattern: <weapon is Bomb> exploded
  tests: [{text: A bomb exploded., finds: {weapon: bomb}}, {text: A bomb ticked., finds: {weapon: bomb}}]
"""


def test_every_command_prints_json_unless_it_serves_or_writes_a_file():
    lacking = [words for words, options in commands() if options.isdisjoint({"--json", "--output"})]
    assert set(lacking) <= SERVERS


def reported(*arguments, status=0):
    [line] = run(*arguments, "--json", status=status).stdout.splitlines()
    return json.loads(line)


def test_each_report_is_one_line_of_json(tmp_path, monkeypatch, jsonl):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "o.yaml").write_text("classes: {Bomb: }\nevents: {Bombing: {roles: {weapon: Bomb}}}")
    (tmp_path / "ships.yaml").write_text("classes: {Ship: }")
    assert reported("init", "p", "--ontology", "o.yaml") == {"project": "p", "classes": 1, "events": 1}
    (tmp_path / "p" / "rules.yaml").write_text(RULES)
    documents = jsonl([{"id": "a", "text": "A bomb exploded."}])
    assert reported("add", "p", documents) == {"added": 1, "replaced": 0, "unchanged": 0, "removed": 0}
    assert reported("seed", "p", "bombing", "blast") == {"term": "Bombing", "seeds": ["blast"]}
    tested = reported("rules", "test", "p", status=1)
    assert (tested["rules"], tested["tests"], len(tested["failures"])) == (1, 2, 1)
    explained = reported("explain", "p", "a", "bomb")
    assert explained["span"] == {"start": 2, "end": 6, "text": "bomb"}
    assert {fact["evidence"]["sentence"]["text"] for fact in explained["facts"]} == {"A bomb exploded."}
    assert reported("learned", "p") == {"terms": {}, "denied": [], "rules": [], "gains": {}}
    assert reported("settings", "p")["settings"]["llm.budget"] == 100
    assert reported("llm", "withdraw", "p") == {"withdrawn": 0}
    edits = "add p Gun", "add p Arm", "move p Gun Arm", "rename p Gun Rifle", "merge p Rifle Arm", "delete p Arm"
    for edit in (*edits, "include p ships.yaml"):
        assert reported("ontology", *edit.split())["action"] == edit.split()[0]
    assert reported("remove", "p", "a") == {"removed": 1}
    labels = jsonl([{"id": "b", "text": "A mine lay there.", "mentions": [{"start": 2, "end": 6, "type": "Bomb"}]}])
    assert reported("train", "p", labels)["classifiers"]["mention"] == {"examples": {"Bomb": 1}, "too_few": ["Bomb"]}
    assert os.listdir(reported("models", "fetch")["folder"])  # noqa: PTH208


@pytest.mark.skipif(not shutil.which("bash"), reason="There is no bash.")
def test_bash_completes_commands_and_options(tmp_path):
    (program := tmp_path / "obie").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m obie "$@"\n')
    program.chmod(0o755)
    script = """
        eval "$(obie --show-completion)"
        tab() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _obie_completion obie; echo "${COMPREPLY[*]}"; }
        tab obie ontology ren; tab obie teach news --fo
    """
    environment = {**os.environ, "PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True, env=environment, check=True)
    assert done.stdout.splitlines() == ["rename", "--focus"]

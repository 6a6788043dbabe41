"""`obie watch` as a command, with watch lists and a webhook on loopback."""

import json
import signal
import subprocess
import sys

import pytest
from manual import examples, run, run_examples
from servers import ftp_serving, serving

from obie import ObieError

ONTOLOGY = "classes: {Facility: {synonyms: [depot, bridge, school]}}\nevents: {Bombing: {roles: {target: Facility}}}"


@pytest.fixture
def news(make_project, tmp_path, monkeypatch):
    """The project's folder. The watched folder `inbox` beside it holds one report."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    project = make_project(ONTOLOGY, "- {event: Bombing, pattern: bombed <target>}")
    (project.folder / "obie.toml").write_text("[watch]\nsettle = 0\n")
    project.explore().watchlists.add("Attacks <!channel>", types="Bombing")
    (tmp_path / "inbox").mkdir()
    (tmp_path / "inbox" / "a.txt").write_text("Rebels bombed the depot.")
    return project.folder


def test_a_hit_is_printed_once(news):
    [line] = run("watch", news, "inbox", "--once", "--json").stdout.splitlines()
    assert json.loads(line)["fact"]["sentence"]["text"] == "Rebels bombed the depot."
    again = run("watch", news, "inbox", "--once")
    assert (again.stdout, again.stderr) == ("", "Nothing new was added.\n")


def test_hits_wait_while_the_webhook_is_down(news):
    with serving({"/s3cret": (503, {}, "")}) as hook:
        failed = run("watch", news, "inbox", "--once", "--webhook", f"{hook.url}/s3cret", status=1)
        assert ("HTTP 503" in failed.stderr, "s3cret" in failed.stderr, failed.stdout) == (True, False, "")
        hook.pages["/s3cret"] = 204, {}, ""
        for _ in range(2):
            run("watch", news, "inbox", "--once", "--webhook", f"{hook.url}/s3cret")
    refused, taken = (request.body for request in hook.requests)
    assert refused == taken
    assert [fact["document"] for fact in taken["facts"]] == ["inbox/a.txt"]
    assert taken["text"].startswith("Attacks &lt;!channel&gt;: ")


@pytest.mark.parametrize("sources", [(), ("inbox",)])
def test_a_project_from_someone_else_reaches_nothing_until_she_allows_it(news, sources):
    with serving({"/hook": ""}) as site:
        with (news / "obie.toml").open("a") as file:
            file.write(f'sources = ["../inbox"]\nwebhook = "{site.url}/hook"\n')
        with pytest.raises(ObieError, match="not yet allowed"):
            run("watch", news, *sources, "--once")
        assert site.requests == []
        run("settings", news, "--allow")
        run("watch", news, *sources, "--once")
        assert len(site.requests) == 1


def test_it_runs_until_it_is_interrupted(news, tmp_path):
    command = [sys.executable, "-m", "obie", "watch", news, "inbox", "--interval", "0.1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            assert "bombed the depot" in process.stdout.readline()
            (tmp_path / "inbox" / "b.part").write_text("A week later, they bombed the school.")
            (tmp_path / "inbox" / "b.part").rename(tmp_path / "inbox" / "b.txt")
            assert "bombed the school" in process.stdout.readline()
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stdout.read()) == (0, "")


def test_the_manuals_examples(news, tmp_path, capsys):
    (reports := tmp_path / "server" / "reports").mkdir(parents=True)
    (reports / "r.txt").write_text("Soldiers bombed a school last year.")
    feed = "<rss version='2.0'><channel><item><description>Jets bombed the bridge.</description></item></channel></rss>"
    with serving({"/wire.rss": feed, "/hook": ""}) as site, ftp_serving(reports.parent) as host:
        changes = {"news": str(news), "https://example.org": site.url, "files.example.org": f"ana:s3cret@{host}"}
        first, second = run_examples("intake.md", changes)
    assert (len(first.stdout.splitlines()), second.stdout) == (3, "")
    (tmp_path / "inbox" / "b.txt").write_text("At dawn, pirates bombed the old school.")
    exec(examples("intake.md", "python")[0].replace('"news"', repr(str(news))), {})
    assert "school" in capsys.readouterr().out

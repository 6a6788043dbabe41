"""Tests that need a network and disks of their own. test_faults.py runs them in new namespaces."""

import fcntl
import json
import re
import shlex
import shutil
import signal
import socket
import sqlite3
import struct
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx2
import pytest
from forks import Command, damage, leftovers, news_project, stories, write_lines
from manual import commands, run
from servers import serving

from obie import Document, Filter, ObieError, Project

_SET_FLAGS, _UP = 0x8914, 0x49
LABELS = [{"id": "l", "text": "Ana sang.", "mentions": [{"start": 0, "end": 3, "type": "Person"}]}]
TEXTS = [
    "Maria Reyes played the violin and the cello with a nurse. Acme Inc. hired Maria Reyes.",
    "A viola and a violin were sold to a doctor and a nurse. Acme Inc. hired David Stone.",
    "The surgeon and the doctor own a cello and a viola. Sam Lee, a surgeon born in 1961, operated.",
    "A surgeon and a nurse heard a violin, a viola and a cello. Sam Lee, a striker born in 2003, scored.",
]
# Each must succeed, so that it has done its work. A word in braces is looked up at that moment.
EVERY_COMMAND = """
models fetch
demo --keep demo
init p
add p texts.jsonl
settings p
rules test p
extract p --workers 1
export p -o facts.xlsx
sparql p "ASK { ?s ?p ?o }"
profiles p
profile p "Maria Reyes"
incidents p
search p violin
facts p
diff p
ask p "Who hired David Stone?"
watchlist add p people --type Person
watchlist check p
watchlist list p
watchlist remove p people
topics p
paths p "Maria Reyes" "David Stone"
theme add p music violin
trends p themes
theme list p
theme remove p music
discover list p
discover dismiss p {suggestion}
discover accept p {suggestion}
extract p -o facts.jsonl
explain p 0 violin
audit p --json
correct accept p {fact}
correct edit p {fact} --type Organization
correct reject p {fact}
correct undo p
correct mark p 1 doctor Person
correct merge p "Acme Inc." "David Stone"
correct split p "David Stone" --name "David Stone"
correct doubts p
correct decide p {doubt} --same
log show p
log export p -o log.jsonl
log merge p log.jsonl
log disagreements p
seed p Person nurse
teach p --json
llm teach p --endpoint {llm} --model mock --budget 1
llm withdraw p
learned p
pack p -o p.obie
watch p inbox --once --settle 0
backup p -o copy
remove p 3
ontology show p
ontology check p
ontology add p Gun
ontology rename p Gun Rifle
ontology move p Rifle Person
ontology merge p Rifle Person
ontology delete p Place
ontology include p ships.yaml
ontology export p -o p.ttl
init q
train q labels.jsonl
evaluate q labels.jsonl
extract q texts.jsonl --fast
mcp q
serve q --port 0
"""


def attempts():
    """The kernel's counts of what found no route or no listener. They miss no library and no child process."""
    counts = dict(line.split() for file in Path("/proc/net").glob("snmp6") for line in file.read_text().splitlines())
    lines = [line.split() for line in Path("/proc/net/snmp").read_text().splitlines()]
    for names, values in zip(lines[::2], lines[1::2], strict=True):
        counts |= {names[0][:-1] + name: value for name, value in zip(names, values, strict=True)}
    return sum(
        int(counts.get(name, 0)) for name in ("IpOutNoRoutes", "Ip6OutNoRoutes", "UdpNoPorts", "TcpAttemptFails")
    )


@pytest.fixture(scope="module", autouse=True)
def loopback():
    """Until it is up, even our own listener has no route. That shows that an attempt is counted."""
    assert [name for _, name in socket.if_nameindex() if name.startswith(("e", "w"))] == []
    with socket.create_server(("", 0)) as listener, socket.socket() as client:
        assert client.connect_ex(("127.0.0.1", listener.getsockname()[1]))
        assert attempts() == 1
        fcntl.ioctl(client, _SET_FLAGS, struct.pack("16sH22x", b"lo", _UP))


def test_no_command_tries_a_connection(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lines(Path("texts.jsonl"), [{"id": str(n), "text": text} for n, text in enumerate(TEXTS)])
    write_lines(Path("labels.jsonl"), LABELS)
    Path("ships.yaml").write_text("classes: {Ship: }")
    Path("inbox").mkdir()
    Path("inbox/page.html").write_text("<html><body><p>The doctor sold the violin to a nurse.</p></body></html>")
    lines, hosts = EVERY_COMMAND.strip().splitlines(), set()
    assert [
        words for words, _ in commands() if not any(f"obie {line} ".startswith(f"{words} ") for line in lines)
    ] == []
    # A name can also be looked up through a local daemon, which the kernel's counts would not show.
    sys.addaudithook(lambda event, given: event == "socket.getaddrinfo" and hosts.add(given[0]))
    reply = {"choices": [{"message": {"content": json.dumps({"words": "", "label": "none"})}}]}
    with serving({"/v1/chat/completions": reply}) as site:
        for line in lines:
            arguments = shlex.split(re.sub(r"{(\w+)}", lambda word: looked_up(word[1], site), line))
            if arguments[0] == "serve":
                with Served(tmp_path, *arguments) as client:
                    assert client.post("/extract", json={"text": TEXTS[0]}).json()["mentions"]
            elif arguments[0] == "mcp":
                assert Command(tmp_path, *arguments).wait().status == 0
            else:
                run(*arguments)
            assert (attempts(), hosts - {"127.0.0.1"}) == (1, set()), line


def looked_up(word, site):
    with Project("p") as project:
        match word:
            case "fact":
                return project.knowledge().facts(Filter(kind="mention", type="Person")).items[0].id
            case "doubt":
                return project.knowledge().doubts().items[0].id
            case "suggestion":
                return project.explore().discovery.suggestions()[0].id
    return f"{site.url}/v1"


class Served:
    def __init__(self, home, *arguments):
        self.server = Command(home, *arguments)

    def __enter__(self):
        self.client = httpx2.Client(base_url=self.server.output.readline().strip(), trust_env=False, timeout=120)
        return self.client

    def __exit__(self, *_):
        self.client.close()
        self.server.send(signal.SIGINT)
        assert (self.server.wait().status, "Traceback" in self.server.errors) == (0, False), self.server.errors


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    return news_project(tmp_path_factory.mktemp("news") / "project", stories(3))


@pytest.fixture
def disk(news, tmp_path):
    """One of 3 MB, with a project on it."""
    (disk := tmp_path / "disk").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=3m", "none", disk], check=True)
    shutil.copytree(news, disk / "project")
    write_lines(tmp_path / "more.jsonl", stories(400)[3:])
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.fixture
def obie(tmp_path):
    def run(line, status=0):
        output = (command := Command(tmp_path, *shlex.split(line))).output.read()
        assert command.wait().status == status, command.errors
        assert "Traceback" not in command.errors
        return command.errors if status else output

    return run


def fill(disk, but=0):
    (disk / "room").write_bytes(bytes(but))
    with suppress(OSError), (disk / "filler").open("ab", buffering=0) as file:
        while True:
            file.write(bytes(4096))
    (disk / "room").unlink()


def contents(folder):
    with Project(folder) as project:
        return project.document_ids(), project.seeds(), project.ontology.digest, damage(folder)


@pytest.mark.parametrize("room", [0, 36_000])
def test_a_full_disk_is_named_and_nothing_is_lost(obie, disk, news, room):
    (disk / "facts.jsonl").write_text("earlier")
    fill(disk, but=room)
    lines = "add disk/project more.jsonl", "seed disk/project Fire inferno", "ontology add disk/project Gun"
    for line in (*lines, "remove disk/project story-0001", "init disk/new", f"backup {news} -o disk/copy"):
        assert "disk is full" in obie(line, status=1), line
    fill(disk)
    for output in ("facts.jsonl", "facts.xlsx", "brat --format brat"):
        said = obie(f"export {news} -o disk/{output}", status=1)
        assert re.fullmatch(rf"disk/{output.split()[0]}: The disk is full\. .*\n", said)
    (disk / "filler").unlink()
    assert sorted(file.name for file in disk.iterdir()) == ["facts.jsonl", "project"]
    assert ((disk / "facts.jsonl").read_text(), contents(disk / "project")) == ("earlier", contents(news))
    assert leftovers(disk) == []


def test_an_open_project_and_a_server_go_on_once_there_is_room(disk, tmp_path):
    seed = {"name": "Fire", "terms": ["inferno"]}
    with Served(tmp_path, "serve", "disk/project", "--port", 0) as client, Project(disk / "project") as project:
        project.add(Document("kept", "A blaze broke out."))
        fill(disk)
        with pytest.raises(sqlite3.OperationalError, match="full"):
            project.add(tmp_path / "more.jsonl")
        with pytest.raises(sqlite3.OperationalError, match="full"):
            project.update()
        refused = client.post("/api/seeds", json=seed)
        assert (refused.status_code, "disk is full" in refused.text) == (503, True)
        assert client.get("/api/documents").json()["total"] == 4
        (disk / "filler").unlink()
        assert "inferno" in client.post("/api/seeds", json=seed).json()
        assert (project.update(), damage(project.folder)) == (4, [])


def test_a_read_only_project_can_be_read_and_applied_but_not_changed(obie, disk, news, tmp_path):
    shutil.rmtree(disk / "project" / "cache")
    subprocess.run(["mount", "-o", "remount,ro", disk], check=True)
    for line in ("search {} fire --json", "export {}", f"extract {{}} {news}.jsonl"):
        assert obie(line.format("disk/project")) == obie(line.format(news)) != ""
    # Not in a fork, which would lack the threads that the graph's store has started here.
    assert "true" in run("sparql", disk / "project", "ASK { ?s ?p ?o }", "--json").stdout
    obie("backup disk/project -o copy")
    assert contents(tmp_path / "copy") == contents(news)
    for line in ("add {} more.jsonl", "seed {} Fire inferno", "ontology add {} Gun", "remove {} story-0001"):
        assert "The project is read-only" in obie(line.format("disk/project"), status=1)
    assert obie("init disk/new", status=1) == "disk/new: Cannot be written: Read-only file system.\n"
    with Served(tmp_path, "serve", "disk/project", "--port", 0) as client:
        assert client.get("/api/search?words=fire").json()["total"] > 0
        refused = client.post("/api/seeds", json={"name": "Fire", "terms": ["inferno"]})
        assert (refused.status_code, "read-only" in refused.text) == (503, True)
    with Project(news) as project, pytest.raises(ObieError, match="Read-only"):
        project.export(disk / "facts.csv")
    assert leftovers(tmp_path) == []

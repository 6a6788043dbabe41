"""Kills commands at random moments, and checks what they leave.

python benchmarks/kills.py [KIND=COUNT ...] [--seed N] [--at-writes] [--ctrl-c]

After each kill the project must open and be sound, and hold all that was acknowledged. No worker may stay. A rerun
must then give the clean run's result, byte for byte, and leave no temporary file.

A moment is a random share of the clean run's time, without the start-up. With --at-writes it is just before a random
commit, rename or deletion, which chance would seldom hit. A kill that comes too late is not counted. Needs Unix.
"""

import argparse
import json
import os
import random
import shutil
import signal
import sqlite3
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import httpx2
from forks import Command, at_each_write, damage, leftovers, news_project, stories, write_lines

from obie import Project

COUNTS = {"add": 50, "teach": 40, "train": 35, "extract": 50, "workers": 5, "serve": 20}
STORED, NEW, MANY = stories(8), stories(14)[8:], stories(600)[8:]
ANSWERS = [{"answer": answer} for answer in ("yes", "no", "yes", "unsure", "no", "yes", "yes", "no")]
LABELLED = [
    {"id": word, "text": f"They recalled a {word}.", "mentions": [{"start": 16, "end": 21, "type": "Product"}]}
    for word in ("stove", "crane")
]
Acknowledged = Counter[str]  # how many documents, and log entries of each kind, the user was told are saved


@dataclass(frozen=True)
class Kind:
    arguments: tuple[object, ...]
    drive: Callable[[Command, Acknowledged, Callable[[], None]], None]
    """Is the command's user. It makes the last call when the work begins."""
    rerun: Callable[[Path], None] | None = None  # by default, the same again


def told(**saved: int) -> Callable[..., None]:
    def drive(command: Command, acknowledged: Acknowledged, begin: Callable[[], None]) -> None:
        begin()
        if command.output.read():
            acknowledged.update(saved)

    return drive


def answer(command: Command, acknowledged: Acknowledged, begin: Callable[[], None], first: int = 0) -> None:
    """The next question acknowledges an answer."""
    begin()
    with suppress(BrokenPipeError):
        command.output.readline()
        for reply in ANSWERS[first:]:
            command.input.write(json.dumps(reply).encode() + b"\n")
            acknowledged["answer"] += bool(command.output.readline())
    command.input.close()
    command.output.read()


def answer_the_rest(home: Path) -> None:
    first = held(home)["answer"]
    answer(command := Command(home, "teach", "project", "--json"), Counter(), lambda: None, first)
    succeed(command)


def use_server(command: Command, acknowledged: Acknowledged, begin: Callable[[], None]) -> None:
    address = command.output.readline().strip()
    with httpx2.Client(base_url=f"{address}api", trust_env=False, timeout=None) as client:

        def post(path: str, body: object = None) -> dict:
            said = client.post(path, json=body, params={"wait": 60}).raise_for_status().json()
            while said.get("state") in ("queued", "running"):
                said = client.get(f"/jobs/{said['id']}", params={"wait": 60}).raise_for_status().json()
            if said.get("state", "done") != "done":
                raise httpx2.HTTPError(str(said))
            return said.get("result", said)

        post("/update")  # Each starts one of the server's processes.
        post("/prepare")
        begin()
        with suppress(httpx2.HTTPError):
            for story in NEW:
                acknowledged["documents"] += post("/documents", {"documents": [story]})["added"]
            turn = post("/round", {})
            for reply in ANSWERS:
                turn = post("/round/answer", reply | {"question": turn["question"]["id"]})
                acknowledged["answer"] += 1
            post("/round/finish")
            post("/export", {"format": "jsonl"})


def serve_again(home: Path) -> None:
    """The server must start. What was not done is then done in the terminal, which takes less time."""
    server = Command(home, "serve", "project", "--port", 0)
    httpx2.get(f"{server.output.readline().strip()}api/documents", trust_env=False, timeout=None).raise_for_status()
    server.send(signal.SIGINT)
    succeed(server)
    succeed(Command(home, "add", "project", "../new.jsonl"))
    answer_the_rest(home)


KINDS = {
    "add": Kind(("add", "project", "../many.jsonl", "--json"), told(documents=len(MANY))),
    "teach": Kind(("teach", "project", "--json"), answer, answer_the_rest),
    "train": Kind(("train", "project", "../labelled.jsonl", "--json"), told(labels=len(LABELLED))),
    "extract": Kind(("extract", "project", "-o", "facts.jsonl", "--workers", 1), told()),
    "workers": Kind(
        ("extract", "project", "-o", "facts.jsonl", "--workers", 2),
        told(),
        lambda home: succeed(Command(home, "extract", "project", "-o", "facts.jsonl", "--workers", 1)),
    ),
    "serve": Kind(("serve", "project", "--port", 0), use_server, serve_again),
}


def prepare(root: Path, name: str) -> Path:
    """The project as it is before a command of that kind."""
    if not (base := root / "base").exists():
        news_project(base, STORED)
        write_lines(root / "new.jsonl", NEW)
        write_lines(root / "many.jsonl", MANY)
        write_lines(root / "labelled.jsonl", LABELLED)
    with Project(shutil.copytree(base, root / name)) as project:
        if name in ("teach", "serve"):
            project.seed("Product", "kettles")
        if name == "serve":
            project.update()
        if name in ("extract", "workers"):
            project.add(write_lines(root / f"{name}.jsonl", MANY[: 6 if name == "extract" else 60]))
    return root / name


def succeed(command: Command) -> None:
    if command.wait().status:
        raise RuntimeError(f"A rerun failed: {command.errors}")


def rows(home: Path, query: str) -> list[tuple]:
    with closing(sqlite3.connect(home / "project" / "project.sqlite")) as database:
        return database.execute(query).fetchall()


def held(home: Path) -> Acknowledged:
    query = "SELECT kind, count(*) FROM log GROUP BY kind UNION ALL SELECT 'documents', count(*) FROM documents"
    return Counter(dict(rows(home, query)))


def result(home: Path, name: str) -> dict[str, object]:
    if name not in ("add", "extract", "workers"):
        succeed(Command(home, "extract", "project", "-o", "facts.jsonl"))
    return {
        "documents": rows(home, "SELECT id, text, date FROM documents ORDER BY id"),
        "log": rows(home, "SELECT kind, document, content FROM log ORDER BY number"),
        "classifiers": rows(home, "SELECT * FROM learned ORDER BY digest"),
        "index": rows(home, "SELECT id, kind, name, documents FROM things WHERE kind NOT NULL ORDER BY id"),
        **{file.name: file.read_bytes() for file in (*home.glob("facts.jsonl"), *home.glob("project/*.yaml"))},
    }


class Trial:
    """One run on a copy of the project. It is stopped after so many seconds, or before the write of that number."""

    def __init__(self, start: Path, stop: signal.Signals, seconds: float | None = None, write: int = 0) -> None:
        self.home, kind = start.with_name("home"), KINDS[start.name]
        shutil.rmtree(self.home, ignore_errors=True)
        shutil.copytree(start, self.home / "project")
        self.acknowledged, self.was_stopped, self._tally = held(self.home), False, start.with_name("writes")
        self._stop, self._write, self._numbers = stop, write, count(1)
        self.command = Command(self.home, *kind.arguments, prepare=lambda: at_each_write(self._count))
        timer = threading.Timer(seconds or 0, self._send)

        def begin() -> None:
            self.seconds = time.monotonic()
            if seconds is not None:
                timer.start()

        kind.drive(self.command, self.acknowledged, begin)
        self.seconds = time.monotonic() - self.seconds
        timer.cancel()
        if seconds is not None:
            timer.join()
        if start.name == "serve" and not self.was_stopped:
            self.command.send(signal.SIGINT)
        status = self.command.wait().status
        self.was_stopped = status == -stop if stop == signal.SIGKILL else self.was_stopped
        self.writes = int(self._tally.read_text() or 0) if self._tally.exists() else 0

    def _count(self) -> None:
        if (number := next(self._numbers)) == self._write:
            os.kill(os.getpid(), self._stop)
        self._tally.write_text(str(number))

    def _send(self) -> None:
        self.was_stopped = True
        self.command.send(self._stop)


def faults(trial: Trial, name: str, clean: dict[str, object], stop: signal.Signals) -> list[str]:
    home, command, kind = trial.home, trial.command, KINDS[name]
    found = [f"{command.orphans} orphans"] * bool(command.orphans)
    found += [f"a traceback: {command.errors}"] * ("Traceback" in command.errors)
    if stop == signal.SIGINT:
        found += [f"status {command.status}: {command.errors}"] * (command.status not in (0, 130))
        found += [f"left at once: {file}" for file in leftovers(home)]
    try:
        succeed(Command(home, "ontology", "show", "project", "--json"))
        found += damage(home / "project")
        found += [f"lost: {number} {what}" for what, number in (trial.acknowledged - held(home)).items()]
        if (output := home / "facts.jsonl").exists() and output.read_bytes() != clean["facts.jsonl"]:
            found.append("half an output")
        kind.rerun(home) if kind.rerun else succeed(Command(home, *kind.arguments))
        again = result(home, name)
    except RuntimeError as error:
        return [*found, str(error)]
    found += [f"differs: {part}" for part in sorted(clean.keys() | again.keys()) if clean.get(part) != again.get(part)]
    return found + [f"left: {file}" for file in leftovers(home)]


def kill(start: Path, wanted: int, chance: random.Random, stop: signal.Signals, at_writes: bool) -> int:
    """Returns how many kills showed a fault."""
    trial = Trial(start, stop)
    assert not trial.command.status, trial.command.errors
    clean, seconds, kills, failed = result(trial.home, start.name), trial.seconds, 0, 0
    writes, states = chance.sample(range(1, trial.writes + 1), trial.writes), set()
    while kills < wanted and (writes or not at_writes):
        moment = {"write": writes.pop()} if at_writes else {"seconds": chance.random() * seconds}
        if not (trial := Trial(start, stop, **moment)).was_stopped:
            seconds = trial.seconds
            continue
        states.add((trial.writes, *trial.acknowledged.values()))
        found = faults(trial, start.name, clean, stop)
        kills, failed = kills + 1, failed + bool(found)
        if found:
            print(f"{start.name} at {moment}: {'; '.join(found)}")
    print(f"{start.name}: {kills} kills at {len(states)} different stages, {failed} with a fault", flush=True)
    return failed


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("counts", nargs="*")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--at-writes", action="store_true")
    parser.add_argument("--ctrl-c", action="store_true")
    given = parser.parse_args()
    counts = {name: int(number) for name, number in (pair.split("=") for pair in given.counts)} or COUNTS
    stop, chance = signal.SIGINT if given.ctrl_c else signal.SIGKILL, random.Random(given.seed)
    with tempfile.TemporaryDirectory() as root:
        # The writes of workers and of the server's processes cannot be counted from here.
        failed = sum(
            kill(prepare(Path(root), name), number, chance, stop, given.at_writes and name not in ("workers", "serve"))
            for name, number in counts.items()
        )
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()

"""Many clients of one server, while commands write to the same project.

python benchmarks/crowd.py [--clients N] [--seconds N] [--seed N] [--kill]

Nothing may fail but with a clear refusal, all that was acknowledged must be in the project afterwards, and its facts
must be those that a fresh extraction finds. The server is ended by Ctrl-C or, with --kill, by SIGKILL. Needs Unix.
"""

import argparse
import json
import random
import re
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import count
from multiprocessing import get_context
from pathlib import Path

import httpx2
from forks import Command, damage, leftovers, news_project, stories, write_lines

from obie import Annotations, Project
from obie.drafts import clear_drafts
from obie.records import to_record

STORIES = stories(40)
READS = "project documents facts profiles incidents search?words=fire timeline history seeds tree trend doubts changes"


@dataclass
class Tally:
    outcomes: Counter[str] = field(default_factory=Counter)
    errors: list[str] = field(default_factory=list)
    saved: set[tuple[str, str]] = field(default_factory=set)  # what was acknowledged: its kind and its name
    removed: set[tuple[str, str]] = field(default_factory=set)


class Client:
    def __init__(self, http: httpx2.Client, name: str, chance: random.Random) -> None:
        self.http, self.chance, self.tally = http, chance, Tally()
        self.names = (f"{name}x{number}" for number in count())

    def call(self, method: str, path: str, body: object = None, refusals: tuple[int, ...] = ()) -> dict | None:
        """None if it was refused or failed. A job is waited for."""
        response = self.http.request(method, path, json=body)
        while response.is_success and "state" in (job := response.json()):
            if job["state"] in ("queued", "running"):
                response = self.http.get(f"/api/jobs/{job['id']}", params={"wait": 30})
            elif job["state"] == "done" and not job["faults"]:
                break
            else:
                return self.note(f"{path}: {job['faults']}", job["state"] == "failed" and 400 in refusals, "failed job")
        if not response.is_success:
            status = response.status_code
            return self.note(f"{path}: {status} {response.text}", status in (429, *refusals), str(status))
        self.tally.outcomes["requests done"] += 1
        return {"said": response.json()}

    def note(self, what: str, is_refusal: bool, sort: str) -> None:
        if is_refusal and "message" in what:
            self.tally.outcomes[f"refused ({sort})"] += 1
            time.sleep(0.2)
        else:
            self.tally.errors.append(what)

    def read(self) -> None:
        self.call("GET", f"/api/{self.chance.choice(READS.split())}")

    def extract(self) -> None:
        self.call("POST", "/extract", self.chance.choice(STORIES))

    def add(self) -> None:
        story = self.chance.choice(STORIES) | {"id": next(self.names)}
        if self.call("POST", "/api/documents", {"documents": [story]}):
            self.tally.saved.add(("document", story["id"]))

    def seed(self) -> None:
        if self.call("POST", "/api/seeds", {"name": "Fire", "terms": [term := next(self.names)]}):
            self.tally.saved.add(("seed", term))

    def edit(self) -> None:
        if self.call("POST", "/api/terms", {"name": (name := next(self.names).capitalize())}):
            self.tally.saved.add(("class", name))

    def update(self) -> None:
        self.call("POST", "/api/update")

    def correct(self) -> None:
        """The fact may be gone by then, which is refused."""
        if (listed := self.call("GET", "/api/facts?limit=20")) and (facts := listed["said"]["items"]):
            fact = self.chance.choice(facts)
            done = self.call("POST", "/api/correct/accept", {"fact": fact["id"]}, refusals=(400,))
            if done and fact["document"].startswith("story"):  # The others may be removed.
                self.tally.saved.add(("entry", str(done["said"]["result"]["number"])))

    def run(self, deadline: float) -> Tally:
        acts: list[Callable[[], None]] = [self.read, self.extract, self.add, self.seed, self.edit]
        while time.time() < deadline:
            self.chance.choices([*acts, self.update, self.correct], [40, 8, 4, 2, 1, 1, 2])[0]()
        return self.tally


def clients(address: str, number: int, deadline: float, seed: int) -> list[Tally]:
    limits = httpx2.Limits(max_connections=number, max_keepalive_connections=0)
    with (
        httpx2.Client(base_url=address, timeout=300, trust_env=False, limits=limits) as http,
        ThreadPoolExecutor(number) as threads,
    ):
        each = [Client(http, f"client{n}", random.Random(f"{seed} {n}")) for n in range(number)]
        return list(threads.map(lambda client: client.run(deadline), each))


def commands(home: Path, is_over: Callable[[], bool]) -> Tally:
    """Whole rounds of them, for as long as the clients are at work."""
    tally = Tally()

    def run(*arguments: object) -> bool:
        if (command := Command(home, *arguments).wait()).status:
            tally.errors.append(f"{arguments}: {command.errors}")
        tally.outcomes["commands done"] += not command.status
        return not command.status

    for name in map("command{}".format, count()):
        new = [story | {"id": f"{name}x{n}"} for n, story in enumerate(STORIES[:2])]
        if run("add", "project", write_lines(home / f"{name}.jsonl", new)):
            tally.saved.add(("document", new[0]["id"]))
        if run("seed", "project", "Fire", name):
            tally.saved.add(("seed", name))
        if run("ontology", "add", "project", name.capitalize()):
            tally.saved.add(("class", name.capitalize()))
        run("export", "project", "-o", "facts.csv")
        if run("remove", "project", new[1]["id"]):
            tally.removed.add(("document", new[1]["id"]))
        if is_over():
            break
    return tally


def check(folder: Path, tallies: list[Tally]) -> list[str]:
    with Project(folder, workers=1) as project:
        project.update()
        held = {("document", id_) for id_ in project.document_ids()} | {("seed", term) for _, term in project.seeds()}
        held |= {("class", name) for name in project.ontology.classes}
        held |= {("entry", str(entry.number)) for entry in project.correct.history(limit=10_000).items}
        found = [f"lost: {what}" for tally in tallies for what in tally.saved - held]
        found += [f"not removed: {what}" for tally in tallies for what in tally.removed & held]
        stored = list(project.facts())
        fresh = project.stream(own.document for own in stored)
        found += [f"other facts: {a.document.id}" for a, b in zip(stored, fresh, strict=True) if gist(a) != gist(b)]
    return found + damage(folder)


def gist(found: Annotations) -> str:
    """Only stored facts have identities."""
    return re.sub(r', "identity": "\w+"', "", json.dumps(to_record(found)))


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    for option, default in (("--clients", 20), ("--seconds", 60), ("--seed", 0)):
        parser.add_argument(option, type=int, default=default)
    parser.add_argument("--kill", action="store_true")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as root:
        folder = news_project((home := Path(root)) / "project", STORIES[:4])
        server = Command(home, "serve", "project", "--port", 0)
        try:
            address = server.output.readline().strip()
            with ProcessPoolExecutor(1, get_context("fork")) as process:  # so that no command is forked from threads
                crowd = process.submit(clients, address, given.clients, time.time() + given.seconds, given.seed)
                tallies = [commands(home, crowd.done), *crowd.result()]
        finally:
            server.send(signal.SIGKILL if given.kill else signal.SIGINT)
            server.wait()
        if given.kill:
            clear_drafts(home / "tmp")  # as the next server would
        errors = [error for tally in tallies for error in tally.errors] + check(folder, tallies) + leftovers(home)
        errors += [f"the server: {server.errors}"] * bool(
            server.status > 0 or server.orphans or "Error" in server.errors
        )
    print(dict(sum((tally.outcomes for tally in tallies), Counter())))
    print(f"{sum(len(tally.saved) for tally in tallies)} writes acknowledged, {len(errors)} errors")
    for error, times in Counter(errors).most_common(20):
        print(f"{times} × {error}")
    sys.exit(bool(errors))


if __name__ == "__main__":
    main()

"""Time, memory and disk for each step of a project, at several numbers of one-sentence documents.

python benchmarks/scale.py [--sizes 1000 10000 100000] [--workers N] [--keep FOLDER]

The documents are invented, and the ontology needs no encoder, so that what is measured is the cost of their number.
Each step runs in a process of its own, whose start is included.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

ONTOLOGY = """
classes:
  Vessel:
  Harbour:
  Cargo: {synonyms: [grain, timber, coal, steel, cement, sugar]}
events:
  Collision: {roles: {ship: Vessel, other: Vessel, harbour: Harbour}}
  Delivery: {roles: {ship: Vessel, cargo: Cargo, harbour: Harbour}}
"""
RULES = """
- {event: Collision, pattern: <ship is Vessel> struck|rammed <other is Vessel>}
- {event: Delivery, pattern: <ship is Vessel> unloaded|delivered <cargo is Cargo>}
"""
FORMS = (
    "The {ship} struck the {other} near {harbour}.",
    "The {ship} unloaded {cargo} at {harbour}.",
    "The {ship} delivered {cargo} to {harbour}.",
    "The {ship} stayed at {harbour}.",
)
CARGOES = ("grain", "timber", "coal", "steel", "cement", "sugar")
STEPS = ("add", "extract", "resolve", "search", "export", "ten more")


def name(number: int, ending: str) -> str:
    syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
    return "".join(syllables[number // 70**place % 70] for place in range(3)).title() + ending


def make_job(folder: Path, size: int) -> None:
    """There is a ship for every ten documents. A few are in many, and most in few, as names in news are."""
    chance, ships = random.Random(0), [name(number, "lis") for number in range(max(size // 10, 2))]
    harbours = [name(number * 31, "mouth") for number in range(50)]
    (folder / "ontology.yaml").write_text(ONTOLOGY)
    obie("init", folder / "project", "--ontology", folder / "ontology.yaml")
    (folder / "project" / "rules.yaml").write_text(RULES)
    (folder / "project" / "terms").mkdir()
    for class_, names in (("Vessel", ships), ("Harbour", harbours)):
        (folder / "project" / "terms" / f"{class_}.csv").write_text("\n".join(["term", *names]))
    for file, numbers in (("documents.jsonl", range(size)), ("more.jsonl", range(size, size + 10))):
        with (folder / file).open("w") as lines:
            for number in numbers:
                ship, other = (ships[int(len(ships) ** chance.random()) - 1] for _ in range(2))
                words = {"harbour": chance.choice(harbours), "cargo": chance.choice(CARGOES)}
                text = chance.choice(FORMS).format(ship=ship, other=other, **words)
                day = date(2015, 1, 1) + timedelta(chance.randrange(3650))
                print(json.dumps({"id": f"n{number}", "date": day.isoformat(), "text": text}), file=lines)


def obie(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "obie", *map(str, arguments)], check=True, stderr=subprocess.DEVNULL)


def run_step(step: str, folder: Path, workers: int | None) -> str:
    """Returns what the step found, which shows that it did its work."""
    from obie import Project

    with Project(folder / "project", workers=workers) as project:
        if step == "add":
            return f"{project.add(folder / 'documents.jsonl')['added']:,} documents"
        if step == "extract":
            return f"{project._extractor.update():,} documents"  # `update` would also resolve.
        if step == "export":
            project.export(folder / "facts.jsonl")
            return f"{(folder / 'facts.jsonl').stat().st_size / 1e6:.1f} MB written"
        if step == "ten more":
            project.add(folder / "more.jsonl")
            return f"{project.update()} documents added, read and resolved"
        knowledge = project.knowledge(update=False)
        if step == "resolve":
            return f"{knowledge.profiles().total:,} profiles, {knowledge.incidents().total:,} incidents"
        waits = []
        for words in (name(0, "lis"), name(70, "lis"), name(31, "mouth"), "timber", f"{name(1, 'lis')} struck"):
            start = time.process_time()
            assert knowledge.search(words).total
            waits.append(1000 * (time.process_time() - start))
        return f"a query: median {statistics.median(waits):.0f} ms, slowest {max(waits):.0f} ms"


def measure(step: str, folder: Path, workers: int | None) -> list[str]:
    command = [sys.executable, __file__, "--step", step, str(folder), *(["--workers", str(workers)] if workers else [])]
    start, child = time.perf_counter(), subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    remark = child.stdout.read().strip()
    _, status, used = os.wait4(child.pid, 0)
    assert not status, step
    seconds, disk = time.perf_counter() - start, sum(f.stat().st_size for f in (folder / "project").rglob("*"))
    memory = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return [f"{used.ru_utime + used.ru_stime:.1f}", f"{seconds:.1f}", f"{memory:.0f}", f"{disk / 1e6:.1f}", remark]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--workers", type=int)
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the projects")
    parser.add_argument("--step", nargs=2, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.step:
        print(run_step(given.step[0], Path(given.step[1]), given.workers))
        return
    print("| Documents | Step | CPU s | Wall s | Largest process, MB | Project on disk, MB | Result |")
    print("| --- " * 7 + "|")
    for size in given.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            (folder := (given.keep or Path(scratch)) / str(size)).mkdir(parents=True)
            make_job(folder, size)
            for step in STEPS:
                cells = f"{size:,}", step, *measure(step, folder, given.workers)
                print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()

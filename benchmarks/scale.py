"""Time, memory and disk for each step of a project, at several numbers of one-sentence documents.

python benchmarks/scale.py [--sizes 1000 10000 100000] [--workers N] [--keep FOLDER]

The documents are invented, and the ontology needs no encoder, so that what is measured is the cost of their number.
Each step runs in a process of its own, whose start is included. Progress goes to standard error, and the tables of
docs/figures.md to standard output. Extraction is three quarters of the cost, which is some 20 CPU ms for each document.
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
from typing import NamedTuple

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
STEPS = {
    "add": "Add",
    "extract": "Extract",
    "resolve": "Resolve",
    "search": "Search: the median of five queries, and the slowest",
    "export": "Export as JSON Lines",
    "ten more": "Add, read and resolve ten more",
    "backup": "Back up",
    "remove": "Remove one",
}
GROWING = "add", "extract", "resolve"


class Cost(NamedTuple):
    seconds: float  # of CPU, in all processes
    memory: float  # MB, of the largest process
    disk: float  # MB of the project, afterwards
    result: str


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
        if step == "backup":
            project.backup(folder / "backup")
            return f"{megabytes(folder / 'backup'):.1f} MB written"
        if step == "remove":
            return f"{project.remove('n0')} document"
        if step == "ten more":
            project.add(folder / "more.jsonl")
            return f"{project.update()} documents added, read and resolved"
        knowledge = project.knowledge(update=False)
        if step == "resolve":
            return f"{knowledge.profiles().total:,} profiles, {knowledge.incidents().total:,} incidents"
        waits, hits = [], 0
        for words in (name(0, "lis"), name(70, "lis"), name(31, "mouth"), "timber", f"{name(1, 'lis')} struck"):
            start = time.process_time()
            hits += knowledge.search(words).total
            waits.append(1000 * (time.process_time() - start))
        assert hits
        return f"{statistics.median(waits):.0f} ms, {max(waits):.0f} ms"


def measure(step: str, folder: Path, workers: int | None) -> Cost:
    command = [sys.executable, __file__, "--step", step, str(folder), *(["--workers", str(workers)] if workers else [])]
    child = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    remark = child.stdout.read().strip()
    _, status, used = os.wait4(child.pid, 0)
    assert not status, step
    memory = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return Cost(used.ru_utime + used.ru_stime, memory, megabytes(folder / "project"), remark)


def megabytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*")) / 1e6


def print_table(*rows: list[str]) -> None:
    for cells in (rows[0], ["---"] * len(rows[0]), *rows[1:]):
        print(f"| {' | '.join(cells)} |")
    print()


def print_costs(costs: dict[int, dict[str, Cost]]) -> None:
    def cell(step: str, cost: Cost) -> str:
        return cost.result if step == "search" else f"{rounded(cost.seconds)} s, {cost.memory:.0f} MB"

    print_table(
        ["Step", *(f"{size:,} documents" for size in costs)],
        *([title, *(cell(step, own[step]) for own in costs.values())] for step, title in STEPS.items()),
        [
            "On disk, after adding; extracting; resolving",
            *("; ".join(rounded(own[step].disk) for step in GROWING) + " MB" for own in costs.values()),
        ],
    )
    if len(costs) < 2:
        return
    (few, small), *_, (many, large) = sorted(costs.items())
    # The difference between two sizes leaves out the start of a process.
    each = {step: (large[step].seconds - small[step].seconds) / (many - few) for step in (*GROWING, "export")}
    disk = rounded(1000 * large["resolve"].disk / many)
    print_table(
        ["Step", "For each", "For a million", "Spreads over workers"],
        *(
            [
                step.title(),
                f"{1000 * s:.2g} ms",
                f"{1e6 * s / 60:.0f} CPU minutes",
                "Yes" if step == "extract" else "No",
            ]
            for step, s in each.items()
        ),
        ["Disk", f"{disk} kB", f"{disk} GB", ""],
    )


def rounded(number: float) -> str:
    return f"{number:,.{int(number < 10)}f}"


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
    costs: dict[int, dict[str, Cost]] = {size: {} for size in given.sizes}
    for size in given.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            (folder := (given.keep or Path(scratch)) / str(size)).mkdir(parents=True)
            make_job(folder, size)
            for step in STEPS:
                costs[size][step] = measure(step, folder, given.workers)
                print(f"{size:,} {step}: {costs[size][step]}", file=sys.stderr)
    print_costs(costs)


if __name__ == "__main__":
    main()

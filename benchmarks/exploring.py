"""How long questions, watch lists, topics, paths, trends and discovery take, in a running process.

    python benchmarks/exploring.py PROJECT [--facts 1000000]

PROJECT holds the MUC-4 documents, extracted; a copy of it is used. With --facts, the copy's rows are repeated until it
has that many, as other stories about the same profiles. So its hubs are busier than those of a real collection.
"""

import argparse
import csv
import math
import shutil
import sqlite3
import statistics
import tempfile
import time
from pathlib import Path

from obie import Project
from obie.collection.values import Filter

QUESTIONS = Path(__file__).parent / "questions" / "muc4-development.tsv"
STEP = 10_000_000  # between the numbers of one row's repeats


def repeat(file: Path, facts: int) -> None:
    database = sqlite3.connect(file)
    [size] = database.execute("SELECT count(*) FROM statements").fetchone()
    own = "iif(substr({0}, 1, 1) = 'p', {0}, {0} || :tag)"  # Only profiles are shared.
    changes = {
        "sources": {"number": "number + :step", "document": "document || :tag", "original": "original || :tag"},
        "documents": {"id": "id || :tag"},
        "facts": {"document": "document || :tag"},
        "members": {"number": "number + :step", "source": "source + :step", "thing": own.format("thing")},
        "things": {"id": "id || :tag"},
        "statements": {name: f"{name} + :step" for name in ("number", "source", "member")} | {"id": "id - :step"},
        "parts": {"member": "member + :step", "statement": "statement + :step"},
    }
    for table in changes:
        only = " WHERE substr(id, 1, 1) != 'p'" * (table == "things")
        database.execute(f"CREATE TEMP TABLE first_{table} AS SELECT * FROM {table}{only}")
    times = math.ceil(facts / size)
    for number in range(1, times):
        for table, changed in changes.items():
            columns = ", ".join(changed.get(c[1], c[1]) for c in database.execute(f"PRAGMA table_info({table})"))
            values = {"step": number * STEP, "tag": f"+{number}"}
            database.execute(f"INSERT INTO {table} SELECT {columns} FROM first_{table}", values)
    database.execute("UPDATE sources SET pending = 0")
    database.execute("UPDATE things SET documents = documents * ? WHERE kind = 'name'", (times,))
    database.commit()
    database.close()


def timed(name: str, *calls) -> None:
    waits = []
    for call in calls:
        start = time.process_time()
        call()
        waits.append(time.process_time() - start)
    print(f"| {name} | {statistics.median(waits):.2f} | {max(waits):.2f} |", flush=True)


def measure(project: Project, folder: Path, facts: int) -> None:
    explorer = project.explore(update=False)
    busiest = [thing.id for thing in project.knowledge(update=False).profiles(limit=400)]
    explorer.watchlists.add("hubs", entities=busiest[:3])
    explorer.watchlists.add("events", types="Incident")
    explorer.themes.define("drugs", ["cocaine", "drug trafficking", "cartel"])
    if facts:
        repeat(folder / "project.sqlite", facts)
    with QUESTIONS.open(encoding="utf-8", newline="") as lines:
        questions = [row["question"] for row in csv.DictReader(lines, delimiter="\t")]
    for question in questions[::8]:  # The parser and the grammars of times and amounts load on first use.
        explorer.ask(question)
    print("| Call | Median CPU s | Longest |\n| --- | --- | --- |")
    timed("A question", *(lambda q=q: explorer.ask(q) for q in questions))
    timed("A watch list's news", *(lambda n=n: explorer.watchlists.news(n) for n in ("hubs", "events")))
    pairs = zip(busiest[:200:10], busiest[1::20], strict=False)
    timed("Paths", *(lambda pair=pair: explorer.paths(*pair) for pair in pairs))
    for of in ("mentions", "events", "themes"):
        timed(
            f"Trend of {of}", *(lambda of=of, w=w: explorer.trend(of, w) for w in (Filter(), Filter(entity=busiest[0])))
        )
    for name, call in (("Topics", explorer.topics), ("Suggestions", explorer.discovery.suggestions)):
        timed(f"{name}, the first time", call)
        timed(f"{name}, again", call)
    timed("A topic's documents", lambda: explorer.topic(explorer.topics()[0].id))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--facts", type=int, default=0)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(given.project, Path(scratch, "copy"), ignore=shutil.ignore_patterns("cache")))
        with sqlite3.connect(folder / "project.sqlite") as database:
            database.execute("DELETE FROM state WHERE name GLOB 'kept *'")
        with Project(folder) as project:
            measure(project, folder, given.facts)


if __name__ == "__main__":
    main()

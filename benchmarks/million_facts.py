"""Times the knowledge base with a million facts in it.

    python benchmarks/million_facts.py EXTRACTED.jsonl... --project FOLDER

The files are the output of `obie extract` with the core ontology. Reading enough text for a million facts would take
hours, so their documents are stored again and again with their facts: each time with other dates, with a tenth of their
words respelt, and with all names respelt but the commonest. The documents that are then added are really read.
"""

import argparse
import json
import random
import re
import string
import time
from collections import Counter
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from statistics import median

from obie import Document, Project
from obie.collection.values import Filter
from obie.records import from_record
from obie.store.database import connect, transaction
from obie.store.documents import Documents

SHARED_NAMES = 300
TEXT_KEYS = {"text", "name"}


def variant(record, turn, names):
    """Letters stand for letters, so the offsets hold."""
    letters = random.Random(turn).sample(string.ascii_lowercase, 26)
    cipher = str.maketrans(string.ascii_letters, "".join(letters) + "".join(letters).upper())

    def respelt(match):
        is_own = match[0].lower() in names or (len(match[0]) > 6 and sum(map(ord, match[0])) % 10 == turn % 10)
        return match[0].translate(cipher) if is_own and turn else match[0]

    def walk(value, key=""):
        if isinstance(value, dict):
            return {name: own if name == "place" else walk(own, name) for name, own in value.items()}
        if isinstance(value, list):
            return [walk(own, key) for own in value]
        return re.sub(r"[A-Za-z]{3,}", respelt, value) if key in TEXT_KEYS and isinstance(value, str) else value

    day = date(2000, 1, 1) + timedelta(days=120 * turn + len(record["text"]) % 10)
    return from_record({**walk(record), "id": f"{turn}-{record['id']}", "date": day.isoformat()})


def fill(project, records, wanted):
    people = (e for record in records for e in record["entities"] if e["type"] and "place" not in e)
    counts = Counter(word for e in people for word in set(re.findall(r"[A-Z][a-z]{2,}", e["name"])))
    names = {word.lower() for word, _ in counts.most_common()[SHARED_NAMES:]}
    project.add(Document("first", "This is the first document."))
    project.update()
    database = connect(project.folder / "project.sqlite")
    [digest], turn, seconds = database.execute("SELECT domain_digest FROM facts").fetchone(), 0, 0.0
    while database.execute("SELECT count(*) FROM statements").fetchone()[0] < wanted:
        batch = [variant(record, turn, names) for record in records]
        project.add(*(found.document for found in batch))
        with transaction(database):
            for found in batch:
                Documents(database).put_facts(found, digest)
        start = time.process_time()
        project.knowledge(update=False)
        seconds, turn = seconds + time.process_time() - start, turn + 1
    print(f"Indexing and resolving took {seconds:.0f} CPU s.")


def timed(name, calls):
    seconds = []
    for call in calls:
        start = time.process_time()
        call()
        seconds.append(time.process_time() - start)
    print(f"{name:44} median {median(seconds):.3f} CPU s, slowest {max(seconds):.3f} of {len(seconds)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("extracted", type=Path, nargs="+")
    parser.add_argument("--project", type=Path, required=True, help="it is filled if it is new")
    parser.add_argument("--facts", type=int, default=1_000_000)
    options = parser.parse_args()
    records = [json.loads(line) for file in options.extracted for line in file.read_text(encoding="utf-8").splitlines()]
    is_new = not options.project.exists()
    with Project.create(options.project) if is_new else Project(options.project) as project:
        if is_new:
            fill(project, records, options.facts)
        database, known = connect(project.folder / "project.sqlite"), project.knowledge()
        counts = (
            database.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in ("statements", "sources")
        )
        size = (project.folder / "project.sqlite").stat().st_size >> 20
        print("{:,} facts in {:,} documents;".format(*counts), f"{known.profiles().total:,} profiles; {size:,} MB")
        hubs, chance = known.profiles(limit=5).items, random.Random(0)
        others = chance.sample(known.profiles(limit=20_000).items, 20)
        words = ["the", "police said", "earthquake", '"new york"', "presid*"]
        place = next(thing for thing in known.profiles(type="Place", limit=1))
        filters = [Filter(type="Person"), Filter(entity=hubs[0].id), Filter(entity=hubs[0].id, role="agent")]
        filters += [Filter(type="affiliatedWith", since="2001"), Filter(place=place.id), Filter(role="amount")]
        timed("A profile", [lambda thing=thing: known.profile(thing.id) for thing in others])
        timed(
            f"The largest profiles (up to {hubs[0].documents:,} documents)",
            [lambda t=t: known.profile(t.id) for t in hubs],
        )
        timed("Profiles by name", [lambda t=t: known.profiles(t.name[:3]) for t in others])
        timed("A search", [lambda own=own: known.search(own) for own in words])
        for where in filters:
            own = ", ".join(key for key in ("type", "entity", "role", "since", "place") if getattr(where, key))
            timed(f"A search by {own}", [lambda w=w, f=where: known.search(w, f) for w in (*words, "")])
        timed("A page of facts", [lambda where=where: known.facts(where) for where in (Filter(), *filters)])
        timed("Drawing an audit's sample", [project.audit.begin])
        questions = project.audit.ask()
        timed("An audit's question and answer", [lambda: questions.answer({"answer": "yes"})] * 100)
        timed("An audit's report", [lambda: project.audit.report(precision=0.95)])
        project.audit.close(teach=False)
        short = [from_record(record).document for record in records if 1500 < len(record["text"]) < 3000]
        new = [replace(own, id=f"new-{time.time_ns()}", text=f"{own.text} ") for own in chance.sample(short, 11)]
        project.add(new.pop())
        project.update()  # It loads the models.
        timed("Adding a document", [lambda own=own: (project.add(own), project.update()) for own in new])


if __name__ == "__main__":
    main()

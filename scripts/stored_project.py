"""Makes tests/data/formatN.zip: a small project with every kind of entry that this version of obie can log.

python scripts/stored_project.py [FOLDER]

Run it once for each format version, with the last code that writes that version. Never make an older one again.
"""

import os
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from obie import Document, Project
from obie.learning.questions import RuleQuestion, SpanQuestion
from obie.store.database import FORMAT_VERSION

ONTOLOGY = """\
classes:
  Ship: {synonyms: [barge, tug, ferry]}
  Boat: {synonyms: dinghy}
  Cargo: {synonyms: [grain, timber]}
  Spare:
events:
  Delivery: {roles: {carrier: Ship, cargo: Cargo}}
  Sinking: {roles: {wreck: Ship}}
relations:
  tows: {domain: Ship, range: Ship}
"""
RULES = """\
- {event: Delivery, pattern: <carrier> delivered <cargo is Cargo>}
- {relation: tows, pattern: <subject> towed <object>}
"""
TEXTS = {
    "a": "The barge delivered grain. A tug towed the barge. The lighter left.",
    "b": "A ferry foundered near the café. They felled timber. A dinghy stood by.",
    "c": "The tug delivered timber. The tug delivered grain.",
}
ANSWERS = (  # each with its task, document, words, label, event and reply
    ("mention", "a", ["lighter"], "Ship", None, {"answer": "yes"}),
    ("mention", "b", ["timber"], "Cargo", None, {"answer": "no"}),
    ("mention", "b", ["café"], "Cargo", None, {"answer": "unsure"}),
    ("mention", "b", ["dinghy"], "Cargo", None, {"answer": "fix", "type": "Boat", "everywhere": True}),
    ("trigger", "b", ["foundered"], "Sinking", None, {"answer": "yes"}),
    ("filler", "b", ["ferry"], "wreck", "Sinking", {"answer": "yes"}),
    ("relation", "a", ["tug", "lighter"], "tows", None, {"answer": "no"}),
    ("incident", "a", ["The barge delivered grain."], "Delivery", None, {"answer": "yes"}),
    ("same", "c", ["delivered timber", "delivered grain"], "Delivery", None, {"answer": "no"}),
    ("mention", "a", ["grain"], "Cargo", None, {"answer": "no"}),  # It is undone.
)


def say(project: Project) -> None:
    project.seed("Sinking", "sank", "capsized")
    project.seed("Sinking", "capsized", withdraw=True)
    mentions = [{"start": 2, "end": 10, "type": "Ship"}]
    project.train(Document("labelled", "A schooner came in.", None, {"mentions": mentions, "partial": ["mentions"]}))
    answers, ontology = project._domains.answers, project.ontology
    for task, id_, words, label, event, reply in ANSWERS:
        spans = tuple((TEXTS[id_].index(own), TEXTS[id_].index(own) + len(own)) for own in words)
        question = SpanQuestion(task, Document(id_, TEXTS[id_]), spans, label, (0, len(TEXTS[id_])), event)
        answers.add(question, reply, ontology)
        if task == "filler":
            answers.add(RuleQuestion("founder/subject", "<x> foundered", (question,)), reply, ontology)
    answers.undo(["mention"])
    answers.switch_off([], "ferry boat")
    project.edit.add("Tanker", parents="Ship")
    project.edit.merge("Boat", "Ship")
    project.edit.rename("Ship", "Vessel")
    project.edit.delete("Spare")


def use_the_collection(project: Project) -> None:
    project.correct.mark("c", "tug", "Ship")
    project.correct.merge("grain", "timber")
    project.explore().watchlists.add("deliveries", types="Delivery")
    project.explore().themes.define("wood", ["timber", "felled"])
    project.audit.begin(seed=0)
    project.audit.ask("event", only="facts").answer({"answer": "yes"})


def main() -> None:
    os.environ["OBIE_AUTHOR"] = os.environ["LOGNAME"] = "ana"
    target = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent.parent / "tests" / "data"
    with tempfile.TemporaryDirectory() as scratch:
        (file := Path(scratch, "ontology.yaml")).write_text(ONTOLOGY)
        with Project.create(folder := Path(scratch, "project"), file) as project:
            (folder / "rules.yaml").write_text(RULES)
            project.add(*(Document(id_, text, "2024-03-14", {"desk": "port"}) for id_, text in TEXTS.items()))
            project.update()
            if FORMAT_VERSION >= 3:
                use_the_collection(project)
            say(project)
        with closing(sqlite3.connect(folder / "project.sqlite")) as database:
            database.execute("VACUUM")
        shutil.rmtree(folder / "cache")
        print(shutil.make_archive(str(target / f"format{FORMAT_VERSION}"), "zip", folder))


if __name__ == "__main__":
    main()

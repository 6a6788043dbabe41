"""Answers in the log."""

from __future__ import annotations

import sqlite3
from collections.abc import Container, Iterable
from dataclasses import asdict
from typing import Any

from obie.domain.learned import FILLER, MENTION, RELATION, TRIGGER, InducedRule
from obie.domain.verdicts import Anchor, Ruling, Said, Verdict
from obie.learning.questions import Question, Reply, RuleQuestion
from obie.ontology import Ontology
from obie.store.database import transaction
from obie.store.log import Log
from obie.store.renames import CLASS, PROPERTY

ANSWER, UNDO = "answer", "undo"


class Answers:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._log = database, Log(database)

    def add(self, question: Question, reply: Reply, ontology: Ontology) -> None:
        entry: dict[str, Any] = {"task": question.task, "answer": reply["answer"]}
        is_unsure = reply["answer"] == "unsure"
        if isinstance(question, RuleQuestion):
            entry |= {"passed": [question.place]} if is_unsure else {"ruling": asdict(question.ruling(reply, ontology))}
        elif is_unsure:
            entry["passed"] = [question.document.id, *question.spans[0]]
        else:
            entry["verdicts"] = list(map(asdict, question.verdicts(reply, ontology)))
        with transaction(self._database):
            self._log.append(ANSWER, entry, None if isinstance(question, RuleQuestion) else question.document.id)

    def switch_off(self, rules: Iterable[InducedRule], term: str | None) -> None:
        with transaction(self._database):
            for rule in rules:
                ruling = Ruling(rule.task, rule.place, rule.pattern, None)
                self._log.append(ANSWER, {"task": rule.task, "answer": "no", "ruling": asdict(ruling)})
            if term:
                denials = [
                    Verdict(task, "", (Anchor(0, term, "", ""),), None, everywhere=True) for task in (MENTION, TRIGGER)
                ]
                self._log.append(ANSWER, {"task": MENTION, "answer": "no", "verdicts": list(map(asdict, denials))})

    def undo(self, tasks: Container[str]) -> str | None:
        """Takes back the latest answer that stands on one of the tasks, from any round. Returns it in words."""
        with transaction(self._database):
            standing = {number: entry for number, entry in self._standing().items() if entry["task"] in tasks}
            if not standing:
                return None
            self._log.append(UNDO, {"number": max(standing)})
        entry = standing[max(standing)]
        spans = [anchor["quote"] for verdict in entry.get("verdicts", ())[:1] for anchor in verdict["spans"]]
        about = " and ".join(f'"{words}"' for words in spans or filter(None, [entry.get("ruling", {}).get("pattern")]))
        return f"{entry['answer']} to {about or 'a question'}"

    def read(self, ontology: Ontology) -> Said:
        """Answers that name a term which the ontology no longer has wait in the log."""
        said, rulings, renames = Said(), {}, self._log.renames(ontology)
        for number, entry in self._standing().items():
            for stated in (*entry.get("verdicts", ()), *filter(None, [entry.get("ruling")])):
                kind = PROPERTY if stated["task"] in (FILLER, RELATION) else CLASS
                stated["label"] = stated["label"] and renames.now(kind, stated["label"], number)
                stated["event"] = stated["event"] and renames.now(CLASS, stated["event"], number)
            said.history.append((entry["task"], entry["answer"] == "unsure"))
            if "passed" in entry:
                said.passed.append((entry["task"], *entry["passed"]))
            if "ruling" in entry and _is_known(ruling := Ruling(**entry["ruling"]), ontology):
                rulings[ruling.task, ruling.place] = ruling
            verdicts = (
                Verdict(**v | {"spans": tuple(Anchor(**a) for a in v["spans"])}) for v in entry.get("verdicts", ())
            )
            said.verdicts.extend(verdict for verdict in verdicts if _is_known(verdict, ontology))
        said.rulings.extend(rulings.values())
        return said

    def _standing(self) -> dict[int, dict[str, Any]]:
        undone = {entry["number"] for entry in self._log.entries(UNDO).values()}
        return {number: entry for number, entry in self._log.entries(ANSWER).items() if number not in undone}


def _is_known(said: Verdict | Ruling, ontology: Ontology) -> bool:
    if said.task == FILLER and said.label:
        return said.event in ontology.events and said.label in ontology.roles(said.event)
    return said.label is None or said.label in (ontology.relations if said.task == RELATION else ontology.classes)

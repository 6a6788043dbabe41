"""Answers in the log: a person's, and a model's, which give way to them."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import asdict, replace
from typing import Any

from obie.documents.labelled import marks
from obie.domain.learned import FILLER, MENTION, REALIS, RELATION, TRIGGER, InducedRule
from obie.domain.verdicts import Anchor, Ruling, Said, Verdict
from obie.faults import ObieError, did_you_mean
from obie.learning.questions import Question, Reply, RuleQuestion, SpanQuestion
from obie.ontology import Ontology
from obie.store.database import transaction
from obie.store.documents import Documents
from obie.store.log import UNDO, Log
from obie.store.renames import CLASS, PROPERTY, Renames

ANSWER = "answer"
_NOT_HER_ROUNDS = ("model", "correction", "colleague")  # keys of the entries that an undo passes over


class Answers:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._log = database, Log(database)

    def add(self, question: Question, reply: Reply, ontology: Ontology, model: str | None = None) -> None:
        """`model` names the LLM that gave the answer."""
        entry: dict[str, Any] = {"task": question.task, "answer": reply["answer"]} | ({"model": model} if model else {})
        is_unsure = reply["answer"] == "unsure"
        if isinstance(question, RuleQuestion):
            entry |= {"passed": [question.place]} if is_unsure else {"ruling": asdict(question.ruling(reply, ontology))}
        elif is_unsure:
            entry["passed"] = [question.document.id, *question.spans[0]]
            if model:
                [asked] = question.verdicts({"answer": "yes"}, ontology)
                sentence = Anchor.at(question.document.text, *question.sentence)
                entry |= {"referred": asdict(asked), "sentence": asdict(sentence)}
        else:
            entry["verdicts"] = list(map(asdict, question.verdicts(reply, ontology)))
        document = None if isinstance(question, RuleQuestion) else question.document.id
        with transaction(self._database):
            if document is None or Documents(self._database).has(document):  # It may have been removed meanwhile.
                self._log.append(ANSWER, entry, document)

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
        """Takes back her latest answer that stands on one of the tasks, from any round. Returns it in words."""
        with transaction(self._database):
            standing = [
                (number, entry)
                for number, entry in self._standing().items()
                if entry["task"] in tasks and entry.keys().isdisjoint(_NOT_HER_ROUNDS)
            ]
            if not standing:
                return None
            number, entry = standing[-1]
            self._log.append(UNDO, {"number": number})
        spans = [anchor["quote"] for verdict in entry.get("verdicts", ())[:1] for anchor in verdict["spans"]]
        about = " and ".join(f'"{words}"' for words in spans or filter(None, [entry.get("ruling", {}).get("pattern")]))
        return f"{entry['answer']} to {about or 'a question'}"

    def withdraw(self, model: str | None = None) -> int:
        """Takes back all the answers of that model, or of every model. Returns how many there were."""
        with transaction(self._database):
            models = {number: entry["model"] for number, entry in self._standing().items() if "model" in entry}
            numbers = [number for number in models if model in (None, models[number])]
            if model and not numbers:
                raise ObieError(f'No answer of a model "{model}" stands.{did_you_mean(model, set(models.values()))}')
            for number in numbers:
                self._log.append(UNDO, {"number": number})
        return len(numbers)

    def read(self, ontology: Ontology, *, without: Container[int] = (), asks_model: bool = False) -> Said:
        """Answers that name a term which the ontology no longer has wait in the log. `without` are entries' numbers."""
        said, rulings, suggested = Said(asks_model=asks_model), {}, []
        for entry in self._renamed(ontology, without):
            if ("model" in entry) == asks_model:
                said.history.append((entry["task"], entry["answer"] == "unsure"))
                if "passed" in entry:
                    said.passed.append((entry["task"], *entry["passed"]))
            if "ruling" in entry and _is_known(ruling := Ruling(**entry["ruling"]), ontology):
                rulings[ruling.task, ruling.place] = ruling
            verdicts = [v for v in map(_verdict, entry.get("verdicts", ())) if _is_known(v, ontology)]
            if "model" in entry:
                suggested += [replace(v, by_model=True, everywhere=False, expected=None) for v in verdicts]
            else:
                said.verdicts.extend(verdicts)
        said.verdicts[:0] = _unsettled(suggested, said.verdicts)
        said.rulings.extend(rulings.values())
        return said

    def referred(self, ontology: Ontology) -> Iterator[SpanQuestion]:
        """The questions that a model was unsure of, and that she has neither answered nor passed."""
        entries = [entry for entry in self._renamed(ontology) if "referred" in entry]
        if not entries:
            return
        said, sentences = self.read(ontology), {_verdict(e["referred"]): Anchor(**e["sentence"]) for e in entries}
        for asked in _unsettled([verdict for verdict in sentences if _is_known(verdict, ontology)], said.held):
            if not (asked.label and (document := Documents(self._database).get(asked.document))):
                continue
            spans = tuple(filter(None, (anchor.find(document.text) for anchor in asked.spans)))
            sentence = sentences[asked].find(document.text)
            if sentence and len(spans) == len(asked.spans) and (asked.task, document.id, *spans[0]) not in said.passed:
                yield SpanQuestion(asked.task, document, spans, asked.label, sentence, asked.event)

    def _renamed(self, ontology: Ontology, without: Container[int] = ()) -> Iterator[dict[str, Any]]:
        renames = self._log.renames(ontology)
        for number, entry in (item for item in self._standing().items() if item[0] not in without):
            self.rename(entry, number, renames)
            yield entry

    @staticmethod
    def rename(entry: dict[str, Any], number: int, renames: Renames) -> None:
        for stated in (*entry.get("verdicts", ()), *filter(None, map(entry.get, ("ruling", "referred")))):
            kind = PROPERTY if stated["task"] in (FILLER, RELATION) else CLASS
            if stated["task"] != REALIS:
                stated["label"] = stated["label"] and renames.now(kind, stated["label"], number)
            stated["event"] = stated["event"] and renames.now(CLASS, stated["event"], number)

    def _standing(self) -> dict[int, dict[str, Any]]:
        return self._log.standing(ANSWER)


def _verdict(stated: dict[str, Any]) -> Verdict:
    return replace(Verdict(**stated), spans=tuple(Anchor(**anchor) for anchor in stated["spans"]))


def _unsettled(suggested: list[Verdict], hers: Iterable[Verdict]) -> list[Verdict]:
    """Those of a model's verdicts whose words she has said nothing about, before it or since."""
    places, terms = defaultdict(list), set()
    for verdict in hers if suggested else ():
        places[verdict.task, verdict.document].append(verdict.spans)
        if verdict.everywhere:
            terms.add((verdict.task, *(anchor.quote.lower() for anchor in verdict.spans)))

    def overlap(one: Anchor, other: Anchor) -> bool:
        return one.start < other.start + len(other.quote) and other.start < one.start + len(one.quote)

    return [
        verdict
        for verdict in suggested
        if (verdict.task, *(anchor.quote.lower() for anchor in verdict.spans)) not in terms
        and not any(all(map(overlap, verdict.spans, spans)) for spans in places[verdict.task, verdict.document])
    ]


def _is_known(said: Verdict | Ruling, ontology: Ontology) -> bool:
    if said.task == REALIS:
        return said.label in marks.REALIS
    if said.task == FILLER and said.label:
        return said.event in ontology.events and said.label in ontology.roles(said.event)
    return said.label is None or said.label in (ontology.relations if said.task == RELATION else ontology.classes)

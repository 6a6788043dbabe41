"""A round of an audit's questions. The log holds all of its state."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import asdict

from obie.auditing.draws import Draws
from obie.auditing.findings import Finding, Findings
from obie.auditing.questions import Question
from obie.auditing.sampling import Draw, Lot
from obie.faults import ObieError
from obie.learning.questions import checked
from obie.store.audits import Audits
from obie.store.database import snapshot, transaction
from obie.store.documents import Documents
from obie.store.domains import Domains


class Sample:
    """That of the latest audit, with its answers."""

    def __init__(self, database: sqlite3.Connection, domains: Domains) -> None:
        self.ontology, self._audits = domains.ontology(), Audits(database)
        self.lots = [Lot(**lot) for lot in self._audits.sample()]
        self.question = Draws(database, self.ontology, domains.analyses).question

    def answers(self) -> dict[Draw, Finding]:
        return {Draw(*entry.content["draw"]): Finding(**entry.content["finding"]) for entry in self._audits.answers()}

    def findings(self) -> list[Findings]:
        answers = self.answers()
        return [Findings(lot, answers, lambda draw: bool(self.question(draw))) for lot in self.lots]


class AuditRound:
    """`question()` and `answer()` by turns. Each answer is saved at once, so any stop is safe."""

    def __init__(
        self, database: sqlite3.Connection, sample: Sample, number: int, choose: Callable[[], Iterator[Draw]]
    ) -> None:
        """`number` is that of the entry which began the audit."""
        self._database, self._sample, self._number, self._choose = database, sample, number, choose
        self.ontology, self._audits = sample.ontology, Audits(database)
        self.undone: str | None = None
        """The answer that the last undo took back, in words."""
        self._question: Question | None = None

    def question(self) -> Question | None:
        """The question that waits for an answer, or None if nothing is left to ask."""
        if not self._question:
            with snapshot(self._database):
                self._question = next(filter(None, map(self._sample.question, self._choose())), None)
        return self._question

    def answer(self, reply: object) -> None:
        """Takes an object such as {"answer": "yes"}. A bad one raises ObieError, and the question stands."""
        given, question = checked(reply), self.question()
        with transaction(self._database):
            if not (self._audits.is_open() and (begun := self._audits.latest()) and begun.number == self._number):
                raise ObieError("The audit was closed meanwhile.")
            if given["answer"] == "undo":
                self.undone = self._audits.undo()
            elif question and self._still_waits(question):
                finding, verdicts, wording = question.judge(given, self.ontology)
                counted = {"draw": question.draw, "finding": asdict(finding)}
                said = {"answer": given["answer"], "verdicts": list(map(asdict, verdicts)), "correction": wording}
                self._audits.add(question.document.id, counted | said)
        self._question = None

    def _still_waits(self, question: Question) -> bool:
        """Another process may have answered it, or removed its document, whose words must not come back."""
        stored = Documents(self._database).get(question.document.id)
        return bool(stored and stored.text == question.document.text) and question.draw not in self._sample.answers()

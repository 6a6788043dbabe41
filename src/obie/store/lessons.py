"""What corrections teach, and when. Each holds for its span at once, and teaches only from the next update on."""

from __future__ import annotations

import sqlite3
from collections import Counter
from dataclasses import replace

from obie.domain.learned import FILLER, MENTION, RELATION, TRIGGER
from obie.domain.verdicts import Said, Verdict
from obie.ontology import Ontology
from obie.store.answers import ANSWER, Answers
from obie.store.database import State
from obie.store.log import Log

_FEWEST_CORRECTIONS = 20  # A judge that began from fewer would change many facts, on little evidence.


class Lessons:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._log, self._answers, self._state = Log(database), Answers(database), State(database)

    def waiting(self) -> set[int]:
        """The corrections that nothing has learned from yet."""
        last = self._state.get("corrections", 0)
        return {number for number in self._corrections() if number > last}

    def admit(self) -> None:
        """Has the waiting corrections teach."""
        if waiting := self.waiting():
            self._state.put("corrections", max(waiting))

    def said(self, ontology: Ontology) -> tuple[Said, tuple[Verdict, ...]]:
        """What teaches the judges, and what holds."""
        corrections, waiting, everything = self._corrections(), self.waiting(), self._answers.read(ontology)
        if not corrections:
            return everything, tuple(everything.held)
        asked = self._answers.read(ontology, without=corrections)
        has_seeds = any(not ontology.is_event(name) for name, _ in self._log.seeds(ontology))
        if not (asked.verdicts or has_seeds or len(corrections - waiting) >= _FEWEST_CORRECTIONS):
            return asked, tuple(everything.held)
        said = self._answers.read(ontology, without=waiting)
        sides = Counter((verdict.task, bool(verdict.label)) for verdict in said.verdicts)
        untaught = {MENTION, TRIGGER, FILLER, RELATION} - {v.task for v in asked.verdicts}
        untaught -= {MENTION} if has_seeds else set()
        # A judge that has seen only right facts takes nearly anything for one.
        lopsided = {task for task in untaught if min(sides[task, True], sides[task, False]) < _FEWEST_CORRECTIONS // 4}
        return replace(said, verdicts=[v for v in said.verdicts if v.task not in lopsided]), tuple(everything.held)

    def terms(self, ontology: Ontology) -> list[tuple[str, str]]:
        """Each class with the words that a correction gave it, unless a later one took them away."""
        if not (taught := self._corrections() - self.waiting()):
            return []
        verdicts = self._answers.read(ontology, without=self._log.standing(ANSWER).keys() - taught).verdicts
        classes = {" ".join(v.spans[0].quote.split()): v.label for v in verdicts if v.task == MENTION}
        return sorted((name, term) for term, name in classes.items() if name and not ontology.is_value(name))

    def _corrections(self) -> set[int]:
        return {number for number, entry in self._log.standing(ANSWER).items() if "correction" in entry}

"""Audits in the log. Their answers are entries of their own kind, which nothing learns from, until one is closed."""

from __future__ import annotations

import sqlite3
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from obie.ontology import Ontology
from obie.store.answers import ANSWER, Answers
from obie.store.database import State
from obie.store.documents import Documents
from obie.store.log import UNDO, Log, Logged

BEGUN, AUDIT_ANSWER, CLOSED = "audit", "audit answer", "audit closed"
_SAMPLE = "audit sample"


class Audits:
    """Only the latest audit is ever asked about. Whatever writes is to be called within a transaction."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._log, self._state, self._documents = Log(database), State(database), Documents(database)

    def latest(self) -> Logged | None:
        return next(iter(self._log.latest([BEGUN], 0, 1)), None)

    def is_open(self) -> bool:
        return any(entry.kind == BEGUN for entry in self._log.latest([BEGUN, CLOSED], 0, 1))

    def begin(self, about: Mapping[str, Any], sample: object) -> None:
        """The sample is only numbers of rows and names of classes, so it holds nothing of a removed document."""
        self._log.append(BEGUN, about)
        self._state.put(_SAMPLE, sample)

    def sample(self) -> Any:
        return self._state.get(_SAMPLE, [])

    def add(self, document: str, content: Mapping[str, Any]) -> None:
        """Beside its finding, it holds what a correction does."""
        self._log.append(AUDIT_ANSWER, content, document)

    def answers(self) -> list[Logged]:
        """Those that stand, the oldest first."""
        undone, begun = self._log.undone(), self.latest()
        logged = reversed(self._log.latest([AUDIT_ANSWER], 0, -1))
        return [entry for entry in logged if begun and entry.number > begun.number and entry.number not in undone]

    def undo(self) -> str | None:
        """Takes back the latest answer, and returns it in words."""
        if not (answers := self.answers()):
            return None
        self._log.append(UNDO, {"number": answers[-1].number})
        return str(answers[-1].content["correction"])

    def close(self, ontology: Ontology, *, teach: bool) -> int:
        """Each answer becomes a correction from the time when it was given, so that her later word still holds."""
        renames, lessons = self._log.renames(ontology), [e for e in self.answers() if teach and e.content["verdicts"]]
        for entry in lessons:
            answer = {key: entry.content[key] for key in ("answer", "verdicts", "correction")}
            answer["task"] = answer["verdicts"][-1]["task"]
            Answers.rename(answer, entry.number, renames)
            time = datetime.fromisoformat(entry.time)
            self._log.append(ANSWER, answer, entry.document, author=entry.author, time=time)
            self._documents.outdate(entry.document or "")
        self._log.append(CLOSED, {})
        return len(lessons)

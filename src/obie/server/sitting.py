"""The one round of teaching that a server holds, in the process that has the models. Every tab sees its question."""

from __future__ import annotations

import re
import secrets
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from obie.annotations import Span
from obie.faults import ObieError
from obie.learning.questions import KINDS, RuleQuestion, SpanQuestion
from obie.ontology import Ontology
from obie.project import Project
from obie.teaching import Round, Summary

_CONTEXT = 160  # code points on each side of the sentence
_PARAGRAPH_END = re.compile(r"\n\s*\n")


@dataclass(frozen=True, slots=True)
class Case:
    document: str
    context: Span
    sentence: Span
    spans: tuple[Span, ...]  # a relation's subject and object, two reports, or else one


@dataclass(frozen=True, slots=True)
class Asked:
    id: str
    kind: str  # mention, event, role, relation, incident or same
    type: str  # the class, event, role or relation
    event: str | None  # of a role
    label: str
    event_label: str | None
    definition: str
    pattern: str | None  # If there is one, the question is whether its cases are mostly right.
    cases: tuple[Case, ...]


@dataclass(frozen=True, slots=True)
class Turn:
    question: Asked | None  # None once nothing is left to ask
    undone: str | None = None  # the answer that was taken back


@dataclass(slots=True)
class _Sitting:
    round: Round
    question_id: str = ""


_SITTINGS: WeakKeyDictionary[Project, _Sitting] = WeakKeyDictionary()


def begin(project: Project, focus: str | None, about_incidents: bool) -> Turn:
    if not project.workshop.overview().documents:
        raise ObieError("The project has no documents to ask about. Add some first.")
    _SITTINGS[project] = sitting = _Sitting(project.teach_incidents() if about_incidents else project.teach(focus))
    return Turn(_next(sitting))


def answer(project: Project, question_id: str, reply: dict[str, Any]) -> Turn | None:
    """None if that is no longer the question: another tab answered it, or what it rests on has changed."""
    sitting = _SITTINGS.get(project)
    if not sitting or sitting.round.ontology.digest != project.ontology.digest:
        return None
    is_undo, question = reply["answer"] == "undo", sitting.round.question()
    if not is_undo and (question_id != sitting.question_id or not question):
        return None
    try:
        if any(project.workshop.document(c.document.id).text != c.document.text for c in _cases(question)):
            return None
    except ObieError:
        return None
    sitting.round.answer(reply)
    return Turn(_next(sitting), sitting.round.undone if is_undo else None)


def finish(project: Project) -> Summary:
    sitting = _SITTINGS.pop(project, None)
    return sitting.round.finish() if sitting else Summary(0)


def _cases(question: SpanQuestion | RuleQuestion | None) -> tuple[SpanQuestion, ...]:
    return question.examples if isinstance(question, RuleQuestion) else (question,) if question else ()


def _next(sitting: _Sitting) -> Asked | None:
    if not (question := sitting.round.question()):
        return None
    sitting.question_id = secrets.token_hex(8)
    return shown(sitting.question_id, question, sitting.round.ontology)


def shown(id_: str, question: SpanQuestion | RuleQuestion, ontology: Ontology) -> Asked:
    first = _cases(question)[0]
    kind = KINDS[first.task]
    term = (ontology.properties if kind in ("role", "relation") else ontology.classes)[first.label]
    return Asked(
        id_,
        kind,
        first.label,
        first.event,
        term.label,
        first.event and ontology.classes[first.event].label,
        term.definition,
        question.pattern if isinstance(question, RuleQuestion) else None,
        tuple(map(case_of, _cases(question))),
    )


def case_of(question: SpanQuestion) -> Case:
    text, (start, end) = question.document.text, question.sentence

    def span(start: int, end: int) -> Span:
        return Span(start, end, text[start:end])

    before = text.find(" ", start - _CONTEXT, start) + 1 or start if start > _CONTEXT else 0
    after = max(text.rfind(" ", end, end + _CONTEXT), end) if end + _CONTEXT < len(text) else len(text)
    # Another paragraph, run into this one, would only confuse.
    before = max((gap.end() for gap in _PARAGRAPH_END.finditer(text, before, start)), default=before)
    after = gap.start() if (gap := _PARAGRAPH_END.search(text, end, after)) else after
    return Case(question.document.id, span(before, after), span(start, end), tuple(span(*s) for s in question.spans))

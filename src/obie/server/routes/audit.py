"""An audit's questions and its report. The log holds all of its state, so any tab can go on with it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from pydantic import Field

from obie.annotations import Span
from obie.auditing.questions import FactQuestion, PassageQuestion
from obie.auditing.report import Report
from obie.auditing.rounds import AuditRound
from obie.faults import ObieError
from obie.project import Project
from obie.server.desk import At
from obie.server.errors import Refusal
from obie.server.jobs import Job
from obie.server.routes.teach import Fix
from obie.server.shapes import Body, JobState, Offset, OptionalNames, Share, Wait, Words, begun
from obie.server.sitting import Asked, case_of, shown

router = APIRouter(prefix="/api", tags=["audit"])


@dataclass(frozen=True, slots=True)
class Listed:
    spans: tuple[Span, ...]  # a relation's subject and object, or else one
    type: str  # the class, event, role or relation
    event: str | None  # of a role
    realis: str


@dataclass(frozen=True, slots=True)
class Passage:
    document: str
    context: Span
    span: Span
    facts: tuple[Listed, ...]


@dataclass(frozen=True, slots=True)
class AuditQuestion:
    id: str
    about: str  # the kind of fact
    fact: Asked | None = None  # Is this right?
    realis: str | None = None
    passage: Passage | None = None  # Are these all, and right?


@dataclass(frozen=True, slots=True)
class AuditTurn:
    question: AuditQuestion | None  # None once nothing is left to ask
    undone: str | None = None  # the answer that was taken back


class Drawing(Body):
    seed: Offset | None = None


class Scope(Body):
    kinds: OptionalNames
    only: Literal["facts", "passages"] | None = None
    precision: Share | None = None  # Only what settles its thresholds is asked.

    def round_in(self, project: Project) -> AuditRound:
        return project.audit.ask(self.kinds, only=self.only, precision=self.precision)


class AuditAnswer(Scope):
    question: Words
    answer: Literal["yes", "no", "fix", "unsure", "undo"]
    facts: Annotated[list[Fix], Field(max_length=10_000)] | None = None  # a passage's whole right list


class Closing(Body):
    teach: bool = True


@router.get("/audit")
async def report(desk: At, precision: Annotated[Share | None, Query()] = None) -> Report | None:
    """The latest audit's figures and, for a `precision` such as 0.95, the thresholds that give it."""
    return await desk.read(lambda project: project.audit.report(precision=precision))


def _begin(project: Project, seed: int | None) -> None:
    project.audit.begin(seed=seed)


@router.post("/audit", status_code=202)
async def begin(desk: At, body: Drawing, wait: Wait = 0) -> JobState[None]:
    """Brings the knowledge base up to date and draws a sample, unless an audit is open."""
    return await begun(desk, desk.background, Job("audit", _begin, (body.seed,)), wait)


def _ask(project: Project, scope: Scope) -> AuditTurn:
    return _turn(scope.round_in(project))


@router.post("/audit/question", status_code=202)
async def question(desk: At, body: Scope, wait: Wait = 0) -> JobState[AuditTurn]:
    """The open audit's next question about some kinds of fact, or about the usual ones."""
    return await begun(desk, desk.foreground, Job("question", _ask, (body,)), wait)


def _answer(project: Project, body: AuditAnswer) -> AuditTurn | None:
    round_, reply = body.round_in(project), dict[str, Any](answer=body.answer)
    if body.answer != "undo":
        if not (asked := round_.question()) or asked.id != body.question:
            return None
        if isinstance(asked, FactQuestion) and body.answer == "fix":
            raise ObieError("A fact takes yes, no or unsure.")
        if body.facts is not None:
            reply[f"{asked.about}s"] = [fact.model_dump(exclude_none=True) for fact in body.facts]
    round_.answer(reply)
    return _turn(round_)


@router.post("/audit/answer")
async def answer(desk: At, body: AuditAnswer) -> AuditTurn:
    """Saves an answer to the question of that id, and gives the next question."""
    if not (turn := await desk.call(desk.foreground, _answer, body)):
        raise Refusal(409, "That question has been answered, or the project has changed. Ask for the next.")
    return turn


@router.post("/audit/close")
async def close(desk: At, body: Closing) -> int:
    """Ends the audit. With `teach`, its answers become corrections, and the result is how many did."""
    return await desk.write(lambda project: project.audit.close(teach=body.teach))


def _turn(round_: AuditRound) -> AuditTurn:
    match asked := round_.question():
        case FactQuestion(claim=claim):
            own = AuditQuestion(asked.id, asked.about, shown(asked.id, claim.asked, round_.ontology), claim.realis)
        case PassageQuestion():
            whole = case_of(asked.blank.asked)
            facts = (Listed(case_of(c.asked).spans, c.asked.label, c.asked.event, c.realis) for c in asked.claims)
            passage = Passage(whole.document, whole.context, whole.sentence, tuple(facts))
            own = AuditQuestion(asked.id, asked.about, passage=passage)
        case _:
            return AuditTurn(None, round_.undone)
    return AuditTurn(own, round_.undone)

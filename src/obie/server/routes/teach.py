"""A round of questions."""

from __future__ import annotations

from typing import Literal

from fastapi import APIRouter

from obie.project import Project
from obie.server import sitting
from obie.server.desk import At
from obie.server.errors import Refusal
from obie.server.jobs import Job
from obie.server.shapes import Body, JobState, Name, Offset, Wait, Words, begun
from obie.server.sitting import Turn
from obie.teaching import Summary
from obie.workshop.standing import Standing

router = APIRouter(prefix="/api", tags=["teach"])


class Subject(Body):
    focus: Name | None = None
    incidents: bool = False


class Bounds(Body):
    start: Offset
    end: Offset


class Fix(Body):
    start: Offset | None = None
    end: Offset | None = None
    type: Name | None = None
    event: Name | None = None
    role: Name | None = None
    subject: Bounds | None = None
    object: Bounds | None = None


class Answer(Fix):
    question: Words
    answer: Literal["yes", "no", "fix", "unsure", "undo"]
    everywhere: bool = False


@router.post("/round", status_code=202)
async def begin(desk: At, body: Subject, wait: Wait = 0) -> JobState[Turn]:
    """Begins a round about one term, about all, or about whole incidents. The result is its first question."""
    return await begun(desk, desk.foreground, Job("teach", sitting.begin, (body.focus, body.incidents)), wait)


@router.post("/round/answer")
async def answer(desk: At, body: Answer) -> Turn:
    """Saves an answer to the question of that id, and gives the next question."""
    if not (
        turn := await desk.call(desk.foreground, sitting.answer, body.question, body.model_dump(exclude_none=True))
    ):
        raise Refusal(409, "That question has been answered, or the project has changed. Begin a round again.")
    return turn


def _standings(project: Project) -> list[Standing]:
    return project.workshop.standings()


@router.post("/standings", status_code=202)
async def standings(desk: At, wait: Wait = 0) -> JobState[list[Standing]]:
    """How well each term is known and what is found for it, the weakest first."""
    return await begun(desk, desk.foreground, Job("standings", _standings, gives_way=True), wait)


@router.post("/round/finish", status_code=202)
async def finish(desk: At, wait: Wait = 0) -> JobState[Summary]:
    """Ends the round. The result says what its answers changed."""
    return await begun(desk, desk.foreground, Job("learn", sitting.finish), wait)

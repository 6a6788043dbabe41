"""Corrections, which show at once and always hold, and the history of what people said."""

from __future__ import annotations

from typing import Any

from fastapi import APIRouter

from obie.collection.values import Disagreement, Entry, Page
from obie.project import Project
from obie.server.desk import At, Desk
from obie.server.jobs import Job
from obie.server.shapes import Body, JobState, Name, Offset, OptionalNames, Paging, Wait, begun

router = APIRouter(prefix="/api", tags=["corrections"])


class Judged(Body):
    fact: Name
    part: Offset | None = None


class Edited(Judged):
    type: Name | None = None
    span: tuple[Offset, Offset] | None = None
    realis: Name | None = None


class Missed(Body):
    document: Name
    span: tuple[Offset, Offset]
    type: Name
    role: Name | None = None


class Pair(Body):
    one: Name
    other: Name


class Parting(Body):
    thing: Name
    names: OptionalNames
    documents: OptionalNames


class Decision(Body):
    doubt: Name
    same: bool


class Undoing(Body):
    number: Offset | None = None


def _correct(project: Project, verb: str, arguments: dict[str, Any]) -> Entry:
    entry: Entry = getattr(project.correct, verb)(**arguments)
    return entry


async def _correcting(desk: Desk, verb: str, body: Body, wait: float) -> JobState[Entry]:
    """Each is a job, since its document is read again."""
    return await begun(desk, desk.foreground, Job("correct", _correct, (verb, dict(body))), wait)


@router.post("/correct/accept", status_code=202)
async def accept(desk: At, body: Judged, wait: Wait = 0) -> JobState[Entry]:
    """Says that a fact, or one of its parts, is right."""
    return await _correcting(desk, "accept", body, wait)


@router.post("/correct/reject", status_code=202)
async def reject(desk: At, body: Judged, wait: Wait = 0) -> JobState[Entry]:
    """Says that a fact, or one of its parts, is wrong."""
    return await _correcting(desk, "reject", body, wait)


@router.post("/correct/edit", status_code=202)
async def edit(desk: At, body: Edited, wait: Wait = 0) -> JobState[Entry]:
    """Gives a fact another type, span or realis, or a part another role or span."""
    return await _correcting(desk, "edit", body, wait)


@router.post("/correct/mark", status_code=202)
async def mark(desk: At, body: Missed, wait: Wait = 0) -> JobState[Entry]:
    """Adds a mention, an event or a role's filler that was missed."""
    return await _correcting(desk, "mark", body, wait)


@router.post("/correct/merge", status_code=202)
async def merge(desk: At, body: Pair, wait: Wait = 0) -> JobState[Entry]:
    """Makes one of two profiles, or of two incidents."""
    return await _correcting(desk, "merge", body, wait)


@router.post("/correct/split", status_code=202)
async def split(desk: At, body: Parting, wait: Wait = 0) -> JobState[Entry]:
    """Takes some names or documents out of a profile or an incident."""
    return await _correcting(desk, "split", body, wait)


@router.post("/correct/decide", status_code=202)
async def decide(desk: At, body: Decision, wait: Wait = 0) -> JobState[Entry]:
    """Settles a doubtful merge."""
    return await _correcting(desk, "decide", body, wait)


@router.post("/correct/undo", status_code=202)
async def undo(desk: At, body: Undoing, wait: Wait = 0) -> JobState[Entry]:
    """Takes back an entry of the history, by default the latest."""
    return await _correcting(desk, "undo", body, wait)


@router.get("/history")
async def history(desk: At, paging: Paging) -> Page[Entry]:
    """What people said, the latest first."""
    return await desk.read(lambda project: project.workshop.history.page(**paging))


@router.get("/disagreements")
async def disagreements(desk: At) -> list[Disagreement]:
    """Where several people said different things."""
    return await desk.read(lambda project: project.workshop.history.disagreements())

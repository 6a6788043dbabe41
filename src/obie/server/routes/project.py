"""The project as a whole, and its jobs."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter

from obie.project import Project
from obie.server import example
from obie.server.desk import At, waited
from obie.server.jobs import Job
from obie.server.shapes import JobState, Wait, begun, state_of
from obie.workshop.workshop import Overview

router = APIRouter(prefix="/api", tags=["project"])


@dataclass(frozen=True, slots=True)
class Status:
    name: str
    overview: Overview
    has_example: bool
    jobs: tuple[JobState[None], ...]  # that wait or run


@router.get("/project")
async def status(desk: At) -> Status:
    """What the project holds, how much of it is out of date, and what is being done."""
    # A job that ends meanwhile is still listed, since the overview may be from before its end.
    running = [job for job in desk.jobs() if not job.ended.done()]
    overview = await desk.overview()
    has_example = bool(await desk.read(example.documents_in))
    jobs = (job for job in desk.jobs() if job in running or not job.ended.done())
    return Status(desk.name, overview, has_example, tuple(state_of(job, with_result=False) for job in jobs))


def _prepare(project: Project) -> None:
    if not project.workshop.overview().outdated:  # Otherwise it might have to learn first, which can take long.
        project.extract_text("Ann Lee left for Paris today.")


@router.post("/prepare", status_code=202)
async def prepare(desk: At, wait: Wait = 0) -> JobState[None]:
    """Loads the models, so that the first correction need not wait for them."""
    return await begun(desk, desk.foreground, Job("prepare", _prepare), wait)


@router.post("/update", status_code=202)
async def update(desk: At, wait: Wait = 0) -> JobState[int]:
    """Learns from corrections and brings the knowledge base up to date. The result is how many documents it read."""
    if job := next((job for job in desk.jobs() if job.kind == "update" and job.state == "queued"), None):
        return state_of(await waited(job, wait))
    return await begun(desk, desk.background, Job("update", Project.update, gives_way=True), wait)


@router.get("/jobs/{id}")
async def job(desk: At, id: str, wait: Wait = 0) -> JobState[Any]:
    """A job's progress and, once it is done, its result."""
    return state_of(await waited(desk.job(id), wait))


@router.delete("/jobs/{id}")
async def cancel(desk: At, id: str, wait: Wait = 0) -> JobState[Any]:
    """Cancels a job. An update keeps the documents that it has read."""
    desk.cancel(found := desk.job(id))
    return state_of(await waited(found, wait))

"""The ways in which a request reaches the project."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated, Any, Concatenate, ParamSpec, TypeVar

from fastapi import Depends, Request

from obie.drafts import scratch_folder
from obie.faults import Fault
from obie.project import Project
from obie.server.errors import Refusal
from obie.server.jobs import Job, Lane
from obie.server.opening import Opened
from obie.server.worker import BROKEN, DONE
from obie.workshop.workshop import Overview

P = ParamSpec("P")
T = TypeVar("T")
DEFAULT_QUEUE = 16
_MOST_KEPT = 100  # jobs that have ended
_INDEXING_INTERVAL = 5  # seconds; another process may be storing facts all the time


class _Clerk:
    """A thread with the project open, since a connection to the database belongs to one thread."""

    def __init__(self, folder: Path) -> None:
        self._thread, self._opened = ThreadPoolExecutor(1), Opened(folder)

    async def __call__(self, function: Callable[[Project], T]) -> T:
        return await asyncio.wrap_future(self._thread.submit(lambda: function(self._opened.project())))

    def close(self) -> None:
        self._thread.submit(self._opened.close)
        self._thread.shutdown()


class Desk:
    def __init__(self, folder: Path, queue: int = DEFAULT_QUEUE) -> None:
        self.name = folder.resolve().name
        self.read, self.write = _Clerk(folder), _Clerk(folder)  # A write may wait for a lock, and no read behind it.
        self.background = Lane(folder, most_waiting=DEFAULT_QUEUE, is_background=True)
        self.foreground = Lane(folder, most_waiting=DEFAULT_QUEUE)
        """For what needs the models while a person waits."""
        self.extraction = Lane(folder, most_waiting=queue)
        self._jobs: dict[str, tuple[Job, Lane]] = {}
        self._last_indexing = float("-inf")
        self._scratch = scratch_folder()

    def start(self, lane: Lane, job: Job) -> Job:
        self._jobs[job.id] = lane.submit(job), lane
        for old in [job for job in self.jobs() if job.ended.done()][:-_MOST_KEPT]:
            del self._jobs[old.id]
            self.file_of(old.id).unlink(missing_ok=True)
        return job

    async def call(
        self, lane: Lane, function: Callable[Concatenate[Project, P], T], *arguments: P.args, **_: P.kwargs
    ) -> T:
        """Waits for the result. Any fault is an error."""
        job = await finished(lane.submit(Job("call", function, arguments)))
        if job.faults:
            raise Refusal(400, *job.faults)
        result: T = job.result
        return result

    async def overview(self) -> Overview:
        """Indexing can take long, as after an edit of the ontology, so no read does it: a job is started for it."""
        overview = await self.read(lambda project: project.workshop.overview())
        is_idle = all(
            job.ended.done() for job, lane in self._jobs.values() if lane is self.background or job.kind == "correct"
        )
        is_due = time.monotonic() - self._last_indexing > _INDEXING_INTERVAL
        if not overview.is_indexed and overview.unread < overview.documents and is_idle and is_due:
            self._last_indexing = time.monotonic()
            self.start(self.background, Job("index", index))
        return overview

    def jobs(self) -> list[Job]:
        return [job for job, _ in self._jobs.values()]

    def job(self, id_: str) -> Job:
        if id_ not in self._jobs:
            raise Refusal(404, "There is no such job. Jobs are forgotten when the server stops.")
        return self._jobs[id_][0]

    def cancel(self, job: Job) -> None:
        self._jobs[job.id][1].cancel(job)

    def forget_results(self) -> None:
        """They may quote a document that is being erased."""
        for job in self.jobs():
            if job.ended.done():
                job.result = None
                self.file_of(job.id).unlink(missing_ok=True)

    def file_of(self, job_id: str) -> Path:
        """Where a job may leave a file to download."""
        return self._scratch.path / job_id

    def close(self) -> None:
        parts: list[Any] = [self.background, self.foreground, self.extraction, self.read, self.write, self._scratch]
        for part in parts:
            part.close()


def index(project: Project) -> None:
    project.knowledge(update=False)


async def waited(job: Job, seconds: float | None) -> Job:
    await asyncio.wait([asyncio.wrap_future(job.ended)], timeout=seconds)
    return job


async def finished(job: Job) -> Job:
    if (await waited(job, None)).state != DONE:
        status = 503 if job.is_breakdown else 500 if job.state == BROKEN else 400
        raise Refusal(status, *job.faults or [Fault("", "The server is stopping.")])
    return job


async def _desk_of(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


At = Annotated[Desk, Depends(_desk_of)]

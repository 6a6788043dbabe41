"""What requests may hold, and how jobs are shown."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Any, Generic, Literal, TypeVar

from fastapi import Depends, Query, UploadFile
from pydantic import BaseModel, ConfigDict, Field

from obie.faults import Fault
from obie.server.desk import Desk, waited
from obie.server.jobs import Job, Lane
from obie.workshop.uploads import Upload

T = TypeVar("T")
Name = Annotated[str, Field(min_length=1, max_length=2000)]
Words = Annotated[str, Field(max_length=2000)]
Names = Annotated[list[Name], Field(max_length=1000)]
OptionalNames = Annotated[Names, Field(default_factory=list)]
Offset = Annotated[int, Field(ge=0, le=1 << 40)]
Share = Annotated[float, Field(gt=0, lt=1)]
Wait = Annotated[float, Query(ge=0, le=60, description="Seconds to wait for the job to end before answering.")]


class Body(BaseModel):
    # With a longest string, pydantic also refuses half of a surrogate pair, which could not be stored.
    model_config = ConfigDict(extra="forbid", str_max_length=1 << 24)


async def _paging(offset: Offset = 0, limit: Annotated[int, Field(ge=1, le=500)] = 50) -> dict[str, Any]:
    return {"offset": offset, "limit": limit}


Paging = Annotated[dict[str, Any], Depends(_paging)]


@dataclass(frozen=True)
class JobState(Generic[T]):
    id: str
    kind: str
    state: Literal["queued", "running", "done", "failed", "broken", "cancelled"]
    task: str | None  # what it is doing now
    done: int | None
    total: int | None
    faults: tuple[Fault, ...]  # A job that is done may have some: each is an input that was passed over.
    unlisted_faults: int
    result: T | None


def state_of(job: Job, *, with_result: bool = True) -> JobState[Any]:
    task, done, total = job.progress or (None, None, None)
    state: Any = job.state
    result = job.result if with_result else None
    return JobState(job.id, job.kind, state, task, done, total, tuple(job.faults), job.unlisted_faults, result)


async def begun(desk: Desk, lane: Lane, job: Job, wait: float) -> JobState[Any]:
    return state_of(await waited(desk.start(lane, job), wait))


async def uploads(files: list[UploadFile]) -> list[Upload]:
    return [Upload((file.filename or "file")[-500:], await file.read()) for file in files]

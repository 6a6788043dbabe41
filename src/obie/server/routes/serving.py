"""Extraction as a service: texts in, annotations out, and nothing stored."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import Field

from obie.faults import Fault
from obie.project import Project
from obie.records import Record, to_record
from obie.server.desk import At, finished
from obie.server.errors import Refusal
from obie.server.jobs import Job
from obie.server.shapes import Body
from obie.server.texts import Text, as_file
from obie.workshop.uploads import Upload

router = APIRouter(tags=["serving"])
MOST_DOCUMENTS, MOST_CODE_POINTS = 100, 1_000_000  # in one request


class Batch(Body):
    documents: Annotated[list[Text], Field(min_length=1)]


@dataclass(frozen=True, slots=True)
class Extracted:
    documents: list[Record]
    faults: list[Fault]  # of those that could not be read


@dataclass(frozen=True, slots=True)
class Health:
    status: str
    waiting: int  # requests to /extract


def _extract(project: Project, file: Upload) -> list[Record]:
    return list(map(to_record, project.extract(*project.workshop.arrivals([file], replace=True))))


@router.post("/extract")
async def extract(desk: At, body: Text | Batch) -> Extracted | dict[str, Any]:
    """One text's annotations as a record of the JSON Lines format, or a batch's in their order."""
    texts = body.documents if isinstance(body, Batch) else [body]
    if len(texts) > MOST_DOCUMENTS or sum(len(text.text) for text in texts) > MOST_CODE_POINTS:
        limits = f"{MOST_DOCUMENTS} documents and {MOST_CODE_POINTS:,} characters"
        raise Refusal(413, f"A request may hold up to {limits}. Send it in parts.")
    file = as_file(texts, lambda number, _: str(number))
    job = await finished(desk.extraction.submit(Job("extract", _extract, (file,))))
    if isinstance(body, Batch):
        return Extracted(job.result, job.faults)
    if job.faults:
        raise Refusal(400, *job.faults)
    record: Record = job.result[0]
    return record


@router.get("/health")
async def health(desk: At) -> Health:
    """Answers at once, however busy the server is. It needs no token."""
    return Health("ok", len(desk.extraction))

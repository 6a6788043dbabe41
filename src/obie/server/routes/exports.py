"""The knowledge base and the ontology as files to download, and SPARQL."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from itertools import islice
from pathlib import Path
from typing import Any

from fastapi import APIRouter
from fastapi.responses import FileResponse

from obie.exports.formats import FORMATS, format_named
from obie.project import Project
from obie.server.desk import At
from obie.server.errors import Refusal
from obie.server.jobs import Job
from obie.server.shapes import Body, JobState, Name, Share, Wait, begun

router = APIRouter(prefix="/api", tags=["exports"])
_MOST_ROWS = 1000


@dataclass(frozen=True, slots=True)
class Choice:
    name: str
    label: str
    suffix: str


@dataclass(frozen=True, slots=True)
class Download:
    name: str
    media_type: str
    size: int  # bytes


@dataclass(frozen=True, slots=True)
class Table:
    variables: list[str]
    rows: list[dict[str, Any]]
    total: int


class Query(Body):
    query: str


class Wanted(Body):
    format: Name
    precision: Share | None = None  # Only the facts above the audit's thresholds for it are written.


@router.get("/formats")
async def formats() -> list[Choice]:
    """The formats that the knowledge base can be written in."""
    return [Choice(format.name, format.label, format.suffix) for format in FORMATS.values()]


def _export(project: Project, target: Path, name: str, precision: float | None) -> Download:
    format = format_named(name)
    with target.open("wb") as file:
        project.export(file, format=format.name, precision=precision)
    return Download(
        f"{project.folder.resolve().name}-{format.name}{format.suffix}", format.media_type, target.stat().st_size
    )


def _export_ontology(project: Project, target: Path) -> Download:
    with target.open("wb") as file:
        project.export_ontology(file, format="turtle")
    return Download(f"{project.folder.resolve().name}-ontology.ttl", "text/turtle", target.stat().st_size)


@router.post("/export", status_code=202)
async def export(desk: At, body: Wanted, wait: Wait = 0) -> JobState[Download]:
    """Brings the knowledge base up to date and writes it, for `/api/jobs/{id}/file`."""
    job = Job("export", _export)
    job.arguments = desk.file_of(job.id), format_named(body.format).name, body.precision
    return await begun(desk, desk.background, job, wait)


@router.post("/export/ontology", status_code=202)
async def export_ontology(desk: At, wait: Wait = 0) -> JobState[Download]:
    """Writes the ontology with its learned words as OWL in Turtle, for `/api/jobs/{id}/file`."""
    job = Job("export", _export_ontology)
    job.arguments = (desk.file_of(job.id),)
    return await begun(desk, desk.background, job, wait)


def _backup(project: Project, target: Path) -> Download:
    with target.open("wb") as file:
        project.backup(file)
    return Download(f"{project.folder.resolve().name}-{date.today()}.zip", "application/zip", target.stat().st_size)


@router.post("/export/project", status_code=202)
async def backup(desk: At, wait: Wait = 0) -> JobState[Download]:
    """Writes a backup of the whole project as a ZIP archive, for `/api/jobs/{id}/file`."""
    job = Job("export", _backup)
    job.arguments = (desk.file_of(job.id),)
    return await begun(desk, desk.background, job, wait)


def _query(project: Project, query: str) -> Table:
    solutions = project.sparql(query)
    return Table(solutions.variables, list(islice(solutions, _MOST_ROWS)), len(solutions))


@router.post("/sparql", status_code=202)
async def sparql(desk: At, body: Query, wait: Wait = 0) -> JobState[Table]:
    """Brings the knowledge base up to date and queries it. The result has the first 1,000 solutions."""
    return await begun(desk, desk.background, Job("query", _query, (body.query,)), wait)


@router.get("/jobs/{id}/file", response_class=FileResponse)
async def download(desk: At, id: str) -> FileResponse:
    """The file that an export wrote."""
    job = desk.job(id)
    if not isinstance(job.result, Download):
        raise Refusal(404, "That job has left no file.")
    return FileResponse(desk.file_of(job.id), media_type=job.result.media_type, filename=job.result.name)

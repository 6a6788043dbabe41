"""A new project's first ontology and labels."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, File, UploadFile
from pydantic import Field

from obie.faults import Fault
from obie.project import Project
from obie.server import example
from obie.server.desk import At
from obie.server.jobs import Job
from obie.server.shapes import Body, JobState, Name, OptionalNames, Wait, Words, begun, uploads
from obie.workshop.sketches import Sketch, SketchedEvent, sketch_yaml
from obie.workshop.uploads import Upload

router = APIRouter(prefix="/api", tags=["start"])


class Starter(Body):
    name: Literal["general", "company-news"]


class EventForm(Body):
    name: Name
    roles: dict[Name, Words] = Field(default_factory=dict, max_length=100)


class SketchForm(Body):
    classes: OptionalNames
    events: Annotated[list[EventForm], Field(default_factory=list, max_length=100)]


@dataclass(frozen=True, slots=True)
class Imported:
    classes: int
    properties: int
    remarks: tuple[Fault, ...]  # what is wrong or doubtful in the file


@router.post("/ontology/starter", status_code=204)
async def choose(desk: At, body: Starter) -> None:
    """Replaces an untaught project's ontology with one that is shipped."""
    await desk.write(lambda project: example.start_from(project, body.name))


@router.post("/ontology/sketch", status_code=204)
async def sketch(desk: At, body: SketchForm) -> None:
    """Replaces an untaught project's ontology with these classes and events."""
    text = sketch_yaml(Sketch(tuple(body.classes), tuple(SketchedEvent(e.name, e.roles) for e in body.events)))
    await desk.write(lambda project: project.workshop.start_from(text))


def _import(project: Project, files: list[Upload], include: bool) -> Imported:
    report = project.workshop.include(files)[1] if include else project.workshop.start_from(files)
    assert report
    return Imported(report.classes, report.properties, (*report.faults, *report.doubts)[:50])


@router.post("/ontology/files", status_code=202)
async def import_(
    desk: At, files: Annotated[list[UploadFile], File(min_length=1)], include: bool = False, wait: Wait = 0
) -> JobState[Imported]:
    """Replaces an untaught project's ontology with the first file's, or with `include` adds that as a domain.

    Any further files are those that it imports.
    """
    return await begun(desk, desk.background, Job("import", _import, (await uploads(files), include)), wait)


def _train(project: Project, files: list[Upload]) -> int:
    return project.train(*project.workshop.labelled(files))


@router.post("/labels", status_code=202)
async def train(desk: At, files: Annotated[list[UploadFile], File(min_length=1)], wait: Wait = 0) -> JobState[int]:
    """Trains on labelled files of any format that `obie train` reads. The result is how many documents they held."""
    return await begun(desk, desk.background, Job("train", _train, (await uploads(files),)), wait)


@router.post("/example", status_code=202)
async def load_example(desk: At, wait: Wait = 0) -> JobState[None]:
    """Fills an empty project with the demo's ontology, rules, seeds and documents."""
    return await begun(desk, desk.background, Job("example", example.load), wait)


@router.delete("/example", status_code=202)
async def clear_example(desk: At, wait: Wait = 0) -> JobState[None]:
    """Takes the demo's documents, rules and seeds out again."""
    return await begun(desk, desk.background, Job("clear", example.clear), wait)

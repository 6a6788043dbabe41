"""Adding, listing, reading and removing documents."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, File, UploadFile
from pydantic import Field

from obie.collection.values import Page
from obie.documents.sources import short_digest
from obie.project import Project
from obie.server.desk import At, index
from obie.server.jobs import Job
from obie.server.shapes import Body, JobState, Name, Offset, Paging, Wait, begun, uploads
from obie.server.texts import Text, as_file
from obie.workshop.shelf import Listing, Stretch
from obie.workshop.uploads import Upload

router = APIRouter(prefix="/api", tags=["documents"])


class Push(Body):
    documents: Annotated[list[Text], Field(min_length=1, max_length=10_000)]


class Words(Body):
    document: Name
    start: Offset
    end: Offset


def _add(project: Project, sent: Sequence[Upload], replace: bool) -> dict[str, int]:
    changes = project.add(*project.workshop.arrivals(sent, replace=replace), replace=replace)
    index(project)
    return {str(change): count for change, count in changes.items()}


@router.post("/documents", status_code=202)
async def push(desk: At, body: Push, replace: bool = False, wait: Wait = 0) -> JobState[dict[str, int]]:
    """Stores texts. With `replace`, one takes the place of a stored document of its id."""
    file = as_file(body.documents, lambda _, text: f"text-{short_digest(text.text.encode())}")
    return await begun(desk, desk.background, Job("add", _add, ([file], replace)), wait)


@router.post("/files", status_code=202)
async def upload(
    desk: At, files: Annotated[list[UploadFile], File()], replace: bool = False, wait: Wait = 0
) -> JobState[dict[str, int]]:
    """Stores the documents in files of any format that `obie add` reads."""
    return await begun(desk, desk.background, Job("add", _add, (await uploads(files), replace)), wait)


@router.get("/documents")
async def documents(desk: At, paging: Paging) -> Page[Listing]:
    """The documents, in the order of their ids."""
    return await desk.read(lambda project: project.workshop.headings(**paging))


@router.get("/document")
async def stretch(desk: At, id: Name, at: Offset = 0) -> Stretch:
    """The stretch of a document that holds the offset `at`, with its stored facts."""
    return await desk.read(lambda project: project.workshop.stretch(id, at))


@router.delete("/document", status_code=202)
async def remove(desk: At, id: Name, wait: Wait = 0) -> JobState[int]:
    """Erases a document, with its facts and the answers about it."""
    await desk.read(lambda project: project.workshop.document(id))
    desk.forget_results()
    return await begun(desk, desk.background, Job("remove", Project.remove, (id,)), wait)


def _explain(project: Project, words: Words) -> tuple[str, ...]:
    document = project.workshop.document(words.document)
    return project.explain(document, document.text[words.start : words.end], start=words.start).reasons


@router.post("/explain", status_code=202)
async def explain(desk: At, body: Words, wait: Wait = 0) -> JobState[tuple[str, ...]]:
    """How each rule, lexicon entry and classifier deals with a span of a document."""
    return await begun(desk, desk.foreground, Job("explain", _explain, (body,)), wait)

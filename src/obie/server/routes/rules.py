"""Rules, and making them from examples."""

from __future__ import annotations

from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import Field

from obie.annotations import Document, Span
from obie.collection.values import Page
from obie.project import Project
from obie.server.desk import At
from obie.server.jobs import Job
from obie.server.shapes import Body, JobState, Name, Names, Offset, OptionalNames, Paging, Wait, Words, begun
from obie.store.rulebook import WrittenRule
from obie.workshop.drafts import Draft, Piece, RuleKind
from obie.workshop.effects import Effect
from obie.workshop.examples import Mark
from obie.workshop.trials import Trial

router = APIRouter(prefix="/api", tags=["rules"])


class Place(Body):
    document: Name
    at: Offset


class MarkForm(Body):
    start: Offset
    end: Offset
    role: Name


class Example(Body):
    kind: RuleKind
    type: Name
    document: Name | None = Field(None, description="A stored document's id. With none, the marks are in `text`.")
    text: Words = ""
    marks: Annotated[list[MarkForm], Field(max_length=20)]


class PieceForm(Body):
    words: OptionalNames
    slot: Words = ""
    type: Words = ""
    types: OptionalNames
    optional: bool = False
    shape: Words = ""
    is_fixed: bool = False


class DraftForm(Body):
    kind: RuleKind
    type: Name
    notation: Literal["pattern", "tokens"] = "pattern"
    pieces: Annotated[list[PieceForm], Field(default_factory=list, max_length=100)]
    written: Words = ""
    when: dict[Name, Names] = Field(default_factory=dict)
    roles: dict[Name, Name] = Field(default_factory=dict)

    def draft(self) -> Draft:
        pieces = tuple(Piece(**dict(piece)) for piece in self.pieces)
        when = {condition: tuple(values) for condition, values in self.when.items()}
        return Draft(self.kind, self.type, self.notation, pieces, self.written, when, self.roles)


@router.get("/rules")
async def rules(desk: At, paging: Paging, learned: bool = False) -> Page[WrittenRule]:
    """The rules of rules.yaml, or those that were learned."""
    found = await desk.read(lambda p: p.workshop.rules.learned() if learned else p.workshop.rules.written())
    return Page(tuple(found[paging["offset"] :][: paging["limit"]]), len(found))


def _sentence(project: Project, place: Place) -> Span:
    return project.workshop.rules.sentence(project.workshop.document(place.document), place.at)


@router.post("/rules/sentence", status_code=202)
async def sentence(desk: At, body: Place, wait: Wait = 0) -> JobState[Span]:
    """The sentence at an offset of a document, to serve as an example."""
    return await begun(desk, desk.foreground, Job("sentence", _sentence, (body,)), wait)


def _draft(project: Project, given: Example) -> Draft:
    document = project.workshop.document(given.document) if given.document else Document("", given.text)
    return project.workshop.rules.draft(given.kind, given.type, document, [Mark(**dict(m)) for m in given.marks])


@router.post("/rules/draft", status_code=202)
async def draft(desk: At, body: Example, wait: Wait = 0) -> JobState[Draft]:
    """Makes a rule from marked words. Nothing is saved."""
    return await begun(desk, desk.foreground, Job("draft", _draft, (body,)), wait)


def _trial(project: Project, draft: Draft) -> Trial:
    return project.workshop.rules.trial(draft)


@router.post("/rules/trial", status_code=202)
async def trial(desk: At, body: DraftForm, wait: Wait = 0) -> JobState[Trial]:
    """A draft's matches across the collection."""
    return await begun(desk, desk.foreground, Job("trial", _trial, (body.draft(),)), wait)


def _effect(project: Project, draft: Draft) -> Effect:
    return project.workshop.rules.effect(draft)


@router.post("/rules/effect", status_code=202)
async def effect(desk: At, body: DraftForm, wait: Wait = 0) -> JobState[Effect]:
    """The facts that saving a draft would add, remove or change."""
    return await begun(desk, desk.foreground, Job("effect", _effect, (body.draft(),)), wait)


def _save(project: Project, draft: Draft, name: str) -> WrittenRule:
    return project.workshop.rules.save(draft, name)


@router.post("/rules")
async def save(desk: At, body: DraftForm, name: Words = "") -> WrittenRule:
    """Adds a draft to rules.yaml."""
    return await desk.call(desk.foreground, _save, body.draft(), name)


@router.delete("/rules/{id}", status_code=204)
async def delete(desk: At, id: Name) -> None:
    """Deletes a rule from rules.yaml."""
    await desk.write(lambda project: project.workshop.rules.delete(id))

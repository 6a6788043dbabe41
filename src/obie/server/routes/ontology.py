"""Browsing and editing the ontology, and its seeds."""

from __future__ import annotations

from typing import Annotated

from fastapi import APIRouter, Query

from obie.collection.values import Page
from obie.editing import Edit
from obie.project import Project
from obie.server.desk import At
from obie.server.jobs import Job
from obie.server.shapes import Body, JobState, Name, Names, OptionalNames, Paging, Wait, Words, begun
from obie.workshop.dossiers import Dossier
from obie.workshop.tree import Kind, Node

router = APIRouter(prefix="/api", tags=["ontology"])


class Wording(Body):
    label: Words | None = None
    synonyms: Names | None = None
    definition: str | None = None
    range: Names | None = None


class NewTerm(Body):
    name: Name
    parents: OptionalNames
    event: bool = False
    domain: OptionalNames
    range: OptionalNames
    synonyms: OptionalNames
    definition: str = ""


class Target(Body):
    name: Name


class Parents(Body):
    parents: Names


class Seeds(Body):
    name: Name
    terms: Names
    withdraw: bool = False


class Learned(Body):
    item: Name


@router.get("/tree")
async def branch(desk: At, paging: Paging, kind: Kind = "class", parent: Name | None = None) -> Page[Node]:
    """The children of a class, or else the topmost terms of a kind."""
    return await desk.read(lambda project: project.workshop.tree.branch(kind, parent, **paging))


@router.get("/terms")
async def search(
    desk: At, paging: Paging, words: Words = "", kind: Annotated[list[Kind] | None, Query()] = None
) -> Page[Node]:
    """The terms whose name, label or synonyms hold the words."""
    return await desk.read(lambda project: project.workshop.tree.search(words, kind or (), **paging))


@router.get("/labels")
async def labels(desk: At, name: Annotated[Names, Query()]) -> dict[str, str]:
    """The labels of those of the named terms that the ontology has."""
    return await desk.read(lambda project: project.workshop.tree.labels(name))


@router.get("/term")
async def dossier(desk: At, name: Name, property: bool = False) -> Dossier:
    """A term's wording, roles, seeds, rules, examples and negative senses."""
    return await desk.read(lambda project: project.workshop.dossier(name, property=property))


@router.post("/terms")
async def add(desk: At, body: NewTerm) -> Edit:
    """Adds a class or an event or, with a domain or range, a relation or a role."""
    return await desk.write(lambda project: project.edit.add(**dict(body)))


@router.patch("/term")
async def describe(desk: At, name: Name, body: Wording, property: bool = False) -> Edit:
    """Sets a term's label, synonyms, definition or range."""
    return await desk.write(lambda project: project.edit.describe(name, property=property, **dict(body)))


@router.post("/term/rename")
async def rename(desk: At, name: Name, body: Target, property: bool = False) -> Edit:
    """Renames a term. What was taught follows it."""
    return await desk.write(lambda project: project.edit.rename(name, body.name, property=property))


@router.post("/term/move")
async def move(desk: At, name: Name, body: Parents, property: bool = False) -> Edit:
    """Puts a term under other parents, or with none at the top."""
    return await desk.write(lambda project: project.edit.move(name, body.parents, property=property))


@router.post("/term/merge")
async def merge(desk: At, name: Name, body: Target, property: bool = False) -> Edit:
    """Merges a term into another."""
    return await desk.write(lambda project: project.edit.merge(name, body.name, property=property))


@router.delete("/term")
async def delete(desk: At, name: Name, property: bool = False) -> Edit:
    """Deletes a term. What was taught of it goes to its parent."""
    return await desk.write(lambda project: project.edit.delete(name, property=property))


def _by_term(project: Project) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, seed in project.seeds():
        found.setdefault(name, []).append(seed)
    return found


@router.get("/seeds")
async def seeds(desk: At) -> dict[str, list[str]]:
    """The seeds of each class, event and relation."""
    return await desk.read(_by_term)


@router.get("/seedable")
async def seedable(desk: At) -> Page[Node]:
    """The terms that have seeds, and the first few that would gain most from some."""
    return await desk.read(lambda project: project.workshop.tree.seedable(_by_term(project)))


@router.post("/seeds")
async def seed(desk: At, body: Seeds) -> list[str]:
    """Gives a term seeds, or withdraws some. Answers with all that it then has."""

    def change(project: Project) -> list[str]:
        name = project.seed(body.name, *body.terms, withdraw=body.withdraw)
        return _by_term(project).get(name, [])

    return await desk.write(change)


def _learned(project: Project, name: str) -> list[str]:
    return project.inventory().terms.get(project.ontology.class_named(name), [])[:200]


@router.post("/learned", status_code=202)
async def learned(desk: At, body: Target, wait: Wait = 0) -> JobState[list[str]]:
    """The 200 commonest words that were learned for a class."""
    return await begun(desk, desk.foreground, Job("learned", _learned, (body.name,)), wait)


@router.post("/learned/off", status_code=202)
async def switch_off(desk: At, body: Learned, wait: Wait = 0) -> JobState[None]:
    """Stops using a learned word or pattern."""
    return await begun(desk, desk.foreground, Job("switch off", Project.switch_off, (body.item,)), wait)

"""Questions, trends, topics, paths, watch lists, and what the ontology lacks."""

from __future__ import annotations

from operator import attrgetter
from typing import Any, Literal

from fastapi import APIRouter

from obie.collection.values import Hit, Page
from obie.finding.values import News, Paths, Reply, Suggestion, Theme, Topic, Trend, Watchlist
from obie.project import Project
from obie.server.desk import At, Desk
from obie.server.jobs import Job
from obie.server.routes.knowledge import Where
from obie.server.shapes import Body, JobState, Name, Names, Offset, OptionalNames, Paging, Wait, begun

router = APIRouter(prefix="/api", tags=["finding"])


class Question(Body):
    question: Name


class NewTheme(Body):
    name: Name
    words: Names


class NewWatchlist(Body):
    name: Name
    entities: OptionalNames
    types: OptionalNames


class Seen(Body):
    name: Name
    until: Offset


class Chosen(Body):
    id: Name
    name: Name | None = None


def _explore(project: Project, method: str, arguments: dict[str, Any]) -> Any:
    return attrgetter(method)(project.explore(update=False))(**arguments)


async def _read(desk: Desk, method: str, **arguments: Any) -> Any:
    """Exploring first indexes any new facts, which would hold up all other reads."""
    clerk = desk.read if (await desk.overview()).is_indexed else desk.write
    return await clerk(lambda project: _explore(project, method, arguments))


async def _write(desk: Desk, method: str, **arguments: Any) -> Any:
    return await desk.write(lambda project: _explore(project, method, arguments))


async def _job(desk: Desk, wait: float, method: str, **arguments: Any) -> JobState[Any]:
    return await begun(desk, desk.foreground, Job(method, _explore, (method, arguments)), wait)


@router.post("/ask", status_code=202)
async def ask(desk: At, body: Question, wait: Wait = 0) -> JobState[Reply]:
    """Answers a question in plain English, with evidence."""
    return await _job(desk, wait, "ask", question=body.question)


@router.get("/trend", response_model=Trend)
async def trend(
    desk: At,
    where: Where,
    of: Literal["events", "mentions", "descriptors", "themes"] = "events",
    by: Literal["day", "week", "month", "year"] | None = None,
) -> Any:
    """The twelve largest series of counts over time."""
    return await _read(desk, "trend", of=of, where=where, by=by, limit=12)


@router.post("/themes", response_model=Theme)
async def define_theme(desk: At, body: NewTheme) -> Any:
    """Defines a subject by its words, for trends."""
    return await _write(desk, "themes.define", **dict(body))


@router.delete("/themes", status_code=204)
async def remove_theme(desk: At, name: Name) -> None:
    """Deletes a theme."""
    await _write(desk, "themes.remove", name=name)


@router.post("/topics", status_code=202)
async def topics(desk: At, wait: Wait = 0) -> JobState[list[Topic]]:
    """Groups the documents by their words. The groups are kept until the documents change."""
    return await _job(desk, wait, "topics")


@router.get("/topic", response_model=Page[Hit])
async def topic(desk: At, id: Name, paging: Paging) -> Any:
    """A topic's documents, the most typical first."""
    return await _read(desk, "topic", id_=id, **paging)


@router.get("/paths", response_model=Paths)
async def paths(desk: At, one: Name, other: Name) -> Any:
    """The shortest chains of facts between two profiles."""
    return await _read(desk, "paths", first=one, second=other)


@router.get("/watchlists", response_model=list[Watchlist])
async def watchlists(desk: At) -> Any:
    """The watch lists."""
    return await _read(desk, "watchlists.all")


@router.post("/watchlists", response_model=Watchlist)
async def add_watchlist(desk: At, body: NewWatchlist) -> Any:
    """Starts to watch some names, some types of fact, or both."""
    return await _write(desk, "watchlists.add", **dict(body))


@router.delete("/watchlists", status_code=204)
async def remove_watchlist(desk: At, name: Name) -> None:
    """Deletes a watch list."""
    await _write(desk, "watchlists.remove", name=name)


@router.get("/watchlists/news", response_model=list[News])
async def news(desk: At) -> Any:
    """The facts that each watch list has not yet reported."""
    return await _read(desk, "watchlists.news")


@router.post("/watchlists/seen", status_code=204)
async def mark_reported(desk: At, body: Seen) -> None:
    """Marks a list's news as reported, up to its `until`."""
    await _write(desk, "watchlists.mark_reported", **dict(body))


@router.post("/suggestions", status_code=202)
async def suggestions(desk: At, wait: Wait = 0) -> JobState[list[Suggestion]]:
    """Classes, events and roles that the documents speak of and the ontology lacks."""
    return await _job(desk, wait, "discovery.suggestions")


@router.post("/suggestions/accept", status_code=202)
async def accept(desk: At, body: Chosen, wait: Wait = 0) -> JobState[str]:
    """Adds a suggestion to the ontology, with its seeds or rules. The result is its name."""
    return await _job(desk, wait, "discovery.accept", id_=body.id, name=body.name)


def _dismiss(project: Project, id_: str) -> None:
    project.explore(update=False).discovery.dismiss(id_)


@router.post("/suggestions/dismiss", status_code=202)
async def dismiss(desk: At, body: Chosen, wait: Wait = 0) -> JobState[None]:
    """Stops suggesting one."""
    return await begun(desk, desk.foreground, Job("dismiss", _dismiss, (body.id,)), wait)

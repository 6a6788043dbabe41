"""Reading the knowledge base as it is stored. `POST /api/update` brings it up to date."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Literal, TypeVar

from fastapi import APIRouter, Depends
from pydantic import Field

from obie.collection.values import Difference, Doubt, Fact, Filter, Hit, Incident, Neighbour, Page, Profile, Thing
from obie.server.desk import At, Desk
from obie.server.shapes import Name, Paging, Words
from obie.workshop.spread import Period, Spot

if TYPE_CHECKING:
    from obie.collection.knowledge import Knowledge

T = TypeVar("T")
router = APIRouter(prefix="/api", tags=["knowledge"])


async def _filter(
    type: Name | None = None,
    entity: Name | None = None,
    role: Name | None = None,
    since: Name | None = None,
    until: Name | None = None,
    place: Name | None = None,
    kind: Literal["incident", "event", "relation", "attribute", "mention"] | None = None,
    realis: Literal["actual", "negated", "hypothetical", "attempted", "generic"] | None = None,
    document: Name | None = None,
    least_confidence: Annotated[float, Field(ge=0, le=1)] | None = None,
) -> Filter:
    return Filter(**locals())


Where = Annotated[Filter, Depends(_filter)]


async def known(desk: Desk, question: Callable[[Knowledge], T]) -> T:
    await desk.overview()
    return await desk.read(lambda project: question(project.workshop.knowledge))


@router.get("/incidents")
async def incidents(desk: At, where: Where, paging: Paging, words: Words = "") -> Page[Incident]:
    """Incidents, each merged across its documents."""
    return await known(desk, lambda knowledge: knowledge.incidents(words, where, **paging))


@router.get("/incident")
async def incident(desk: At, id: Name) -> Incident:
    """One incident, with every report of it."""
    return await known(desk, lambda knowledge: knowledge.incident(id))


@router.get("/timeline")
async def timeline(desk: At, where: Where, words: Words = "") -> list[Period]:
    """How many incidents of each type each month has."""
    return await desk.read(lambda project: project.workshop.periods(words, where))


@router.get("/map")
async def places(desk: At, where: Where, words: Words = "", of_names: bool = False) -> list[Spot]:
    """The 300 places with most incidents or, with `of_names`, that most documents name."""
    return await desk.read(lambda project: project.workshop.spots(words, where, of_names=of_names))


@router.get("/profiles")
async def profiles(desk: At, paging: Paging, name: Words = "", type: Name | None = None) -> Page[Thing]:
    """People, organisations, places and other named things, the most written about first."""
    return await known(desk, lambda knowledge: knowledge.profiles(name, type=type, **paging))


@router.get("/profile")
async def profile(desk: At, id: Name) -> Profile:
    """All that is said of one thing, by its id or name."""
    return await known(desk, lambda knowledge: knowledge.profile(id))


@router.get("/hub")
async def hub(desk: At) -> Thing | None:
    """A profile that takes part in many facts, to start exploring from."""
    return await desk.read(lambda project: project.workshop.best_linked())


@router.get("/neighbours")
async def neighbours(desk: At, id: Name, paging: Paging) -> Page[Neighbour]:
    """The profiles that share facts with one."""
    found = await known(desk, lambda knowledge: knowledge.neighbours(id))
    return Page(tuple(found[paging["offset"] :][: paging["limit"]]), len(found))


@router.get("/facts")
async def facts(desk: At, where: Where, paging: Paging, doubtful_first: bool = False) -> Page[Fact]:
    """What each document says, with its sentence."""
    return await known(desk, lambda knowledge: knowledge.facts(where, doubtful_first=doubtful_first, **paging))


@router.get("/search")
async def search(desk: At, where: Where, paging: Paging, words: Words = "") -> Page[Hit]:
    """Documents, by their words and their facts."""
    return await known(desk, lambda knowledge: knowledge.search(words, where, **paging))


@router.get("/doubts")
async def doubts(desk: At, paging: Paging) -> Page[Doubt]:
    """Pairs that may or may not be one thing."""
    return await known(desk, lambda knowledge: knowledge.doubts(**paging))


@router.get("/changes")
async def changes(desk: At, paging: Paging) -> Page[Difference]:
    """What the last update added, removed and changed."""
    return await known(desk, lambda knowledge: knowledge.diff(**paging))

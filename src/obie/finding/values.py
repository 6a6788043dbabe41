"""What exploring answers with: plain values, each of which leads to its evidence."""

from __future__ import annotations

from dataclasses import dataclass, field

from obie.annotations import Span, Value
from obie.collection.values import Fact, Filter, Thing

FACTS, EVENTS, PASSAGES = "facts", "general events", "passages"
TRENDS = ("mentions", "events", "descriptors", "themes")
PERIODS = ("day", "week", "month", "year")


@dataclass(frozen=True, slots=True)
class Quotation:
    document: str
    date: str | None  # the document's
    sentence: Span
    marks: tuple[Span, ...]  # the words that matter, within the sentence
    fact: str | None = None  # the id of the fact that it is evidence of


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    basis: str  # FACTS, EVENTS or PASSAGES: the first of these that gives it
    fit: float  # from 0 to 1: how much of the question its best evidence bears out
    evidence: tuple[Quotation, ...]  # the best first
    sources: int  # Copies of one story count once.
    profile: str | None = None
    value: Value | None = field(default=None, hash=False)


@dataclass(frozen=True, slots=True)
class Reply:
    question: str
    kind: str | None  # who, what, when, where or how many; None for any other question
    answers: tuple[Answer, ...]  # the best first; none if it does not know
    remark: str  # in a sentence: what the first answer rests on, or why there is none
    passages: tuple[Quotation, ...] = ()  # where there is no answer, the nearest that the documents come


@dataclass(frozen=True, slots=True)
class Watchlist:
    """A fact is wanted if it has one of the entities and is of one of the types. Either may be left out."""

    name: str
    entities: tuple[str, ...]  # names
    types: tuple[str, ...]  # classes, events and relations, by their present names
    author: str
    time: str
    unmatched: tuple[str, ...] = ()  # entities that no document speaks of yet, and types that the ontology has lost


@dataclass(frozen=True, slots=True)
class News:
    watchlist: str
    facts: tuple[Fact, ...]  # in the order in which they became known
    until: int  # for `mark_reported`
    has_more: bool  # Once these are marked, another look gives the rest.


@dataclass(frozen=True, slots=True)
class Topic:
    id: str  # It holds until the topics are made again.
    words: tuple[str, ...]  # the most telling first
    documents: int
    since: str | None
    until: str | None


@dataclass(frozen=True, slots=True)
class Step:
    start: Thing
    end: Thing
    facts: tuple[Fact, ...]  # a few that have both, the surest first


@dataclass(frozen=True, slots=True)
class Paths:
    first: Thing
    second: Thing
    paths: tuple[tuple[Step, ...], ...]  # the shortest first, and of those the one through the least busy profiles
    is_exhaustive: bool  # If not, the search left out the older facts of a busy profile, or some profiles.


@dataclass(frozen=True, slots=True)
class Theme:
    name: str
    words: tuple[str, ...]  # A document has the theme if it has any of these words or phrases.


@dataclass(frozen=True, slots=True)
class Series:
    name: str
    counts: tuple[int, ...]  # one for each period
    total: int  # with those that have no date, only a coarser one, or one outside the periods
    words: str  # `Knowledge.search(words, where)` finds the documents behind it.
    where: Filter


@dataclass(frozen=True, slots=True)
class Trend:
    of: str  # one of TRENDS
    by: str  # one of PERIODS
    unit: str  # what is counted: "sources" or "events"
    periods: tuple[str, ...]  # with no gap: 2025, 2025-03 or 2025-03-14. A week goes by its Monday.
    sources: tuple[int, ...]  # how many the whole collection has in each
    series: tuple[Series, ...]  # the largest first


@dataclass(frozen=True, slots=True)
class Suggestion:
    id: str
    kind: str  # class, event or role
    name: str
    parent: str | None  # the class that it would go under; of a role, its event
    range: str | None  # of a role
    terms: tuple[str, ...]  # the words that would seed it; of a role, the patterns that would become rules
    documents: int  # how many of those that were read have it
    examples: tuple[Quotation, ...]

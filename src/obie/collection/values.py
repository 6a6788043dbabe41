"""What the knowledge base answers with: plain values, each of which leads to its evidence."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Generic, Self, TypeVar

from obie.annotations import Place, Span, Value
from obie.faults import ObieError

T = TypeVar("T")
FACT_KINDS = ("incident", "event", "relation", "attribute", "mention")


@dataclass(frozen=True)
class Page(Generic[T]):
    items: tuple[T, ...]
    total: int
    is_capped: bool = False  # Counting stopped at `total`, and there are more.

    def __iter__(self) -> Iterator[T]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)


@dataclass(frozen=True, slots=True, kw_only=True)
class Filter:
    """What is given must all hold of one fact."""

    type: str | None = None  # a class, event or relation, with all below it
    entity: str | None = None  # a profile's id or name
    role: str | None = None  # with `entity`, the role that it plays; a relation's are "subject" and "object"
    since: str | None = None  # a year, month or day: of the fact or, if it has none, of its document
    until: str | None = None
    place: str | None = None  # a place's id or name. A country or region takes in the places that lie there.
    kind: str | None = None  # one of FACT_KINDS
    realis: str | None = None
    document: str | None = None
    least_confidence: float | None = None


@dataclass(frozen=True, slots=True)
class Thing:
    """The heading of a profile or of an incident."""

    id: str
    name: str  # of an incident, the summary of its fullest report
    type: str | None
    documents: int
    place: Place | None = None

    @property
    def is_incident(self) -> bool:
        return self.id.startswith("i")

    def check_is_profile(self) -> None:
        if self.is_incident:
            raise ObieError(f"{self.id} is an incident, not a profile.")


@dataclass(frozen=True, slots=True)
class Part:
    """What plays a role in a fact."""

    role: str
    name: str  # its profile's name, or else the words of the text
    span: Span
    sentence: Span
    confidence: float
    profile: str | None = None
    value: Value | None = field(default=None, hash=False)


@dataclass(frozen=True, slots=True)
class Fact:
    """What one document says in one place."""

    id: str
    kind: str  # one of FACT_KINDS
    type: str
    text: str  # in a few words
    realis: str
    confidence: float
    date: str | None  # of the event itself, if the text gives one
    parts: tuple[Part, ...]  # A mention has one, whose role is "mention".
    document: str
    document_date: str | None
    source: str  # shared by the copies of one story
    label: str  # its id within the document, as JSON Lines and CSV have it
    span: Span  # the mention, the trigger, or a relation's object
    sentence: Span
    page: int | None
    origin: str
    action: str | None = None  # a general event's verb
    incident: str | None = None  # the id of the merged incident that it reports
    entailed: bool = False
    confirmed: bool = False  # by a person


@dataclass(frozen=True, slots=True)
class Line:
    """One thing that is said of a profile or an incident, with every fact that says it, the latest first."""

    type: str  # the attribute, relation or event; in an incident, the role
    role: str  # what the profile is in it
    text: str  # the value, the other end's name, or the event in words
    facts: tuple[Fact, ...]
    realis: str = "actual"
    profile: str | None = None  # of the other end or the filler
    value: Value | None = field(default=None, hash=False)
    date: str | None = None  # the event's, or else that of its latest document
    conflicting: bool = False  # Another line gives another value where there can be but one, or denies this one.
    superseded: bool = False  # A later document gives another figure.
    sources: int = 1  # Copies of one story are one.


@dataclass(frozen=True, slots=True)
class Profile:
    id: str
    name: str
    type: str | None
    names: tuple[str, ...]  # its others, the commonest first
    documents: int
    place: Place | None
    link: str | None
    attributes: tuple[Line, ...]
    descriptors: tuple[Line, ...]
    relations: tuple[Line, ...]
    events: tuple[Line, ...]  # incidents and events
    timeline: tuple[Line, ...]  # those of the events that have a date, the earliest first
    mentions: tuple[Line, ...]  # one for each way of writing it
    is_whole: bool  # If not, the lines come from its latest facts, and `facts` pages through the rest.


@dataclass(frozen=True, slots=True)
class Incident:
    id: str
    type: str
    summary: str
    date: str | None
    place: Place | None
    realis: str
    confidence: float  # that of its surest report
    slots: tuple[Line, ...]
    reports: tuple[Fact, ...]  # one for each document, the latest first
    sources: int  # Copies of one story are one.


@dataclass(frozen=True, slots=True)
class Neighbour:
    """A profile that shares facts with another."""

    thing: Thing
    type: str  # the relation or event
    role: str  # the neighbour's
    facts: tuple[Fact, ...]


@dataclass(frozen=True, slots=True)
class Hit:
    document: str
    date: str | None
    title: str
    passage: Span  # where most of the words are
    marks: tuple[Span, ...]  # the words, within the passage
    facts: tuple[Fact, ...]  # the first few that pass the filter, if there is one


@dataclass(frozen=True, slots=True)
class Doubt:
    """Two mentions that may or may not be of one thing."""

    id: str
    first: Fact
    second: Fact
    is_merged: bool  # whether they are now in one profile or incident
    reason: str


@dataclass(frozen=True, slots=True)
class Entry:
    """Something that a person said, as the log has it."""

    number: int
    time: str
    author: str
    kind: str
    text: str
    document: str | None
    is_undone: bool = False
    can_be_undone: bool = False


@dataclass(frozen=True, slots=True)
class Disagreement:
    """What several people said about one thing. The last is in force."""

    about: str
    entries: tuple[Entry, ...]


@dataclass(frozen=True, slots=True)
class Difference:
    change: str  # added, removed or changed
    kind: str
    type: str
    before: str | None
    after: str | None
    document: str
    sentence: Span

    @classmethod
    def of(cls, kind: str, type: str, before: str | None, after: str | None, document: str, sentence: Span) -> Self:
        change = "changed" if before and after else "added" if after else "removed"
        return cls(change, kind, type, before, after, document, sentence)

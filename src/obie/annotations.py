"""What is found in a document: plain values that know where they came from."""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

Value = str | Mapping[str, int | float | str]
"""A time or an address in its plain form, or an amount's number, unit and bound."""
_DATE = re.compile(r"(BC)?[\dX]{2,4}(-[-\dA-Z:]+)?")  # as TIMEX3 writes it, from a century to a time of day


def values_agree(one: str, other: str) -> bool:
    """Whether one is the other or, of dates, a finer form of it, as "1970-03-03" is of "1970"."""
    short, long = sorted((one, other), key=len)
    return short == long or (long.startswith(short) and bool(_DATE.fullmatch(short)))


HAPPENED = ("actual", "attempted")
"""The realis of an event that took place, whether or not it succeeded."""


@dataclass(frozen=True, slots=True)
class Zone:
    """A part of a document. Zones may lie inside one another."""

    kind: str  # title, dateline, body, list, table, footnote, quoted, signature, page or speech
    start: int
    end: int
    name: str | None = None  # a page's number, or who speaks or writes


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    text: str
    date: str | None = None  # ISO 8601
    metadata: Mapping[str, Any] = field(default_factory=dict)
    zones: tuple[Zone, ...] = ()

    def zones_at(self, offset: int) -> list[Zone]:
        return [zone for zone in self.zones if zone.start <= offset < zone.end]

    def page_finder(self) -> Callable[[int], int | None]:
        """Gives the page that an offset is on, counted from 1, or None in a document with no pages."""
        pages = sorted((zone.start, int(zone.name or 0)) for zone in self.zones if zone.kind == "page")
        return lambda offset: pages[bisect(pages, offset, 1, key=lambda page: page[0]) - 1][1] if pages else None


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """Offsets count code points into the document's text; `end` is exclusive."""

    start: int
    end: int
    text: str

    def overlaps(self, other: Span) -> bool:
        return self.start < other.end and other.start < self.end

    def contains(self, other: Span) -> bool:
        return self.start <= other.start and other.end <= self.end


@dataclass(frozen=True, slots=True)
class Evidence:
    sentence: Span
    origin: str  # the rule, lexicon entry or model behind the fact, in words


@dataclass(frozen=True, slots=True)
class Mention:
    span: Span
    type: str | None  # None for a pronoun or other phrase that only fills a role
    confidence: float
    evidence: Evidence
    negated: bool = False
    link: str | None = None  # the identifier that a term list or the ontology gives it
    extent: Span | None = None  # the whole phrase, where that is longer
    value: Value | None = field(default=None, hash=False)
    is_pronoun: bool = False
    premises: tuple[Premise, ...] = field(default=(), compare=False)  # of a class that a rule concludes


@dataclass(frozen=True, slots=True)
class Entity:
    """The mentions of one thing in a document."""

    name: str  # empty where only pronouns speak of it
    type: str | None
    mentions: tuple[Mention, ...]
    place: Place | None = None
    classes: tuple[str, ...] = ()  # all that it belongs to, entailed ones included
    entailed: tuple[Mention, ...] = ()  # each class that an if-then rule concludes
    identity: str | None = None  # in the knowledge base, the id of its profile

    @property
    def link(self) -> str | None:
        """That of its mentions, unless they disagree."""
        links = {mention.link for mention in self.mentions if mention.link}
        return links.pop() if len(links) == 1 else None


@dataclass(frozen=True, slots=True)
class Place:
    """Where a place is. What is not known is None."""

    name: str
    kind: str | None  # continent, country, region or town
    country: str | None = None  # ISO 3166-1 alpha-2
    region: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    iri: str | None = None  # at GeoNames

    def may_overlap(self, other: Place) -> bool:
        """Leeds may lie in England, and not in York."""
        if self.kind == other.kind == "town":
            return self == other
        return all(not a or not b or a == b for a, b in ((self.country, other.country), (self.region, other.region)))


@dataclass(frozen=True, slots=True)
class Relation:
    type: str
    subject: Mention
    object: Mention
    confidence: float
    evidence: Evidence
    realis: str = "actual"  # or negated or hypothetical
    premises: tuple[Premise, ...] = field(default=(), compare=False)  # if it is entailed, and not stated

    @property
    def entailed(self) -> bool:
        return bool(self.premises)


@dataclass(frozen=True, slots=True)
class Argument:
    role: str
    filler: Mention
    confidence: float
    evidence: Evidence


@dataclass(frozen=True, slots=True)
class Event:
    type: str
    trigger: Span
    arguments: tuple[Argument, ...]
    realis: str  # actual, negated, hypothetical, attempted or generic
    confidence: float
    evidence: Evidence
    source: Mention | None = None  # who says so
    action: str | None = None  # of a general event: the verb, or the one that its synonyms share


@dataclass(frozen=True, slots=True)
class Filler:
    role: str
    names: tuple[str, ...]  # the best first
    span: Span  # of the mention that the evidence is about
    confidence: float
    evidence: Evidence
    value: Value | None = field(default=None, hash=False)
    place: Place | None = None


@dataclass(frozen=True, slots=True)
class Template:
    """One incident, merged over its document."""

    type: str
    fillers: tuple[Filler, ...]
    confidence: float
    evidence: Evidence
    realis: str = "actual"
    triggers: tuple[Span, ...] = ()  # of the events that tell of it
    date: str | None = None
    summary: str = ""  # in one sentence
    identity: str | None = None  # in the knowledge base, the id of the incident across documents

    @property
    def slots(self) -> dict[str, list[list[str]]]:
        roles = dict.fromkeys(filler.role for filler in self.fillers)
        return {role: [list(filler.names) for filler in self.fillers if filler.role == role] for role in roles}


@dataclass(frozen=True, slots=True)
class Time:
    span: Span
    type: str  # DATE, TIME, DURATION or SET
    confidence: float
    evidence: Evidence
    value: str | None = None  # as TIMEX3 writes it
    mod: str | None = None


Premise = Mention | Relation | Event


@dataclass(frozen=True, slots=True)
class Contradiction:
    """Facts that cannot all be true."""

    reason: str
    facts: tuple[Premise, ...]


@dataclass(frozen=True)
class Annotations:
    document: Document
    mentions: tuple[Mention, ...] = ()
    entities: tuple[Entity, ...] = ()
    relations: tuple[Relation, ...] = ()
    events: tuple[Event, ...] = ()
    templates: tuple[Template, ...] = ()
    times: tuple[Time, ...] = ()
    contradictions: tuple[Contradiction, ...] = ()
    domains: tuple[str, ...] = ()  # those of the project's several that the document went to

    def entity_of(self, mention: Mention) -> Entity | None:
        return self.entity_at(mention.span)

    def entity_at(self, span: Span) -> Entity | None:
        return self._owners.get(span)

    def name_of(self, mention: Mention) -> str:
        """The name of what a mention refers to: "Ann Lee" for "she"."""
        entity = self.entity_of(mention)
        is_known = entity and entity.name and (entity.type or mention.is_pronoun)
        return entity.name if entity and is_known else " ".join((mention.extent or mention.span).text.split())

    @cached_property
    def _owners(self) -> dict[Span, Entity]:
        return {mention.span: entity for entity in self.entities for mention in entity.mentions}

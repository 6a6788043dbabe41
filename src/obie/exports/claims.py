"""A document's annotations as claims about nodes. Documents share the nodes of profiles and of merged incidents."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple
from urllib.parse import quote

from obie.annotations import (
    HAPPENED,
    Annotations,
    Argument,
    Entity,
    Event,
    Filler,
    Mention,
    Place,
    Relation,
    Span,
    Template,
    Value,
)
from obie.collection.values import Thing
from obie.exports.body import Body
from obie.exports.incidents import NUMERIC
from obie.extraction.variants import name_words
from obie.ontology import Ontology
from obie.ontology.graph import OBIE
from obie.store.database import digest_of

Finding = Mention | Relation | Event | Argument | Template | Filler
CLASS, LINK, VALUE = "class", "link", "value"


@dataclass(frozen=True, slots=True)
class Node:
    """Its id is that of a profile or merged incident, or else comes from its document and its place there."""

    space: str  # profile, incident or document
    id: str
    kind: str  # entity, incident, event or document
    name: str
    type: str | None = None
    realis: str = "actual"
    date: str | None = None
    place: Place | None = None
    link: str | None = None
    action: str | None = None
    sources: int | None = None  # of a merged incident. The copies of one story count once.

    @property
    def iri(self) -> str:
        return f"{OBIE}{self.space}:{self.id}"


@dataclass(frozen=True, slots=True)
class Claim:
    """What one place in a document says: that the subject is of a class, has a link to the object, or has a value."""

    kind: str  # CLASS, LINK or VALUE
    subject: Node
    term: str
    realis: str
    finding: Finding
    span: Span
    object: Node | None = None
    value: Value | None = field(default=None, hash=False)
    superseded: bool = False
    speaker: Node | None = None

    @property
    def text(self) -> str:
        """A time's or an address's plain form, or else the words."""
        return self.value if isinstance(self.value, str) else self.span.text

    @property
    def fact(self) -> str:
        """Shared by all claims that say the same, in whichever document."""
        told = self.object.iri if self.object else "" if self.kind == CLASS else _plain(self.value or self.text)
        return digest_of(self.subject.iri, self.kind, self.term, told, self.realis)[:20]


class Claims(NamedTuple):
    found: Annotations
    document: Node
    claims: list[Claim]


class _Merged(NamedTuple):
    node: Node
    superseded: list[tuple[str, Value | None]]


def claims_in(body: Body) -> Iterator[Claims]:
    knowledge = body.knowledge
    profiles = {thing.id: thing for thing in knowledge.profiles(limit=1 << 32)} if knowledge else {}

    @lru_cache(4096)
    def merged(identity: str) -> _Merged | None:
        if not knowledge:
            return None
        whole = knowledge.incident(identity)
        heading = whole.summary, whole.type, whole.realis, whole.date, whole.place
        node = Node("incident", identity, "incident", *heading, sources=whole.sources)
        return _Merged(node, [(line.type, line.value) for line in whole.slots if line.superseded])

    for found in body.documents:
        reading = _Reading(found, body.ontology, profiles, merged)
        claims = [*reading.incidents(), *reading.events(), *reading.relations(), *reading.entities()]
        yield Claims(found, reading.document, claims)


def _plain(value: Value) -> str:
    if isinstance(value, str):
        return " ".join(value.casefold().split())
    return repr(sorted((key, part if isinstance(part, str) else float(part)) for key, part in value.items()))


class _Reading:
    def __init__(
        self,
        found: Annotations,
        ontology: Ontology,
        profiles: Mapping[str, Thing],
        merged: Callable[[str], _Merged | None],
    ) -> None:
        self.found, self.ontology, self.profiles = found, ontology, profiles
        # Two inputs may have one id, and a stored document may be replaced.
        id_ = f"{quote(found.document.id, safe='')}:{digest_of(found.document.text)[:12]}"
        self.document = Node("document", id_, "document", found.document.id, date=found.document.date)
        self.nodes: dict[Span, Node] = {}  # by first mention
        self.names = {filler.span: filler.names[0] for template in found.templates for filler in template.fillers}
        self.wholes = [
            (t, (t.identity and merged(t.identity)) or _Merged(self.unmerged(t), [])) for t in found.templates
        ]
        self.reports = list(self.reporting())
        self.triggered = {event.trigger: node for event, node, _ in reversed(self.reports)}

    def local(self, name: str) -> str:
        return f"{self.document.id}:{name}"

    def first(self, span: Span) -> Span:
        return entity.mentions[0].span if (entity := self.found.entity_at(span)) else span

    def thing(self, span: Span) -> Node:
        if (first := self.first(span)) not in self.nodes:
            entity = self.found.entity_at(span) or Entity("", None, ())
            typed = [mention for mention in entity.mentions if mention.type]
            realis = "negated" if typed and all(mention.negated for mention in typed) else "actual"
            name = entity.name or self.names.get(span) or " ".join(first.text.split())
            id_ = self.local(f"e{first.start}-{first.end}")
            node = Node("document", id_, "entity", name, entity.type, realis, place=entity.place, link=entity.link)
            if entity.identity:
                node = replace(node, space="profile", id=entity.identity)
            if profile := self.profiles.get(entity.identity or ""):
                node = replace(node, name=profile.name, type=profile.type, place=profile.place)
            self.nodes[first] = node
        return self.nodes[first]

    @cached_property
    def shared_fillers(self) -> dict[Span, Node]:
        """A filler with no profile, such as "the depot", is one thing in all the reports of its incident."""
        alike: dict[str, set[Span]] = {}
        for template in self.found.templates:
            for filler in template.fillers if template.identity else ():
                if (node := self.thing(filler.span)).space == "document":
                    key = digest_of(filler.role, *name_words([node.name])[-1:])[:12]
                    alike.setdefault(f"{template.identity}:{key}", set()).add(self.first(filler.span))
        sole = ((id_, spans.pop()) for id_, spans in alike.items() if len(spans) == 1)
        return {first: replace(self.nodes[first], space="incident", id=id_) for id_, first in sole}

    def node_at(self, span: Span) -> Node:
        return self.shared_fillers.get(self.first(span)) or self.thing(span)

    def link(self, subject: Node, term: str, realis: str, finding: Finding, span: Span, value: Value | None) -> Claim:
        if datatype := self.ontology.properties[term].datatype:
            if datatype in NUMERIC and not value and re.fullmatch("[0-9]{1,15}", span.text):
                value = {"number": int(span.text)}  # A bare number, such as an age, is no amount.
            return Claim(VALUE, subject, term, realis, finding, span, value=value)
        is_event = span in self.triggered and any(map(self.ontology.is_event, self.ontology.properties[term].range))
        return Claim(
            LINK, subject, term, realis, finding, span, self.triggered[span] if is_event else self.node_at(span)
        )

    def entities(self) -> Iterator[Claim]:
        for entity in (entity for entity in self.found.entities if entity.type):
            node, mentions = self.node_at(entity.mentions[0].span), (*entity.mentions, *entity.entailed)
            classed = [(mention.type, mention) for mention in mentions if mention.type]
            if entity.type and all(name != entity.type for name, _ in classed):  # as the gazetteer has it
                classed.append((entity.type, entity.mentions[0]))
            for name, m in classed:
                yield Claim(CLASS, node, name, "negated" if m.negated else "actual", m, m.span, value=m.value)

    def relations(self) -> Iterator[Claim]:
        for r in self.found.relations:
            claim = self.link(self.node_at(r.subject.span), r.type, r.realis, r, r.object.span, r.object.value)
            if claim.object and self.ontology.properties[r.type].symmetric and claim.object.iri < claim.subject.iri:
                claim = replace(claim, subject=claim.object, object=claim.subject)
            yield claim

    def incidents(self) -> Iterator[Claim]:
        for t, (node, superseded) in self.wholes:
            yield Claim(CLASS, node, t.type, t.realis, t, t.triggers[0] if t.triggers else t.evidence.sentence)
            for f in t.fillers:
                claim = self.link(node, f.role, t.realis, f, f.span, f.value)
                yield replace(claim, superseded=bool(f.value) and (f.role, f.value) in superseded)

    def events(self) -> Iterator[Claim]:
        for e, node, reported in self.reports:
            speaker, said = self.node_at(e.source.span) if e.source else None, reported or e
            yield Claim(CLASS, node, said.type, said.realis, e, e.trigger, speaker=speaker)
            for a in () if reported else e.arguments:
                yield self.link(node, a.role, e.realis, a, a.filler.span, a.filler.value)

    def reporting(self) -> Iterator[tuple[Event, Node, Template | None]]:
        """An event that reports an incident is evidence of it, and no second node."""
        told: dict[Span, list[tuple[Template, Node]]] = {}
        for t, merged in self.wholes:
            for trigger in t.triggers:
                told.setdefault(trigger, []).append((t, merged.node))
        for e in self.found.events:
            alike = [(t, n) for t, n in told.get(e.trigger, ()) if self.ontology.on_one_line(t.type, e.type)]
            if e.realis in HAPPENED and alike:
                yield from ((e, node, t) for t, node in alike)
            else:
                id_ = self.local(f"v{_content(e.type, e.trigger, [(a.role, a.filler.span) for a in e.arguments])}")
                yield e, Node("document", id_, "event", e.trigger.text, e.type, e.realis, action=e.action), None

    def unmerged(self, t: Template) -> Node:
        content = _content(t.type, (t.triggers or (t.evidence.sentence,))[0], [(f.role, f.span) for f in t.fillers])
        space, id_ = ("incident", t.identity) if t.identity else ("document", self.local(f"i{content}"))
        return Node(space, id_, "incident", t.summary, t.type, t.realis, t.date)


def _content(type_: str, span: Span, roles: list[tuple[str, Span]]) -> str:
    """A number in a list would pass to another event whenever the domain finds one more."""
    return digest_of(*(f"{name} {at.start} {at.end}" for name, at in [(type_, span), *sorted(roles)]))[:12]

"""Leaves out of a document's annotations the facts that fall below an audit's thresholds."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Protocol, TypeVar

from obie.annotations import Annotations, Entity, Event, Mention, Premise, Relation
from obie.extraction.summaries import summarise
from obie.ontology import Ontology


class _Scored(Protocol):
    @property
    def confidence(self) -> float: ...


_Part = TypeVar("_Part", bound=_Scored)
_KINDS = {Mention: "mention", Relation: "relation", Event: "event"}


def sifted(found: Annotations, least: Mapping[str, float], ontology: Ontology) -> Annotations:
    """A kind that `least` lacks goes altogether, as do times and entailed facts, which no audit measures.

    A mention that falls short stays, without its class, where a fact that is kept has it as an end or a filler.
    """

    def sure(kind: str, facts: Iterable[_Part]) -> tuple[_Part, ...]:
        return tuple(fact for fact in facts if fact.confidence >= least.get(kind, math.inf))

    def is_kept(fact: Premise) -> bool:
        return bool(sure(_KINDS[type(fact)], [fact])) and (isinstance(fact, Event) or not fact.premises)

    def end(mention: Mention) -> Mention:
        return mentions.setdefault(mention, replace(mention, type=None, premises=()))

    def entity(old: Entity) -> Entity:
        own = tuple(mentions[mention] for mention in old.mentions if mention in mentions)
        is_typed = any(mention.type for mention in own)
        return replace(old, mentions=own, entailed=(), **{} if is_typed else {"type": None, "classes": ()})  # type: ignore[arg-type]

    mentions = {mention: mention for mention in found.mentions if mention.type and is_kept(mention)}
    relations = tuple(replace(r, subject=end(r.subject), object=end(r.object)) for r in found.relations if is_kept(r))
    events = tuple(
        replace(
            event,
            arguments=tuple(replace(role, filler=end(role.filler)) for role in sure("role", event.arguments)),
            source=event.source and end(event.source),
        )
        for event in filter(is_kept, found.events)
    )
    templates = (replace(t, fillers=sure("filler", t.fillers)) for t in sure("incident", found.templates))
    return replace(
        found,
        mentions=tuple(mentions[mention] for mention in found.mentions if mention in mentions),
        entities=tuple(own for own in map(entity, found.entities) if own.mentions),
        relations=relations,
        events=events,
        templates=tuple(replace(t, summary=summarise(t, ontology)) for t in templates),
        times=(),
        contradictions=(),
    )

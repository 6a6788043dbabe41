"""What counts as a match between a label and an extracted fact, in each layer."""

from __future__ import annotations

import re
import string
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

from scipy.optimize import linear_sum_assignment
from scipy.sparse import lil_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from obie.annotations import Annotations, Span, Template
from obie.documents.labels import Labels, Slots, SpanLabel, TemplateLabel


@dataclass(frozen=True, slots=True)
class Item:
    """A fact, labelled or extracted. Two match if they have one type and share a key."""

    type: str
    keys: frozenset[Hashable]
    text: str
    start: int | None = None
    confidence: float = field(default=1, compare=False)


_Comparison = tuple[list[Item], list[Item]]


def layers(labels: Labels, found: Annotations) -> Iterator[tuple[str, str, list[_Comparison]]]:
    """Each layer's name, the labels' key that it comes from, and what to compare."""

    def items(*facts: tuple[str | None, SpanLabel | Span | None, Hashable, float]) -> list[Item]:
        looked_at = labels.labelled
        return list(
            dict.fromkeys(
                Item(
                    type_,
                    frozenset([(span.start, span.end, key)]),
                    labels.text[span.start : span.end],
                    span.start,
                    sure,
                )
                for type_, span, key, sure in facts
                if type_ and span and (looked_at is None or any(s.start <= span.start < s.end for s in looked_at))
            )
        )

    if labels.mentions is not None:
        sides = (
            items(*((m.type, m, None, 1) for m in labels.mentions)),
            items(*((m.type, m.span, None, m.confidence) for m in found.mentions)),
        )
        yield "mentions", "mentions", [sides]
    if labels.entities is not None:
        yield "coreference", "entities", [_links(labels, found)]
    if labels.relations is not None:
        yield "relations", "relations", [_relations(labels, found)]
    if (events := labels.events) is not None:
        sides = (
            items(*((e.type, e.trigger, None, 1) for e in events)),
            items(*((e.type, e.trigger, None, e.confidence) for e in found.events)),
        )
        yield "triggers", "events", [sides]
        expected = items(*((e.type, e.trigger, e.realis == "actual", 1) for e in events if e.realis))
        yield (
            "realis",
            "events",
            [(expected, items(*((e.type, e.trigger, e.realis == "actual", e.confidence) for e in found.events)))],
        )
        ends = labels.ends()

        def nearest(filler: str, trigger: SpanLabel | None) -> SpanLabel | None:
            return min(
                ends[filler], key=lambda m: (abs(m.start - (trigger.start if trigger else 0)), m.start), default=None
            )

        expected = items(*((a.role, nearest(a.filler, e.trigger), e.type, 1) for e in events for a in e.arguments))
        yield (
            "arguments",
            "events",
            [
                (
                    expected,
                    items(*((a.role, a.filler.span, e.type, a.confidence) for e in found.events for a in e.arguments)),
                )
            ],
        )
    if (fillers := labels.fillers()) is not None:
        pooled = {item.keys: item for template in found.templates for item in _predicted(template)[1:]}
        yield (
            "role_fillers",
            "templates" if labels.role_fillers is None else "role_fillers",
            [(_fillers(fillers), list(pooled.values()))],
        )
    if labels.templates is not None:
        yield "templates", "templates", list(_templates(labels.templates, found.templates))
    if labels.times is not None:
        yield (
            "times",
            "times",
            [
                (
                    items(*((t.type, t, None, 1) for t in labels.times)),
                    items(*((t.type, t.span, None, t.confidence) for t in found.times)),
                )
            ],
        )


def _relations(labels: Labels, found: Annotations) -> _Comparison:
    """An end is right if it is a mention, with the right span and class, of the labelled end."""
    ends, expected = labels.ends(), []
    for r in (r for r in labels.relations or () if not r.entailed and ends[r.subject] and ends[r.object]):
        keys = frozenset(
            (s.start, s.end, s.type, o.start, o.end, o.type) for s in ends[r.subject] for o in ends[r.object]
        )
        subject, object_ = ends[r.subject][0], ends[r.object][0]
        text = " → ".join(labels.text[end.start : end.end] for end in (subject, object_))
        expected.append(Item(r.type, keys, text, subject.start))
    owners = {(m.start, m.end, m.type): e.id for e in labels.entities or () for m in ends[e.id]}
    predicted = {}
    for relation in sorted((r for r in found.relations if not r.entailed), key=lambda r: r.confidence):
        one, other = ((end.span.start, end.span.end, end.type) for end in (relation.subject, relation.object))
        text = f"{relation.subject.span.text} → {relation.object.span.text}"
        # Saying the same of two entities twice is one answer.
        predicted[relation.type, owners.get(one, one), owners.get(other, other)] = Item(
            relation.type, frozenset([one + other]), text, one[0], relation.confidence
        )
    return expected, list(predicted.values())


def _links(labels: Labels, found: Annotations) -> _Comparison:
    """Each pair of mentions that are one thing."""

    def pairs(chain: Sequence[SpanLabel | Span]) -> Iterator[Item]:
        for one, other in combinations(sorted((span.start, span.end) for span in chain), 2):
            yield Item(
                "link", frozenset([one + other]), f"{labels.text[slice(*one)]} = {labels.text[slice(*other)]}", one[0]
            )

    ends = labels.ends()
    expected = [item for entity in labels.entities or () for item in pairs(ends[entity.id])]
    return expected, [item for entity in found.entities for item in pairs([m.span for m in entity.mentions])]


def _templates(labelled: Sequence[TemplateLabel], found: Sequence[Template]) -> Iterator[_Comparison]:
    """Templates are paired one to one. The type counts as one more slot, and must be right for the others to count."""
    expected = [[Item("(type)", frozenset((t.type, *t.also)), t.type), *_fillers(t.slots)] for t in labelled]
    predicted = list(map(_predicted, found))
    gains = [[len(matched(e, p)[0]) if e[0].keys & p[0].keys else 0 for p in predicted] for e in expected]
    rows, columns = linear_sum_assignment(gains, maximize=True) if expected and predicted else ((), ())
    pairs = {row: column for row, column in zip(rows, columns, strict=True) if gains[row][column]}
    yield from ((expected[e], predicted[p]) for e, p in pairs.items())
    yield from ((items, []) for number, items in enumerate(expected) if number not in pairs)
    yield from (([], items) for number, items in enumerate(predicted) if number not in pairs.values())


def _predicted(template: Template) -> list[Item]:
    """A filler answers with its first name."""
    fillers = (replace(_fillers({f.role: [[f.names[0]]]})[0], confidence=f.confidence) for f in template.fillers)
    return [Item("(type)", frozenset([template.type]), template.type, None, template.confidence), *fillers]


def _fillers(slots: Slots) -> list[Item]:
    def plain(name: str) -> str:
        return " ".join(
            re.sub(r"\b(the|an?)\b", "", re.sub(f"[{re.escape(string.punctuation)}]", "", name.lower())).split()
        )

    return [
        Item(role, frozenset((role, plain(name)) for name in names), names[0])
        for role, fillers in slots.items()
        for names in fillers
    ]


def matched(expected: Sequence[Item], predicted: Sequence[Item]) -> tuple[set[int], set[int]]:
    """The most items of each side that can be paired."""
    holders = defaultdict(list)
    for number, item in enumerate(predicted):
        for key in item.keys:
            holders[item.type, key].append(number)
    graph = lil_array((len(expected), len(predicted)))
    for number, item in enumerate(expected):
        for other in (other for key in item.keys for other in holders.get((item.type, key), ())):
            graph[number, other] = 1
    partners = maximum_bipartite_matching(graph.tocsr(), perm_type="column").tolist()
    return {number for number, partner in enumerate(partners) if partner >= 0}, set(partners) - {-1}

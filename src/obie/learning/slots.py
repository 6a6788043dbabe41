"""Learns the second look at fillers, from what the first look gives on documents that it did not learn from."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from obie.domain.linear import Linear
from obie.domain.network import Floats
from obie.extraction.naming import Choice, best_named, name_measures
from obie.extraction.slots import SHARING, SURENESS, TYPING, Slots
from obie.language.parse import Tokens
from obie.learning.lessons import Lesson
from obie.learning.linear import fit_held_out, fit_linear

FEWEST_FILLERS, _FEWEST_NAMES = 200, 1000
_MOST_PAIRED = 40  # fillers of a section


@dataclass(frozen=True, slots=True)
class Chosen:
    """A lesson's candidates, and the first look's beliefs and choices."""

    lesson: Lesson
    spans: Sequence[Tokens]
    beliefs: Floats
    choices: Sequence[Choice]
    labelled: Mapping[Tokens, Collection[str]]  # the roles of each place that spells a filler

    @property
    def is_fair(self) -> bool:
        """Whether its errors are like those on a new document, and can all be told."""
        return not self.lesson.is_memorised and not self.lesson.labels.partial


@dataclass(frozen=True, slots=True)
class Looked:
    lesson: Lesson
    slots: Slots
    relevance: float
    right: Sequence[bool]  # Each labelled filler counts once.
    incidents: Sequence[set[int]]  # the numbers of the labelled templates that each is in


def learn_naming(chosen: Sequence[Chosen], roles: Sequence[str]) -> tuple[Linear, list[Chosen]] | None:
    """Learns from the choices with both right and wrong names. Also returns all the choices, named as if held out."""
    right, weights, units = [], [], []
    for number, each in enumerate(chosen):
        for choice in each.choices:
            own = [roles[choice.label] in each.labelled.get(place, ()) for place in choice.places(each.spans)]
            right += own
            weights += [(each.is_fair and len(set(own)) > 1) / len(own) ** 0.5] * len(own)
            units += [number] * len(own)
    if np.count_nonzero(weights) < _FEWEST_NAMES:
        return None
    measures = [name_measures(e.lesson.parse, e.spans, e.beliefs, e.choices) for e in chosen if e.choices]
    shares = np.eye(2, dtype=np.float32)[np.array(right, int)] * np.array(weights, np.float32)[:, None]
    naming, scores = fit_held_out(np.concatenate(measures), shares, np.array(units))
    by_lesson = np.split(scores[:, 1], np.searchsorted(units, range(1, len(chosen))))
    return naming, [
        replace(each, choices=best_named(each.choices, own)) if each.choices else each
        for each, own in zip(chosen, by_lesson, strict=True)
    ]


def learn_second_look(looked: Sequence[Looked], types: Sequence[str]) -> tuple[dict[str, Linear], Floats]:
    """Also returns each filler's new probability, as it would be had its document not been learned from."""
    sizes = [len(each.right) for each in looked]
    units, bounds = np.repeat(np.arange(len(looked)), sizes), np.cumsum(sizes)[:-1]
    right = np.eye(2, dtype=np.float32)[np.concatenate([each.right for each in looked]).astype(int)]
    measures = np.concatenate([each.slots.sureness_measures(each.relevance) for each in looked])
    sureness, chances = fit_held_out(measures, right, units)
    models, slots = {SURENESS: sureness}, [each.slots for each in looked]
    if len(types) > 1:
        shares = np.array([_type_shares(each, own, types) for each in looked for own in each.incidents], np.float32)
        numbers, bags = zip(*(own.typing_measures() for own in slots), strict=True)
        models[TYPING], typed = fit_held_out(
            np.concatenate(numbers), shares, units, [b for own in bags for b in own], 1.7
        )
        slots = [replace(own, types=new) for own, new in zip(slots, np.split(typed, bounds), strict=True)]
    rows, together = [], []
    for each, own, new in zip(looked, slots, np.split(chances[:, 1], bounds), strict=True):
        known = [number for number, incidents in enumerate(each.incidents) if incidents][:_MOST_PAIRED]
        if pairs := list(combinations(known, 2)):
            rows.append(replace(own, chances=new).sharing_measures(pairs))
            together += [bool(each.incidents[a] & each.incidents[b]) for a, b in pairs]
    if rows:
        models[SHARING] = fit_linear(np.concatenate(rows), np.eye(2, dtype=np.float32)[np.array(together, int)])
    return models, chances[:, 1]


def _type_shares(looked: Looked, incidents: set[int], types: Sequence[str]) -> list[float]:
    own = [template.type for number, template in enumerate(looked.lesson.labels.templates or ()) if number in incidents]
    return [own.count(type_) / max(len(own), 1) for type_ in types]

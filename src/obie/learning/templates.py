"""Learns from templates, which hold strings and no spans: every place where a filler's string occurs is an example."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from obie.documents.labels import Labels
from obie.domain.committee import Committee
from obie.domain.learned import FILLER, FILLER_INCIDENT, INCIDENT, Words
from obie.domain.network import Floats
from obie.extraction.candidates import (
    accepted_candidates,
    filler_candidates,
    filler_spans,
    known_terms,
    section_candidates,
)
from obie.extraction.fillers import choose_fillers
from obie.language.parse import Tokens
from obie.learning.committees import Examples, fit_committee, label_set
from obie.learning.descent import Recipe
from obie.learning.lessons import Course, Lesson

_FILLERS, _INCIDENTS = Recipe(epochs=10), Recipe(units=64, epochs=20)
_THRESHOLDS = np.arange(0.15, 0.61, 0.025)
_FEW_FILLERS = 50


def learn_templates(course: Course, aliases: Mapping[Words, Sequence[Words]]) -> dict[str, Committee]:
    committees, relevance = {}, {}
    lessons = [lesson for lesson in course.lessons if lesson.labels.is_complete("templates") or lesson.labels.templates]
    types = label_set(name for lesson in lessons for name in _types(lesson.labels))
    parts = [
        Examples(lesson, section_candidates(lesson.features, types), [0], [_types(lesson.labels)]) for lesson in lessons
    ]
    if fitted := fit_committee(course, types, parts, _INCIDENTS):
        committees[INCIDENT] = fitted[0]
        relevance = {
            lesson.first_row: float(1 - beliefs[0, 0]) for lesson, beliefs in zip(lessons, fitted[1], strict=True)
        }
    if len(types) > 2 and (
        fitted := fit_committee(course, types, (_type_examples(lesson, types) for lesson in lessons), _FILLERS)
    ):
        committees[FILLER_INCIDENT] = fitted[0]
    if committee := _learn_fillers(course, relevance, aliases):
        committees[FILLER] = committee
    return committees


def filler_places(lesson: Lesson) -> dict[Tokens, set[str]]:
    """The roles of each run of tokens that spells a filler."""
    roles = defaultdict(set)
    for slots in (lesson.labels.fillers() or {}, *(template.slots for template in lesson.labels.templates or ())):
        for role, fillers in slots.items():
            for tokens in lesson.places_of(name for filler in fillers for name in filler):
                roles[tokens].add(role)
    return dict(roles)


def incident_places(lesson: Lesson) -> dict[Tokens, set[str]]:
    """The types of the incidents that each filler belongs to."""
    types: dict[Tokens, set[str]] = defaultdict(set)
    for template in lesson.labels.templates or ():
        for tokens in lesson.places_of(
            name for fillers in template.slots.values() for filler in fillers for name in filler
        ):
            types[tokens].update((template.type, *template.also))
    return dict(types)


def telling_roles(documents: Iterable[Labels]) -> tuple[str, ...]:
    """The roles whose two fillers, in one document, are far more often of two incidents than of one."""
    lead: Counter[str] = Counter()
    for templates in (labels.templates or [] for labels in documents):
        for template in templates:
            lead.subtract({role: 2 * (len(fillers) - 1) for role, fillers in template.slots.items()})
        for one, other in combinations(templates, 2):
            for role in one.slots.keys() & other.slots.keys() if one.type == other.type else ():
                lead[role] += not any(set(a) & set(b) for a in one.slots[role] for b in other.slots[role])
    return tuple(sorted(+lead))


def _types(labels: Labels) -> set[str]:
    return {name for template in labels.templates or () for name in (template.type, *template.also)}


def _type_examples(lesson: Lesson, types: Sequence[str]) -> Examples:
    places = incident_places(lesson)
    candidates = accepted_candidates(lesson.features.fillers(list(places)), types)
    return Examples(lesson, candidates, [first for first, _ in places], list(places.values()))


def _learn_fillers(
    course: Course, relevance: Mapping[int, float], aliases: Mapping[Words, Sequence[Words]]
) -> Committee | None:
    lessons = [lesson for lesson in course.lessons if lesson.labels.fillers() is not None]
    places = [filler_places(lesson) for lesson in lessons]
    roles = label_set(role for found in places for names in found.values() for role in names)
    units_of_term = defaultdict(set)
    for lesson, found in zip(lessons, places, strict=True):
        for tokens in found:
            units_of_term[lesson.parse.term(tokens)].add(int(lesson.units[tokens[0]]))
    parts, keys = [], []
    for lesson, found in zip(lessons, places, strict=True):
        parse, is_complete = lesson.parse, not {"templates", "role_fillers"} & set(lesson.labels.partial)
        known = (t for t in known_terms(parse, units_of_term) if units_of_term[parse.term(t)] - {lesson.units[t[0]]})
        spans = sorted({t for t in (*filler_spans(parse), *known) if t in found or (is_complete and lesson.seen[t[0]])})
        candidates = filler_candidates(lesson.features, spans, roles, relevance.get(lesson.first_row, 0.5))
        parts.append(Examples(lesson, candidates, [first for first, _ in spans], [found.get(t, ()) for t in spans]))
        keys.append(spans)
    fitted = fit_committee(course, roles, parts, _FILLERS, by_group=True)
    return fitted and replace(
        fitted[0], threshold=_threshold(zip(lessons, keys, fitted[1], strict=True), roles, aliases)
    )


def _threshold(
    held_out: Iterable[tuple[Lesson, Sequence[Tokens], Floats]],
    roles: Sequence[str],
    aliases: Mapping[Words, Sequence[Words]],
) -> float:
    """The one with the best F1, where each labelled filler can be found once."""
    outcomes, expected = [], 0
    for lesson, spans, beliefs in (each for each in held_out if not each[0].is_memorised):
        slots = lesson.labels.fillers() or {}
        unfound = [(role, lesson.places_of(filler)) for role, fillers in slots.items() for filler in fillers]
        expected += len(unfound)
        for choice in choose_fillers(lesson.features.analysis, spans, beliefs, _THRESHOLDS[0], aliases):
            hit = next((f for f in unfound if f[0] == roles[choice.label] and spans[choice.row] in f[1]), None)
            outcomes.append((choice.confidence, bool(hit)))
            if hit:
                unfound.remove(hit)
    if expected < _FEW_FILLERS or not outcomes:
        return 0.5
    confidences, right = np.array(outcomes).T
    scores = [
        2 * right[confidences >= level].sum() / (expected + (confidences >= level).sum()) for level in _THRESHOLDS
    ]
    return float(_THRESHOLDS[np.convolve(scores, [1, 1, 1], "same").argmax()])

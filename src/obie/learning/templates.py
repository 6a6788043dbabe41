"""Learns from templates, which hold strings and no spans: every place where a filler's string occurs is an example."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from obie.documents.labels import Labels
from obie.domain.aliases import Words
from obie.domain.committee import Committee
from obie.domain.learned import FILLER, FILLER_INCIDENT, INCIDENT
from obie.domain.linear import Linear
from obie.domain.network import Floats
from obie.extraction.candidates import (
    accepted_candidates,
    filler_candidates,
    filler_spans,
    section_candidates,
)
from obie.extraction.fillers import MOST_FILLERS, choose_fillers, slots_of
from obie.extraction.naming import NAMING
from obie.extraction.slots import FAINTEST
from obie.language.parse import Tokens
from obie.learning.committees import Examples, best_threshold, fit_committee, label_set
from obie.learning.descent import Recipe
from obie.learning.lessons import Course, Lesson, terms_of_others
from obie.learning.slots import FEWEST_FILLERS, Chosen, Looked, learn_naming, learn_second_look

_FILLERS, _TYPES, _INCIDENTS = Recipe(epochs=10, dropout=0.25), Recipe(units=96, epochs=6), Recipe(units=64, epochs=20)
_BOLDNESS = 0.8  # Held-out chances are one network's. The mean of four is right more often than it says.


def learn_templates(
    course: Course, aliases: Mapping[Words, Sequence[Words]]
) -> tuple[dict[str, Committee], dict[str, Linear]]:
    """The committees, and the second look at what they give."""
    committees, relevance = {}, {}
    lessons = [lesson for lesson in course.lessons if lesson.labels.is_complete("templates") or lesson.labels.templates]
    types = label_set(name for lesson in lessons for name in _types(lesson.labels))
    parts = [Examples(each, section_candidates(each.features, types), [0], [_types(each.labels)]) for each in lessons]
    if fitted := fit_committee(course, types, parts, _INCIDENTS):
        committees[INCIDENT] = fitted[0]
        relevance = {each.first_row: float(1 - beliefs[0, 0]) for each, beliefs in zip(lessons, fitted[1], strict=True)}
    if not (first_look := _learn_fillers(course, relevance, aliases)):
        return committees, {}
    fillers, chosen = first_look
    second_look: dict[str, Linear] = {}
    if naming := learn_naming(chosen, fillers.labels):
        second_look[NAMING], chosen = naming
    typed = {each.lesson.first_row: np.ones((len(each.choices), 1), np.float32) for each in chosen}
    parts = [_type_examples(each.lesson, [each.spans[own.row] for own in each.choices], types) for each in chosen]
    if len(types) > 2 and (fitted := fit_committee(course, types, parts, _TYPES)):
        committees[FILLER_INCIDENT] = fitted[0]
        typed = {
            each.lesson.first_row: beliefs[: len(each.choices), 1:]
            for each, beliefs in zip(chosen, fitted[1], strict=True)
        }
    fair = [each for each in chosen if each.is_fair]
    looked = [_looked(each, typed[each.lesson.first_row], fillers.labels, relevance) for each in fair if each.choices]
    expected = sum(len(own) for each in fair for own in (each.lesson.labels.fillers() or {}).values())
    chances = np.array([chance for each in looked for chance in each.slots.chances])
    if sum(sum(each.right) for each in looked) >= FEWEST_FILLERS:
        models, chances = learn_second_look(looked, types[1:])
        second_look |= models
    right = np.array([is_right for each in looked for is_right in each.right])
    threshold = best_threshold(chances, right, expected, share=_BOLDNESS, least=0.15)
    return committees | {FILLER: replace(fillers, threshold=threshold)}, second_look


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


def _type_examples(lesson: Lesson, chosen: Sequence[Tokens], types: Sequence[str]) -> Examples:
    """The chosen fillers come first, with any type allowed, only so as to be judged."""
    places = incident_places(lesson)
    spans = [*chosen, *places]
    answers = [*[set(types[1:])] * len(chosen), *places.values()]
    candidates = accepted_candidates(lesson.features.fillers(spans), types)
    return Examples(lesson, candidates, [first for first, _ in spans], answers, range(len(chosen)))


def _learn_fillers(
    course: Course, relevance: Mapping[int, float], aliases: Mapping[Words, Sequence[Words]]
) -> tuple[Committee, list[Chosen]] | None:
    """Also returns the fillers that it would choose in each lesson, had it not learned from that."""
    lessons = [lesson for lesson in course.lessons if lesson.labels.fillers() is not None]
    places = [filler_places(lesson) for lesson in lessons]
    roles = label_set(role for found in places for names in found.values() for role in names)
    known = terms_of_others(lessons, places)
    parts, keys = [], []
    for lesson, found in zip(lessons, places, strict=True):
        parse, is_complete = lesson.parse, not {"templates", "role_fillers"} & set(lesson.labels.partial)
        spans = sorted(
            {t for t in (*filler_spans(parse), *known(lesson)) if t in found or (is_complete and lesson.seen[t[0]])}
        )
        candidates = filler_candidates(lesson.features, spans, roles, relevance.get(lesson.first_row, 0.5))
        parts.append(Examples(lesson, candidates, [first for first, _ in spans], [found.get(t, ()) for t in spans]))
        keys.append(spans)
    if not (fitted := fit_committee(course, roles, parts, _FILLERS, by_group=True)):
        return None
    chosen = []
    for lesson, spans, beliefs, found in zip(lessons, keys, fitted[1], places, strict=True):
        choices = choose_fillers(lesson.features.analysis, spans, beliefs, FAINTEST, aliases)[:MOST_FILLERS]
        chosen.append(Chosen(lesson, spans, beliefs, choices, found))
    return fitted[0], chosen


def _looked(chosen: Chosen, types: Floats, roles: Sequence[str], relevance: Mapping[int, float]) -> Looked:
    lesson = chosen.lesson
    slots = slots_of(lesson.features, chosen.spans, chosen.beliefs, chosen.choices, types)

    def filled(own: Mapping[str, Sequence[Sequence[str]]]) -> list[set[tuple[str, Tokens]]]:
        return [
            {(role, place) for place in lesson.places_of(filler)} for role, fillers in own.items() for filler in fillers
        ]

    keys = [(roles[1 + int(own.argmax())], places[0]) for own, places in zip(slots.roles, slots.places, strict=True)]
    unfound, right = filled(lesson.labels.fillers() or {}), []
    for key in keys:
        hits = [filler for filler in unfound if key in filler]
        right.append(bool(hits))
        unfound = [filler for filler in unfound if filler not in hits[:1]]
    templates = [set().union(*filled(template.slots)) for template in lesson.labels.templates or ()]
    incidents = [{number for number, template in enumerate(templates) if key in template} for key in keys]
    return Looked(lesson, slots, relevance.get(lesson.first_row, 0.5), right, incidents)

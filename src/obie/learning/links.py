"""Learns what links spans: roles and relations. Realis goes with the triggers."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from obie.domain.committee import END_TO_END, Committee
from obie.domain.learned import MENTION, TRIGGER, companion_key
from obie.extraction.candidates import (
    Typed,
    accepted_candidates,
    relation_candidates,
    relation_pairs,
    role_candidates,
    role_pairs,
)
from obie.language.parse import Tokens
from obie.learning.committees import Examples, fit_committee, label_set
from obie.learning.descent import Recipe
from obie.learning.lessons import Course, Lesson
from obie.ontology import Ontology

_RECIPE = Recipe(units=128, epochs=8)
_FARTHEST_REACH = 4
_COMPANY = 0.3


def learn_roles(
    course: Course, ontology: Ontology, fillers: Iterable[tuple[Lesson, Sequence[Typed]]]
) -> Committee | None:
    """`fillers` are the spans that extraction would offer, wrong ones included."""
    labels = label_set(role for lesson in course.lessons for _, _, role, _ in lesson.arguments)
    parts = []
    for lesson, offered in fillers:
        answers = defaultdict(set)
        for event, trigger, role, (tokens, _) in lesson.arguments:
            answers[(trigger, event.type), tokens].add(role)
        spans = dict([*offered, *(filler for *_, filler in lesson.arguments)]).items()
        pairs = role_pairs(lesson.parse, lesson.spans(TRIGGER), spans)
        pairs = [pair for pair in pairs if lesson.is_complete(TRIGGER) or (pair[0], pair[1][0]) in answers]
        candidates = role_candidates(lesson.features, pairs, labels, ontology)
        right = [answers.get((trigger, tokens), ()) for trigger, (tokens, _) in pairs]
        parts.append(Examples(lesson, candidates, [trigger[0] for (trigger, _), _ in pairs], right))
    fitted = fit_committee(course, labels, parts, _RECIPE)
    return fitted and replace(fitted[0], threshold=END_TO_END * fitted[0].threshold)


def learn_realis(course: Course) -> Committee | None:
    labelled = [
        (
            lesson,
            [
                (tokens, e.realis)
                for e in lesson.labels.events or ()
                if e.realis and (tokens := lesson.tokens(e.trigger))
            ],
        )
        for lesson in course.lessons
    ]
    labels = label_set(realis for _, events in labelled for _, realis in events)
    if len(labels) <= 2:  # Labels of one kind cannot teach a difference, so grammar decides.
        return None
    parts = (
        Examples(
            lesson,
            accepted_candidates(lesson.features.spans([tokens for tokens, _ in events]), labels),
            [tokens[0] for tokens, _ in events],
            [(realis,) for _, realis in events],
        )
        for lesson, events in labelled
    )
    fitted = fit_committee(course, labels, parts, _RECIPE)
    return fitted and fitted[0]


def learn_relations(course: Course, ontology: Ontology) -> tuple[Committee, int] | None:
    """Also returns how many sentences apart a relation's ends may be."""
    stated = [
        (lesson, list(labelled_relations(lesson))) for lesson in course.lessons if lesson.labels.relations is not None
    ]
    distances = [
        min(abs(lesson.parse.sentence_of(one[0]) - lesson.parse.sentence_of(other[0])) for one, other in pairs)
        for lesson, relations in stated
        for _, pairs in relations
    ]
    if not distances:
        return None
    reach = min(int(np.quantile(distances, 0.95, method="higher")), _FARTHEST_REACH)
    labels = label_set(type_ for _, relations in stated for type_, _ in relations)
    parts = []
    for lesson, relations in stated:
        answers = defaultdict(set)
        for type_, ends in relations:
            for pair in ends:
                answers[pair].add(type_)
        parts.append(_relation_examples(lesson, answers, labels, reach, ontology))
    fitted = fit_committee(course, labels, parts, _RECIPE)
    return fitted and (fitted[0], reach)


def learn_companions(course: Course) -> dict[str, tuple[tuple[str, float], ...]]:
    """The classifier gives a pair one relation. These often come with it, between ends of the same classes."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for labels in {id(lesson.labels): lesson.labels for lesson in course.lessons}.values():
        ends, together = labels.ends(), defaultdict(set)
        for relation in (r for r in labels.relations or () if not r.entailed and ends[r.subject] and ends[r.object]):
            together[relation.subject, relation.object].add(relation.type)
        for (subject, object_), types in together.items():
            for type_ in types:
                counts[companion_key(type_, ends[subject][0].type, ends[object_][0].type)].update(
                    [*types - {type_}, ""]
                )
    shares = {
        key: [(other, n / (own[""] + 2)) for other, n in sorted(own.items()) if other] for key, own in counts.items()
    }
    return {key: kept for key, own in shares.items() if (kept := tuple(pair for pair in own if pair[1] >= _COMPANY))}


def labelled_relations(lesson: Lesson) -> Iterator[tuple[str, list[tuple[Tokens, Tokens]]]]:
    """Each relation, with every pair of mentions that can stand for its ends."""
    ends = lesson.labels.ends()
    for relation in lesson.labels.relations or ():
        subjects, objects = (
            [tokens for tokens, _ in lesson.typed(ends[end])] for end in (relation.subject, relation.object)
        )
        if subjects and objects and not relation.entailed:
            yield relation.type, list(product(subjects, objects))


def _relation_examples(
    lesson: Lesson,
    answers: Mapping[tuple[Tokens, Tokens], set[str]],
    labels: Sequence[str],
    reach: int,
    ontology: Ontology,
) -> Examples:
    pairs = relation_pairs(lesson.parse, lesson.spans(MENTION), reach, labels, ontology)
    is_complete = lesson.labels.is_complete("relations")
    pairs = [
        (one, other)
        for one, other in pairs
        if (is_complete and lesson.seen[one[0][0]]) or (one[0], other[0]) in answers
    ]
    right = [answers.get((one[0], other[0]), ()) for one, other in pairs]
    return Examples(
        lesson, relation_candidates(lesson.features, pairs, labels, ontology), [one[0][0] for one, _ in pairs], right
    )

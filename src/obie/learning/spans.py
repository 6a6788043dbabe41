"""Learns one kind of span: first the span model, then the committee that judges what it proposes."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from obie.domain.committee import Committee
from obie.domain.learned import MENTION, TRIGGER
from obie.domain.network import Floats, Inputs, Network
from obie.extraction.candidates import Typed, edges_of, phrases, span_candidates
from obie.extraction.event_features import features_for
from obie.extraction.features import Features
from obie.extraction.tagging import tag_count, tagged_spans, tags_of
from obie.language.parse import Tokens
from obie.learning.committees import Examples, fit_committee, fit_folds, label_set
from obie.learning.descent import Recipe
from obie.learning.lessons import Course, Lesson, terms_of_others

_TAGGER, _JUDGE = Recipe(epochs=12), Recipe(units=128, epochs=6)
_TRIGGER_TAGGER = Recipe(units=96, embedding=96, epochs=12, rate=3e-3, embedding_rate=0.05)
_NESTED_SHARE = 0.03


def learn_spans(
    course: Course, kind: str
) -> tuple[tuple[Network, ...], Committee, list[tuple[Lesson, list[Typed]]]] | None:
    """Also returns, for each lesson, the spans that would be found there had it not been learned from."""
    lessons = [lesson for lesson in course.lessons if lesson.is_complete(kind) or lesson.spans(kind)]
    gold = [lesson.spans(kind) for lesson in lessons]
    if not any(gold) or not any(lesson.is_complete(kind) for lesson in lessons):
        return None
    labels = label_set(type_ for spans in gold for _, type_ in spans)
    views = [features_for(kind, lesson.features, lesson.spans(TRIGGER)) for lesson in lessons]
    if not (fitted_taggers := _fit_taggers(course, lessons, views, gold, labels, kind)):
        return None
    taggers, beliefs = fitted_taggers
    known = terms_of_others(lessons, [[tokens for tokens, _ in spans] for spans in gold])
    parts, keys = [], []
    for lesson, features, spans, tag_beliefs in zip(lessons, views, gold, beliefs, strict=True):
        parse, answers, within = lesson.parse, defaultdict(set), set(features.scope().tolist())
        for tokens, type_ in spans:
            answers[tokens].add(type_)
        tagged = tagged_spans(parse, tag_beliefs, features.scope())
        proposed = {*tagged, *known(lesson), *(phrases(parse) if kind == MENTION else ())}
        judged = sorted({*answers, *(t for t in proposed if lesson.is_complete(kind) and lesson.seen[t[0]])})
        judged = [tokens for tokens in judged if within.issuperset(range(*tokens))]
        candidates = span_candidates(features, judged, labels, tagged)
        unproposed = [
            row for row, tokens in enumerate(judged) if tokens not in proposed or not lesson.is_complete(kind)
        ]
        parts.append(
            Examples(lesson, candidates, [t[0] for t in judged], [answers.get(t, ()) for t in judged], unproposed)
        )
        keys.append(judged)
    if not (fitted := fit_committee(course, labels, parts, _JUDGE)):
        return None
    committee, held_out = fitted
    found = [list(_accepted(spans, rows, committee)) for spans, rows in zip(keys, held_out, strict=True)]
    return taggers, committee, list(zip(lessons, found, strict=True))


def is_nested(course: Course, kind: str) -> bool:
    pairs = [pair for lesson in course.lessons for pair in pairwise(lesson.spans(kind))]
    return sum(right[0][0] < left[0][1] for left, right in pairs) > _NESTED_SHARE * len(pairs)


def labelled_edges(course: Course, kind: str) -> tuple[str, ...]:
    edges = (edges_of(lesson.parse, tokens) for lesson in course.lessons for tokens, _ in lesson.spans(kind))
    return tuple(sorted(set().union(*edges)))


def labelled_terms(course: Course) -> tuple[tuple[str, str], ...]:
    """Labels that never say what is not a mention can train no classifier, but their short terms make a lexicon."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for lesson in course.lessons:
        for (first, stop), type_ in lesson.spans(MENTION):
            if stop - first <= 4 and lesson.parse.pos[stop - 1] in ("NOUN", "PROPN"):
                written = lesson.features.analysis.span((first, stop)).text
                counts[written if lesson.parse.pos[stop - 1] == "PROPN" else written.lower()][type_] += 1
    return tuple(sorted((types.most_common(1)[0][0], term) for term, types in counts.items()))


def _fit_taggers(
    course: Course,
    lessons: Sequence[Lesson],
    views: Sequence[Features],
    gold: Sequence[Sequence[Typed]],
    labels: Sequence[str],
    kind: str,
) -> tuple[tuple[Network, ...], list[Floats]] | None:
    scopes = [features.scope() for features in views]
    if not any(map(len, scopes)):
        return None

    def joined(columns: Iterable[NDArray[Any]]) -> NDArray[Any]:
        return np.concatenate([column[scope] for column, scope in zip(columns, scopes, strict=True)])

    inputs = Inputs.joined(course.table, ((a.first_row, own.tokens()) for a, own in zip(lessons, views, strict=True)))
    tags = joined(
        tags_of(((t, labels.index(type_)) for t, type_ in spans), len(lesson.parse))
        for lesson, spans in zip(lessons, gold, strict=True)
    )
    allowed = np.eye(tag_count(len(labels)), dtype=bool)[tags]
    # A token that nobody looked at may have any tag.
    allowed[(tags == 0) & ~joined(lesson.seen & lesson.is_complete(kind) for lesson in lessons)] = True
    recipe = _TRIGGER_TAGGER if kind == TRIGGER else _TAGGER
    taggers, held_out = fit_folds(inputs, allowed, joined(lesson.units for lesson in lessons), recipe)
    return taggers, np.split(np.exp(held_out, out=held_out), np.cumsum(list(map(len, scopes)))[:-1])


def _accepted(spans: Sequence[Tokens], beliefs: Floats, committee: Committee) -> Iterator[Typed]:
    for tokens, row in zip(spans, beliefs, strict=True):
        if row[1:].max() >= committee.threshold:
            yield tokens, committee.labels[1 + int(row[1:].argmax())]

"""Terms lead to patterns, and patterns and likeness to more terms."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from obie.domain.judges import Beliefs, Judge, Weights, best_apart
from obie.domain.learned import FILLER, MENTION, InducedRule
from obie.domain.network import Floats, Rows
from obie.domain.sheet import Sheet, feature_code
from obie.learning.induction import pattern_text
from obie.ontology import Ontology

Named = dict[int, tuple[Collection[str], float]]
"""By row: the labels that an example may have, and its weight."""
_HARVEST, _HARVEST_WEIGHT = 40, 0.2  # terms of a class
_FEWEST_TERMS = 3
_AGREEMENT = 0.8  # the share of a pattern's terms that its class must cover
_PATTERN_VOTE = 0.5


def harvest(sheet: Sheet, labels: Sequence[str], accepted: Rows, beliefs: Beliefs) -> Named:
    """The surer half of each class's new terms. All classes grow at once, so none drifts into another's ground."""
    rows = accepted[np.unique(sheet.terms[accepted], return_index=True)[1]]
    rows = rows[np.argsort(-beliefs.labels[rows].max(axis=1), kind="stable")]
    by_label = {label: rows[beliefs.labels[rows].argmax(axis=1) == number] for number, label in enumerate(labels)}
    return {
        row: ((label,), _HARVEST_WEIGHT)
        for label, own in by_label.items()
        for row in own[: min(len(own) // 2, _HARVEST)].tolist()
    }


def find_patterns(
    task: str, sheet: Sheet, guessed: Mapping[int, str], named: Named, ontology: Ontology
) -> list[InducedRule]:
    """Each pattern is tried against the terms of every class, and goes to the lowest that covers most of them."""
    known = {**guessed, **{row: next(iter(labels)) for row, (labels, _) in named.items() if len(labels) == 1}}

    def line_of(label: str) -> frozenset[str]:
        return ontology.ancestors(label) if task == MENTION else frozenset([label])

    rules = []
    for place, word in sheet.patterns if task in (MENTION, FILLER) else ():
        rows = sheet.having(f"place={place}")
        hits = [row for row in rows.tolist() if row in known]
        terms = {sheet.terms[row]: known[row] for row in hits}
        if len(terms) < _FEWEST_TERMS or named.keys().isdisjoint(hits):
            continue  # A rare pattern, or one that rests only on guesses, is where drift begins.
        covered = Counter(level for label in terms.values() for level in line_of(label))
        levels = sorted(level for level, count in covered.items() if count >= _AGREEMENT * len(terms))
        if label := max(levels, key=lambda level: len(line_of(level)), default=None):
            # The cuts of one phrase overlap, and are one match.
            prior = np.full(len(sheet), -np.inf, np.float32)
            prior[rows], prior[hits] = np.diff(sheet.runs[rows])[:, 0], np.inf
            matched = len(best_apart(sheet, prior, 0))
            right = min(sum(label in line_of(known[row]) for row in hits), matched)
            text = pattern_text(place, word, "x" if task == MENTION else label)
            if text and 2 * right >= matched:
                event = None if task == MENTION else ontology.events_of(label)[0]
                rules.append(InducedRule(task, place, label, event, text, right, matched))
    return sorted(rules, key=lambda rule: (-rule.right, rule.place))


def with_patterns(judge: Judge, rules: Sequence[InducedRule], ontology: Ontology) -> Judge:
    """A pattern speaks for its class's descendants and ancestors, and never for its siblings."""
    if not rules:
        return judge
    codes = np.array([feature_code(f"place={rule.place}") for rule in rules], np.uint32)
    served = [
        [label == r.label or (r.task == MENTION and ontology.on_one_line(label, r.label)) for label in judge.labels]
        for r in rules
    ]

    def plus(weights: Weights, bonus: Floats) -> Weights:
        vocabulary, rows = np.unique(np.concatenate([weights.vocabulary, codes]), return_inverse=True)
        words = np.zeros((len(vocabulary), weights.words.shape[1]), np.float32)
        np.add.at(words, rows, np.concatenate([weights.words, bonus]))
        return Weights(weights.views, vocabulary, words)

    votes = np.array(served, np.float32) * np.float32(_PATTERN_VOTE)
    return replace(
        judge,
        finding=replace(judge.finding, weights=plus(judge.finding.weights, votes.max(axis=1, keepdims=True))),
        naming=plus(judge.naming, 2 * votes),
    )

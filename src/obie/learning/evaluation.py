"""Precision, recall and F by layer and class, with each mistake."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from obie.annotations import Annotations
from obie.documents.labels import Labels
from obie.learning.comparison import Item, layers, matched

ALL = "all"
_UNCALIBRATED = ("coreference", "realis")  # They have no confidence of their own.


@dataclass(frozen=True, slots=True)
class Mistake:
    document: str
    layer: str
    kind: str  # "missed" or "spurious"
    type: str
    text: str
    start: int | None


@dataclass(frozen=True, slots=True)
class Score:
    right: int
    found: int
    expected: int
    precision: float | None  # None where the labels are partial, so that nothing can be called wrong
    recall: float
    f: float | None


@dataclass
class Evaluation:
    beta: float = 1
    mistakes: list[Mistake] = field(default_factory=list)
    trained_on: int = 0  # how many of the documents the project has learned from
    _counts: dict[str, dict[str, Counter[str]]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(Counter))
    )
    _outcomes: dict[str, list[tuple[float, bool]]] = field(default_factory=lambda: defaultdict(list))

    def add(self, labels: Labels, found: Annotations) -> None:
        for layer, source, comparisons in layers(labels, found):
            for expected, predicted in comparisons:
                self._compare(labels.id, layer, expected, predicted, labels.is_complete(source))

    @property
    def scores(self) -> dict[str, dict[str, Score]]:
        """By layer, then by class or role; "all" pools them. A layer that the labels hold nothing of is left out."""
        held = {layer: types for layer, types in self._counts.items() if types[ALL]["expected"]}
        return {
            layer: {t: self._score(types[t]) for t in sorted(types, key=lambda t: (t != ALL, t))}
            for layer, types in held.items()
        }

    @property
    def calibration_errors(self) -> dict[str, float]:
        """By layer: the gap between confidence and precision in each of ten equal bins, weighted by its facts."""
        errors = {}
        for layer in (layer for layer in self.scores if self._outcomes[layer] and layer not in _UNCALIBRATED):
            confidences, right = np.array(self._outcomes[layer]).T
            gaps = np.bincount(np.minimum(confidences * 10, 9).astype(int), confidences - right)
            errors[layer] = float(np.abs(gaps).sum() / len(right))
        return errors

    def _compare(
        self, document: str, layer: str, expected: Sequence[Item], predicted: Sequence[Item], is_complete: bool
    ) -> None:
        hits, used = matched(expected, predicted)
        self._outcomes[layer] += [(item.confidence, n in used) for n, item in enumerate(predicted) if is_complete]
        for side, items, paired, kind in (
            ("expected", expected, hits, "missed"),
            ("found", predicted, used, "spurious"),
        ):
            for number, item in enumerate(items):
                tallies = [side, *["right"] * (side == "expected" and number in paired), *["complete"] * is_complete]
                if number in paired or side == "expected" or is_complete:
                    self._counts[layer][ALL].update(tallies)
                    self._counts[layer][item.type].update(tallies)
                    if number not in paired:
                        self.mistakes.append(Mistake(document, layer, kind, item.type, item.text, item.start))

    def _score(self, counts: Counter[str]) -> Score:
        right, found, expected, weight = counts["right"], counts["found"], counts["expected"], self.beta**2
        recall = right / expected if expected else 0
        if not counts["complete"]:
            return Score(right, found, expected, None, recall, None)
        return Score(
            right,
            found,
            expected,
            right / found if found else 0,
            recall,
            (1 + weight) * right / (weight * expected + found or 1),
        )

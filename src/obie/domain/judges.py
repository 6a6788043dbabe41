"""The committee that a few answers can teach: linear, and starting from what general evidence suggests.

It gives each candidate the log odds that it is anything, and then a logit for each label.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, log_softmax, softmax

from obie.domain.network import Floats, Rows
from obie.domain.sheet import Sheet

IMPOSSIBLE = -1e4
FAINT = 0.05
"""A candidate that is less likely than this to be anything is not given a label."""


@dataclass(frozen=True, slots=True)
class Weights:
    """A linear function of a candidate's views and features, with a column for each output."""

    views: Floats  # [views, dimensions, outputs]
    vocabulary: NDArray[np.uint32]
    words: Floats  # [features, outputs]

    def on_words(self, sheet: Sheet) -> Floats:
        """The words' weights in the order of the sheet's vocabulary."""
        _, ours, theirs = np.intersect1d(self.vocabulary, sheet.vocabulary, assume_unique=True, return_indices=True)
        aligned = np.zeros((len(sheet.vocabulary), self.words.shape[1]), np.float32)
        aligned[theirs] = self.words[ours]
        return aligned

    def of(self, sheet: Sheet, rows: Rows | slice = slice(None)) -> Floats:
        # A view is a run of the table's rows, so its score is a difference of running sums, and is never built.
        count, _, outputs = self.views.shape
        scores = (sheet.table @ np.hstack(list(self.views))).reshape(-1, count, outputs)
        sums = np.concatenate([np.zeros_like(scores[:1]), scores]).cumsum(axis=0)
        runs, views = sheet.inputs.views[rows], np.arange(count)
        dense = ((sums[runs[:, :, 1], views] - sums[runs[:, :, 0], views]) * sheet.scales[rows, :, None]).sum(axis=1)
        total: Floats = dense + sheet.features[rows] @ self.on_words(sheet)
        return total


@dataclass(frozen=True, slots=True)
class Finding:
    """The log odds that a candidate is anything."""

    weights: Weights
    hints: Floats
    exemplars: Floats  # the first views of examples. No line can part several kinds of thing from the rest,
    likeness: Floats  # so each also votes for what is near it, with this weight.
    one_sense: float  # how far a term's places in one section draw each other's log odds together

    def of(self, sheet: Sheet) -> Floats:
        own = self.weights.of(sheet)[:, 0] + sheet.hints @ self.hints + sheet.prior
        for weight, near in zip(self.likeness, sheet.nearness_to(self.exemplars), strict=True):
            own += weight * near
        # A term tends to keep one sense through a document.
        usual = (np.bincount(sheet.groups, own) / np.bincount(sheet.groups))[sheet.groups]
        return np.asarray(own + self.one_sense * (usual - own), np.float32)


@dataclass(frozen=True, slots=True)
class Beliefs:
    anything: Floats  # for each candidate
    labels: Floats  # [candidates, labels], given that it is something

    def among(self, allowed: Sequence[bool]) -> Beliefs:
        """To have a label that is not allowed is to be nothing."""
        if all(allowed):
            return self
        share = (kept := self.labels * np.array(allowed)).sum(axis=1)
        return Beliefs(self.anything * share, kept / np.maximum(share, 1e-9)[:, None])


@dataclass(frozen=True, slots=True)
class Judge:
    labels: tuple[str, ...]
    finding: Finding
    naming: Weights
    bias: Floats
    shift: float = 0  # Added to the log odds, it makes them agree with the answers to questions drawn at random.

    def believe(self, sheet: Sheet) -> Beliefs:
        anything = expit(self.finding.of(sheet))
        labels = softmax(sheet.leanings, axis=1)
        rows = np.flatnonzero(anything > FAINT)
        logits = self.naming.of(sheet, rows) + self.bias + sheet.leanings[rows]
        labels[rows] = _with_neighbours(sheet, rows, anything[rows], logits)
        return Beliefs(anything, labels)

    def confidence(self, anything: float, label: float) -> float:
        odds = anything / max(1 - anything, 1e-6) * np.exp(self.shift)
        return float(odds / (1 + odds) * label)


def best_apart(sheet: Sheet, anything: Floats, threshold: float) -> Rows:
    """The candidates above the threshold, but for those that overlap a likelier one. Pairs may overlap."""
    rows = np.flatnonzero(anything >= threshold)
    if sheet.runs.shape[1] > 2:
        return rows
    rows = rows[np.argsort(-anything[rows], kind="stable")]
    taken: set[tuple[int, int]] = set()
    kept = []
    for row, section, (first, stop) in zip(
        rows.tolist(), sheet.sections[rows].tolist(), sheet.runs[rows].tolist(), strict=True
    ):
        tokens = [(section, token) for token in range(first, stop)]
        if taken.isdisjoint(tokens):
            taken.update(tokens)
            kept.append(row)
    return np.array(sorted(kept), np.intp)


def _with_neighbours(sheet: Sheet, rows: Rows, anything: Floats, logits: Floats) -> Floats:
    """The items of a list tend to be of one class, so they share votes."""
    logs, likely = log_softmax(logits, axis=1), np.flatnonzero(anything > 0.4)
    left, right = rows[likely[:-1]], rows[likely[1:]]
    gap = sheet.runs[right, 0] - sheet.next_item[left]
    is_next = (sheet.sections[left] == sheet.sections[right]) & (sheet.next_item[left] >= 0) & (gap >= 0) & (gap <= 1)
    lists = np.cumsum(np.concatenate([[True], ~is_next]))[: len(likely)]
    totals = np.zeros((len(likely) + 1, logits.shape[1]), np.float32)
    np.add.at(totals, lists, own := np.exp(logs[likely]))
    say = np.where(np.bincount(lists)[lists] > 2, 1, 0.4)[:, None]
    logs[likely] += say * np.log(np.maximum(totals[lists] - own, 0) + 0.15)
    shares: Floats = softmax(logs, axis=1)
    return shares

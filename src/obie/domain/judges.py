"""The committee that a few answers can teach: linear, and starting from what general evidence suggests.

It gives each candidate the log odds that it is anything, and then a logit for each label.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit, log_softmax, softmax

from obie.domain.network import Floats, Inputs, Rows, plain_code

ENCODER, SENTENCE, HEAD_MATCH, PATTERNS, FORM, GENERAL = (
    "encoder",
    "sentence",
    "head match",
    "patterns",
    "form",
    "general evidence",
)
MEMBERS = (ENCODER, SENTENCE, HEAD_MATCH, PATTERNS, FORM, GENERAL)
WORD_MEMBERS = (FORM, HEAD_MATCH, PATTERNS, SENTENCE)
_MEMBER_BITS = {
    **dict.fromkeys(("term", "head", "word", "one", "other"), 1),
    **dict.fromkeys(("place", "child", "path", "above"), 2),
    **dict.fromkeys(("before", "after", "between", "sentence"), 3),
}
_ONE_SENSE = 0.6  # how far a term's places in one section draw each other's log odds together
_NEARNESS = 3
IMPOSSIBLE = -1e4
FAINT = 0.05
"""A candidate that is less likely than this to be anything is not given a label."""


def feature_code(feature: str) -> int:
    """A hash whose top two bits tell which of `WORD_MEMBERS` the feature belongs to."""
    return plain_code(feature) >> 2 | _MEMBER_BITS.get(feature.partition("=")[0], 0) << 30


@dataclass(frozen=True)
class Sheet:
    """One task's candidates, in one section or in many."""

    inputs: Inputs
    patterns: tuple[tuple[str, str], ...]  # each place that a candidate has, and how its trigger is written
    sections: NDArray[np.int32]
    runs: NDArray[np.int32]  # [candidates, (first token, stop)], or for pairs the same twice
    scales: Floats  # [candidates, views]: what makes the sum of a view's rows a unit vector
    prior: Floats  # the log odds before any answer
    hints: Floats  # general evidence, whose weights answers adjust
    leanings: Floats  # [candidates, labels]: logits before any answer
    seeded: NDArray[np.int32]  # the label that a seed or a user's rule gives it, or -1
    terms: NDArray[np.uint32]
    next_item: NDArray[np.int32]  # the token where the next item of its list would start, or -1

    def __len__(self) -> int:
        return len(self.runs)

    @classmethod
    def joined(cls, table: NDArray[np.int8], parts: Sequence[tuple[int, int, Sheet]]) -> Sheet:
        """Each part has its section's number, and the row of the one table where its own begins."""
        numbered = [replace(sheet, sections=sheet.sections + np.int32(n)) for n, _, sheet in parts]
        columns = (np.concatenate([getattr(s, field.name) for s in numbered if len(s)]) for field in fields(cls)[2:])
        patterns = dict(pattern for *_, sheet in reversed(parts) for pattern in sheet.patterns)
        return cls(
            Inputs.joined(table, ((row, sheet.inputs) for _, row, sheet in parts)), tuple(patterns.items()), *columns
        )

    @cached_property
    def vocabulary(self) -> NDArray[np.uint32]:
        return np.union1d(self.inputs.hashes, np.zeros(1, np.uint32))

    @cached_property
    def features(self) -> sparse.csr_array:
        return self.inputs.sparse(self.vocabulary)

    @cached_property
    def table(self) -> Floats:
        return self.inputs.table.astype(np.float32)

    @cached_property
    def own(self) -> Floats:
        """Each candidate's first view."""
        inputs = replace(self.inputs, views=self.inputs.views[:, :1])
        return unit(inputs.dense(np.arange(len(self))))

    @cached_property
    def groups(self) -> Rows:
        """The places of one term in one section have one number."""
        return np.unique(self.sections.astype(np.int64) << 32 | self.terms, return_inverse=True)[1]

    def nearness_to(self, exemplars: Floats) -> list[Floats]:
        """Each exemplar's nearness to every candidate. From one answer to the next, few exemplars are new."""
        keys, known = [exemplar.tobytes() for exemplar in exemplars], self._nearness
        new = [number for number, key in enumerate(keys) if key not in known]
        known.update(
            zip((keys[number] for number in new), map(np.copy, nearness(exemplars[new], self.own)), strict=True)
        )
        for key in known.keys() - keys:
            del known[key]
        return [known[key] for key in keys]

    @cached_property
    def _nearness(self) -> dict[bytes, Floats]:
        return {}

    def dense(self, rows: Rows) -> Floats:
        """[rows, views, dimensions], each view a unit vector."""
        return unit(self.inputs.dense(rows).reshape(len(rows), self.scales.shape[1], -1))

    def dense_again(self, rows: Rows) -> Floats:
        """The same, for rows that fit after fit asks for."""
        known = self._dense  # Two fits may ask at once.
        new = [row for row in rows.tolist() if row not in known]
        known.update(zip(new, self.dense(np.array(new, np.intp)) if new else (), strict=True))
        return np.stack([known[row] for row in rows.tolist()])

    @cached_property
    def _dense(self) -> dict[int, Floats]:
        return {}

    def overlapping(self, section: int, run: Sequence[int]) -> Rows:
        return self._looked_up(section, tuple(run))[0]

    def row_of(self, section: int, run: Sequence[int]) -> int | None:
        return self._looked_up(section, tuple(run))[1]

    @cached_property
    def _looked_up(self) -> Callable[[int, tuple[int, ...]], tuple[Rows, int | None]]:
        """Every fit asks again about every answer so far."""

        @cache
        def look_up(section: int, run: tuple[int, ...]) -> tuple[Rows, int | None]:
            first, stop = np.searchsorted(self.sections, np.array([section, section + 1], np.int32))
            rows = first + np.flatnonzero((self.runs[first:stop, 0] < run[1]) & (run[0] < self.runs[first:stop, 1]))
            return rows, next((int(row) for row in rows[(self.runs[rows] == run).all(axis=1)]), None)

        return look_up

    def having(self, feature: str) -> Rows:
        column = np.searchsorted(self.vocabulary, code := feature_code(feature))
        if column == len(self.vocabulary) or self.vocabulary[column] != code:
            return np.zeros(0, np.intp)
        by_feature = self._by_feature
        return np.asarray(by_feature.indices[by_feature.indptr[column] : by_feature.indptr[column + 1]], np.intp)

    @cached_property
    def _by_feature(self) -> sparse.csc_array:
        return self.features.tocsc()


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

    def of(self, sheet: Sheet) -> Floats:
        own = self.weights.of(sheet)[:, 0] + sheet.hints @ self.hints + sheet.prior
        for weight, near in zip(self.likeness, sheet.nearness_to(self.exemplars), strict=True):
            own += weight * near
        # A term tends to keep one sense through a document.
        usual = (np.bincount(sheet.groups, own) / np.bincount(sheet.groups))[sheet.groups]
        return np.asarray(own + _ONE_SENSE * (usual - own), np.float32)


def nearness(vectors: Floats, exemplars: Floats) -> Floats:
    cosines: Floats = vectors @ exemplars.T
    cosines -= 1
    cosines *= _NEARNESS
    np.exp(cosines, out=cosines)
    return cosines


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


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + np.float32(1e-6))
    return scaled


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

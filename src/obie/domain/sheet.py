"""The candidates that a judge sees, and which of its members each of their features belongs to."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from obie.domain.network import Floats, Inputs, Rows, plain_code, unit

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
_NEARNESS = 3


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


def nearness(vectors: Floats, exemplars: Floats) -> Floats:
    cosines: Floats = vectors @ exemplars.T
    cosines -= 1
    cosines *= _NEARNESS
    np.exp(cosines, out=cosines)
    return cosines

"""The one classifier: a hidden layer over encoder vectors and word features."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import log_softmax, softmax

from obie.language.encoder import run_sums

Floats = NDArray[np.float32]
Rows = NDArray[np.intp]
TABLE_SCALE = 24  # A table holds standard scores times this, in one byte each.
_BATCH, _FEW = 2048, 64
_CLASH = -1
_SURE = 0.998  # Where one network is so sure that a thing is nothing, the others are not asked.


def plain_code(feature: str) -> int:
    return crc32(feature.encode("utf-8", "replace"))


@dataclass(frozen=True, slots=True)
class Scaler:
    """Gives each dimension of an encoder's vectors a mean of 0 and a spread of 1 on the domain's text."""

    mean: Floats
    spread: Floats
    projection: Floats | None = None  # onto fewer dimensions

    def standardise(self, vectors: NDArray[np.float16]) -> Floats:
        scores = (vectors.astype(np.float32) - self.mean) / self.spread
        return scores if self.projection is None else scores @ self.projection

    @staticmethod
    def to_table(scores: Floats) -> NDArray[np.int8]:
        table: NDArray[np.int8] = np.clip(np.rint(scores * TABLE_SCALE), -127, 127).astype(np.int8)
        return table


@dataclass(frozen=True, slots=True)
class Inputs:
    """Things to classify. Each has a few views, a view being the mean of a run of a shared table's rows."""

    table: NDArray[np.int8]
    views: NDArray[np.int32]  # [things, views, (first row, row after the last)]
    hashes: NDArray[np.uint32]  # of all the things' features, one thing after another
    bounds: NDArray[np.int64]  # where each thing's features start, and where the last one's end

    @classmethod
    def of(
        cls,
        table: NDArray[np.int8],
        views: Sequence[object] | NDArray[np.intp],
        features: Iterable[Sequence[str]],
        code: Callable[[str], int],
    ) -> Inputs:
        hashes: list[int] = []
        bounds = [0]
        for row in features:
            hashes += map(code, row)
            bounds.append(len(hashes))
        return cls(table, np.array(views, np.int32), np.array(hashes, np.uint32), np.array(bounds, np.int64))

    @classmethod
    def joined(cls, table: NDArray[np.int8], parts: Iterable[tuple[int, Inputs]]) -> Inputs:
        """Joins inputs whose own tables stand in one large table, each from the given row."""
        shifted = [(part.views + np.int32(row), part.hashes, np.diff(part.bounds)) for row, part in parts if len(part)]
        views, hashes, sizes = map(np.concatenate, zip(*shifted, strict=True))
        return cls(table, views, hashes, np.concatenate([[0], np.cumsum(sizes)]))

    def __len__(self) -> int:
        return len(self.views)

    def beside(self, other: Inputs) -> Inputs:
        """The same things, with the other's views and features too."""
        if not len(self):
            return self
        owners = np.concatenate([np.arange(len(self)).repeat(np.diff(part.bounds)) for part in (self, other)])
        hashes = np.concatenate([self.hashes, other.hashes])[np.argsort(owners, kind="stable")]
        return Inputs(self.table, np.hstack([self.views, other.views]), hashes, self.bounds + other.bounds)

    def take(self, rows: Rows) -> Inputs:
        sizes = self.bounds[rows + 1] - self.bounds[rows]
        bounds = np.concatenate([[0], np.cumsum(sizes)])
        own = np.repeat(self.bounds[rows] - bounds[:-1], sizes) + np.arange(bounds[-1])
        return Inputs(self.table, self.views[rows], self.hashes[own], bounds)

    def dense(self, rows: Rows) -> Floats:
        return self._means(self.views[rows].reshape(-1, 2)).reshape(len(rows), -1)

    def distinct(self) -> list[tuple[Floats, Rows | slice]]:
        """For each view, its different vectors, and which of them each thing has. A few things' views count as one."""
        if len(self) < _FEW:
            return [(self.dense(np.arange(len(self))), slice(None))]
        found: list[tuple[Floats, Rows | slice]] = []
        for runs in self.views.transpose(1, 0, 2):
            keys = np.ascontiguousarray(runs).view(np.int64)[:, 0]
            _, firsts, which = np.unique(keys, return_index=True, return_inverse=True)
            is_worth = len(firsts) < 0.9 * len(runs)
            found.append((self._means(runs[firsts]), which) if is_worth else (self._means(runs), slice(None)))
        return found

    def _means(self, runs: NDArray[np.int32]) -> Floats:
        firsts, lengths = runs[:, 0], runs[:, 1] - runs[:, 0]
        means = run_sums(self.table, firsts, lengths)
        means *= (1 / (TABLE_SCALE * lengths)).astype(np.float32)[:, None]
        return means

    def sparse(self, vocabulary: NDArray[np.uint32]) -> sparse.csr_array:
        """Which of a sorted vocabulary's features each thing has."""
        columns = np.minimum(np.searchsorted(vocabulary, self.hashes), len(vocabulary) - 1)
        known = vocabulary[columns] == self.hashes
        bounds = np.concatenate([[0], np.cumsum(known)])[self.bounds]
        return sparse.csr_array((np.ones(bounds[-1], np.float32), columns[known], bounds), (len(self), len(vocabulary)))


@dataclass(frozen=True)
class Network:
    vocabulary: NDArray[np.uint32]
    embeddings: Floats  # one for each feature; they feed the first hidden units
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def activations(self, dense: Floats, features: sparse.csr_array) -> Floats:
        units = dense @ self.hidden + self.hidden_bias
        units[:, : self.embeddings.shape[1]] += features @ self.embeddings
        return np.maximum(units, 0, out=units)

    def logits(self, inputs: Inputs, views: Sequence[tuple[Floats, Rows | slice]]) -> Floats:
        """`views` are the inputs' `distinct` ones. Each is multiplied once, however many things share it."""
        units = np.tile(self.hidden_bias, (len(inputs), 1))
        for (vectors, which), weights in zip(views, self.hidden.reshape(len(views), -1, units.shape[1]), strict=True):
            units += (vectors @ weights)[which]
        columns = self._slots[inputs.hashes % np.uint32(len(self._slots))]
        clashes = np.flatnonzero(columns == _CLASH)
        columns[clashes] = np.searchsorted(self.vocabulary[:-1], inputs.hashes[clashes])
        is_known = self.vocabulary[columns] == inputs.hashes
        columns *= is_known
        bags = is_known.astype(np.float32), columns, inputs.bounds.astype(np.int32)
        features = sparse.csr_array(bags, (len(inputs), len(self.vocabulary)))
        units[:, : self.embeddings.shape[1]] += features @ self.embeddings
        return np.maximum(units, 0, out=units) @ self.output + self.output_bias

    @cached_property
    def _slots(self) -> NDArray[np.int32]:
        """A hash table of the vocabulary's places. Bisection, which is far slower, is left for its clashes."""
        slots = np.zeros(8 * len(self.vocabulary) + 1, np.int32)
        own, places = self.vocabulary % np.uint32(len(slots)), np.arange(len(self.vocabulary))
        slots[own] = places
        slots[own[slots[own] != places]] = _CLASH
        return slots


def log_probabilities(networks: Sequence[Network], inputs: Inputs, rows: Rows | None = None) -> Floats:
    """For networks whose first label is nothing."""
    found: Floats = log_softmax(logits_by_network(networks, inputs, rows, sift=True).mean(axis=0), axis=1)
    return found


def logits_of(networks: Sequence[Network], inputs: Inputs, rows: Rows | None = None) -> Floats:
    """What the networks believe together, as the mean of their logits."""
    mean: Floats = logits_by_network(networks, inputs, rows).mean(axis=0)
    return mean


def logits_by_network(
    networks: Sequence[Network], inputs: Inputs, rows: Rows | None = None, *, sift: bool = False
) -> Floats:
    """[networks, rows, labels]. With `sift`, the first network speaks for all on what is plainly nothing."""
    count = len(inputs if rows is None else rows)
    logits = np.zeros((len(networks), count, len(networks[0].output_bias)), np.float32)
    for first in range(0, count, _BATCH):
        places = np.arange(first, min(first + _BATCH, count))
        batch = inputs if rows is None and count <= _BATCH else inputs.take(places if rows is None else rows[places])
        logits[:, places] = own = networks[0].logits(batch, views := batch.distinct())
        if sift and len(networks) > 1:
            doubtful = np.flatnonzero(softmax(own, axis=1)[:, 0] < _SURE)
            if not len(doubtful):
                continue
            places, batch = places[doubtful], batch.take(doubtful)
            views = batch.distinct()
        for number, network in enumerate(networks[1:], 1):
            logits[number, places] = network.logits(batch, views)
    return logits


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + np.float32(1e-6))
    return scaled


def group_softmax(logits: Floats, groups: Rows) -> Floats:
    """Probabilities that sum to 1 within each run of equal group numbers."""
    _, starts, sizes = np.unique(groups, return_index=True, return_counts=True)
    powers = np.exp(logits - np.repeat(np.maximum.reduceat(logits, starts), sizes))
    shares: Floats = powers / np.repeat(np.add.reduceat(powers, starts), sizes)
    return shares

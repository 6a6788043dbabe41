"""The one classifier: a hidden layer over encoder vectors and word features."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import log_softmax
from threadpoolctl import ThreadpoolController

Floats = NDArray[np.float32]
Rows = NDArray[np.intp]
TABLE_SCALE = 24  # A table holds standard scores times this, in one byte each.
_BATCH = 2048


def one_thread() -> AbstractContextManager[object]:
    """Our matrices are small: BLAS threads would spin more than they work, and their number would alter the sums."""
    limit: AbstractContextManager[object] = _controller().limit(limits=1)
    return limit


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()


def plain_code(feature: str) -> int:
    return crc32(feature.encode(errors="replace"))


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
        views: Sequence[object],
        features: Iterable[Sequence[str]],
        code: Callable[[str], int],
    ) -> Inputs:
        hashed = [[*map(code, row)] for row in features]
        hashes = np.fromiter((code for row in hashed for code in row), np.uint32)
        return cls(table, np.array(views, np.int32), hashes, np.cumsum([0, *map(len, hashed)]))

    @classmethod
    def joined(cls, table: NDArray[np.int8], parts: Iterable[tuple[int, Inputs]]) -> Inputs:
        """Joins inputs whose own tables stand in one large table, each from the given row."""
        shifted = [(part.views + np.int32(row), part.hashes, np.diff(part.bounds)) for row, part in parts if len(part)]
        views, hashes, sizes = map(np.concatenate, zip(*shifted, strict=True))
        return cls(table, views, hashes, np.concatenate([[0], np.cumsum(sizes)]))

    def __len__(self) -> int:
        return len(self.views)

    def dense(self, rows: Rows) -> Floats:
        runs = self.views[rows].reshape(-1, 2)
        firsts, lengths = runs[:, 0], runs[:, 1] - runs[:, 0]
        means = self.table[firsts].astype(np.float32)
        for step in range(1, lengths.max()):
            longer = np.flatnonzero(lengths > step)
            means[longer] += self.table[firsts[longer] + step]
        means *= (1 / (TABLE_SCALE * lengths)).astype(np.float32)[:, None]
        return means.reshape(len(rows), -1)

    def sparse(self, vocabulary: NDArray[np.uint32]) -> sparse.csr_array:
        """Which of a sorted vocabulary's features each thing has."""
        columns = np.minimum(np.searchsorted(vocabulary, self.hashes), len(vocabulary) - 1)
        known = vocabulary[columns] == self.hashes
        bounds = np.concatenate([[0], np.cumsum(known)])[self.bounds]
        return sparse.csr_array((np.ones(bounds[-1], np.float32), columns[known], bounds), (len(self), len(vocabulary)))


@dataclass(frozen=True, slots=True)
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


def log_probabilities(networks: Sequence[Network], inputs: Inputs, rows: Rows | None = None) -> Floats:
    found: Floats = log_softmax(logits_of(networks, inputs, rows), axis=1)
    return found


def logits_of(networks: Sequence[Network], inputs: Inputs, rows: Rows | None = None) -> Floats:
    """What the networks believe together, as the mean of their logits."""
    mean: Floats = logits_by_network(networks, inputs, rows).mean(axis=0)
    return mean


def logits_by_network(networks: Sequence[Network], inputs: Inputs, rows: Rows | None = None) -> Floats:
    """[networks, rows, labels]"""
    rows = np.arange(len(inputs)) if rows is None else rows
    features = [inputs.sparse(network.vocabulary) for network in networks]
    logits = np.zeros((len(networks), len(rows), len(networks[0].output_bias)), np.float32)
    for first in range(0, len(rows), _BATCH):
        batch = rows[first : first + _BATCH]
        dense = inputs.dense(batch)
        for own, network, known in zip(logits, networks, features, strict=True):
            own[first : first + _BATCH] = (
                network.activations(dense, known[batch]) @ network.output + network.output_bias
            )
    return logits


def group_softmax(logits: Floats, groups: Rows) -> Floats:
    """Probabilities that sum to 1 within each run of equal group numbers."""
    _, starts, sizes = np.unique(groups, return_index=True, return_counts=True)
    powers = np.exp(logits - np.repeat(np.maximum.reduceat(logits, starts), sizes))
    shares: Floats = powers / np.repeat(np.add.reduceat(powers, starts), sizes)
    return shares

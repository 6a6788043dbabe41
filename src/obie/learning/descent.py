"""Fits a network by gradient descent."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax

from obie.domain.network import Floats, Inputs, Network, Rows, group_softmax

_BATCH = 256
_FEWEST_STEPS = 150
_FAINTEST = 0.2  # of one full step: a feature's embedding that moved less is dropped
_GROUPS, _RAREST_RANKED = 64, 25  # A group repeats its own features in each row, so they must be commoner to count.


@dataclass(frozen=True, slots=True)
class Recipe:
    units: int = 192
    embedding: int = 48
    epochs: int = 10
    rate: float = 1.5e-3
    embedding_rate: float = 0.08
    dropout: float = 0.3
    decay: float = 0.1
    easy_share: float = 0.1


def fit_network(inputs: Inputs, allowed: NDArray[np.bool_], rows: Rows, recipe: Recipe, *, seed: int) -> Network:
    """Learns from the given rows. `allowed` marks the labels that each may have: one, or several if less is known.

    Most rows are plainly nothing, which is label 0. An epoch reads only a share of those, and weighs them up.
    """
    chance = np.random.default_rng(seed)
    network = _untrained(inputs, rows, allowed.shape[1], recipe, chance)
    features = inputs.sparse(network.vocabulary)
    descent = _Descent(network, recipe, chance)
    is_nothing = allowed[rows, 0]
    doubt = np.where(is_nothing, 0.0, 1.0)
    floor = min(1.0, max(recipe.easy_share, 2 * (~is_nothing).sum() / len(rows), 4 * _BATCH / len(rows)))
    epochs = max(recipe.epochs, _FEWEST_STEPS * _BATCH // max(len(rows), _BATCH))
    for epoch in range(epochs):
        share = np.where(is_nothing, np.clip(20 * doubt, floor, 1), 1)
        read = chance.permutation(np.flatnonzero(chance.random(len(rows)) < share))
        batches = np.array_split(read, -(-len(read) // _BATCH))
        for number, batch in enumerate(batches):
            chosen, pace = rows[batch], _pace((epoch + number / len(batches)) / epochs)
            believed = softmax(logits := descent.forward(inputs.dense(chosen), features[chosen]), axis=1)
            error = believed - softmax(np.where(allowed[chosen], logits, -1e9), axis=1)
            descent.backward(error * (1 / share[batch, None] / _BATCH), pace)
            doubt[batch] = (believed * ~allowed[chosen]).sum(axis=1)
    return _pruned(network, _FAINTEST * recipe.embedding_rate * recipe.embedding**0.5)


def fit_ranker(inputs: Inputs, groups: Rows, right: NDArray[np.bool_], recipe: Recipe, *, seed: int) -> Network:
    """Learns to put a right row first in each run of equal group numbers. A group with none teaches nothing."""
    chance = np.random.default_rng(seed)
    runs = np.split(np.arange(len(groups)), np.flatnonzero(np.diff(groups)) + 1)
    runs = [run for run in runs if len(run) > 1 and right[run].any()]
    network = _untrained(inputs, np.concatenate(runs), 1, recipe, chance, rarest=_RAREST_RANKED)
    features = inputs.sparse(network.vocabulary)
    descent = _Descent(network, recipe, chance, _GROUPS * max(map(len, runs)))
    for epoch in range(recipe.epochs):
        batches = np.array_split(chance.permutation(len(runs)), -(-len(runs) // _GROUPS))
        for number, batch in enumerate(batches):
            rows = np.concatenate([runs[run] for run in np.sort(batch)])
            logits = descent.forward(inputs.dense(rows), features[rows])[:, 0]
            error = group_softmax(logits, groups[rows]) - group_softmax(
                np.where(right[rows], logits, -1e9), groups[rows]
            )
            descent.backward(error[:, None] / _GROUPS, _pace((epoch + number / len(batches)) / recipe.epochs))
    return network


def _pruned(network: Network, least: float) -> Network:
    """Most features of a rare label's tagger were met only where it was right already, and have learned nothing."""
    kept = np.linalg.norm(network.embeddings, axis=1) >= least
    kept[0] = True  # A vocabulary is never empty.
    return replace(network, vocabulary=network.vocabulary[kept], embeddings=network.embeddings[kept])


def _pace(done: float) -> float:
    return min(1.0, 20 * done + 0.05) * (1 - done)


def _untrained(
    inputs: Inputs, rows: Rows, labels: int, recipe: Recipe, chance: np.random.Generator, rarest: int = 2
) -> Network:
    is_read = np.zeros(len(inputs), bool)
    is_read[rows] = True
    codes, counts = np.unique(inputs.hashes[np.repeat(is_read, np.diff(inputs.bounds))], return_counts=True)
    vocabulary = np.union1d(codes[counts >= rarest], np.zeros(1, np.uint32))
    width = inputs.views.shape[1] * inputs.table.shape[1]
    return Network(
        vocabulary,
        embeddings=np.zeros((len(vocabulary), recipe.embedding), np.float32),
        hidden=chance.standard_normal((width, recipe.units), np.float32) * (0.5 / width**0.5),
        hidden_bias=np.full(recipe.units, 0.01, np.float32),  # With no vectors, a unit at 0 would never wake.
        output=chance.standard_normal((recipe.units, labels), np.float32) * (0.5 / recipe.units**0.5),
        output_bias=np.zeros(labels, np.float32),
    )


class _Descent:
    """AdamW for the dense weights; Adagrad for the embeddings, of which a step touches few."""

    def __init__(self, network: Network, recipe: Recipe, chance: np.random.Generator, rows: int = _BATCH) -> None:
        self.network, self.recipe, self.chance, self.steps = network, recipe, chance, 0
        self.weights = [network.hidden, network.hidden_bias, network.output, network.output_bias]
        self.means = [np.zeros_like(weight) for weight in self.weights]
        self.squares = [np.zeros(weight.shape[-1:], np.float32) for weight in self.weights]
        self.embedding_squares = np.full(len(network.vocabulary), 1e-8, np.float32)
        # Drawing a mask for each step would take longer than the step, so each is a slice of this.
        pool = chance.random(2 * rows * max(network.hidden.shape) + len(network.vocabulary), np.float32)
        self.masks = (pool > recipe.dropout) / np.float32(1 - recipe.dropout)

    def mask(self, like: Floats) -> Floats:
        start = self.chance.integers(len(self.masks) - like.size)
        mask: Floats = self.masks[start : start + like.size].reshape(like.shape)
        return mask

    def forward(self, dense: Floats, features: sparse.csr_array) -> Floats:
        """One batch's logits, with dropout."""
        dense *= self.mask(dense)
        features.data *= self.mask(features.data)
        units = self.network.activations(dense, features)
        kept = self.mask(units) * (units > 0)
        units *= kept
        self.batch = dense, features, units, kept
        return units @ self.network.output + self.network.output_bias

    def backward(self, error: NDArray[np.floating], pace: float) -> None:
        """Learns from the slope of the loss at the last batch's logits."""
        (dense, features, units, kept), slope = self.batch, error.astype(np.float32)
        inner = (slope @ self.network.output.T) * kept
        self.adam([dense.T @ inner, inner.sum(axis=0), units.T @ slope, slope.sum(axis=0)], pace)
        self.adagrad(features, inner[:, : self.recipe.embedding], pace)

    def adam(self, gradients: list[Floats], pace: float) -> None:
        """One second moment serves all the weights into a unit, since its inputs have one scale."""
        self.steps += 1
        rate = self.recipe.rate * pace
        for weight, gradient, mean, square in zip(self.weights, gradients, self.means, self.squares, strict=True):
            matrix = np.atleast_2d(gradient)
            square += 0.01 * (np.einsum("ij,ij->j", matrix, matrix) / len(matrix) - square)
            mean *= 0.9
            mean += gradient
            size = 0.1 * rate / (1 - 0.9**self.steps) / (np.sqrt(square / (1 - 0.99**self.steps)) + 1e-8)
            weight *= 1 - rate * self.recipe.decay
            weight -= np.multiply(mean, size, out=gradient)

    def adagrad(self, features: sparse.csr_array, inner: Floats, pace: float) -> None:
        used, columns = np.unique(features.indices, return_inverse=True)
        gradient = sparse.csr_array((features.data, columns, features.indptr), (features.shape[0], len(used))).T @ inner
        self.embedding_squares[used] += (gradient**2).mean(axis=1)
        size = self.recipe.embedding_rate * pace / np.sqrt(self.embedding_squares[used])
        self.network.embeddings[used] -= gradient * size[:, None]

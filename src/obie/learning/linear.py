"""Fits a logistic regression."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax

from obie.domain.linear import Bags, Linear, bag_inputs, design
from obie.domain.network import Floats
from obie.learning.committees import FOLDS
from obie.learning.regression import Array, minimum

_RAREST = 3


def fit_linear(measures: Floats, shares: Floats, bags: Bags = (), spread: float = 1) -> Linear:
    """`shares` give each example's weight for each label. `spread` is that of the weights' prior."""
    codes, counts = np.unique(bag_inputs([bag for own in bags for bag in own]).hashes, return_counts=True)
    vocabulary = np.append(np.uint32(0), codes[counts >= _RAREST])
    rarity = np.append(0, 1 + np.log(len(measures) / counts[counts >= _RAREST])).astype(np.float32)
    inputs, labels = design(measures, bags, vocabulary, rarity) * spread, shares.shape[1]

    def loss(flat: Array) -> tuple[float, Array]:
        logs = log_softmax(inputs @ flat.reshape(-1, labels), axis=1)
        return -float((shares * logs).sum()), (inputs.T @ (np.exp(logs) * shares.sum(axis=1)[:, None] - shares)).ravel()

    return Linear(vocabulary, rarity, spread * minimum(loss, inputs.shape[1] * labels, steps=200).reshape(-1, labels))


def fit_held_out(
    measures: Floats, shares: Floats, units: NDArray[np.intp], bags: Bags = (), spread: float = 1
) -> tuple[Linear, Floats]:
    """Also gives each example's probabilities from a fit that left out its unit."""
    held_out = np.zeros(shares.shape, np.float32)
    for is_left in (units % FOLDS == fold for fold in range(FOLDS)):
        held_out[is_left] = fit_linear(measures, shares * ~is_left[:, None], bags, spread).chances(measures, bags)[
            is_left
        ]
    return fit_linear(measures, shares, bags, spread), held_out

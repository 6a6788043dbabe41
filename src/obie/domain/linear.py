"""A logistic regression over a few measures and some bags of words."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax

from obie.domain.network import Floats, Inputs, plain_code

Bags = Sequence[Sequence[Collection[str]]]
"""For each example, several bags of features."""


@dataclass(frozen=True, slots=True)
class Linear:
    vocabulary: NDArray[np.uint32]
    rarity: Floats  # of each feature, which it is weighted by
    weights: Floats  # [1 + measures + features, labels]

    def chances(self, measures: Floats, bags: Bags = ()) -> Floats:
        found: Floats = softmax(design(measures, bags, self.vocabulary, self.rarity) @ self.weights, axis=1)
        return found


def bag_inputs(bags: Sequence[Collection[str]]) -> Inputs:
    return Inputs.of(np.zeros((0, 0), np.int8), [()] * len(bags), map(sorted, bags), plain_code)


def design(measures: Floats, bags: Bags, vocabulary: NDArray[np.uint32], rarity: Floats) -> sparse.csr_array:
    """Each bag has a length of 1, so that a long one says no more than a short one."""
    words = sparse.csr_array((len(measures), len(vocabulary)), dtype=np.float32)
    for column in zip(*bags, strict=True):
        own = bag_inputs(column).sparse(vocabulary) * rarity
        words += own * (1 / (np.sqrt((own * own).sum(axis=1)) + 1e-6))[:, None]
    return sparse.hstack([sparse.csr_array(np.column_stack([np.ones(len(measures)), measures])), words], format="csr")

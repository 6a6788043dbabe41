"""Choices among options, such as a phrase's last word or its antecedent, laid out for a network that ranks them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from obie.domain.network import Floats, Inputs, Network, Rows, group_softmax, logits_of, plain_code

Codes = NDArray[np.uint32]


@dataclass(frozen=True, slots=True)
class Choices:
    choosers: Rows  # for each row, in order: whose choice it is an option of
    options: Rows
    inputs: Inputs

    @classmethod
    def of(
        cls,
        choosers: Rows,
        options: Rows,
        table: NDArray[np.int8],
        tokens: Sequence[Rows],
        features: Sequence[tuple[ArrayLike, ...]],
    ) -> Choices:
        """`tokens` are the views, with -1 for none. A feature joins some columns of small numbers or codes."""
        views = np.stack(tokens, axis=1)[:, :, None] + np.array([1, 2])
        # All the features take their first columns together, then their second, and so on.
        hashes = np.arange(1, len(features) + 1, dtype=np.uint32)[:, None].repeat(len(options), axis=1)
        for step in range(max(map(len, features))):
            longer = [number for number, columns in enumerate(features) if len(columns) > step]
            columns = np.stack([features[number][step] for number in longer], dtype=np.uint32, casting="unsafe")
            hashes[longer] = ((code := hashes[longer]) ^ code >> 15) * np.uint32(2654435761) + columns
        bounds = np.arange(len(options) + 1) * len(features)
        return cls(choosers, options, Inputs(table, views.astype(np.int32), hashes.T.ravel(), bounds))

    def chances(self, networks: Sequence[Network]) -> Floats:
        return group_softmax(logits_of(networks, self.inputs)[:, 0], self.choosers)

    def best(self, networks: Sequence[Network]) -> Rows:
        """Each chooser's likeliest option."""
        order = np.lexsort((-self.chances(networks), self.choosers))
        return self.options[order[np.unique(self.choosers, return_index=True)[1]]]


def codes(words: Iterable[str]) -> Codes:
    return np.fromiter(map(plain_code, words), np.uint32)


def bucket(numbers: ArrayLike) -> Rows:
    """Counts up to 4 stay apart. Larger ones share a bucket with those of their size."""
    sizes = np.abs(np.asarray(numbers))
    return np.asarray(np.where(sizes < 5, sizes, 1 + np.log2(np.maximum(sizes, 1)) * 1.75), np.intp)

"""Groups terms by what the encoder makes of them and by the patterns that they stand in."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from obie.language.encoder import load_encoder
from obie.language.parse import Parse

_PATTERNS_SHARE = 0.25
_LEAST_LIKENESS = 0.22


def term_vectors(terms: Sequence[str], lead: str, encoder: str) -> Any:
    """Each is read alone, after a word that shows its word class. What all have in common is taken out."""
    sentences = [[lead, *term.split(), "."] for term in terms]
    words = [word for sentence in sentences for word in sentence]
    ends, firsts = list(accumulate(len(word) + 1 for word in words)), [0, *accumulate(map(len, sentences))]
    parse = Parse(words, [0, *ends[:-1]], [end - 1 for end in ends], [], [], [], [], [], firsts[:-1], [])
    states = load_encoder(encoder).encode(parse).astype(np.float32)
    vectors = np.array(
        [states[first + 1 : first + len(own) - 1].mean(0) for first, own in zip(firsts, sentences, strict=False)]
    )
    return unit_rows(vectors - vectors.mean(0))


def likenesses(vectors: Any, patterns: Sequence[Counter[str]]) -> Any:
    spread = Counter(pattern for own in patterns for pattern in own)
    shared = [pattern for pattern, n in spread.items() if n > 1]
    rarity = np.log(len(patterns) / np.array([spread[pattern] for pattern in shared]))
    matrix = unit_rows(np.log1p([[own.get(pattern, 0) for pattern in shared] for own in patterns]) * rarity)
    return (1 - _PATTERNS_SHARE) * (vectors @ vectors.T) + _PATTERNS_SHARE * (matrix @ matrix.T)


def unit_rows(matrix: Any) -> Any:
    return matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-9)


def clusters(likeness: Any) -> list[list[int]]:
    """By average linkage. In each, the most typical comes first."""
    distances = np.maximum(1 - likeness[np.triu_indices(len(likeness), 1)], 0)
    labels = fcluster(linkage(distances, "average"), 1 - _LEAST_LIKENESS, "distance")
    groups = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    return [own[np.argsort(-likeness[np.ix_(own, own)].sum(1), kind="stable")].tolist() for own in groups]

"""The shipped networks that find referring phrases and rank their antecedents. docs/models.md is their card."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from obie.domain.network import Floats, Network, Scaler, log_probabilities
from obie.domain.saving import load
from obie.extraction.features import Features, make_table, table_size
from obie.extraction.general.extents import Head, Tree, edge_choices
from obie.extraction.general.referring import PRONOUNS, SORTS, Referring, describe
from obie.language.analysis import Analysis

_FAINTEST = 0.2


@dataclass(frozen=True, slots=True)
class Resolver:
    scaler: Scaler | None  # None where it reads no vectors, only words and syntax
    sorts: tuple[Network, ...]  # Each head refers to nothing, or to one of `SORTS`.
    firsts: tuple[Network, ...]
    lasts: tuple[Network, ...]
    antecedents: tuple[Network, ...] = ()

    def features(self, analysis: Analysis) -> Features:
        blank = np.zeros((table_size(analysis.parse), 1), np.int8)
        return Features(analysis, make_table(analysis, self.scaler) if self.scaler else blank)

    def sorts_of(self, features: Features, heads: Sequence[Head]) -> Floats:
        return np.exp(
            log_probabilities(self.sorts, features.tokens(), np.array([token for token, _ in heads], np.intp))
        )

    def phrases(self, features: Features, tree: Tree, heads: Sequence[Head], sorts: Floats) -> list[Referring]:
        """In the order of the text. Where two heads give one phrase, the likelier keeps it."""
        analysis, found = features.analysis, dict[tuple[int, int], Referring]()
        rows = [
            row
            for row in np.argsort(sorts[:, 0], kind="stable").tolist()
            if 1 - sorts[row, 0] > _FAINTEST or analysis.parse.lowers[heads[row][0]] in PRONOUNS
        ]
        if not rows:
            return []
        firsts, lasts = (
            edge_choices(tree, features.table, [heads[row] for row in rows], side).best(networks).tolist()
            for side, networks in ((-1, self.firsts), (1, self.lasts))
        )
        for row, first, last in zip(rows, firsts, lasts, strict=True):
            sort, chance = SORTS[sorts[row, 1:].argmax()], float(1 - sorts[row, 0])
            phrase = describe(analysis, heads[row][0], heads[row][1], (first, last + 1), sort, chance)
            found.setdefault(phrase.tokens, phrase)
        return sorted(found.values(), key=lambda phrase: (phrase.tokens[0], -phrase.tokens[1]))


def resolver_file(with_vectors: bool) -> Path:
    return Path(__file__).with_name("resolver.npz" if with_vectors else "resolver_without_vectors.npz")


@cache
def shipped_resolver(with_vectors: bool) -> Resolver:
    return load(resolver_file(with_vectors).read_bytes(), Resolver)

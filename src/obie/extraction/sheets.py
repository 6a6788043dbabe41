"""What every task's sheet of candidates has in common."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from obie.domain.network import TABLE_SCALE, Floats, Inputs
from obie.domain.sheet import Sheet, feature_code
from obie.extraction.features import Features
from obie.extraction.name_finder import NAME_KINDS
from obie.language.parse import Parse, Tokens

Names = Mapping[Tokens, Floats]
NO_NAME = np.zeros(len(NAME_KINDS), np.float32)
ATTRIBUTES = ("compound", "amod", "nmod")
SEEDED = 3.0  # what a seed adds to its label's logit


def make_sheet(
    features: Features,
    inputs: Inputs,
    runs: Sequence[Sequence[int]],
    *,
    prior: ArrayLike,
    hints: ArrayLike,
    leanings: Floats,
    seeded: Sequence[int] | None = None,
) -> Sheet:
    analysis, parse = features.analysis, features.analysis.parse
    prior = np.asarray(prior, np.float32)
    scales = np.zeros(inputs.views.shape[:2] if runs else (0, 0), np.float32)
    if runs:
        means = inputs.dense(np.arange(len(runs))).reshape(*scales.shape, -1)
        sums = np.linalg.norm(means, axis=2) * np.diff(inputs.views, axis=2)[:, :, 0] * TABLE_SCALE
        scales = (1 / (sums + 1e-3)).astype(np.float32)
    heads = {parse.head_of((run[-2], run[-1])) for run in runs}
    governors = (
        governor for head in sorted(heads) for governor in analysis.governors.get(head, ()) if not governor[1].loose
    )
    return Sheet(
        inputs,
        patterns=tuple(
            {f"{clause.lemma}/{link.relation}": analysis.spelling(clause) for clause, link in governors}.items()
        ),
        sections=np.zeros(len(runs), np.int32),
        runs=np.array(runs, np.int32).reshape(len(runs), -1 if runs else 2),
        scales=scales,
        prior=prior,
        hints=np.column_stack(
            [prior / 3, np.ones_like(prior), np.asarray(hints, np.float32).reshape(len(runs), -1 if runs else 0)]
        ),
        leanings=leanings,
        seeded=np.array([-1] * len(runs) if seeded is None else seeded, np.int32),
        terms=np.array([term_code(parse, run) for run in runs], np.uint32),
        next_item=np.array([_next_item(parse, run[1]) if len(run) == 2 else -1 for run in runs], np.int32),
    )


def term_code(parse: Parse, run: Sequence[int]) -> int:
    return feature_code(" | ".join(parse.term((first, stop)) for first, stop in zip(run[::2], run[1::2], strict=True)))


def _next_item(parse: Parse, stop: int) -> int:
    token = stop
    while token < min(stop + 2, len(parse)) and parse.lowers[token] in (",", "and", "or"):
        token += 1
    return token if token > stop else -1

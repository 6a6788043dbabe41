"""Fits a judge: two logistic regressions whose weights shrink to what was believed before any answer."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit, log_softmax, softmax

from obie.domain.judges import IMPOSSIBLE, Finding, Weights
from obie.domain.network import Floats, Rows
from obie.domain.sheet import ENCODER, GENERAL, SENTENCE, WORD_MEMBERS, Sheet, nearness

Array = NDArray[np.float64]
_BIAS = 0.75  # the variance of a label's bias
_EXEMPLARS = 300


@dataclass(frozen=True, slots=True)
class Scales:
    """How far each part's weights may move from zero, which is the spread of their prior."""

    views: tuple[float, ...]
    words: float
    hints: float = 1.5
    likeness: float = 4
    own_views: int = 3  # The first views are of the candidate itself; the rest are of its sentence.
    one_sense: float = 0.6  # as a `Finding` has it


@dataclass(frozen=True, slots=True)
class Targets:
    """Rows of a sheet, each with a target and a weight."""

    rows: Rows
    targets: Floats  # the probability of being anything, or for naming 1 for each label that it may have
    weights: Floats


def fit_finding(sheet: Sheet, lessons: Targets, scales: Scales, without: Collection[str | int] = ()) -> Finding:
    """`without` names members, or the codes of features, that have no vote."""
    dense, words, view_scales, word_scales, columns = _design(sheet, lessons.rows, scales, without)
    hint_scale = np.float32(scales.hints * (GENERAL not in without))
    exemplars = sheet.own[
        lessons.rows[
            np.argsort(-lessons.weights - lessons.targets * (lessons.weights > 0.1), kind="stable")[:_EXEMPLARS]
        ]
    ]
    basis = (_basis(nearness(exemplars, exemplars))[0] * scales.likeness * (ENCODER not in without)).astype(np.float32)
    parts = [dense, sheet.hints[lessons.rows] * hint_scale, nearness(sheet.own[lessons.rows], exemplars) @ basis]
    dense = np.hstack(parts)
    width, prior = dense.shape[1], sheet.prior[lessons.rows]

    def loss(flat: Array) -> tuple[float, Array]:
        point = flat.astype(np.float32)
        logits = dense @ point[:width] + words @ point[width:] + prior
        error = lessons.weights * (expit(logits) - lessons.targets)
        total = lessons.weights @ (np.logaddexp(0, logits) - lessons.targets * logits)
        return float(total), np.concatenate([error @ dense, words.T @ error])

    point = minimum(loss, width + len(columns))
    views, hints, likeness, on_words = np.split(point, np.cumsum([part.shape[1] for part in parts]))
    views = views.reshape(len(view_scales), -1, 1) * view_scales[:, None, None]
    weights = Weights(views, sheet.vocabulary[columns], (on_words * word_scales)[:, None])
    return Finding(weights, hints * hint_scale, exemplars, basis @ likeness, scales.one_sense)


def fit_naming(
    sheet: Sheet,
    lessons: Targets,
    glosses: Floats,
    kinship: Floats,
    scales: Scales,
    without: Collection[str | int] = (),
) -> tuple[Weights, Floats]:
    """`glosses` are made-up examples, one for each label in order and from its wording; they may be none.

    `kinship` adds each label's weights to those of its descendants, so a class with few examples borrows from
    its ancestors. There are fewer examples than dimensions, so the fit is in the space that the examples span.
    """
    dense, words, view_scales, word_scales, columns = _design(sheet, lessons.rows, scales, without)
    count, labels = len(glosses), kinship.shape[1]
    dense = np.vstack([dense, (glosses * view_scales[:, None]).reshape(count, dense.shape[1])])
    words = sparse.vstack([words, sparse.csr_array((count, len(columns)), dtype=np.float32)], format="csr")
    allowed = np.vstack([lessons.targets, np.eye(labels)[:count]]) > 0
    weights = np.concatenate([lessons.weights, np.ones(count)])[:, None]
    # What a seed or a cue already explains should still teach, so the leanings count for half here.
    leanings = np.vstack([sheet.leanings[lessons.rows] * 0.5 * (GENERAL not in without), np.zeros((count, labels))])
    leanings = np.where(allowed, np.maximum(leanings, -5), leanings)
    basis, spanned = _basis(dense @ dense.T + (words @ words.T).toarray() + _BIAS)

    def loss(flat: Array) -> tuple[float, Array]:
        logs = log_softmax(spanned @ flat.reshape(-1, labels) @ kinship + leanings, axis=1)
        right = softmax(np.where(allowed, logs, IMPOSSIBLE), axis=1)
        total = -np.log((np.exp(logs) * allowed).sum(axis=1, keepdims=True) + 1e-12)
        return float((weights * total).sum()), (spanned.T @ (weights * (np.exp(logs) - right)) @ kinship.T).ravel()

    dual = (basis @ minimum(loss, basis.shape[1] * labels).reshape(-1, labels) @ kinship).astype(np.float32)
    views = (dense.T @ dual).reshape(len(view_scales), -1, labels) * view_scales[:, None, None]
    return Weights(views, sheet.vocabulary[columns], (words.T @ dual) * word_scales[:, None]), _BIAS * dual.sum(axis=0)


def _basis(products: Floats) -> tuple[Array, Array]:
    """From examples' inner products: what turns those into coordinates in their span, and their own coordinates."""
    values, vectors = np.linalg.eigh(products.astype(float))
    kept = values > 1e-3
    return vectors[:, kept] / np.sqrt(values[kept]), vectors[:, kept] * np.sqrt(values[kept])


def _design(
    sheet: Sheet, rows: Rows, scales: Scales, without: Collection[str | int]
) -> tuple[Floats, sparse.csr_array, Floats, Floats, Rows]:
    """The rows' views and features, scaled so that every weight's prior has a spread of 1."""
    members: Sequence[str] = [ENCODER if view < scales.own_views else SENTENCE for view in range(len(scales.views))]
    view_scales = np.array(scales.views, np.float32) * [member not in without for member in members]
    view_scales = view_scales.astype(np.float32)
    shape = len(rows), len(view_scales) * sheet.table.shape[1]
    dense = (
        (sheet.dense_again(rows) * view_scales[:, None]).reshape(shape) if len(rows) else np.zeros(shape, np.float32)
    )
    features = sheet.features[rows]
    columns = np.unique(features.indices).astype(np.intp)
    codes = sheet.vocabulary[columns]
    is_muted = np.isin(codes >> 30, [n for n, member in enumerate(WORD_MEMBERS) if member in without])
    is_muted |= np.isin(codes, [code for code in without if isinstance(code, int)])
    word_scales = np.where(is_muted, 0, scales.words).astype(np.float32)
    return dense, sparse.csr_array(features[:, columns] * word_scales), view_scales, word_scales, columns


def minimum(loss: Callable[[Array], tuple[float, Array]], size: int, steps: int = 25) -> Floats:
    from scipy.optimize import minimize  # It is slow to import, and extraction never needs it.

    def penalised(flat: Array) -> tuple[float, Array]:
        value, slope = loss(flat)
        return value + float(flat @ flat) / 2, slope + flat

    point = (
        minimize(penalised, np.zeros(size), jac=True, method="L-BFGS-B", options={"maxiter": steps}).x
        if size
        else np.zeros(0)
    )
    return np.asarray(point, np.float32)

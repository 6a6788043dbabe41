"""Fits a committee. Its members are weighed by how they vote on examples that they did not learn from."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax, logsumexp

from obie.domain.committee import JUDGE, NOTHING, Candidates, Committee, Tally, cast_votes
from obie.domain.network import Floats, Inputs, Network, log_probabilities
from obie.extraction.candidates import SPAN_MODEL
from obie.language.threads import one_thread, thread_count
from obie.learning.descent import Recipe, fit_network
from obie.learning.lessons import Course, Lesson

FOLDS = 4
_MOST_VOTES = 4_000_000  # Past this, easy examples are sampled when members are weighed.
_FEW_EXAMPLES = 50
Flags = NDArray[np.bool_]


@dataclass(frozen=True, slots=True)
class Examples:
    """One lesson's candidates for a task, with the right answers."""

    lesson: Lesson
    candidates: Candidates
    anchors: Sequence[int]  # a token of each candidate
    answers: Sequence[Collection[str]]  # the labels that each may have; none means that it is nothing
    unproposed: Collection[int] = ()  # rows that only the labels brought up, and that extraction would not have


def label_set(names: Iterable[str]) -> tuple[str, ...]:
    return NOTHING, *sorted(set(names))


def fit_folds(
    inputs: Inputs, allowed: Flags, units: NDArray[np.intp], recipe: Recipe
) -> tuple[tuple[Network, ...], Floats]:
    """A network for each fold, and for each row the log probabilities from the one that did not see it."""
    folds = np.unique(units, return_inverse=True)[1] % FOLDS
    held_out = np.zeros(allowed.shape, np.float32)

    def fit(fold: int) -> Network:
        kept, left = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        network = fit_network(inputs, allowed, kept if len(kept) else left, recipe, seed=fold)
        held_out[left] = log_probabilities([network], inputs, left)
        return network

    # One thread for each network is quicker than several for one, and gives the same result on any number of cores.
    with one_thread(), ThreadPoolExecutor(min(FOLDS, thread_count())) as threads:
        return tuple(threads.map(fit, range(folds.max() + 1))), held_out


def fit_committee(
    course: Course, labels: Sequence[str], parts: Iterable[Examples], recipe: Recipe, *, by_group: bool = False
) -> tuple[Committee, list[Floats]] | None:
    """Returns the committee, and for each part the probabilities that it would give had it not seen that part.

    `by_group` makes a term count once in a document however often it occurs.
    """
    parts = list(parts)
    answers = [answer for part in parts for answer in part.answers]
    if not any(answers):
        return None
    candidates, starts = _joined(course, parts), np.cumsum([0, *(len(part.answers) for part in parts)])
    allowed = np.zeros(candidates.possible.shape, bool)
    for row, answer in enumerate(answers):
        allowed[row, [labels.index(label) for label in answer] or 0] = True
    shares = (allowed / allowed.sum(axis=1, keepdims=True)).astype(np.float32)
    units = np.concatenate([part.lesson.units[list(part.anchors)] for part in parts])
    judges, judged = fit_folds(candidates.inputs, allowed, units, recipe)
    weights = 1 / np.bincount(candidates.groups)[candidates.groups] if by_group else np.ones(len(allowed))
    tallies, counts = {}, {}
    for member, cues in candidates.cues.items():
        tallies[member], counts[member] = _tally(cues, shares * weights[:, None].astype(np.float32), units)
    examples = shares.sum(axis=0)
    votes = cast_votes(candidates, judged, counts, examples)
    weights[[start + row for start, part in zip(starts, parts, strict=False) for row in part.unproposed]] = 0
    is_fair = np.repeat([not part.lesson.is_memorised for part in parts], np.diff(starts))
    weights *= is_fair
    weighing = _weigh(votes, allowed, candidates.possible | allowed, weights)
    committee = Committee(tuple(labels), examples, judges, tallies, tuple(votes), *weighing, threshold=0.5)
    beliefs = committee.decide(candidates, votes)
    threshold = _threshold(beliefs[weights > 0], allowed[weights > 0], shares[is_fair, 1:].sum())
    return replace(committee, threshold=threshold), np.split(beliefs, starts[1:-1])


def _joined(course: Course, parts: Sequence[Examples]) -> Candidates:
    each = [part.candidates for part in parts if part.answers]
    starts = np.cumsum([0, *(len(candidates.groups) for candidates in each)])[:-1].tolist()
    return Candidates(
        Inputs.joined(course.table, ((part.lesson.first_row, part.candidates.inputs) for part in parts)),
        np.concatenate([candidates.groups + start for start, candidates in zip(starts, each, strict=True)]),
        np.concatenate([candidates.possible for candidates in each]),
        {
            m: [(start + row, cue) for start, c in zip(starts, each, strict=True) for row, cue in c.cues[m]]
            for m in each[0].cues
        },
        {member: np.concatenate([candidates.hints[member] for candidates in each]) for member in each[0].hints},
    )


def _tally(cues: Sequence[tuple[int, str]], shares: Floats, units: NDArray[np.intp]) -> tuple[Tally, Floats]:
    """The counts of each cue, and for each of its uses the counts from the other units alone."""
    numbers: dict[str, int] = {}
    rows = np.array([row for row, _ in cues], np.intp)
    codes = np.array([numbers.setdefault(cue, len(numbers)) for _, cue in cues], np.intp)
    own = np.unique(codes * (units.max() + 1) + units[rows], return_inverse=True)[1]
    totals, own_totals = (np.zeros((size, shares.shape[1]), np.float32) for size in (len(numbers), len(rows)))
    np.add.at(totals, codes, shares[rows])
    np.add.at(own_totals, own, shares[rows])
    return Tally(tuple(numbers), totals), np.maximum(totals[codes] - own_totals[own], 0)


def _weigh(
    votes: Mapping[str, Floats], allowed: Flags, possible: Flags, weights: NDArray[np.float64]
) -> tuple[Floats, Floats]:
    """Logistic regression. A label's weights shrink to those that all share, and those to trust in the models alone."""
    from scipy.optimize import minimize  # It is slow to import, and extraction never needs it.

    is_easy = allowed[:, 0] & (votes[JUDGE][:, 1:].max(axis=1) < -4)
    share = np.where(is_easy, min(1, _MOST_VOTES / (allowed.size * len(votes))), 1)
    rows = np.flatnonzero((np.random.default_rng(0).random(len(share)) < share) & (weights > 0))
    stacked = np.stack([*(vote[rows] for vote in votes.values()), np.ones_like(votes[JUDGE][rows])])
    weights, barred, wrong = (weights / share)[rows], ~possible[rows], ~allowed[rows]
    models = [member in (JUDGE, SPAN_MODEL) for member in votes]
    prior = np.array([*models, False]) / sum(models)
    members, labels = len(prior), allowed.shape[1]
    pull_shared, pull_own = 4.0, np.array([*[30.0] * len(votes), 1.0])[:, None]

    def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        shared, own = flat[:members], flat[members:].reshape(members, labels)
        logits = np.einsum("mnl,ml->nl", stacked, ((prior + shared)[:, None] + own).astype(np.float32)).astype(float)
        logits[:, 0] = 0
        logs = log_softmax(np.where(barred, -1e4, logits), axis=1)
        right = np.where(wrong, -1e5, logs)
        total = logsumexp(right, axis=1, keepdims=True)
        error = ((np.exp(logs) - np.exp(right - total)) * weights[:, None]).astype(np.float32)
        error[:, 0] = 0
        slope = np.einsum("mnl,nl->ml", stacked, error)
        penalty = (pull_shared * shared @ shared + (pull_own * own**2).sum()) / 2
        return penalty - weights @ total[:, 0], np.concatenate(
            [slope.sum(axis=1) + pull_shared * shared, (slope + pull_own * own).ravel()]
        )

    flat = minimize(loss, np.zeros(members * (labels + 1)), jac=True, method="L-BFGS-B", options={"maxiter": 80}).x
    fitted = ((prior + flat[:members])[:, None] + flat[members:].reshape(members, labels)).astype(np.float32)
    fitted[:, 0] = 0
    return fitted[:-1], fitted[-1]


def _threshold(beliefs: Floats, allowed: Flags, expected: float) -> float:
    right = allowed[np.arange(len(beliefs)), 1 + beliefs[:, 1:].argmax(axis=1)]
    return best_threshold(beliefs[:, 1:].max(axis=1), right, expected)


def best_threshold(chances: Floats, right: Flags, expected: float, *, share: float = 1, least: float = 0.25) -> float:
    """With calibrated probabilities, F1 is highest where the threshold is half of it. This is a `share` of that."""
    if expected < _FEW_EXAMPLES or not len(right):
        return 0.5
    found = np.cumsum(right[np.argsort(-chances)])
    return float(np.clip(share * (found / (np.arange(1, len(found) + 1) + expected)).max(), least, 0.5))

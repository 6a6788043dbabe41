"""How much an answer about each candidate should teach."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from obie.domain.judges import Beliefs
from obie.domain.learned import FILLER, MENTION, RELATION, TRIGGER
from obie.domain.network import Floats, Rows, unit
from obie.domain.sheet import Sheet

Flags = NDArray[np.bool_]
_ONE_SENSE = 0.35  # how far apart the places of one sense usually lie
_SHORTLIST, _SAMPLE = 1500, 500
# Triggers and fillers are needles in hay: there a likely one teaches more, and so does one with many like it.
_LEANING = {MENTION: 0.0, TRIGGER: 0.5, FILLER: 0.5, RELATION: 0.5}
_EVENNESS = {MENTION: 0.0, TRIGGER: 0.0, FILLER: 2.0, RELATION: 1.0}
_DENSITY = {MENTION: 0.1, TRIGGER: 0.7, FILLER: 0.5, RELATION: 0.3}


def doubts(task: str, sheet: Sheet, beliefs: Beliefs, wanted: Flags, seen: Rows, optimism: float) -> Floats:
    """Near 1 where the two best readings are close, be that a likely miss or a likely mistake.

    A miss is seldom near that border, so each candidate's odds are first multiplied by `optimism`.
    """
    anything = beliefs.anything / (beliefs.anything + (1 - beliefs.anything) / optimism)
    joint = anything[:, None] * beliefs.labels[:, wanted]
    second, best = np.partition(np.column_stack([joint, 1 - joint.sum(axis=1)]), -2, axis=1)[:, -2:].T
    doubt: Floats = (1 - best + second) * anything ** _LEANING[task]
    # Each label has its own wording, so one that has had few questions gets more.
    asked = beliefs.labels[seen].sum(axis=0) + 3
    doubt *= beliefs.labels @ (asked.mean() / asked) ** _EVENNESS[task]
    # A seed where it is least like itself may be in another sense: a "mine" that is a pit.
    rows = np.flatnonzero(sheet.seeded >= 0)
    usual = np.zeros((len(wanted), sheet.own.shape[1]), np.float32)
    np.add.at(usual, sheet.seeded[rows], sheet.own[rows])
    oddness = 1 - (sheet.own[rows] * unit(usual)[sheet.seeded[rows]]).sum(axis=1)
    # Once it was asked about, only a place that is far from all those counts.
    is_asked = sheet.terms[rows, None] == sheet.terms[seen]
    farness = 1 - np.where(is_asked, sheet.own[rows] @ sheet.own[seen].T, -1).max(axis=1, initial=-1)
    oddness = np.where(is_asked.any(axis=1), farness - _ONE_SENSE, oddness)
    doubt[rows] = np.maximum(doubt[rows], np.minimum(3 * oddness, 0.7) * wanted[sheet.seeded[rows]])
    return doubt


def worth(task: str, sheet: Sheet, doubt: Floats, seen: Rows) -> Floats:
    """Doubt counts for more where many doubtful candidates are alike, and for less near earlier questions."""
    rows = np.argsort(-doubt)[:_SHORTLIST]
    view, step = 2 if task == RELATION else 0, max(len(rows) // _SAMPLE, 1)  # Pairs differ by what is between them.
    vectors = sheet.dense(rows)[:, view] if view else sheet.own[rows]
    density = np.maximum(vectors @ vectors[::step].T - 0.2, 0) ** 2 @ doubt[rows[::step]]
    nearest = np.maximum(vectors @ sheet.dense_again(seen)[:, view].T, 0).max(axis=1) if len(seen) else 0
    terms, groups, counts = np.unique(sheet.terms, return_inverse=True, return_counts=True)
    repeats = np.bincount(groups[seen], minlength=len(terms))[groups[rows]]
    typical = (density / (density.mean() + 1e-9) + 1e-3) ** _DENSITY[task] * (1 + 0.15 * np.log(counts[groups[rows]]))
    worths = np.zeros(len(sheet), np.float32)
    worths[rows] = doubt[rows] * typical * (1 - 0.7 * nearest**2) * 0.3**repeats
    return worths

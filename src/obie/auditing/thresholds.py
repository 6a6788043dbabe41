"""The least confidence above which the facts have a wanted precision.

Trying thresholds until one looks good would flatter it. So a few are fixed beforehand and share the 5% risk, and each
has a sequential test, as in the audit of an election, which holds however often she looks and whenever she stops.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from obie.auditing.findings import Findings
from obie.auditing.intervals import RISK, SLACK, Cell, Estimate, cell_of, precision
from obie.auditing.sampling import OWNERS, Draw

Outcome = Literal["found", "unproven", "none"]
_KEPT = (1, 0.8, 0.6, 0.4, 0.25, 0.1)  # the shares of the facts that the candidates keep
_BETTER, _WORSE = (0.1, 0.35, 0.6), (1.5, 2.5, 4)  # the rates of error that are bet on, as multiples of the allowed one


@dataclass(frozen=True, slots=True)
class Threshold:
    outcome: Outcome
    least_confidence: float | None = None  # Unless it was found, this is the one that comes nearest.
    precision: Estimate | None = None  # of the facts that it keeps
    kept: float = 0  # their share of all facts


@dataclass(frozen=True, slots=True)
class _Candidate:
    outcome: Outcome
    least_confidence: float
    codes: list[int]
    cell: Cell


class Search:
    """For the threshold of one kind of fact. `owner` is that of the events, without which no role is kept."""

    def __init__(self, findings: Findings, goal: float, owner: Threshold | None = None) -> None:
        self._findings, self._goal, self._owner = findings, goal, owner
        self.is_ownerless = findings.lot.kind in OWNERS and not (owner and owner.outcome == "found")
        self._candidates = [] if self.is_ownerless else list(self._tested((owner and owner.least_confidence) or 0))

    def threshold(self) -> Threshold:
        judged = [(estimate, own) for own in self._candidates if (estimate := precision([own.cell]))]
        if not judged:
            return Threshold(self._owner.outcome if self.is_ownerless and self._owner else "unproven")
        found = [pair for pair in judged if pair[1].outcome == "found"]
        estimate, best = found[0] if found else max(judged, key=lambda pair: pair[0].low)
        is_ruled_out = all(own.outcome == "none" for own in self._candidates)
        outcome: Outcome = "found" if found else "none" if is_ruled_out else "unproven"
        return Threshold(outcome, best.least_confidence, estimate, best.cell.size / self._findings.lot.size)

    def waiting(self) -> Iterator[Draw]:
        """The facts of the lowest candidate that looks good; or, while none is found, of the highest that is left."""
        outcomes = [own.outcome for own in self._candidates]
        lower = self._candidates[: outcomes.index("found")] if "found" in outcomes else self._candidates
        left = [own for own in lower if own.outcome == "unproven"]
        for own in (*filter(self._looks_good, left), *(() if "found" in outcomes else reversed(left))):
            yield from self._findings.waiting_facts(own.codes)

    def _looks_good(self, candidate: _Candidate) -> bool:
        """With a little luck it has half the errors that are allowed. More would take very many answers to pass."""
        wrong = candidate.cell.asked - candidate.cell.right
        return wrong - math.sqrt(wrong) <= (1 - self._goal) / 2 * candidate.cell.asked

    def _tested(self, least_owner: float) -> Iterator[_Candidate]:
        """The lowest first. The answers decide neither them nor the order of their facts."""
        lot = self._findings.lot
        is_kept = np.array(lot.owner_confidences) >= least_owner
        codes, confidences = np.array(lot.ranked)[is_kept], np.array(lot.confidences)[is_kept]
        if not len(codes):
            return
        leasts = np.unique(np.quantile(confidences, 1 - np.array(_KEPT), method="lower")).tolist()
        for least in (0, *leasts[1:]):
            above = codes[confidences >= least].tolist()
            size, sample = round(lot.size * len(above) / len(lot.ranked)), list(self._findings.sample(above))
            allowed = math.floor((1 - self._goal) * size + SLACK)
            # A fact that she was unsure of helps neither to pass nor to fail.
            passes = _evidence([not own.right for own in sample], allowed + 1, size, _BETTER) >= len(leasts) / RISK
            fails = _evidence([not (own.right or own.is_unsure) for own in sample], allowed, size, _WORSE) >= 1 / RISK
            outcome: Outcome = "found" if passes else "none" if fails else "unproven"
            yield _Candidate(outcome, least, above, cell_of(size, sample))


def _evidence(errors: Sequence[bool], supposed: int, size: int, bets: Sequence[float]) -> float:
    """The highest likelihood ratio so far against `supposed` errors among `size` facts, drawn without replacement.

    With `bets` below 1 it is evidence of fewer, and otherwise of more. By Ville's inequality, it reaches k by chance
    in at most one audit of k.
    """
    wrong, is_for_fewer = np.array(errors, bool), bets[0] < 1
    if sum(errors) >= supposed + (not is_for_fewer):
        return 0 if is_for_fewer else math.inf
    if sum(errors) + size - len(errors) < supposed + (not is_for_fewer):
        return math.inf if is_for_fewer else 0
    chances = np.clip((supposed - np.cumsum(wrong) + wrong) / (size - np.arange(len(wrong))), SLACK, 1 - SLACK)
    others = np.minimum(np.outer(bets, chances), (1 + chances) / 2)
    steps = np.log(np.where(wrong, others / chances, (1 - others) / (1 - chances)))
    return float(np.exp(np.minimum(steps.cumsum(axis=1), 100)).mean(axis=0).max(initial=0))


def searches(everything: Sequence[Findings], goal: float) -> dict[str, Search]:
    """By kind. An owner comes before its parts."""
    found: dict[str, Search] = {}
    for findings in everything:
        owner = found.get(OWNERS.get(findings.lot.kind, ""))
        found[findings.lot.kind] = Search(findings, goal, owner.threshold() if owner else None)
    return found

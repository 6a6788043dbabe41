"""Shares with their 95% intervals: Wilson's, for the size of a simple random sample that would be as informative."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scipy.special import gammaincinv, ndtri, stdtrit

from obie.auditing.findings import Finding

RISK = 0.05
_Z = float(ndtri(1 - RISK / 2))
SLACK = 1e-9
_FEW = 2.5


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    low: float
    high: float
    judged: int  # the facts that it rests on

    @property
    def wording(self) -> str:
        return f"{self.value:.0%} ({100 * self.low:.0f}–{100 * self.high:.0f})"


class Cell(NamedTuple):
    """A stratum's facts, and the answers about a random sample of them."""

    size: int
    asked: int
    right: int
    unsure: int


def cell_of(size: int, findings: Iterable[Finding]) -> Cell:
    own = list(findings)
    return Cell(size, len(own), sum(bool(one.right) for one in own), sum(one.is_unsure for one in own))


def precision(cells: Sequence[Cell]) -> Estimate | None:
    """Facts that she was unsure of, and strata with no answer, are wrong for the low end and right for the high."""
    sure, asked = [c for c in cells if c.asked > c.unsure], [c for c in cells if c.asked]
    if not sure:
        return None
    value = sum(c.size * c.right / (c.asked - c.unsure) for c in sure) / sum(c.size for c in sure)
    size, covered, worth = sum(c.size for c in cells), sum(c.size for c in asked), _effective_size(asked)
    low = _wilson(_share(asked), worth)[0] * covered
    high = _wilson(_share(asked, with_unsure=True), worth)[1] * covered + size - covered
    # The number of right facts is whole, which matters in a small class.
    low, high = math.floor(low + SLACK) / size, min(math.ceil(high - SLACK) / size, 1)
    return Estimate(value, min(low, value), max(high, value), sum(c.asked - c.unsure for c in sure))


def _effective_size(cells: Sequence[Cell]) -> float:
    """Kish's, with the correction for finite strata."""
    spread = sum(c.size**2 / c.asked * (c.size - c.asked) / (c.size - 1) for c in cells if c.size > c.asked)
    return sum(c.size for c in cells) ** 2 / spread if spread else math.inf


def recall(passages: Sequence[tuple[int, int]], coverage: float) -> Estimate | None:
    """From the found and the missed facts of each passage. `coverage` is the share of passages seen.

    The facts of one passage tend to be missed together, so the variance is that between passages, as in Korn and
    Graubard's interval. The sample is never taken to be worth more than as many single facts.
    """
    if not (total := sum(found + missed for found, missed in passages)):
        return None
    value, count = sum(found for found, _ in passages) / total, sum(map(any, passages))
    spread = sum((found - value * (found + missed)) ** 2 for found, missed in passages)
    if count == 1 or value in (0, 1):  # Nothing shows how they cluster.
        worth = total**2 / sum((found + missed) ** 2 for found, missed in passages)
    else:
        worth = value * (1 - value) * total**2 * (count - 1) / count / max(spread, SLACK)
        worth = max(min(worth * (_Z / stdtrit(count - 1, 1 - RISK / 2)) ** 2, total), 1)
    return Estimate(value, *_wilson(value, worth / (1 - coverage) if coverage < 1 else math.inf), total)


def _share(cells: Sequence[Cell], *, with_unsure: bool = False) -> float:
    right = sum(c.size * (c.right + c.unsure * with_unsure) / c.asked for c in cells)
    return min(right / sum(c.size for c in cells), 1)


def _wilson(share: float, worth: float) -> tuple[float, float]:
    return _low_end(share, worth), 1 - _low_end(1 - share, worth)


def _low_end(share: float, worth: float) -> float:
    """With only a case or two, Wilson's lies too high, and Poisson's takes its place, as Brown and others advise."""
    if worth == math.inf or not share:
        return share
    if share * worth <= _FEW:
        return float(gammaincinv(share * worth, RISK)) / worth
    pull = _Z**2 / worth
    return (share + pull / 2 - math.sqrt(pull * share * (1 - share) + pull**2 / 4)) / (1 + pull)

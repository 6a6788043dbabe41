"""Whose turn it is to be asked about."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence

from obie.auditing.findings import Findings
from obie.auditing.sampling import FACTS, OWNERS, PASSAGES, Draw, Lot
from obie.auditing.thresholds import searches

_RUN = 5  # facts of one kind in a row, and for each passage


def usual_kinds(lots: Iterable[Lot]) -> list[str]:
    """Those that were found. Where events were, the incidents are made of them and would only repeat the questions."""
    found = [lot.kind for lot in lots if lot.size]
    return [kind for kind in found if "event" not in found or kind not in ("incident", "filler")]


def waiting(everything: Sequence[Findings], kinds: Collection[str], only: str | None = None) -> Iterator[Draw]:
    """The next draw, and then each that stands in for the one before if that has nothing to ask."""
    queues: list[tuple[int, str, Iterator[Draw]]] = []
    for own in (own for own in everything if own.lot.kind in kinds):
        queues.append((sum(1 for _ in own.sample(own.lot.facts)) // _RUN, FACTS, own.waiting_facts(own.lot.facts)))
        queues.append((len(own.passages), PASSAGES, own.waiting_passages()))
    for _, unit, draws in sorted(queues, key=lambda queue: (queue[0], queue[1] == PASSAGES)):
        yield from draws if only in (None, unit) else ()


def waiting_for(goal: float, everything: Sequence[Findings], kinds: Collection[str]) -> Iterator[Draw]:
    """The same, of the facts that settle the thresholds: one kind after another, and events before their roles."""
    for kind, search in searches(everything, goal).items():
        yield from search.waiting() if kind in (*kinds, *map(OWNERS.get, kinds)) else ()

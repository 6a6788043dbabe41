"""What the answers have found so far."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from obie.auditing.sampling import FACTS, PASSAGES, Draw, Lot


@dataclass(frozen=True, slots=True)
class Finding:
    """What one answer adds to the count of each class."""

    right: Mapping[str, int] = field(default_factory=dict)
    wrong: Mapping[str, int] = field(default_factory=dict)
    missed: Mapping[str, int] = field(default_factory=dict)
    is_unsure: bool = False  # If it is about a fact, that is under `wrong`.


class Findings:
    """Those about one kind of fact. `exists` says whether a drawn fact has outlived corrections and removals."""

    def __init__(self, lot: Lot, answers: Mapping[Draw, Finding], exists: Callable[[Draw], bool]) -> None:
        self.lot, self._exists = lot, exists
        own = [(draw, finding) for draw, finding in answers.items() if draw.kind == lot.kind]
        self.facts, self.passages = ({d.code: f for d, f in own if d.unit == unit} for unit in (FACTS, PASSAGES))
        self.passages_seen = max((n for n, code in enumerate(lot.passages, 1) if code in self.passages), default=0)
        """With those that were passed over because they hold no sentence."""

    def sample(self, codes: Iterable[int]) -> Iterator[Finding]:
        """Up to the first fact that waits. An answer beyond it was asked for its confidence, and so is not random."""
        for code in codes:
            if code in self.facts:
                yield self.facts[code]
            elif self._exists(Draw(self.lot.kind, FACTS, code)):
                return

    def waiting_facts(self, codes: Iterable[int]) -> Iterator[Draw]:
        return (Draw(self.lot.kind, FACTS, code) for code in codes if code not in self.facts)

    def waiting_passages(self) -> Iterator[Draw]:
        return (Draw(self.lot.kind, PASSAGES, code) for code in self.lot.passages[self.passages_seen :])

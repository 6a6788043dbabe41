"""Turns one task's seeds and answers into examples, and those into a judge."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from obie.domain.judges import Judge, Weights, best_apart
from obie.domain.learned import FILLER, MENTION, RELATION, TRIGGER, InducedRule
from obie.domain.network import Floats
from obie.domain.sheet import MEMBERS, Sheet, feature_code
from obie.domain.verdicts import Ruling, Verdict
from obie.learning.bootstrapping import Named, find_patterns, harvest, with_patterns
from obie.learning.regression import Scales, Targets, fit_finding, fit_naming
from obie.ontology import Ontology

Located = tuple[int, tuple[int, ...], Verdict]
"""A verdict with its section of the pool and its tokens."""
_Found = dict[int, tuple[float, float]]  # by row: whether it is anything, and the example's weight

_FINDING = {
    MENTION: Scales((3.0, 1.5, 1.5, 0.9, 0.9, 0), 0.7),
    # A word may report an event in one sentence and only refer to it in the next.
    TRIGGER: Scales((1.4, 0.7, 0.7, 0.5, 0.5, 0.7), 0.4, one_sense=0),
    FILLER: Scales((1.5, 0.5, 1.0, 1.0, 1.0, 1.0), 0.3),
    RELATION: Scales((1.5, 1.5, 2.0, 1.0, 1.5, 1.0), 0.5, likeness=1, own_views=2),
}
_NAMING = {
    MENTION: Scales((3.9, 1.9, 1.9, 1.2, 1.2, 1.2), 0.45),
    TRIGGER: Scales((3.9, 1.9, 1.9, 1.2, 1.2, 3.0), 0.45),
    FILLER: Scales((3.9, 1.5, 2.5, 2.0, 1.0, 0), 0.6),
    RELATION: Scales((1.0, 1.0, 3.0, 1.5, 2.0, 1.0), 0.6, own_views=2),
}
_BACKGROUND, _BACKGROUND_WEIGHT = 1500, 0.03
_SEED_PLACES, _MOST_SEEDS = 4, 150  # A seed teaches from only a few of its places.
_RULED_PLACES = 20


@dataclass(frozen=True)
class Apprentice:
    task: str
    labels: tuple[str, ...]
    sheet: Sheet
    glosses: Floats | None
    ontology: Ontology

    def learn(
        self,
        verdicts: Sequence[Located],
        rulings: Sequence[Ruling] = (),
        *,
        implied: Named | None = None,
        bootstrap: bool = False,
        without: Collection[str] = (),
    ) -> tuple[Judge, list[InducedRule]]:
        """`implied` are examples from other tasks' answers. `without` names members that have no vote."""
        found, named = self._examples(verdicts, rulings)
        named = (implied or {}) | named
        off = {ruling.place for ruling in rulings if not ruling.label}
        muted: set[str | int] = {*without, *(feature_code(f"place={place}") for place in off)}
        with ThreadPoolExecutor(1) as thread:  # She is waiting, and the two fits share nothing.
            named_fit = thread.submit(self._naming, named, muted)
            finding = fit_finding(self.sheet, self._finding_targets(found), _FINDING[self.task], muted)
        judge = Judge(self.labels, finding, *named_fit.result(), _shift(verdicts))
        if not bootstrap:
            return judge, []
        beliefs = judge.believe(self.sheet)
        accepted = [row for row in best_apart(self.sheet, beliefs.anything, 0.5).tolist() if found.get(row, (1, 0))[0]]
        guessed = harvest(self.sheet, self.labels, np.array(accepted, np.intp), beliefs)
        naming, bias = self._naming(guessed | named, muted)
        sure = {row: self.labels[beliefs.labels[row].argmax()] for row in accepted if beliefs.labels[row].max() > 0.6}
        rules = [
            rule for rule in find_patterns(self.task, self.sheet, sure, named, self.ontology) if rule.place not in off
        ]
        return with_patterns(replace(judge, naming=naming, bias=bias), rules, self.ontology), rules

    def gains(self, verdicts: Sequence[Located]) -> dict[str, float]:
        """What each member adds: how much likelier, in bits an answer, held-out answers are with it than without."""

        def chances(without: Collection[str]) -> Iterator[float]:
            for half in (0, 1):
                beliefs = self.learn(verdicts[half::2], without=without)[0].believe(self.sheet)
                for section, run, verdict in verdicts[1 - half :: 2]:
                    if (row := self.sheet.row_of(section, run)) is not None:
                        named = beliefs.labels[row, self.labels.index(verdict.label)] if verdict.label else None
                        yield 1 - beliefs.anything[row] if named is None else beliefs.anything[row] * named

        def bits(*without: str) -> float:
            return float(np.log2(np.maximum(list(chances(without)), 1e-3)).sum() / len(verdicts))

        whole = bits()
        return {member: whole - bits(member) for member in MEMBERS}

    def _examples(self, verdicts: Sequence[Located], rulings: Sequence[Ruling]) -> tuple[_Found, Named]:
        """A model's answers, seeds, approved patterns, then her answers; the later overrule the earlier."""
        sheet = self.sheet
        found: _Found = {}
        named: Named = {}

        def note(section: int, run: Sequence[int], label: str | None, weight: float, rival_weight: float) -> None:
            # One reading of a phrase rules out its other cuts. Pairs that share an end rule out nothing.
            rivals = sheet.overlapping(section, run).tolist() if len(run) == 2 else []
            found.update((rival, (0, rival_weight)) for rival in rivals if rival not in named)
            if (row := sheet.row_of(section, run)) is not None:
                found[row] = bool(label), weight
                named.pop(row, None)
                if label:
                    named[row] = (label,), weight

        for section, run, verdict in (located for located in verdicts if located[2].by_model):
            note(section, run, verdict.label, verdict.weight, verdict.weight)
        own = [located for located in verdicts if not located[2].by_model]
        # Once a seed is known to have another sense, its unchecked places are no examples.
        denied = (sheet.row_of(section, run) for section, run, verdict in own if not verdict.label)
        ambiguous = {sheet.terms[row] for row in denied if row is not None}
        for row, weight in (seed for seed in self._seeds if sheet.terms[seed[0]] not in ambiguous):
            note(sheet.sections[row], sheet.runs[row].tolist(), self.labels[sheet.seeded[row]], weight, weight)
        for ruling in (ruling for ruling in rulings if ruling.label in self.labels):
            prior, rows = np.full(len(sheet), -np.inf, np.float32), sheet.having(f"place={ruling.place}")
            prior[rows] = sheet.prior[rows]
            for row in best_apart(sheet, prior, -10)[:_RULED_PLACES].tolist():
                note(sheet.sections[row], sheet.runs[row].tolist(), ruling.label, 0.3, 0)
        for section, run, verdict in own:
            note(section, run, verdict.label, 3 if verdict.everywhere else 1, 1)
        if self.task == FILLER:
            self._spare_other_cuts(verdicts, found, named)
        return found, named

    def _spare_other_cuts(self, verdicts: Sequence[Located], found: _Found, named: Named) -> None:
        """ "Armed men" is nearly as right as "men". Were it plainly wrong, a fix would teach that men fill no role."""
        rows = (self.sheet.row_of(section, run) for section, run, _ in verdicts)
        asked = {row for row in rows if row is not None}
        for section, run, verdict in (located for located in verdicts if located[2].label):
            is_candidate = self.sheet.row_of(section, run) is not None
            for rival in (row for row in self.sheet.overlapping(section, run).tolist() if row not in named):
                target, weight = (0.5 if is_candidate else 1, 0.5) if rival in asked else (0, 0.2)
                found[rival] = target, weight * verdict.weight
                if rival in asked and verdict.label:
                    named[rival] = (verdict.label,), 0.5 * verdict.weight

    @cached_property
    def _seeds(self) -> list[tuple[int, float]]:
        places = defaultdict(list)
        for row in np.flatnonzero(self.sheet.seeded >= 0).tolist():
            places[self.sheet.terms[row], self.sheet.seeded[row]].append(row)
        spread = [rows[:: -(-len(rows) // _SEED_PLACES)] for rows in places.values()]
        trust = 0.3 if self.task == TRIGGER else 1  # A verb has many senses.
        return [(row, trust * len(rows) ** -0.5) for rows in spread[:_MOST_SEEDS] for row in rows]

    def _finding_targets(self, found: _Found) -> Targets:
        """Random candidates are faint examples of what was first believed of them, which keeps the rest in place."""
        background = np.random.default_rng(0).permutation(len(self.sheet))[:_BACKGROUND]
        targets, weights = np.array(list(found.values()), np.float32).reshape(-1, 2).T
        return Targets(
            np.concatenate([np.fromiter(found, np.intp), background]),
            np.concatenate([targets, expit(self.sheet.prior[background])], dtype=np.float32),
            np.concatenate([weights, np.full(len(background), _BACKGROUND_WEIGHT)], dtype=np.float32),
        )

    def _naming(self, named: Named, muted: Collection[str | int]) -> tuple[Weights, Floats]:
        allowed = np.array([[label in labels for label in self.labels] for labels, _ in named.values()], np.float32)
        weights = np.array([weight for _, weight in named.values()], np.float32)
        lessons = Targets(np.fromiter(named, np.intp), allowed.reshape(-1, len(self.labels)), weights)
        none = np.zeros((0, self.sheet.scales.shape[1], self.sheet.table.shape[1]), np.float32)
        return fit_naming(
            self.sheet,
            lessons,
            none if self.glosses is None else self.glosses,
            self._kinship,
            _NAMING[self.task],
            muted,
        )

    @cached_property
    def _kinship(self) -> Floats:
        is_classes = self.task in (MENTION, TRIGGER)
        rows = [
            [1 if a == b else 0.5 * (is_classes and self.ontology.is_a(b, a)) for b in self.labels] for a in self.labels
        ]
        return np.array(rows, np.float32)


def _shift(verdicts: Sequence[Located]) -> float:
    """Questions chosen for being hard would bias a calibration, so only those drawn at random count."""
    drawn = [(logit(np.clip(v.expected, 0.01, 0.99)), bool(v.label)) for *_, v in verdicts if v.expected is not None]
    odds, truth = np.array(drawn).reshape(-1, 2).T
    shift = 0.0
    for _ in range(5):  # Newton's method, with a prior of spread 0.5
        chances = expit(odds + shift)
        shift += ((truth - chances).sum() - 4 * shift) / ((chances * (1 - chances)).sum() + 4)
    return float(shift)

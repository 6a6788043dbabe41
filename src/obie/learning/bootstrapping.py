"""From seeds and answers to judges. Terms lead to patterns, and patterns and likeness to more terms."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from obie.domain.judges import MEMBERS, Beliefs, Judge, Sheet, Weights, best_apart, feature_code
from obie.domain.learned import FILLER, MENTION, RELATION, TRIGGER, InducedRule
from obie.domain.network import Floats, Rows
from obie.domain.verdicts import Ruling, Verdict
from obie.learning.induction import pattern_text
from obie.learning.regression import Lessons, Scales, fit_finding, fit_naming
from obie.ontology import Ontology

FINDING = {
    MENTION: Scales((3.0, 1.5, 1.5, 0.9, 0.9, 0), 0.7),
    TRIGGER: Scales((3.0, 1.5, 1.5, 0.9, 0.9, 1.5), 0.7),
    FILLER: Scales((2.0, 0.7, 1.5, 1.5, 1.5, 1.5), 0.5),
    RELATION: Scales((1.0, 1.0, 2.0, 1.5), 0.6, own_views=2),
}
NAMING = {
    MENTION: Scales((3.9, 1.9, 1.9, 1.2, 1.2, 1.2), 0.45),
    TRIGGER: Scales((3.9, 1.9, 1.9, 1.2, 1.2, 3.0), 0.45),
    FILLER: Scales((3.9, 1.5, 2.5, 2.0, 1.0, 0), 0.6),
    RELATION: Scales((1.0, 1.0, 3.0, 2.0), 0.6, own_views=2),
}
SETTINGS = dict(
    background=1500,
    background_weight=0.03,
    seed=1.0,
    seed_overlap=1.0,
    pattern=0.5,
    rounds=1,
    harvest=0.2,
    no_overlap=1.0,
)
_SEED_PLACES = 4  # A seed teaches from at most so many of its places.
_RULED_PLACES = 20
_HARVEST = 40  # terms of a class in one round
_AGREEMENT = 0.8  # the share of a pattern's terms that its class must cover


@dataclass(frozen=True)
class Apprentice:
    """Learns one task from the pool."""

    task: str
    labels: tuple[str, ...]
    sheet: Sheet
    glosses: Floats | None
    ontology: Ontology

    def learn(
        self,
        verdicts: Sequence[tuple[int, tuple[int, ...], Verdict]],
        rulings: Sequence[Ruling],
        *,
        implied: Mapping[int, Collection[str]] | None = None,
        rounds: int = 0,
        without: Collection[str] = (),
    ) -> tuple[Judge, list[InducedRule]]:
        """Each verdict comes with its section and its tokens. `implied` rows are one of the given labels."""
        found, named = self._lessons(verdicts, rulings)
        named = {row: (labels, 0.5) for row, labels in (implied or {}).items() if labels} | named
        muted: set[str | int] = {*without, *(feature_code(f"place={ruling.place}") for ruling in rulings if not ruling.label)}
        finding, hints = fit_finding(self.sheet, self._finding_lessons(found), FINDING[self.task], muted)
        judge = Judge(self.labels, finding, hints, *self._naming(named, muted), len(verdicts), _shift(verdicts))
        rules: list[InducedRule] = []
        for _ in range(rounds):
            beliefs = _with_patterns(judge, rules, self.ontology).believe(self.sheet)
            accepted = best_apart(self.sheet, beliefs.anything, 0.5)
            rules = [
                r
                for r in self._patterns(accepted, beliefs, found, named)
                if feature_code(f"place={r.place}") not in muted
            ]
            naming, bias = self._naming(self._harvest(accepted, beliefs) | named, muted)
            judge = replace(judge, naming=naming, bias=bias)
        return _with_patterns(judge, rules, self.ontology), rules

    def gains(self, verdicts: Sequence[tuple[int, tuple[int, ...], Verdict]]) -> dict[str, float]:
        """What each member adds: how much likelier, in bits an answer, held-out answers are with it than without."""

        def bits(without: Collection[str]) -> float:
            total = 0.0
            for half in (0, 1):
                beliefs = self.learn(verdicts[half::2], (), without=without)[0].believe(self.sheet)
                for section, run, verdict in verdicts[1 - half :: 2]:
                    if (row := self.row_of(section, run)) is not None:
                        anything = beliefs.anything[row]
                        right = (
                            anything * beliefs.labels[row, self.labels.index(verdict.label)]
                            if verdict.label
                            else 1 - anything
                        )
                        total += np.log2(max(right, 1e-3))
            return total / len(verdicts)

        whole = bits(())
        return {member: whole - bits([member]) for member in MEMBERS}

    def row_of(self, section: int, run: Sequence[int]) -> int | None:
        rows = self.sheet.overlapping(section, run)
        return next((int(row) for row in rows[(self.sheet.runs[rows] == run).all(axis=1)]), None)

    def _lessons(
        self, verdicts: Sequence[tuple[int, tuple[int, ...], Verdict]], rulings: Sequence[Ruling]
    ) -> tuple[dict[int, tuple[float, float]], dict[int, tuple[Collection[str], float]]]:
        """By row: whether it is anything, and which labels it may have, each with a weight. Later ones overwrite."""
        found: dict[int, tuple[float, float]] = {}
        named: dict[int, tuple[Collection[str], float]] = {}

        def note(section: int, run: Sequence[int], label: str | None, weight: float, rival_weight: float) -> None:
            # One reading of a phrase rules out its other cuts. Pairs that share an end rule out nothing.
            for rival in self.sheet.overlapping(section, run).tolist() if len(run) == 2 else ():
                if rival not in named:
                    found[rival] = 0, rival_weight
            if (row := self.row_of(section, run)) is not None:
                found[row] = bool(label), weight
                named.pop(row, None)
                if label:
                    named[row] = (label,), weight

        def note_row(row: int, label: str, weight: float, rival_weight: float) -> None:
            note(int(self.sheet.sections[row]), self.sheet.runs[row].tolist(), label, weight, rival_weight)

        for row, weight in self._seeds:
            note_row(
                row,
                self.labels[self.sheet.seeded[row]],
                weight * SETTINGS["seed"],
                weight * SETTINGS["seed"] * SETTINGS["seed_overlap"],
            )
        for ruling in (ruling for ruling in rulings if ruling.label in self.labels):
            prior = np.full(len(self.sheet), -np.inf, np.float32)
            rows = self.sheet.having(f"place={ruling.place}")
            prior[rows] = self.sheet.prior[rows]
            for row in best_apart(self.sheet, prior, -10)[:_RULED_PLACES].tolist():
                note_row(row, ruling.label or "", 0.3, 0)
        for section, run, verdict in verdicts:
            weight = 3 if verdict.everywhere else 1
            is_cut_freely = self.task == FILLER and verdict.label
            note(
                section,
                run,
                verdict.label,
                weight,
                0.2 if is_cut_freely else 1 if verdict.label else SETTINGS["no_overlap"],
            )
        return found, named

    @cached_property
    def _seeds(self) -> list[tuple[int, float]]:
        places = defaultdict(list)
        for row in np.flatnonzero(self.sheet.seeded >= 0).tolist():
            places[self.sheet.terms[row], self.sheet.seeded[row]].append(row)
        spread = [rows[:: -(-len(rows) // _SEED_PLACES)] for rows in places.values()]
        return [(row, len(rows) ** -0.5) for rows in spread[:150] for row in rows]

    def _finding_lessons(self, found: Mapping[int, tuple[float, float]]) -> Lessons:
        """Random candidates are faint examples of what was believed of them at first, which keeps the rest in place."""
        background = np.random.default_rng(0).permutation(len(self.sheet))[: int(SETTINGS["background"])]
        faint = np.full(len(background), SETTINGS["background_weight"])
        targets, weights = np.array(list(found.values()), np.float32).reshape(-1, 2).T
        return Lessons(
            np.concatenate([np.fromiter(found, np.intp), background]),
            np.concatenate([targets, expit(self.sheet.prior[background])], dtype=np.float32),
            np.concatenate([weights, faint], dtype=np.float32),
        )

    def _naming(
        self, named: Mapping[int, tuple[Collection[str], float]], muted: Collection[str | int]
    ) -> tuple[Weights, Floats]:
        allowed = np.array([[label in labels for label in self.labels] for labels, _ in named.values()], np.float32)
        weights = np.array([weight for _, weight in named.values()], np.float32)
        lessons = Lessons(np.fromiter(named, np.intp), allowed.reshape(-1, len(self.labels)), weights)
        none = np.zeros((0, self.sheet.scales.shape[1], self.sheet.table.shape[1]), np.float32)
        return fit_naming(
            self.sheet, lessons, none if self.glosses is None else self.glosses, self._kinship, NAMING[self.task], muted
        )

    @cached_property
    def _kinship(self) -> Floats:
        is_classes = self.task in (MENTION, TRIGGER)
        rows = [
            [1 if a == b else 0.5 * (is_classes and self.ontology.is_a(b, a)) for b in self.labels] for a in self.labels
        ]
        return np.array(rows, np.float32)

    def _harvest(self, accepted: Rows, beliefs: Beliefs) -> dict[int, tuple[Collection[str], float]]:
        """The surer half of each class's new terms. All classes grow at once, so none drifts into another's ground."""
        rows = accepted[np.unique(self.sheet.terms[accepted], return_index=True)[1]]
        rows = rows[np.argsort(-beliefs.labels[rows].max(axis=1), kind="stable")]
        best, harvest = beliefs.labels[rows].argmax(axis=1), {}
        for number, label in enumerate(self.labels):
            own = rows[best == number]
            harvest.update(dict.fromkeys(own[: min(len(own) // 2, _HARVEST)].tolist(), ((label,), SETTINGS["harvest"])))
        return dict(harvest)

    def _patterns(
        self,
        accepted: Rows,
        beliefs: Beliefs,
        found: Mapping[int, tuple[float, float]],
        named: Mapping[int, tuple[Collection[str], float]],
    ) -> list[InducedRule]:
        """Each pattern is tried against the terms of every class, and goes to the lowest that covers most of them."""
        if self.task not in (MENTION, FILLER):
            return []
        known = {
            row: self.labels[int(beliefs.labels[row].argmax())]
            for row in accepted.tolist()
            if beliefs.labels[row].max() > 0.6 and found.get(row, (1, 0))[0]
        }
        known |= {row: next(iter(labels)) for row, (labels, _) in named.items() if len(labels) == 1}
        rules = []
        for place, word in self.sheet.patterns:
            rows = self.sheet.having(f"place={place}")
            terms = {int(self.sheet.terms[row]): known[row] for row in rows.tolist() if row in known}
            if len(terms) < 3 or not any(row in named for row in rows.tolist()):
                continue  # A rare pattern, or one that rests only on guesses, is where drift begins.
            matched = len(set(zip(self.sheet.sections[rows].tolist(), self.sheet.runs[rows, 1].tolist(), strict=True)))
            covered = Counter(
                a
                for label in terms.values()
                for a in (self.ontology.ancestors(label) if self.task == MENTION else [label])
            )
            levels = [label for label, count in sorted(covered.items()) if count >= _AGREEMENT * len(terms)]
            label = max(
                levels, key=lambda level: self.ontology.depth(level) if self.task == MENTION else 0, default=None
            )
            right = sum(
                row in known
                and (
                    label is not None
                    and (known[row] == label or (self.task == MENTION and self.ontology.is_a(known[row], label)))
                )
                for row in rows.tolist()
            )
            text = label and pattern_text(place, word, "x" if self.task == MENTION else label)
            if label and text and 2 * right >= matched:
                event = (
                    None
                    if self.task == MENTION
                    else next(filter(self.ontology.is_event, self.ontology.properties[label].domain))
                )
                rules.append(InducedRule(self.task, place, label, event, text, min(right, matched), matched))
        return sorted(rules, key=lambda rule: (-rule.right, rule.place))


def _with_patterns(judge: Judge, rules: Sequence[InducedRule], ontology: Ontology) -> Judge:
    """A pattern speaks for its class's descendants and ancestors, and never for its siblings."""
    if not rules:
        return judge
    codes = np.array([feature_code(f"place={rule.place}") for rule in rules], np.uint32)
    served = [
        [label == r.label or (r.task == MENTION and ontology.on_one_line(label, r.label)) for label in judge.labels]
        for r in rules
    ]

    def plus(weights: Weights, bonus: Floats) -> Weights:
        vocabulary, rows = np.unique(np.concatenate([weights.vocabulary, codes]), return_inverse=True)
        words = np.zeros((len(vocabulary), weights.words.shape[1]), np.float32)
        np.add.at(words, rows, np.concatenate([weights.words, bonus]))
        return Weights(weights.views, vocabulary, words)

    votes = np.array(served, np.float32) * np.float32(SETTINGS["pattern"])
    return replace(
        judge, finding=plus(judge.finding, votes.max(axis=1, keepdims=True)), naming=plus(judge.naming, 2 * votes)
    )


def _shift(verdicts: Sequence[tuple[int, tuple[int, ...], Verdict]]) -> float:
    """Questions chosen for being hard would bias a calibration, so only those drawn at random count."""
    drawn = [(logit(np.clip(v.expected, 0.01, 0.99)), bool(v.label)) for *_, v in verdicts if v.expected is not None]
    odds, truth = np.array(drawn).reshape(-1, 2).T
    shift = 0.0
    for _ in range(5):  # Newton's method, with a prior of spread 0.5
        chances = expit(odds + shift)
        shift += ((truth - chances).sum() - 4 * shift) / ((chances * (1 - chances)).sum() + 4)
    return float(shift)

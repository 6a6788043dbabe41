"""Sampling and estimates, on made-up collections whose true figures are known."""

from itertools import islice

import numpy as np
import pytest

from obie.auditing.findings import Finding, Findings
from obie.auditing.intervals import Cell, precision, recall
from obie.auditing.report import layers_of
from obie.auditing.sampling import FACT, FACTS, Frame, draw
from obie.auditing.thresholds import Search, Threshold
from obie.auditing.turns import waiting


class Collection:
    """Each class has its size and a function from a fact's confidence to its chance of being right."""

    def __init__(self, classes, kind="mention"):
        chance, facts, self.kind = np.random.default_rng(0), {}, kind
        self.types = [name for name, (size, _) in classes.items() for _ in range(size)]
        self.confidences = chance.uniform(0.5, 1, len(self.types)).round(3)
        odds = [classes[name][1](sure) for name, sure in zip(self.types, self.confidences, strict=True)]
        self.is_right = chance.random(len(odds)) < odds
        for name in classes:
            codes = np.flatnonzero(np.array(self.types) == name)
            facts[name] = np.array([(code, self.confidences[code], code % 2) for code in codes], FACT)
        self.frame = Frame({kind: facts}, np.array([1]), np.array([100]))

    def findings(self, lot, answers):
        return Findings(lot, answers, lambda _: True)

    def answers(self, draws, count):
        judged = ((own, {self.types[own.code]: 1}) for own in islice(draws, count))
        return {own: Finding(right=one) if self.is_right[own.code] else Finding(wrong=one) for own, one in judged}

    def rows(self, seed, count):
        lot = draw(self.frame, self.kind, seed)
        answers = self.answers(waiting([self.findings(lot, {})], [self.kind], FACTS), count)
        return layers_of([self.findings(lot, answers)])[0].rows

    def search(self, seed, goal, owner=None):
        """The threshold after every 25 answers."""
        lot, answers = draw(self.frame, self.kind, seed), {}
        while len(answers) < 500:
            yield (search := Search(self.findings(lot, answers), goal, owner)).threshold()
            if not (more := self.answers(search.waiting(), 25)):
                break
            answers |= more


@pytest.mark.parametrize("stop", [7, 40, 150])
def test_rare_classes_are_asked_about_more_and_weigh_no_more(stop):
    rare = {f"Rare{number}": (20, lambda _: 0.3) for number in range(12)}
    facts = Collection({"Common": (3000, lambda _: 0.9), **rare})
    estimates = [facts.rows(seed, stop)[0].precision for seed in range(150)]
    assert np.mean([own.low <= facts.is_right.mean() <= own.high for own in estimates]) >= 0.92
    if stop > 9:
        assert np.mean([own.value for own in estimates]) == pytest.approx(facts.is_right.mean(), abs=0.015)
        assert facts.rows(0, stop)[1].precision.judged < 0.6 * stop


def test_judging_every_fact_gives_the_exact_figure():
    facts = Collection({"Person": (30, lambda _: 0.8), "Place": (5, lambda _: 0.5)})
    whole = facts.rows(0, 35)[0].precision
    assert (whole.low, whole.value, whole.high) == pytest.approx((facts.is_right.mean(),) * 3)


def test_one_unjudged_fact_may_be_wrong():
    assert precision([Cell(size=10, asked=9, right=9, unsure=0)]).low == 0.9


def test_an_unsure_fact_counts_both_ways():
    own = precision([Cell(size=20, asked=20, right=12, unsure=4)])
    assert (own.low, own.value, own.high) == (0.6, 0.75, 0.8)


def test_recall_allows_for_facts_that_are_missed_together():
    chance = np.random.default_rng(0)
    sizes = chance.integers(0, 12, 3000)
    missed = chance.binomial(sizes, np.where(chance.random(3000) < 0.25, 0.9, 0.05))
    passages, true = np.c_[sizes - missed, missed], 1 - missed.sum() / sizes.sum()
    estimates = [recall(chance.choice(passages, 40, replace=False).tolist(), 40 / 3000) for _ in range(400)]
    assert 0.93 <= np.mean([own.low <= true <= own.high for own in estimates]) <= 0.98


def test_a_threshold_is_found_and_holds():
    facts = Collection({"Person": (5000, lambda sure: 0.995 if sure > 0.78 else 0.6)})
    *_, last = facts.search(0, 0.95)
    assert (last.outcome, round(last.kept, 1)) == ("found", 0.4)
    assert facts.is_right[facts.confidences >= last.least_confidence].mean() > 0.95


def test_looking_again_and_again_finds_no_threshold_that_is_not_there():
    facts = Collection({"Person": (1500, lambda _: 1)})
    facts.is_right[np.argsort(-facts.confidences)[::9]] = False  # Every threshold gives just under 89%.
    assert sum(any(own.outcome == "found" for own in facts.search(seed, 0.9)) for seed in range(30)) <= 1


def test_it_says_when_no_threshold_will_do():
    *earlier, last = Collection({"Person": (5000, lambda _: 0.7)}).search(0, 0.95)
    assert (earlier[0].outcome, last.outcome) == ("unproven", "none")
    assert len(earlier) <= 6


def test_a_roles_threshold_is_for_the_events_that_are_kept():
    roles = Collection({"victim": (2000, lambda _: 1)}, "role")
    roles.is_right[::2] = False  # those of the doubtful events
    assert list(roles.search(0, 0.9, Threshold("none"))) == [Threshold("none")]
    *_, last = roles.search(0, 0.9, Threshold("found", 0.5))
    assert (last.outcome, last.least_confidence, last.kept) == ("found", 0, 0.5)


def test_answers_for_a_threshold_do_not_flatter_the_overall_figure():
    facts = Collection({"Person": (3000, lambda sure: sure > 0.8), "Place": (300, lambda sure: sure > 0.8)})
    lot = draw(facts.frame, "mention", 0)
    none = facts.findings(lot, {})
    answers = facts.answers(none.waiting_facts(lot.facts), 60)
    surest = facts.answers(none.waiting_facts(code for code in lot.ranked if facts.confidences[code] > 0.9), 200)
    [layer] = layers_of([facts.findings(lot, answers | surest)])
    assert layer.facts > 200
    assert layer.rows[0].precision.low <= facts.is_right.mean() <= layer.rows[0].precision.high

"""Runs the user's rules in order. Each sees what those before it found."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from obie.domain.patterns import TRIGGER
from obie.domain.rules import Rule, RuleTest
from obie.extraction.chart import Chart, Proposal
from obie.extraction.constraints import SURE, Fit, enter
from obie.extraction.matching import Match, matches
from obie.faults import Fault
from obie.language.phrases import is_pronoun


def apply_rules(chart: Chart, *, until: Rule | None = None) -> None:
    actions = {"mention": _add_mentions, "event": _add_event, "relation": _add_relations}
    for rule in chart.domain.rules:
        if rule is until:
            break
        for match in matches(chart, rule):
            actions[rule.kind](chart, rule, match)


def failure(chart: Chart, rule: Rule, test: RuleTest) -> Fault | None:
    """Tries a rule on a chart of its test's text, as the rules before it left that."""
    found = {
        (slot, chart.analysis.span(fit.tokens).text)
        for match in matches(chart, rule)
        for slot, fit in _shown(rule, match)
    }
    asked = {slot for slot, _ in test.expected or ()}
    if (test.expected is None and not found) or (
        test.expected and test.expected == {f for f in found if f[0] in asked}
    ):
        return None
    expected, got = (
        "; ".join(f'{slot}: "{text}"' for slot, text in sorted(side)) or "nothing"
        for side in (test.expected or (), found)
    )
    return Fault(test.place, f"Rule {rule.name} should find {expected}, but finds {got}.")


def _shown(rule: Rule, match: Match) -> Iterator[tuple[str, Fit]]:
    yield from ((slot, fit) for slot, fits in match.fillers.items() for fit in fits)
    if rule.kind == "mention":
        yield from (("mention", fit) for fit in _mentions_of(rule, match))
    else:
        yield TRIGGER, Fit(match.trigger, None, SURE)


def _filling(rule: Rule, match: Match, role: str) -> list[Fit]:
    return [fit for slot, fits in match.fillers.items() if rule.roles.get(slot) == role for fit in fits]


def _mentions_of(rule: Rule, match: Match) -> list[Fit]:
    return _filling(rule, match, "mention") if rule.roles else [Fit(match.whole, None, SURE)]


def _add_mentions(chart: Chart, rule: Rule, match: Match) -> None:
    for fit in _mentions_of(rule, match):
        if is_pronoun(chart.parse, fit.tokens):
            chart.note(fit.tokens, "a pronoun is never a typed mention.")
        else:
            chart.add_mention(
                Proposal(fit.tokens, rule.type, rule.confidence * fit.strength, rule.origin), overrules=True
            )


def _add_event(chart: Chart, rule: Rule, match: Match) -> None:
    if trigger := chart.add_trigger(Proposal(match.trigger, rule.type, rule.confidence, rule.origin)):
        chart.ruled.add(trigger)
        for role in sorted(set(rule.roles.values())):
            for fit in _filling(rule, match, role):
                confidence = rule.confidence * fit.strength
                chart.add_argument(trigger, role, enter(chart, fit, confidence, rule.origin), confidence, rule.origin)


def _add_relations(chart: Chart, rule: Rule, match: Match) -> None:
    for ends in product(_filling(rule, match, "subject"), _filling(rule, match, "object")):
        confidence = rule.confidence * min(end.strength for end in ends)
        subject, object_ = (enter(chart, end, confidence, rule.origin) for end in ends)
        chart.add_relation(Proposal(match.trigger, rule.type, confidence, rule.origin), subject, object_)

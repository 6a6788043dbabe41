"""Whether a phrase can fill a slot, and as what."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from obie.extraction.chart import Chart, Proposal
from obie.extraction.names import SHAKY
from obie.language.clauses import dependents
from obie.language.parse import Tokens
from obie.language.phrases import equivalents, is_pronoun
from obie.ontology.vocabularies import AMOUNT_KINDS, DATATYPES

VALUE_KINDS = {
    **dict.fromkeys(("date", "time", "duration"), ("time",)),
    "integer": ("count",),
    "number": AMOUNT_KINDS,
    **{kind: (kind,) for kind in ("money", "percentage", "url")},
}
SURE, LIKELY, UNKNOWN, UNUSUAL = 1.0, 0.95, 0.85, 0.7


@dataclass(frozen=True, slots=True)
class Fit:
    tokens: Tokens
    type: str | None
    strength: float  # what a rule's confidence is multiplied by


@dataclass(frozen=True, slots=True)
class Constraint:
    hard: Sequence[str] = ()  # It must be known to be one of these.
    soft: Sequence[str] = ()  # It usually is.
    range: Sequence[str] = ()  # The ontology's own: it must not be known to be anything else.

    def __str__(self) -> str:
        return " or ".join(self.hard or self.range)


def best_fit(chart: Chart, head: int, constraint: Constraint) -> Fit | None:
    """Of a phrase and those that stand for it, the one that fits best; a name before a description."""
    fits = [fit for other in equivalents(chart.parse, head) if (fit := fit_of(chart, other, constraint))]
    return max(fits, key=lambda fit: (fit.strength > UNKNOWN, bool(chart.name_at(fit.tokens[0]))), default=None)


def fit_of(chart: Chart, head: int, constraint: Constraint) -> Fit | None:
    fit = _as_one_of(chart, head, constraint.hard) if constraint.hard else _plain(chart, head)
    if fit and constraint.range:
        if not (ranged := _as_one_of(chart, head, constraint.range)):
            return _as_unknown(chart, fit, constraint.range)
        is_finer = fit.type and ranged.type and chart.ontology.is_a(fit.type, ranged.type)
        fit = fit if is_finer else ranged
    if fit and constraint.soft:
        return _as_one_of(chart, head, constraint.soft) or replace(fit, strength=UNUSUAL if fit.type else UNKNOWN)
    return fit


def enter(chart: Chart, fit: Fit, confidence: float, origin: str) -> Tokens:
    """Makes a filler a mention, or refines the mention's class, and returns its tokens."""
    old = chart.mentions.get(fit.tokens)
    if old and old.type == fit.type:
        return fit.tokens
    is_event = fit.type and chart.ontology.is_event(fit.type)
    return chart.add_mention(Proposal(fit.tokens, None if is_event else fit.type, confidence, origin), overrules=True)


def is_value_of(chart: Chart, tokens: Tokens, datatype: str | None) -> bool:
    """Whether the tokens are a whole count, sum, date or address of that datatype."""
    valued = chart.general.values.get(tokens[0])
    return bool(valued and valued.tokens == tokens and valued.kind in VALUE_KINDS.get(datatype or "", ()))


def _plain(chart: Chart, head: int) -> Fit:
    mention = chart.mention_at(head)
    return Fit(chart.tokens_for(head), mention.type if mention else None, SURE)


def _as_one_of(chart: Chart, head: int, classes: Sequence[str]) -> Fit | None:
    """A class is met by itself, by its descendants and by its ancestors, never by its siblings."""
    ontology = chart.ontology
    for datatype in (name for name in classes if name in DATATYPES):
        if datatype not in VALUE_KINDS:
            return replace(_plain(chart, head), type=None)
        if tokens := _value_at(chart, head, VALUE_KINDS[datatype]):
            return Fit(tokens, None, SURE)
    classes = [name for name in classes if name in ontology.classes]
    mention = chart.mention_at(head)
    for known in filter(None, (mention, chart.trigger_at(head))):
        assert known.type
        if ontology.is_a(known.type, *classes):
            return Fit(known.tokens, known.type, SURE)
        if below := [name for name in classes if ontology.is_a(name, known.type)]:
            return Fit(known.tokens, below[0] if len(below) == 1 else known.type, LIKELY)
    referent = None if mention or chart.name_at(head) else chart.referents.get(head)
    if referent and any(ontology.on_one_line(referent.type or "", name) for name in classes):
        return Fit(chart.tokens_for(head), None, max(LIKELY * referent.confidence, UNKNOWN + 0.01))
    if (name := chart.name_at(head)) and not (mention and mention.confidence >= SHAKY):
        alike = [other for other in classes if name.kind in ontology.kinds(other)]
        is_open = not name.kind or name.confidence < SHAKY
        if named := alike or [other for other in classes if is_open and ontology.kinds(other) - {"event"}]:
            return Fit(name.tokens, named[0] if len(named) == 1 else None, LIKELY if alike else UNKNOWN)
    return None


def _as_unknown(chart: Chart, fit: Fit, range_: Sequence[str]) -> Fit | None:
    """A phrase that nothing is known of takes the role's class, unless that class is one of people or names."""
    head = chart.parse.head_of(fit.tokens)
    is_known = chart.stands_for(head) or chart.trigger_at(head) or head in chart.general.values
    if is_known or range_[0] in DATATYPES:
        return None
    if is_pronoun(chart.parse, fit.tokens):
        return replace(fit, strength=UNKNOWN)
    if all(chart.ontology.kinds(name) & {"place", "organisation"} for name in range_) and not chart.name_at(head):
        return None
    return Fit(fit.tokens, range_[0] if len(range_) == 1 else None, UNKNOWN)


def _value_at(chart: Chart, token: int, kinds: Sequence[str]) -> Tokens | None:
    nouns = (token, *dependents(chart.parse, token, "poss"))  # "[Three] people died"; "[900] children's coats"
    for own in (token, *(number for noun in nouns for number in dependents(chart.parse, noun, "nummod"))):
        if valued := chart.general.values.get(own):
            return valued.tokens if valued.kind in kinds else None
    return (token, token + 1) if "count" in kinds and chart.parse.pos[token] == "NUM" else None

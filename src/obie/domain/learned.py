"""All that is learned from labels, and the domain that it is part of."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from obie.domain.aliases import Aliases, Words
from obie.domain.committee import Committee
from obie.domain.implications import Implication
from obie.domain.judges import Judge
from obie.domain.lexicon import Lexicon
from obie.domain.linear import Linear
from obie.domain.network import Floats, Network, Scaler
from obie.domain.rules import Rule
from obie.domain.skim import Skim, Triage
from obie.domain.verdicts import Ruling, Verdict
from obie.ontology import Ontology

LEARNING_VERSION = 4
"""What another version learned is learned again. Raise it with any change to features, networks or their saving."""

MENTION, TRIGGER, PARTICIPANT, TIME = "mention", "trigger", "participant", "time"
"""The kinds of span. A participant is a role's filler, where the labels give no other mentions."""
ROLE, RELATION, REALIS = "role", "relation", "realis"
SAME = "same"  # whether two reports are of one incident
RECORD = "record"  # a correction of one incident of a document, or of one of its fillers
FILLER, FILLER_INCIDENT, INCIDENT = "filler", "filler's incident", "incident"


@dataclass(frozen=True, slots=True)
class InducedRule:
    """A pattern with one slot, as AutoSlog makes them, and its record on the labels."""

    task: str
    place: str  # the trigger's lemma and the slot's relation to it: "kidnap/object"
    label: str  # a class or a role
    event: str | None
    pattern: str  # as a rule's `pattern:` has it
    right: int
    matched: int


@dataclass(frozen=True)
class Learned:
    scaler: Scaler | None = None
    taggers: Mapping[str, tuple[Network, ...]] = field(default_factory=dict)  # by kind of span
    committees: Mapping[str, Committee] = field(default_factory=dict)  # by task
    rules: tuple[InducedRule, ...] = ()
    terms: tuple[tuple[str, str], ...] = ()  # a class and a term, from labels too partial to train a committee
    aliases: tuple[tuple[Words, Words], ...] = ()  # two names of one thing
    telling_roles: tuple[str, ...] = ()  # roles whose different fillers mean different incidents
    nested: tuple[str, ...] = ()  # the kinds of span that may lie inside one another
    edges: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by kind of span: how labels open and close
    missing: tuple[str, ...] = ()  # what the labels name and the ontology lacks
    relation_reach: int = 0  # how many sentences may part a relation's ends
    companions: Mapping[str, tuple[tuple[str, float], ...]] = field(default_factory=dict)  # by `companion_key`
    second_look: Mapping[str, Linear] = field(default_factory=dict)  # at fillers, where there were enough to teach it
    skim: Skim | None = None  # in the `fast` setting
    triage: Triage | None = None  # where facts are in few enough sentences

    @cached_property
    def aliases_by_name(self) -> dict[Words, list[Words]]:
        others: dict[Words, list[Words]] = {}
        for name, other in (*self.aliases, *(pair[::-1] for pair in self.aliases)):
            others.setdefault(name, []).append(other)
        return others

    @cached_property
    def rules_by_place(self) -> dict[tuple[str, str, str], InducedRule]:
        return {(rule.task, rule.place, rule.label): rule for rule in self.rules}


@dataclass(frozen=True)
class Taught:
    """What seeds and answers teach, for the tasks that labels have not."""

    scaler: Scaler | None = None
    profile: Floats = field(default_factory=lambda: np.zeros(0, np.float32))  # of names, for the judge of mentions
    judges: Mapping[str, Judge] = field(default_factory=dict)  # by task
    rules: tuple[InducedRule, ...] = ()
    shown: tuple[str, ...] = ()  # the classes that have seeds or answers
    denied_terms: tuple[str, ...] = ()  # those that an answer has shown a sense of that is no mention
    usual_events: Mapping[str, str] = field(default_factory=dict)  # by role
    relevance: Mapping[str, float] = field(default_factory=dict)  # by cue: its weight for wanting an incident


@dataclass(frozen=True, eq=False)
class Domain:
    ontology: Ontology
    lexicon: Lexicon
    rules: tuple[Rule, ...] = ()
    learned: Learned = field(default_factory=Learned)
    taught: Taught = field(default_factory=Taught)
    verdicts: tuple[Verdict, ...] = ()
    aliases: Aliases = field(default_factory=Aliases)
    implications: tuple[Implication, ...] = ()  # the user's if-then rules, and the ontology's axioms
    threshold: float | None = None  # the least confidence of a fact; None leaves that to each classifier

    def aliases_of(self, name: Words) -> list[Words]:
        return [*self.aliases.same.get(name, ()), *self.learned.aliases_by_name.get(name, ())]


def companion_key(relation: str, subject: str | None, object_: str | None) -> str:
    """For the relations that often come with one, each with its share."""
    return f"{subject} {relation} {object_}"


def with_threshold(domain: Domain, threshold: float | None) -> Domain:
    """One threshold in place of each classifier's own."""
    if threshold is None:
        return domain
    committees = {
        task: replace(c, threshold=min(c.threshold, threshold)) for task, c in domain.learned.committees.items()
    }
    return replace(domain, learned=replace(domain.learned, committees=committees), threshold=threshold)


def without_patterns(learned: Learned, rulings: Iterable[Ruling]) -> Learned:
    """Takes the vote from each pattern that was switched off."""
    off = {(ruling.task, ruling.place) for ruling in rulings if not ruling.label}
    committees = {
        task: c.without([place for owner, place in off if owner == task]) for task, c in learned.committees.items()
    }
    return replace(
        learned, committees=committees, rules=tuple(r for r in learned.rules if (r.task, r.place) not in off)
    )

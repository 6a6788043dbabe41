"""What is left of a project's lexicon, rules and classifiers for a document that fits only some of its domains."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from obie.domain.committee import Committee
from obie.domain.implications import IS, Implication
from obie.domain.learned import FILLER, REALIS, RELATION, ROLE, SAME, TIME, Domain
from obie.domain.lexicon import Lexicon, Match, Note
from obie.language.analysis import Analysis
from obie.ontology import Ontology

_VETO = 1e4  # log odds


def narrowed(domain: Domain, chosen: tuple[str, ...]) -> Domain:
    ontology = domain.ontology.within(chosen)
    committees = {task: _muted(c, aside_in(task, ontology)) for task, c in domain.learned.committees.items()}
    usual_events = {
        role: next(iter(ontology.events_of(role)), event) if event in ontology.classes_aside else event
        for role, event in domain.taught.usual_events.items()
    }
    return replace(
        domain,
        ontology=ontology,
        lexicon=_NarrowLexicon(domain.lexicon, ontology),
        rules=tuple(rule for rule in domain.rules if rule.type not in aside_in(rule.kind, ontology)),
        learned=replace(domain.learned, committees=committees),
        taught=replace(domain.taught, usual_events=usual_events),
        implications=tuple(rule for rule in domain.implications if _applies(rule, ontology)),
    )


def aside_in(task: str, ontology: Ontology) -> frozenset[str]:
    """The labels that a task may not give."""
    if task in (TIME, REALIS, SAME):
        return frozenset()
    return ontology.properties_aside if task in (ROLE, RELATION, FILLER) else ontology.classes_aside


class _NarrowLexicon(Lexicon):
    """A term that does not apply is gone before it can overlap one that does."""

    def __init__(self, whole: Lexicon, ontology: Ontology) -> None:
        self._aside = ontology.classes_aside | (ontology.properties_aside - ontology.classes.keys())
        super().__init__((entry for entry in whole.entries if entry.meaning not in self._aside), whole.indexes)

    def _from_indexes(self, analysis: Analysis, note: Note) -> Iterator[Match]:
        return (match for match in super()._from_indexes(analysis, note) if match[1].meaning not in self._aside)


def _muted(committee: Committee, aside: frozenset[str]) -> Committee:
    vetoes = np.array([_VETO * (label in aside) for label in committee.labels], np.float32)
    return replace(committee, bias=committee.bias - vetoes)


def _applies(rule: Implication, ontology: Ontology) -> bool:
    then = rule.conclusion
    if then.predicate == IS:
        return then.object not in ontology.classes_aside
    return then.predicate not in ontology.properties_aside

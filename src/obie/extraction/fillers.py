"""Slot fillers as templates teach them: no trigger is labelled, so each phrase is judged in its own context."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from obie.annotations import Filler, Template
from obie.domain.aliases import Words
from obie.domain.learned import FILLER, FILLER_INCIDENT, INCIDENT, SAME
from obie.domain.network import Floats
from obie.extraction.candidates import (
    TERM,
    accepted_candidates,
    filler_candidates,
    filler_spans,
    known_terms,
    section_candidates,
)
from obie.extraction.chart import Chart
from obie.extraction.features import Features
from obie.extraction.naming import NAMING, Choice, best_named, name_measures
from obie.extraction.slots import FAINTEST, SHARING, SURENESS, TYPING, Slots, grouped
from obie.extraction.spans import judge, learned_origin
from obie.extraction.variants import acronym_of, name_words, shortens
from obie.language.analysis import Analysis
from obie.language.parse import Tokens
from obie.language.phrases import equivalents
from obie.language.realis import is_denied, stance_of

MOST_FILLERS = 300  # of a section
_SURE_OF_TYPE = 0.75  # A sentence's incident differs from its document's main one only above this.


def learned_reports(chart: Chart) -> list[Template]:
    """A template for each incident or, where the labels were too few to teach that, for each sentence with fillers."""
    committees = chart.domain.learned.committees
    incidents, overall = committees.get(INCIDENT), None
    if incidents and chart.features:
        overall = incidents.decide(section_candidates(chart.features, incidents.labels))[0]
        if chart.watched:
            chart.note(chart.watched, f"the incident classifier gives its report {1 - overall[0]:.2f}.")
    if FILLER in committees:
        relevance = 0.5 if overall is None else float(1 - overall[0])
        spans, beliefs = _judged(chart, relevance)
        sure = [spans[row] for row in np.flatnonzero(beliefs[:, 1:].max(axis=1) >= committees[FILLER].threshold)]
        are_denied = sure and all(_is_denied(chart.analysis, chart.parse.head_of(span)) for span in sure)
        if (reports := list(_reports(chart, spans, beliefs, overall, relevance))) or are_denied:
            return reports
    # Only labels that hold documents with no incident can teach that a document has one.
    if incidents and overall is not None and incidents.examples[0] and (confidence := float(overall[1:].max())) >= 0.5:
        type_ = incidents.labels[1 + int(overall[1:].argmax())]
        return [Template(type_, (), confidence, chart.evidence("incident classifier", 0))]
    return []


def slots_of(
    features: Features, spans: Sequence[Tokens], beliefs: Floats, choices: Sequence[Choice], types: Floats
) -> Slots:
    roles = np.eye(beliefs.shape[1], dtype=np.float32)[[choice.label for choice in choices], 1:]
    chances = np.array([choice.confidence for choice in choices], np.float32)
    named = (beliefs[choice.rows, choice.label] for choice in choices)
    support = np.array([(np.log(own.sum()), np.log(own[0] / own.max()), own.mean()) for own in named], np.float32)
    return Slots(features, [choice.places(spans) for choice in choices], roles, chances, support, types)


def choose_fillers(
    analysis: Analysis,
    spans: Sequence[Tokens],
    beliefs: Floats,
    threshold: float,
    aliases: Mapping[Words, Sequence[Words]],
) -> list[Choice]:
    """The best candidates, one for each thing in each role."""
    parse = analysis.parse
    chosen: list[Choice] = []
    rows, labels = np.nonzero(beliefs[:, 1:] >= threshold)
    words = {row: name_words(parse.words[slice(*spans[row])]) for row in rows.tolist()}
    heads = {row: parse.head_of(spans[row]) for row in words}

    def are_one(row: int, other: int) -> bool:
        short, full = sorted((words[row], words[other]), key=len)
        is_same_phrase = spans[row][0] < spans[other][1] and spans[other][0] < spans[row][1]
        is_named = shortens(short, full, is_person=True) or short == acronym_of(full) or short in aliases.get(full, ())
        is_echo = (
            parse.lemmas[heads[row]] == parse.lemmas[heads[other]]
            and parse.pos[heads[row]] == "NOUN"
            and len(short) == 1
        )
        return is_same_phrase or is_named or is_echo or heads[row] in equivalents(parse, heads[other])

    for row, label in sorted(zip(rows.tolist(), (labels + 1).tolist(), strict=True), key=lambda pair: -beliefs[pair]):
        if _is_denied(analysis, heads[row]):
            continue
        same = next((c for c in chosen if c.label == label and are_one(row, c.row)), None)
        if same:
            same.others.append(row)
        elif beliefs[row, 1:].argmax() + 1 == label:
            chosen.append(Choice(row, label, float(beliefs[row, label]), []))
    return chosen


def _is_denied(analysis: Analysis, head: int) -> bool:
    verbs = [clause.predicate for clause, _ in analysis.governors.get(head, ()) if clause.voice]
    return is_denied(analysis.parse, head) or (
        bool(verbs) and all(stance_of(analysis.parse, verb).negated for verb in verbs)
    )


def _judged(chart: Chart, relevance: float) -> tuple[list[Tokens], Floats]:
    assert chart.features
    committee = chart.domain.learned.committees[FILLER]
    known = known_terms(chart.parse, committee.tallies[TERM].fruitful)
    spans = sorted({*filler_spans(chart.parse), *known, *filter(None, [chart.watched])})
    return spans, judge(chart, FILLER, filler_candidates(chart.features, spans, committee.labels, relevance), spans)


def _reports(
    chart: Chart, spans: Sequence[Tokens], beliefs: Floats, overall: Floats | None, relevance: float
) -> Iterator[Template]:
    learned = chart.domain.learned
    committee, typing = learned.committees[FILLER], learned.committees.get(FILLER_INCIDENT)
    least = min(FAINTEST, committee.threshold)
    if not (choices := choose_fillers(chart.analysis, spans, beliefs, least, learned.aliases_by_name)[:MOST_FILLERS]):
        return
    assert chart.features
    if naming := learned.second_look.get(NAMING):
        choices = best_named(choices, naming.chances(name_measures(chart.parse, spans, beliefs, choices))[:, 1])
    places, types = [choice.places(spans) for choice in choices], np.ones((len(choices), 1), np.float32)
    if typing:
        named = chart.features.fillers([own[0] for own in places])
        types = typing.decide(accepted_candidates(named, typing.labels))[:, 1:]
    slots = slots_of(chart.features, spans, beliefs, choices, types)
    if second := learned.second_look:
        chances = second[SURENESS].chances(slots.sureness_measures(relevance))[:, 1]
        types = second[TYPING].chances(*slots.typing_measures()) if TYPING in second else types
        slots = replace(slots, chances=chances, types=types)
        for own, chance in zip(places, chances, strict=True):
            chart.note(own[0], f"beside the document's other fillers, it gets {chance:.2f}.")
    names = learned.committees[INCIDENT].labels[1:] if INCIDENT in learned.committees else ()
    for group in _groups(chart, slots, np.flatnonzero(slots.chances >= committee.threshold).tolist()):
        shares = slots.chances[group] @ slots.types[group] / slots.chances[group].sum()
        if SHARING not in second and overall is not None and shares.max() < _SURE_OF_TYPE:
            shares = (slots.types.mean(axis=0) + overall[1:] / max(overall[1:].sum(), 1e-6)) / 2
        by_type: dict[str, list[Filler]] = defaultdict(list)
        for number in group:
            role = committee.labels[choices[number].label]
            possible = (
                *(names[n] for n in np.argsort(-shares, kind="stable")[: len(names)]),
                *chart.ontology.events_of(role),
            )
            filler = _filler(chart, places[number], role, float(slots.chances[number]))
            by_type[next(name for name in possible if role in chart.ontology.roles(name))].append(filler)
        for name, fillers in by_type.items():
            surest = max(fillers, key=lambda filler: filler.confidence)
            yield Template(name, tuple(fillers), float((surest.confidence * shares.max()) ** 0.75), surest.evidence)


def _groups(chart: Chart, slots: Slots, kept: list[int]) -> list[list[int]]:
    model, pairs = chart.domain.learned.second_look.get(SHARING), list(combinations(kept, 2))
    if not model or not pairs:
        sentences = [chart.parse.sentence_of(slots.places[number][0][0]) for number in kept]
        return [[n for n, own in zip(kept, sentences, strict=True) if own == at] for at in sorted(set(sentences))]
    together = np.zeros((len(kept), len(kept)), np.float32)
    together[np.triu_indices(len(kept), 1)] = model.chances(slots.sharing_measures(pairs))[:, 1]
    together += together.T
    for (task, run), verdict in chart.verdicts.items():
        if task == SAME and not verdict.label:
            ends = [[n for n, own in enumerate(kept) if end in slots.places[own]] for end in (run[:2], run[2:])]
            together[np.ix_(*ends)] = together[np.ix_(*ends[::-1])] = -1e6
    return [[kept[number] for number in group] for group in grouped(together, slots.chances[kept])]


def _filler(chart: Chart, spans: Sequence[Tokens], role: str, confidence: float) -> Filler:
    names = dict.fromkeys(" ".join(chart.analysis.span(tokens).text.split()) for tokens in spans)
    evidence, valued = chart.evidence(learned_origin(chart, FILLER, spans[0], role), spans[0][0]), None
    if chart.ontology.properties[role].datatype:
        valued = chart.general.values.get(chart.parse.head_of(spans[0]))
    return Filler(
        role, tuple(names), chart.analysis.span(spans[0]), confidence, evidence, valued.value if valued else None
    )

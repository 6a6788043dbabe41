"""Slot fillers as templates teach them: no trigger is labelled, so each phrase is judged in its own context."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from obie.annotations import Filler, Template
from obie.domain.learned import FILLER, FILLER_INCIDENT, INCIDENT, Words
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
from obie.extraction.spans import judge, learned_origin
from obie.extraction.variants import acronym_of, name_words, shortens
from obie.language.analysis import Analysis
from obie.language.parse import Tokens
from obie.language.phrases import equivalents
from obie.language.realis import is_denied, stance_of

_SURE_OF_TYPE = 0.75  # A sentence's incident differs from its document's main one only above this.


@dataclass(frozen=True, slots=True)
class Choice:
    row: int  # of the best candidate
    label: int
    confidence: float
    others: list[int]  # the rows that name the same thing


def learned_reports(chart: Chart) -> list[Template]:
    """For each sentence that holds fillers, a template with those. They are merged into incidents later."""
    committees = chart.domain.learned.committees
    incidents, overall = committees.get(INCIDENT), None
    if incidents and chart.features:
        overall = incidents.decide(section_candidates(chart.features, incidents.labels))[0]
        if chart.watched:
            chart.note(chart.watched, f"the incident classifier gives its report {1 - overall[0]:.2f}.")
    if FILLER in committees:
        spans, beliefs = _judged(chart, 0.5 if overall is None else float(1 - overall[0]))
        if beliefs[:, 1:].max(initial=0) >= committees[FILLER].threshold:
            return list(_reports(chart, spans, beliefs, overall))
    # Only labels that hold documents with no incident can teach that a document has one.
    if incidents and overall is not None and incidents.examples[0] and (confidence := float(overall[1:].max())) >= 0.5:
        type_ = incidents.labels[1 + int(overall[1:].argmax())]
        return [Template(type_, (), confidence, chart.evidence("incident classifier", 0))]
    return []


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


def _reports(chart: Chart, spans: Sequence[Tokens], beliefs: Floats, overall: Floats | None) -> Iterator[Template]:
    learned, ontology = chart.domain.learned, chart.ontology
    committee = learned.committees[FILLER]
    by_sentence: dict[int, list[Choice]] = defaultdict(list)
    for choice in choose_fillers(chart.analysis, spans, beliefs, committee.threshold, learned.aliases_by_name):
        by_sentence[chart.parse.sentence_of(spans[choice.row][0])].append(choice)
    types = _incident_types(chart, {at: [spans[c.row] for c in group] for at, group in by_sentence.items()}, overall)
    for sentence, choices in sorted(by_sentence.items()):
        by_type: dict[str, list[Filler]] = defaultdict(list)
        for choice in choices:
            filler = _filler(chart, [spans[row] for row in (choice.row, *choice.others)], choice)
            possible = (*types[sentence], *ontology.events_of(filler.role))
            by_type[next(name for name in possible if filler.role in ontology.roles(name))].append(filler)
        for name, fillers in by_type.items():
            yield Template(name, tuple(fillers), fillers[0].confidence, fillers[0].evidence)


def _filler(chart: Chart, spans: Sequence[Tokens], choice: Choice) -> Filler:
    role = chart.domain.learned.committees[FILLER].labels[choice.label]
    names = dict.fromkeys(" ".join(chart.analysis.span(tokens).text.split()) for tokens in spans)
    evidence = chart.evidence(learned_origin(chart, FILLER, spans[0], role), spans[0][0])
    return Filler(role, tuple(names), chart.analysis.span(spans[0]), choice.confidence, evidence)


def _incident_types(
    chart: Chart, fillers: Mapping[int, Sequence[Tokens]], overall: Floats | None
) -> dict[int, list[str]]:
    """For each sentence, the types that its incident may have, the likeliest first."""
    committee = chart.domain.learned.committees.get(FILLER_INCIDENT)
    if not committee or not chart.features or not fillers or overall is None:
        return {sentence: [] for sentence in fillers}
    spans = [span for group in fillers.values() for span in group]
    each = committee.decide(accepted_candidates(chart.features.fillers(spans), committee.labels))[:, 1:]
    own = [part.mean(axis=0) for part in np.split(each, np.cumsum([len(group) for group in fillers.values()])[:-1])]
    main = each.mean(axis=0) + overall[1:] / max(overall[1:].sum(), 1e-6)
    rankings = (np.argsort(-(beliefs if beliefs.max() >= _SURE_OF_TYPE else main), kind="stable") for beliefs in own)
    return {
        sentence: [committee.labels[1 + n] for n in ranking]
        for sentence, ranking in zip(fillers, rankings, strict=True)
    }

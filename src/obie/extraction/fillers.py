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
    learned = chart.domain.learned
    committee, incidents = learned.committees.get(FILLER), learned.committees.get(INCIDENT)
    if not chart.features or not (committee or incidents):
        return []
    overall = incidents.decide(section_candidates(chart.features, incidents.labels))[0] if incidents else None
    reports = list(_reports(chart, overall)) if committee else []
    if not reports and incidents and overall is not None and overall[1:].max() >= 0.5:
        best = 1 + int(overall[1:].argmax())
        reports.append(
            Template(incidents.labels[best], (), float(overall[best]), chart.evidence("incident classifier", 0))
        )
    if chart.watched and overall is not None:
        chart.note(
            chart.watched, f"the incident classifier gives the report {1 - overall[0]:.2f} for telling of any incident."
        )
    return reports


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


def _reports(chart: Chart, overall: Floats | None) -> Iterator[Template]:
    assert chart.features
    learned, parse = chart.domain.learned, chart.parse
    committee = learned.committees[FILLER]
    spans = sorted(
        {*filler_spans(parse), *known_terms(parse, committee.tallies[TERM].fruitful), *filter(None, [chart.watched])}
    )
    relevance = 0.5 if overall is None else float(1 - overall[0])
    beliefs = judge(chart, FILLER, filler_candidates(chart.features, spans, committee.labels, relevance), spans)
    by_sentence: dict[int, list[Choice]] = defaultdict(list)
    for choice in choose_fillers(chart.analysis, spans, beliefs, committee.threshold, learned.aliases_by_name):
        by_sentence[parse.sentence_of(spans[choice.row][0])].append(choice)
    types = _incident_types(chart, {at: [spans[c.row] for c in group] for at, group in by_sentence.items()}, overall)
    for sentence, choices in sorted(by_sentence.items()):
        fillers = []
        for choice in choices:
            tokens, role = spans[choice.row], committee.labels[choice.label]
            names = (" ".join(chart.analysis.span(spans[row]).text.split()) for row in (choice.row, *choice.others))
            evidence = chart.evidence(learned_origin(chart, FILLER, tokens, role), tokens[0])
            fillers.append(
                Filler(role, tuple(dict.fromkeys(names)), chart.analysis.span(tokens), choice.confidence, evidence)
            )
        by_type: dict[str, list[Filler]] = defaultdict(list)
        for filler in fillers:
            owners = [name for name in chart.ontology.properties[filler.role].domain if chart.ontology.is_event(name)]
            by_type[
                next(name for name in (*types[sentence], *owners) if filler.role in chart.ontology.roles(name))
            ].append(filler)
        yield from (
            Template(name, tuple(group), group[0].confidence, group[0].evidence) for name, group in by_type.items()
        )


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

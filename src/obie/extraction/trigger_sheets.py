"""Candidates for triggers, with what is believed of them before any answer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from obie.domain.sheet import Sheet
from obie.extraction.chart import Chart, Proposal
from obie.extraction.features import Features
from obie.extraction.sheets import ATTRIBUTES, SEEDED, make_sheet
from obie.language.clauses import dependents
from obie.language.parse import Parse, Tokens
from obie.language.phrases import phrase_of
from obie.language.realis import stance_of


def trigger_sheet(chart: Chart, features: Features, labels: Sequence[str]) -> Sheet:
    parse, ontology = chart.parse, chart.ontology
    spans = sorted({*chart.triggers, *_predicates(parse)})
    numbers = {label: number for number, label in enumerate(labels)}
    leanings = np.tile(
        np.array([-1.5 * bool(ontology.children[label]) for label in labels], np.float32), (len(spans), 1)
    )
    fillers = {name for label in labels for role in ontology.roles(label) for name in ontology.range_of(role, label)}
    seeded, hints = [], []
    for row, (first, stop) in enumerate(spans):
        head = parse.head_of((first, stop))
        touched, exact = (
            next(filter(None, map(chart.trigger_at, range(first, stop))), None),
            chart.triggers.get((first, stop)),
        )
        if touched and touched.type in numbers:
            leanings[row, numbers[touched.type]] += SEEDED
        is_given = exact and (exact.is_seed or (first, stop) in chart.ruled)
        seeded.append(numbers.get(exact.type or "", -1) if exact and is_given else -1)
        # Entities lead to events: a word that has a possible filler in its clause is likelier to report one.
        links = clause.links if (clause := chart.analysis.clauses.get(head)) else ()
        has_filler = any(_is_one_of(chart, chart.mention_at(link.token), fillers) for link in links)
        verb = parse.pos[head] == "VERB"
        opens = parse.pos[first]
        hints.append(
            [
                *(bool(exact), bool(touched), has_filler, stop - first == 1, verb, verb and head + 1 < stop),
                *(opens == "AUX", opens == "DET", first > 0 and parse.deps[first - 1] == "auxpass"),
                *(
                    first > 0 and parse.deps[first - 1] == "aux" and parse.pos[first - 1] == "AUX",
                    first > 0 and parse.pos[first - 1] == "DET",
                ),
                *(
                    first > 0 and parse.deps[first - 1] == "compound",
                    parse.deps[head] in ATTRIBUTES,
                    stance_of(parse, head).negated,
                ),
            ]
        )
    flags = np.array(hints, np.float32).reshape(len(spans), -1 if spans else 4)
    prior = -4.5 + 2.5 * flags[:, 0] + 2.5 * flags[:, 1] + 0.5 * flags[:, 2] + 0.5 * flags[:, 3]
    return make_sheet(
        features, features.spans(spans), spans, prior=prior, hints=flags, leanings=leanings, seeded=seeded
    )


def _is_one_of(chart: Chart, mention: Proposal | None, classes: set[str]) -> bool:
    return bool(mention and mention.type and chart.ontology.is_a(mention.type, *classes))


def _predicates(parse: Parse) -> Iterator[Tokens]:
    """Each verb and noun, alone and with the words that someone might take as part of the trigger."""
    for head, pos in enumerate(parse.pos):
        if pos == "VERB" or (pos == "ADJ" and parse.deps[head] == "acomp"):
            first = head
            while first > max(head - 3, 0) and parse.pos[first - 1] == "AUX" and parse.tags[first - 1] != "MD":
                first -= 1
            ends = [t + 1 for t in dependents(parse, head, "prt", "dobj", "xcomp") if head < t <= head + 3]
            ends += [head + 2] if head + 1 in dependents(parse, head, "prep") else []
            yield from ((start, stop) for start in range(first, head + 1) for stop in (head + 1, *ends))
        elif pos == "NOUN":
            determiners = [t for t in dependents(parse, head, "det") if head - 4 <= t < head]
            yield from (
                (start, head + 1)
                for start in (*determiners, *range(max(phrase_of(parse, head)[0], head - 2), head + 1))
            )

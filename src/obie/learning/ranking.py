"""AutoSlog-TS: ranks patterns by how much more often they match in relevant texts than in others."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from obie.annotations import Document
from obie.domain.learned import FILLER, Domain
from obie.extraction.chart import Chart
from obie.extraction.general.reading import GeneralReading
from obie.extraction.pipeline import start_chart
from obie.faults import ObieError
from obie.language.analysis import Analysis
from obie.language.clauses import Clause
from obie.language.phrases import heads_phrase, phrase_of
from obie.learning.induction import pattern_text
from obie.learning.questions import RuleQuestion, SpanQuestion

Texts = Iterable[tuple[Document, Analysis]]
_FEWEST_MATCHES, _EXAMPLES = 3, 5
_LOWEST_RATE = 0.6


def rank_patterns(relevant: Texts, irrelevant: Texts, domain: Domain) -> Iterator[RuleQuestion]:
    """The best first, by their share of relevant matches times the logarithm of the number of those."""
    roles = [
        (event, role)
        for event in sorted(domain.ontology.events, key=domain.ontology.depth)
        for role in domain.ontology.roles(event)
    ]
    if not roles:
        raise ObieError("The ontology has no event with a role, so there is nothing for a pattern to fill.")
    counts, sizes = (Counter[str](), Counter[str]()), [0, 0]
    examples: dict[str, dict[str, tuple[str, SpanQuestion]]] = defaultdict(dict)
    for side, texts in enumerate((relevant, irrelevant)):
        for document, analysis in texts:
            sizes[side] += len(analysis.parse)
            chart = (
                None if side else start_chart(GeneralReading(replace(analysis, encoder=""), domain), domain)
            )  # Reading folders must be quick.
            for head, governors in analysis.governors.items():
                for clause, link in (g for g in governors if not g[1].loose and heads_phrase(analysis.parse, head)):
                    counts[side][place := f"{clause.lemma}/{link.relation}"] += 1
                    if chart and len(examples[place]) < _EXAMPLES:
                        examples[place].setdefault(
                            document.id, (analysis.spelling(clause), _example(document, chart, clause, head, roles))
                        )
    if not all(sizes):
        raise ObieError("Both the relevant and the irrelevant texts are needed, and one side has none.")
    # The two sides seldom have one size, so matches are counted for each word.
    rates = {place: count / (count + counts[1][place] * sizes[0] / sizes[1]) for place, count in counts[0].items()}
    for place in sorted(rates, key=lambda place: (-rates[place] * math.log2(counts[0][place]), place)):
        if rates[place] >= _LOWEST_RATE and len(examples[place]) >= _FEWEST_MATCHES:
            words, asked = zip(*examples[place].values(), strict=True)
            event, role = Counter((example.event, example.label) for example in asked).most_common(1)[0][0]
            if pattern := pattern_text(place, words[0], role):
                yield RuleQuestion(
                    place, pattern, tuple(replace(example, event=event, label=role) for example in asked)
                )


def _example(document: Document, chart: Chart, clause: Clause, head: int, roles: list[tuple[str, str]]) -> SpanQuestion:
    """With a first guess at the role: of the event that the word is known to trigger, and one that the phrase fits."""
    trigger, mention, ontology = chart.trigger_at(clause.predicate), chart.mention_at(head), chart.ontology

    def fit(option: tuple[str, str]) -> tuple[bool, bool]:
        event, role = option
        is_in_range = mention and mention.type and ontology.is_a(mention.type, *ontology.range_of(role, event))
        return bool(trigger and trigger.type == event), bool(is_in_range)

    event, role = max(roles, key=fit)
    span, sentence = chart.analysis.span(phrase_of(chart.parse, head)), chart.analysis.sentence(head)
    return SpanQuestion(FILLER, document, ((span.start, span.end),), role, (sentence.start, sentence.end), event)

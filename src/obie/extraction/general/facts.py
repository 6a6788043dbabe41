"""Puts what the general reading finds into the ontology's own terms."""

from __future__ import annotations

from obie.domain.learned import RELATION
from obie.extraction.chart import COREFERENCE, Chart, Proposal
from obie.extraction.general.attributes import statements
from obie.language.parse import Tokens

_CONFIDENCE = 0.9
SURE_REFERENT = 0.6
"""A pronoun or description that is resolved with less confidence makes no fact."""


def add_statements(chart: Chart) -> None:
    committee = chart.domain.learned.committees.get(RELATION)
    taught = committee.well_taught if committee else frozenset()
    names = {general: own for general, own in chart.ontology.general_relations.items() if own not in taught}
    for said in statements(chart) if names else ():
        if name := names.get(said.relation):
            term, subject = chart.ontology.properties[name], chart.stands_for(said.subject)
            object_ = None if isinstance(said.object, tuple) else chart.stands_for(said.object)
            is_text = isinstance(said.object, tuple) and not term.range
            if _fits(chart, subject, term.domain) and (is_text or _fits(chart, object_, term.range)):
                assert subject
                if object_ and object_.tokens == subject.tokens:
                    continue
                confidence = _CONFIDENCE * subject.confidence * (object_.confidence if object_ else 1)
                origin = f"general reading of {said.wording}"
                ends = [enter_phrase(chart, end, confidence, origin) for end in (said.subject, said.object)]
                chart.add_relation(Proposal((said.word, said.word + 1), name, confidence, origin), *ends)


def enter_phrase(chart: Chart, phrase: int | Tokens, confidence: float, origin: str) -> Tokens:
    tokens = phrase if isinstance(phrase, tuple) else chart.tokens_for(phrase)
    return chart.add_mention(Proposal(tokens, None, confidence, origin))


def _fits(chart: Chart, mention: Proposal | None, classes: tuple[str, ...]) -> bool:
    if not mention or not mention.type or (mention.origin == COREFERENCE and mention.confidence < SURE_REFERENT):
        return False
    return not classes or chart.ontology.is_a(mention.type, *classes)

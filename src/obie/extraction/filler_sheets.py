"""Candidates for roles, with what is believed of them before any answer."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from obie.annotations import HAPPENED
from obie.domain.network import Floats, unit
from obie.domain.sheet import Sheet
from obie.extraction.candidates import Typed, filler_spans
from obie.extraction.chart import Chart
from obie.extraction.constraints import VALUE_KINDS, is_value_of
from obie.extraction.features import Features
from obie.extraction.general.referring import SORTS
from obie.extraction.name_finder import NAME_KINDS
from obie.extraction.sheets import NO_NAME, Names, make_sheet
from obie.language.clauses import OBJECT, SUBJECT
from obie.language.phrases import phrase_of
from obie.language.realis import stance_of
from obie.ontology import Ontology
from obie.ontology.vocabularies import names_a_doer

_BY_FORM = 6  # how a role of counts, sums or dates leans to one of those, and away from any other phrase
_NO_SORT = np.zeros(len(SORTS), np.float32)


def filler_sheet(chart: Chart, features: Features, names: Names, roles: Sequence[str]) -> Sheet:
    """Events lead to entities: a phrase is likelier to fill a role the nearer it is to a trigger."""
    parse, ontology = chart.parse, chart.ontology
    ruled = {filler: role for trigger in chart.ruled for role, filler in chart.arguments.get(trigger, ())}
    guessed = {filler for arguments in chart.arguments.values() for _, filler in arguments}
    datatypes = [ontology.properties[role].datatype for role in roles]
    values = {
        v.tokens for v in chart.general.values.values() if any(is_value_of(chart, v.tokens, d) for d in datatypes)
    }
    named = (run for run, scores in names.items() if scores[:3].sum() > 0.3)
    spans = sorted({*filler_spans(parse), *ruled, *values, *named})
    heads = list(map(parse.head_of, spans))
    links = [
        [link.relation for c, link in chart.analysis.governors.get(h, ()) if chart.trigger_at(c.predicate)]
        for h in heads
    ]

    ranges = [{kind for name in ontology.properties[role].range for kind in ontology.kinds(name)} for role in roles]
    kinds = np.array([names.get(span, NO_NAME) for span in spans], np.float32).reshape(-1, len(NAME_KINDS))
    sorts = np.array([chart.general.sorts.get(head, _NO_SORT) for head in heads]).reshape(-1, len(SORTS))
    by_kind = kinds @ np.array([[kind in own for own in ranges] for kind in NAME_KINDS])
    # A range that is no person, organisation or place is most likely a thing.
    sort_suits = np.array([[sort in (own or ("object", "place")) for own in ranges] for sort in SORTS])
    by_class = np.array([_fitting_roles(chart, head, roles) for head in heads], bool).reshape(-1, len(roles))
    by_value = np.array([[is_value_of(chart, s, d) for d in datatypes] for s in spans], bool).reshape(-1, len(roles))
    by_class |= by_value
    acts = np.array([(SUBJECT in own) - (OBJECT in own and SUBJECT not in own) for own in links]).reshape(-1, 1)
    is_doer = np.array([1 if names_a_doer(ontology.properties[role].label) else -1 for role in roles])
    leanings = 2 * by_kind + 2 * sorts @ sort_suits + 3 * by_class + 1.5 * acts * is_doer
    leanings += np.where(by_value, _BY_FORM, -_BY_FORM) * np.array([datatype in VALUE_KINDS for datatype in datatypes])

    near = _nearness(chart, features, heads)
    own = np.array(
        [
            [
                *(bool(found), span in guessed, span == phrase_of(parse, head)),
                *(span not in values and _is_no_thing(chart, head), span in ruled),
            ]
            for span, head, found in zip(spans, heads, links, strict=True)
        ]
    ).reshape(-1, 5)
    evidence = np.column_stack([near[:, 0], own[:, 0], acts != 0, by_class.any(axis=1), own[:, 1:4]])
    prior = -5 + evidence @ np.array([1, 0.7, 1.2, 1.5, 0.5, 0.8, -2]) + by_kind.max(axis=1) - 1.5 * kinds[:, 2]
    prior += 1.5 * (sorts @ sort_suits.any(axis=1) - 0.7)
    # What one mention of a thing shows holds for its others.
    things = np.unique([parse.lemmas[head] for head in heads], return_inverse=True)[1]
    shown = np.column_stack([near[:, :4], acts > 0, acts < 0])
    anywhere = np.zeros((len(spans), shown.shape[1]))
    np.maximum.at(anywhere, things, shown)
    hints = np.column_stack([evidence, near[:, 1:], kinds, sorts, anywhere[things]])
    seeded = [roles.index(ruled[span]) if ruled.get(span) in roles else -1 for span in spans]
    inputs = features.fillers(spans, [[f"place=trigger/{relation}" for relation in found] for found in links])
    prior = np.where(np.array(seeded) >= 0, 2, prior)
    return make_sheet(
        features, inputs, spans, prior=prior, hints=hints, leanings=leanings.astype(np.float32), seeded=seeded
    )


def event_near(triggers: Sequence[Typed], token: int, role: str, ontology: Ontology) -> Typed | None:
    """The nearest trigger whose event has the role."""
    able = (trigger for trigger in triggers if role in ontology.roles(trigger[1]))
    return min(able, key=lambda trigger: abs(trigger[0][0] - token), default=None)


def _nearness(chart: Chart, features: Features, heads: Sequence[int]) -> Floats:
    """How near each head is to the triggers of what happened, and how much its document is about such events."""
    parse = chart.parse
    triggers = sorted(map(parse.head_of, chart.triggers))
    actual = [token for token in triggers if stance_of(parse, token).realis in HAPPENED]
    sentences = sorted(set(map(parse.sentence_of, actual)))
    # Seeds are few, so a word that is like a trigger counts in part.
    vectors = unit(features.table[1 : len(parse) + 1].astype(np.float32))
    likeness = (vectors @ vectors[triggers[:200]].T).max(axis=1, initial=0)
    by_sentence = np.maximum.reduceat(likeness, parse.sentence_starts)
    about = [
        np.log1p(len(actual)) / 2,
        min(len(sentences) / len(parse.sentences) * 2, 1),
        bool(sentences) and sentences[0] <= 1,
        np.log1p(len(parse) / 300) / 2,
        np.mean([parse.lowers[t] in ("i", "we", "our") for t in range(len(parse))]) * 30,  # a speech, not a report
    ]
    rows = []
    for head in heads:
        sentence = parse.sentence_of(head)
        governed = max((likeness[c.predicate] for c, _ in chart.analysis.governors.get(head, ())), default=0)
        gap = _gap(sentences, sentence)
        rows.append(
            [
                gap == 0,
                governed,
                1 / (1 + _gap(actual, head) / 5),
                1 / (1 + sentence / 2),
                by_sentence[sentence],
                gap == 1,
                *about,
            ]
        )
    return np.array(rows, np.float32).reshape(-1, 6 + len(about))


def _is_no_thing(chart: Chart, head: int) -> bool:
    return chart.parse.name_labels[head] in ("DATE", "TIME", "CARDINAL") or bool(chart.trigger_at(head))


def _fitting_roles(chart: Chart, head: int, roles: Sequence[str]) -> list[bool]:
    mention = None if chart.name_at(head) else chart.mention_at(head)
    return [
        bool(mention and mention.type and chart.ontology.is_a(mention.type, *chart.ontology.properties[role].range))
        for role in roles
    ]


def _gap(ordered: Sequence[int], place: int) -> int:
    at = bisect_left(ordered, place)
    return min((abs(other - place) for other in ordered[max(at - 1, 0) : at + 1]), default=1000)

"""Candidates for roles and relations, with what is believed of them before any answer."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from obie.domain.judges import IMPOSSIBLE, Sheet
from obie.domain.learned import Domain
from obie.domain.lexicon import Lexicon
from obie.extraction.candidates import Typed, filler_spans, fitting_relations, relation_pairs
from obie.extraction.chart import Chart, Proposal
from obie.extraction.features import Features
from obie.extraction.general.referring import SORTS
from obie.extraction.name_finder import NAME_KINDS
from obie.extraction.sheets import NO_NAME, Names, make_sheet
from obie.language.analysis import Analysis
from obie.language.clauses import OBJECT, SUBJECT
from obie.language.phrases import phrase_of
from obie.language.realis import stance_of
from obie.ontology import Ontology

_NO_SORT = np.zeros(len(SORTS), np.float32)


def filler_sheet(chart: Chart, features: Features, names: Names, roles: Sequence[str]) -> Sheet:
    """Events lead to entities: a phrase is likelier to fill a role the nearer it is to a trigger."""
    parse, ontology = chart.parse, chart.ontology
    ruled = {filler: role for trigger in chart.ruled for role, filler in chart.arguments.get(trigger, ())}
    guessed = {filler for arguments in chart.arguments.values() for _, filler in arguments}
    spans = sorted(
        {*filler_spans(parse), *ruled, *(tokens for tokens, scores in names.items() if scores[:3].sum() > 0.3)}
    )
    actual = [
        t[0] for t in sorted(chart.triggers) if stance_of(parse, parse.head_of(t)).realis in ("actual", "attempted")
    ]
    sentences = sorted({parse.sentence_of(token) for token in actual})
    ranges = [{kind for name in ontology.properties[role].range for kind in ontology.kinds(name)} for role in roles]
    suits = np.array([[kind in own for own in ranges] for kind in NAME_KINDS])
    # A range that is no person, organisation or place is most likely a thing.
    sort_suits = np.array([[sort in (own or ("object", "place")) for own in ranges] for sort in SORTS])
    kinds = np.array([names.get(span, NO_NAME) for span in spans], np.float32).reshape(-1, len(NAME_KINDS))
    sorts = np.array([chart.general.sorts.get(parse.head_of(span), _NO_SORT) for span in spans]).reshape(-1, len(SORTS))
    leanings, hints, places = (2 * kinds @ suits + 2 * sorts @ sort_suits).astype(np.float32), [], []
    is_doer = np.array([_names_a_doer(ontology.properties[role].label) for role in roles])
    for row, span in enumerate(spans):
        head, sentence = parse.head_of(span), parse.sentence_of(span[0])
        mention = chart.mention_at(head)
        fitting = _fitting_roles(ontology, mention, roles) if mention and not chart.name_at(head) else []
        leanings[row, fitting] += 3
        links = [
            link.relation
            for clause, link in chart.analysis.governors.get(head, ())
            if chart.trigger_at(clause.predicate)
        ]
        if SUBJECT in links or OBJECT in links:
            leanings[row] += np.where(is_doer == (SUBJECT in links), 1.5, -1.5)
        places.append([f"place=trigger/{relation}" for relation in links])
        gap = _gap(sentences, sentence)
        hints.append(
            [
                *(gap == 0, bool(links), SUBJECT in links or OBJECT in links, bool(fitting), span in guessed),
                *(
                    span == phrase_of(parse, head),
                    parse.name_labels[head] in ("DATE", "TIME", "CARDINAL") or bool(chart.trigger_at(head)),
                ),
                *(
                    gap == 1,
                    1 / (1 + _gap(actual, head) / 5),
                    np.log1p(len(actual)) / 2,
                    min(len(sentences) / len(parse.sentences) * 2, 1),
                ),
                *(
                    bool(actual) and parse.sentence_of(actual[0]) <= 1,
                    1 / (1 + sentence / 2),
                    np.log1p(len(parse) / 300) / 2,
                ),
            ]
        )
    flags = np.column_stack([np.array(hints, np.float32).reshape(len(spans), -1 if spans else 7), kinds, sorts])
    prior = (
        -5
        + flags[:, :7] @ np.array([1, 0.7, 1.2, 1.5, 0.5, 0.8, -2])
        + (kinds @ suits).max(axis=1, initial=0)
        - 1.5 * kinds[:, 2]
        + 1.5 * (sorts @ sort_suits.any(axis=1) - 0.7)
    )
    seeded = [roles.index(ruled[span]) if ruled.get(span) in roles else -1 for span in spans]
    prior = np.where(np.array(seeded) >= 0, 2, prior)
    return make_sheet(
        features, features.fillers(spans, places), spans, prior=prior, hints=flags, leanings=leanings, seeded=seeded
    )


def relation_sheet(
    features: Features,
    mentions: Iterable[Typed],
    labels: Sequence[str],
    domain: Domain,
    asked: Iterable[tuple[Typed, Typed]] = (),
) -> Sheet:
    """The pairs of mentions in each sentence that a relation fits, and those that were `asked` about."""
    parse, ontology, mentions = features.analysis.parse, domain.ontology, sorted(mentions)
    fitting = relation_pairs(parse, mentions, 0, ("", *labels), ontology)
    known = {(one[0], other[0]): (one, other) for one, other in (*asked, *fitting)}
    pairs, starts = [known[key] for key in sorted(known)], [tokens[0] for tokens, _ in mentions]
    fits = fitting_relations(pairs, labels, ontology)
    leanings, hints = np.where(fits, 0, IMPOSSIBLE).astype(np.float32), []
    words = _relation_words(features.analysis, labels, domain.lexicon) if pairs else {}
    for row, ((one, one_type), (other, other_type)) in enumerate(pairs):
        left, right = sorted((one, other))
        between = [type_ for _, type_ in mentions[bisect_left(starts, left[1]) : bisect_left(starts, right[0])]]
        said = [(token, n) for token, n in words.get(parse.sentence_of(left[0]), ()) if fits[row, n]]
        leanings[row, [n for _, n in said]] = 2
        is_stated = any(left[0] < token < right[0] for token, _ in said)
        order = one_type == other_type and one > other, one < other
        gap = parse.lowers[left[1] : right[0]]
        has_rival, is_listed = one_type in between or other_type in between, not {"and", "or", ";"}.isdisjoint(gap)
        hints.append(
            [np.log1p(len(gap)) / 2, min(len(between), 3) / 2, bool(said), is_stated, has_rival, is_listed, *order]
        )
    flags = np.column_stack([np.array(hints, np.float32).reshape(len(pairs), 8), fits])
    prior = 0.7 + flags[:, :7] @ np.array([-1, -0.3, 0.7, 1, -1, -0.7, -1])
    runs = [(*one, *other) for (one, _), (other, _) in pairs]
    inputs = features.pairs([(one[0], other[0]) for one, other in pairs], [(one[1], other[1]) for one, other in pairs])
    return make_sheet(features, inputs, runs, prior=prior, hints=flags, leanings=leanings)


def _relation_words(analysis: Analysis, labels: Sequence[str], lexicon: Lexicon) -> dict[int, list[tuple[int, int]]]:
    """By sentence: each token that is a relation's label, synonym or seed, with that relation's number."""
    found = [(stop - 1, entry) for (_, stop), entry in lexicon.matches(analysis)]
    found += [
        (token, entry)
        for token, clause in analysis.clauses.items()
        for entry in lexicon.verbs.get(clause.verb or "", ())
    ]
    words = defaultdict(list)
    for token, entry in found:
        if entry.meaning in labels:
            words[analysis.parse.sentence_of(token)].append((token, labels.index(entry.meaning)))
    return words


def event_near(triggers: Sequence[Typed], token: int, role: str, ontology: Ontology) -> Typed | None:
    """The nearest trigger whose event has the role."""
    able = (trigger for trigger in triggers if role in ontology.roles(trigger[1]))
    return min(able, key=lambda trigger: abs(trigger[0][0] - token), default=None)


def _fitting_roles(ontology: Ontology, mention: Proposal, roles: Sequence[str]) -> list[int]:
    return [
        n
        for n, role in enumerate(roles)
        if mention.type and ontology.is_a(mention.type, *ontology.properties[role].range)
    ]


def _names_a_doer(label: str) -> bool:
    """An "attacker" or a "claimant" is a trigger's subject; a "victim" or a "payee" is not."""
    return any(word == "agent" or word.endswith(("er", "or", "ant")) for word in label.lower().split())


def _gap(ordered: Sequence[int], place: int) -> int:
    at = bisect_left(ordered, place)
    return min((abs(other - place) for other in ordered[max(at - 1, 0) : at + 1]), default=1000)

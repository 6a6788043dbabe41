"""Candidates for relations, with what is believed of them before any answer."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from obie.domain.judges import IMPOSSIBLE
from obie.domain.learned import Domain
from obie.domain.lexicon import Lexicon
from obie.domain.sheet import Sheet
from obie.extraction.candidates import Typed, fitting_relations, relation_pairs
from obie.extraction.chart import Chart
from obie.extraction.features import Features
from obie.extraction.general.attributes import statements
from obie.extraction.sheets import make_sheet
from obie.language.analysis import Analysis

Read = tuple[int, int, str]
"""Two heads that the general reading relates, and how."""


def read_pairs(chart: Chart) -> tuple[Read, ...]:
    return tuple(
        (said.subject, said.object, said.relation) for said in statements(chart) if isinstance(said.object, int)
    )


def relation_sheet(
    features: Features,
    mentions: Iterable[Typed],
    labels: Sequence[str],
    domain: Domain,
    read: Iterable[Read],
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
    general = {(one, other): f"{name} >" for one, other, name in read}
    general |= {pair[::-1]: name.replace(">", "<") for pair, name in general.items() if pair[::-1] not in general}
    readings = [general.get((parse.head_of(one), parse.head_of(other)), "") for (one, _), (other, _) in pairs]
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
    flags = np.column_stack(
        [
            np.array(hints, np.float32).reshape(len(pairs), 8),
            fits,
            [">" in r for r in readings],
            ["<" in r for r in readings],
        ]
    )
    prior = 0.7 + flags[:, :7] @ np.array([-1, -0.3, 0.7, 1, -1, -0.7, -1]) + flags[:, -2:] @ np.array([2, -1])
    runs = [(*one, *other) for (one, _), (other, _) in pairs]
    inputs = features.relations(
        [(one[0], other[0]) for one, other in pairs], dict((*(end for pair in pairs for end in pair), *mentions))
    )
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

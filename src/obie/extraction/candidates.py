"""Candidates as a committee is shown them. Learning and extraction both make them here, so that they agree."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from obie.domain.committee import PATTERN, Candidates, Terms
from obie.domain.network import Floats, Inputs
from obie.extraction.features import Features, places_of
from obie.language.analysis import Analysis
from obie.language.parse import Parse, Tokens
from obie.language.phrases import NOUNS, heads_phrase, phrase_of, phrase_variants
from obie.ontology import Ontology

TERM, HEAD, SPAN_MODEL, RELEVANCE = "term", "head word", "span model", "relevance"
Typed = tuple[Tokens, str]
LONGEST_TERM = 8
_CLOSED_CLASSES = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "PUNCT", "SCONJ")
_FAINTEST = 1e-3
_FARTHEST_FILLER = 60  # tokens from a trigger
_FARTHEST_RELATION = 250


def known_terms(parse: Parse, terms: Terms) -> Iterator[Tokens]:
    for start, end in parse.sentences:
        for first in range(start, end):
            stop, term = first + 1, parse.lowers[first]
            while (is_whole := terms.get(term)) is not None:
                if is_whole:
                    yield first, stop
                if stop == min(first + LONGEST_TERM, end):
                    break
                stop, term = stop + 1, f"{term} {parse.lowers[stop]}"


def edges_of(parse: Parse, tokens: Tokens) -> set[str]:
    """The function words and marks that a span opens and closes with. It may do so only as some label did."""
    first, last = (parse.pos[token] for token in (tokens[0], tokens[1] - 1))
    return {f"{edge} {pos}" for edge, pos in (("opens", first), ("closes", last)) if pos in _CLOSED_CLASSES}


def phrases(parse: Parse) -> set[Tokens]:
    heads = (token for token in range(len(parse)) if heads_phrase(parse, token))
    return {phrase_of(parse, head) for head in heads} | {(first, stop) for first, stop, _ in parse.names}


def filler_spans(parse: Parse) -> set[Tokens]:
    """Each cut of each noun phrase, each name, and each noun that modifies another: "a [dynamite] attack"."""
    cuts = {cut for token in range(len(parse)) if heads_phrase(parse, token) for cut in phrase_variants(parse, token)}
    modifiers = {(t, t + 1) for t, dep in enumerate(parse.deps) if dep == "compound" and parse.pos[t] == NOUNS[0]}
    return cuts | modifiers | phrases(parse)


def span_candidates(
    features: Features, spans: Sequence[Tokens], labels: Sequence[str], tagged: Mapping[Tokens, Floats]
) -> Candidates:
    scores = np.zeros((len(spans), len(labels)), np.float32)
    for row, span in enumerate(spans):
        scores[row, 1:] = tagged.get(span, 0)
    scores[:, 0] = 1 - scores.max(axis=1, initial=0)
    logs = np.log(scores + _FAINTEST)
    return _with_cues(features.analysis, features.spans(spans), spans, labels, {SPAN_MODEL: logs - logs[:, :1]})


def filler_candidates(
    features: Features, spans: Sequence[Tokens], labels: Sequence[str], relevance: float
) -> Candidates:
    """`relevance` is the probability that the section reports an incident."""
    odds = np.full((len(spans), len(labels)), np.log((relevance + _FAINTEST) / (1 - relevance + _FAINTEST)), np.float32)
    odds[:, 0] = 0
    inputs = features.fillers(spans).beside(features.surroundings(spans))
    return _with_cues(features.analysis, inputs, spans, labels, {RELEVANCE: odds})


def accepted_candidates(inputs: Inputs, labels: Sequence[str]) -> Candidates:
    """Things that are known to be something. The question is only what."""
    possible = np.ones((len(inputs), len(labels)), bool)
    possible[:, 0] = False
    return Candidates(inputs, np.arange(len(inputs)), possible)


def section_candidates(features: Features, labels: Sequence[str]) -> Candidates:
    return Candidates(features.section(), np.zeros(1, np.intp), np.ones((1, len(labels)), bool))


def role_pairs(parse: Parse, triggers: Iterable[Typed], fillers: Iterable[Typed]) -> list[tuple[Typed, Typed]]:
    by_sentence: dict[int, list[Typed]] = {}
    for filler in sorted(set(fillers)):
        by_sentence.setdefault(parse.sentence_of(filler[0][0]), []).append(filler)
    return [
        (trigger, filler)
        for trigger in sorted(set(triggers))
        for filler in by_sentence.get(parse.sentence_of(trigger[0][0]), ())
        if filler[0] != trigger[0] and abs(filler[0][0] - trigger[0][0]) <= _FARTHEST_FILLER
    ]


def role_candidates(
    features: Features, pairs: Sequence[tuple[Typed, Typed]], labels: Sequence[str], ontology: Ontology
) -> Candidates:
    possible = [[not role or role in ontology.roles(event) for role in labels] for (_, event), _ in pairs]
    analysis, parse = features.analysis, features.analysis.parse
    patterns = [
        (row, f"{clause.lemma}/{link.relation}")
        for row, ((trigger, _), (filler, _)) in enumerate(pairs)
        for clause, link in analysis.governors.get(parse.head_of(filler), ())
        if trigger[0] <= clause.predicate < trigger[1] and not link.loose
    ]
    inputs = features.pairs([(one[0], other[0]) for one, other in pairs], [(one[1], other[1]) for one, other in pairs])
    groups = _numbered(trigger for trigger, _ in pairs)
    return Candidates(inputs, groups, np.array(possible, bool).reshape(-1, len(labels)), {PATTERN: patterns})


def relation_pairs(
    parse: Parse, mentions: Iterable[Typed], reach: int, labels: Sequence[str], ontology: Ontology
) -> list[tuple[Typed, Typed]]:
    """For each two terms, their nearest mentions, if no more than `reach` sentences part them and a relation fits."""
    ordered = sorted(set(mentions))
    sentences = [parse.sentence_of(tokens[0]) for tokens, _ in ordered]
    terms = [
        (parse.term(tokens), type_, 0 if reach else at) for (tokens, type_), at in zip(ordered, sentences, strict=True)
    ]
    nearest: dict[Hashable, tuple[tuple[int, int], Typed, Typed]] = {}
    for one, left in enumerate(ordered):
        for other in range(one + 1, len(ordered)):
            distance = sentences[other] - sentences[one], ordered[other][0][0] - left[0][0]
            if distance[0] > reach or distance[1] > _FARTHEST_RELATION:
                break
            key = frozenset((terms[one], terms[other]))
            if len(key) == 2 and (key not in nearest or distance < nearest[key][0]):
                nearest[key] = distance, left, ordered[other]
    pairs = sorted(pair for _, left, right in nearest.values() for pair in ((left, right), (right, left)))
    return [pairs[row] for row in np.flatnonzero(fitting_relations(pairs, labels, ontology)[:, 1:].any(axis=1))]


def fitting_relations(
    pairs: Sequence[tuple[Typed, Typed]], labels: Sequence[str], ontology: Ontology
) -> NDArray[np.bool_]:
    """Which relations each pair's classes allow."""

    def fits(type_: str, classes: Sequence[str]) -> bool:
        return not classes or any(ontology.on_one_line(type_, other) for other in classes)

    types = {type_ for pair in pairs for _, type_ in pair}
    table = {
        (subject, object_): [
            not name
            or (fits(subject, ontology.properties[name].domain) and fits(object_, ontology.range_of(name, subject)))
            for name in labels
        ]
        for subject, object_ in product(types, types)
    }
    return np.array([table[one[1], other[1]] for one, other in pairs], bool).reshape(-1, len(labels))


def relation_candidates(
    features: Features, pairs: Sequence[tuple[Typed, Typed]], labels: Sequence[str], ontology: Ontology
) -> Candidates:
    term = features.analysis.parse.term
    terms = [(row, f"{term(one[0])} | {term(other[0])}") for row, (one, other) in enumerate(pairs)]
    inputs = features.relations(
        [(one[0], other[0]) for one, other in pairs], dict(end for pair in pairs for end in pair)
    )
    return Candidates(
        inputs, _numbered(one for one, _ in pairs), fitting_relations(pairs, labels, ontology), {TERM: terms}
    )


def _with_cues(
    analysis: Analysis, inputs: Inputs, spans: Sequence[Tokens], labels: Sequence[str], hints: Mapping[str, Floats]
) -> Candidates:
    parse = analysis.parse
    terms, heads = [parse.term(span) for span in spans], [parse.head_of(span) for span in spans]
    cues = {
        TERM: list(enumerate(terms)),
        HEAD: [(row, parse.lemmas[head]) for row, head in enumerate(heads)],
        PATTERN: [(row, place) for row, head in enumerate(heads) for place in places_of(analysis, head)],
    }
    return Candidates(inputs, _numbered(terms), np.ones((len(spans), len(labels)), bool), cues, hints)


def _numbered(keys: Iterable[Hashable]) -> NDArray[np.intp]:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)

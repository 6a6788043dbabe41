"""Candidates for mentions and triggers, with what is believed of them before any answer."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from obie.domain.judges import Sheet, feature_code
from obie.domain.network import TABLE_SCALE, Floats, Inputs
from obie.extraction.candidates import phrases
from obie.extraction.chart import Chart, Proposal
from obie.extraction.features import Features
from obie.extraction.name_finder import NAME_KINDS
from obie.language.clauses import dependents
from obie.language.dictionary import is_everyday_word
from obie.language.parse import Parse, Tokens
from obie.language.phrases import NOUNS, appositives, phrase_of
from obie.language.realis import stance_of

Names = Mapping[Tokens, Floats]
_LONGEST_TERM = 6
_OUTSIDE = ("compound", "amod", "nmod")
_PHRASE_HEADS = ("pobj", "dobj", "conj", "nsubj", "appos", "npadvmod")
_FINITE = ("VB", "VBD", "VBN", "VBP", "VBZ")
_SEEDED, _CUED = 3.0, 1.5  # what a seed adds to its label's logit, and what the class's noun beside a name does
_LOWEST_PRIOR = -4.0
_NO_NAME = np.zeros(len(NAME_KINDS), np.float32)


def make_sheet(
    features: Features,
    inputs: Inputs,
    runs: Sequence[Sequence[int]],
    *,
    prior: ArrayLike,
    hints: ArrayLike,
    leanings: Floats,
    seeded: Sequence[int] | None = None,
) -> Sheet:
    analysis, parse = features.analysis, features.analysis.parse
    prior = np.asarray(prior, np.float32)
    scales = np.zeros(inputs.views.shape[:2] if runs else (0, 0), np.float32)
    if runs:
        means = inputs.dense(np.arange(len(runs))).reshape(*scales.shape, -1)
        sums = np.linalg.norm(means, axis=2) * np.diff(inputs.views, axis=2)[:, :, 0] * TABLE_SCALE
        scales = (1 / (sums + 1e-3)).astype(np.float32)
    heads = {parse.head_of((run[-2], run[-1])) for run in runs}
    governors = (
        governor for head in sorted(heads) for governor in analysis.governors.get(head, ()) if not governor[1].loose
    )
    return Sheet(
        inputs,
        patterns=tuple(
            {f"{clause.lemma}/{link.relation}": analysis.spelling(clause) for clause, link in governors}.items()
        ),
        sections=np.zeros(len(runs), np.int32),
        runs=np.array(runs, np.int32).reshape(len(runs), -1 if runs else 2),
        scales=scales,
        prior=prior,
        hints=np.column_stack(
            [prior / 3, np.ones_like(prior), np.asarray(hints, np.float32).reshape(len(runs), -1 if runs else 0)]
        ),
        leanings=leanings,
        seeded=np.array([-1] * len(runs) if seeded is None else seeded, np.int32),
        terms=np.array([term_code(parse, run) for run in runs], np.uint32),
        next_item=np.array([_next_item(parse, run[1]) if len(run) == 2 else -1 for run in runs], np.int32),
    )


def term_code(parse: Parse, run: Sequence[int]) -> int:
    return feature_code(" | ".join(parse.term((first, stop)) for first, stop in zip(run[::2], run[1::2], strict=True)))


def given_mentions(chart: Chart, names: Names) -> dict[Tokens, str]:
    """Where seeds and the user's rules put mentions, but for a seed inside a longer name: "[Bush] Street"."""
    given = {
        tokens: found.type for tokens, found in chart.mentions.items() if found.type and found.origin.startswith("rule")
    }
    scores = {tokens: float(kinds.sum()) for tokens, kinds in names.items()}
    for (first, stop), entry in reversed(chart.terms):
        around = ((a, b) for a in range(first - 4, first + 1) for b in range(stop, stop + 5) if (a, b) != (first, stop))
        is_inside = any(scores.get(run, 0) > max(0.4, scores.get((first, stop), 0)) for run in around)
        is_verb = not entry.is_name and chart.parse.tags[stop - 1] in _FINITE
        if entry.source != "label" and not entry.is_trigger and not is_inside and not is_verb:
            given[first, stop] = entry.meaning
    return given


def mention_sheet(chart: Chart, features: Features, names: Names, labels: Sequence[str], profile: Floats) -> Sheet:
    """`chart` holds what lexicons and rules find. `profile` says how well each kind of name suits each label."""
    parse, given = chart.parse, given_mentions(chart, names)
    spans = sorted({*names, *given, *phrases(parse), *_terms(parse)})
    kinds = np.array([names.get(span, _NO_NAME) for span in spans], np.float32).reshape(-1, len(NAME_KINDS))
    named = np.clip(kinds @ np.where(profile[:, :-1].max(axis=0) > 0.6, 1, 0.05), 1e-3, 0.97)
    in_name = np.zeros(len(parse))
    for (first, stop), scores in names.items():
        in_name[first:stop] = np.maximum(in_name[first:stop], scores[:4].sum())
    numbers = {label: number for number, label in enumerate(labels)}
    seeded = np.array([numbers.get(given.get(span, ""), -1) for span in spans], np.intp)
    parsed, whole = {(name.tokens) for name in chart.names}, phrases(parse)
    flags = [
        [span in parsed, span in whole, span in chart.mentions, in_name[slice(*span)].mean(), *_form(parse, span)]
        for span in spans
    ]
    hints = np.column_stack([np.array(flags, np.float32).reshape(len(spans), -1 if spans else 1), kinds, seeded >= 0])
    prior = np.maximum(np.log(named / (1 - named)), _LOWEST_PRIOR) + 0.5 * hints[:, 0]
    prior = np.where(seeded >= 0, np.maximum(prior + 2, 1), prior)
    leanings = np.log(np.column_stack([kinds, np.maximum(1 - kinds.sum(axis=1), 0.05)]) @ profile.T).astype(np.float32)
    nouns = {stop - 1: numbers[e.meaning] for (_, stop), e in chart.terms if e.meaning in numbers and not e.is_name}
    for row, span in enumerate(spans):
        for tokens in _describing(parse, span, nouns) if nouns else ():
            if (token := next((t for t in tokens if t in nouns), None)) is not None:
                leanings[row, nouns[token]] += _CUED
    leanings[seeded >= 0, seeded[seeded >= 0]] += _SEEDED
    return make_sheet(
        features, features.spans(spans), spans, prior=prior, hints=hints, leanings=leanings, seeded=seeded.tolist()
    )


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
            leanings[row, numbers[touched.type]] += _SEEDED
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
                    parse.deps[head] in _OUTSIDE,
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


def _terms(parse: Parse) -> Iterator[Tokens]:
    """Each run of modifiers that ends in a noun, whether or not it is a whole phrase."""

    def modifies(token: int) -> bool:
        is_attached = parse.deps[token] in _OUTSIDE and parse.pos[token] != "PUNCT"
        return parse.pos[token] in (*NOUNS, "ADJ", "X") or is_attached or parse.words[token + 1] == "-"

    for start, end in parse.sentences:
        for last in range(start, end):
            is_phrase = parse.deps[last] in _PHRASE_HEADS and parse.tags[last] not in _FINITE
            is_capital = parse.words[last][0].isupper() and last > start
            leads_compound = parse.words[last + 1 : last + 2] == ["-"]  # "[lithium]-induced"
            is_nominal = parse.pos[last] in ("ADJ", "VERB", "NUM") and (is_phrase or is_capital or leads_compound)
            if parse.pos[last] in (*NOUNS, "X") or is_nominal:
                for first in range(last, max(last - _LONGEST_TERM, start - 1), -1):
                    if first < last and parse.words[first] == "-":
                        continue
                    if first < last and not modifies(first):
                        break
                    yield first, last + 1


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


def _form(parse: Parse, span: Tokens) -> list[bool]:
    """Whether the span is cut where a term usually is."""
    first, stop = span
    before = first - 1 if first else None

    def is_capital(token: int | None) -> bool:
        return (
            token is not None
            and token < len(parse)
            and parse.words[token][0].isupper()
            and token != parse.sentences[parse.sentence_of(token)][0]
        )

    head = parse.head_of(span)
    return [
        *map(is_capital, (first, before, stop)),
        parse.deps[stop - 1] in _OUTSIDE and parse.heads[stop - 1] >= stop,
        *(before is not None and parse.deps[before] == dep for dep in ("compound", "amod")),
        before is not None and parse.words[before] == "-",
        parse.words[stop : stop + 1] == ["-"],
        parse.pos[first] in ("DET", "NUM"),
        stop - first == 1,
        # A domain's terms tend to be rare words, and to take in the rare words beside them.
        *(
            token is not None and token < len(parse) and _is_rare(parse, token)
            for token in (first, stop - 1, before, stop)
        ),
        parse.deps[head] in ("conj", "appos") or bool(dependents(parse, head, "conj")),
    ]


def _is_rare(parse: Parse, token: int) -> bool:
    return parse.words[token].isalpha() and not (
        is_everyday_word(parse.lowers[token]) or is_everyday_word(parse.lemmas[token])
    )


def _describing(parse: Parse, span: Tokens, nouns: Mapping[int, int]) -> tuple[list[int], list[int]]:
    """Where a class's noun would tell of the span: in it, and beside it. "The [album] X", "[bands] such as X"."""
    head = top = parse.head_of(span)
    while parse.deps[top] in ("conj", "appos") and parse.heads[top] != top and parse.heads[top] not in nouns:
        top = parse.heads[top]
    above, beside = parse.heads[top], [span[0] - 1, *appositives(parse, head)]
    if parse.deps[top] in ("appos", "conj"):
        beside.append(above)
    elif parse.lowers[above] in ("as", "including", "like"):
        beside.append(parse.heads[above])
    elif parse.lemmas[above] in ("be", "include"):
        beside += dependents(parse, above, "attr", "nsubj")
    return [span[1] - 1, head, span[0]], [token for token in beside if not span[0] <= token < span[1]]


def _next_item(parse: Parse, stop: int) -> int:
    token = stop
    while token < min(stop + 2, len(parse)) and parse.lowers[token] in (",", "and", "or"):
        token += 1
    return token if token > stop else -1

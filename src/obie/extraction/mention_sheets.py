"""Candidates for mentions, with what is believed of them before any answer."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from obie.domain.committee import with_openings
from obie.domain.network import Floats
from obie.domain.sheet import Sheet
from obie.extraction.candidates import known_terms, phrases
from obie.extraction.chart import Chart
from obie.extraction.features import Features
from obie.extraction.name_finder import NAME_KINDS
from obie.extraction.names import find_names
from obie.extraction.sheets import ATTRIBUTES, NO_NAME, SEEDED, Names, make_sheet
from obie.language.abbreviations import definitions
from obie.language.clauses import dependents
from obie.language.dictionary import is_everyday_word
from obie.language.parse import Parse, Tokens
from obie.language.phrases import NOUNS, appositives

_LONGEST_TERM = 6
_PHRASE_HEADS = ("pobj", "dobj", "conj", "nsubj", "appos", "npadvmod")
_FINITE = ("VB", "VBD", "VBN", "VBP", "VBZ")
_CUED = 1.5  # what a class's noun in or beside a name adds to that class's logit
_LOWEST_PRIOR = -4.0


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
    parse, given, whole = chart.parse, given_mentions(chart, names), phrases(chart.parse)
    defined = dict(definitions(parse))
    long_forms = {parse.term(short): long for short, long in defined.items()}
    spelt_out = known_terms(parse, with_openings(long_forms))
    runs = sorted({*names, *given, *whole, *_terms(parse), *defined.values(), *spelt_out})
    # An abbreviation says little by itself, so it is judged as the words that it stands for.
    spans = [run if run in given else long_forms.get(parse.term(run), run) for run in runs]
    kinds = np.array([names.get(span, NO_NAME) for span in spans], np.float32).reshape(-1, len(NAME_KINDS))
    named = np.clip(kinds @ np.where(profile[:, :-1].max(axis=0) > 0.6, 1, 0.05), 1e-3, 0.97)
    in_name = np.zeros(len(parse))
    for (first, stop), scores in names.items():
        in_name[first:stop] = np.maximum(in_name[first:stop], scores[:4].sum())
    numbers = {label: number for number, label in enumerate(labels)}
    seeded = np.array([numbers.get(given.get(span, ""), -1) for span in spans], np.intp)
    parsed = {name.tokens for name in find_names(parse)}
    flags = [
        [
            span in parsed,
            span in whole,
            span in chart.mentions,
            in_name[slice(*span)].mean(),
            *_form(parse, span),
            span != run,
            span in defined.values(),
        ]
        for span, run in zip(spans, runs, strict=True)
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
    leanings[seeded >= 0, seeded[seeded >= 0]] += SEEDED
    return make_sheet(
        features, features.spans(spans), runs, prior=prior, hints=hints, leanings=leanings, seeded=seeded.tolist()
    )


def _terms(parse: Parse) -> Iterator[Tokens]:
    """Each run of modifiers that ends in a noun, whether or not it is a whole phrase."""

    def modifies(token: int) -> bool:
        is_attached = parse.deps[token] in ATTRIBUTES and parse.pos[token] != "PUNCT"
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
        parse.deps[stop - 1] in ATTRIBUTES and parse.heads[stop - 1] >= stop,
        *(before is not None and parse.deps[before] == dep for dep in ("compound", "amod")),
        before is not None and parse.words[before] == "-",
        parse.words[stop : stop + 1] == ["-"],
        parse.pos[first] in ("DET", "NUM"),
        stop - first == 1,
        first == parse.sentences[parse.sentence_of(first)][0] and parse.words[stop : stop + 1] == [":"],  # a heading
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

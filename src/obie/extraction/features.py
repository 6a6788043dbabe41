"""How tokens, spans, pairs of spans and whole sections look to a network."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from obie.domain.network import Inputs, Rows, Scaler, plain_code
from obie.extraction.token_features import shape_of, token_features
from obie.language.analysis import Analysis
from obie.language.parse import Parse, Tokens
from obie.language.realis import Stance, stance_of

Pair = tuple[Tokens, Tokens]
_NOTHING = (0, 1)
_LONGEST_PATH, _DEEPEST = 5, 15


def table_size(parse: Parse) -> int:
    return 1 + len(parse) + len(parse.sentences) + 1


def make_table(analysis: Analysis, scaler: Scaler) -> NDArray[np.int8]:
    """A row of zeros, a row for each token, one for each sentence and one for the section."""
    parse, tokens = analysis.parse, scaler.standardise(analysis.vectors())
    sentences = np.add.reduceat(tokens, parse.sentence_starts) / np.diff([*parse.sentence_starts, len(parse)])[:, None]
    # Means vary less than tokens do, so they are stretched to weigh about the same.
    wholes = np.concatenate([2 * sentences, 3 * tokens.mean(axis=0, keepdims=True)], dtype=np.float32)
    return Scaler.to_table(np.concatenate([np.zeros_like(tokens[:1]), tokens, wholes]))


@dataclass(frozen=True)
class Features:
    analysis: Analysis
    table: NDArray[np.int8]
    code: Callable[[str], int] = plain_code

    def scope(self) -> Rows:
        """The tokens that `tokens` describes, and that a span may hold."""
        return np.arange(len(self.analysis.parse))

    def tokens(self) -> Inputs:
        return Inputs(self.table, *self.analysis.once(token_features, self.code))

    def spans(self, spans: Sequence[Tokens]) -> Inputs:
        parse, views = self.analysis.parse, []
        for first, stop in spans:
            sentence = parse.sentences[parse.sentence_of(first)]
            edges = (_row(token, sentence) for token in (first, stop - 1, first - 1, stop))
            views.append([(first + 1, stop + 1), *edges, self._sentence_row(first)])
        return self._inputs(views, map(self._span_features, spans))

    def fillers(self, spans: Sequence[Tokens], known: Sequence[Sequence[str]] = ()) -> Inputs:
        """A slot's filler is told by what is said of it and by what the whole report is about."""
        parse, views, features = self.analysis.parse, [], []
        for span, more in zip(spans, known or [()] * len(spans), strict=True):
            head, sentence = parse.head_of(span), parse.sentences[parse.sentence_of(span[0])]
            governors = [clause.predicate for clause, _ in self.analysis.governors.get(head, ())] or [parse.heads[head]]
            words = (_row(token, sentence) for token in (span[0], head, governors[0]))
            views.append([(span[0] + 1, span[1] + 1), *words, self._sentence_row(head), self._section_row()])
            place = [f"sentence={min(parse.sentence_of(head), 12).bit_length()}", stance_of(parse, governors[0]).realis]
            features.append([*self._span_features(span), *place, *_ancestors(parse, head), *more])
        return self._inputs(views, features)

    def surroundings(self, spans: Sequence[Tokens]) -> Inputs:
        """What the sentences before and after each span tell of, and the verbs of its own."""
        parse, row = self.analysis.parse, len(self.analysis.parse) + 1
        numbers, count = [parse.sentence_of(first) for first, _ in spans], len(parse.sentences)
        views = [
            [
                (row + max(n - 2, 0), row + n) if n else _NOTHING,
                (row + n + 1, row + n + 2) if n + 1 < count else _NOTHING,
            ]
            for n in range(count)
        ]
        verbs = ([parse.lemmas[t] for t in range(*own) if parse.pos[t] == "VERB"] for own in parse.sentences)
        features = ([f"verb nearby={verb}" for verb in dict.fromkeys(own)] for own in verbs)
        return self._inputs(views, features).take(np.array(numbers, np.intp))

    def pairs(self, pairs: Sequence[Pair], types: Sequence[tuple[str, str]]) -> Inputs:
        views = []
        for one, other in pairs:
            left, right = sorted((one, other))
            between = (left[1] + 1, right[0] + 1) if 0 < right[0] - left[1] <= 12 else _NOTHING
            before = (other[0], other[0] + 1)
            views.append([(one[0] + 1, one[1] + 1), (other[0] + 1, other[1] + 1), between, before])
        return self._inputs(
            views, (self._pair_features(*pair, *kinds) for pair, kinds in zip(pairs, types, strict=True))
        )

    def relations(self, pairs: Sequence[Pair], types: Mapping[Tokens, str]) -> Inputs:
        """A pair of mentions as `pairs` has it, and with what lies between and around them. `types` are of all."""
        parse, views, features = self.analysis.parse, [], []
        ordered, counts = sorted(types), Counter(map(parse.term, types))
        for one, other in pairs:
            left, right = sorted((one, other))
            head, other_head, kinds = (
                parse.head_of(one),
                parse.head_of(other),
                f"{types[one]} {types[other]} {one < other}",
            )
            inside = [types[tokens] for tokens in ordered[bisect_right(ordered, left) : bisect_left(ordered, right)]]
            lines = _line_up(parse, head, _DEEPEST), _line_up(parse, other_head, _DEEPEST)
            top = next((token for token in lines[0] if token in lines[1]), None)
            path = [line[1 : line.index(top)] if top is not None else line[1:3] for line in lines]
            between = (left[1] + 1, right[0] + 1) if 0 < right[0] - left[1] <= 25 else _NOTHING
            tokens = top, other[0] - 1, one[1] if one[1] < len(parse) else None
            words = (_NOTHING if token is None else (token + 1, token + 2) for token in tokens)
            views.append([(one[0] + 1, one[1] + 1), (other[0] + 1, other[1] + 1), between, *words])
            gap = parse.lowers[left[1] : right[0]]
            own = [
                f"rivals={min(inside.count(types[one]), 2)} {min(inside.count(types[other]), 2)} {kinds}",
                f"inside={min(len(inside), 4)} {kinds}",
                f"gap={' '.join(gap) if len(gap) < 4 else (gap[0], gap[-1])} {kinds}",
                f"steps={min(sum(map(len, path)), 6)} {top == head} {top == other_head} {kinds}",
                f"top={top is not None and parse.lemmas[top]} {parse.deps[head]} {parse.deps[other_head]}",
                f"deps={parse.deps[head]} {parse.deps[other_head]} {kinds}",
                f"often={min(counts[parse.term(one)], 4)} {min(counts[parse.term(other)], 4)} {kinds}",
                f"first={[parse.sentence_of(t) == 0 for t in (head, other_head)]} {one == ordered[0]} {kinds}",
                *(f"on path={side} {parse.lemmas[token]}" for side, line in enumerate(path) for token in line),
                *(
                    f"beside={side} {parse.lowers[t]} {kinds}"
                    for side, t in enumerate((one[0] - 1, one[1], other[1]))
                    if t < len(parse)
                ),
            ]
            features.append([*self._pair_features(one, other, types[one], types[other]), *own])
        return self._inputs(views, features)

    def section(self) -> Inputs:
        parse = self.analysis.parse
        words = {lemma for lemma, pos in zip(parse.lemmas, parse.pos, strict=True) if pos in ("VERB", "NOUN", "ADJ")}
        return self._inputs([[self._section_row(), self._sentence_row(0)]], [sorted(words)])

    def _inputs(self, views: Sequence[object] | NDArray[np.intp], features: Iterable[Sequence[str]]) -> Inputs:
        return Inputs.of(self.table, views, features, self.code)

    def _sentence_row(self, token: int) -> Tokens:
        row = 1 + len(self.analysis.parse) + self.analysis.parse.sentence_of(token)
        return row, row + 1

    def _section_row(self) -> Tokens:
        return len(self.table) - 1, len(self.table)

    def _span_features(self, span: Tokens) -> list[str]:
        parse, (first, stop) = self.analysis.parse, span
        head = parse.head_of(span)
        before, after = (first - 1 if first else stop - 1), min(stop, len(parse) - 1)
        return [
            f"term={parse.term(span)}",
            f"head={parse.lemmas[head]}",
            f"length={min(stop - first, 6)}",
            f"tags={' '.join(parse.tags[first:stop][:5])}",
            f"shape={shape_of(parse.words[first])} {shape_of(parse.words[stop - 1])}",
            f"name={parse.name_labels[head]} {parse.name_labels[before] == parse.name_labels[first]}",
            f"dep={parse.deps[head]}",
            _stance_feature(stance_of(parse, head)),
            f"before={parse.lemmas[before]}",
            f"after={parse.lemmas[after]}",
            f"edge={parse.tags[before]} {parse.deps[before]} {parse.tags[first]}",
            f"close={parse.tags[stop - 1]} {parse.tags[after]} {parse.lowers[after] == 'of'}",
            *(f"word={lemma}" for lemma in parse.lemmas[first:stop]),
            *(f"child={parse.deps[c]} {parse.lemmas[c]}" for c in parse.children[head] if not first <= c < stop),
            *(f"place={place}" for place in places_of(self.analysis, head)),
        ]

    def _pair_features(self, one: Tokens, other: Tokens, one_type: str, other_type: str) -> list[str]:
        parse = self.analysis.parse
        head, other_head = parse.head_of(one), parse.head_of(other)
        gap = max(other[0] - one[1], one[0] - other[1], 0)
        distance, route = f"{one < other} {gap.bit_length()}", path_between(parse, head, other_head)
        left, right = sorted((one, other))
        return [
            f"types={one_type} {other_type}",
            f"distance={distance}",
            f"distance={distance} {one_type} {other_type}",
            f"sentences={min(abs(parse.sentence_of(head) - parse.sentence_of(other_head)), 3)}",
            f"path={route}",
            f"path={route} {one_type} {other_type}",
            f"one={parse.lemmas[head]}",
            f"one={parse.lemmas[head]} {route}",
            f"other={parse.lemmas[other_head]}",
            f"before={parse.lowers[other[0] - 1]} {other_type}",
            *(f"between={lemma}" for lemma in parse.lemmas[left[1] : right[0]] if gap <= 8),
        ]


@cache
def _stance_feature(stance: Stance) -> str:
    return f"stance={stance}"


def places_of(analysis: Analysis, head: int) -> list[str]:
    """AutoSlog's patterns for a phrase, each a predicate and the phrase's relation to it: "kidnap/object"."""
    found = (f"{clause.lemma}/{link.relation}" for clause, link in analysis.governors.get(head, ()) if not link.loose)
    return list(dict.fromkeys(found))


def _row(token: int, sentence: Tokens) -> Tokens:
    return (token + 1, token + 2) if sentence[0] <= token < sentence[1] else _NOTHING


def _line_up(parse: Parse, token: int, steps: int = _LONGEST_PATH) -> list[int]:
    """The token and those above it, as far as a path can reach."""
    line = [token]
    while len(line) <= steps and parse.heads[line[-1]] != line[-1]:
        line.append(parse.heads[line[-1]])
    return line


def _ancestors(parse: Parse, token: int) -> list[str]:
    return [f"above={parse.lemmas[above]}" for above in _line_up(parse, token)[1:] if parse.pos[above] != "ADP"]


def path_between(parse: Parse, start: int, end: int) -> str:
    up, down = _line_up(parse, start), _line_up(parse, end)
    top = next((token for token in up if token in down), None)
    if top is None or up.index(top) + down.index(top) > _LONGEST_PATH:
        return "far"
    steps = [
        [parse.lowers[t] if parse.pos[t] == "ADP" else parse.deps[t] for t in line[: line.index(top)]]
        for line in (up, down)
    ]
    return f"{'<'.join(steps[0])}^{'>'.join(steps[1][::-1])}"

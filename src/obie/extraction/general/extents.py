"""The words that may head a referring phrase, and the options for where each phrase begins and ends."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from obie.domain.network import Rows
from obie.extraction.general.choices import Choices, Codes, bucket, codes
from obie.language.clauses import dependents
from obie.language.parse import Parse

Head = tuple[int, bool]
"""A token, and whether the phrase is the whole list that it opens: "[[Ann] and Sam]"."""
_NOMINAL = ("nsubj", "nsubjpass", "dobj", "pobj", "attr", "appos", "poss", "dative")
_REACH = {-1: 14, 1: 45}  # tokens
_NEVER_AT_EDGE = {-1: ("PUNCT", "CCONJ", "PART", "AUX", "SCONJ"), 1: ("CCONJ", "DET", "SCONJ")}
_ENCLOSING = ('"', ")", "'", "]", "%", "$")


def possible_heads(parse: Parse) -> list[Head]:
    heads: list[Head] = []
    for token, (pos, dep) in enumerate(zip(parse.pos, parse.deps, strict=True)):
        is_nominal = pos in ("NOUN", "PROPN", "PRON") or (pos in ("NUM", "DET", "ADJ", "X") and dep in _NOMINAL)
        is_function = parse.tags[token] in ("WDT", "WP", "WP$", "EX") or not any(map(str.isalnum, parse.words[token]))
        if (is_nominal or parse.lowers[token] in ("here", "there")) and not is_function:
            heads.append((token, False))
            if dep != "conj" and dependents(parse, token, "conj"):
                heads.append((token, True))
    return heads


class Tree:
    """A parse as arrays. Each has one more item, which stands for what lies beyond either end."""

    def __init__(self, parse: Parse) -> None:
        self.parse = parse
        self.lowers, self.lemmas, self.tags, self.deps = (
            codes([*column, ""]) for column in (parse.lowers, parse.lemmas, parse.tags, parse.deps)
        )
        self.heads = np.array([*parse.heads, len(parse)])
        self.sentences = np.searchsorted(parse.sentence_starts, np.arange(len(parse) + 1), side="right") - 1
        self.sentences[-1] = -1

    def where(self, column: Sequence[str], values: Sequence[str]) -> NDArray[np.bool_]:
        return np.array([*map(frozenset(values).__contains__, column), False])

    def branch(self, heads: Rows, tokens: Rows) -> Rows:
        """The child of the head that each token lies under; the head for itself; -1 for a token outside it."""
        branches, steps = np.where(tokens == heads, heads, -1), tokens
        for _ in range(20):
            above = self.heads[steps]
            branches = np.where((branches < 0) & (above == heads), steps, branches)
            if (above == steps).all():
                break
            steps = above
        return branches

    @cached_property
    def capitals(self) -> NDArray[np.bool_]:
        return np.array([*(word[0].isupper() for word in self.parse.words), False])

    def counts(self, *words: str) -> Rows:
        """How many of the tokens before each are one of the words or tags."""
        is_one = self.where(self.parse.words, words) | self.where(self.parse.tags, words)
        return np.concatenate([[0], np.cumsum(is_one)])


def edge_choices(tree: Tree, table: NDArray[np.int8], heads: Sequence[Head], side: int) -> Choices:
    """For each head, the tokens that may be its phrase's first (side -1) or last (side 1)."""
    parse, (tokens, are_lists) = tree.parse, np.array(heads, np.intp).T
    grid = np.clip(tokens[:, None] + side * np.arange(_REACH[side]), -1, len(parse))
    is_edge = ~tree.where(parse.pos, _NEVER_AT_EDGE[side]) & ~tree.where(parse.words, (",", "."))
    is_edge |= tree.where(parse.words, _ENCLOSING)
    is_edge[:-1] &= tree.deps[:-1] != codes(["compound"]) if side > 0 else True
    is_option = is_edge[grid] & (tree.sentences[grid] == tree.sentences[tokens, None])
    is_option[:, 0] = True
    is_option[tree.where(parse.tags, ("PRP", "PRP$"))[tokens] & (are_lists == 0), 1:] = False
    choosers = np.nonzero(is_option)[0]
    head, edge, is_list = tokens[choosers], grid[is_option], are_lists[choosers]
    beyond, beside = edge + side, head + side

    def relation(branches: Rows) -> Codes:
        return np.where(branches == head, 1, np.where(branches < 0, 0, tree.deps[branches])).astype(np.uint32)

    inner, outer = tree.branch(head, edge), tree.branch(head, beyond)
    within, after, is_whole, length = relation(inner), relation(outer), inner != outer, bucket(edge - head)
    low, high = np.minimum(head, edge), np.maximum(head, edge) + 1
    commas, verbs, conjunctions, quotes, opened, closed = (
        np.minimum((counts := tree.counts(*words))[high] - counts[low], 3)
        for words in ([","], ["VBD", "VBZ", "VBP", "MD"], ["CC"], ['"'], ["("], [")"])
    )
    is_governed = (low <= tree.heads[head]) & (tree.heads[head] < high) & (tree.heads[head] != head)
    features = [
        (within, after, is_whole, is_list),
        (within, is_whole, tree.lowers[beyond]),
        (within, tree.lowers[inner], is_whole),
        (after, tree.lowers[outer], is_whole),
        (within, tree.tags[head], tree.tags[beyond]),
        (after, tree.tags[head], is_whole),
        (length, within == 0, is_whole),
        (tree.tags[edge], tree.tags[beyond], within == 0),
        (tree.tags[edge], tree.tags[beyond], tree.tags[np.clip(beyond + side, -1, len(parse))]),
        (tree.deps[edge], tree.deps[beyond]),
        (tree.lowers[edge], within == 0),
        (tree.lowers[beyond], edge == head),
        (tree.lowers[beside], edge == head, within == 0),
        (tree.lemmas[head], tree.lowers[beside], edge == head),
        (tree.deps[head], within == 0, is_governed, tree.tags[beyond]),
        (tree.capitals[head], tree.capitals[edge], tree.capitals[beyond], np.minimum(length, 3)),
        (commas, verbs, within == 0),
        (conjunctions, is_list, within),
        (quotes % 2, opened == closed),
        (tree.sentences[beyond] != tree.sentences[head], within == 0),
    ]
    views = [head, edge, np.where(beyond < len(parse), beyond, -1)]
    return Choices.of(choosers, edge, table, views, features)

"""A parsed stretch of text, as plain lists with one item for each token."""

from __future__ import annotations

import json
import zlib
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import pairwise

Tokens = tuple[int, int]
"""A run of tokens: the first, and the one after the last."""


@dataclass(frozen=True)
class Parse:
    words: list[str]  # with their case restored; white space makes no token
    starts: list[int]  # offsets into the document's original text
    ends: list[int]
    lemmas: list[str]  # in lower case
    pos: list[str]  # Universal Dependencies parts of speech
    tags: list[str]  # Penn Treebank tags
    deps: list[str]  # ClearNLP dependency labels
    heads: list[int]  # a sentence's root is its own head
    sentence_starts: list[int]
    names: list[tuple[int, int, str]]  # the parser's named entities: tokens and OntoNotes label

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def lowers(self) -> list[str]:
        return [word.lower() for word in self.words]

    @cached_property
    def sentences(self) -> list[Tokens]:
        return list(pairwise([*self.sentence_starts, len(self)]))

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.words]
        for token, head in enumerate(self.heads):
            if head != token:
                children[head].append(token)
        return children

    @cached_property
    def name_labels(self) -> list[str]:
        """For each token, the label of the named entity that it is in, or an empty string."""
        labels = [""] * len(self)
        for first, stop, label in self.names:
            labels[first:stop] = [label] * (stop - first)
        return labels

    @cached_property
    def name_runs(self) -> dict[int, Tokens]:
        """For each token in a named entity, all of that entity."""
        return {token: (first, stop) for first, stop, _ in self.names for token in range(first, stop)}

    def term(self, tokens: Tokens) -> str:
        return " ".join(self.lowers[tokens[0] : tokens[1]])

    def sentence_of(self, token: int) -> int:
        return bisect_right(self.sentence_starts, token) - 1

    def head_of(self, tokens: Tokens) -> int:
        """The last word of the run that depends on nothing else in it."""
        first, stop = tokens
        if stop - first == 1:
            return first
        if tokens not in self._heads_of:
            self._heads_of[tokens] = self._head_of(first, stop)
        return self._heads_of[tokens]

    @cached_property
    def _heads_of(self) -> dict[Tokens, int]:
        return {}

    def _head_of(self, first: int, stop: int) -> int:
        roots = [t for t in range(first, stop) if self.heads[t] == t or not first <= self.heads[t] < stop]
        return max(roots, key=lambda t: (self.pos[t] not in ("PUNCT", "PART", "ADP"), t))

    def tokens_at(self, start: int, end: int) -> Tokens | None:
        """The tokens that the characters from start to end touch."""
        first, stop = bisect_right(self.ends, start), bisect_left(self.starts, end)
        return (first, stop) if first < stop else None

    def to_bytes(self) -> bytes:
        return zlib.compress(json.dumps([getattr(self, field.name) for field in fields(self)]).encode())

    @classmethod
    def from_bytes(cls, content: bytes) -> Parse:
        columns = json.loads(zlib.decompress(content))
        columns[-1] = [tuple(name) for name in columns[-1]]
        return cls(*columns)

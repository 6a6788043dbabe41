"""The features of every token of a section. Words and tags recur, so their codes are remembered."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from obie.language.parse import Parse

Code = Callable[[str], int]
_STEPS = (-2, -1, 1, 2)
_REMEMBERED = 1 << 16


@lru_cache(maxsize=_REMEMBERED)
def shape_of(word: str) -> str:
    return re.sub(
        r"(.)\1\1+",
        r"\1\1",
        "".join("X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word),
    )


def token_features(parse: Parse, code: Code) -> tuple[NDArray[np.int32], NDArray[np.uint32], NDArray[np.int64]]:
    """The views, hashes and bounds of `Inputs`."""
    count, (of_word, of_lemma, of_tags, of_link, of_syntax) = len(parse), _coders(code)
    tokens, heads = np.arange(count), np.array(parse.heads)
    sentences = np.searchsorted(parse.sentence_starts, tokens, side="right")
    near = np.clip(tokens[:, None] + _STEPS, 0, count - 1)
    is_near = (sentences[near] == sentences[:, None]) & (near - tokens[:, None] == _STEPS)

    def columns(coder: Callable[..., tuple[int, ...]], *given: Collection[str]) -> NDArray[np.uint32]:
        return np.fromiter(chain.from_iterable(map(coder, *given)), np.uint32).reshape(len(given[0]), -1)

    words, lemmas = columns(of_word, parse.words), columns(of_lemma, parse.lemmas)
    syntax = columns(of_syntax, parse.tags, parse.deps, parse.name_labels)
    as_head = columns(of_link, parse.deps, [parse.lemmas[head] for head in parse.heads])[:, :1]
    own = np.hstack([words[:, :1], lemmas[:, :1], words[:, 1:], syntax[:, :2], as_head, syntax[:, 2:]])
    as_child, is_child = columns(of_link, parse.deps, parse.lemmas)[:, 1], heads != tokens
    numbers: dict[str, int] = {}
    tags, steps = np.array([numbers.setdefault(tag, len(numbers)) for tag in parse.tags]), np.arange(len(_STEPS))
    pairs, which = np.unique(tags[near] * len(numbers) + tags[:, None], return_inverse=True)
    paired = columns(of_tags, *(np.array(list(numbers), object)[own] for own in divmod(pairs, len(numbers))))
    around = np.stack([lemmas[near, 1 + steps], paired[which, steps]], axis=2)
    hashes = np.concatenate([own.ravel(), as_child[is_child], around[is_near].ravel()])
    owners = np.concatenate([tokens.repeat(own.shape[1]), heads[is_child], tokens.repeat(2 * is_near.sum(axis=1))])
    rows = np.column_stack([tokens + 1, np.where(is_near, near + 1, 0)[:, 1:3]]).astype(np.int32)
    bounds = np.concatenate([[0], np.cumsum(np.bincount(owners))])
    return np.stack([rows, rows + 1], axis=2), hashes[np.argsort(owners, kind="stable")], bounds


@lru_cache
def _coders(code: Code) -> list[Callable[..., tuple[int, ...]]]:
    def of_word(written: str) -> tuple[int, ...]:
        word = written.lower()
        parts = f"suffix={word[-3:]}", f"ending={word[-4:]}", f"prefix={word[:4]}"
        return tuple(map(code, (f"word={word}", *parts, f"shape={shape_of(written)}")))

    def of_lemma(lemma: str) -> tuple[int, ...]:
        return tuple(code(f"{name}={lemma}") for name in ("lemma", *_STEPS))

    def of_tags(other: str, tag: str) -> tuple[int, ...]:
        return tuple(code(f"{step} tags={other} {tag}") for step in _STEPS)

    def of_link(dep: str, lemma: str) -> tuple[int, ...]:
        return code(f"head={dep} {lemma}"), code(f"child={dep} {lemma}")

    def of_syntax(tag: str, dep: str, name: str) -> tuple[int, ...]:
        return code(f"tag={tag}"), code(f"dep={dep}"), code(f"name={name}")

    return [lru_cache(_REMEMBERED)(coder) for coder in (of_word, of_lemma, of_tags, of_link, of_syntax)]

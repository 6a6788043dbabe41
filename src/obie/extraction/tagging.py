"""The span model's notation: each token begins, continues, ends or is the whole of a span of some label."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from obie.domain.network import Floats, Rows
from obie.language.parse import Parse, Tokens

_BEGINS, _CONTINUES, _ENDS, _WHOLE = range(4)
_FAINTEST = 0.02
_LONGEST = 30


def tag_count(labels: int) -> int:
    """For so many labels, nothing included."""
    return 1 + 4 * (labels - 1)


def tags_of(spans: Iterable[tuple[Tokens, int]], length: int) -> NDArray[np.intp]:
    """Of spans that overlap, the shortest is tagged."""
    tags = np.zeros(length, np.intp)
    for (first, stop), label in sorted(spans, key=lambda item: (item[0][1] - item[0][0], item)):
        if not tags[first:stop].any():
            parts = [_WHOLE] if stop - first == 1 else [_BEGINS, *[_CONTINUES] * (stop - first - 2), _ENDS]
            tags[first:stop] = tag_count(label) + np.array(parts)
    return tags


def tagged_spans(parse: Parse, probabilities: Floats, scope: Rows | None = None) -> dict[Tokens, Floats]:
    """Every span that the tags make at all likely, with a score for each label: that of its weakest token.

    `scope` gives the token of each row, where some have none.
    """
    by_label = np.zeros((len(parse), probabilities.shape[1] - 1), np.float32)
    by_label[slice(None) if scope is None else scope] = probabilities[:, 1:]
    by_label = by_label.reshape(len(parse), -1, 4)
    likely = by_label.sum(axis=1)
    found = {(t, t + 1): by_label[t, :, _WHOLE] for t in np.flatnonzero(likely[:, _WHOLE] > _FAINTEST).tolist()}
    for first in np.flatnonzero(likely[:, _BEGINS] > _FAINTEST).tolist():
        weakest = by_label[first, :, _BEGINS]
        for last in range(first + 1, min(first + _LONGEST, parse.sentences[parse.sentence_of(first)][1])):
            if likely[last, _ENDS] > _FAINTEST:
                found[first, last + 1] = np.minimum(weakest, by_label[last, :, _ENDS])
            if likely[last, _CONTINUES] <= _FAINTEST:
                break
            weakest = np.minimum(weakest, by_label[last, :, _CONTINUES])
    return found

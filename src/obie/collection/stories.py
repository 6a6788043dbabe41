"""Which documents are copies of one another, and which tell the same story in other words."""

from __future__ import annotations

import math
import re
import zlib
from collections import defaultdict
from datetime import date
from functools import lru_cache
from heapq import nlargest, nsmallest
from typing import Any

from obie.annotations import Document
from obie.collection.forms import COPY, STORY, Context, Portrait, code
from obie.collection.portraits import content_words, rarity

_RUN, _SAMPLE, _COPY_HANDLES = 4, 64, 6
_COPIED = 0.7  # of the shorter one's runs of words
_OPENING = 3000  # characters
_KEYWORDS, _STORY_HANDLES = 25, 6
_SHARED = 0.3
_LONGEST_STORY = 14  # days between two reports


def copy_portrait(document: Document, names: Context) -> Portrait:
    """A sample of its runs of words, drawn so that two texts draw the same runs."""
    words = re.findall(r"\w+", document.text.lower())
    runs = {zlib.crc32(" ".join(words[n : n + _RUN]).encode()) for n in range(max(len(words) - _RUN + 1, 1))}
    sample = nsmallest(_SAMPLE, runs)
    return Portrait(
        COPY, (COPY,), [sample, sorted(names)], frozenset(code(COPY, run) for run in sample[:_COPY_HANDLES])
    )


def copy_likeness(first: list[Any], second: list[Any]) -> float:
    """An editor may cut a wire story short, and give it another headline. A form filled in anew has other names."""
    (one, our_names), (other, their_names) = first, second
    if len(set(our_names).intersection(their_names)) < _COPIED * min(len(our_names), len(their_names)):
        return 0
    bound = min((sample[-1] for sample in (one, other) if len(sample) == _SAMPLE), default=1 << 32)
    ours, theirs = ({run for run in sample if run <= bound} for sample in (one, other))
    fewer, more = sorted((len(ours), len(theirs)))
    share = len(ours & theirs) / max(fewer, more / 3)
    return share if share >= _COPIED else 0


def story_portrait(document: Document, day: str | None, names: Context) -> Portrait:
    """Its names, and the words that it uses most for their rarity."""
    weights: dict[str, float] = defaultdict(float)
    for word in content_words(document.text[:_OPENING]):
        weights[word[:6]] += math.log(rarity(word) / 100)
    keywords = nlargest(_KEYWORDS, weights, key=weights.__getitem__)
    handles = frozenset(code(STORY, word) for word in keywords[:_STORY_HANDLES])
    return Portrait(STORY, (STORY,), [ordinal(day), keywords, sorted(names)], handles)


def story_likeness(one: list[Any], other: list[Any]) -> float:
    if (one[0] and other[0] and abs(one[0] - other[0]) > _LONGEST_STORY) or not (names := _cosine(one[2], other[2])):
        return 0
    share = (2 * _cosine(one[1], other[1]) + names) / 3
    return share if share >= _SHARED else 0


def _cosine(one: list[str], other: list[str]) -> float:
    return len(set(one).intersection(other)) / max(math.sqrt(len(one) * len(other)), 1)


@lru_cache(maxsize=1 << 14)
def ordinal(day: str | None) -> int:
    """The number of a day, or 0 for none, a month or a year."""
    try:
        return date.fromisoformat(day or "").toordinal()
    except ValueError:
        return 0

"""Which documents are copies of one another, and which tell the same story in other words."""

from __future__ import annotations

import re
import zlib
from collections import Counter
from datetime import date
from heapq import nsmallest
from typing import Any

from obie.annotations import Document
from obie.collection.forms import COPY, STORY, Sketch, code
from obie.collection.sketches import content_words

_RUN, _SAMPLE, _COPY_HANDLES = 4, 64, 6
_COPIED = 0.7  # of the shorter one's runs of words
_OPENING = 3000  # characters
_KEYWORDS, _STORY_HANDLES = 25, 6
_SHARED = 0.2
_LONGEST_STORY = 14  # days between two reports


def copy_sketch(document: Document) -> Sketch:
    """A sample of its runs of words, drawn so that two texts draw the same runs."""
    words = re.findall(r"\w+", document.text.lower())
    runs = {zlib.crc32(" ".join(words[n : n + _RUN]).encode()) for n in range(max(len(words) - _RUN + 1, 1))}
    sample = nsmallest(_SAMPLE, runs)
    return Sketch(COPY, (COPY,), sample, frozenset(code(COPY, run) for run in sample[:_COPY_HANDLES]))


def copy_likeness(one: list[int], other: list[int]) -> float:
    """An editor may cut a wire story short, and give it another headline."""
    bound = min((sample[-1] for sample in (one, other) if len(sample) == _SAMPLE), default=1 << 32)
    ours, theirs = ({run for run in sample if run <= bound} for sample in (one, other))
    fewer, more = sorted((len(ours), len(theirs)))
    share = len(ours & theirs) / max(fewer, more / 3)
    return share if share >= _COPIED else 0


def story_sketch(document: Document, day: str | None) -> Sketch:
    counts = Counter(word[:6] for word in content_words(document.text[:_OPENING]))
    keywords = [word for word, _ in counts.most_common(_KEYWORDS)]
    handles = frozenset(code(STORY, word) for word in keywords[:_STORY_HANDLES])
    return Sketch(STORY, (STORY,), [ordinal(day), keywords], handles)


def story_likeness(one: list[Any], other: list[Any]) -> float:
    if one[0] and other[0] and abs(one[0] - other[0]) > _LONGEST_STORY:
        return 0
    shared = len(set(one[1]).intersection(other[1]))
    share = shared / max((len(one[1]) * len(other[1])) ** 0.5, 1)
    return share if share >= _SHARED and shared > 3 else 0


def ordinal(day: str | None) -> int:
    """The number of a day, or 0 for none, a month or a year."""
    try:
        return date.fromisoformat(day or "").toordinal()
    except ValueError:
        return 0

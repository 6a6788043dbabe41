"""Where a document turns to another story, as a news round-up does."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from obie.language.analysis import Analysis

_TURNING = re.compile(
    r"\W*(?:(?:and )?(?:now )?(?:in|to|on|turning to) (?:an? )?(?:other|another|separate|unrelated)(?: \w+)? "
    r"(?:news|incidents?|developments?|events?|attacks?|stor(?:y|ies)|cases?|matters?)|elsewhere|separately)\b"
)
_BULLET = re.compile(r"\s*(?:[-*•#]+|\d{1,2}[.)])\s")
_FEWEST_WORDS = 8  # A shorter paragraph may share no word with the story that it is part of.


def topic_starts(analysis: Analysis) -> Iterator[int]:
    """The offset of each sentence that opens another story: by saying so, as an item of a list, or by its words."""
    parse, text = analysis.parse, analysis.text
    paragraphs = [0]
    for first, stop in parse.sentences[1:]:
        line = text.rfind("\n", parse.ends[first - 1], parse.starts[first]) + 1
        if _TURNING.match(parse.term((first, min(first + 9, stop)))) or (line and _BULLET.match(text, line)):
            yield parse.starts[first]
        if text.count("\n", parse.ends[first - 1], parse.starts[first]) > 1:
            paragraphs.append(first)
    story: set[str] = set()
    for first, stop in pairwise([*paragraphs, len(parse)]):
        words = {parse.lemmas[t] for t in range(first, stop) if parse.pos[t] in ("NOUN", "PROPN", "VERB")} - {"say"}
        # It opens as news does, with something new and named, and no word looks back.
        looks_back = parse.lowers[first] in ("the", "this", "these", "he", "she", "they", "it", '"')
        is_named = any(pos == "PROPN" for pos in parse.pos[first:stop])
        if story and len(words) >= _FEWEST_WORDS and is_named and not looks_back and story.isdisjoint(words):
            yield parse.starts[first]
            story = set()
        story |= words

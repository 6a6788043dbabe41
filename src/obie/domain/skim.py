"""A judge of sentences. It reads bare words, so that what it passes over need not be parsed or encoded."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from obie.documents.sections import Stretch, paragraphs
from obie.domain.network import Floats, Inputs, Network, Scaler, logits_of, plain_code

WORD = re.compile(r"\w+")
_END = re.compile(r"(?<!\b[A-Za-z])(?<!\b[A-Z][a-z])(?<!\b[A-Z][a-z]{2})[.!?]+[\"”’')]*\s+")
_STEM = 5  # letters


@dataclass(frozen=True, slots=True)
class Skim:
    encoder: str
    networks: tuple[Network, ...] = ()  # With none, every sentence is read.
    threshold: float = 0

    def odds(self, text: str, sentences: Sequence[Stretch]) -> Floats:
        """The log odds that each sentence holds a fact."""
        logits = logits_of(self.networks, sentence_inputs(text, sentences))
        return logits[:, 1] - logits[:, 0]


@dataclass(frozen=True, slots=True)
class Triage:
    skim: Skim  # Its encoder reads the sentences that it passes over.
    imitation: Scaler  # from that encoder's vectors to the default one's standard scores


def rough_sentences(text: str) -> list[list[Stretch]]:
    """Those of each paragraph, by punctuation alone. Where a stop may be an abbreviation's, the sentence goes on."""
    cuts = ([start, *(end.end() for end in _END.finditer(text, start, stop)), stop] for start, stop in paragraphs(text))
    return [[(start, end) for start, end in pairwise(own) if start < end] for own in cuts]


def sentence_inputs(text: str, sentences: Sequence[Stretch]) -> Inputs:
    features = []
    for number, (start, end) in enumerate(sentences):
        words = WORD.findall(text[start:end].lower())
        stems = [word[:_STEM] for word in words]
        place = f"number={min(number, 32).bit_length()}", f"length={len(words).bit_length()}"
        features.append([*place, *dict.fromkeys([*words, *stems, *map(" ".join, pairwise(stems))])])
    return Inputs.of(np.zeros((1, 1), np.int8), [[(0, 1)]] * len(features), features, plain_code)

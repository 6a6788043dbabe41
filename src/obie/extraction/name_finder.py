"""A general span model for names, which ships in the package. It gives a new domain its first candidates."""

from __future__ import annotations

from functools import cache
from pathlib import Path

import numpy as np

from obie.domain.learned import MENTION, Learned
from obie.domain.network import Floats, log_probabilities
from obie.domain.saving import load
from obie.extraction.features import Features, make_table
from obie.extraction.names import find_names
from obie.extraction.tagging import tagged_spans
from obie.language.analysis import Analysis
from obie.language.models import DEFAULT_ENCODER
from obie.language.parse import Tokens

FILE = Path(__file__).with_suffix(".npz")
NAME_KINDS = ("person", "organisation", "place", "other", "time", "number")


def likely_names(analysis: Analysis, encoder: str) -> dict[Tokens, Floats]:
    """Each span that may be a name, with a score for each kind."""
    if encoder != DEFAULT_ENCODER:  # The finder can read no other's vectors, so the parser's names stand in.
        kinds = 0.8 * np.eye(len(NAME_KINDS), dtype=np.float32)
        return {name.tokens: kinds[NAME_KINDS.index(name.kind or "other")] for name in find_names(analysis.parse)}
    finder = _finder()
    assert finder.scaler
    tokens = Features(analysis, make_table(analysis, finder.scaler)).tokens()
    return tagged_spans(analysis.parse, np.exp(log_probabilities(finder.taggers[MENTION], tokens)))


@cache
def _finder() -> Learned:
    return load(FILE.read_bytes(), Learned)

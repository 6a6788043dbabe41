"""A general span model for names, which ships in the package. It gives a new domain its first candidates."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from obie.domain.learned import MENTION, Learned
from obie.domain.network import Floats, log_probabilities
from obie.domain.saving import load
from obie.extraction.features import Features, make_table
from obie.extraction.names import Name, find_names, named
from obie.extraction.tagging import tagged_spans
from obie.language.analysis import Analysis
from obie.language.models import DEFAULT_ENCODER, SMALL_ENCODER
from obie.language.parse import Parse, Tokens

FILES = {
    DEFAULT_ENCODER: Path(__file__).with_suffix(".npz"),
    SMALL_ENCODER: Path(__file__).with_name("name_finder_small.npz"),
}
NAME_KINDS = ("person", "organisation", "place", "other", "time", "number")
_LIKELY = 0.3


def likely_names(analysis: Analysis) -> dict[Tokens, Floats]:
    """Each span that may be a name, with a score for each kind."""
    if analysis.encoder not in FILES:  # No finder can read its vectors, so the parser's names stand in.
        kinds = 0.8 * np.eye(len(NAME_KINDS), dtype=np.float32)
        return {
            name.tokens: kinds[NAME_KINDS.index(name.kind if name.kind in NAME_KINDS else "other")]
            for name in find_names(analysis.parse)
        }
    finder = _finder(analysis.encoder)
    assert finder.scaler
    tokens = Features(analysis, make_table(analysis, finder.scaler)).tokens()
    return tagged_spans(analysis.parse, np.exp(log_probabilities(finder.taggers[MENTION], tokens)))


def settled_names(parse: Parse, likely: Mapping[Tokens, Floats]) -> list[Name]:
    """The likeliest names that do not overlap, and then those that only the parser sees."""
    taken: set[int] = set()
    chosen = []
    for tokens in sorted(likely, key=lambda tokens: -likely[tokens].sum()):
        if likely[tokens].sum() > _LIKELY and taken.isdisjoint(range(*tokens)):
            taken.update(range(*tokens))
            chosen.append(tokens)
    # A name keeps its kind through a document, so its places vote.
    votes = defaultdict(list)
    for tokens in chosen:
        votes[parse.term(tokens)].append(likely[tokens])
    usual = {term: np.mean(scores, axis=0) for term, scores in votes.items()}
    names = []
    for tokens in chosen:
        scores, last = (likely[tokens] + usual[parse.term(tokens)]) / 2, tokens[1] - 1
        kind = NAME_KINDS[int(scores.argmax())]
        is_adjective = parse.name_labels[last] in ("NORP", "LANGUAGE") and (kind != "person" or tokens[0] == last)
        is_capitalised = any(word != word.lower() for word in parse.words[slice(*tokens)])
        if kind in NAME_KINDS[:4] and is_capitalised and not (is_adjective and kind != "organisation"):
            confidence = float(scores.max() / scores.sum() * min(0.95, 0.45 + scores.sum() / 2))
            names.append(named(parse, tokens, None if kind == "other" else kind, confidence, taken))
    others = (name for name in find_names(parse) if taken.isdisjoint(range(*name.tokens)))
    names += (Name(name.tokens, None, _LIKELY) for name in others)
    return sorted(names, key=lambda name: name.tokens)


@cache
def _finder(encoder: str) -> Learned:
    return load(FILES[encoder].read_bytes(), Learned)

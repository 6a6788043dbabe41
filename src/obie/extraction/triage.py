"""The default encoder reads only the sentences that may hold a fact. The small one, in its guise, reads the rest."""

from __future__ import annotations

import numpy as np

from obie.domain.learned import Domain
from obie.language.analysis import Analysis
from obie.language.encoder import Vectors, load_encoder


def vectors_for(analysis: Analysis, domain: Domain) -> Vectors:
    """Judges have learned from the default encoder's own vectors, about facts that the triage does not know."""
    triage, scaler, parse = domain.learned.triage, domain.learned.scaler, analysis.parse
    if not triage or not scaler or domain.taught.judges:
        return analysis.vectors()
    stretches = [(parse.starts[first], parse.ends[stop - 1]) for first, stop in parse.sentences]
    matters = triage.skim.odds(analysis.text, stretches) >= triage.skim.threshold
    is_close = np.repeat(matters, [stop - first for first, stop in parse.sentences])
    vectors = np.empty((len(parse), len(scaler.mean)), np.float16)
    vectors[is_close] = load_encoder(analysis.encoder).encode(parse, only=matters)
    scores = triage.imitation.standardise(load_encoder(triage.skim.encoder).encode(parse, only=~matters))
    vectors[~is_close] = scores * scaler.spread + scaler.mean
    return vectors

"""The committee that decides every kind of candidate: mentions, triggers, roles, relations and slot fillers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax, logsumexp, softmax

from obie.domain.network import Floats, Inputs, Network, logits_by_network, plain_code
from obie.domain.veiling import MARK, veiled

NOTHING = ""
"""Every committee's first label."""
JUDGE, ELSEWHERE, PATTERN = "encoder", "rest of the document", "patterns"
_STRONGEST_VOTE = 9
_PRIOR_COUNT = 2
_DOUBT = 3  # examples
END_TO_END = 0.7
"""F1, and so the best threshold, is about so much lower for links between found spans than between labelled ones."""
WELL_TAUGHT = 10
"""With so many examples of a label, a committee has as much say as the lexicon and the ontology's own guesses."""
Terms = Mapping[str, bool]
"""True for each term, and False for other words that a term opens with."""


def with_openings(terms: Iterable[str]) -> Terms:
    whole = dict.fromkeys(terms, True)
    return {term[:at]: False for term in whole for at, letter in enumerate(term) if letter == " "} | whole


@dataclass(frozen=True, slots=True)
class Candidates:
    inputs: Inputs
    groups: NDArray[np.intp]  # Candidates of one group, such as a term's places in a document, support each other.
    possible: NDArray[np.bool_]  # [candidates, labels]: what the ontology allows
    cues: Mapping[str, Sequence[tuple[int, str]]] = field(default_factory=dict)  # by member: a candidate and its cue
    hints: Mapping[str, Floats] = field(default_factory=dict)  # by member: log odds from an earlier model


@dataclass(frozen=True)
class Tally:
    """How often each cue, such as a term or a pattern, had each label."""

    cues: tuple[str, ...]
    counts: Floats  # [cues, labels]

    @cached_property
    def rows(self) -> dict[str, int]:
        return {cue: row for row, cue in enumerate(self.cues)}

    @cached_property
    def fruitful(self) -> Terms:
        """The cues that were ever anything."""
        return with_openings(self.cues[row] for row in np.flatnonzero(self.counts[:, 1:].any(axis=1)))

    def of(self, cues: Sequence[str]) -> Floats:
        if self.cues and self.cues[0].startswith(MARK):  # It came in a pack.
            cues = [cue if cue in self.rows else veiled(cue) for cue in cues]
        rows = np.array([self.rows.get(cue, -1) for cue in cues], np.intp)
        counts = np.zeros((len(rows), self.counts.shape[1]), np.float32)
        counts[rows >= 0] = self.counts[rows[rows >= 0]]
        return counts


@dataclass(frozen=True, slots=True)
class Committee:
    labels: tuple[str, ...]
    examples: Floats  # how many it has seen of each label
    judges: tuple[Network, ...]
    tallies: Mapping[str, Tally]
    members: tuple[str, ...]
    weights: Floats  # [members, labels]
    bias: Floats
    threshold: float

    @property
    def well_taught(self) -> frozenset[str]:
        return frozenset(
            label for label, count in zip(self.labels, self.examples, strict=True) if label and count >= WELL_TAUGHT
        )

    def without(self, places: Sequence[str]) -> Committee:
        """The same, but blind to the given patterns."""
        if not places:
            return self
        codes, tally = [plain_code(f"place={place}") for place in places], self.tallies[PATTERN]
        judges = tuple(
            replace(j, embeddings=j.embeddings * ~np.isin(j.vocabulary, codes)[:, None]) for j in self.judges
        )
        muted = Tally(tally.cues, tally.counts * ~np.isin(tally.cues, places)[:, None])
        return replace(self, judges=judges, tallies={**self.tallies, PATTERN: muted})

    def votes(self, candidates: Candidates) -> dict[str, Floats]:
        counts = {member: self.tallies[member].of([cue for _, cue in cues]) for member, cues in candidates.cues.items()}
        # The members were weighed on one network's probabilities. A mean of logits would make rare labels rarer.
        each = log_softmax(logits_by_network(self.judges, candidates.inputs, sift=True), axis=2)
        return cast_votes(candidates, logsumexp(each, axis=0) - np.float32(np.log(len(each))), counts, self.examples)

    def decide(self, candidates: Candidates, votes: Mapping[str, Floats] | None = None) -> Floats:
        """The probability of each label for each candidate."""
        if not len(candidates.inputs):
            return np.zeros((0, len(self.labels)), np.float32)
        votes = votes or self.votes(candidates)
        logits = self.bias + sum(
            votes[member] * weights for member, weights in zip(self.members, self.weights, strict=True)
        )
        probabilities: Floats = softmax(np.where(candidates.possible, logits, -1e9), axis=1)
        if candidates.possible[:, 0].all():
            # A few examples leave nothing to hold out, so what they teach is doubted.
            probabilities *= self.examples / (self.examples + _DOUBT)
            probabilities[:, 0] = 1 - probabilities[:, 1:].sum(axis=1)
        return probabilities


def cast_votes(
    candidates: Candidates, judged: Floats, counts: Mapping[str, Floats], examples: Floats
) -> dict[str, Floats]:
    """Each member's log odds for each label against nothing. A member with no opinion votes 0."""
    floored = np.maximum(judged, -_STRONGEST_VOTE)
    votes = {JUDGE: floored - floored[:, :1], **candidates.hints}
    best = np.full((candidates.groups.max() + 1, judged.shape[1]), -np.inf, np.float32)
    np.maximum.at(best, candidates.groups, votes[JUDGE])
    votes[ELSEWHERE] = best[candidates.groups]
    prior = (examples + 1) / (examples + 1).sum()
    for member, cues in candidates.cues.items():
        lift = np.log1p(counts[member] / (_PRIOR_COUNT * prior))
        strongest = np.full_like(judged, -np.inf)
        np.maximum.at(strongest, np.array([row for row, _ in cues], np.intp), lift - lift[:, :1])
        votes[member] = np.where(np.isfinite(strongest), strongest, 0)
    return votes

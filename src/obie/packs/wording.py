"""Takes the documents' wording out of what was learned, without changing what it finds."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from obie.domain.committee import Committee, Tally
from obie.domain.learned import Learned
from obie.domain.veiling import MARK, veiled
from obie.extraction.candidates import LONGEST_TERM, TERM


def without_wording(learned: Learned) -> Learned:
    """A committee has counted every run of words that it was shown. Laid end to end, those give back sentences."""
    return replace(learned, committees={task: _veiled(own) for task, own in learned.committees.items()})


def _veiled(committee: Committee) -> Committee:
    if TERM not in committee.tallies:
        return committee
    tally = committee.tallies[TERM]
    cues = list(_cues(tally))
    order = sorted(range(len(cues)), key=cues.__getitem__)  # The veiled come first, in an order that tells nothing.
    hidden = Tally(tuple(cues[row] for row in order), tally.counts[np.array(order, np.intp)])
    return replace(committee, tallies={**committee.tallies, TERM: hidden})


def _cues(tally: Tally) -> Iterator[str]:
    """Only a term that is searched for must be legible: a short one that was ever anything, or a recurring one."""
    for cue, counts in zip(tally.cues, tally.counts[:, 1:].max(axis=1, initial=0).tolist(), strict=True):
        is_sought = counts > (0 if cue.count(" ") < LONGEST_TERM else 1)
        yield cue if is_sought or cue.startswith(MARK) else veiled(cue)

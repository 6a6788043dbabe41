"""Learns which sentences may hold a fact, and how a cheaper encoder can stand in for a dearer one."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from obie.documents.labels import Labels
from obie.domain.learned import MENTION, TIME
from obie.domain.network import Inputs, Scaler
from obie.domain.skim import Skim, Triage, rough_sentences, sentence_inputs
from obie.language.analysis import Analysis
from obie.language.encoder import load_encoder
from obie.language.models import DEFAULT_ENCODER, SMALL_ENCODER, encoder_folder
from obie.language.threads import one_thread
from obie.learning.committees import fit_folds
from obie.learning.descent import Recipe
from obie.learning.lessons import Course
from obie.learning.projection import imitating_scaler
from obie.progress import Progress

_RECIPE = Recipe(units=16, embedding=16, epochs=6, embedding_rate=0.03, dropout=0.5, easy_share=1)
_FEWEST_SENTENCES = 200  # with facts. Fewer teach too little of how facts are worded.
_IMITATED_TOKENS = 20_000


@dataclass(frozen=True, slots=True)
class Aim:
    recall: float  # the share of facts whose sentences are to be chosen
    most: float  # the share of all the text that may be chosen, for skimming to be worth its errors


FAST, _TRIAGE = Aim(0.86, 0.85), Aim(0.9, 0.5)


def learn_triage(
    course: Course, documents: Iterable[Labels], tasks: Collection[str], progress: Progress
) -> Triage | None:
    analyses = [lesson.features.analysis for lesson in course.lessons]
    if analyses[0].encoder != DEFAULT_ENCODER:
        return None
    skim = learn_skim(documents, tasks, SMALL_ENCODER, _TRIAGE)
    if not skim.networks:
        return None
    encoder_folder(SMALL_ENCODER, progress)
    return Triage(skim, imitation(SMALL_ENCODER, analyses, course.scaler))


def learn_skim(documents: Iterable[Labels], tasks: Collection[str], encoder: str, aim: Aim) -> Skim:
    """Its threshold is set on sentences that each network did not learn from."""
    parts, counts, sizes = [], [], list[int]()
    for labels in (labels for labels in documents if labels.labelled is None):
        if sentences := list(chain.from_iterable(rough_sentences(labels.text))):
            parts.append((0, sentence_inputs(labels.text, sentences)))
            starts, own = [start for start, _ in sentences], np.zeros(len(sentences))
            for offset, weight in _facts(labels, tasks):
                own[np.searchsorted(starts, offset, side="right") - 1] += weight
            counts.append(own)
            sizes += (end - start for start, end in sentences)
    if not parts or np.count_nonzero(facts := np.concatenate(counts)) < _FEWEST_SENTENCES:
        return Skim(encoder)
    units = np.repeat(np.arange(len(counts)), list(map(len, counts)))
    inputs = Inputs.joined(parts[0][1].table, parts)
    networks, held_out = fit_folds(inputs, np.column_stack([facts == 0, facts > 0]), units, _RECIPE)
    odds = held_out[:, 1] - held_out[:, 0]
    order = np.argsort(-odds, kind="stable")
    threshold = float(odds[order[np.searchsorted(np.cumsum(facts[order]), aim.recall * facts.sum())]])
    is_worthwhile = len(networks) > 1 and np.dot(odds >= threshold, sizes) / sum(sizes) <= aim.most
    return Skim(encoder, networks, threshold) if is_worthwhile else Skim(encoder)


def imitation(encoder: str, analyses: Iterable[Analysis], scaler: Scaler) -> Scaler:
    """Lets classifiers that learned from the analyses' own vectors read that encoder's."""
    cheap, scores = [], []
    for analysis in analyses:
        cheap.append(load_encoder(encoder).encode(analysis.parse))
        scores.append(scaler.standardise(analysis.vectors()))
        if sum(map(len, cheap)) >= _IMITATED_TOKENS:
            break
    with one_thread():
        return imitating_scaler(np.concatenate(cheap, dtype=np.float32), np.concatenate(scores))


def _facts(labels: Labels, tasks: Collection[str]) -> Iterator[tuple[int, float]]:
    """Where each stands. A filler that is named in several places shares its weight among them."""
    ends = labels.ends()
    yield from ((mention.start, 1) for mention in labels.mentions or () if mention.type and MENTION in tasks)
    yield from ((time.start, 1) for time in labels.times or () if TIME in tasks)
    yield from ((event.trigger.start, 1) for event in labels.events or () if event.trigger)
    for relation in labels.relations or ():
        yield from _shared([mention.start for mention in ends[relation.object]])
    for names in chain.from_iterable((labels.fillers() or {}).values()):
        patterns = (r"\W+".join(map(re.escape, name.split())) for name in names if name.strip())
        yield from _shared([found.start() for own in patterns for found in re.finditer(own, labels.text, re.I)])


def _shared(offsets: Sequence[int]) -> Iterator[tuple[int, float]]:
    return ((offset, 1 / len(offsets)) for offset in offsets)

"""Learns the `fast` setting from what the default model finds, which stands in for labels."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from obie.annotations import Annotations, Span
from obie.documents.labels import Labels
from obie.domain.learned import FILLER, INCIDENT, MENTION, RELATION, TRIGGER
from obie.domain.network import Inputs, Scaler
from obie.domain.skim import Skim, rough_sentences, sentence_inputs
from obie.language.analysis import Analysis
from obie.language.encoder import load_encoder
from obie.language.models import SHALLOW_ENCODER
from obie.language.threads import one_thread
from obie.learning.committees import fit_folds
from obie.learning.descent import Recipe
from obie.learning.projection import imitating_scaler

_RECIPE = Recipe(units=16, embedding=16, epochs=6, embedding_rate=0.03, dropout=0.5, easy_share=1)
_RECALL = 0.86  # the share of facts whose sentences are to be read
_FEWEST_SENTENCES = 200  # with facts. Fewer teach too little of how facts are worded.
_IMITATED_TOKENS = 20_000
_WORTHWHILE = 0.85  # the most that may be read, of all the text, for skimming to be worth its errors


def as_labels(found: Annotations, tasks: Collection[str]) -> Labels:
    """The stated facts of the tasks that were taught. The other layers count as unlabelled."""

    def span(own: Span) -> dict[str, int]:
        return {"start": own.start, "end": own.end}

    events = [event for event in found.events if TRIGGER in tasks and not event.action]
    relations = [relation for relation in found.relations if RELATION in tasks and not relation.entailed]
    named = (mention for mention in found.mentions if mention.type and not {MENTION, RELATION}.isdisjoint(tasks))
    fillers = (argument.filler for event in events for argument in event.arguments)
    ends = (end for relation in relations for end in (relation.subject, relation.object))
    ids = {mention: str(number) for number, mention in enumerate(dict.fromkeys([*named, *fillers, *ends]))}
    layers = {
        "mentions": [{**span(mention.span), "id": id_, "type": mention.type} for mention, id_ in ids.items()],
        "partial": ["mentions"] * (MENTION not in tasks),
        "relations": [{"type": r.type, "subject": ids[r.subject], "object": ids[r.object]} for r in relations],
        "events": [
            {
                "type": event.type,
                "trigger": span(event.trigger),
                "realis": event.realis,
                "arguments": [{"role": argument.role, "filler": ids[argument.filler]} for argument in event.arguments],
            }
            for event in events
        ],
        "templates": [{"type": template.type, "slots": template.slots} for template in found.templates],
    }
    needs = {"relations": {RELATION}, "events": {TRIGGER}, "templates": {FILLER, INCIDENT}}
    layers = {name: layer for name, layer in layers.items() if name not in needs or not needs[name].isdisjoint(tasks)}
    return Labels.model_validate({"id": found.document.id, "text": found.document.text, **layers})


def learn_skim(documents: Iterable[Labels], tasks: Collection[str], encoder: str) -> Skim:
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
    threshold = float(odds[order[np.searchsorted(np.cumsum(facts[order]), _RECALL * facts.sum())]])
    is_worthwhile = len(networks) > 1 and np.dot(odds >= threshold, sizes) / sum(sizes) <= _WORTHWHILE
    return Skim(encoder, networks, threshold) if is_worthwhile else Skim(encoder)


def shallow_scaler(analyses: Iterable[Analysis], scaler: Scaler) -> Scaler:
    """Lets classifiers that learned from the small encoder read its lower layers alone."""
    lower, scores = [], []
    for analysis in analyses:
        lower.append(load_encoder(SHALLOW_ENCODER).encode(analysis.parse))
        scores.append(scaler.standardise(analysis.vectors()))
        if sum(map(len, lower)) >= _IMITATED_TOKENS:
            break
    with one_thread():
        return imitating_scaler(np.concatenate(lower, dtype=np.float32), np.concatenate(scores))


def _facts(labels: Labels, tasks: Collection[str]) -> Iterator[tuple[int, float]]:
    """Where each stands. A filler that is named in several places shares its weight among them."""
    ends = labels.ends()
    yield from ((mention.start, 1) for mention in labels.mentions or () if mention.type and MENTION in tasks)
    yield from ((event.trigger.start, 1) for event in labels.events or () if event.trigger)
    for relation in labels.relations or ():
        yield from _shared([mention.start for mention in ends[relation.object]])
    for names in chain.from_iterable((labels.fillers() or {}).values()):
        patterns = (r"\W+".join(map(re.escape, name.split())) for name in names if name.strip())
        yield from _shared([found.start() for own in patterns for found in re.finditer(own, labels.text, re.I)])


def _shared(offsets: Sequence[int]) -> Iterator[tuple[int, float]]:
    return ((offset, 1 / len(offsets)) for offset in offsets)

"""The pool: the part of the documents that seeds are tried on and questions are drawn from."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from obie.annotations import Document
from obie.domain.learned import FILLER, MENTION, RELATION, TRIGGER, Domain
from obie.domain.network import Floats, Scaler, unit
from obie.domain.sheet import Sheet, feature_code
from obie.extraction.candidates import Typed
from obie.extraction.chart import Chart
from obie.extraction.features import Features, make_table
from obie.extraction.filler_sheets import filler_sheet
from obie.extraction.general.reading import GeneralReading
from obie.extraction.mention_sheets import given_mentions, mention_sheet
from obie.extraction.name_finder import NAME_KINDS
from obie.extraction.pipeline import first_chart
from obie.extraction.relation_sheets import Read, read_pairs
from obie.extraction.sheets import Names
from obie.extraction.trigger_sheets import trigger_sheet
from obie.language.analysis import Analysis
from obie.learning.projection import principal_scaler
from obie.progress import Progress, tracked

Analyse = Callable[[Document], Iterable[Analysis]]
POOL_WORDS = 28_000  # Two cores read so many in about half a minute.
_DIMENSIONS = 256
_MOST_LABELS = 100  # In a larger ontology, only what has seeds or answers is taught, with its near relatives.


@dataclass(frozen=True)
class Pool:
    sections: tuple[tuple[str, int], ...]  # each one's document, and its number there
    first_rows: tuple[int, ...]
    table: NDArray[np.int8]
    scaler: Scaler
    profile: Floats  # [mention labels, kinds of name and then no name]
    labels: Mapping[str, tuple[str, ...]]  # by task
    sheets: Mapping[str, Sheet]
    glosses: Mapping[str, Floats]  # by task: for each label, the views of a made-up example
    triggers: tuple[tuple[Typed, ...], ...]  # in each section, by the lexicon and the rules
    read: tuple[tuple[Read, ...], ...]  # in each section, where relations are taught


def choose_documents(
    candidates: Sequence[Document], seeds: Iterable[str], answered: Iterable[Document]
) -> list[Document]:
    """Those that were answered about, then by turns the densest in seeds and the next in the given order."""
    stems = {seed.lower()[: max(len(seed) - 2, 5)] for seed in seeds}
    sizes = {document.id: len(document.text.split()) for document in candidates}

    def density(document: Document) -> float:
        lower = document.text.lower()
        return -sum(min(lower.count(stem), 2) for stem in stems) / (sizes[document.id] + 100)

    chosen, words = {}, 0
    for pair in zip(sorted(candidates, key=density), candidates, strict=True):
        for document in (document for document in pair if document.id not in chosen and words < POOL_WORDS):
            chosen[document.id], words = document, words + min(sizes[document.id], POOL_WORDS // 3)
    return sorted(
        ({document.id: document for document in answered} | chosen).values(), key=lambda document: document.id
    )


def teachable(domain: Domain, named: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """The labels of each task that labelled documents have not taught. `named` are those with answers."""
    ontology, entries = domain.ontology, [entry for entry in domain.lexicon.entries if entry.source == "seed"]
    terms = {*ontology.classes, *ontology.properties}
    if len(ontology.classes) > _MOST_LABELS:
        terms &= {*named, *(entry.meaning for entry in entries)}
        terms |= {parent for name in terms & ontology.classes.keys() for parent in ontology.classes[name].parents}
        terms |= {role for name in terms & ontology.classes.keys() for role in ontology.roles(name)}
    terms -= {name for name in terms & ontology.classes.keys() if ontology.is_read_by_form(name)}
    events = terms.intersection(ontology.events)
    labels = {
        MENTION: (terms & ontology.classes.keys()) - events
        | {entry.meaning for entry in entries if not entry.is_trigger},
        TRIGGER: events,
        FILLER: {role for event in events for role in ontology.roles(event)},
        RELATION: {name for name, term in ontology.relations.items() if name in terms and not term.datatype},
    }
    trained = {task for task, committee in domain.learned.committees.items() if committee.well_taught}
    return {task: tuple(sorted(names)) for task, names in labels.items() if names and task not in trained}


def prepare_pool(
    sections: Sequence[tuple[str, int, Analysis]],
    labels: Mapping[str, tuple[str, ...]],
    domain: Domain,
    analyse: Analyse,
    progress: Progress,
) -> Pool:
    """`domain` is what there is before teaching. `analyse` reads texts that are made up from the ontology's wording."""
    analyses = [replace(analysis, vectors=cache(analysis.vectors)) for *_, analysis in sections]
    with ThreadPoolExecutor(2) as threads:
        jobs = [threads.submit(analysis.vectors) for analysis in analyses]
        read = [
            (first_chart(general := GeneralReading(analyses[n], domain), domain), general.likely_names)
            for n, job in enumerate(tracked(jobs, "Reading", progress))
            if job.result().size
        ]
    scaler = principal_scaler(np.concatenate([a.vectors() for a in analyses]).astype(np.float32), _DIMENSIONS)
    tables = [make_table(analysis, scaler) for analysis in analyses]
    table, first_rows = np.concatenate(tables), np.cumsum([0, *map(len, tables)])[:-1].tolist()
    profile = _profile(read, labels.get(MENTION, ()), domain)
    parts = defaultdict(list)
    for number, (chart, names) in enumerate(tracked(read, "Finding candidates", progress)):
        features, place = Features(chart.analysis, tables[number], feature_code), (number, first_rows[number])
        if MENTION in labels:
            parts[MENTION].append((*place, mention_sheet(chart, features, names, labels[MENTION], profile)))
        if TRIGGER in labels:
            parts[TRIGGER].append((*place, trigger_sheet(chart, features, labels[TRIGGER])))
        if FILLER in labels:
            parts[FILLER].append((*place, filler_sheet(chart, features, names, labels[FILLER])))
    sheets = {task: Sheet.joined(table, own) for task, own in parts.items() if any(len(sheet) for *_, sheet in own)}
    glosses = {task: _glosses(labels[task], domain, analyse, scaler) for task in (MENTION, TRIGGER) if task in labels}
    triggers = tuple(
        tuple((tokens, found.type or "") for tokens, found in sorted(chart.triggers.items())) for chart, _ in read
    )
    pairs = tuple(read_pairs(chart) if RELATION in labels else () for chart, _ in read)
    places = tuple((id_, number) for id_, number, _ in sections)
    return Pool(places, tuple(first_rows), table, scaler, profile, labels, sheets, glosses, triggers, pairs)


def _profile(read: Sequence[tuple[Chart, Names]], labels: Sequence[str], domain: Domain) -> Floats:
    """How well each kind of name suits each label: by the ontology, and by what kind of name its seeds are."""
    found = defaultdict(list)
    for chart, names in read:
        for tokens, label in given_mentions(chart, names).items():
            found[label, chart.parse.term(tokens)].append(names.get(tokens, np.zeros(len(NAME_KINDS))))
    profile = np.zeros((len(labels), len(NAME_KINDS) + 1), np.float32)
    for row, label in enumerate(labels):
        kinds = domain.ontology.kinds(label).intersection(NAME_KINDS)
        usual = {"other": 0.15, **dict.fromkeys(kinds, 1.0)} if kinds else {"other": 0.55, "organisation": 0.3}
        seen = sum(
            (np.mean(scores, axis=0) for (owner, _), scores in found.items() if owner == label),
            np.zeros(len(NAME_KINDS)),
        )
        expected = np.array([usual.get(kind, 0.03 if kinds else 0.15) for kind in NAME_KINDS])
        profile[row] = [*((expected + 0.5 * seen) / (1 + 0.3 * seen.sum())), 0.1 if kinds else 0.4]
    return profile


def _glosses(labels: Sequence[str], domain: Domain, analyse: Analyse, scaler: Scaler) -> Floats:
    """A class's label, synonyms, seeds and definition stand in for an example of it."""
    glosses = []
    for term in map(domain.ontology.classes.__getitem__, labels):
        own = [entry for entry in domain.lexicon.entries if entry.meaning == term.name and entry.source != "label"]
        seeds = [entry.term for entry in own if entry.source == "seed"]
        seeds += sorted({*term.synonyms, *term.examples, *(entry.term for entry in own if entry.source != "seed")})
        gloss = f"{term.label.capitalize()} : {term.definition or ', '.join(seeds[:8]) or term.label}"
        analysis = next(iter(analyse(Document(term.name, gloss))))
        vectors, split = scaler.standardise(analysis.vectors()), max(analysis.parse.words.index(":"), 1)
        name, meaning = unit(vectors[:split].mean(axis=0)), unit(vectors[split:].mean(axis=0))
        glosses.append([unit(name + meaning), name, name, *[np.zeros_like(name)] * 3])
    return np.array(glosses, np.float32)

"""Labelled sections, with their labels put on tokens."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from obie.annotations import Document
from obie.documents.labels import EventLabel, Labels, MentionLabel, SpanLabel
from obie.domain.committee import with_openings
from obie.domain.learned import MENTION, PARTICIPANT, TIME, TRIGGER
from obie.domain.network import Scaler
from obie.extraction.candidates import Typed, known_terms
from obie.extraction.events import UNTYPED
from obie.extraction.features import Features, make_table, table_size
from obie.extraction.variants import name_words
from obie.language.analysis import Analysis
from obie.language.parse import Parse, Tokens
from obie.progress import Progress, tracked

Analyse = Callable[[Document], Iterable[Analysis]]
_SCALER_SAMPLE = 40  # sections
_FEW_SECTIONS = 12
_LAYERS = {MENTION: "mentions", TRIGGER: "events", PARTICIPANT: "events", TIME: "times"}


@dataclass(frozen=True)
class Lesson:
    labels: Labels
    features: Features
    first_row: int  # of its table, in the course's
    units: NDArray[np.intp]  # for each token: the section or sentence that is held out with it
    is_memorised: bool = False  # The encoder was tuned on it, so that it says nothing of how new text will fare.

    @property
    def parse(self) -> Parse:
        return self.features.analysis.parse

    @cached_property
    def seen(self) -> NDArray[np.bool_]:
        """Which tokens the labeller looked at."""
        seen = np.full(len(self.parse), self.labels.labelled is None)
        for tokens in filter(None, map(self.tokens, self.labels.labelled or ())):
            seen[slice(*tokens)] = True
        return seen

    def tokens(self, span: SpanLabel | None) -> Tokens | None:
        return self.parse.tokens_at(span.start, span.end) if span else None

    def is_complete(self, kind: str) -> bool:
        return self.labels.is_complete(_LAYERS[kind])

    def spans(self, kind: str) -> list[Typed]:
        labelled: Iterable[tuple[SpanLabel | None, str | None]]
        if kind == TRIGGER:
            labelled = ((event.trigger, event.type) for event in self.labels.events or ())
        elif kind == PARTICIPANT:
            return sorted({filler for _, _, _, filler in self.arguments})
        else:
            labelled = ((span, span.type) for span in getattr(self.labels, _LAYERS[kind]) or ())
        return sorted({(tokens, type_) for span, type_ in labelled if type_ and (tokens := self.tokens(span))})

    @cached_property
    def arguments(self) -> list[tuple[EventLabel, Tokens, str, Typed]]:
        """Each event with its trigger, a role and that role's filler. An entity stands for its nearest mention."""
        ends, found = self.labels.ends(), []
        for event in self.labels.events or ():
            for argument in event.arguments if (trigger := self.tokens(event.trigger)) else ():
                fillers = self.typed(ends[argument.filler])
                if fillers and trigger:
                    found.append((event, trigger, argument.role, min(fillers, key=lambda f: abs(f[0][0] - trigger[0]))))
        return found

    def typed(self, mentions: Iterable[MentionLabel]) -> list[Typed]:
        return [(tokens, mention.type or UNTYPED) for mention in mentions if (tokens := self.tokens(mention))]

    def places_of(self, names: Iterable[str]) -> list[Tokens]:
        """Wherever the text has one of the strings, whatever the case, punctuation and articles."""
        words, tokens, starts = self._words
        wanted = filter(None, {name_words([name]) for name in names})
        runs = (
            (at, at + len(name))
            for name in wanted
            for at in starts.get(name[0], ())
            if words[at : at + len(name)] == name
        )
        return sorted({(tokens[first], tokens[stop - 1] + 1) for first, stop in runs})

    @cached_property
    def _words(self) -> tuple[tuple[str, ...], list[int], dict[str, list[int]]]:
        # With a word after it, an article is dropped here as it is inside a name.
        pairs = [(word, t) for t, token in enumerate(self.parse.words) for word in name_words([token, "x"])[:-1]]
        starts = defaultdict(list)
        for at, (word, _) in enumerate(pairs):
            starts[word].append(at)
        return tuple(word for word, _ in pairs), [token for _, token in pairs], starts


@dataclass(frozen=True, slots=True)
class Course:
    """All the lessons. Their tables are slices of one, so that a batch can mix them."""

    lessons: Sequence[Lesson]
    table: NDArray[np.int8]
    scaler: Scaler


def terms_of_others(
    lessons: Sequence[Lesson], labelled: Iterable[Iterable[Tokens]]
) -> Callable[[Lesson], Iterator[Tokens]]:
    """Gives the places in a lesson of the terms that are labelled elsewhere, as a new document would find them."""
    units = defaultdict(set)
    for lesson, spans in zip(lessons, labelled, strict=True):
        for tokens in spans:
            units[lesson.parse.term(tokens)].add(int(lesson.units[tokens[0]]))
    terms = with_openings(units)
    return lambda own: (t for t in known_terms(own.parse, terms) if units[own.parse.term(t)] - {own.units[t[0]]})


def unencoded_lessons(documents: Sequence[Labels], analyse: Analyse, progress: Progress) -> Iterator[Lesson]:
    for labels in tracked(documents, "Parsing", progress):
        for analysis in analyse(Document(labels.id, labels.text)):
            yield Lesson(labels, Features(analysis, np.zeros((0, 0), np.int8)), 0, np.zeros(0, np.intp))


def prepare_course(
    documents: Sequence[Labels], analyse: Analyse, progress: Progress, memorised: Container[str] = ()
) -> Course | None:
    sections = [(lesson.labels, lesson.features.analysis) for lesson in unencoded_lessons(documents, analyse, progress)]
    if not sections:
        return None
    sample = np.concatenate(
        [analysis.vectors()[:500] for _, analysis in sections[:: -(-len(sections) // _SCALER_SAMPLE)]]
    )
    spread = sample.std(axis=0, dtype=np.float32)
    scaler = Scaler(sample.mean(axis=0, dtype=np.float32), spread + np.float32(0.1 * spread.mean() + 1e-3))
    table = np.zeros((sum(table_size(analysis.parse) for _, analysis in sections), sample.shape[1]), np.int8)
    lessons, row, unit = [], 0, 0
    for labels, analysis in sections:
        own = table[row : row + table_size(analysis.parse)]
        units = np.zeros(len(analysis.parse), np.intp)
        if len(sections) < _FEW_SECTIONS:
            units[analysis.parse.sentence_starts[1:]] = 1
        lessons.append(Lesson(labels, Features(analysis, own), row, unit + np.cumsum(units), labels.id in memorised))
        row, unit = row + len(own), int(lessons[-1].units[-1]) + 1
    threads = ThreadPoolExecutor(2)  # The next section starts while the last sentences of this one finish.
    try:
        jobs = [threads.submit(_encode, lesson.features, scaler) for lesson in lessons]
        for job in tracked(jobs, "Encoding", progress):
            job.result()
    finally:
        threads.shutdown(cancel_futures=True)
    return Course(lessons, table, scaler)


def _encode(features: Features, scaler: Scaler) -> None:
    features.table[:] = make_table(features.analysis, scaler)

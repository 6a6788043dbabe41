"""What a network sees of triggers and participants, beyond what it sees of any span."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from obie.domain.learned import PARTICIPANT, TRIGGER
from obie.domain.network import Inputs, Rows
from obie.extraction.candidates import Typed
from obie.extraction.features import Features, path_between
from obie.language.clauses import OBJECT, SUBJECT
from obie.language.parse import Tokens


def features_for(kind: str, plain: Features, triggers: Iterable[Typed]) -> Features:
    if kind == PARTICIPANT:
        by_sentence: dict[int, list[Typed]] = {}
        for trigger in sorted(triggers):
            by_sentence.setdefault(plain.analysis.parse.sentence_of(trigger[0][0]), []).append(trigger)
        return _ParticipantFeatures(plain.analysis, plain.table, plain.code, by_sentence)
    return _TriggerFeatures(plain.analysis, plain.table, plain.code) if kind == TRIGGER else plain


class _TriggerFeatures(Features):
    """Which event a word reports is told by its subject and object, and by what the whole text is about."""

    def tokens(self) -> Inputs:
        parse = self.analysis.parse
        words, sizes = ["", *parse.lowers, ""], [stop - first for first, stop in parse.sentences]
        wholes = np.array([(self._sentence_row(first), self._section_row()) for first in parse.sentence_starts])
        places = np.repeat([min(number, 31).bit_length() for number in range(len(sizes))], sizes).tolist()
        features = (
            (
                f"with last={words[token]} {words[token + 1]}",
                f"with next={words[token + 1]} {words[token + 2]}",
                f"sentence={place}",
                f"as={lemma} {dep}",
                f"under={lemma} {parse.lemmas[head]}",
            )
            for token, (lemma, dep, head, place) in enumerate(
                zip(parse.lemmas, parse.deps, parse.heads, places, strict=True)
            )
        )
        return super().tokens().beside(self._inputs(wholes.repeat(sizes, axis=0), features))

    def spans(self, spans: Sequence[Tokens]) -> Inputs:
        parse, views, features = self.analysis.parse, [], []
        for span in spans:
            clause = self.analysis.clauses.get(head := parse.head_of(span))
            links = {link.relation: link.token for link in reversed(clause.links if clause else ())}
            ends = (links.get(SUBJECT, -1), links.get(OBJECT, parse.heads[head]))
            views.append([*((token + 1, token + 2) for token in ends), self._section_row()])
            place = f"sentence={min(parse.sentence_of(head), 31).bit_length()}"
            features.append([place, *(f"link={relation} {parse.lemmas[token]}" for relation, token in links.items())])
        return super().spans(spans).beside(self._inputs(views, features))


@dataclass(frozen=True)
class _ParticipantFeatures(Features):
    """Only a sentence with a trigger has participants, and where a phrase stands to that says much of it."""

    triggers: dict[int, list[Typed]] | None = None  # by sentence

    def scope(self) -> Rows:
        sentences = self.analysis.parse.sentences
        return np.array([token for number in self.triggers or () for token in range(*sentences[number])], np.intp)

    def tokens(self) -> Inputs:
        return super().tokens().take(self.scope()).beside(self._placed)

    def spans(self, spans: Sequence[Tokens]) -> Inputs:
        heads = list(map(self.analysis.parse.head_of, spans))
        return super().spans(spans).beside(self._placed.take(np.searchsorted(self.scope(), heads)))

    @cached_property
    def _placed(self) -> Inputs:
        """For each token of the scope."""
        parse, views, features = self.analysis.parse, [], []
        for token in self.scope().tolist():
            own = (self.triggers or {})[parse.sentence_of(token)]
            gap, (first, stop), type_ = min((max(run[0] - token, token + 1 - run[1], 0), run, t) for run, t in own)
            route = path_between(parse, parse.head_of((first, stop)), token)
            views.append([(first + 1, stop + 1)])
            place = f"from trigger={token < first} {gap.bit_length()}"
            features.append([place, f"route={route}", f"route={route} {type_}", *(f"event={t}" for _, t in own)])
        return self._inputs(views, features)

"""References that grammar or the ontology decides: "I" in a quotation, "the former", "here", "another"."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from obie.extraction.chart import Chart
from obie.extraction.general.descriptions import descriptions, owners_of
from obie.extraction.general.referring import Referring
from obie.extraction.general.roles import SPEAKING_FOR
from obie.language.clauses import dependents
from obie.language.phrases import conjuncts
from obie.language.quotations import quotation_at

_REACH = 60  # phrases
_ORDER = {"former": 0, "latter": -1}


class Anaphora:
    """Each method takes a phrase's number, and gives the numbers of others, the likeliest first."""

    def __init__(self, chart: Chart, phrases: Sequence[Referring]) -> None:
        self.chart, self.parse, self.phrases = chart, chart.parse, phrases
        self.numbers = {phrase.head: n for n, phrase in enumerate(phrases) if phrase.form != "list"}
        self.first_said: dict[tuple[str, object], int] = {}
        for number, phrase in enumerate(phrases):
            self.first_said.setdefault((phrase.form, phrase.voice), number)

    def stated(self, number: int) -> Iterator[int]:
        """What it refers to, whatever the resolver thinks."""
        phrase, word = self.phrases[number], self.parse.lowers[self.phrases[number].head]
        if phrase.form == "I":
            yield from self._speaker(phrase)
            if (first := self.first_said["I", phrase.voice]) < number:
                yield first
        elif word in _ORDER:
            yield from self._last_pair(number)[_ORDER[word] :][:1]
        elif phrase.form == "here" and phrase.voice is None:
            yield from self._dateline_place[:1]

    def implied(self, number: int) -> Iterator[int]:
        """What it refers to if the resolver knows no better."""
        phrase, ontology = self.phrases[number], self.chart.ontology
        if phrase.form == "we":
            yield from (group for n in self._speaker(phrase) for group in self._spoken_for(n))
        is_bare = phrase.tokens[1] - phrase.tokens[0] <= 2 + (self.parse.tags[phrase.tokens[1] - 1] == "POS")
        if phrase.form in ("definite", "pointed") and is_bare and (general := self._type(phrase)):
            # "The weapons" are the AK-47s, and "the company" is Norvane.
            sentence = self.parse.sentence_of(phrase.head)
            for other in self._before(number):
                if sentence - self.parse.sentence_of((earlier := self.phrases[other]).head) > 2:
                    continue
                specific = self._type(earlier)
                is_named = specific and self.chart.name_at(earlier.head) and ontology.is_a(general, specific)
                is_finer = specific and specific != general and ontology.is_a(specific, general)
                agrees = earlier.is_plural == phrase.is_plural or (phrase.is_plural and not is_named and is_finer)
                if (is_named or is_finer) and agrees and not self._share_a_clause(phrase, earlier):
                    yield other

    def contrasted(self, number: int) -> Iterator[int]:
        """What it cannot refer to: "another bomb" is not the last one, and who was fined "too" is someone else."""
        phrase, parse = self.phrases[number], self.parse
        verb = parse.heads[phrase.head]
        is_added = parse.deps[phrase.head] in ("nsubj", "nsubjpass") and any(
            parse.lowers[adverb] == "too"
            for head in (verb, phrase.head)
            for adverb in dependents(parse, head, "advmod")
        )
        if isinstance(phrase.voice, int) and phrase.form in (
            "I",
            "name",
        ):  # Who is named in a quotation is not its "I".
            inside = (n for n in self._before(number) if self.phrases[n].voice == phrase.voice)
            yield from (n for n in inside if {phrase.form, self.phrases[n].form} == {"I", "name"})
        for other in self._before(number) if is_added or phrase.form == "other" else ():
            head = self.phrases[other].head
            if is_added:
                said = [(parse.deps[h], parse.lemmas[parse.heads[h]], self._object(h)) for h in (head, phrase.head)]
                if said[0] == said[1]:
                    yield other
            elif self.phrases[other].form != "other" and parse.lemmas[head] == parse.lemmas[phrase.head]:
                yield other

    def _before(self, number: int) -> range:
        return range(number - 1, max(number - _REACH, 0) - 1, -1)

    def _speaker(self, phrase: Referring) -> Iterator[int]:
        quotation = quotation_at(self.chart.analysis.quotations, phrase.head)
        if quotation and quotation.speaker in self.numbers:
            yield self.numbers[quotation.speaker]

    def _spoken_for(self, number: int) -> list[int]:
        """Who a speaker's "we" are: the speakers, or the organisation that her title names."""
        speaker, chart = self.phrases[number], self.chart
        if speaker.is_plural or speaker.sort == "organisation":
            return [number]
        titles = [speaker.head, *(noun for noun, holder, _ in self._descriptions if holder == speaker.head)]
        owners = (
            owner for noun in titles if self.parse.lemmas[noun] in SPEAKING_FOR for owner in owners_of(chart, noun)
        )
        return [
            self.numbers[owner] for owner in owners if owner in self.numbers and chart.kind_at(owner) == "organisation"
        ]

    @cached_property
    def _descriptions(self) -> list[tuple[int, int, int]]:
        return list(descriptions(self.chart))

    def _last_pair(self, number: int) -> list[int]:
        """The latest two things of one sort in one sentence: joined by "and", or else both named."""
        earlier = [n for n in self._before(number) if self.phrases[n].form != "list"]
        for one in earlier:
            joined = [self.numbers.get(head) for head in conjuncts(self.parse, self.phrases[one].head)]
            if len(joined) == 2 and joined[1] is not None:
                return [one, joined[1]]
            kind, sentence = self.chart.kind_at(self.phrases[one].head), self.parse.sentence_of(self.phrases[one].head)
            alike = [
                n
                for n in earlier
                if self.chart.kind_at(head := self.phrases[n].head) == kind and self.parse.sentence_of(head) == sentence
            ]
            if kind and len(alike) == 2:
                return alike[::-1]
        return []

    @cached_property
    def _dateline_place(self) -> list[int]:
        inside = (n for n, phrase in enumerate(self.phrases) if phrase.head in self.chart.analysis.dateline)
        return [number for number in inside if self.chart.kind_at(self.phrases[number].head) == "place"]

    def _type(self, phrase: Referring) -> str | None:
        mention = self.chart.mention_at(phrase.head)
        return mention.type if mention else self.chart.descriptions.get(phrase.head)

    def _share_a_clause(self, one: Referring, other: Referring) -> bool:
        ours, theirs = ({c.predicate for c, _ in self.chart.analysis.governors.get(p.head, ())} for p in (one, other))
        return bool(ours & theirs)

    def _object(self, subject: int) -> list[str]:
        return [self.parse.lemmas[noun] for noun in dependents(self.parse, self.parse.heads[subject], "dobj", "attr")]

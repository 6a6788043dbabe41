"""Finds the sentences that say most of what a question says."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import timedelta
from functools import cache, cached_property, partial
from heapq import nlargest
from typing import Any

from obie.annotations import Document
from obie.collection.facts import Facts
from obie.collection.forms import day_of
from obie.collection.values import Fact, Filter
from obie.documents.datelines import find_dateline
from obie.domain.learned import FILLER, RELATION, TRIGGER
from obie.finding.asking.questions import HOW_MANY, Question, Term
from obie.finding.asking.words import plain, senses, spellings_of, words_of
from obie.finding.periods import first_day
from obie.language.analysis import Analysis
from obie.language.clauses import clause_at
from obie.language.times.finding import TimeExpression, find_times
from obie.store.analyses import Analyses
from obie.store.answers import ANSWER
from obie.store.documents import Documents
from obie.store.log import Log

KIN = 0.7
"""What a word is worth that is only near to the question's."""
_MOST_POSTINGS, _MOST_DOCUMENTS, _MOST_TOKENS, _MOST_FACTS = 20_000, 30, 25_000, 400
_NEARBY, _ELSEWHERE, _SHORT_NAME = 0.7, 0.5, 0.95
_NEWS = timedelta(days=7)  # A document of so much later may still report what happened then.
PEOPLE = frozenset({"people", "person", "individual", "victim", "casualty"})


class Passage:
    """A section of a document, with the places where the question's words are."""

    def __init__(self, analysis: Analysis, search: Search, day: str, source: str) -> None:
        self.analysis, self.parse, self.day, self.source = analysis, analysis.parse, day, source
        self._search, self._question = search, search.question
        self.clause = cache(partial(clause_at, self.parse))
        self.matches: dict[Term, dict[int, float]] = {term: {} for term in self._question.terms}
        for token, word in enumerate(self.parse.lowers):
            for term, strength in search.matched(word):
                self.matches[term][token] = strength
        for token, word in enumerate(self.parse.lowers):
            if self.parse.deps[token] == "prt":
                verb = self.parse.heads[token]
                for term, strength in search.matched(f"{self.parse.lemmas[verb]} {word}"):
                    self.matches[term][verb] = max(strength, self.matches[term].get(verb, 0))

    @cached_property
    def facts(self) -> list[Fact]:
        facts, parse = self._search.facts, self.parse
        selection = facts.select(Filter(document=self.analysis.document.id))
        selection.add("json_extract(s.content, '$[7][0]') BETWEEN ? AND ?", parse.starts[0], parse.ends[-1])
        return facts.first(selection, _MOST_FACTS, order="s.kind = 'mention', s.number")

    @cached_property
    def rejected(self) -> set[int]:
        """The tokens of the triggers, fillers and relations' objects that a person has said are wrong."""
        document, tokens = self.analysis.document, set[int]()
        for anchor in self._search.rejections.get(document.id, ()):
            start, quote = anchor["start"], anchor["quote"]
            if document.text.startswith(quote, start):
                tokens.update(range(*self.parse.tokens_at(start, start + len(quote)) or (0, 0)))
        return tokens

    @cached_property
    def times(self) -> list[TimeExpression]:
        """The dates in the text, but not the dateline's."""
        dates = (time for time in find_times(self.parse, self.day or None) if time.type in ("DATE", "TIME"))
        return [time for time in dates if self.parse.starts[time.tokens[0]] >= self.body]

    @cached_property
    def body(self) -> int:
        dateline = find_dateline(self.analysis.text)
        return dateline.end if dateline else 0

    @cached_property
    def _by_sentence(self) -> dict[Term, dict[int, float]]:
        found: dict[Term, dict[int, float]] = {term: defaultdict(float) for term in self.matches}
        for term, own in self.matches.items():
            for token, strength in own.items():
                sentence = self.parse.sentence_of(token)
                found[term][sentence] = max(found[term][sentence], strength)
        return found

    def sentences(self) -> set[int]:
        return {sentence for own in self._by_sentence.values() for sentence in own}

    def coverage(self, sentences: Iterable[int], also: Iterable[Term] = ()) -> float:
        """The share of the question that the sentences have. What their neighbours or the document have counts less."""
        sentences, also = set(sentences), set(also)
        strengths = {}
        for term, own in self._by_sentence.items():
            near = [s * (1 if n in sentences else _reach(n, sentences)) for n, s in own.items()]
            strengths[term] = 1 if term in also else max(near, default=0)
        named = {term.name for term, strength in strengths.items() if strength == 1 and term.name is not None}
        for term in (term for term in strengths if term.name in named):  # "Voss" is "Mara Voss", here or in full.
            strengths[term] = max(strengths[term], _SHORT_NAME if self.matches[term] else _ELSEWHERE)
        weights = self._search.weights
        share = sum(weights[term] * strength for term, strength in strengths.items()) / sum(weights.values())
        return float(share**1.3)

    def timeliness(self, sentence: int, date: str | None = None) -> float:
        """Whether the sentence can be about the time that the question gives."""
        if not (asked := self._question.date):
            return 1
        told = [day_of(t.value) for t in self.times if self.parse.sentence_of(t.tokens[0]) == sentence]
        if days := list(filter(None, [date] if date else told)):
            return 1 if any(day.startswith(asked) for day in days) else 0.7 if is_timely(self.day, asked) else 0.3
        return 0.95 if is_timely(self.day, asked) else 0.4 if self.day else 0.7


def _reach(sentence: int, sentences: set[int]) -> float:
    return _NEARBY if any(-1 <= own - sentence <= 2 for own in sentences) else _ELSEWHERE


def is_timely(day: str, asked: str) -> bool:
    written = first_day(day)
    earlier = (written - _NEWS).isoformat() if written and written.year > 1 else ""
    return bool(written) and earlier[: len(asked)] <= asked <= day[: len(asked)]


class Search:
    def __init__(self, question: Question, facts: Facts, analyses: Analyses) -> None:
        self.question, self.facts, self._analyses = question, facts, analyses
        self._matched: dict[str, list[tuple[Term, float]]] = {}
        self._having = {term: self._documents_with(spellings_of(term.senses)) for term in question.terms}
        [self._size] = facts.database.execute("SELECT count(*) FROM sources").fetchone()
        self.weights = {term: self._weight(term) for term in question.terms}

    @cached_property
    def rejections(self) -> dict[str, list[dict[str, Any]]]:
        """Where they are in each document. That a mention has the wrong class does not make its sentence false."""
        found = defaultdict(list)
        for entry in Log(self.facts.database).standing(ANSWER).values():
            for verdict in entry["verdicts"] if "correction" in entry and entry["answer"] == "no" else ():
                if verdict["task"] in (TRIGGER, FILLER, RELATION):
                    found[verdict["document"]].append(verdict["spans"][-1])
        return found

    def unheard_of(self) -> list[str]:
        """The names of which no document has enough, and anything to be counted that none has."""
        numbers = dict.fromkeys(term.name for term in self.question.terms if term.name is not None)
        names = [name for name, n in zip(self.question.names, numbers, strict=True) if not self._having_name(n)]
        focus = self.question.focus if self.question.kind == HOW_MANY else None
        is_unheard = focus and focus in self._having and not self._having[focus] and not focus.senses & PEOPLE
        return [*names, focus.word] if focus and is_unheard else names

    def matched(self, word: str) -> list[tuple[Term, float]]:
        if word not in self._matched:
            own, terms = senses(word), self.question.terms
            names = {plain(word), *words_of(word)}
            found = (
                (t, 1 if t.senses & (own if t.name is None else names) else KIN * bool(t.kin & own)) for t in terms
            )
            self._matched[word] = [(term, strength) for term, strength in found if strength]
        return self._matched[word]

    def passages(self) -> Iterator[Passage]:
        """From the documents that have most of the question's words, and all of its names."""
        database, read = self.facts.database, 0
        query = "SELECT document, day, coalesce(original, document) FROM sources WHERE number = ?"
        for number in self._best_documents():
            id_, day, source = database.execute(query, (number,)).fetchone()
            document: Document | None = Documents(database).get(id_)
            for analysis in self._analyses.of(document) if document and read < _MOST_TOKENS else ():
                read += len(analysis.parse)
                yield Passage(analysis, self, day, source)

    def _best_documents(self) -> list[int]:
        scores: dict[int, float] = defaultdict(float)
        for term, having in self._having.items():
            for number in having:
                scores[number] += self.weights[term]
            for number in self._documents_with(term.kin) - having if term.kin else ():
                scores[number] += KIN * self.weights[term]
        for name in {term.name for term in self.question.terms} - {None}:
            having = self._having_name(name)
            scores = {number: score for number, score in scores.items() if number in having}
        best = nlargest(20 * _MOST_DOCUMENTS, scores, key=lambda number: (scores[number], number))
        # Of two that have the same words, the shorter is more about them.
        query = f"""SELECT number, day, length(CAST(text AS BLOB)) FROM sources JOIN documents ON id = document
            WHERE number IN ({", ".join(map(str, best))})"""
        asked = self.question.date
        final = {
            number: scores[number] * (0.7 if asked and not is_timely(day, asked) else 1) / size**0.03
            for number, day, size in self.facts.database.execute(query)
        }
        return nlargest(_MOST_DOCUMENTS, final, key=lambda number: (final[number], number))

    def _having_name(self, name: int | None) -> set[int]:
        """A document may leave out a title or a middle name, but not the greater part."""
        terms = [term for term in self.question.terms if term.name == name]
        shares: dict[int, float] = defaultdict(float)
        for term in terms:
            for number in self._having[term]:
                shares[number] += self.weights[term]
        whole = sum(self.weights[term] for term in terms)
        return {number for number, share in shares.items() if share > 0.55 * whole}

    def _weight(self, term: Term) -> float:
        """Its rarity. A text seldom repeats the word for the sort of answer, so that counts for little."""
        rarity = math.log(1 + (self._size + 1) / (len(self._having[term]) + 1))
        if term.name is None and not self._having[term]:
            rarity = min(rarity, 3)
        if term is self.question.focus and (self.question.kind != HOW_MANY or term.senses & PEOPLE):
            return 0.25 * rarity
        return rarity if term.name is not None else 0.5 + 0.7 * rarity

    def _documents_with(self, words: Iterable[str]) -> set[int]:
        phrases = {" ".join(own) for word in words if (own := words_of(word))}
        phrases.update(" ".join(word) for word in list(phrases) if len(word) <= 3 and word.isalpha())  # "U.S."
        query = f"SELECT rowid FROM words WHERE words MATCH ? ORDER BY rowid DESC LIMIT {_MOST_POSTINGS}"
        either = " OR ".join(f'"{phrase}"' for phrase in sorted(phrases))
        return {number for (number,) in self.facts.database.execute(query, (either,))} if phrases else set()

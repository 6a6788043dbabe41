"""The phrases of a sentence that are of the sort that a question asks for."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from obie.annotations import Value
from obie.collection.values import Fact
from obie.extraction.general.roles import POSITIONS
from obie.finding.asking.candidates import date_text
from obie.finding.asking.passages import PEOPLE, Passage
from obie.finding.asking.questions import HOW_MANY, WHEN, WHERE, WHO, Question, Term
from obie.finding.asking.words import senses, words_of
from obie.language.amounts import Amount, find_amounts
from obie.language.clauses import IDENTITY, first_conjunct
from obie.language.parse import Tokens
from obie.language.phrases import IDIOMS, NOUNS, appositives, heads_phrase, phrase_of
from obie.ontology import Ontology

PLACING = ("in", "at", "near", "outside", "inside", "on", "across", "throughout", "off")
_MOVING = frozenset({"go", "travel", "leave", "fly", "flee", "move", "send", "take", "return", "head"})
_PLACES, _ACTORS = ("GPE", "LOC", "FAC"), ("PERSON", "ORG")
_NO_THINGS = ("DATE", "TIME", "PERCENT", "ORDINAL")
_BODIES = frozenset(
    {"agency", "company", "firm", "group", "newspaper", "organisation", "organization", "party", "team"}
)
_SUMS = frozenset({"amount", "cost", "fine", "money", "pay", "price", "ransom", "spend", "sum", "worth"})
_COUNTED = {"count": 1, "measure": 0.3, "money": 0.1, "percentage": 0.1}


class Phrase(NamedTuple):
    head: int  # the token that has a place in a clause
    tokens: Tokens
    fit: float  # how well it is of the sort
    text: str | None = None  # if not the tokens' own
    value: Value | None = None
    profile: str | None = None


def classes_called(term: Term | None, ontology: Ontology) -> set[str]:
    """Those whose label or synonym the word is."""
    if not term or len(ontology.classes) > 5000:
        return set()
    named = ((name, words_of(text)) for name, own in ontology.classes.items() for text in (own.label, *own.synonyms))
    return {name for name, words in named if len(words) == 1 and term.senses & senses(words[0])}


class Sorts:
    def __init__(self, passage: Passage, question: Question, ontology: Ontology, classes: set[str]) -> None:
        """`classes` are those that the question's focus names."""
        self._passage, self._parse, self._question = passage, passage.parse, question
        self._ontology, self._classes = ontology, classes
        self._asked = {
            token
            for term, own in passage.matches.items()
            for token, strength in own.items()
            if strength == 1 and (term is not question.focus or question.kind == HOW_MANY)
        }

    def phrases(self, sentence: int) -> list[Phrase]:
        tokens, kind = range(*self._parse.sentences[sentence]), self._question.kind
        if kind == WHEN:
            return list(self._times(tokens))
        if kind == HOW_MANY:
            return list(self._numbers(tokens))
        found = (self._phrase(t) for t in tokens if self._parse.starts[t] >= self._passage.body)
        sums = self._numbers(tokens) if self._wants_money else ()
        return [phrase for phrase in (*found, *sums) if phrase and phrase.fit]

    @cached_property
    def _wants_money(self) -> bool:
        return any(term and term.senses & _SUMS for term in (self._question.focus, self._question.predicate))

    @cached_property
    def _mentions(self) -> dict[int, Fact]:
        mentions = ((fact, self._parse.tokens_at(fact.span.start, fact.span.end)) for fact in self._passage.facts)
        return {t: fact for fact, tokens in mentions if tokens and fact.kind == "mention" for t in range(*tokens)}

    @cached_property
    def _amounts(self) -> list[Amount]:
        return find_amounts(self._parse, {t for time in self._passage.times for t in range(*time.tokens)})

    def _times(self, tokens: range) -> Iterator[Phrase]:
        with_time = bool(self._question.focus and "time" in self._question.focus.senses)
        for time in self._passage.times:
            text = date_text(time.value, with_time=with_time)
            if time.tokens[0] in tokens and not text.endswith(("REF", "XX")):
                fit = 0.5 if "X" in text else 1 if len(text) >= 10 and "W" not in text else 0.75
                yield Phrase(self._parse.head_of(time.tokens), time.tokens, fit, text, time.value)

    def _numbers(self, tokens: range) -> Iterator[Phrase]:
        parse, focus = self._parse, self._question.focus
        counted = self._passage.matches.get(focus, {}) if focus else {}
        for amount in (amount for amount in self._amounts if amount.tokens[0] in tokens):
            if self._asked.issuperset(t for t in range(*amount.tokens) if parse.pos[t] == "NUM"):
                continue
            head = noun = parse.head_of(amount.tokens)
            while parse.deps[noun] in ("nummod", "compound", "quantmod", "nmod", "amod") and noun < parse.heads[noun]:
                head = noun = parse.heads[noun]
            if parse.lowers[noun + 1 : noun + 2] == ["of"] and parse.pos[noun] == "NUM":  # "seven of the soldiers"
                noun = next(iter(parse.children[noun + 1]), noun)
            if self._question.kind != HOW_MANY or self._question.is_amount:
                fit = 1 if amount.kind == "money" or (amount.kind != "count" and not self._wants_money) else 0.3
            elif any(t in counted for t in range(amount.tokens[0], max(noun + 1, amount.tokens[1]))):
                fit = 1
            else:
                is_person = focus and focus.senses & PEOPLE
                fit = _COUNTED[amount.kind] * (0.85 if is_person else 0.6 if parse.pos[noun] == "NUM" else 0.38)
            yield Phrase(head, amount.tokens, fit, None, amount.value)

    def _phrase(self, head: int) -> Phrase | None:
        parse, question = self._parse, self._question
        is_apart = heads_phrase(parse, head) or (question.wanted == IDENTITY and self._is_title(head))
        if not is_apart or parse.pos[head] not in NOUNS or parse.name_labels[head] in _NO_THINGS:
            return None
        if (parse.lemmas[head], parse.lemmas[parse.heads[head]]) in IDIOMS:
            return None
        if IDENTITY not in question.given and (bearer := self._bearer(head)) is not None:
            return (named := self._phrase(bearer)) and named._replace(head=head)
        tokens, mention = self._extent(head), self._mentions.get(head)
        words = [t for t in range(*tokens) if parse.pos[t] in (*NOUNS, "ADJ")]
        # What the question itself says is no answer, under another name either.
        is_named = parse.pos[head] == "PROPN" and question.names_in(" ".join(parse.words[tokens[0] : tokens[1]]))
        if self._asked.issuperset(words) or is_named:
            return None
        is_given = head in self._asked or any(t in self._asked for t in appositives(parse, head))
        is_given |= any(t in self._asked and parse.words[t][0].isupper() for t in range(tokens[0], head))
        fit = self._place_fit(head, mention) if question.kind == WHERE else self._thing_fit(head, tokens, mention)
        fit *= 0.5 if is_given and question.wanted != IDENTITY else 1
        if mention and parse.pos[head] == "PROPN" and (part := mention.parts[0]).profile:
            return Phrase(head, tokens, fit, part.name, None, part.profile)
        return Phrase(head, tokens, fit)

    def _bearer(self, head: int) -> int | None:
        """The name that goes with an office: "the minister for trade, Ann [Lee]"."""
        parse = self._parse
        if parse.name_labels[head] == "PERSON" or not self._is_title(head):
            return None
        following = range(head + 1, min(head + 8, parse.sentences[parse.sentence_of(head)][1]))
        near = takewhile(
            lambda t: parse.pos[t] in (*NOUNS, "ADJ") or parse.lowers[t] in ("for", "of", "the"), following
        )
        names = (t for t in (*appositives(parse, head), *near) if parse.name_labels[t] == "PERSON")
        return next((parse.name_runs[t][1] - 1 for t in names), None)

    def _is_title(self, token: int) -> bool:
        """Whether it is the last word of one: "justice [minister] Ann Lee"."""
        return self._parse.lemmas[token] in POSITIONS and POSITIONS.isdisjoint(
            self._parse.lemmas[token + 1 : token + 2]
        )

    def _extent(self, head: int) -> Tokens:
        """A whole name, or a noun with its modifiers and any "of" after it."""
        parse = self._parse
        if self._is_title(head) and parse.deps[head] in ("compound", "nmod"):
            opening = parse.sentences[parse.sentence_of(head)][0]
            breaks = (t for t in range(head - 1, opening - 1, -1) if parse.pos[t] not in (*NOUNS, "ADJ"))
            return max(next(breaks, opening - 1) + 1, head - 4), head + 1
        if (run := parse.name_runs.get(head)) and parse.pos[head] == "PROPN" and parse.name_labels[head] != "NORP":
            return run[0] + (parse.lowers[run[0]] == "the" and run[0] < head), run[1]
        first, stop = phrase_of(parse, head)
        if parse.lowers[stop : stop + 1] == ["of"] and (objects := parse.children[stop]):
            last = phrase_of(parse, objects[-1])[1]
            stop = last if stop < last < stop + 7 else stop
        return first, stop

    def _kinds(self, mention: Fact | None) -> frozenset[str]:
        return self._ontology.kinds(mention.type) if mention and mention.type in self._ontology.classes else frozenset()

    def _place_fit(self, head: int, mention: Fact | None) -> float:
        parse, predicate = self._parse, self._question.predicate
        first = first_conjunct(parse, head)
        preposition = parse.lowers[parse.heads[first]] if parse.deps[first] == "pobj" else ""
        is_place = parse.name_labels[head] in _PLACES or "place" in self._kinds(mention)
        is_moving = predicate and predicate.senses & _MOVING
        if preposition in (("to", "for", "into") if is_moving else PLACING):
            return 1 if is_place else 0.75 if parse.pos[head] == "PROPN" else 0.5 if preposition != "on" else 0.35
        owner = parse.heads[parse.heads[first]]  # "in the town of Flores" places it, and "Ann Lee of Leeds" does not.
        return (0.8 if preposition == "of" and parse.pos[owner] == "NOUN" else 0.5) * is_place

    def _thing_fit(self, head: int, tokens: Tokens, mention: Fact | None) -> float:
        parse, question, kinds = self._parse, self._question, self._kinds(mention)
        label, is_proper = parse.name_labels[head], parse.pos[head] == "PROPN"
        is_actor = label in _ACTORS or not kinds.isdisjoint(("person", "organisation"))
        if IDENTITY in question.given:  # "Who is Ann Lee?" wants a description.
            return 1 if self._is_title(head) else 0.4 if is_proper else 0.85
        if question.kind == WHO:
            is_plural = parse.tags[head] in ("NNS", "NNPS")
            is_thing = bool(mention and mention.type and not is_actor)
            common = 0.3 if is_thing else 0.8 if is_actor or self._is_title(head) else 0.7 if is_plural else 0.5
            return (1 if is_actor else 0.45 if label in _PLACES else 0.85) if is_proper else common
        if not (focus := question.focus):
            return 0.6 if label in ("PERSON", "GPE") or "person" in kinds else 1
        if mention and mention.type in self._ontology.classes and self._ontology.is_a(mention.type, *self._classes):
            return 1
        named = self._passage.matches[focus]
        if any(t in named for t in (*range(*tokens), *appositives(parse, head), parse.heads[head])):
            return 0.3 if tokens[1] - tokens[0] == 1 and head in named else 1 if is_proper else 0.7
        if focus.senses & _BODIES:
            return (
                1 if label == "ORG" or "organisation" in kinds else 0.6 if is_proper and label not in _PLACES else 0.3
            )
        return 0.4 if self._classes or self._wants_money else 0.7 if is_proper else 0.55

"""The words that speak for each of a project's domains, and how much each says."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import log

from obie.domain.learned import FILLER, MENTION, PARTICIPANT, RELATION, TRIGGER, Domain
from obie.domain.lexicon import Entry, Lexicon, Match, is_capitalised, term_words
from obie.domain.patterns import SyntacticPattern, Word
from obie.domain.rules import Rule
from obie.extraction.candidates import TERM
from obie.language.analysis import Analysis
from obie.language.dictionary import rank_of
from obie.language.parse import Tokens

TOPIC = "topic word"
_TOPIC_WEIGHT = 1.5  # more than any other word can have
_CHOSEN_WEIGHT = 0.5  # the least for a seed or a rule's word, however common it is
_LOOSE_WEIGHT = 0.5  # Labelled texts and definitions hold many words that any text may have.
_MOST_DESCRIBED = 50  # classes of a domain. The definitions of thousands would hold every word.
_COMMON_RANK, _RARE_RANK = 500, 20_000
_CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "X")


@dataclass(frozen=True, slots=True)
class Cue:
    tokens: Tokens
    domain: str
    term: str
    weight: float


class Cues:
    def __init__(self, domain: Domain) -> None:
        self._ontology, self._lexicon = domain.ontology, domain.lexicon
        # The lexicon's words mean terms. These mean domains.
        self._further = Lexicon(
            Entry(words, name, source, source == TOPIC and is_capitalised(words), is_trigger=True)
            for words, names, source in _further_words(domain)
            for name in names
        )

    def in_section(self, analysis: Analysis) -> Iterator[Cue]:
        """A word that several domains have is divided between them. One that ends a longer cue counts for nothing."""
        ontology, parse = self._ontology, analysis.parse
        found: dict[Tokens, dict[str, float]] = defaultdict(dict)
        meant = [(tokens, entry, [entry.meaning]) for tokens, entry in _matches(self._further, analysis)]
        for tokens, entry in _matches(self._lexicon, analysis):
            is_class = entry.meaning in ontology.classes
            names = (ontology.class_domains if is_class else ontology.property_domains)[entry.meaning]
            meant += [(tokens, entry, sorted(names))] * entry.counts_in(ontology)
        for tokens, entry, meanings in meant:
            if entry.source == TOPIC or any(pos in _CONTENT for pos in parse.pos[slice(*tokens)]):
                weight = _weight(entry.source, parse.lemmas[slice(*tokens)])
                found[tokens] |= {name: max(weight, found[tokens].get(name, 0)) for name in meanings}
        longest = {stop: first for (first, stop), weights in sorted(found.items(), reverse=True) if weights}
        for tokens, weights in sorted(found.items()):
            term = " ".join(parse.lemmas[slice(*tokens)]).lower()
            for name, weight in sorted(weights.items()):
                if weight and (longest[tokens[1]] == tokens[0] or weight == _TOPIC_WEIGHT):
                    yield Cue(tokens, name, term, weight * weight / sum(weights.values()))


def _matches(lexicon: Lexicon, analysis: Analysis) -> Iterator[Match]:
    """With each form of a verb: "exploded" finds "explodes"."""
    yield from lexicon.matches(analysis)
    for token, lemma in enumerate(analysis.parse.lemmas):
        for entry in lexicon.verbs.get(lemma, ()) if analysis.parse.pos[token] == "VERB" else ():
            if not entry.is_name and len(term_words(entry.term)) == 1:
                yield (token, token + 1), entry


def _weight(source: str, lemmas: list[str]) -> float:
    if source == TOPIC:
        return _TOPIC_WEIGHT
    rarity = min(1, sum(map(_rarity, lemmas)))
    if source in ("seed", "rule"):
        return max(rarity, _CHOSEN_WEIGHT)
    return rarity * (_LOOSE_WEIGHT if source in ("labelled term", "description") else 1)


def _rarity(word: str) -> float:
    """From 0 for the commonest words of English to 1."""
    rank = min(rank_of(form) or _RARE_RANK for form in (word, word.lower(), word.capitalize()))
    return max(0, log(min(rank, _RARE_RANK) / _COMMON_RANK) / log(_RARE_RANK / _COMMON_RANK))


def _further_words(domain: Domain) -> Iterator[tuple[str, frozenset[str], str]]:
    """What the lexicon lacks: the words of topics, definitions, rules, answers and labels."""
    ontology = domain.ontology

    def domains(name: str | None, *, is_class: bool) -> frozenset[str]:
        return (ontology.class_domains if is_class else ontology.property_domains).get(name or "", frozenset())

    for scope in ontology.domains.values():
        yield from ((word, frozenset([scope.name]), TOPIC) for word in scope.topic)
        own = (name for name in (*ontology.events, *scope.classes) if ontology.class_domains[name] == {scope.name})
        for described in map(ontology.classes.__getitem__, list(dict.fromkeys(own))[:_MOST_DESCRIBED]):
            words = re.findall(r"[^\W\d]{3,}", f"{described.label} {described.definition}".lower())
            yield from ((word, frozenset([scope.name]), "description") for word in words)
    for rule in domain.rules:
        yield from ((word, domains(rule.type, is_class=rule.kind != RELATION), "rule") for word in _words_of(rule))
    for verdict in domain.verdicts:
        if verdict.label and verdict.task in (MENTION, TRIGGER, FILLER):
            yield verdict.spans[0].quote, domains(verdict.event or verdict.label, is_class=True), "answer"
    for task in (MENTION, TRIGGER, PARTICIPANT, FILLER):
        if (committee := domain.learned.committees.get(task)) and TERM in committee.tallies:
            tally = committee.tallies[TERM]
            for term, counts in zip(tally.cues, tally.counts, strict=True):
                if (best := int(counts.argmax())) and counts[best] > 1:
                    yield term, domains(committee.labels[best], is_class=task != FILLER), "labelled term"


def _words_of(rule: Rule) -> set[str]:
    if isinstance(pattern := rule.pattern, SyntacticPattern):
        return {*pattern.lemmas, *(form for _, forms in pattern.words for form in forms)}
    words = (word for part in pattern.parts for word in ([part] if isinstance(part, Word) else part.shape))
    return {form for word in words for form in word.forms}

"""The words and names of classes, events and relations."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from obie.language.dictionary import base_forms, is_everyday_word
from obie.language.parse import Parse, Tokens
from obie.language.parser import split_words
from obie.ontology import Class, Ontology, Property

SEED_CONFIDENCE, ONTOLOGY_CONFIDENCE = 0.9, 0.8
_OPENERS = ("a", "an", "the", "to", "be", "is", "are", "was", "were")  # "a bomb", "to sink", "was sunk"


@dataclass(frozen=True, slots=True)
class Entry:
    term: str
    meaning: str  # a class or a property
    source: str  # "seed", "labelled term", or "label", "synonym" or "example" of the ontology
    is_name: bool = False
    is_trigger: bool = False  # It reports an event or states a relation.

    @property
    def confidence(self) -> float:
        return SEED_CONFIDENCE if self.source == "seed" else ONTOLOGY_CONFIDENCE

    def __str__(self) -> str:
        return f'{self.source} "{self.term}" of {self.meaning}'


class Lexicon:
    """Terms match whatever their case and inflection, but a capitalised one matches only as a name."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = sorted(
            set(entries), key=lambda entry: (-entry.confidence, entry.meaning, entry.term, entry.source)
        )
        self._by_last_word: dict[str, dict[tuple[str, ...], list[Entry]]] = defaultdict(lambda: defaultdict(list))
        self._lengths: dict[str, set[int]] = defaultdict(set)
        self.verbs: dict[str, list[Entry]] = defaultdict(list)
        """The triggers that can start with a verb, by that verb's base form."""
        for entry in self.entries:
            words = term_words(entry.term)
            for verb in base_forms(words[0], "verb") if words and entry.is_trigger else ():
                self.verbs[verb].append(entry)
            for last in {words[-1], *(() if entry.is_name else base_forms(words[-1], "noun"))} if words else ():
                self._by_last_word[last][words[:-1]].append(entry)
                self._lengths[last].add(len(words) - 1)

    def matches(self, parse: Parse) -> Iterator[tuple[Tokens, Entry]]:
        """Every term that the text spells out, found from its last word leftwards."""
        for last, (lower, lemma) in enumerate(zip(parse.lowers, parse.lemmas, strict=True)):
            for form in sorted({lower, lemma} & self._lengths.keys()):
                for length in sorted(self._lengths[form]):
                    first = last - length
                    for entry in self._by_last_word[form].get(tuple(parse.lowers[max(first, 0) : last]), ()):
                        if first >= 0 and (not entry.is_name or _reads_as_name(parse, first, last, entry.term)):
                            yield (first, last + 1), entry


def term_words(term: str) -> tuple[str, ...]:
    words = split_words(term)
    return tuple(word.lower() for word in words[len(words) > 1 and words[0] in _OPENERS :])


def build_lexicon(
    ontology: Ontology, seeds: Iterable[tuple[str, str]] = (), labelled: Iterable[tuple[str, str]] = ()
) -> Lexicon:
    """From the ontology's own wording, and from the seeds and labelled terms whose class or relation it still has."""

    def entry(meaning: str, term: str, source: str, is_name: bool) -> Entry:
        is_named_event = (
            is_name and source != "label" and meaning in ontology.classes and not ontology.roles(meaning)
        )  # "World War II"
        is_trigger = meaning not in ontology.classes or (ontology.is_event(meaning) and not is_named_event)
        return Entry(term, meaning, source, is_name and not is_trigger, is_trigger)

    terms: list[Class | Property] = [*ontology.classes.values(), *ontology.relations.values()]
    entries = [
        entry(term.name, wording, "synonym" if wording in term.synonyms else "label", wording.isupper())
        for term in terms
        for wording in (term.label, *term.synonyms)
    ]
    entries += (
        entry(c.name, name, "example", _is_capitalised(name)) for c in ontology.classes.values() for name in c.examples
    )
    known = {*ontology.classes, *ontology.relations}
    entries += (entry(meaning, term, "seed", _is_capitalised(term)) for meaning, term in seeds if meaning in known)
    entries += (Entry(term, meaning, "labelled term", _is_capitalised(term)) for meaning, term in labelled)
    return Lexicon(entries)


def _is_capitalised(term: str) -> bool:
    return term != term.lower()


def _reads_as_name(parse: Parse, first: int, last: int, term: str) -> bool:
    """ "Shell" is not "a shell", nor "WHO" "who"; but "Aspirin" is "aspirin", which is no everyday word."""
    written = parse.words[first : last + 1]
    if len(written) > 1 or not is_everyday_word(written[0].lower()):
        return True
    return written[0].isupper() if term.isupper() else _is_capitalised(written[0])

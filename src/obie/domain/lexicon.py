"""The words and names of classes, events and relations."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from obie.domain.conditions import Surroundings
from obie.domain.terms import OPENERS, Term, TermIndex, find_terms
from obie.language.analysis import Analysis
from obie.language.dictionary import base_forms, is_everyday_word
from obie.language.parse import Parse, Tokens
from obie.language.parser import split_words
from obie.ontology import Class, Ontology, Property

SEED_CONFIDENCE, ONTOLOGY_CONFIDENCE = 0.9, 0.8
LABELLED, LISTED, MEMBER = "labelled term", "listed term", "member"
Note = Callable[[Tokens, str], None]
"""Is told why a term that the text spells out does not count."""


@dataclass(frozen=True, slots=True)
class Entry:
    term: str
    meaning: str  # a class or a property
    source: str  # "seed", "labelled term", "listed term", or "label", "synonym", "example" or "member" of the ontology
    is_name: bool = False
    is_trigger: bool = False  # It reports an event or states a relation.
    link: str | None = None  # its identifier
    conditions: str = ""
    place: str = ""  # "aircraft.csv:14"

    @property
    def is_listed(self) -> bool:
        return self.source in (LISTED, MEMBER)

    @property
    def confidence(self) -> float:
        return SEED_CONFIDENCE if self.source == "seed" or self.is_listed else ONTOLOGY_CONFIDENCE

    def counts_in(self, ontology: Ontology) -> bool:
        """The word "count" is no count."""
        return self.source != "label" or not ontology.is_read_by_form(self.meaning)

    def __str__(self) -> str:
        return f'{self.source} "{self.term}" of {self.meaning}' + (f" ({self.place})" if self.place else "")


Match = tuple[Tokens, Entry]


class Lexicon:
    """Terms match whatever their case and inflection, but a capitalised one matches only as a name.

    `entries` are the seeds, the labelled terms and the triggers. The rest may be millions, and stay in `indexes`.
    """

    def __init__(self, entries: Iterable[Entry], indexes: Sequence[TermIndex] = ()) -> None:
        self.entries, self.indexes = sorted(set(entries), key=_rank), indexes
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

    def matches(self, analysis: Analysis, note: Note = lambda tokens, reason: None) -> list[Match]:
        """The terms that the text spells out, in order of their last word. A listed one overlaps no other."""
        found = {*self._from_entries(analysis.parse), *self._from_indexes(analysis, note)}
        return sorted(_apart(found, note), key=lambda match: (match[0][1], -match[0][0], _rank(match[1])))

    def _from_indexes(self, analysis: Analysis, note: Note) -> Iterator[Match]:
        surroundings = Surroundings(analysis)
        for tokens, term, index in find_terms(self.indexes, analysis):
            if term.is_name and not _reads_as_name(analysis.parse, tokens[0], tokens[1] - 1, term.term):
                continue
            place = f"{index.place}:{term.line}" if term.line else ""
            entry = Entry(
                term.term, term.meaning, term.source, bool(term.is_name), False, term.link, term.conditions, place
            )
            if unmet := surroundings.unmet(term.conditions, tokens):
                note(tokens, f'matches the {entry}, but not its condition "{unmet.text}".')
            else:
                yield tokens, entry

    def _from_entries(self, parse: Parse) -> Iterator[Match]:
        """Each is found from its last word leftwards."""
        for last, (lower, lemma) in enumerate(zip(parse.lowers, parse.lemmas, strict=True)):
            if lower not in self._lengths and lemma not in self._lengths:
                continue
            for form in sorted({lower, lemma} & self._lengths.keys()):
                for length in sorted(self._lengths[form]):
                    first = last - length
                    for entry in self._by_last_word[form].get(tuple(parse.lowers[max(first, 0) : last]), ()):
                        if first >= 0 and (not entry.is_name or _reads_as_name(parse, first, last, entry.term)):
                            yield (first, last + 1), entry


def term_words(term: str) -> tuple[str, ...]:
    words = split_words(term)
    return tuple(word.lower() for word in words[len(words) > 1 and words[0] in OPENERS :])


def build_lexicon(
    ontology: Ontology,
    indexes: Sequence[TermIndex],
    seeds: Iterable[tuple[str, str]] = (),
    labelled: Iterable[tuple[str, str]] = (),
) -> Lexicon:
    """From the ontology's triggers, and from the seeds and labelled terms whose class or relation it still has.

    One of the indexes holds `ontology_terms`.
    """
    stating: list[Class | Property] = [
        *map(ontology.classes.__getitem__, ontology.events),
        *ontology.relations.values(),
    ]
    triggers = (term for owner in stating for term in _wording(owner) if _is_trigger(term, ontology))
    entries = [Entry(term.term, term.meaning, term.source, is_trigger=True) for term in triggers]
    for meaning, seed in seeds:
        if meaning in ontology.classes or meaning in ontology.relations:
            is_trigger = _is_trigger(Term(seed, meaning, "seed", is_capitalised(seed)), ontology)
            entries.append(Entry(seed, meaning, "seed", is_capitalised(seed) and not is_trigger, is_trigger))
    entries += (Entry(term, meaning, LABELLED, is_capitalised(term)) for meaning, term in labelled)
    return Lexicon(entries, indexes)


def ontology_terms(ontology: Ontology) -> Iterator[Term]:
    """The ontology's own wording, but for its triggers."""
    return (term for owner in ontology.classes.values() for term in _wording(owner) if not _is_trigger(term, ontology))


def is_capitalised(term: str) -> bool:
    return term != term.lower()


def _wording(owner: Class | Property) -> Iterator[Term]:
    for wording in (owner.label, *owner.synonyms):
        yield Term(wording, owner.name, "synonym" if wording in owner.synonyms else "label", wording.isupper())
    if isinstance(owner, Class):
        linked = {name for name, _ in owner.members}
        yield from (Term(name, owner.name, MEMBER, is_capitalised(name), iri) for name, iri in owner.members)
        for name in owner.examples:
            if name not in linked:
                yield Term(name, owner.name, "example", is_capitalised(name))


def _is_trigger(term: Term, ontology: Ontology) -> bool:
    if term.meaning not in ontology.classes or not ontology.is_event(term.meaning):
        return term.meaning not in ontology.classes
    return not term.is_name or term.source == "label" or bool(ontology.roles(term.meaning))  # not "World War II"


def _rank(entry: Entry) -> tuple[object, ...]:
    return (
        -entry.confidence,
        not entry.conditions,
        entry.meaning,
        entry.term,
        entry.source,
        entry.place,
        entry.link or "",
    )


def _apart(matches: set[Match], note: Note) -> Iterator[Match]:
    """Where a listed term overlaps another the longer stays. Of two as long, that which had conditions to meet."""
    strict = {tokens for tokens, entry in matches if entry.conditions}
    listed = {tokens for tokens, entry in matches if entry.is_listed}
    holders: dict[int, set[Tokens]] = defaultdict(set)
    for tokens, entry in sorted(matches, key=lambda m: (m[0][0] - m[0][1], m[0] not in listed, m[0])):
        if entry.is_trigger:
            yield tokens, entry
            continue
        rivals = {rival for token in range(*tokens) for rival in holders[token]} - {tokens}
        if rivals if tokens in listed else rivals & listed:
            note(tokens, f"matches the {entry}, which gives way to a term that overlaps it.")
        elif entry.conditions or tokens not in strict:
            yield tokens, entry
            for token in range(*tokens):
                holders[token].add(tokens)


def _reads_as_name(parse: Parse, first: int, last: int, term: str) -> bool:
    """ "Shell" is not "a shell", nor "WHO" "who"; but "Aspirin" is "aspirin", which is no everyday word."""
    written = parse.words[first : last + 1]
    if len(written) > 1 or not is_everyday_word(written[0].lower()):
        return True
    return written[0].isupper() if term.isupper() else is_capitalised(written[0])

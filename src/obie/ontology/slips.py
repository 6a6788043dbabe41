"""Likely slips of the pen, found in time that grows no faster than the ontology."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from obie.faults import did_you_mean
from obie.ontology.graph import namespace_of
from obie.ontology.model import Class, Ontology, Property
from obie.ontology.spelling import folded

_MOST_COMPARISONS = 300_000
_SHORTEST_WORD = 6  # Shorter words that differ by a letter are usually two words.


class Suggester:
    """`did_you_mean`, until its comparisons have taken a few seconds."""

    def __init__(self, known: Collection[str]) -> None:
        self._known, self._left = known, _MOST_COMPARISONS
        self._given: dict[str, str] = {}

    def __call__(self, name: str) -> str:
        if name not in self._given and self._left > 0:
            self._left -= len(self._known)
            self._given[name] = did_you_mean(name, self._known)
        return self._given.get(name, "")


def likely_typos(ontology: Ontology) -> Iterator[tuple[str, str]]:
    """Terms that seem to be one term written twice: the name of one, and a sentence about both."""
    terms: list[Class | Property] = [*ontology.classes.values(), *ontology.properties.values()]
    uses = Counter(word for term in terms for word in _words(" ".join((term.label, term.definition, *term.synonyms))))
    for group in (ontology.classes, ontology.properties):
        spelt: dict[tuple[str, str], str] = {}
        shapes: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for name, term in group.items():
            namespace = namespace_of(term.iri)
            if (first := spelt.setdefault((namespace, folded(name)), name)) != name:
                yield name, f"{first} and {name} differ only in case or spacing."
            words = _words(term.label)
            for at, word in enumerate(words[:8]):
                if _SHORTEST_WORD <= len(word) <= 30 and word.isalpha():
                    shapes[" ".join([*words[:at], "*", *words[at + 1 :]])].append((word, name))
        for candidates in (candidates for candidates in shapes.values() if len(candidates) > 1):
            for (_, name), (_, other) in _near_pairs(candidates, uses):
                yield name, f'"{group[name].label}" and "{group[other].label}" differ by one letter. Is one a slip?'


def _near_pairs(words: list[tuple[str, str]], uses: Counter[str]) -> Iterator[tuple[tuple[str, str], tuple[str, str]]]:
    """Each word that is used nowhere else, with a word that is one slip away. A slip is rarely in the first letters."""
    by_deletion: dict[str, tuple[str, str]] = {}
    for item in sorted(words, key=lambda item: (-uses[item[0]], item)):
        word = item[0]
        keys = [word, *(word[:at] + word[at + 1 :] for at in range(2, len(word)))]
        near = (by_deletion[key] for key in keys if key in by_deletion)
        if uses[word] == 1 and (other := next((other for other in near if _is_slip(word, other[0])), None)):
            yield item, other
        for key in keys:
            by_deletion.setdefault(key, item)


def _is_slip(word: str, other: str) -> bool:
    """Of words that are equal without a letter each: whether one was dropped, changed or swapped with the next."""
    if len(word) != len(other):
        return f"{word}s" != other and f"{other}s" != word
    places = [at for at in range(len(word)) if word[at] != other[at]]
    return len(places) == 1 or (len(places) == 2 and places[1] == places[0] + 1 and sorted(word) == sorted(other))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())

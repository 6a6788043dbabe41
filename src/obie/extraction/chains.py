"""The chains of phrases that refer to one thing in a document, and what forbids two of them to be one."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from obie.domain.aliases import Words
from obie.domain.learned import Domain
from obie.extraction.variants import are_variants
from obie.ontology import Ontology

PLACE = "place"
"""The trait of where the gazetteer has a thing."""
Key = tuple[int, int]
"""A phrase, by the offsets of the mention that stands for it."""


@dataclass(slots=True)
class Traits:
    """What is known of a thing."""

    types: set[str] = field(default_factory=set)
    names: set[Words] = field(default_factory=set)
    values: set[tuple[str, str]] = field(default_factory=set)  # of what it has only one of: ("age", "34")
    apart: set[Key] = field(default_factory=set)  # phrases that are known to refer to something else

    def absorb(self, other: Traits) -> None:
        self.types |= other.types
        self.names |= other.names
        self.values |= other.values
        self.apart |= other.apart


class Chains:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._traits: dict[Key, Traits] = {}
        self._chains: dict[Key, Key] = {}  # for a phrase that has joined another's
        self._members: dict[Key, list[Key]] = {}  # for a chain of several

    def chain_of(self, key: Key) -> Key:
        return self._chains.get(key, key)

    def traits(self, key: Key) -> Traits:
        if (chain := self.chain_of(key)) not in self._traits:
            self._traits[chain] = Traits()
        return self._traits[chain]

    def size(self, key: Key) -> int:
        return len(self._members.get(self.chain_of(key), (key,)))

    def keep_apart(self, key: Key, others: Iterable[Key]) -> None:
        self.traits(key).apart.update(others)

    def join(self, one: Key, other: Key, *, are_aliases: bool = False) -> bool:
        """Makes two chains one, unless something forbids it. Returns whether they are one now."""
        if (one := self.chain_of(one)) != (other := self.chain_of(other)):
            if self._clash(one, other, are_aliases):
                return False
            smaller, larger = sorted((one, other), key=self.size)
            self._traits[larger].absorb(self._traits.pop(smaller))
            moved = self._members.pop(smaller, [smaller])
            self._members.setdefault(larger, [larger]).extend(moved)
            self._chains.update(dict.fromkeys(moved, larger))
        return True

    def _clash(self, one: Key, other: Key, are_aliases: bool) -> bool:
        ours, theirs, ontology = self.traits(one), self.traits(other), self._domain.ontology
        if other in map(self.chain_of, ours.apart) or one in map(self.chain_of, theirs.apart):
            return True
        if any(_are_two(first, second, ontology) for first in ours.types for second in theirs.types):
            return True
        for trait in {trait for trait, _ in ours.values} & {trait for trait, _ in theirs.values}:
            if not any(value[0] == trait for value in ours.values & theirs.values):
                return True
        pairs = [(name, other_name) for name in ours.names for other_name in theirs.names]
        if any(frozenset(pair) in self._domain.aliases.different for pair in pairs):
            return True
        if not pairs or are_aliases:
            return False
        return _is_named_after(ours, theirs) or _is_named_after(theirs, ours) or not self._are_named_alike(ours, theirs)

    def _are_named_alike(self, ours: Traits, theirs: Traits) -> bool:
        """The fullest name of one must fit a name of the other: "Reyes" is no bridge from Ana Reyes to Sam Reyes."""
        is_person = any("person" in self._domain.ontology.kinds(type_) for type_ in ours.types | theirs.types)

        def fullest(names: set[Words]) -> list[Words]:
            return [name for name in names if not any(set(name) < set(other) for other in names)]

        return any(
            are_variants(name, other, is_person=is_person) or other in self._domain.aliases_of(name)
            for name in fullest(ours.names)
            for other in fullest(theirs.names)
        )


def _is_named_after(thing: Traits, place: Traits) -> bool:
    """The Conservatoire de Paris is not Paris."""
    is_placed = [any(trait == PLACE for trait, _ in traits.values) for traits in (thing, place)]
    is_in_a_longer = (any(set(short) < set(name) for name in thing.names) for short in place.names)
    return is_placed == [False, True] and all(is_in_a_longer)


def _are_two(first: str, second: str, ontology: Ontology) -> bool:
    """A factory that is part of a company is not that company."""
    pairs = ((whole, other) for part, other in ((first, second), (second, first)) for whole in ontology.wholes(part))
    is_part = any(ontology.on_one_line(*pair) for pair in pairs)
    return ontology.are_disjoint(first, second) or (is_part and not ontology.on_one_line(first, second))

"""Gathers the mentions that name one thing: equal terms, forms of a name, acronyms and known aliases."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from scipy.cluster.hierarchy import DisjointSet

from obie.annotations import Entity, Mention
from obie.domain.learned import Domain, Words
from obie.extraction.variants import acronym_of, name_words, shortens
from obie.ontology import Ontology

_Key = tuple[Words, str]


def find_entities(
    mentions: Sequence[Mention], apposed: Iterable[tuple[Mention, Mention]], domain: Domain
) -> list[Entity]:
    ontology, sets = domain.ontology, DisjointSet()
    keys = {mention: (name_words([mention.span.text]), mention.type) for mention in mentions if mention.type}
    names = {key for mention, key in keys.items() if not mention.span.text.islower()}
    index: dict[Words, set[_Key]] = defaultdict(set)
    for key in keys.values():
        sets.add(key)
        words = key[0]
        parts = [words[:1], words[-1:], acronym_of(words)] if key in names else []
        for handle in (words, *parts, *domain.learned.aliases_by_name.get(words, ())):
            index[handle].add(key)
    for key in sorted(sets, key=lambda key: (-len(key[0]), key)):
        others = index[key[0]] | (index[key[0][:1]] | index[key[0][-1:]] if key in names else set())
        fuller = [other for other in sorted(others) if other != key and _is_form_of(key, other, key in names, domain)]
        equal = [other for other in fuller if other[0] == key[0]]
        # "Reyes" is left apart where both Ana Reyes and Sam Reyes are spoken of.
        for other in equal if len({sets[other] for other in fuller if other not in equal}) > 1 else fuller:
            _merge(sets, key, other, ontology)
    groups: dict[object, list[Mention]] = defaultdict(list)
    described = {description: keys[name] for name, description in apposed if name in keys}
    for mention, key in keys.items():
        groups[sets[described.get(mention, key)]].append(mention)
    return [_entity(group, ontology) for group in groups.values()]


def _is_form_of(key: _Key, other: _Key, is_name: bool, domain: Domain) -> bool:
    (words, type_), (full, other_type) = key, other
    if not words or not domain.ontology.on_one_line(type_, other_type):
        return False
    is_short = is_name and shortens(words, full, is_person="person" in domain.ontology.kinds(type_))
    is_alias = full in domain.learned.aliases_by_name.get(words, ())
    return words == full or is_short or is_alias or (is_name and words == acronym_of(full))


def _merge(sets: DisjointSet, one: _Key, other: _Key, ontology: Ontology) -> None:
    types, other_types = ({type_ for _, type_ in sets.subset(key)} for key in (one, other))
    if not any(ontology.are_disjoint(first, second) for first in types for second in other_types):
        sets.merge(one, other)


def _entity(mentions: list[Mention], ontology: Ontology) -> Entity:
    texts = [mention.span.text for mention in mentions]
    # A headline's capitals make no name: of the spellings of one string, that with the fewest is the usual one.
    usual = {text.lower(): text for text in sorted(texts, key=lambda text: -sum(map(str.isupper, text)))}
    name = max(usual.values(), key=lambda text: (not text.islower(), len(text)))
    finest = max(mentions, key=lambda mention: (ontology.depth(mention.type or ""), mention.confidence))
    return Entity(" ".join(name.split()), finest.type, tuple(mentions))

"""Gathers a document's mentions into entities. To the chains it adds equal terms, forms of a name and aliases."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from obie.annotations import Document, Entity, Mention, Place
from obie.domain.aliases import Words
from obie.domain.learned import Domain
from obie.extraction.chains import PLACE, Chains, Key
from obie.extraction.places import resolve_places
from obie.extraction.variants import acronym_of, name_words, shortens
from obie.ontology import Ontology

_Term = tuple[Words, str]
CAST, ACTION = "general reading of a phrase", "general reading of a clause"
_LONE = (CAST, ACTION)
_QUALIFIED = re.compile(
    r"(?:the )?((?i:central|(?:north|south)?-?(?:north|south|east|west)ern)|[A-Z][a-z]+(?:an|ish|ese)) "
)
_SETTLEMENTS = {"city", "town", "village"}
_RIVALS = 5  # So many of a term's latest chains are tried.


def join_terms(mentions: Sequence[Mention], chains: Chains, domain: Domain) -> None:
    places: dict[_Term, list[Key]] = defaultdict(list)  # one for each thing that has the term
    names: set[_Term] = set()
    linked: dict[str, Key] = {}
    for mention in (m for m in mentions if m.type and not domain.ontology.is_value(m.type)):
        term, key = (name_words([mention.span.text]), mention.type or ""), _key(mention)
        if mention.link:
            chains.join(key, linked.setdefault(mention.link, key), are_aliases=True)
        if not any(chains.join(key, other) for other in places[term][: -_RIVALS - 1 : -1]):
            places[term].append(key)
        if _is_name(mention, chains):
            names.add(term)
    index: dict[Words, set[_Term]] = defaultdict(set)
    for term in places:
        words = term[0]
        parts = [words[:1], words[-1:], acronym_of(words)] if term in names else []
        for handle in (words, *parts, *domain.aliases_of(words)):
            index[handle].add(term)
    for term in sorted(places, key=lambda term: (-len(term[0]), term)):
        others = index[term[0]] | (index[term[0][:1]] | index[term[0][-1:]] if term in names else set())
        fuller = [o for o in sorted(others) if o != term and _is_form_of(term, o, term in names, domain)]
        # A name that comes first and lacks several words is the maker or parent: "Acme", then "Acme Cloud Services".
        fuller = [o for o in fuller if not _is_parent(term, o, domain) or places[o][0] < places[term][0]]
        equal = [other for other in fuller if other[0] == term[0]]
        # "Reyes" is left apart where both Ana Reyes and Sam Reyes are spoken of.
        rivals = {chains.chain_of(key) for other in fuller if other not in equal for key in places[other]}
        for other in equal if len(rivals) > 1 else fuller:
            chains.join(places[term][0], places[other][0])


def find_entities(
    mentions: Sequence[Mention],
    chains: Chains,
    used: Collection[Mention],
    places: Mapping[Mention, Place],
    ontology: Ontology,
) -> list[Entity]:
    """A chain with no class is kept where it has a part in a fact, or the ontology takes any action as an event.

    With such an ontology a lone phrase is kept too, if it is of the cast or of an event.
    """
    groups: dict[Key, list[Mention]] = defaultdict(list)
    for mention in mentions:
        groups[chains.chain_of(_key(mention))].append(mention)
    is_general = bool(ontology.tops("action"))
    return [
        _placed(_entity(group, chains, ontology), places, ontology)
        for group in groups.values()
        if any(mention.type for mention in group)
        or (len(group) > 1 and (is_general or any(mention in used for mention in group)))
        or (is_general and not group[0].is_pronoun and not group[0].value and group[0].evidence.origin in _LONE)
    ]


def locate(document: Document, mentions: Sequence[Mention], chains: Chains, ontology: Ontology) -> dict[Mention, Place]:
    """Where each named place is. Two that lie in different regions are two things."""
    named = [m for m in mentions if ontology.is_place(m.type) and _is_name(m, chains)]
    places = resolve_places(document, named)
    for mention, place in places.items():
        where = place.iri or f"{place.country} {place.region}"
        chains.traits(_key(mention)).values.add((PLACE, f"{where} {_qualifier(mention)}".strip()))
    return places


def part_named(entity: Entity) -> str:
    qualifiers = {_qualifier(mention) for mention in entity.mentions if mention.type}
    return qualifiers.pop() if len(qualifiers) == 1 else ""


def _qualifier(mention: Mention) -> str:
    """Northern England is not England, nor Roman Britain Britain."""
    match = (
        mention.type and mention.extent and _QUALIFIED.fullmatch(mention.extent.text.removesuffix(mention.span.text))
    )
    return match[1] if match else ""


def _placed(entity: Entity, places: Mapping[Mention, Place], ontology: Ontology) -> Entity:
    """With its place and, where the ontology has a class for towns or countries, that class."""
    place = next(filter(None, map(places.get, entity.mentions)), None)
    finer = (
        [name for name in ontology.tops(place.kind or "") if ontology.is_a(name, entity.type or "")] if place else []
    )
    if place and (qualifier := part_named(entity)):
        return replace(entity, name=f"{qualifier} {entity.name}", place=place)
    return replace(entity, type=finer[0] if len(finer) == 1 else entity.type, place=place)


def _is_name(mention: Mention, chains: Chains) -> bool:
    """In a text that is all in lower case, only the parse tells."""
    return not mention.span.text.islower() or name_words([mention.span.text]) in chains.traits(_key(mention)).names


def _key(mention: Mention) -> Key:
    return mention.span.start, mention.span.end


def _is_parent(term: _Term, other: _Term, domain: Domain) -> bool:
    is_prefix = other[0][: len(term[0])] == term[0] and len(other[0]) > len(term[0]) + 1
    return is_prefix and "person" not in domain.ontology.kinds(term[1])


def _is_form_of(term: _Term, other: _Term, is_name: bool, domain: Domain) -> bool:
    (words, type_), (full, other_type) = term, other
    if not words or not domain.ontology.on_one_line(type_, other_type):
        return False
    is_short = is_name and shortens(words, full, is_person="person" in domain.ontology.kinds(type_))
    if domain.ontology.is_place(type_) and len(words) == 1:  # York is not York Minster.
        is_short = is_short and set(full[1:]) <= _SETTLEMENTS
    return words == full or is_short or full in domain.aliases_of(words) or (is_name and words == acronym_of(full))


def is_headline(sentence: str) -> bool:
    """Where each word has a capital, a name's end is hard to see: "Acme Buys Rival"."""
    words = [word for word in sentence.split() if len(word) > 3 and word[0].isalpha()]
    return len(words) > 2 and all(word[0].isupper() for word in words)


def _entity(mentions: list[Mention], chains: Chains, ontology: Ontology) -> Entity:
    typed = [mention for mention in mentions if mention.type]
    finest = max(typed, key=lambda mention: (ontology.depth(mention.type or ""), mention.confidence), default=None)
    traits = chains.traits(_key(mentions[0]))
    named = [mention for mention in mentions if name_words([mention.span.text]) in traits.names]
    spoken = [m for m in [m for m in named if m.type] or named or typed or mentions if not m.is_pronoun]
    texts = [m.span.text for m in [m for m in spoken if not is_headline(m.evidence.sentence.text)] or spoken]
    # A headline's capitals make no name: of the spellings of one string, that with the fewest is the usual one.
    usual = {text.lower(): text for text in sorted(texts, key=lambda text: -sum(map(str.isupper, text)))}
    speaker = next((value for trait, value in sorted(traits.values) if trait == "speaker"), "")
    # What has no name is called by its first noun. Later ones are vaguer: "pajamas", then "the garments".
    noun = name_words(texts[:1])[-1:]
    name = max(
        usual.values(),
        key=lambda text: (not text.islower(), text.islower() and name_words([text])[-1:] == noun, len(text)),
        default=speaker,
    )
    return Entity(" ".join(name.split()), finest.type if finest else None, tuple(mentions))

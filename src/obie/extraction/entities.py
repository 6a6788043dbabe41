"""Gathers a document's mentions into entities. To the chains it adds equal terms, forms of a name and aliases."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from obie.annotations import Document, Entity, Mention, Place
from obie.domain.learned import Domain, Words
from obie.extraction.chains import Chains, Key
from obie.extraction.places import resolve_places
from obie.extraction.variants import acronym_of, name_words, shortens
from obie.ontology import Ontology

_Term = tuple[Words, str]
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
    """A chain with no class is kept where it has a part in a fact, or the ontology takes any action as an event."""
    groups: dict[Key, list[Mention]] = defaultdict(list)
    for mention in mentions:
        groups[chains.chain_of(_key(mention))].append(mention)
    return [
        _placed(_entity(group, chains, ontology), places, ontology)
        for group in groups.values()
        if any(mention.type for mention in group)
        or (len(group) > 1 and (ontology.tops("action") or any(mention in used for mention in group)))
    ]


def locate(document: Document, mentions: Sequence[Mention], chains: Chains, ontology: Ontology) -> dict[Mention, Place]:
    """Where each named place is. Two that lie in different regions are two things."""
    named = [m for m in mentions if ontology.is_place(m.type) and _is_name(m, chains)]
    places = resolve_places(document, named)
    for mention, place in places.items():
        chains.traits(_key(mention)).values.add(("place", place.iri or f"{place.country} {place.region}"))
    return places


def _placed(entity: Entity, places: Mapping[Mention, Place], ontology: Ontology) -> Entity:
    """With its place and, where the ontology has a class for towns or countries, that class."""
    place = next(filter(None, map(places.get, entity.mentions)), None)
    finer = (
        [name for name in ontology.tops(place.kind or "") if ontology.is_a(name, entity.type or "")] if place else []
    )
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
    return words == full or is_short or full in domain.aliases_of(words) or (is_name and words == acronym_of(full))


def _entity(mentions: list[Mention], chains: Chains, ontology: Ontology) -> Entity:
    typed = [mention for mention in mentions if mention.type]
    finest = max(typed, key=lambda mention: (ontology.depth(mention.type or ""), mention.confidence), default=None)
    traits = chains.traits(_key(mentions[0]))
    named = [mention for mention in mentions if name_words([mention.span.text]) in traits.names]
    texts = [m.span.text for m in [m for m in named if m.type] or named or typed or mentions if not m.is_pronoun]
    # A headline's capitals make no name: of the spellings of one string, that with the fewest is the usual one.
    usual = {text.lower(): text for text in sorted(texts, key=lambda text: -sum(map(str.isupper, text)))}
    speaker = next((value for trait, value in sorted(traits.values) if trait == "speaker"), "")
    name = max(usual.values(), key=lambda text: (not text.islower(), len(text)), default=speaker)
    return Entity(" ".join(name.split()), finest.type if finest else None, tuple(mentions))

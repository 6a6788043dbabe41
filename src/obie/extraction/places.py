"""Decides which place each name means, by its size and by the other places of its document."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from heapq import nlargest

from obie.annotations import Document, Mention, Place
from obie.extraction.qualifiers import Toponym, read_toponyms
from obie.language.dictionary import is_everyday_word
from obie.language.gazetteer import Reading, gazetteer_version, lies_in, place_key

_DOMINANT = 0.75  # the share of belief that decides
# The weight of all that the gazetteer lacks, such as rivers, districts and hamlets; far more for "West" or "Earth".
_UNLISTED, _UNLISTED_WORD = 10_000, 3_000_000
_SAME_REGION, _SAME_COUNTRY, _NEXT_COUNTRY = 1000, 30, 10  # how many times likelier a reading then is

_Sense = tuple[str, tuple[Reading, ...], bool]
"""A name's key, its readings, and whether one of them must be right."""
_Beliefs = dict[Reading, float]


def resolve_places(document: Document, mentions: Sequence[Mention]) -> dict[Mention, Place]:
    """`mentions` are those of places, in order. What is not resolved is left out, as all is without the extra."""
    if not mentions or not gazetteer_version():
        return {}
    names = read_toponyms(document.text, mentions)
    models = _models(names)
    senses = {name: _sense(name) for name in names if name not in models}
    beliefs = {sense: _believe(sense, {}) for sense in senses.values()}
    for _ in range(2):
        support = _support(beliefs)
        beliefs = {sense: _believe(sense, support) for sense in beliefs}
    places: dict[Toponym, Place | None] = {}
    for name in reversed(senses):  # A container follows what it holds.
        best = [option.place for option, belief in beliefs[senses[name]].items() if belief >= _DOMINANT]
        around = places.get(name.container) if name.container else None
        places[name] = best[0] if best else around and Place(name.name, None, around.country, around.region)
    return {name.mention: place for name in names if name.mention and (place := places[models.get(name, name)])}


def _models(names: Sequence[Toponym]) -> dict[Toponym, Toponym]:
    """A bare name means what it did where it was last qualified, or else where it first is."""
    latest = {place_key(name.name): name for name in reversed(names) if name.container}
    models = {}
    for name in names:
        key = place_key(name.name)
        if name.container:
            latest[key] = name
        elif key in latest and not name.is_container and set(latest[key].options) <= set(name.options):
            models[name] = latest[key]
    return models


def _sense(name: Toponym) -> _Sense:
    is_sure = bool(name.container or name.is_container)
    options = [option for option in name.options if is_sure or not option.is_code]
    # A small town that shares a country's name is told from it in so many words: "Lebanon, Ohio".
    largest = max((option.weight for option in options if option.place.kind == "country"), default=0)
    options = [option for option in options if option.place.kind == "country" or option.weight >= largest / 100]
    # Of a place and its namesake around it, one is usually meant: the city of Madrid, but the country of Singapore.
    lesser = {
        inner if outer.place.kind != "region" or inner.weight < outer.weight / 5 else outer
        for outer in options
        if outer.place.kind != "town"
        for inner in options
        if lies_in(inner, outer)
    }
    return place_key(name.name), tuple(option for option in options if option not in lesser), is_sure


def _believe(sense: _Sense, support: Mapping[str, list[tuple[float, str]]]) -> _Beliefs:
    key, options, is_sure = sense

    def share(area: str) -> float:
        return next((belief for belief, other in support.get(area, ()) if other != key), 0)

    def likelihood(option: Reading) -> float:
        odds = [_SAME_REGION * share(area) if "-" in area else _SAME_COUNTRY * share(area) for area in _areas(option)]
        return max([1, *odds, *(_NEXT_COUNTRY * share(country) for country in option.neighbours)])

    weights = {option: option.weight * likelihood(option) for option in options}
    total = sum(weights.values()) + (0 if is_sure else _UNLISTED_WORD if is_everyday_word(key) else _UNLISTED)
    return {option: weight / total for option, weight in weights.items()}


def _support(beliefs: Mapping[_Sense, _Beliefs]) -> dict[str, list[tuple[float, str]]]:
    """For each region and country, the two names that are surest to be in it. One may be the name that asks."""
    found: dict[str, dict[str, float]] = defaultdict(dict)
    for (key, *_), options in beliefs.items():
        shares: dict[str, float] = defaultdict(float)
        for option, belief in options.items():
            for area in _areas(option):
                shares[area] += belief
        for area, share in shares.items():
            # A name that is in doubt itself says little, and one that is probably elsewhere says nothing.
            found[area][key] = max(found[area].get(key, 0), max(2 * share - 1, 0) ** 2)
    return {area: nlargest(2, zip(shares.values(), shares, strict=True)) for area, shares in found.items()}


def _areas(option: Reading) -> list[str]:
    """The regions and the country that a place is, or is in."""
    return [code for code in (option.code, *option.within) if code[0].isalpha() and not code.endswith("*")]

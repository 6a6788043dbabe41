"""The verbs behind nouns: "explosion" is a form of "explode"."""

from __future__ import annotations

from functools import lru_cache

from obie.language.dictionary import base_forms, known_words

_IRREGULAR = {
    "acquisition": "acquire",
    "death": "die",
    "departure": "depart",
    "destruction": "destroy",
    "discovery": "discover",
    "injury": "injure",
    "loss": "lose",
    "marriage": "marry",
    "merger": "merge",
    "robbery": "rob",
    "sale": "sell",
    "stoppage": "stop",
    "theft": "steal",
}
_SUFFIXES = (
    ("ification", "ify"),
    ("ion", "e"),
    ("ion", ""),
    ("ation", "e"),
    ("ation", ""),
    ("uction", "uce"),
    ("sion", "de"),
    ("sion", "d"),
    ("ssion", "t"),
    ("ment", ""),
    ("ure", "e"),
    ("ure", ""),
    ("ance", ""),
    ("al", "e"),
    ("al", ""),
)
_PARTICLES = ("over", "out", "down", "off", "up")
_SHORTEST_STEM = 4


@lru_cache(maxsize=1 << 16)
def verb_behind(noun: str) -> str | None:
    """The verb, with its particle, whose action a noun names; "murder" is its own."""
    verbs = known_words("verb")
    if noun in _IRREGULAR or noun in verbs:
        return _IRREGULAR.get(noun, noun)
    if noun.endswith("ing"):
        return next(iter(base_forms(noun, "verb")), None)
    for particle in _PARTICLES:
        if noun.endswith(particle) and len(stem := noun.removesuffix(particle)) > 2 and stem in verbs:
            return f"{stem} {particle}"
    stems = (noun.removesuffix(old) + new for old, new in _SUFFIXES if noun.endswith(old))
    return next((stem for stem in stems if len(stem) >= _SHORTEST_STEM and stem in verbs), None)

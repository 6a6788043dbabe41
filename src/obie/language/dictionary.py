"""English words out of context: their base forms and their usual case."""

from __future__ import annotations

import json
from functools import cache, lru_cache
from typing import Any

from obie.language.models import cased_vocabulary, loading, parser_folder

PREPOSITIONS = frozenset(
    {"aboard", "about", "above", "across", "after", "against", "along", "amid", "among", "around", "as", "at"}
    | {"before", "behind", "below", "beneath", "beside", "between", "beyond", "by", "despite", "during", "following"}
    | {"for", "from", "in", "including", "inside", "into", "near", "of", "off", "on", "onto", "out", "outside", "over"}
    | {"per", "since", "through", "throughout", "to", "toward", "towards", "under", "until", "upon", "via", "with"}
    | {"within", "without"}
)
_OWN_PARTICIPLES = frozenset(
    {"burst", "cast", "cut", "hit", "hurt", "let", "put", "read", "run", "set", "shut", "split"}
)
# Sentence openings inflate the counts of capitalised forms, so one wins only if its rank is this much better.
_HANDICAP = 3.0
_HANDICAP_BESIDE_NAME = 0.4
_EVERYDAY_RANK = 20_000
_NATIONALITY_ENDINGS = ("an", "ese")


@cache
def _table(name: str, part_of_speech: str) -> Any:
    return lookups().get_table(name).get(part_of_speech, {})


@cache
def lookups() -> Any:
    """The lemmatiser's tables, as it takes them."""
    from spacy.lookups import Lookups

    with loading(folder := parser_folder()):
        tables = Lookups().from_bytes((folder / "lemmatizer" / "lookups" / "lookups.bin").read_bytes())
    index = tables.get_table("lemma_index")
    for part_of_speech in index:
        index[part_of_speech] = frozenset(index[part_of_speech])  # It comes as a list, and is searched for each word.
    return tables


@cache
def known_words(part_of_speech: str) -> frozenset[str]:
    """The base forms of "verb", "noun", "adj" or "adv" in the parser's dictionary."""
    return frozenset(_table("lemma_index", part_of_speech))


@lru_cache(maxsize=1 << 16)
def base_forms(word: str, part_of_speech: str) -> tuple[str, ...]:
    """The dictionary words that a lower-case word can be a form of: "found" gives "find" and "found"."""
    rules = _table("lemma_rules", part_of_speech)
    regular = [word.removesuffix(old) + new for old, new in rules if word.endswith(old)]
    known = [form for form in (word, *regular) if form in known_words(part_of_speech)]
    return tuple(dict.fromkeys([*_table("lemma_exc", part_of_speech).get(word, ()), *known]))


def word_forms(word: str) -> frozenset[str]:
    """A word or phrasal verb as typed, in lower case, and the base forms that it may stand for."""
    first, space, particle = word.lower().strip().partition(" ")
    return frozenset(
        base + space + particle for base in (first, *base_forms(first, "verb"), *base_forms(first, "noun"))
    )


def is_participle(word: str) -> bool:
    """Whether "was" before the word makes a passive."""
    is_inflected = word.endswith("ed") or any(base != word for base in base_forms(word, "verb"))
    return word in _OWN_PARTICIPLES or (is_inflected and not word.endswith(("ing", "s")))


def is_everyday_word(word: str) -> bool:
    return _ranks().get(word, _EVERYDAY_RANK) < _EVERYDAY_RANK


def rank_of(form: str) -> int | None:
    """Its place among the commonest words, where each way of writing a word has its own."""
    return _ranks().get(form)


def usual_form(word: str, beside_name: bool = False) -> str | None:
    """How a lower-case word is usually written in the middle of a sentence."""
    if form := _commonest_forms(_HANDICAP_BESIDE_NAME if beside_name else _HANDICAP).get(word):
        return form
    nouns, adjectives = base_forms(word, "noun"), base_forms(word, "adj")
    if nouns and nouns[0].endswith(_NATIONALITY_ENDINGS) and nouns[0] in known_words("adj"):
        return word.capitalize()
    # The dictionary has names among its nouns, so a rare noun that ends as names do is left undecided.
    is_common_noun = nouns and not word.endswith(("a", "i", "o", "u", "z"))
    return word if is_common_noun or adjectives or base_forms(word, "verb") or base_forms(word, "adv") else None


@cache
def _ranks() -> dict[str, int]:
    with loading((file := cased_vocabulary()).parent):
        vocabulary: dict[str, int] = json.loads(file.read_bytes())["model"]["vocab"]
    return {piece[1:]: rank for piece, rank in vocabulary.items() if piece[0] == "Ġ"}  # It marks a word's start.


@cache
def _commonest_forms(handicap: float) -> dict[str, str]:
    ranks = _ranks()
    ranked = sorted(ranks, key=lambda form: -ranks[form] * (1 if form.islower() else handicap))
    return {form.lower(): form for form in ranked if form.isascii() and form.isalpha()}

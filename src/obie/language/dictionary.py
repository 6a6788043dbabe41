"""English words out of context: their base forms and their usual case."""

from __future__ import annotations

import json
from functools import cache, lru_cache
from typing import Any

from obie.language.models import cased_vocabulary, parser_folder

PARTS_OF_SPEECH = ("verb", "noun", "adj")
# Sentence openings inflate the counts of capitalised forms, so one wins only if its rank is this much better.
_HANDICAP = 3.0
_HANDICAP_BESIDE_NAME = 0.4
_NATIONALITY_ENDINGS = ("an", "ese")


@cache
def _table(name: str, part_of_speech: str) -> Any:
    return _lookups().get_table(name).get(part_of_speech, {})


@cache
def _lookups() -> Any:
    from spacy.lookups import Lookups

    return Lookups().from_disk(parser_folder() / "lemmatizer" / "lookups")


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
def _commonest_forms(handicap: float) -> dict[str, str]:
    vocabulary: dict[str, int] = json.loads(cased_vocabulary().read_bytes())["model"]["vocab"]
    # "Ġ" marks a piece that starts a word.
    ranks = {piece[1:]: rank for piece, rank in vocabulary.items() if piece[0] == "Ġ"}
    ranked = sorted(ranks, key=lambda form: -ranks[form] * (1 if form.islower() else handicap))
    return {form.lower(): form for form in ranked if form.isascii() and form.isalpha()}

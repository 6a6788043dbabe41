"""When a word of a question and a word of a text say the same."""

from __future__ import annotations

import re
import unicodedata
from functools import cache, lru_cache

from obie.extraction.general.actions import shared_names
from obie.language.derivation import verb_behind
from obie.language.dictionary import base_forms, word_forms

# Near enough to be worth a look, though not the same. Those that are the same are in synonyms.yaml.
_KIN = (
    "kill die dead death shoot execute fatality",
    "explode bomb blast dynamite",
    "attack strike hit shoot fire bomb",
    "kidnap seize hostage hold",
    "arrest capture seize jail",
    "damage destroy hit harm",
    "burn fire torch ignite",
    "steal rob",
    "lead head chief direct run command chair",
    "work employ affiliate member belong",
    "hire employ appoint sign",
    "convict guilty sentence",
    "buy own bid",
    "pay cost spend price",
    "ask demand request seek",
    "go travel leave visit arrive fly",
    "throw hurl toss",
    "place plant put",
    "find discover recover",
    "appoint name elect choose",
    "marry wife husband spouse",
    "bear birth",
    "live reside home",
    "locate base headquarter situate",
    "win defeat victory",
    "make produce manufacture build develop",
    "release free publish launch",
    "suspend halt stop end",
    "participate attend join",
    "say tell announce report state",
)


def plain(word: str) -> str:
    """In lower case, with no accent or full stop."""
    return re.sub(r"[\u0300-\u036f.]", "", unicodedata.normalize("NFKD", word.casefold()))


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", plain(text))


@lru_cache(maxsize=1 << 16)
def senses(word: str) -> frozenset[str]:
    """All that a word may be a form of: "abductions" gives "abduction", "abduct" and "kidnap"."""
    forms = set(word_forms(word := plain(word)))
    forms.update(verb for form in list(forms) if len(form) > 3 and (verb := verb_behind(form)))
    doings = (form[:-2] + "ed" for form in list(forms) if len(form) > 5 and form.endswith(("er", "or")))
    forms.update(verb for doing in doings for verb in base_forms(doing, "verb"))  # A leader leads.
    return frozenset({*forms, *filter(None, map(shared_names().get, forms))})


def kin_of(own: frozenset[str]) -> frozenset[str]:
    return frozenset(word for group in _groups() if group & own for word in group) - own


def spellings_of(own: frozenset[str]) -> set[str]:
    """The words to search for, which SQLite will inflect only if they are regular."""
    return {*own, *(verb for verb, name in shared_names().items() if name in own)}


@cache
def _groups() -> list[frozenset[str]]:
    return [frozenset(group.split()) for group in _KIN]

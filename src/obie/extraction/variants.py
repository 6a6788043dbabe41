"""When two strings are forms of one name."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from nicknames import NickNamer

from obie.domain.aliases import Words
from obie.extraction.names import is_legal_form

_ARTICLES = ("the", "a", "an")
_LINKING_WORDS = ("of", "and", "for", "de", "the")


def name_words(parts: Iterable[str]) -> Words:
    """A name's words in lower case, without punctuation, articles or a legal form."""
    return _name_words(" ".join(parts))


@lru_cache(maxsize=1 << 14)
def _name_words(name: str) -> Words:
    words = re.findall(r"[^\W_]+", name.casefold().replace(".", ""))
    while len(words) > 1 and is_legal_form(words[-1]):
        words.pop()
    return tuple(word for word in words if word not in _ARTICLES or len(words) == 1)


def shortens(short: Words, full: Words, *, is_person: bool) -> bool:
    """A company goes by its first words. A person goes by any of her names, in their order."""
    if is_person:
        rest = iter(full)
        return bool(short) and all(word in rest for word in short)
    return bool(short) and (full[: len(short)] == short or (len(short) > 1 and full[-len(short) :] == short))


def are_variants(one: Words, other: Words, *, is_person: bool) -> bool:
    """Whether two names may be of one thing, if the context says that they are."""
    short, full = sorted((one, other), key=len)
    if short == acronym_of(full) or set(short) <= set(full) or "".join(short) == "".join(word[0] for word in full):
        return True
    if is_person and short and short[-1] == full[-1]:  # "J. Reyes", "Sam Reyes" and "Samuel Reyes"
        return short[0].startswith(full[0]) or full[0].startswith(short[0]) or full[0] in given_name_forms(short[0])
    return False


def is_given_name(word: str) -> bool:
    return bool(given_name_forms(word))


def given_name_forms(given_name: str) -> set[str]:
    return _nicknames().canonicals_of(given_name) | _nicknames().nicknames_of(given_name)


@cache
def _nicknames() -> NickNamer:
    return NickNamer()


def acronym_of(words: Words) -> Words:
    initials = "".join(word[0] for word in words if word not in _LINKING_WORDS)
    return (initials,) if len(initials) > 2 else ()

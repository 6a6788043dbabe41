"""When two strings are forms of one name."""

from __future__ import annotations

import re
from collections.abc import Iterable

from obie.domain.learned import Words
from obie.extraction.names import is_legal_form

_ARTICLES = ("the", "a", "an")
_LINKING_WORDS = ("of", "and", "for", "de", "the")


def name_words(parts: Iterable[str]) -> Words:
    """A name's words in lower case, without punctuation, articles or a legal form."""
    words = re.findall(r"[^\W_]+", " ".join(parts).casefold().replace(".", ""))
    while len(words) > 1 and is_legal_form(words[-1]):
        words.pop()
    return tuple(word for word in words if word not in _ARTICLES or len(words) == 1)


def shortens(short: Words, full: Words, *, is_person: bool) -> bool:
    """A company goes by its first words. A person goes by any of her names, in their order."""
    if is_person:
        rest = iter(full)
        return bool(short) and all(word in rest for word in short)
    return bool(short) and (full[: len(short)] == short or (len(short) > 1 and full[-len(short) :] == short))


def acronym_of(words: Words) -> Words:
    initials = "".join(word[0] for word in words if word not in _LINKING_WORDS)
    return (initials,) if len(initials) > 2 else ()

"""Restores the case of upper-case text. Every character keeps its offset."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable

_WORD = re.compile(r"[^\W\d_]+")
# Upper case from the start of a line or sentence to the end of one: a headline, a telex or a shouted warning.
_SHOUT = re.compile(r"(?:^|(?<=[.!?] ))[^a-z\n]+(?:$|(?<=[.!?])(?= ))", re.MULTILINE)
_SENTENCE_OPENING = re.compile(r"(?:^|[.!?:\]][\"”’)]?\s|\n\s*\n|--)[\s\"“‘'(\[]*$")
_SHORTEST_SHOUT = 3  # words; fewer are more likely acronyms

UsualForm = Callable[[str], str | None]
"""Given a word in lower case, how it is usually written, or None if it is unknown."""


def restore_case(text: str, usual_form: UsualForm) -> str:
    """Mixed-case passages stay as they are, and show how the document writes its own names."""
    if not any(_is_shout(shout[0]) for shout in _SHOUT.finditer(text)):
        return text
    own = _own_forms(text)

    def word(match: re.Match[str]) -> str:
        written, lower = match[0], match[0].lower()
        before, after = match.string[max(match.start() - 12, 0) : match.start()], match.string[match.end() : match.end() + 2]
        if len(lower) != len(written) or _is_code(written, before, after):
            return written
        if before[-1:] in ("'", "’") and before[-2:-1].isalpha() and len(lower) <= 2:
            return lower
        form = own.get(lower) or usual_form(lower) or _unknown_form(lower, before, after)
        if form.islower() and _SENTENCE_OPENING.search(before):
            form = form.capitalize()
        return form if len(form) == len(written) else written

    return _SHOUT.sub(lambda shout: _WORD.sub(word, shout[0]) if _is_shout(shout[0]) else shout[0], text)


def _is_shout(passage: str) -> bool:
    return passage.isupper() and sum(len(word) > 1 for word in _WORD.findall(passage)) >= _SHORTEST_SHOUT


def _is_code(word: str, before: str, after: str) -> bool:
    """Initials, and the letters of "AK-47" or "B12"."""
    is_initial = len(word) == 1 and (after[:1] == "." or before[-1:] == ".")
    return is_initial or (len(word) <= 3 and bool(re.match(r"-?\d", after)))


def _unknown_form(lower: str, before: str, after: str) -> str:
    """A word that no dictionary has is a name; an acronym if it is short and bracketed or cannot be said."""
    bracketed = before[-1:] in ("(", "[") and after[:1] in (")", "]")
    unsayable = not re.search(r"[aeiouyà-ü]", lower)
    return lower.upper() if unsayable or len(lower) <= (5 if bracketed else 3) else lower.capitalize()


def _own_forms(text: str) -> dict[str, str]:
    quiet = _SHOUT.sub("\n\n", text)
    counts = Counter(
        word[0]
        for word in _WORD.finditer(quiet)
        if not _SENTENCE_OPENING.search(quiet[max(word.start() - 12, 0) : word.start()])
    )
    return {form.lower(): form for form, _ in reversed(counts.most_common())}

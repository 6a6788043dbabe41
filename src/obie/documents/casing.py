"""Restores the case of upper-case text. Every character keeps its offset."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable

WORD = re.compile(r"[^\W\d_]+")
# Upper case from the start of a line or sentence to the end of one: a headline, a telex or a shouted warning.
_SHOUT = re.compile(r"(?:^|(?<=[.!?] ))[^a-z\n]{1,10000}(?:$|(?<=[.!?])(?= ))", re.MULTILINE)
_SENTENCE_OPENING = re.compile(r"(?:\A|(?<!\b[A-Z])[.!?:][\"”’)]?\s|\n\s*\n|--)[\s\"“‘'(\[]*\Z")
_SHORTEST_SHOUT = 3  # words; fewer are more likely acronyms

UsualForm = Callable[[str, bool], str | None]
"""Given a word in lower case and whether it stands beside a name: how it is usually written, if it is known."""


def restore_case(text: str, usual_form: UsualForm) -> str:
    """Mixed-case passages stay as they are, and show how the document writes its own names."""
    shouts = [shout for shout in _SHOUT.finditer(text) if text.isupper() or _is_shout(shout[0])]
    if not shouts:
        return text
    own, restored = _own_forms(text), list(text)
    for shout in shouts:
        words = list(WORD.finditer(text, *shout.span()))
        forms = [_form(word, own.get(word[0].lower()) or usual_form(word[0].lower(), False)) for word in words]
        for number, (word, form) in enumerate(zip(words, forms, strict=True)):
            follows_name = number and text[word.start() - 1] == " " and _is_name(forms[number - 1])
            follows_name = follows_name and words[number - 1].end() == word.start() - 1
            leads_name = number + 1 < len(words) and text[word.end() : words[number + 1].start()] == " "
            if form.islower() and (follows_name or (leads_name and _is_name(forms[number + 1]))):
                form = _form(word, usual_form(form, True) or form)
            if form.islower() and _opens_sentence(word):
                form = form.capitalize()
            if len(form) == len(word[0]):
                restored[word.start() : word.end()] = form
    return "".join(restored)


def recased(text: str, case: Callable[[str], str]) -> str:
    """A letter such as "ß", whose other case is longer, stays."""
    return "".join(other if len(other := case(letter)) == 1 else letter for letter in text)


def _is_shout(passage: str) -> bool:
    return passage.isupper() and sum(len(word) > 1 for word in WORD.findall(passage)) >= _SHORTEST_SHOUT


def _is_name(form: str) -> bool:
    return len(form) > 1 and form.istitle()


def _before(word: re.Match[str]) -> str:
    return word.string[max(word.start() - 12, 0) : word.start()]


def _opens_sentence(word: re.Match[str]) -> bool:
    return bool(_SENTENCE_OPENING.search(word.string, max(word.start() - 12, 0), word.start()))


def _form(word: re.Match[str], usual: str | None) -> str:
    written, lower = word[0], word[0].lower()
    before, after = _before(word), word.string[word.end() : word.end() + 2]
    if before[-1:] in ("'", "’") and before[-2:-1].isalpha() and len(lower) <= 2:
        return lower  # "'s", "'ll"
    is_initial = len(written) == 1 and "." in (after[:1], before[-1:])
    if is_initial or (len(written) <= 3 and re.match(r"-?\d", after)):  # "U.S.", "AK-47"
        return written
    if lower in ("may", "march") and re.search(r"\d $| \d", f"{before[-2:]}\n{after}", re.MULTILINE):
        return lower.capitalize()
    if usual:
        return usual
    # A word that no dictionary has is a name; an acronym if it is short, bracketed or cannot be said.
    is_bracketed = before[-1:] in ("(", "[") and after[:1] in (")", "]")
    is_acronym = len(lower) <= (5 if is_bracketed else 3) or not re.search(r"[aeiouyà-ü]", lower)
    return written if is_acronym else lower.capitalize()


def _own_forms(text: str) -> dict[str, str]:
    quiet = _SHOUT.sub("\n\n", text)
    counts = Counter(word[0] for word in WORD.finditer(quiet) if not _opens_sentence(word))
    return {form.lower(): form for form, _ in reversed(counts.most_common())}

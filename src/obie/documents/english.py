"""Tells a text that is plainly in another language. In doubt, a text is English."""

from __future__ import annotations

import re
from collections import Counter
from functools import cache
from importlib.metadata import distribution
from runpy import run_path

import regex

_SAMPLE = 4000  # characters, from each of three places
_WORD = re.compile(r"[^\W\d_]{2,}")
# Frequent in English and rare in every language below.
_ENGLISH = frozenset(
    {"the", "and", "of", "that", "with", "from", "this", "were", "which", "been", "have", "they", "their", "said", "it"}
)
_LANGUAGES = dict(
    re.findall(
        r"(\w+):(\w+)",
        "ca:Catalan cs:Czech da:Danish de:German es:Spanish et:Estonian fi:Finnish fr:French hr:Croatian "
        "hu:Hungarian id:Indonesian it:Italian la:Latin lt:Lithuanian lv:Latvian nb:Norwegian nl:Dutch pl:Polish "
        "pt:Portuguese ro:Romanian sk:Slovak sl:Slovene sq:Albanian sv:Swedish tl:Tagalog tr:Turkish vi:Vietnamese",
    )
)
# They join the parts of names in English text too.
_PARTICLES = frozenset(
    {"al", "da", "das", "de", "del", "della", "der", "di", "do", "dos", "du", "el", "la", "le", "van", "von"}
)
_FEWEST_CLUES = 4  # different function words of the other language
_FEWEST_LETTERS = 12


def other_language(text: str) -> str | None:
    """What the text seems to be written in, if not English: "French", or "another script"."""
    if len(text) > 3 * _SAMPLE:
        text = " ".join(text[start : start + _SAMPLE] for start in (0, len(text) // 2, len(text) - _SAMPLE))
    words = Counter(_WORD.findall(text.lower()))
    total = words.total()
    if sum(words[word] for word in _ENGLISH) > 0.03 * total:
        return None
    foreign = 0 if text.isascii() else len(regex.findall(r"[^\P{L}\p{Latin}\p{Common}]", text))
    if foreign >= _FEWEST_LETTERS and foreign > len(regex.findall(r"\p{Latin}", text)):
        return "another script"
    if len(words) < 2 * _FEWEST_CLUES:
        return None
    # Names and acronyms are no clue, so a word counts only as it is written in lower case.
    small = set(_WORD.findall(text.lower() if text.isupper() else text)) - _PARTICLES - _stop_words("en")
    code = max(_LANGUAGES, key=lambda code: sum(words[word] for word in _stop_words(code).intersection(words)))
    clues, own = small & _stop_words(code), _stop_words(code).intersection(words)
    english = sum(words[word] for word in _stop_words("en").intersection(words) - own)
    is_other = len(clues) >= _FEWEST_CLUES and sum(words[word] for word in clues) > max(0.1 * total, 2 * english)
    return _LANGUAGES[code] if is_other else None


@cache
def _stop_words(code: str) -> frozenset[str]:
    """From spaCy's file, since importing spaCy takes seconds."""
    return frozenset(run_path(str(distribution("spacy").locate_file(f"spacy/lang/{code}/stop_words.py")))["STOP_WORDS"])

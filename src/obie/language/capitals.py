"""Decides from its neighbours whether a word of a one-case text has a capital, as "house" has after "White"."""

from __future__ import annotations

import math
import re
import zlib
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from obie.documents.casing import WORD, recased, restore_case
from obie.language.dictionary import base_forms, known_words, rank_of, usual_form

FILE = Path(__file__).with_name("capitals.npz")
BUCKETS = 4096
_REACH = 3  # words on either side
_GAPS = [
    re.compile(gap) for gap in (" ", ", ", r"\. ", r"\.", "-", "'", r"\S*\n.*", r".*\d", r".*\d.*", r'.*"', r'\S*".*')
]
_GAPS += [re.compile(gap) for gap in (r".*[(\[]", r"[)\]].*", r"[:;].*", r"[!?].*", r".*(--|[—–]).*")]
_ABBREVIATION = re.compile(r"(?<![\w.'])(?:[A-Z]{2,6}\.|(?:[A-Z]\.){2})(?!\w)")
_CODE = re.compile(r"[a-z]\d|\d[a-z]|\w[@_]\w|://|www\.")  # Lower case is right for hashes and addresses.
_PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")


def with_capitals(text: str) -> str:
    """Every character keeps its offset. Acronyms and forms such as "iPhone" come from the dictionary."""
    restored, settled = first_guess(text)
    words, letters, weights = list(WORD.finditer(restored)), list(restored), _weights()
    if words:
        measures, buckets = describe(restored)
        hidden = measures @ weights["measures"] + weights["buckets"][buckets].sum(axis=1) + weights["bias"]
        odds = np.maximum(hidden, 0) @ weights["output"] + weights["output_bias"]
        for word, is_capital in zip(words, odds.ravel() > 0, strict=True):
            if is_decided_here(word):
                letters[word.start()] = recased(word[0][0], str.upper if is_capital else str.lower)
    for start, form in settled.items():
        letters[start : start + len(form)] = form
    return "".join(letters)


def first_guess(text: str) -> tuple[str, dict[int, str]]:
    """The text restored word by word, and by offset the abbreviations and codes whose spelling is settled.

    Codes, and the full stops of abbreviations, are blanked, so that they mislead no neighbour.
    """
    letters, settled = list(upper := recased(text, str.upper)), {}
    for match in _ABBREVIATION.finditer(upper):
        form, word = _abbreviations().get(match[0]), match[0][:-1].lower()
        # "Ill." and "Mass." are states only after a town and its comma.
        is_word = len(word) > 2 and any(word in known_words(part) for part in ("verb", "adj"))
        if form and (not is_word or upper[match.start() - 2 : match.start()] == ", "):
            settled[match.start()], letters[match.end() - 1] = form, " "
    for match in re.finditer(r"\w(?:\S*\w)?", text) if text.islower() else ():
        if _CODE.search(match[0]):
            settled[match.start()], letters[match.start() : match.end()] = match[0], "0" * len(match[0])
    return restore_case("".join(letters), usual_form), settled


def is_decided_here(word: re.Match[str]) -> bool:
    return word.start() > 0 and (len(word[0]) == 1 or word[0][1:].islower())


def describe(text: str) -> tuple[NDArray[np.float32], NDArray[np.intp]]:
    """For each word, measures of it and its neighbours, and the hash buckets of their spellings."""
    words = list(WORD.finditer(text))
    edges = [0, *(edge for word in words for edge in word.span()), len(text)]
    gaps = ["\n", *(text[start:end][:8] for start, end in zip(edges[2::2], edges[3::2], strict=True))]
    own = np.array([(*_measures(word[0]), *_gap(gaps[at])) for at, word in enumerate(words)], np.float32)
    padded = np.pad(own, ((_REACH, _REACH), (0, 0)))
    padded[_REACH + len(words), -len(_GAPS) :] = _gap(gaps[-1])
    lowers = ["", *(word[0].lower() for word in words), ""]
    spellings = (
        (f"<{before}", word, f">{after}", f"-{word[-3:]}", f"-{word[-2:]}", f">-{after[-3:]}")
        for before, word, after in zip(lowers, lowers[1:], lowers[2:], strict=False)
    )
    buckets = np.array([[zlib.crc32(spelling.encode()) % BUCKETS for spelling in word] for word in spellings])
    return np.hstack([padded[shift : shift + len(words)] for shift in range(2 * _REACH + 1)]), buckets


@lru_cache(maxsize=1 << 16)
def _measures(word: str) -> tuple[float, ...]:
    lower = word.lower()
    ranks = [rank_of(form) for form in (lower, lower.capitalize(), lower.upper())]
    common = [0 if rank is None else (11.5 - math.log(max(rank - 250, 5))) / 4 for rank in ranks]
    return (
        *common,
        *(rank is None for rank in ranks[:2]),
        max(-1, min(1, 2 * (common[1] - common[0]))),
        *(lower in known_words(part) for part in _PARTS_OF_SPEECH),
        *(any(base != lower for base in base_forms(lower, part)) for part in _PARTS_OF_SPEECH[:2]),
        word[0].isupper(),
        word.isupper(),
        len(word) == 1,
        min(len(word), 12) / 8,
    )


@lru_cache(maxsize=1 << 12)
def _gap(gap: str) -> tuple[bool, ...]:
    gap = re.sub(r"(?<![\r\n])\r?\n(?![\r\n])", " ", gap) if gap != "\n" else gap  # A wrapped line runs on.
    return tuple(bool(kind.fullmatch(re.sub(" +", " ", re.sub(r"[\r\n]+", "\n", gap)))) for kind in _GAPS)


@cache
def _abbreviations() -> dict[str, str]:
    """Those that the parser knows, each by its upper-case form."""
    from spacy.lang.en.tokenizer_exceptions import TOKENIZER_EXCEPTIONS

    # Of two spellings the last stays: "e.g.", but "Co.".
    forms = sorted(TOKENIZER_EXCEPTIONS, key=lambda form: form.islower() == (form.count(".") > 1))
    return {form.upper(): form for form in forms if form.endswith(".")}


@cache
def _weights() -> dict[str, NDArray[np.float32]]:
    with np.load(FILE) as arrays:
        return {name: arrays[name].astype(np.float32) for name in arrays.files}

"""Numbers in digits or words: patterns for lower-case text, and their exact values."""

from __future__ import annotations

import re
import unicodedata
from fractions import Fraction

from obie.language.windows import any_of

_ONES = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_SMALL = {
    **{word: value for value, word in enumerate(f"zero {_ONES} {_TEENS}".split())},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), start=2)},
}
_RANKS = {"thirtieth": 30} | {word: value for value, word in enumerate(_ORDINALS.split(), start=1)}
SCALES = {"thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7, "billion": 10**9, "trillion": 10**12}
SHORT_SCALES = {
    "k": 10**3,
    "m": 10**6,
    "mm": 10**6,
    "mn": 10**6,
    "mln": 10**6,
    "b": 10**9,
    "bn": 10**9,
    "bln": 10**9,
    "tn": 10**12,
    "trn": 10**12,
}
GROUPS = {"dozen": 12, "hundred": 100}
NUMBER_WORDS = frozenset({*_SMALL, *SCALES, *GROUPS})

SCALE = any_of(SCALES)
TENS = any_of(_TENS.split())
BELOW_100 = rf"(?:{TENS}(?:[ -]{any_of(_ONES.split())}\b)?|{any_of(f'zero {_ONES} {_TEENS}'.split())})"
# The "and" of "two hundred and three hundred" joins two numbers.
_BELOW_1000 = rf"(?:(?:{BELOW_100}|a)[ -]hundred(?:(?: and)?[ -]{BELOW_100}\b(?![ -]hundred))?|{BELOW_100})"
_IN_WORDS = (
    rf"(?:(?:{_BELOW_1000}|a)[ -]{SCALE}(?: {_BELOW_1000} {SCALE}){{0,3}}(?:(?: and)? {_BELOW_1000}\b(?! {SCALE}))?"
    rf"|{_BELOW_1000}|(?:half an?|an? half|an? quarter(?: of an?)?|an?)(?=[ -](?:dozen|{SCALE})))"
)
_IN_DIGITS = (
    r"(?:\d{1,3}(?:(?:,\d\d){0,4}(?:,\d{3}){1,5}(?:\.\d{1,9})?|(?:\.\d{3}){1,5},\d\d?|(?:\.\d{3}){2,5}"
    r"|(?: \d{3}){0,3} 000|[ -]\d\d?/[1-9]\d?|/[1-9]\d?|,\d\d?)(?!\d)"
    r"|\d{0,3} ?[¼-¾⅓-⅞]|\d{1,15}(?:\.\d{1,9})?|\.\d{1,9})"
)
NUMBER = rf"(?:(?:{_IN_DIGITS}|{_IN_WORDS})(?:[ -]and[ -]a[ -]half)?(?:[ -](?:hundred|dozen)\b)?(?:[ -]?{SCALE}\b)?)"
ORDINAL = rf"(?:\d\d?(?:st|nd|rd|th)|(?:(?:twenty|thirty)[ -])?{any_of(_RANKS)})"
_PIECE = re.compile(r"\d+/\d+|[\d.,]*\d(?: \d{3}\b)*|[¼-¾⅓-⅞]|[a-z]+")


def number_value(written: str) -> Fraction:
    """Of text that NUMBER or ORDINAL matched, with any short scale after it: "3.2bn"."""
    total = part = Fraction(0)
    largest = 1
    for piece in _PIECE.findall(written):
        if scale := SCALES.get(piece) or SHORT_SCALES.get(piece):
            total = ((total + part) or Fraction(1)) * scale if scale > largest else total + part * scale
            part, largest = Fraction(0), max(largest, scale)
        elif piece in GROUPS:
            part = (part or Fraction(1)) * GROUPS[piece]
        elif piece in ("half", "quarter"):
            part += Fraction(1 if part else largest, 2 if piece == "half" else 4)  # "a million and a half"
        elif piece.isalpha():
            part += _SMALL.get(piece) or _RANKS.get(piece, 0)
        else:
            part += _digits_value(piece)
    return total + part


def plain_number(value: Fraction) -> int | float:
    return int(value) if value.denominator == 1 else float(value)


def _digits_value(digits: str) -> Fraction:
    if not digits[-1].isdecimal():
        return Fraction(unicodedata.numeric(digits)).limit_denominator(10)
    if re.search(r",\d\d?$|\..*\.", digits):  # "1.234,50" and "1.200.000"
        digits = digits.replace(".", "").replace(",", ".")
    return Fraction(digits.replace(",", "").replace(" ", ""))

"""Numbers in running text, each with the currency or unit that is written beside it."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import TYPE_CHECKING

from obie.language import units
from obie.language.numbers import GROUPS, NUMBER, NUMBER_WORDS, SCALE, SCALES, SHORT_SCALES, number_value
from obie.language.parse import Parse
from obie.language.windows import CLOSING, Window, any_of, compiled

if TYPE_CHECKING:
    from regex import Match

_VAGUE = {"tens": 10, "scores": 20, **{f"{word}s": size for word, size in (GROUPS | SCALES).items()}}
_SOME = rf"(?:(?:{any_of(_VAGUE)} of )?{any_of(set(_VAGUE) - {'tens', 'scores'})}|scores(?= of))"
_SEVERAL = rf"(?:several|a few) (?:hundred(?: {SCALE})?|dozen|{SCALE})"
# "5m" is five million only beside a currency, or before a noun as in "5m users".
_QUANTITY = (
    rf"(?P<minus>(?<![^ (])-|minus )?(?:(?P<sign>{units.MONEY_BEFORE}) ?(?P<minus>-)?)?"
    rf"(?:(?P<vague>{_SOME}|{_SEVERAL})|(?P<number>{NUMBER})(?P<short>(?(sign) ?){any_of(SHORT_SCALES)}\b(?![/²³]))?)"
    rf"(?:(?:(?(vague)(?: of)?)[ -]?)(?P<unit>{units.UNIT_AFTER})(?!\w))?"
)
_AMOUNT = rf"(?<![\w#@/]|\d[.,:]|[^\W\d]\.)(?=[^ ]){_QUANTITY}{CLOSING}"
_CUE = re.compile(rf"\d|[¼-¾⅓-⅞]|^(?:{'|'.join(NUMBER_WORDS | set(_VAGUE))})\b")


@dataclass(frozen=True, slots=True)
class Quantity:
    start: int  # in the window
    end: int
    number: Fraction
    scale: int  # that its last word gives
    kind: str | None = None  # None for a bare number
    unit: str | None = None
    is_vague: bool = False
    upper: Fraction | None = None


@lru_cache(maxsize=1 << 16)
def cues_of(word: str) -> frozenset[str]:
    return frozenset(["number"] if _CUE.search(word) else [])


def find_quantities(window: Window, parse: Parse) -> list[Quantity]:
    quantities = (_quantity(match, window, parse) for match in compiled(_AMOUNT).finditer(window.text))
    return [quantity for quantity in quantities if quantity]


def _quantity(match: Match[str], window: Window, parse: Parse) -> Quantity | None:
    sign, name, short = match["sign"], match["unit"], (match["short"] or "").strip()
    start, end = match.span()
    if match["vague"]:
        words = [word for word in match["vague"].split() if word not in ("of", "several", "a", "few")]
        number = Fraction(prod(_VAGUE.get(word) or _VAGUE[f"{word}s"] for word in words))
    else:
        number = number_value(match["number"])
    if short in units.MEASURES and not sign and not name and not _is_before_plural(parse, window.token(end - 1)):
        short, name = "", short
    if short == "b" and not sign and not name:  # "A-17b", "flat 3b"
        return None
    number *= SHORT_SCALES.get(short, 1) * (-1 if match["minus"] else 1)
    scale = SHORT_SCALES.get(short) or SCALES.get((match["number"] or "").rpartition(" ")[2], 1)
    quantity = Quantity(start, end, number, scale, is_vague=bool(match["vague"]))
    if sign and (sign in units.CURRENCY_SIGNS or _is_code(match, "sign", window, parse)):
        currency = units.CURRENCY_SIGNS.get(sign) or units.CURRENCY_CODES[sign]
        if named := units.CURRENCY_NAMES.get(name) or units.CURRENCY_CODES.get(name):  # "$5 million CAD"
            currency = named if sign == "$" else currency
        elif name:
            end = match.end("short" if short else "vague" if match["vague"] else "number")
        return replace(quantity, end=end, kind="money", unit=currency)
    if sign:
        quantity = replace(quantity, start=match.start("vague" if match["vague"] else "number"))
    return _with_unit(quantity, name, match, window, parse) if name else quantity


def _is_before_plural(parse: Parse, token: int) -> bool:
    is_spaced = parse.tags[token + 1 : token + 2] == ["NNS"]
    return is_spaced and parse.lemmas[token + 1] not in ("hurdle", "wave", "wall", "round", "race")


def _is_code(match: Match[str], group: str, window: Window, parse: Parse) -> bool:
    """Tells "COP 50,000" from "COP 26", and "TRY 500" from "try 500"."""
    token = window.token(match.start(group))
    is_word = match[group] in ("cop", "try", "php", "rub", "dem", "esp", "cad", "sar")
    is_sum = group == "unit" or match["short"] or (match["number"] and number_value(match["number"]) >= 100)
    return match[group].upper() in parse.words[token] and bool(is_sum) if is_word else True


def _with_unit(quantity: Quantity, name: str, match: Match[str], window: Window, parse: Parse) -> Quantity | None:
    if name in ("pound", "pounds") and not _is_weight(quantity, window, parse):
        return replace(quantity, kind="money", unit="GBP")
    if name in units.PERCENTAGES:
        return replace(quantity, kind="percentage", unit=units.PERCENTAGES[name])
    if name in units.HUNDREDTHS:
        return replace(quantity, kind="money", number=quantity.number / 100, unit=units.HUNDREDTHS[name])
    if name in units.MEASURES:
        is_name = len(name) == 1 and name not in "l°℃℉" and parse.words[window.token(quantity.end - 1)][-1].isupper()
        return None if is_name else replace(quantity, kind="measure", unit=units.MEASURES[name])  # "5G"
    if name in units.CURRENCY_CODES and not _is_code(match, "unit", window, parse):
        return replace(quantity, end=match.start("unit") - 1) if window.text[match.start("unit") - 1] == " " else None
    currency = units.CURRENCY_NAMES.get(name) or units.CURRENCY_SIGNS.get(name) or units.CURRENCY_CODES.get(name)
    return replace(quantity, kind="money", unit=currency)


def _is_weight(quantity: Quantity, window: Window, parse: Parse) -> bool:
    if window.after(quantity.end, r" (?:of (?!debt|aid|funding)|heavier|lighter|overweight)\w*"):
        return True
    if window.before(quantity.start, r"(?:weigh\w*|weight|lost|gained|shed)(?: \w+){0,2} "):
        return quantity.scale == 1
    is_priced = window.before(quantity.start, r"(?:cost\w*|pa(?:y|id)\w*|worth|fined?|spen[dt]\w*|for)(?: \w+){0,2} ")
    return not (is_priced or quantity.scale > 1 or parse.name_labels[window.token(quantity.end - 1)] == "MONEY")

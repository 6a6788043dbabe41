"""Lengths of time, and times that recur."""

from __future__ import annotations

from fractions import Fraction

from obie.language.numbers import NUMBER, number_value
from obie.language.times.setting import Phrase, Reading, Rule
from obie.language.times.words import (
    DAY_PART,
    DAY_PARTS,
    FULL_MONTH,
    MONTHS,
    RECURRING,
    SEASON,
    SEASON_CODES,
    UNIT,
    UNITS,
    WEEKDAY,
    WEEKDAYS,
)
from obie.language.windows import any_of

# How each unit is written, and how many of those it holds.
_CODES = {
    "second": ("PT{}S", 1),
    "minute": ("PT{}M", 1),
    "hour": ("PT{}H", 1),
    "day": ("P{}D", 1),
    "week": ("P{}W", 1),
    "fortnight": ("P{}W", 2),
    "month": ("P{}M", 1),
    "quarter": ("P{}Q", 1),
    "year": ("P{}Y", 1),
    "decade": ("P{}Y", 10),
    "century": ("P{}Y", 100),
    "millennium": ("P{}Y", 1000),
}
_VAGUE_CODES = {"decade": "PXDE", "century": "PXCE", "millennium": "PXML"}
_SMALLER = {"year": ("month", 12), "day": ("hour", 24), "hour": ("minute", 60), "minute": ("second", 60)}
_SOME = r"(?:a )?few|several|many|some|recent|coming|(?:tens|dozens|hundreds|thousands|millions) of"
LENGTH = (
    rf"(?:(?:(?P<count>{NUMBER})(?:(?: ?- ?| to |-to-| or )(?P<upper>{NUMBER}))?|(?P<half>half(?: an?|-an?)?|a half)"
    rf"|(?P<couple>(?:a )?couple(?: of)?)|(?P<one>an?|another)|(?P<some>{_SOME}))"
    r"(?: (?:more|additional|full|whole|straight|consecutive|successive|business|working|trading|long|short))?[ -])?"
    rf"{UNIT}(?P<and_half> and a half)?(?: or so)?"
)


def length_of(phrase: Phrase) -> Fraction | None:
    """How many of its unit a match of LENGTH holds, if it says."""
    if phrase["count"]:
        count = number_value(phrase["count"])
    elif phrase["half"] or phrase["couple"] or phrase["one"]:
        count = Fraction(1, 2) if phrase["half"] else Fraction(2 if phrase["couple"] else 1)
    else:
        return None
    return count + Fraction(bool(phrase["and_half"]), 2)


def duration_value(unit: str, count: Fraction | None) -> str:
    code, size = _CODES[unit]
    if count is None:
        return _VAGUE_CODES.get(unit, code.format("X"))
    whole, rest = divmod(count * size, 1)
    if rest and unit in _SMALLER and (rest * _SMALLER[unit][1]).denominator == 1:
        smaller = duration_value(_SMALLER[unit][0], rest * _SMALLER[unit][1])
        return code.format(whole) + smaller[2 if "T" in code else 1 :] if whole else smaller
    return code.format(f"{float(count * size):f}".rstrip("0").rstrip(".") if rest else whole)


def _duration(phrase: Phrase) -> Reading | None:
    written, unit, count = phrase["unit"], UNITS[phrase["unit"]], length_of(phrase)
    is_plural = written != unit and written not in ("min", "hr")
    is_age = phrase.precedes(r"[ -](?:olds?|of age)|-(?:ago|earlier)") or phrase.follows(r"(?:aged?|age of) ")
    if is_age or phrase.is_title("unit") or phrase.follows("as (?=many)"):
        return None
    if unit == "second" and not is_plural and not (phrase["count"] and "-" in phrase.match[0]):
        return None
    if unit == "quarter" and ((phrase.precedes(r" of|[ -]\w+") and not phrase["frame"]) or not is_plural or not count):
        return None
    if count is None and not is_plural:
        if not (phrase["frame"] or phrase["long"]) or phrase.precedes(" of"):
            return None
        count = Fraction(1)
    is_bare = count is None and not (phrase["some"] or phrase["frame"])
    if is_bare and not (phrase.follows("(?:for|in|within|after|took|takes?|spent) ") or phrase["long"]):
        return None
    if phrase["one"] and _is_rate(phrase):
        return Reading("SET", duration_value(unit, count))
    if phrase.match[0] == "one day" and not phrase.follows("(?:for|in|within|than|just|only) "):
        return None
    if phrase["upper"]:  # TIMEX3 has no ranges of lengths.
        return Reading("DURATION", duration_value(unit, count), "EQUAL_OR_MORE")
    if phrase["count"].isdigit() and len(phrase["count"]) == 4 and not is_plural and "-" not in phrase.match[0]:
        return None  # "the 1990 year"
    return Reading("DURATION", duration_value(unit, count))


def _is_rate(phrase: Phrase) -> bool:
    """ "Twice a week", "$40 a day"."""
    return bool(phrase.follows(r"(?:once|twice|times|[\d.,]*\d(?: \w+){0,2}|(?:hours|days)) ")) and not phrase.follows(
        r"(?:for|in|within|after|than|over|about|of|and) "
    )


def _every(phrase: Phrase) -> Reading | None:
    if phrase["weekday"] or phrase["part"]:
        day = f"XXXX-WXX-{WEEKDAYS[phrase['weekday'][:3]]}" if phrase["weekday"] else "XXXX-XX-XX"
        return Reading("SET", day + (f"T{DAY_PARTS[phrase['part']]}" if phrase["part"] else ""))
    if phrase["month"]:
        return Reading("SET", f"XXXX-{MONTHS[phrase['month'][:3]]:02}")
    if phrase["season"]:
        return Reading("SET", f"XXXX-{SEASON_CODES[phrase['season']]}")
    if phrase["weekend"]:
        return Reading("SET", "XXXX-WXX-WE")
    unit = UNITS[phrase["unit"]]
    count = length_of(phrase) or (None if phrase["some"] else Fraction(2 if phrase["other"] else 1))
    is_ordinal = phrase["unit"] == "second" and phrase.parse.deps[phrase.token("unit")] == "amod"
    return None if is_ordinal else Reading("SET", duration_value(unit, count))


def _recurring(phrase: Phrase) -> Reading | None:
    parse, token = phrase.parse, phrase.token("name")
    is_newspaper = parse.pos[token] in ("NOUN", "PROPN") or parse.pos[token + 1 : token + 2] == ["PROPN"]
    return None if is_newspaper or phrase.is_title("name") else Reading("SET", RECURRING[phrase["name"]])


_EVERY = "(?:every|each)"
RULES = [
    Rule(
        "unit",
        rf"(?:(?P<frame>the (?:past|last|next|coming|previous|following|first)) )?{LENGTH}(?P<long>-?long)?",
        _duration,
    ),
    Rule("unit", rf"{_EVERY} (?P<other>other )?{LENGTH}|(?P<weekend>{_EVERY} weekend|weekends)", _every),
    Rule("weekday", rf"{_EVERY} {WEEKDAY}(?: {DAY_PART})?|{WEEKDAY}(?: {DAY_PART})?s", _every),
    Rule("clock", rf"{_EVERY} {DAY_PART}", _every),
    Rule("month", rf"{_EVERY} (?P<month>{FULL_MONTH})", _every),
    Rule("season", rf"{_EVERY} {SEASON}", _every),
    Rule("word", rf"(?P<name>{any_of(RECURRING)})", _recurring),
]

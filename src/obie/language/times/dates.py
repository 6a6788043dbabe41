"""Dates that name a month, in words or in numbers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from obie.language.parse import Parse
from obie.language.times.periods import Anchor, day_value, has_day, leap_year, year_value
from obie.language.times.setting import Phrase, Reading, Rule
from obie.language.times.words import (
    ANY_DAY,
    ANY_MONTH,
    DAY,
    MONTH,
    MONTHS,
    OF_YEAR,
    ON_WEEKDAY,
    STEP,
    UNTIL,
    WEEKDAYS,
)
from obie.language.windows import CLOSING, compiled

if TYPE_CHECKING:
    from regex import Match

_NUMERIC = r"(?P<one>[0-3]?\d)(?P<mark>[/.-])(?P<other>[0-3]?\d)(?P=mark)(?P<year>[12]\d{3}|\d\d)(?![/-]\d)"
_ISO_CLOCK = r"(?:t(?P<clock>(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d)?)(?:\.\d{1,9})?(?:z|[+-]\d\d:?\d\d)?)?"
_RANGE_END = rf"{UNTIL}(?:the )?(?:{ANY_DAY} (?:of )?)?(?P<month>{ANY_MONTH})(?: {ANY_DAY})?,? (?P<year>[12]\d{{3}})"
_DAYS_END = rf"{UNTIL}{ANY_DAY},? (?P<year>[12]\d{{3}})"
_BEFORE_MONTH = (
    r"(?:in|since|until|till|by|from|to|through|throughout|during|before|after|between|of|early|late|around|for) |mid-?"
)
_SHORT_YEAR = r" (?P<year>\d\d)(?= ?(?:[^\w %-]|--|$))(?![.,:]\d)"  # "3 Jan 90 (Wire)", but not "on 3 May 20 men left"


def is_day_first(parse: Parse) -> bool | None:
    """How the text orders its numeric dates, if those that can be read only one way agree."""
    spelt = "".join(
        word if start == end else " " + word
        for word, start, end in zip(parse.words, parse.starts, [0, *parse.ends], strict=False)
    )
    dates = [match for match in compiled(rf"(?<![\w/.-]){_NUMERIC}{CLOSING}").finditer(spelt) if not _is_version(match)]
    pairs = [(int(match["one"]), int(match["other"])) for match in dates]
    orders = {one > 12 for one, other in pairs if min(one, other) <= 12 < max(one, other)}
    return orders.pop() if len(orders) == 1 else None


def _is_version(match: Match[str] | Phrase) -> bool:
    """ "1.2.10" and "4-3-21" are seldom dates."""
    is_padded = len(match["one"] + match["other"]) == 4
    return len(match["year"]) == 2 and (match["mark"] == "." or (match["mark"] == "-" and not is_padded))


def _numeric(phrase: Phrase) -> Reading | None:
    one, other, year = int(phrase["one"]), int(phrase["other"]), phrase.stated_year()
    if _is_version(phrase) or not 1 <= min(one, other) <= 12 or max(one, other) > 31:
        return None
    day_first = one > other if max(one, other) > 12 or one == other else phrase.setting.day_first
    if day_first is None:
        return Reading("DATE", f"{year_value(year)}-XX-XX")
    return Reading("DATE", day_value(year, other, one) if day_first else day_value(year, one, other))


def _year_first(phrase: Phrase) -> Reading:
    day = day_value(int(phrase["year"]), int(phrase["month"]), int(phrase["day"]))
    return Reading("TIME", f"{day}T{phrase['clock']}") if phrase["clock"] else Reading("DATE", day)


def _is_month(phrase: Phrase) -> bool:
    """Tells "may", "the Long March" and "April Chen" from months."""
    parse, token, name = phrase.parse, phrase.token("month"), phrase["month"]
    if parse.words[token].islower() and name[:3] in ("may", "mar", "aug") and "-" not in parse.words[token]:
        return bool(phrase["year"] and (phrase["day"] or phrase.follows(_BEFORE_MONTH)))
    if phrase["day"].isalpha():  # "the first March", "in May first they ..."
        return bool(phrase.has_year or " of " in phrase.match[0] or parse.deps[phrase.token("day")] != "advmod")
    if phrase["day"] or phrase.has_year or phrase["step"]:
        return parse.tags[token] != "MD" or phrase.has_year or token not in parse.sentences[phrase.sentence][:1]
    is_abbreviated = len(name.rstrip(".")) <= 4 and name not in ("may", "june", "july")
    if is_abbreviated or name in ("march", "april", "may", "june", "august"):
        is_introduced = phrase.follows(_BEFORE_MONTH) or phrase.precedes(UNTIL + ANY_MONTH)
        label = parse.name_labels[token]
        is_event = name == "march" and phrase.precedes(" (?:for|on|of|against) (?!the)")
        is_named = parse.deps[token] == "compound" and parse.pos[parse.heads[token]] == "PROPN"
        return (label == "DATE" and not is_abbreviated and not is_event) or bool(
            is_introduced and label != "PERSON" and not is_named
        )
    return True


def _year(phrase: Phrase, month: int) -> int | None:
    if phrase.has_year:
        return phrase.stated_year()
    if end := phrase.precedes(_RANGE_END):  # "from November to March 1990"
        return int(end["year"]) - (MONTHS[end["month"][:3]] < month)
    if end := phrase.precedes(_DAYS_END):
        return int(end["year"])
    told = phrase.setting.told
    if told.year and told.month and phrase.follows(rf"(?:{ANY_MONTH}|\d{{1,4}}){UNTIL}(?:{ANY_DAY} )?"):
        return told.year + (month < told.month)
    if told.year and phrase.follows(rf"(?:{STEP} year|in [12]\d{{3}}),? (?:in|on) "):
        return told.year
    return phrase.year(month)


def _with_month(phrase: Phrase) -> Reading | None:
    if not _is_month(phrase):
        return None
    month = MONTHS[phrase["month"][:3]]
    year = _year(phrase, month)
    if not phrase["day"]:
        return Reading("DATE", f"{year_value(year)}-{month:02}")
    day = phrase.number("day")
    if not 1 <= day <= 31:
        return None
    if year and not phrase.has_year and not phrase.precedes(rf"{_RANGE_END}|{_DAYS_END}"):
        if (month, day) == (2, 29) and not has_day(year, month, day):
            year = leap_year(year, 1 if phrase.direction > 0 else -1)
        elif phrase["weekday"]:
            year = _year_with_weekday(year, month, day, WEEKDAYS[phrase["weekday"][:3]])
    return Reading("DATE", day_value(year, month, day))


def _year_with_weekday(likeliest: int, month: int, day: int, weekday: int) -> int:
    dates = (Anchor.of(day_value(likeliest + step, month, day)).date for step in (0, -1, 1))
    return next((date.year for date in dates if date and date.isoweekday() == weekday), likeliest)


def _range_end(phrase: Phrase) -> Reading | None:
    """The 5 of "May 3-5", but not of "on May 3 and 5 others"."""
    start, day, token = phrase.setting.told_value, phrase.number("day"), phrase.token("day")
    is_count = phrase.parse.deps[token] == "nummod" and phrase.parse.heads[token] > token and not phrase.has_year
    if len(start) != 10 or not start[8:].isdigit() or day <= int(start[8:]):
        return None
    if phrase.precedes(r" ?(?:%|[ap]\.?m)") or (is_count and not phrase.follows(r"\w+ ?- ?")):
        return None
    return Reading("DATE", day_value(Anchor.of(start).year, int(start[5:7]), day))


RULES = [
    Rule("digit", _NUMERIC, _numeric),
    Rule(
        "digit",
        rf"(?P<year>[12]\d{{3}})([/.-])(?P<month>0?[1-9]|1[0-2])\2(?P<day>3[01]|[12]\d|0?[1-9]){_ISO_CLOCK}",
        _year_first,
    ),
    Rule("month", rf"(?:{STEP} )?{ON_WEEKDAY}{MONTH} (?:the )?{DAY}(?!%){OF_YEAR}", _with_month),
    Rule("month", rf"(?:{STEP} )?{ON_WEEKDAY}(?:the )?{DAY}(?: of | ){MONTH}(?:{_SHORT_YEAR}|{OF_YEAR})", _with_month),
    Rule("month", rf"(?P<day>[0-3]?\d)[/-]?{MONTH}[/-]?(?P<year>[12]\d{{3}}|\d\d)", _with_month),
    Rule("month", rf"(?:{STEP} |(?<=mid-?))?{MONTH}{OF_YEAR}", _with_month),
    Rule("month", rf"{DAY}(?={UNTIL}(?:the )?{ANY_DAY} (?:of )?{MONTH}{OF_YEAR})", _with_month),
    Rule("month", rf"(?=\d)(?<={ANY_MONTH} {ANY_DAY}{UNTIL}){DAY}(?! {ANY_MONTH}){OF_YEAR}", _range_end),
]

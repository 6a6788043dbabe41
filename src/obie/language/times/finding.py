"""Reads a text's phrases of time from left to right, each against the dates before it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from obie.language.parse import Parse, Tokens
from obie.language.times import clock, dates, durations, holidays, relative, years
from obie.language.times.periods import Anchor, shifted
from obie.language.times.setting import Phrase, Reading, Setting
from obie.language.times.words import UNTIL, cues_of
from obie.language.windows import CLOSING, Window, any_of, compiled, windows

# Of two matches that start and end together, the earlier rule's is read first.
_RULES = [*dates.RULES, *holidays.RULES, *clock.RULES, *relative.RULES, *years.RULES, *durations.RULES]
_OPENING = r"(?:(?<![\w$£€¥@]|\d[.,:/])|(?<=\bmid))(?=[\w'.¼-¾])"
_PATTERNS = [(rule, f"{_OPENING}(?:{rule.pattern}){CLOSING}") for rule in _RULES]
_POINT_MODS = {
    **dict.fromkeys(("early", "earlier", "the beginning of", "the start of", "early in", "earlier in"), "START"),
    **dict.fromkeys(("mid", "the middle of"), "MID"),
    **dict.fromkeys(("late", "later", "the end of", "late in", "later in"), "END"),
    **dict.fromkeys(("about", "around", "approximately", "circa", "roughly"), "APPROX"),
}
_LENGTH_MODS = {
    **dict.fromkeys(("about", "around", "approximately", "roughly", "some"), "APPROX"),
    **dict.fromkeys(("nearly", "almost", "less than", "fewer than", "under"), "LESS_THAN"),
    **dict.fromkeys(("more than", "longer than", "for over", "just over", "well over"), "MORE_THAN"),
    **dict.fromkeys(("at least", "no less than"), "EQUAL_OR_MORE"),
    **dict.fromkeys(("up to", "at most", "no more than"), "EQUAL_OR_LESS"),
}
_POINT_MOD, _LENGTH_MOD = (rf"(?:the )?(?P<mod>{any_of(mods)})[ -]?" for mods in (_POINT_MODS, _LENGTH_MODS))
_JOINT = re.compile(r"[,)\]]? (?:(?:on|of|at|in|at about|at around) )?")
_SAME_DAY = re.compile(rf"{UNTIL}| [(\[]")
_DAY = re.compile(r"[\dX]{4}-(?:[\dX]{2}-[\dX]{2}|WXX-\d)")


@dataclass(frozen=True, slots=True)
class TimeExpression:
    tokens: Tokens  # The two ends of a range share a token where the parser left it whole.
    type: str  # DATE, TIME, DURATION or SET
    value: str  # TIMEX3
    mod: str | None = None


class _Found(NamedTuple):
    start: int  # in the window
    end: int
    reading: Reading
    last_day: str  # the day that the text was speaking of


def find_times(parse: Parse, date: str | None) -> list[TimeExpression]:
    """`date` is when the text was written, in ISO 8601, as far as that is known."""
    setting = Setting(Anchor.of(date), dates.is_day_first(parse))
    times = []
    for window in windows(parse, cues_of):
        taken = 0
        for found in _joined(list(_read(window, parse, setting)), window.text):
            if reading := _completed(_as_week(window, found)):
                start, mod = _modifier(window, found, taken)
                times.append(TimeExpression(window.tokens(start, found.end), reading.type, reading.value, mod))
                taken = found.end
    return times


def _read(window: Window, parse: Parse, setting: Setting) -> Iterator[_Found]:
    matches = [
        (match, rule)
        for rule, pattern in _PATTERNS
        if rule.cue in window.cues
        for match in compiled(pattern).finditer(window.text, overlapped=True)
    ]
    taken = 0
    for match, rule in sorted(matches, key=lambda pair: (pair[0].start(), -pair[0].end())):
        if match.start() < taken:
            continue
        phrase = Phrase(match, window, parse, setting)
        if reading := rule.read(phrase):
            is_near = setting.told_value and phrase.sentence - setting.told_in <= 2
            yield _Found(*match.span(), reading, setting.told_value if is_near else "")
            taken = match.end()
            if reading.type in ("DATE", "TIME"):
                setting.tell(reading.value, phrase.sentence)


def _joined(found: list[_Found], text: str) -> list[_Found]:
    """Makes one time of "Tuesday at 5 p.m." and of "the morning of May 3"."""
    joined: list[_Found] = []
    for this in found:
        last = joined[-1] if joined else None
        value = last and _JOINT.fullmatch(text, last.end, this.start) and _join(last.reading.value, this.reading.value)
        if last and value:
            kind = "SET" if "SET" in (last.reading.type, this.reading.type) else "TIME"
            joined[-1] = last._replace(end=this.end, reading=Reading(kind, value))
        else:
            joined.append(this)
    for number in reversed(range(len(joined) - 1)):  # "from 9 a.m. to 5 p.m. on Friday"
        this, following = joined[number : number + 2]
        if following.reading.type == "TIME" and _SAME_DAY.fullmatch(text, this.end, following.start):
            day = following.reading.value if _DAY.match(following.reading.value) else following.last_day
            joined[number] = this._replace(last_day=day)
    return joined


def _join(one: str, other: str) -> str | None:
    (day, _, part), (no_day, _, time) = (
        value.partition("T") for value in sorted((one, other), key=lambda v: v[0] == "T")
    )
    if no_day or not _DAY.fullmatch(day) or (part and not (part.isalpha() and time[0].isdigit())):
        return None
    hour = int(time[:2]) if part else 0
    if part in ("AF", "EV", "NI") and (5 if part == "NI" else 1) <= hour < 12:  # "at 8:30 last night"
        time = f"{hour + 12}{time[2:]}"
    return f"{day}T{time}"


def _completed(found: _Found) -> Reading | None:
    """A clock time alone is on the day just spoken of. "The morning" alone is too vague to keep."""
    reading = found.reading
    if not reading.value.startswith("T"):
        return reading
    day = _DAY.match(found.last_day)
    return (
        None if reading.value.isalpha() else reading._replace(value=(day[0] if day else "XXXX-XX-XX") + reading.value)
    )


def _as_week(window: Window, found: _Found) -> _Found:
    day = Anchor.of(found.reading.value)
    is_week = day.date and window.before(found.start, "week (?:of|beginning|starting|ending|ended) ")
    return found._replace(reading=Reading("DATE", shifted(day, "week", 0))) if is_week else found


def _modifier(window: Window, found: _Found, taken: int) -> tuple[int, str | None]:
    """Where the expression starts with any "early" or "nearly" before it, and what that says."""
    is_length = found.reading.type == "DURATION"
    is_offset = window.text.endswith((" ago", " later", " earlier"), 0, found.end)
    match = window.before(found.start, _LENGTH_MOD if is_length or is_offset else _POINT_MOD)
    if not match or match.start() < taken or found.reading.type == "SET" or found.reading.value.endswith("REF"):
        return found.start, found.reading.mod
    if is_length or is_offset:
        return match.start() + 4 * match[0].startswith("for "), "APPROX" if is_offset else _LENGTH_MODS[match["mod"]]
    if match["mod"] == "about" and found.reading.type == "DATE":  # "a film about 1968"
        return found.start, found.reading.mod
    return match.start(), _POINT_MODS[match["mod"]]

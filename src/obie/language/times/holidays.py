"""Feast days. Easter is the Western one, and Thanksgiving that of the United States."""

from __future__ import annotations

from dateutil.easter import easter

from obie.language.times.periods import Anchor, day_value, shifted, weekday_value, year_value
from obie.language.times.setting import Phrase, Reading, Rule
from obie.language.times.words import OF_YEAR, STEP
from obie.language.windows import any_of

_FIXED = {
    "new year's day": (1, 1),
    "valentine's day": (2, 14),
    "halloween": (10, 31),
    "christmas eve": (12, 24),
    "christmas day": (12, 25),
    "christmas": (12, 25),
    "boxing day": (12, 26),
    "new year's eve": (12, 31),
}
_AFTER_EASTER = {"good friday": -2, "easter": 0, "easter day": 0, "easter sunday": 0, "easter monday": 1}
_THANKSGIVING = ("thanksgiving", "thanksgiving day")
_GREGORIAN = range(1583, 4100)


def _holiday(phrase: Phrase) -> Reading | None:
    name, last = phrase["holiday"], phrase.tokens[1] - 1
    is_modifier = phrase.parse.deps[last] in ("compound", "nmod") and " " not in name  # "a Christmas tree"
    if is_modifier or phrase.parse.words[phrase.token("holiday")].islower():
        return None
    if name in _FIXED:
        month, day = _FIXED[name]
        return Reading("DATE", day_value(phrase.year(month), month, day))
    if name in _THANKSGIVING:
        year = phrase.year(11)
        return Reading("DATE", weekday_value(Anchor(year, 11, 22), 4, 1) if year else "XXXX-11-XX")
    year = phrase.year(4)
    if not year or year not in _GREGORIAN:
        return Reading("DATE", f"{year_value(year)}-XX-XX")
    return Reading("DATE", shifted(Anchor.of(easter(year).isoformat()), "day", _AFTER_EASTER[name]))


_NAME = any_of([*_FIXED, *_AFTER_EASTER, *_THANKSGIVING])
RULES = [Rule("holiday", rf"(?:{STEP} )?(?P<holiday>{_NAME}){OF_YEAR}", _holiday)]

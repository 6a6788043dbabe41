"""Calendar arithmetic on dates that may be known only in part. What is unknown is written as X."""

from __future__ import annotations

import re
from calendar import monthrange
from dataclasses import dataclass
from datetime import date

SEASONS = ("WI", "SP", "SU", "FA")
_KNOWN = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?")
_MONTHS_IN = {"month": 1, "quarter": 3}
_DAYS_IN = {"day": 1, "week": 7, "weekend": 7, "fortnight": 14}
_UNKNOWN = {"month": "XX", "quarter": "QX", "day": "XX-XX", "week": "WXX", "weekend": "WXX-WE", "fortnight": "WXX"}
YEARS_IN = {"year": 1, "decade": 10, "century": 100, "millennium": 1000}


@dataclass(frozen=True, slots=True)
class Anchor:
    """A date to reckon from. A part is known only if the larger parts are."""

    year: int | None = None
    month: int | None = None
    day: int | None = None

    @classmethod
    def of(cls, value: str | None) -> Anchor:
        """As much as an ISO 8601 date or TIMEX3 value tells."""
        known = _KNOWN.match(value or "")
        year, month, day = (int(part or 0) for part in known.groups()) if known else (0, 0, 0)
        if not year or not 1 <= month <= 12:
            return cls(year or None)
        return cls(year, month, day if has_day(year, month, day) else None)

    @property
    def date(self) -> date | None:
        return date(self.year, self.month, self.day) if self.year and self.month and self.day else None


def has_day(year: int | None, month: int, day: int) -> bool:
    return 1 <= day <= monthrange(year or 2000, month)[1]


def year_value(year: int | None) -> str:
    return f"{year:04}" if year and 0 < year <= 9999 else "XXXX"


def day_value(year: int | None, month: int, day: int) -> str:
    """A day that the month does not have is left unknown."""
    return f"{year_value(year)}-{month:02}-" + (f"{day:02}" if has_day(year, month, day) else "XX")


def shifted(anchor: Anchor, unit: str, steps: int) -> str:
    """The day, week, month, quarter, year, decade or century that lies so many of them after the anchor's."""
    if unit in YEARS_IN:
        digits = 5 - len(str(YEARS_IN[unit]))
        return year_value(anchor.year and anchor.year + steps * YEARS_IN[unit])[:digits]
    if unit in _MONTHS_IN and anchor.year and anchor.month:
        year, month = divmod(anchor.year * 12 + anchor.month - 1 + steps * _MONTHS_IN[unit], 12)
        return f"{year_value(year)}-" + (f"{month + 1:02}" if unit == "month" else f"Q{month // 3 + 1}")
    if unit in _DAYS_IN and anchor.date:
        ordinal = anchor.date.toordinal() + steps * _DAYS_IN[unit]
        if 0 < ordinal <= date.max.toordinal():
            day = date.fromordinal(ordinal)
            year, week, _ = day.isocalendar()
            return day.isoformat() if unit == "day" else f"{year:04}-W{week:02}" + "-WE" * (unit == "weekend")
    if unit == "day" and anchor.month and not steps:
        return day_value(anchor.year, anchor.month, 0)
    return f"{year_value(None if steps else anchor.year)}-{_UNKNOWN[unit]}"


def weekday_value(anchor: Anchor, weekday: int, direction: int, *, today_counts: bool = True) -> str:
    """The next (1) or the latest (-1) such day, where Monday is 1."""
    if not anchor.date:
        return f"XXXX-WXX-{weekday}"
    days = (weekday - anchor.date.isoweekday()) * direction % 7
    return shifted(anchor, "day", direction * (days or (0 if today_counts else 7)))


def nearest_year(anchor: Anchor, month: int, direction: int) -> int | None:
    """The year of that month before the anchor (-1), after it (1) or nearest to it (0).

    Tense misleads ("the talks were due in May"), so it does not overrule a month that is very near.
    """
    if not anchor.year or not anchor.month:
        return anchor.year
    earliest = {-1: -10, 0: -7, 1: -1}[direction]
    return anchor.year - (month - anchor.month - earliest) // 12


def leap_year(year: int, direction: int) -> int:
    """The nearest year that has a 29 February, in that direction."""
    return next(near for near in range(year, year + 9 * direction, direction) if has_day(near, 2, 29))


def full_year(short: int, anchor: Anchor) -> int | None:
    """A year of two digits is at most 10 years after the anchor. With none, its century is unknown."""
    return anchor.year and anchor.year + 10 - (anchor.year + 10 - short) % 100

"""The time axis of a trend."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date, timedelta

from obie.faults import ObieError

MOST_PERIODS = 1000
_READABLE = 48
_DAYS = {"day": 1, "week": 7, "month": 30.5, "year": 365}


def period_of(day: str, by: str) -> str | None:
    """None for a date that is too coarse to lie in one."""
    if by in ("year", "month"):
        size = 4 if by == "year" else 7
        return day[:size] if len(day) >= size and first_day(day) else None
    if len(day) < 10 or not (own := first_day(day)):
        return None
    return (own - timedelta(own.weekday() if by == "week" else 0)).isoformat()


def first_day(day: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(day + "-01-01"[max(len(day) - 4, 0) :])
    return None


def without_strays(counts: Mapping[str, int]) -> list[str]:
    """The days, but for any that lie farther from the middle 98% than that is long."""
    days = sorted(own for day, number in counts.items() if (own := first_day(day)) for _ in range(number))
    if not days:
        return []
    first, last = days[len(days) // 100].toordinal(), days[-1 - len(days) // 100].toordinal()
    return [day.isoformat() for day in set(days) if 2 * first - last <= day.toordinal() <= 2 * last - first]


def axis(days: Iterable[str], by: str | None) -> tuple[str, tuple[str, ...]]:
    """The periods from the first day to the last. By default, the shortest that leave a chart readable."""
    known = sorted(filter(None, map(first_day, set(days))))
    if not known:
        return by or "month", ()
    span = (known[-1] - known[0]).days
    if by and span / _DAYS[by] > MOST_PERIODS:
        raise ObieError(f"That is over {MOST_PERIODS:,} {by}s. Choose a longer period, or dates to keep within.")
    by = by or next((name for name, length in _DAYS.items() if span / length < _READABLE), "year")
    return by, tuple(dict.fromkeys(filter(None, (period_of(day, by) for day in _steps(known[0], known[-1], by)))))


def _steps(first: date, last: date, by: str) -> Iterator[str]:
    for ordinal in (*range(first.toordinal(), last.toordinal(), min(int(_DAYS[by] * 0.9) or 1, 300)), last.toordinal()):
        yield date.fromordinal(ordinal).isoformat()

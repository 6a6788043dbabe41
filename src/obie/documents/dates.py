"""A document's date as people write it, in ISO 8601."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import datetime

from dateutil import parser

from obie.faults import ObieError

_ISO_PERIOD = re.compile(r"\d{4}(-(0[1-9]|1[0-2]))?")
_NUMERIC = re.compile(r"\s*(\d\d?)[-/.](\d\d?)[-/.]\d")
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?)\.?"
)


class _Calendar(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """Two digits are read as POSIX has it. The library would go by today's date."""
        return year if century_specified or year >= 100 else year + (1900 if year >= 69 else 2000)


def iso_date(written: str, *, day_first: bool | None = None) -> str:
    """Keeps a date that is ISO already, with any time of day. Nothing is guessed, and nothing taken from today."""
    written = written.strip()
    fix = "Write it as year-month-day, such as 2024-03-31."
    if _ISO_PERIOD.fullmatch(written) or (re.match(r"\d{4}-\d\d-\d\d", written) and _is_iso(written)):
        return written
    is_year_first = bool(re.match(r"\d{4}", written))
    orders = (False, False) if is_year_first else (False, True) if day_first is None else (day_first, day_first)
    try:
        readings = {
            parser.parse(written, _Calendar(), default=default, dayfirst=order, ignoretz=True).date()
            for default, order in zip((datetime(2000, 1, 1), datetime(2004, 3, 3)), orders, strict=True)
        }
    except (ValueError, ArithmeticError) as error:
        raise ObieError(f'"{written}" is not a date. {fix}') from error
    if len(readings) > 1 and len({(date.year, date.month) for date in readings}) == 1:  # "March 2024"
        return readings.pop().isoformat()[:7]
    if len(readings) > 1:
        raise ObieError(f'The date "{written}" is incomplete or can be read in two ways. {fix}')
    return readings.pop().isoformat()


def stated_date(written: str | None) -> str | None:
    """For a date that a file only offers: one that is unclear is left out, and is no fault."""
    try:
        return iso_date(written) if written and written.strip() else None
    except ObieError:
        return None


def is_day_first(column: Iterable[str]) -> bool | None:
    """The order that a column's dates show, as 14/03/2024 does for 01/02/2024. None if they show neither or both."""
    pairs = ((int(match[1]), int(match[2])) for match in map(_NUMERIC.match, column) if match)
    shown = {first > 12 for first, second in pairs if max(first, second) > 12}
    return shown.pop() if len(shown) == 1 else None


def _is_iso(written: str) -> bool:
    try:
        datetime.fromisoformat(written)
    except ValueError:
        return False
    return True

"""A document's date as people write it, in ISO 8601."""

from __future__ import annotations

import re
from datetime import datetime

from dateutil import parser

from obie.faults import ObieError

_ISO_PERIOD = re.compile(r"\d{4}(-(0[1-9]|1[0-2]))?")


def iso_date(written: str) -> str:
    """Keeps a date that is ISO already, with any time of day. Nothing is guessed, and nothing taken from today."""
    written = written.strip()
    fix = "Write it as year-month-day, such as 2024-03-31."
    if _ISO_PERIOD.fullmatch(written) or (re.match(r"\d{4}-\d\d-\d\d", written) and _is_iso(written)):
        return written
    is_year_first = bool(re.match(r"\d{4}", written))
    try:
        readings = {
            parser.parse(written, default=default, dayfirst=day_first and not is_year_first, ignoretz=True).date()
            for default, day_first in ((datetime(2000, 1, 1), False), (datetime(2004, 3, 3), True))
        }
    except (ValueError, ArithmeticError) as error:
        raise ObieError(f'"{written}" is not a date. {fix}') from error
    if len(readings) > 1 and len({(date.year, date.month) for date in readings}) == 1:  # "March 2024"
        return readings.pop().isoformat()[:7]
    if len(readings) > 1:
        raise ObieError(f'The date "{written}" is incomplete or can be read in two ways. {fix}')
    return readings.pop().isoformat()


def _is_iso(written: str) -> bool:
    try:
        datetime.fromisoformat(written)
    except ValueError:
        return False
    return True

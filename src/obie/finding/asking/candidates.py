"""A possible answer, wherever it came from."""

from __future__ import annotations

from dataclasses import dataclass, field

from obie.annotations import Value
from obie.finding.values import Quotation


@dataclass(frozen=True, slots=True)
class Candidate:
    text: str
    basis: str
    fit: float
    quotation: Quotation
    source: str
    profile: str | None = None
    value: Value | None = field(default=None, hash=False)


def date_text(value: str, *, with_time: bool) -> str:
    """A TIMEX3 value without "morning" or "night", and with its clock time only if that was asked for."""
    day, _, time = value.partition("T") if value[:4].isdigit() or value.startswith("XXXX") else (value, "", "")
    return f"{day} {time}" if with_time and time[:1].isdigit() else day

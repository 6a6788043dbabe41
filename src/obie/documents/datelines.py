"""The place and date with which a report or a letter opens."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import islice

from obie.documents.dates import MONTH, stated_date

_OPENING = 1500  # characters
_LINES = 8
_SPACES = str.maketrans("\t\xa0\u2009\u202f", "    ")
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"\b(?:{_DAY}[ -](?:of )?{MONTH},?(?:[ -]\d{{4}}|[ -]\d\d(?![\d:]))?|{MONTH} {_DAY}(?:,? \d{{4}})?"
    r"|\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})(?![^\WT])",
    re.IGNORECASE,
)
_WHEN = rf"(?i:(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{{0,6}}\.?,? )?{_DATE.pattern})"
_CLOCK = r"(?i:(?:,? (?:at |[-|·] )?|T)\d\d?:\d\d[\d:]*(?: ?[ap]\.?m\.?)?(?: ?[a-z]{1,4}| ?[-+][\d:]+)?)?"
_NAME = r"[A-ZÀ-Þ][\w.'’-]*(?:[ /](?:[A-ZÀ-Þ][\w.'’-]*|de|del|la|am|es|upon)){0,3}"
_PLACE = rf"{_NAME}(?:, {_NAME}){{0,2}}"
_CAPITALS = rf"[A-ZÀ-Þ][A-ZÀ-Þ.'’ /-]{{2,30}}(?:, {_NAME}){{0,2}}"
_AGENCY = r" ?(?:\([^()\n]{2,60}\)|/\w+/)"
_DASH = r" ?(?:--|[—–]|-(?= )|_(?= ))"
_FORMS = [
    re.compile(form)
    for form in (
        rf"(?:{_PLACE}(?:{_AGENCY})?,? )?{_WHEN}(?:{_AGENCY})?{_DASH}(?! ?\d)",  # "LIMA, 4 May 1989 (AFP) --"
        rf"{_PLACE}{_AGENCY}(?:,? {_WHEN})?{_DASH}",  # "Washington (AP) —"
        rf"(?:{_PLACE}, |(?i:dated?|published|posted|issued|released)(?: on)?:? +)?{_WHEN}{_CLOCK}\.?\s*$",
        rf"(?i:by) {_NAME}(?: and {_NAME})?(?:,| [-|·•—–]| on) {_WHEN}{_CLOCK}\s*$",
        rf"{_CAPITALS} ?(?:--|[—–])(?= ?[\"“]?[A-Z][a-z ].*[a-z])",  # "PARIS — The"
    )
]


@dataclass(frozen=True, slots=True)
class Dateline:
    start: int
    end: int
    date: str | None  # only if it is written in full and can be read in one way


def find_dateline(text: str) -> Dateline | None:
    """Looks at the start of each line, as far as the first that ends a sentence."""
    for line in islice(re.finditer(r"\S[^\r\n]*", text[:_OPENING].translate(_SPACES)), _LINES):
        if match := next(filter(None, (form.match(line[0]) for form in _FORMS)), None):
            when = _DATE.search(match[0])
            return Dateline(line.start(), line.start() + len(match[0].rstrip()), when and stated_date(when[0]))
        if len(line[0]) > 200 or re.search(r"[a-z]{3}\.\s*$", line[0]):
            break
    return None

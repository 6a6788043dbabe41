"""The words of time, and the parts that patterns are made from."""

from __future__ import annotations

import re
from functools import lru_cache

from obie.language.numbers import BELOW_100, ORDINAL, TENS
from obie.language.windows import any_of

_MONTH_NAMES = "january february march april may june july august september october november december"
_DAY_NAMES = "monday tuesday wednesday thursday friday saturday sunday"
MONTHS = {name[:3]: number for number, name in enumerate(_MONTH_NAMES.split(), start=1)}
WEEKDAYS = {name[:3]: number for number, name in enumerate(_DAY_NAMES.split(), start=1)}
SEASON_CODES = {"winter": "WI", "spring": "SP", "summer": "SU", "autumn": "FA", "fall": "FA"}
DAY_PARTS = {"morning": "MO", "afternoon": "AF", "evening": "EV", "night": "NI"}
UNITS = {
    **{unit + ending: unit for unit in ("second", "minute", "hour", "day", "week") for ending in ("", "s")},
    **{unit + ending: unit for unit in ("fortnight", "month", "quarter", "year", "decade") for ending in ("", "s")},
    "century": "century",
    "centuries": "century",
    "millennium": "millennium",
    "millennia": "millennium",
    "secs": "second",
    "min": "minute",
    "mins": "minute",
    "hr": "hour",
    "hrs": "hour",
    "yrs": "year",
    "nights": "day",
}
RECURRING = {
    "hourly": "PT1H",
    "daily": "P1D",
    "nightly": "XXXX-XX-XXTNI",
    "weekly": "P1W",
    "fortnightly": "P2W",
    "monthly": "P1M",
    "quarterly": "P1Q",
    "yearly": "P1Y",
    "annually": "P1Y",
}
STEPS = {
    **dict.fromkeys(("last", "this past", "the previous", "the preceding", "the prior"), -1),
    **dict.fromkeys(("this", "that", "the same", "that same", "the current"), 0),
    **dict.fromkeys(("next", "this coming", "the coming", "the next", "the following"), 1),
}
NARRATIVE_STEPS = frozenset(
    {"the previous", "the preceding", "the prior", "that", "the same", "that same", "the next", "the following"}
)

STEP = rf"(?P<step>{any_of(STEPS)})"
UNIT = rf"(?P<unit>{any_of(UNITS)})"
FULL_MONTH = any_of(_MONTH_NAMES.split())
ANY_MONTH = rf"(?:{FULL_MONTH}\b|{any_of({*MONTHS, 'sept'} - {'may'})}\b\.?)"
MONTH = rf"(?P<month>{ANY_MONTH})"
WEEKDAY = rf"(?P<weekday>{any_of(_DAY_NAMES.split())})"
ON_WEEKDAY = rf"(?:(?:{WEEKDAY}|(?P<weekday>{any_of([*WEEKDAYS, 'tues', 'thur', 'thurs'])})\.?),? )?"
SEASON = rf"(?P<season>{any_of(SEASON_CODES)})"
DAY_PART = rf"(?P<part>{any_of(DAY_PARTS)})"
ANY_DAY = rf"(?:{ORDINAL}|[0-3]?\d)"
DAY = rf"(?P<day>{ANY_DAY})"
SPOKEN_YEAR = rf"(?:(?:eighteen|nineteen|twenty)[ -](?={TENS}|\w+teen){BELOW_100})"
YEAR = rf"(?:(?P<year>[12]\d{{3}}|'\d\d|{SPOKEN_YEAR})|(?P<year_step>{any_of(STEPS)}) year(?!'s))"
OF_YEAR = rf"(?:(?:, ?| of | ){YEAR}(?!\w|[.,:]\d))?"
UNTIL = r"(?: ?- ?| (?:to|and|or|through|until|till) )"

_CUES = {
    "digit": re.compile(r"\d|^(eighteen|nineteen|twenty|thousand)$"),
    "month": re.compile(rf"(?<![a-z])({_MONTH_NAMES.replace(' ', '|')}|{'|'.join(MONTHS)}|sept)(?![a-z])"),
    "weekday": re.compile(_DAY_NAMES.replace(" ", "|")),
    "unit": re.compile(rf"\b({'|'.join(UNITS)}|weekends?|yearend|period|half)\b"),
    "season": re.compile(rf"\b(mid)?({'|'.join(SEASON_CODES)})s?\b"),
    "clock": re.compile(rf"({'|'.join(DAY_PARTS)}|noon|midday|clock)s?\b|\d([ap]\.?m|:\d)|^([ap]\.?m\.?|gmt|utc)$"),
    "holiday": re.compile(r"^(christmas|halloween|eve|valentine|boxing|thanksgiving|easter|friday|year)$"),
    "word": re.compile(
        rf"^({'|'.join(RECURRING)}|now|nowadays|today|yesterday|tomorrow|current(ly)?|present(ly)?|recently|past|future"
        r"|moment|time|\w+ties)$"
    ),
}


@lru_cache(maxsize=1 << 16)
def cues_of(word: str) -> frozenset[str]:
    """The kinds of pattern that a word in lower case may be at the heart of."""
    return frozenset(cue for cue, pattern in _CUES.items() if pattern.search(word))

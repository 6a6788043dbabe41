"""Years, their seasons and quarters, decades and centuries."""

from __future__ import annotations

from obie.language.numbers import BELOW_100, ORDINAL, number_value
from obie.language.times.periods import SEASONS, full_year, nearest_year, shifted, year_value
from obie.language.times.setting import Phrase, Reading, Rule
from obie.language.times.words import (
    MONTH,
    MONTHS,
    OF_YEAR,
    SEASON,
    SEASON_CODES,
    SPOKEN_YEAR,
    STEP,
    STEPS,
    UNIT,
    UNTIL,
    YEAR,
)
from obie.language.units import MONEY_BEFORE, UNIT_AFTER

_BC = r"(?P<bc>b\.?c\.?(?:e\.?)?)"
_AD = r"(?:a\.?d\.?|c\.?e\.?)"
_BEFORE_YEAR = (
    r"(?:in|since|until|till|during|throughout|circa|c\.|early|late|fiscal|year|born|died|before|after) |mid-?|fy ?"
)
_BEFORE_COUNT = r"(?:about|some|over|nearly|almost|than|least|approximately|estimated|another|up to|total of) "
_LABEL = r"(?:no\.?|number|room|flight|page|pp?\.|port|box|suite|route|model|version|resolution|section|ext\.?) |#"
_GAMES = frozenset({"score", "touchdown", "goal", "game", "match", "yard", "rebound", "foul", "halftime", "minute"})
_YEAR_AGO = r"year[ -](?:ago|earlier)|prior[ -]year"
_QUARTER = (
    rf"(?:the )?(?:(?P<ago>{_YEAR_AGO}) |{YEAR}(?:'s)? |(?P<year_step>last|this|next) year's )?(?:fiscal[ -])?"
    r"(?P<rank>first|second|third|fourth|1st|2nd|3rd|4th|(?:final|last)(?= \w+ of))[ -](?:fiscal )?"
    rf"(?P<unit>quarter|half)(?:(?: of | |, )(?:fiscal )?{YEAR})?"
)


def _is_year(phrase: Phrase) -> bool:
    """Tells 1989 from "1500 soldiers", "$2000" and "CVE-2019-1234"."""
    parse, token, year = phrase.parse, phrase.token("year"), phrase.stated_year() or 0
    if phrase.follows(
        rf"(?:{MONEY_BEFORE}) ?|{_LABEL}|(?!mid|pre|post|end)[a-z]{{1,20}}-(?:\d{{4}}-)?|(?:\d{{1,3}}|\d{{5,9}})-"
    ):
        return False
    if phrase.precedes(rf"[ -]?(?:{UNIT_AFTER})|[ -](?=\w+s\b){UNIT}|-\d{{3}}|-\d{{5,9}}|-\d{{4}}-\d+|\+"):
        return False
    counted = parse.heads[token]
    is_counting = parse.deps[token] == "nummod" and counted > token and parse.tags[counted] == "NNS"
    is_recent, is_labelled = 1800 <= year < 2100, parse.name_labels[token] == "DATE"
    if phrase.follows(_BEFORE_YEAR):
        return year < 2200 and not (is_counting and year % 100 == 0 and not is_labelled)
    if is_counting and (phrase.follows(_BEFORE_COUNT) or year % 100 == 0 or not is_recent):
        return is_recent and bool(phrase.follows("(?:the|its|their|his|her) "))
    if is_counting:
        return is_labelled or not phrase.precedes(r" (?:people|men|women|children|others)")
    is_in_range = phrase.precedes(rf"{UNTIL}[12]\d{{3}}") or phrase.follows(rf"[12]\d{{3}}{UNTIL}")
    is_product = parse.name_labels[token] in ("PRODUCT", "FAC") or phrase.precedes(
        r"(?: \w+){1,3} (?:street|avenue|road)"
    )
    return (is_recent and not is_product) or (
        year < 2100 and bool(is_in_range or (is_labelled and not phrase.follows("at ")))
    )


def _year(phrase: Phrase) -> Reading | None:
    is_sure = phrase["year"][0] == "'" or _is_year(phrase)
    return Reading("DATE", year_value(phrase.stated_year())) if is_sure else None


def _range_end(phrase: Phrase) -> Reading | None:
    """The 95 of "1990-95"."""
    start, end = int(phrase["start"]), int(phrase["end"])
    years = (end - start) % 100
    is_range = phrase.setting.told_value == phrase["start"] and 0 < years <= (90 if end > start % 100 else 15)
    return Reading("DATE", year_value(start + years)) if is_range else None


def _split_year(phrase: Phrase) -> Reading | None:
    """A season or tax year, "2018/19", goes by the year that it starts in."""
    is_consecutive = (int(phrase["year"]) + 1) % 100 == int(phrase.match[0][-2:])
    return Reading("DATE", phrase["year"]) if is_consecutive else None


def _month_in_digits(phrase: Phrase) -> Reading | None:
    """ "2021-03" is a month, but "2010-11" and "1999-02" are more often spans of years."""
    is_span = 0 < (int(phrase["month"]) - int(phrase["year"])) % 100 <= 15
    return None if is_span or not _is_year(phrase) else Reading("DATE", phrase.match[0])


def _year_of_era(phrase: Phrase) -> Reading | None:
    is_capitals = any(word.isupper() for word in phrase.parse.words[slice(*phrase.tokens)])
    return Reading("DATE", "BC" * bool(phrase["bc"]) + year_value(phrase.number("count"))) if is_capitals else None


def _named_year(phrase: Phrase) -> Reading:
    return Reading("DATE", year_value(phrase.number("count")))


def _decade(phrase: Phrase) -> Reading | None:
    digits = phrase["digits"] or str(number_value(phrase["word"] + "y"))
    if len(digits) == 4:
        is_century = digits.endswith("00") and digits < "2000"
        return Reading("DATE", digits[: 2 if is_century else 3])
    if phrase.follows("(?:his|her|their|my|your|our|low|high|upper) (?:early |late |mid-?)?"):
        return None
    anchor = phrase.setting.now if phrase.setting.now.year else phrase.setting.told
    year = full_year(int(digits), anchor)
    return Reading("DATE", year_value(year)[:3] if year else f"XX{digits[0]}")


def _century(phrase: Phrase) -> Reading | None:
    rank = phrase.number("rank")
    return Reading("DATE", "BC" * bool(phrase["bc"]) + f"{rank - 1:02}") if rank else None


def _season(phrase: Phrase) -> Reading | None:
    parse, token, step, code = phrase.parse, phrase.token("season"), phrase["step"], SEASON_CODES[phrase["season"]]
    if not phrase.has_year and step not in ("last", "next", "this past"):
        is_introduced = step or phrase.follows("(?:in|during|by|until|since|over|through|early|late) (?:the )?|mid-?")
        is_other_word = phrase["season"] in ("fall", "spring") and phrase.precedes(r" (?:of|in|from)")
        if not is_introduced or is_other_word or parse.deps[token] in ("compound", "amod", "nmod"):
            return None
    if phrase.has_year:
        return Reading("DATE", f"{year_value(phrase.stated_year())}-{code}") if parse.pos[token] != "VERB" else None
    if not step and phrase.direction == 0:  # "It rains in summer."
        return Reading("DATE", f"XXXX-{code}")
    season = SEASONS.index(code)
    anchor = phrase.stepped(step)
    year = phrase.year(3 * season + 1)
    if step:
        steps = STEPS[step]
        is_other_year = anchor.month is None or (season - anchor.month // 3) * steps <= 0
        year = anchor.year and anchor.year + steps * is_other_year
        year = year and year + (code == "WI" and anchor.month == 12 and steps >= 0)
    return Reading("DATE", f"{year_value(year)}-{code}")


def _part_of_year(phrase: Phrase) -> Reading | None:
    parts = 2 if phrase["unit"] in ("half", "h") else 4
    rank = parts if phrase["rank"] in ("final", "last") else phrase.number("rank")
    first, stop = phrase.tokens
    is_of_other = phrase.precedes(r" of (?!the (?:fiscal )?year)\w+")
    if rank > parts or (not phrase.has_year and (is_of_other or (parts == 2 and not phrase.precedes(" of the year")))):
        return None
    if not phrase.has_year and _GAMES.intersection(phrase.parse.lemmas[max(first - 12, 0) : stop + 12]):
        return None
    last_month, now = rank * 12 // parts, phrase.setting.now
    is_just_over = (
        not phrase.has_year and now.month and (now.month - last_month) % 12 <= 2
    )  # Its results are yet to come.
    year = nearest_year(now, last_month, 0) if is_just_over else phrase.year(last_month - 1)
    value = f"{year_value(year and year - bool(phrase['ago']))}-{'H' if parts == 2 else 'Q'}{rank}"
    if parts == 4 and not phrase["ago"] and not phrase.has_year and phrase.direction <= 0:
        phrase.setting.quarter, phrase.setting.quarter_in = value, phrase.sentence
    return Reading("DATE", value)


def _reported_quarter(phrase: Phrase) -> Reading | None:
    """Accounts speak of "the quarter" that they report on, and compare it with "the year-earlier period"."""
    setting = phrase.setting
    is_period = phrase["unit"] == "period"
    if phrase.precedes(r" of|[ -](?:century|mile|final)") or (is_period and not (setting.quarter or phrase["ago"])):
        return None
    if is_period and not (phrase["ago"] or phrase["latest"] or phrase.has_year):
        return None
    ending = phrase.precedes(rf" end(?:ed|ing) (?:on |in )?(?:\d\d? )?{MONTH}")
    if not (setting.quarter or phrase["ago"] or phrase["latest"] or ending):
        return None
    if ending and not is_period and not phrase["ago"]:
        month = MONTHS[ending["month"][:3]]
        setting.quarter = f"{year_value(phrase.year(month))}-Q{(month + 2) // 3}"
    quarter = setting.quarter = setting.quarter or shifted(setting.now, "quarter", -1)
    setting.quarter_in = phrase.sentence
    year = int(quarter[:4]) - bool(phrase["ago"]) if quarter[0] != "X" else None
    return Reading("DATE", year_value(phrase.stated_year() if phrase.has_year else year) + quarter[4:])


RULES = [
    Rule("digit", rf"(?:(?:the )?(?:fiscal year|fiscal|year) |fy ?)?(?P<year>[12]\d{{3}}|{SPOKEN_YEAR})", _year),
    Rule("digit", r"(?P<year>(?:19|20)\d\d)-(?P<month>0[1-9]|1[0-2])(?!-\d)", _month_in_digits),
    Rule("digit", r"(?P<year>[12]\d{3})/(?:[12]\d)?\d\d", _split_year),
    Rule("digit", r"(?=')(?<=\b(?:in|of|since|until) )(?P<year>'\d\d)(?!')", _year),
    Rule("digit", r"(?=\d\d\b)(?<=\b(?P<start>[12]\d{3})-)(?P<end>\d\d)(?!-\d)", _range_end),
    Rule("digit", rf"(?P<count>[1-9]\d{{0,3}}) ?(?:{_BC}|{_AD})|{_AD} (?P<count>[1-9]\d{{0,3}})", _year_of_era),
    Rule("digit", rf"(?=\d)(?P<count>[1-9]\d{{0,3}})(?={UNTIL}\d{{1,4}} {_BC}(?!\w))", _named_year),
    Rule("digit", rf"the year (?P<count>two thousand(?:(?: and)? {BELOW_100})?|[1-9]\d\d)", _named_year),
    Rule(
        "digit",
        r"(?:the )?(?:(?P<digits>[12]\d\d0)|(?:'|(?<=(?:the|early|late|mid)[ -]))(?P<digits>[1-9]0))'?s",
        _decade,
    ),
    Rule("word", r"(?<=(?:the|early|late|mid)[ -])(?P<word>(?:twen|thir|for|fif|six|seven|eigh|nine)t)ies", _decade),
    Rule("unit", rf"(?:the )?(?P<rank>{ORDINAL})(?:[ -]century(?: {_BC}| {_AD})?| centuries)", _century),
    Rule(
        "unit",
        rf"(?P<rank>{ORDINAL})(?={UNTIL}(?:the )?(?:early )?{ORDINAL} centur(?:y|ies)(?: {_BC}(?!\w))?)",
        _century,
    ),
    Rule("season", rf"(?:{STEP} |the |(?<=mid-?))?{SEASON}{OF_YEAR}", _season),
    Rule("unit", _QUARTER, _part_of_year),
    Rule("digit", rf"(?P<unit>[qh])(?P<rank>[1-4])(?: of | |-)(?:fy ?)?{YEAR}", _part_of_year),
    Rule("digit", r"(?P<year>[12]\d{3})[ -](?P<unit>[qh])(?P<rank>[1-4])", _part_of_year),
    Rule(
        "unit",
        rf"(?:the|that) (?:(?:same|comparable|corresponding) )?"
        rf"(?:(?P<latest>latest) |(?P<ago>{_YEAR_AGO}) |(?P<year>[12]\d{{3}}) )?"
        r"(?P<unit>quarter|period)(?P<ago> (?:a year (?:ago|earlier)|(?:of )?last year))?",
        _reported_quarter,
    ),
]

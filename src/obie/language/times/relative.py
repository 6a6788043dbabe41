"""Dates that are reckoned from another: "Tuesday", "last month", "two days later"."""

from __future__ import annotations

from obie.language.times.durations import LENGTH, length_of
from obie.language.times.periods import YEARS_IN, Anchor, shifted, weekday_value
from obie.language.times.setting import Phrase, Reading, Rule
from obie.language.times.words import DAY_PARTS, STEP, STEPS, UNITS, WEEKDAY, WEEKDAYS
from obie.language.windows import any_of

_DAYS = {"the day before yesterday": -2, "yesterday": -1, "today": 0, "tomorrow": 1, "the day after tomorrow": 2}
_VAGUE = {
    **dict.fromkeys(("now", "right now", "nowadays", "currently", "current", "presently", "these days"), "PRESENT_REF"),
    **dict.fromkeys(("at present", "to this day", "at the moment", "the present day"), "PRESENT_REF"),
    **dict.fromkeys(("recently", "the past"), "PAST_REF"),
    **dict.fromkeys(("future", "the future", "the near future", "the foreseeable future"), "FUTURE_REF"),
}
_PERIOD = r"(?:fiscal |financial |calendar )?(?P<unit>day|weekend|week|month|quarter|year|decade|century)"
_TIMETABLED = frozenset({"be", "open", "reopen", "close", "begin", "start", "end", "resume", "meet", "arrive", "leave"})
_WHOLE_YEARS = YEARS_IN.keys() - {"year"}


def _is_in_name(phrase: Phrase) -> bool:
    """ "USA Today", "the Sunday Times"."""
    last = phrase.tokens[1] - 1
    _, stop = phrase.parse.name_runs.get(last, (0, 0))
    if phrase["weekday"]:
        return phrase.parse.name_labels[last] in ("ORG", "WORK_OF_ART") and stop > last + 1
    is_after_name = last > phrase.parse.sentences[phrase.sentence][0] and phrase.parse.pos[last - 1] == "PROPN"
    return is_after_name and phrase.parse.words[last].istitle()


def _named_day(phrase: Phrase) -> Reading | None:
    if _is_in_name(phrase):
        return None
    setting = phrase.setting
    if phrase["name"] == "today" and phrase.direction == 0 and (setting.years_told or not setting.now.date):
        return Reading("DATE", "PRESENT_REF")  # "It was built in 1738 and is still used today."
    return Reading("DATE", shifted(setting.now, "day", _DAYS[phrase["name"]]))


def _vague(phrase: Phrase) -> Reading | None:
    parse, name, last = phrase.parse, phrase["name"], phrase.tokens[1] - 1
    if name == "recently" and phrase.follows("most "):
        return None
    if name in ("current", "future") and parse.deps[last] != "amod":
        return None
    if name in ("the past", "the future") and (parse.deps[last] in ("amod", "compound") or phrase.precedes(" of")):
        return None
    is_connective = phrase.precedes(" that") or (parse.words[last] == "Now" and phrase.precedes(","))
    return None if name == "now" and is_connective else Reading("DATE", _VAGUE[name])


def _weekday(phrase: Phrase) -> Reading | None:
    if _is_in_name(phrase):
        return None
    weekday, step = WEEKDAYS[phrase["weekday"][:3]], phrase["step"]
    anchor = phrase.stepped(step)
    if phrase["week"] and anchor.date:  # "on Tuesday of last week"
        return Reading("DATE", shifted(anchor, "day", 7 * STEPS[step] + weekday - anchor.date.isoweekday()))
    if STEPS.get(step):
        return Reading("DATE", weekday_value(anchor, weekday, STEPS[step], today_counts=False))
    if phrase.setting.told.date and phrase.follows(rf"{WEEKDAY}(?: ?- ?| to | through | until )"):
        return Reading("DATE", weekday_value(phrase.setting.told, weekday, 1))
    return Reading("DATE", weekday_value(anchor, weekday, _weekday_direction(phrase, anchor, weekday)))


def _weekday_direction(phrase: Phrase, anchor: Anchor, weekday: int) -> int:
    """Six days are far for a bare weekday, so they need the word of the verb that it belongs to."""
    parse, token = phrase.parse, phrase.tokens[1] - 1
    ahead = (weekday - anchor.date.isoweekday()) % 7 if anchor.date else 0
    if ahead <= 3 and phrase.follows(r"(?:until|till) (?:[\w:.]+ ){0,3}"):
        return 1
    verb = parse.heads[token]
    while parse.pos[verb] in ("ADP", "NUM") and parse.heads[verb] != verb:
        verb = parse.heads[verb]
    verb = parse.heads[verb] if parse.lowers[verb] in DAY_PARTS else verb
    marks = {parse.lemmas[child] for child in parse.children[verb] if parse.deps[child] in ("aux", "auxpass")}
    if ahead == 6 and (phrase.precedes("'s") or not marks & {"will", "to", "would"}):
        return -1
    if ahead == 1 and (
        parse.lemmas[verb] == "schedule"
        or phrase.direction == 0
        or parse.tags[verb] not in ("VBD", "VBN", "NN", "NNS", "NNP")
    ):
        return 1
    is_timetabled = parse.tags[verb] in ("VBZ", "VBP") and parse.lemmas[verb] in _TIMETABLED
    return phrase.direction or (1 if is_timetabled or phrase["step"] == "this" else -1)


def _stepped(phrase: Phrase) -> Reading | None:
    step, unit = phrase["step"], phrase["unit"]
    is_determined = step in ("last", "next") and phrase.follows("(?:the|his|her|its|their|my|our|your) ")
    if is_determined and unit not in _WHOLE_YEARS:  # "her last day"
        return None
    if (step == "that" and unit == "quarter") or (step == "last" and phrase.precedes(" of")) or phrase.is_title("unit"):
        return None
    if (step, unit) == ("this", "day"):
        return None
    if step == "the next" and unit != "day" and phrase.follows("(?:over|within|for|during) "):
        return None
    anchor = phrase.stepped(step)
    if unit == "weekend" and step == "this" and phrase.direction < 0:
        return _weekend(phrase)
    return Reading("DATE", shifted(anchor, unit, STEPS[step]))


def _weekend(phrase: Phrase) -> Reading:
    now = phrase.setting.now
    is_over = now.date is not None and now.date.isoweekday() < 6 and phrase.direction <= 0
    return Reading("DATE", shifted(now, "weekend", -is_over))


def _current(phrase: Phrase) -> Reading | None:
    """ "By the end of the month", "earlier in the year"."""
    if phrase.precedes(" of| (?:before|after)"):
        return None
    is_story = phrase.direction < 0 and phrase.narrated_year(12)
    anchor = phrase.setting.told if is_story else phrase.setting.now
    return Reading("DATE", shifted(anchor, phrase["unit"], 0), "END" if phrase["end"] else None)


def _offset(phrase: Phrase) -> Reading | None:
    setting, way, unit = phrase.setting, phrase["way"], UNITS[phrase["unit"]]
    sign = 1 if way in ("later", "after", "afterward", "afterwards", "from now", "from today", "") else -1
    if way in ("before", "after") and not phrase.precedes(r" ?(?:[.,;)]|$)"):
        return None  # "two days after the fire" is a duration.
    if way in ("earlier", "later") and phrase.precedes(" than"):
        return None
    if not way and (phrase.direction <= 0 or not phrase.follows("in ")):
        return None
    count = length_of(phrase)
    if count is None or phrase["upper"]:
        return Reading("DATE", "PAST_REF" if sign < 0 else "FUTURE_REF") if "ago" in way or "from" in way else None
    if unit in ("second", "minute", "hour"):
        return None
    is_year_before = unit == "year" and sign * count == -1
    if is_year_before and phrase.reported_quarter():
        return _year_ago(phrase)
    is_told = way not in ("ago", "from now", "from today", "")
    if is_year_before and setting.now.year and not setting.years_told:
        is_told = False  # Reports compare one figure after another with "a year earlier".
    anchor = setting.told if is_told else setting.now
    if unit in _WHOLE_YEARS:
        return Reading("DATE", shifted(anchor, "year", sign * round(count * YEARS_IN[unit])), "APPROX")
    return Reading("DATE", shifted(anchor, unit, sign * round(count)), "APPROX" if count % 1 else None)


def _year_ago(phrase: Phrase) -> Reading:
    quarter = phrase.reported_quarter() or ""
    return Reading("DATE", shifted(Anchor.of(quarter) if quarter else phrase.setting.now, "year", -1) + quarter[4:])


RULES = [
    Rule("word", rf"(?P<name>{any_of(_DAYS)})", _named_day),
    Rule("word", rf"(?P<name>{any_of(_VAGUE)})", _vague),
    Rule("unit", r"(?P<name>these days|to this day)", _vague),
    Rule("unit", r"recent (?:days|weeks|months|years|decades)", lambda _: Reading("DATE", "PAST_REF")),
    Rule("weekday", rf"{STEP} {WEEKDAY}|{WEEKDAY}(?: (?:of )?(?P<step>last|this|next) (?P<week>week))?", _weekday),
    Rule("unit", rf"{STEP} {_PERIOD}", _stepped),
    Rule("unit", r"the weekend", _weekend),
    Rule(
        "unit",
        rf"(?=the )(?<=\b(?:(?:end|start|beginning|middle|rest) of|(?:earlier|later|early|late) in) )the {_PERIOD}"
        r"|the (?:full|fiscal) (?P<unit>year)|(?P<unit>year|month)(?:'s |-| |(?<=year))(?P<end>end)",
        _current,
    ),
    Rule(
        "unit",
        rf"{LENGTH}(?: (?P<way>ago|earlier|later|before|after|afterwards?|previously|from now|from today))?",
        _offset,
    ),
    Rule("unit", r"year-(?:ago|earlier)", _year_ago),
]

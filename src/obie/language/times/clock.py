"""Times of day. A value that starts with T still needs its day, which the words beside it or the story give."""

from __future__ import annotations

from obie.language.numbers import BELOW_100
from obie.language.times.periods import shifted
from obie.language.times.setting import Phrase, Reading, Rule
from obie.language.times.words import ANY_MONTH, DAY_PART, DAY_PARTS, STEP, STEPS, UNTIL

_ZONE = r"(?:gmt|utc|bst|ce?s?t|[ecmp][sd]?t|ist|jst|aest|local time)"
_IN_ZONE = rf"(?: {_ZONE}| \({_ZONE}\))?"
_HALF_DAY = r"(?: ?(?P<half>[ap])(?:\.m\.?|m)| in the (?P<half>morning|afternoon|evening)| at (?P<half>night))"
_HOUR = r"(?P<hour>[01]?\d|2[0-4])"
_MINUTE = r"(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?"
_DIAL = rf"{_HOUR}(?:[:.]{_MINUTE})?"


def _clock(phrase: Phrase) -> Reading | None:
    hour, half = phrase.number("hour"), phrase["half"]
    if hour > 24 or (half and hour > 12 and half in ("a", "morning")):
        return None
    if half and hour <= 12:
        is_late = half not in ("a", "morning") and not (half == "night" and hour % 12 < 5)
        hour = hour % 12 + 12 * is_late
    seconds = f":{phrase['second']}" if phrase["second"] else ""
    return Reading("TIME", f"T{hour:02}:{phrase['minute'] or '00'}{seconds}")


def _bare_clock(phrase: Phrase) -> Reading | None:
    """Tells "at 14:30" from "John 3:16" and "won in 2:05"."""
    is_introduced = phrase.follows(r"(?:at|by|from|until|till|to|around|about|before|after|between|and) |\d\d ?- ?")
    is_beside_day = phrase.follows(r"(?:\d{4}|\d\d-\d\d|\w+day),? ") or phrase.precedes(rf"{UNTIL}\d\d?:\d\d")
    is_sure = phrase["zone"] or is_introduced or is_beside_day or phrase.parse.name_labels[phrase.tokens[0]] == "TIME"
    return _clock(phrase) if is_sure else None


def _range_start(phrase: Phrase) -> Reading | None:
    """The 9 of "9-11 a.m." and of "9 to 5 p.m."."""
    hour, end = phrase.number("hour"), int(phrase["end"])
    if not (0 < hour <= 12 and end <= 12) or phrase.follows(r"[a-z]{3,9}(?<!from|between|open)\.? "):
        return None
    is_late = (phrase["half"] in ("a", "morning")) == (hour % 12 > end % 12)
    return Reading("TIME", f"T{hour % 12 + 12 * is_late:02}:{phrase['minute'] or '00'}")


def _military(phrase: Phrase) -> Reading | None:
    """ "0735 GMT", "at 0945" and "at 2230 on 12 January", but not "closed at 1215"."""
    is_introduced = phrase.follows(r"(?:at|around|about|approximately|between|as of|from|until|\d{4} (?:and|to)) ")
    is_beside_day = phrase.precedes(r" (?:on \d\d? \w+|on \w+day|today|yesterday|this \w+ing|last night|[(\[]\d{4})")
    is_timed = phrase.follows(rf"(?:{ANY_MONTH}|today|yesterday),? at ") or (is_beside_day and phrase.follows("at "))
    is_sure = phrase["zone"] or is_timed or (is_introduced and (phrase["hours"] or phrase["hour"][0] == "0"))
    return _clock(phrase) if is_sure else None


def _noon(phrase: Phrase) -> Reading | None:
    if phrase.is_title("name") or phrase.follows("high "):
        return None
    return Reading("TIME", "T24:00" if phrase["name"] == "midnight" else "T12:00")


def _day_part(phrase: Phrase) -> Reading:
    code = DAY_PARTS[phrase["part"]]
    if step := phrase["step"]:
        return Reading("TIME", f"{shifted(phrase.stepped(step), 'day', STEPS[step])}T{code}")
    return Reading("TIME", f"T{code}")


def _tonight(phrase: Phrase) -> Reading:
    return Reading("TIME", f"{shifted(phrase.setting.now, 'day', 0)}TNI")


RULES = [
    Rule("clock", rf"(?:{_DIAL}|(?P<hour>{BELOW_100}))(?: o' ?clock{_HALF_DAY}?|{_HALF_DAY}){_IN_ZONE}", _clock),
    Rule("clock", rf"{_HOUR}:{_MINUTE}(?P<zone> {_ZONE})?", _bare_clock),
    Rule("clock", rf"{_DIAL}(?={UNTIL}(?P<end>\d\d?)(?:[:.]\d\d)?{_HALF_DAY}(?!\w))", _range_start),
    Rule(
        "digit",
        r"(?P<hour>[01]\d|2[0-3])(?P<minute>[0-5]\d)(?: (?P<zone>gmt|utc|local time)| (?P<hours>hours|hrs))?",
        _military,
    ),
    Rule("clock", rf"(?:12 )?(?P<name>noon|midday|midnight){_IN_ZONE}", _noon),
    Rule("clock", rf"(?:(?<!(?:the|his|her|their) (?=last)){STEP} |the )?{DAY_PART}", _day_part),
    Rule("clock", "tonight", _tonight),
]

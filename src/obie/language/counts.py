"""Whether a number with no unit counts something, or only names, ranks or labels it."""

from __future__ import annotations

import re

from obie.language.parse import Parse
from obie.language.quantities import Quantity
from obie.language.times.words import ANY_MONTH
from obie.language.times.words import UNIT as TIME_UNIT
from obie.language.times.words import UNITS as TIME_UNITS
from obie.language.windows import Window

_LABELS = (
    r"(?:no|nos|number|page|pp?|chapter|section|article|figure|fig|table|step|version|vol|volume|part|room|line|item"
    r"|phase|level|grade|stage|type|class|route|flight|rule|port|model|age|ages|aged|episode|season|round)\.? "
)
_COLLECTIVES = r"(?:population|total|crowd|force|staff|workforce|team|group|toll|fleet|audience) of "
_COUNTED_ROLES = ("nsubj", "nsubjpass", "dobj", "attr")


def is_count(quantity: Quantity, window: Window, parse: Parse, *, is_bounded: bool) -> bool:
    first, stop = window.tokens(quantity.start, quantity.end)
    written, head = window.text[quantity.start : quantity.end], parse.head_of((first, stop))
    is_other = window.after(
        quantity.end, rf"(?: of)?[ -](?:{TIME_UNIT}|thirds?|fifths?|tenths?|half)|-\w+|\]|['\"]s?(?!\w)|\)"
    )
    is_code = written.isdigit() and (written[0] == "0" or len(written) > 9)
    if (
        is_other
        or is_code
        or quantity.number < 0
        or quantity.number % 1
        or window.before(quantity.start, rf"{_LABELS}|\d+-|\w*\[")
    ):
        return False
    if quantity.is_vague or window.before(quantity.start, _COLLECTIVES):
        return True
    if is_bounded and written != "one":
        return parse.name_labels[head] != "DATE"
    if window.before(quantity.start, rf"\d {ANY_MONTH} ") and parse.tags[stop : stop + 1] == ["NNS"]:
        return True  # "On 3 May 20 men left."
    noun = parse.heads[head]
    while noun >= stop and parse.deps[noun] in ("compound", "nmod", "nummod") and noun < parse.heads[noun] < stop + 5:
        noun = parse.heads[noun]  # "11 AR-15 rifles"
    is_after_name = first not in parse.sentences[parse.sentence_of(first)] and parse.pos[first - 1] == "PROPN"
    is_after_name = is_after_name and not window.before(quantity.start, rf"(?:{ANY_MONTH}|\w+day) ")
    if written[0].isdigit() and is_after_name and parse.deps[first - 1] in ("compound", "nmod"):  # "Boeing 747 jets"
        return False
    if parse.deps[head] == "nummod" and noun >= stop:
        if parse.lowers[noun] in TIME_UNITS:
            return False
        is_plural = parse.tags[noun] in ("NNS", "NNPS") or parse.lowers[noun] in ("people", "staff", "police", "other")
        is_agreed = parse.pos[noun] == "NOUN" and (quantity.number == 1 or not written.isdigit())
        return (is_plural or is_agreed or quantity.number > 2100) and not window.before(quantity.start, "(?:no|any) ")
    if written == "one" or (written.isdigit() and window.before(quantity.start, "(?:the|an?) ")):
        return False
    is_partitive = window.after(quantity.end, " of (?:the|them|us|those|these|its|their|his|her|whom|which)")
    is_verbs = parse.deps[head] in _COUNTED_ROLES and parse.pos[noun] in ("VERB", "AUX")
    return bool(is_partitive or is_verbs or quantity.scale > 1 or re.search(r"\d,\d{3}", written))

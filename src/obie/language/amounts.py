"""Money, percentages, measures and counts, as numbers with standard units."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING

from obie.language.counts import is_count
from obie.language.numbers import plain_number
from obie.language.parse import Parse, Tokens
from obie.language.quantities import Quantity, cues_of, find_quantities
from obie.language.windows import Window, any_of, windows

if TYPE_CHECKING:
    from regex import Match

_BOUNDS = {
    **dict.fromkeys(("at least", "no less than", "no fewer than", "not less than", "a minimum of", "≥"), "at least"),
    **dict.fromkeys(("at most", "up to", "no more than", "not more than", "a maximum of", "≤"), "at most"),
    **dict.fromkeys(("as many as", "as much as"), "at most"),
    **dict.fromkeys(("more than", "over", "above", "in excess of", "upwards of", "greater than", ">"), "more than"),
    **dict.fromkeys(("less than", "fewer than", "under", "below", "<"), "less than"),
    **dict.fromkeys(("about", "around", "approximately", "roughly", "some", "nearly", "almost", "close to"), "about"),
    **dict.fromkeys(("an estimated", "approx.", "~", "≈"), "about"),
}
_LATE_BOUNDS = {"or more": "at least", "or less": "at most", "or fewer": "at most", "or so": "about", "+": "at least"}
_CHANGE = (
    r"(?:rose|rises?|risen|rising|fell|fall\w*|gr[eo]w\w*|increas\w+|decreas\w+|climb\w*|jump\w*|drop\w*|declin\w+"
    r"|gain\w*|rais\w+|cut|reduc\w+|doubl\w+|up|down|went|soar\w*|surg\w+|slip\w*)(?:(?: \w+){0,3} from| by)? "
)


@dataclass(frozen=True, slots=True)
class Amount:
    tokens: Tokens
    kind: str  # money, percentage, measure or count
    number: int | float  # of a range, its lower end
    unit: str | None = None  # an ISO 4217 code or a unit's symbol
    bound: str | None = None  # at least, at most, more than, less than or about
    upper: int | float | None = None

    @property
    def value(self) -> dict[str, int | float | str]:
        """A mention's `value` in JSON. Its number is always a number, so that a column of them sorts and adds up."""
        parts = {"number": self.number, "upper": self.upper, "unit": self.unit, "bound": self.bound}
        return {key: part for key, part in parts.items() if part is not None}


def find_amounts(parse: Parse, taken: Collection[int] = frozenset()) -> list[Amount]:
    """`taken` holds the tokens that are already read as times or addresses."""
    taken, amounts = frozenset(taken), []
    for window in windows(parse, cues_of):
        quantities = find_quantities(window, parse)
        free = [each for each in quantities if taken.isdisjoint(range(*window.tokens(each.start, each.end)))]
        for quantity in _with_ranges(free, window):
            amount = _amount(quantity, window, parse)
            if amount and taken.isdisjoint(range(*amount.tokens)):
                amounts.append(amount)
    return amounts


def _with_ranges(quantities: list[Quantity], window: Window) -> Iterator[Quantity]:
    low = None
    for high in quantities:
        pair = low and _pair(low, high, window)
        if pair:
            yield from pair
        elif low:
            yield low
        low = None if pair else high
    if low:
        yield low


def _pair(low: Quantity, high: Quantity, window: Window) -> list[Quantity] | None:
    """A range, as in "5 to 7 tonnes", or the two ends of a change, as in "rose from 5 to 7 million tonnes"."""
    joint = window.text[low.end : high.start].strip(" ")
    opening = window.before(low.start, "(?P<word>between|from) ")
    is_between = joint == "and" and opening and opening["word"] == "between"
    if not (is_between or joint in ("-", "to", "-to-", "or")) or low.is_vague or high.is_vague:
        return None
    if low.kind and high.kind and (low.kind, low.unit) != (high.kind, high.unit):
        return None
    if not low.kind and high.kind == "money" and not window.text[high.start].isalnum():
        return None  # "Shares rose 2 to $40."
    is_short = low.scale == 1 and low.number * high.scale <= high.number * (10 if opening else 1)
    share = high.scale if is_short else 1
    share_of_cent = Fraction(1, 100) if not low.kind and window.before(high.end, r"cents?|pence") else 1
    kind, unit = (low.kind, low.unit) if low.kind else (high.kind, high.unit)
    low = replace(low, number=low.number * share * share_of_cent, kind=kind, unit=unit)
    is_change = joint == "to" and window.before(low.start, _CHANGE)
    if is_change or low.number >= high.number:
        return [low, high] if opening else None
    return [
        replace(low, start=opening.start() if opening and is_between else low.start, end=high.end, upper=high.number)
    ]


def _amount(quantity: Quantity, window: Window, parse: Parse) -> Amount | None:
    start, end, bound = quantity.start, quantity.end, "more than" if quantity.is_vague else None
    early = window.before(start, rf"(?P<bound>{any_of(_BOUNDS)}) ?")
    if early and _is_bound(early, window, parse):
        start, bound = early.start(), bound or _BOUNDS[early["bound"]]
    elif late := window.after(end, rf"(?: (?=or))?(?P<bound>{any_of(_LATE_BOUNDS)})(?! ?\d| than)"):
        end, bound = late.end(), _LATE_BOUNDS[late["bound"]]
    is_in_name = window.before(quantity.start, r"[a-z]\w{0,20}-") and window.text[quantity.start].isalnum()
    if is_in_name or not (quantity.kind or is_count(quantity, window, parse, is_bounded=bound is not None)):
        return None
    upper = None if quantity.upper is None else plain_number(quantity.upper)
    tokens = window.tokens(start, end)
    return Amount(tokens, quantity.kind or "count", plain_number(quantity.number), quantity.unit, bound, upper)


def _is_bound(match: Match[str], window: Window, parse: Parse) -> bool:
    """Not in "took over 3 firms" or "went up to $5"."""
    if match["bound"] == "up to":
        return not window.before(match.start(), r"(?:went|go\w*|gone|rose|shot|moved?|add\w*|edged|was|were) ")
    return parse.deps[window.token(match.start())] != "prt"

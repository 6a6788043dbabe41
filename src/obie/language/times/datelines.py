"""The date at the head of a news report or letter."""

from __future__ import annotations

from obie.language.parse import Parse, Tokens
from obie.language.times.finding import find_times
from obie.language.times.periods import Anchor
from obie.language.windows import Window, window

_HEAD = 60  # tokens: room for a title or a sender's address
_PIVOT = "2058"  # Against this year, two digits stand for 1969 to 2068, as they do in POSIX.
_LABEL = r"(?:date|dated|published|posted|updated|sent)(?::| on)? "
_WIRE_DASH = r"\) ?(?:--?|—)"
_CLOSE = rf" ?(?:[(\[|:—]|--|$)| - (?!\d|\w+ \d)|{_WIRE_DASH}|\.?\n|,? (?:dear|by)|\. | [+-]\d{{4}}"


def dateline_date(parse: Parse) -> str | None:
    """A whole date near the start that is set apart from any clause, as in "LEEDS, 4 May 1989 (Wire) --"."""
    head = _head(parse)
    spelt = window(head, (0, len(head)))
    for time in find_times(head, _PIVOT):
        date = Anchor.of(time.value).date
        if not date or date.year == int(_PIVOT) or time.tokens[1] == _HEAD:
            continue
        states_year = head.term(time.tokens).count(f"{date.year % 100:02}") > (date.day == date.year % 100)
        if states_year and _is_set_apart(head, spelt, time.tokens):
            return date.isoformat()
    return None


def _is_set_apart(parse: Parse, spelt: Window, tokens: Tokens) -> bool:
    first, stop = tokens
    start, end = spelt.starts[first], spelt.starts[stop - 1] + len(parse.lowers[stop - 1])
    opening = parse.sentences[parse.sentence_of(first)][0]
    is_labelled = spelt.before(start, _LABEL)
    if not is_labelled and any(tag in ("VBD", "VBZ", "VBP") for tag in parse.tags[opening:first]):
        return False
    if spelt.before(start, r"\w+ \([^)]*") and not spelt.after(end, _WIRE_DASH):
        return False  # The dates of a life follow the name in brackets.
    is_opened = is_labelled or first == opening or spelt.before(start, r"\w*[\n,.:;(|/-] ?")
    return bool(is_opened and (stop in parse.sentence_starts or spelt.after(end, _CLOSE)))


def _head(parse: Parse) -> Parse:
    return Parse(
        words=parse.words[:_HEAD],
        starts=parse.starts[:_HEAD],
        ends=parse.ends[:_HEAD],
        lemmas=parse.lemmas[:_HEAD],
        pos=parse.pos[:_HEAD],
        tags=parse.tags[:_HEAD],
        deps=parse.deps[:_HEAD],
        heads=[head if head < _HEAD else token for token, head in enumerate(parse.heads[:_HEAD])],
        sentence_starts=[start for start in parse.sentence_starts if start < _HEAD],
        names=[name for name in parse.names if name[1] <= _HEAD],
    )

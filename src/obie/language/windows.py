"""The words around cues, written out in lower case so that patterns need not know how they were cut into tokens."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from obie.language.parse import Parse, Tokens

if TYPE_CHECKING:
    from regex import Match, Pattern

CLOSING = r"(?!\w|[.,:/]\d)"
"""Not in the middle of a word or number."""
_REACH = 7  # tokens on each side of a cue
_DASHES = str.maketrans("‐‑‒–−⁄", "-----/")


@cache
def compiled(pattern: str) -> Pattern[str]:
    """Unlike `re`, `regex` lets alternatives share a group's name, and looks behind at patterns of any width."""
    import regex

    return regex.compile(pattern)


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for the longest of these plain phrases."""
    longest_first = sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
    return "(?:{})".format("|".join(longest_first).replace(".", r"\.").replace("$", r"\$").replace("+", r"\+"))


@dataclass(frozen=True, slots=True)
class Window:
    text: str  # one space for any gap between words, and a line break where no phrase can run on
    first: int  # token
    starts: list[int]  # of each token, in the text
    cues: frozenset[str]

    def token(self, offset: int) -> int:
        return self.first + bisect_right(self.starts, offset) - 1

    def tokens(self, start: int, end: int) -> Tokens:
        return self.token(start), self.first + bisect_left(self.starts, end)

    def before(self, offset: int, pattern: str) -> Match[str] | None:
        """Matches backwards from the offset, as far as the start of a word."""
        return compiled(rf"(?r)(?<!\w)(?:{pattern})").match(self.text, 0, offset)

    def after(self, offset: int, pattern: str) -> Match[str] | None:
        return compiled(rf"(?:{pattern})(?!(?<=\w)\w)").match(self.text, offset)


def windows(parse: Parse, cues_of: Callable[[str], frozenset[str]]) -> Iterator[Window]:
    """Patterns are slow and most words are far from any time or number, so only the rest is searched."""
    first = stop = 0
    found: frozenset[str] = frozenset()
    for token, cues in enumerate(map(cues_of, parse.lowers)):
        if not cues:
            continue
        if found and token - _REACH > stop:
            yield window(parse, (first, stop), found)
            found = frozenset()
        first = first if found else max(token - _REACH, 0)
        stop, found = min(token + 1 + _REACH, len(parse)), found | cues
    if found:
        yield window(parse, (first, stop), found)


def window(parse: Parse, tokens: Tokens, cues: frozenset[str] = frozenset()) -> Window:
    pieces: list[str] = []
    starts, length = [], 0
    for token in range(*tokens):
        gap = parse.starts[token] - parse.ends[token - 1] if pieces else 0
        pieces.append(("" if not gap else "\n" if _is_break(parse, token, gap) else " ") + parse.lowers[token])
        starts.append(length + bool(gap))
        length += len(pieces[-1])
    return Window("".join(pieces).translate(_DASHES), tokens[0], starts, cues)


def _is_break(parse: Parse, token: int, gap: int) -> bool:
    """The parser also ends sentences in "Nov. 9" and "5 p.m. EST", so its word is not enough."""
    may_open = gap > 1 or (parse.words[token].istitle() and not parse.words[token - 1].endswith((".", ",")))
    return may_open and parse.sentence_starts[parse.sentence_of(token)] == token

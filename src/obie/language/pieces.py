"""Names cut into pieces that are equal however a name is typeset: "Coca-Cola", "COCA COLA", "Cocá Cola"."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from functools import cached_property

# Runs of letters, numbers, and single signs. Hyphens, full stops and what is invisible only part them.
_PIECE = re.compile(
    r"[^\W\d_ʼ]+(?:[\u0300-\u036f]+[^\W\d_ʼ]*)*|\d+(?:\.\d+)*"
    r"|[^\s._\-\u2010-\u2015\x00-\x1f\x7f\xad\u200b-\u200f\u2060\ufeff\ud800-\udfff]"
)
_PLAIN = str.maketrans("‘’ʼ“”", "'''\"\"") | dict.fromkeys(range(0x300, 0x370))


def name_key(name: str) -> str:
    """The pieces, folded, with a space between each two."""
    return _folded(" ".join(_PIECE.findall(name)))


class Pieces:
    """A stretch of text, cut as names are, with the offsets of each piece."""

    def __init__(self, text: str, start: int, end: int) -> None:
        found = list(_PIECE.finditer(text, start, end))
        self.keys = [_folded(piece[0]) for piece in found]
        self.starts, self.ends = [piece.start() for piece in found], [piece.end() for piece in found]
        self._places: dict[str, list[int]] = {}

    def at(self, offset: int) -> int:
        """The number of the first piece from this offset on."""
        return bisect_left(self.starts, offset)

    def holds(self, key: str, first: int, stop: int) -> bool:
        """Whether the pieces from `first` to `stop` hold a name, or its regular plural."""
        *opening, last = key.split(" ")
        if key not in self._places:
            ends = sorted(at for ending in ("", "s", "es") for at in self._numbers.get(last + ending, ()))
            self._places[key] = [at - len(opening) for at in ends if self.keys[at - len(opening) : at] == opening]
        places = self._places[key]
        nearest = bisect_left(places, first)
        return nearest < len(places) and places[nearest] + len(opening) < stop

    @cached_property
    def _numbers(self) -> dict[str, list[int]]:
        numbers = defaultdict(list)
        for number, key in enumerate(self.keys):
            numbers[key].append(number)
        return numbers


def _folded(text: str) -> str:
    return text.lower() if text.isascii() else unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN)

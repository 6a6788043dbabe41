"""The regular expressions that people write in rules, with bounds on what they can cost."""

from __future__ import annotations

from dataclasses import dataclass, field
from math import prod
from time import thread_time

import regex

from obie.faults import ObieError

_LARGEST = 200_000  # characters, with the repeats written out
# Seconds of processor time: the most that can be saved up, what each token adds, and what is left after a failure.
_PATIENCE, _EARNED, _FRESH_START = 1.0, 0.001, 0.02


@dataclass(slots=True, unsafe_hash=True)
class Expression:
    """Its time comes out of a credit that each token adds to. So a whole run costs little more than its tokens earn."""

    pattern: regex.Pattern[str]
    _credit: float = field(default=_PATIENCE, compare=False, repr=False)

    def matches(self, token: str) -> bool:
        """Raises TimeoutError once the credit is spent."""
        credit, start = min(max(self._credit, 0) + _EARNED, _PATIENCE), thread_time()
        try:
            match = self.pattern.fullmatch(token, timeout=credit)
        except (TimeoutError, MemoryError) as error:
            self._credit = _FRESH_START
            raise TimeoutError from error
        self._credit = credit - (thread_time() - start)
        return match is not None


def read_expression(written: str) -> Expression:
    """From `/text/`."""
    try:
        if _unrolled_size(written) <= _LARGEST:
            return Expression(regex.compile(written[1:-1]))
    except (regex.error, ValueError, OverflowError, KeyError) as error:
        raise ObieError(f"{written} is not a regular expression: {error}.") from error
    except RecursionError:
        pass
    raise ObieError("The regular expression repeats or nests too much. Simplify it: it only has to match one token.")


def _unrolled_size(written: str) -> int:
    """At most. The library compiles a copy of a group for each time that it must occur, and one for the rest."""
    counts = map(int, regex.findall(r"(?<!\))\{(\d{1,12})", written))
    copies = (int(least or 1) + 1 for least in regex.findall(r"\)(?:\+|\{(\d{1,12}))", written))
    return (len(written) + sum(counts)) * prod(copies)

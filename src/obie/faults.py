"""Errors that the user can mend: each gives the place, the fault and the fix."""

from __future__ import annotations

import errno
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import TypeVar

PATIENCE = 60  # seconds to wait for another writer
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Fault:
    place: str  # "rules.yaml:14", or empty where no file is at fault
    message: str

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


class ObieError(Exception):
    """Input that could not be used. It carries all of a file's faults at once."""

    def __init__(self, *faults: Fault | str) -> None:
        self.faults = tuple(fault if isinstance(fault, Fault) else Fault("", fault) for fault in faults)
        super().__init__(*self.faults)

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


class Breakdown(ObieError):
    """A model or the project cannot be opened."""


BREAKDOWNS = (OSError, sqlite3.DatabaseError, Breakdown)
"""The machine's errors and not the input's, such as a full disk. Each ends a run."""
_MAKE_ROOM = "Make room and try again. All that was saved before is safe."
_OF_SQLITE = {
    sqlite3.SQLITE_BUSY: f"Another program has kept the project busy for {PATIENCE} seconds. Try again later.",
    sqlite3.SQLITE_FULL: f"The disk is full: the project's, or the one for temporary files. {_MAKE_ROOM}",
    sqlite3.SQLITE_IOERR: f"The disk is full or failing. {_MAKE_ROOM}",
    sqlite3.SQLITE_READONLY: "The project is read-only, and this would change it. Work on a copy that can be written.",
    sqlite3.SQLITE_CORRUPT: "The project's database is damaged. Go back to a backup.",
    sqlite3.SQLITE_NOTADB: "The project's database is damaged. Go back to a backup.",
}


def usable(items: Iterable[T | Fault], on_fault: Callable[[Fault], None]) -> Iterator[T]:
    """The items that are no faults. Each fault is told to `on_fault` as it is met."""
    for item in items:
        if isinstance(item, Fault):
            on_fault(item)
        else:
            yield item


def faults_of(error: Exception) -> tuple[Fault, ...]:
    """What to tell the user of a breakdown or an ObieError."""
    if isinstance(error, ObieError):
        return error.faults
    if isinstance(error, OSError):
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        cause = f"The disk is full. {_MAKE_ROOM}" if is_full else f"{error.strerror or error}."
        return (Fault(str(error.filename or ""), cause),)
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # The other bits only refine it.
    return (Fault("", _OF_SQLITE.get(code, f"The project's database cannot be used: {error}.")),)


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence, with its leading space, that offers the nearest name or else a short list of all."""
    names = {option.casefold(): option for option in sorted(known)}
    if nearest := get_close_matches(name.casefold(), names, n=1):
        return f' Did you mean "{names[nearest[0]]}"?'
    return f" Choose from: {', '.join(names.values())}." if 0 < len(names) <= 12 else ""

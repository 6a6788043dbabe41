"""Errors that the user can mend: each gives the place, the fault and the fix."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches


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


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence, with its leading space, that offers the nearest name or else a short list of all."""
    names = {option.casefold(): option for option in sorted(known)}
    if nearest := get_close_matches(name.casefold(), names, n=1):
        return f' Did you mean "{names[nearest[0]]}"?'
    return f" Choose from: {', '.join(names.values())}." if 0 < len(names) <= 12 else ""

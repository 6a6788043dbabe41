"""Things that a person sets up under a name, such as watch lists. Each is its latest entry in the log."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Mapping
from typing import Any

from obie.faults import ObieError, did_you_mean
from obie.store.log import Log, Logged

_LONGEST = 200


class Named:
    def __init__(self, database: sqlite3.Connection, kind: str) -> None:
        self._log, self._kind = Log(database), kind

    def all(self) -> list[Logged]:
        """By name."""
        latest = {entry.content["name"].casefold(): entry for entry in self._log.latest([self._kind], 0, -1)[::-1]}
        return [latest[name] for name in sorted(latest)]

    def find(self, name: str) -> Logged | None:
        wanted = " ".join(name.split()).casefold()
        return next((entry for entry in self.all() if entry.content["name"].casefold() == wanted), None)

    def get(self, name: str) -> Logged:
        if not (entry := self.find(name)):
            known = (entry.content["name"] for entry in self.all())
            raise ObieError(f'There is no {self._kind} "{name}".{did_you_mean(name, known)}')
        return entry

    def put(self, name: str, content: Mapping[str, Any]) -> None:
        self._log.append(self._kind, {**content, "name": tidied(name, f"the name of a {self._kind}")[0]})

    def remove(self, name: str) -> None:
        """With all its entries, since a name in them may be from a document."""
        meant = self.get(name).content["name"].casefold()
        for number, entry in self._log.entries(self._kind).items():
            if entry["name"].casefold() == meant:
                self._log.erase(number)


def tidied(given: str | Iterable[str], noun: str) -> list[str]:
    """Each once, on one line."""
    texts = list(dict.fromkeys(" ".join(text.split()) for text in ([given] if isinstance(given, str) else given)))
    for text in texts:
        if not any(map(str.isalnum, text)) or len(text) > _LONGEST or not text.isprintable():
            raise ObieError(f"{text[:40]!r} cannot be {noun}. It needs a word, and can have {_LONGEST} characters.")
    return texts

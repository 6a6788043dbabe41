"""Subjects that a person defines by their words, so as to follow them over time."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterable

from obie.collection.search import matching
from obie.faults import ObieError
from obie.finding.named import Named, tidied
from obie.finding.values import Theme
from obie.store.database import transaction


class Themes:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._named = database, Named(database, "theme")

    def define(self, name: str, words: str | Iterable[str]) -> Theme:
        """Each is a word or a phrase, in any inflection, or a start*. A theme of that name is replaced."""
        parts = (part for text in tidied(words, "a theme's word") for part in re.split(r"[,;|]| OR ", text))
        if not (own := tidied(filter(str.strip, parts), "a theme's word")):
            raise ObieError("A theme needs at least one word or phrase.")
        matching(search_for(Theme(name, tuple(own))))
        with transaction(self._database):
            self._named.put(name, {"words": own})
            return Theme(self._named.get(name).content["name"], tuple(own))

    def all(self) -> list[Theme]:
        return [Theme(entry.content["name"], tuple(entry.content["words"])) for entry in self._named.all()]

    def remove(self, name: str) -> None:
        with transaction(self._database):
            self._named.remove(name)


def search_for(theme: Theme) -> str:
    """As one would type it for `search`."""
    phrases = ((re.findall(r"\w+", text), text.endswith("*")) for text in theme.words)
    return " OR ".join(f"{'-'.join(words)}*" if is_start else f'"{" ".join(words)}"' for words, is_start in phrases)

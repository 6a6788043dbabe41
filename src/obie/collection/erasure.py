"""Takes the words of removed and replaced documents out of all that the project keeps."""

from __future__ import annotations

import re
import shutil
import sqlite3
from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from obie.collection.decisions import IDENTITY
from obie.domain.learned import MENTION
from obie.domain.verdicts import Anchor
from obie.faults import Fault, ObieError
from obie.store.database import impatient, transaction
from obie.store.documents import Documents
from obie.store.domains import Domains
from obie.store.folder import Folder
from obie.store.log import Log
from obie.store.scrubbing import is_scrub_due, note_erasure, scrub


class Eraser:
    """Call `remove` and `follow` in a transaction, and `finish` once the index has caught up."""

    def __init__(self, database: sqlite3.Connection, folder: Folder, domains: Domains) -> None:
        self._database, self._folder, self._domains = database, folder, domains
        self._log, self._documents = Log(database), Documents(database)

    def knows(self, id_: str) -> bool:
        return self._documents.has(id_) or self._log.is_about(id_)

    def remove(self, ids: Collection[str]) -> bool:
        """The documents, their labels and all that was said about them. Returns whether any had labels."""
        had_labels = not self._log.label_digests().keys().isdisjoint(ids)
        for id_ in ids:
            self._documents.erase(id_)
            self._log.erase_labels(id_)
            for number in self._log.about(id_):
                self._log.erase(number)
        note_erasure(self._database, is_asked=True)
        self._domains.trained.forget_tuning(ids)
        self.follow(ids, labels_too=had_labels)
        return had_labels

    def follow(self, ids: Collection[str], *, labels_too: bool = False) -> None:
        """These documents are gone, or have another text."""
        gone = set()
        for id_ in ids:
            if not (document := self._documents.get(id_)):
                gone.add(id_)
            for number, entry in self._log.about(id_).items():
                if not (kept := self._in_new_text(entry, document.text if document else "")):
                    self._log.erase(number)
                elif kept != entry:
                    self._log.redact(number, kept)
        for number, entry in self._log.entries(IDENTITY).items() if gone else ():
            sides = [[witness for witness in side if witness[0] not in gone] for side in entry["sides"]]
            if sides != entry["sides"]:
                self._log.redact(number, entry | {"sides": sides})
        self._domains.forget(None if labels_too else ids)
        self._domains.analyses.sweep()
        shutil.rmtree(self._folder.graph, ignore_errors=True)
        self._folder.tidy()
        for file in self._folder.cache.glob("*pool-*"):
            file.unlink(missing_ok=True)

    def finish(self, *, insist: bool = False) -> None:
        """Unless it is to `insist`, it waits for no other program, and leaves what it cannot do to a later call."""
        if not insist:
            with suppress(sqlite3.OperationalError), impatient(self._database):
                self._scrub()
            return
        try:
            self._scrub()
        except sqlite3.OperationalError as error:
            message = f"The documents are removed, but this file may still hold their words: {error}."
            raise ObieError(
                Fault(str(self._folder.database), f"{message} Run `obie extract` later to finish.")
            ) from None

    def _scrub(self) -> None:
        if is_scrub_due(self._database):
            with transaction(self._database):  # Another process may have been reading such a document meanwhile.
                self._domains.analyses.sweep()
            scrub(self._database)

    def _in_new_text(self, entry: dict[str, Any], text: str) -> dict[str, Any] | None:
        """The entry with only what it says of passages that are left, and their present context. None for nothing."""
        if "verdicts" not in entry:
            return _anchored(entry, text) if text else None
        in_text = [_anchored(verdict, text) for verdict in entry["verdicts"]]
        left = (kept or self._of_term(old, entry) for kept, old in zip(in_text, entry["verdicts"], strict=True))
        if not (verdicts := list(filter(None, left))):
            return None
        quoted = re.findall(r'"(.+?)"', entry.get("correction", ""))
        is_reworded = quoted and not (all(in_text) and all(words in text for words in quoted))
        return entry | {"verdicts": verdicts} | ({"correction": ""} if is_reworded else {})

    def _of_term(self, verdict: dict[str, Any], entry: dict[str, Any]) -> dict[str, Any] | None:
        """What she said of a term, and not only of a place, outlives its passage while any document has the term."""
        is_general = verdict["everywhere"] or (
            "correction" in entry and verdict["task"] == MENTION and verdict["label"]
        )
        terms = [span["quote"] for span in verdict["spans"]]
        if not (is_general and all(map(self._documents.any_has, terms))):
            return None
        return verdict | {"spans": [asdict(Anchor(0, term, "", "")) for term in terms]}


def _anchored(content: dict[str, Any], text: str) -> dict[str, Any] | None:
    """With each anchor in it taken anew from the text. None if the text has lost the passage of one."""

    def moved(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(moved, value))
        if not isinstance(value, dict):
            return value
        if value.keys() != Anchor.__dataclass_fields__.keys():
            return {key: moved(inner) for key, inner in value.items()}
        if not (place := Anchor(**value).find(text)):
            raise LookupError
        return asdict(Anchor.at(text, *place))

    with suppress(LookupError):
        return dict(moved(content))
    return None

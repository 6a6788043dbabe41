"""What a source brings, and the record of what was already taken."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from obie.annotations import Document
from obie.documents.reading import Input, read_source
from obie.documents.sources import Source, is_hidden
from obie.faults import Fault
from obie.store.database import digest_of

_UNFINISHED = (".part", ".partial", ".filepart", ".crdownload", ".download", ".tmp", ".swp", "~")


@dataclass(frozen=True, slots=True)
class Arrival:
    """A file, page or entry that is new or has changed."""

    key: str
    version: str
    inputs: Sequence[Input]


class Supply(Protocol):
    def arrivals(self) -> Iterator[Arrival | Fault]: ...


class Receipts:
    """The version of each thing that was taken, so that none is fetched again, and a removed document stays removed."""

    def __init__(self, path: Path) -> None:
        self._database = sqlite3.connect(path, isolation_level=None)
        self._database.execute("PRAGMA synchronous = OFF")  # A lost note only has a file read again.
        self._database.execute("CREATE TABLE IF NOT EXISTS taken (key TEXT PRIMARY KEY, version TEXT NOT NULL)")
        self._versions: dict[str, str] = dict(self._database.execute("SELECT key, version FROM taken"))

    def version(self, key: str) -> str | None:
        return self._versions.get(digest_of(key))

    def note(self, key: str, version: str, *, lasting: bool = True) -> None:
        """Only a digest of the key is kept, since an address may hold a secret."""
        self._versions[digest_of(key)] = version
        if lasting:
            self._database.execute("INSERT OR REPLACE INTO taken VALUES (?, ?)", (digest_of(key), version))

    def close(self) -> None:
        self._database.close()


class Settling:
    """A file is taken once two looks, some seconds apart, have shown the same size and time."""

    def __init__(self, ledger: Receipts, seconds: float) -> None:
        self._ledger, self._seconds = ledger, seconds
        self.waiting: dict[str, tuple[str, float]] = {}  # each file's version, and since when it has had it

    def ready(self, versions: Mapping[str, str]) -> list[str]:
        now, earlier, self.waiting, ready = time.monotonic(), self.waiting, {}, []
        for key, version in versions.items():
            if self._ledger.version(key) != version:
                since = earlier[key][1] if key in earlier and earlier[key][0] == version else now
                if now - since >= self._seconds:
                    ready.append(key)
                else:
                    self.waiting[key] = version, since
        return ready


def is_passed_over(name: str) -> bool:
    """Browsers, editors and upload programs write under such names, and rename the file when it is whole."""
    return is_hidden(name) or name.lower().endswith(_UNFINISHED)


def read_fetched(content: bytes, address: str, suffix: str, place: str) -> tuple[list[Document], list[Fault]]:
    """Every id begins with the address, so that no server can replace a document that came from elsewhere."""
    documents, faults = [], []
    for found in read_source(replace(Source.of(content, place, address, None), name=f"fetched{suffix}")):
        if isinstance(found, Fault):
            faults.append(found)
        else:
            id_ = f"{address}#{found.document.id}" if found.part is None else found.document.id
            documents.append(replace(found.document, id=id_))
    return documents, faults

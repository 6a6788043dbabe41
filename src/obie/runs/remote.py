"""What runs on a Dask worker. Documents, and all that comes of them, stay in its memory."""

from __future__ import annotations

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from obie.domain.verdicts import Verdict
from obie.drafts import scratch_folder
from obie.extraction import EXTRACTION_VERSION
from obie.extraction.stages import Stages
from obie.faults import ObieError
from obie.language.gazetteer import gazetteer_version
from obie.packs.unpacking import unpack
from obie.progress import silent
from obie.runs.batches import Batch, Outcome
from obie.runs.reader import Reader
from obie.store.database import connect, digest_of, transaction
from obie.store.domains import Domains
from obie.store.folder import Folder
from obie.store.packed import classifier_version

Parses = list[tuple[Any, ...]]
"""Rows of the table of that name."""
_MOST_OPEN = 2  # runs, so that two that share a cluster do not take turns at unpacking


@dataclass(frozen=True, slots=True)
class Parcel:
    run: str
    versions: str
    pack: bytes
    verdicts: tuple[Verdict, ...]  # with those about single documents, which a pack leaves out
    stages: Stages
    fast: bool


class _Unpacked:
    def __init__(self, parcel: Parcel, home: str) -> None:
        self._scratch = scratch_folder(Path(home))
        folder, self._database = Folder(self._scratch.path), sqlite3.connect(":memory:", isolation_level=None)
        unpack(parcel.pack, "The domain", folder.path, silent)
        with closing(connect(folder.database)) as stored:
            stored.backup(self._database)
        reader = Reader.of(Domains(self._database, folder, silent), keep=True, stages=parcel.stages, fast=parcel.fast)
        reader.analyses.limit_cache(0)
        self._reader = replace(reader, domain=replace(reader.domain, verdicts=parcel.verdicts))

    def read(self, batch: Batch, known: Parses | None) -> tuple[list[Outcome], Parses]:
        try:
            put_parses(self._database, known or [])
            outcomes = replace(self._reader, keep=known is not None).read(batch)
            return outcomes, [*set(parses_of(self._database, batch)).difference(known or ())]
        finally:
            self._database.execute("DELETE FROM parses")

    def close(self) -> None:
        self._database.close()
        self._scratch.close()


# A database belongs to one thread, and a worker may have several.
_thread = ThreadPoolExecutor(1)
_open: dict[str, _Unpacked] = {}


def versions() -> str:
    """All that must agree for two machines to find the same facts."""
    places = gazetteer_version() or "no gazetteer"
    return f"obie {version('obie')} ({EXTRACTION_VERSION} {classifier_version()}) with {places}"


def receive(parcel: Parcel) -> Parcel:
    return parcel


def read(parcel: Parcel, batch: Batch, known: Parses | None) -> tuple[list[Outcome], Parses]:
    """With `known` parses, even none, the new ones are returned."""
    from distributed import get_worker

    def run(address: str, home: str) -> tuple[list[Outcome], Parses]:
        if parcel.run not in _open:
            if parcel.versions != versions():
                raise ObieError(f"The worker {address} has {versions()}. Give it {parcel.versions}.")
            while len(_open) >= _MOST_OPEN:
                _open.pop(next(iter(_open))).close()
            _open[parcel.run] = _Unpacked(parcel, home)
        return _open[parcel.run].read(batch, known)

    worker = get_worker()
    return _thread.submit(run, worker.address, worker.local_directory).result()


def forget(run: str) -> None:
    """It returns at once, since the worker's event loop calls it."""
    _thread.submit(lambda: _open.pop(run).close() if run in _open else None)


def parses_of(database: sqlite3.Connection, batch: Batch) -> Parses:
    digests = {digest_of(document.text) for document in batch}
    return [
        row for digest in digests for row in database.execute("SELECT * FROM parses WHERE text_digest = ?", [digest])
    ]


def put_parses(database: sqlite3.Connection, rows: Parses) -> None:
    if rows:
        with transaction(database):
            database.executemany(f"INSERT OR REPLACE INTO parses VALUES ({', '.join('?' * len(rows[0]))})", rows)

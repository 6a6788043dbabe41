"""The loops that take documents through the pipeline, wherever that runs."""

from __future__ import annotations

import io
import sqlite3
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import BinaryIO, TypedDict

from obie.annotations import Annotations, Document
from obie.extraction.stages import WHOLE, Stages
from obie.faults import Fault, ObieError, usable
from obie.progress import Progress, counted
from obie.runs.batches import Batch, Outcome, attempt, batched, in_order, weight
from obie.runs.reader import Reader
from obie.runs.shards import Shards, write_shards
from obie.store.database import State, unsynced
from obie.store.documents import Documents
from obie.store.domains import Domains
from obie.store.folder import Folder
from obie.store.log import Log

_TASK, _READ_FAST = "Extracting", "read fast"
WORTH_A_WORKER = 100_000
"""With fewer characters than this to read, a worker would spend much of its time in starting."""


class Options(TypedDict, total=False):
    workers: int | None  # processes on this machine; by default as many as the job and the machine allow
    scheduler: str | None  # the address of a Dask scheduler, whose workers read instead
    fast: bool | None  # By default inputs are read in full, and stored documents as they last were.


class Extractor:
    def __init__(
        self,
        database: sqlite3.Connection,
        folder: Folder,
        domains: Domains,
        progress: Progress,
        on_fault: Callable[[Fault], None],
        options: Options,
    ) -> None:
        self._database, self._folder, self._domains, self._documents = database, folder, domains, Documents(database)
        self._progress, self._on_fault = progress, on_fault
        self._workers, self._scheduler = options.get("workers"), options.get("scheduler")
        self._fast, self._state = options.get("fast"), State(database)
        if unknown := sorted(options.keys() - Options.__optional_keys__):
            raise TypeError(f"There is no option {unknown[0]!r}.")
        if self._workers is not None and (self._workers < 1 or self._scheduler):
            raise ObieError("Give either a number of workers, from 1 up, or a scheduler.")

    def extract(self, documents: Iterable[Document], stages: Stages = WHOLE) -> Iterator[Annotations]:
        """Stores nothing."""
        return counted(self.extracted(documents, keep=False, stages=stages), _TASK, self._progress)

    def extract_one(self, document: Document, stages: Stages = WHOLE) -> Annotations:
        return self._reader(keep=False, stages=stages).extract(document)

    def extracted(self, documents: Iterable[Document], *, keep: bool, stages: Stages = WHOLE) -> Iterator[Annotations]:
        """In the documents' order. With `keep`, their analyses are stored."""
        return self._usable(self._outcomes(documents, self._reader(keep=keep, stages=stages)))

    def update(self) -> int:
        """Stores the facts of each document that lacks them, and returns how many those were."""
        reader, done = self._reader(keep=True), 0
        if reader.fast != self._state.get(_READ_FAST, False):
            self._state.put(_READ_FAST, reader.fast)
        self._domains.carry_over(fast=reader.fast)
        if not (total := self._documents.count_stale(reader.digest)):
            return 0
        self._progress(_TASK, 0, total)
        stale = self._documents.stale(reader.digest)
        with unsynced(self._database), closing(self._outcomes(stale, reader)) as outcomes:
            for done, outcome in enumerate(outcomes, 1):
                if isinstance(outcome, Fault):
                    self._on_fault(outcome)
                else:
                    self._documents.put_facts(outcome, reader.digest)
                self._progress(_TASK, done, max(total, done + 1))
        self._progress(_TASK, done, done)
        return done

    def digest(self) -> str:
        """That of the domain which stored facts must have been found with."""
        return self._reader(keep=True).digest

    def shards(self, documents: Iterable[Document], folder: Path) -> Shards:
        reader = self._reader(keep=False)

        def read(wanted: Iterable[Document]) -> Iterator[Outcome]:
            return counted(self._outcomes(wanted, reader), _TASK, self._progress)

        return write_shards(documents, read, reader, folder, self._on_fault)

    def pack(self, file: BinaryIO) -> None:
        from obie.packs.packing import write_pack

        if self._fast:
            self._domains.current(fast=True)
        write_pack(self._domains, Log(self._database), self._folder, file)

    def _reader(self, *, keep: bool, stages: Stages = WHOLE) -> Reader:
        fast = keep and self._state.get(_READ_FAST, False) if self._fast is None else self._fast
        return Reader.of(self._domains, keep=keep, stages=stages, fast=fast)

    def _usable(self, outcomes: Generator[Outcome]) -> Iterator[Annotations]:
        with closing(outcomes):
            yield from usable(outcomes, self._on_fault)

    def _outcomes(self, documents: Iterable[Document], reader: Reader) -> Generator[Outcome]:
        if self._workers == 1 or reader.stages.finders:  # Her functions exist only in this process.
            yield from (attempt(reader.extract, document) for document in documents)
        elif self._scheduler:
            yield from self._on_cluster(batched(documents), reader, self._scheduler)
        else:
            yield from self._on_this_machine(batched(documents), reader)

    def _on_this_machine(self, batches: Iterator[Batch], reader: Reader) -> Iterator[Outcome]:
        count, batches = (self._workers, batches) if self._workers else _worthwhile(batches)
        if count < 2:
            yield from (attempt(reader.extract, document) for batch in batches for document in batch)
            return
        from obie.runs.processes import Job, Processes

        job = Job(self._folder.path.absolute(), reader.digest, reader.keep, reader.stages, reader.fast, count)
        with closing(Processes(job, reader.read)) as workers:
            yield from in_order(batches, workers)

    def _on_cluster(self, batches: Iterator[Batch], reader: Reader, address: str) -> Iterator[Outcome]:
        from obie.runs.cluster import Cluster

        if first := next(batches, None):
            self.pack(pack := io.BytesIO())
            with closing(Cluster(address, pack.getvalue(), reader, self._database, self._progress)) as workers:
                yield from in_order(chain([first], batches), workers)


def _worthwhile(batches: Iterator[Batch]) -> tuple[int, Iterator[Batch]]:
    """How many workers the job can keep busy, found by looking ahead; and all its batches."""
    ahead, size, room = [], 0, 0
    for batch in batches:
        ahead.append(batch)
        size += weight(batch)
        if size >= 2 * WORTH_A_WORKER and not room:
            from obie.runs.machine import room_for_workers

            room = room_for_workers()
        if room and len(ahead) >= room and size >= room * WORTH_A_WORKER:
            break
    return min(room, len(ahead), size // WORTH_A_WORKER), chain(iter(ahead), batches)

"""Long work: it waits in a bounded queue, runs in a process of its own, shows progress and can be cancelled."""

from __future__ import annotations

import multiprocessing
import secrets
import signal
import sys
import threading
import time
from collections import deque
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from obie.faults import Fault
from obie.server.errors import Refusal
from obie.server.worker import BREAKDOWN, BROKEN, CANCELLED, DONE, FAULT, PROGRESS, Work, work

QUEUED, RUNNING = "queued", "running"
_GRACE = 8  # seconds for a cancelled job to stop by itself, before its process is ended
_MOST_FAULTS = 200


@dataclass(eq=False)
class Job:
    kind: str
    function: Work
    arguments: tuple[object, ...] = ()
    gives_way: bool = False  # It loses nothing by a stop, so later jobs go first and it then goes on.
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    state: str = QUEUED
    progress: tuple[str, int, int | None] | None = None
    faults: list[Fault] = field(default_factory=list)
    unlisted_faults: int = 0
    result: Any = None
    is_cancelled: bool = False
    is_breakdown: bool = False
    ended: Future[None] = field(default_factory=Future)

    def note(self, fault: Fault) -> None:
        if len(self.faults) < _MOST_FAULTS:
            self.faults.append(fault)
        else:
            self.unlisted_faults += 1

    def end(self, state: str, outcome: Any = ()) -> None:
        if state == DONE:
            self.result = outcome
        else:
            self.faults += outcome
        self.is_breakdown = state == BREAKDOWN
        self.state, self.arguments, self.progress = BROKEN if self.is_breakdown else state, (), None
        self.ended.set_result(None)


class Lane:
    """Jobs that run one after another. The process starts with the first, and again after one that ended it."""

    def __init__(self, folder: Path, *, most_waiting: int, is_background: bool = False) -> None:
        self._folder, self._most_waiting, self._is_background = folder, most_waiting, is_background
        self._waiting: deque[Job] = deque()
        self._changed, self._is_closed = threading.Condition(), False
        self._worker: tuple[BaseProcess, Connection] | None = None
        self._thread = threading.Thread(target=self._run_all, daemon=True)
        self._thread.start()

    def __len__(self) -> int:
        """How many jobs wait."""
        return len(self._waiting)

    def submit(self, job: Job) -> Job:
        with self._changed:
            if len(self._waiting) >= self._most_waiting:
                raise Refusal(429, f"The queue is full: {self._most_waiting} requests are waiting. Try again shortly.")
            self._waiting.append(job)
            self._changed.notify()
        return job

    def cancel(self, job: Job) -> None:
        with self._changed:
            job.is_cancelled = True
            if job in self._waiting:
                self._waiting.remove(job)
                job.end(CANCELLED)

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            while self._waiting:
                self._waiting.pop().end(CANCELLED)
            self._changed.notify()
        self._thread.join()

    def _run_all(self) -> None:
        while job := self._next():
            try:
                state, outcome = self._run(job)
            except (EOFError, OSError):
                self._end_worker()
                state, outcome = (
                    BREAKDOWN,
                    [Fault("", "The process that did this work ended. Memory may have run out.")],
                )
            with self._changed:
                if state == CANCELLED and not (job.is_cancelled or self._is_closed):
                    job.state = QUEUED
                    self._waiting.append(job)
                else:
                    job.end(state, outcome)
        self._end_worker()

    def _next(self) -> Job | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._is_closed)
            if self._is_closed:
                return None
            job = min(self._waiting, key=lambda job: job.gives_way)
            self._waiting.remove(job)
            job.state = RUNNING
            return job

    def _run(self, job: Job) -> tuple[str, Any]:
        worker, asked_to_stop = self._connection(), None
        worker.send((job.function, job.arguments))
        while True:
            is_unwanted = job.is_cancelled or self._is_closed
            if asked_to_stop is None and (
                is_unwanted or (job.gives_way and not all(o.gives_way for o in self._waiting.copy()))
            ):
                worker.send(None)
                asked_to_stop = time.monotonic()
            if is_unwanted and asked_to_stop and time.monotonic() - asked_to_stop > _GRACE:
                self._end_worker()
                return CANCELLED, ()
            if worker.poll(0.05):
                kind, content = worker.recv()
                if kind == PROGRESS:
                    job.progress = content
                elif kind == FAULT:
                    job.note(content)
                else:
                    return kind, content

    def _connection(self) -> Connection:
        if self._worker and not self._worker[0].is_alive():
            self._end_worker()
        if not self._worker:
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=work, args=(self._folder, theirs, self._is_background))
            _deafen()
            process.start()
            theirs.close()
            self._worker = process, ours
        return self._worker[1]

    def _end_worker(self) -> None:
        """Each write is a transaction or a whole file, so the project is sound wherever the process stops."""
        if self._worker:
            (process, connection), self._worker = self._worker, None
            with suppress(OSError):
                connection.close()
            process.terminate()
            process.join()


def _deafen() -> None:
    """A process that this thread starts cannot hear Ctrl-C, even while it is still importing."""
    if sys.platform != "win32":
        resource_tracker.ensure_running()  # Its first start would undo the next line.
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})

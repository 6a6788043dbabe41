"""Workers on this machine.

Each is a fresh interpreter at the end of a pipe. Unlike those of `multiprocessing`, it neither forks the caller's
threads nor runs her main script again, and its death leaves the others at work.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from obie.extraction.stages import Stages
from obie.runs.batches import Batch, Outcome, Pending

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"), "1")
_DEAD = (EOFError, OSError, ValueError, pickle.UnpicklingError)  # what a broken or closed pipe raises
_MOST_STARTS = 2


@dataclass(frozen=True, slots=True)
class Job:
    folder: Path
    digest: str  # of the domain as the parent has it
    keep: bool
    stages: Stages
    fast: bool
    workers: int


class _CannotStart(Exception):
    """The worker could not open the project as its parent has it."""


class _Process:
    def __init__(self, job: Job) -> None:
        self._job, self._lock = job, threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None
        self._failed_starts = 0

    def read(self, batch: Batch) -> list[Outcome] | None:
        if not self._child or self._child.poll() is not None:
            self._start()
        match self._ask(batch):
            case Exception() as error:
                raise error
            case list(outcomes):
                return outcomes
        return None

    def close(self) -> None:
        with self._lock:
            self._failed_starts = _MOST_STARTS
        if child := self._child:
            child.kill()

    def reap(self) -> None:
        if child := self._child:
            with suppress(OSError), child:
                child.kill()

    def _start(self) -> None:
        path = os.pathsep.join(map(os.path.abspath, sys.path))
        while True:
            self.reap()
            with self._lock, suppress(OSError):
                if self._failed_starts >= _MOST_STARTS:
                    raise _CannotStart
                self._child = subprocess.Popen(
                    [sys.executable, "-P", "-m", "obie.runs.worker"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env={**os.environ, **_ONE_THREAD, "PYTHONPATH": path},
                    process_group=0,  # Ctrl-C is for the parent, which then ends its workers.
                )
            if self._child and self._ask(self._job) is True:
                return
            self._failed_starts += 1

    def _ask(self, message: object) -> Any:
        """None, once the process is dead."""
        assert self._child and self._child.stdin and self._child.stdout
        content = pickle.dumps(message)
        try:
            self._child.stdin.write(content)
            self._child.stdin.flush()
            return pickle.load(self._child.stdout)
        except _DEAD:
            self.reap()
            return None


class Processes:
    def __init__(self, job: Job, read_here: Callable[[Batch], list[Outcome]]) -> None:
        """`read_here` takes over where no worker can start, as when the rules were edited since the run began."""
        self._read_here, self._threads = read_here, ThreadPoolExecutor(job.workers)
        self._all = [_Process(job) for _ in range(job.workers)]
        self._idle: SimpleQueue[_Process] = SimpleQueue()
        for process in self._all:
            self._idle.put(process)

    def count(self) -> int:
        return len(self._all)

    def submit(self, batch: Batch) -> Pending:
        future = self._threads.submit(self._read, batch)

        @cache
        def outcomes() -> list[Outcome] | None:
            try:
                return future.result()
            except _CannotStart:
                return self._read_here(batch)

        return outcomes

    def close(self) -> None:
        for process in self._all:
            process.close()
        self._threads.shutdown(cancel_futures=True)
        for process in self._all:
            process.reap()

    def _read(self, batch: Batch) -> list[Outcome] | None:
        process = self._idle.get()
        try:
            return process.read(batch)
        finally:
            self._idle.put(process)

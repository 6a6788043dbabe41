"""A process that keeps the project open and does one job at a time.

Reading text holds Python's lock, so in the server's own process it would slow every page.
"""

from __future__ import annotations

import os
import signal
import time
import traceback
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from obie.faults import BREAKDOWNS, Fault, ObieError, faults_of
from obie.project import Project
from obie.runs.orphans import end_with_parent
from obie.server.opening import Opened

Work = Callable[..., Any]
"""A function of a module, which takes the project first."""
PROGRESS, FAULT, DONE, FAILED, BROKEN, CANCELLED = "progress", "fault", "done", "failed", "broken", "cancelled"
BREAKDOWN = "breakdown"  # The job is broken, and the machine is the cause.
_REPORT_INTERVAL = 0.1  # seconds


class _Cancelled(BaseException):
    """Like Ctrl-C, it passes every handler of errors and rolls back what was begun."""


class _Reporter:
    def __init__(self, server: Connection) -> None:
        self._server, self._last = server, ("", 0.0)

    def progress(self, task: str, done: int, total: int | None) -> None:
        if self._server.poll():  # During a job the server speaks only to stop it, or by going away.
            raise _Cancelled
        if task != self._last[0] or done == total or time.monotonic() - self._last[1] > _REPORT_INTERVAL:
            self._last = task, time.monotonic()
            self._server.send((PROGRESS, (task, done, total)))

    def fault(self, fault: Fault) -> None:
        self._server.send((FAULT, fault))


def work(folder: Path, server: Connection, is_background: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The server hears Ctrl-C too, and ends this process.
    end_with_parent()
    if is_background and hasattr(os, "nice"):
        os.nice(5)
    reporter = _Reporter(server)
    workers = None if is_background else 1
    opened = Opened(folder, partial(Project, progress=reporter.progress, on_fault=reporter.fault, workers=workers))
    with closing(opened), suppress(EOFError, ConnectionError):
        while True:
            if job := server.recv():  # None stops a job, which may have ended meanwhile.
                server.send(_outcome(opened, *job))


def _outcome(opened: Opened, function: Work, arguments: tuple[object, ...]) -> tuple[str, object]:
    try:
        return DONE, function(opened.project(), *arguments)
    except _Cancelled:
        return CANCELLED, ()
    except BREAKDOWNS as error:
        return BREAKDOWN, faults_of(error)
    except ObieError as error:
        return FAILED, error.faults
    except Exception as error:
        traceback.print_exc()
        return BROKEN, (Fault("", f"This failed through a fault in obie: {error!r}."),)

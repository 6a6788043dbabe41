"""Runs a library that sets itself no bounds in a process of its own, which ends once a call takes too much."""

from __future__ import annotations

import atexit
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

_LOOK = 0.02  # seconds between two looks at what a call has taken
_OVERRAN = 77  # as an exit status


class Stopped(Exception):
    """The process ended during the call."""

    def __init__(self, *, overran: bool) -> None:
        self.overran = overran


def call(module: str, arguments: tuple[object, ...], *, memory: int, seconds: float) -> Any:
    """Calls the function that the module gives to `serve`, with so many more bytes and seconds of processor time."""
    return _process(module, os.getpid()).call((arguments, memory, seconds))


def serve(function: Callable[..., object]) -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not get among the answers.
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):  # The parent has gone.
        while True:
            arguments, memory, seconds = pickle.load(sys.stdin.buffer)
            done = _watch(memory, seconds)
            try:
                answer = function(*arguments)
            except Exception as error:
                answer = error
            done.set()
            pickle.dump(answer, answers)
            answers.flush()
            del arguments, answer


def _watch(memory: int, seconds: float) -> threading.Event:
    """Until the event is set. The system's own limits would do on Linux alone."""
    import psutil

    process, done = psutil.Process(), threading.Event()
    most, end = process.memory_info().rss + memory, time.process_time() + seconds

    def look() -> None:
        while not done.wait(_LOOK):
            if process.memory_info().rss > most or time.process_time() > end:
                os._exit(_OVERRAN)

    threading.Thread(target=look, daemon=True).start()
    return done


class _Process:
    """It stays for the next call, since starting takes longer than most calls do."""

    def __init__(self, module: str) -> None:
        self._module, self._lock = module, threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None

    def call(self, request: object) -> Any:
        with self._lock:
            child = self._child if self._child and self._child.poll() is None else self._start()
            assert child.stdin and child.stdout
            try:
                pickle.dump(request, child.stdin)
                child.stdin.flush()
                answer = pickle.load(child.stdout)
            except (EOFError, OSError, pickle.UnpicklingError) as error:
                self.end()
                raise Stopped(overran=child.returncode == _OVERRAN) from error
            except BaseException:  # After Ctrl-C, its answer must not be taken for that of the next call.
                self.end()
                raise
        if isinstance(answer, Exception):
            raise answer
        return answer

    def end(self) -> None:
        if child := self._child:
            self._child = None
            with suppress(OSError), child:
                child.kill()

    def _start(self) -> subprocess.Popen[bytes]:
        self.end()
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", self._module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        )
        return self._child


@cache
def _process(module: str, owner: int) -> _Process:
    """A forked process starts its own."""
    atexit.register((process := _Process(module)).end)
    return process

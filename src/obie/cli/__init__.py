"""The commands. Each parses its arguments, calls one method of `Project`, and prints."""

from __future__ import annotations

import gc
import io
import os
import signal
import sys
from contextlib import suppress

_INTERRUPTED = 128 + signal.SIGINT


class _Messages(io.FileIO):
    """Standard error. No work is given up because a message about it cannot be written."""

    def write(self, content: bytes) -> int:  # type: ignore[override]
        with suppress(OSError):
            return super().write(content) or 0
        return len(content)


def main() -> None:
    gc.set_threshold(20_000, 20, 20)  # Each full search for garbage walks all the models, and finds little.
    try:
        _prepare_streams()
        _run()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Only clearing up is left.
        gc.freeze()  # Python would walk the models several times more on its way out.


def _prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if not getattr(sys, name):  # The caller closed it.
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode, closefd=False))
    if not sys.stderr.isatty():
        messages = _Messages(sys.stderr.fileno(), "w", closefd=False)
        sys.stderr = io.TextIOWrapper(messages, sys.stderr.encoding, write_through=True)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]


def _run() -> None:
    from obie.cli.commands import app
    from obie.faults import BREAKDOWNS, ObieError, faults_of

    try:
        try:
            app(prog_name="obie")
        finally:
            sys.stdout.flush()
    except (ObieError, *BREAKDOWNS) as error:
        from obie.cli.terminal import complain

        if not isinstance(error, BrokenPipeError):  # The reader has all that it wanted.
            complain("\n".join(map(str, faults_of(error))))
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python would try to flush it again.
        sys.exit(1)

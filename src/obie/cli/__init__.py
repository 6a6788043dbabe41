"""The commands. Each parses its arguments, calls one method of `Project`, and prints."""

from __future__ import annotations

import gc
import os
import sys

from obie.cli.commands import app
from obie.faults import ObieError


def main() -> None:
    import sqlite3

    gc.set_threshold(20_000, 20, 20)  # Each full search for garbage walks all the models, and finds little.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="obie")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # The reader has all that it wanted.
    except (ObieError, OSError, sqlite3.DatabaseError) as error:
        from obie.cli.terminal import complain

        complain(f"The project's database cannot be used: {error}." if isinstance(error, sqlite3.Error) else str(error))
        sys.exit(1)

"""Runs commands as forks of this process, so that their time goes on their work and not on imports and models."""

import atexit
import json
import os
import signal
import sqlite3
import sys
import tempfile
import time
import traceback
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

from obie import Project, cli
from obie.demo import FILES, SEEDS
from obie.language.models import SMALL_ENCODER

_LONGEST = 900  # seconds, after which a command is taken to hang
_GRACE = 30  # seconds for a command's workers to follow it


def stories(count: int) -> list[dict[str, str]]:
    """The headlines and leads of the demo's news, again and again under new ids."""
    news = list(map(json.loads, (FILES / "news.jsonl").read_text(encoding="utf-8").splitlines()))
    leads = ["\n\n".join(story["text"].split("\n\n")[:2]) for story in news]
    return [{"id": f"story-{n:04}", "text": f"{leads[n % len(leads)]} Report {n}."} for n in range(count)]


def write_lines(file: Path, records: list[dict]) -> Path:
    file.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return file


def news_project(folder: Path, documents: list[dict[str, str]]) -> Path:
    """An extracted project with the demo's ontology and triggers. Making it loads the models into this process."""
    with Project.create(folder, FILES / "ontology.yaml", encoder=SMALL_ENCODER) as project:
        for name, terms in SEEDS.items():
            project.seed(name, *terms)
        project.add(write_lines(folder.with_suffix(".jsonl"), documents))
        project.update()
    return folder


class Command:
    """`obie ARGUMENTS` in a session of its own. It works in `home`, and keeps its temporary files in `home`/tmp."""

    def __init__(self, home: Path, *arguments: object, prepare: Callable[[], None] = lambda: None) -> None:
        (home / "tmp").mkdir(exist_ok=True)
        (their_input, our_input), (our_output, their_output) = os.pipe(), os.pipe()
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        sys.stdout.flush()
        self.pid = os.fork()
        if not self.pid:
            os.setsid()
            for number, descriptor in enumerate((their_input, their_output, self._errors.fileno())):
                os.dup2(descriptor, number)
            os.close(our_input)
            os.close(our_output)
            os._exit(_run(home, arguments, prepare))
        os.close(their_input)
        os.close(their_output)
        self.input, self.output = os.fdopen(our_input, "wb", 0), os.fdopen(our_output)
        self.status, self.errors, self.orphans = 0, "", 0

    def send(self, number: signal.Signals) -> None:
        """Ctrl-C goes to the whole process group, as from a terminal. Any other signal goes to the command alone."""
        with suppress(ProcessLookupError):
            (os.killpg if number == signal.SIGINT else os.kill)(self.pid, number)

    def wait(self) -> "Command":
        """For it and its workers. Those that stay are counted as orphans, and ended."""
        self.input.close()
        self.status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        deadline = time.monotonic() + _GRACE
        while (workers := self._workers()) and time.monotonic() < deadline:
            time.sleep(0.2)
        self.orphans = len(workers)
        for worker in workers:
            worker.kill()
        with self._errors, self.output:
            self._errors.seek(0)
            self.errors = self._errors.read().decode()
        return self

    def _workers(self) -> list[psutil.Process]:
        found = []
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if os.getsid(pid) == self.pid and (process := psutil.Process(pid)).status() != psutil.STATUS_ZOMBIE:
                    found.append(process)
        return found


def _run(home: Path, arguments: tuple[object, ...], prepare: Callable[[], None]) -> int:
    os.chdir(home)
    os.environ["TMPDIR"] = tempfile.tempdir = str(home / "tmp")
    sys.stdin, sys.stdout, sys.stderr = (os.fdopen(n, mode, closefd=False) for n, mode in enumerate("rww"))
    sys.argv = ["obie", *map(str, arguments)]
    del sys.modules["__main__"].__file__  # Otherwise the server's processes would import the script.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.alarm(_LONGEST)
    # At its end it must clear up as a real process does, but nothing of its parent's.
    atexit._clear()
    weakref.finalize._registry.clear()
    weakref.finalize._registered_with_atexit = False
    try:
        prepare()
        cli.main()
    except SystemExit as end:
        return int(end.code or 0)
    except BaseException:
        traceback.print_exc()
        sys.stderr.flush()
    finally:
        atexit._run_exitfuncs()
    return 1


def at_each_write(call: Callable[[], None]) -> None:
    """Has this process make the call before each commit, and before each file is renamed or deleted."""
    connect = sqlite3.connect

    def traced(*arguments, **options) -> sqlite3.Connection:
        database = connect(*arguments, **options)
        database.set_trace_callback(lambda text: text.startswith(("COMMIT", "INSERT OR REPLACE")) and call())
        return database

    sqlite3.connect = traced
    sys.addaudithook(lambda event, _: event in ("os.rename", "os.remove") and call())


def leftovers(home: Path) -> list[str]:
    """Temporary files, of which a command that has ended must leave none. A folder's standing lock is not one."""
    hidden = (file for file in home.rglob(".*") if file.name != ".lock")
    return sorted({str(file.relative_to(home)) for file in (*hidden, *home.glob("tmp/*"))})


def damage(project: Path) -> list[str]:
    """What SQLite's own checks find in the project's database and in its index of words."""
    database = sqlite3.connect(project / "project.sqlite", isolation_level=None)
    try:
        database.execute("INSERT INTO words (words) VALUES ('integrity-check')")
        found = [*database.execute("PRAGMA integrity_check"), *database.execute("PRAGMA foreign_key_check")]
        return [str(row) for row in found if row != ("ok",)]
    except sqlite3.Error as error:
        return [str(error)]
    finally:
        database.close()

"""Messages and progress, on standard error. Documents' text is never read as markup or as control codes."""

from __future__ import annotations

import json
import re
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import typer
from rich.console import Console
from rich.progress import BarColumn, TaskID, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.progress import Progress as Bars
from rich.text import Text

from obie.annotations import Span
from obie.faults import Fault

if TYPE_CHECKING:
    from obie.project import Project
    from obie.store.documents import Change

out = Console(markup=False, emoji=False, highlight=False)
errors = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
_LOG_INTERVAL = 10  # seconds between progress lines where there is no terminal
_MOST_REPEATS = 5


def printable(text: str) -> str:
    """On one line, with nothing that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", "\ufffd", " ".join(text.split()))


def quoted(sentence: Span, marks: Sequence[Span], style: str = "bold underline") -> Text:
    # Each character stands for one, so that the offsets hold.
    text = Text("".join(printable(character) or " " for character in sentence.text))
    for mark in marks:
        text.stylize(style, max(mark.start - sentence.start, 0), mark.end - sentence.start)
    return text


def say(message: str) -> None:
    errors.print(printable(message))


def print_json(value: object) -> None:
    """On one line. A dataclass becomes an object, and a path a string."""

    def plain(part: object) -> object:
        return asdict(part) if is_dataclass(part) and not isinstance(part, type) else str(part)

    print(json.dumps(value, default=plain), flush=True)


def tell(message: str, result: object, *, as_json: bool) -> None:
    """What a command did: in words on standard error or, for a program, on standard output."""
    print_json(result) if as_json else say(message)


def complain(message: str) -> None:
    for line in message.split("\n"):
        errors.print(printable(line), style="red")


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"


def show_changes(changes: Mapping[Change, int], *, as_json: bool = False) -> None:
    counts = {change: changes.get(change, 0) for change in ("added", "replaced", "unchanged", "removed")}
    others = "".join(f", {number:,} {change}" for change, number in counts.items() if number and change != "added")
    tell(f"{count(counts['added'], 'document')} added{others}.", counts, as_json=as_json)


class Reporter:
    """Shows progress as bars on a terminal and as an occasional line elsewhere, and names each fault."""

    def __init__(self) -> None:
        columns = (
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TextColumn("{task.fields[count]}"),
            TimeRemainingColumn(),
        )
        self.bars = Bars(*columns, console=errors, transient=True, redirect_stdout=False)
        self.tasks: dict[str, TaskID] = {}
        self.last_line = time.monotonic()
        self.faults: dict[str, int] = {}

    def progress(self, task: str, done: int, total: int | None) -> None:
        if not errors.is_terminal:
            if time.monotonic() - self.last_line > _LOG_INTERVAL or (
                task.startswith("Fetching") and task not in self.tasks
            ):
                self.tasks[task], self.last_line = TaskID(0), time.monotonic()
                say(f"{task}: {done:,}{f' of {total:,}' if total else ''}")
            return
        if task not in self.tasks:
            self.tasks[task] = self.bars.add_task(task, total=total, count="")
            self.bars.start()
        self.bars.update(self.tasks[task], completed=done, total=total, count="" if total else f"{done:,}")
        if done == total:
            self.bars.remove_task(self.tasks.pop(task))
            if not self.tasks:
                self.bars.stop()

    def fault(self, fault: Fault) -> None:
        # One cause on many lines of a file is counted, but each file is named.
        cause = f"{re.sub(r':[0-9]+$', '', fault.place)}: {fault.message}"
        self.faults[cause] = self.faults.get(cause, 0) + 1
        if self.faults[cause] <= _MOST_REPEATS:
            complain(str(fault))


@contextmanager
def reporting() -> Iterator[Reporter]:
    """Exits with 1 at the end if any input could not be used."""
    reporter = Reporter()
    try:
        yield reporter
        sys.stdout.flush()
    finally:
        if reporter.tasks and errors.is_terminal:
            reporter.bars.stop()
        for cause, times in reporter.faults.items():
            if times > _MOST_REPEATS:
                complain(f"{cause} (on {count(times - _MOST_REPEATS, 'more line')})")
    if reporter.faults:
        raise typer.Exit(1)


@contextmanager
def opened(folder: Path) -> Iterator[Project]:
    from obie.project import Project

    with reporting() as reporter, Project(folder, progress=reporter.progress, on_fault=reporter.fault) as project:
        yield project

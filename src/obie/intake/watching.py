"""Looks at each source when it is due, and adds what has arrived."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from obie.faults import Fault, ObieError
from obie.intake.arrivals import Arrival, Ledger, Settling, Supply
from obie.intake.fetching import Fetcher
from obie.intake.folders import WatchedFolder
from obie.intake.ftp import FtpSource
from obie.intake.web import WebSource
from obie.project import PathLike, Project
from obie.remote import is_address
from obie.store.consent import allowed
from obie.store.documents import Change
from obie.store.folder import Folder
from obie.store.settings import read_settings


@dataclass(slots=True)
class Look:
    """What one look at the sources that were due has brought."""

    changes: Counter[Change] = field(default_factory=Counter)
    faults: list[Fault] = field(default_factory=list)  # One that lasts is given once.
    waiting: list[str] = field(default_factory=list)  # the files that may still be being written


@dataclass(slots=True)
class _Watched:
    supply: Supply
    settling: Settling
    interval: float
    due: float = 0
    faults: set[Fault] = field(default_factory=set)  # of the last look


def watch(
    project: Project,
    *sources: PathLike,
    once: bool = False,
    interval: float | None = None,
    settle: float | None = None,
) -> Iterator[Look]:
    """Adds what is new, look after look, without end unless `once`. What is not given is in obie.toml."""
    folder = Folder(project.folder)
    given = {"watch.interval": interval, "watch.settle": settle}
    settings = read_settings(folder.settings) | {name: value for name, value in given.items() if value is not None}
    named = list(dict.fromkeys(map(str, sources))) or allowed(folder, "watch.sources")
    if not named:
        raise ObieError(
            f"Name a folder or an address to watch, here or as `sources` under `[watch]` in {folder.settings}."
        )
    if unusable := [fault for source in named if (fault := _unusable(source, project))]:
        raise ObieError(*unusable)
    with closing(Ledger(folder.intake)) as ledger:
        watched = [_watched(source, named, ledger, settings) for source in named]
        look = partial(_look, project, ledger, settings["watch.settle"])
        yield look(watched)
        if once and (unsettled := [source for source in watched if source.settling.waiting]):
            time.sleep(settings["watch.settle"])
            yield look(unsettled)
        while not once:
            time.sleep(max(min(source.due for source in watched) - time.monotonic(), 0))
            yield look([source for source in watched if source.due <= time.monotonic()])


def _unusable(source: str, project: Project) -> Fault | None:
    if "://" in source:
        is_usable = is_address(source, ("http", "https", "ftp", "ftps"))
        return None if is_usable else Fault(source.rpartition("@")[2], "Is no http, https, ftp or ftps address.")
    if not Path(source).is_dir():
        return Fault(source, "There is no such folder. An address begins with https:// or the like.")
    is_own = Path(source).resolve() == project.folder.resolve()
    return Fault(source, "This is the project itself. Watch a folder of documents.") if is_own else None


def _watched(source: str, named: list[str], ledger: Ledger, settings: dict[str, Any]) -> _Watched:
    settling, interval = Settling(ledger, settings["watch.settle"]), settings["watch.interval"]
    seconds, limit = settings["watch.timeout"], round(settings["watch.most_mb"] * 1e6)
    if "://" not in source:
        often = min(interval, max(settings["watch.settle"], 1))
        return _Watched(WatchedFolder(Path(source).resolve(), settling), settling, often)
    if not is_address(source):
        return _Watched(FtpSource(source, settling, seconds, limit), settling, interval)
    fetcher = partial(Fetcher, source, list(filter(is_address, named)), seconds=seconds, limit=limit)
    return _Watched(WebSource(source, ledger, fetcher), settling, interval)


def _look(project: Project, ledger: Ledger, settle: float, sources: Iterable[_Watched]) -> Look:
    look = Look()
    for source in sources:
        faults: list[Fault] = []
        try:
            for item in source.supply.arrivals():
                faults += [item] if isinstance(item, Fault) else _add(project, item, ledger, look.changes)
        except ObieError as error:
            faults += error.faults
            source.settling.waiting.clear()
        look.faults += (fault for fault in dict.fromkeys(faults) if fault not in source.faults)
        look.waiting += source.settling.waiting
        source.faults = set(faults)
        source.due = time.monotonic() + (min(settle, source.interval) if source.settling.waiting else source.interval)
    return look


def _add(project: Project, arrival: Arrival, ledger: Ledger, changes: Counter[Change]) -> tuple[Fault, ...]:
    """What gave no document is left until it changes, or until the watch starts again."""
    try:
        added, faults = project.add(*arrival.inputs), ()
    except ObieError as error:
        added, faults = Counter[Change](), error.faults
    ledger.note(arrival.key, arrival.version, lasting=bool(added))
    changes.update(added)
    return faults

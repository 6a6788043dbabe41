"""Looks at each source when it is due, adds what has arrived, and gives out the watch lists' hits."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from obie.faults import Fault, ObieError
from obie.finding.values import News
from obie.intake.arrivals import Arrival, Receipts, Settling, Supply
from obie.intake.fetching import Fetcher
from obie.intake.folders import WatchedFolder
from obie.intake.ftp import FtpSource
from obie.intake.web import WebSource
from obie.intake.webhook import post_news
from obie.project import PathLike, Project
from obie.remote import is_address
from obie.store.consent import allowed
from obie.store.documents import Change
from obie.store.folder import Folder
from obie.store.settings import read_settings

_NEWS_INTERVAL = 60  # seconds; other programs may add documents too


@dataclass(slots=True)
class Look:
    """What one look at the sources that were due has brought."""

    changes: Counter[Change] = field(default_factory=Counter)
    faults: list[Fault] = field(default_factory=list)  # One that lasts is given once.
    waiting: list[str] = field(default_factory=list)  # the files that may still be being written
    news: list[News] = field(default_factory=list)  # It counts as reported once the next look is asked for.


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
    webhook: str | None = None,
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
    hook = webhook or next(iter(allowed(folder, "watch.webhook")), None)
    if hook and not is_address(hook):
        raise ObieError("The webhook is an http or https address.")
    with closing(Receipts(folder.intake)) as ledger:
        watched = [_watched(source, named, ledger, settings) for source in named]
        herald = _Herald(project, hook, settings["watch.timeout"], min(settings["watch.interval"], _NEWS_INTERVAL))
        for due in _turns(watched, settings["watch.settle"] if once else None):
            yield from herald.with_news(_look(project, ledger, settings["watch.settle"], due))


def _turns(watched: list[_Watched], only_wait: float | None) -> Iterator[list[_Watched]]:
    """The sources as they fall due. With `only_wait`: all, and after that wait those that have waiting files."""
    yield watched
    if only_wait is not None and (unsettled := [source for source in watched if source.settling.waiting]):
        time.sleep(only_wait)
        yield unsettled
    while only_wait is None:
        time.sleep(min(max(min(source.due for source in watched) - time.monotonic(), 0), _NEWS_INTERVAL))
        yield [source for source in watched if source.due <= time.monotonic()]


@dataclass(slots=True)
class _Herald:
    """Extracts from what has arrived, and gives out the hits. One is marked as reported only after it was taken."""

    project: Project
    webhook: str | None
    seconds: float
    interval: float
    due: float = 0
    failure: Fault | None = None

    def with_news(self, look: Look) -> Iterator[Look]:
        if not look.changes and time.monotonic() < self.due:
            yield look
            return
        watchlists, has_more = self.project.explore().watchlists, True
        while has_more:
            batch = [news for news in watchlists.news() if self._is_taken(news, look)]
            look.news = [news for news in batch if news.facts]
            yield look
            for news in batch:
                with suppress(ObieError):  # The list was removed meanwhile.
                    watchlists.mark_reported(news.watchlist, news.until)
            look, has_more = Look(waiting=look.waiting), any(news.has_more for news in batch)
        self.due = time.monotonic() + self.interval

    def _is_taken(self, news: News, look: Look) -> bool:
        if self.webhook and news.facts:
            try:
                post_news(self.webhook, news, self.seconds)
            except ObieError as error:
                failure = replace(error.faults[0], message=f"{error.faults[0].message} The hits wait for another try.")
                look.faults += [failure] * (failure != self.failure)
                self.failure = failure
                return False
            self.failure = None
        return True


def _unusable(source: str, project: Project) -> Fault | None:
    if "://" in source:
        is_usable = is_address(source, ("http", "https", "ftp", "ftps"))
        return None if is_usable else Fault(source.rpartition("@")[2], "Is no http, https, ftp or ftps address.")
    if not Path(source).is_dir():
        return Fault(source, "There is no such folder. An address begins with https:// or the like.")
    is_own = Path(source).resolve() == project.folder.resolve()
    return Fault(source, "This is the project itself. Watch a folder of documents.") if is_own else None


def _watched(source: str, named: list[str], ledger: Receipts, settings: dict[str, Any]) -> _Watched:
    settling, interval = Settling(ledger, settings["watch.settle"]), settings["watch.interval"]
    seconds, limit = settings["watch.timeout"], round(settings["watch.most_mb"] * 1e6)
    if "://" not in source:
        often = min(interval, max(settings["watch.settle"], 1))
        return _Watched(WatchedFolder(Path(source).resolve(), settling), settling, often)
    if not is_address(source):
        return _Watched(FtpSource(source, settling, seconds, limit), settling, interval)
    fetcher = partial(Fetcher, source, list(filter(is_address, named)), seconds=seconds, limit=limit)
    return _Watched(WebSource(source, ledger, fetcher), settling, interval)


def _look(project: Project, ledger: Receipts, settle: float, sources: Iterable[_Watched]) -> Look:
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


def _add(project: Project, arrival: Arrival, ledger: Receipts, changes: Counter[Change]) -> tuple[Fault, ...]:
    """What gave no document is left until it changes, or until the watch starts again."""
    try:
        added = project.add(*arrival.inputs)
    except ObieError as error:
        ledger.note(arrival.key, arrival.version, lasting=False)
        return error.faults
    ledger.note(arrival.key, arrival.version, lasting=bool(added))
    changes.update(added)
    return ()

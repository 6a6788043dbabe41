"""How long work tells an interface how far it is."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import TypeVar

Progress = Callable[[str, int, int | None], None]
"""Called with the task's name, the steps done and, where known, the steps in all."""

T = TypeVar("T")


def silent(task: str, done: int, total: int | None) -> None:
    """The default: show nothing."""


def tracked(items: Collection[T], task: str, progress: Progress) -> Iterator[T]:
    for done, item in enumerate(items):
        progress(task, done, len(items))
        yield item
    if items:
        progress(task, len(items), len(items))


def counted(items: Iterable[T], task: str, progress: Progress) -> Iterator[T]:
    """For items whose number is not known until the last."""
    done = 0
    for done, item in enumerate(items, 1):
        progress(task, done - 1, None)
        yield item
    if done:
        progress(task, done, done)

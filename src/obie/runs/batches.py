"""Hands documents to workers in batches, and gives what came of each in the documents' order."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol

from obie.annotations import Annotations, Document
from obie.faults import BREAKDOWNS, Fault, ObieError

Batch = list[Document]
Outcome = Annotations | Fault
Pending = Callable[[], list[Outcome] | None]
"""Waits for a batch's outcomes. None means that its worker died."""

BATCH_WEIGHT = 10_000
_OVERHEAD = 150  # Even an empty document costs as much as so many characters.
_BATCHES_AHEAD = 4  # for each worker, so that one slow batch does not leave the others idle


class Workers(Protocol):
    def count(self) -> int: ...

    def submit(self, batch: Batch) -> Pending: ...


def weight(documents: Iterable[Document]) -> int:
    return sum(len(document.text) + _OVERHEAD for document in documents)


def batched(documents: Iterable[Document], most: int | None = None) -> Iterator[Batch]:
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        if (size := size + weight([document])) >= (most or BATCH_WEIGHT):
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def attempt(read: Callable[[Document], Annotations], document: Document) -> Outcome:
    """What goes wrong with one document costs only that one. A breakdown would cost them all, so it ends the run."""
    try:
        return read(document)
    except BREAKDOWNS:
        raise
    except ObieError as error:
        return Fault(document.id, str(error))
    except Exception as error:
        return Fault(document.id, f"Could not be read, through a fault in obie: {error!r}.")


def in_order(batches: Iterable[Batch], workers: Workers) -> Iterator[Outcome]:
    """One outcome for each document. Only a few batches for each worker are held at a time."""
    waiting: deque[tuple[Batch, Pending]] = deque()

    def alone(document: Document) -> Outcome:
        died = Fault(document.id, "Could not be read: the worker died on it, perhaps for lack of memory.")
        return (workers.submit([document])() or [died])[0]

    def earliest() -> Iterator[Outcome]:
        batch, pending = waiting.popleft()
        if (outcomes := pending()) is None:
            # With nothing else under way, a second death can be laid to one document.
            for _, other in waiting:
                other()
            outcomes = list(map(alone, batch))
        yield from outcomes

    for batch in batches:
        waiting.append((batch, workers.submit(batch)))
        while len(waiting) > _BATCHES_AHEAD * workers.count():
            yield from earliest()
    while waiting:
        yield from earliest()

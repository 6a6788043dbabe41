"""Workers under a Dask scheduler. They share no disk with us: the domain goes to them as a pack."""

from __future__ import annotations

import logging
import re
import sqlite3
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from secrets import token_hex
from typing import Any

from obie.extras import require
from obie.faults import Fault, ObieError
from obie.progress import Progress
from obie.runs import remote
from obie.runs.batches import Batch, Outcome, Pending
from obie.runs.reader import Reader

PATIENCE = 600  # seconds to wait with no worker at all
_ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[\da-fA-F:]+\]):\d{1,5}")
_CONNECTING = 60  # seconds. A scheduler answers nobody while it imports obie, which is slow on a busy machine.
_LOOKING = 2  # seconds between counts of the workers


def _connect(address: str) -> Any:
    if not _ADDRESS.fullmatch(address):
        raise ObieError(Fault(address, "This is no scheduler's address, such as tls://HOST:8786."))
    require("distributed", "cluster", "Running on a scheduler")
    from distributed import Client

    # Made in two steps, since one that fails to connect must be closed too, or it hangs when Python exits.
    client: Any = Client.__new__(Client)
    try:
        client.__init__(address, timeout=_CONNECTING, set_as_default=False)
    except (OSError, OverflowError, RuntimeError, TypeError, ValueError) as error:
        _close(client)
        fix = "Give the address that `dask scheduler` printed and, for tls://, the certificates."
        raise ObieError(Fault(address, f"No scheduler can be reached here ({error}). {fix}")) from error
    return client


def _close(client: Any) -> None:
    """With its scheduler gone, a client logs a traceback for what our own message has said."""
    logger = logging.getLogger("distributed.client")
    was_disabled, logger.disabled = logger.disabled, True
    with suppress(Exception):
        client.close()
    logger.disabled = was_disabled


class Cluster:
    def __init__(
        self, address: str, pack: bytes, reader: Reader, database: sqlite3.Connection, progress: Progress
    ) -> None:
        """Where the reader keeps parses, the database's go out with their documents, and the new ones come back."""
        self._address, self._progress, self._run = address, progress, token_hex(8)
        self._parses = database if reader.keep else None
        self._client = _connect(address)
        with self._connected(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            # As a task, unlike scattered data, it outlives the workers that hold it.
            parcel = remote.Parcel(
                self._run, remote.versions(), pack, reader.domain.verdicts, reader.stages, reader.fast
            )
            self._parcel = self._client.submit(remote.receive, parcel, key=f"obie-domain-{self._run}")
        self._counted = 0.0, 0

    def count(self) -> int:
        return max(self._threads(), 1)

    def submit(self, batch: Batch) -> Pending:
        known = remote.parses_of(self._parses, batch) if self._parses else None
        with self._connected():
            future = self._client.submit(remote.read, self._parcel, batch, known, key=f"obie-read-{token_hex(8)}")

        @cache
        def outcomes() -> list[Outcome] | None:
            if not (result := self._result(future)):
                return None
            if self._parses:
                remote.put_parses(self._parses, result[1])
            return result[0]

        return outcomes

    def close(self) -> None:
        with suppress(Exception):  # A worker that misses this forgets at its next run, or when it ends.
            if self._client.status == "running":
                self._client.run(remote.forget, self._run, on_error="ignore", wait=True)
        _close(self._client)

    def _result(self, future: Any) -> tuple[list[Outcome], remote.Parses] | None:
        from distributed import KilledWorker

        last_seen = time.monotonic()
        while True:
            with self._connected():
                try:
                    result: tuple[list[Outcome], remote.Parses] = future.result(timeout=_LOOKING)
                except KilledWorker:
                    return None
                except TimeoutError:
                    last_seen = time.monotonic() if self._threads() else last_seen
                else:
                    return result
            if (waited := time.monotonic() - last_seen) > PATIENCE:
                fix = "Start some with `dask worker`, and run the command again."
                raise ObieError(Fault(self._address, f"The scheduler has had no worker for {PATIENCE} s. {fix}"))
            if waited > _LOOKING:
                self._progress("Seconds of waiting for a worker", int(waited), PATIENCE)

    def _threads(self) -> int:
        if time.monotonic() - self._counted[0] > _LOOKING / 2:
            with self._connected():
                self._counted = time.monotonic(), len(self._client.nthreads())
        return self._counted[1]

    @contextmanager
    def _connected(self) -> Iterator[None]:
        """Dask raises what a task raised, and many classes of its own."""
        try:
            yield
        except ObieError:
            raise
        except Exception as error:
            cause = (str(error).strip() or repr(error)).splitlines()[0]
            fix = "See that the scheduler runs, and that it and each worker have this obie. Then run the command again."
            raise ObieError(Fault(self._address, f"The cluster failed ({cause}). {fix}")) from error

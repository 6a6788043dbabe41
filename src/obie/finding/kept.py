"""Results that are slow to make. The schema drops them all when a document is removed, as they hold its words."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from obie.store.database import State, impatient, snapshot, transaction

_PREFIX = "kept "
_SMALL, _GROWTH = 300, 1.25


def documents_state(database: sqlite3.Connection) -> list[Any]:
    """It differs once a document has been added, replaced or removed, or its facts have changed."""
    query = "SELECT count(*), max(number), sum(pending), sum(indexed % 2147483647) FROM sources"
    return list(database.execute(query).fetchone())


def sample(database: sqlite3.Connection, size: int) -> list[str]:
    """The ids of documents, one for each story, in an order that only their texts decide."""
    query = """SELECT id, min(text_digest) AS digest FROM documents JOIN sources ON document = id
        GROUP BY coalesce(original, id) ORDER BY digest LIMIT ?"""
    return [id_ for id_, _ in database.execute(query, (size,))]


def last_kept(database: sqlite3.Connection, name: str) -> Any:
    """However out of date it is; None if there is none."""
    return State(database).get(_PREFIX + name, {}).get("result")


def is_outgrown(database: sqlite3.Connection, size: int) -> bool:
    """Whether what was drawn from a sample of so many documents should be drawn again, now that there are more."""
    return size < _SMALL or database.execute("SELECT count(*) FROM sources").fetchone()[0] > _GROWTH * size


def kept(database: sqlite3.Connection, name: str, key: list[Any], make: Callable[[Any], Any]) -> Any:
    """The JSON that `make` gives, which is called only if the documents or `key` have changed, with its last result."""
    state = State(database)
    with snapshot(database):
        documents = documents_state(database)
        old = state.get(_PREFIX + name, {})
        if old.get("key") == key and old["documents"] == documents:
            return old["result"]
        result = make(old["result"] if old.get("key") == key else None)
    # A reader never waits for a writer: it would rather do the work again.
    with suppress(sqlite3.OperationalError), impatient(database), transaction(database):
        if documents_state(database) == documents:
            state.put(_PREFIX + name, {"key": key, "documents": documents, "result": result})
    return result

"""Rids the SQLite file of the bytes of deleted rows.

`secure_delete` zeroes a row where it stands. Copies remain in the index of words, in the write-ahead log, and in pages
that the row was once moved out of. Only writing the file anew removes them all.
"""

from __future__ import annotations

import sqlite3

from obie.store.database import State

_OWED = "erased"
_ASKED = 1 << 20  # What a removal that she asked for counts as, so that it is always worth the time.
_WORTH = (
    50_000_000  # bytes that are written anew for one document, so that a changing page cannot stall a large project
)


def note_erasure(database: sqlite3.Connection, *, is_asked: bool = False) -> None:
    """Call it in the erasure's own transaction, so that after a crash the file is still scrubbed."""
    state = State(database)
    state.put(_OWED, state.get(_OWED, 0) + (_ASKED if is_asked else 1))


def is_scrub_due(database: sqlite3.Connection) -> bool:
    query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    owed = State(database).get(_OWED, 0)
    return bool(owed and owed * _WORTH >= database.execute(query).fetchone()[0])


def scrub(database: sqlite3.Connection) -> None:
    """Raises sqlite3.OperationalError if the disk is full or another program reads on. It is then still due."""
    owed = State(database).get(_OWED, 0)
    _empty_write_ahead_log(database)  # While that cannot be done, each attempt would add the whole file to it.
    drop_erased_words(database)
    database.execute("VACUUM")
    _empty_write_ahead_log(database)
    database.execute("DELETE FROM state WHERE name = ? AND value = ?", (_OWED, str(owed)))


def drop_erased_words(database: sqlite3.Connection) -> None:
    database.execute("INSERT INTO words (words) VALUES ('optimize')")


def _empty_write_ahead_log(database: sqlite3.Connection) -> None:
    if database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise sqlite3.OperationalError("another program is reading it")

"""The SQLite file: its schema, its format version and its transactions."""

from __future__ import annotations

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from obie.faults import Fault, ObieError

_APPLICATION_ID = 0x6F626965  # "obie"
_PATIENCE = 60  # seconds to wait for another writer
MIGRATIONS = (
    (
        # What people said. Everything in the tables after `documents` can be derived again.
        """CREATE TABLE log (
            number INTEGER PRIMARY KEY AUTOINCREMENT, time TEXT NOT NULL, author TEXT NOT NULL, kind TEXT NOT NULL,
            document TEXT, text_digest TEXT, digest TEXT NOT NULL, content TEXT NOT NULL)""",
        "CREATE INDEX log_by_kind ON log (kind, document, number, digest)",
        "CREATE INDEX log_by_text ON log (text_digest)",
        """CREATE TABLE documents (
            id TEXT PRIMARY KEY, file BLOB, text_digest TEXT NOT NULL, date TEXT, metadata TEXT NOT NULL,
            text TEXT NOT NULL)""",
        "CREATE INDEX documents_by_file ON documents (file)",
        "CREATE INDEX documents_by_text ON documents (text_digest)",
        """CREATE TABLE parses (
            text_digest TEXT NOT NULL, start INTEGER NOT NULL, version TEXT NOT NULL, content BLOB NOT NULL,
            PRIMARY KEY (text_digest, start))""",
        "CREATE TABLE learned (digest TEXT PRIMARY KEY, content BLOB NOT NULL)",
        """CREATE TABLE facts (
            document TEXT PRIMARY KEY REFERENCES documents ON DELETE CASCADE, domain_digest TEXT NOT NULL,
            content BLOB NOT NULL)""",
    ),
    (
        "ALTER TABLE documents ADD COLUMN zones TEXT NOT NULL DEFAULT '[]'",
        # What a document's id adds to its file's name, or NULL for one with an id of its own.
        "ALTER TABLE documents ADD COLUMN part TEXT",
        """UPDATE documents SET part = '' WHERE file IS NOT NULL AND NOT EXISTS (
            SELECT 1 FROM (SELECT '.jsonl' AS suffix UNION SELECT '.ndjson')
            WHERE CAST(file AS TEXT) LIKE '%' || suffix OR CAST(file AS TEXT) LIKE '%' || suffix || '.gz')
            AND file IN (SELECT file FROM documents GROUP BY file HAVING count(*) = 1)""",
        "DROP INDEX documents_by_file",
        "CREATE INDEX documents_by_part ON documents (file, part)",
    ),
)
"""Each brings a file to the next format version. One that was released is never edited."""
FORMAT_VERSION = len(MIGRATIONS)


def connect(path: Path) -> sqlite3.Connection:
    """Opens the file, or makes it, and brings it to the current format."""
    try:
        database = sqlite3.connect(path, timeout=_PATIENCE, isolation_level=None)
        if _version(database) > FORMAT_VERSION:
            message = f"Is in format {_version(database)}, and this obie reads up to {FORMAT_VERSION}. Upgrade obie."
            database.close()
            raise ObieError(Fault(str(path), message))
        for setting in ("journal_mode = WAL", "foreign_keys = ON", "secure_delete = ON"):
            database.execute(f"PRAGMA {setting}")
        if _version(database) < FORMAT_VERSION:
            with transaction(database):
                for statement in (statement for step in MIGRATIONS[_version(database) :] for statement in step):
                    database.execute(statement)
                database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    except sqlite3.Error as error:
        raise ObieError(Fault(str(path), f"Cannot be opened: {error}.")) from error
    return database


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield


def scrub(database: sqlite3.Connection) -> None:
    """Deleted rows are zeroed in the file. This empties the write-ahead log, which still has them."""
    database.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def digest_of(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()[:32]


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])

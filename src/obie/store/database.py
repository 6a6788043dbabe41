"""The SQLite file: its schema, its format version and its transactions."""

from __future__ import annotations

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from obie.faults import PATIENCE, Breakdown, Fault, ObieError, faults_of

_APPLICATION_ID = 0x6F626965  # "obie"
LISTED = "(SELECT value FROM json_each(?))"  # SQL for a list of any length, which is given as JSON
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
    (
        "CREATE TABLE state (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        "CREATE INDEX log_by_time ON log (time)",
        "CREATE INDEX log_by_document ON log (document) WHERE document NOT NULL",
        "CREATE INDEX facts_by_domain ON facts (document, domain_digest)",
        # The rest is the index of obie.collection. A source outlives its document until the index has caught up.
        """CREATE TABLE sources (
            number INTEGER PRIMARY KEY AUTOINCREMENT, document TEXT NOT NULL UNIQUE, day TEXT NOT NULL,
            context TEXT NOT NULL DEFAULT '', roles TEXT NOT NULL DEFAULT '[]', original TEXT, indexed INTEGER,
            domain TEXT, pending INTEGER NOT NULL DEFAULT 1)""",
        "CREATE INDEX sources_by_day ON sources (day)",
        "CREATE INDEX sources_pending ON sources (number) WHERE pending",
        "CREATE VIEW texts AS SELECT number, text FROM sources JOIN documents ON id = document",
        """CREATE VIRTUAL TABLE words USING fts5(
            text, content = texts, content_rowid = number, tokenize = 'porter unicode61 remove_diacritics 2')""",
        """CREATE TABLE members (
            number INTEGER PRIMARY KEY AUTOINCREMENT, source INTEGER NOT NULL, kind TEXT NOT NULL,
            position INTEGER NOT NULL, thing TEXT, pending INTEGER NOT NULL, block INTEGER, short INTEGER,
            expansion TEXT, doubt TEXT, name TEXT NOT NULL, type TEXT, day TEXT NOT NULL, place TEXT,
            labels TEXT NOT NULL, digest INTEGER NOT NULL, form TEXT NOT NULL, context TEXT NOT NULL)""",
        "CREATE INDEX members_by_source ON members (source)",
        "CREATE INDEX members_by_thing ON members (thing, day, source)",
        "CREATE INDEX members_by_block ON members (block) WHERE block NOT NULL",
        "CREATE INDEX members_short ON members (short, expansion) WHERE short NOT NULL",
        "CREATE INDEX members_pending ON members (pending, kind) WHERE pending",
        "CREATE INDEX members_doubted ON members (thing, name) WHERE doubt NOT NULL",
        """CREATE TABLE handles (
            key INTEGER, position INTEGER, member INTEGER REFERENCES members ON DELETE CASCADE,
            PRIMARY KEY (key, position, member)) WITHOUT ROWID""",
        "CREATE INDEX handles_by_member ON handles (member)",
        # One with no kind is an id that is no longer in use.
        """CREATE TABLE things (
            id TEXT PRIMARY KEY, heir TEXT, kind TEXT, name TEXT, type TEXT, documents INTEGER, day TEXT, place TEXT,
            names TEXT, link TEXT, pending INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID""",
        "CREATE INDEX things_by_size ON things (documents DESC, name, id, type) WHERE kind = 'name'",
        "CREATE INDEX things_by_day ON things (day DESC, id) WHERE kind = 'incident'",
        """CREATE INDEX things_by_country ON things (json_extract(place, '$.country'))
            WHERE kind = 'name' AND place NOT NULL""",
        "CREATE INDEX things_pending ON things (kind) WHERE pending",
        "CREATE TABLE thing_words (word TEXT, thing TEXT, PRIMARY KEY (word, thing)) WITHOUT ROWID",
        "CREATE INDEX thing_words_by_thing ON thing_words (thing)",
        """CREATE TABLE statements (
            number INTEGER PRIMARY KEY AUTOINCREMENT, id INTEGER NOT NULL UNIQUE, source INTEGER NOT NULL,
            kind TEXT NOT NULL, type TEXT NOT NULL, realis TEXT NOT NULL, confidence REAL NOT NULL, day TEXT NOT NULL,
            member INTEGER, content TEXT NOT NULL)""",
        "CREATE INDEX statements_by_source ON statements (source, type, kind, day)",
        "CREATE INDEX statements_by_day ON statements (day, source)",
        "CREATE INDEX statements_by_kind ON statements (kind, day, source, realis)",
        "CREATE INDEX statements_by_type ON statements (type, day, source)",
        "CREATE INDEX statements_by_confidence ON statements (confidence)",
        "CREATE INDEX statements_by_member ON statements (member) WHERE member NOT NULL",
        """CREATE TABLE parts (
            member INTEGER, kind TEXT, statement INTEGER REFERENCES statements ON DELETE CASCADE, role TEXT,
            PRIMARY KEY (member, kind, statement, role)) WITHOUT ROWID""",
        "CREATE INDEX parts_by_statement ON parts (statement)",
        """CREATE TABLE changes (
            source INTEGER NOT NULL, kind TEXT NOT NULL, type TEXT NOT NULL, before TEXT, after TEXT,
            start INTEGER NOT NULL, end INTEGER NOT NULL)""",
        "CREATE INDEX changes_by_source ON changes (source)",
        "INSERT INTO sources (document, day) SELECT id, coalesce(substr(date, 1, 10), '') FROM documents ORDER BY id",
        "INSERT INTO words (words) VALUES ('rebuild')",
        """CREATE TRIGGER document_added AFTER INSERT ON documents BEGIN
            INSERT INTO sources (document, day) VALUES (new.id, coalesce(substr(new.date, 1, 10), ''))
                ON CONFLICT (document) DO UPDATE SET day = excluded.day;
            INSERT INTO words (rowid, text) SELECT number, new.text FROM sources WHERE document = new.id;
        END""",
        """CREATE TRIGGER document_erased BEFORE DELETE ON documents BEGIN
            INSERT INTO words (words, rowid, text) SELECT 'delete', number, old.text FROM sources
                WHERE document = old.id;
            DELETE FROM statements WHERE source = (SELECT number FROM sources WHERE document = old.id);
            DELETE FROM changes WHERE source = (SELECT number FROM sources WHERE document = old.id);
            DELETE FROM state WHERE name GLOB 'kept *';
            UPDATE sources SET pending = 1, indexed = NULL WHERE document = old.id;
        END""",
        """CREATE TRIGGER facts_found AFTER INSERT ON facts BEGIN
            UPDATE sources SET pending = 1 WHERE document = new.document;
        END""",
    ),
)
"""Each brings a file to the next format version. One that was released is never edited."""
FORMAT_VERSION = len(MIGRATIONS)


def connect(path: Path) -> sqlite3.Connection:
    """Opens the file, or makes it, and brings it to the current format."""
    with ExitStack() as on_failure:
        try:
            database = on_failure.enter_context(closing(open_file(path)))
            _check_version(database)
            for setting in ("foreign_keys = ON", "secure_delete = ON", "cache_size = -65536"):
                database.execute(f"PRAGMA {setting}")
            database.execute("PRAGMA query_only = ON" if is_read_only(path) else "PRAGMA journal_mode = WAL")
            if _version(database) < FORMAT_VERSION:
                _migrate(database)
        except (ObieError, sqlite3.Error) as error:
            raise Breakdown(*(Fault(str(path), fault.message) for fault in faults_of(error))) from error
        on_failure.pop_all()
    return database


def open_file(path: Path) -> sqlite3.Connection:
    if not is_read_only(path):
        return sqlite3.connect(path, timeout=PATIENCE, isolation_level=None)
    # Even a reader needs the write-ahead log's files, and here cannot make them. Where they are absent, nobody writes.
    mode = "mode=ro" if path.with_name(f"{path.name}-wal").exists() else "immutable=1"
    return sqlite3.connect(f"{path.absolute().as_uri()}?{mode}", timeout=PATIENCE, isolation_level=None, uri=True)


def is_read_only(path: Path) -> bool:
    return path.exists() and not (os.access(path, os.W_OK) and os.access(path.parent, os.W_OK))


def _migrate(database: sqlite3.Connection) -> None:
    with transaction(database):
        for statement in (statement for step in MIGRATIONS[_version(database) :] for statement in step):
            database.execute(statement)
        database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _check_version(database: sqlite3.Connection) -> None:
    if (version := _version(database)) > FORMAT_VERSION:
        raise Breakdown(
            f"The project is in format {version}, and this obie reads up to {FORMAT_VERSION}. Upgrade obie."
        )


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    with database:
        database.execute("BEGIN IMMEDIATE")
        _check_version(database)  # A newer obie may have upgraded the file since it was opened.
        yield


@contextmanager
def snapshot(database: sqlite3.Connection) -> Iterator[None]:
    """What is read within it is of one moment, whatever other processes write. It makes none of them wait."""
    database.execute("SAVEPOINT reading")
    try:
        yield
    finally:
        database.execute("RELEASE reading")


def impatient(database: sqlite3.Connection) -> AbstractContextManager[None]:
    """For writes that can as well be left for later. They raise sqlite3.OperationalError rather than wait."""
    return _setting(database, "busy_timeout", 200)


def unsynced(database: sqlite3.Connection) -> AbstractContextManager[None]:
    """Commits do not wait for the disk, which would hold up every worker. A power cut costs only the latest facts."""
    return _setting(database, "synchronous", "NORMAL")


@contextmanager
def _setting(database: sqlite3.Connection, name: str, value: object) -> Iterator[None]:
    [before] = database.execute(f"PRAGMA {name}").fetchone()
    database.execute(f"PRAGMA {name} = {value}")
    try:
        yield
    finally:
        database.execute(f"PRAGMA {name} = {before}")


class State:
    """Small values that say how far derived data has got."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def get(self, name: str, default: Any) -> Any:
        row = self._database.execute("SELECT value FROM state WHERE name = ?", (name,)).fetchone()
        return json.loads(row[0]) if row else default

    def put(self, name: str, value: object) -> None:
        self._database.execute("REPLACE INTO state VALUES (?, ?)", (name, json.dumps(value)))


def learned_under(database: sqlite3.Connection, digest: str) -> bytes | None:
    row = database.execute("SELECT content FROM learned WHERE digest = ?", (digest,)).fetchone()
    return bytes(row[0]) if row else None


def digest_of(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()[:32]


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])

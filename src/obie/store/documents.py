"""The project's own documents, and the facts found in them."""

from __future__ import annotations

import json
import os
import sqlite3
import zlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from obie.annotations import Annotations, Document
from obie.documents.reading import Found
from obie.faults import Fault, ObieError
from obie.records import from_record, to_record
from obie.store.database import digest_of

Change = Literal["added", "replaced", "unchanged"]
_SAMPLE, _SAMPLE_LENGTH = 3000, 5_000_000
_COLUMNS = "id, text, date, metadata"


class Documents:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def have_words(self) -> bool:
        return bool(self._database.execute("SELECT 1 FROM documents WHERE text GLOB '*[A-Za-z]*'").fetchone())

    def ids(self) -> list[str]:
        return [id_ for (id_,) in self._database.execute("SELECT id FROM documents ORDER BY id")]

    def get(self, id_: str) -> Document | None:
        row = self._database.execute(f"SELECT {_COLUMNS} FROM documents WHERE id = ?", (id_,)).fetchone()
        return _document(*row) if row else None

    def sample(self) -> list[Document]:
        """As many as are worth choosing the pool from, in an order that only their texts decide."""
        documents, size = [], 0
        for row in self._database.execute(f"SELECT {_COLUMNS} FROM documents ORDER BY text_digest, id LIMIT {_SAMPLE}"):
            documents.append(_document(*row))
            if (size := size + len(row[1])) > _SAMPLE_LENGTH:
                break
        return documents

    def sample_digest(self) -> str:
        rows = self._database.execute(f"SELECT id, text_digest FROM documents ORDER BY text_digest, id LIMIT {_SAMPLE}")
        return digest_of(*(part for row in rows for part in row))

    def put(self, found: Found, *, may_replace: bool) -> Change:
        """A document replaces its earlier version from the same file. One from another file stays unless asked."""
        document, file = found.document, found.file and os.fsencode(found.file)
        if found.file and found.is_whole_file:
            # A file's id is its path as first given, from wherever it is added again.
            own = self._database.execute("SELECT id FROM documents WHERE file = ?", (file,)).fetchone()
            other = None if own or may_replace else self.get(document.id)
            is_taken = other and other.text != document.text
            document = replace(document, id=own[0] if own else found.file.as_posix() if is_taken else document.id)
        old = self.get(document.id)
        if old and old == document:
            return "unchanged"
        if old:
            [source] = self._database.execute("SELECT file FROM documents WHERE id = ?", (document.id,)).fetchone()
            if source != file and not may_replace:
                whose = f"a document from {os.fsdecode(source)}" if source else "another document"
                fix = "Give this one another id, or add it with --replace."
                raise ObieError(Fault(found.place, f'The id "{document.id}" belongs to {whose}. {fix}'))
            self.erase(document.id)
        metadata = json.dumps(dict(document.metadata), ensure_ascii=False)
        row = document.id, document.text, document.date, metadata, file, digest_of(document.text)
        self._database.execute(f"INSERT INTO documents ({_COLUMNS}, file, text_digest) VALUES (?, ?, ?, ?, ?, ?)", row)
        return "replaced" if old else "added"

    def erase(self, id_: str) -> bool:
        return self._database.execute("DELETE FROM documents WHERE id = ?", (id_,)).rowcount > 0

    def stale(self, domain_digest: str) -> list[str]:
        """The documents whose facts are missing, or were found with another domain."""
        query = "SELECT id FROM documents LEFT JOIN facts ON document = id WHERE domain_digest IS NOT ? ORDER BY id"
        return [id_ for (id_,) in self._database.execute(query, (domain_digest,))]

    def put_facts(self, found: Annotations, domain_digest: str) -> None:
        """Does nothing if another process has changed or removed the document meanwhile."""
        record = {key: value for key, value in to_record(found).items() if key not in ("text", "date", "metadata")}
        self._database.execute(
            "INSERT OR REPLACE INTO facts SELECT id, ?, ? FROM documents WHERE id = ? AND text_digest = ?",
            (
                domain_digest,
                zlib.compress(json.dumps(record).encode()),
                found.document.id,
                digest_of(found.document.text),
            ),
        )

    def facts(self, domain_digest: str) -> Iterator[Annotations]:
        query = (
            f"SELECT {_COLUMNS}, content FROM documents JOIN facts ON document = id WHERE domain_digest = ? ORDER BY id"
        )
        for *row, content in self._database.execute(query, (domain_digest,)):
            document = _document(*row)
            yield replace(
                from_record({**json.loads(zlib.decompress(content)), "text": document.text}), document=document
            )


def _document(id_: str, text: str, date: str | None, metadata: str) -> Document:
    return Document(id_, text, date, json.loads(metadata))

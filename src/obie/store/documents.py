"""The project's own documents, and the facts found in them."""

from __future__ import annotations

import json
import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal

from obie.annotations import Annotations, Document, Zone
from obie.documents.sources import Found, Origin
from obie.faults import Fault, ObieError, did_you_mean
from obie.records import from_record, to_record
from obie.store.database import LISTED, digest_of
from obie.store.scrubbing import note_erasure

Change = Literal["added", "replaced", "unchanged", "removed"]
_SAMPLE, _SAMPLE_LENGTH = 3000, 5_000_000
_PAGE = 500
_STALE = "documents LEFT JOIN facts INDEXED BY facts_by_domain ON document = id WHERE domain_digest IS NOT ?"
_COLUMNS = "id, text, date, metadata, zones"


class Documents:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def have_words(self) -> bool:
        return bool(self._database.execute("SELECT 1 FROM documents WHERE text GLOB '*[A-Za-z]*'").fetchone())

    def has(self, id_: str) -> bool:
        return bool(self._database.execute("SELECT 1 FROM documents WHERE id = ?", (id_,)).fetchone())

    def any_has(self, words: str) -> bool:
        query = "SELECT 1 FROM documents WHERE instr(lower(text), lower(?))"
        return bool(self._database.execute(query, (words,)).fetchone())

    def ids(self) -> list[str]:
        return [id_ for (id_,) in self._database.execute("SELECT id FROM documents ORDER BY id")]

    def digest(self, ids: Iterable[str]) -> str:
        query = f"SELECT id, text_digest FROM documents WHERE id IN {LISTED} ORDER BY id"
        return digest_of(*(part for row in self._database.execute(query, (json.dumps(list(ids)),)) for part in row))

    def get(self, id_: str) -> Document | None:
        row = self._database.execute(f"SELECT {_COLUMNS} FROM documents WHERE id = ?", (id_,)).fetchone()
        return _document(*row) if row else None

    def named(self, id_: str) -> Document:
        if not (document := self.get(id_)):
            raise ObieError(self.unknown(id_))
        return document

    def unknown(self, id_: str, others: Iterable[str] = ()) -> Fault:
        known = [own for (own,) in self._database.execute(f"SELECT id FROM documents ORDER BY id LIMIT {_SAMPLE}")]
        return Fault("", f'The project has no document "{id_}".{did_you_mean(id_, [*known, *others])}')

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

    def put(self, found: Found, *, may_replace: bool) -> tuple[Change, str | None]:
        """A document replaces its earlier version from the same file. One from another file stays unless asked.

        Also returns its id, if it has taken the place of another text.
        """
        document, file = replace(found.document, id=self._id(found, may_replace)), _file(found.origin)
        old = self.get(document.id)
        if old and old == document:
            return "unchanged", None
        if old:
            [source] = self._database.execute("SELECT file FROM documents WHERE id = ?", (document.id,)).fetchone()
            if source != file and not may_replace:
                whose = f"a document from {os.fsdecode(source)}" if source else "another document"
                fix = "Give this one another id, or add it with --replace."
                raise ObieError(Fault(found.place, f'The id "{document.id}" belongs to {whose}. {fix}'))
            self.erase(document.id)
        metadata = json.dumps(dict(document.metadata), ensure_ascii=False)
        zones = json.dumps([(zone.kind, zone.start, zone.end, zone.name) for zone in document.zones])
        self._database.execute(
            f"INSERT INTO documents ({_COLUMNS}, file, part, text_digest) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (document.id, document.text, document.date, metadata, zones, file, found.part, digest_of(document.text)),
        )
        return ("replaced", old.id if old.text != document.text else None) if old else ("added", None)

    def _id(self, found: Found, may_replace: bool) -> str:
        """A file's documents are named after its path as first given, from wherever it is added again."""
        document, origin, part = found.document, found.origin, found.part
        if not origin or not origin.file or part is None:
            return document.id
        query = "SELECT id, part FROM documents WHERE file = ? AND part "
        if own := self._database.execute(query + "= ?", (_file(origin), part)).fetchone():
            return str(own[0])
        sibling = self._database.execute(query + "IS NOT NULL", (_file(origin),)).fetchone()
        id_: str = sibling[0].removesuffix(sibling[1]) + part if sibling else document.id
        other = None if may_replace else self.get(id_)
        return origin.file.as_posix() + part if other and other != replace(document, id=id_) else id_

    def drop_missing(self, origin: Origin) -> list[str]:
        """Erases the documents that were named after a file which no longer holds them. Returns their ids."""
        rows = self._database.execute(
            "SELECT id, part FROM documents WHERE file = ? AND part NOT NULL", (_file(origin),)
        )
        for id_ in (missing := [id_ for id_, part in rows.fetchall() if origin.lacks(part)]):
            self.erase(id_)
        return missing

    def erase(self, id_: str) -> None:
        self._database.execute("DELETE FROM documents WHERE id = ?", (id_,))
        note_erasure(self._database)

    def count(self) -> int:
        return int(self._database.execute("SELECT count(*) FROM documents").fetchone()[0])

    def count_stale(self, domain_digest: str) -> int:
        return int(self._database.execute(f"SELECT count(*) FROM {_STALE}", (domain_digest,)).fetchone()[0])

    def stale(self, domain_digest: str) -> Iterator[Document]:
        """Those whose facts are missing, or were found with another domain. No query stays open between two."""
        query, least = f"SELECT id FROM {_STALE} AND id >= ? ORDER BY id LIMIT {_PAGE + 1}", [""]
        while least:
            ids = [id_ for (id_,) in self._database.execute(query, (domain_digest, *least))]
            yield from filter(None, map(self.get, ids[:_PAGE]))
            least = ids[_PAGE:]

    def put_facts(self, found: Annotations, domain_digest: str) -> None:
        """Does nothing if another process has changed or removed the document meanwhile."""
        record = to_record(replace(found, document=Document(found.document.id, "")))
        stored = self._database.execute(
            "INSERT OR REPLACE INTO facts SELECT id, ?, ? FROM documents WHERE id = ? AND text_digest = ?",
            (
                domain_digest,
                zlib.compress(json.dumps(record).encode()),
                found.document.id,
                digest_of(found.document.text),
            ),
        )
        if not stored.rowcount:  # Its parse has been stored all the same.
            note_erasure(self._database)

    def outdate(self, id_: str) -> bool:
        """Has a document read again at the next update. Returns whether it had been read."""
        return self._database.execute("UPDATE facts SET domain_digest = '' WHERE document = ?", (id_,)).rowcount > 0

    def facts(self, domain_digest: str) -> Iterator[Annotations]:
        return self._facts("domain_digest = ? ORDER BY id", domain_digest)

    def found(self, id_: str) -> Annotations | None:
        """Its stored facts, even if they are out of date."""
        return next(self._facts("id = ?", id_), None)

    def _facts(self, condition: str, value: str) -> Iterator[Annotations]:
        query = f"SELECT {_COLUMNS}, content FROM documents JOIN facts ON document = id WHERE {condition}"
        for *row, content in self._database.execute(query, (value,)):
            document = _document(*row)
            yield replace(
                from_record({**json.loads(zlib.decompress(content)), "text": document.text}), document=document
            )


def _document(id_: str, text: str, date: str | None, metadata: str, zones: str) -> Document:
    return Document(id_, text, date, json.loads(metadata), tuple(Zone(*zone) for zone in json.loads(zones)))


def _file(origin: Origin | None) -> bytes | None:
    return os.fsencode(origin.file) if origin and origin.file else None

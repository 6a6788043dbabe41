"""Parses and encodes a text once. Parses are kept; vectors, being far larger than the text, only up to a limit."""

from __future__ import annotations

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from obie.annotations import Document
from obie.documents.sections import sections
from obie.drafts import put_in_cache
from obie.language import parser
from obie.language.analysis import Analysis
from obie.language.encoder import Vectors, load_encoder
from obie.language.graph import GRAPH_VERSION
from obie.language.parse import Parse
from obie.store.database import digest_of

CACHE_LIMIT = 1 << 30


class Analyses:
    def __init__(self, database: sqlite3.Connection, cache: Path, encoder: str, *, is_own: bool = False) -> None:
        """The project's own encoder is known by its folder's name, so that the project can be moved."""
        self._database, self._cache, self.encoder = database, cache, encoder
        self.version = digest_of(parser.VERSION, Path(encoder).name if is_own else encoder, str(GRAPH_VERSION))[:8]
        self._lock = threading.Lock()

    def of(self, document: Document, *, keep: bool = False) -> Iterator[Analysis]:
        """One for each section. What is stored is always used; what is new is stored only if it is to be kept."""
        text, digest = document.text, digest_of(document.text)
        for start, end in sections(text):
            key = digest, start, parser.VERSION
            row = self._database.execute(
                "SELECT content FROM parses WHERE (text_digest, start, version) = (?, ?, ?)", key
            ).fetchone()
            parse = Parse.from_bytes(row[0]) if row else parser.parse_text(text[start:end], offset=start)
            if keep and not row:
                self._database.execute("INSERT OR REPLACE INTO parses VALUES (?, ?, ?, ?)", (*key, parse.to_bytes()))
            if len(parse):
                vectors = partial(self._vectors, parse, f"{digest}-{start}-{self.version}.f16", keep)
                yield Analysis(document, parse, vectors, self.encoder)

    def sweep(self) -> None:
        """Forgets every text that neither a document nor the log holds any longer."""
        held = "SELECT text_digest FROM documents UNION SELECT text_digest FROM log WHERE text_digest IS NOT NULL"
        self._database.execute(f"DELETE FROM parses WHERE text_digest NOT IN ({held})")
        digests = {digest for (digest,) in self._database.execute(held)}
        for file in self._cache.glob("*.f16*"):  # with the drafts that a crash has left
            if file.name.lstrip(".").partition("-")[0] not in digests or f"-{self.version}." not in file.name:
                file.unlink(missing_ok=True)
        self.__dict__.pop("_room", None)

    def limit_cache(self, share: float) -> None:
        """Leaves this process only that share of the room for vectors, since it cannot see what others add."""
        self._room = int(self._room * share)

    @cached_property
    def _room(self) -> int:
        room = CACHE_LIMIT
        for file in self._cache.glob("*.f16"):
            with suppress(FileNotFoundError):  # Another process has swept it away.
                room -= file.stat().st_size
        return room

    def _vectors(self, parse: Parse, name: str, keep: bool) -> Vectors:
        with suppress(OSError, ValueError):  # Not cached, or damaged: either way it is made again.
            # Bare numbers: np.load parses its header with `ast`, which some releases of 3.11 cannot do in two threads.
            if (kept := np.fromfile(self._cache / name, np.float16)).size:
                return kept.reshape(len(parse), -1)
        with self._lock:
            encoder = load_encoder(self.encoder)
        vectors = encoder.encode(parse)
        # A full cache takes no more: runs read in one order, so evicting would only lose what is needed next.
        with self._lock:
            if keep and vectors.nbytes <= self._room:
                self._room -= vectors.nbytes
                put_in_cache(self._cache / name, vectors.tobytes())
        return vectors

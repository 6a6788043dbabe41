"""The log of what people said: the only data that cannot be derived again.

Entries are only added, except that the words of a document go when it does.
"""

from __future__ import annotations

import getpass
import json
import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, NamedTuple

from obie.annotations import Document, Zone
from obie.ontology import Ontology
from obie.store.database import LISTED, digest_of
from obie.store.renames import EDIT, Renames
from obie.store.scrubbing import note_erasure

if TYPE_CHECKING:
    from obie.documents.labels import Labels

SEED, WITHDRAWN_SEED, LABELS, UNDO = "seed", "withdrawn seed", "labels", "undo"
_LATEST_LABELS = "SELECT max(number) FROM log WHERE kind = 'labels' GROUP BY document"


class Logged(NamedTuple):
    number: int
    time: str
    author: str
    kind: str
    document: str | None
    content: dict[str, Any]


class Log:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def add_seed(self, meaning: str, term: str, *, withdrawn: bool = False) -> None:
        self.append(WITHDRAWN_SEED if withdrawn else SEED, {"meaning": meaning, "term": term})

    def seeds(self, ontology: Ontology) -> list[tuple[str, str]]:
        """Each class or relation, by its present name, with a term that was not withdrawn."""
        return sorted(set(self.standing_seeds(ontology)))

    def standing_seeds(self, ontology: Ontology) -> list[tuple[str, str]]:
        """A seed that two merged classes both had is here twice."""
        renames, given = self.renames(ontology), defaultdict[str, list[tuple[str, str, int]]](list)
        query = "SELECT number, kind, content FROM log WHERE kind IN (?, ?) ORDER BY time, number"
        for number, kind, content in self._database.execute(query, (SEED, WITHDRAWN_SEED)):
            seed = json.loads(content)
            meaning, owners = seed["meaning"], given[seed["term"]]
            if kind == SEED:
                owners.append((renames.kind_of_seed(meaning, number), meaning, number))
                continue
            names = {owner: list(renames.names(*owner, until=number)) for owner in owners}
            meant = [o for o in owners if names[o][-1] == meaning] or [o for o in owners if meaning in names[o]]
            owners[:] = (owner for owner in owners if owner not in meant)
        return [(renames.now(*owner), term) for term, owners in given.items() for owner in owners]

    def renames(self, ontology: Ontology) -> Renames:
        return Renames(self.entries(EDIT), ontology)

    def add_labels(self, document: Document) -> None:
        """The entry holds its own copy of the text, so no change to a file can move its offsets."""
        self.erase_labels(document.id, but=document.text)
        self.append(LABELS, asdict(document), document.id, document.text)

    def labelled(self) -> dict[str, Document]:
        """The latest labels of each document, by id."""
        rows = self._database.execute(f"SELECT document, content FROM log WHERE number IN ({_LATEST_LABELS})")
        entries = {id_: json.loads(content) for id_, content in rows}
        return {i: Document(**e | {"zones": tuple(Zone(**z) for z in e.get("zones", ()))}) for i, e in entries.items()}

    def labels(self, ontology: Ontology, new: Iterable[Document] = ()) -> list[Labels]:
        """Those of each document, with the present names of terms that were edited since. `new` are not yet logged."""
        from obie.documents.labels import labels_of

        numbers = dict(self._database.execute(f"SELECT document, number FROM log WHERE number IN ({_LATEST_LABELS})"))
        renames, digests = self.renames(ontology), self.label_digests()
        logged = {
            id_: renames.in_labels(labels_of(document), numbers[id_]) for id_, document in self.labelled().items()
        }
        changed = (document for document in new if digests.get(document.id) != label_digest(document))
        return list((logged | {document.id: labels_of(document) for document in changed}).values())

    def label_digests(self) -> dict[str, str]:
        return dict(self._database.execute(f"SELECT document, digest FROM log WHERE number IN ({_LATEST_LABELS})"))

    def has_labelled(self, text: str) -> bool:
        return bool(self._database.execute("SELECT 1 FROM log WHERE text_digest = ?", (digest_of(text),)).fetchone())

    def is_about(self, document_id: str) -> bool:
        return bool(self._database.execute("SELECT 1 FROM log WHERE document = ?", (document_id,)).fetchone())

    def about(self, document_id: str) -> dict[int, Any]:
        """What was said of the stored document. Labels are of their own copy of a text."""
        query = "SELECT number, content FROM log WHERE document = ? AND kind != ?"
        return {number: json.loads(content) for number, content in self._database.execute(query, (document_id, LABELS))}

    def erase_labels(self, document_id: str, *, but: str | None = None) -> None:
        """`but` is a text whose labels stay."""
        query = "DELETE FROM log WHERE kind = ? AND document = ? AND text_digest IS NOT ?"
        if self._database.execute(query, (LABELS, document_id, None if but is None else digest_of(but))).rowcount:
            note_erasure(self._database)

    def erase(self, number: int) -> None:
        self._database.execute("DELETE FROM log WHERE number = ?", (number,))
        note_erasure(self._database)

    def redact(self, number: int, content: Mapping[str, Any]) -> None:
        self._database.execute("UPDATE log SET content = ? WHERE number = ?", (_json(content), number))

    def entries(self, kind: str) -> dict[int, Any]:
        """In the order in which they were said, so that colleagues' merged logs read alike."""
        rows = self._database.execute("SELECT number, content FROM log WHERE kind = ? ORDER BY time, number", (kind,))
        return {number: json.loads(content) for number, content in rows}

    def undone(self) -> set[int]:
        return {entry["number"] for entry in self.entries(UNDO).values()}

    def standing(self, kind: str) -> dict[int, Any]:
        undone = self.undone()
        return {number: entry for number, entry in self.entries(kind).items() if number not in undone}

    def latest(self, kinds: Sequence[str], offset: int, limit: int) -> list[Logged]:
        """The latest first; all of them for a `limit` of -1. Labels come without their content."""
        condition = f"kind IN {LISTED} ORDER BY time DESC, number DESC LIMIT ? OFFSET ?"
        return self._logged(condition, json.dumps(kinds), limit, offset)

    def numbered(self, number: int) -> Logged | None:
        return next(iter(self._logged("number = ?", number)), None) if 0 < number < 1 << 63 else None

    def count(self, kinds: Sequence[str]) -> int:
        query = f"SELECT count(*) FROM log WHERE kind IN {LISTED}"
        return int(self._database.execute(query, (json.dumps(kinds),)).fetchone()[0])

    def _logged(self, condition: str, *values: object) -> list[Logged]:
        query = (
            f"SELECT number, time, author, kind, document, iif(kind = ?, '{{}}', content) FROM log WHERE {condition}"
        )
        return [Logged(*row[:-1], json.loads(row[-1])) for row in self._database.execute(query, (LABELS, *values))]  # type: ignore[call-arg]

    def append(
        self,
        kind: str,
        content: Mapping[str, Any],
        document: str | None = None,
        text: str | None = None,
        *,
        author: str | None = None,
        time: datetime | None = None,
    ) -> int:
        """`document` is the id of the one that it is about, and `text` a whole text that it holds."""
        about = document, None if text is None else digest_of(text)
        now = datetime.now(UTC)
        said = min(time or now, now).astimezone(UTC).isoformat(timespec="microseconds")
        if not time:  # Her word comes after all that the log holds, even if the clock was put back.
            said = max(said, self._database.execute("SELECT max(time) FROM log").fetchone()[0] or said)
        [number] = self._database.execute(
            """INSERT INTO log (time, author, kind, document, text_digest, digest, content)
            VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING number""",
            (said, author or _author(), kind, *about, digest_of(_json(content)), _json(content)),
        ).fetchone()
        return int(number)


def label_digest(document: Document) -> str:
    return digest_of(_json(asdict(document)))


def _json(content: Mapping[str, Any]) -> str:
    return json.dumps(content, ensure_ascii=False, sort_keys=True)


def _author() -> str:
    try:
        return os.environ.get("OBIE_AUTHOR") or getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "unknown"

"""Keeps the tables that are searched in step with the documents' stored facts."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import replace

from obie.annotations import Annotations
from obie.collection.forms import DESCRIPTION, INCIDENT, NAME, code, day_of
from obie.collection.members import UNRESOLVED, Members
from obie.collection.portraits import Entities
from obie.collection.reports import incident_portraits
from obie.collection.resolution import resolve
from obie.collection.statements import Statement, statements
from obie.collection.stories import copy_portrait, story_portrait
from obie.documents.datelines import find_dateline
from obie.domain.aliases import Aliases
from obie.ontology import Ontology
from obie.progress import Progress, tracked
from obie.store.database import State, transaction
from obie.store.documents import Documents
from obie.store.scrubbing import note_erasure

INDEX_VERSION = 1
_BATCH = 200
_COLUMNS = "kind, type, realis, confidence, day, member, content"


class Index:
    def __init__(self, database: sqlite3.Connection, ontology: Ontology, aliases: Aliases, progress: Progress) -> None:
        self._database, self._ontology, self._aliases, self._progress = database, ontology, aliases, progress
        self._state, self._documents = State(database), Documents(database)

    def is_behind(self) -> bool:
        """Whether `refresh` has work to do."""
        query = " UNION ALL ".join(f"SELECT 1 FROM {table} WHERE pending" for table in ("sources", "members", "things"))
        return self._state.get("index", None) != INDEX_VERSION or bool(self._database.execute(query).fetchone())

    def refresh(self) -> None:
        """Writes nothing if nothing has changed."""
        if self._state.get("index", None) != INDEX_VERSION:
            with transaction(self._database):
                self._database.execute("UPDATE sources SET pending = 1")
                self._state.put("index", INDEX_VERSION)
                self._state.put(UNRESOLVED, not self._database.execute("SELECT 1 FROM members").fetchone())
        waiting = [number for (number,) in self._database.execute("SELECT number FROM sources WHERE pending")]
        batches = [waiting[start : start + _BATCH] for start in range(0, len(waiting), _BATCH)]
        for batch in tracked(batches, "Indexing", self._progress) if len(batches) > 1 else batches:
            with transaction(self._database):
                for number in batch:
                    self._index(number)
        resolve(self._database, self._progress)

    def _index(self, source: int) -> None:
        row = self._database.execute(
            """SELECT s.document, indexed, domain, context, text_digest, domain_digest, content FROM sources s
            LEFT JOIN documents ON id = s.document LEFT JOIN facts f ON f.document = id WHERE number = ? AND pending""",
            (source,),
        ).fetchone()
        if not row:  # Another process has seen to it.
            return
        id_, indexed, old_domain, old_context, text_digest, domain, content = row
        members = Members(self._database)
        if not text_digest:
            members.delete(members.where("m.source = ?", source))
            self._database.execute("DELETE FROM sources WHERE number = ?", (source,))
            note_erasure(self._database)
            return
        aliases = self._aliases.same, sorted(map(sorted, self._aliases.different))
        digest = content and code(INDEX_VERSION, self._ontology.digest, aliases, text_digest, content.hex())
        if digest and digest != indexed:
            found = self._documents.found(id_)
            assert found
            if not indexed and members.where("m.source = ? LIMIT 1", source):  # Those of the text that it replaced.
                note_erasure(self._database)
            changes = self._put(source, found, members, old_context)
            if indexed and old_domain != domain:
                self._keep_changes(source, domain, changes)
        elif digest and old_domain != domain:
            self._keep_changes(source, domain, [])
        query = "UPDATE sources SET pending = 0, indexed = ?, domain = ? WHERE number = ?"
        self._database.execute(query, (digest, domain, source))

    def _put(self, source: int, found: Annotations, members: Members, old_context: str) -> list[tuple[str, str]]:
        """Returns the content of each statement that changed, before and after."""
        document = found.document
        written = day_of(document.date or ((dateline := find_dateline(document.text)) and dateline.date))
        entities = Entities(replace(found, document=replace(document, date=written)), self._ontology, self._aliases)
        names = entities.context
        portraits = [copy_portrait(document, names), story_portrait(document, written, names), *entities.portraits()]
        portraits += incident_portraits(entities, written)
        day, context = written or "", " ".join(sorted(names))
        self._database.execute("UPDATE sources SET day = ?, context = ? WHERE number = ?", (day, context, source))
        numbers = list(members.put(source, document.id, day, portraits, is_new=context != old_context))
        things, incidents = (
            {portrait.position: n for portrait, n in zip(portraits, numbers, strict=True) if portrait.kind in kinds}
            for kinds in ((NAME, DESCRIPTION), (INCIDENT,))
        )
        stated: dict[int, Statement] = {}
        for statement in statements(found, self._ontology, things, incidents):
            id_ = statement.id_in(document.id)
            stated[code(id_, statement.label) if id_ in stated else id_] = statement
        roles = json.dumps(sorted({part[0] for own in stated.values() for part in own.parts}), ensure_ascii=False)
        self._database.execute("UPDATE sources SET roles = ? WHERE number = ?", (roles, source))
        return self._put_statements(source, day, stated)

    def _put_statements(self, source: int, day: str, stated: dict[int, Statement]) -> list[tuple[str, str]]:
        """One that stays keeps its number, so the numbers give the order in which facts became known."""
        execute = self._database.execute
        rows = execute("SELECT id, number, content FROM statements WHERE source = ?", (source,))
        old, changes = {id_: (number, content) for id_, number, content in rows}, []
        for id_, own in stated.items():
            number, before = old.pop(id_, (None, ""))
            if (content := json.dumps(own, ensure_ascii=False, separators=(",", ":"))) == before:
                continue
            row = own.kind, own.type, own.realis, own.confidence, own.date or day, own.member, content
            query = f"REPLACE INTO statements (number, id, source, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
            number = execute(query, (number, id_, source, *row)).lastrowid
            parts = {(member, own.kind, number, role) for role, member, *_ in own.parts if member}
            self._database.executemany("INSERT INTO parts VALUES (?, ?, ?, ?)", parts)
            changes.append((before, content))
        self._database.executemany("DELETE FROM statements WHERE number = ?", ((n,) for n, _ in old.values()))
        return [*changes, *((content, "") for _, content in old.values())]

    def _keep_changes(self, source: int, domain: str, changes: Iterable[tuple[str, str]]) -> None:
        """Only those of the latest change of domain are kept."""
        if self._state.get("changes", None) != domain:
            self._database.execute("DELETE FROM changes")
            self._state.put("changes", domain)
        for pair in changes:
            before, after = (Statement(*json.loads(content)) if content else None for content in pair)
            texts = [statement and statement.wording for statement in (before, after)]
            if (own := after or before) and own.type and texts[0] != texts[1]:
                row = source, own.kind, own.type, *texts, *own.sentence
                self._database.execute("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?)", row)

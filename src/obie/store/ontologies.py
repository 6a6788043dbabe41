"""The project's ontology file: read once for as long as it is unchanged, and replaced together with a log entry."""

from __future__ import annotations

import os
import secrets
import shutil
import sqlite3
from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any

from obie.ontology import Ontology
from obie.ontology.reading import Reading, survey
from obie.store.database import transaction
from obie.store.folder import Folder
from obie.store.log import Log
from obie.store.ontology_cache import cached_ontology, keep_ontology
from obie.store.renames import EDIT


class OntologyFile:
    def __init__(self, database: sqlite3.Connection, folder: Folder) -> None:
        self._database, self._folder, self._log = database, folder, Log(database)
        self._read: tuple[object, Ontology] | None = None

    def current(self) -> Ontology:
        self.settle()
        file = self._folder.ontology
        stamp = file, (status := file.stat()).st_mtime_ns, status.st_size, status.st_ino
        if not self._read or self._read[0] != stamp:
            if not (ontology := cached_ontology(self._folder)):
                ontology = (reading := self.survey()).usable()
                if not reading.imported:
                    keep_ontology(self._folder, ontology, reading.source.content)
            self._read = stamp, ontology
        return self._read[1]

    def survey(self) -> Reading:
        self.settle()
        return survey(self._folder.ontology, outside_classes=self._folder.outside_classes())

    def stage(self, content: bytes, edit: Mapping[str, Any]) -> None:
        """Call it in a transaction, whose commit makes the edit. `settle` then only puts the file in place."""
        staged = self._folder.path / f".edit-{secrets.token_hex(8)}"
        with staged.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        self._log.append(EDIT, {**edit, "staged": staged.name})

    def settle(self) -> None:
        """Finishes an edit that the log has, and drops one that was cut short before it reached the log."""
        if not self._folder.staged():
            return
        with nullcontext() if self._database.in_transaction else transaction(self._database):
            numbers = {edit["staged"]: number for number, edit in self._log.entries(EDIT).items()}
            for staged in self._folder.staged():
                if staged.name not in numbers:
                    staged.unlink()
                    continue
                target = self._folder.path / "ontology.yaml"
                for old in self._folder.ontology_files():
                    self._folder.earlier.mkdir(exist_ok=True)
                    shutil.copy2(old, self._folder.earlier / f"{numbers[staged.name]}-{old.name}")
                    shutil.copymode(old, staged)
                    if old != target:
                        old.unlink()
                staged.replace(target)

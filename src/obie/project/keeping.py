"""The calls that store, erase and copy a project's documents."""

from __future__ import annotations

import os
from collections import Counter
from pathlib import Path
from typing import BinaryIO

from obie.documents.reading import Input, read_documents
from obie.faults import ObieError
from obie.progress import counted
from obie.project.opening import OpenProject, PathLike
from obie.store.database import transaction
from obie.store.documents import Change


class Keeping(OpenProject):
    def document_ids(self) -> list[str]:
        return self._documents.ids()

    def count_documents(self) -> int:
        return self._documents.count()

    def add(self, *inputs: Input, replace: bool = False) -> Counter[Change]:
        """Stores documents. With `replace`, one may take the id of a document that came from another file."""
        changes: Counter[Change] = Counter()
        origins, rewritten = set(), []
        with transaction(self._database):
            for found in counted(self._usable(read_documents(inputs)), "Adding", self._progress):
                origins.add(found.origin)
                try:
                    change, id_ = self._documents.put(found, may_replace=replace)
                except ObieError as error:
                    self._on_fault(*error.faults)
                    continue
                changes[change] += 1
                rewritten += [] if id_ is None else [id_]
            if dropped := [id_ for origin in filter(None, origins) for id_ in self._documents.drop_missing(origin)]:
                changes["removed"] = len(dropped)
            if rewritten or dropped:
                self._eraser.follow([*rewritten, *dropped])
        if changes["replaced"] or dropped:
            self._graph.forget()
            self._index()
        return changes

    def remove(self, *ids: str) -> int:
        """Erases documents, labelled ones too, with all that came from them. Returns how many there were."""
        with transaction(self._database):
            each = (id_ if self._eraser.knows(id_) else self._unknown(id_) for id_ in dict.fromkeys(ids))
            if not (known := list(self._usable(each))):
                return 0
            had_labels = self._eraser.remove(known)
        self._graph.forget()
        self._index()
        self._eraser.finish(insist=True)
        if had_labels and self._log.label_digests():
            self._domains.learn()
        return len(known)

    def backup(self, target: PathLike | BinaryIO) -> None:
        """Copies the project, even while it is in use, to a new folder, a .zip file or a stream."""
        from obie.exports.backup import back_up

        back_up(self._files, Path(target) if isinstance(target, (str, os.PathLike)) else target)

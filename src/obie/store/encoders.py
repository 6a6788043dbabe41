"""Which encoder a project reads with: the one that it names, its fine-tuned one, or the one that its labels allow."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable

from obie.annotations import Document
from obie.language.models import (
    AUTOMATIC,
    DEFAULT_ENCODER,
    SMALL_ENCODER,
    cased_vocabulary,
    encoder_folder,
    parser_folder,
)
from obie.progress import Progress
from obie.store.analyses import Analyses
from obie.store.folder import Folder
from obie.store.log import Log, label_digest
from obie.store.tuned import tuned_encoder

PLENTY = 200_000  # labelled words


class Encoders:
    def __init__(self, database: sqlite3.Connection, folder: Folder) -> None:
        self._database, self._folder, self._named = database, folder, folder.encoder()
        self.base = DEFAULT_ENCODER if self._named == AUTOMATIC else self._named
        self.look_for_tuning()

    def look_for_tuning(self) -> None:
        self.tuned = tuned_encoder(self._folder.tuned, self.base)
        self._chosen: tuple[list[str], Analyses] | None = None

    @property
    def analyses(self) -> Analyses:
        """Those of the latest choice."""
        return self._chosen[1] if self._chosen else self.choose()

    def fetch(self, progress: Progress, *, with_encoder: bool = True) -> None:
        parser_folder(progress)
        cased_vocabulary(progress)
        if with_encoder:
            encoder_folder(self.analyses.encoder, progress)

    def choose(self, new: Iterable[Document] = ()) -> Analyses:
        """For the log's labels and the new ones."""
        log, added = Log(self._database), {document.id: document for document in new}
        digests = sorted((log.label_digests() | {id_: label_digest(own) for id_, own in added.items()}).values())
        if not self._chosen or self._chosen[0] != digests:
            is_open = self._named == AUTOMATIC and not self.tuned
            name = SMALL_ENCODER if is_open and _need_no_more((log.labelled() | added).values()) else self.base
            name = str(self.tuned.folder) if self.tuned else name
            self._chosen = digests, Analyses(self._database, self._folder.cache, name, is_own=bool(self.tuned))
        return self._chosen[1]


def _need_no_more(labelled: Iterable[Document]) -> bool:
    """Plenty of labelled events make up for what a small encoder does not know. The other layers need more."""
    words = 0
    for document in labelled:
        partial = document.metadata.get("partial") or ()
        layers = {name for name, layer in document.metadata.items() if layer is not None and name not in partial}
        if not layers.isdisjoint(("mentions", "relations", "templates", "role_fillers")):
            return False
        if "labelled" not in layers and "events" in layers:
            words += len(document.text.split())
    return words >= PLENTY

"""An open project folder, and what all its calls share."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, Self, TypeVar, Unpack

from obie.annotations import Document
from obie.collection.erasure import Eraser
from obie.collection.index import Index
from obie.documents.reading import Input
from obie.domain.learned import Domain
from obie.editing import Editor
from obie.exports.sparql import Graph
from obie.faults import Fault, ObieError, usable
from obie.ontology import Ontology
from obie.progress import Progress, silent
from obie.runs.extractor import Extractor, Options
from obie.store.database import connect
from obie.store.documents import Documents
from obie.store.domains import Domains
from obie.store.folder import Folder
from obie.store.log import Log

PathLike = str | os.PathLike[str]
T = TypeVar("T")


def raise_fault(fault: Fault) -> None:
    raise ObieError(fault)


class OpenProject:
    def __init__(
        self,
        folder: PathLike,
        *,
        progress: Progress = silent,
        on_fault: Callable[[Fault], None] = raise_fault,
        **options: Unpack[Options],
    ) -> None:
        self.folder, self._progress, self._on_fault = Path(folder), progress, on_fault
        self._files = Folder(self.folder)
        if not self._files.database.is_file():
            raise ObieError(Fault(str(folder), "This is not a project. Make one with `obie init`."))
        self._database = connect(self._files.database)
        self._files.tidy()
        self._log, self._documents = Log(self._database), Documents(self._database)
        self._domains = Domains(self._database, self._files, progress)
        self._domains.ontology_file.settle()
        self._extractor = Extractor(self._database, self._files, self._domains, progress, on_fault, options)
        self._graph = Graph(self._database, self._files.graph)
        self._eraser = Eraser(self._database, self._files, self._domains)

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def ontology(self) -> Ontology:
        return self._domains.ontology()

    @property
    def domain(self) -> Domain:
        """The ontology, lexicon, rules and classifiers as they stand. What is out of date is learned again first."""
        return self._domains.current()[1]

    @property
    def edit(self) -> Editor:
        """Adds, renames, moves, merges and deletes the ontology's terms."""
        return Editor(self._database, self._files, self._domains.ontology_file)

    def _index(self) -> None:
        Index(self._database, self.ontology, self._domains.aliases(), self._progress).refresh()
        self._eraser.finish()

    def _output(self, target: PathLike | BinaryIO, inputs: Iterable[Input] = ()) -> Path | BinaryIO:
        output = Path(target) if isinstance(target, (str, os.PathLike)) else target
        read = {Path(given).resolve() for given in inputs if not isinstance(given, Document)}
        if isinstance(output, Path) and (self._files.owns(output) or output.resolve() in read):
            raise ObieError(
                Fault(str(output), "Writing here would destroy an input or a file of the project. Choose another name.")
            )
        return output

    def _usable(self, items: Iterable[T | Fault]) -> Iterator[T]:
        return usable(items, self._on_fault)

    def _unknown(self, id_: str) -> Fault:
        return self._documents.unknown(id_, self._log.label_digests())

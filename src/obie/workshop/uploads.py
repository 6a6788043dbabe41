"""Files that arrive as bytes with a name. The name is never used as a path on this machine."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path

from obie.annotations import Document
from obie.documents.labels import read_labelled
from obie.documents.reading import read_source
from obie.documents.sources import Found, Source
from obie.drafts import scratch_folder
from obie.faults import Fault, ObieError
from obie.ontology import Ontology
from obie.ontology.checking import Report, report_on
from obie.ontology.formats import YAML
from obie.ontology.outline import sketch_text
from obie.ontology.reading import survey
from obie.packs.contents import is_pack


@dataclass(frozen=True, slots=True)
class Upload:
    name: str
    content: bytes


def new_documents(
    files: Iterable[Upload], stored: Callable[[str], Document | None], *, may_replace: bool
) -> Iterator[Document | Fault]:
    """Where an id is taken, a document that is named after its file gets a number, and any other is a fault."""
    given: dict[str, Document] = {}
    for found in (found for file in files for found in _read(file)):
        if isinstance(found, Fault):
            yield found
            continue
        own = found.document
        for document in (replace(own, id=f"{own.id} ({n})") if n > 1 else own for n in count(1)):
            rival = given.get(document.id) or (None if may_replace else stored(document.id))
            if not rival or rival == document:
                given[document.id] = document
                yield document
                break
            if found.part is None:
                yield Fault(found.place, f'Another document has the id "{own.id}". Give this one another, or replace.')
                break


def _read(file: Upload) -> Iterable[Found | Fault]:
    return read_source(replace(Source.of(file.content, file.name, file.name, None), name=file.name))


def uploaded_labels(files: Sequence[Upload], ontology: Ontology) -> Iterator[Document | Fault]:
    """They are read together, since brat keeps a text and its labels in two files."""
    with scratch_folder() as folder:
        if len(set(paths := _written(files, folder))) < len(files):
            raise ObieError("Two of the files have one name. Rename one, or put them in a ZIP archive.")
        for found in read_labelled(paths, ontology):
            if isinstance(found, Fault):
                yield from _as_sent(folder, [found])
            else:
                yield replace(found, id=found.id.removeprefix(f"{folder}{os.sep}"))


def _written(files: Sequence[Upload], folder: Path) -> list[Path]:
    paths = [Path(folder, re.sub(r"[^\w.-]|^\.", "_", file.name, flags=re.ASCII)[-100:] or "_") for file in files]
    for path, file in reversed(list(zip(paths, files, strict=True))):
        path.write_bytes(file.content)
    return paths


def _as_sent(folder: Path, faults: Iterable[Fault]) -> tuple[Fault, ...]:
    return tuple(Fault(fault.place.removeprefix(f"{folder}{os.sep}"), fault.message) for fault in faults)


def uploaded_ontology(files: Sequence[Upload]) -> tuple[str, Report]:
    """The first file in the YAML form, with what it imports from the others and from nowhere else."""
    with scratch_folder() as folder:
        paths, as_sent = _written(files, folder), partial(_as_sent, folder)
        if is_pack(paths[0]):
            way = f"Start a project from it: obie init PROJECT --ontology {paths[0].name}"
            raise ObieError(Fault(files[0].name, f"Is a pack, which is more than an ontology. {way}"))
        try:
            reading = survey(paths[0], confined=True)
            ontology, report = reading.usable(), report_on(reading)
            text = reading.source.text if reading.source.format == YAML else sketch_text(ontology, paths[0].name)
        except ObieError as error:
            raise ObieError(*as_sent(error.faults)) from error
        return text, replace(report, file=files[0].name, faults=as_sent(report.faults), doubts=as_sent(report.doubts))

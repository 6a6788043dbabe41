"""Chooses the reader of a file of labels. What is in none of the other tools' formats is read as any document is."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePath

from obie.annotations import Document
from obie.documents import formats
from obie.documents.dates import stated_date
from obie.documents.labelled import tasks
from obie.documents.labelled.brat import read_brat
from obie.documents.labelled.conll import looks_like_conll, read_conll
from obie.documents.labelled.layers import Naming, layers_of
from obie.documents.labelled.marks import Marked
from obie.documents.sources import Found, Source
from obie.documents.zones import plain
from obie.faults import Fault, ObieError
from obie.textfiles import GZIP, OLD_OFFICE, ZIP, lines_of, read_bytes

_CONLL = (".conll", ".conll2003", ".iob", ".iob2", ".bio", ".bioes", ".bilou")
_SETTINGS = (".conf",)  # brat's, beside its documents
_PACKED = (b"PK\x05\x06", ZIP, GZIP, OLD_OFFICE, b"%PDF")


@dataclass(frozen=True, slots=True)
class Converted(Found):
    """Another tool's labels. Its document has only the layers that hold anything."""

    collection: str = ""  # the file, or for brat the folder
    is_partial: bool = False


class LabelFiles:
    def __init__(self, naming: Naming) -> None:
        self._naming = naming
        self._paired: set[str] = set()
        self._told: set[tuple[str, str]] = set()

    def contents(self, source: Source) -> Iterator[Found | Source | Fault]:
        path = PurePath(source.name)
        if (suffix := path.suffix.lower()) in _SETTINGS:
            return
        if pair := self._pair_on_disk(source, suffix):
            if pair[0].origin.name not in self._paired:
                self._paired.add(pair[0].origin.name)
                yield from self._brat(*pair)
        elif suffix == ".ann":
            raise source.refusal(f"Its text is missing. Put {path.with_suffix('.txt').name} beside it.")
        elif (read := self._marked(source, suffix)) is not None:
            yield from self._converted(source, read, source.place)
        elif source.content.startswith(ZIP):
            yield from self._unpacked(list(formats.contents(source)))
        else:
            yield from formats.contents(source)

    def _marked(self, source: Source, suffix: str) -> Iterable[Marked | Fault] | None:
        if not source.content or source.content.startswith(_PACKED):
            return None
        if suffix == ".spacy":
            from obie.documents.labelled.docbin import read_docbin

            return read_docbin(source)
        text = source.text()
        if suffix in _CONLL:
            return read_conll(text, source.place)
        if suffix == ".xml" or (not source.name and text.lstrip().startswith("<")):
            from obie.documents.labelled.inline import read_inline

            return read_inline(source, self._naming)
        if suffix in (".json", ".jsonl", ".ndjson") or re.match(r'\s*\[?\s*\{\s*"', text):
            return _tasks(text, source.place) if any(f'"{key}"' in text for key in tasks.TELLING_KEYS) else None
        return read_conll(text, source.place) if looks_like_conll(text) else None

    def _pair_on_disk(self, source: Source, suffix: str) -> tuple[Source, Source] | None:
        """brat's text and annotations, whichever of them was named."""
        other = {".ann": ".txt", ".txt": ".ann"}.get(suffix)
        if not other or source.depth or not source.origin.file or not source.origin.file.with_suffix(other).is_file():
            return None
        file = source.origin.file.with_suffix(other)
        place, name = (f"{name[: -len(suffix)]}{other}" for name in (source.place, source.origin.name))
        beside = Source.of(read_bytes(file), place, name, file)
        return (source, beside) if suffix == ".txt" else (beside, source)

    def _unpacked(self, items: list[Found | Source | Fault]) -> Iterator[Found | Source | Fault]:
        members = {item.name: item for item in items if isinstance(item, Source)}
        for item in items:
            stem, _, suffix = item.name.rpartition(".") if isinstance(item, Source) else ("", "", "")
            if suffix not in ("ann", "txt") or not members.keys() >= {f"{stem}.ann", f"{stem}.txt"}:
                yield item
            elif suffix == "txt":
                yield from self._brat(members[f"{stem}.txt"], members[f"{stem}.ann"])

    def _brat(self, text: Source, annotations: Source) -> Iterator[Found | Fault]:
        try:
            marked = read_brat(text.text(), annotations.text() if annotations.content else "", annotations.place)
        except ObieError as error:
            yield from error.faults
        else:
            folder = text.origin.name if text.depth else str(PurePath(text.place).parent)
            yield from self._converted(text, [marked], folder)

    def _converted(self, source: Source, read: Iterable[Marked | Fault], collection: str) -> Iterator[Found | Fault]:
        items, seen = list(read), Counter[str]()
        if not items:
            raise source.refusal("Holds no labelled document. Skipped, rejected and unanswered tasks do not count.")
        for marked in items:
            if isinstance(marked, Fault):
                yield marked
                continue
            layers, problems = layers_of(marked, self._naming)
            # An unknown label is in thousands of sentences, and is named once.
            new = [problem for problem in dict.fromkeys(problems) if (collection, problem) not in self._told]
            self._told.update((collection, problem) for problem in new if "--rename" in problem)
            yield from (Fault(marked.place, problem) for problem in new)
            if not problems:
                date = stated_date(marked.date) if isinstance(marked.date, str) else None
                document = replace(plain(Document(marked.id, marked.text, date)), metadata=layers)
                seen[marked.text] += 1
                found = source.found(document, f"{seen[marked.text]} {marked.text}" * (len(items) > 1), marked.place)
                yield Converted(found.document, found.place, found.origin, found.part, collection, marked.is_partial)


def _tasks(text: str, place: str) -> Iterator[Marked | Fault] | None:
    records, faults = [], []
    with suppress(ValueError):
        whole = json.loads(text)
        records = [
            (f"{place}, item {n}", item) for n, item in enumerate(whole if isinstance(whole, list) else [whole], 1)
        ]
    for number, line in enumerate(() if records else lines_of(text), 1):
        try:
            records += [(f"{place}:{number}", json.loads(line))] if line.strip() else []
        except ValueError as error:
            faults.append(Fault(f"{place}:{number}", f"Not valid JSON: {getattr(error, 'msg', error)}."))
    for is_its, read in ((tasks.is_label_studio, tasks.read_label_studio), (tasks.is_prodigy, tasks.read_prodigy)):
        if any(isinstance(record, dict) and is_its(record) for _, record in records):
            return iter([*faults, *read(records)])
    return None

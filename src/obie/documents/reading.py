"""Files and folders to documents. What cannot be used is named, and the rest is read."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from obie.annotations import Document
from obie.documents.dates import iso_date
from obie.faults import Fault, ObieError
from obie.textfiles import format_suffix, read_text

JSON_LINES = (".jsonl", ".ndjson")
# Read as plain text, these would give their markup or their columns as sentences.
_NOT_PLAIN = frozenset(
    {".csv", ".doc", ".docx", ".eml", ".htm", ".html", ".json", ".mbox", ".odt", ".pdf", ".rtf", ".tsv", ".xls"}
    | {".xlsx", ".xml", ".zip"}
)
_OWN_KEYS = ("id", "text", "date")


@dataclass(frozen=True, slots=True)
class Found:
    document: Document
    place: str
    file: Path | None = None  # absolute
    is_whole_file: bool = False


Input = str | os.PathLike[str] | Document
"""A file, a folder or a document."""


def read_documents(inputs: Iterable[Input]) -> Iterator[Found | Fault]:
    """A file that is named twice is read once. Two documents with one id are a fault, since one would be lost."""
    seen: dict[str, tuple[str, int]] = {}
    for given in inputs:
        for found in [Found(given, given.id)] if isinstance(given, Document) else _in_path(Path(given)):
            if isinstance(found, Fault):
                yield found
            elif (id_ := found.document.id) not in seen:
                seen[id_] = found.place, hash(repr(found.document))
                yield found
            elif seen[id_][1] != hash(repr(found.document)):
                yield Fault(found.place, f'The id "{id_}" is also that of {seen[id_][0]}. Give each document its own.')


def _in_path(path: Path) -> Iterator[Found | Fault]:
    for file in _files(path):
        try:
            yield from [file] if isinstance(file, Fault) else _in_file(file)
        except ObieError as error:
            yield from error.faults


def _records(file: Path) -> Iterator[Found | Fault]:
    """Each line of a JSON Lines file. Keys other than id, text and date become metadata."""
    lines = [(number, line) for number, line in enumerate(re.split(r"\r\n|[\r\n]", read_text(file)), 1) if line.strip()]
    if not lines:
        raise ObieError(Fault(str(file), "Is empty."))
    if lines[0][1].lstrip().startswith("[") or lines[0][1].strip() == "{":
        raise ObieError(
            Fault(str(file), "Is one JSON value, not JSON Lines. Write each document's object on a line of its own.")
        )
    absolute = file.resolve()
    for number, line in lines:
        place = f"{file}:{number}"
        try:
            yield Found(_document(json.loads(line, parse_constant=lambda _: None)), place, absolute)
        except json.JSONDecodeError as error:
            yield Fault(
                place, f"Not valid JSON at column {error.colno}: {error.msg}. Write one whole object on each line."
            )
        except (RecursionError, ValueError) as error:
            yield Fault(place, f"Not usable JSON: {error}.")
        except ObieError as error:
            yield Fault(place, str(error))


def _files(path: Path) -> list[Path | Fault]:
    if not path.is_dir():
        return [path if path.exists() else Fault(str(path), "There is no such file or folder.")]
    found: list[Path | Fault] = []
    refusals: list[OSError] = []
    for folder, folders, names in os.walk(path, onerror=refusals.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        found += (Path(folder, name) for name in sorted(names) if not name.startswith("."))
    found += (Fault(error.filename, f"Cannot be read: {error.strerror}.") for error in refusals)
    return found or [Fault(str(path), "The folder holds no files.")]


def _in_file(file: Path) -> Iterator[Found | Fault]:
    suffix, absolute = format_suffix(file), file.resolve()
    if suffix in _NOT_PLAIN:
        raise ObieError(
            Fault(str(file), f"Cannot read {suffix} files. Save it as plain text (.txt) or JSON Lines (.jsonl).")
        )
    if suffix in JSON_LINES:
        yield from _records(file)
        return
    text = read_text(file)
    if not text.strip():
        raise ObieError(Fault(str(file), "Is empty."))
    name = absolute.relative_to(Path.cwd()) if absolute.is_relative_to(Path.cwd()) else absolute
    yield Found(
        Document(os.fsencode(name.as_posix()).decode(errors="backslashreplace"), text),
        str(file),
        absolute,
        is_whole_file=True,
    )


def _document(record: Any) -> Document:
    if not isinstance(record, dict):
        raise ObieError('Each line must be an object, such as {"id": "n1", "text": "..."}.')
    keys = {key.strip().lower(): key for key in sorted(record, key=lambda key: key in _OWN_KEYS)}
    id_, text, date = (record.pop(keys.get(key), None) for key in _OWN_KEYS)
    if not isinstance(text, str):
        others = f" Its other keys are {', '.join(record)}." if record else ""
        raise ObieError(f'The object needs a "text" key whose value is a string.{others}')
    if isinstance(id_, (dict, list, bool)) or id_ in (None, ""):
        raise ObieError('The object needs an "id", a string or a number, by which a later version can replace it.')
    try:
        json.dumps([id_, text, record], ensure_ascii=False).encode()
    except UnicodeEncodeError as error:
        raise ObieError("Holds half of a surrogate pair, as when text is cut inside an emoji. Remove it.") from error
    return Document(str(id_), text, iso_date(str(date)) if date and str(date).strip() else None, record)

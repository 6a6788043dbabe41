"""Files and folders to documents. What cannot be used is named, and the rest is read."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from obie.annotations import Document
from obie.documents.english import other_language
from obie.documents.formats import contents
from obie.documents.sources import NESTING_LIMIT, Found, Source, is_hidden, short_digest
from obie.faults import Fault, ObieError
from obie.textfiles import read_bytes, read_stream

STANDARD_INPUT = "-"
LENGTH_LIMIT = 200_000_000

Input = str | os.PathLike[str] | Document
"""A file, a folder, "-" for standard input, or a document."""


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
    for file in [path] if str(path) == STANDARD_INPUT else _files(path):
        try:
            yield from [file] if isinstance(file, Fault) else read_source(_source(file))
        except ObieError as error:
            yield from error.faults


def _files(path: Path) -> list[Path | Fault]:
    if not path.is_dir():
        return [path if path.exists() else Fault(str(path), "There is no such file or folder.")]
    found: list[Path | Fault] = []
    refusals: list[OSError] = []
    for folder, folders, names in os.walk(path, onerror=refusals.append):
        folders[:] = sorted(name for name in folders if not is_hidden(name))
        found += (Path(folder, name) for name in sorted(names) if not is_hidden(name))
    found += (Fault(error.filename, f"Cannot be read: {error.strerror}.") for error in refusals)
    return found or [Fault(str(path), "The folder holds no files.")]


def _source(file: Path) -> Source:
    if str(file) == STANDARD_INPUT:
        content = read_stream(sys.stdin.buffer, "Standard input")
        # Named by its content, so that one piped text does not replace the last.
        return Source.of(content, "Standard input", f"stdin-{short_digest(content)}", None)
    absolute = file.resolve()
    name = absolute.relative_to(Path.cwd()) if absolute.is_relative_to(Path.cwd()) else absolute
    id_ = os.fsencode(name.as_posix()).decode(errors="backslashreplace")
    return Source.of(read_bytes(file, unpack=False), str(file), id_, absolute)


def read_source(source: Source) -> Iterator[Found | Fault]:
    for item in _guarded(source):
        if isinstance(item, Source):
            yield from read_source(item)
        elif fault := item if isinstance(item, Fault) else _unusable(item):
            source.origin.unread.add(source.part)
            yield fault
        else:
            yield item


def _guarded(source: Source) -> Iterator[Found | Source | Fault]:
    try:
        if source.depth > NESTING_LIMIT:
            raise source.refusal(f"Lies more than {NESTING_LIMIT} archives or messages deep. Unpack it yourself.")
        yield from contents(source)
    except ObieError as error:
        yield from error.faults
    except RecursionError:
        yield Fault(source.place, "Its parts nest too deeply.")
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        # Libraries raise these for damage that they did not foresee.
        yield Fault(source.place, f"Is damaged, or is not what its name says ({error!r}).")


def _unusable(found: Found) -> Fault | None:
    text = found.document.text
    if found.part is not None and not text.strip():
        return Fault(found.place, "Holds no text.")
    if len(text) > LENGTH_LIMIT:
        return Fault(found.place, f"Is longer than {LENGTH_LIMIT:,} characters. Split it into smaller documents.")
    if language := other_language(text):
        return Fault(found.place, f"Is not in English: it seems to be in {language}. Translate it first.")
    return None

"""Files and folders to documents. What cannot be used is named, and the rest is read."""

from __future__ import annotations

import os
import sqlite3
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path

from obie.annotations import Document
from obie.documents.english import other_language
from obie.documents.formats import contents
from obie.documents.lines import streamed
from obie.documents.sources import NESTING_LIMIT, Found, Source, is_hidden, short_digest
from obie.faults import Fault, ObieError
from obie.textfiles import read_bytes, read_stream

STANDARD_INPUT = "-"
LENGTH_LIMIT = 200_000_000
_OTHER = "SELECT place FROM seen WHERE id = ? AND content != ?"

Input = str | os.PathLike[str] | Document
"""A file, a folder, "-" for standard input, or a document."""
Reader = Callable[[Source], Iterator[Found | Source | Fault]]


def read_documents(inputs: Iterable[Input], read: Reader = contents) -> Iterator[Found | Fault]:
    """A file that is named twice is read once. Two documents with one id are a fault, since one would be lost."""
    # A database with no name moves to a temporary file as it grows.
    with closing(sqlite3.connect("", check_same_thread=False)) as seen:
        seen.execute("CREATE TABLE seen (id PRIMARY KEY, place, content) WITHOUT ROWID")
        for given in inputs:
            for found in [Found(given, given.id)] if isinstance(given, Document) else _in_path(Path(given), read):
                if isinstance(found, Fault):
                    yield found
                    continue
                id_, place = (part.encode(errors="surrogatepass") for part in (found.document.id, found.place))
                content = hash(repr(found.document))
                if seen.execute("INSERT OR IGNORE INTO seen VALUES (?, ?, ?)", (id_, place, content)).rowcount:
                    yield found
                elif first := seen.execute(_OTHER, (id_, content)).fetchone():
                    whose = f'"{found.document.id}" is also that of {first[0].decode(errors="surrogatepass")}'
                    yield Fault(found.place, f"The id {whose}. Give each document its own.")


def _in_path(path: Path, read: Reader) -> Iterator[Found | Fault]:
    for file in [path] if str(path) == STANDARD_INPUT else _files(path):
        try:
            yield from [file] if isinstance(file, Fault) else _in_file(file, read)
        except ObieError as error:
            yield from error.faults


def _in_file(file: Path, read: Reader) -> Iterator[Found | Fault]:
    # Another reader must see the file whole.
    if read is not contents or not (lines := streamed(file, Source.of(b"", str(file), file.name, file.resolve()))):
        return read_source(_source(file), read)
    return (item if isinstance(item, Fault) else _unusable(item) or item for item in lines)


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


def read_source(source: Source, read: Reader = contents) -> Iterator[Found | Fault]:
    for item in _guarded(source, read):
        if isinstance(item, Source):
            yield from read_source(item, read)
        elif fault := item if isinstance(item, Fault) else _unusable(item):
            source.origin.unread.add(source.part)
            yield fault
        else:
            yield item


def _guarded(source: Source, read: Reader) -> Iterator[Found | Source | Fault]:
    try:
        if source.depth > NESTING_LIMIT:
            raise source.refusal(f"Lies more than {NESTING_LIMIT} archives or messages deep. Unpack it yourself.")
        yield from read(source)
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

"""Reads the project's term lists. Each, and the ontology's wording, is indexed once for as long as it is unchanged."""

from __future__ import annotations

import hashlib
import re
import sqlite3
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock

from obie.domain.conditions import read_conditions
from obie.domain.lexicon import LISTED, is_capitalised, ontology_terms
from obie.domain.terms import INDEX_VERSION, Term, TermIndex, write_index
from obie.drafts import Draft, put_in_cache
from obie.faults import Fault, ObieError
from obie.ontology import Ontology
from obie.progress import Progress, counted
from obie.store.database import digest_of
from obie.tables import Table, column_key, read_tables
from obie.textfiles import format_suffix, read_bytes

MOST_FAULTS = 20  # that are named for one list
LONGEST_TERM = 300  # characters
_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")
_COLUMNS = {
    "term": ("term", "terms", "name", "names", "label"),
    "class": ("class", "type"),
    "id": ("id", "identifier", "iri", "uri", "link"),
    "synonyms": ("synonyms", "synonym", "aliases", "alias"),
    "conditions": ("conditions", "condition"),
}
_TITLES = [title for titles in _COLUMNS.values() for title in titles]
_LARGE = 1 << 20  # bytes, above which a file is read again only when its size or times change
_WORD = re.compile(r"[^\W_]")

Notes = dict[str, Any]
"""Of a list: its "faults", and for each of its "classes" the place that first names it. A place lacks the file."""


class TermLists:
    def __init__(self, folder: Path, cache: Path, progress: Progress) -> None:
        self._folder, self._cache, self._progress = folder, cache / "terms", progress

    def digests(self) -> dict[Path, str]:
        """Each list, with a digest of its name and content."""
        return {
            file: digest_of(str(INDEX_VERSION), self._name(file), self._content_digest(file))
            for file in _list_files(self._folder)
        }

    def indexes(self, ontology: Ontology, digests: dict[Path, str]) -> list[TermIndex]:
        """The ontology's and those of the lists. Any others in the cache are deleted."""
        own = digest_of(str(INDEX_VERSION), ontology.digest)
        self._cache.mkdir(parents=True, exist_ok=True)
        with FileLock(self._cache / ".lock"):
            indexes, faults = [self._index(own, "the ontology", lambda _: ontology_terms(ontology))], []
            for file, digest in digests.items():
                indexes.append(index := self._index(digest, file.name, partial(_read_list, file)))
                index.place = self._name(file)
                faults += _name_classes(index, file, ontology)
            wanted = {".lock", own, *digests.values(), *map(self._stamp, digests)}
            for old in self._cache.iterdir():
                with suppress(OSError):  # Another process may have it open.
                    if old.stem not in wanted:
                        old.unlink()
        if faults:
            raise ObieError(*faults)
        return indexes

    def _index(self, digest: str, name: str, read: Callable[[Notes], Iterator[Term]]) -> TermIndex:
        file = self._cache / f"{digest}.sqlite"
        with suppress(sqlite3.Error):  # Not cached, or damaged: either way it is made again.
            if file.exists():
                return TermIndex(file)
        notes: Notes = {"classes": {}, "faults": []}
        with Draft(self._cache, file.name) as draft:
            write_index(draft, _reported(read(notes), f"Indexing {name}", self._progress), notes)
            return TermIndex(draft.replace(file))

    def _name(self, file: Path) -> str:
        return file.relative_to(self._folder).as_posix()

    def _stamp(self, file: Path) -> str:
        status = file.stat()
        return digest_of(self._name(file), repr((status.st_size, status.st_mtime_ns, status.st_ctime_ns)))

    def _content_digest(self, file: Path) -> str:
        stamp = self._cache / f"{self._stamp(file)}.digest"
        with suppress(OSError):
            return stamp.read_text()
        digest = hashlib.sha256(read_bytes(file)).hexdigest()
        if file.stat().st_size > _LARGE:
            put_in_cache(stamp, digest.encode())
        return digest


def _list_files(folder: Path) -> Iterator[Path]:
    for file in filter(Path.is_file, sorted(folder.rglob("*"))):
        # Editors leave their locks and backups beside a file.
        if format_suffix(file) in _SUFFIXES and all(part[0] not in ".~" for part in file.relative_to(folder).parts):
            yield file


def listed_classes(folder: Path) -> Iterator[tuple[str, str]]:
    """Each class as a list spells it, with the place that first names it."""
    for file in _list_files(folder):
        notes: Notes = {"classes": {}, "faults": []}
        with suppress(ObieError):  # A list that cannot be read is named when it is used.
            deque(_read_list(file, notes), maxlen=0)
        yield from ((f"{file}{place}", spelling) for spelling, place in notes["classes"].items())


def _reported(terms: Iterator[Term], task: str, progress: Progress) -> Iterator[Term]:
    """A short list is not worth a word, nor is each term of a long one."""
    return counted(terms, task, lambda task, done, total: progress(task, done, total) if _is_due(done, total) else None)


def _is_due(done: int, total: int | None) -> bool:
    return done >= 20_000 and (done % 20_000 == 0 or total is not None)


def _read_list(file: Path, notes: Notes) -> Iterator[Term]:
    content = read_bytes(file)
    try:
        tables = list(read_tables(content, _TITLES, name=str(file)))
        for table in [table for table in tables if table.column(*_COLUMNS["term"]) is not None] or tables[:1]:
            yield from _read_rows(table, file, notes)
    except ObieError as error:
        notes["faults"] += [(fault.place.removeprefix(str(file)), fault.message) for fault in error.faults]


def _read_rows(table: Table, file: Path, notes: Notes) -> Iterator[Term]:
    columns, sheet = _find_columns(table), table.place.removeprefix(str(file))
    own_class = Path(file.name.removesuffix(".gz")).stem
    for line, cells in table.rows:
        term, meaning, link, synonyms, conditions = ("" if at is None else cells[at] for at in columns)
        names = [" ".join(name.split()) for name in (term, *re.split(r"[|;\n]", synonyms))] if synonyms else [term]
        if (meaning := meaning or own_class) not in notes["classes"]:
            notes["classes"][meaning] = f"{sheet}:{line}"
        if fault := _fault(names, conditions, cells[len(table.header) :]):
            notes["faults"].append((f"{sheet}:{line}", fault))
            if len(notes["faults"]) > MOST_FAULTS:
                return
            continue
        for name in filter(_WORD.search, dict.fromkeys(names)):
            yield Term(name, meaning, LISTED, is_capitalised(name), link or None, conditions, line)


def _find_columns(table: Table) -> list[int | None]:
    """A misspelt column is a fault, since a list would lose its conditions or classes unnoticed."""
    columns = {name: table.column(*titles) for name, titles in _COLUMNS.items()}
    lacking = [name for name, at in columns.items() if at is None]
    messages = [
        f'There is a column "{title}". Did you mean "{meant}"? If not, name it otherwise.'
        for title in table.titles
        for meant in get_close_matches(column_key(title), lacking, n=1, cutoff=0.8)
    ]
    if "term" in lacking and not messages:
        messages.append(f'There is no column "term". The first line names the columns: {", ".join(_COLUMNS)}.')
    if messages:
        raise ObieError(*(Fault(f"{table.place}:{table.header_number}", message) for message in messages))
    return list(columns.values())


def _fault(names: list[str], conditions: str, beyond: list[str]) -> str | None:
    if any(beyond):
        return "The row has more cells than the header. Put quotation marks around a cell that holds the separator."
    if not _WORD.search(names[0]):
        return f'The term "{names[0][:40]}" holds no word.' if names[0] else "The row has no term."
    if max(map(len, names)) > LONGEST_TERM:
        return f"A term has more than {LONGEST_TERM} characters."
    try:
        read_conditions(conditions)
    except ObieError as error:
        return str(error)
    return None


def _name_classes(index: TermIndex, file: Path, ontology: Ontology) -> list[Fault]:
    """Tells the index what its classes are called in the ontology. Returns all the faults of its list."""
    found = list(index.notes["faults"])
    for spelling, place in index.notes["classes"].items():
        if len(found) > MOST_FAULTS:
            break
        try:
            name = index.meanings[spelling] = ontology.class_named(spelling)
        except ObieError as error:
            is_files = file.name.startswith(f"{spelling}.")
            found.append((place, str(error) + " A row with no class takes the file's name as its class." * is_files))
            continue
        if ontology.is_event(name) and ontology.roles(name):
            found.append((place, f"{name} is an event with roles. Give it its trigger words with `obie seed`."))
    found.sort(key=lambda fault: (len(fault[0]), fault[0]))
    faults = [Fault(f"{file}{place}", message) for place, message in found[:MOST_FAULTS]]
    return faults + [Fault(str(file), f"Only {MOST_FAULTS} of its faults are named.")] * (len(found) > MOST_FAULTS)

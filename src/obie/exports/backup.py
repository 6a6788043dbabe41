"""Copies a project as it is at one moment, while other programs go on reading and writing it."""

from __future__ import annotations

import os
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import BinaryIO

from obie.drafts import scratch_folder
from obie.exports.targets import several_files
from obie.faults import Fault, ObieError
from obie.store.database import open_file
from obie.store.folder import Folder, check_vacant, new_folder
from obie.store.scrubbing import drop_erased_words
from obie.textfiles import format_suffix

_ATTEMPTS = 10


def back_up(folder: Folder, target: Path | BinaryIO) -> None:
    """Makes a new project folder, or a ZIP archive of one for a stream or a name that ends in .zip."""
    path = target if isinstance(target, Path) else None
    is_archive = not path or format_suffix(path) == ".zip"
    if path and path.resolve().is_relative_to(folder.path.resolve()):
        raise ObieError(Fault(str(path), "This is in the project. A backup belongs outside it."))
    if path and not is_archive:
        check_vacant(path)
        with new_folder(path) as copy:
            _copy(folder, copy)
        shutil.copymode(folder.path, path)
        return
    with several_files(target) as create, scratch_folder(path and path.resolve().parent) as scratch:
        _copy(folder, copy := Folder(scratch / folder.path.resolve().name))
        for file in sorted(filter(Path.is_file, copy.path.rglob("*"))):
            with file.open("rb") as source, create(file.relative_to(scratch).as_posix()) as member:
                shutil.copyfileobj(source, member)


def _copy(folder: Folder, copy: Folder) -> None:
    """An edit of the ontology changes both its file and the log, so a copy that one has overlapped is made again."""
    for _ in range(_ATTEMPTS):
        shutil.rmtree(copy.path, ignore_errors=True)
        copy.path.mkdir(0o700)
        with suppress(FileNotFoundError):
            before = _ontology_stamps(folder)
            _copy_files(folder, copy)
            # `obie watch` notes a file after it has added it, so in this order the copy skips none that it lacks.
            if folder.intake.exists():
                _copy_database(folder.intake, copy.intake)
            _copy_database(folder.database, copy.database)
            if _ontology_stamps(folder) == before:
                with closing(sqlite3.connect(copy.database, isolation_level=None)) as database:
                    database.execute("PRAGMA secure_delete = ON")
                    drop_erased_words(database)
                return
    raise ObieError(Fault(str(folder.path), "Its files kept changing while they were copied. Try again."))


def _ontology_stamps(folder: Folder) -> set[tuple[Path, int, int]]:
    files = *folder.staged(), *folder.ontology_files()
    return {(file, (status := file.stat()).st_ino, status.st_mtime_ns) for file in files}


def _copy_files(folder: Folder, copy: Folder) -> None:
    """All but the cache, the databases and the drafts of files that are being written."""
    databases = folder.database.name, folder.intake.name
    for top in folder.path.iterdir():
        if top.name != folder.cache.name and not top.name.startswith(databases):
            for file in filter(Path.is_file, (top, *top.rglob("*"))):
                if not file.match(".*.obie-*"):
                    (new := copy.path / file.relative_to(folder.path)).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy2(file, new)


def _copy_database(file: Path, new: Path) -> None:
    with closing(open_file(file)) as database:
        database.execute("VACUUM INTO CAST(? AS TEXT)", (os.fsencode(new.resolve()),))
    shutil.copymode(file, new)

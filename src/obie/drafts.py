"""Writing files and folders whole, and temporary folders. What a killed process leaves of them, the next one clears."""

from __future__ import annotations

import os
import secrets
import shutil
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock

from obie.faults import Fault, ObieError

_LOCKS = f".*.obie-{'[0-9a-f]' * 16}.lock"
_LONGEST_NAME = 55  # characters; a file's name may have 255 bytes


class Draft:
    """A hidden, unused path in a folder. Whatever is put there goes when the draft is closed or forgotten.

    A lock beside it shows that it is in use. The system frees that however the process ends.
    """

    def __init__(self, folder: Path, name: str) -> None:
        self.path = folder.absolute() / f".{name[:_LONGEST_NAME]}.obie-{secrets.token_hex(8)}.part"
        self.path.with_suffix(".lock").touch(0o600, exist_ok=False)  # FileLock would make a missing folder.
        lock = FileLock(self.path.with_suffix(".lock"), thread_local=False)
        self.close = weakref.finalize(self, _discard, lock, os.getpid())
        lock.acquire()

    def __enter__(self) -> Path:
        return self.path

    def __exit__(self, *_: object) -> None:
        self.close()


def clear_drafts(folder: Path, *, deep: bool = False) -> None:
    """Deletes those that no process is using."""
    for file in list(folder.rglob(_LOCKS) if deep else folder.glob(_LOCKS)):
        with suppress(OSError):  # It is in use, or another user's.
            (lock := FileLock(file, thread_local=False)).acquire(blocking=False)
            _discard(lock, os.getpid())


def _discard(lock: FileLock, owner: int) -> None:
    if os.getpid() != owner:  # A forked child must leave its parent's drafts alone.
        return
    draft = Path(lock.lock_file).with_suffix(".part")
    with suppress(OSError):
        try:
            shutil.rmtree(draft) if draft.is_dir() else draft.unlink(missing_ok=True)
        finally:
            lock.release()
        Path(lock.lock_file).unlink()


def scratch_folder(parent: Path | None = None) -> Draft:
    """A private folder, by default among the system's temporary files."""
    clear_drafts(parent := parent or Path(tempfile.gettempdir()))
    (draft := Draft(parent, "scratch")).path.mkdir(0o700)
    return draft


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write, which takes the path's place only once it is whole and on the disk."""
    if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    with _draft_of(path, target.parent) as draft:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


@contextmanager
def filling(path: Path, *, last: str = "") -> Iterator[Path]:
    """A folder to fill, which takes a vacant path's place only once it is whole.

    An empty folder that is there stays, since it may be mounted or someone's working folder. The files are then moved
    into it, and the one named `last` after the others.
    """
    target = path.resolve()
    is_there = target.exists()
    with _draft_of(path, target if is_there else target.parent) as draft:
        draft.mkdir()
        yield draft
        if not is_there:
            draft.rename(target)
            return
        for file in sorted(draft.iterdir(), key=lambda file: file.name == last):
            file.replace(target / file.name)


def is_vacant(path: Path) -> bool:
    """Whether nothing is there, or an empty folder."""
    clear_drafts(path)
    return not path.exists() or (path.is_dir() and not any(path.iterdir()))


def put_in_cache(path: Path, content: bytes) -> None:
    """Where the disk is full or read-only it is left out, since all that a cache holds can be made again."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with Draft(path.parent, path.name) as draft:
            draft.write_bytes(content)
            draft.replace(path)


@contextmanager
def _draft_of(path: Path, folder: Path) -> Iterator[Path]:
    """An error in writing it names the path that it stands for."""
    clear_drafts(folder)
    try:
        draft = Draft(folder, path.resolve().name)
    except OSError as error:
        raise ObieError(Fault(str(path), f"Cannot be written: {error.strerror}.")) from error
    try:
        with draft as place:
            yield place
    except OSError as error:
        if error.errno and str(error.filename or draft.path).startswith(str(draft.path)):
            error.filename = str(path)
        raise

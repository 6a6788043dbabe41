"""Where an export goes: a file, a stream, an archive or a folder. A file or folder appears only once it is whole."""

from __future__ import annotations

import gzip
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, BinaryIO, cast

from obie.drafts import filling, is_vacant, replacing
from obie.faults import Fault, ObieError
from obie.textfiles import format_suffix

Create = Callable[[str], IO[bytes]]
"""Opens a new file of that name. It must be closed before the next is opened."""


@contextmanager
def one_file(target: Path | BinaryIO) -> Iterator[BinaryIO]:
    """Gzipped if its name ends in .gz."""
    if not isinstance(target, Path):
        yield target
        return
    with replacing(target) as file:
        if target.suffix.lower() != ".gz":
            yield file
            return
        with gzip.GzipFile("", "wb", fileobj=file, mtime=0) as packed:
            yield cast(BinaryIO, packed)


@contextmanager
def several_files(target: Path | BinaryIO) -> Iterator[Create]:
    """A ZIP archive, unless the target is a path that does not end in .zip."""
    if isinstance(target, Path) and format_suffix(target) != ".zip":
        if not is_vacant(target):  # Its files may hold someone's corrections, or the text of removed documents.
            message = "This format has several files. Name a new or empty folder, or a .zip file."
            raise ObieError(Fault(str(target), message))
        with filling(target) as folder:
            yield lambda name: (folder / name).open("xb")
        return
    with one_file(target) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        yield lambda name: archive.open(_member(name), "w", force_zip64=True)


def _member(name: str) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(name)
    member.compress_type, member.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
    return member

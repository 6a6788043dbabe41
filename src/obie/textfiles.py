"""Reading users' files as bytes and as text."""

from __future__ import annotations

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import chardet

from obie.faults import Fault, ObieError

SIZE_LIMIT = 1 << 30
GZIP, ZIP, OLD_OFFICE = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how such a file begins
# Those that English is saved in. Among all, a short file's "é" is as likely Hebrew.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


@contextmanager
def opened(path: Path, *, unpack: bool = True) -> Iterator[io.BufferedIOBase]:
    """The file to read, unpacked if it is gzipped. What goes wrong in reading it becomes an ObieError."""
    try:
        with path.open("rb") as file:
            yield gzip.GzipFile(fileobj=file) if unpack and file.peek(2).startswith(GZIP) else file
    except (OSError, EOFError, zlib.error) as error:
        raise ObieError(Fault(str(path), f"Cannot be read: {getattr(error, 'strerror', None) or error}.")) from error


def read_bytes(path: Path, *, unpack: bool = True) -> bytes:
    with opened(path, unpack=unpack) as file:
        check_size(path.stat().st_size, str(path))
        return read_stream(file, str(path))


def read_stream(file: BinaryIO | io.BufferedIOBase, place: str) -> bytes:
    content = io.BytesIO()
    while chunk := file.read(1 << 20):
        check_size(content.tell() + len(chunk), place)
        content.write(chunk)
    return content.getvalue()


def check_size(size: int, place: str) -> None:
    if size > SIZE_LIMIT:
        raise ObieError(Fault(place, f"Holds more than {SIZE_LIMIT >> 30} GiB. Split it into smaller files."))


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))


def text_if_any(path: Path) -> str:
    return read_text(path) if path.exists() else ""


def decode(content: bytes, place: str) -> str:
    try:
        guess = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)
        return content.decode(guess["encoding"] or "")
    except (LookupError, UnicodeError) as error:
        raise ObieError(Fault(place, "Is not a text file. Save it as UTF-8 text.")) from error


def lines_of(text: str) -> list[str]:
    """As an editor counts them. `str.splitlines` also ends one at a form feed, and at what a JSON string may hold."""
    return re.split(r"\r\n?|\n", text)


def format_suffix(path: Path) -> str:
    """The suffix that tells the format: ".jsonl" for "A.JSONL.gz"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix

"""Reading users' files as bytes and as text."""

from __future__ import annotations

import gzip
import io
import zlib
from pathlib import Path
from typing import BinaryIO

import chardet

from obie.faults import Fault, ObieError

SIZE_LIMIT = 1 << 30
# Those that English is saved in. Among all, a short file's "é" is as likely Hebrew.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def read_bytes(path: Path, *, unpack: bool = True) -> bytes:
    """The file's content, unpacked if its name ends in .gz."""
    try:
        check_size(path.stat().st_size, str(path))
        with gzip.open(path) if unpack and path.suffix.lower() == ".gz" else path.open("rb") as file:
            return read_stream(file, str(path))
    except (OSError, EOFError, zlib.error) as error:
        raise ObieError(Fault(str(path), f"Cannot be read: {getattr(error, 'strerror', None) or error}.")) from error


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


def decode(content: bytes, place: str) -> str:
    try:
        guess = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)
        return content.decode(guess["encoding"] or "")
    except (LookupError, UnicodeError) as error:
        raise ObieError(Fault(place, "Is not a text file. Save it as UTF-8 text.")) from error


def format_suffix(path: Path) -> str:
    """The suffix that tells the format: ".jsonl" for "A.JSONL.gz"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix

"""Users' files as bytes and as text."""

from __future__ import annotations

import gzip
import zlib
from pathlib import Path

import chardet

from obie.faults import Fault, ObieError

SIZE_LIMIT = 1 << 30


def read_bytes(path: Path) -> bytes:
    """The file's content, unpacked if its name ends in .gz."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            content = file.read(SIZE_LIMIT + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise ObieError(Fault(str(path), f"Cannot be read: {getattr(error, 'strerror', None) or error}.")) from error
    if len(content) > SIZE_LIMIT:
        raise ObieError(Fault(str(path), f"Holds more than {SIZE_LIMIT >> 30} GiB. Split it into smaller files."))
    return content


def read_text(path: Path) -> str:
    content = read_bytes(path)
    try:
        return content.decode(chardet.detect(content, max_bytes=len(content) + 1)["encoding"] or "")
    except (LookupError, UnicodeError) as error:
        raise ObieError(Fault(str(path), "Is not a text file. Save it as UTF-8 text.")) from error


def format_suffix(path: Path) -> str:
    """The suffix that tells the format: ".jsonl" for "A.JSONL.gz"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix

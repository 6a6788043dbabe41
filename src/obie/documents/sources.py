"""Where documents come from: a file, or something packed in one. Unpacking is bounded here."""

from __future__ import annotations

import gzip
import hashlib
import io
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from obie.annotations import Document
from obie.faults import Fault, ObieError
from obie.textfiles import check_size, decode

NESTING_LIMIT = 8
EXPANSION_LIMIT = 200  # times the file's size
FREE_EXPANSION = 64 << 20  # bytes, to which even a tiny file may unpack
_MEMBER_COST = 1024  # bytes, so that empty members count too
ENCRYPTED = "Is encrypted. Save a copy without the password."


@dataclass(eq=False)
class Origin:
    """One file or stream, and what has been read of it."""

    name: str  # with which the ids of its documents begin, unless they have their own
    file: Path | None  # absolute
    room: int  # bytes that may still be unpacked
    parts: Counter[str] = field(default_factory=Counter)
    unread: set[str] = field(default_factory=set)  # the parts in which there was a fault

    def lacks(self, part: str) -> bool:
        """Whether the file surely no longer holds that part."""
        return part not in self.parts and not any(part[:end] in self.unread for end in range(len(part) + 1))

    def claim(self, part: str) -> str:
        """Parts of one name are numbered from the second on."""
        self.parts[part] += 1
        return part if self.parts[part] == 1 else self.claim(f"{part}~{self.parts[part]}")


@dataclass(frozen=True, slots=True)
class Found:
    document: Document
    place: str
    origin: Origin | None = None
    part: str | None = None  # what its id adds to the file's name; None if it has an id of its own


@dataclass(frozen=True, slots=True)
class Source:
    content: bytes
    name: str  # whose suffix may tell the format
    place: str
    origin: Origin
    part: str = ""
    depth: int = 0
    date: str | None = None  # that of the message to which it is attached

    @classmethod
    def of(cls, content: bytes, place: str, name: str, file: Path | None) -> Source:
        return cls(content, place if file else "", place, Origin(name, file, room_for(len(content))))

    def text(self) -> str:
        return decode(self.content, self.place)

    def refusal(self, message: str) -> ObieError:
        return ObieError(Fault(self.place, message))

    def found(self, document: Document, key: str = "", place: str = "") -> Found:
        """A document with no id is named after its source, and by `key` among several there."""
        if document.id:
            return Found(document, place or self.place, self.origin)
        part = self.origin.claim(f"{self.part}#{short_digest(key.encode(errors='replace'))}" if key else self.part)
        document = replace(document, id=self.origin.name + part, date=document.date or self.date)
        return Found(document, place or self.place, self.origin, part)

    def inner(self, name: str, content: bytes, date: str | None = None) -> Source:
        return Source(content, name, f"{self.place}!{name}", self.origin, f"{self.part}!{name}", self.depth + 1, date)

    def spend(self, size: int) -> None:
        if size > self.origin.room:
            raise self.refusal(
                f"Unpacks to over {EXPANSION_LIMIT} times its size. If you trust it, unpack it yourself."
            )
        self.origin.room -= size


def room_for(size: int) -> int:
    return max(FREE_EXPANSION, EXPANSION_LIMIT * size)


def short_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:10]


def gunzipped(source: Source) -> Source:
    with _unpacking(source), gzip.open(io.BytesIO(source.content)) as file:
        size = 0
        while chunk := file.read(1 << 20):  # Measured first, so that a refusal takes no memory.
            source.spend(len(chunk))
            check_size(size := size + len(chunk), source.place)
        file.seek(0)
        content = file.read(size)
    name = source.name[:-3] if source.name.lower().endswith(".gz") else source.name
    return replace(source, content=content, name=name, depth=source.depth + 1)


def open_archive(source: Source) -> zipfile.ZipFile:
    with _unpacking(source):
        archive = zipfile.ZipFile(io.BytesIO(source.content))
    source.spend(sum(member.file_size + _MEMBER_COST for member in archive.infolist()))
    return archive


def unpacked(source: Source, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & 1:
        raise source.refusal(ENCRYPTED)
    # Python unpacks the other methods with no bound on memory.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise source.refusal("Is packed by a method other than Deflate. Unpack it yourself.")
    check_size(member.file_size, source.place)
    with _unpacking(source), archive.open(member) as file:
        return file.read(member.file_size + 1)


def members(source: Source, archive: zipfile.ZipFile) -> Iterator[Source | Fault]:
    """Every file in a ZIP archive, but for hidden ones. Nothing is written to disk."""
    shown = [m for m in archive.infolist() if not m.is_dir() and not any(map(is_hidden, m.filename.split("/")))]
    if not shown:
        raise source.refusal("The archive holds no files.")
    for member in sorted(shown, key=lambda member: member.filename):
        inner = source.inner(member.filename, b"", source.date)
        try:
            yield replace(inner, content=unpacked(inner, archive, member))
        except ObieError as error:
            yield from error.faults


def is_hidden(name: str) -> bool:
    """Also what systems leave beside files, and the lock file of an open Office document."""
    is_litter = name.startswith("~$") or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")
    return is_litter or (name.startswith(".") and name not in (".", ".."))


@contextmanager
def _unpacking(source: Source) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, NotImplementedError, ValueError) as error:
        raise source.refusal(f"Is damaged or cut short ({error}).") from error

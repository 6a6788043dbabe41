"""A large JSON Lines file, read a line at a time so that its size costs no memory."""

from __future__ import annotations

import io
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, cast

from obie.documents.rows import Line, lines_day_first, opens_as_json, read_lines
from obie.documents.sources import Found, Source, room_for
from obie.faults import Fault, ObieError
from obie.textfiles import SIZE_LIMIT, format_suffix, opened

LARGE = 1 << 20  # bytes


def streamed(file: Path, source: Source) -> Iterator[Found | Fault] | None:
    """None for a file that is small or is not plainly lines of UTF-8. It is then read whole, as any other is."""
    try:
        if format_suffix(file) not in (".jsonl", ".ndjson") or not file.is_file() or file.stat().st_size < LARGE:
            return None
        first = next(_lines(file), None)
        if not first or not first[1].lstrip().startswith("{") or opens_as_json(first[1]) or "\0" in first[1]:
            return None
        day_first = lines_day_first(_lines(file))
    except (OSError, ObieError, UnicodeError):
        return None
    return read_lines(source, _lines(file), day_first)


def _lines(file: Path) -> Iterator[Line]:
    room, number = room_for(file.stat().st_size), 0
    with opened(file) as content:
        text = io.TextIOWrapper(cast(BinaryIO, content), "utf-8-sig")
        while line := text.readline(min(room, SIZE_LIMIT) + 1):
            number, room = number + 1, room - len(line)
            if room < 0 or len(line) > SIZE_LIMIT:
                raise OSError("It is too large")
            if line.strip():
                yield number, line.removesuffix("\n")

"""Tables as people save them: CSV with any common separator, and workbooks."""

from __future__ import annotations

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, time
from itertools import chain, islice
from pathlib import Path
from statistics import mode

from obie.faults import Fault, ObieError
from obie.textfiles import OLD_OFFICE, SIZE_LIMIT, ZIP, decode, read_bytes

CELL_LIMIT = 50_000_000
_SEPARATORS = ",\t;|"
_HEAD = 30  # rows, among which the header is looked for
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")

Row = tuple[int, list[str]]
"""A row's number as an editor or a spreadsheet shows it, and its cells."""


@dataclass(frozen=True, slots=True)
class Table:
    place: str  # the file, and the sheet if there are several
    header: tuple[str, ...]  # as `column_key` gives them
    titles: tuple[str, ...]  # the header as it is written
    header_number: int
    rows: Iterator[Row]  # read once; trimmed, none empty, each at least as long as the header
    sheet: str = ""

    def column(self, *names: str) -> int | None:
        """The place in a row of the first of these columns that the table has."""
        return next((self.header.index(key) for key in map(column_key, names) if key in self.header), None)


def column_key(title: str) -> str:
    """ "Parent_Class " and "parent class" name one column."""
    return " ".join(re.split(r"[\W_]+", title.casefold())).strip()


def read_tables(source: Path | bytes, wanted: Collection[str] = (), *, name: str = "") -> Iterator[Table]:
    """Each sheet that holds anything. The caller checks for the columns that it needs.

    The header is the early row that holds most of the `wanted` names, or else the first full one.
    `name` stands for bytes in messages. Reading the rows may raise ObieError too.
    """
    content, name = (source, name) if isinstance(source, bytes) else (read_bytes(source), name or str(source))
    keys = set(map(column_key, wanted))
    is_workbook = content.startswith((ZIP, OLD_OFFICE))
    sheets = _sheets(content, name) if is_workbook else {"": _csv(decode(content, name), name, keys)}
    heads = {sheet: head for sheet, rows in sheets.items() if (head := list(islice(rows, _HEAD)))}
    if not heads:
        raise ObieError(Fault(name, "Is empty."))
    for sheet, head in heads.items():
        at = _header_at(head, keys)
        number, titles = head[at]
        rows = _padded(chain(head[at + 1 :], sheets[sheet]), len(titles))
        place = f"{name}[{sheet}]" if len(heads) > 1 else name
        yield Table(place, tuple(map(column_key, titles)), tuple(titles), number, rows, sheet)


def _header_at(head: list[Row], keys: set[str]) -> int:
    widths = [sum(map(bool, cells)) for _, cells in head]
    named = [len(keys.intersection(map(column_key, cells))) for _, cells in head]
    full = next(at for at, width in enumerate(widths) if width >= min(mode(widths[len(widths) // 2 :]), max(widths)))
    # A cell below the first full row that happens to equal one wanted name is a value.
    return max(range(len(head)), key=lambda at: (named[at] if at <= full or named[at] > 1 else 0, at == full, -at))


def _padded(rows: Iterable[Row], width: int) -> Iterator[Row]:
    return ((number, cells + [""] * (width - len(cells))) for number, cells in rows)


def _csv(text: str, name: str, keys: set[str]) -> Iterator[Row]:
    """The separator is the one that shows most of the wanted names, and then the most rows as wide as the header."""

    def fit(separator: str) -> tuple[int, int, int]:
        head = list(islice(_split(text, name, separator, strict=False), _HEAD))
        if not head:
            return 0, 0, 0
        header = head[_header_at(head, keys)][1]
        alike = sum(len(cells) == len(header) > 1 for _, cells in head)
        wider = sum(len(cells) > len(header) for _, cells in head)
        return len(keys.intersection(map(column_key, header))), alike - wider, len(header)

    csv.field_size_limit(SIZE_LIMIT)
    if declared := re.match(r'"?sep=(.)"?(?=[\r\n])', text):  # Excel's own first line
        return _split(text[declared.end() :], name, declared[1], strict=True)
    return _split(text, name, max(_SEPARATORS, key=fit), strict=True)


def _split(text: str, name: str, separator: str, *, strict: bool) -> Iterator[Row]:
    lines = chain((line[0] for line in _LINE.finditer(text)), ["\n", "\ud800"])  # No decoded text holds the last.
    reader, number = csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
    for row in reader:
        if row and row[-1].endswith("\ud800"):
            if strict and row != ["\ud800"]:
                raise ObieError(
                    Fault(f"{name}:{number}", 'A quotation mark is never closed. Write one in a cell as "".')
                )
            return
        if any(cells := [cell.strip() for cell in row]):
            yield number, cells
        number = reader.line_num + 1


def _sheets(content: bytes, name: str) -> dict[str, Iterator[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError

    try:
        if content.startswith(ZIP):
            _check_extent(content, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [book.get_sheet_by_name(title, load_merged_cells=False) for title in book.sheet_names]
    except PasswordError as error:
        raise ObieError(Fault(name, "Is encrypted. Save a copy without the password.")) from error
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise ObieError(Fault(name, f"Is damaged, or is not a workbook: {error}.")) from error
    return {sheet.name: _filled(sheet.iter_rows()) for sheet in sheets if sheet.height}


def _check_extent(content: bytes, name: str) -> None:
    """A sheet is loaded as a full grid, so one stray cell in a far corner would take all memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > SIZE_LIMIT:
            raise ObieError(Fault(name, f"Unpacks to more than {SIZE_LIMIT >> 30} GiB. Split it into smaller files."))
        for member in archive.namelist():
            width = height = 0
            with archive.open(member) as part:
                while "worksheets/" in member and (chunk := part.read(1 << 22)):
                    # Only cells that hold something count: one that is merely formatted closes its own tag.
                    cells = re.findall(rb"""\br=["']([A-Z]{1,3})(\d{1,9})["'][^<>]{0,200}(?<!/)>""", chunk)
                    width = max([width, *map(_column_number, {letters for letters, _ in cells})])
                    height = max([height, *(int(row) for _, row in cells)])
            if width * height > CELL_LIMIT:
                raise ObieError(Fault(name, f"A sheet spans more than {CELL_LIMIT:,} cells. Delete its stray cells."))


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))


def _filled(rows: Iterable[Iterable[object]]) -> Iterator[Row]:
    numbered = ((number, list(map(_written, row))) for number, row in enumerate(rows, 1))
    return ((number, cells) for number, cells in numbered if any(cells))


def _written(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat()
    return str(value).strip()

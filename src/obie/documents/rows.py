"""Files of many documents, each a record: JSON Lines, JSON, CSV and workbooks."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from obie.annotations import Document, Zone
from obie.documents.dates import is_day_first, iso_date
from obie.documents.sources import Found, Source
from obie.documents.zones import plain
from obie.faults import Fault, ObieError
from obie.tables import Table, column_key, read_tables
from obie.textfiles import lines_of

TEXT_NAMES = (
    *("text", "texts", "full text", "fulltext", "body", "content", "contents", "narrative", "abstract", "article"),
    *("message", "description", "summary", "comment", "sentence", "notes"),
)
DATE_NAMES = ("date", "published", "published at", "date published", "publication date", "pub date")
_ID_NAMES = ("id", "doc id", "document id")
_OWN_KEYS = ("id", "text", "date")
_PROSE = 5  # words, which the cells of a text column with no telling name hold on average
_SAMPLE = 1000

Record = tuple[str, dict[str, Any]]
"""With its place."""
Line = tuple[int, str]


def read_json_lines(source: Source) -> Iterator[Found | Fault]:
    """Keys other than id, text and date become metadata."""
    lines = [(n, line) for n, line in enumerate(lines_of(source.text()), 1) if line.strip()]
    if not lines:
        raise source.refusal("Is empty.")
    if opens_as_json(lines[0][1]):
        yield from read_json(source)
    else:
        yield from read_lines(source, lines, lines_day_first(lines))


def opens_as_json(line: str) -> bool:
    return line.lstrip().startswith("[") or line.strip() == "{"


def lines_day_first(lines: Iterable[Line]) -> bool | None:
    return is_day_first(date for _, line in lines for date in re.findall(r'"[Dd]ate": ?"([^"]*)"', line))


def read_lines(source: Source, lines: Iterable[Line], day_first: bool | None) -> Iterator[Found | Fault]:
    for number, line in lines:
        place = f"{source.place}:{number}"
        try:
            yield source.found(_line_document(_loads(line), day_first), place=place)
        except json.JSONDecodeError as error:
            fix = "Write one whole object on each line."
            yield Fault(place, f"Not valid JSON at column {error.colno}: {error.msg}. {fix}")
        except ObieError as error:
            yield Fault(place, str(error))


def read_json(source: Source) -> Iterator[Found | Fault]:
    text = source.text()
    try:
        value = _loads(text)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data" or not re.match(r"\s*\{[^\r\n]+\}[ \t]*[\r\n]", text):
            place = f"{source.place}:{error.lineno}"
            raise ObieError(Fault(place, f"Not valid JSON at column {error.colno}: {error.msg}.")) from error
        yield from read_json_lines(source)
        return
    except ObieError as error:
        raise source.refusal(str(error)) from error
    items = (item if isinstance(item, dict) else {"text": item} for item in _items(value))
    records = [(f"{source.place}, item {number}", item) for number, item in enumerate(items, 1)]
    if not (field := _text_field(records)):
        raise source.refusal(_no_text("key", records))
    yield from _documents(source, records, field)


def read_sheets(source: Source) -> Iterator[Found | Fault]:
    """Sheets with no text column are passed over, unless all are so."""
    tables = read_tables(source.content, (*TEXT_NAMES, *DATE_NAMES, *_ID_NAMES), name=source.place)
    sheets = [(table, list(_rows(table))) for table in tables]
    fields = [_text_field(records) for _, records in sheets]
    if not any(fields):
        raise source.refusal(_no_text("column", sheets[0][1]))
    for (table, records), field in zip(sheets, fields, strict=True):
        if field and any(len(title.split()) > 2 * _PROSE for title in table.titles if column_key(title) == field):
            yield Fault(
                f"{table.place}:{table.header_number}", 'Has no header row. Add one, with "text" over the text.'
            )
        elif field:
            yield from _documents(source, records, field)


def row_key(text: str) -> str:
    """A record with no id is known by its first words, which stay when rows are added or sorted."""
    return " ".join(text[:400].split()[:12])


def _loads(text: str) -> Any:
    try:
        return json.loads(text, parse_constant=lambda _: None)
    except json.JSONDecodeError:
        raise
    except RecursionError as error:
        raise ObieError("Not usable JSON: it nests too deeply.") from error
    except ValueError as error:
        raise ObieError(f"Not usable JSON: {error}.") from error


def _items(value: Any) -> list[Any]:
    """The records, which may be wrapped as in {"data": {"articles": [...]}}, or listed under their ids."""
    while isinstance(value, dict):
        inner = max((v for v in value.values() if isinstance(v, (list, dict))), key=lambda v: len(str(v)), default=None)
        texts = [(column_key(key), text) for key, text in value.items() if isinstance(text, str)]
        if not inner or any(key in TEXT_NAMES[:7] or len(text) > len(str(inner)) for key, text in texts):
            break
        if len(value) > 1 and all(isinstance(v, dict) and v.keys() & inner for v in value.values()):
            return [{"id": key, **record} for key, record in value.items()]
        value = inner
    return value if isinstance(value, list) else [value]


def _rows(table: Table) -> Iterator[Record]:
    keys = [key if key and key not in table.header[:at] else f"column {at + 1}" for at, key in enumerate(table.header)]
    for number, cells in table.rows:
        record: dict[str, Any] = {
            key: re.sub(r"\r\n?", "\n", cell) for key, cell in zip(keys, cells, strict=False) if cell
        }
        if any(cells[len(keys) :]):
            record[""] = cells[len(keys) :]
        yield f"{table.place}:{number}", record


def _text_field(records: list[Record]) -> str | None:
    """The one named "text"; else the wordiest of those with a like name; else the wordiest, if it holds prose."""
    words: Counter[str] = Counter()
    sample = records[:: len(records) // _SAMPLE + 1]
    for _, record in sample:
        words.update({key: len(value.split()) for key, value in record.items() if isinstance(value, str)})
    ranked = [key for key, _ in words.most_common()]
    named = (key for key in ranked if column_key(key) in TEXT_NAMES and 4 * words[key] >= words[ranked[0]])
    exact = (key for key in ranked if column_key(key) == "text")
    return next(exact, None) or next(named, None) or next((k for k in ranked if words[k] >= _PROSE * len(sample)), None)


def _no_text(what: str, records: list[Record]) -> str:
    keys = list(dict.fromkeys(key for _, record in records[:_SAMPLE] for key in record if key))
    return f'No {what} holds text. Name one "text". It has: {", ".join(keys[:20])}.' if keys else "Holds no records."


def _documents(source: Source, records: list[Record], field: str) -> Iterator[Found | Fault]:
    keys = {column_key(key): key for key in {key: None for _, record in records for key in record}}
    id_key, date_key = (next((keys[n] for n in names if n in keys), None) for names in (_ID_NAMES, DATE_NAMES))
    day_first = is_day_first(str(record.get(date_key or "")) for _, record in records)
    for place, record in records:
        text, id_, date = (record.pop(key, None) if key else None for key in (field, id_key, date_key))
        try:
            if isinstance(record.get(""), list):
                raise ObieError("Has more cells than the header. Put quotation marks around a cell with a separator.")
            if not isinstance(text, str) or not text.strip():
                raise ObieError(f'Has no text under "{field}".')
            document = _document("" if id_ is None else id_, text, date, record, day_first)
            yield source.found(document, row_key(text) if len(records) > 1 else "", place)
        except ObieError as error:
            yield Fault(place, str(error))


def _line_document(record: Any, day_first: bool | None) -> Document:
    if not isinstance(record, dict):
        raise ObieError('Each line must be an object, such as {"id": "n1", "text": "..."}.')
    keys = {key.strip().lower(): key for key in sorted(record, key=lambda key: key in _OWN_KEYS)}
    id_, text, date = (record.pop(keys.get(key), None) for key in _OWN_KEYS)
    if not isinstance(text, str):
        others = f" Its other keys are {', '.join(record)}." if record else ""
        raise ObieError(f'The object needs a "text" key whose value is a string.{others}')
    if isinstance(id_, (dict, list, bool)) or id_ in (None, ""):
        raise ObieError('The object needs an "id", a string or a number, by which a later version can replace it.')
    return _document(id_, text, date, record, day_first)


def _document(id_: object, text: str, date: object, metadata: dict[str, Any], day_first: bool | None) -> Document:
    try:
        json.dumps([id_, text, metadata], ensure_ascii=False).encode()
    except UnicodeEncodeError as error:
        raise ObieError("Holds half of a surrogate pair, as when text is cut inside an emoji. Remove it.") from error
    day = iso_date(str(date), day_first=day_first) if date and str(date).strip() else None
    return plain(Document(str(id_), text, day, metadata, tuple(_speech(metadata.get("speakers"), len(text)))))


def _speech(speakers: object, length: int) -> Iterator[Zone]:
    """Speakers of any other shape, such as a list of names, are only metadata."""
    for turn in speakers if isinstance(speakers, list) else ():
        match turn:
            case {"name": str(name), "start": int(start), "end": int(end)} if 0 <= start < end <= length:
                yield Zone("speech", start, end, name)

"""Joins a reader's blocks into a text with zones, and finds the zones that a text shows by itself."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from obie.annotations import Document, Zone
from obie.documents.datelines import find_dateline
from obie.documents.sections import paragraphs, tables

Mark = tuple[str, str | None]
"""A zone's kind and name."""
TITLE, LIST, TABLE, FOOTNOTE, QUOTED, SIGNATURE = (
    (kind, None) for kind in ("title", "list", "table", "footnote", "quoted", "signature")
)
LIST_MARKER = r"(?:[-*•◦▪‣–\uf0b7]|\(?(?:\d{1,2}|[a-z])[.)])"
_LIST = re.compile(
    rf"(?:^[ \t]*{LIST_MARKER}[ \t]++[^\s*].*(?:\n[ \t]+(?!{LIST_MARKER}\s)\S.*)*+(?:\n\s*?(?=^ *\S))?){{2,}}+", re.M
)
_UNWRITTEN = re.compile("[\xad\u200b\ufeff\x00-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TITLE_LENGTH = 160


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, a heading, a list item or a table's cell."""

    text: str
    marks: tuple[Mark, ...] = ()
    before: str = "\n\n"  # No sentence crosses a blank line.


def assemble(
    blocks: Iterable[Block],
    metadata: Mapping[str, Any] | None = None,
    *,
    date: str | None = None,
    saved: str | None = None,
) -> Document:
    """Neighbours with one mark make one zone. The day a file was `saved` counts only if there is no dateline."""
    pieces: list[str] = []
    runs: list[tuple[Mark, list[int]]] = []
    running: dict[Mark, list[int]] = {}
    end = 0
    for block in blocks:
        if text := written(block.text).strip():
            before = block.before if pieces else ""
            pieces += before, text
            start, end = end + len(before), end + len(before) + len(text)
            running = {mark: running.get(mark) or [start, start] for mark in block.marks}
            for mark, run in running.items():
                if run[1] == start == run[0]:
                    runs.append((mark, run))
                run[1] = end
    zones = tuple(Zone(kind, start, end, name) for (kind, name), (start, end) in runs)
    present = {key: written(value) if isinstance(value, str) else value for key, value in (metadata or {}).items()}
    document = outlined(Document("", "".join(pieces), date, {k: v for k, v in present.items() if v}, zones))
    return replace(document, date=document.date or saved)


def written(text: str) -> str:
    return _UNWRITTEN.sub("", text)


def plain(document: Document) -> Document:
    """The document with the zones that its text's own layout shows. The text stays as it is."""
    text = document.text
    lists = (Zone("list", *_trimmed(text, *items.span())) for items in _LIST.finditer(re.sub(r"\r(?!\n)", "\n", text)))
    grids = (Zone("table", cells[0][0], cells[-1][1]) for cells in tables(text))
    return outlined(replace(document, zones=(*document.zones, *lists, *grids)))


def outlined(document: Document) -> Document:
    """Adds the title if it is evident, the dateline with its date, and the body, which is all that follows them."""
    text, zones = document.text, list(document.zones)
    title = next((zone for zone in zones if zone.kind == "title"), None)
    apart = [zone for zone in zones if zone.kind in ("table", "list", "quoted", "signature")]
    dateline = find_dateline(text)
    if dateline and any(zone.start <= dateline.start < zone.end for zone in apart):
        dateline = None
    if dateline:
        zones.append(Zone("dateline", dateline.start, dateline.end))
    if not title:
        taken = [zone for zone in zones if zone.kind not in ("page", "footnote")]
        zones += (zone for zone in _title(text) if all(other.start >= zone.end for other in taken))
    opening = max((zone.end for zone in zones if zone.kind in ("title", "dateline")), default=0)
    start, end = _trimmed(text, opening, len(text))
    if start < end:
        zones.append(Zone("body", start, end))
    ordered = tuple(sorted(zones, key=lambda zone: (zone.start, -zone.end, zone.kind)))
    return replace(document, zones=ordered, date=document.date or (dateline.date if dateline else None))


def _title(text: str) -> Iterator[Zone]:
    """A short first paragraph that is no sentence, with more after it."""
    opening = paragraphs(text[: 4 * _TITLE_LENGTH])
    if len(opening) > 1:
        start, end = _trimmed(text, *opening[0])
        if end - start <= _TITLE_LENGTH and re.fullmatch(
            r"(?s)(?![a-z]|Dear |Hi |Hello ).*\w.*[^.,:;]", text[start:end]
        ):
            yield Zone("title", start, end)


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    stretch = text[start:end]
    return end - len(stretch.lstrip()), start + len(stretch.rstrip())

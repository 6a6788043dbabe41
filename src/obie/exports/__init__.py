"""A writer for each format."""

from __future__ import annotations

import gzip
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO, cast

from obie.annotations import Annotations
from obie.exports.incidents import write_incidents
from obie.exports.table import write_csv
from obie.exports.turtle import write_turtle
from obie.faults import ObieError, did_you_mean
from obie.ontology import Ontology
from obie.records import to_record
from obie.textfiles import format_suffix, replacing

Writer = Callable[[Iterable[Annotations], Ontology, BinaryIO], None]


def _write_jsonl(documents: Iterable[Annotations], ontology: Ontology, file: BinaryIO) -> None:
    # Some readers end a line at these too.
    escapes = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
    for found in documents:
        file.write(json.dumps(to_record(found), ensure_ascii=False).translate(escapes).encode() + b"\n")


WRITERS: dict[str, Writer] = {
    "jsonl": _write_jsonl,
    "csv": write_csv,
    "incidents": write_incidents,
    "turtle": write_turtle,
}


def format_of(target: Path | BinaryIO) -> str:
    suffix = format_suffix(target) if isinstance(target, Path) else ""
    if suffix in (".xlsx", ".xls", ".xml", ".rdf", ".owl", ".html", ".tsv", ".jsonld", ".graphml"):
        raise ObieError(f"Cannot write {suffix} files. Name the file .jsonl, .csv or .ttl.")
    return {".csv": "csv", ".ttl": "turtle"}.get(suffix, "jsonl")


def write(documents: Iterable[Annotations], ontology: Ontology, format: str, target: Path | BinaryIO) -> None:
    """A file is replaced only once the new one is whole, and is gzipped if its name ends in .gz."""
    if format not in WRITERS:
        raise ObieError(f'There is no format "{format}".{did_you_mean(format, WRITERS)}')
    if not isinstance(target, Path):
        WRITERS[format](documents, ontology, target)
        return
    with replacing(target) as file:
        if target.suffix.lower() != ".gz":
            WRITERS[format](documents, ontology, file)
            return
        with gzip.GzipFile("", "wb", fileobj=file, mtime=0) as packed:
            WRITERS[format](documents, ontology, cast(BinaryIO, packed))

"""A writer for each format. Each is imported when it is needed, so that listing the formats takes no time."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from obie.exports.formats import FORMATS, Format, format_by_suffix, format_named

if TYPE_CHECKING:
    from obie.annotations import Annotations
    from obie.exports.body import Headings
    from obie.ontology import Ontology

__all__ = ["FORMATS", "Format", "format_of", "write"]


def format_of(target: Path | BinaryIO) -> str:
    from obie.textfiles import format_suffix

    return format_by_suffix(format_suffix(target) if isinstance(target, Path) else "").name


def write(
    documents: Iterable[Annotations],
    ontology: Ontology,
    format: str,
    target: Path | BinaryIO,
    knowledge: Headings | None = None,
) -> None:
    """`knowledge` is the knowledge base that the documents are of, if they are."""
    from obie.exports.body import Body
    from obie.exports.targets import one_file, several_files

    chosen = format_named(format)
    module, function = chosen.writer.split(":")
    writer = getattr(import_module(f"obie.exports.{module}"), function)
    with several_files(target) if chosen.has_several_files else one_file(target) as output:
        writer(Body(documents, ontology, knowledge), output)

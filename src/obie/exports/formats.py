"""The table of formats. It imports no writer, so that an interface can list them at once."""

from __future__ import annotations

from dataclasses import dataclass

from obie.faults import ObieError, did_you_mean

ZIP, _BYTES = "application/zip", "application/octet-stream"
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@dataclass(frozen=True, slots=True)
class Format:
    name: str
    label: str
    suffix: str
    media_type: str
    writer: str  # "module:function" within this package

    @property
    def has_several_files(self) -> bool:
        """They are written as a ZIP archive, or into a folder."""
        return self.media_type == ZIP

    @property
    def is_binary(self) -> bool:
        return self.media_type in (ZIP, _XLSX, _BYTES)


FORMATS = {
    format.name: format
    for format in (
        Format("jsonl", "JSON Lines", ".jsonl", "application/jsonl", "lines:write_jsonl"),
        Format("csv", "CSV, a row for each fact", ".csv", "text/csv", "table:write_csv"),
        Format("incidents", "CSV, a row for each incident report", ".csv", "text/csv", "incidents:write_incidents"),
        Format("turtle", "RDF as Turtle", ".ttl", "text/turtle", "turtle:write_turtle"),
    )
}
"""Of several with one suffix, the first is the one that a file's name chooses."""
_UNWRITTEN = (".xls", ".ods", ".tsv", ".rdf", ".owl", ".nt", ".pdf", ".docx", ".ann")


def format_named(name: str) -> Format:
    if name.lower() not in FORMATS:
        raise ObieError(f'There is no format "{name}".{did_you_mean(name, FORMATS) or " See `obie export --help`."}')
    return FORMATS[name.lower()]


def format_by_suffix(suffix: str) -> Format:
    """JSON Lines, unless the suffix names another format."""
    named = [format for format in FORMATS.values() if format.suffix == {".htm": ".html"}.get(suffix, suffix)]
    if named and named[0].has_several_files:
        raise ObieError(f"Say with --format what the archive is to hold: {', '.join(f.name for f in named)}.")
    if suffix in _UNWRITTEN:
        known = dict.fromkeys(format.suffix for format in FORMATS.values() if not format.has_several_files)
        raise ObieError(f"Cannot write {suffix} files. Give a --format, or end the name in {', '.join(known)}.")
    return named[0] if named else FORMATS["jsonl"]

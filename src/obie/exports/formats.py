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
        Format("xlsx", "Excel workbook", ".xlsx", _XLSX, "sheets:write_xlsx"),
        Format("tables", "CSV, a table for each type of event", ".zip", ZIP, "sheets:write_tables"),
        Format("html", "HTML report", ".html", "text/html", "report:write_html"),
        Format("turtle", "RDF as Turtle", ".ttl", "text/turtle", "rdf:write_turtle"),
        Format("jsonld", "RDF as JSON-LD", ".jsonld", "application/ld+json", "rdf:write_jsonld"),
        Format("graphml", "GraphML", ".graphml", "application/graphml+xml", "network:write_graphml"),
        Format("neo4j", "Neo4j import files", ".zip", ZIP, "network:write_neo4j"),
        Format("xml", "Standoff XML", ".xml", "application/xml", "xml:write_standoff"),
        Format("inline-xml", "Inline XML", ".xml", "application/xml", "xml:write_inline"),
        Format("brat", "brat standoff", ".zip", ZIP, "brat:write_brat"),
        Format("conll", "CoNLL with IOB tags", ".conll", "text/plain", "tokens:write_conll"),
        Format("docbin", "spaCy DocBin", ".spacy", _BYTES, "tokens:write_docbin"),
        Format("prodigy", "Prodigy tasks", ".jsonl", "application/jsonl", "tokens:write_prodigy"),
        Format("label-studio", "Label Studio tasks", ".json", "application/json", "label_studio:write_tasks"),
        Format("label-studio-config", "Label Studio interface", ".xml", "application/xml", "label_studio:write_config"),
    )
}
"""Of several with one suffix, the first is the one that a file's name chooses."""
_ALIKE = {".htm": ".html", ".json": ".jsonl", ".iob": ".conll", ".bio": ".conll"}
_UNWRITTEN = (".xls", ".ods", ".tsv", ".rdf", ".owl", ".nt", ".pdf", ".docx", ".ann")


def format_named(name: str) -> Format:
    if name.lower() not in FORMATS:
        raise ObieError(f'There is no format "{name}".{did_you_mean(name, FORMATS) or " See `obie export --help`."}')
    return FORMATS[name.lower()]


def format_by_suffix(suffix: str) -> Format:
    """JSON Lines, unless the suffix names another format."""
    named = [format for format in FORMATS.values() if format.suffix == _ALIKE.get(suffix, suffix)]
    if named and named[0].has_several_files:
        raise ObieError(f"Say with --format what the archive is to hold: {', '.join(f.name for f in named)}.")
    if suffix in _UNWRITTEN:
        known = dict.fromkeys(format.suffix for format in FORMATS.values() if not format.has_several_files)
        raise ObieError(f"Cannot write {suffix} files. Give a --format, or end the name in {', '.join(known)}.")
    return named[0] if named else FORMATS["jsonl"]

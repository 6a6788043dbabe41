"""Chooses a file's reader: by its first bytes, else by its suffix, else by how its text opens."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import PurePath

from obie.annotations import Document
from obie.documents import rows
from obie.documents.sources import ENCRYPTED, Found, Source, gunzipped, members, open_archive
from obie.documents.zones import plain
from obie.faults import Fault
from obie.textfiles import GZIP, OLD_OFFICE, ZIP

_BY_SUFFIX = {
    suffix: format_
    for format_, suffixes in {
        "text": ".txt .text",
        "markdown": ".md .markdown",
        "html": ".html .htm .xhtml",
        "xml": ".xml .rss .atom .nxml .tei",
        "json": ".json",
        "json lines": ".jsonl .ndjson",
        "table": ".csv .tsv",
        "mail": ".eml .mht .mhtml",
        "mbox": ".mbox .mbx",
        "packed": ".pdf .docx .xlsx .zip .gz",
    }.items()
    for suffix in suffixes.split()
}
_HEADER = r"(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*)"
_BY_OPENING = {
    "html": r"(?i)(?:<\?xml[^>]*>\s*)?(?:<!--(?s:.*?)-->\s*)?<(?:!doctype html|html|head|body)\b",
    "xml": r"<\?xml\s",
    "mbox": rf"From \S+ .*\d\d:\d\d.*\n{_HEADER}",
    "mail": rf"(?i)(?={_HEADER}*?(?:message-id|mime-version|received):)(?:return-path|delivered-to|{_HEADER}*?from):",
    "rtf": r"\{\\rtf",
}
# Only a stream is taken for these by its looks. A file would say so by its name.
_BY_OPENING_IN_A_STREAM = {
    "json lines": r'\{\s*".*\}[ \t]*\r?\n\s*\{',
    "json": r'\{\s*"|\[\s*(?:\{|"[^"\n]*"\s*[,\]])',
    "table": r'(?i)(?=[^\n.]*[,;\t])(?:[\w "]{0,30}[,;\t])*"?text"?(?:[,;\t][\w "]{0,30})*\r?\n',
    "xml": r"<(\w+)[^<>]*>\s*<\w",
}
_OTHER_FORMAT = "Is in a format that obie does not read. Save it as DOCX, PDF or plain text."


def contents(source: Source) -> Iterator[Found | Source | Fault]:
    """The documents in a source, and the sources packed in it. Each reader's libraries are imported when needed."""
    if not source.content:
        raise source.refusal("Is empty.")
    match _format(source):
        case "gzip":
            yield gunzipped(source)
        case "zip":
            yield from _zipped(source)
        case "office":
            yield from _old_office(source)
        case "pdf":
            from obie.documents.pdf import read_pdf

            yield from read_pdf(source)
        case "html" | "markdown" as format_:
            from obie.documents.web import read_html, read_markdown

            yield source.found(read_html(source) if format_ == "html" else read_markdown(source))
        case "xml":
            from obie.documents.xml import read_xml

            yield from read_xml(source)
        case "mail" | "mbox" as format_:
            from obie.documents.mail import messages, read_message

            yield from read_message(source) if format_ == "mail" else messages(source)
        case "json":
            yield from rows.read_json(source)
        case "json lines":
            yield from rows.read_json_lines(source)
        case "table":
            yield from rows.read_sheets(source)
        case "rtf":
            raise source.refusal(_OTHER_FORMAT)
        case "packed":
            raise source.refusal(f"Is damaged: it does not begin as a {PurePath(source.name).suffix} file does.")
        case _:
            if not (text := source.text()).strip():
                raise source.refusal("Is empty.")
            yield source.found(plain(Document("", text)))


def _format(source: Source) -> str:
    content, named = source.content, _BY_SUFFIX.get(PurePath(source.name).suffix.lower())
    marks = {GZIP: "gzip", ZIP: "zip", b"PK\x05\x06": "zip", OLD_OFFICE: "office", b"%PDF-": "pdf"}
    if marked := next((format_ for mark, format_ in marks.items() if content.startswith(mark)), None):
        return marked
    if named == "packed" and b"%PDF-" in content[:1024]:
        return "pdf"
    # Each of these marks is ASCII, and dropping the zero bytes shows it in UTF-16 too.
    opening = content[:16384].replace(b"\0", b"").decode("ascii", "ignore").lstrip()
    if named == "xml" and re.match(_BY_OPENING["html"], opening):
        return "html"
    forms = [*_BY_OPENING.items(), *(() if source.name else _BY_OPENING_IN_A_STREAM.items())]
    return named or next((format_ for format_, form in forms if re.match(form, opening)), "text")


def _zipped(source: Source) -> Iterator[Found | Source | Fault]:
    from obie.documents.word import main_part, read_docx

    with open_archive(source) as archive:
        names = set(archive.namelist())
        if main_part(archive):
            yield source.found(read_docx(source, archive))
        elif "xl/workbook.xml" in names:
            yield from rows.read_sheets(source)
        elif "[Content_Types].xml" in names or "mimetype" in names:  # PowerPoint, OpenDocument, EPUB
            raise source.refusal(_OTHER_FORMAT)
        else:
            yield from members(source, archive)


def _old_office(source: Source) -> Iterator[Found | Fault]:
    """Office's older container, which also holds any newer file that has a password. It lists its streams by name."""

    def has(stream: str) -> bool:
        return f"{stream}\0".encode("utf-16-le") in source.content

    if has("EncryptedPackage"):
        raise source.refusal(ENCRYPTED)
    if has("WordDocument") or not has("Workbook"):
        raise source.refusal(_OTHER_FORMAT)
    yield from rows.read_sheets(source)

"""A table for each type of event, with tables of entities, relations and evidence: as a workbook, or as CSV files."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, groupby, islice
from typing import Any, BinaryIO, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from obie.annotations import HAPPENED
from obie.exports.body import Body
from obie.exports.characters import distinct_name, legible
from obie.exports.claims import CLASS, Node, claims_in
from obie.exports.incidents import NUMERIC, amount_part, place_part, role_parts
from obie.exports.ledger import Entry, Fact, Ledger, ledger_of
from obie.exports.table import write_rows
from obie.exports.targets import Create
from obie.ontology import Ontology, Property

ROW_LIMIT, CELL_LIMIT = 1_048_576, 32_767  # Excel's
_LISTED = 20  # documents in one cell. The evidence has all.
_SUPPORT = ("confidence", "documents", "found in", "sentence")
_EVIDENCE = (
    *("id", "name", "term", "object", "realis", "superseded", "entailed", "fact", "document", "document date", "page"),
    *("text", "start", "end", "sentence", "said by", "confidence", "origin"),
)
_OWN_NAMES = ("entities", "relations", "evidence", "documents")

Cells = Sequence[object]


class Worksheet(NamedTuple):
    name: str
    header: Sequence[str]
    rows: Iterator[Cells]


def write_tables(body: Body, create: Create) -> None:
    taken: set[str] = set()
    for name, header, rows in _sheets(body):
        with create(f"{distinct_name(name, taken, 60)}.csv") as file:
            write_rows(chain([header], rows), file)


def write_xlsx(body: Body, file: BinaryIO) -> None:
    from openpyxl import Workbook
    from openpyxl.writer.excel import ExcelWriter

    book, taken = Workbook(write_only=True), set[str]()
    for name, header, rows in _sheets(body):
        first = list(islice(rows, 1))
        while True:  # A table that is too long for one sheet goes on in the next.
            with closing(book.create_sheet(distinct_name(name, taken, 31))) as sheet:
                _fill(sheet, header, chain(first, islice(rows, ROW_LIMIT - 2)))
            if not (first := list(islice(rows, 1))):
                break
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:  # `book.save` would leave it open after an error.
        ExcelWriter(book, archive).write_data()


def _fill(sheet: Any, header: Sequence[str], rows: Iterator[Cells]) -> None:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font, PatternFill
    from openpyxl.utils import get_column_letter

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return value
        text = legible(value[:CELL_LIMIT])
        if not text.startswith(("=", "#")):
            return text or None
        # Left to itself, openpyxl makes these a formula or an error.
        kept = WriteOnlyCell(sheet, text)
        kept.data_type, kept.quotePrefix = "s", True
        return kept

    sample, titles = list(islice(rows, 100)), [WriteOnlyCell(sheet, legible(title)) for title in header]
    for at, title in enumerate(titles):
        title.data_type, title.font, title.fill = "s", Font(bold=True), PatternFill("solid", fgColor="E8ECF1")
        widest = max((len(str(row[at] or "")) for row in sample), default=0)
        sheet.column_dimensions[get_column_letter(at + 1)].width = max(min(widest + 1, 50), len(header[at]) + 4)
    sheet.freeze_panes = "A2"
    sheet.append(titles)
    length = 1
    for row in chain(sample, rows):
        sheet.append(list(map(cell, row)))
        length += 1
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(header))}{length}"


def _sheets(body: Body) -> Iterator[Worksheet]:
    """Each must be read to its end before the next is asked for."""
    ontology = body.ontology
    with ledger_of(claims_in(body)) as ledger:
        # What was denied, planned or only alluded to stands apart, so that a table's rows count what happened.
        for counts, ending in ((True, ""), (False, " (other)")):
            events = (e for e in ledger.entries("incident", "event") if _counts(e.node, ontology) == counts)
            for type_, entries in groupby(events, lambda entry: entry.node.type or ""):
                name = f"{type_} events" if type_.casefold() in _OWN_NAMES else type_
                yield _events(name[: 31 - len(ending)] + ending, ontology.roles(type_), entries, ontology)
        place = ("country", "latitude", "longitude")
        entities = (entry for entry in ledger.entries("entity", commonest_first=True) if entry.node.type)
        yield Worksheet("entities", ("id", "name", "type", "realis", "link", *place, *_SUPPORT), map(_entity, entities))
        ends = ("subject", "relation", "object", "number", "unit", "realis", "subject id", "object id")
        yield Worksheet("relations", ("fact", *ends, *_SUPPORT), _relations(ledger))
        yield Worksheet("evidence", _EVIDENCE, _evidence(ledger))
        documents = ((entry.node.name, entry.node.date) for entry in ledger.entries("document"))
        yield Worksheet("documents", ("document", "date"), documents)


def _counts(node: Node, ontology: Ontology) -> bool:
    """General events make no incidents."""
    return node.realis in HAPPENED and (node.kind == "incident" or ontology.is_read_by_form(node.type or ""))


def _events(name: str, roles: dict[str, Property], entries: Iterable[Entry], ontology: Ontology) -> Worksheet:
    columns = [(role, part) for role in roles.values() for part in role_parts(role, ontology)]
    titles = [f"{role.name} {part}".strip() for role, part in columns]
    before, after = ("id", "summary", "date", "first reported"), ("realis", "sources", *_SUPPORT)

    def unlike_roles(own: Sequence[str]) -> list[str]:
        return [f"incident {title}" if title in titles else title for title in own]

    def cell(entry: Entry, role: Property, part: str) -> object:
        # Words that give no figure, such as "many", stand in its place.
        if role.datatype in NUMERIC and (part or entry.amount(role.name)):
            return amount_part(entry.amount(role.name), part)
        facts = entry.standing(role.name)
        if part:
            return place_part((fact.object.place for fact in facts if fact.object), part)
        return "; ".join(dict.fromkeys(fact.text for fact in facts))

    def row(entry: Entry) -> Cells:
        node, slots = entry.node, (cell(entry, *column) for column in columns)
        dates = node.date, entry.first_reported and entry.first_reported[:10]
        return node.id, node.action or node.name, *dates, *slots, node.realis, node.sources or 1, *_support(entry)

    return Worksheet(name, (*unlike_roles(before), *titles, *unlike_roles(after)), map(row, entries))


def _entity(entry: Entry) -> Cells:
    node, place = entry.node, entry.node.place
    where = (place_part([place], part) for part in ("country", "latitude", "longitude"))
    return node.id, node.name, node.type, node.realis, node.link or (place and place.iri), *where, *_support(entry)


def _relations(ledger: Ledger) -> Iterator[Cells]:
    for entry in ledger.entries("entity"):
        for fact in entry.facts:
            amount = fact.value if isinstance(fact.value, dict) else {}
            said = entry.node.name, fact.term, fact.text, amount.get("number"), amount.get("unit"), fact.realis
            yield fact.id, *said, entry.node.id, fact.object and fact.object.id, *_support(fact)


def _evidence(ledger: Ledger) -> Iterator[Cells]:
    for entry in ledger.entries("incident", "event", "entity"):
        for fact in (*entry.classes, *entry.facts):
            said = entry.node.id, entry.node.name, fact.term, None if fact.kind == CLASS else fact.text, fact.realis
            for s in fact.sources:
                flags = ("yes" if flag else None for flag in (fact.superseded, s.entailed))
                where = s.document.name, s.document.date, s.page, s.text, s.start, s.end, s.sentence
                yield *said, *flags, fact.id, *where, s.speaker, s.confidence, s.origin


def _support(of: Entry | Fact) -> Cells:
    best, documents = of.best, of.documents
    listed = "; ".join(documents[:_LISTED] + ["…"] * (len(documents) > _LISTED))
    return best and best.confidence, len(documents), listed, best and " ".join(best.sentence.split())

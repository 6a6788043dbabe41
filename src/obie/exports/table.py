"""Facts as rows, and those as CSV."""

from __future__ import annotations

import codecs
import csv
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import BinaryIO

from obie.annotations import Annotations, Argument, Event, Filler, Mention, Relation, Span, Template, Time
from obie.ontology import Ontology

COLUMNS = (
    "document",
    "date",
    "kind",
    "id",
    "type",
    "subject",
    "role",
    "text",
    "start",
    "end",
    "realis",
    "confidence",
    "sentence",
    "origin",
    "page",
    "entity",
    "value",
    "unit",
    "link",
    "source",
)
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠")


@dataclass(frozen=True, slots=True)
class Row:
    kind: str  # mention, relation, event, argument, incident, filler or time
    id: str  # An event and its arguments share one, as do an incident and its fillers, and an entity's mentions.
    type: str
    fact: Mention | Relation | Event | Argument | Template | Filler | Time
    span: Span | None = None
    realis: str = "actual"
    role: str = ""
    subject: Mention | None = None  # of a relation
    mention: Mention | None = None  # that the span is of


def fact_rows(found: Annotations) -> Iterator[Row]:
    for number, template in enumerate(found.templates, 1):
        yield Row("incident", f"i{number}", template.type, template, None, template.realis)
        yield from (
            Row("filler", f"i{number}", template.type, f, f.span, template.realis, f.role) for f in template.fillers
        )
    for number, event in enumerate(found.events, 1):
        yield Row("event", f"v{number}", event.type, event, event.trigger, event.realis)
        yield from (
            Row("argument", f"v{number}", event.type, a, a.filler.span, event.realis, a.role, mention=a.filler)
            for a in event.arguments
        )
    for number, r in enumerate(found.relations, 1):
        yield Row(
            "relation",
            f"r{number}",
            r.type,
            r,
            r.object.span,
            r.realis,
            subject=r.subject,
            mention=r.object,
        )
    for number, entity in enumerate(found.entities, 1):
        yield from (
            Row(
                "mention",
                f"e{number}",
                m.type or entity.type,
                m,
                m.span,
                "negated" if m.negated else "actual",
                mention=m,
            )
            for m in entity.mentions
            if entity.type
        )
    for number, time in enumerate(found.times, 1):
        yield Row("time", f"t{number}", time.type, time, time.span)


def write_csv(documents: Iterable[Annotations], ontology: Ontology, file: BinaryIO) -> None:
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file))  # Excel reads UTF-8 only after a byte order mark.
    writer.writerow(COLUMNS)
    for found in documents:
        page_at = found.document.page_finder()
        for row in fact_rows(found):
            where = (row.span.text, row.span.start, row.span.end) if row.span else ("", "", "")
            what = row.kind, row.id, row.type, shown(found, row.subject) if row.subject else "", row.role
            support = round(row.fact.confidence, 3), row.fact.evidence.sentence.text, row.fact.evidence.origin
            more = page_at(row.fact.evidence.sentence.start), *_meaning(found, row)
            writer.writerow(
                map(_inert, (found.document.id, found.document.date or "", *what, *where, row.realis, *support, *more))
            )


def shown(found: Annotations, mention: Mention) -> str:
    """Its own words or, for a pronoun or description, the name that they stand for."""
    return mention.span.text if mention.type else found.name_of(mention)


def _meaning(found: Annotations, row: Row) -> tuple[object, ...]:
    """The last five columns."""
    fact, entity = row.fact, row.mention and found.entity_of(row.mention)
    value = fact.value if isinstance(fact, Time) else row.mention and row.mention.value
    if isinstance(fact, Event):
        return "", fact.action or "", "", "", found.name_of(fact.source) if fact.source else ""
    number, unit = (value["number"], value.get("unit", "")) if isinstance(value, Mapping) else (value or "", "")
    link = entity and (entity.link or (entity.place and entity.place.iri))
    return entity.name if entity else "", number, unit, link or "", ""


def _inert(cell: object) -> object:
    """A spreadsheet would run such a cell as a formula."""
    return (
        f"'{cell}"
        if isinstance(cell, str) and (cell.startswith(_FORMULA_STARTS) or cell.lstrip().startswith(_FORMULA_STARTS))
        else cell
    )

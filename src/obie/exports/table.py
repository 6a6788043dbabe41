"""Facts as rows, and those as CSV."""

from __future__ import annotations

import codecs
import csv
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import chain
from typing import IO, BinaryIO

from obie.annotations import Annotations, Argument, Event, Filler, Mention, Relation, Span, Template, Time
from obie.exports.body import Body
from obie.records import fact_ids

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
    "bound",
    "link",
    "source",
    "entailed from",
    "identity",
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
            for m in (*entity.mentions, *entity.entailed)
            if entity.type
        )
    for number, time in enumerate(found.times, 1):
        yield Row("time", f"t{number}", time.type, time, time.span)


def write_csv(body: Body, file: BinaryIO) -> None:
    write_rows(chain([COLUMNS], (cells for found in body.documents for cells in fact_cells(found))), file)


def write_rows(rows: Iterable[Sequence[object]], file: IO[bytes]) -> None:
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file))  # Excel reads UTF-8 only after a byte order mark.
    writer.writerows(map(_inert, row) for row in rows)


def fact_cells(found: Annotations) -> Iterator[Sequence[object]]:
    page_at, ids = found.document.page_finder(), fact_ids(found)
    ids |= {mention: f"e{number}" for number, entity in enumerate(found.entities, 1) for mention in entity.mentions}
    document = {"document": found.document.id, "date": found.document.date}
    for row in fact_rows(found):
        fact, evidence = row.fact, row.fact.evidence
        cells = {**document, "kind": row.kind, "id": row.id, "type": row.type, "role": row.role, "realis": row.realis}
        if row.subject:  # A pronoun or a description gives way to the name that it stands for.
            cells["subject"] = row.subject.span.text if row.subject.type else found.name_of(row.subject)
        premises = " ".join(ids[premise] for premise in getattr(fact, "premises", ()))
        support = {
            "confidence": round(fact.confidence, 3),
            "sentence": evidence.sentence.text,
            "origin": evidence.origin,
        }
        more = {"page": page_at(evidence.sentence.start), "entailed from": premises, **_meaning(found, row)}
        yield list(map({**cells, **(asdict(row.span) if row.span else {}), **support, **more}.get, COLUMNS))
    for contradiction in found.contradictions:
        said = {
            "kind": "contradiction",
            "id": " ".join(map(ids.__getitem__, contradiction.facts)),
            "text": contradiction.reason,
        }
        yield list(map({**document, **said}.get, COLUMNS))


def _meaning(found: Annotations, row: Row) -> Mapping[str, object]:
    fact = row.fact
    if isinstance(fact, Event):
        return {"value": fact.action, "source": fact.source and found.name_of(fact.source)}
    if isinstance(fact, Template):
        return {"text": fact.summary, "value": fact.date, "identity": fact.identity}
    entity = found.entity_at(row.span) if row.span else None
    value = fact.value if isinstance(fact, (Time, Filler)) else row.mention and row.mention.value
    typed = {**value, "value": value["number"]} if isinstance(value, Mapping) else {"value": value}
    return {
        **typed,
        "entity": entity and entity.name,
        "identity": entity and entity.identity,
        "link": entity and (entity.link or (entity.place and entity.place.iri)),
    }


def _inert(cell: object) -> object:
    """A spreadsheet would run such a cell as a formula."""
    return (
        f"'{cell}"
        if isinstance(cell, str) and (cell.startswith(_FORMULA_STARTS) or cell.lstrip().startswith(_FORMULA_STARTS))
        else cell
    )

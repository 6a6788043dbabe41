"""A table with one row for each incident and one column for each role, to sort and to total."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import BinaryIO

from obie.annotations import Filler, Place
from obie.exports.body import Body
from obie.exports.table import write_rows
from obie.ontology import Ontology, Property

_NUMERIC = ("integer", "number", "money", "percentage")


def write_incidents(body: Body, file: BinaryIO) -> None:
    ontology = body.ontology
    events = [event for event in ontology.events if not ontology.is_read_by_form(event)]
    roles = sorted({name: role for event in events for name, role in ontology.roles(event).items()}.items())
    columns = [(name, role, part) for name, role in roles for part in _parts(role, ontology)]

    def rows() -> Iterator[Sequence[object]]:
        yield (
            "document",
            "id",
            "type",
            "incident date",
            "summary",
            "confidence",
            *(f"{name} {part}".strip() for name, _, part in columns),
        )
        for found in body.documents:
            for number, t in enumerate(found.templates, 1):
                cells = (_cell([f for f in t.fillers if f.role == name], role, part) for name, role, part in columns)
                yield found.document.id, f"i{number}", t.type, t.date, t.summary, round(t.confidence, 3), *cells

    write_rows(rows(), file)


def _parts(role: Property, ontology: Ontology) -> tuple[str, ...]:
    if role.datatype in _NUMERIC:
        return ("", "bound") if role.datatype == "integer" else ("", "unit", "bound")
    is_place = role.range and all(map(ontology.is_place, role.range))
    return ("", "country", "latitude", "longitude") if is_place else ("",)


def _cell(fillers: Sequence[Filler], role: Property, part: str) -> object:
    """Of several figures, the last that the document gives. The JSON and the table of facts have them all."""
    ordered = sorted(fillers, key=lambda filler: filler.span)
    if role.datatype in _NUMERIC:
        amount = next((filler.value for filler in reversed(ordered) if isinstance(filler.value, Mapping)), {})
        return "at least" if part == "bound" and "upper" in amount else amount.get(part or "number")
    if part:
        places = (filler.place for filler in ordered if filler.place)
        return getattr(min(places, key=lambda place: place.kind != "town", default=Place("", None)), part)
    return "; ".join(filler.value if isinstance(filler.value, str) else filler.names[0] for filler in ordered)

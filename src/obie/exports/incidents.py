"""A table with one row for each document's report of an incident, and one column for each role."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import BinaryIO

from obie.annotations import Filler, Place
from obie.exports.body import Body
from obie.exports.table import write_rows
from obie.ontology import Ontology, Property

NUMERIC = ("integer", "number", "money", "percentage")


def write_incidents(body: Body, file: BinaryIO) -> None:
    ontology = body.ontology
    events = [event for event in ontology.events if not ontology.is_read_by_form(event)]
    roles = sorted({name: role for event in events for name, role in ontology.roles(event).items()}.items())
    columns = [(name, role, part) for name, role in roles for part in role_parts(role, ontology)]

    def rows() -> Iterator[Sequence[object]]:
        titles = (f"{name} {part}".strip() for name, _, part in columns)
        yield "document", "id", "type", "incident date", "summary", "confidence", *titles, "incident identity"
        for found in body.documents:
            for number, t in enumerate(found.templates, 1):
                cells = (_cell([f for f in t.fillers if f.role == name], role, part) for name, role, part in columns)
                own = f"i{number}", t.type, t.date, t.summary, round(t.confidence, 3)
                yield found.document.id, *own, *cells, t.identity

    write_rows(rows(), file)


def role_parts(role: Property, ontology: Ontology) -> tuple[str, ...]:
    """What each of a role's columns adds to its name."""
    if role.datatype in NUMERIC:
        return ("", "bound") if role.datatype == "integer" else ("", "unit", "bound")
    is_place = role.range and all(map(ontology.is_place, role.range))
    return ("", "country", "latitude", "longitude") if is_place else ("",)


def amount_part(amount: Mapping[str, object], part: str) -> object:
    return "at least" if part == "bound" and "upper" in amount else amount.get(part or "number")


def place_part(places: Iterable[Place | None], part: str) -> object:
    """That of the first town, or else of the first place."""
    return getattr(min(filter(None, places), key=lambda place: place.kind != "town", default=Place("", None)), part)


def _cell(fillers: Sequence[Filler], role: Property, part: str) -> object:
    """Of several figures, the last that the document gives. The JSON and the table of facts have them all."""
    ordered = sorted(fillers, key=lambda filler: filler.span)
    if role.datatype in NUMERIC:
        return amount_part(next((f.value for f in reversed(ordered) if isinstance(f.value, Mapping)), {}), part)
    if part:
        return place_part((filler.place for filler in ordered), part)
    return "; ".join(filler.value if isinstance(filler.value, str) else filler.names[0] for filler in ordered)

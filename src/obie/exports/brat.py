"""brat's standoff format: for each document a text and its annotations, and the configuration that brat needs."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from obie.documents.labelled.marks import REALIS, SAME, TIMES, UNTYPED, Marked, plain_name
from obie.exports.body import Body
from obie.exports.characters import distinct_name
from obie.exports.marks import marked, offered
from obie.exports.targets import Create
from obie.ontology import Ontology


def write_brat(body: Body, create: Create) -> None:
    taken, used = set[str](), set[str]()

    def write(name: str, text: str) -> None:
        with create(name) as file:
            file.write(text.encode())

    for found in body.documents:
        document, name = marked(found, body.ontology), distinct_name(found.document.id.removesuffix(".txt"), taken, 60)
        used |= document.labels
        write(f"{name}.txt", document.text)
        write(f"{name}.ann", "".join(f"{line}\n" for line in _lines(document, body.ontology)))
    write("annotation.conf", "".join(f"{line}\n" for line in _configuration(body.ontology, used)))


def _lines(document: Marked, ontology: Ontology) -> Iterator[str]:
    events = {mark.id for mark in document.marks if mark.label in ontology.classes and ontology.is_event(mark.label)}
    ids = {mark.id: f"{'E' if mark.id in events else 'T'}{number}" for number, mark in enumerate(document.marks, 1)}
    roles, counts = defaultdict[str, str](str), Counter[tuple[str, str]]()
    relations = []
    for arrow in document.arrows:
        if arrow.source in events and arrow.label != SAME:
            counts[key := (arrow.source, arrow.label)] += 1
            roles[arrow.source] += (
                f" {plain_name(arrow.label)}{counts[key] if counts[key] > 1 else ''}:{ids[arrow.target]}"
            )
        else:
            relations.append(f"{plain_name(arrow.label)} Arg1:{ids[arrow.source]} Arg2:{ids[arrow.target]}")
    for number, mark in enumerate(document.marks, 1):
        label, pieces = plain_name(mark.label), list(_pieces(document.text, mark.start, mark.end))
        offsets = ";".join(f"{start} {end}" for start, end in pieces)
        yield f"T{number}\t{label} {offsets}\t{' '.join(document.text[start:end] for start, end in pieces)}"
        if mark.id in events:
            yield f"E{number}\t{label}:T{number}{roles[mark.id]}"
        if mark.realis not in (None, "actual"):
            yield f"A{number}\t" + (f"Realis E{number} {mark.realis}" if mark.id in events else f"Negation T{number}")
    yield from (f"R{number}\t{relation}" for number, relation in enumerate(relations, 1))


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """No piece of a span may hold a line break."""
    for line in text[start:end].splitlines(keepends=True):
        if line.strip():
            yield start + len(line) - len(line.lstrip()), start + len(line.rstrip())
        start += len(line)


def _configuration(ontology: Ontology, used: set[str]) -> Iterator[str]:
    things = offered((name for name in ontology.classes if not ontology.is_event(name)), used)
    yield from ("[entities]", *dict.fromkeys(map(plain_name, (*things, *TIMES, UNTYPED))))
    yield "\n[relations]"
    yield from (f"{plain_name(name)}\tArg1:<ANY>, Arg2:<ANY>" for name in (*offered(ontology.relations, used), SAME))
    yield "<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>"
    yield "\n[events]"
    for event in offered(ontology.events, used):
        roles = ", ".join(f"{plain_name(role)}*:<ANY>" for role in ontology.roles(event))
        yield f"{plain_name(event)}\t{roles}".strip()
    yield from ("\n[attributes]", f"Realis\tArg:<EVENT>, Value:{'|'.join(REALIS)}", "Negation\tArg:<ENTITY>")

"""Each document's text and annotations as XML: standoff, with offsets, or inline, with tags around the words."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, BinaryIO

from lxml import etree

from obie.documents.trees import Element
from obie.exports.body import Body
from obie.exports.characters import legible
from obie.records import Record, to_record

_DEEPEST = 100  # Parsers refuse much more.


def write_standoff(body: Body, file: BinaryIO) -> None:
    _write((_document(to_record(found)) for found in body.documents), file)


def write_inline(body: Body, file: BinaryIO) -> None:
    _write((_inlined(_document(to_record(found))) for found in body.documents), file)


def _write(documents: Iterator[Element], file: BinaryIO) -> None:
    file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<documents>\n')
    for document in documents:
        document.text = document.tail = "\n"
        for child in document:
            child.tail = "\n"
        file.write(etree.tostring(document, encoding="utf-8"))
    file.write(b"</documents>\n")


def _document(record: Record) -> Element:
    document = etree.Element("document", _attributes({key: record.get(key) for key in ("id", "date", "domains")}))

    def add(tag: str, item: Record, parent: Element = document, *, omit: tuple[str, ...] = ()) -> Element:
        return etree.SubElement(parent, tag, _attributes({k: value for k, value in item.items() if k not in omit}))

    etree.SubElement(document, "text").text = legible(record["text"])
    for zone in record.get("zones", ()):
        add("zone", zone)
    for mention in record["mentions"]:
        add("mention", mention)
    for number, time in enumerate(record["times"], 1):
        add("time", {"id": f"t{number}", **time})
    for event in record["events"]:
        add("event", {**event, **event["trigger"]}, omit=("trigger", "arguments"))
        for argument in event["arguments"]:
            add("argument", {"event": event["id"], **argument})
    for entity in record["entities"]:
        element = add("entity", entity, omit=("entailed",))
        for mention in entity.get("entailed", ()):
            add("class", mention, element)
    for relation in record["relations"]:
        add("relation", relation)
    for number, template in enumerate(record["templates"], 1):
        incident = add("incident", {"id": f"i{number}", **template}, omit=("slots", "fillers", "triggers"))
        for trigger in template.get("triggers", ()):
            add("trigger", trigger, incident)
        for filler in template["fillers"]:
            element = add("filler", filler, incident, omit=("names",))
            for name in filler["names"]:
                etree.SubElement(element, "name").text = legible(name)
    for contradiction in record.get("contradictions", ()):
        add("contradiction", contradiction)
    return document


def _attributes(item: Mapping[str, Any], prefix: str = "") -> dict[str, str]:
    """{"evidence": {"start": 0}} gives evidence-start="0"."""
    found: dict[str, str] = {}
    for key, value in item.items():
        if isinstance(value, Mapping):
            found |= _attributes(value, f"{prefix}{key}-")
        elif value is not None:
            text = " ".join(value) if isinstance(value, list) else "true" if value is True else str(value)
            found[prefix + key] = legible(text)
    return found


def _inlined(document: Element) -> Element:
    """Moves the spans into the text. One that crosses another's end cannot nest, and keeps its offsets."""
    text, at = document[0].text or "", 0
    document[0].text = None
    unclosed = [(document[0], len(text))]

    def advance(end: int) -> None:
        nonlocal at
        parent = unclosed[-1][0]
        if (last := next(parent.iterchildren(reversed=True), None)) is None:
            parent.text = (parent.text or "") + text[at:end]
        else:
            last.tail = (last.tail or "") + text[at:end]
        at = end

    def close_until(start: int) -> None:
        while unclosed and unclosed[-1][1] <= start:
            advance(unclosed[-1][1])
            unclosed.pop()

    spans = [
        (int(e.attrib["start"]), int(e.attrib["end"]), e) for e in document.iterchildren("mention", "event", "time")
    ]
    for start, end, element in sorted(spans, key=lambda span: (span[0], -span[1])):
        close_until(start)
        if unclosed and end <= unclosed[-1][1] and len(unclosed) < _DEEPEST:
            advance(start)
            for key in ("start", "end", "text"):
                del element.attrib[key]
            unclosed[-1][0].append(element)
            unclosed.append((element, end))
    close_until(len(text))
    return document

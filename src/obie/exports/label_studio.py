"""Tasks for Label Studio with the annotations as predictions, and the labelling interface that shows them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, BinaryIO

from lxml import etree

from obie.documents.labelled.marks import REALIS, SAME, TIMES, UNTYPED, Marked
from obie.exports.body import Body
from obie.exports.lines import json_line
from obie.exports.marks import marked, offered


def write_tasks(body: Body, file: BinaryIO) -> None:
    file.write(b"[\n")
    for number, found in enumerate(body.documents):
        document = marked(found, body.ontology)
        data = {"text": document.text, "document": document.id, **({"date": document.date} if document.date else {})}
        task = {"data": data, "predictions": [{"model_version": "obie", "result": list(_result(document))}]}
        file.write(b"," * bool(number) + json_line(task))
    file.write(b"]\n")


def _result(document: Marked) -> Iterator[dict[str, Any]]:
    for mark in document.marks:
        span = {"start": mark.start, "end": mark.end, "text": document.text[mark.start : mark.end]}
        region = {"id": mark.id, "to_name": "text", "score": mark.confidence}
        yield {**region, "from_name": "label", "type": "labels", "value": {**span, "labels": [mark.label]}}
        if mark.realis:
            yield {**region, "from_name": "realis", "type": "choices", "value": {**span, "choices": [mark.realis]}}
    for arrow in document.arrows:
        ends = {"from_id": arrow.source, "to_id": arrow.target}
        yield {"type": "relation", **ends, "direction": "right", "labels": [arrow.label]}


def write_config(body: Body, file: BinaryIO) -> None:
    ontology, used = body.ontology, set[str]()
    for document in (marked(found, ontology) for found in body.documents):
        used |= document.labels
    view = etree.Element("View")

    def control(tag: str, attributes: dict[str, str], values: tuple[str, ...]) -> None:
        parent = etree.SubElement(view, f"{tag}s", attributes)
        for value in dict.fromkeys(values):
            etree.SubElement(parent, tag, value=value)

    control("Relation", {}, (*offered(ontology.properties, used), SAME))
    control("Label", {"name": "label", "toName": "text"}, (*offered(ontology.classes, used), *TIMES, UNTYPED))
    etree.SubElement(view, "Style").text = ".htx-text { white-space: pre-wrap; }"
    etree.SubElement(view, "Text", name="text", value="$text")
    control("Choice", {"name": "realis", "toName": "text", "perRegion": "true", "showInline": "true"}, REALIS)
    file.write(etree.tostring(view, encoding="utf-8", pretty_print=True))

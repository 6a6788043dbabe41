"""The tasks that Label Studio and Prodigy export as JSON."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from obie.documents.labelled.marks import REALIS, UNTYPED, Arrow, Mark, Marked
from obie.documents.sources import short_digest
from obie.faults import Fault, ObieError

Task = dict[str, Any]
Tasks = Sequence[tuple[str, Task]]
"""Each with its place."""
_RESULTS = ("annotations", "completions", "predictions")
_OF_PRODIGY = ("spans", "_input_hash")
_OWN_LAYERS = ("mentions", "events", "templates", "role_fillers", "times")
TELLING_KEYS = (*_RESULTS, *_OF_PRODIGY, "annotation_id")
_MISSHAPEN = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
_ONE_BY_ONE = ("ner", "spans")  # Prodigy's interfaces that ask yes or no of one span


def is_label_studio(task: Task) -> bool:
    is_full = isinstance(task.get("data"), dict) and not task.keys().isdisjoint(_RESULTS)
    return is_full or {"annotation_id", "annotator"} <= task.keys()


def is_prodigy(task: Task) -> bool:
    return "text" in task and task.keys().isdisjoint(_OWN_LAYERS) and not task.keys().isdisjoint(_OF_PRODIGY)


def read_label_studio(tasks: Tasks) -> Iterator[Marked | Fault]:
    """Of several annotations of one text, the ground truth counts, or else the latest."""
    chosen: dict[str, tuple[tuple[bool, str], Marked]] = {}
    for place, task in tasks:
        try:
            # A file that was made to be imported has only predictions. In an export they are nobody's labels.
            annotations: list[Task] = next((task[key] for key in _RESULTS if key in task), [])
            for annotation in annotations if "data" in task else [_in_full(task)]:
                if not annotation.get("was_cancelled") and not annotation.get("skipped"):
                    marked = _annotated(task.get("data", task), annotation["result"], place)
                    rank = bool(annotation.get("ground_truth")), str(annotation.get("updated_at") or "")
                    if marked.id not in chosen or rank >= chosen[marked.id][0]:
                        chosen[marked.id] = rank, marked
        except ObieError as error:
            yield Fault(place, str(error))
        except _MISSHAPEN as error:
            yield Fault(place, _described(error, "Label Studio"))
    yield from (marked for _, marked in chosen.values())


def read_prodigy(tasks: Tasks) -> Iterator[Marked | Fault]:
    """Only accepted tasks count. The latest answer about a whole text holds; those about single spans add up."""
    chosen: dict[str, Marked] = {}
    for place, task in tasks:
        try:
            if task.get("answer", "accept") == "accept":
                marked = _answered(task, place)
                if marked.is_partial and (earlier := chosen.get(marked.id)):
                    marked = replace(earlier, marks=list({m.id: m for m in (*earlier.marks, *marked.marks)}.values()))
                chosen[marked.id] = marked
        except _MISSHAPEN as error:
            yield Fault(place, _described(error, "Prodigy"))
    yield from chosen.values()


def _described(error: Exception, tool: str) -> str:
    cause = f'"{error.args[0]}" is missing' if isinstance(error, KeyError) else "a text or an offset is of another type"
    return f"Is not a task with labelled text, as {tool} exports it: {cause}."


def _unmarked(text: str, about: Task, place: str) -> Marked:
    """A tool's own numbers and file names change from one export to the next, so a task is known by its text."""
    id_ = about.get("document")
    own = id_ if isinstance(id_, str) and id_ != text and "\n" not in id_ and len(id_) < 500 else ""
    date = about.get("date") if own else None
    return Marked(text, place, own or f"text-{short_digest(text.encode(errors='replace'))}", date)


def _in_full(task: Task) -> Task:
    """An annotation from a record of the JSON-MIN export, which has no relations."""
    spans = (span for value in task.values() if isinstance(value, list) for span in value if isinstance(span, dict))
    result = [{"value": span} for span in spans]
    return {"result": result, "updated_at": task.get("updated_at"), "skipped": task["annotation_id"] is None}


def _annotated(data: Task, result: list[Task], place: str) -> Marked:
    regions = [item for item in result if "labels" in item.get("value", ())]
    if any(key.endswith("labels") and key != "labels" for item in result for key in item.get("value", ())):
        raise ObieError("Its labels are not on plain text. Only those of a <Text> tag can be read.")
    texts = {key: value for key, value in data.items() if isinstance(value, str)}
    if not texts:
        raise KeyError("text")
    quotes = [_quote(region["value"]) or "" for region in regions]
    # The name of the field is in the labelling configuration, which an export does not hold.
    key = max(texts, key=lambda key: (sum(quote in texts[key] for quote in quotes), key == "text", len(texts[key])))
    if texts[key].startswith(("/data/", "http://", "https://", "s3://", "gs://")) and len(texts[key].split()) == 1:
        raise ObieError("Holds its text's address, and not the text. Put the text in its place.")
    marked = _unmarked(texts[key], data, place)
    choices = (
        (item.get("id"), choice.lower()) for item in result for choice in item.get("value", {}).get("choices", ())
    )
    realis = {id_: choice for id_, choice in choices if id_ and choice in REALIS}
    for number, region in enumerate(regions):
        id_, value = str(region.get("id", number)), region["value"]
        for at, label in enumerate(value["labels"] or [UNTYPED]):
            span = int(value["start"]), int(value["end"]), str(label), _quote(value)
            marked.marks.append(Mark(f"{id_} {at}" if at else id_, *span, realis.get(id_)))
    for item in (item for item in result if "from_id" in item):
        ends = str(item["from_id"]), str(item["to_id"])
        if not item.get("labels"):
            raise ObieError("A relation has no label. Give it one in Label Studio's panel of relations.")
        pairs = {"left": [ends[::-1]], "bi": [ends, ends[::-1]]}.get(item.get("direction", ""), [ends])
        marked.arrows += (Arrow(str(label), *pair) for label in item["labels"] for pair in pairs)
    return marked


def _quote(value: Task) -> str | None:
    """Label Studio writes a line break there as a backslash and an n."""
    quote = value.get("text")
    return None if not isinstance(quote, str) or "\\n" in quote else quote


def _answered(task: Task, place: str) -> Marked:
    marked = _unmarked(task["text"], {"document": task.get("id"), **(task.get("meta") or {})}, place)
    marked.is_partial = task.get("_view_id") in _ONE_BY_ONE
    marks: dict[str, Mark] = {}

    def marked_at(span: Task) -> str:
        at = int(span["start"]), int(span["end"]), str(span.get("label") or UNTYPED)
        return marks.setdefault(str(at), Mark(str(at), *at, span.get("text"), span.get("realis"))).id

    for span in task.get("spans") or ():
        if span.get("answer", "accept") == "accept":
            marked_at(span)
    for relation in task.get("relations") or ():
        ends = marked_at(relation["head_span"]), marked_at(relation["child_span"])
        marked.arrows.append(Arrow(str(relation["label"]), *ends))
    marked.marks = list(marks.values())
    return marked

"""brat's standoff format: a text in NAME.txt, and its labels in NAME.ann."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import pairwise

from obie.documents.labelled.marks import REALIS, SAME, Arrow, Mark, Marked
from obie.faults import Fault, ObieError
from obie.textfiles import lines_of

_PAIR, _PIECE = r"(?>\S+:\S+)", r"\d{1,12} \d{1,12}"
_LINES = {
    "T": rf"(\S++)\s++({_PIECE}(?:;{_PIECE})*+)(?:\s(.*))?",
    "E": rf"(?>(\S+):(\S+))((?:\s++{_PAIR})*+)\s*",
    "R": rf"(\S++)\s++({_PAIR})\s++({_PAIR})\s*",
    "*": r"(\S++)((?:\s++\S++)++)\s*",
    **dict.fromkeys("AM", r"(\S++)\s++(\S++)(.*)"),
    **dict.fromkeys("N#", r".*"),  # references and notes
}
_FLAGS = {"negation": "negated", "negated": "negated", "speculation": "hypothetical"}


def read_brat(text: str, annotations: str, place: str) -> Marked:
    marked, faults = Marked(text, place), []
    spans: dict[str, Mark] = {}
    events: list[tuple[str, str, str, str]] = []
    realis: dict[str, str] = {}
    ids: set[str] = set()
    for number, line in enumerate(lines_of(annotations), 1):
        if not line.strip():
            continue
        id_, rest = [*line.split(None, 1), ""][:2]
        if id_[0] not in _LINES or not (match := re.fullmatch(_LINES[id_[0]], rest)):
            faults.append(Fault(f"{place}:{number}", 'Is not a line of brat, such as "T1<tab>Person 0 6<tab>Rebels".'))
            continue
        if id_[0] in "TE" and id_ in ids:
            faults.append(Fault(f"{place}:{number}", f"An earlier line has the id {id_}. Give each its own."))
        ids.add(id_)
        match id_[0]:
            case "T":
                spans[id_] = _mark(id_, text, *match.groups())
            case "E":
                events.append((id_, match[1], match[2], f"{place}:{number}"))
                roles = (argument.rsplit(":", 1) for argument in match[3].split())
                marked.arrows += (Arrow(role, id_, filler) for role, filler in roles)
            case "R":
                ends = sorted(match.groups()[1:], key=lambda end: end.lower().startswith("arg2:"))
                marked.arrows.append(Arrow(match[1], *(end.rpartition(":")[2] for end in ends)))
            case "*":
                label = SAME if match[1].lower() == "equiv" else match[1]
                marked.arrows += (Arrow(label, *pair) for pair in pairwise(match[2].split()))
            case "A" | "M":
                value = match[3].strip().lower() if match[1].lower() == "realis" else _FLAGS.get(match[1].lower())
                realis |= {match[2]: value} if value and value in (*REALIS, "other") else {}
    # Events may share a trigger, so each has a mark of its own.
    for id_, label, trigger, where in events:
        if trigger in spans:
            marked.marks.append(replace(spans[trigger], id=id_, label=label, realis=realis.get(id_, "actual")))
        else:
            faults.append(Fault(where, f"No line gives the trigger {trigger}."))
    if faults:
        raise ObieError(*faults)
    owners = {trigger: id_ for id_, _, trigger, _ in reversed(events)}
    marked.marks += (replace(mark, realis=realis.get(id_)) for id_, mark in spans.items() if id_ not in owners)
    marked.arrows = [Arrow(a.label, *(owners.get(end, end) for end in (a.source, a.target))) for a in marked.arrows]
    return marked


def _mark(id_: str, text: str, label: str, offsets: str, quote: str | None) -> Mark:
    """A span in several pieces is taken from its first word to its last."""
    ends = sorted(map(int, re.findall(r"\d+", offsets)))
    has_gaps = any(text[start:end].strip() for start, end in zip(ends[1::2], ends[2::2], strict=False))
    return Mark(id_, ends[0], ends[-1], label, None if has_gaps else quote or None)

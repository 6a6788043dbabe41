"""A word and its tag on each line, as CoNLL has them, or a sentence of word|tag on each. Any of the IOB schemes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from obie.documents.labelled.marks import Mark, Marked
from obie.faults import Fault, ObieError
from obie.textfiles import lines_of

DOCUMENT_START = "-DOCSTART-"
_TAG = re.compile(r"[Oo]|([BIELSU])[-_](.+)", re.IGNORECASE)
_HEADINGS = ("tag", "tags", "label", "labels", "ner", "ner_tag", "ner_tags")
_SAMPLE = 200  # lines

_Row = tuple[int, list[str]]
"""A line's number and its columns."""


def looks_like_conll(text: str) -> bool:
    rows = [cells for sentence in _sentences(text[: _SAMPLE * 100]) for _, cells in sentence][:_SAMPLE]
    return 2 * sum(any(map(_TAG.fullmatch, cells[1:])) and len(cells) < 16 for cells in rows) > len(rows)


def read_conll(text: str, place: str) -> Iterator[Marked | Fault]:
    """Where the file does not divide its documents, each sentence is one."""
    sentences = list(_sentences(text))
    rows = [cells for sentence in sentences for _, cells in sentence if cells[0] != DOCUMENT_START]
    if not rows:
        raise ObieError(Fault(place, "Holds no words."))
    is_numbered = all(len(cells) > 2 and cells[0][:1].isdigit() for cells in rows)
    column, documents = _tag_column(rows), list[list[list[_Row]]]([[]])
    has_documents = any(sentence[0][1][0] == DOCUMENT_START for sentence in sentences[1:])
    for sentence in sentences:
        starts = sentence[0][1][0] == DOCUMENT_START
        if starts or not has_documents:
            documents.append([])
        if words := sentence[starts:]:
            documents[-1].append(words)
    for document in filter(None, documents):
        try:
            yield _marked(document, int(is_numbered), column, place)
        except ObieError as error:
            yield from error.faults


def _sentences(text: str) -> Iterator[list[_Row]]:
    lines = enumerate(lines_of(text), 1)
    for _, block in groupby(lines, lambda line: not line[1].strip()):
        rows: list[_Row] = []
        for number, line in block:
            cells = [cell.strip() for cell in line.strip().split("\t")] if "\t" in line.strip() else line.split()
            if not cells or (line.startswith("#") and not rows and not any(map(_TAG.fullmatch, cells[1:]))):
                continue
            if number == 1 and cells[-1].lower() in _HEADINGS:
                continue
            if all("|" in cell[1:] and _TAG.fullmatch(cell.rpartition("|")[2]) for cell in cells):
                yield [(number, [cell[0] + cell[1:].split("|")[0], cell.rpartition("|")[2]]) for cell in cells]
                continue
            if cells[0] == DOCUMENT_START and rows:
                yield rows
                rows = []
            rows.append((number, cells))
        if rows:
            yield rows


def _tag_column(rows: Sequence[list[str]]) -> int:
    """The last that holds tags, counted from the end: chunk tags come before those of names."""
    for column in range(-1, -max(map(len, rows[:_SAMPLE])), -1):
        if 2 * sum(len(cells) > -column and bool(_TAG.fullmatch(cells[column])) for cells in rows) > len(rows):
            return column
    return -1


def _marked(sentences: Sequence[Sequence[_Row]], word_column: int, tag_column: int, place: str) -> Marked:
    marked, pieces, end = Marked("", f"{place}:{sentences[0][0][0]}"), list[str](), 0
    for sentence in sentences:
        open_label = None
        for at, (number, cells) in enumerate(sentence):
            if len(cells) - word_column <= -tag_column:
                raise ObieError(Fault(f"{place}:{number}", 'Needs a word and its tag, as in "Leeds B-Place".'))
            before = " " if at else "\n\n" if pieces else ""
            pieces += before, cells[word_column]
            start, end = end + len(before), end + len(before) + len(cells[word_column])
            tag = _TAG.fullmatch(cells[tag_column])
            part, label = ((tag[1] or "O").upper(), tag[2]) if tag else ("I", cells[tag_column])
            if label and label == open_label and part in "IEL":
                marked.marks[-1] = replace(marked.marks[-1], end=end)
            elif label:
                marked.marks.append(Mark(str(start), start, end, label))
            open_label = label if part in "BI" else None
    marked.text = "".join(pieces)
    return marked

"""The formats that label tokens: CoNLL, spaCy's DocBin and Prodigy's tasks."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, BinaryIO

import numpy as np
import spacy
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, DocBin, Span

from obie.documents.labelled.conll import DOCUMENT_START
from obie.documents.labelled.docbin import CLUSTERS, OWN_KEY, SPANS, span_id
from obie.documents.labelled.marks import SAME, Mark, Marked, plain_name
from obie.exports.body import Body
from obie.exports.lines import json_line
from obie.exports.marks import marked, outermost


def write_conll(body: Body, file: BinaryIO) -> None:
    for document, doc in _tokenised(body):
        lines = [f"{DOCUMENT_START} -X- O O"]
        for sentence in doc.sents:
            tags = ((token, f"-{plain_name(token.ent_type_)}" * bool(token.ent_type)) for token in sentence)
            if rows := [f"{token.text} {token.ent_iob_}{label}" for token, label in tags if not token.is_space]:
                lines += "", *rows
        file.write("\n".join([*lines, "", ""]).encode() if document.text.strip() else b"")


def write_docbin(body: Body, file: BinaryIO) -> None:
    docs = DocBin(["ENT_IOB", "ENT_TYPE", "SENT_START"], store_user_data=True)
    for document, doc in _tokenised(body):
        marks = {mark.id: mark for mark in document.marks}
        ids = {id_: span_id(mark.start, mark.end, mark.label) for id_, mark in marks.items()}
        doc.spans[SPANS] = [_span(doc, mark) for mark in {ids[id_]: mark for id_, mark in marks.items()}.values()]
        clusters: dict[str, list[Span]] = {}  # by their last mention
        for arrow in (arrow for arrow in document.arrows if arrow.label == SAME):
            clusters[arrow.target] = clusters.pop(arrow.source, [_span(doc, marks[arrow.source])])
            clusters[arrow.target].append(_span(doc, marks[arrow.target]))
        for number, cluster in enumerate(clusters.values(), 1):
            doc.spans[f"{CLUSTERS}{number}"] = cluster
        doc.user_data[OWN_KEY] = {
            "id": document.id,
            "date": document.date,
            "arrows": [(a.label, ids[a.source], ids[a.target]) for a in document.arrows if a.label != SAME],
            "realis": {ids[mark.id]: mark.realis for mark in document.marks if mark.realis},
        }
        docs.add(doc)
    file.write(docs.to_bytes())


def write_prodigy(body: Body, file: BinaryIO) -> None:
    for document, doc in _tokenised(body):
        spans = {mark.id: _task_span(doc, mark) for mark in document.marks}
        ends = ((arrow.label, spans[arrow.source], spans[arrow.target]) for arrow in document.arrows)
        task = {
            "text": document.text,
            "meta": {"document": document.id, **({"date": document.date} if document.date else {})},
            "tokens": [
                {"text": t.text, "start": t.idx, "end": t.idx + len(t), "id": t.i, "ws": bool(t.whitespace_)}
                for t in doc
            ],
            "spans": sorted(spans.values(), key=lambda span: span["start"]),
            "relations": [
                {"head": h["token_end"], "child": c["token_end"], "head_span": h, "child_span": c, "label": label}
                for label, h, c in ends
            ],
        }
        file.write(json_line(task))


def _task_span(doc: Doc, mark: Mark) -> dict[str, Any]:
    span = _span(doc, mark)
    tokens = {"token_start": span.start, "token_end": span.end - 1}  # Prodigy names the last token itself.
    realis = {"realis": mark.realis} if mark.realis else {}
    return {"start": mark.start, "end": mark.end, "text": span.text, **tokens, "label": mark.label, **realis}


def _span(doc: Doc, mark: Mark) -> Span:
    span = doc.char_span(mark.start, mark.end, mark.label)
    assert span is not None  # Tokens are cut at every mark.
    return span


def _tokenised(body: Body) -> Iterator[tuple[Marked, Doc]]:
    """spaCy's English tokens, cut further wherever a mark starts or ends, with sentences and entities."""
    english, sentencizer = spacy.blank("en"), Sentencizer()
    for found in body.documents:
        document = marked(found, body.ontology)
        cuts = {offset for mark in document.marks for offset in (mark.start, mark.end)}
        words, spaces = [], []
        for token in english.tokenizer(document.text):
            end = token.idx + len(token)
            for start, stop in pairwise([token.idx, *(at for at in range(token.idx + 1, end) if at in cuts), end]):
                words.append(document.text[start:stop])
                spaces.append(stop == end and bool(token.whitespace_))
        doc = Doc(english.vocab, words, spaces)
        doc.set_ents([_span(doc, mark) for mark in outermost(document.marks)])
        # Set token by token, these would take quadratic time.
        starts = (
            token.ent_iob_ != "I" and (guess or words[token.i - 1].count("\n") > 1)
            for token, guess in zip(doc, sentencizer.predict([doc])[0], strict=True)
        )
        column: Any = np.array([1 if is_start else -1 for is_start in starts]).astype(np.uint64)
        yield document, doc.from_array(["SENT_START"], column)

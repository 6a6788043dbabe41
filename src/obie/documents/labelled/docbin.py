"""spaCy's DocBin: its entities and span groups, and the arrows that an export keeps in each Doc's user data."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from itertools import groupby, pairwise

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from obie.documents.labelled.marks import SAME, UNTYPED, Arrow, Mark, Marked
from obie.documents.sources import Source

SPANS, CLUSTERS, OWN_KEY = "sc", "coref_clusters_", "obie"


def span_id(start: int, end: int, label: str) -> str:
    return f"{start}-{end} {label}"


def read_docbin(source: Source) -> Iterator[Marked]:
    unpacking, packed = zlib.decompressobj(), source.content
    try:
        while chunk := unpacking.decompress(packed, 1 << 20):  # Measured first, so that a refusal takes no memory.
            source.spend(len(chunk))
            packed = unpacking.unconsumed_tail
        docs = DocBin(store_user_data=True).from_bytes(source.content)
    except (zlib.error, ValueError) as error:
        raise source.refusal("Is damaged, or is not a DocBin of spaCy's.") from error
    for number, doc in enumerate(docs.get_docs(Vocab()), 1):
        yield _marked(doc, f"{source.place}, item {number}")


def _marked(doc: Doc, place: str) -> Marked:
    own = doc.user_data.get(OWN_KEY, {})
    groups = {name: group for name, group in doc.spans.items() if not name.startswith(CLUSTERS)}
    # Other groups, such as a ruler's, count only where nothing else is labelled.
    spans = [*doc.ents, *groups.get(SPANS, ())] or [span for group in groups.values() for span in group]
    found = dict.fromkeys((span.start_char, span.end_char, span.label_ or UNTYPED) for span in spans)
    marked = Marked(doc.text, place, own.get("id", ""), own.get("date"))
    marked.marks = [Mark(span_id(*at), *at, realis=own.get("realis", {}).get(span_id(*at))) for at in found]
    ids = {mark.id for mark in marked.marks}  # A span may have been deleted since the export.
    marked.arrows = [Arrow(*arrow) for arrow in own.get("arrows", ()) if ids.issuperset(arrow[1:])]
    by_place = {(mark.start, mark.end): mark for mark in marked.marks}
    for cluster in (group for name, group in doc.spans.items() if name not in groups):
        places = [(span.start_char, span.end_char) for span in cluster]
        for at in (at for at in places if at not in by_place):
            by_place[at] = Mark(span_id(*at, UNTYPED), *at, UNTYPED)
            marked.marks.append(by_place[at])
        marked.arrows += (Arrow(SAME, by_place[one].id, by_place[other].id) for one, other in pairwise(places))
    if not groups and not doc.has_annotation("ENT_IOB", require_complete=True):
        runs = (list(run) for is_set, run in groupby(doc, lambda token: token.ent_iob != 0) if is_set)
        marked.looked_at = [(run[0].idx, run[-1].idx + len(run[-1])) for run in runs]
    return marked

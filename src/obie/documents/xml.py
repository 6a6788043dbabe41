"""XML of any vocabulary: one document, or one for each record of a feed or a collection."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from obie.annotations import Document
from obie.documents.dates import stated_date
from obie.documents.rows import DATE_NAMES, TEXT_NAMES, row_key
from obie.documents.sources import Found, Source
from obie.documents.trees import MARKS, Element, blocks_of, parse_xml, tag_of, text_of
from obie.documents.web import fragment_blocks
from obie.documents.zones import TITLE, Block, assemble

_TITLES = ("title", "headline", "hl1", "article-title", "articletitle")
_PARAGRAPHS = ("p", "para", "title", "head", "headline")
_APART = frozenset({*MARKS, *_PARAGRAPHS, "li", "item", "td", "th", "cell", "entry", "div", "note", "dateline"})
_RECORDS = ("doc", "document", "article", "item", "entry", "record", "post", "story", "row", "report", "pubmedarticle")
_DATES = (*(name.replace(" ", "") for name in DATE_NAMES), "pub-date", "issued")
_TEXTS = (*TEXT_NAMES, "encoded")  # RSS has its full text in content:encoded.


def read_xml(source: Source) -> Iterator[Found]:
    # An editor that saves in another encoding leaves the declaration as it was.
    root = parse_xml(source, source.text().lstrip().encode(), "utf-8")
    records = _records(root)
    for record in records:
        document = _document(source, record, is_record=True)
        key = next(filter(None, map(document.metadata.get, ("id", "docno", "guid"))), row_key(document.text))
        yield source.found(document, key or "empty", f"{source.place}:{record.sourceline}")
    if not records:
        yield source.found(_document(source, root, is_record=False))


def _records(root: Element) -> list[Element]:
    """Like elements at or just below the top, each with a text field, that hold nearly all of the file's prose."""
    for parent in (root, *root):
        alike = defaultdict(list)
        for child in parent:
            if tag_of(child) in _RECORDS or any(tag_of(field) in _TEXTS for field in child):
                alike[child.tag].append(child)
        records = max(alike.values(), key=len, default=[])
        if len(records) > 1 and tag_of(parent) not in MARKS:
            is_feed = tag_of(root) in ("rss", "feed")
            return records if is_feed or sum(len(text_of(r)) + 1 for r in records) > 0.9 * len(text_of(root)) else []
    return []


def _document(source: Source, root: Element, *, is_record: bool) -> Document:
    """Beside a text field, the other short fields are metadata."""
    metadata = {str(key).rpartition("}")[2].lower(): str(value) for key, value in root.items()} if is_record else {}
    has_text = any(tag_of(child) in _TEXTS for child in root)
    title = next((element for element in root.iter() if tag_of(element) in _TITLES), None)
    dated = (text_of(e) for child in root for e in (child, *child) if tag_of(e) in _DATES)
    date = stated_date(str(root.get("date", ""))) or stated_date(next(dated, None))
    for child in root:
        is_field = has_text and not len(child) and tag_of(child) not in (*_TEXTS, *_APART, *_TITLES)
        if is_field and len((text := text_of(child)).split()) < 8 and tag_of(child) not in metadata:
            metadata[tag_of(child)], child.text = text, None

    @cache
    def is_mixed(parent: Element) -> bool:
        texts = (parent.text, *(child.tail for child in parent))
        return tag_of(parent) in _PARAGRAPHS or any(text and text.strip() for text in texts)

    def is_inline(element: Element) -> bool:
        parent = element.getparent()
        return parent is not None and tag_of(element) not in _APART and is_mixed(parent)

    for element in root.iter():  # A field of plain text keeps its paragraphs.
        if tag_of(element) in _TEXTS and not len(element) and re.search(r"\n\s*\n", element.text or ""):
            element.tag, element.text = "pre", re.sub(r"(?m)^[ \t]+", "", element.text or "")
    blocks = list(blocks_of(root, is_inline, lambda e: TITLE if e is title else MARKS.get(tag_of(e))))
    opening = [block if at < 3 else _untitled(block) for at, block in enumerate(blocks)]
    return assemble((piece for block in opening for piece in _unescaped(source, block)), metadata, date=date)


def _untitled(block: Block) -> Block:
    """A title further down is a section's."""
    return replace(block, marks=tuple(mark for mark in block.marks if mark != TITLE))


def _unescaped(source: Source, block: Block) -> Iterator[Block]:
    """Feeds carry HTML as text."""
    if re.search(r"</(?:p|a|div|b|em|strong|li)>|<br ?/?>", block.text):
        yield from (replace(inner, marks=block.marks or inner.marks) for inner in fragment_blocks(source, block.text))
    else:
        yield block

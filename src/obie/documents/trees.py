"""Parses markup safely, and cuts its tree into blocks."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import TypeAlias

from lxml import etree

from obie.documents.sources import Source
from obie.documents.zones import FOOTNOTE, LIST, TABLE, Block, Mark

Element: TypeAlias = etree._Element
MARKUP_LIMIT = 128 << 20
DEPTH_LIMIT = 500
MARKS: dict[str, Mark] = {
    **dict.fromkeys(("ul", "ol", "dl", "list", "itemizedlist", "orderedlist"), LIST),
    **dict.fromkeys(("table", "informaltable"), TABLE),
    **dict.fromkeys(("fn", "footnote"), FOOTNOTE),
}
_LINE_BREAKS = ("br", "lb")
_TOO_DEEP = f"Its elements nest more than {DEPTH_LIMIT} deep."


def check_markup(source: Source, size: int) -> None:
    if size > MARKUP_LIMIT:
        raise source.refusal(f"Holds more than {MARKUP_LIMIT >> 20} MiB of markup. Split it into smaller files.")


def parse_xml(source: Source, content: bytes, encoding: str | None = None) -> Element:
    """Internal entities are expanded within libxml2's limit. No other file and no address is ever opened."""
    check_markup(source, len(content))
    parser = etree.XMLParser(
        encoding=encoding,
        resolve_entities="internal",  # type: ignore[arg-type]
        no_network=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        return within_depth(source, etree.fromstring(content, parser))
    except etree.XMLSyntaxError as error:
        cause = str(error.msg)
        if "amplification" in cause:
            raise source.refusal("Its entities expand to many times its size.") from error
        if "not defined" in cause and "Entity" in cause:
            raise source.refusal(f"{cause}. Entities from other files are never read.") from error
        raise source.refusal(_TOO_DEEP if "depth" in cause else f"Is not well-formed XML: {cause}.") from error


def within_depth(source: Source, root: Element) -> Element:
    level = [root]
    for _ in range(DEPTH_LIMIT):
        if not (level := [child for element in level for child in element]):
            return root
    raise source.refusal(_TOO_DEEP)


def tag_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2].lower()


def text_of(element: Element) -> str:
    return " ".join("".join(map(str, element.itertext())).split())


def blocks_of(
    root: Element, is_inline: Callable[[Element], bool], mark_of: Callable[[Element], Mark | None]
) -> Iterator[Block]:
    """A block ends wherever an element that is not inline starts or ends."""
    marks: list[tuple[Mark, ...]] = [()]
    pieces: list[str] = []
    preformatted = 0
    for event, element in etree.iterwalk(root, events=("start", "end")):
        tag, starts = tag_of(element), event == "start"
        if tag in _LINE_BREAKS:
            pieces += ["\n"] * starts
        elif element is root or not is_inline(element):
            if text := "".join(pieces).strip():
                yield Block(text if preformatted else re.sub(r" ?\n ?", "\n", re.sub("  +", " ", text)), marks[-1])
            pieces = []
            if starts:
                mark = mark_of(element)
                marks.append((*marks[-1], mark) if mark and mark not in marks[-1] else marks[-1])
            else:
                marks.pop()
        preformatted += (tag == "pre") * (1 if starts else -1)
        if piece := element.text if starts else element.tail:
            pieces.append(piece if preformatted else re.sub(r"\s+", " ", piece))

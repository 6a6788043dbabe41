"""Word's DOCX files: paragraphs, lists, tables, text boxes and notes, with tracked changes accepted."""

from __future__ import annotations

import zipfile
from collections.abc import Iterator

from lxml import etree

from obie.annotations import Document
from obie.documents.dates import stated_date
from obie.documents.sources import Source, unpacked
from obie.documents.trees import Element, check_markup, parse_xml, tag_of
from obie.documents.zones import FOOTNOTE, LIST, TABLE, TITLE, Block, Mark, assemble

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "nobreakhyphen": "-"}
# Deleted and moved-away text, ruby readings, and the copy of each text box that is kept for old programs.
_UNSEEN = ("{*}del", "{*}moveFrom", "{*}rt", "{*}Fallback")


def main_part(archive: zipfile.ZipFile) -> str | None:
    return next((name for name in ("word/document.xml", "word/document2.xml") if name in archive.NameToInfo), None)


def read_docx(source: Source, archive: zipfile.ZipFile) -> Document:
    def part(name: str | None) -> Element:
        if name not in archive.NameToInfo:
            return etree.Element("missing")
        check_markup(source, (member := archive.NameToInfo[name]).file_size)
        return parse_xml(source, unpacked(source, archive, member))

    # A style's id is in the language of the program that saved it, but its name is not.
    styles = {_value(s, ".", "styleId"): _value(s, "{*}name").lower() for s in part("word/styles.xml").iter("{*}style")}
    blocks = [
        *_blocks(part(main_part(archive)), styles, ()),
        *_blocks(part("word/footnotes.xml"), styles, (FOOTNOTE,)),
        *_blocks(part("word/endnotes.xml"), styles, (FOOTNOTE,)),
    ]
    said = {tag_of(element): (element.text or "").strip() for element in part("docProps/core.xml")}
    metadata = {"title": said.get("title"), "author": said.get("creator")}
    return assemble(blocks, metadata, saved=stated_date(said.get("created", "")[:10]))


def _blocks(root: Element, styles: dict[str, str], marks: tuple[Mark, ...]) -> Iterator[Block]:
    etree.strip_elements(root, *_UNSEEN, with_tail=False)
    count = 0
    for paragraph in root.iter("{*}p"):
        # A text box lies inside a paragraph, and has paragraphs of its own.
        runs = (run for run in paragraph.iter("{*}r") if next(run.iterancestors("{*}p")) is paragraph)
        pieces = (e.text or "" if tag_of(e) == "t" else _CHARACTERS.get(tag_of(e), "") for run in runs for e in run)
        if text := "".join(pieces).strip():
            style = styles.get(_value(paragraph, "{*}pPr/{*}pStyle"), "")
            is_numbered = _value(paragraph, "{*}pPr/{*}numPr/{*}numId") not in ("", "0") and "heading" not in style
            holds = {
                TITLE: not marks and ((style == "title" and count < 5) or (style == "heading 1" and not count)),
                LIST: is_numbered or style.startswith(("list bullet", "list number")),
                TABLE: next(paragraph.iterancestors("{*}tc"), None) is not None,
            }
            count += 1
            yield Block(text, (*marks, *(mark for mark in holds if holds[mark])))


def _value(element: Element, path: str, attribute: str = "val") -> str:
    found = element.find(path)
    return "" if found is None else next((str(v) for k, v in found.items() if str(k).endswith("}" + attribute)), "")

"""HTML, of which the article is read, and Markdown."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace

from lxml import etree, html

from obie.annotations import Document
from obie.documents.dates import stated_date
from obie.documents.sources import Source
from obie.documents.trees import MARKS, Element, blocks_of, check_markup, tag_of, text_of, within_depth
from obie.documents.zones import QUOTED, TABLE, TITLE, Block, Mark, assemble

_INLINE = frozenset(
    {"a", "abbr", "acronym", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "hi", "i"}
    | {"img", "ins", "kbd", "label", "mark", "nobr", "q", "ref", "s", "samp", "small", "span", "strike", "strong"}
    | {"sub", "sup", "time", "tt", "u", "var", "wbr"}
)
_UNSEEN = (
    "//script | //style | //title | //template | //noscript | //svg | //select | //button | //iframe | //*[@hidden]"
    " | //*[contains(translate(@style, ' ', ''), 'display:none')] | //sup[a[starts-with(@href, '#')]]"
)
_FURNITURE = (
    "//nav | //aside | //footer[not(ancestor::blockquote)]"
    " | //header[not(ancestor::article or ancestor::main or .//h1)]"
    " | //*[@role='navigation' or @role='banner' or @role='contentinfo' or @role='search' or @role='dialog']"
)
_DATE_NAMES = (
    "article:published_time",
    "datepublished",
    "dc.date",
    "dc.date.issued",
    "dcterms.date",
    "date",
    "pubdate",
)
_FEW_LINKS = 4
_SHORTEST_ARTICLE = 300  # characters; for less, trafilatura gives the whole page's words in a heap
_LONGEST_PAGE = 500_000  # characters of text; a longer one is a book or a report, and all of it is wanted
_FRONT_MATTER = re.compile(r"---[ \t]*\n((?:\w[\w -]*:.*\n)(?:.*\n){0,100}?)(?:---|\.\.\.)[ \t]*\n")


def read_html(source: Source) -> Document:
    page = _parse(source, source.text())
    names = ((meta.get("property") or meta.get("name") or meta.get("itemprop"), meta) for meta in page.iter("meta"))
    said = {name.lower(): meta.get("content", "") for name, meta in names if name}
    dates = [
        *map(said.get, _DATE_NAMES),
        *re.findall(r'"datePublished"\s*:\s*"([^"]+)"', " ".join(script.text or "" for script in page.iter("script"))),
        *(
            t.get("datetime")
            for t in _select(page, "//time[@pubdate or @itemprop='datePublished' or ancestor::header]")
        ),
    ]
    named = " ".join((said.get("og:title") or page.findtext(".//title") or "").split())
    _drop(_select(page, f"{_UNSEEN} | {_FURNITURE}"))
    headings = [text for heading in page.iter("h1") if (text := text_of(heading))]
    title = max((text for text in headings if text in named), key=len, default=headings[0] if headings else named)
    blocks = _article(page)
    if not blocks:
        raise source.refusal("The page holds no text. If a script writes it, save the page from a browser.")
    date = next(filter(None, map(stated_date, dates)), None)
    return assemble(_titled(blocks, title), {"title": title, "author": said.get("author")}, date=date)


def read_markdown(source: Source) -> Document:
    from markdown_it import MarkdownIt

    text, said = re.sub(r"\r\n?", "\n", source.text()), {}
    check_markup(source, len(text))
    if front := _FRONT_MATTER.match(text):
        fields = re.findall(r"^(\w[\w -]*): *(.*)", front[1], re.MULTILINE)
        text, said = text[front.end() :], {key.lower(): value.strip().strip("\"'") for key, value in fields}
    page = _parse(source, MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text))
    _drop(_select(page, f"{_UNSEEN} | //pre[code[@class]]"))  # Code in a named language is not prose.
    blocks = list(blocks_of(page, _is_inline, _mark))
    heading = next(map(text_of, page.iter("h1")), "")
    title = said.get("title") or (heading if blocks and blocks[0].text == heading else "")
    return assemble(_titled(blocks, title), said, date=stated_date(said.get("date")))


def fragment_blocks(source: Source, markup: str) -> Iterator[Block]:
    """All of a message's or a feed's HTML."""
    page = _parse(source, markup)
    _drop(_select(page, _UNSEEN))
    return blocks_of(page, _is_inline, lambda element: QUOTED if element.tag == "blockquote" else _mark(element))


def _parse(source: Source, markup: str) -> Element:
    check_markup(source, len(markup))
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # What follows a stray closing tag is still shown by browsers.
    content = re.sub(r"(?i)</(?:body|html)\s*>", "", markup).encode(errors="replace")
    page = etree.fromstring(content, parser) if content.strip() else None
    return html.Element("html") if page is None else within_depth(source, page)


def _article(page: Element) -> list[Block]:
    if len(page.findall(".//a[@href]")) > _FEW_LINKS and len(text_of(page)) < _LONGEST_PAGE:
        with warnings.catch_warnings(action="ignore"):  # of its downloader, which is not used
            from trafilatura import bare_extraction

        found = bare_extraction(deepcopy(page), include_comments=False)
        body = None if found is None or isinstance(found, dict) else found.body
        if body is not None and len(text_of(body)) >= _SHORTEST_ARTICLE:
            return list(blocks_of(body, _is_inline, _mark))
    _drop([element for element in page.iter("div", "ul", "p") if _is_menu(element)])
    return list(blocks_of(page, _is_inline, _mark))


def _is_menu(element: Element) -> bool:
    has_own_words = any(re.search(r"\w", text or "") for text in (element.text, *(child.tail for child in element)))
    if has_own_words or len(links := element.findall("a[@href]") + element.findall("li/a[@href]")) < 2:
        return False
    return len(re.findall(r"\w", text_of(element))) == len(re.findall(r"\w", "".join(map(text_of, links))))


def _titled(blocks: list[Block], title: str) -> list[Block]:
    at = next((at for at, block in enumerate(blocks[:5]) if block.text.split() == title.split()), None)
    if at is None:
        return [Block(title, (TITLE,)), *blocks]
    return [*blocks[:at], replace(blocks[at], marks=(TITLE,)), *blocks[at + 1 :]]


def _is_inline(element: Element) -> bool:
    return element.tag in _INLINE


def _mark(element: Element) -> Mark | None:
    mark = MARKS.get(tag_of(element))
    is_layout = mark == TABLE and (element.get("role") == "presentation" or element.find(".//table") is not None)
    return None if is_layout else mark


def _select(page: Element, path: str) -> list[Element]:
    # libxml2 takes quadratic time over a union.
    return [element for step in path.split(" | ") for element in page.xpath(step)]  # type: ignore[misc, union-attr]


def _drop(elements: list[Element]) -> None:
    """What follows each element stays."""
    for element in elements:
        if element.tag not in ("html", "body"):
            element.clear(keep_tail=True)  # type: ignore[call-arg]
            element.tag = "span" if element.tag in _INLINE or element.tag in ("script", "style", "svg") else "div"

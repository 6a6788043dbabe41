"""XML whose tags in the text are the labels: as obie exports it, or such as <Person> and <ENAMEX TYPE="PERSON">."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from lxml import etree

from obie.documents.labelled.layers import Naming
from obie.documents.labelled.marks import SAME, UNTYPED, Arrow, Mark, Marked
from obie.documents.sources import Source
from obie.documents.trees import Element, parse_xml, tag_of, text_of
from obie.faults import Fault

_DOCUMENTS = ("document", "doc")
_TYPED = ("mention", "event", "time", "entity", "enamex", "numex", "timex", "timex2", "timex3", "ne", "rs", "name")
_BLOCKS = ("p", "para", "s", "sentence", "title", "head", "headline", "dateline", "div", "li", "br", "text", "body")
_LOOKS = ("a", "b", "i", "u", "em", "strong", "span", "sub", "sup", "hi", "q", "w", "token", "lb", "pb")


def read_inline(source: Source, naming: Naming) -> Iterator[Marked | Fault]:
    root = parse_xml(source, source.text().lstrip().encode(), "utf-8")
    for document in [element for element in root.iter() if tag_of(element) in _DOCUMENTS] or [root]:
        about, place = _attributes(document), f"{source.place}:{document.sourceline}"
        fields = {tag_of(child): child for child in document}
        number = text_of(fields["docno"]) if "docno" in fields else ""
        marked = Marked("", place, about.get("id", number), about.get("date"))
        _read_text(fields.get("text", document), marked, naming)
        try:
            for child in document if "text" in fields else ():
                _read_standoff(child, marked)
        except (KeyError, ValueError) as error:
            yield Fault(
                f"{source.place}:{child.sourceline}", f"<{child.tag}> has a missing or wrong attribute: {error}."
            )
        else:
            yield marked


def _attributes(element: Element) -> dict[str, str]:
    return {str(key).rpartition("}")[2].lower(): str(value) for key, value in element.items()}


def _label(element: Element, naming: Naming) -> str | None:
    """An unknown element within running text is a label too, so that a slip is named and not lost."""
    tag, name, parent = tag_of(element), etree.QName(element).localname, element.getparent()
    about = _attributes(element)
    if tag in _TYPED and (label := about.get("type") or about.get("label") or UNTYPED * (tag == "mention")):
        return label
    if parent is None or tag in _LOOKS:
        return None
    is_in_text = any(text and text.strip() for text in (element.tail, parent.text))
    if tag in _BLOCKS:
        return name if is_in_text and name in naming.ontology.classes else None
    return name if is_in_text or naming.knows(name) or naming.is_left_out(name) else None


def _read_text(root: Element, marked: Marked, naming: Naming) -> None:
    pieces, starts, end = [], [], 0
    for event, element in etree.iterwalk(root, events=("start", "end")):
        label = None if element is root else _label(element, naming)
        if event == "start":
            starts.append(end)
            piece = element.text or ""
        else:
            start, about = starts.pop(), _attributes(element)
            if label and start < end:
                id_ = about.get("id", f"at {len(marked.marks)}")
                marked.marks.append(Mark(id_, start, end, label, realis=about.get("realis")))
            is_block = not label and tag_of(element) not in _LOOKS
            piece = "" if element is root else "\n\n" * is_block + (element.tail or "")
        pieces.append(piece)
        end += len(piece)
    marked.text = "".join(pieces)


def _read_standoff(element: Element, marked: Marked) -> None:
    about = _attributes(element)
    match tag_of(element):
        case "mention" | "event" | "time" if "start" in about:
            span = int(about["start"]), int(about["end"]), about.get("type", UNTYPED), about.get("text")
            marked.marks.append(Mark(about["id"], *span, about.get("realis")))
        case "entity" if "mentions" in about:
            marked.arrows += (Arrow(SAME, *pair) for pair in pairwise(about["mentions"].split()))
        case "relation" if about.get("realis", "actual") == "actual" and "entailed" not in about:
            marked.arrows.append(Arrow(about["type"], about["subject"], about["object"]))
        case "argument":
            marked.arrows.append(Arrow(about["role"], about["event"], about["filler"]))

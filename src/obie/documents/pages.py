"""From the pieces of printed pages to paragraphs, cells and footnotes, without the running heads."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from obie.documents.columns import Piece, columns_of, rows_of
from obie.documents.zones import FOOTNOTE, LIST, LIST_MARKER, TABLE, TITLE, Block, Mark

_MARGIN_ROWS = 3
_REACH = 80  # notes, captions and cells that may come between the halves of a paragraph
_PAGE_NUMBER = re.compile(r"(?i)[-–— ]*(?:page )?(?:\d{1,3}|[ivx]{1,5})(?: ?(?:of|/) ?\d+)?[-–— ]*")
_ITEM = re.compile(rf"{LIST_MARKER}\s")
_NOTE = re.compile(r"(?:\d{1,3}|[*∗†‡§])\s?\D")
_ENDED = re.compile(r"[.!?:][\"”’)]*(?: \d{1,3})?$")


@dataclass(frozen=True, slots=True)
class _Line:
    piece: Piece
    page: int
    kind: Mark | None
    opens: bool | None  # a paragraph; None at the top of a column, where the layout does not tell
    is_full: bool = False
    is_last: bool = False  # of its column's text, or of its notes


def blocks_of_pages(pages: list[list[Piece]]) -> Iterator[Block]:
    """Footnotes, captions and tables follow the paragraph that they interrupt."""
    pages = _without_running_heads(pages)
    pieces = [piece for page in pages for piece in page]
    sizes: Counter[float] = Counter()
    for piece in pieces:
        sizes[round(piece.size, 1)] += len(piece.text)
    usual = max(sizes, key=sizes.__getitem__, default=0)
    words = Counter(re.findall(r"[^\W\d_]+(?:-[^\W\d_]+)*", " ".join(piece.text for piece in pieces).lower()))
    words.subtract(_halves(pieces))
    paragraphs: list[list[_Line]] = []
    current: list[_Line] = []
    for line in (line for number, page in enumerate(pages, 1) for line in _page_lines(page, number, usual)):
        if line.opens is not False and not (current := _interrupted(paragraphs[-_REACH:], line) or []):
            paragraphs.append(current)
        current.append(line)
    for number, lines in enumerate(paragraphs):
        yield from _blocks(lines, words, is_title=not number and lines[0].piece.size > 1.15 * usual)


def _without_running_heads(pages: list[list[Piece]]) -> list[list[Piece]]:
    """One stands apart at a page's edge and comes again, the same but for a number that counts with the pages."""
    margins = [_margins(page) for page in pages]
    forms = [{piece: _forms(piece, number) for piece in margin} for number, margin in enumerate(margins)]
    counts = Counter(form for page in forms for form in set().union(*page.values()))
    enough = 2 if len(pages) < 6 else 3
    kept = []
    for page, own in zip(pages, forms, strict=True):
        heads = {piece for piece in own if any(counts[form] >= enough for form in own[piece])}
        heads.update(piece for piece in own if len(pages) < 3 and _is_page_number(piece, page))
        kept.append([piece for piece in page if piece not in heads] or page)
    return kept


def _margins(page: list[Piece]) -> list[Piece]:
    rows = rows_of([piece for piece in page if not piece.is_turned])
    gaps = [below[0].top - above[0].bottom > 0.7 * min(above[0].size, below[0].size) for above, below in pairwise(rows)]
    reach = range(min(_MARGIN_ROWS, len(rows) // 2))
    top, bottom = (max((n + 1 for n in reach if side[n]), default=0) for side in (gaps, gaps[::-1]))
    edges = [piece for row in (*rows[:top], *rows[len(rows) - bottom :]) for piece in row]
    return [*edges, *(piece for piece in page if piece.is_turned)]


def _forms(piece: Piece, page: int) -> set[tuple[str, int]]:
    text = piece.text
    counted = (f"{text[: n.start()]}<{int(n[0]) - page}>{text[n.end() :]}" for n in re.finditer(r"\d{1,6}", text[:200]))
    return {(form, round(piece.bottom / 4)) for form in (text, *counted)}


def _is_page_number(piece: Piece, page: list[Piece]) -> bool:
    """For a file too short to show it by repetition."""
    return bool(_PAGE_NUMBER.fullmatch(piece.text)) and piece.top > max(p.bottom for p in page if p != piece) - 1


def _page_lines(page: list[Piece], number: int, usual: float) -> Iterator[_Line]:
    for column in columns_of([piece for piece in page if not piece.is_turned]):
        yield from _column_lines(rows_of(column), number, usual)
    yield from (_Line(piece, number, None, True) for piece in page if piece.is_turned)


def _column_lines(rows: list[list[Piece]], page: int, usual: float) -> Iterator[_Line]:
    rows = [[Piece.of(row[:2]), *row[2:]] if re.fullmatch(LIST_MARKER, row[0].text) else row for row in rows]
    lines = list(map(Piece.of, rows))
    width = max(line.right for line in lines)
    steps = sorted(below.bottom - above.bottom for above, below in pairwise(lines))
    # Where no two lines are close, as in a list of short notices, the usual step says nothing.
    leading = min(steps[len(steps) // 4] if steps else 0, 2.2 * median(line.size for line in lines))
    small = next((at + 1 for at in reversed(range(len(lines))) if lines[at].size > 0.93 * usual), len(lines))
    notes = next((at for at in range(small, len(lines)) if _NOTE.match(lines[at].text)), len(lines))
    if 0 < small < len(lines) and lines[small].text[0].islower():  # the rest of a note from the column before
        notes = small
    was_table = False
    for at, (row, line) in enumerate(zip(rows, lines, strict=True)):
        if at < notes and _is_table_row(row, [*rows[max(at - 1, 0) : at], *rows[at + 1 : at + 2]]):
            yield from (_Line(cell, page, TABLE, True) for cell in row)
            was_table = True
            continue
        following = lines[at + 1] if at + 1 < len(lines) else None
        opens = (was_table or _opens(lines[at - 1], line, following, width, leading)) if at else None
        is_last = at + 1 in (notes, len(lines))
        is_full = width - line.right < 0.15 * (width - line.left) and len(lines) > 1
        yield _Line(line, page, FOOTNOTE if at >= notes else None, at == notes or opens, is_full, is_last)
        was_table = False


def _is_table_row(row: list[Piece], neighbours: list[list[Piece]]) -> bool:
    """Its gaps are very wide, or stand above or below those of the next row. Others come from justifying."""
    gaps = [(left.right, right.left) for left, right in pairwise(row)]
    near = [(left.right, right.left) for other in neighbours for left, right in pairwise(other)][:100]
    aligned = sum(any(min(end, b) - max(start, a) > row[0].size / 2 for a, b in near) for start, end in gaps)
    return any(end - start > 3 * row[0].size for start, end in gaps) or 2 * aligned > len(gaps)


def _opens(above: Piece, line: Piece, below: Piece | None, width: float, leading: float) -> bool:
    size, is_ended = max(above.size, line.size), _ENDED.search(above.text)
    # A tall formula pushes the lines of one sentence apart too.
    if line.bottom - above.bottom > max(leading, size) * (1.2 if is_ended or not line.text[0].islower() else 1.9):
        return True
    if _ITEM.match(line.text) and (is_ended or not line.text[0].isalnum() or _ITEM.match(above.text)):
        return True
    if line.text[0].islower() or above.text.endswith("-"):
        return False
    first_word = (line.right - line.left) * (len(line.text.split()[0]) + 2) / len(line.text)
    is_short = above.right + first_word + (0 if is_ended else 0.1 * (width - above.left)) < width
    is_full = above.right + first_word > width
    is_centred = abs(above.left + above.right - line.left - line.right) < 2 and abs(above.left - line.left) > 2
    is_indented = line.left > above.left + size / 2 and not (below and abs(below.left - line.left) < 1)
    return (
        (abs(above.size - line.size) > 0.15 * size and not is_full)
        or (is_short and not is_centred)
        or bool(is_ended and is_indented)
    )


def _interrupted(paragraphs: list[list[_Line]], line: _Line) -> list[_Line] | None:
    """The paragraph that broke off at a column's foot, if the line goes on with it."""
    is_lower = line.piece.text[0].islower()
    if line.kind == TABLE or line.piece.is_turned or _ITEM.match(line.piece.text):
        return None
    for lines in reversed(paragraphs):
        last = lines[-1]
        is_cut = last.is_last or (last.is_full and line.opens is None and not _ENDED.search(last.piece.text))
        if is_cut and line.page - last.page < 3 and abs(last.piece.size / line.piece.size - 1) < 0.1:
            goes_on = is_lower or (line.opens is None and last.is_full)
            return lines if goes_on and not _ENDED.search(last.piece.text) else None
        if not (is_lower or lines[0].kind == FOOTNOTE or last.piece.is_turned):
            break
    return None


def _blocks(lines: list[_Line], words: Counter[str], *, is_title: bool) -> Iterator[Block]:
    kind = lines[0].kind or (TITLE if is_title else LIST if _ITEM.match(lines[0].piece.text) else None)
    before = "\n\n"
    for line, following in zip(lines, [*(line.piece.text for line in lines[1:]), ""], strict=True):
        text = line.piece.text
        broken = following and re.search(r"[^\s-][-‐\xad–—/]$", text)
        if broken and _is_one_word(text, following, words):
            text = text[:-1]
        yield Block(text, (("page", str(line.page)), *([kind] if kind else ())), before)
        before = "" if broken and not re.match(r"(?:and|or|to) ", following) else " "


def _is_one_word(line: str, following: str, words: Counter[str]) -> bool:
    """A hyphen at a line's end stays where the document's other words show that it belongs there."""
    first, second = re.search(r"([^\W\d_]+)[-‐]$", line[-60:]), re.match(r"[^\W\d_]+", following)
    if not first or not second or (second[0][0].isupper() and not (first[1] + second[0]).isupper()):
        return False
    head, tail = first[1].lower(), second[0].lower()
    if words[head + tail] or words[f"{head}-{tail}"]:
        return words[head + tail] >= words[f"{head}-{tail}"]
    are_words = min(len(head), len(tail)) > 3 and words[head] > 0 and words[tail] > 0
    return len(head) > 1 and not are_words and tail not in ("and", "or")


def _halves(pieces: list[Piece]) -> Iterator[str]:
    """The parts of broken words, which are not to count as words."""
    for piece, following in pairwise(pieces):
        if piece.text.endswith("-"):
            yield from re.findall(r"[^\W\d_]+(?=-$)", piece.text[-60:].lower())
            yield from re.findall(r"^[^\W\d_]+", following.text.lower())

"""Puts the pieces of a page in reading order, whatever order they were drawn in."""

from __future__ import annotations

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

_PROSE = 4  # words in a line
_FEWEST_LINES = 2
_MOST_COLUMNS = 8


@dataclass(frozen=True, slots=True)
class Piece:
    """Words on one line with no wide gap between them. Places are in points, and grow downwards."""

    text: str
    left: float
    right: float
    top: float
    bottom: float
    is_turned: bool = False  # against the page's main text

    @classmethod
    def of(cls, parts: Sequence[Piece]) -> Piece:
        """As high as most of its parts, since some may be raised or in another font."""
        usual = sorted(parts, key=lambda part: part.size)[len(parts) // 2]
        text = " ".join(part.text for part in parts)
        return cls(text, parts[0].left, parts[-1].right, usual.top, usual.bottom, usual.is_turned)

    @property
    def size(self) -> float:
        return self.bottom - self.top

    @property
    def is_prose(self) -> bool:
        return self.text.count(" ") + 1 >= _PROSE

    def is_beside(self, other: Piece) -> bool:
        return min(self.bottom, other.bottom) - max(self.top, other.top) > 0.45 * min(self.size, other.size)


def rows_of(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """From the top down, each from left to right."""
    rows: list[list[Piece]] = []
    tallest = None
    for piece in sorted(pieces, key=lambda piece: piece.bottom):
        if tallest and tallest.is_beside(piece):
            rows[-1].append(piece)
            tallest = max(tallest, piece, key=lambda piece: piece.size)
        else:
            rows.append([tallest := piece])
    return [sorted(row, key=lambda piece: piece.left) for row in rows]


def columns_of(pieces: Sequence[Piece], depth: int = 0) -> Iterator[list[Piece]]:
    """What crosses a gutter cuts the page into bands. In each band the left side is read first."""
    gutter = _gutter(pieces) if depth < _MOST_COLUMNS else None
    if gutter is None:
        yield from [list(pieces)] if pieces else []
        return
    cuts = sorted(((p.top, p.bottom) for p in pieces if p.left < gutter < p.right), key=sum)
    middles = [sum(cut) / 2 for cut in cuts]
    bands = defaultdict(list)
    for piece in pieces:
        at = bisect(middles, middle := (piece.top + piece.bottom) / 2)
        level = next((n for n in (at - 1, at) if 0 <= n < len(cuts) and cuts[n][0] <= middle <= cuts[n][1]), None)
        bands[2 * at if level is None else 2 * level + 1].append(piece)
    across: list[Piece] = []
    for number, band in sorted(bands.items()):
        sides = [p for p in band if p.left < gutter], [p for p in band if p.left >= gutter]
        if number % 2 or not all(map(_is_column, sides)):
            across += band
            continue
        for part in (across, *sides):
            yield from columns_of(part, depth + 1)
        across = []
    yield from columns_of(across, depth + 1) if len(across) < len(pieces) else [across]


def _is_column(pieces: list[Piece]) -> bool:
    prose = [piece for piece in pieces if piece.is_prose]
    return len(prose) >= _FEWEST_LINES and 2 * sum(len(p.text) for p in prose) > sum(len(p.text) for p in pieces)


def _gutter(pieces: Sequence[Piece]) -> float | None:
    """Before an edge at which lines start, with most lines of prose to its left at the same heights."""
    prose = [piece for piece in pieces if piece.is_prose]

    def support(edge: int) -> int:
        right = [piece for piece in prose if edge - 1 <= piece.left < edge + 2]
        top, bottom = min(piece.top for piece in right), max(piece.bottom for piece in right)
        return min(len(right), sum(p.right <= edge - 2 and p.top < bottom and p.bottom > top for p in prose))

    edges = {edge: support(edge) for edge, _ in Counter(round(piece.left) for piece in prose).most_common(12)}
    best = max(edges, key=lambda edge: (edges[edge], -edge), default=None)
    if best is None or edges[best] < _FEWEST_LINES:
        return None
    # Its middle, since quotation marks and hyphens may hang into it, and the edge may be that of indented lines.
    ends = sorted(piece.right for piece in prose if piece.right <= best - 2)
    end = ends[len(ends) * 9 // 10]
    return (end + min(piece.left for piece in prose if piece.left > end)) / 2

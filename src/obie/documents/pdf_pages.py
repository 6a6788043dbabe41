"""The words of each page of a PDF file with their places, from its text layer or by OCR. `pdf` runs this program."""

from __future__ import annotations

import math
import os
import re
import subprocess
from collections import Counter, defaultdict
from contextlib import closing
from statistics import median

import pypdfium2 as pdfium
from pypdfium2 import raw

from obie.documents.columns import Piece
from obie.documents.confinement import serve
from obie.documents.pdf import DAMAGED
from obie.documents.sources import ENCRYPTED
from obie.faults import ObieError

_STAMP = 12  # words, which a scanned page may have in its text layer
_SCALE = 300 / 72
_MOST_PIXELS = 36_000_000
_SURE = 70  # percent
_OCR_PATIENCE = 180  # seconds a page
_LIGATURES = str.maketrans(dict(zip("ﬀﬁﬂﬃﬄﬅﬆ", ("ff", "fi", "fl", "ffi", "ffl", "st", "st"), strict=True)))
# pdfium gives a hyphen at the end of a line as U+0002 or U+FFFE, and no space after it.
_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?")
_NOTE_MARK = re.compile(r"(?<=[^\W\d]{3})(?=\d)|(?<=[^\W\d][.,;:)”’])(?=\d)|(?<=^\d)(?=[A-Z])|(?<=^\d\d)(?=[A-Z])")


def read_pages(content: bytes, tesseract: str | None, most: int) -> tuple[list[list[Piece]], list[int], dict[str, str]]:
    """With the numbers of those that are scanned, and the file's metadata."""
    try:
        with closing(pdfium.PdfDocument(content)) as file:
            if len(file) > most:
                raise ObieError(f"Has more than {most:,} pages. Split it into smaller files.")
            pages, scanned = [], []
            for number in range(len(file)):
                with closing(file[number]) as page:
                    pages.append(_pieces(page))
                    if sum(len(piece.text.split()) for piece in pages[-1]) <= _STAMP and _is_picture(page):
                        scanned.append(number)
            scanned = scanned if any(pages) else list(range(len(pages)))
            if tesseract:
                for number in scanned:
                    with closing(file[number]) as page:
                        pages[number] = _recognised(page, tesseract) or pages[number]
            return pages, scanned, file.get_metadata_dict()
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise ObieError(ENCRYPTED if is_locked else DAMAGED) from error


def _pieces(page: pdfium.PdfPage) -> list[Piece]:
    """Places are measured as the page's main text stands upright."""
    with closing(page.get_textpage()) as layer:
        codes = (raw.FPDFText_GetUnicode(layer.raw, index) for index in range(layer.count_chars()))
        text = "".join(chr(code) if 0 < code <= 0x10FFFF else " " for code in codes)
        words = [(span, _turn(layer, span[0])) for word in _WORD.finditer(text) for span in _unmarked(layer, word)]
        upright = Counter(turn for _, turn in words).most_common(1)[0][0] if words else 0
        found = []
        for (start, end), turn in words:
            word = re.sub("[\x02\ufffe]", "-", text[start:end]).translate(_LIGATURES)
            word = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            ends = (layer.get_charbox(index, loose=True) for index in (start, end - 1))
            corners = [complex(x, -y) * (-1j) ** turn for a, b, c, d in ends for x, y in ((a, b), (c, d))]
            xs, ys = [corner.real for corner in corners], [corner.imag for corner in corners]
            size = max(abs(ys[0] - ys[1]), abs(ys[2] - ys[3]), 1)
            found.append(Piece(word, min(xs), max(xs), max(ys) - size, max(ys), is_turned=turn != upright))
    return _joined(found)


def _turn(layer: pdfium.PdfTextPage, index: int) -> int:
    """In quarter turns, clockwise."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(layer.raw, index, matrix)
    return round(math.atan2(-matrix.b, matrix.a) / (math.pi / 2)) % 4


def _unmarked(layer: pdfium.PdfTextPage, word: re.Match[str]) -> list[tuple[int, int]]:
    """A note's raised number is parted from the word that it touches."""
    if mark := _NOTE_MARK.search(word[0]):
        at = word.start() + mark.start()
        (_, low, _, high), (_, next_low, _, next_high) = (layer.get_charbox(i, loose=True) for i in (at - 1, at))
        if abs(low - next_low) > 0.2 * max(high - low, next_high - next_low):
            return [(word.start(), at), (at, word.end())]
    return [word.span()]


def _joined(words: list[Piece], gap: float = 0.9) -> list[Piece]:
    """Words that follow one another on a line, with gaps of under so many times their height."""
    runs: list[list[Piece]] = []
    for word in words:
        last = runs[-1][-1] if runs else None
        is_near = last and -word.size < word.left - last.right < gap * max(word.size, last.size)
        if last and is_near and last.is_beside(word) and last.is_turned == word.is_turned:
            runs[-1].append(word)
        else:
            runs.append([word])
    return list(map(Piece.of, runs))


def _is_picture(page: pdfium.PdfPage) -> bool:
    bounds = [image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM], 1)]
    is_large = (
        sum((right - left) * (top - bottom) for left, bottom, right, top in bounds) > math.prod(page.get_size()) / 2
    )
    return is_large and any(True for _ in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))


def _recognised(page: pdfium.PdfPage, tesseract: str) -> list[Piece]:
    scale = min(_SCALE, math.sqrt(_MOST_PIXELS / math.prod(page.get_size())))
    with closing(page.render(scale=scale, grayscale=True)) as bitmap:
        picture = f"P5 {bitmap.width} {bitmap.height} 255\n".encode() + bitmap.to_numpy().tobytes()
    command = [
        tesseract,
        "stdin",
        "stdout",
        "-l",
        "eng",
        "--dpi",
        str(round(72 * scale)),
        "-c",
        "tessedit_create_tsv=1",
    ]
    settings = {"OMP_THREAD_LIMIT": "1", **os.environ}  # Its threads slow it down.
    try:
        done = subprocess.run(
            command, input=picture, capture_output=True, timeout=_OCR_PATIENCE, check=True, env=settings
        )
    except (OSError, subprocess.SubprocessError) as error:
        cause = (getattr(error, "stderr", None) or b"").decode(errors="replace").strip() or error
        raise ObieError(f"Is scanned, and Tesseract failed on it: {cause}") from error
    return _tabulated(done.stdout.decode(errors="replace"), scale)


def _tabulated(table: str, scale: float) -> list[Piece]:
    """The lines in Tesseract's table of words, but for those that it made of pictures and specks."""
    lines, sureness = defaultdict(list), defaultdict(list)
    for row in (line.split("\t") for line in table.splitlines()):
        if len(row) == 12 and row[0] == "5" and row[11].strip():  # a word
            left, top, width, height = (int(pixels) / scale for pixels in row[6:10])
            lines[key := tuple(row[2:5])].append(Piece(row[11], left, left + width, top, top + height))
            sureness[key].append(float(row[10]))
    kept = [words for key, words in lines.items() if max(sureness[key]) > _SURE]
    # A word's box depends on its letters, so all get the page's usual height and their line's usual foot.
    size = 1.2 * median([max(word.size for word in words) for words in kept] or [0])
    levelled = [(word, median(other.bottom for other in words)) for words in kept for word in words]
    return _joined([Piece(word.text, word.left, word.right, foot - size, foot) for word, foot in levelled], gap=2)


if __name__ == "__main__":
    serve(read_pages)

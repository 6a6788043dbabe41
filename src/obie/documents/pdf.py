"""PDF files. pdfium unpacks and draws whatever a file holds, with no bound, so it runs in a confined process."""

from __future__ import annotations

import re
import shutil
from collections.abc import Iterator

from obie.documents import confinement
from obie.documents.dates import stated_date
from obie.documents.pages import blocks_of_pages
from obie.documents.sources import Found, Source
from obie.documents.zones import assemble
from obie.faults import Fault, ObieError

PAGE_LIMIT = 10_000
FREE_MEMORY, _MEMORY_GROWTH = 1 << 30, 20  # bytes for any file, and more for each of its own
FREE_SECONDS, _BYTES_A_SECOND = 60, 5000  # of processor time, without Tesseract's
DAMAGED = "Is a damaged PDF file. Save or fetch it again."


def read_pdf(source: Source) -> Iterator[Found | Fault]:
    tesseract, size = shutil.which("tesseract"), len(source.content)
    try:
        pages, scanned, said = confinement.call(
            "obie.documents.pdf_pages",
            (source.content, tesseract, PAGE_LIMIT),
            memory=FREE_MEMORY + _MEMORY_GROWTH * size,
            seconds=FREE_SECONDS + size / _BYTES_A_SECOND,
        )
    except ObieError as error:
        raise source.refusal(str(error)) from error
    except confinement.Stopped as error:
        too_much = "Takes far more memory or time than a PDF file of its size should. Print it to a new one."
        raise source.refusal(too_much if error.overran else DAMAGED) from error
    fix = "Install Tesseract to have it read by OCR."
    if len(scanned) == len(pages) and not (tesseract and any(pages)):
        raise source.refusal(f"Is scanned or blank, with no text layer. {'OCR found no text.' if tesseract else fix}")
    if scanned and not tesseract:
        numbers = ", ".join(str(number + 1) for number in scanned[:20]) + ", …" * (len(scanned) > 20)
        yield Fault(source.place, f"Is partly scanned, and was read without page {numbers}. {fix}")
    made = re.match(r"(?:D:)?(\d{4})(\d\d)(\d\d)", said["CreationDate"])
    saved = stated_date("-".join(made.groups())) if made and len(scanned) < len(pages) else None  # not a scan's day
    metadata = {"title": said["Title"], "author": said["Author"], "ocr_pages": [n + 1 for n in scanned if tesseract]}
    yield source.found(assemble(blocks_of_pages(pages), metadata, saved=saved))

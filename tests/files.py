"""Makes files of each kind, and reads them back."""

import io
import zipfile

from reportlab.pdfgen.canvas import Canvas

from obie import Fault
from obie.documents.reading import read_documents


def read(*inputs):
    found = list(read_documents(inputs))
    return [f.document for f in found if not isinstance(f, Fault)], [str(f) for f in found if isinstance(f, Fault)]


def saved(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def only(folder, name, content):
    [document], faults = read(saved(folder, name, content))
    assert faults == []
    return document


def refusal(folder, name, content):
    documents, [fault] = read(saved(folder, name, content))
    assert documents == []
    return fault


def zones(document, kind):
    return [document.text[zone.start : zone.end] for zone in document.zones if zone.kind == kind]


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def pdf(*pages, **options):
    """A page is a picture, or a list of (points from the left, points from the top, text) and optionally a size."""
    canvas = Canvas(content := io.BytesIO(), (600, 800), invariant=True, **options)
    for page in pages:
        if isinstance(page, list):
            for left, top, text, *size in page:
                canvas.setFont("Helvetica", *size or [10])
                canvas.drawString(left, 800 - top, text)
        else:
            canvas.drawInlineImage(page, 0, 0, 600, 800)
        canvas.showPage()
    canvas.save()
    return content.getvalue()

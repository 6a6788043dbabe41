import shutil
import zlib
from contextlib import closing

import pypdfium2
import pytest
from files import only, pdf, read, refusal, saved, zones
from hypothesis import given, settings
from hypothesis import strategies as st

from obie.documents import pdf as reader
from obie.records import to_record

LEFT = ["The rebels crossed the river at", "dawn and moved on towards the", "bridge, where a guard had seen"]
RIGHT = ["them coming through the trees", "and had already raised the alarm", "in the village below the hill."]


def column(left, lines, top=100):
    return [(left, top + 12 * number, line) for number, line in enumerate(lines)]


def scan(lines):
    with closing(pypdfium2.PdfDocument(pdf(column(50, lines)))) as file:
        return file[0].render(scale=2, grayscale=True).to_pil()


@settings(max_examples=15)
@given(st.permutations([*column(50, LEFT), *column(220, RIGHT), (50, 60, "Rebels reach the bridge at dawn", 18)]))
def test_columns_are_read_in_order_however_they_were_drawn(tmp_path_factory, lines):
    document = only(tmp_path_factory.mktemp("pdf"), "a.pdf", pdf(list(lines)))
    assert zones(document, "title") == ["Rebels reach the bridge at dawn"]
    assert zones(document, "body") == [" ".join(LEFT + RIGHT)]


def test_a_hyphen_is_dropped_unless_the_word_has_one(tmp_path):
    lines = ["A long-term plan of the govern-", "ment for its own long-", "term debts went to Rolls-", "Royce today."]
    expected = "A long-term plan of the government for its own long-term debts went to Rolls-Royce today."
    assert only(tmp_path, "a.pdf", pdf(column(50, lines))).text == expected


def test_a_sentence_runs_on_past_running_heads_and_a_footnote(tmp_path):
    heads = [[(50, 30, "Annual report"), (300, 770, f"Page {number} of 2")] for number in (1, 2)]
    note = (50, 700, "1 The guard was off duty.", 7)
    document = only(tmp_path, "a.pdf", pdf([*heads[0], *column(50, LEFT), note], [*heads[1], *column(50, RIGHT)]))
    assert document.text == f"{' '.join(LEFT + RIGHT)}\n\n{note[2]}"
    assert zones(document, "footnote") == [note[2]]
    assert [document.page_finder()(document.text.index(word)) for word in ("seen", "them", "duty")] == [1, 2, 1]


def test_like_lines_with_other_figures_are_no_running_heads(tmp_path):
    pages = ([*column(50, LEFT), (50, 770, f"Total due: {amount}")] for amount in (120, 87, 300))
    assert only(tmp_path, "a.pdf", pdf(*pages)).text.count("Total due") == 3


def test_a_tables_cells_stay_apart(tmp_path):
    cells = [*column(50, ["Name", "Ana Reyes", "Sam Voss"]), *column(150, ["Firm", "Norvane", "Acme"])]
    assert zones(only(tmp_path, "a.pdf", pdf(cells)), "table") == [
        "Name\n\nFirm\n\nAna Reyes\n\nNorvane\n\nSam Voss\n\nAcme"
    ]


def test_evidence_gives_the_page_in_each_export(incidents, tmp_path):
    incidents.add(saved(tmp_path, "a.pdf", pdf([(50, 99, "It rained.")], [], [(50, 99, "A bomb exploded.")])))
    [found] = incidents.facts()
    assert to_record(found)["events"][0]["evidence"]["page"] == 3
    for name, mark in (("facts.csv", ",3,"), ("facts.ttl", "obie:page 3")):
        incidents.export(tmp_path / name)
        assert mark in (tmp_path / name).read_text(encoding="utf-8")


def test_without_tesseract_scanned_pages_are_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "Is scanned" in refusal(tmp_path, "a.pdf", pdf(scan(LEFT)))
    [document], [fault] = read(saved(tmp_path, "b.pdf", pdf(column(50, RIGHT), scan(LEFT))))
    assert document.text == " ".join(RIGHT)
    assert "without page 2. Install Tesseract" in fault


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_with_tesseract_they_are_read(tmp_path):
    document = only(tmp_path, "a.pdf", pdf(scan(LEFT + RIGHT)))
    assert (document.text, document.metadata["ocr_pages"], document.date) == (" ".join(LEFT + RIGHT), [1], None)
    assert "OCR found no text" in refusal(tmp_path, "blank.pdf", pdf(scan([])))


def test_an_unusable_pdf_is_named_with_its_cause(tmp_path, monkeypatch):
    page = column(50, LEFT)
    assert "Is encrypted" in refusal(tmp_path, "a.pdf", pdf(page, encrypt="secret"))
    assert "damaged" in refusal(tmp_path, "b.pdf", pdf(page)[:300])
    assert "damaged" in refusal(tmp_path, "c.pdf", "404 Not Found")
    monkeypatch.setattr(reader, "PAGE_LIMIT", 1)
    assert "more than 1 pages" in refusal(tmp_path, "d.pdf", pdf(page, page))


def test_a_page_set_sideways_is_read_upright(tmp_path):
    with closing(pypdfium2.PdfDocument(pdf([*column(50, LEFT), *column(220, RIGHT)]))) as file:
        page = file[0]
        for line in page.get_objects():
            line.transform(pypdfium2.PdfMatrix().rotate(90, ccw=True).translate(800, 0))
        page.gen_content()
        file.save(tmp_path / "a.pdf")
    assert read(tmp_path / "a.pdf")[0][0].text == " ".join(LEFT + RIGHT)


def drawing(content, times=1):
    """A PDF whose one page draws this, packed twice over, so many times."""
    packed = zlib.compress(zlib.compress(content, 1))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents[%b]>>" % (b"4 0 R " * times),
        b"<</Filter[/FlateDecode/FlateDecode]/Length %d>>stream\n%b\nendstream" % (len(packed), packed),
    ]
    body = b"".join(b"%d 0 obj\n%b\nendobj\n" % item for item in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>"


@pytest.mark.parametrize(("limit", "value"), [("FREE_MEMORY", 30 << 20), ("FREE_SECONDS", 0)])
def test_a_small_pdf_that_unpacks_to_gigabytes_is_refused_and_the_next_is_read(tmp_path, monkeypatch, limit, value):
    bomb = drawing(b" " * (20 << 20), times=100)
    assert len(bomb) < 3000
    with monkeypatch.context() as patch:
        patch.setattr(reader, limit, value)
        assert "far more memory or time" in refusal(tmp_path, "a.pdf", bomb)
    assert only(tmp_path, "b.pdf", pdf(column(50, RIGHT))).text == " ".join(RIGHT)

import gzip
import json

import pytest
from files import read
from hypothesis import given
from hypothesis import strategies as st

from obie import ObieError
from obie.documents.dates import iso_date


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_read_in_any_usual_encoding(tmp_path, encoding):
    text = "The café’s owner paid £5 for the “naïve” painting.\r\n"
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert read(tmp_path / "a.txt")[0][0].text == text


def test_json_lines_as_people_save_them(tmp_path):
    content = (
        '\ufeff{"ID": 7, "Text": "a\u2028b", "Date": "4 May 1989", "desk": "metro"}\r\n\r\n{"id": "c", "text": "c"}'
    )
    (tmp_path / "a.JSONL.gz").write_bytes(gzip.compress(content.encode()))
    (first, second), faults = read(tmp_path / "a.JSONL.gz")
    assert (first.id, first.text, first.date, first.metadata) == ("7", "a\u2028b", "1989-05-04", {"desk": "metro"})
    assert (second.id, faults) == ("c", [])


def test_each_bad_line_is_named_and_the_rest_is_read(tmp_path):
    lines = ['{"id": "a", "text": "x"}', "{oops", '{"id": "b", "body": "x"}', '{"id": "a", "text": "y"}', "3"]
    lines += ['{"id": "c", "text": "\\ud83d"}', '{"id": "d", "text": "x", "date": "01/02/2024"}']
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    documents, faults = read(tmp_path / "a.jsonl")
    assert [document.id for document in documents] == ["a"]
    causes = ["Not valid JSON", '"text" key', "also that of", "must be an object", "surrogate", "two ways"]
    assert all(
        f"a.jsonl:{n}: " in fault and cause in fault
        for n, fault, cause in zip(range(2, 8), faults, causes, strict=True)
    )


def test_unusable_files_in_a_folder_are_named(tmp_path):
    files = {"a.txt": b"Fine.", "b.txt": b" \n", "c.pdf": b"%PDF", "d.bin": bytes(range(256)), ".hidden": b"x"}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    documents, faults = read(tmp_path, tmp_path / "gone.txt")
    assert [document.text for document in documents] == ["Fine."]
    causes = ["b.txt: Is empty", "c.pdf: Is damaged", "d.bin: Is not a text file", "gone.txt: There is no such"]
    assert all(cause in fault for cause, fault in zip(causes, faults, strict=True))


@given(st.lists(st.text(), min_size=1, max_size=3), st.booleans())
def test_any_text_survives_json_lines(tmp_path_factory, texts, escaped):
    file = tmp_path_factory.mktemp("lines") / "a.jsonl"
    lines = (json.dumps({"id": str(n), "text": text}, ensure_ascii=escaped) for n, text in enumerate(texts))
    file.write_bytes("\n".join(lines).encode())
    assert [document.text for document in read(file)[0]] == texts


@pytest.mark.parametrize(
    "written", ["2024-03-14", "14/03/2024", "3/14/2024", "14 March 2024", "Mar 14, 2024", "2024/03/14"]
)
def test_a_date_in_any_plain_spelling(written):
    assert iso_date(written) == "2024-03-14"


def test_a_month_stays_a_month():
    assert iso_date("March 2024") == "2024-03"


@pytest.mark.parametrize("written", ["03/04/2024", "14 March", "Monday", "2024-13-45", "soon"])
def test_a_date_is_never_guessed(written):
    with pytest.raises(ObieError, match="year-month-day"):
        iso_date(written)

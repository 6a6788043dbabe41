import csv
import io
import json
from datetime import datetime

import openpyxl
import pytest
from files import read, refusal, saved
from hypothesis import given
from hypothesis import strategies as st

from obie import ObieError
from obie.tables import read_tables

ROWS = [["id", "date", "text"], ["1", "2024-02-01", 'A café, "Zoë", burned.'], ["2", "2024-03-14", "A dam;\nit broke."]]
EXPECTED = [tuple(row) for row in ROWS[1:]]


def written(rows, **options):
    csv.writer(text := io.StringIO(), **options).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def fields(file):
    documents, faults = read(file)
    assert faults == []
    return [(document.id, document.date, document.text) for document in documents]


@pytest.mark.parametrize(
    "content",
    [
        written(ROWS),
        written(ROWS, delimiter=";").encode("cp1252"),
        written(ROWS, delimiter="\t").encode("utf-16"),
        "\ufeffsep=|\r\n" + written(ROWS, delimiter="|"),
        written([["Reports, March"], [], [" ID", "Date ", "TEXT"], ROWS[1], ["", "", ""], ROWS[2]]),
        written(ROWS).replace("2024-02-01", "01/02/2024").replace("2024-03-14", "14/03/2024"),
        written(ROWS).replace("2024-02-01", "2/1/24").replace("2024-03-14", "3/14/24"),
    ],
)
def test_csv_as_people_save_it(tmp_path, content):
    assert fields(saved(tmp_path, "a.csv", content)) == EXPECTED


def test_a_workbook_with_a_title_typed_cells_and_a_sheet_of_figures(tmp_path):
    rows = [["Reports"], [], ROWS[0], *([int(id_), datetime.fromisoformat(day), text] for id_, day, text in ROWS[1:])]
    assert (
        fields(saved(tmp_path, "a.xlsx", workbook(totals=[["kind", "count"], ["fire", 3]], reports=rows))) == EXPECTED
    )


@pytest.mark.parametrize("wrap", [list, lambda records: {"status": "ok", "data": {"items": records}}])
def test_json_with_a_list_of_records(tmp_path, wrap):
    records = [{"ID": id_, "published": day, "body": text} for id_, day, text in ROWS[1:]]
    assert fields(saved(tmp_path, "a.json", json.dumps(wrap(records), indent=1))) == EXPECTED


def test_the_wordiest_column_is_the_text_where_no_name_tells(tmp_path):
    [document], _ = read(saved(tmp_path, "a.csv", "Town,What happened\nLeeds,A depot burned to the ground.\n"))
    assert (document.text, document.metadata) == ("A depot burned to the ground.", {"town": "Leeds"})
    assert 'Name one "text". It has: town, count' in refusal(tmp_path, "b.csv", "Town,Count\nLeeds,3\n")


def test_each_bad_row_is_named_and_the_rest_is_read(tmp_path):
    content = "date,text\n,Fine.\n01/02/2024,Unclear.\n2024-01-01,\n,One, two.\n,Also fine.\n"
    documents, faults = read(saved(tmp_path, "a.csv", content))
    assert [document.text for document in documents] == ["Fine.", "Also fine."]
    assert all(cause in f for cause, f in zip([":3: The date", ":4: Has no text", ":5: Has more"], faults, strict=True))
    assert "b.csv:2: A quotation mark is never closed" in refusal(tmp_path, "b.csv", 'id,text\n1,"Open\n2,Lost\n')


def test_rows_with_no_id_keep_theirs_when_others_come_and_go(incidents, tmp_path):
    assert incidents.add(saved(tmp_path, "a.csv", "text\nA dam broke.\nIt rained.\nIt rained.\n")) == {"added": 3}
    changes = incidents.add(saved(tmp_path, "a.csv", "text\nA depot burned.\nA dam broke.\n"))
    assert changes == {"added": 1, "unchanged": 1, "removed": 2}


def test_a_stray_cell_in_a_far_corner_is_refused():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD99999"] = "text", "x"
    book.save(content := io.BytesIO())
    with pytest.raises(ObieError, match="spans more than"):
        list(read_tables(content.getvalue(), name="a.xlsx"))


@given(st.lists(st.lists(st.text('ab ,;|"\t\né'), min_size=2, max_size=2), max_size=5), st.sampled_from(",;\t|"))
def test_any_cells_survive_csv(rows, separator):
    [table] = read_tables(
        written([["Term", "Parent"], *rows], delimiter=separator).encode("utf-8-sig"), ["term", "parent"]
    )
    trimmed = [[cell.strip() for cell in row] for row in rows]
    assert [cells for _, cells in table.rows] == list(filter(any, trimmed))

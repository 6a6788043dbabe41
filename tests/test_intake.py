import gzip
import io
import sys
import zipfile

import pytest
from files import only, pdf, read, refusal, saved, zipped, zones
from hypothesis import given
from hypothesis import strategies as st
from reading import typed

from obie.documents import sources
from obie.documents.english import other_language
from obie.documents.sections import paragraphs
from obie.domain.learned import MENTION
from obie.domain.verdicts import Anchor
from obie.language.parser import parse_text, readable_text


@pytest.mark.parametrize(
    ("opening", "dateline", "date"),
    [
        ("LIMA (PERU), 4 MAY 89 (EFE) -- ", "LIMA (PERU), 4 MAY 89 (EFE) --", "1989-05-04"),
        ("New York, March 14, 2024 /Wire/ — ", "New York, March 14, 2024 /Wire/ —", "2024-03-14"),
        ("LEEDS, March 14 (Wire) - ", "LEEDS, March 14 (Wire) -", None),
        ("PARIS — ", "PARIS —", None),
        ("Date: Thursday, 14 March 2024\r\n\r\n", "Date: Thursday, 14 March 2024", "2024-03-14"),
        ("03/04/2024\n", "03/04/2024", None),
        ("On 14 March 2024 it rained. ", None, None),
        ("Ana Reyes (4 May 1950 – 1 June 2020) was there. ", None, None),
    ],
)
def test_plain_text_shows_its_title_and_dateline(tmp_path, opening, dateline, date):
    document = only(tmp_path, "a.txt", f"Fire at the depot\n\n{opening}A depot burned.\n")
    assert (zones(document, "title"), zones(document, "dateline")) == (
        ["Fire at the depot"],
        [dateline] * bool(dateline),
    )
    assert (zones(document, "body"), document.date) == ([opening * (not dateline) + "A depot burned."], date)


@pytest.mark.parametrize("gap", ["\t", " | ", "     "])
def test_cells_of_a_plain_table_do_not_run_together(tmp_path, gap):
    table = "\n".join(gap.join(row) for row in (["Ana Reyes", "met"], ["Sam Vosse", "left"], ["Joe Brown", "ran"]))
    document = only(tmp_path, "a.txt", f"They came.\n\n{table}\n\n- one\n- two\n")
    assert (zones(document, "table"), zones(document, "list")) == ([table], ["- one\n- two"])
    assert [document.text[start:end] for start, end in paragraphs(document.text)][1:4] == [
        "Ana Reyes",
        "met",
        "Sam Vosse",
    ]


@given(st.text("Ab1.-*|\t\r\n ,", min_size=1).filter(str.strip))
def test_plain_text_stays_as_it_is_and_holds_its_zones(tmp_path_factory, text):
    document = only(tmp_path_factory.mktemp("text"), "a.txt", text)
    assert document.text == text
    assert all(0 <= zone.start < zone.end <= len(text) for zone in document.zones)


def test_speakers_become_zones_that_are_stored(incidents, jsonl):
    speakers = [{"name": "Ana", "start": 0, "end": 7}, "Sam"]
    incidents.add(jsonl([{"id": "a", "text": "I left. Did you?", "speakers": speakers}]))
    [found] = incidents.facts()
    assert (zones(found.document, "speech"), found.document.metadata) == (["I left."], {"speakers": speakers})


def test_an_archive_is_read_like_a_folder(tmp_path, monkeypatch):
    inner = zipped({"c.txt.gz": gzip.compress(b"Three.")})
    members = {"one/a.txt": "One.", "two/a.txt": "Two.", "in.zip": inner, "__MACOSX/._a": "x", "bad.pdf": "%PDF-1"}
    monkeypatch.chdir(tmp_path)
    documents, [fault] = read(saved(tmp_path, "a.zip", zipped(members)))
    assert {document.id: document.text for document in documents} == {
        "a.zip!in.zip!c.txt.gz": "Three.",
        "a.zip!one/a.txt": "One.",
        "a.zip!two/a.txt": "Two.",
    }
    assert "a.zip!bad.pdf: Is a damaged PDF" in fault


def test_a_changed_archive_replaces_its_documents_but_for_those_it_cannot_give(make_project, tmp_path, monkeypatch):
    project = make_project(on_fault=lambda fault: None)
    monkeypatch.chdir(tmp_path)
    project.add(saved(tmp_path, "a.zip", zipped({"a.txt": "One.", "b.txt": "Two.", "c.txt": "Three."})))
    monkeypatch.chdir(project.folder)
    changes = project.add(
        saved(tmp_path, "a.zip", zipped({"a.txt": "New.", "c.txt": bytes(range(256)), "d.txt": "Four."}))
    )
    assert changes == {"replaced": 1, "removed": 1, "added": 1}
    assert project.document_ids() == ["a.zip!a.txt", "a.zip!c.txt", "a.zip!d.txt"]


def test_records_with_their_own_ids_outlive_their_file(incidents, jsonl):
    incidents.add(jsonl([{"id": "a", "text": "Monday's."}]))
    incidents.add(jsonl([{"id": "b", "text": "Tuesday's."}]))
    assert incidents.document_ids() == ["a", "b"]


def test_an_answer_holds_after_its_file_is_edited(incidents, tmp_path):
    sentence = "After a long night on the river, they found a bomb under the old stone mill by the weir."
    incidents.add(file := saved(tmp_path, "a.html", f"<p>{sentence}</p>"))
    anchor = Anchor.at(sentence, start := sentence.index("mill"), start + 4)
    spans = [{"start": start, "quote": "mill", "before": anchor.before, "after": anchor.after}]
    verdict = {"task": MENTION, "document": incidents.document_ids()[0], "spans": spans, "label": "Facility"}
    verdict["event"] = None
    incidents._log.append("answer", {"task": MENTION, "answer": "yes", "verdicts": [verdict]}, verdict["document"])
    file.write_text(f"<h1>Update</h1><p>It rained.</p><p>{sentence}</p>")
    assert incidents.add(file) == {"replaced": 1}
    assert ("mill", "Facility") in typed(next(incidents.facts()))


def test_archives_past_a_limit_or_locked_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "FREE_EXPANSION", 100_000)
    assert "times its size" in refusal(tmp_path, "a.zip", zipped({"a.txt": b"a" * 1_000_000}))
    assert "times its size" in refusal(tmp_path, "a.txt.gz", gzip.compress(b"a" * 1_000_000))
    assert "other than Deflate" in refusal(tmp_path, "b.zip", zipped({"a.txt": "One."}, zipfile.ZIP_BZIP2))
    nested = b"Deep."
    for _ in range(sources.NESTING_LIMIT + 1):
        nested = zipped({"in": nested})
    assert "messages deep" in refusal(tmp_path, "c.zip", nested)
    locked = bytearray(zipped({"a.txt": "One."}))
    locked[locked.index(b"PK\1\2") + 8] |= 1
    assert "Is encrypted" in refusal(tmp_path, "d.zip", bytes(locked))
    assert "Is encrypted" in refusal(tmp_path, "e.docx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage\0".encode("utf-16-le"))
    assert "does not read" in refusal(tmp_path, "f.pptx", zipped({"[Content_Types].xml": "<a/>"}))


@pytest.mark.parametrize(
    "content",
    [
        b"A dam broke.",
        b"<!doctype html><p>A dam broke.",
        b'{"id": "a", "text": "A dam broke."}\n',
        b"id,text\n1,A dam broke.\n",
        b"From: a@example.org\nMIME-Version: 1.0\n\nA dam broke.",
        gzip.compress(pdf([(50, 99, "A dam broke.")])),
    ],
    ids=["text", "html", "json", "csv", "mail", "pdf"],
)
def test_standard_input_is_told_by_its_content(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert [document.text for document in read("-")[0]] == ["A dam broke."]


def test_one_piped_text_does_not_replace_another(incidents, monkeypatch):
    for content, change in ((b"One.", "added"), (b"Two.", "added"), (b"One.", "unchanged")):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
        assert incidents.add("-") == {change: 1}


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Un incendie a détruit un entrepôt dans le nord de la ville, mais il n'y a pas eu de blessés.", "French"),
        ("Ein Feuer hat am Montag eine Halle zerstört, aber es wurde niemand verletzt und sie steht noch.", "German"),
        ("Un incendio destruyó una bodega en el norte, pero no hubo heridos porque todos ya estaban fuera.", "Spanish"),
        ("В понедельник на складе произошёл пожар, никто не пострадал.", "another script"),
        ("月曜日に倉庫で火災が発生しましたが、けが人はいませんでした。", "another script"),
        ("Fire.", None),
        ("Juan de la Cruz, María del Río y Vega, Ludwig van der Berg, João dos Santos da Silva, Ali al Din", None),
        ("cisplatin 50 mg/m2 iv q3w; doxorubicin in vivo, in vitro, et al; de novo, ad hoc, per os, si, na", None),
        ("ERROR conn reset pid=4 se=1 un=2 op=del ip=10 retry no ack", None),
        ("Putin (Владимир Владимирович Путин) met Xi Jinping on Monday in Moscow.", None),
    ],
)
def test_only_a_plainly_foreign_text_is_not_english(tmp_path, text, language):
    assert other_language(text) == language
    assert [f"in {language}." in fault for fault in read(saved(tmp_path, "a.txt", text))[1]] == [True] * bool(language)


@pytest.mark.parametrize("case", [str.upper, str.lower])
def test_one_case_text_gets_its_capitals(case):
    text = "Maria Reyes joined Norvane Inc. of Dayton, Ill., at 9 a.m. on Monday. She was ill. The FBI came."
    assert readable_text(case(text)) == text


def test_codes_and_addresses_in_lower_case_text_stay():
    assert readable_text("ana sent 5d41abc to ops@norvane.org") == "Ana sent 5d41abc to ops@norvane.org"


@given(st.text("aiß İ.\n'1-é", max_size=30), st.sampled_from([str.upper, str.lower]))
def test_capitals_keep_every_offset(text, case):
    assert len(readable_text(case(text))) == len(case(text))
    assert all(end <= len(case(text)) for end in parse_text(case(text)).ends)


def test_a_rules_expression_sees_lower_case_text_as_written(make_project):
    project = make_project(rules="- {mention: Order, tokens: '/zorv[a-z]+/'}")
    assert typed(project.extract_text("zorvex came in late.")) == [("zorvex", "Order")]


def test_labels_keep_their_zones_in_the_log(incidents, jsonl):
    [document], _ = read(jsonl([{"id": "a", "text": "Fire\n\nIt burned.", "mentions": []}]))
    incidents._log.add_labels(document)
    assert (incidents._log.labelled()["a"], zones(document, "title")) == (document, ["Fire"])

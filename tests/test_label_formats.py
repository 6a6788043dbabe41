import io
import json
import zipfile
import zlib

import pytest
import spacy
from exported import ONTOLOGY, RULES, SEEDS, SHIPS, annotations, docs, files, written
from hypothesis import given, settings
from spacy.tokens import DocBin, Span
from spacy.training.converters import conll_ner_to_docs

from obie import Document, Fault
from obie.documents.labels import labels_of, read_labelled
from obie.exports import FORMATS
from obie.ontology.sketch import read_sketch

TEXT = "😀 The Marigold\r\nrammed the old pier."
PEOPLE = read_sketch("classes: {Person: , Organization: , Place: }", "people.yaml")


@pytest.fixture
def read(tmp_path):
    """Writes the files, and gives the labels and the faults of their folder."""

    def read(contents, ontology=SHIPS, **renamed):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        folder.mkdir()
        for name, content in contents.items():
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        items = list(read_labelled([folder], ontology, renamed))
        faults = [str(item) for item in items if isinstance(item, Fault)]
        return [labels_of(item) for item in items if not isinstance(item, Fault)], "\n".join(faults)

    return read


def said(labels):
    """The labels in words."""

    def words(span):
        return " ".join(labels.text[span.start : span.end].split())

    ends = {mention.id: words(mention) for mention in labels.mentions or ()}
    return {
        *(f"{m.type} {words(m)}" for m in (*(labels.mentions or ()), *(labels.times or ())) if m.type),
        *(f"{ends[r.subject]} {r.type} {ends[r.object]}" for r in labels.relations or ()),
        *(" = ".join(sorted(map(ends.get, entity.mentions))) for entity in labels.entities or ()),
        *(
            f"{e.realis} {e.type} {words(e.trigger)}" + "".join(f", {a.role} {ends[a.filler]}" for a in e.arguments)
            for e in labels.events or ()
        ),
    }


@pytest.mark.parametrize("format", ["brat", "docbin", "prodigy", "label-studio", "inline-xml", "xml"])
def test_what_is_exported_is_read_back(read, format):
    @settings(max_examples=8)
    @given(annotations())
    def check(found):
        [labels], faults = read({f"labels{FORMATS[format].suffix}": written([found], format)})
        ship = " ".join(found.mentions[0].span.text.split())
        assert (labels.text, faults) == (found.document.text, "")
        assert said(labels) == {
            *(f"Ship {ship}", "Dock pier", "Cargo grain", f"{ship} carries grain"),
            f"hypothetical Collision rammed, ship {ship}, dock pier",
        }

    check()


def test_spacy_reads_the_conll_and_the_docbin(read, make_project):
    project = make_project(ONTOLOGY, RULES, SEEDS)
    found = list(project.extract(Document("a", TEXT + " It sank."), Document("b", "The Petrel carried coal.")))
    expected = [["Ship Marigold", "Collision rammed", "Dock pier"], ["Ship Petrel", "Cargo coal"]]
    conll = written(found, "conll")
    for read_by_spacy in (conll_ner_to_docs(conll.decode(), n_sents=0, no_print=True), docs(written(found, "docbin"))):
        assert [[f"{span.label_} {span.text}" for span in doc.ents] for doc in read_by_spacy] == expected
    assert [said(labels) for labels in read({"a.conll": conll})[0]] == [
        {"Ship Marigold", "None Collision rammed", "Dock pier"},
        {"Ship Petrel", "Cargo coal"},
    ]


@settings(max_examples=25)
@given(annotations())
def test_each_piece_of_a_brat_span_is_on_one_line_and_holds_its_words(found):
    content = files(written([found], "brat"))
    for line in (line for line in content["d.ann"].decode().splitlines() if line[0] == "T"):
        _, about, words = line.split("\t")
        pieces = [map(int, piece.split()) for piece in about.split(" ", 1)[1].split(";")]
        assert " ".join(content["d.txt"].decode()[start:end] for start, end in pieces) == words


BRAT = """T1\tShip 4 12\tMarigold
T2\tCollision 13 19\trammed
T3\tDock 22 26\tpier
T4\tDock 33 36;43 48\told jetty
T5\tUntyped 50 52\tIt
T6\tCargo 61 65\tcoal
E1\tCollision:T2 Ship:T1 Dock:T3
E2\tCollision:T2 Ship:T1 Dock2:T4
A1\tSpeculation E2
R1\tcarries Arg2:T6 Arg1:T5\t
*\tEquiv T1 T5
N1\tReference T1 Wikipedia:1\tMarigold
#1\tAnnotatorNotes T1\tcheck this
"""
BRAT_TEXT = "The Marigold rammed a pier or an old stone jetty. It carried coal."


def test_brat(read):
    given = {"a.txt": BRAT_TEXT, "a.ann": BRAT, "b.txt": "Calm seas.", "b.ann": "", "annotation.conf": "[entities]"}
    [labelled, empty], faults = read(given)
    assert said(labelled) == {
        *("Ship Marigold", "Dock pier", "Dock old stone jetty", "Cargo coal", "It carries coal", "It = Marigold"),
        "actual Collision rammed, ship Marigold, dock pier",
        "hypothetical Collision rammed, ship Marigold, dock old stone jetty",
    }
    assert (empty.mentions, empty.events, empty.times, faults) == ([], [], None, "")
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in given.items():
            archive.writestr(f"corpus/{name}", content)
    assert list(map(said, read({"corpus.zip": packed.getvalue()})[0])) == [said(labelled), set()]


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("😀\r\nMarigold", 3),
        ("😀\r\nMarigold", 4),
        ("😀\r\nMarigold", 2),
        ("😀\nMarigold", 3),
        ("é😀 Marigold", 7),
        ("e\u0301 Marigold", 2),
    ],
)
def test_offsets_in_another_unit_are_found_by_their_words(read, text, start):
    [labels], _ = read({"a.txt": text, "a.ann": f"T1\tShip {start} {start + 8}\tMarigold"})
    assert said(labels) == {"Ship Marigold"}


@pytest.mark.parametrize(
    ("contents", "fault"),
    [
        ({"a.ann": BRAT}, "Put a.txt beside it"),
        ({"a.txt": BRAT_TEXT, "a.ann": "T1\tShip 4 12\tMarigold\nT2 Ship"}, "a.ann:2: Is not a line of brat"),
        ({"a.txt": BRAT_TEXT, "a.ann": "T1\tShip 14 22\tMarigold"}, 'not "Marigold"'),
        ({"a.txt": BRAT_TEXT, "a.ann": "T1\tShip 4 12\tMarigold\nR1\tcarries Arg1:T1 Arg2:T9"}, 'the id "T9"'),
        ({"a.conll": "The O\nMarigold\nsank O"}, "a.conll:2: Needs a word and its tag"),
        ({"a.xml": "<doc>The <Shipp>Marigold</Shipp> sank.</doc>"}, 'Did you mean "Ship"?'),
        ({"a.spacy": "nonsense"}, "not a DocBin"),
        ({"a.spacy": zlib.compress(bytes(70 << 20), 9)}, "Unpacks to over"),
        ({"a.json": '[{"data": {"text": "A ship."}, "annotations": [], "predictions": [{}]}]'}, "no labelled document"),
        ({"a.jsonl": '{"text": "A ship.", "spans": [{"label": "Ship"}]}'}, "as Prodigy exports it"),
        ({"a.jsonl": '{"id": 1, "text": " A ship.", "mentions": [{"start": 2, "end": 6}]}'}, 'is " shi". Was the text'),
    ],
    ids=range(11),
)
def test_a_fault_is_named(read, contents, fault):
    labels, faults = read(contents)
    assert not labels and fault in faults


@pytest.mark.parametrize(
    "text",
    [
        "Ann B-PER\nLee I-PER\nBo B-PER\nleft O\nLeeds B-LOC\n",
        "-DOCSTART- -X- -X- O\r\n\r\nAnn NNP B-NP I-PER\r\nLee NNP I-NP I-PER\r\nBo NNP B-NP B-PER\r\n"
        "left VBD B-VP O\r\nLeeds NNP B-NP I-LOC\r\n",
        "# sent_id = 1\n1\tAnn\tB-PER\t-\n2\tLee\tE-PER\t-\n3\tBo\tS-PER\t-\n4\tleft\tO\t-\n5\tLeeds\tS-GPE\t-\n",
        "Ann|NNP|B-Person Lee|NNP|L-Person Bo|NNP|U-Person left|VBD|O Leeds|NNP|U-Place\n",
    ],
)
def test_conll_in_each_scheme_and_layout(read, text):
    [labels], _ = read({"train.txt": text}, PEOPLE)
    assert labels.text == "Ann Lee Bo left Leeds"
    assert said(labels) == {"Person Ann Lee", "Person Bo", "Place Leeds"}
    assert labels.relations is labels.events is None


def test_an_unknown_label_is_named_once_and_can_be_renamed_or_left_out(read):
    contents = {"a.conll": "Petrel B-BOAT\nwon O\nEuro B-MISC\n\nEuro B-MISC\n\nEuro B-MISC\n"}
    assert read(contents)[1].count("--rename MISC=TERM") == 1
    assert list(map(said, read(contents, boat="Ship", MISC="")[0])) == [{"Ship Petrel"}, set(), set()]


def test_a_docbin_that_spacy_made(read):
    english = spacy.blank("en")
    whole, part, grouped = (english(f"The Marigold rammed the old pier {n}") for n in ("today", "again", "twice"))
    whole.ents = [Span(whole, 1, 2, "SHIP"), Span(whole, 6, 7, "DATE")]
    part.set_ents([Span(part, 1, 2, "SHIP")], outside=[part[:1]], default="missing")
    grouped.spans["sc"] = [Span(grouped, 4, 6, "Dock"), Span(grouped, 5, 6, "Dock")]
    labels, _ = read({"train.spacy": DocBin(docs=[whole, part, grouped]).to_bytes()})
    assert list(map(said, labels)) == [
        {"Ship Marigold", "DATE today"},
        {"Ship Marigold"},
        {"Dock old pier", "Dock pier"},
    ]
    assert [one.labelled and [(span.start, span.end) for span in one.labelled] for one in labels] == [
        None,
        [(0, 12)],
        None,
    ]


def region(id_, words, label):
    value = {"start": TEXT.index(words), "end": TEXT.index(words) + len(words), "text": words, "labels": [label]}
    return {"id": id_, "from_name": "label", "to_name": "text", "type": "labels", "value": value}


def test_label_studio_gives_the_latest_annotation_that_was_not_skipped(read):
    arrow = {"type": "relation", "from_id": "a", "to_id": "b", "direction": "left", "labels": ["ship"]}
    result = [region("a", " Marigold", "Ship"), region("b", "rammed", "Collision"), arrow]
    annotated = [
        {"result": result, "updated_at": "2024-02-01T00:00:00Z"},
        {"result": [region("c", "pier", "Dock")], "updated_at": "2024-01-01T00:00:00Z"},
        {"result": [], "was_cancelled": True, "updated_at": "2024-03-01T00:00:00Z"},
    ]
    tasks = [
        {
            "id": 1,
            "data": {"title": "A title that is longer than the text is.", "body": TEXT},
            "annotations": annotated,
        },
        {"id": 2, "data": {"body": "Unread."}, "annotations": [], "predictions": [{"result": []}]},
    ]
    [labels], _ = read({"project-1.json": json.dumps(tasks, indent=1)})
    assert said(labels) == {"Ship Marigold", "None Collision rammed, ship Marigold"}
    assert labels.mentions[0].start == TEXT.index("Marigold")
    brief = [
        {"id": 1, "text": TEXT, "label": [region("", "pier", "Dock")["value"]], "annotator": 1, "annotation_id": 4}
    ]
    [later], _ = read({"project-1-later.json": json.dumps(brief)})
    assert (later.id, said(later)) == (labels.id, {"Dock pier"})


def test_prodigy_gives_accepted_tasks_and_single_spans_add_up(read):
    def task(text, answer, view, *spans):
        found = [{"start": text.index(words), "end": text.index(words) + len(words), "label": t} for words, t in spans]
        return json.dumps({"text": text, "spans": found, "answer": answer, "_view_id": view, "_input_hash": 1})

    lines = [
        task(TEXT, "accept", "ner", ("Marigold", "SHIP")),
        task(TEXT, "reject", "ner", ("old", "SHIP")),
        task(TEXT, "accept", "ner", ("pier", "DOCK")),
        task("Skipped.", "ignore", "ner_manual"),
        task("Calm seas.", "accept", "ner_manual"),
    ]
    [some, none], _ = read({"answers.jsonl": "\n".join(lines)})
    assert (said(some), some.is_complete("mentions")) == ({"Ship Marigold", "Dock pier"}, False)
    assert (said(none), none.is_complete("mentions")) == (set(), True)


def test_inline_xml_of_other_tools(read):
    text = """<corpus><DOC><DOCNO>n1</DOCNO><TEXT><p><ENAMEX TYPE="PERSON">Ann <b>Lee</b></ENAMEX> left</p><p><Place
        >Leeds</Place> on <TIMEX3 type="DATE">Monday</TIMEX3> &amp; hid.</p></TEXT></DOC></corpus>"""
    [labels], _ = read({"a.xml": text}, PEOPLE)
    assert (labels.id, labels.text.strip()) == ("n1", "Ann Lee left\n\nLeeds on Monday & hid.")
    assert said(labels) == {"Person Ann Lee", "Place Leeds", "DATE Monday"}


def test_the_commands_export_labels_and_evaluate_on_them(make_project, obie, tmp_path):
    project = make_project(ONTOLOGY, RULES, SEEDS)
    project.add(Document("a", TEXT))
    project.export(tmp_path / "labels", format="brat")
    labels = tmp_path / "labels" / "a.ann"
    labels.write_text(labels.read_text(encoding="utf-8").replace("\tShip", "\tBoat"), encoding="utf-8")
    scores = obie("evaluate", project.folder, "labels/a.ann", "--rename", "Boat=Ship").stdout
    assert "arguments" in scores and "missed" not in scores.lower()

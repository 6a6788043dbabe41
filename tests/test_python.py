import re
import subprocess
import sys
import tomllib
from html.parser import HTMLParser
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest
import spacy
from fires import ONTOLOGY, RULES
from hypothesis import given
from hypothesis import strategies as st
from reading import typed
from spacy.tokens import DocBin
from test_docs import ROOT, examples

import obie
from obie import Annotations, Document, ObieError
from obie.annotations import Evidence, Mention, Span

TEXT = "A blaze gutted the depot on Monday."
NEAR = "- {relation: near, pattern: <subject> adjoins <object>}\n"
FACTORY = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["entry-points"]["spacy_factories"]["obie"]


@pytest.fixture
def fires(make_project):
    return make_project(ONTOLOGY + "relations:\n  near: {domain: Site, range: Site, symmetric: true}", RULES + NEAR)


@pytest.fixture
def nlp(fires):
    EntryPoint("obie", FACTORY, "spacy_factories").load()
    pipeline = spacy.blank("en")
    pipeline.add_pipe("obie", config={"domain": str(fires.folder), "set_ents": True})
    return pipeline


def test_each_example_prints_what_its_comment_says(nlp, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("fires.yaml").write_text(examples("README.md", "yaml")[0])
    names = {}
    for example in examples("docs/python.md", "python")[:-1]:
        exec(example, names)
        assert capsys.readouterr().out.splitlines() == re.findall(r"^# (.*)", example, re.MULTILINE)


def test_a_stream_is_lazy_and_names_what_is_no_text(fires):
    taken, faults = [], []
    with obie.load(fires.folder, workers=1, on_fault=faults.append) as project:
        found = project.stream(taken.append(text) or text for text in (TEXT, float("nan"), "", Document("d", TEXT)))
        assert (next(found).document.id, taken) == ("0", [TEXT])
        assert [rest.document.id for rest in found] == ["2", "d"]
    assert list(map(str, faults)) == ["1: nan is not a text."]
    assert len(list(fires.stream(TEXT))) == 1


@pytest.mark.parametrize(
    ("until", "counts"),
    [("mentions", (0, 0, 0)), ("events", (1, 1, 0)), ("incidents", (1, 1, 1)), ("inference", (1, 2, 1))],
)
def test_the_pipeline_stops_after_a_stage(fires, until, counts):
    found = fires.extract_text(f"{TEXT} The factory adjoins the warehouse.", until=until)
    assert [text for text, type_ in typed(found) if type_ == "Site"] == ["depot", "factory", "warehouse"]
    assert (len(found.events), len(found.relations), len(found.templates), len(found.times)) == (*counts, 1)


def test_rules_build_on_a_finders_mentions_and_triggers(fires):
    [found] = fires.stream(["The mishap gutted Unit 7."], finders=[lambda _: [(4, 10, "fire"), (18, 24, "Site", 0.7)]])
    assert [(t.type, t.slots) for t in found.templates] == [("Fire", {"site": [["Unit 7"]]})]
    assert [m.confidence for m in found.mentions if m.type == "Site"] == [0.7]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"until": "mention"}, 'Did you mean "mentions"'),
        ({"finders": [lambda _: [(0, 1, "Sight")]]}, "Sight"),
        ({"finders": [lambda _: [(0, 99, "Site")]]}, "within the text"),
        ({"finders": [lambda _: 1 / 0]}, "In your finder <lambda>: ZeroDivisionError"),
    ],
)
def test_a_wrong_stage_or_finder_is_named(fires, options, message):
    with pytest.raises(ObieError, match=message):
        fires.extract_text(TEXT, **options)


def test_a_frame_has_typed_columns_and_unaltered_text_even_when_empty(fires):
    frame = obie.to_frame(fires.extract_text(f"= {TEXT}", date="2025-03-12"))
    assert set(frame["sentence"]) == {f"= {TEXT}"}
    assert frame.query("kind == 'time'")["value"].tolist() == ["2025-03-10"]
    assert obie.to_frame([]).dtypes[["start", "confidence"]].tolist() == frame.dtypes[["start", "confidence"]].tolist()


def test_a_missing_extra_gives_the_install_command(fires, monkeypatch):
    monkeypatch.setattr("obie.extras.find_spec", lambda name: None)
    with obie.load(fires.folder, scheduler="tcp://127.0.0.1:1") as project:
        calls = lambda: obie.to_frame([]), lambda: obie.to_graph(fires), lambda: list(project.stream([TEXT]))
        for extra, call in zip(("frames", "graph", "cluster"), calls, strict=True):
            with pytest.raises(ObieError, match=rf"pip install .obie\[{extra}\]"):
                call()


class Shown(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.open, self.text, self.marked, self.labels = [], "", set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        if self.open[-1] == "span":
            self.labels.append(data)
        else:
            self.marked.update(range(len(self.text), len(self.text) + len(data)) if "mark" in self.open else ())
            self.text += data


@given(st.text("<b>&\"' é🔥", min_size=8), st.sets(st.tuples(st.integers(0, 3), st.integers(4, 8))))
def test_highlighting_keeps_the_text_whatever_it_holds_and_however_spans_overlap(text, places):
    spans = [Span(start, end, text[start:end]) for start, end in places]
    mentions = tuple(Mention(span, "<Site>", 0.5, Evidence(span, text)) for span in spans)
    shown = Shown(obie.highlight(Annotations(Document("d", text), mentions))._repr_html_())
    assert (shown.text, shown.labels) == (text, ["<Site>"] * len(spans))
    assert shown.marked == {at for start, end in places for at in range(start, end)}


def test_the_component_sets_what_a_docbin_keeps(nlp):
    doc = nlp.make_doc(f"🔥 {TEXT} The factory adjoins the warehouse.")
    doc._.date = "2025-03-12"
    [doc] = DocBin().from_bytes(DocBin(docs=[nlp(doc)], store_user_data=True).to_bytes()).get_docs(nlp.vocab)
    assert [span.text for span in doc.ents] == ["depot", "factory", "warehouse"]
    assert [(span.text, span.label_) for span in doc.spans["obie_triggers"]] == [("blaze", "Fire")]
    assert ("factory", "warehouse") in [(r["subject"]["text"], r["object"]["text"]) for r in doc._.relations]
    assert [(a["role"], a["filler"]["text"]) for a in doc._.events[0]["arguments"]] == [("site", "depot")]
    assert doc._.incidents[0]["date"] == "2025-03-10"
    assert not nlp("")._.events


def test_spacy_finds_the_component_and_a_saved_pipeline_has_its_own_domain(nlp, fires, tmp_path):
    nlp.to_disk(tmp_path / "saved")
    fires.folder.rename(tmp_path / "elsewhere")
    # As an installer writes it, so that the test holds before the package is installed again.
    (record := tmp_path / "obie-0.dist-info").mkdir()
    (record / "METADATA").write_text("Name: obie\nVersion: 0\n")
    (record / "entry_points.txt").write_text(f"[spacy_factories]\nobie = {FACTORY}\n")
    script = f"import spacy; print(spacy.load('saved')({TEXT!r}).ents)"
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.stdout == "(depot,)\n", done.stderr

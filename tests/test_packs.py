import io
import json
import shutil
import zipfile

import invented
import numpy as np
import pytest
import test_teaching
from fires import ONTOLOGY, RULES, as_records, reports
from hypothesis import given, settings
from hypothesis import strategies as st
from reading import typed
from test_docs import examples

import obie
from obie import Document, ObieError, Project
from obie.demo import PACK, pack_demo
from obie.documents.sources import Source
from obie.domain.committee import Committee, Tally
from obie.domain.learned import Learned
from obie.packs.contents import MANIFEST
from obie.packs.unpacking import read_pack
from obie.packs.wording import without_wording


def members(file):
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repacked(file, changes):
    content = members(file) | changes
    with zipfile.ZipFile(changed := file.with_name("changed.obie"), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in content.items():
            if member is not None:
                archive.writestr(name, member)
    return changed


@pytest.fixture
def pack(make_project, tmp_path):
    make_project(ONTOLOGY, RULES).pack(tmp_path / "fires.obie")
    return tmp_path / "fires.obie"


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    (folder / "o.yaml").write_text(invented.ONTOLOGY)
    (folder / "train.jsonl").write_text("\n".join(map(json.dumps, invented.reports(24, "mentions", "events"))))
    with Project.create(folder / "project", folder / "o.yaml") as project:
        project.train(folder / "train.jsonl")
        project.pack(folder / "drugs.obie")
        yield project, folder / "drugs.obie"


def test_the_demos_pack_is_up_to_date(tmp_path):
    pack_demo(tmp_path / "new.obie")
    assert members(PACK) == members(tmp_path / "new.obie"), 'Run python -c "import obie.demo as d; d.pack_demo()"'


def test_the_documented_commands_give_the_projects_output(make_project, obie, jsonl, tmp_path):
    (tmp_path / "reports").mkdir()
    project, inputs = make_project(ONTOLOGY, RULES), jsonl(as_records(reports(3)), "reports/a.jsonl")
    project.export(expected := io.BytesIO(), inputs)
    project.close()
    project.folder.rename(tmp_path / "fires")
    for line in [*examples("docs/packs.md", "sh")[0].splitlines(), examples("docs/scale.md", "sh")[0].splitlines()[0]]:
        obie(*line.split()[1:])
    [shard] = (tmp_path / "facts").glob("part-*.jsonl")
    assert (tmp_path / "facts.jsonl").read_bytes() == shard.read_bytes() == expected.getvalue()
    assert (tmp_path / "copy" / "rules.yaml").read_text() == RULES
    (tmp_path / "fires.obie").rename(tmp_path / "fires.domain")
    assert "holds no documents" in obie("extract", "fires.domain", status=2).stderr
    assert "would destroy" in obie("extract", "fires.domain", inputs, "-o", "fires.domain", status=1).stderr


def test_seeds_lists_aliases_and_the_threshold_travel_and_quotations_do_not(make_project, tmp_path):
    rules = f"# As in: The night shift ran out.\n{RULES}- event: Fire\n  pattern: <site> burned\n  Tests:\n"
    project = make_project(ONTOLOGY, rules + "  - {text: The old depot burned., finds: {site: depot}}\n")
    project.seed("Fire", "inferno")
    (project.folder / "terms" / "more").mkdir(parents=True)
    (project.folder / "terms" / "more" / "Site.csv").write_text("term,id\nNorth Yard,Q1\n")
    (project.folder / "aliases.yaml").write_text("same:\n- [North Yard, Old Dock]\n")
    (project.folder / "obie.toml").write_text("threshold = 0.85\n")
    project.pack(tmp_path / "a.obie")
    text = "An inferno gutted North Yard. A blaze followed. The factory burned."
    with obie.load(tmp_path / "a.obie") as copy:
        assert copy.extract_text(text) == project.extract_text(text)
        assert "Q1" in [mention.link for mention in copy.extract_text(text).mentions]
        assert (copy.domain.threshold, copy.domain.aliases) == (0.85, project.domain.aliases)
        copy.pack(tmp_path / "b.obie")
    assert not copy.folder.exists()
    assert (tmp_path / "a.obie").read_bytes() == (tmp_path / "b.obie").read_bytes()
    assert not any(words in members(tmp_path / "a.obie")["rules.yaml"] for words in (b"night shift", b"old depot"))


def test_an_ontology_travels_with_what_it_imports(tmp_path):
    prefixes = "@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix : <http://example.org/> .\n"
    (tmp_path / "a.ttl").write_text(f"{prefixes}:a a owl:Ontology . :Site a owl:Class .")
    with Project.create(tmp_path / "project", tmp_path / "a.ttl") as project:
        (project.folder / "b.ttl").write_text(f"{prefixes}:b a owl:Ontology . :Depot a owl:Class .")
        (project.folder / "ontology.ttl").write_text(f"{(tmp_path / 'a.ttl').read_text()} :a owl:imports :b .")
        project.pack(tmp_path / "a.obie")
    with obie.load(tmp_path / "a.obie") as copy:
        assert set(copy.ontology.classes) == {"Site", "Depot"}


def test_what_was_taught_travels_without_the_answers_sentences(make_project, tmp_path):
    project = make_project(test_teaching.ONTOLOGY, seeds={"Drug": ["heroin"], "Gun": ["rifle"]})
    project.add(*(documents := test_teaching.reports()[:14]))
    round_ = project.teach()
    for number in range(8):
        reply = test_teaching.truth(question := round_.question().to_json())
        round_.answer(reply | {"everywhere": True} if number % 2 and question["kind"] == "mention" else reply)
    round_.finish()
    assert any(verdict.everywhere for verdict in project.domain.verdicts)
    project.pack(tmp_path / "a.obie")
    content = b" ".join(members(tmp_path / "a.obie").values()).decode(errors="replace").lower()
    runs = [d.text.lower().split()[n : n + 5] for d in documents for n in range(len(d.text.split()) - 4)]
    assert not [run for run in runs if " ".join(run) in content]
    assert not [document for document in documents if f'"{document.id}"' in content]
    new = [Document(f"new {d.id}", d.text) for d in documents[:7]]
    with Project.create(tmp_path / "copy", tmp_path / "a.obie") as copy:
        copy.add(*new)
        assert list(copy.extract(*new)) == list(project.extract(*new))
        assert copy.inventory().rules == project.inventory().rules
        with pytest.raises(ObieError, match="cannot be taught further"):
            copy.teach()


def test_what_was_trained_travels_and_is_never_lost_unasked(trained, tmp_path):
    (project, pack), text = trained, "Police seized morphine from Hugo Lindqvist on Thursday."
    content = b" ".join(members(pack).values()).lower()
    assert not [report for report in invented.reports(24) if report["text"][:-1].lower().encode() in content]
    assert rb"\u0001" in content  # as a veiled cue starts
    with Project.create(tmp_path / "copy", pack) as copy:
        assert ("Hugo Lindqvist", "Person") in typed(copy.extract_text(text))
        texts = [text, *(report["text"] for report in invented.reports(4))]
        assert list(copy.stream(texts)) == list(project.stream(texts))
        with pytest.raises(ObieError, match="would be lost by training"):
            copy.train(pack.with_name("train.jsonl"))
        copy.edit.rename("Drug", "Narcotic")
        with pytest.raises(ObieError, match="need Drug, which the ontology no longer has"):
            copy.extract_text(text)
        shutil.rmtree(copy.folder / "packed")
        assert not copy.domain.learned.committees


def test_what_the_fast_setting_learned_travels(trained, tmp_path, monkeypatch):
    monkeypatch.setattr("obie.store.fast.LEAST_TEXT", 0)
    text = "Police seized heroin from Hugo Lindqvist on Thursday."
    with Project(trained[0].folder, fast=True) as project:
        project.pack(tmp_path / "a.obie")
        expected = project.extract_text(text)
    with obie.load(tmp_path / "a.obie", fast=True) as copy:
        assert copy.extract_text(text) == expected != trained[0].extract_text(text)


def test_runs_of_words_are_veiled_and_count_as_before():
    long = "one two three four five six seven eight nine"
    cues, counts = ("red car", "sold the red", long, f"{long} ten"), np.array([[0, 1], [3, 0], [0, 1], [0, 2]], "f")
    committee = Committee(
        ("", "Car"), counts.sum(axis=0), (), {"term": Tally(cues, counts)}, (), counts, counts[0], 0.5
    )
    tally = without_wording(Learned(committees={"mention": committee})).committees["mention"].tallies["term"]
    assert [cue for cue in tally.cues if " " in cue] == [f"{long} ten", "red car"]
    assert tally.of([*cues, "unseen"]).tolist() == [*counts.tolist(), [0, 0]]


def manifest(pack, **changes):
    return {MANIFEST: json.dumps(json.loads(members(pack)[MANIFEST]) | changes)}


RULING = {"task": "filler", "place": "", "pattern": "<<", "label": "site", "event": "Fire"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda p: manifest(p, format=99) | {"new.bin": "?"}, "format 99.*Upgrade obie"),
        (lambda p: manifest(p, encoder="/models/mine"), 'wrong at "encoder"'),
        (lambda p: manifest(p, seeds=[["Fire"]]), 'wrong at "seeds'),
        (lambda p: manifest(p, rulings=[RULING]), "changed.obie: "),
        (lambda p: {MANIFEST: "[" * 100_000}, "not JSON"),
        (lambda p: {MANIFEST: None}, "Is not a pack"),
        (lambda p: {"ontology.yaml": None}, "holds no ontology"),
        (lambda p: {"ontology.yaml": "id: x\nimports: [other]\nclasses: {A: {}}"}, "not in the YAML form"),
        (lambda p: {"rules.yaml": "- event: Flood\n  pattern: <site> sank"}, "changed.obie!rules.yaml:1: "),
        (lambda p: {"../outside.txt": "x"}, "no place in a pack"),
        (lambda p: {"terms/../../outside.txt": "x"}, "no place in a pack"),
        (lambda p: {"obie.toml": "x"}, "no place in a pack"),
        (lambda p: {"terms/a": "x", "terms/a/b.csv": "x"}, "cannot be unpacked"),
        (lambda p: {"terms/a.csv": bytes(70 << 20)}, "Unpacks to over"),
        (lambda p: {"encoder/encoder.onnx": "x"}, "Is damaged"),
        (lambda p: {"encoder/encoder.onnx": "x", "encoder/tokenizer.json": "x"}, "encoder is damaged"),
    ],
)
def test_a_bad_pack_is_named_and_leaves_nothing(change, message, pack, tmp_path):
    with pytest.raises(ObieError, match=message):
        Project.create(tmp_path / "copy", repacked(pack, change(pack)))
    assert not (tmp_path / "copy").exists()
    assert not (tmp_path / "outside.txt").exists()


def test_bad_classifiers_are_named_and_no_pickle_is_loaded(trained):
    pack, pickled = trained[1], io.BytesIO()
    np.savez(pickled, outline=np.array([{}], object))
    card = json.loads(members(pack)["packed/card.json"])
    for change, message in [
        ({"packed/learned.npz": pickled.getvalue()}, "classifiers are damaged"),
        ({"packed/learned.npz": members(pack)["packed/learned.npz"][:-99]}, "classifiers are damaged"),
        ({"packed/card.json": "[]"}, "classifiers are damaged"),
        ({"packed/card.json": json.dumps(card | {"version": "0"})}, "another version of obie"),
    ]:
        with pytest.raises(ObieError, match=message):
            obie.load(repacked(pack, change))


@settings(max_examples=40)
@given(st.integers(0, PACK.stat().st_size - 1), st.integers(1, 255), st.booleans())
def test_damage_anywhere_is_refused_or_harmless(place, change, is_cut):
    content = bytearray(PACK.read_bytes())
    content[place] ^= change
    try:
        read = read_pack(Source.of(bytes(content[:place] if is_cut else content), "a.obie", "a.obie", None))
    except ObieError:
        return
    assert read == read_pack(Source.of(PACK.read_bytes(), "a.obie", "a.obie", None))

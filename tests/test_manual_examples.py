"""The manual's examples that need only a small project. Those that need a server or a cluster are tested with it."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from manual import DOCS, examples, run

from obie import Document, Filter, ObieError, Project, demo
from obie.domain.learned import Learned
from obie.ontology.sketch import read_sketch

TEXTS = {
    "wire-0114": "Mara Voss works for Norvane Labs. Norvane Labs bought Tessaly Optics. Sam Reyes is in Aldersthorpe.",
    "wire-0310": "Norvane Labs recalled its heaters. A blaze gutted a warehouse in Leeds. Blue Cell Inc. paid.",
    "sport-0311": "Sam Reyes scored twice.",
}


@pytest.fixture(scope="module")
def read_news(tmp_path_factory):
    with Project.create(tmp_path_factory.mktemp("manual") / "news", demo.PACK) as project:
        project.add(*(Document(id_, text, "2025-03-10") for id_, text in TEXTS.items()))
        project.update()
    return project.folder


@pytest.fixture
def news(read_news, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Project(shutil.copytree(read_news, tmp_path / "news")) as project:
        yield project


def shell(page, number, **changes):
    """What the commands of one example print. Rounds of questions end at once, since nobody answers."""
    text, printed = examples(page, "sh")[number].replace(" && ", "\n"), ""
    for old, new in changes.items():
        text = text.replace(old, new)
    for line in re.findall(r"(?m)^obie (.*)", text):
        words = shlex.split(line, comments=True)
        printed += run(*words, *["--json"] * (words[0] == "teach")).stdout
    return " ".join(printed.split())


def test_every_page_is_listed_and_every_link_leads_to_a_heading():
    readme = DOCS.parent / "README.md"
    for page in DOCS.glob("*.md"):
        assert f"(docs/{page.name})" in readme.read_text(encoding="utf-8")
    for page in (readme, *DOCS.glob("*.md")):
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8")) if anchor else [""]
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles], (page.name, anchor)


def test_the_readmes_job(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("fires.yaml").write_text(examples("../README.md", "yaml")[0])
    Path("reports").mkdir()
    Path("reports/a.txt").write_text("A warehouse in Hull caught fire.")
    assert "There was a fire in Hull" in shell("../README.md", -1)
    shell("teaching.md", 0, drugs="fires", abstracts="reports", Chemical="Site", Disease="Site")
    shell("reading.md", 0, docs="reports")
    assert "Hull" in Path("facts.csv").read_text(encoding="utf-8")


def test_knowledge_and_asking(news, capsys):
    printed = shell("knowledge.md", 0)
    assert "Mara Voss" in printed and "fire in Leeds" in printed and "recalled its heaters" in printed
    assert shell("asking.md", 0).startswith("Norvane Labs")
    exec(examples("asking.md", "python")[0], {"project": news})
    assert capsys.readouterr().out.startswith("Norvane Labs")


def test_exploring(news):
    shell("exploring.md", 0)
    news.add(Document("late", "Tessaly Optics recalled its lenses.", "2025-04-01"))
    delivered = []
    exec(examples("exploring.md", "python")[0], {"project": news, "deliver": delivered.extend})
    assert {fact.document for fact in delivered} == {"late"}
    assert shell("exploring.md", 1, **{"fire-warehouse": news.explore().topics()[0].id})
    assert "Norvane Labs" in shell("exploring.md", 2)
    assert "job cuts" in shell("exploring.md", 3)


def test_auditing(news):
    asked, reported, settled, export, closed = (
        shlex.split(line, comments=True)[1:] for line in examples("audit.md", "sh")[0].splitlines()
    )
    assert json.loads(run(*asked, "--json").stdout)["document"] in TEXTS
    assert "no answers yet" in run(*reported).stdout
    run(*settled, "--json")
    with pytest.raises(ObieError, match="No threshold is known"):  # Nobody answered.
        run(*export)
    run(*closed)


def test_corrections(news):
    known = news.knowledge()
    [recall], [takeover] = (known.facts(Filter(kind="event", type=name)) for name in ("Recall", "Takeover"))
    rejected, edited = re.findall(r"f[0-9a-f]{16}", examples("corrections.md", "sh")[0])
    shell("corrections.md", 0, **{rejected: recall.id, edited: takeover.id})
    assert [entry.is_undone for entry in news.correct.history(limit=5)] == [True, False, False, False, False]
    shell("corrections.md", 1, bo="ann")
    assert "rejected" in Path("ann.jsonl").read_text(encoding="utf-8")


def test_exports_and_labels(news, monkeypatch):
    monkeypatch.setattr("obie.learning.training.learn", lambda *_, **__: Learned())  # Fitting is tested elsewhere.
    shell("formats.md", 0)
    assert all(Path(name).exists() for name in ("news.xlsx", *re.findall(r"=(\S+)", examples("formats.md", "sh")[1])))
    shell("incidents.md", 0, attacks="news")
    assert "Tessaly Optics" in Path("incidents.csv").read_text(encoding="utf-8")
    Path("train.conll").write_text("Irish B-NORP\nstaff O\nsaw O\nHamlet B-MISC\nin O\nLeeds B-LOC\n")
    shell("labelling.md", 0, Group="Organization")
    assert news.workshop.overview().labelled == len(TEXTS) + 1


@pytest.mark.parametrize(("page", "language"), [("formats.md", "xml"), ("training.md", "json")])
def test_labelled_examples(make_project, tmp_path, page, language):
    [text] = examples(page, language)
    file = tmp_path / f"labels.{language.replace('json', 'jsonl')}"
    file.write_text(json.dumps(json.loads(text)) if language == "json" else text)
    project = make_project(rules="- {event: Bombing, pattern: <perpetrator> bombed}")
    assert not [mistake for mistake in project.evaluate(file).mistakes if mistake.layer in ("triggers", "realis")]


def test_ontologies_and_domains(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    terms = "[Term]\nid: DOID:1\nname: breast cancer\n\n[Term]\nid: DOID:2\nname: breast carcinoma\nis_a: DOID:1\n"
    Path("doid.obo").write_text(f"format-version: 1.2\n\n{terms}")
    shell("ontologies.md", 0)
    assert "BreastCarcinoma" in Path("cancers.owl").read_text(encoding="utf-8")

    Path("baseball.yaml").write_text("classes: {Pitcher: , Strike: }")
    Path("labour.ttl").write_text("<https://example.org/work#Wage> a <http://www.w3.org/2002/07/owl#Class> .")
    Path("fires.obo").write_text("format-version: 1.2\n\n[Term]\nid: FIRE:1\nname: wildfire\n")
    shell("domains.md", 0)
    with Project("news") as project:
        assert list(project.ontology.domains) == ["baseball", "fires", "labour"]
    [record] = examples("domains.md", "yaml")
    names = ", ".join(f"{name}: " for name in sorted(set(re.findall(r"\b[A-Z]\w+", record))))
    sketch = f"classes: {{{names}}}\nrelations: {{playsFor: {{domain: Person, range: Organization}}}}\n{record}"
    assert list(read_sketch(sketch, "news.yaml").domains) == ["baseball", "labour"]


def test_the_yaml_files(news, make_project):
    news.edit.add("HoldingCompany", parents=["Company"])
    (news.folder / "aliases.yaml").write_text(examples("reading.md", "yaml")[0])
    with (news.folder / "rules.yaml").open("a", encoding="utf-8") as rules:
        rules.write(examples("inference.md", "yaml")[0])
    found = news.extract_text("Norvane Labs Inc. acquired Tessaly Optics Ltd.")
    assert "owns" in [relation.type for relation in found.relations if relation.premises]

    attacks = make_project(examples("incidents.md", "yaml")[0], examples("training.md", "yaml")[0])
    assert [template.slots for template in attacks.extract_text("A bomb exploded.").templates] == [
        {"weapon": [["bomb"]]}
    ]

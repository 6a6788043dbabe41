"""Erasing and backups."""

import io
import json
import random
import re
import shutil
import sqlite3
import subprocess
import sys
import zipfile
import zlib
from contextlib import closing, suppress

import invented
import pytest
from harbour import harbour
from manual import run_examples
from served import done, serving

from obie import Document, ObieError, Project
from obie.collection.values import Filter
from obie.domain.learned import MENTION
from obie.intake.watching import watch
from obie.learning.questions import SpanQuestion
from obie.store import fast, scrubbing
from obie.store.audits import AUDIT_ANSWER
from obie.store.database import impatient

SECRET = "Police seized zyxquorine from Ilse Zwartkop on Monday. Zwartkop flumboozled a krellboat."
RARE = "zyxquorin", "wartkop", "flumboozl", "krellboat", "dossier-x"
WRITER = """
import itertools, sys, time
from obie import Document, Project

project = Project(sys.argv[1])
for number in itertools.count():
    for batch in range(2):
        project.add(*(Document(f"{number} {batch} {n}", "The Norvik sank.") for n in range(50)))
        time.sleep(0.1)
    project.edit.add(f"Kind{number}")
    print(flush=True)
"""


def traces(folder, words=RARE):
    """Each file that has one of the words: in any byte, in a packed cell, or as a word of the search index."""
    found = set()
    for file in (file for file in folder.rglob("*") if file.is_file()):
        contents = [file.read_bytes()]
        if file.suffix == ".sqlite":
            contents += cells(file)
        text = b" ".join(contents).replace(b"\0", b"").lower()  # NumPy has four bytes for a character.
        found |= {(file.relative_to(folder).parts[0], word) for word in words if word.encode() in text}
    return found


def cells(file):
    with closing(sqlite3.connect(file)) as database:
        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")]
        if "words" in tables:
            database.execute("CREATE VIRTUAL TABLE temp.indexed USING fts5vocab(main, words, row)")
            tables.append("temp.indexed")
        for cell in (cell for table in tables for row in database.execute(f"SELECT * FROM {table}") for cell in row):
            with suppress(TypeError, zlib.error):
                cell = zlib.decompress(cell)
            yield cell if isinstance(cell, bytes) else str(cell).encode()


def tell(project, id_, words, reply):
    document = project.workshop.document(id_)
    span = (start := document.text.index(words)), start + len(words)
    question = SpanQuestion(MENTION, document, (span,), "Drug", (0, len(document.text)))
    project._domains.answers.add(question, reply, project.ontology)


@pytest.fixture(scope="module")
def worked_on(tmp_path_factory):
    """A project in which all that can be done with a document was done with the secret one."""
    home = tmp_path_factory.mktemp("worked")
    (home / "ontology.yaml").write_text(invented.ONTOLOGY)
    (home / "inbox").mkdir()
    (home / "inbox" / "secret.jsonl").write_text(json.dumps({"id": "dossier-x", "text": SECRET}))
    with Project.create(home / "project", home / "ontology.yaml") as project, pytest.MonkeyPatch.context() as patch:
        project.seed("Drug", *invented.DRUGS)
        project.seed("Person", *invented.PEOPLE)
        project.add(*(Document(**record) for record in invented.reports(12)))
        list(watch(project, home / "inbox", once=True, settle=0))
        project.explore().watchlists.add("drugs", types="Drug")
        tell(project, "dossier-x", "zyxquorine", {"answer": "yes", "everywhere": True})
        project.correct.mark("dossier-x", "krellboat", "Vessel")
        project.correct.mark("dossier-x", "flumboozled", "Sinking")
        project.correct.mark("dossier-x", "Ilse Zwartkop", "Person")
        project.correct.merge("Ilse Zwartkop", project.knowledge(update=False).profiles(type="Person").items[0].id)
        project.update()
        explorer = project.explore()
        [news] = explorer.watchlists.news()
        explorer.watchlists.mark_reported("drugs", news.until)
        explorer.watchlists.add("people", entities="Ilse Zwartkop")
        explorer.watchlists.remove("people")
        explorer.topics(3), explorer.discovery.suggestions()
        project.sparql("ASK {}")
        project.audit.begin(seed=0)
        round_ = project.audit.ask("mention", only="passages")
        while question := round_.question():
            round_.answer({"answer": "yes" if question.document.id == "dossier-x" else "unsure"})
        assert any(entry.document == "dossier-x" for entry in project._log.latest([AUDIT_ANSWER], 0, -1))
        patch.setattr(fast, "LEAST_TEXT", 100)
        project._domains.current(fast=True)
    assert {word for _, word in traces(home / "project")} == set(RARE)
    return home / "project"


@pytest.fixture
def secret(worked_on, tmp_path):
    with Project(shutil.copytree(worked_on, tmp_path / "project")) as project:
        yield project


def test_no_byte_of_a_removed_document_is_left(secret):
    with Project(secret.folder):  # While another has it open, the write-ahead log is not deleted.
        secret.remove("dossier-x")
        assert not traces(secret.folder)
    assert secret.update() == 12
    assert not traces(secret.folder)


def test_no_byte_of_a_replaced_text_is_left(secret):
    secret.add(Document("dossier-x", "Police seized opium from a man on Monday."), replace=True)
    secret.update()
    assert {word for _, word in traces(secret.folder)} == {"dossier-x"}


@pytest.mark.parametrize("is_replaced", [False, True])
def test_no_byte_of_a_labelled_text_is_left(make_project, jsonl, is_replaced):
    marked = "Police seized [Drug zyxquorine] from [Person Ilse Zwartkop], who flumboozled a [Vessel krellboat]."
    document, spans = invented.labelled("dossier-x", marked)
    project, partial = make_project(invented.ONTOLOGY), {"partial": ["mentions"]}  # so that no network is trained
    others = [record | partial for record in invented.reports(4, "mentions")]
    project.train(jsonl([*others, document | partial | {"mentions": list(spans.values())}]))
    assert ("Drug", "zyxquorine") in project.domain.learned.terms
    project.train(jsonl([others[0] | {"id": "dossier-x"}])) if is_replaced else project.remove("dossier-x")
    assert not traces(project.folder, RARE[:-1] if is_replaced else RARE)


def test_a_removed_documents_facts_leave_the_profiles_the_search_and_the_exports(make_project, tmp_path):
    project = harbour(make_project, "The Norvik struck the Zembla.", "The Norvik unloaded grain.")
    assert project.knowledge().profile("Norvik").documents == 2
    project.remove("d0")
    knowledge = project.knowledge()
    assert (knowledge.profiles("Zembla").total, knowledge.search("struck").total) == (0, 0)
    assert knowledge.profile("Norvik").documents == 1
    for format in ("jsonl", "csv", "turtle", "graphml", "xml"):
        project.export(tmp_path / "facts", format=format)
        assert {*re.findall("Zembla|Collision|grain", (tmp_path / "facts").read_text())} == {"grain"}


def test_an_edited_text_keeps_the_answers_about_what_is_left_of_it(make_project):
    padding = "It was a calm day with little wind. "
    text = padding.join(["The Brumio sank on the way to Zwartkop. ", "The krellboat left. ", "A barge came. "])
    text += f"{padding}A tug went by."
    project = harbour(make_project, text, "A barge sank.")
    for words in ("Brumio", "krellboat", "tug"):
        project.correct.mark("d0", words, "Harbour")
    tell(project, "d0", "barge", {"answer": "fix", "type": "Vessel", "everywhere": True})
    project.add(Document("d0", f"The Brumio sank on the way to Leith. {padding * 2}A tug went by."))
    said = project._domains.answers.read(project.ontology)
    assert [verdict.spans[0].quote for verdict in said.verdicts] == ["Brumio", "tug", "barge"]
    assert not traces(project.folder)


def test_the_answers_go_with_a_row_that_its_file_has_lost(make_project, tmp_path):
    project, file = harbour(make_project), tmp_path / "rows.csv"
    file.write_text("desk,text\nsea,A tug sank.\nsea,A barge sank.\nsea,A krellboat sank.\n")
    project.add(file)
    project.correct.mark(project.knowledge().search("krellboat").items[0].document, "krellboat", "Vessel")
    file.write_text("desk,text\nsea,A tug sank.\nsea,A barge sank.\n")
    assert project.add(file)["removed"] == 1
    assert not traces(project.folder)


def test_an_answer_about_a_document_that_was_removed_meanwhile_is_not_kept(make_project):
    project = harbour(make_project, "A krellboat sank.")
    question = SpanQuestion(MENTION, project.workshop.document("d0"), ((2, 11),), "Vessel", (0, 17))
    project.remove("d0")
    project._domains.answers.add(question, {"answer": "yes"}, project.ontology)
    assert not traces(project.folder)


def test_no_copy_is_left_in_a_page_that_a_row_was_moved_out_of(make_project):
    project, chance = harbour(make_project), random.Random(0)
    texts = {f"{chance.random()}": f"qq{n}zz " + "word " * chance.randrange(200) for n in range(1500)}
    project.add(*(Document(*pair) for pair in texts.items()))
    project.remove(*(gone := chance.sample(sorted(texts), 1000)))
    left = set(re.findall(rb"qq\d+zz", (project.folder / "project.sqlite").read_bytes()))
    assert left.isdisjoint(texts[id_].split()[0].encode() for id_ in gone)


def test_erasing_that_a_reader_holds_up_is_said_and_finished_later(make_project):
    project = harbour(make_project, "A krellboat sank.", "The Norvik sank.")
    with closing(sqlite3.connect(project.folder / "project.sqlite", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM documents").fetchone()
        with (
            pytest.raises(ObieError, match="may still hold their words: another program"),
            impatient(project._database),
        ):
            project.remove("d0")
        reader.execute("COMMIT")
        assert project.knowledge(update=False).facts(Filter(document="d1")).total == 0
        assert not traces(project.folder)


def test_a_large_project_is_not_written_anew_for_each_changed_page(make_project, monkeypatch):
    project = harbour(make_project, "A krellboat sank.", "A tug sank.")
    monkeypatch.setattr(scrubbing, "_WORTH", 1)
    project.add(Document("d0", "A barge sank."))
    assert traces(project.folder)
    project.remove("d1")
    assert not traces(project.folder)


def test_a_backup_opens_with_all_that_was_said(secret, worked_on, tmp_path):
    secret.backup(tmp_path / "copy")
    with Project(tmp_path / "copy") as copy:
        assert copy.update() == 0
        assert copy.correct.history() == secret.correct.history()
        assert copy.knowledge().profiles() == secret.knowledge().profiles()
        assert copy.knowledge().search("krellboat").total == 1
        copy.remove("dossier-x")
        assert not any(look.changes for look in watch(copy, worked_on.parent / "inbox", once=True, settle=0))


def test_a_backup_is_of_one_moment_while_another_process_writes(make_project, tmp_path):
    project, sizes = harbour(make_project), []
    with subprocess.Popen([sys.executable, "-c", WRITER, project.folder], stdout=subprocess.PIPE) as writer:
        try:
            while len(sizes) < 8:
                assert writer.stdout.readline()
                project.backup(folder := tmp_path / f"copy{len(sizes)}")
                with Project(folder) as copy:
                    assert copy._database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
                    sizes.append(sum(name.startswith("Kind") for name in copy.ontology.classes))
                    assert sizes[-1] == copy.workshop.history.page(0, 1).total >= len(sizes)
                    assert copy.count_documents() - 100 * sizes[-1] in (0, 50, 100)
        finally:
            writer.kill()


def test_the_server_gives_a_backup(make_project, tmp_path):
    with serving(harbour(make_project, "The Norvik sank.").folder) as api:
        job = done(api.post("/api/export/project", params={"wait": 60}))
        zipfile.ZipFile(io.BytesIO(api.get(f"/api/jobs/{job['id']}/file").content)).extractall(tmp_path / "restored")
    with Project(tmp_path / "restored" / "project0") as copy:
        assert copy.document_ids() == ["d0"]


def test_the_manuals_examples(make_project, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    project = harbour(make_project, "The Norvik sank.", "The Zembla sank.")
    run_examples("keeping.md", {"backup news": "backup project0", "news a.txt b.txt": "project0 d0 d1"})
    with zipfile.ZipFile("news-monday.zip") as archive:
        archive.extractall("restored")
    for folder in ("news-monday", "restored/project0"):
        with Project(folder) as copy:
            assert copy.knowledge().profile("Zembla").documents == 1
    assert project.document_ids() == []


@pytest.mark.parametrize(
    ("target", "message"),
    [("project0/copy.zip", "belongs outside"), (".", "not an empty folder"), ("no/such/copy", "Cannot be written")],
)
def test_a_backup_destroys_nothing(make_project, tmp_path, target, message):
    with pytest.raises(ObieError, match=message):
        harbour(make_project).backup(tmp_path / target)

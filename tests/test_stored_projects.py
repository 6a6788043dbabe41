"""A project of each format version opens whole. `scripts/stored_project.py` made the archives."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from files import saved

from obie import Project
from obie.store.database import FORMAT_VERSION

DATA = Path(__file__).with_name("data")


def schema(project):
    rows = project._database.execute("SELECT type, name, sql FROM sqlite_schema")
    return {(kind, name, "".join((sql or "").split())) for kind, name, sql in rows}


def test_format_1(make_project, tmp_path):
    (project := make_project()).close()
    (project.folder / "project.sqlite").unlink()
    dump = (DATA / "format1.sql").read_text(encoding="utf-8")
    with closing(sqlite3.connect(project.folder / "project.sqlite")) as database:
        database.executescript(dump.replace("{folder}", tmp_path.resolve().as_posix()))
    with Project(project.folder) as opened:
        assert schema(opened) == schema(make_project())
        assert opened.seeds() == [("Bombing", "bombed")]
        assert [(f.document.id, f.document.date, f.document.metadata, len(f.events)) for f in opened.facts()] == [
            ("a.txt", None, {}, 1),
            ("n1", "2024-03-14", {"desk": "metro"}, 0),
        ]
        assert opened.add(saved(tmp_path, "a.txt", "A gun was found.")) == {"replaced": 1}
        assert opened.add(saved(tmp_path, "b.jsonl", '{"id": "n2", "text": "It snowed."}')) == {"added": 1}
        assert opened.document_ids() == ["a.txt", "n1", "n2"]


@pytest.mark.parametrize("version", range(2, FORMAT_VERSION + 1))
def test_later_formats(version, make_project, tmp_path):
    shutil.unpack_archive(DATA / f"format{version}.zip", folder := tmp_path / "old")
    with closing(sqlite3.connect(folder / "project.sqlite")) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (version,)
        log = database.execute("SELECT * FROM log").fetchall()
    with Project(folder) as project:
        assert schema(project) == schema(make_project())
        assert project._database.execute("SELECT * FROM log").fetchall() == log
        assert project.knowledge(update=False).search("cafe").total == 1
        assert set(project.ontology.classes) == {"Cargo", "Delivery", "Sinking", "Tanker", "Vessel"}
        assert project.seeds() == [("Sinking", "sank")]
        assert project.update() == 3
        assert project.domain.learned.terms == (("Vessel", "schooner"),)
        assert {(verdict.task, verdict.spans[0].quote, verdict.label) for verdict in project.domain.verdicts} >= {
            ("mention", "dinghy", "Vessel"),
            ("mention", "ferry boat", None),
            ("relation", "tug", None),
            ("incident", "The barge delivered grain.", "Delivery"),
            ("same", "delivered timber", None),
        }
        assert len(project.domain.rules) == 3  # with the pattern that she approved
        a, b, c = project.facts()
        assert (a.document.date, a.document.metadata) == ("2024-03-14", {"desk": "port"})
        assert {(m.span.text, m.type) for m in a.mentions} >= {("lighter", "Vessel"), ("grain", "Cargo")}
        assert "timber" not in {mention.span.text for mention in b.mentions if mention.type}
        assert [(template.type, template.slots) for template in b.templates] == [("Sinking", {"wreck": [["ferry"]]})]
        assert [event.type for event in c.events] == ["Delivery", "Delivery"]
        history = project.correct.history(limit=100)
        assert {entry.author for entry in history} == {"ana"}
        assert [entry.text for entry in history if entry.is_undone] == ['"grain": no mention']
        if version >= 3:
            assert project.knowledge().profile("grain").id == project.knowledge().profile("timber").id
            assert [own.types for own in project.explore().watchlists.all()] == [("Delivery",)]
            assert [theme.words for theme in project.explore().themes.all()] == [("timber", "felled")]
            assert project.audit.report().stale
            assert project.audit.close() == 1
        assert project.export_log(tmp_path / "log.jsonl") >= 15

"""A real Dask scheduler and its workers, each a process on loopback with a folder of its own."""

import json
import os
import socket
import subprocess
import sys
import time

import psutil
import pytest
from fires import MISHAPS, ONTOLOGY, RULES, as_records, reports

from obie import Document, ObieError, Project
from obie.domain.verdicts import Anchor
from obie.runs import batches, cluster, remote

pytest.importorskip("distributed")
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Dask:
    def __init__(self, folder):
        self.folder, self.started = folder, []
        (folder / "mishaps.py").write_text(MISHAPS)
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", folder / "scheduler.json")
        while not (self.folder / "scheduler.json").exists() or not self._said().endswith("}"):
            assert self.scheduler.poll() is None
            time.sleep(0.05)
        self.address = json.loads(self._said())["address"]

    def worker(self):
        return self._start("worker", self.address, "--nthreads", "1", "--preload", self.folder / "mishaps.py")

    def kill(self, started):
        if started.poll() is None:
            for process in [started, *psutil.Process(started.pid).children(recursive=True)]:
                process.kill()
        started.wait()

    def _said(self):
        return (self.folder / "scheduler.json").read_text().strip()

    def _start(self, role, *arguments):
        (home := self.folder / f"machine{len(self.started)}").mkdir()
        env = {**os.environ, "TMPDIR": str(home), "DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0"}
        with (home / "log").open("w") as log:
            command = [sys.executable, "-m", "dask", role, *arguments, *LOOPBACK]
            self.started.append(subprocess.Popen(command, cwd=home, env=env, stdout=log, stderr=log))
        return self.started[-1]


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    running = Dask(tmp_path_factory.mktemp("dask"))
    running.first = running.worker()
    yield running
    for process in running.started:
        running.kill(process)


@pytest.fixture
def fires(make_project, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_WEIGHT", 600)
    return make_project(ONTOLOGY, RULES)


def test_files_to_shards_give_what_one_process_does(dask, fires, obie, jsonl, tmp_path):
    inputs = jsonl(as_records(reports(20)))
    fires.export(tmp_path / "one.jsonl", inputs)
    done = obie("extract", fires.folder, inputs, "--shards", "out", "--scheduler", dask.address)
    assert done.stderr.endswith("1 shard written.\n")
    assert [file.read_bytes() for file in (tmp_path / "out").iterdir()] == [(tmp_path / "one.jsonl").read_bytes()]
    assert not [file for file in dask.folder.rglob("*") if file.is_file() and b"on Monday" in file.read_bytes()]


def test_a_worker_with_another_version_is_named(dask, fires, monkeypatch):
    monkeypatch.setattr(remote, "EXTRACTION_VERSION", 0)
    with Project(fires.folder, scheduler=dask.address) as project, pytest.raises(ObieError, match=r"The worker .* has"):
        list(project.extract(*reports(1)))


def test_a_project_loses_nothing_when_its_only_worker_is_killed_and_another_joins(dask, fires, monkeypatch):
    fires.add(*reports(40))
    denial = {"task": "mention", "document": "r030", "label": None, "event": None}
    denial["spans"] = [{name: getattr(Anchor.at(reports(31)[30].text, 19, 26), name) for name in Anchor.__slots__}]
    fires._log.append("answer", {"task": "mention", "answer": "no", "verdicts": [denial]}, "r030")
    monkeypatch.setattr("obie.store.documents.Documents.have_words", lambda _: False)  # so that no encoder learns
    alone = [[(m.span, m.type) for m in found.mentions] for found in fires.extract(*reports(40))]
    assert {type_ for _, type_ in alone[30]} != {type_ for _, type_ in alone[27]}

    def progress(task, done, total):
        if (task, done) == ("Extracting", 3):
            dask.kill(dask.first)
            dask.worker()

    with Project(fires.folder, scheduler=dask.address, progress=progress) as project:
        assert project.update() == 40
    assert fires.update() == 0
    assert [[(m.span, m.type) for m in found.mentions] for found in fires.facts()] == alone
    assert fires._database.execute("SELECT count(*) FROM parses").fetchone() == (40,)


def test_a_document_that_makes_a_worker_raise_or_die_is_named_and_the_rest_finish(dask, fires):
    given, faults = reports(8), []
    given[2:2] = Document("a", "They raise it."), Document("b", "They die always.")
    with Project(fires.folder, scheduler=dask.address, on_fault=faults.append) as project:
        assert list(project.extract(*given)) == list(fires.extract(*reports(8)))
    assert [(fault.place, "died" in fault.message) for fault in faults] == [("a", False), ("b", True)]


def test_an_absent_scheduler_is_named(fires, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECTING", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with Project(fires.folder, scheduler=address) as project, pytest.raises(ObieError, match="No scheduler"):
            list(project.extract(*reports(1)))

"""A real Dask scheduler and its workers, on loopback with TLS, started by the commands in the docs."""

import os
import socket
import subprocess
import sys
import time
from dataclasses import asdict
from pathlib import Path

import psutil
import pytest
import yaml
from fires import MISHAPS, ONTOLOGY, RULES, as_records, reports
from test_docs import examples

from obie import Document, ObieError, Project
from obie.domain.verdicts import Anchor
from obie.runs import batches, cluster, remote

pytest.importorskip("distributed")
config = pytest.importorskip("dask.config")
CERTIFICATE, SETTINGS, SCHEDULER, WORKER, EXTRACT = examples("docs/scale.md", "sh")[1:]


class Dask:
    """Each process has a folder of its own."""

    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.folder, self.address, self.started = folder, f"tls://127.0.0.1:{port}", []
        self.settings = SETTINGS.replace("8786", str(port))
        (folder / "mishaps.py").write_text(MISHAPS)
        assert not self.start(CERTIFICATE + self.settings, folder).wait()
        self.start(f"exec {SCHEDULER}")

    def worker(self):
        return self.start(f"exec {WORKER.strip()} --preload {self.folder / 'mishaps.py'}")

    def start(self, command, home=None):
        (scratch := self.folder / f"machine{len(self.started)}").mkdir()
        env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
        env |= {"TMPDIR": str(scratch), "DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0"}
        exports = self.settings.splitlines()[-1].replace("$PWD", str(self.folder))
        with (scratch / "log").open("w") as log:
            shell = ["sh", "-ec", f"{exports}\n{command}"]
            self.started.append(subprocess.Popen(shell, cwd=home or scratch, env=env, stdout=log, stderr=log))
        return self.started[-1]

    def kill(self, started):
        if started.poll() is None:
            for process in [started, *psutil.Process(started.pid).children(recursive=True)]:
                process.kill()
        started.wait()


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    running = Dask(tmp_path_factory.mktemp("dask"))
    running.first = running.worker()
    settings = yaml.safe_load((running.folder / "tls.yaml").read_text())
    try:
        with config.set(config.merge(config.config, settings)):
            while not is_listening(running.address):
                assert running.started[1].poll() is None
            yield running
    finally:
        for process in running.started:
            running.kill(process)


def is_listening(address):
    time.sleep(0.05)
    with socket.socket() as probe:
        return not probe.connect_ex(("127.0.0.1", int(address.rpartition(":")[2])))


@pytest.fixture
def fires(make_project, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_WEIGHT", 600)
    return make_project(ONTOLOGY, RULES)


def test_files_to_shards_give_what_one_process_does(dask, fires, jsonl, tmp_path):
    fires.export(tmp_path / "one.jsonl", jsonl(as_records(reports(20)), "reports.jsonl"))
    assert not dask.start(EXTRACT.replace("fires", str(fires.folder)), tmp_path).wait()
    assert [file.read_bytes() for file in (tmp_path / "facts").iterdir()] == [(tmp_path / "one.jsonl").read_bytes()]
    assert not [file for file in dask.folder.rglob("*") if file.is_file() and b"on Monday" in file.read_bytes()]


def test_a_worker_with_another_version_is_named(dask, fires, monkeypatch):
    monkeypatch.setattr(remote, "EXTRACTION_VERSION", 0)
    with Project(fires.folder, scheduler=dask.address) as project, pytest.raises(ObieError, match=r"The worker .* has"):
        list(project.extract(*reports(1)))


def test_a_project_loses_nothing_when_its_only_worker_is_killed_and_another_joins(dask, fires, monkeypatch):
    fires.add(*reports(40))
    denial = {"task": "mention", "document": "r030", "label": None, "event": None}
    denial["spans"] = [asdict(Anchor.at(reports(31)[30].text, 19, 26))]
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


def test_a_client_without_the_certificate_or_a_scheduler_is_told_so(dask, fires, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECTING", 0.3)
    with socket.socket() as unused, config.set({"distributed.comm.tls.client.cert": None}):
        unused.bind(("127.0.0.1", 0))
        for address in dask.address, f"tls://127.0.0.1:{unused.getsockname()[1]}":
            with Project(fires.folder, scheduler=address) as project, pytest.raises(ObieError, match="No scheduler"):
                list(project.extract(*reports(1)))

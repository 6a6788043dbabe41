import gzip
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from fires import MISHAPS, ONTOLOGY, RULES, as_records, reports

from obie import Document, ObieError, Project
from obie.documents import lines
from obie.documents.reading import read_documents
from obie.runs import batches, extractor, machine, processes, shards
from obie.store import documents


@pytest.fixture
def fires(make_project):
    return make_project(ONTOLOGY, RULES)


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_WEIGHT", 600)
    monkeypatch.setattr(shards, "SHARD_WEIGHT", 1000)


@pytest.fixture
def jobs(monkeypatch):
    """Those for which workers were started."""
    started, start = [], processes.Processes.__init__
    monkeypatch.setattr(processes.Processes, "__init__", lambda s, job, r: started.append(job) or start(s, job, r))
    return started


def workers_alive():
    return [child for child in psutil.Process().children() if "obie.runs.worker" in child.cmdline()]


def test_a_large_job_takes_every_core_from_a_thread_and_gives_what_one_process_does(fires, jobs, monkeypatch):
    monkeypatch.setattr(extractor, "WORTH_A_WORKER", 2000)
    monkeypatch.setattr(machine, "room_for_workers", lambda: 2)
    monkeypatch.setattr(documents, "_PAGE", 7)
    fires.add(*reports(40))
    alone = [fires.extract_text(document.text, date=document.date).templates for document in reports(40)]

    def update():
        with Project(fires.folder) as project:
            monkeypatch.setattr("obie.runs.reader.Reader.extract", None)  # Only the workers can read.
            return project.update()

    assert ThreadPoolExecutor().submit(update).result() == 40
    assert [[t.slots for t in found.templates] for found in fires.facts()] == [[t.slots for t in ts] for ts in alone]
    assert [job.workers for job in jobs] == [2]
    assert fires._database.execute("SELECT count(*) FROM parses").fetchone() == (40,)
    assert not workers_alive()


def test_a_small_job_or_one_long_document_starts_no_worker(fires, jobs, monkeypatch):
    monkeypatch.setattr(machine, "room_for_workers", lambda: 8)
    assert len(list(fires.extract(*reports(10)))) == 10
    monkeypatch.setattr(extractor, "WORTH_A_WORKER", 100)
    assert len(list(fires.stream(["A blaze broke out. " * 50]))) == 1
    assert not jobs


@pytest.mark.parametrize(
    ("free", "limits", "room"),
    [
        (64e9, {}, 8),
        (5e9, {"cpu.max": "max 100000", "memory.max": "max"}, 3),
        (1e8, {}, 1),
        (64e9, {"cpu.max": "250000 100000"}, 3),
        (64e9, {"memory.max": "7900000000"}, 5),
    ],
)
def test_workers_fit_the_memory_and_the_container(free, limits, room, tmp_path, monkeypatch):
    for name, content in limits.items():
        (tmp_path / name).write_text(content)
    memory, own = psutil.virtual_memory()._replace(available=int(free)), psutil.Process().memory_info()._replace(rss=1)
    monkeypatch.setattr(machine, "_CONTROL_GROUP", tmp_path)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: memory)
    monkeypatch.setattr(psutil.Process, "memory_info", lambda _: own)
    assert machine.room_for_workers() == room


def test_a_document_that_makes_a_worker_raise_or_die_is_named_and_the_rest_finish(fires, tmp_path, monkeypatch):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "sitecustomize.py").write_text(MISHAPS)
    monkeypatch.syspath_prepend(tmp_path / "site")
    given, faults = reports(12), []
    given[2:2] = Document("a", "They raise it."), Document("b", "They die always.")
    given.append(Document("c", "They die once.", metadata={"mark": str(tmp_path / "died")}))
    with Project(fires.folder, workers=2, on_fault=faults.append) as project:
        found = list(project.extract(*given))
    assert found == list(fires.extract(*(document for document in given if document.id not in "ab")))
    assert [fault.place for fault in faults] == ["a", "b"]
    assert "MemoryError" in faults[0].message
    assert "the worker died" in faults[1].message
    assert (tmp_path / "died").exists()


def test_a_run_keeps_the_domain_that_it_began_with(fires):
    before = list(fires.extract(*reports(2)))
    with Project(fires.folder, workers=2) as project:
        run = project.extract(*reports(2))
        (fires.folder / "rules.yaml").write_text("")
        assert list(run) == before != list(fires.extract(*reports(2)))


def test_a_script_needs_no_main_guard_and_may_stop_reading(fires, tmp_path):
    script = f"""import itertools, obie
print("start")
project = obie.load({str(fires.folder)!r}, workers=2)
for found in project.stream(itertools.repeat("A blaze gutted the depot. " * 40)):
    print(found.events[0].type)
    break
"""
    (tmp_path / "script.py").write_text(script)
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("start\nFire\n", "")


def test_only_a_few_batches_are_read_ahead():
    class Idle:
        def count(self):
            return 2

        def submit(self, batch):
            return lambda: batch

    taken = []
    outcomes = batches.in_order((taken.append(n) or [n] for n in range(1000)), Idle())
    assert all(outcome == n and len(taken) - n < 10 for n, outcome in enumerate(outcomes))


def interrupt_at(count):
    def progress(task, done, total):
        if task == "Extracting" and done == count:
            raise KeyboardInterrupt

    return progress


def test_an_interrupted_update_goes_on_from_where_it_stopped(fires):
    fires.add(*reports(12))
    with Project(fires.folder, progress=interrupt_at(5)) as project, pytest.raises(KeyboardInterrupt):
        project.update()
    assert fires.update() == 7
    assert len(list(fires.facts())) == 12


def test_the_knowledge_base_stays_fast_until_it_is_extracted_in_full(fires):
    fires.add(*reports(3))
    assert fires.update() == 3
    with Project(fires.folder, fast=True, workers=2) as project:
        assert len(list(project.facts())) == 3
    fires.add(reports(4)[3])
    assert (fires.update(), len(list(fires.facts()))) == (1, 4)
    with Project(fires.folder, fast=False) as project:
        assert project.update() == 4
    assert (fires.update(), len(list(fires.facts()))) == (0, 4)


def joined(folder):
    return b"".join(file.read_bytes() for file in sorted(folder.glob("part-*")))


def test_shards_go_on_after_an_interruption_and_follow_the_inputs_and_the_domain(fires, tmp_path):
    def written_and_kept(documents):
        done = fires.extract_to_shards(tmp_path / "out", *documents)
        fires.export(tmp_path / "one.jsonl", *documents)
        assert joined(tmp_path / "out") == (tmp_path / "one.jsonl").read_bytes()
        return done.written, done.kept

    with Project(fires.folder, progress=interrupt_at(14)) as project, pytest.raises(KeyboardInterrupt):
        project.extract_to_shards(tmp_path / "out", *reports(24))
    (tmp_path / "out" / "notes.txt").write_text("Mine.")
    assert written_and_kept(reports(24)) == (2, 2)
    assert written_and_kept(reports(24)) == (0, 4)
    assert written_and_kept(reports(8)) == (1, 1)
    (fires.folder / "rules.yaml").write_text("")
    assert written_and_kept(reports(8)) == (2, 0)
    assert (tmp_path / "out" / "notes.txt").exists()


def test_a_shard_with_a_failed_document_is_tried_again(fires, tmp_path, monkeypatch):
    faults = []
    with monkeypatch.context() as patch, Project(fires.folder, on_fault=faults.append) as project:
        whole = extractor.Reader.extract
        patch.setattr(extractor.Reader, "extract", lambda self, d: whole(self, d) if d.id != "r007" else 1 / 0)
        project.extract_to_shards(tmp_path / "out", *reports(12))
    assert [fault.place for fault in faults] == ["r007"]
    assert joined(tmp_path / "out").count(b"\n") == 11
    assert fires.extract_to_shards(tmp_path / "out", *reports(12)) == shards.Shards(written=1, kept=1)
    assert joined(tmp_path / "out").count(b"\n") == 12


def test_shards_are_not_written_among_the_inputs(fires, tmp_path):
    with pytest.raises(ObieError, match="would be read as inputs"):
        fires.extract_to_shards(tmp_path / "out", tmp_path)


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("a.jsonl", str.encode),
        ("a.jsonl", lambda text: text.replace("\n", "\r\n\r\n").encode("utf-8-sig")),
        ("a.jsonl", lambda text: text.encode("cp1252")),
        ("a.jsonl", lambda text: text.encode("utf-16")),
        ("a.jsonl.gz", lambda text: gzip.compress(text.encode())),
        ("a.jsonl.gz", lambda text: gzip.compress(text.encode())[:-20]),
    ],
)
def test_a_large_file_of_lines_is_read_as_a_small_one_is(name, save, tmp_path, monkeypatch):
    records = [
        *as_records(reports(3)),
        {"id": "early", "text": "A blaze gutted the café.", "date": "01/02/2024"},
        {"id": "late", "text": "A blaze.", "date": "14/03/2024"},
        {"id": "late", "text": "Another blaze."},
        {"text": "No id."},
    ]
    (file := tmp_path / name).write_bytes(save("".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records)))

    def read():
        return [(item.place, getattr(item, "document", item)) for item in read_documents([file])]

    whole = read()
    monkeypatch.setattr(lines, "LARGE", 0)
    assert read() == whole


def test_a_large_file_of_lines_is_never_held_whole(jsonl, monkeypatch):
    monkeypatch.setattr(lines, "LARGE", 0)
    monkeypatch.setattr("obie.documents.reading.read_bytes", None)
    assert [found.document for found in read_documents([jsonl(as_records(reports(3)))])][2].metadata == {"n": 2}

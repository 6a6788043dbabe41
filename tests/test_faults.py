"""What goes wrong around a project: kills, signals, pipes, disks, models and other programs."""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from servers import serving

from obie import Document, ObieError, Project
from obie.collection.corrections import Corrections
from obie.drafts import clear_drafts, filling, replacing, scratch_folder
from obie.faults import faults_of
from obie.language import models
from obie.language.encoder import Encoder
from obie.server.jobs import Job, Lane
from obie.store.database import FORMAT_VERSION, transaction

ROOT = Path(__file__).parent.parent
OBIE = sys.executable, "-m", "obie"
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="These need fork, signals and /dev/full.")


def succeeds(*command):
    done = subprocess.run(command, capture_output=True, text=True, env={**os.environ, "OMP_NUM_THREADS": "1"}, cwd=ROOT)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_killed_command_loses_nothing_and_a_rerun_gives_the_clean_result():
    said = succeeds(sys.executable, "benchmarks/kills.py", "add=1", "teach=1", "train=1", "extract=2", "--at-writes")
    assert said.count(" 0 with a fault") == 4


def test_twenty_clients_and_the_command_line_write_at_once_and_the_server_is_killed():
    assert " 0 errors" in succeeds(sys.executable, "benchmarks/crowd.py", "--seconds", "2", "--kill")


def test_with_only_loopback_and_with_full_and_read_only_disks():
    confined = "unshare", "--map-root-user", "--mount", "--net"
    if not shutil.which("unshare") or subprocess.run([*confined, "mount", "-t", "tmpfs", "none", ROOT]).returncode:
        pytest.skip("This system lets no user make namespaces and mount in them.")
    models.fetch_all()
    options = "-n0", "-q", "-p", "no:cacheprovider", "-o", "pythonpath=tests benchmarks"
    assert " passed" in succeeds(*confined, sys.executable, "-m", "pytest", *options, "tests/confined.py")


def test_the_next_writer_clears_a_killed_ones_draft_and_spares_a_live_ones(tmp_path):
    code = """import os, pathlib, sys
from obie.drafts import filling, replacing, scratch_folder
with replacing(pathlib.Path("a")), filling(pathlib.Path("b")), scratch_folder(pathlib.Path()):
    os.kill(os.getpid(), 9)"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=False)
    assert len(list(tmp_path.glob(".*.part"))) == 3
    with replacing(tmp_path / "a") as file, filling(tmp_path / "b") as folder, scratch_folder(tmp_path):
        clear_drafts(tmp_path)
        file.write(b"whole")
        (folder / "c").touch()
    assert sorted(file.name for file in tmp_path.rglob("*")) == ["a", "b", "c"]
    assert (tmp_path / "a").read_bytes() == b"whole"


def test_a_busy_worker_ends_with_its_parent():
    worker = "from obie.runs.orphans import *; end_with_parent(); print(os.getpid(), flush=True); time.sleep(600)"
    code = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {worker!r}])"
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as parent:
        assert psutil.pid_exists(int(parent.stdout.readline()))
        parent.kill()
        assert parent.communicate(timeout=60)[0] == b""  # The pipe closes once the worker is gone too.


def test_ctrl_c_takes_back_what_was_begun_and_says_nothing(incidents, jsonl):
    command = [*OBIE, "add", incidents.folder, jsonl([{"id": "a", "text": "Fine."}]), "gone.txt", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as adding:
        assert b"gone.txt" in adding.stderr.readline()
        adding.send_signal(signal.SIGINT)
        assert (adding.stderr.read(), adding.wait()) == (b"", 130)
    assert incidents.document_ids() == []


def test_ctrl_c_does_not_reach_a_servers_process_while_it_starts(incidents):
    with closing(Lane(incidents.folder, most_waiting=1)) as lane:
        job = lane.submit(Job("", Project.count_documents))
        while not job.ended.done():
            if lane._worker:
                os.kill(lane._worker[0].pid, signal.SIGINT)
            time.sleep(0.05)
    assert (job.state, job.result) == ("done", 0)


def test_ctrl_c_leaves_an_open_project_fit_for_use(make_project):
    def interrupt(task, done, total):
        if done == 1 and total is None:
            raise KeyboardInterrupt

    project = make_project(progress=interrupt)
    with pytest.raises(KeyboardInterrupt):
        project.add(Document("a", "One."), Document("b", "Two."))
    project.add(Document("c", "Three."))
    assert project.document_ids() == ["c"]


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


def test_an_output_that_is_closed_or_full(closed_pipe):
    def outcome(redirection="", **streams):
        command = ["sh", "-c", f'unset PYTHONUNBUFFERED; "$@" --version {redirection}', "sh", *OBIE]
        done = subprocess.run(command, stderr=subprocess.PIPE, text=True, **streams)
        return done.returncode, done.stderr.partition(".")[0]

    assert outcome(stdout=closed_pipe) == (1, "")
    assert outcome(">/dev/full") == (1, "The disk is full")
    assert outcome(">&- <&-") == (0, "")


def test_work_goes_on_when_nobody_reads_its_messages(incidents, jsonl, closed_pipe):
    command = [*OBIE, "add", incidents.folder, "gone.txt", jsonl([{"id": "a", "text": "Fine."}]), "--json"]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=closed_pipe)
    assert (done.returncode, json.loads(done.stdout)["added"], incidents.document_ids()) == (1, 1, ["a"])


def test_a_project_that_a_newer_version_has_upgraded_is_left_alone(incidents, obie):
    with closing(sqlite3.connect(file := incidents.folder / "project.sqlite")) as database:
        database.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    with pytest.raises(ObieError, match="Upgrade obie"):
        incidents.seed("Bomb", "mine")
    incidents.close()
    before = file.read_bytes()
    assert "Upgrade obie" in obie("serve", incidents.folder, "--port", 0, status=1).stderr
    assert file.read_bytes() == before


@pytest.mark.parametrize("moment", ["_say", "_done"])
def test_a_correction_of_a_document_that_is_removed_meanwhile_is_refused(incidents, monkeypatch, moment):
    incidents.add(Document("a", "A bomb exploded."))
    [fact, *_], step = incidents.knowledge().facts().items, getattr(Corrections, moment)
    monkeypatch.setattr(Corrections, moment, lambda *given: incidents.remove("a") and step(*given))
    with pytest.raises(ObieError, match="removed meanwhile"):
        incidents.correct.accept(fact.id)
    assert incidents.correct.history().total == 0


def test_an_export_waits_for_no_writer(incidents):
    incidents.add(Document("a", "A bomb exploded."))
    incidents.update()
    with Project(incidents.folder) as other, transaction(other._database):
        assert [found.document.id for found in incidents.facts()] == ["a"]


def test_a_busy_or_damaged_database_is_named(incidents):
    with Project(incidents.folder) as other, transaction(other._database):
        incidents._database.execute("PRAGMA busy_timeout = 1")
        with pytest.raises(sqlite3.OperationalError) as refusal:
            incidents.seed("Bomb", "mine")
    assert "kept the project busy" in faults_of(refusal.value)[0].message
    incidents.close()
    os.truncate(incidents.folder / "project.sqlite", 5000)
    with pytest.raises(ObieError, match=r"project\.sqlite: .* is damaged"):
        Project(incidents.folder)


@pytest.fixture
def own_models(tmp_path, monkeypatch):
    """The small encoder, copied as a user would copy it. The other models are links to the real ones."""
    small, folder = models.encoder_folder(models.SMALL_ENCODER), tmp_path / "models"
    models.cased_vocabulary(), models.parser_folder()
    shutil.copytree(small, folder / small.name, ignore=lambda *_: ["checksums.json"])
    for other in set(small.parent.glob("[!.]*")) - {small}:
        (folder / other.name).symlink_to(other)
    monkeypatch.setenv("OBIE_MODELS", str(folder))
    return folder / small.name


@pytest.mark.parametrize("name", ["encoder.onnx", "tokenizer.json"])
@pytest.mark.parametrize("harm", [Path.unlink, lambda file: os.truncate(file, file.stat().st_size // 2)])
def test_a_half_copied_model_is_named(own_models, name, harm):
    harm(own_models / name)
    with pytest.raises(ObieError, match=f"{own_models.name}: This model is damaged"):
        Encoder(models.SMALL_ENCODER)


def test_a_damaged_model_ends_a_run_at_once_and_stores_no_facts(own_models, tmp_path, monkeypatch):
    (own_models / "encoder.onnx").write_bytes(b"half")
    monkeypatch.setattr("obie.store.analyses.load_encoder", Encoder)  # Another test may have loaded the real one.
    faults = []
    with Project.create(tmp_path / "p", encoder=models.SMALL_ENCODER, on_fault=faults.append) as project:
        project.add(Document("a", "Ana Lee sang."), Document("b", "Bo Li left."))
        with pytest.raises(ObieError, match="This model is damaged"):
            project.update()
        assert (faults, project.workshop.overview().unread) == ([], 2)


def test_a_model_with_one_wrong_byte_is_not_used(own_models):
    folder = models.kept("mine", lambda folder, _: (folder / "weights").write_bytes(b"0123"))
    (folder / "weights").write_bytes(b"0124")
    with pytest.raises(ObieError, match="weights is not as it was fetched"), models.loading(folder):
        pytest.fail("It was loaded.")


def test_a_fetch_that_breaks_off_leaves_nothing_and_is_made_again(tmp_path):
    content = b'{"model": {"vocab": {}}}'
    headers = {"Content-Length": str(len(content)), "ETag": '"1"', "X-Repo-Commit": "0" * 40}
    path = f"/{models.CASED_VOCABULARY}/resolve/main/tokenizer.json"
    code = "from obie.language.models import cased_vocabulary; print(cased_vocabulary().read_text())"
    with serving() as hub:
        env = {**os.environ, "OBIE_MODELS": str(tmp_path), "HF_ENDPOINT": hub.url, "no_proxy": "127.0.0.1"}

        def half(request):
            yield content[:5]
            fetching.kill()

        hub.pages[path] = lambda request: (200, headers, half(request) if request.method == "GET" else b"")
        (fetching := subprocess.Popen([sys.executable, "-c", code], env=env)).wait()
        assert (fetching.returncode, list(tmp_path.glob("[!.]*"))) == (-signal.SIGKILL, [])
        hub.pages[path] = lambda request: (200, headers, content if request.method == "GET" else b"")
        assert subprocess.run([sys.executable, "-c", code], env=env, capture_output=True).stdout.strip() == content
    assert sorted(file.name for file in tmp_path.iterdir()) == [".lock", "cased-vocabulary"]

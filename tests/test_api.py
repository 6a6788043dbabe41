import os
import re
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import served
from manual import examples
from served import done, serving

from obie import Document, Project
from obie.server import example
from obie.server.jobs import Job, Lane

WAIT = {"wait": 60}
ONTOLOGY = """
classes:
  Site: {synonyms: [depot, mill]}
events:
  Fire: {synonyms: [blaze], roles: {site: Site}}
"""


def make(folder):
    folder.with_suffix(".yaml").write_text(ONTOLOGY)
    with Project.create(folder, folder.with_suffix(".yaml")) as project:
        project.add(Document("first", "A blaze destroyed the mill."))
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return make(tmp_path_factory.mktemp("api") / "fires")


@pytest.fixture(scope="module")
def api(folder):
    with serving(folder, "--queue", "2") as client:
        yield client


def causes(response, status):
    assert response.status_code == status, response.text
    return " ".join(f"{fault['place']} {fault['message']}" for fault in response.json()["faults"])


def test_a_full_queue_refuses_clearly_and_the_rest_is_done(api):
    batch = {"documents": [{"text": f"A blaze destroyed the depot on day {n}."} for n in range(40)]}
    with ThreadPoolExecutor(8) as threads:
        responses = list(threads.map(lambda _: api.post("/extract", json=batch), range(8)))
    refused = [response for response in responses if response.status_code != 200]
    assert 0 < len(refused) <= 6
    assert all("queue is full" in causes(one, 429) and one.headers["retry-after"] for one in refused)
    assert api.get("/health").json() == {"status": "ok", "waiting": 0}


def test_the_manuals_request(api):
    *_, header, _, body, address = shlex.split(examples("api.md", "sh")[0])
    found = api.post(urlsplit(address).path, content=body, headers=dict([header.split(": ")])).json()
    assert [template["slots"] for template in found["templates"]] == [{"site": [["mill"]]}]


def test_one_text_gives_a_record_in_code_points_and_stores_nothing(api):
    text, before = "🔥\r\nA blaze destroyed the depot yesterday.", api.get("/api/documents").json()
    record = api.post("/extract", json={"text": text, "date": "4 May 2024", "desk": "night"}).json()
    assert (record["text"], record["metadata"], record["times"][0]["value"]) == (text, {"desk": "night"}, "2024-05-03")
    assert [text[m["start"] : m["end"]] for m in record["mentions"]] == ["depot"]
    assert api.get("/api/documents").json() == before


def test_a_batch_keeps_its_order_and_names_what_it_passed_over(api):
    texts = [{"text": "A mill."}, {"text": "A mill.", "date": "soon"}, {"text": "A mill."}, {"id": "own", "text": ""}]
    batch = api.post("/extract", json={"documents": texts}).json()
    assert [record["id"] for record in batch["documents"]] == ["1", "3", "own"]
    assert [fault["place"] for fault in batch["faults"]] == ["documents.jsonl:2"]


@pytest.mark.parametrize(
    ("request_", "status", "cause"),
    [
        ({"json": {"documents": [{"text": "A mill."}] * 101}}, 413, "100 documents"),
        ({"json": {"text": "a" * 1_000_001}}, 413, "1,000,000 characters"),
        ({"content": iter([b" " * (1 << 20)] * 17), "headers": {"content-type": "application/json"}}, 413, "16 MiB"),
        ({"json": {"txt": "A mill."}}, 422, "text"),
        ({"content": rb'{"text": "\ud83d"}', "headers": {"content-type": "application/json"}}, 422, "unicode"),
        ({"json": {"text": "A mill.", "date": "soon"}}, 400, "soon"),
    ],
)
def test_a_bad_request_is_told_its_cause(api, request_, status, cause):
    assert cause in causes(api.post("/extract", **request_), status)


def test_pushed_documents_are_stored_read_and_erased(api):
    pushed = {"documents": [{"id": "a/../b", "text": "A blaze gutted the depot."}]}
    assert done(api.post("/api/documents", json=pushed, params=WAIT))["result"] == {"added": 1}
    pushed["documents"][0]["text"] = "Nothing happened."
    assert "Another document" in done(api.post("/api/documents", json=pushed, params=WAIT))["faults"][0]["message"]
    done(api.post("/api/update", params=WAIT))
    assert [hit["document"] for hit in api.get("/api/search", params={"words": "gutted"}).json()["items"]] == ["a/../b"]
    export = done(api.post("/api/export", json={"format": "csv"}, params=WAIT))
    assert "gutted" in api.get(f"/api/jobs/{export['id']}/file").text
    done(api.delete("/api/document", params={"id": "a/../b", **WAIT}))
    assert api.get("/api/search", params={"words": "gutted"}).json()["total"] == 0
    assert "no file" in causes(api.get(f"/api/jobs/{export['id']}/file"), 404)


def test_another_programs_change_shows(api, folder):
    before = api.get("/api/project").json()["overview"]
    with Project(folder) as project:
        project.seed("Fire", "inferno")
    after = api.get("/api/project").json()["overview"]
    assert (after["revision"] != before["revision"], after["seeds"], after["outdated"]) == (True, 1, 1)


def test_no_request_reads_a_file_that_it_names(api, folder):
    (private := folder.with_name("private.txt")).write_text("The mill keeps a secret.")
    assert "no document" in causes(api.get("/api/document", params={"id": str(private)}), 400)
    assert done(api.post("/api/files", files={"files": (str(private), b"")}, params=WAIT))["result"] == {}
    assert api.get("/pages/%2e%2e/app.py").status_code == 404


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "rebound.example"},
        {"host": "localhost.example"},
        {"origin": "https://elsewhere.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
    ],
)
def test_another_sites_page_can_neither_read_nor_change(api, headers):
    assert causes(api.get("/api/documents", headers=headers), 403)
    assert causes(api.post("/api/seeds", json={"name": "Site", "terms": ["shed"]}, headers=headers), 403)
    assert "Site" not in api.get("/api/seeds").json()


def test_any_other_address_needs_the_token(folder):
    env = {name: value for name, value in os.environ.items() if name != "OBIE_TOKEN"}
    with serving(folder, "--host", "0.0.0.0", env=env) as api:
        token = api.printed.fragment.removeprefix("token=")
        assert len(token) >= 32
        assert "token" in causes(api.get("/api/documents"), 401)
        assert causes(api.post("/extract", json={"text": "A"}, headers={"authorization": f"Bearer {token}x"}), 401)
        assert api.get("/api/documents", headers={"authorization": f"Bearer {token}"}).json()["total"]


def test_the_example_can_be_cleared_again(tmp_path):
    with Project.create(tmp_path / "new") as project:
        example.load(project)
        assert (len(example.documents_in(project)), project.workshop.overview().rules) == (40, 10)
        example.clear(project)
        held = project.workshop.overview()
        assert (held.documents, held.seeds, held.rules, held.has_own_ontology) == (0, 0, 0, False)


def test_a_taken_port_is_named(api, obie, tmp_path):
    assert "Cannot listen" in obie("serve", "new", "--port", api.printed.port, status=1).stderr
    assert not (tmp_path / "new").exists()


def test_jobs_show_progress_give_way_are_cancelled_and_outlive_their_process(folder, tmp_path):
    lane, signal = Lane(folder, most_waiting=4), tmp_path / "signal"

    def running(job):
        lane.submit(job)
        while not (job.progress or job.ended.done()):
            time.sleep(0.01)
        return job

    try:
        endless, waiting = (
            running(Job("", served.count_until, (signal,))),
            lane.submit(Job("", served.touch, (signal,))),
        )
        assert endless.progress[0] == "Counting"
        for job in (waiting, endless):
            lane.cancel(job)
            job.ended.result(60)
        assert (endless.state, waiting.state, signal.exists()) == ("cancelled", "cancelled", False)
        dying = lane.submit(Job("", served.die))
        patient = running(Job("", served.count_until, (signal,), gives_way=True))
        lane.submit(Job("", served.touch, (signal,)))
        patient.ended.result(60)
        assert (dying.state, patient.state, patient.result) == ("broken", "done", "counted")
    finally:
        lane.close()


def test_an_audit_takes_each_answer_once(api):
    assert "not been audited" in api.post("/api/audit/question", json={}, params=WAIT).json()["faults"][0]["message"]
    job = api.post("/api/audit", json={}).json()
    while job["state"] in ("queued", "running"):
        job = api.get(f"/api/jobs/{job['id']}", params=WAIT).json()
    scope = {"kinds": ["event"], "only": "facts"}
    asked = done(api.post("/api/audit/question", json=scope, params=WAIT))["result"]["question"]
    answer = {**scope, "question": asked["id"], "answer": "yes"}
    assert api.post("/api/audit/answer", json=answer).status_code == 200
    assert "has been answered" in causes(api.post("/api/audit/answer", json=answer), 409)
    assert api.post("/api/audit/close", json={"teach": False}).json() == 0
    report = api.get("/api/audit", params={"precision": 0.9}).json()
    assert (report["is_closed"], report["layers"][0]["facts"], report["goal"]) == (True, 1, 0.9)


def test_every_route_is_documented(api):
    page = (Path(__file__).parent.parent / "docs" / "api.md").read_text(encoding="utf-8")
    paths = api.get("/api/openapi.json").json()["paths"]
    routes = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    assert set(re.findall(r"`((?:GET|POST|PATCH|DELETE) /[\w/{}]*)`", page)) == routes


def test_schemathesis_finds_no_server_error(tmp_path):
    # Jobs are waited for, and `serving` fails on any traceback from them. Real names take requests past the lookups.
    (tmp_path / "schemathesis.toml").write_text('[parameters]\nwait = 60\n"query.name" = "Fire"\ndocument = "first"\n')
    with serving(make(tmp_path / "fuzzed")) as api:
        command = [sys.executable, "-m", "schemathesis.cli", "run", str(api.base_url.join("/api/openapi.json"))]
        options = "--phases fuzzing --max-examples 6 --seed 1 --suppress-health-check all --request-timeout 120"
        checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
        run = subprocess.run(
            [*command, *options.split(), "--checks", checks], capture_output=True, text=True, cwd=tmp_path
        )
        assert run.returncode == 0, run.stdout + run.stderr

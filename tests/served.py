"""A real `obie serve` to test against, and work for its processes."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import count
from urllib.parse import urlsplit

import httpx2


@contextmanager
def serving(folder, *options, env=None):
    """Gives a client. The server must stop at Ctrl-C, and must have printed no traceback."""
    command = [sys.executable, "-m", "obie", "serve", str(folder), "--port", "0", *options]
    log = folder.with_name(f"{folder.name}-{time.monotonic_ns()}.log")
    with (
        log.open("w") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True, env=env) as server,
    ):
        try:
            printed = urlsplit(server.stdout.readline().strip())
            assert printed.port, log.read_text()
            with httpx2.Client(base_url=f"http://127.0.0.1:{printed.port}", timeout=120, trust_env=False) as client:
                client.printed = printed
                client.get("/health").raise_for_status()
                yield client
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0
    assert "Traceback" not in log.read_text(), log.read_text()


def done(response):
    """The job that a request with `wait` began."""
    assert response.status_code == 202, response.text
    assert response.json()["state"] == "done", response.text
    return response.json()


def count_until(project, file):
    for step in count():
        project._progress("Counting", step, None)
        if file.exists():
            break
        time.sleep(0.01)
    return "counted"


def touch(project, file):
    file.touch()


def die(project):
    os._exit(1)

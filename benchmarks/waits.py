"""Times one sentence, one document and many sentences through the command line, Python and HTTP.

    python benchmarks/waits.py PROJECT TEXTS.jsonl [--many 2000]

The times are by the clock. A median is of nine different texts, after one that loads the models.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import urlsplit

import httpx2

from obie import Document, Project

Read = Callable[[list[str]], int]
"""Takes texts, and returns how many records came back."""
OBIE, BATCH = (sys.executable, "-m", "obie"), 100


@contextmanager
def command_line(project: Path) -> Iterator[Read]:
    def read(texts: list[str]) -> int:
        file.write_text("".join(json.dumps({"id": str(n), "text": text}) + "\n" for n, text in enumerate(texts)))
        return subprocess.run([*OBIE, "extract", project, file], capture_output=True, check=True).stdout.count(b"\n")

    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch) / "texts.jsonl"
        yield read


@contextmanager
def python(project: Path) -> Iterator[Read]:
    with Project(project) as opened:
        yield lambda texts: sum(1 for _ in opened.extract(*(Document(str(n), text) for n, text in enumerate(texts))))


@contextmanager
def http(project: Path) -> Iterator[Read]:
    def read(texts: list[str]) -> int:
        batches = ([{"text": text} for text in texts[at : at + BATCH]] for at in range(0, len(texts), BATCH))
        answers = (client.post("/extract", json={"documents": batch}).raise_for_status() for batch in batches)
        return sum(len(answer.json()["documents"]) for answer in answers)

    command = [*OBIE, "serve", project, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            address = f"http://127.0.0.1:{urlsplit(server.stdout.readline().strip()).port}"
            with httpx2.Client(base_url=address, timeout=600, trust_env=False) as client:
                yield read
        finally:
            server.terminate()


def seconds(read: Read, texts: list[str]) -> float:
    start = time.perf_counter()
    count = read(texts)
    assert count == len(texts), f"{count} of {len(texts)} were read"
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("texts", type=Path)
    parser.add_argument("--many", type=int, default=2000, help="sentences, each as a document")
    options = parser.parse_args()
    documents = [json.loads(line)["text"] for line in options.texts.read_text(encoding="utf-8").splitlines()]
    sentences = [own for text in documents for own in re.split(r"(?<=[a-z]\.)\s+", text) if 15 < len(own.split()) < 35]
    many = list(islice(cycle(sentences[10:]), options.many))
    words = statistics.median(len(text.split()) for text in documents[-9:])
    print(f"| Through | The first sentence | Another | A document of {words:.0f} words | {len(many):,} sentences |")
    print("| --- | --- | --- | --- | --- |")
    for interface in (command_line, python, http):
        with interface(options.project) as read:
            first = seconds(read, sentences[:1])
            medians = [statistics.median(seconds(read, [t]) for t in own) for own in (sentences[1:10], documents[-9:])]
            times = " | ".join(f"{own:.3f}" for own in (first, *medians, seconds(read, many)))
        print(f"| {interface.__name__} | {times} |", flush=True)


if __name__ == "__main__":
    main()

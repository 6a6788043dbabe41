"""Times `obie teach --json` in a project of 100,000 documents, made by repeating a corpus's with a number added.

python scripts/question_waits.py ONTOLOGY DOCUMENTS.jsonl.gz CLASS SEED...
"""

import json
import subprocess
import sys
import tempfile
import time
from itertools import cycle

import numpy as np

from obie import Document, Project
from obie.documents.reading import read_documents

DOCUMENTS, QUESTIONS = 100_000, 150


def waits(folder: str, count: int) -> list[float]:
    """Answers yes and no by turns. What is answered does not alter the work."""
    command = [sys.executable, "-m", "obie", "teach", folder, "--json"]
    found, since = [], time.monotonic()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        while len(found) < count and process.stdout.readline():
            found.append(time.monotonic() - since)
            print(json.dumps({"answer": "yes" if len(found) % 2 else "no"}), file=process.stdin, flush=True)
            since = time.monotonic()
        process.kill()
    return found


def main(ontology: str, file: str, name: str, *seeds: str) -> None:
    texts = cycle([found.document.text for found in read_documents([file])])
    with tempfile.TemporaryDirectory() as folder:
        with Project.create(folder, ontology) as project:
            project.add(*(Document(str(number), f"{next(texts)} ({number})") for number in range(DOCUMENTS)))
            project.seed(name, *seeds)
        cold, *later = waits(folder, QUESTIONS)
        print(
            f"first {cold:.1f} s; next {np.quantile(later, 0.95):.2f} s (95%); first again {waits(folder, 1)[0]:.1f} s"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])

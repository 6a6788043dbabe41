"""Times `obie extract` on one document of 1 MB and one of 10 MB, both made of a corpus's texts.

python scripts/long_document.py DOCUMENTS.jsonl.gz...
"""

import os
import subprocess
import sys
import tempfile
from itertools import cycle
from pathlib import Path

from obie import Project
from obie.documents.reading import read_documents

ONTOLOGY = """
classes: {Culprit: {synonyms: [hacker, gang, group]}, Malware: {synonyms: [ransomware, virus, worm]}}
events:
  Attack: {synonyms: [attack, hack, breach], roles: {attacker: Culprit, tool: Malware, day: date}}
"""


def main(*files: str) -> None:
    texts = [found.document.text.encode() + b"\n\n" for found in read_documents(files)]
    with tempfile.TemporaryDirectory() as scratch:
        ontology, project, document = (Path(scratch, name) for name in ("ontology.yaml", "project", "long.txt"))
        ontology.write_text(ONTOLOGY)
        Project.create(project, ontology).close()
        for megabytes in (1, 10):
            with document.open("wb") as file:
                for text in cycle(texts):
                    if file.tell() + len(text) > megabytes * 1_000_000:
                        break
                    file.write(text)
            command = [sys.executable, "-m", "obie", "extract", project, document, "-o", Path(scratch, "out.jsonl")]
            _, status, used = os.wait4(subprocess.Popen(command).pid, 0)
            assert not status
            print(
                f"{megabytes} MB: {used.ru_utime + used.ru_stime:.0f} CPU seconds, {used.ru_maxrss / 1e6:.2f} GB",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])

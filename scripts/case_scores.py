"""Scores a trained project on labelled documents as they are, in upper case and in lower case.

python scripts/case_scores.py PROJECT LABELLED.jsonl.gz
"""

import sys
from collections.abc import Callable
from dataclasses import replace

from obie import Document, Project
from obie.documents.casing import recased
from obie.documents.reading import read_documents
from obie.learning.evaluation import ALL

CASES: dict[str, Callable[[str], str]] = {"as written": str, "upper": str.upper, "lower": str.lower}


def main(folder: str, file: str) -> None:
    documents: list[Document] = [found.document for found in read_documents([file])]
    with Project(folder) as project:
        for name, case in CASES.items():
            scores = project.evaluate(*(replace(d, text=recased(d.text, case)) for d in documents)).scores
            print(f"{name:10}", *(f"{layer} {100 * types[ALL].f:.1f}" for layer, types in scores.items()), sep="  ")


if __name__ == "__main__":
    main(*sys.argv[1:])

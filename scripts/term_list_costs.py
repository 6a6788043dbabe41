"""Measures what a generated list, or an ontology with very many names, costs in CPU time and memory.

    python scripts/term_list_costs.py DOCUMENTS.jsonl.gz [ENTRIES]

The terms are made of the documents' own words and of made-up ones, so many runs of words start like a term.
Each step runs in a process of its own.
"""

import random
import resource
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from time import process_time

from obie.documents.reading import read_documents
from obie.domain.lexicon import build_lexicon
from obie.language.analysis import Analysis
from obie.language.parser import parse_text
from obie.ontology import Class, Ontology
from obie.progress import silent
from obie.store.terms import TermLists


def names(documents, count):
    chance = random.Random(0)
    words = sorted({word for document in documents for word in document.text.split() if word.isalpha()})
    words += ["".join(chance.choices("aeioubcdklmnrst", k=7)).title() for _ in range(len(words) * 4)]
    return (
        " ".join(chance.choices(words, k=chance.randint(2, 4))) if n % 100 else words[-n // 100 % len(words)]
        for n in range(count)
    )


def write_list(folder, path, count):
    documents = [found.document for found in read_documents([path])]
    (folder / "terms").mkdir()
    with (folder / "terms" / "Thing.csv").open("w", encoding="utf-8") as file:
        file.write("term,id,conditions\n")
        file.writelines(
            f"{name},T{n},{'with the' * (n % 200 == 0)}\n" for n, name in enumerate(names(documents, count))
        )


def measure(folder, path, count):
    """With a count, the ontology has a tenth as many classes, each with two synonyms, and that many individuals."""
    documents = [found.document for found in read_documents([path])]
    analyses = [Analysis(document, parse_text(document.text), list) for document in documents[:100]]
    classes, made = [Class("Thing", "urn:Thing", "thing")], names(documents, count * 2)
    for n in range(count // 10):
        label, *synonyms = (next(made).lower() for _ in range(3))
        members = tuple((next(made), f"urn:{n}:{m}") for m in range(10))
        classes.append(Class(f"C{n}", f"urn:C{n}", label, (classes[n // 8].name,), tuple(synonyms), members=members))
    ontology, lists = Ontology(classes, []), TermLists(folder / "terms", folder / "cache", silent)
    start, before = process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    lexicon = build_lexicon(ontology, lists.indexes(ontology, lists.digests()))
    ready = process_time()
    matches = sum(len(lexicon.matches(analysis)) for analysis in analyses)
    rate = sum(len(analysis.text.split()) for analysis in analyses) / (process_time() - ready)
    grown = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) >> 10
    size = sum(file.stat().st_size for file in folder.glob("cache/terms/*")) >> 20
    return f"ready in {ready - start:.2f} s, {rate:,.0f} words/s, {matches} matches, +{grown} MB, index {size} MB"


def apart(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


if __name__ == "__main__":
    path, count = sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 1_000_000
    with tempfile.TemporaryDirectory() as listed, tempfile.TemporaryDirectory() as large:
        apart(write_list, Path(listed), path, count)
        for name, folder, members in (("list", listed, 0), ("ontology", large, count)):
            for run in ("first", "later"):
                print(f"{name}, {run}:", apart(measure, Path(folder), path, members), flush=True)

"""Scores the choice of domains, with no encoder.

    python scripts/routing_accuracy.py CORPUS... --neither CORPUS... [--skip N] [--take N] [--show]

A corpus is a folder with dev.jsonl.gz. Each before `--neither` is a domain, with its ontology.ttl and any seeds.json;
a document is right if it goes to its own corpus's domain alone, or for the others to none.
"""

import argparse
import gzip
import json
import tempfile
from collections import Counter
from itertools import islice
from pathlib import Path

from obie import Project
from obie.annotations import Document
from obie.documents.sections import sections
from obie.extraction.routing import fits_of
from obie.language.analysis import Analysis
from obie.language.parser import parse_text


def analyses(record):
    document = Document(record["id"], text := record["text"])
    return [Analysis(document, parse_text(text[start:end], offset=start), None) for start, end in sections(text)]


def seeded_project(folder, corpora):
    project = Project.create(folder, [corpus / "ontology.ttl" for corpus in corpora])
    for corpus in corpora:
        seeds = json.loads(file.read_text()) if (file := corpus / "seeds.json").exists() else {}
        for name, terms in seeds.items():
            project.seed(own if (own := f"{corpus.name}:{name}") in project.ontology.classes else name, *terms)
    return project


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--neither", nargs="*", type=Path, default=[])
    parser.add_argument("--skip", type=int, default=0)
    parser.add_argument("--take", type=int, default=60)
    parser.add_argument("--show", action="store_true", help="list the wrong ones")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, seeded_project(Path(scratch, "p"), options.corpora) as project:
        domain = project.domain
        for corpus in (*options.corpora, *options.neither):
            own, counts = {corpus.name} & domain.ontology.domains.keys(), Counter()
            with gzip.open(corpus / "dev.jsonl.gz", "rt", encoding="utf-8") as lines:
                for record in map(json.loads, islice(lines, options.skip, options.skip + options.take)):
                    fits = fits_of(analyses(record), domain)
                    chosen = {fit.domain for fit in fits if fit.score >= 1}
                    has_facts = bool(own and (record.get("templates") or record.get("events")))
                    counts.update({"documents": 1, "right": chosen == own, "to another": bool(chosen - own)})
                    counts.update({"with events": has_facts, "of those, to their own": has_facts and own <= chosen})
                    if options.show and (chosen - own or (has_facts and not own <= chosen)):
                        print("  ", record["id"], [(f.domain, round(f.score, 1), f.words[:4]) for f in fits])
            print(f"{corpus.name}:", ", ".join(f"{name} {int(count)}" for name, count in counts.items()))


if __name__ == "__main__":
    main()

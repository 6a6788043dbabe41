"""Compares the untaught reading of people, organisations and places with that of spaCy's small model.

python scripts/name_accuracy.py LABELLED.jsonl.gz

The labels' classes are Person, Organization and Location. A name is right if its span and class are exact.
"""

import gzip
import json
import sys
import tempfile

import spacy

from obie import Document, Project
from obie.language.models import parser_folder

LABELLED = {"Person": "person", "Organization": "organisation", "Location": "place"}
SPACY = {"PERSON": "person", "ORG": "organisation", "GPE": "place", "LOC": "place", "FAC": "place"}
Names = set[tuple[str, int, int, str]]


def f1(found: Names, expected: Names) -> str:
    right = len(found & expected)
    figures = right / len(found), right / len(expected), 2 * right / (len(found) + len(expected))
    return "precision {:.1%}, recall {:.1%}, F1 {:.1%}".format(*figures)


def main(file: str) -> None:
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        records = list(map(json.loads, lines))
    expected = {
        (r["id"], m["start"], m["end"], LABELLED[m["type"]])
        for r in records
        for m in r["mentions"]
        if m["type"] in LABELLED
    }
    with tempfile.TemporaryDirectory() as folder, Project.create(folder) as project:
        ours = {
            (found.document.id, m.span.start, m.span.end, kind)
            for found in project.extract(*(Document(r["id"], r["text"]) for r in records))
            for m in found.mentions
            for kind in (project.ontology.kinds(m.type) & {*LABELLED.values()} if m.type else ())
        }
    nlp, theirs = spacy.load(parser_folder()), set()
    for record in records:
        for name in (name for name in nlp(record["text"]).ents if name.label_ in SPACY):
            # Its labels take in a leading "the", which would count against it.
            first = name[len(name) > 1 and name[0].lower_ == "the"]
            theirs.add((record["id"], first.idx, name.end_char, SPACY[name.label_]))
    print(f"obie: {f1(ours, expected)}\nen_core_web_sm: {f1(theirs, expected)}")


if __name__ == "__main__":
    main(sys.argv[1])

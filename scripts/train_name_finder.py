"""Rebuilds the name finders that ship in the package. docs/models.md is their model card.

python scripts/train_name_finder.py REDOCRED_TRAIN.jsonl.gz [ENCODER]
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np

from obie.annotations import Document
from obie.documents.labels import labels_of
from obie.documents.reading import read_documents
from obie.domain.learned import MENTION, Learned
from obie.domain.network import Inputs
from obie.domain.saving import dump
from obie.extraction.name_finder import FILES, NAME_KINDS
from obie.extraction.tagging import tag_count, tags_of
from obie.faults import Fault, ObieError
from obie.language.analysis import Analysis
from obie.language.encoder import load_encoder
from obie.language.models import DEFAULT_ENCODER
from obie.language.parser import parse_text
from obie.learning.descent import Recipe, fit_network
from obie.learning.lessons import prepare_course
from obie.progress import silent

KINDS = {"Person": "person", "Organisation": "organisation", "Location": "place", "Miscellaneous": "other"}
KINDS |= {"Time": "time", "Number": "number"}


def analyse(document: Document, encoder: str = DEFAULT_ENCODER) -> list[Analysis]:
    parse = parse_text(document.text)
    return [Analysis(document, parse, partial(load_encoder(encoder).encode, parse))]


def documents(file: str) -> list[Document]:
    found = list(read_documents([Path(file)]))
    if faults := [item for item in found if isinstance(item, Fault)]:
        raise ObieError(*faults)
    return [item.document for item in found]


def main(file: str, encoder: str = DEFAULT_ENCODER) -> None:
    course = prepare_course(list(map(labels_of, documents(file))), partial(analyse, encoder=encoder), silent)
    inputs = Inputs.joined(course.table, ((lesson.first_row, lesson.features.tokens()) for lesson in course.lessons))
    tags = [
        tags_of(((t, 1 + NAME_KINDS.index(KINDS[kind])) for t, kind in lesson.spans(MENTION)), len(lesson.parse))
        for lesson in course.lessons
    ]
    allowed = np.eye(tag_count(1 + len(NAME_KINDS)), dtype=bool)[np.concatenate(tags)]
    recipe = Recipe(units=course.table.shape[1] // 3, embedding=12, epochs=12, dropout=0.4)
    network = fit_network(inputs, allowed, np.arange(len(inputs)), recipe, seed=0)
    FILES[encoder].write_bytes(dump(Learned(course.scaler, {MENTION: (network,)})))


if __name__ == "__main__":
    main(*sys.argv[1:])

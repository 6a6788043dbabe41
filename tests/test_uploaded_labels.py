"""Labelled files and packs that arrive through the workbench."""

import pytest
from fires import ONTOLOGY

from obie import ObieError, demo
from obie.workshop.uploads import Upload


def test_files_are_read_together_and_named_as_they_were_sent(make_project):
    faults = []
    project = make_project(ONTOLOGY, on_fault=faults.append)
    files = [
        Upload("one.txt", b"The depot burned."),
        Upload("one.ann", b"T1\tSite 4 9\tdepot\n"),
        Upload("two.conll", b"The O\nmill B-Site\nstood O\n"),
        Upload("bad.conll", b"Ann B-Sight\nleft O\n"),
    ]
    documents = list(project.workshop.labelled(files))
    assert [document.metadata["mentions"][0]["type"] for document in documents] == ["Site", "Site"]
    assert [document.id[:3] for document in documents] == ["one", "two"]
    assert [fault.place[:9] for fault in faults] == ["bad.conll"]


def test_a_pack_is_not_taken_for_an_ontology(make_project):
    with pytest.raises(ObieError, match=r"obie init PROJECT --ontology news\.obie"):
        make_project(ONTOLOGY).workshop.start_from([Upload("news.obie", demo.PACK.read_bytes())])

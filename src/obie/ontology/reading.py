"""Chooses the reader for an ontology file."""

from __future__ import annotations

from pathlib import Path

from obie.faults import Fault, ObieError
from obie.ontology.model import Ontology
from obie.ontology.sketch import read_sketch
from obie.textfiles import format_suffix, read_text

CORE_ONTOLOGY = Path(__file__).with_name("core.yaml")


def read_ontology(path: Path) -> Ontology:
    """Reads the YAML form by its suffix; the content tells RDF/XML from Turtle, since .owl is used for both."""
    text = read_text(path)
    if format_suffix(path) in (".yaml", ".yml"):
        ontology = read_sketch(text, str(path))
    else:
        from obie.ontology.rdf import read_rdf

        ontology = read_rdf(text, str(path))
    if not ontology.classes:
        fix = "Declare them as owl:Class or rdfs:Class, or in YAML under `classes:` or `events:`."
        raise ObieError(Fault(str(path), f"Holds no classes. {fix}"))
    return ontology

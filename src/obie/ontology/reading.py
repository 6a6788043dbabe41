"""Reads an ontology file of any format, with what it imports, and keeps account of what was left out."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from obie.faults import Fault, ObieError
from obie.located import read_yaml
from obie.ontology.formats import LINKML, YAML, Source, open_source
from obie.ontology.graph import BASE, OBO_IN_OWL, OWL, RDF, STANDARD_PREFIXES, TYPE, Graph, is_blank, namespace_of
from obie.ontology.hierarchy import is_deeper
from obie.ontology.imports import Imports
from obie.ontology.interpretation import Interpretation
from obie.ontology.model import Ontology
from obie.ontology.sketch import sketched
from obie.ontology.vocabularies import PREFIXES, is_public, kinds_of, local_name

CORE_ONTOLOGY = Path(__file__).with_name("core.yaml")
READING_VERSION = 1
"""Raise it with any change to what a file is read as."""
DEEPEST_HIERARCHY = 200
_UNUSED_TRAITS = ("InverseFunctional", "Asymmetric", "Reflexive", "Irreflexive")
_PLUMBING = (TYPE, RDF + "first", RDF + "rest", OWL + "onProperty")


@dataclass(frozen=True, slots=True)
class Unused:
    """One kind of statement that was not understood, or that extraction has no use for."""

    kind: str
    count: int
    terms: tuple[str, ...]  # those that it was said of


@dataclass(frozen=True, slots=True)
class Reading:
    ontology: Ontology
    source: Source
    faults: tuple[Fault, ...] = ()  # in the YAML form; they keep it from being used
    imported: dict[str, int] = field(default_factory=dict)  # each file, with how many classes it declares
    missing_imports: tuple[str, ...] = ()
    unknown: dict[str, bool] = field(default_factory=dict)  # undeclared terms, and whether each is used as a class
    slips: dict[str, str] = field(default_factory=dict)  # misspelt words of the format, each with a sentence
    unused: tuple[Unused, ...] = ()

    def usable(self) -> Ontology:
        if self.faults:
            raise ObieError(*self.faults)
        return self.ontology


def read_ontology(path: Path) -> Ontology:
    return survey(path).usable()


def survey(path: Path, *, outside_classes: bool = False, confined: bool = False) -> Reading:
    """With `outside_classes`, an undeclared superclass from another namespace is a class of this ontology too.

    If `confined`, it imports no file from outside its own folder.
    """
    with uncollected():
        reading = _read(open_source(path), outside_classes, confined)
    if not reading.ontology.classes and not reading.faults:
        fix = "Declare them as owl:Class, rdfs:Class or skos:Concept, or in YAML under `classes:` or `events:`."
        missing = (f"The import {name} is not among the files beside it." for name in reading.missing_imports)
        causes = (f"Holds no classes. {fix}", *reading.slips.values(), *missing)
        raise ObieError(*(Fault(str(path), cause) for cause in causes))
    check_depth(reading.ontology, str(path))
    return reading


def check_depth(ontology: Ontology, file: str) -> None:
    if is_deeper(ontology, DEEPEST_HIERARCHY):
        raise ObieError(Fault(file, f"Its hierarchy is deeper than the limit of {DEEPEST_HIERARCHY} levels."))


@contextmanager
def uncollected() -> Iterator[None]:
    """Looking for garbage among millions of new objects would take half the time, and find none."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _read(source: Source, outside_classes: bool, confined: bool) -> Reading:
    imports, format = Imports(source, confined=confined), source.format
    if format == YAML:
        root = read_yaml(source.text, str(source.path))
        return Reading(sketched(root), source, root.sorted_faults())
    if format == LINKML:
        from obie.ontology.linkml import load_linkml

        graph = load_linkml(read_yaml(source.text, str(source.path)), imports.schema)
    else:
        graph = source.graph(BASE)
        imports.add_to(graph)
    meaning = Interpretation(graph, "all" if outside_classes else "stated" if imports.missing else "none")
    ontology = meaning.ontology()
    for term in ontology.classes.values():
        if not all(is_public(iri) or kinds_of(iri) for iri in term.public_parents):
            graph.skipped["a superclass from outside the ontology"].append(term.iri)
    for trait in _UNUSED_TRAITS:
        graph.skipped[f"owl:{trait}Property"] += meaning.members[f"{OWL}{trait}Property"]
    names = meaning.class_names | meaning.property_names
    unknown = {names.get(iri) or local_name(iri): is_class for iri, is_class in sorted(meaning.unknown().items())}
    found, missing = (
        {str(file): classes for file, classes in imports.found.items()},
        tuple(dict.fromkeys(imports.missing)),
    )
    return Reading(ontology, source, (), found, missing, unknown, graph.slips, _unused(graph, names))


def _unused(graph: Graph, names: dict[str, str]) -> tuple[Unused, ...]:
    standard = PREFIXES | STANDARD_PREFIXES | {"oboInOwl": OBO_IN_OWL, "dcterms": "http://purl.org/dc/terms/"}
    prefixes = graph.prefixes | {namespace: prefix for prefix, namespace in standard.items()}
    for link in graph.links.keys() - graph.asked - set(_PLUMBING):
        prefix = prefixes.get(namespace_of(link))
        kind = link if prefix is None else f"{prefix}:{local_name(link)}"
        graph.skipped[kind] += (subject for subject, values in graph.links[link].items() for _ in values)
    kinds = (
        Unused(
            kind, len(iris), tuple(sorted(names.get(i) or local_name(i) for i in set(iris) if i and not is_blank(i)))
        )
        for kind, iris in graph.skipped.items()
        if iris
    )
    return tuple(sorted(kinds, key=lambda unused: (-unused.count, unused.kind)))

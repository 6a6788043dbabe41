"""Finds what an ontology imports among the files beside it. Nothing is ever fetched."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

from obie.faults import Fault, ObieError
from obie.located import Located, read_yaml
from obie.ontology.formats import LINKML, SUFFIXES, TABLE, WORKBOOK, YAML, Source, open_source
from obie.ontology.graph import BASE, OWL, RDFS, SKOS, TYPE, Graph, own
from obie.ontology.markup import plain_xml
from obie.textfiles import format_suffix, opened, read_text

MOST_IMPORTS = 1000
_CLASSES = {OWL + "Class", RDFS + "Class", SKOS + "Concept"}
_CATALOGUE = "catalog-v001.xml"  # as Protégé and ROBOT write it
_BUILT_IN = (
    "w3.org/1999/02/22-rdf",
    "w3.org/2000/01/rdf-schema",
    "w3.org/2002/07/owl",
    "2004/02/skos/core",
    "daml+oil",
)
_GRAPH_SUFFIXES = {
    suffix for format, usual in SUFFIXES.items() if format not in (YAML, LINKML, TABLE) for suffix in usual
}


class Imports:
    def __init__(self, main: Source, *, confined: bool = False) -> None:
        self._main, self._is_confined = main.path, confined
        self.found: dict[Path, int] = {}
        """Each file, with the number of classes that it declares."""
        self.missing: list[str] = []
        self._graph_of, self._catalogue = cache(_graph_of), cache(_catalogue)

    def add_to(self, graph: Graph) -> None:
        pending, asked = [(iri, self._main) for iri in _imported(graph)], _declared(graph)
        for iri, importer in pending:  # It grows as imports are found.
            if _bare(iri) in asked or any(part in iri for part in _BUILT_IN):
                continue
            asked.add(_bare(iri))
            if self._is_new(iri, file := next(self._files(iri, importer), None)) and file:
                other = self._graph_of(file)
                graph.absorb(other)
                self.found[file] = len(own(term for term, kinds in other.stated(TYPE).items() if _CLASSES & {*kinds}))
                asked |= _declared(other)
                pending += ((further, file) for further in _imported(other))

    def schema(self, name: str, importer: str) -> Located | None:
        """A LinkML schema that has not been read yet."""
        last = name.replace(":", "/").rpartition("/")[2]
        options = (
            f"{stem}{suffix}{packed}"
            for stem in (name, last)
            for suffix in (*SUFFIXES[YAML], "")
            for packed in ("", ".gz")
        )
        file = next((file for option in options if self._may_read(file := Path(importer).parent / option)), None)
        if not (self._is_new(name, file) and file):
            return None
        root = read_yaml(open_source(file).text, str(file))
        self.found[file] = sum(1 for key, value in root.entries() if key.text() == "classes" for _ in value.entries())
        return root

    def _may_read(self, file: Path) -> bool:
        is_inside = Path(os.path.normpath(file)).is_relative_to(self._main.parent)
        return (is_inside or not self._is_confined) and _is_file(file)

    def _is_new(self, name: str, file: Path | None) -> bool:
        if len(self.found) + len(self.missing) >= MOST_IMPORTS:
            raise ObieError(Fault(str(self._main), f"It has more than {MOST_IMPORTS:,} imports, which is the limit."))
        if not file:
            self.missing.append(name.removeprefix(BASE))
        elif not any(map(file.samefile, (self._main, *self.found))):
            self.found[file] = 0
            return True
        return False

    def _files(self, iri: str, importer: Path) -> Iterator[Path]:
        """By the catalogue, by a path, by the IRI that a file declares, and last by a file's name."""
        folder = importer.parent
        listed = [self._catalogue(home).get(_bare(iri)) for home in (self._main.parent, folder)]
        path = (
            iri.removeprefix(BASE)
            if iri.startswith(BASE) or ":" not in iri
            else iri.startswith("file:") and urlsplit(iri).path
        )
        yield from (file for file in (*listed, path and folder / unquote(path)) if file and self._may_read(file))
        beside = [file for home in (folder, folder / "imports") for file in sorted(home.glob("*")) if file != importer]
        beside = [file for file in beside if format_suffix(file) in _GRAPH_SUFFIXES and _is_file(file)]
        stem = unquote(_bare(iri).rpartition("/")[2]).lower()
        stem = stem.removesuffix(Path(stem).suffix) if Path(stem).suffix in _GRAPH_SUFFIXES else stem
        namesakes = [file for file in beside if Path(file.name.lower().removesuffix(".gz")).stem == stem]
        for file in dict.fromkeys([*namesakes, *beside]):
            with suppress(ObieError):  # A stranger's faults are not hers to mend.
                if (file in namesakes or _mentions(file, iri)) and _bare(iri) in _declared(self._graph_of(file)):
                    yield file
        yield from namesakes


def _graph_of(file: Path) -> Graph:
    source = open_source(file)
    if source.format in (YAML, LINKML, TABLE, WORKBOOK):
        raise ObieError(Fault(str(file), "Is imported, but is not OWL, RDF or OBO."))
    from obie.ontology.rdf import valid_iri

    return source.graph(valid_iri(BASE + file.name))


def _mentions(file: Path, iri: str) -> bool:
    """A file declares its IRI near its start, so a folder of big files need not be parsed."""
    with suppress(ObieError), opened(file) as content:
        return _bare(iri).encode() in content.read(1 << 18)
    return False


def _catalogue(folder: Path) -> dict[str, Path]:
    if not (file := folder / _CATALOGUE).is_file():
        return {}
    try:
        entries = ElementTree.fromstring(plain_xml(read_text(file), str(file))).iterfind(".//{*}uri")
    except ElementTree.ParseError as error:
        raise ObieError(Fault(str(file), f"Not valid XML: {error}.")) from error
    return {_bare(e.get("name", "")): folder / unquote(e.get("uri", "").removeprefix("file:")) for e in entries}


def _is_file(path: Path) -> bool:
    with suppress(OSError):  # Its name may be too long.
        return path.is_file()
    return False


def _imported(graph: Graph) -> list[str]:
    values = (value for values in graph.stated(OWL + "imports").values() for value in values)
    return sorted(value if isinstance(value, str) else value.value for value in values)


def _declared(graph: Graph) -> set[str]:
    names = {subject for subject, kinds in graph.stated(TYPE).items() if OWL + "Ontology" in kinds}
    versions = {str(version) for name in names for version in graph.values(name, OWL + "versionIRI")}
    return set(map(_bare, names | versions))


def _bare(iri: str) -> str:
    return iri.rstrip("#/").removeprefix("https://").removeprefix("http://")

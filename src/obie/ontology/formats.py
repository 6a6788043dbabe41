"""Tells an ontology's format by its content."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from obie.faults import Fault, ObieError
from obie.ontology.graph import Graph
from obie.textfiles import OLD_OFFICE, ZIP, decode, format_suffix, opened

SIZE_LIMIT = 512 << 20
YAML, LINKML, TABLE, WORKBOOK = "YAML", "LinkML", "CSV", "workbook"
SUFFIXES = {
    YAML: (".yaml", ".yml"),
    LINKML: (".yaml", ".yml"),
    "Turtle": (".ttl", ".nt", ".owl", ".rdf"),
    "RDF/XML": (".owl", ".rdf", ".rdfs", ".daml", ".xml"),
    "OWL/XML": (".owx", ".owl"),
    "OWL functional syntax": (".ofn", ".owl"),
    "JSON-LD": (".jsonld", ".json"),
    "OBO": (".obo",),
    TABLE: (".csv", ".tsv"),
}
"""The usual ones for each format that is text."""
_PREAMBLE = re.compile(r"(?:\s+|[#!][^\n\r]*)*+")
_STARTS = {
    r"<(?:\?xml|!|[\w.-]+(?::[\w.-]+)?\s|(?:rdf:RDF|html|Ontology)>)": "XML",
    r"(?:Prefix|Ontology)\s*\(": "OWL functional syntax",
    r"(?:Prefix: +[\w-]*:|Ontology: +<)": "Manchester",
    r"@prefix\b|@base\b|(?i:prefix\s+[\w.-]*:|base\s+<)|<[^\s<>]*>\s*(?:<|a\s)|_:\S+\s+<": "Turtle",
    r"format-version:|\[(?i:Term|Typedef|Instance)\]": "OBO",
    r'[\[{][\s\S]*?"@(?:context|graph|id)"': "JSON-LD",
}
_LINKML_KEYS = ("id", "prefixes", "imports", "slots", "enums", "types", "default_prefix", "default_range")
_YAML_KEY = re.compile(r"""^[ \t{]*["']?(classes|events|relations)["']?[ \t]*:""", re.I | re.M)


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    format: str
    content: bytes
    text: str  # empty for a workbook

    def graph(self, base: str) -> Graph:
        """Its statements, in any format but the two in YAML."""
        from obie.ontology import obo, owl, rdf

        loaders = {
            "Turtle": rdf.load_turtle,
            "RDF/XML": rdf.load_rdf_xml,
            "JSON-LD": rdf.load_json_ld,
            "OWL/XML": owl.load_owl_xml,
            "OWL functional syntax": owl.load_functional,
            "OBO": obo.load_obo,
        }
        if self.format in loaders:
            return loaders[self.format](self.text, str(self.path), base)
        from obie.ontology.term_table import NO_HEADER, load_term_table

        if graph := load_term_table(self.content, str(self.path)):
            return graph
        if self.format == TABLE and format_suffix(self.path) in SUFFIXES["Turtle"]:
            return rdf.load_turtle(self.text, str(self.path), base)  # It names the fault.
        formats = "OWL, RDFS, SKOS, OBO, LinkML, DAML+OIL, or YAML with `classes:` or `events:`"
        raise ObieError(Fault(str(self.path), f"Is not an ontology in {formats}. {NO_HEADER}"))


def open_source(path: Path) -> Source:
    with opened(path) as file:
        content = file.read(SIZE_LIMIT + 1)
    if len(content) > SIZE_LIMIT:
        fix = "Cut out the part that you need with another tool."
        raise ObieError(Fault(str(path), f"Holds more than {SIZE_LIMIT >> 20} MiB, the limit for an ontology. {fix}"))
    if content.startswith((ZIP, OLD_OFFICE)):
        return Source(path, WORKBOOK, content, "")
    text = decode(content, str(path))
    return Source(path, _format_of(text, path), content, text)


def _format_of(text: str, path: Path) -> str:
    start = _PREAMBLE.match(text).end()  # type: ignore[union-attr]
    format = next((name for pattern, name in _STARTS.items() if re.compile(pattern).match(text, start)), None)
    if format == "Manchester":
        raise ObieError(Fault(str(path), "This is Manchester syntax. Save it as RDF/XML, Turtle or OWL/XML."))
    if format == "XML":
        root = re.search(r"<(?:[\w.-]+:)?(\w+)([^<>]*)", re.sub(r"<!--.*?(-->|\Z)", "", text[: 1 << 20], flags=re.S))
        if root and root[1].lower() == "html":
            raise ObieError(Fault(str(path), "This is a web page. Save the ontology's raw file instead."))
        return "OWL/XML" if root and root[1] == "Ontology" and ":about" not in root[2] else "RDF/XML"
    if format:
        return format
    if re.search(r"^\[Term\]\s*^id:", text, re.M):
        return "OBO"
    if _is_linkml(text):
        return LINKML
    if _YAML_KEY.search(text) or text.startswith("{", start) or start == len(text):
        return YAML
    is_table = re.search(r"[,;\t|]", text[start:].partition("\n")[0]) and ":" not in text[start:].partition("\n")[0]
    return YAML if format_suffix(path) in SUFFIXES[YAML] and not is_table else TABLE


def _is_linkml(text: str) -> bool:
    """By the keys that stand as far left as the first. A class in the YAML form may have any name."""
    lines = re.findall(r"""^([ \t]*)(?:\{\s*)?["']?(\w+)["']?[ \t]*:""", text, re.M)
    keys = {key for margin, key in lines if margin == lines[0][0]}
    return not keys.isdisjoint(_LINKML_KEYS) and keys.isdisjoint(("events", "relations", "namespace"))

"""The OBO format, read as its specification maps it to OWL."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from obie.faults import Fault, ObieError
from obie.ontology.graph import LABEL, NAMESPACE, OBO, OBO_IN_OWL, OWL, RDFS, SUBCLASS, TYPE, XSD, Graph, Text
from obie.ontology.rdf import valid_iri
from obie.textfiles import lines_of

_STANZAS = {"term": OWL + "Class", "typedef": OWL + "ObjectProperty", "instance": OWL + "NamedIndividual"}
_LINKS = {
    "disjoint_from": OWL + "disjointWith",
    "equivalent_to": OWL + "equivalentClass",
    "instance_of": TYPE,
    "domain": RDFS + "domain",
    "range": RDFS + "range",
    "inverse_of": OWL + "inverseOf",
}
_TRAITS = {f"is_{trait.lower()}": f"{OWL}{trait}Property" for trait in ("Functional", "Symmetric", "Transitive")}
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"\s*(EXACT|NARROW|BROAD|RELATED)?')
_REMARK = re.compile(r"\s(!(\s|$)|\{\s*[\w:]+=)")  # a comment, or the qualifiers that end a line

Stanza = tuple[str, list[tuple[str, str]]]


def load_obo(text: str, file: str, base: str) -> Graph:
    graph, stanzas = Graph(), _stanzas(text, file)
    spaces = {"xsd": XSD, "owl": OWL}
    for tag, value in next(stanzas)[1]:
        if tag == "idspace" and len(words := value.split()) > 1:
            spaces[words[0]] = words[1]
        elif tag == "import":
            graph.add("_:ontology", OWL + "imports", _plain(value))
        elif tag == "ontology":
            for suffix in (".owl", ".obo"):
                graph.add(OBO + _plain(value) + suffix, TYPE, OWL + "Ontology")

    @cache
    def iri_of(id_: str) -> str:
        prefix, colon, local = id_.partition(":")
        if local.startswith("//") or prefix == "urn":
            return valid_iri(id_)
        return valid_iri(spaces.get(prefix, f"{OBO}{prefix}_") + local if colon else NAMESPACE + id_)

    for kind, lines in stanzas:
        if kind not in _STANZAS:
            graph.skipped[f"[{kind}]"].append("")
            continue
        term = iri_of(_plain(dict(lines)["id"]))
        is_annotation = ("is_metadata_tag", "true") in lines
        graph.add(term, TYPE, OWL + "AnnotationProperty" if is_annotation else _STANZAS[kind])
        for tag, value in lines:
            quoted = _QUOTED.match(value)
            words = [] if quoted else value.partition("!")[0].partition("{")[0].split()
            if tag == "name":
                graph.add(term, LABEL, Text(_plain(value)))
            elif tag == "def":
                graph.add(term, OBO + "IAO_0000115", Text(_unescaped(quoted[1]) if quoted else _plain(value)))
            elif tag.endswith("synonym") and quoted:
                scope = quoted[2] or tag.removesuffix("synonym").rstrip("_") or "related"
                graph.add(term, f"{OBO_IN_OWL}has{scope.title()}Synonym", Text(_unescaped(quoted[1])))
            elif tag in ("is_a", "intersection_of") and len(words) == 1:
                graph.add(term, RDFS + "subPropertyOf" if kind == "typedef" else SUBCLASS, iri_of(words[0]))
            elif tag in ("relationship", "intersection_of") and len(words) == 2 and kind == "term":
                graph.add(term, SUBCLASS, graph.restriction(iri_of(words[0]), "someValuesFrom", iri_of(words[1])))
            elif tag in _LINKS and words:
                graph.add(term, _LINKS[tag], iri_of(words[0]))
            elif tag in _TRAITS and words == ["true"]:
                graph.add(term, TYPE, _TRAITS[tag])
            elif tag == "is_obsolete":
                graph.add(term, OWL + "deprecated", Text(_plain(value)))
            elif tag != "id":
                graph.skipped[tag].append(term)
    return graph


def _stanzas(text: str, file: str) -> Iterator[Stanza]:
    """The header, and then each stanza: its kind, and its tags with their values."""
    faults, kind, start = [], "", 0
    lines: list[tuple[str, str]] = []
    for number, line in enumerate([*map(str.strip, lines_of(text)), "[]"], 1):
        tag, colon, value = line.partition(":")
        if line.startswith("[") and "]" in line:
            if kind in _STANZAS and not dict(lines).get("id"):
                faults.append(Fault(f"{file}:{start}", "This stanza has no id. Give it a line such as `id: EX:1`."))
            else:
                yield kind, lines
            kind, lines, start = line[1 : line.index("]")].lower(), [], number
        elif line and not line.startswith("!"):
            lines.append((tag.strip().lower(), value.strip()))
            if not colon:
                faults.append(Fault(f"{file}:{number}", "Not valid OBO: a line is a tag, a colon and a value."))
    if faults:
        raise ObieError(*faults[:100])


def _plain(value: str) -> str:
    remark = _REMARK.search(value)
    return _unescaped(value[: remark.start()] if remark else value).strip()


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda match: " " if match[1] in "nWt" else match[1], text)

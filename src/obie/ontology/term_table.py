"""A table of terms and their parents, or of terms under a column for each level."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from unicodedata import normalize
from urllib.parse import quote

from obie.faults import Fault, ObieError
from obie.ontology.graph import EXAMPLE, LABEL, NAME, NAMESPACE, OWL, SKOS, SUBCLASS, TYPE, Graph, Text
from obie.ontology.rdf import valid_iri
from obie.ontology.sketch import public_iri
from obie.tables import Row, Table, read_tables

_TERM = ("term", "class", "concept", "name", "preferred label", "preflabel", "label", "child", "subclass")
_PARENT = ("parent", "broader", "is a", "isa", "subclass of", "subclassof", "superclass", "superclasses", "category")
_COLUMNS = {
    "term": [f"{name}{ending}" for name in _TERM for ending in ("", "s", " name", " label")] + ["classes"],
    "id": ["id", "iri", "uri", "identifier", "code", "term id", "class id", "concept id"],
    "parent": [
        f"{name}{end}" for end in (" id", " ids", " code", "", "s", " term", " class", " name") for name in _PARENT
    ],
    "label": ["label", "preferred label"],
    "synonyms": ["synonyms", "synonym", "aliases", "alias", "alt labels", "alt label", "altlabel", "also known as"],
    "definition": ["definition", "definitions", "description"],
    "examples": ["examples", "example", "instances", "individuals", "members"],
}
_LEVELS = [
    name for number in range(20) for name in (f"level {number}", f"level{number}", f"l{number}", f"tier {number}")
]
_WANTED = [*(name for names in _COLUMNS.values() for name in names), *_LEVELS]
_NO_PARENT = ("", "-", "–", "—", "none", "null", "n/a", "na", "root", "thing", "owl:thing", OWL.lower() + "thing")
NO_HEADER = 'A table of terms needs a header, with columns such as "term" and "parent", or "level 1" and "level 2".'


def load_term_table(content: bytes, file: str) -> Graph | None:
    """Every sheet that has a column of terms. None if there is no such sheet."""
    graph, terms = Graph(), _Terms()
    for table in read_tables(content, _WANTED, name=file):
        if table.column(*_COLUMNS["term"], *_COLUMNS["id"], *_LEVELS) is None:
            graph.skipped[f'the sheet "{table.sheet}"'].append("")
        else:
            terms.read(table, graph)
    if not terms.tables:
        return None
    terms.link(graph)
    return graph


class _Terms:
    def __init__(self) -> None:
        self.tables = 0
        self.by_id: dict[str, str] = {}
        self.by_name: dict[str, dict[str, str]] = defaultdict(dict)
        """By its loose spelling: each term, with its name as it is written."""
        self.parents: list[tuple[str, str, str]] = []  # a term, the cell that gives its parents, and the cell's place
        self.faults: list[Fault] = []

    def read(self, table: Table, graph: Graph) -> None:
        self.tables += 1
        columns = {meaning: at for meaning, names in _COLUMNS.items() if (at := table.column(*names)) is not None}
        levels = [table.header.index(name) for name in _LEVELS if name in table.header]
        further_parents = [at for at, key in enumerate(table.header) if re.fullmatch(r"parent ?\d+", key)]
        if columns.get("label") == columns.get("term"):
            columns.pop("label", None)
        used, rows = {*columns.values(), *levels, *further_parents}, list(_rows(table))
        separators = {key: _separator(rows, columns[key]) for key in ("synonyms", "examples") if key in columns}
        path: list[str] = []
        for number, row in rows:
            place, cells = f"{table.place}:{number}", {key: " ".join(row[at].split()) for key, at in columns.items()}
            if any(row[len(table.header) :]):
                self.faults.append(Fault(place, "The row has more cells than the header. Put quotes around a list."))
            above = ""
            if filled := [depth for depth, at in enumerate(levels) if row[at]]:
                # An outline leaves out the levels that repeat those of the row above.
                path = [*path[: filled[0]], *(" ".join(row[levels[depth]].split()) for depth in filled)]
                *upper, cells["term"] = (
                    [*path, cells["term"]] if cells.get("term") not in (None, "", path[-1]) else path
                )
                for name in upper:
                    above = self.add(name if self.named(name) else self.spelling(name), "", above, graph)
            if not (cells.get("term") or cells.get("id")):
                if any(cells.values()):
                    self.faults.append(Fault(place, "The row names no term."))
                continue
            term = self.add(cells.get("term", ""), cells.get("id", ""), above, graph, label=cells.get("label", ""))
            self.parents += (
                (term, cell, place) for cell in (cells.get("parent", ""), *(row[at] for at in further_parents))
            )
            graph.add_texts(term, SKOS + "definition", [cells.get("definition", "")])
            for key, separator in separators.items():
                link = EXAMPLE if key == "examples" else SKOS + "altLabel"
                graph.add_texts(term, link, map(str.strip, re.split(separator, row[columns[key]])))
            for at, title in enumerate(table.titles):
                if row[at] and at not in used:
                    graph.skipped[f'the column "{title}"'].append(term)

    def add(self, name: str, id_: str, parent: str, graph: Graph, *, label: str = "") -> str:
        known = self.by_id.get(id_) if id_ else next(iter(self.named(name)), None)
        term = known or (
            valid_iri(id_) if re.match(r"https?://|urn:", id_) else NAMESPACE + quote(id_ or name, safe="")
        )
        if not known:
            graph.add(term, TYPE, OWL + "Class")
            graph.add(term, NAME, Text(name or id_))
            # A name such as VehicleBomb gets its label as in the YAML form.
            graph.add_texts(term, LABEL, [label or name * (not re.fullmatch(r"[A-Za-z_]+", name))])
            self.by_name[_loose(name or id_)][term] = name or id_
            if id_:
                self.by_id[id_] = term
        if parent:
            graph.add(term, SUBCLASS, parent)
        return term

    def link(self, graph: Graph) -> None:
        """A parent with no row of its own is a class too. `obie ontology check` names it, in case it is a slip."""
        unlisted: dict[str, str] = {}
        for term, cell, place in self.parents:
            parts = [cell] if self.meant(cell) else re.split(r"[|;\n]", cell)
            if len(parts) == 1 and not self.meant(cell) and any(map(self.meant, cell.split(","))):
                parts = cell.split(",")
            for written in (" ".join(part.split()) for part in parts):
                if len(meant := self.meant(written)) > 1:
                    self.faults.append(Fault(place, f'Several terms are called "{written}". Give the parent\'s id.'))
                elif meant or written.lower() not in _NO_PARENT:
                    parent = meant[0] if meant else public_iri(written)
                    if not parent:
                        parent = unlisted.setdefault(_loose(written), NAMESPACE + quote(written, safe=""))
                        graph.add(parent, NAME, Text(written))
                    graph.add(term, SUBCLASS, parent)
        if self.faults:
            raise ObieError(*self.faults[:100])

    def meant(self, written: str) -> list[str]:
        written = " ".join(written.split())
        if written in self.by_id:
            return [self.by_id[written]]
        return self.named(written) or list(self.by_name.get(_loose(written), ()))

    def named(self, name: str) -> list[str]:
        """Rows that differ in case are two terms: "Turkey" and "turkey"."""
        return [term for term, written in self.by_name.get(_loose(name), {}).items() if written == name]

    def spelling(self, name: str) -> str:
        return next(iter(self.by_name.get(_loose(name), {}).values()), name)


def _rows(table: Table) -> Iterator[Row]:
    """But for those with no word, such as a ruled line."""
    worded = ((number, row) for number, row in table.rows if re.search(r"[^\W_]", "".join(row)))
    return ((number, [normalize("NFC", cell) for cell in row]) for number, row in worded)


def _loose(name: str) -> str:
    return normalize("NFKC", name).casefold().rstrip(".")


def _separator(rows: list[Row], column: int) -> str:
    """A comma separates only in a column that uses nothing else, and never in "1,2-diol"."""
    return r"[|;\n]" if any(re.search(r"[|;\n]", row[column]) for _, row in rows) else r"(?<!\d),|,(?!\d)"

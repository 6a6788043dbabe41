"""All that is wrong or doubtful in an ontology, at once."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from obie.faults import Fault
from obie.ontology.formats import TABLE, WORKBOOK, YAML
from obie.ontology.hierarchy import cycles, described
from obie.ontology.model import Ontology
from obie.ontology.reading import Reading, Unused, survey
from obie.ontology.slips import Suggester, likely_typos

_MOST_SEARCHED = 200_000_000  # characters, in looking for the lines of faults


@dataclass(frozen=True, slots=True)
class Report:
    file: str
    format: str
    classes: int
    properties: int
    imported: dict[str, int]  # each file, with how many of the classes it declares
    faults: tuple[Fault, ...]
    doubts: tuple[Fault, ...]  # what may be meant as it is
    unused: tuple[Unused, ...]


def check_ontology(file: str | Path) -> Report:
    """Raises ObieError only where the file cannot be read at all."""
    return report_on(survey(Path(file)))


def report_on(reading: Reading) -> Report:
    ontology, at = reading.ontology, _Places(reading)
    faults = [*reading.faults, *(Fault(at(word), message) for word, message in reading.slips.items())]
    # The YAML form's own faults have its classes' cycles already.
    for terms in (ontology.properties,) if reading.source.format == YAML else (ontology.classes, ontology.properties):
        faults += (Fault(at(cycle[0]), f"{described(cycle)} Remove one of these links.") for cycle in cycles(terms))
    doubts = [
        Fault(str(reading.source.path), f"The import {name} is not among the files beside it, and is never fetched.")
        for name in reading.missing_imports
    ]
    suggest = {
        is_class: Suggester(terms.keys() - reading.unknown.keys())
        for is_class, terms in ((True, ontology.classes), (False, ontology.properties))
    }
    for name, is_class in reading.unknown.items():
        nearest = suggest[is_class](name)
        nearest = "" if nearest.startswith(" Choose") else nearest
        # A missing import may declare it, and a table need not list its topmost terms.
        is_excused = reading.missing_imports or (reading.source.format in (TABLE, WORKBOOK) and not nearest)
        message = f'The {"class" if is_class else "property"} "{name}" is used but never declared.{nearest}'
        (doubts if is_excused else faults).append(Fault(at(name), message))
    doubts += (Fault(at(name), message) for name, message in _contradictions(ontology))
    doubts += (Fault(at(name), message) for name, message in likely_typos(ontology) if name not in reading.unknown)
    counts = len(ontology.classes), len(ontology.properties)
    return Report(
        str(reading.source.path),
        reading.source.format,
        *counts,
        reading.imported,
        tuple(faults),
        tuple(doubts),
        reading.unused,
    )


def _contradictions(ontology: Ontology) -> Iterator[tuple[str, str]]:
    """The topmost classes that lie under two disjoint ones."""
    under: dict[str, tuple[str, str]] = {}
    for name, term in ontology.classes.items():
        for other in term.disjoint_with:
            under |= dict.fromkeys(ontology.descendants(name) & ontology.descendants(other), (name, other))
    for name, pair in sorted(under.items()):
        if under.keys().isdisjoint(ontology.classes[name].parents):
            yield name, f"{name} can have no members: it is both {min(pair)} and {max(pair)}, which are disjoint."


class _Places:
    """The first line that names a term. RDF's parsers keep no lines."""

    def __init__(self, reading: Reading) -> None:
        self._file, self._text, self._left = str(reading.source.path), reading.source.text, _MOST_SEARCHED

    def __call__(self, name: str) -> str:
        self._left -= len(self._text)
        pattern = re.escape(name.rpartition(":")[2]).replace("_", "[_:]") + r"\b"
        for match in re.finditer(pattern, self._text) if self._left > 0 else ():
            if not self._text[max(match.start() - 1, 0) : match.start()].isalnum():
                line = self._text.count("\n", 0, match.start()) + 1
                return f"{self._file}:{line}"
        return self._file

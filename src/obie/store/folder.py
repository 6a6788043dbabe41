"""The files of a project folder."""

from __future__ import annotations

import atexit
import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, cast

from obie.drafts import Draft, clear_drafts, filling, is_vacant, scratch_folder
from obie.faults import Fault, ObieError
from obie.ontology import Ontology
from obie.ontology.branches import take_branches
from obie.ontology.formats import SUFFIXES
from obie.ontology.inclusion import combined
from obie.ontology.outline import sketch_text
from obie.ontology.reading import Reading, check_depth, survey, uncollected
from obie.ontology.sketch import read_sketch
from obie.store.database import connect, is_read_only
from obie.store.ontology_cache import keep_ontology
from obie.store.settings import read_settings
from obie.textfiles import format_suffix

_ONTOLOGY_SUFFIXES = {suffix for usual in SUFFIXES.values() for suffix in usual}
_RULES_PREAMBLE = """\
# Your rules, run from top to bottom. `obie rules test` checks them, and docs/rules.md describes them. For example:
#
# - event: Takeover
#   pattern: <buyer is Company> bought|acquired <target is Company> for <price>?
#   tests:
#     - text: Bolt Ltd was bought by Acme Inc.
#       finds: {buyer: Acme Inc., target: Bolt Ltd}
"""


@dataclass(frozen=True, slots=True)
class Folder:
    path: Path

    @property
    def database(self) -> Path:
        return self.path / "project.sqlite"

    @property
    def rules(self) -> Path:
        return self.path / "rules.yaml"

    @property
    def learned_rules(self) -> Path:
        return self.path / "learned-rules.yaml"

    @property
    def settings(self) -> Path:
        return self.path / "obie.toml"

    @property
    def aliases(self) -> Path:
        return self.path / "aliases.yaml"

    @property
    def terms(self) -> Path:
        return self.path / "terms"

    @property
    def intake(self) -> Path:
        """What `obie watch` has already taken from its sources."""
        return self.path / "intake.sqlite"

    @property
    def tuned(self) -> Path:
        return self.path / "tuned"

    @property
    def packed(self) -> Path:
        return self.path / "packed"

    @property
    def cache(self) -> Path:
        """A read-only project has a temporary one."""
        return (_stand_in(self.path.absolute()).path if is_read_only(self.database) else self.path) / "cache"

    @property
    def graph(self) -> Path:
        return self.cache / "graph"

    @property
    def earlier(self) -> Path:
        """The ontology as it was before each edit."""
        return self.path / "earlier"

    @property
    def ontology(self) -> Path:
        if len(files := self.ontology_files()) != 1:
            found = " and ".join(file.name for file in files) or "none"
            raise ObieError(
                Fault(str(self.path), f"A project needs one ontology.yaml, .ttl, .owl or the like; this has {found}.")
            )
        return files[0]

    def ontology_files(self) -> list[Path]:
        """Beside one of the commonest formats, an ontology.csv or ontology.json is taken for someone's notes."""
        files = sorted(file for file in self.path.glob("ontology.*") if file.suffix in _ONTOLOGY_SUFFIXES)
        return [file for file in files if file.suffix in (".yaml", ".yml", ".ttl", ".owl", ".rdf")] or files

    def staged(self) -> list[Path]:
        """Edited ontologies that have not yet taken the file's place."""
        return list(self.path.glob(".edit-*"))

    def tidy(self) -> None:
        """Clears the drafts of commands that were killed."""
        clear_drafts(self.path)
        clear_drafts(self.cache, deep=True)

    def owns(self, file: Path) -> bool:
        owned = (
            self.database,
            self.rules,
            self.settings,
            self.aliases,
            self.intake,
            self.ontology,
            *self.terms.rglob("*"),
        )
        if any(file.resolve().is_relative_to(folder.resolve()) for folder in (self.earlier, self.tuned, self.packed)):
            return True
        is_rival = file.resolve().parent == self.path.resolve() and file.match("ontology.*")
        return file.resolve() in {own.resolve() for own in owned} or (is_rival and file.suffix in _ONTOLOGY_SUFFIXES)

    def setting(self, name: str) -> Any:
        """The file is read each time, so that an edit takes effect at once."""
        return read_settings(self.settings)[name]

    def encoder(self) -> str:
        return str(self.setting("encoder"))

    def threshold(self) -> float | None:
        return cast("float | None", self.setting("threshold"))

    def outside_classes(self) -> bool:
        return bool(self.setting("outside_classes"))


def create_folder(
    path: Path, ontologies: Sequence[Path], encoder: str, branches: Collection[str] = ()
) -> list[Reading]:
    """The project appears whole or not at all. Returns the reading of each ontology's own file."""
    check_vacant(path)
    readings = list(map(survey, ontologies))
    suffix, content, held = _own_copy(readings, branches)
    path.parent.mkdir(parents=True, exist_ok=True)
    with new_folder(path) as new:
        (new.path / f"ontology{suffix}").write_bytes(content)
        new.rules.write_text(_RULES_PREAMBLE, encoding="utf-8")
        settings = f"encoder = {json.dumps(encoder, ensure_ascii=False)}\noutside_classes = false\n"
        new.settings.write_text(settings, encoding="utf-8")
        keep_ontology(new, held, content)
        connect(new.database).close()
    return readings


def check_vacant(path: Path) -> None:
    if not is_vacant(path):
        what = "is a project already" if Folder(path).database.exists() else "exists and is not an empty folder"
        raise ObieError(Fault(str(path), f"This {what}. Choose another name."))


@contextmanager
def new_folder(path: Path) -> Iterator[Folder]:
    """To fill. The database comes last, since it is what makes a folder a project."""
    with filling(path, last=Folder(path).database.name) as draft:
        yield Folder(draft)


@cache
def _stand_in(project: Path) -> Draft:
    scratch = scratch_folder()
    atexit.register(clear_drafts, scratch.path.parent)  # Workers have their own, and cannot clear them.
    return scratch


def _own_copy(readings: Sequence[Reading], branches: Collection[str]) -> tuple[str, bytes, Ontology]:
    """The file as it came, where that is text and says all. Otherwise, all that it stands for in the YAML form."""
    ontology, source = readings[0].usable(), readings[0].source
    if len(readings) == 1 and source.format in SUFFIXES and not readings[0].imported and not branches:
        usual, own = SUFFIXES[source.format], format_suffix(source.path)
        return own if own in usual else usual[0], source.content, ontology
    with uncollected():
        if len(readings) > 1:
            ontology = combined((reading.source.path, reading.usable()) for reading in readings)
            check_depth(ontology, str(readings[-1].source.path))
        names = " and ".join(reading.source.path.name for reading in readings)
        text = sketch_text(take_branches(ontology, branches) if branches else ontology, names)
        return ".yaml", text.encode(), read_sketch(text, "ontology.yaml")

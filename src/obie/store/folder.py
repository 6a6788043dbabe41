"""The files of a project folder."""

from __future__ import annotations

import json
import shutil
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

from obie.faults import Fault, ObieError, did_you_mean
from obie.language.models import DEFAULT_ENCODER
from obie.ontology import read_ontology
from obie.store.database import connect
from obie.textfiles import format_suffix, read_bytes, read_text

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
    def terms(self) -> Path:
        return self.path / "terms"

    @property
    def tuned(self) -> Path:
        return self.path / "tuned"

    @property
    def cache(self) -> Path:
        return self.path / "cache"

    @property
    def ontology(self) -> Path:
        files = sorted(file for file in self.path.glob("ontology.*") if file.suffix in _ONTOLOGY_SUFFIXES)
        if len(files) != 1:
            found = " and ".join(file.name for file in files) or "none"
            raise ObieError(
                Fault(str(self.path), f"A project needs one ontology.yaml, .ttl, .owl or .rdf; this has {found}.")
            )
        return files[0]

    def owns(self, file: Path) -> bool:
        owned = self.database, self.rules, self.settings, self.ontology, *self.terms.rglob("*")
        return file.resolve() in {own.resolve() for own in owned}

    def encoder(self) -> str:
        return str(self._settings().get("encoder", DEFAULT_ENCODER))

    def threshold(self) -> float | None:
        given = self._settings().get("threshold")
        if given is not None and not (isinstance(given, float) and 0 < given < 1):
            raise ObieError(
                Fault(str(self.settings), "The threshold is a number between 0 and 1, as in `threshold = 0.8`.")
            )
        return given

    def _settings(self) -> dict[str, object]:
        try:
            settings = tomllib.loads(read_text(self.settings)) if self.settings.exists() else {}
        except tomllib.TOMLDecodeError as error:
            raise ObieError(Fault(str(self.settings), f"Not valid TOML: {error}.")) from error
        for key in settings.keys() - {"encoder", "threshold"}:
            raise ObieError(
                Fault(str(self.settings), f'Unknown setting "{key}".{did_you_mean(key, ["encoder", "threshold"])}')
            )
        return settings


_ONTOLOGY_SUFFIXES = (".yaml", ".yml", ".ttl", ".owl", ".rdf")


def create_folder(path: Path, ontology: Path, encoder: str) -> None:
    """The project appears whole or not at all."""
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        what = "is a project already" if Folder(path).database.exists() else "exists and is not an empty folder"
        raise ObieError(Fault(str(path), f"This {what}. Choose another name."))
    read_ontology(ontology)
    suffix = format_suffix(ontology) if format_suffix(ontology) in _ONTOLOGY_SUFFIXES else ".owl"
    path.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path, prefix=".") as scratch:
        new = Folder(Path(scratch))
        (new.path / f"ontology{suffix}").write_bytes(read_bytes(ontology))
        new.rules.write_text(_RULES_PREAMBLE, encoding="utf-8")
        new.settings.write_text(f"encoder = {json.dumps(encoder, ensure_ascii=False)}\n", encoding="utf-8")
        connect(new.database).close()
        for file in sorted(new.path.iterdir(), key=lambda file: file == new.database):
            shutil.move(file, path)

"""The classifiers that a project took from a pack. They cannot be learned again, since a pack has no documents."""

from __future__ import annotations

import hashlib
import io
import json
import zipfile
from pathlib import Path
from typing import TypeVar

from obie.domain.learned import LEARNING_VERSION, Learned, Taught
from obie.domain.saving import dump, load
from obie.faults import Fault, ObieError
from obie.language import parser
from obie.language.graph import GRAPH_VERSION
from obie.ontology import Ontology
from obie.store.database import digest_of
from obie.textfiles import read_bytes

T = TypeVar("T", Learned, Taught)
CARD, LEARNED, TAUGHT, FAST = "card.json", "learned.npz", "taught.npz", "fast.npz"
WAY_OUT = "To go on with only the pack's ontology, words and rules, delete this folder."


def classifier_version() -> str:
    """A classifier fits only the features, parses and vectors that it learned from."""
    return f"{LEARNING_VERSION} {GRAPH_VERSION} {parser.VERSION}"


def classifier_files(
    learned: Learned, taught: Taught, fast: Learned, ontology: Ontology, encoder: str
) -> dict[str, bytes]:
    """The folder's content, which is nothing where nothing was learned."""
    files = {
        name: content
        for name, part in ((LEARNED, learned), (TAUGHT, taught), (FAST, fast))
        if (content := dump(part)) != dump(type(part)())
    }
    if fast.skim and len(files) == 1:  # With nothing to imitate, it is made again at no cost.
        files = {}
    labels = {label for committee in learned.committees.values() for label in committee.labels}
    labels.update(label for judge in taught.judges.values() for label in judge.labels)
    labels.update(name for name, _ in learned.terms)
    card = {
        "version": classifier_version(),
        "encoder": encoder,
        "terms": sorted(labels & {*ontology.classes, *ontology.properties}),
        "digest": hashlib.sha256(b"".join(files.values())).hexdigest(),
    }
    return files | {CARD: json.dumps(card).encode()} if files else {}


class Packed:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._loaded: dict[str, tuple[str, Learned | Taught]] = {}

    def digest(self) -> str:
        """Empty where there are none."""
        return digest_of(read_bytes(self.folder / CARD).hex()) if self.folder.is_dir() else ""

    def check(self, ontology: Ontology, encoder: str) -> None:
        if not self.folder.is_dir():
            return
        try:
            card = json.loads(read_bytes(self.folder / CARD))
            version, their_encoder = card["version"], card["encoder"]
            missing = sorted({*card["terms"]} - {*ontology.classes, *ontology.properties})
        except (LookupError, TypeError, ValueError, RecursionError) as error:
            raise self._refusal("are damaged.") from error
        if version != classifier_version():
            raise self._refusal("were learned by another version of obie. Have the domain packed again with this one.")
        if their_encoder != encoder:
            raise self._refusal(f"need the encoder {their_encoder}. Name it in obie.toml again.")
        if missing:
            raise self._refusal(f"need {', '.join(missing[:5])}, which the ontology no longer has. Undo that edit.")

    def learned(self) -> Learned:
        return self._part(LEARNED, Learned)

    def taught(self) -> Taught:
        return self._part(TAUGHT, Taught)

    def fast(self) -> Learned | None:
        return self._part(FAST, Learned) if (self.folder / FAST).exists() else None

    def refuse_training(self) -> None:
        if self.learned().committees or self.learned().terms or self.taught().judges:
            raise self._refusal("would be lost by training here. Train the project that was packed.")

    def refuse_teaching(self) -> None:
        if self.taught().judges:
            raise self._refusal("cannot be taught further. Teach the project that was packed.")

    def _part(self, name: str, kind: type[T]) -> T:
        if not (self.folder / name).exists():
            return kind()
        digest, part = self._loaded.get(name, ("", None))
        if digest != self.digest() or not isinstance(part, kind):
            part = self._read(name, kind)
            self._loaded[name] = self.digest(), part
        return part

    def _read(self, name: str, kind: type[T]) -> T:
        content = read_bytes(self.folder / name)
        try:
            # Our arrays are never compressed, so none may unpack to more than the file.
            is_plain = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist()) < len(
                content
            )
            part = load(content, kind) if is_plain else None
        except Exception as error:  # The archive, the arrays and their outline each have errors of their own.
            raise self._refusal("are damaged.") from error
        if not isinstance(part, kind):
            raise self._refusal("are damaged.")
        return part

    def _refusal(self, predicate: str) -> ObieError:
        return ObieError(Fault(str(self.folder), f"The pack's classifiers {predicate} {WAY_OUT}"))

"""The project's own fine-tuned encoder, in its `tuned` folder."""

from __future__ import annotations

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from zlib import crc32

from obie.drafts import scratch_folder
from obie.extras import require
from obie.faults import ObieError
from obie.progress import Progress
from obie.store.database import digest_of

if TYPE_CHECKING:
    from obie.documents.labels import Labels
    from obie.learning.lessons import Analyse

_SPARED = 4  # One document in so many is not tuned on, so that confidences can be fitted to text that is new to it.
_FEWEST_DOCUMENTS = 20


@dataclass(frozen=True, slots=True)
class Tuned:
    folder: Path
    documents: frozenset[str]  # that it was tuned on


def tuned_encoder(home: Path, base: str) -> Tuned | None:
    """The latest that was tuned from the project's encoder."""
    for card in sorted(home.glob("[!.]*/card.json"), key=lambda file: -file.stat().st_mtime_ns):
        if (said := json.loads(card.read_bytes()))["base"] == base:
            return Tuned(card.parent.resolve(), frozenset(said["documents"]))
    return None


def tune_encoder(home: Path, base: str, documents: Sequence[Labels], analyse: Analyse, progress: Progress) -> None:
    """The new encoder appears whole or not at all, and then the older ones go."""
    require("torch", "tune", "Fine-tuning")
    from obie.language.encoder import load_encoder
    from obie.language.graph import read_checkpoint, write_graph
    from obie.language.models import checkpoint_files
    from obie.learning.lessons import unencoded_lessons
    from obie.learning.marks import marks_of
    from obie.learning.tuning import Sentence, tune

    chosen = [
        labels
        for labels in documents
        if crc32(labels.id.encode()) % _SPARED and not labels.partial and not labels.labelled
    ]
    if len(chosen) < _FEWEST_DOCUMENTS:
        raise ObieError(
            f"Fine-tuning needs about {_FEWEST_DOCUMENTS * 3 // 2} fully labelled documents. Train without it."
        )
    encoder, sentences = load_encoder(base), []
    for lesson in unencoded_lessons(sorted(chosen, key=lambda labels: labels.id), analyse, progress):
        marks = iter(marks_of(lesson))
        for window in encoder.windows(lesson.parse):
            own = [frozenset(next(marks)) for _ in window]
            sentences.append(Sentence(window, own, is_plain=not any(own)))
    home.mkdir(exist_ok=True)
    with scratch_folder(home) as scratch:
        config, tokenizer, weights = checkpoint_files(base, scratch, progress)
        (new := scratch / "encoder").mkdir()
        write_graph(tune(read_checkpoint(config, weights), sentences, encoder.ends, progress), new / "encoder.onnx")
        shutil.copy(tokenizer, new / "tokenizer.json")
        (new / "card.json").write_text(json.dumps({"base": base, "documents": [labels.id for labels in chosen]}))
        name = digest_of(str(crc32((new / "encoder.onnx").read_bytes())))[:12]
        if not (home / name).exists():
            new.rename(home / name)
    for older in (folder for folder in home.glob("[!.]*") if folder.name != name):
        shutil.rmtree(older)

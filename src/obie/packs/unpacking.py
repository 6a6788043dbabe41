"""Makes a project from a pack, which may come from anyone."""

from __future__ import annotations

import json
import re
import shutil
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from zlib import crc32

from obie.documents.sources import Source, open_archive, unpacked
from obie.drafts import scratch_folder
from obie.faults import Breakdown, Fault, ObieError
from obie.language.encoder import Encoder
from obie.language.models import encoder_name
from obie.ontology.formats import YAML, open_source
from obie.packs.contents import ENCODER_FILES, MANIFEST, ONTOLOGY, may_hold
from obie.packs.manifest import Manifest, read_manifest
from obie.progress import Progress
from obie.store.answers import ANSWER
from obie.store.database import connect, digest_of, transaction
from obie.store.domains import Domains
from obie.store.folder import Folder, check_vacant, create_folder, new_folder
from obie.store.log import Log
from obie.store.packed import WAY_OUT


def unpack(content: bytes, place: str, target: Path, progress: Progress) -> None:
    """The project appears whole or not at all."""
    check_vacant(target)
    with scratch_folder() as scratch:
        folder = Folder(scratch / "project")
        try:
            _fill(folder, *read_pack(Source.of(content, place, place, None)))
            with closing(connect(folder.database)) as database:
                Domains(database, folder, progress).current()
        except Breakdown:
            raise
        except ObieError as error:
            raise ObieError(*(_of_pack(fault, place, str(scratch)) for fault in error.faults)) from error
        except (AssertionError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise ObieError(Fault(place, f"Is damaged: its parts do not fit together ({error!r}).")) from error
        target.parent.mkdir(parents=True, exist_ok=True)
        with new_folder(target) as new:
            for file in folder.path.iterdir():
                shutil.move(file, new.path)


def read_pack(source: Source) -> tuple[Manifest, dict[str, bytes]]:
    if not source.content.startswith(b"PK"):
        raise ObieError("Is not a pack. Make one with `obie pack`.")
    archive = open_archive(source)
    if MANIFEST not in archive.namelist():
        raise ObieError("Is not a pack. Make one with `obie pack`.")
    # A later format may hold other files, and the manifest says so.
    manifest = read_manifest(unpacked(source, archive, archive.getinfo(MANIFEST)))
    for name in archive.namelist():
        if not may_hold(name):
            raise ObieError(f"Holds {name[:80]!r}, which has no place in a pack.")
    if ONTOLOGY not in archive.namelist():
        raise ObieError("Is damaged: it holds no ontology.")
    return manifest, {m.filename: unpacked(source, archive, m) for m in archive.infolist() if m.filename != MANIFEST}


def _fill(folder: Folder, manifest: Manifest, members: dict[str, bytes]) -> None:
    (ontology := folder.path.with_name(ONTOLOGY)).write_bytes(members.pop(ONTOLOGY))
    if open_source(ontology).format != YAML:  # Any other could import a file of this machine.
        raise ObieError("Is damaged: its ontology is not in the YAML form.")
    create_folder(folder.path, [ontology], manifest.encoder or encoder_name(None))
    for name, content in members.items():
        try:
            (folder.path / name).parent.mkdir(parents=True, exist_ok=True)
            (folder.path / name).write_bytes(content)
        except OSError as error:
            raise ObieError(f"{name[:80]!r} cannot be unpacked: {error.strerror}.") from error
    if (encoder := folder.path / "encoder").exists():
        (encoder / "card.json").write_text(json.dumps({"base": manifest.encoder, "documents": []}))
        name = digest_of(*(str(crc32(members[f"encoder/{file}"])) for file in ENCODER_FILES))[:12]
        folder.tuned.mkdir()
        _try_encoder(encoder.rename(folder.tuned / name))
    if manifest.threshold:
        folder.settings.write_text(f"threshold = {manifest.threshold}\n{folder.settings.read_text()}")
    with closing(connect(folder.database)) as database, transaction(database):
        log = Log(database)
        for meaning, term in manifest.seeds:
            log.add_seed(meaning, term)
        for answer in manifest.answers:
            said = "yes" if answer.label else "no"
            log.append(ANSWER, {"task": answer.task, "answer": said, "verdicts": [asdict(answer.verdict())]})
        for ruling in manifest.rulings:
            log.append(
                ANSWER, {"task": ruling.task, "answer": "yes" if ruling.label else "no", "ruling": asdict(ruling)}
            )


def _try_encoder(folder: Path) -> None:
    try:
        Encoder(str(folder))
    except Exception as error:  # ONNX Runtime and the tokenizer raise classes of their own.
        raise ObieError("Its encoder is damaged.") from error


def _of_pack(fault: Fault, place: str, scratch: str) -> Fault:
    """It is named after the pack, and not after the folder that the pack was tried in."""
    if fault.place and not fault.place.startswith(scratch):
        return fault
    member = re.sub(r"^[/\\](project[/\\]?)?", "", fault.place.removeprefix(scratch))
    return Fault(f"{place}!{member}" if member else place, fault.message.removesuffix(f" {WAY_OUT}"))

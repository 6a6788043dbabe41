"""Writes a project's domain as a pack. The same domain gives the same bytes."""

from __future__ import annotations

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import yaml

from obie.domain.learned import Learned
from obie.faults import Fault, ObieError
from obie.language.models import DEFAULT_ENCODER, encoder_folder, encoder_name
from obie.located import key_name, read_yaml
from obie.ontology.formats import YAML, open_source
from obie.ontology.outline import sketch_text
from obie.packs.contents import ALIASES, ENCODER_FILES, MANIFEST, ONTOLOGY, RULES, may_hold
from obie.packs.manifest import Manifest, term_answers
from obie.packs.wording import without_wording
from obie.progress import silent
from obie.store import packed
from obie.store.domains import Domains
from obie.store.folder import Folder
from obie.store.log import Log
from obie.store.terms import TermLists
from obie.textfiles import read_bytes, read_text


def write_pack(domains: Domains, log: Log, folder: Folder, file: BinaryIO) -> None:
    members = dict(_members(domains, log, folder))
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            if not may_hold(name):
                raise ObieError(Fault(str(folder.path / name), "Has a name that some systems refuse. Rename it."))
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def _members(domains: Domains, log: Log, folder: Folder) -> Iterator[tuple[str, bytes]]:
    base, domain = domains.base()[1], domains.current()[1]
    ontology, encoder = domain.ontology, domains.analyses.encoder
    is_local = Path(encoder).is_absolute()  # It is fine-tuned or her own, so nobody else can fetch it.
    hub_name = DEFAULT_ENCODER if is_local else encoder
    learned, fast = map(without_wording, (base.learned, domains.fast_classifiers() or Learned()))
    classifiers = packed.classifier_files(learned, domain.taught, fast, ontology, hub_name)
    manifest = Manifest(
        encoder=hub_name if classifiers or folder.encoder() != encoder_name(None) or is_local else None,
        threshold=folder.threshold(),
        seeds=log.seeds(ontology),
        answers=term_answers(list(domain.verdicts), ontology),
        rulings=domains.answers.read(ontology).rulings,
    )
    yield MANIFEST, manifest.model_dump_json(indent=1).encode()
    own = open_source(folder.ontology)  # Only the YAML form is sure to import nothing.
    yield ONTOLOGY, (own.text if own.format == YAML else sketch_text(ontology, own.path.name)).encode()
    for name, file in ((RULES, folder.rules), (ALIASES, folder.aliases)):
        if file.exists() and (text := _without_examples(file)):
            yield name, text.encode()
    for file in TermLists(folder.terms, folder.cache, silent).digests():
        yield file.relative_to(folder.path).as_posix(), read_bytes(file, unpack=False)
    for name, content in classifiers.items():
        yield f"{folder.packed.name}/{name}", content
    for name in ENCODER_FILES if is_local else ():
        yield f"encoder/{name}", read_bytes(encoder_folder(encoder) / name)


def _without_examples(file: Path) -> str:
    """A rule's tests and a file's comments often quote documents."""
    root = read_yaml(read_text(file), str(file))
    for item in root.items():
        if item.node and item.is_mapping:
            kept = ((key, value) for key, value in item.entries() if not value.is_empty)
            item.node.value = [(key.node, value.node) for key, value in kept if key_name(key.text()) != "tests"]
    return yaml.serialize(root.node, Dumper=yaml.BaseDumper, allow_unicode=True, width=1 << 30) if root.node else ""

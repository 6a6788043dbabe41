"""Keeps a large ontology as it was read, so that each command need not parse its file."""

from __future__ import annotations

import hashlib
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING

from obie.drafts import put_in_cache
from obie.ontology import Class, Ontology, Property
from obie.ontology.model import Scope
from obie.ontology.reading import READING_VERSION, uncollected
from obie.store.database import digest_of

if TYPE_CHECKING:
    from pydantic import TypeAdapter

    from obie.store.folder import Folder

LARGE = 200_000  # bytes; a smaller file is parsed in less time than the cache takes to open
_Kept = tuple[str, list[Class], list[Property], list[Scope]]


def cached_ontology(folder: Folder) -> Ontology | None:
    if folder.ontology.stat().st_size < LARGE:
        return None
    with suppress(OSError, ValueError), uncollected():  # Not cached, or damaged: either way it is read again.
        kept = _place(folder, folder.ontology.read_bytes()).read_bytes()
        digest, classes, properties, domains = _codec().validate_json(kept)
        ontology = Ontology(classes, properties, domains)
        ontology.digest = digest
        return ontology
    return None


def keep_ontology(folder: Folder, ontology: Ontology, content: bytes) -> None:
    """`content` is that of the file which it was read from."""
    if len(content) < LARGE:
        return
    place = _place(folder, content)
    kept = (
        ontology.digest,
        list(ontology.classes.values()),
        list(ontology.properties.values()),
        list(ontology.domains.values()),
    )
    with suppress(OSError):  # The folder may be read-only.
        for old in place.parent.glob("*.json"):
            old.unlink(missing_ok=True)
    put_in_cache(place, _codec().dump_json(kept, exclude_defaults=True))


def _place(folder: Folder, content: bytes) -> Path:
    # A file that is put beside it may be one that it imports.
    own = folder.database, folder.cache, folder.earlier, folder.learned_rules, folder.terms, folder.ontology
    beside = sorted(file.name for file in folder.path.glob("[!.]*") if file not in own and ".sqlite-" not in file.name)
    shape = READING_VERSION, folder.outside_classes(), [field.name for field in (*fields(Class), *fields(Property))]
    return folder.cache / "ontology" / f"{digest_of(hashlib.sha256(content).hexdigest(), repr(shape), *beside)}.json"


def _codec() -> TypeAdapter[_Kept]:
    from pydantic import TypeAdapter

    return TypeAdapter(_Kept)

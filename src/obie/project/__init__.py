"""The Python API, which every interface calls."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from obie.faults import Fault, ObieError
from obie.language.models import encoder_name
from obie.ontology import CORE_ONTOLOGY
from obie.ontology.checking import Report, report_on
from obie.packs.contents import is_pack
from obie.progress import Progress, silent
from obie.project.consulting import Consulting
from obie.project.keeping import Keeping
from obie.project.opening import PathLike, raise_fault
from obie.store.folder import create_folder
from obie.textfiles import read_bytes

if TYPE_CHECKING:
    from obie.workshop.workshop import Workshop

__all__ = ["PathLike", "Project"]


class Project(Keeping, Consulting):
    """A folder with an ontology, rules, documents and all that was taught.

    `on_fault` is told of each input that cannot be used. By default it raises ObieError, and the call changes
    nothing. If it returns instead, the rest of the inputs are done.
    """

    @classmethod
    def create(
        cls,
        folder: PathLike,
        ontology: PathLike | Iterable[PathLike] | None = None,
        *,
        branches: str | Iterable[str] = (),
        encoder: str | None = None,
        on_report: Callable[[Report], None] | None = None,
        progress: Progress = silent,
        on_fault: Callable[[Fault], None] = raise_fault,
    ) -> Self:
        """Makes a project with a copy of the ontology, or of its `branches`, or with the core ontology; or from a pack.

        Several ontologies become its domains. `on_report` is told what `check_ontology` would say of each file.
        """
        tops = [branches] if isinstance(branches, str) else list(branches)
        files = [ontology or CORE_ONTOLOGY] if isinstance(ontology, (str, os.PathLike)) else list(ontology or ())
        if packs := [Path(file) for file in files if is_pack(Path(file))]:
            from obie.packs.unpacking import unpack

            if len(files) > 1 or tops or encoder:
                raise ObieError(
                    Fault(str(packs[0]), "A pack is a whole domain. Name no other ontology, branch or encoder.")
                )
            unpack(read_bytes(packs[0], unpack=False), str(packs[0]), Path(folder), progress)
            return cls(folder, progress=progress, on_fault=on_fault)
        for reading in create_folder(Path(folder), [*map(Path, files or [CORE_ONTOLOGY])], encoder_name(encoder), tops):
            if on_report:
                on_report(report_on(reading))
        return cls(folder, progress=progress, on_fault=on_fault)

    @cached_property
    def workshop(self) -> Workshop:
        """For browsing the project, giving it its first ontology, and making rules from examples."""
        from obie.workshop.workshop import Workshop

        return Workshop(self._database, self._files, self._domains, self._progress, self._on_fault)

    def check_ontology(self) -> Report:
        return report_on(self._domains.ontology_file.survey())

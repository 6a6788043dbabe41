"""One call from whatever holds a domain to a project that extracts with it."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Unpack

from obie.drafts import Draft, scratch_folder
from obie.faults import Fault
from obie.progress import Progress, silent
from obie.project import PathLike, Project
from obie.project.opening import raise_fault
from obie.runs.extractor import Options


class _Temporary(Project):
    """Its folder goes when it is closed or forgotten."""

    scratch: Draft

    def close(self) -> None:
        super().close()
        self.scratch.close()


def load(
    source: PathLike | None = None,
    *,
    progress: Progress = silent,
    on_fault: Callable[[Fault], None] = raise_fault,
    **options: Unpack[Options],
) -> Project:
    """Opens a project's folder; or makes a temporary project of a pack, an ontology's file or the core ontology."""
    if source is not None and Path(source).is_dir():
        return Project(source, progress=progress, on_fault=on_fault, **options)
    scratch = scratch_folder()
    try:
        Project.create(scratch.path, source, progress=progress).close()
        project = _Temporary(scratch.path, progress=progress, on_fault=on_fault, **options)
    except BaseException:
        scratch.close()
        raise
    project.scratch = scratch
    return project

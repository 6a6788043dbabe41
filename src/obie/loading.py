"""One call from whatever holds a domain to a project that extracts with it."""

from __future__ import annotations

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Unpack

from obie.faults import Fault
from obie.progress import Progress, silent
from obie.project import PathLike, Project, _raise
from obie.runs.extractor import Options


class _Temporary(Project):
    """Its folder goes when it is closed or forgotten."""

    scratch: tempfile.TemporaryDirectory[str]

    def close(self) -> None:
        super().close()
        self.scratch.cleanup()


def load(
    source: PathLike | None = None,
    *,
    progress: Progress = silent,
    on_fault: Callable[[Fault], None] = _raise,
    **options: Unpack[Options],
) -> Project:
    """Opens a project's folder; or makes a temporary project of a pack, an ontology's file or the core ontology."""
    if source is not None and Path(source).is_dir():
        return Project(source, progress=progress, on_fault=on_fault, **options)
    scratch = tempfile.TemporaryDirectory(prefix="obie-", ignore_cleanup_errors=True)
    try:
        Project.create(scratch.name, source, progress=progress).close()
        project = _Temporary(scratch.name, progress=progress, on_fault=on_fault, **options)
    except BaseException:
        scratch.cleanup()
        raise
    project.scratch = scratch
    return project

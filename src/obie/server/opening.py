"""A project that stays open for as long as the server runs."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from obie.project import Project
from obie.store.database import is_read_only
from obie.store.folder import Folder


class Opened:
    """A `Project` notices every change but one of its encoder, so it is opened again after such a one."""

    def __init__(self, folder: Path, open_project: Callable[[Path], Project] = Project) -> None:
        self._folder, self._open = Folder(folder), open_project
        self._held: tuple[object, Project] | None = None

    def project(self) -> Project:
        files = [self._folder.settings, self._folder.tuned]
        if is_read_only(self._folder.database):  # SQLite then takes it that nobody else writes either.
            files += self._folder.path, self._folder.database
        stamps = [file.stat().st_mtime_ns for file in files if file.exists()]
        if not self._held or self._held[0] != stamps:
            self.close()
            self._held = stamps, self._open(self._folder.path)
        return self._held[1]

    def close(self) -> None:
        if self._held:
            self._held[1].close()
            self._held = None

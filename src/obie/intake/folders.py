"""A watched folder."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from obie.faults import Fault
from obie.intake.arrivals import Arrival, Settling, is_passed_over
from obie.store.folder import Folder


@dataclass(frozen=True, slots=True)
class WatchedFolder:
    path: Path  # its real one
    settling: Settling

    def arrivals(self) -> Iterator[Arrival | Fault]:
        versions: dict[str, str] = {}
        refusals: list[OSError] = []
        for folder, folders, names in os.walk(self.path, onerror=refusals.append):
            if Folder(Path(folder)).database.name in names:  # A project's own files are no documents.
                folders[:], names[:] = [], []
            folders[:] = sorted(name for name in folders if not is_passed_over(name))
            for file in (Path(folder, name) for name in sorted(names) if not is_passed_over(name)):
                if file.is_symlink() and not Path(os.path.realpath(file)).is_relative_to(self.path):
                    yield Fault(str(file), "Is a link that leads out of the watched folder, so it is not read.")
                    continue
                with suppress(OSError):  # It has gone again.
                    if stat.S_ISREG((state := file.stat()).st_mode) and state.st_size:
                        versions[str(file)] = f"{state.st_size} {state.st_mtime_ns}"
        yield from (Fault(error.filename, f"Cannot be read: {error.strerror}.") for error in refusals)
        yield from (Arrival(file, versions[file], [file]) for file in self.settling.ready(versions))

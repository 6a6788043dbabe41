"""A project folder may come from someone else, so the places that its settings name wait until the user allows them.

Her consent is kept outside the folder, for that folder and that very place.
"""

from __future__ import annotations

import shlex
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_state_path

from obie.faults import Fault, ObieError
from obie.store.database import digest_of
from obie.store.folder import Folder
from obie.store.settings import KEY_VARIABLE, read_settings

_EFFECTS = {
    "llm.endpoint": f"is sent sentences of the documents, and the key in ${KEY_VARIABLE}",
    "watch.sources": "is read into the project",
    "watch.webhook": "is sent each watch-list hit with its sentence",
}


@dataclass(frozen=True, slots=True)
class Place:
    setting: str
    address: str  # A folder's is its real path, wherever links lead.
    effect: str
    is_allowed: bool

    def __str__(self) -> str:
        return f"{self.address} ({self.setting}) {self.effect}"


def places(folder: Folder) -> list[Place]:
    settings, found = read_settings(folder.settings), []
    for name, effect in _EFFECTS.items():
        for given in settings[name] if isinstance(settings[name], list) else filter(None, [settings[name]]):
            address = given if "://" in given else str((folder.path / Path(given).expanduser()).resolve())
            found.append(Place(name, address, effect, _mark(folder, name, address).exists()))
    return found


def allow(folder: Folder) -> None:
    for place in places(folder):
        (mark := _mark(folder, place.setting, place.address)).parent.mkdir(parents=True, exist_ok=True)
        mark.touch()


def allowed(folder: Folder, setting: str) -> list[str]:
    """The places that the setting names. The refusal lists all that wait, since she will allow them together."""
    named = places(folder)
    waiting = [place for place in named if not place.is_allowed]
    if any(place.setting == setting for place in waiting):
        raise ObieError(
            Fault(str(folder.settings), "Names places that you have not yet allowed for this project:"),
            *(f"- {place}" for place in waiting),
            f"If you want that, run `obie settings {shlex.quote(str(folder.path))} --allow`.",
        )
    return [place.address for place in named if place.setting == setting]


def _mark(folder: Folder, setting: str, address: str) -> Path:
    return user_state_path("obie") / "allowed" / digest_of(str(folder.path.resolve()), setting, address)

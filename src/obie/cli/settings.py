"""The command that shows a project's settings."""

import json
from typing import Annotated

from typer import Option

from obie.cli.arguments import AsJson, ProjectFolder


def settings(
    project: ProjectFolder,
    allow: Annotated[bool, Option("--allow", help="Allow the addresses and folders that obie.toml names.")] = False,
    as_json: AsJson = False,
) -> None:
    """Check obie.toml, and show the settings in force."""
    from obie.cli.terminal import opened, out, print_json, printable
    from obie.store import consent
    from obie.store.folder import Folder
    from obie.store.settings import read_settings

    with opened(project):
        folder = Folder(project)
        if allow:
            consent.allow(folder)
        values, places = read_settings(folder.settings), consent.places(folder)
    if as_json:
        print_json({"settings": values, "places": places})
        return
    for name, value in values.items():
        line = f"# {name} is not set" if value is None else f"{name} = {json.dumps(value, ensure_ascii=False)}"
        out.print(printable(line), style="dim" if value is None else None, soft_wrap=True)
    for place in places:
        state = "Allowed" if place.is_allowed else "Waits for --allow"
        out.print(printable(f"# {state}: {place}."), style=None if place.is_allowed else "yellow", soft_wrap=True)

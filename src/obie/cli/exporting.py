"""The commands that give the knowledge base to other programs."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from obie.cli.arguments import Output, ProjectFolder
from obie.exports import FORMATS

FormatName = StrEnum("FormatName", {name: name for name in FORMATS})  # type: ignore[misc]


def export(
    project: ProjectFolder,
    inputs: Annotated[
        list[Path] | None, Argument(metavar="[INPUT]...", help="Write what these hold instead, and store nothing.")
    ] = None,
    format: Annotated[
        FormatName | None,
        Option(
            "--format",
            metavar="FORMAT",
            case_sensitive=False,
            help=f"{', '.join(FORMATS)}. By default, as the file's suffix says, or jsonl.",
        ),
    ] = None,
    output: Output = None,
) -> None:
    """Write the knowledge base."""
    from obie.cli.terminal import opened

    if format and FORMATS[format].is_binary and not output and sys.stdout.isatty():
        raise BadParameter(f"{format} is not text. Say with -o where to write it.")
    with opened(project) as target:
        target.export(output or sys.stdout.buffer, *inputs or (), format=format)

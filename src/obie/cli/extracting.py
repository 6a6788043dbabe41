"""The commands that apply a domain to documents."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument

from obie.cli.arguments import Output, ProjectFolder


def extract(
    project: ProjectFolder,
    inputs: Annotated[list[Path] | None, Argument(metavar="[INPUT]...", help="Read these and store nothing.")] = None,
    output: Output = None,
) -> None:
    """Find facts in the inputs, or in the project's own documents."""
    from obie.cli.terminal import count, opened, say

    with opened(project) as target:
        for notice in target.unused():
            say(notice)
        if not inputs:
            read, held = target.update(), len(target.document_ids())
            say(
                f"{count(read, 'document')} read; all {held:,} are up to date."
                if held
                else "The project has no documents yet. Use `obie add`."
            )
        if inputs or output:
            target.export(output or sys.stdout.buffer, *inputs or ())

"""The arguments that several groups of commands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

ProjectFolder = Annotated[Path, Argument(metavar="PROJECT", help="The project's folder.", show_default=False)]
Output = Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="The file to write.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]

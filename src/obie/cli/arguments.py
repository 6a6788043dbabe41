"""The arguments that several groups of commands take."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

ProjectFolder = Annotated[Path, Argument(metavar="PROJECT", help="The project's folder.", show_default=False)]
Output = Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="The file to write.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]


def _share(given: str) -> float:
    """95, 95% and 0.95 are all one."""
    with suppress(ValueError):
        number = float(given.removesuffix("%"))
        if 0 < (share := number / 100 if number >= 1 or given.endswith("%") else number) < 1:
            return share
    raise BadParameter("Give a percentage above 0 and below 100, such as 95.")


Precision = Annotated[
    float | None, Option(metavar="PERCENT", parser=_share, help="The precision that you want, by the audit.")
]

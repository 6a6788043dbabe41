"""The commands that apply a domain to documents, and that pack it."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from obie.cli.arguments import Output, ProjectFolder
from obie.faults import Fault, ObieError


def extract(
    project: Annotated[
        Path, Argument(metavar="PROJECT", help="The project's folder or, given inputs, a pack.", show_default=False)
    ],
    inputs: Annotated[list[Path] | None, Argument(metavar="[INPUT]...", help="Read these and store nothing.")] = None,
    output: Output = None,
    fast: Annotated[bool, Option("--fast", help="Give up some accuracy for speed.")] = False,
    shards: Annotated[
        Path | None, Option(metavar="FOLDER", help="Write many files here. Run it again to go on where it stopped.")
    ] = None,
    workers: Annotated[
        int | None, Option(min=1, metavar="N", help="How many processes read. By default, one for each core.")
    ] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Read on this Dask scheduler's workers.")] = None,
) -> None:
    """Find facts in the inputs, or in the project's own documents."""
    from obie.cli.terminal import count, reporting, say
    from obie.loading import load
    from obie.packs.contents import is_pack

    if shards and (output or not inputs):
        raise BadParameter("--shards needs inputs, and takes the place of --output.")
    if workers and scheduler:
        raise BadParameter("Give --workers or --scheduler, not both.")
    if not project.is_dir() and not is_pack(project):
        raise ObieError(
            Fault(str(project), "This is not a project or a pack. Make one with `obie init` or `obie pack`.")
        )
    if not project.is_dir() and not inputs:
        raise BadParameter("A pack holds no documents. Name the inputs, or make a project of it with `obie init`.")
    if output and output.resolve() == project.resolve():
        raise ObieError(Fault(str(output), "Writing here would destroy the domain. Choose another name."))
    with (
        reporting() as to,
        load(
            project, progress=to.progress, on_fault=to.fault, workers=workers, scheduler=scheduler, fast=fast
        ) as target,
    ):
        for notice in target.unused():
            say(notice)
        if not inputs:
            read, held = target.update(), target.count_documents()
            if not held:
                say("The project has no documents yet. Use `obie add`.")
            elif to.faults:
                say(f"{count(read, 'document')} read; those named above have no facts.")
            else:
                say(f"{count(read, 'document')} read; all {held:,} are up to date.")
        if inputs and shards:
            done = target.extract_to_shards(shards, *inputs)
            kept = f", {done.kept:,} kept from an earlier run" if done.kept else ""
            say(f"{count(done.written, 'shard')} written{kept}.")
        elif inputs or output:
            target.export(output or sys.stdout.buffer, *inputs or ())


def pack(
    project: ProjectFolder,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The file to write, such as fires.obie.")],
    fast: Annotated[bool, Option("--fast", help="First learn what `extract --fast` needs, and pack it too.")] = False,
) -> None:
    """Write the domain as one file, without its documents."""
    from obie.cli.terminal import reporting, say
    from obie.project import Project

    with reporting() as to, Project(project, progress=to.progress, on_fault=to.fault, fast=fast) as target:
        target.pack(output)
        say(f"Packed {project} as {output}.")

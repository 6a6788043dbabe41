"""The commands that give the knowledge base to other programs."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from obie.cli.arguments import AsJson, Output, Precision, ProjectFolder
from obie.exports import FORMATS

_MOST_SHOWN = 1000  # rows of a table
FormatName = StrEnum("FormatName", {name: name for name in FORMATS})  # type: ignore[misc]
Renames = Annotated[
    list[str] | None,
    Option("--rename", metavar="LABEL=TERM", help="What another tool's label means. With no TERM, leave it out."),
]


def renamed(pairs: list[str] | None) -> dict[str, str]:
    if wrong := [pair for pair in pairs or () if "=" not in pair[1:]]:
        raise BadParameter(f'Write --rename LABEL=TERM, not "{wrong[0]}".')
    return {label.strip(): term.strip() for label, _, term in (pair.rpartition("=") for pair in pairs or ())}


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
    precision: Precision = None,
) -> None:
    """Write the knowledge base."""
    from obie.cli.terminal import opened

    if format and FORMATS[format].is_binary and not output and sys.stdout.isatty():
        raise BadParameter(f"{format} is not text. Say with -o where to write it.")
    with opened(project) as target:
        target.export(output or sys.stdout.buffer, *inputs or (), format=format, precision=precision)
        if precision and (report := target.audit.report(precision=precision)):
            from obie.cli.audits import show_kept

            show_kept(report)


def sparql(
    project: ProjectFolder,
    query: Annotated[str, Argument(metavar="QUERY", help="The query, a file that holds it, or - for standard input.")],
    as_csv: Annotated[bool, Option("--csv", help="Print CSV.")] = False,
    as_json: AsJson = False,
    timeout: Annotated[float, Option(metavar="SECONDS", help="Stop the query after this long.")] = 30,
) -> None:
    """Query the knowledge base. Nothing can be changed, and nothing is fetched."""
    from rich import box
    from rich.table import Column, Table

    from obie.cli.terminal import count, opened, out, print_json, printable, say
    from obie.exports.table import write_rows
    from obie.textfiles import decode, read_text

    if as_csv and as_json:
        raise BadParameter("Give --csv or --json, not both.")
    if query == "-":
        query = decode(sys.stdin.buffer.read(), "Standard input")
    elif "{" not in query and not query.lstrip().lower().startswith(("describe ", "prefix ", "select ")):
        query = read_text(Path(query))
    with opened(project) as target:
        solutions = target.sparql(query, timeout=timeout)
        rows = [list(solution.values()) for solution in solutions]
        if as_json:
            print_json(solutions.results)
        elif as_csv:
            write_rows([solutions.variables, *rows], sys.stdout.buffer)
        else:
            table = Table(*(Column(name, overflow="fold") for name in solutions.variables), box=box.SIMPLE_HEAD)
            for row in rows[:_MOST_SHOWN]:
                table.add_row(*("" if cell is None else printable(str(cell)) for cell in row))
            out.print(table)
            if len(rows) > _MOST_SHOWN or not rows:
                say(f"{count(len(rows), 'solution')}.{' Use --csv or --json for all.' * bool(rows)}")

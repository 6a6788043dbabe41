"""The arguments of the `obie ontology` commands."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from obie.cli.arguments import AsJson, Output, ProjectFolder

ontology = Typer(no_args_is_help=True, rich_markup_mode=None)


class OwlFormat(StrEnum):
    turtle = "turtle"
    rdfxml = "rdfxml"
    ntriples = "ntriples"
    jsonld = "jsonld"


_Term = Annotated[str, Argument(metavar="TERM", help="A class, event or property.")]
_Parents = Annotated[list[str] | None, Option("--parent", metavar="TERM", help="A parent. Repeat it for several.")]
_IsProperty = Annotated[bool, Option("--property", help="TERM is the property, where a class has the same name.")]


@ontology.command()
def show(
    project: ProjectFolder,
    name: Annotated[str | None, Argument(metavar="[CLASS]", help="Show all that this class has and inherits.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show the classes and properties."""
    from obie.cli import outlines, terminal

    with terminal.opened(project) as opened:
        outlines.show_ontology(opened.ontology, opened.seeds(), name, as_json=as_json)


@ontology.command()
def check(
    target: Annotated[Path, Argument(metavar="PROJECT_OR_FILE", help="A project's folder, or an ontology file.")],
    as_json: AsJson = False,
) -> None:
    """Report cycles, unknown terms, likely typos, and what was not understood."""
    from obie.cli import outlines, terminal
    from obie.ontology.checking import check_ontology

    if target.is_dir():
        with terminal.opened(target) as opened:
            report = opened.check_ontology()
    else:
        report = check_ontology(target)
    outlines.show_report(report, as_json=as_json)
    raise Exit(1 if report.faults else 0)


@ontology.command()
def add(
    project: ProjectFolder,
    name: Annotated[str, Argument(metavar="NAME", help="The new term's name.")],
    parents: _Parents = None,
    event: Annotated[bool, Option("--event", help="It is an event.")] = False,
    domain: Annotated[
        list[str] | None, Option(metavar="CLASS", help="It is a property of this class or event.")
    ] = None,
    range_: Annotated[
        list[str] | None,
        Option("--range", metavar="CLASS", help="It is a property with this class or datatype as its value."),
    ] = None,
    label: Annotated[str, Option(metavar="TEXT", help="By default, its name spelled out.")] = "",
    synonyms: Annotated[list[str] | None, Option("--synonym", metavar="TEXT", help="Repeat it for several.")] = None,
    definition: Annotated[str, Option(metavar="TEXT", help="What it means.")] = "",
    as_json: AsJson = False,
) -> None:
    """Add a class, an event, a relation or a role."""
    from obie.cli import outlines, terminal

    with terminal.opened(project) as opened:
        edit = opened.edit.add(
            name,
            parents=parents or (),
            event=event,
            domain=domain or (),
            range=range_ or (),
            label=label,
            synonyms=synonyms or (),
            definition=definition,
        )
        outlines.show_edit(edit, as_json=as_json)


@ontology.command()
def rename(
    project: ProjectFolder,
    name: _Term,
    new_name: Annotated[str, Argument(metavar="NAME", help="Its new name.")],
    is_property: _IsProperty = False,
    as_json: AsJson = False,
) -> None:
    """Rename a term. Its seeds, answers, labels and rules follow."""
    from obie.cli import outlines, terminal

    with terminal.opened(project) as opened:
        outlines.show_edit(opened.edit.rename(name, new_name, property=is_property), as_json=as_json)


@ontology.command()
def move(
    project: ProjectFolder,
    name: _Term,
    parents: Annotated[list[str] | None, Argument(metavar="[PARENT]...", help="With none, it goes to the top.")] = None,
    is_property: _IsProperty = False,
    as_json: AsJson = False,
) -> None:
    """Put a term, with all below it, under other parents."""
    from obie.cli import outlines, terminal

    with terminal.opened(project) as opened:
        outlines.show_edit(opened.edit.move(name, parents or (), property=is_property), as_json=as_json)


@ontology.command()
def merge(
    project: ProjectFolder,
    name: _Term,
    into: Annotated[str, Argument(metavar="INTO", help="The term that stays.")],
    is_property: _IsProperty = False,
    as_json: AsJson = False,
) -> None:
    """Merge a term into another, with its words, subclasses, seeds, answers, labels and rules."""
    from obie.cli import outlines, terminal

    with terminal.opened(project) as opened:
        outlines.show_edit(opened.edit.merge(name, into, property=is_property), as_json=as_json)


@ontology.command()
def delete(project: ProjectFolder, name: _Term, is_property: _IsProperty = False, as_json: AsJson = False) -> None:
    """Delete a term. Its subclasses, seeds, answers and labels go to its parent."""
    from obie.cli import outlines, terminal

    with terminal.opened(project) as opened:
        outlines.show_edit(opened.edit.delete(name, property=is_property), as_json=as_json)


@ontology.command()
def include(
    project: ProjectFolder,
    file: Annotated[Path, Argument(metavar="FILE", help="An ontology in any format.")],
    name: Annotated[str, Option("--name", metavar="NAME", help="The domain's name. By default, the file's.")] = "",
    topic: Annotated[list[str] | None, Option(metavar="WORD", help="A word of its documents. Repeat it.")] = None,
    branch: Annotated[list[str] | None, Option(metavar="CLASS", help="Take only this class and those below.")] = None,
    existing: Annotated[str, Option(metavar="NAME", help="Also make a domain of the terms that are in none.")] = "",
    as_json: AsJson = False,
) -> None:
    """Add another ontology as a domain, for the documents that fit its topic."""
    from obie.cli import outlines, terminal

    with terminal.opened(project) as opened:
        edit = opened.edit.include(
            file,
            name=name,
            topic=topic or (),
            branches=branch or (),
            existing=existing,
            on_report=outlines.show_findings,
        )
        outlines.show_edit(edit, as_json=as_json)


@ontology.command()
def export(
    project: ProjectFolder,
    format: Annotated[
        OwlFormat | None, Option("--format", case_sensitive=False, help="By default, as the suffix says, or turtle.")
    ] = None,
    file: Output = None,
) -> None:
    """Write the ontology as OWL, with the words that were taught and learned."""
    from obie.cli.terminal import opened

    with opened(project) as target:
        target.export_ontology(file or sys.stdout.buffer, format=format)

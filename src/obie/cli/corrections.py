"""The commands that correct the knowledge base, and those that show and exchange the log."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from obie.cli.arguments import AsJson, ProjectFolder
from obie.cli.knowledge import Most, Skip

if TYPE_CHECKING:
    from obie.collection.corrections import Corrections
    from obie.collection.values import Entry

correct, log = (Typer(no_args_is_help=True, rich_markup_mode=None) for _ in range(2))
FactId = Annotated[str, Argument(metavar="FACT", help="A fact's id, as `obie facts` lists it.")]
Part = Annotated[int | None, Option(min=0, metavar="N", help="Only this part of it, by its number there.")]
Offsets = Annotated[tuple[int, int] | None, Option("--span", metavar="START END", help="Its right offsets.")]
Thing = Annotated[str, Argument(metavar="NAME", help="A profile's name or id, or an incident's id.")]


def _say(project: Path, correction: Callable[[Corrections], Entry], as_json: bool) -> None:
    from obie.cli.terminal import opened, tell

    with opened(project) as target:
        entry = correction(target.correct)
        tell(f"{'Undid entry' if entry.is_undone else 'Entry'} {entry.number}: {entry.text}.", entry, as_json=as_json)


@correct.command()
def accept(project: ProjectFolder, fact: FactId, part: Part = None, as_json: AsJson = False) -> None:
    """Say that a fact is right."""
    _say(project, lambda corrections: corrections.accept(fact, part=part), as_json)


@correct.command()
def reject(project: ProjectFolder, fact: FactId, part: Part = None, as_json: AsJson = False) -> None:
    """Say that a fact is wrong."""
    _say(project, lambda corrections: corrections.reject(fact, part=part), as_json)


@correct.command()
def edit(
    project: ProjectFolder,
    fact: FactId,
    part: Part = None,
    type: Annotated[str | None, Option(metavar="TERM", help="Its right class or relation, or the part's role.")] = None,
    span: Offsets = None,
    realis: Annotated[str | None, Option(help="actual, negated, hypothetical, attempted or generic.")] = None,
    as_json: AsJson = False,
) -> None:
    """Give a fact another class, relation, role, span or realis."""
    _say(project, lambda corrections: corrections.edit(fact, part=part, type=type, span=span, realis=realis), as_json)


@correct.command()
def mark(
    project: ProjectFolder,
    document: Annotated[str, Argument(metavar="DOCUMENT", help="Its id.")],
    words: Annotated[str, Argument(metavar="WORDS", help="As the document has them.")],
    name: Annotated[str, Argument(metavar="CLASS", help="Their class or event.")],
    role: Annotated[str | None, Option(help="They fill this role of the nearest such event.")] = None,
    start: Annotated[int, Option(min=0, help="Look for WORDS from this offset on.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Add a mention, an event or a role's filler that was missed."""
    _say(project, lambda corrections: corrections.mark(document, words, name, role=role, start=start), as_json)


@correct.command()
def merge(project: ProjectFolder, one: Thing, other: Thing, as_json: AsJson = False) -> None:
    """Say that two profiles, or two incidents, are one."""
    _say(project, lambda corrections: corrections.merge(one, other), as_json)


@correct.command()
def split(
    project: ProjectFolder,
    thing: Thing,
    name: Annotated[list[str] | None, Option("--name", metavar="NAME", help="This name is another thing's.")] = None,
    document: Annotated[list[str] | None, Option(metavar="ID", help="This document speaks of another.")] = None,
    as_json: AsJson = False,
) -> None:
    """Take some names or documents out of a profile or an incident."""
    _say(project, lambda corrections: corrections.split(thing, names=name or (), documents=document or ()), as_json)


@correct.command()
def doubts(project: ProjectFolder, most: Most = 10, skip: Skip = 0, as_json: AsJson = False) -> None:
    """List the merges that rest on little, and the namesakes that were kept apart."""
    from obie.cli import listings, terminal

    with terminal.opened(project) as target:
        page = target.knowledge().doubts(offset=skip, limit=most)
        listings.show(page, listings.doubt, "doubt", skip, as_json=as_json)


@correct.command()
def decide(
    project: ProjectFolder,
    doubt: Annotated[str, Argument(metavar="DOUBT", help="Its id, as `obie correct doubts` lists it.")],
    same: Annotated[bool, Option("--same/--different", help="Whether the two are one.")],
    as_json: AsJson = False,
) -> None:
    """Settle a doubt."""
    _say(project, lambda corrections: corrections.decide(doubt, same=same), as_json)


@correct.command()
def undo(
    project: ProjectFolder,
    entry: Annotated[int | None, Argument(metavar="[ENTRY]", help="Its number. By default, your latest.")] = None,
    as_json: AsJson = False,
) -> None:
    """Take back a correction or an answer."""
    _say(project, lambda corrections: corrections.undo(entry), as_json)


@log.command()
def show(project: ProjectFolder, most: Most = 30, skip: Skip = 0, as_json: AsJson = False) -> None:
    """List who said what, the latest first."""
    from obie.cli import listings, terminal

    with terminal.opened(project) as target:
        page = target.correct.history(offset=skip, limit=most)
        listings.show(page, listings.entry, "entry", skip, as_json=as_json)


@log.command("export")
def export_log(
    project: ProjectFolder, output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The file to write.")]
) -> None:
    """Write the seeds, answers and corrections for a colleague."""
    from obie.cli.terminal import count, opened, say

    with opened(project) as target:
        say(f"{count(target.export_log(output), 'entry', 'entries')} written.")


@log.command("merge")
def merge_log(
    project: ProjectFolder,
    file: Annotated[Path, Argument(metavar="FILE", help="A colleague's log.")],
    as_json: AsJson = False,
) -> None:
    """Take in a colleague's seeds, answers and corrections."""
    from obie.cli.terminal import count, opened, tell

    with opened(project) as target:
        merged, differences = target.merge_log(file), len(target.correct.disagreements())
        message = f"{count(merged.new, 'entry', 'entries')} taken in; {merged.known:,} known already."
        message += f" {count(differences, 'disagreement')}: see `obie log disagreements`." * bool(differences)
        result = {"new": merged.new, "known": merged.known, "disagreements": differences}
        tell(message, result, as_json=as_json)


@log.command()
def disagreements(project: ProjectFolder, as_json: AsJson = False) -> None:
    """List what colleagues have said differently. The latest word holds."""
    from obie.cli import listings, terminal
    from obie.collection.values import Page

    with terminal.opened(project) as target:
        found = tuple(target.correct.disagreements())
        listings.show(Page(found, len(found)), listings.disagreement, "disagreement", 0, as_json=as_json)

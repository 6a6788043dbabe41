"""The commands that connect a project to the sources that feed it, and to agents."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from obie.cli.arguments import ProjectFolder

if TYPE_CHECKING:
    from obie.intake.watching import Look


def watch(
    project: ProjectFolder,
    sources: Annotated[
        list[str] | None,
        Argument(
            metavar="[SOURCE]...", help="Folders, and addresses of pages, feeds or FTP folders. Default: obie.toml's."
        ),
    ] = None,
    webhook: Annotated[
        str | None, Option(metavar="URL", envvar="OBIE_WEBHOOK", help="Post watch-list hits here too.")
    ] = None,
    once: Annotated[bool, Option("--once", help="Take what is there now, and stop.")] = False,
    interval: Annotated[
        float | None,
        Option(min=0.1, max=604_800, metavar="SECONDS", help="Between two looks at an address. Default: 300."),
    ] = None,
    settle: Annotated[
        float | None,
        Option(min=0, max=3600, metavar="SECONDS", help="How long a file must stay unchanged. Default: 5."),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print each hit as a line of JSON.")] = False,
) -> None:
    """Keep adding documents from folders and addresses, and report watch-list hits. Ctrl-C stops it."""
    from obie.cli import terminal
    from obie.intake import watching
    from obie.project import Project

    with (
        terminal.reporting() as reporter,
        Project(project, progress=reporter.progress, on_fault=reporter.fault) as target,
        suppress(KeyboardInterrupt),
    ):
        looks = watching.watch(target, *sources or (), webhook=webhook, once=once, interval=interval, settle=settle)
        has_changed, waiting = False, []
        for number, look in enumerate(looks):
            for fault in look.faults:
                reporter.fault(fault)
            _show(look, as_json=as_json)
            has_changed, waiting = has_changed or bool(look.changes), look.waiting
            if not (number or once):
                terminal.say("Watching. Press Ctrl-C to stop.")
        for file in waiting:
            terminal.say(f"{file} is still being written, and waits for the next run.")
        if not has_changed:
            terminal.say("Nothing new was added.")


def _show(look: Look, *, as_json: bool) -> None:
    from obie.cli.terminal import print_json, printable, show_changes

    if look.changes:
        show_changes(look.changes)
    for name, fact in ((news.watchlist, fact) for news in look.news for fact in news.facts):
        if as_json:
            print_json({"watchlist": name, "fact": fact})
        else:
            print(printable(f'{name}: {fact.text} · {fact.document}: "{fact.sentence.text}"'), flush=True)


def mcp(
    project: ProjectFolder,
    write: Annotated[bool, Option("--write", help="Also let the agent add documents.")] = False,
) -> None:
    """Offer the project's tools to an agent, by the Model Context Protocol on standard input and output."""
    from obie.extras import require

    require("mcp", "agents", "Serving agents")
    from obie.agents import agent_server

    with agent_server(project, may_write=write) as server, suppress(KeyboardInterrupt):
        server.run("stdio")

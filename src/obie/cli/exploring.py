"""The commands that ask, watch, group, connect, count over time and discover."""

from __future__ import annotations

from typing import Annotated

from typer import Argument, BadParameter, Option, Typer

from obie.cli.arguments import AsJson, ProjectFolder
from obie.cli.knowledge import Entity, Most, Place, Role, Since, Skip, Type, Until

watchlist, theme, discover = (Typer(no_args_is_help=True, rich_markup_mode=None) for _ in range(3))
Name = Annotated[str, Argument(metavar="NAME", help="Its name.")]
Profile = Annotated[str, Argument(metavar="NAME", help="A profile's name or id.")]


def ask(
    project: ProjectFolder,
    question: Annotated[list[str], Argument(metavar="QUESTION", help="Who, what, when, where or how many.")],
    most: Annotated[int, Option(min=1, help="How many answers to give at most.")] = 3,
    as_json: AsJson = False,
) -> None:
    """Answer a question from the facts, with the evidence."""
    from obie.cli import findings, terminal

    with terminal.opened(project) as target:
        findings.show(target.explore().ask(" ".join(question), limit=most), findings.reply, as_json=as_json)


def topics(
    project: ProjectFolder,
    topic: Annotated[str | None, Argument(metavar="[TOPIC]", help="A topic's id, to list its documents.")] = None,
    count: Annotated[int | None, Option(min=1, help="How many topics to make.")] = None,
    most: Most = 10,
    skip: Skip = 0,
    as_json: AsJson = False,
) -> None:
    """Group the documents by topic."""
    from obie.cli import findings, listings, terminal

    with terminal.opened(project) as target:
        explorer = target.explore(update=False)
        if topic:
            page = explorer.topic(topic, count=count, offset=skip, limit=most)
            listings.show(page, listings.hit, "document", skip, as_json=as_json)
        else:
            findings.show_all(explorer.topics(count), findings.topic, "topic", as_json=as_json)


def paths(
    project: ProjectFolder,
    first: Profile,
    second: Profile,
    longest: Annotated[int, Option(min=1, help="The most steps in a path.")] = 4,
    most: Most = 3,
    as_json: AsJson = False,
) -> None:
    """Show the chains of facts that lead from one profile to another."""
    from obie.cli import findings, terminal

    with terminal.opened(project) as target:
        findings.show(
            target.explore().paths(first, second, longest=longest, limit=most), findings.paths, as_json=as_json
        )


def trends(
    project: ProjectFolder,
    of: Annotated[str, Argument(metavar="[OF]", help="mentions, events, descriptors or themes.")] = "events",
    by: Annotated[str | None, Option(metavar="PERIOD", help="day, week, month or year.")] = None,
    type: Type = None,
    entity: Entity = None,
    role: Role = None,
    since: Since = None,
    until: Until = None,
    place: Place = None,
    most: Most = 8,
    as_json: AsJson = False,
) -> None:
    """Count mentions, events, descriptors or themes over time."""
    from obie.cli import findings, terminal
    from obie.collection.values import Filter

    where = Filter(type=type, entity=entity, role=role, since=since, until=until, place=place)
    with terminal.opened(project) as target:
        findings.show(target.explore().trend(of, where, by=by, limit=most), findings.trend, as_json=as_json)


@watchlist.command("add")
def add_watchlist(
    project: ProjectFolder,
    name: Name,
    entity: Annotated[
        list[str] | None, Option(metavar="NAME", help="A name, known yet or not, or a profile's id. Repeat for more.")
    ] = None,
    type: Annotated[
        list[str] | None, Option(metavar="CLASS", help="An event, relation or class. Repeat for more.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Start a watch list from now, or add to one. With entities and types, a fact must have one of each."""
    from obie.cli import findings, terminal

    with terminal.opened(project) as target:
        added = target.explore().watchlists.add(name, entities=entity or (), types=type or ())
        findings.show(added, findings.watchlist, as_json=as_json)


@watchlist.command("list")
def list_watchlists(project: ProjectFolder, as_json: AsJson = False) -> None:
    """List the watch lists."""
    from obie.cli import findings, terminal

    with terminal.opened(project) as target:
        findings.show_all(
            target.explore(update=False).watchlists.all(), findings.watchlist, "watch list", as_json=as_json
        )


@watchlist.command("remove")
def remove_watchlist(project: ProjectFolder, name: Name, as_json: AsJson = False) -> None:
    """End a watch list."""
    from obie.cli import terminal

    with terminal.opened(project) as target:
        target.explore(update=False).watchlists.remove(name)
        terminal.tell(f'The watch list "{name}" was removed.', {"removed": name}, as_json=as_json)


@watchlist.command()
def check(
    project: ProjectFolder,
    name: Annotated[str | None, Argument(metavar="[NAME]", help="Only this list.")] = None,
    peek: Annotated[bool, Option("--peek", help="Leave them unreported, so that they come again.")] = False,
    most: Annotated[int, Option(min=1, help="About how many facts of each list to report.")] = 200,
    as_json: AsJson = False,
) -> None:
    """Report the facts that have become known since the last check."""
    import sys

    from obie.cli import findings, terminal

    with terminal.opened(project) as target:
        lists = target.explore().watchlists
        found = lists.news(name, limit=most)
        findings.show_all(found, findings.news, "watch list", as_json=as_json)
        sys.stdout.flush()  # What could not be written was not reported.
        for news in () if peek else found:
            lists.mark_reported(news.watchlist, news.until)


@theme.command("add")
def add_theme(
    project: ProjectFolder,
    name: Name,
    words: Annotated[list[str], Argument(metavar="WORD...", help='Words, "phrases" and starts*. Any one is enough.')],
    as_json: AsJson = False,
) -> None:
    """Define a theme for `obie trends`, or define it anew."""
    from obie.cli import findings, terminal

    with terminal.opened(project) as target:
        findings.show(target.explore(update=False).themes.define(name, words), findings.theme, as_json=as_json)


@theme.command("list")
def list_themes(project: ProjectFolder, as_json: AsJson = False) -> None:
    """List the themes."""
    from obie.cli import findings, terminal

    with terminal.opened(project) as target:
        findings.show_all(target.explore(update=False).themes.all(), findings.theme, "theme", as_json=as_json)


@theme.command("remove")
def remove_theme(project: ProjectFolder, name: Name, as_json: AsJson = False) -> None:
    """Remove a theme."""
    from obie.cli import terminal

    with terminal.opened(project) as target:
        target.explore(update=False).themes.remove(name)
        terminal.tell(f'The theme "{name}" was removed.', {"removed": name}, as_json=as_json)


@discover.command("list")
def list_suggestions(project: ProjectFolder, as_json: AsJson = False) -> None:
    """Suggest classes, events and roles that the ontology lacks."""
    from obie.cli import findings, terminal

    with terminal.opened(project) as target:
        findings.show_all(target.explore().discovery.suggestions(), findings.suggestion, "suggestion", as_json=as_json)


@discover.command()
def accept(
    project: ProjectFolder,
    suggestion: Annotated[str, Argument(metavar="ID", help="A suggestion's id.")],
    name: Annotated[str | None, Option("--name", metavar="NAME", help="Another name for it.")] = None,
    under: Annotated[str | None, Option(metavar="CLASS", help="Another parent, or a role's event.")] = None,
    without: Annotated[list[str] | None, Option(metavar="TERM", help="Leave this one out. Repeat for more.")] = None,
    as_json: AsJson = False,
) -> None:
    """Add a suggestion to the ontology, with its words as seeds or its patterns as rules."""
    from obie.cli import terminal

    with terminal.opened(project) as target:
        discovery = target.explore(update=False).discovery
        own, unwanted = discovery.suggestion(suggestion), {term.casefold() for term in without or ()}
        if unknown := unwanted.difference(map(str.casefold, own.terms)):
            raise BadParameter(f'"{min(unknown)}" is none of its terms.')
        terms = [term for term in own.terms if term.casefold() not in unwanted]
        added = discovery.accept(own.id, name=name, parent=under, terms=terms)
        given = terminal.count(len(terms), "rule" if own.kind == "role" else "seed")
        terminal.tell(f"Added {added}, with {given}.", {"added": added, "terms": terms}, as_json=as_json)


@discover.command()
def dismiss(
    project: ProjectFolder,
    suggestions: Annotated[list[str], Argument(metavar="ID...", help="Suggestions' ids.")],
    as_json: AsJson = False,
) -> None:
    """Turn suggestions down for good."""
    from obie.cli import terminal

    with terminal.opened(project) as target:
        target.explore(update=False).discovery.dismiss(*suggestions)
        message = f"{terminal.count(len(suggestions), 'suggestion')} dismissed."
        terminal.tell(message, {"dismissed": suggestions}, as_json=as_json)

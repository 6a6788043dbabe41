"""The commands that look things up in the knowledge base. Each brings it up to date first."""

from __future__ import annotations

from typing import Annotated

from typer import Argument, Option

from obie.cli.arguments import AsJson, ProjectFolder

Words = Annotated[
    list[str] | None, Argument(metavar="[WORD]...", help='Words, "a phrase", a start*, one OR another, or -not.')
]
Type = Annotated[str | None, Option(metavar="CLASS", help="A class, event or relation, with all below it.")]
Entity = Annotated[str | None, Option(metavar="NAME", help="A profile's name or id.")]
Role = Annotated[str | None, Option("--role", metavar="ROLE", help="The role that the entity plays.")]
Since = Annotated[str | None, Option(metavar="DATE", help="From this year, month or day.")]
Until = Annotated[str | None, Option(metavar="DATE", help="To the end of this year, month or day.")]
Place = Annotated[str | None, Option(metavar="NAME", help="A place, with all that lie in it.")]
Most = Annotated[int, Option(min=1, help="How many to list.")]
Skip = Annotated[int, Option(min=0, help="How many to pass over first.")]


def profiles(
    project: ProjectFolder,
    name: Annotated[str, Argument(metavar="[NAME]", help="The start of its words.")] = "",
    type: Type = None,
    most: Most = 30,
    skip: Skip = 0,
    as_json: AsJson = False,
) -> None:
    """List the people, organisations, places and other things, the most written about first."""
    from obie.cli import listings, terminal

    with terminal.opened(project) as target:
        page = target.knowledge().profiles(name, type=type, offset=skip, limit=most)
        listings.show(page, listings.thing, "profile", skip, as_json=as_json)


def profile(
    project: ProjectFolder,
    entity: Annotated[str, Argument(metavar="NAME", help="A profile's name or id, or an incident's id.")],
    most: Annotated[int, Option(min=1, help="How many lines of each kind to show.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Show all that is known of one thing or one incident, with the evidence."""
    from obie.cli import listings, terminal

    with terminal.opened(project) as target:
        found = target.knowledge().look_up(entity)
        terminal.print_json(found) if as_json else listings.show_whole(found, most)


def incidents(
    project: ProjectFolder,
    words: Words = None,
    type: Type = None,
    entity: Entity = None,
    role: Role = None,
    since: Since = None,
    until: Until = None,
    place: Place = None,
    most: Most = 20,
    skip: Skip = 0,
    as_json: AsJson = False,
) -> None:
    """List the incidents, each merged over the documents that report it, the latest first."""
    from obie.cli import listings, terminal
    from obie.collection.values import Filter

    where = Filter(type=type, entity=entity, role=role, since=since, until=until, place=place)
    with terminal.opened(project) as target:
        page = target.knowledge().incidents(" ".join(words or ()), where, offset=skip, limit=most)
        listings.show(page, listings.incident, "incident", skip, as_json=as_json)


def search(
    project: ProjectFolder,
    words: Words = None,
    type: Type = None,
    entity: Entity = None,
    role: Role = None,
    since: Since = None,
    until: Until = None,
    place: Place = None,
    most: Most = 10,
    skip: Skip = 0,
    as_json: AsJson = False,
) -> None:
    """Find documents by their words and by the facts in them."""
    from obie.cli import listings, terminal
    from obie.collection.values import Filter

    where = Filter(type=type, entity=entity, role=role, since=since, until=until, place=place)
    with terminal.opened(project) as target:
        page = target.knowledge().search(" ".join(words or ()), where, offset=skip, limit=most)
        listings.show(page, listings.hit, "document", skip, as_json=as_json)


def facts(
    project: ProjectFolder,
    type: Type = None,
    entity: Entity = None,
    role: Role = None,
    since: Since = None,
    until: Until = None,
    place: Place = None,
    kind: Annotated[str | None, Option(help="incident, event, relation, attribute or mention.")] = None,
    document: Annotated[str | None, Option(metavar="ID", help="Only those of this document.")] = None,
    doubtful: Annotated[bool, Option("--doubtful", help="The least sure first.")] = False,
    most: Most = 20,
    skip: Skip = 0,
    as_json: AsJson = False,
) -> None:
    """List facts, with the ids by which they are corrected."""
    from obie.cli import listings, terminal
    from obie.collection.values import Filter

    where = Filter(
        type=type, entity=entity, role=role, since=since, until=until, place=place, kind=kind, document=document
    )
    with terminal.opened(project) as target:
        page = target.knowledge().facts(where, doubtful_first=doubtful, offset=skip, limit=most)
        listings.show(page, listings.fact, "fact", skip, as_json=as_json)


def diff(project: ProjectFolder, most: Most = 40, skip: Skip = 0, as_json: AsJson = False) -> None:
    """Show what the latest teaching, or edit of the rules, seeds or ontology, did to the facts."""
    from obie.cli import listings, terminal

    with terminal.opened(project) as target:
        page = target.knowledge().diff(offset=skip, limit=most)
        listings.show(page, listings.difference, "change", skip, as_json=as_json)

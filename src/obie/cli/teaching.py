"""The commands that teach a project, and show what it has learned."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option, Typer

from obie.cli.arguments import AsJson, ProjectFolder
from obie.cli.exporting import Renames, renamed

llm = Typer(no_args_is_help=True, rich_markup_mode=None)

Questions = Annotated[bool, Option("--json", help="Print each question and read each answer as a line of JSON.")]
Focus = Annotated[str | None, Option(metavar="CLASS", help="Ask only about this class, event or relation.")]


def seed(
    project: ProjectFolder,
    name: Annotated[str, Argument(metavar="CLASS", help="A class, event or relation.")],
    terms: Annotated[
        list[str], Argument(metavar="TERM...", help="Names, nouns or trigger words. Quote those with spaces.")
    ],
    withdraw: Annotated[bool, Option("--withdraw", help="Take these seeds back.")] = False,
    as_json: AsJson = False,
) -> None:
    """Give a class example words, or an event or relation its triggers."""
    from obie.cli.terminal import count, opened, tell

    with opened(project) as target:
        meaning = target.seed(name, *terms, withdraw=withdraw)
        seeds = [term for owner, term in target.seeds() if owner == meaning]
        tell(f"{meaning} has {count(len(seeds), 'seed')}.", {"term": meaning, "seeds": seeds}, as_json=as_json)


def teach(
    project: ProjectFolder,
    focus: Focus = None,
    incidents: Annotated[bool, Option("--incidents", help="Ask which incidents count, and which are one.")] = False,
    as_json: Questions = False,
) -> None:
    """Answer questions about the project's documents. Each answer is learned from at once."""
    from obie.cli import dialogue, terminal

    if focus and incidents:
        raise BadParameter("Give --focus or --incidents, not both.")
    with terminal.opened(project) as target:
        dialogue.converse(target.teach_incidents() if incidents else target.teach(focus), as_json=as_json)


def train(
    project: ProjectFolder,
    labelled: Annotated[
        list[Path] | None, Argument(metavar="[LABELLED]...", help="Files or folders of labelled documents.")
    ] = None,
    relevant: Annotated[list[Path] | None, Option(metavar="INPUT", help="Texts that report your events.")] = None,
    irrelevant: Annotated[
        list[Path] | None, Option(metavar="INPUT", help="Texts of the same kind that do not.")
    ] = None,
    fine_tune: Annotated[bool, Option("--fine-tune", help="Tune the encoder too. It needs obie[tune].")] = False,
    rename: Renames = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON; with --relevant, ask as `teach --json` does.")] = False,
) -> None:
    """Learn from labelled documents, or review the patterns that set relevant texts apart."""
    from obie.cli import dialogue, reports, terminal

    if bool(relevant) != bool(irrelevant) or not (labelled or relevant):
        raise BadParameter("Give labelled documents, or both --relevant and --irrelevant.")
    with terminal.opened(project) as target:
        if labelled and (read := target.train(*labelled, fine_tune=fine_tune, rename=renamed(rename))):
            reports.show_training(read, target.domain.learned, project, as_json=as_json and not relevant)
        if relevant and irrelevant:
            dialogue.converse(target.review_patterns(relevant, irrelevant), as_json=as_json)


def learned(
    project: ProjectFolder,
    off: Annotated[
        list[str] | None, Option(metavar="TERM_OR_PATTERN", help="Switch this off, as it is listed.")
    ] = None,
    members: Annotated[bool, Option("--members", help="Also measure what each member of the committees adds.")] = False,
    most: Annotated[
        int, Option(min=1, help="How many terms of each class, and how many rules, to list. JSON has all.")
    ] = 15,
    as_json: AsJson = False,
) -> None:
    """List the terms and rules that were learned, or switch some off."""
    from obie.cli import reports, terminal

    with terminal.opened(project) as target:
        target.switch_off(*off or ())
        reports.show_inventory(target.inventory(weigh=members), most, as_json=as_json)


@llm.command("teach")
def teach_by_llm(
    project: ProjectFolder,
    endpoint: Annotated[
        str | None, Option(metavar="URL", help="An OpenAI-compatible API. It is sent the questions' sentences.")
    ] = None,
    model: Annotated[str | None, Option(metavar="NAME", help="Needed where the endpoint has several.")] = None,
    budget: Annotated[int | None, Option(min=1, help="How many questions to ask at most. Default: 100.")] = None,
    focus: Focus = None,
    as_json: AsJson = False,
) -> None:
    """Have an LLM answer the questions. Its key, if it needs one, is read from $OBIE_LLM_KEY."""
    from obie.cli import dialogue, terminal

    with terminal.opened(project) as target:
        done = target.teach_by_llm(endpoint, model=model, budget=budget, focus=focus)
        dialogue.show_consultation(done, as_json=as_json)


@llm.command()
def withdraw(
    project: ProjectFolder,
    model: Annotated[str | None, Option(metavar="NAME", help="Only this model's answers.")] = None,
    as_json: AsJson = False,
) -> None:
    """Take back all that LLMs have answered. Your own answers stay."""
    from obie.cli.terminal import count, opened, tell

    with opened(project) as target:
        number = target.withdraw_llm(model)
        tell(f"{count(number, 'answer')} withdrawn.", {"withdrawn": number}, as_json=as_json)

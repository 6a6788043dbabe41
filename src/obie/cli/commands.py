"""Each command's arguments. What a command needs is imported when it runs, so that help comes at once."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Exit, Option, Typer

from obie.cli.arguments import AsJson, ProjectFolder
from obie.cli.exporting import export
from obie.cli.extracting import extract
from obie.cli.ontology import ontology

_PLAIN = {"no_args_is_help": True, "rich_markup_mode": None, "add_completion": False, "pretty_exceptions_enable": False}
app, rules, models = (Typer(**_PLAIN) for _ in range(3))  # type: ignore[arg-type]
app.add_typer(ontology, name="ontology", help="Show, check, edit or export an ontology.")
app.add_typer(rules, name="rules", help="Check a project's rules.")
app.add_typer(models, name="models", help="Fetch the pretrained models.")


Labelled = Annotated[list[Path], Argument(metavar="LABELLED...", help="JSON Lines files of labelled documents.")]
Questions = Annotated[bool, Option("--json", help="Print each question and read each answer as a line of JSON.")]
Encoder = Annotated[
    str | None, Option(metavar="NAME", help="A BERT, RoBERTa or MPNet model's name on huggingface.co, or its folder.")
]


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"obie {version('obie')}")
        raise Exit


@app.callback()
def obie(
    _: Annotated[bool, Option("--version", callback=_version, is_eager=True, help="Print the version.")] = False,
) -> None:
    """An ontology and documents in, facts with evidence out. Start with `obie demo`."""


@app.command()
def demo(
    keep: Annotated[Path | None, Option(metavar="PROJECT", help="Keep the project in this new folder.")] = None,
) -> None:
    """Extract from the bundled example and show the result."""
    import tempfile

    from obie.cli import reports, terminal
    from obie.demo import build_demo

    with (
        terminal.reporting() as reporter,
        tempfile.TemporaryDirectory() as scratch,
        build_demo(keep or Path(scratch, "demo"), progress=reporter.progress) as project,
    ):
        reports.show_demo(list(project.facts()), project.ontology, keep)


@app.command()
def init(
    project: ProjectFolder,
    ontology: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="YAML, OWL, SKOS, OBO, LinkML or a table; one for each domain. Default: the core."),
    ] = None,
    branch: Annotated[list[str] | None, Option(metavar="CLASS", help="Take only this class and those below.")] = None,
    encoder: Encoder = None,
) -> None:
    """Create a project."""
    from obie.cli.outlines import domain_lines, show_findings
    from obie.cli.terminal import count, say
    from obie.project import Project

    with Project.create(project, ontology, branches=branch or (), encoder=encoder, on_report=show_findings) as created:
        classes, events = len(created.ontology.classes), len(created.ontology.events)
        say(f"Created {project}: {count(classes - events, 'class', 'classes')} and {count(events, 'event')}.")
        for line in domain_lines(created.ontology):
            say(line)


@app.command()
def add(
    project: ProjectFolder,
    inputs: Annotated[list[Path], Argument(metavar="INPUT...", help="Files, folders, or - for standard input.")],
    replace: Annotated[
        bool, Option("--replace", help="Replace documents of the same id that came from other files.")
    ] = False,
) -> None:
    """Store documents."""
    from obie.cli.terminal import count, opened, say

    with opened(project) as target:
        changes = target.add(*inputs, replace=replace)
        others = "".join(f", {changes[c]:,} {c}" for c in ("replaced", "unchanged", "removed") if changes[c])
        say(f"{count(changes['added'], 'document')} added{others}.")


@app.command()
def remove(
    project: ProjectFolder, ids: Annotated[list[str], Argument(metavar="ID...", help="The documents' ids.")]
) -> None:
    """Erase documents, with their facts and labels."""
    from obie.cli.terminal import count, opened, say

    with opened(project) as target:
        say(f"{count(target.remove(*ids), 'document')} removed.")


@app.command()
def seed(
    project: ProjectFolder,
    name: Annotated[str, Argument(metavar="CLASS", help="A class, event or relation.")],
    terms: Annotated[
        list[str], Argument(metavar="TERM...", help="Names, nouns or trigger words. Quote those with spaces.")
    ],
    withdraw: Annotated[bool, Option("--withdraw", help="Take these seeds back.")] = False,
) -> None:
    """Give a class example words, or an event or relation its triggers."""
    from obie.cli.terminal import count, opened, say

    with opened(project) as target:
        meaning = target.seed(name, *terms, withdraw=withdraw)
        say(f"{meaning} has {count(sum(owner == meaning for owner, _ in target.seeds()), 'seed')}.")


@app.command()
def teach(
    project: ProjectFolder,
    focus: Annotated[str | None, Option(metavar="CLASS", help="Ask only about this class, event or relation.")] = None,
    incidents: Annotated[bool, Option("--incidents", help="Ask which incidents count, and which are one.")] = False,
    as_json: Questions = False,
) -> None:
    """Answer questions about the project's documents. Each answer is learned from at once."""
    from obie.cli import dialogue, terminal

    if focus and incidents:
        raise BadParameter("Give --focus or --incidents, not both.")
    with terminal.opened(project) as target:
        dialogue.converse(target.teach_incidents() if incidents else target.teach(focus), as_json=as_json)


@app.command()
def train(
    project: ProjectFolder,
    labelled: Annotated[
        list[Path] | None, Argument(metavar="[LABELLED]...", help="JSON Lines files of labelled documents.")
    ] = None,
    relevant: Annotated[list[Path] | None, Option(metavar="INPUT", help="Texts that report your events.")] = None,
    irrelevant: Annotated[
        list[Path] | None, Option(metavar="INPUT", help="Texts of the same kind that do not.")
    ] = None,
    fine_tune: Annotated[bool, Option("--fine-tune", help="Tune the encoder too. It needs obie[tune].")] = False,
    as_json: Questions = False,
) -> None:
    """Learn from labelled documents, or review the patterns that set relevant texts apart."""
    from obie.cli import dialogue, reports, terminal

    if bool(relevant) != bool(irrelevant) or not (labelled or relevant):
        raise BadParameter("Give labelled documents, or both --relevant and --irrelevant.")
    with terminal.opened(project) as target:
        if labelled and (read := target.train(*labelled, fine_tune=fine_tune)):
            reports.show_training(read, target.domain.learned, project)
        if relevant and irrelevant:
            dialogue.converse(target.review_patterns(relevant, irrelevant), as_json=as_json)


@app.command()
def learned(
    project: ProjectFolder,
    off: Annotated[
        list[str] | None, Option(metavar="TERM_OR_PATTERN", help="Switch this off, as it is listed.")
    ] = None,
    members: Annotated[bool, Option("--members", help="Also measure what each member of the committees adds.")] = False,
    most: Annotated[int, Option(min=1, help="How many terms of each class, and how many rules, to list.")] = 15,
) -> None:
    """List the terms and rules that were learned, or switch some off."""
    from obie.cli import reports, terminal

    with terminal.opened(project) as target:
        target.switch_off(*off or ())
        reports.show_inventory(target.inventory(weigh=members), most)


app.command()(extract)


app.command()(export)


@app.command()
def evaluate(
    project: ProjectFolder,
    labelled: Labelled,
    beta: Annotated[float, Option(min=0.01, max=100, help="F-beta's weight: above 1 favours recall.")] = 1,
    errors: Annotated[int, Option(min=0, help="How many errors to list for each layer. JSON has all.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Score extraction against labelled documents."""
    from obie.cli import reports, terminal

    with terminal.opened(project) as target:
        reports.show_evaluation(target.evaluate(*labelled, beta=beta), errors, as_json=as_json)


@app.command()
def explain(
    project: ProjectFolder,
    document: Annotated[
        str, Argument(metavar="DOCUMENT", help="A stored document's id or, with --text, the text itself.")
    ],
    words: Annotated[
        str | None, Argument(metavar="[WORDS]", help="The span to explain. By default, every fact.")
    ] = None,
    is_text: Annotated[bool, Option("--text", help="DOCUMENT is a text, not an id.")] = False,
    start: Annotated[int, Option(min=0, help="Look for WORDS from this offset on.")] = 0,
) -> None:
    """Show why a fact was found, or why a span was not."""
    from obie.annotations import Document
    from obie.cli import reports, terminal

    if start and words is None:
        raise BadParameter("--start needs the WORDS to look for.")
    with terminal.opened(project) as target:
        reports.show_explanation(
            target.explain(Document("The text", document) if is_text else document, words, start=start)
        )


@rules.command()
def test(project: ProjectFolder) -> None:
    """Check rules.yaml and run the tests in it."""
    from obie.cli.terminal import complain, count, opened, out

    with opened(project) as target:
        total, failures = target.test_rules()
        for failure in failures:
            complain(str(failure))
        out.print(
            f"{count(len(target.domain.rules), 'rule')}; {total - len(failures)} of {count(total, 'test')} passed."
        )
    raise Exit(1 if failures else 0)


@models.command()
def fetch(encoder: Encoder = None) -> None:
    """Fetch the models now, into the folder that OBIE_MODELS names or else your cache, and print that folder."""
    from obie.cli.terminal import reporting
    from obie.language.models import encoder_name, fetch_all

    with reporting() as reporter:
        print(fetch_all(encoder_name(encoder), reporter.progress))

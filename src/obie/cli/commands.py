"""Each command's arguments. What a command needs is imported when it runs, so that help comes at once."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Exit, Option, Typer

from obie.cli.arguments import AsJson, ProjectFolder
from obie.cli.auditing import audit
from obie.cli.connecting import mcp, watch
from obie.cli.corrections import correct, log
from obie.cli.exploring import ask, discover, paths, theme, topics, trends, watchlist
from obie.cli.exporting import Renames, export, renamed, sparql
from obie.cli.extracting import extract, pack
from obie.cli.knowledge import diff, facts, incidents, profile, profiles, search
from obie.cli.ontology import ontology
from obie.cli.serving import serve
from obie.cli.settings import settings
from obie.cli.teaching import learned, llm, seed, teach, train

_plain = partial(Typer, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
app, rules, models = _plain(), _plain(), _plain()
app.add_typer(ontology, name="ontology", help="Show, check, edit or export an ontology.")
app.add_typer(correct, name="correct", help="Accept, reject or edit facts; merge or split profiles; undo.")
app.add_typer(log, name="log", help="Show who said what, or exchange that with colleagues.")
app.add_typer(watchlist, name="watchlist", help="Be told of new facts about chosen entities or kinds of event.")
app.add_typer(theme, name="theme", help="Define themes to follow over time.")
app.add_typer(discover, name="discover", help="Find classes, events and roles that the ontology lacks.")
app.add_typer(llm, name="llm", help="Have an LLM answer the questions, or take its answers back.")
app.add_typer(rules, name="rules", help="Check a project's rules.")
app.add_typer(models, name="models", help="Fetch the pretrained models.")


Labelled = Annotated[list[Path], Argument(metavar="LABELLED...", help="Files or folders of labelled documents.")]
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
    as_json: AsJson = False,
) -> None:
    """Extract from the bundled example and show the result."""
    from obie.cli import reports, terminal
    from obie.demo import build_demo
    from obie.drafts import scratch_folder

    with (
        terminal.reporting() as reporter,
        scratch_folder() as scratch,
        build_demo(keep or scratch / "demo", progress=reporter.progress) as project,
    ):
        reports.show_demo(list(project.facts()), project.ontology, keep, as_json=as_json)


@app.command()
def init(
    project: ProjectFolder,
    ontology: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE",
            help="YAML, OWL, SKOS, OBO, LinkML or a table, one for each domain; or a pack. Default: the core.",
        ),
    ] = None,
    branch: Annotated[list[str] | None, Option(metavar="CLASS", help="Take only this class and those below.")] = None,
    encoder: Encoder = None,
    as_json: AsJson = False,
) -> None:
    """Create a project."""
    from obie.cli.outlines import domain_lines, show_findings
    from obie.cli.terminal import count, say, tell
    from obie.project import Project

    with Project.create(project, ontology, branches=branch or (), encoder=encoder, on_report=show_findings) as created:
        classes, events = len(created.ontology.classes), len(created.ontology.events)
        sizes = f"{count(classes - events, 'class', 'classes')} and {count(events, 'event')}"
        made = {"project": project, "classes": classes - events, "events": events}
        tell(f"Created {project}: {sizes}.", made, as_json=as_json)
        for line in domain_lines(created.ontology):
            say(line)


@app.command()
def add(
    project: ProjectFolder,
    inputs: Annotated[list[Path], Argument(metavar="INPUT...", help="Files, folders, or - for standard input.")],
    replace: Annotated[
        bool, Option("--replace", help="Replace documents of the same id that came from other files.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Store documents."""
    from obie.cli.terminal import opened, show_changes

    with opened(project) as target:
        show_changes(target.add(*inputs, replace=replace), as_json=as_json)


@app.command()
def remove(
    project: ProjectFolder,
    ids: Annotated[list[str], Argument(metavar="ID...", help="The documents' ids.")],
    as_json: AsJson = False,
) -> None:
    """Erase documents, with their facts and labels."""
    from obie.cli.terminal import count, opened, tell

    with opened(project) as target:
        removed = target.remove(*ids)
        tell(f"{count(removed, 'document')} removed.", {"removed": removed}, as_json=as_json)


@app.command()
def backup(
    project: ProjectFolder,
    output: Annotated[Path, Option("--output", "-o", metavar="COPY", help="A new folder, or a .zip file.")],
    as_json: AsJson = False,
) -> None:
    """Copy a project, even while it is in use."""
    from obie.cli.terminal import opened, tell

    with opened(project) as target:
        target.backup(output)
        tell(f"Copied {project} to {output}.", {"backup": output}, as_json=as_json)


for command in (settings, seed, teach, train, learned, audit, extract, pack, export, sparql, serve, watch, mcp):
    app.command()(command)
for lookup in (profiles, profile, incidents, search, facts, diff, ask, topics, paths, trends):
    app.command()(lookup)


@app.command()
def evaluate(
    project: ProjectFolder,
    labelled: Labelled,
    beta: Annotated[float, Option(min=0.01, max=100, help="F-beta's weight: above 1 favours recall.")] = 1,
    errors: Annotated[int, Option(min=0, help="How many errors to list for each layer. JSON has all.")] = 10,
    rename: Renames = None,
    as_json: AsJson = False,
) -> None:
    """Score extraction against labelled documents."""
    from obie.cli import reports, terminal

    with terminal.opened(project) as target:
        reports.show_evaluation(target.evaluate(*labelled, beta=beta, rename=renamed(rename)), errors, as_json=as_json)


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
    as_json: AsJson = False,
) -> None:
    """Show why a fact was found, or why a span was not."""
    from obie.annotations import Document
    from obie.cli import reports, terminal

    if start and words is None:
        raise BadParameter("--start needs the WORDS to look for.")
    with terminal.opened(project) as target:
        reports.show_explanation(
            target.explain(Document("The text", document) if is_text else document, words, start=start), as_json=as_json
        )


@rules.command()
def test(project: ProjectFolder, as_json: AsJson = False) -> None:
    """Check rules.yaml and run the tests in it."""
    from obie.cli.terminal import complain, count, opened, out, print_json

    with opened(project) as target:
        total, failures = target.test_rules()
        for failure in failures:
            complain(str(failure))
        size = len(target.domain.rules)
        if as_json:
            print_json({"rules": size, "tests": total, "failures": failures})
        else:
            out.print(f"{count(size, 'rule')}; {total - len(failures)} of {count(total, 'test')} passed.")
    raise Exit(1 if failures else 0)


@models.command()
def fetch(encoder: Encoder = None, as_json: AsJson = False) -> None:
    """Fetch the models now, into the folder that OBIE_MODELS names or else your cache, and print that folder."""
    from obie.cli.terminal import print_json, reporting
    from obie.language.models import encoder_name, fetch_all

    with reporting() as reporter:
        folder = fetch_all(encoder_name(encoder), reporter.progress)
        print_json({"folder": folder}) if as_json else print(folder)

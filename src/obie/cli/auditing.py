"""The command that measures precision and recall on the project's own documents."""

from enum import StrEnum
from typing import Annotated

from typer import BadParameter, Option

from obie.cli.arguments import Precision, ProjectFolder

Only = StrEnum("Only", ["facts", "passages"])


def audit(
    project: ProjectFolder,
    kind: Annotated[
        list[str] | None,
        Option(
            "--kind", metavar="KIND", help="Ask only about these: mention, relation, event, role, incident, filler."
        ),
    ] = None,
    only: Annotated[Only | None, Option(help="Facts give precision, and passages recall.")] = None,
    seed: Annotated[int | None, Option(min=0, metavar="N", help="For a new audit's sample.")] = None,
    report: Annotated[bool, Option("--report", help="Ask nothing, and show the figures.")] = False,
    precision: Precision = None,
    close: Annotated[bool, Option("--close", help="End the audit, and let its answers teach.")] = False,
    discard: Annotated[bool, Option("--discard", help="End the audit, and learn nothing from it.")] = False,
    as_json: Annotated[bool, Option("--json", help="Ask as `teach --json` does, or print the result as JSON.")] = False,
) -> None:
    """Measure precision and recall by answering about a random sample. It goes on where you stopped."""
    from obie.cli import audit_dialogue, audits
    from obie.cli.dialogue import put_questions
    from obie.cli.terminal import opened

    if sum(map(bool, (kind or only or seed is not None or (precision and not report), report, close, discard))) > 1:
        raise BadParameter("Do one thing at a time: answer, report, close or discard.")
    if only and precision:
        raise BadParameter("Give --only or --precision, not both.")
    with opened(project) as target:
        if close or discard:
            audits.show_closing(target.audit.close(teach=close), as_json=as_json)
        elif report:
            audits.show_report(target.audit.report(precision=precision), as_json=as_json)
        else:
            target.audit.begin(seed=seed)
            put_questions(
                target.audit.ask(kind or (), only=only, precision=precision), audit_dialogue.by_keys, as_json=as_json
            )
            if not as_json:
                audits.show_report(target.audit.report(precision=precision), as_json=False)

"""Runs the command line within the test's own process, and the examples of a page of the manual."""

import re
import shlex
from pathlib import Path

from typer.testing import CliRunner

from obie.cli.commands import app

DOCS = Path(__file__).parent.parent / "docs"


def run(*arguments, status=0):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == status, done.stderr
    return done


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def run_examples(page, changes):
    """Each line of its shell examples, with the test's own folders and servers in place of the page's."""
    text = re.sub("|".join(map(re.escape, changes)), lambda match: changes[match[0]], "".join(examples(page, "sh")))
    return [run(*shlex.split(line, comments=True)[1:]) for line in text.splitlines()]

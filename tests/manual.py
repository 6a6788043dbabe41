"""Runs the command line within the test's own process, and the examples of a page of the manual."""

import re
import shlex
from pathlib import Path

from typer.main import get_command
from typer.testing import CliRunner

from obie.cli.commands import app

DOCS = Path(__file__).parent.parent / "docs"


def run(*arguments, status=0):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == status, done.stderr
    return done


def commands(command=None, words="obie"):
    """Each command's words, with the spellings of its options."""
    command = command or get_command(app)
    if hasattr(command, "commands"):
        return [found for name, sub in command.commands.items() for found in commands(sub, f"{words} {name}")]
    return [(words, {spelling for parameter in command.params for spelling in parameter.opts})]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def run_examples(page, changes):
    """Each line of its shell examples, with the test's own folders and servers in place of the page's."""
    text = re.sub("|".join(map(re.escape, changes)), lambda match: changes[match[0]], "".join(examples(page, "sh")))
    return [run(*shlex.split(line, comments=True)[1:]) for line in text.splitlines()]

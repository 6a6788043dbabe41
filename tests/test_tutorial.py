"""The tutorial, step by step, with what it says that each step prints."""

import re
import shlex
from pathlib import Path

from manual import DOCS, run
from openpyxl import load_workbook

PAGE = (DOCS / "tutorial.md").read_text(encoding="utf-8")


def test_the_tutorial(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("examples").symlink_to(DOCS.parent / "examples")
    printed = ""
    for language, block in re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL):
        if language == "text":
            assert block.strip() in printed
        elif named := re.match(r"# (.*)\n", block):
            assert Path(named[1]).read_text(encoding="utf-8") == block[named.end() :]
        elif language == "yaml":
            with Path("recalls/rules.yaml").open("a", encoding="utf-8") as rules:
                rules.write(block)
        for line in block.splitlines() if language == "sh" else ():
            if " ID " in line:
                [fact] = re.findall(r"\b(f[0-9a-f]{16}) Recall \(hypothetical\) — company", printed)
                line = line.replace("ID", fact)
            printed = " ".join(run(*shlex.split(line.replace("teach", "teach --json"))[1:]).stdout.split())

    header, *rows = load_workbook("recalls.xlsx")["Recall"].values
    titles, _, *shown = (line[2:-2].split(" | ") for line in re.findall(r"(?m)^\|(?:[^|\n]+\|){5}$", PAGE))
    table = [[str(row[header.index(title)]) for title in titles] for row in rows]
    assert shown and all(row in table for row in shown)
    assert [row[3] for row in table if row[0] == "Arden Auto"] == ["1400000"]
    assert 24 <= len(table) <= 27  # The notices tell of 26 recalls.

"""The bundled example: news about invented companies, and a pack of an ontology, a few seeds and a few rules."""

from __future__ import annotations

import shutil
from pathlib import Path

from obie.drafts import scratch_folder
from obie.progress import Progress, silent
from obie.project import Project

FILES = Path(__file__).parent
PACK = FILES / "company-news.obie"
SEEDS = {
    "Fire": ("blaze", "caught fire"),
    "Strike": ("walkout", "walked out", "stoppage", "downed tools"),
    "Recall": ("recalled",),
    "Takeover": ("acquisition", "acquired"),
}


def build_demo(folder: Path, *, progress: Progress = silent) -> Project:
    project = Project.create(folder, PACK, progress=progress)
    # They are the pack's rules, with the tests and comments that a pack leaves out and a newcomer learns from.
    shutil.copyfile(FILES / "rules.yaml", folder / "rules.yaml")
    project.add(FILES / "news.jsonl")
    return project


def pack_demo(target: Path = PACK) -> None:
    """Makes the pack from its sources. A test fails until that is done after a change to them."""
    with scratch_folder() as scratch, Project.create(scratch, FILES / "ontology.yaml") as project:
        shutil.copyfile(FILES / "rules.yaml", project.folder / "rules.yaml")
        for name, terms in SEEDS.items():
            project.seed(name, *terms)
        project.pack(target)

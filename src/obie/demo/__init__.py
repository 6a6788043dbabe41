"""The bundled example: news about invented companies, with an ontology, a few seeds and a few rules."""

from __future__ import annotations

import shutil
from pathlib import Path

from obie.progress import Progress, silent
from obie.project import Project

FILES = Path(__file__).parent
SEEDS = {
    "Fire": ("blaze", "caught fire"),
    "Strike": ("walkout", "walked out", "stoppage", "downed tools"),
    "Recall": ("recalled",),
    "Takeover": ("acquisition", "acquired"),
}


def build_demo(folder: Path, *, progress: Progress = silent) -> Project:
    project = Project.create(folder, FILES / "ontology.yaml", progress=progress)
    shutil.copyfile(FILES / "rules.yaml", folder / "rules.yaml")
    project.add(FILES / "news.jsonl")
    for name, terms in SEEDS.items():
        project.seed(name, *terms)
    return project

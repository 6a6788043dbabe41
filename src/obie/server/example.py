"""The demo inside a project of her own: putting it in, and taking it out again."""

from __future__ import annotations

import json
import shutil
from contextlib import suppress
from functools import cache

from obie import demo
from obie.faults import ObieError
from obie.ontology import CORE_ONTOLOGY
from obie.project import Project
from obie.store.rulebook import list_rules

STARTERS = {"general": CORE_ONTOLOGY, "company-news": demo.FILES / "ontology.yaml"}


def start_from(project: Project, starter: str) -> None:
    project.workshop.start_from(STARTERS[starter].read_text(encoding="utf-8"))


def load(project: Project) -> None:
    if project.count_documents():
        raise ObieError("The example needs an empty project, and this one has documents.")
    start_from(project, "company-news")
    shutil.copyfile(demo.FILES / "rules.yaml", project.folder / "rules.yaml")
    project.add(demo.FILES / "news.jsonl")
    for name, terms in demo.SEEDS.items():
        project.seed(name, *terms)


def documents_in(project: Project) -> list[str]:
    """The ids of the example's documents that the project holds."""
    ids = []
    for id_, text in _texts().items():
        with suppress(ObieError):
            ids += [id_] * (project.workshop.document(id_).text == text)
    return ids


def clear(project: Project) -> None:
    """Her own documents, seeds and rules stay, and with any of those so does the ontology."""
    if not (ids := documents_in(project)):
        raise ObieError("The project does not hold the example.")
    project.remove(*ids)
    shipped = {rule.id for rule in list_rules(demo.FILES / "rules.yaml")}
    for id_ in shipped.intersection(rule.id for rule in project.workshop.rules.written()):
        project.workshop.rules.delete(id_)
    for name, term in project.seeds():
        if term in demo.SEEDS.get(name, ()):
            project.seed(name, term, withdraw=True)
    held = project.workshop.overview()
    if held.is_replaceable and not (held.documents or held.seeds):
        start_from(project, "general")


@cache
def _texts() -> dict[str, str]:
    records = map(json.loads, (demo.FILES / "news.jsonl").read_text(encoding="utf-8").splitlines())
    return {record["id"]: record["text"] for record in records}

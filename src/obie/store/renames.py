"""Edits of the ontology, as the log has them. What was said of a term before an edit is read as said of its heir."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from obie.ontology import Ontology

if TYPE_CHECKING:
    from obie.documents.labels import Labels

EDIT = "ontology edit"
CLASS, PROPERTY = "class", "property"


class Renames:
    """An edit that moved what was taught has `kind`, `term`, `heir`, and the ways that labels `spelled` the term."""

    def __init__(self, edits: Mapping[int, Any], ontology: Ontology) -> None:
        self._terms: dict[str, Mapping[str, object]] = {CLASS: ontology.classes, PROPERTY: ontology.properties}
        self._edits = {n: edit for n, edit in edits.items() if edit["heir"] and not self._is_undone(n, edits)}

    def _is_undone(self, number: int, edits: Mapping[int, Any]) -> bool:
        """A deleted or merged term that is back has its own again, unless another term was since given its name."""
        edit = edits[number]
        if edit["action"] == "rename" or edit["term"] not in self._terms[edit["kind"]]:
            return False
        later = [other for n, other in edits.items() if n > number and other["kind"] == edit["kind"]]
        names = [other["heir"] for other in later if other["action"] == "rename"]
        names += (other["term"] for other in later if other["action"] == "add" and edit["action"] == "merge")
        return edit["term"] not in names

    def names(self, kind: str, name: str, since: int, until: float = float("inf")) -> Iterator[str]:
        """Each name in turn of the term that a log entry names."""
        yield name
        for number, edit in self._edits.items():
            if since < number < until and edit["kind"] == kind and name in (edit["term"], *edit["spelled"]):
                yield (name := edit["heir"])

    def now(self, kind: str, name: str, since: int) -> str:
        """The latest of those that the ontology has: its file may have been put back to an earlier version."""
        names = list(self.names(kind, name, since))
        return next((name for name in reversed(names) if name in self._terms[kind]), names[-1])

    def kind_of_seed(self, name: str, since: int) -> str:
        """A seed is of a class if there is one of that name."""
        is_property = self.now(PROPERTY, name, since) in self._terms[PROPERTY]
        return PROPERTY if is_property and self.now(CLASS, name, since) not in self._terms[CLASS] else CLASS

    def in_labels(self, labels: Labels, since: int) -> Labels:
        if self._edits:
            respell(labels, lambda kind, name: self.now(kind, name, since))
        return labels


def respell(labels: Labels, name_of: Callable[[str, str], str]) -> None:
    """Gives each type and role to `name_of`, with its kind, and puts the result in its place."""

    def slots(given: dict[str, list[list[str]]]) -> dict[str, list[list[str]]]:
        merged: dict[str, list[list[str]]] = {}
        for role, fillers in given.items():
            merged.setdefault(name_of(PROPERTY, role), []).extend(fillers)
        return merged

    for mention in labels.mentions or ():
        mention.type = mention.type and name_of(CLASS, mention.type)
    for relation in labels.relations or ():
        relation.type = name_of(PROPERTY, relation.type)
    for event in labels.events or ():
        event.type = name_of(CLASS, event.type)
        for argument in event.arguments:
            argument.role = name_of(PROPERTY, argument.role)
    for template in labels.templates or ():
        template.type, template.slots = name_of(CLASS, template.type), slots(template.slots)
        template.also = [name_of(CLASS, other) for other in template.also]
    labels.role_fillers = labels.role_fillers and slots(labels.role_fillers)

"""An ontology's hierarchy a page at a time, however many classes it has."""

from __future__ import annotations

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from obie.collection.values import Page
from obie.ontology import Ontology

Kind = Literal["class", "event", "relation", "role"]
_SMALL = 60  # classes
_OFFERED, _MOST_SEEDED = 8, 40


@dataclass(frozen=True, slots=True)
class Node:
    name: str
    label: str
    kind: Kind
    children: int
    parent: str | None  # the first, if it has several
    below: tuple[Node, ...] = ()  # its children, where a branch of a small ontology is given whole


class Tree:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology

    def node(self, name: str, *, is_property: bool = False) -> Node:
        ontology = self.ontology
        if is_property:
            link = ontology.properties[name]
            return Node(name, link.label, "relation" if name in ontology.relations else "role", 0, None)
        term, kind = ontology.classes[name], "event" if ontology.is_event(name) else "class"
        return Node(name, term.label, kind, len(ontology.children[name]), next(iter(term.parents), None))  # type: ignore[arg-type]

    def branch(self, kind: Kind, parent: str | None = None, *, offset: int = 0, limit: int = 100) -> Page[Node]:
        """The children of a class, or else the topmost terms of a kind."""
        if parent:
            names: Sequence[str] = self._by_label(self.ontology.children[self.ontology.class_named(parent)])
        else:
            names = self._tops[kind]
        is_property = not parent and kind in ("relation", "role")
        nodes = (self.node(name, is_property=is_property) for name in names[offset : offset + limit])
        is_small = len(self.ontology.classes) <= _SMALL and all(
            len(c.parents) < 2 for c in self.ontology.classes.values()
        )
        return Page(tuple(self._whole(node, ()) if is_small else node for node in nodes), len(names))

    def _whole(self, node: Node, above: tuple[str, ...]) -> Node:
        names = self._by_label(self.ontology.children[node.name]) if node.children and node.name not in above else ()
        return replace(node, below=tuple(self._whole(self.node(name), (*above, node.name)) for name in names))

    def search(self, words: str, kinds: Sequence[Kind] = (), *, offset: int = 0, limit: int = 100) -> Page[Node]:
        """The terms whose name, label or synonyms hold all the words. Labels that start with them come first."""
        wanted = words.casefold().split()
        entries = [entry for kind in kinds or self._wording for entry in self._wording[kind]]
        for word in wanted:
            entries = [entry for entry in entries if word in entry[0]]
        start = " ".join(wanted)
        # The wording begins with the label and a line break, and the entries are in the order of their labels.
        if wanted:
            entries.sort(key=lambda entry: entry[0].index("\n") if entry[0].startswith(start) else 1_000_000)
        nodes = (self.node(name, is_property=is_property) for _, name, is_property in entries[offset : offset + limit])
        return Page(tuple(nodes), len(entries))

    def seedable(self, seeded: Container[str]) -> Page[Node]:
        """The few terms to offer for seeds: those that have some, then events, then what is not found untaught."""
        ontology = self.ontology
        names = [name for name in self._by_need if name in seeded][:_MOST_SEEDED]
        wanted = {*names, *self._by_need[:_OFFERED]}
        nodes = tuple(
            self.node(name, is_property=name not in ontology.classes) for name in self._by_need if name in wanted
        )
        return Page(nodes, len(self._by_need))

    def labels(self, names: Sequence[str]) -> dict[str, str]:
        terms = ((name, self.ontology.classes.get(name) or self.ontology.properties.get(name)) for name in names)
        return {name: term.label for name, term in terms if term}

    def path(self, name: str) -> list[str]:
        """From the top down to the class, by way of each first parent."""
        path = [name]
        while parent := next((p for p in self.ontology.classes[path[0]].parents if p not in path), None):
            path.insert(0, parent)
        return path

    def _by_label(self, names: Sequence[str]) -> list[str]:
        return sorted(names, key=lambda name: self.ontology.classes[name].label.casefold())

    @cached_property
    def _by_need(self) -> list[str]:
        ontology = self.ontology
        classes = [name for name in ontology.classes if not ontology.is_read_by_form(name)]
        classes.sort(
            key=lambda name: (
                not ontology.is_event(name),
                bool(ontology.kinds(name) - {"event"}),
                bool(ontology.classes[name].parents),
            )
        )
        return [*classes, *(name for name in ontology.relations if not ontology.is_read_by_form(name))]

    @cached_property
    def _tops(self) -> dict[Kind, list[str]]:
        ontology, events = self.ontology, set(self.ontology.events)
        classes = [name for name, term in ontology.classes.items() if not term.parents and name not in events]
        return {
            "class": self._by_label(classes),
            "event": self._by_label([n for n in ontology.events if events.isdisjoint(ontology.classes[n].parents)]),
            "relation": list(ontology.relations),
            "role": [name for name in ontology.properties if name not in ontology.relations],
        }

    @cached_property
    def _wording(self) -> dict[Kind, list[tuple[str, str, bool]]]:
        ontology, events = self.ontology, set(self.ontology.events)
        wording: dict[Kind, list[tuple[str, str, bool]]] = {"class": [], "event": [], "relation": [], "role": []}
        for name, term in ontology.classes.items():
            text = "\n".join((term.label, name, *term.synonyms)).casefold()
            wording["event" if name in events else "class"].append((text, name, False))
        for name, link in ontology.properties.items():
            text = "\n".join((link.label, name, *link.synonyms)).casefold()
            wording["relation" if name in ontology.relations else "role"].append((text, name, True))
        return {kind: sorted(entries) for kind, entries in wording.items()}

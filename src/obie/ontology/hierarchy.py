"""The shape of a hierarchy: its cycles and its depth."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from obie.ontology.model import Class, Ontology, Property

Terms = Mapping[str, Class] | Mapping[str, Property]


def cycles(terms: Terms) -> Iterator[list[str]]:
    """Paths upwards that end where they began. Without the last step of each, no cycle is left."""
    done: set[str] = set()
    for start in sorted(terms):
        path = {} if start in done else {start: iter(terms[start].parents)}
        while path:
            name = next(reversed(path))
            parent = next(path[name], None)
            if parent is None:
                done.add(path.popitem()[0])
            elif parent in path:
                names = list(path)
                yield [*names[names.index(parent) :], parent]
            elif parent not in done and parent in terms:
                path[parent] = iter(terms[parent].parents)


def described(cycle: list[str]) -> str:
    steps = cycle if len(cycle) < 12 else [*cycle[:5], "…", *cycle[-5:]]
    return f"{cycle[0]} is its own ancestor: {' is a '.join(steps)}."


def is_deeper(ontology: Ontology, levels: int) -> bool:
    """Whether any class is further than this from the top, or from where its cycle is entered."""
    seen: set[str] = set()
    roots = [name for name, term in ontology.classes.items() if not term.parents]
    for start in (*roots, *ontology.classes):
        level = {start} - seen
        for _ in range(levels):
            if not level:
                break
            seen |= level
            level = {child for name in level for child in ontology.children[name] if child not in seen}
        if level:
            return True
    return False

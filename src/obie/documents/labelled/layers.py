"""Marks and arrows to layers of labels. The ontology tells a trigger from a mention, and a role from a relation."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, cached_property, partial
from typing import Any

from obie.documents.labelled.marks import SAME, TIMES, UNTYPED, Mark, Marked, in_code_points, plain_name, trimmed
from obie.faults import ObieError
from obie.ontology import Ontology

_USUAL_TAGS = {
    "person": ("per", "pers", "person"),
    "organisation": ("org", "organization", "organisation"),
    "place": ("loc", "gpe", "location", "place"),
}
_SAME = (SAME.lower(), "coref", "equiv", "corefers")

Item = dict[str, Any]


class Naming:
    """What the labels of other tools mean in an ontology. A label that is renamed to nothing is left out."""

    def __init__(self, ontology: Ontology, renamed: Mapping[str, str]) -> None:
        self.ontology, self._renamed = ontology, {label.casefold(): term for label, term in renamed.items()}
        self.of_mark, self.of_arrow = cache(self._of_mark), cache(self._of_arrow)

    def is_left_out(self, label: str) -> bool:
        return self._renamed.get(label.casefold()) == ""

    def renamed(self, label: str) -> str:
        return self._renamed.get(label.casefold(), label)

    def knows(self, label: str) -> bool:
        return not isinstance(self.of_mark(label), ObieError)

    def _of_mark(self, label: str) -> tuple[str, str | None] | ObieError:
        """The layer and the type."""
        name = self.renamed(label)
        if name == UNTYPED:
            return "mentions", None
        usual = (self.ontology.tops(kind) for kind, tags in _USUAL_TAGS.items() if name.lower() in tags)
        try:
            found = self._resolved(self.ontology.class_named, [name, *(tops[0] for tops in usual if len(tops) == 1)])
        except ObieError as error:
            return ("times", name.upper()) if name.upper() in TIMES else _with_fix(error, label)
        return "events" if self.ontology.is_event(found) else "mentions", found

    def _of_arrow(self, label: str, event: str | None) -> str | ObieError:
        name = self.renamed(label)
        named = partial(self.ontology.role_named, event) if event else self.ontology.relation_named
        try:
            return self._resolved(named, [name, name.rstrip("0123456789")])  # brat numbers a repeated role.
        except ObieError as error:
            return SAME if name.lower() in _SAME else _with_fix(error, label)

    def _resolved(self, named: Callable[[str], str], names: list[str]) -> str:
        for name in names:
            with suppress(ObieError):
                return named(self._written_plainly.get(name, name))
        return named(names[0])

    @cached_property
    def _written_plainly(self) -> dict[str, str]:
        terms = {*self.ontology.classes, *self.ontology.properties}
        return {plain: term for term in sorted(terms) if (plain := plain_name(term)) not in terms}


def _with_fix(error: ObieError, label: str) -> ObieError:
    return ObieError(f"{error} Say what it is with --rename {label}=TERM, or leave it out with --rename {label}=")


def layers_of(marked: Marked, naming: Naming) -> tuple[dict[str, Any], list[str]]:
    """The layers that hold anything, and the problems that keep the document from being used."""
    layers: dict[str, list[Item]] = {layer: [] for layer in ("mentions", "entities", "relations", "events", "times")}
    problems, marks, events = [], dict[str, Mark](), dict[str, Item]()
    mentions: dict[tuple[int, int, str | None], Item] = {}
    types: dict[str, str | None] = {}

    def mention(mark: Mark) -> str:
        """A trigger or a time that an arrow points at is also a mention, of no class."""
        key = mark.start, mark.end, types.get(mark.id)
        return str(mentions.setdefault(key, {"id": f"m{len(mentions) + 1}", **_span(mark), "type": key[2]})["id"])

    kept = [mark for mark in marked.marks if not naming.is_left_out(mark.label)]
    for mark in (trimmed(marked.text, mark) for mark in in_code_points(marked.text, kept)):
        if isinstance(meaning := naming.of_mark(mark.label), ObieError):
            problems.append(str(meaning))
            continue
        marks[mark.id], (layer, type_) = mark, meaning
        if layer == "events":
            events[mark.id] = {"type": type_, "trigger": _span(mark), "arguments": [], "realis": mark.realis}
            layers[layer].append(events[mark.id])
        elif layer == "times":
            layers[layer].append({**_span(mark), "type": type_})
        elif type_:
            types[mark.id] = type_
            mention(mark)

    known, chains = {mark.id for mark in marked.marks}, dict[str, list[str]]()
    for arrow in (arrow for arrow in marked.arrows if not naming.is_left_out(arrow.label)):
        problems += (
            f'No labelled span has the id "{id_}".' for id_ in (arrow.source, arrow.target) if id_ not in known
        )
        if arrow.source not in marks or arrow.target not in marks:
            continue
        event, source, target = events.get(arrow.source), marks[arrow.source], marks[arrow.target]
        if isinstance(term := naming.of_arrow(arrow.label, event["type"] if event else None), ObieError):
            problems.append(str(term))
        elif term == SAME:
            if not event:
                _join(chains, mention(source), mention(target))
        elif event:
            event["arguments"].append({"role": term, "filler": mention(target)})
        else:
            layers["relations"].append({"type": term, "subject": mention(source), "object": mention(target)})

    layers["mentions"] = list(mentions.values())
    distinct = (chain for id_, chain in chains.items() if chain[0] == id_)
    layers["entities"] = [{"id": f"e{number}", "mentions": chain} for number, chain in enumerate(distinct, 1)]
    found: dict[str, Any] = {layer: items for layer, items in layers.items() if items}
    if marked.looked_at is not None:
        found["labelled"] = [{"start": start, "end": end} for start, end in marked.looked_at]
    return found, problems


def _span(mark: Mark) -> Item:
    return {"start": mark.start, "end": mark.end, **({} if mark.quote is None else {"text": mark.quote.strip()})}


def _join(chains: dict[str, list[str]], one: str, other: str) -> None:
    short, long = sorted((chains.setdefault(other, [other]), chains.setdefault(one, [one])), key=len)
    if short is not long:
        long += short
        chains |= dict.fromkeys(short, long)

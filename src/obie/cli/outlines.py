"""Prints an ontology."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict

from rich.text import Text

from obie.cli.terminal import out, printable
from obie.ontology import Ontology, Property


def show_ontology(ontology: Ontology, seeds: Sequence[tuple[str, str]], name: str | None, *, as_json: bool) -> None:
    name = name and ontology.class_named(name)
    if as_json:
        classes = [ontology.classes[name]] if name else ontology.classes.values()
        properties = (ontology.roles(name) if name else ontology.properties).values()
        described = [{**asdict(term), "event": ontology.is_event(term.name)} for term in classes]
        print(json.dumps({"classes": described, "properties": list(map(asdict, properties))}))
    elif name:
        _show_class(ontology, seeds, name)
    else:
        _show_tree(ontology)


def _show_tree(ontology: Ontology) -> None:
    """A class with several parents stands under each, with its descendants under the first."""
    roots = [name for name, term in ontology.classes.items() if not term.parents]
    unreached = set(ontology.classes).difference(*map(ontology.descendants, roots))  # Those in a cycle.
    pending, shown = [(name, 0) for name in reversed([*roots, *sorted(unreached)])], set()
    while pending:
        name, depth = pending.pop()
        _line("  " * depth + printable(name), "event" if ontology.is_event(name) else "", "bold")
        if name not in shown:
            shown.add(name)
            pending += ((child, depth + 1) for child in reversed(ontology.children[name]))
    if ontology.properties:
        out.print()
    for term in ontology.properties.values():
        _line(printable(term.name), f"{' or '.join(term.domain) or 'anything'} → {_range(term, term.range)}", "cyan")


def _show_class(ontology: Ontology, seeds: Sequence[tuple[str, str]], name: str) -> None:
    term, below = ontology.classes[name], ontology.descendants(name)
    examples = [example for other in sorted(below) for example in ontology.classes[other].examples]
    lines = {
        "label": [term.label],
        "definition": [term.definition] * bool(term.definition),
        "synonyms": term.synonyms,
        "is a": [other for other in ontology.lineage(name) if other != name],
        "subclasses": ontology.children[name],
        "part of": term.part_of,
        "disjoint with": term.disjoint_with,
        "examples": examples,
        "seeds": [seed if owner == name else f"{seed} ({owner})" for owner, seed in seeds if owner in below],
        "roles" if ontology.is_event(name) else "properties": [
            f"{role.name} → {_range(role, ontology.range_of(role.name, name))}"
            for role in ontology.roles(name).values()
        ],
    }
    _line(printable(name), "event" if ontology.is_event(name) else "", "bold")
    for heading, values in lines.items():
        if values:
            out.print(Text.assemble((f"  {heading}: ", "dim"), printable(", ".join(values))), soft_wrap=True)


def _range(term: Property, classes: Sequence[str]) -> str:
    traits = [trait for trait in ("functional", "symmetric", "transitive") if getattr(term, trait)]
    traits += [f"inverse of {term.inverse}"] * bool(term.inverse)
    return (term.datatype or " or ".join(classes) or "anything") + (f" ({', '.join(traits)})" if traits else "")


def _line(name: str, remark: str, style: str) -> None:
    out.print(Text.assemble((name, style), (f"  {printable(remark)}" if remark else "", "dim")), soft_wrap=True)

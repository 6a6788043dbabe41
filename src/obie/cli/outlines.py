"""Prints an ontology, the report on one, and an edit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import asdict, fields
from typing import TYPE_CHECKING

from rich.text import Text

from obie.cli.terminal import count, out, print_json, printable, say
from obie.ontology import Class, Ontology, Property
from obie.ontology.spelling import folded
from obie.ontology.vocabularies import local_name

if TYPE_CHECKING:
    from obie.editing import Edit
    from obie.ontology.checking import Report

_FEW = 3
_MOST_STYLED = 2000  # classes; styling more takes seconds
_DONE = {
    "add": "Added {}.",
    "rename": "{} is now {}.",
    "move": "Moved {}.",
    "merge": "Merged {} into {}.",
    "delete": "Deleted {}.",
    "include": "Included the domain {}.",
}


def show_ontology(ontology: Ontology, seeds: Sequence[tuple[str, str]], name: str | None, *, as_json: bool) -> None:
    name = name and ontology.class_named(name)
    if as_json:
        classes = [ontology.classes[name]] if name else ontology.classes.values()
        properties = (ontology.roles(name) if name else ontology.properties).values()
        described = [{**_plain(term), "event": ontology.is_event(term.name)} for term in classes]
        domains = {"domains": list(map(asdict, ontology.domains.values()))} if ontology.domains else {}
        print_json({"classes": described, "properties": list(map(_plain, properties)), **domains})
    elif name:
        _show_class(ontology, seeds, name)
    else:
        _show_tree(ontology)


def show_report(report: Report, *, as_json: bool) -> None:
    if as_json:
        print_json(report)
        return
    sizes = count(report.classes, "class", "classes"), count(report.properties, "property", "properties")
    lines = [(f"{report.format}: {' and '.join(sizes)}.", "bold")]
    lines += ((f"Imported {file}: {count(n, 'class', 'classes')}.", "") for file, n in report.imported.items())
    for noun, faults, style in (("fault", report.faults, "red"), ("doubt", report.doubts, "yellow")):
        lines += [(f"{count(len(faults), noun)}{':' if faults else '.'}", "bold"), *((f"  {f}", style) for f in faults)]
    if report.unused:
        lines.append(
            (f"{count(sum(unused.count for unused in report.unused), 'statement')} not understood or not used:", "bold")
        )
    for unused in report.unused:
        terms = ", ".join([*unused.terms[:_FEW], *["…"] * (len(unused.terms) > _FEW)])
        lines.append((f"{unused.count:>9,} {unused.kind}{f' ({terms})' if terms else ''}", ""))
    for line, style in lines:
        margin = " " * (len(line) - len(line.lstrip()))
        out.print(Text(margin + printable(line), style), soft_wrap=True)


def show_findings(report: Report) -> None:
    """The gist of a report, when a project is made."""
    for file, classes in report.imported.items():
        say(f"Imported {file}: {count(classes, 'class', 'classes')}.")
    findings = (*report.faults, *report.doubts)
    for fault in findings[:_FEW]:
        say(str(fault))
    if report.unused:
        kinds = ", ".join(f"{unused.kind} ({unused.count:,})" for unused in report.unused[:_FEW])
        total = count(sum(unused.count for unused in report.unused), "statement")
        say(f"{total} not understood or not used: {kinds}{', …' if len(report.unused) > _FEW else '.'}")
    if len(findings) > _FEW or len(report.unused) > _FEW:
        say(f"`obie ontology check {report.file}` lists all of this.")


def domain_lines(ontology: Ontology) -> Iterator[str]:
    for name in ontology.domains:
        own = [term for term, domains in ontology.class_domains.items() if name in domains]
        shared = [term for term in own if len(ontology.class_domains[term]) > 1]
        apart = [term for term in (*own, *ontology.properties) if term.startswith(f"{name}:")]
        lists = (f"; {how} {', '.join(terms)}" for how, terms in (("shares", shared), ("has its own", apart)) if terms)
        yield f"Domain {name}: {count(len(own), 'class', 'classes')}{''.join(lists)}."


def show_edit(edit: Edit, *, as_json: bool) -> None:
    if as_json:
        print_json(edit)
        return
    say(_DONE[edit.action].format(edit.term, edit.heir))
    if edit.action == "delete" and edit.heir:
        say(f"Its seeds, answers and labels now count for {edit.heir}.")
    for remark in edit.remarks:
        say(remark)


def _plain(term: Class | Property) -> dict[str, object]:
    """`asdict` copies every value, which takes seconds in a huge ontology."""
    return {field.name: getattr(term, field.name) for field in fields(term)}


def _show_tree(ontology: Ontology) -> None:
    """A class with several parents stands under each, with its descendants under the first."""
    roots = [name for name, term in ontology.classes.items() if not term.parents]
    unreached = set(ontology.classes).difference(*map(ontology.descendants, roots))  # Those in a cycle.
    pending, shown = [(name, 0) for name in reversed([*roots, *sorted(unreached)])], set()
    tree = Text()
    while pending:
        name, depth = pending.pop()
        if name in shown and not depth:
            continue
        label = ontology.classes[name].label
        remarks = [label] * (folded(label) != folded(local_name(name))) + ["event"] * ontology.is_event(name)
        tree.append_text(_line(name, ", ".join(remarks), "bold", depth)).append("\n")
        if name not in shown:
            shown.add(name)
            pending += ((child, depth + 1) for child in reversed(ontology.children[name]))
    tree.append("\n" * bool(ontology.properties))
    for term in ontology.properties.values():
        ends = f"{' or '.join(term.domain) or 'anything'} → {_range(term, term.range)}"
        tree.append_text(_line(term.name, ends, "cyan")).append("\n")
    tree.append("".join(f"\n{printable(line)}" for line in domain_lines(ontology)) + "\n" * bool(ontology.domains))
    if out.is_terminal and len(shown) < _MOST_STYLED:
        out.print(tree, soft_wrap=True, end="")
    else:
        print(tree.plain, end="")


def _show_class(ontology: Ontology, seeds: Sequence[tuple[str, str]], name: str) -> None:
    term, below = ontology.classes[name], ontology.descendants(name)
    examples = [example for other in sorted(below) for example in ontology.classes[other].examples]
    lines = {
        "label": [term.label],
        "definition": [term.definition] * bool(term.definition),
        "synonyms": term.synonyms,
        "formerly": term.formerly,
        "domains": sorted(ontology.class_domains[name]),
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
    out.print(_line(name, "event" if ontology.is_event(name) else "", "bold"), soft_wrap=True)
    for heading, values in lines.items():
        if values:
            out.print(Text.assemble((f"  {heading}: ", "dim"), printable(", ".join(values))), soft_wrap=True)


def _range(term: Property, classes: Sequence[str]) -> str:
    traits = [trait for trait in ("functional", "symmetric", "transitive") if getattr(term, trait)]
    traits += [f"inverse of {term.inverse}"] * bool(term.inverse)
    return (term.datatype or " or ".join(classes) or "anything") + (f" ({', '.join(traits)})" if traits else "")


def _line(name: str, remark: str, style: str, depth: int = 0) -> Text:
    return Text.assemble("  " * depth, (printable(name), style), (f"  {printable(remark)}" if remark else "", "dim"))

"""The terms that a person's own files name: her rules and her term lists."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from obie.domain.implications import IS
from obie.domain.patterns import Slot, SyntacticPattern
from obie.domain.rules import Rule, read_rules
from obie.faults import Fault, ObieError
from obie.ontology import Ontology
from obie.store.folder import Folder
from obie.store.terms import listed_classes
from obie.textfiles import text_if_any


def upset_uses(folder: Folder, old: Ontology, new: Ontology, term: str, successor: str) -> Iterator[Fault]:
    """Each place that the new ontology would break, or where a name would come to mean another term."""
    text, file = text_if_any(folder.rules), str(folder.rules)
    earlier: list[tuple[str, str]] = []
    known: set[str] = set()
    try:
        earlier += _ruled_terms(text, file, old)
    except ObieError as error:  # The edit may be meant to mend these.
        known = {fault.place for fault in error.faults}
    uses: list[tuple[str, str, str]] = []
    try:
        pairs = zip(earlier, _ruled_terms(text, file, new), strict=False)
        uses += ((f"{file}, {origin}", meant, now) for (origin, meant), (_, now) in pairs)
    except ObieError as error:
        yield from (fault for fault in error.faults if fault.place not in known)
    for place, written in listed_classes(folder.terms):
        if (meant := _class_or_none(old, written)) and not (now := _class_or_none(new, written)):
            yield Fault(place, f'It lists terms of "{written}". Give them another class, or merge instead.')
        elif meant and now:
            uses.append((place, meant, now))
    for place, meant, now in dict.fromkeys(uses):
        if now != meant and (meant, now) != (term, successor):
            yield Fault(place, f"A name here means {meant}, and would come to mean {now}. Write {meant} here first.")


def _ruled_terms(text: str, file: str, ontology: Ontology) -> list[tuple[str, str]]:
    """Each rule with each term that it names."""
    rules, implications = read_rules(text, file, ontology)
    named = [(f"rule {rule.name}", name) for rule in rules for name in _terms(rule)]
    atoms = ((rule.origin, atom) for rule in implications for atom in (*rule.conditions, rule.conclusion))
    return named + [(origin, atom.object if atom.predicate == IS else atom.predicate) for origin, atom in atoms]


def _terms(rule: Rule) -> list[str]:
    pattern = rule.pattern
    slots = (
        (*pattern.phrases, pattern.trigger, *pattern.slots) if isinstance(pattern, SyntacticPattern) else pattern.parts
    )
    classes = (name for slot in slots if isinstance(slot, Slot) for name in (*slot.hard, *slot.soft))
    return [rule.type, *rule.roles.values(), *classes]


def _class_or_none(ontology: Ontology, written: str) -> str | None:
    with suppress(ObieError):
        return ontology.class_named(written)
    return None

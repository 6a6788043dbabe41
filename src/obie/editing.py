"""Edits a project's ontology so that what was taught and written about its terms still holds."""

from __future__ import annotations

import os
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from obie.faults import Fault, ObieError
from obie.located import read_yaml
from obie.ontology import Class, Ontology, Property
from obie.ontology.branches import take_branches
from obie.ontology.changes import Changes
from obie.ontology.checking import Report, report_on
from obie.ontology.formats import YAML, open_source
from obie.ontology.hierarchy import cycles, described
from obie.ontology.inclusion import domain_name, enclose, include
from obie.ontology.outline import outline_in, sketch_text
from obie.ontology.reading import check_depth, survey, uncollected
from obie.ontology.sketch import datatype_named, public_iri, sketched
from obie.ontology.spelling import folded, resolve, spellings
from obie.ontology.splicing import rewritten
from obie.store.answers import Answers
from obie.store.database import transaction
from obie.store.folder import Folder
from obie.store.log import Log
from obie.store.ontologies import OntologyFile
from obie.store.ontology_cache import keep_ontology
from obie.store.renames import CLASS, PROPERTY, respell
from obie.store.uses import upset_uses

Names = str | Iterable[str]


@dataclass(slots=True)
class Edit:
    """What an edit did."""

    action: str
    kind: str = CLASS
    term: str = ""
    heir: str = ""  # the term that takes over its seeds, answers and labels
    remarks: list[str] = field(default_factory=list)


class Editor:
    """Each call changes the ontology's file at once, or raises ObieError and changes nothing.

    A name means a class if there is one, and otherwise a property; `property=True` insists on the property.
    """

    def __init__(self, database: sqlite3.Connection, folder: Folder, file: OntologyFile) -> None:
        self._database, self._folder, self._file, self._log = database, folder, file, Log(database)

    def add(
        self,
        name: str,
        *,
        parents: Names = (),
        event: bool = False,
        domain: Names = (),
        range: Names = (),
        label: str = "",
        synonyms: Names = (),
        definition: str = "",
    ) -> Edit:
        """A class, or with a `domain` or `range` a property: a role if its domain is an event."""
        domain, range = _listed(domain), _listed(range)
        with self._editing(edit := Edit("add", PROPERTY if domain or range else CLASS)) as changes:
            ontology = changes.ontology
            fields: dict[str, Any] = {"is_a": _parents(parents, edit.kind, ontology), "label": label.strip()}
            fields |= {"synonyms": _listed(synonyms), "definition": definition.strip()}
            if edit.kind == CLASS:
                edit.term = _new_name(name, ontology.classes)
                is_event = event or any(ontology.is_event(p) for p in fields["is_a"] if p in ontology.classes)
                changes.add_class(edit.term, fields, is_event=is_event)
            elif event:
                raise ObieError("An event has no domain or range. Add it, and then its roles with it as their domain.")
            else:
                owners = list(map(ontology.class_named, domain))
                known = ontology.properties.get(name)
                is_shared = known and known.domain and owners and not any(name in ontology.roles(o) for o in owners)
                edit.term = name if is_shared else _new_name(name, ontology.properties)
                changes.add_property(edit.term, {"domain": owners, "range": _range(range, ontology), **fields})
        return edit

    def rename(self, name: str, new_name: str, *, property: bool = False) -> Edit:
        with self._editing(edit := Edit("rename")) as changes:
            term = _term(name, changes.ontology, property, edit)
            edit.heir = _new_name(new_name, _terms(edit.kind, changes.ontology), but=term.name)
            changes.rename(term, edit.heir)
        return edit

    def describe(
        self,
        name: str,
        *,
        property: bool = False,
        label: str | None = None,
        synonyms: Names | None = None,
        definition: str | None = None,
        range: Names | None = None,
    ) -> Edit:
        """Sets what is given and keeps the rest. A property's `range` then holds for every class that has it."""
        with self._editing(edit := Edit("describe")) as changes:
            term = _term(name, changes.ontology, property, edit)
            texts = {"label": label, "definition": definition}
            fields: dict[str, Any] = {key: text.strip() for key, text in texts.items() if text is not None}
            fields |= {} if synonyms is None else {"synonyms": _listed(synonyms)}
            if range is not None:
                if edit.kind == CLASS:
                    raise ObieError(f"{term.name} is a class. Only a role or a relation has a range.")
                fields["range"] = _range(_listed(range), changes.ontology)
            changes.describe(term, fields)
        return edit

    def move(self, name: str, parents: Names = (), *, property: bool = False) -> Edit:
        """With no parents, to the top."""
        with self._editing(edit := Edit("move")) as changes:
            term = _term(name, changes.ontology, property, edit)
            changes.move(term, _parents(parents, edit.kind, changes.ontology))
        return edit

    def merge(self, name: str, into: str, *, property: bool = False) -> Edit:
        with self._editing(edit := Edit("merge")) as changes:
            ontology = changes.ontology
            term = _term(name, ontology, property, edit)
            edit.heir = ontology.class_named(into) if edit.kind == CLASS else ontology.property_named(into)
            if edit.heir == term.name:
                raise ObieError(f"Both names mean {term.name}.")
            changes.merge(term, _terms(edit.kind, ontology)[edit.heir])
        return edit

    def delete(self, name: str, *, property: bool = False) -> Edit:
        """What was taught of it goes to its parent if it has just one, and otherwise waits in the log."""
        with self._editing(edit := Edit("delete")) as changes:
            term = _term(name, changes.ontology, property, edit)
            edit.heir = term.parents[0] if len(term.parents) == 1 else ""
            changes.delete(term)
        return edit

    def include(
        self,
        file: str | os.PathLike[str],
        *,
        name: str = "",
        topic: Names = (),
        branches: Names = (),
        existing: str = "",
        on_report: Callable[[Report], None] | None = None,
    ) -> Edit:
        """Adds another ontology as a domain. `existing` makes a domain, too, of the terms that are in none."""
        guest, tops = (reading := survey(Path(file))).usable(), _listed(branches)
        with self._editing(edit := Edit("include", term=name.strip() or domain_name(Path(file)))) as changes:
            if existing:
                enclose(changes, existing.strip())
            elif not changes.ontology.domains:
                edit.remarks.append("The terms that were here are in no domain, and still apply to every document.")
            include(changes, take_branches(guest, tops) if tops else guest, edit.term, _listed(topic))
        if on_report:
            on_report(report_on(reading))
        return edit

    @contextmanager
    def _editing(self, edit: Edit) -> Iterator[Changes]:
        with transaction(self._database), uncollected():
            text, line_end = self._sketch(edit)
            root = read_yaml(text, str(self._folder.path / "ontology.yaml"))
            old, before = self._file.current(), outline_in(root)
            yield (changes := Changes(deepcopy(before), old))
            text, root = rewritten(text, root, before, changes.result())
            new = sketched(root)
            faults = [Fault("", fault.message.removesuffix(" Remove one is_a.")) for fault in root.sorted_faults()]
            known = set(map(frozenset, cycles(old.properties)))
            faults += (
                Fault("", described(c))
                for c in cycles(new.properties)
                if edit.action == "move" and frozenset(c) not in known
            )
            if not new.classes:
                faults.append(Fault("", "An ontology needs at least one class."))
            successor = edit.heir if edit.action != "delete" else None
            if faults := faults or list(upset_uses(self._folder, old, new, edit.term, successor or edit.term)):
                owner = changes.freed_from
                fix = f" Where {edit.heir or edit.term} still stands for {owner}, write {owner} first." * bool(owner)
                raise ObieError(f"Nothing was changed, since this would follow.{fix}", *faults)
            check_depth(new, root.file)
            edit.remarks += changes.remarks
            taught = self._in_use(old)
            entry = {"action": edit.action, "kind": edit.kind, "term": edit.term, "heir": edit.heir}
            content = text.replace("\n", line_end).encode()
            keep_ontology(self._folder, new, content)  # First, so that no other process has to parse the new file.
            self._file.stage(content, {**entry, "spelled": self._spelled(edit, old)})
            for noun, count in self._in_use(new).items():
                if (idle := taught[noun] - count) > 0:
                    edit.remarks.append(f"Kept in the log until their term returns: {idle:,} of the {noun}.")
        self._file.settle()

    def _sketch(self, edit: Edit) -> tuple[str, str]:
        """The ontology's text in the YAML form, which is the one that can be edited, and the file's line end."""
        ontology = self._file.current()
        source = open_source(self._folder.ontology)
        if source.format != YAML:
            edit.remarks.append(f"The ontology is now ontology.yaml. {source.path.name} is kept in the folder earlier.")
            edit.remarks += (f"{described(cycle)} The last link was left out." for cycle in cycles(ontology.classes))
            return sketch_text(ontology, source.path.name), "\n"
        text = re.sub(r"\r\n?", "\n", source.text)
        return text if text.endswith("\n") else f"{text}\n", "\r\n" if "\r\n" in source.text else "\n"

    def _spelled(self, edit: Edit, ontology: Ontology) -> list[str]:
        """Labels name a term as their writer typed it: by its label, its IRI, or in another case."""
        used: set[tuple[str, str]] = set()

        def noted(kind: str, name: str) -> str:
            used.add((kind, name))
            return name

        for labels in self._log.labels(ontology) if edit.heir else ():
            respell(labels, noted)
        terms = _terms(edit.kind, ontology)
        own = spellings([terms[edit.term]]) if used else {}
        names = {name for kind, name in used if kind == edit.kind and name not in terms}
        return sorted(name for name in names if name in own or folded(name) in own)

    def _in_use(self, ontology: Ontology) -> dict[str, int]:
        from obie.documents.labels import name_terms

        said = Answers(self._database).read(ontology)
        seeds = self._log.standing_seeds(ontology)
        return {
            "seeds": sum(meaning in ontology.classes or meaning in ontology.relations for meaning, _ in seeds),
            "answers": len(said.verdicts) + len(said.rulings),
            "labels": -sum(len(name_terms(labels, ontology)) for labels in self._log.labels(ontology)),
        }


def _terms(kind: str, ontology: Ontology) -> dict[str, Any]:
    return ontology.classes if kind == CLASS else ontology.properties


def _term(name: str, ontology: Ontology, is_property: bool, edit: Edit) -> Class | Property:
    """Also tells the edit which term it is about."""
    if not is_property and name not in ontology.classes:
        known = spellings([*ontology.classes.values(), *ontology.properties.values()])
        with suppress(ObieError):
            name = name if name in ontology.properties else ontology.class_named(name)
        name = resolve(name, known, "The ontology has no class or property")
    edit.kind = CLASS if name in ontology.classes and not is_property else PROPERTY
    edit.term = name if edit.kind == CLASS else ontology.property_named(name)
    term: Class | Property = _terms(edit.kind, ontology)[edit.term]
    return term


def _new_name(given: str, terms: Iterable[str], but: str = "") -> str:
    name = " ".join(given.split())
    if not any(map(str.isalnum, name)) or re.search(r"[<>|,]", name) or not name.isprintable():
        raise ObieError(f'"{given}" cannot be a name. A name holds a letter or digit, and none of < > | and the comma.')
    if taken := next((term for term in terms if folded(term) == folded(name) and (term != but or term == name)), None):
        raise ObieError(f"The ontology has {taken} already. Choose another name, or merge the two.")
    return name


def _parents(names: Names, kind: str, ontology: Ontology) -> list[str]:
    if kind == PROPERTY:
        return list(map(ontology.property_named, _listed(names)))
    return [name if public_iri(name) else ontology.class_named(name) for name in _listed(names)]


def _range(ends: list[str], ontology: Ontology) -> list[str]:
    return [end if datatype_named(end) and end not in ontology.classes else ontology.class_named(end) for end in ends]


def _listed(names: Names) -> list[str]:
    return [text for name in ([names] if isinstance(names, str) else names) if (text := name.strip())]

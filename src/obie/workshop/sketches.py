"""A first ontology from plain lists, as a form collects them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from obie.faults import ObieError
from obie.ontology.outline import ClassFields, PropertyFields, written
from obie.ontology.sketch import datatype_named
from obie.ontology.spelling import folded


@dataclass(frozen=True, slots=True)
class SketchedEvent:
    name: str
    roles: Mapping[str, str] = field(default_factory=dict)  # each with a class, a datatype, or nothing


@dataclass(frozen=True, slots=True)
class Sketch:
    classes: tuple[str, ...] = ()
    events: tuple[SketchedEvent, ...] = ()


def sketch_yaml(sketch: Sketch) -> str:
    """Names are taken as people type them: "car bomb" is CarBomb. A class that only a role names is added."""
    classes: dict[str, Any] = {_name(name): ClassFields() for name in _distinct(sketch.classes)}
    known = {folded(name): name for name in (*classes, *(_name(event.name) for event in sketch.events))}

    def role(range_: str) -> PropertyFields:
        if not range_.strip():
            return PropertyFields()
        if not (name := known.get(folded(range_)) or datatype_named(range_.strip())):
            name = known[folded(range_)] = _name(range_)
            classes[name] = ClassFields()
        return PropertyFields(range=[name])

    _distinct([*sketch.classes, *(event.name for event in sketch.events)])
    events = {}
    for event in sketch.events:
        roles = {_name(name, is_role=True): role(event.roles[name]) for name in _distinct(event.roles)}
        events[_name(event.name)] = ClassFields({"roles": roles} if roles else {})
    if not classes and not events:
        raise ObieError("Name at least one kind of thing or event.")
    return written({key: terms for key, terms in (("classes", classes), ("events", events)) if terms})


def _name(typed: str, *, is_role: bool = False) -> str:
    words = re.findall(r"[^\W_]+", typed)
    if not words:
        raise ObieError(f'"{typed}" cannot be a name. A name holds a letter or digit.')
    name = "".join(word[0].upper() + word[1:] for word in words)
    return name[0].lower() + name[1:] if is_role and not words[0].isupper() else name


def _distinct(names: Iterable[str]) -> list[str]:
    seen: dict[str, str] = {}
    for name in names:
        if (key := folded(_name(name))) in seen:
            raise ObieError(f'"{name}" is listed twice. Remove one.')
        seen[key] = name
    return list(seen.values())

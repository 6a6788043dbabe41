"""Labelled documents: reading their layers, and checking them against their text and the ontology."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import PydanticCustomError

from obie.annotations import Document
from obie.documents.labelled.files import Converted, LabelFiles
from obie.documents.labelled.layers import Naming
from obie.documents.reading import Input, read_documents
from obie.faults import Fault, ObieError
from obie.ontology import Ontology

LAYERS = ("mentions", "entities", "relations", "events", "templates", "role_fillers", "times")
Slots = dict[str, list[list[str]]]
_OTHER_NAMES = {"label": "type", "class": "type", "args": "arguments"}
_SPAN, _SLOTS = 'A span is {"start": 0, "end": 9}.', 'A slot is a list of fillers, each a list of names: [["FBI"]].'
_SHAPES = {"labelled": _SPAN, "trigger": _SPAN, "slots": _SLOTS, "role_fillers": _SLOTS}


class _Label(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _has_no_slip(cls, given: object) -> object:
        """Unknown keys are ignored, but not one that stands in for a missing one: its labels would be lost."""
        if isinstance(given, dict):
            missing = cls.model_fields.keys() - given.keys()
            for key in given.keys() - cls.model_fields.keys():
                near = (
                    get_close_matches(key.lower(), missing, cutoff=0.85) if isinstance(given[key], (list, dict)) else []
                )
                if meant := next((name for name in (*near, _OTHER_NAMES.get(key)) if name in missing), None):
                    raise PydanticCustomError(
                        "slip", 'Unknown key "{key}". Write "{meant}"', {"key": key, "meant": meant}
                    )
        return given


class SpanLabel(_Label):
    start: int
    end: int
    text: str | None = None


class MentionLabel(SpanLabel):
    id: str | None = None
    type: str | None = None


class TimeLabel(SpanLabel):
    type: Literal["DATE", "TIME", "DURATION", "SET"] = "DATE"
    value: str | None = None


class EntityLabel(_Label):
    id: str
    mentions: list[str]


class RelationLabel(_Label):
    type: str
    subject: str
    object: str
    entailed: bool = False


class ArgumentLabel(_Label):
    role: str
    filler: str


class EventLabel(_Label):
    type: str
    trigger: SpanLabel | None = None
    arguments: list[ArgumentLabel] = []
    realis: Literal["actual", "negated", "hypothetical", "attempted", "generic", "other"] | None = None


class TemplateLabel(_Label):
    type: str
    also: list[str] = []
    slots: Slots = {}


class Labels(_Label):
    """A layer that is None was not labelled; one that is empty was, and has nothing here."""

    id: str
    text: str
    mentions: list[MentionLabel] | None = None
    entities: list[EntityLabel] | None = None
    relations: list[RelationLabel] | None = None
    events: list[EventLabel] | None = None
    templates: list[TemplateLabel] | None = None
    role_fillers: Slots | None = None
    times: list[TimeLabel] | None = None
    partial: list[Literal["mentions", "entities", "relations", "events", "templates", "role_fillers", "times"]] = []
    labelled: list[SpanLabel] | None = None

    def is_complete(self, layer: str) -> bool:
        return getattr(self, layer) is not None and layer not in self.partial

    def ends(self) -> dict[str, list[MentionLabel]]:
        """The mentions that each id of a mention or an entity stands for."""
        table = {mention.id: [mention] for mention in self.mentions or () if mention.id}
        return table | {e.id: [table[m][0] for m in e.mentions if m in table] for e in self.entities or ()}

    def fillers(self) -> Slots | None:
        """Every filler of the document by role, whichever incident it belongs to."""
        if self.role_fillers is not None or self.templates is None:
            return self.role_fillers
        pooled: Slots = {}
        for role, filler in ((r, f) for t in self.templates for r, fillers in t.slots.items() for f in fillers):
            if all(set(filler).isdisjoint(other) for other in pooled.setdefault(role, [])):
                pooled[role].append(filler)
        return pooled


def labels_of(document: Document) -> Labels:
    """Raises pydantic's ValidationError where a layer has the wrong shape."""
    return Labels.model_validate({**document.metadata, "id": document.id, "text": document.text})


def read_labelled(
    inputs: Iterable[Input], ontology: Ontology, renamed: Mapping[str, str] | None = None
) -> Iterator[Document | Fault]:
    """The documents, whose metadata holds their layers, and every fault in them.

    `renamed` gives the term for a label in another tool's file, or "" to leave that label out.
    """
    items = list(read_documents(inputs, LabelFiles(Naming(ontology, renamed or {})).contents))
    layers = _layers_by_collection(item for item in items if isinstance(item, Converted))
    for found in items:
        if isinstance(found, Fault):
            yield found
            continue
        document, place = found.document, found.place
        if isinstance(found, Converted):
            document = _completed(found, layers[found.collection])
        try:
            labels = labels_of(document)
            problems = [*_misplaced(labels), *name_terms(labels, ontology)]
        except ValidationError as error:
            problems = [_described(fault["loc"], fault["msg"]) for fault in error.errors()]
        yield from (Fault(place, problem) for problem in dict.fromkeys(problems))
        if not problems:
            yield document


def _layers_by_collection(converted: Iterable[Converted]) -> dict[str, set[str]]:
    """Other tools do not say what was looked for. That is taken to be whatever any document of the collection has."""
    layers: dict[str, set[str]] = {}
    for found in converted:
        own = found.document.metadata
        is_typed = any(mention["type"] for mention in own.get("mentions", ()))
        layers.setdefault(found.collection, set()).update(
            k for k in own if k in LAYERS and (k != "mentions" or is_typed)
        )
    return layers


def _completed(found: Converted, layers: set[str]) -> Document:
    metadata: dict[str, Any] = {layer: [] for layer in sorted(layers)} | dict(found.document.metadata)
    if unfinished := [layer for layer in LAYERS if layer in metadata and (found.is_partial or layer not in layers)]:
        metadata["partial"] = unfinished
    return replace(found.document, metadata=metadata)


def name_terms(labels: Labels, ontology: Ontology) -> list[str]:
    """Respells each type and role as the ontology has it. Those that it lacks are dropped, and returned as problems."""
    problems = []

    def named(resolve: Callable[[str], str], name: str | None) -> str:
        try:
            return resolve(name) if name else ""
        except ObieError as error:
            problems.append(str(error))
            return ""

    def any_role_named(name: str) -> str:
        if not any(map(ontology.is_event, ontology.properties[found := ontology.property_named(name)].domain)):
            raise ObieError(f"{found} is not a role. In the ontology, give it an event as its domain.")
        return found

    def slots(resolve: Callable[[str], str], given: Slots) -> Slots:
        filled = {role: [names for names in fillers if names] for role, fillers in given.items()}
        return {name: fillers for role, fillers in filled.items() if fillers and (name := named(resolve, role))}

    for mention in labels.mentions or ():
        mention.type = named(ontology.class_named, mention.type) or None
    for relation in labels.relations or ():
        relation.type = named(ontology.property_named, relation.type)
    for event in labels.events or ():
        event.type = named(ontology.event_named, event.type)
        for argument in event.arguments if event.type else ():
            argument.role = named(partial(ontology.role_named, event.type), argument.role)
        event.arguments = [argument for argument in event.arguments if argument.role]
    for template in labels.templates or ():
        template.type = named(ontology.event_named, template.type)
        template.also = [name for other in template.also if (name := named(ontology.event_named, other))]
        template.slots = slots(partial(ontology.role_named, template.type), template.slots) if template.type else {}
    for layer in ("relations", "events", "templates"):
        if items := getattr(labels, layer):
            setattr(labels, layer, [item for item in items if item.type])
    if labels.role_fillers:
        labels.role_fillers = slots(any_role_named, labels.role_fillers)
    return problems


def _misplaced(labels: Labels) -> Iterator[str]:
    if all(getattr(labels, layer) is None for layer in LAYERS):
        yield f"The document has no labels. Give it one of {', '.join(LAYERS)}; an empty list says that it has none."
    triggers = [event.trigger for event in labels.events or () if event.trigger]
    for span in (*(labels.mentions or ()), *triggers, *(labels.times or ()), *(labels.labelled or ())):
        if not 0 <= span.start < span.end <= len(labels.text):
            yield f"The span {span.start}-{span.end} is empty or not within the text's {len(labels.text)} code points."
        elif span.text is not None and span.text.split() != (found := labels.text[span.start : span.end]).split():
            yield f'The span {span.start}-{span.end} is "{found}", not "{span.text}". Offsets count code points.'
        elif span.text is None and _has_slipped(span, labels.text):
            found = labels.text[span.start : span.end]
            yield f'The span {span.start}-{span.end} is "{found}". Was the text changed since it was labelled?'
    ids = [item.id for item in (*(labels.mentions or ()), *(labels.entities or ())) if item.id]
    if len(set(ids)) < len(ids):
        yield "Two mentions or entities have the same id. Give each its own."
    used = [
        *(mention for entity in labels.entities or () for mention in entity.mentions),
        *(end for relation in labels.relations or () for end in (relation.subject, relation.object)),
        *(argument.filler for event in labels.events or () for argument in event.arguments),
    ]
    yield from (f'No mention or entity has the id "{id_}".' for id_ in sorted(set(used) - set(ids)))


def _has_slipped(span: SpanLabel, text: str) -> bool:
    """It takes in a space at one end, and stops inside a word at the other."""

    def cuts_a_word(at: int) -> bool:
        return 0 < at < len(text) and text[at - 1 : at + 1].isalnum()

    return (text[span.start].isspace() and cuts_a_word(span.end)) or (
        text[span.end - 1].isspace() and cuts_a_word(span.start)
    )


def _described(location: tuple[int | str, ...], message: str) -> str:
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in location).lstrip(".")
    shape = next((_SHAPES[step] for step in location if isinstance(step, str) and step in _SHAPES), None)
    return f"{path}: {shape or f'{message}.'}".removeprefix(": ")

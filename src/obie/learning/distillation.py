"""Learns the `fast` setting from what the default model finds, which stands in for labels."""

from __future__ import annotations

from collections.abc import Collection

from obie.annotations import Annotations, Span
from obie.documents.labels import Labels
from obie.domain.learned import FILLER, INCIDENT, MENTION, RELATION, TRIGGER


def as_labels(found: Annotations, tasks: Collection[str]) -> Labels:
    """The stated facts of the tasks that were taught. The other layers count as unlabelled."""

    def span(own: Span) -> dict[str, int]:
        return {"start": own.start, "end": own.end}

    events = [event for event in found.events if TRIGGER in tasks and not event.action]
    relations = [relation for relation in found.relations if RELATION in tasks and not relation.entailed]
    named = (mention for mention in found.mentions if mention.type and not {MENTION, RELATION}.isdisjoint(tasks))
    fillers = (argument.filler for event in events for argument in event.arguments)
    ends = (end for relation in relations for end in (relation.subject, relation.object))
    ids = {mention: str(number) for number, mention in enumerate(dict.fromkeys([*named, *fillers, *ends]))}
    layers = {
        "mentions": [{**span(mention.span), "id": id_, "type": mention.type} for mention, id_ in ids.items()],
        "partial": ["mentions"] * (MENTION not in tasks),
        "relations": [{"type": r.type, "subject": ids[r.subject], "object": ids[r.object]} for r in relations],
        "events": [
            {
                "type": event.type,
                "trigger": span(event.trigger),
                "realis": event.realis,
                "arguments": [{"role": argument.role, "filler": ids[argument.filler]} for argument in event.arguments],
            }
            for event in events
        ],
        "templates": [{"type": template.type, "slots": template.slots} for template in found.templates],
    }
    needs = {"relations": {RELATION}, "events": {TRIGGER}, "templates": {FILLER, INCIDENT}}
    layers = {name: layer for name, layer in layers.items() if name not in needs or not needs[name].isdisjoint(tasks)}
    return Labels.model_validate({"id": found.document.id, "text": found.document.text, **layers})

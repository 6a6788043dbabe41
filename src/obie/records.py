"""Annotations as the objects of a JSON Lines file, and back. The project stores them in this form too."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import cache, partial
from itertools import starmap
from typing import Any

from obie.annotations import (
    Annotations,
    Argument,
    Contradiction,
    Document,
    Entity,
    Event,
    Evidence,
    Filler,
    Mention,
    Place,
    Premise,
    Relation,
    Span,
    Template,
    Time,
    Zone,
)

Record = dict[str, Any]


def to_record(found: Annotations) -> Record:
    document, ids = found.document, fact_ids(found)
    owners = {m: f"e{number}" for number, entity in enumerate(found.entities, 1) for m in entity.mentions}
    zones = [{"kind": z.kind, "start": z.start, "end": z.end, **_present(name=z.name)} for z in document.zones]
    support = partial(_support, page_at=document.page_finder())

    def mention(m: Mention) -> Record:
        known = _present(type=m.type, entity=owners.get(m), negated=m.negated, link=m.link, value=m.value)
        more = _present(extent=m.extent and _span(m.extent), pronoun=m.is_pronoun)
        return {"id": ids[m], **_span(m.span), **known, **more, **proof(m), **support(m)}

    def entity(number: int, e: Entity) -> Record:
        known = _present(link=e.link, place=e.place and asdict(e.place), classes=list(e.classes), identity=e.identity)
        own = {"id": f"e{number}", "name": e.name, "type": e.type, "mentions": [ids[m] for m in e.mentions]}
        return own | known | _present(entailed=list(map(mention, e.entailed)))

    def relation(r: Relation) -> Record:
        own = {"id": ids[r], "type": r.type, "subject": ids[r.subject], "object": ids[r.object]}
        return {**own, **_present(negated=r.realis == "negated"), "realis": r.realis, **proof(r), **support(r)}

    def event(e: Event) -> Record:
        own = {"id": ids[e], "type": e.type, "trigger": _span(e.trigger), "realis": e.realis, **support(e)}
        arguments = [{"role": a.role, "filler": ids[a.filler], **support(a)} for a in e.arguments]
        return {**own, **_present(action=e.action, source=e.source and ids[e.source]), "arguments": arguments}

    def filler(f: Filler) -> Record:
        typed = _present(value=f.value, place=f.place and asdict(f.place))
        return {"role": f.role, "names": list(f.names), **_span(f.span), **typed, **support(f)}

    def template(t: Template) -> Record:
        own = {"type": t.type, "summary": t.summary, "slots": t.slots, "realis": t.realis, **support(t)}
        more = _present(date=t.date, triggers=list(map(_span, t.triggers)), identity=t.identity)
        return {**own, **more, "fillers": list(map(filler, t.fillers))}

    def proof(fact: Mention | Relation) -> Record:
        return _present(entailed=bool(fact.premises), premises=[ids[premise] for premise in fact.premises])

    contradictions = [{"reason": c.reason, "facts": [ids[fact] for fact in c.facts]} for c in found.contradictions]
    return {
        "id": document.id,
        **_present(date=document.date, metadata=dict(document.metadata), zones=zones, domains=list(found.domains)),
        "text": document.text,
        "mentions": list(map(mention, found.mentions)),
        "entities": list(starmap(entity, enumerate(found.entities, 1))),
        "relations": list(map(relation, found.relations)),
        "events": list(map(event, found.events)),
        "templates": list(map(template, found.templates)),
        "times": [
            {**_span(t.span), "type": t.type, **_present(value=t.value, mod=t.mod), **support(t)} for t in found.times
        ],
        **_present(contradictions=contradictions),
    }


def fact_ids(found: Annotations) -> dict[Premise, str]:
    classes = [mention for entity in found.entities for mention in entity.entailed]
    layers: dict[str, Sequence[Premise]] = {"m": found.mentions, "r": found.relations, "v": found.events, "c": classes}
    return {fact: f"{letter}{number}" for letter, facts in layers.items() for number, fact in enumerate(facts, 1)}


def from_record(record: Record) -> Annotations:
    text = record["text"]
    classes = (item for entity in record["entities"] for item in entity.get("entailed", ()))
    items = {item["id"]: item for item in (*record["mentions"], *record["relations"], *record["events"], *classes)}

    def span(item: Record) -> Span:
        return Span(item["start"], item["end"], text[item["start"] : item["end"]])

    def support(item: Record) -> tuple[float, Evidence]:
        return item["confidence"], Evidence(span(item["evidence"]), item["evidence"]["origin"])

    def place(item: Record) -> Place | None:
        return Place(**item["place"]) if "place" in item else None

    @cache
    def fact(id_: str) -> Any:
        item = items[id_]
        premises = tuple(map(fact, item.get("premises", ())))
        if "trigger" in item:
            arguments = tuple(Argument(a["role"], fact(a["filler"]), *support(a)) for a in item["arguments"])
            told = fact(item["source"]) if "source" in item else None, item.get("action")
            return Event(item["type"], span(item["trigger"]), arguments, item["realis"], *support(item), *told)
        if "subject" in item:
            ends = fact(item["subject"]), fact(item["object"])
            return Relation(item["type"], *ends, *support(item), item["realis"], premises)
        extent = span(item["extent"]) if "extent" in item else None
        return Mention(
            span(item),
            item.get("type"),
            *support(item),
            item.get("negated", False),
            item.get("link"),
            extent,
            item.get("value"),
            item.get("pronoun", False),
            premises,
        )

    def facts(items: Sequence[Record]) -> tuple[Any, ...]:
        return tuple(fact(item["id"]) for item in items)

    def entity(e: Record) -> Entity:
        known = place(e), tuple(e.get("classes", ())), facts(e.get("entailed", ())), e.get("identity")
        return Entity(e["name"], e["type"], tuple(map(fact, e["mentions"])), *known)

    def template(t: Record) -> Template:
        fillers = (
            Filler(f["role"], tuple(f["names"]), span(f), *support(f), f.get("value"), place(f)) for f in t["fillers"]
        )
        triggers = tuple(map(span, t.get("triggers", ())))
        known: tuple[Any, Any, Any] = t.get("date"), t["summary"], t.get("identity")
        return Template(t["type"], tuple(fillers), *support(t), t["realis"], triggers, *known)

    zones, relations = tuple(Zone(**zone) for zone in record.get("zones", ())), facts(record["relations"])
    return Annotations(
        Document(record["id"], text, record.get("date"), record.get("metadata", {}), zones),
        facts(record["mentions"]),
        tuple(map(entity, record["entities"])),
        relations,
        facts(record["events"]),
        tuple(map(template, record["templates"])),
        tuple(Time(span(t), t["type"], *support(t), t.get("value"), t.get("mod")) for t in record["times"]),
        tuple(Contradiction(c["reason"], tuple(map(fact, c["facts"]))) for c in record.get("contradictions", ())),
        tuple(record.get("domains", ())),
    )


def _span(span: Span) -> Record:
    return {"start": span.start, "end": span.end, "text": span.text}


def _support(
    fact: Mention | Relation | Event | Argument | Template | Filler | Time, page_at: Callable[[int], int | None]
) -> Record:
    sentence = fact.evidence.sentence
    evidence = {"start": sentence.start, "end": sentence.end, "origin": fact.evidence.origin}
    evidence |= _present(page=page_at(sentence.start))
    return {"confidence": round(fact.confidence, 3), "evidence": evidence}


def _present(**values: object) -> Record:
    return {key: value for key, value in values.items() if value}

"""Annotations as the objects of a JSON Lines file, and back. The project stores them in this form too."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

from obie.annotations import (
    Annotations,
    Argument,
    Document,
    Entity,
    Event,
    Evidence,
    Filler,
    Mention,
    Place,
    Relation,
    Span,
    Template,
    Time,
    Zone,
)

Record = dict[str, Any]


def to_record(found: Annotations) -> Record:
    document = found.document
    ids = {mention: f"m{number}" for number, mention in enumerate(found.mentions, 1)}
    owners = {m: f"e{number}" for number, entity in enumerate(found.entities, 1) for m in entity.mentions}
    zones = [{"kind": z.kind, "start": z.start, "end": z.end, **_present(name=z.name)} for z in document.zones]
    _support = partial(_support_of, page_at=document.page_finder())
    return {
        "id": document.id,
        **_present(date=document.date, metadata=dict(document.metadata), zones=zones),
        "text": document.text,
        "mentions": [
            {"id": id_, **_span(m.span), **_present(type=m.type, entity=owners.get(m), negated=m.negated, link=m.link)}
            | _present(extent=m.extent and _span(m.extent), value=m.value, pronoun=m.is_pronoun)
            | _support(m)
            for m, id_ in ids.items()
        ],
        "entities": [
            {"id": f"e{number}", "name": e.name, "type": e.type, "mentions": [ids[mention] for mention in e.mentions]}
            | _present(link=e.link, place=e.place and asdict(e.place))
            for number, e in enumerate(found.entities, 1)
        ],
        "relations": [
            {"type": r.type, "subject": ids[r.subject], "object": ids[r.object]}
            | {**_present(negated=r.realis == "negated"), "realis": r.realis, **_support(r)}
            for r in found.relations
        ],
        "events": [
            {"type": e.type, "trigger": _span(e.trigger), "realis": e.realis, **_support(e)}
            | _present(action=e.action, source=e.source and ids[e.source])
            | {"arguments": [{"role": a.role, "filler": ids[a.filler], **_support(a)} for a in e.arguments]}
            for e in found.events
        ],
        "templates": [
            {"type": t.type, "slots": t.slots, "realis": t.realis, **_support(t)}
            | {"fillers": [{"role": f.role, "names": list(f.names), **_span(f.span), **_support(f)} for f in t.fillers]}
            for t in found.templates
        ],
        "times": [
            {**_span(time.span), "type": time.type, **_present(value=time.value, mod=time.mod), **_support(time)}
            for time in found.times
        ],
    }


def from_record(record: Record) -> Annotations:
    text = record["text"]

    def span(item: Record) -> Span:
        return Span(item["start"], item["end"], text[item["start"] : item["end"]])

    def support(item: Record) -> tuple[float, Evidence]:
        return item["confidence"], Evidence(span(item["evidence"]), item["evidence"]["origin"])

    def relation(r: Record) -> Relation:
        ends = mentions[r["subject"]], mentions[r["object"]]
        return Relation(r["type"], *ends, *support(r), r["realis"])

    def event(e: Record) -> Event:
        arguments = tuple(Argument(a["role"], mentions[a["filler"]], *support(a)) for a in e["arguments"])
        source = mentions.get(e.get("source"))
        return Event(e["type"], span(e["trigger"]), arguments, e["realis"], *support(e), source, e.get("action"))

    def template(t: Record) -> Template:
        fillers = tuple(Filler(f["role"], tuple(f["names"]), span(f), *support(f)) for f in t["fillers"])
        return Template(t["type"], fillers, *support(t), t["realis"])

    def entity(e: Record) -> Entity:
        place = Place(**e["place"]) if "place" in e else None
        return Entity(e["name"], e["type"], tuple(mentions[id_] for id_ in e["mentions"]), place)

    def mention(m: Record) -> Mention:
        extent = span(m["extent"]) if "extent" in m else None
        flags = {"negated": m.get("negated", False), "is_pronoun": m.get("pronoun", False)}
        return Mention(
            span(m), m.get("type"), *support(m), link=m.get("link"), extent=extent, value=m.get("value"), **flags
        )

    mentions = {m["id"]: mention(m) for m in record["mentions"]}
    zones = tuple(Zone(**zone) for zone in record.get("zones", ()))
    return Annotations(
        Document(record["id"], text, record.get("date"), record.get("metadata", {}), zones),
        tuple(mentions.values()),
        tuple(map(entity, record["entities"])),
        tuple(map(relation, record["relations"])),
        tuple(map(event, record["events"])),
        tuple(map(template, record["templates"])),
        tuple(Time(span(t), t["type"], *support(t), t.get("value"), t.get("mod")) for t in record["times"]),
    )


def _span(span: Span) -> Record:
    return {"start": span.start, "end": span.end, "text": span.text}


def _support_of(
    fact: Mention | Relation | Event | Argument | Template | Filler | Time, page_at: Callable[[int], int | None]
) -> Record:
    sentence = fact.evidence.sentence
    evidence = {"start": sentence.start, "end": sentence.end, "origin": fact.evidence.origin}
    evidence |= _present(page=page_at(sentence.start))
    return {"confidence": round(fact.confidence, 3), "evidence": evidence}


def _present(**values: object) -> Record:
    return {key: value for key, value in values.items() if value}

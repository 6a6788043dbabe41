"""When two documents report one incident."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from obie.annotations import Filler, Place, Template, values_agree
from obie.collection.forms import INCIDENT, Portrait, code, day_of, label
from obie.collection.portraits import Entities, content_words, telling_word
from obie.collection.stories import ordinal
from obie.extraction.variants import name_words
from obie.ontology.vocabularies import names_a_doer

Report = dict[str, Any]
ENOUGH = 3.0
SURE = 4.0
_SOON, _LONG_AFTER = 7, 90  # days between two documents


def incident_portraits(entities: Entities, written: str | None) -> Iterator[Portrait]:
    found, ontology = entities.found, entities.ontology
    for position, template in enumerate(found.templates):
        if template.type not in ontology.classes:
            continue
        sentences = dict.fromkeys(e.sentence.text for e in (template.evidence, *(f.evidence for f in template.fillers)))
        labels = tuple(label(INCIDENT, *name_words([sentence])) for sentence in sentences)
        places = [place for filler in template.fillers if (place := _place(filler, entities))]
        place = min(places, key=lambda p: (p.kind != "town", p.kind != "region", p.name), default=None)
        report: Report = {
            "lineage": [name for name in ontology.lineage(template.type) if ontology.is_event(name)],
            "date": day_of(template.date),
            "written": ordinal(written),
            "places": sorted({(p.name.lower(), p.kind or "", p.country or "", p.region or "") for p in places}),
            "wording": [own for own, text in zip(labels, sentences, strict=True) if len(text.split()) > 5],
            "words": sorted({word[:6] for word in content_words(" ".join(sentences))})[:40],
            **_fillers(template, entities),
        }
        marks = [*report["wording"][:1], *(name for names in report["names"].values() for name in names)]
        marks += (own[0] for own in report["places"])
        handles = frozenset(code(INCIDENT, report["lineage"][-1], mark) for mark in marks)
        context = frozenset(report["words"])
        yield Portrait(
            INCIDENT, labels, report, handles, context, position, template.summary, template.type, place, template.date
        )


def _place(filler: Filler, entities: Entities) -> Place | None:
    """With no gazetteer, a place has only its name."""
    number = entities.numbers.get(filler.span, -1)
    is_place = number in entities.names and entities.ontology.is_place(entities.found.entities[number].type)
    is_site = is_place and "facility" in entities.ontology.kinds(entities.found.entities[number].type or "")
    return filler.place or (Place(filler.names[0], None) if is_place and not is_site else None)


def _fillers(template: Template, entities: Entities) -> Report:
    names: dict[str, list[str]] = {}
    nouns: dict[str, list[str]] = {}
    for filler in (f for f in template.fillers if not f.value and not _place(f, entities)):
        if (number := entities.numbers.get(filler.span, -1)) in entities.names:
            names.setdefault(filler.role, []).append(telling_word(entities.names[number]))
        elif words := name_words(filler.names[:1]):
            nouns.setdefault(filler.role, []).append(words[-1].removesuffix("s"))
    roles = [
        entities.ontology.properties[role] for role in sorted({*names, *nouns}) if role in entities.ontology.properties
    ]
    return {
        "names": names,
        "nouns": nouns,
        "doers": [role.name for role in roles if names_a_doer(role.label)],
        "single": [role.name for role in roles if role.functional and role.name in names],
        "figures": sorted(str(f.value) for f in template.fillers if f.value and not isinstance(f.value, str)),
        "size": len(template.fillers),
    }


def are_apart(one: Report, other: Report) -> bool:
    """Whether their kinds, dates, places or the fillers that can be but one rule it out."""
    if one["lineage"][0] not in other["lineage"] and other["lineage"][0] not in one["lineage"]:
        return True
    if one["date"] and other["date"] and not values_agree(one["date"], other["date"]):
        return True
    if one["places"] and other["places"] and not any(_overlap(a, b) for a in one["places"] for b in other["places"]):
        return True
    for role in one["single"]:
        if role in other["names"] and not _shared(one, other, "names", role):
            return True
    undated, dated = (other, one) if one["date"] else (one, other)
    # Nothing is reported before it happens.
    return bool(not undated["date"] and 0 < undated["written"] < ordinal(dated["date"]) - 1)


def report_likeness(one: Report, other: Report) -> float:
    """One actor does many things, so who did it says less than to whom it was done. Figures may differ."""
    if are_apart(one, other):
        return 0
    score = 0.0
    for role in one["names"].keys() & other["names"].keys():
        score += -1.5 if not _shared(one, other, "names", role) else 1 if role in one["doers"] else 2
    for role in (one["nouns"].keys() & other["nouns"].keys()).difference(one["doers"]):
        score += 0.5 if _shared(one, other, "nouns", role) else -0.5
    if same_places := [a for a in one["places"] for b in other["places"] if a[0] == b[0]]:
        score += max(0.5 if kind in ("country", "continent") else 1 for _, kind, *_ in same_places)
    is_dated = bool(ordinal(one["date"])) and one["date"] == other["date"]
    gap = abs(one["written"] - other["written"]) if one["written"] and other["written"] else None
    score += 1.5 * is_dated + (0 if gap is None else 0.5 if gap <= _SOON else 0 if is_dated else -(gap > _LONG_AFTER))
    score += 0.5 * bool(set(one["figures"]).intersection(other["figures"]))
    score += min(0.25 * max(len(set(one["words"]).intersection(other["words"])) - 2, 0), 1)
    score += ENOUGH * (bool(set(one["wording"]).intersection(other["wording"])) and (gap or 0) <= _SOON)
    return score if score >= ENOUGH else 0


def concerned(reports: Sequence[Report]) -> set[str]:
    """To whom it was done, by the word of most of those that name anyone. A report may list many incidents' victims."""
    each = [{name for role, own in r["names"].items() if role not in r["doers"] for name in own} for r in reports]
    counts = Counter(name for names in each for name in names)
    return {name for name, count in counts.items() if 2 * count > sum(map(bool, each))} or set(counts)


def _shared(one: Report, other: Report, key: str, role: str) -> bool:
    return not set(one[key][role]).isdisjoint(other[key][role])


def _overlap(one: list[str], other: list[str]) -> bool:
    here, there = (Place(name, kind or None, *(part or None for part in rest)) for name, kind, *rest in (one, other))  # type: ignore[arg-type]
    return here.name == there.name or (bool(here.kind and there.kind) and here.may_overlap(there))

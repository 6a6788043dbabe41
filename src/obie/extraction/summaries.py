"""A plain English sentence for an incident, from its slots."""

from __future__ import annotations

import re
from calendar import month_name
from collections.abc import Sequence

from obie.annotations import Filler, Template
from obie.language.dictionary import usual_form
from obie.ontology import Ontology, Property
from obie.ontology.vocabularies import names_a_doer

_MEANS = ("weapon", "instrument", "tool")
_DETERMINED = re.compile(
    r"(?i)(the|an?|some|several|many|its|his|her|their|one|two|three|four|five|at least|about|\d)\b|\d"
)


def summarise(template: Template, ontology: Ontology) -> str:
    """ "There was a bombing by rebels with dynamite in Leeds on 3 May 1989; the target was the bridge." """
    label = ("attempted " if template.realis == "attempted" else "") + ontology.classes[template.type].label
    phrases: dict[str, str] = {}
    clauses = []
    for name in sorted(template.slots):
        role, fillers = ontology.properties[name], [filler for filler in template.fillers if filler.role == name]
        preposition = _preposition(role, template.type, ontology)
        if preposition == "on" and template.date:
            continue
        if preposition == "on" and len(fillers) == 1 and re.match(r"\d{4}", date := str(fillers[0].value)):
            phrases["on"] = _when(date[:10])
        elif preposition and preposition not in phrases:
            phrases[preposition] = f"{preposition} {_listed(fillers)}"
        else:
            is_counted = role.datatype == "integer" and not re.search("number|count|toll|size|age", role.label)
            is_plural = len(fillers) > 1 and not role.label.endswith("s") and not role.datatype
            subject = (
                f"number {role.label}"
                if is_counted and role.label.endswith("d")
                else f"number of {role.label}"
                if is_counted
                else re.sub(r"(?<![aeiou])y$", "ie", role.label) + "s"
                if is_plural
                else role.label
            )
            verb = "were" if not is_counted and (is_plural or role.label.endswith("s")) else "was"
            clauses.append(f"the {subject} {verb} {_listed(fillers)}")
    if template.date:
        phrases["on"] = _when(template.date)
    opening = [
        f"There was {'an' if label[0] in 'aeiouAEIOU' else 'a'} {label}",
        *(phrases[p] for p in ("by", "with", "in", "on") if p in phrases),
    ]
    return "; ".join(filter(None, [" ".join(opening), _joined(clauses)])).rstrip(".") + "."


def _preposition(role: Property, event: str, ontology: Ontology) -> str | None:
    range_ = ontology.range_of(role.name, event)
    if role.datatype:
        return "on" if role.datatype == "date" and role.label in ("date", "day", "time", "when") else None
    if range_ and all(map(ontology.is_place, range_)):
        return "in" if role.label in ("place", "location", "where", "town", "city", "country") else None
    return "with" if role.label in _MEANS else "by" if names_a_doer(role.label) else None


def _listed(fillers: Sequence[Filler]) -> str:
    def worded(filler: Filler) -> str:
        name = filler.names[0]
        if (
            filler.span.start == filler.evidence.sentence.start
            and len(filler.names) == 1
            and (filler.value or usual_form(name.split()[0].lower()) == name.split()[0].lower())
            and name[1:] == name[1:].lower()
        ):
            name = name.lower()  # Its capital only opened the sentence.
        is_noun = name.islower() and not filler.value and not _DETERMINED.match(name) and not name.endswith("s")
        return f"the {name}" if is_noun else name

    return _joined([worded(filler) for filler in sorted(fillers, key=lambda filler: filler.span)])


def _joined(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def _when(date: str) -> str:
    year, month, day = [*date.split("-"), "", ""][:3]
    if not month.isdigit():
        return f"in {year}"
    return f"on {int(day)} {month_name[int(month)]} {year}" if day.isdigit() else f"in {month_name[int(month)]} {year}"

"""Invented reports, with labels."""

import random
import re

ONTOLOGY = """
classes:
  Person:
  Drug:
  Vessel:
  Ferry: {is_a: Vessel}
events:
  Seizure: {roles: {suspect: Person, cargo: Drug}}
  Sinking: {roles: {ship: Vessel}}
relations:
  captains: {domain: Person, range: Vessel}
"""
PEOPLE = ["Maria Reyes", "David Stone", "Anna Novak", "Peter Walsh", "Laura Chen", "Omar Haddad", "Julia Berg"]
DRUGS = ["cocaine", "heroin", "cannabis", "opium", "ketamine", "hashish"]
VESSELS = ["trawler", "tanker", "yacht", "barge", "freighter", "ferry"]


def labelled(id_, marked):
    """Reads "[Person Ana] sailed", and returns the document with its mentions by class and its other spans."""
    text, spans = "", {}
    for plain, kind, words in re.findall(r"([^\[]*)(?:\[(\w+) ([^\]]+)\])?", marked):
        text += plain
        if kind:
            spans[kind] = {"id": kind, "start": len(text), "end": len(text) + len(words), "type": kind}
            text += words
    return {"id": id_, "text": text}, spans


def report(number, chance):
    person, drug, vessel = chance.choice(PEOPLE), chance.choice(DRUGS), chance.choice(VESSELS)
    day = chance.choice(["Monday", "Tuesday", "Friday"])
    kind = number % 4
    marked = [
        f"Police [Seizure seized] [Drug {drug}] from [Person {person}] on [DATE {day}].",
        f"A [Vessel {vessel}] [Sinking sank] in a storm on [DATE {day}].",
        f"[Person {person}] commands a [Vessel {vessel}] in the bay.",
        f"[Person {person}] painted a [Vessel {vessel}] and read about [Drug {drug}].",
    ][kind]
    document, spans = labelled(f"r{number}", marked)
    arguments = [[("cargo", "Drug"), ("suspect", "Person")], [("ship", "Vessel")], [], []][kind]
    types = [type_ for type_ in ("Seizure", "Sinking") if type_ in spans]
    strings = {"Drug": drug, "Person": person, "Vessel": vessel}
    return {
        **document,
        "mentions": [span for type_, span in spans.items() if type_ in strings],
        "times": [span for type_, span in spans.items() if type_ == "DATE"],
        "relations": [{"type": "captains", "subject": "Person", "object": "Vessel"}] * (kind == 2),
        "events": [
            {"type": t, "trigger": spans[t], "arguments": [{"role": r, "filler": f} for r, f in arguments]}
            for t in types
        ],
        "templates": [{"type": t, "slots": {role: [[strings[f]]] for role, f in arguments}} for t in types],
    }


def reports(count, *layers):
    chance = random.Random(0)
    wanted = ("id", "text", *layers)
    return [{key: value for key, value in report(n, chance).items() if key in wanted} for n in range(count)]

"""Scores place resolution against the Wikipedia titles of a labelled corpus, such as GUM.

    python scripts/place_accuracy.py LABELLED.jsonl.gz [--show]

The mentions are the labelled places that are bare names. A title is looked up in the gazetteer: one with a comma
means the place in that region, and a bare one a place in the country of its largest namesake. That is a rough key,
so `--show` lists every pair to be read.
"""

import gzip
import json
import re
import sys
from collections import Counter
from urllib.parse import unquote

from obie.annotations import Document, Evidence, Mention, Span
from obie.extraction.places import resolve_places
from obie.language.gazetteer import lies_in, readings

NAME = re.compile(r"(the )?[A-Z][\w.'’-]*(,? (of |de |and )?[A-Z][\w.'’-]*)*")


def outcome(title, place):
    name, _, around = re.sub(r" \(.*", "", title).partition(", ")
    meant = readings(title) or readings(name)
    if kind := re.search(r"\((.*state|country)\)", title):
        meant = [r for r in meant if r.place.kind == ("country" if kind[1] == "country" else "region")]
    elif around and not readings(title):
        meant = [r for r in meant if any(lies_in(r, area) for area in readings(around))]
    elif meant and "(" not in title:
        meant = [r for r in meant if r.place.country == max(meant, key=lambda r: r.weight).place.country]
    if place is None or place.kind is None:
        return "missed" if meant else "not in the gazetteer"
    return "right" if place in [reading.place for reading in meant] else "wrong"


def judged(record):
    text, titles = record["text"], {m: e.get("identity") for e in record["entities"] for m in e["mentions"]}
    mentions = {}
    for label in sorted(record["mentions"], key=lambda label: (label["start"], -label["end"])):
        span = Span(label["start"], label["end"], text[label["start"] : label["end"]])
        is_inside = mentions and span.start < next(reversed(mentions)).span.end
        if label.get("type") == "Place" and NAME.fullmatch(span.text) and not is_inside:
            mentions[Mention(span, "Place", 1, Evidence(span, "label"))] = titles.get(label["id"])
    places = resolve_places(Document(record["id"], text), list(mentions))
    for mention, title in mentions.items():
        if title:
            title, place = unquote(title).replace("_", " "), places.get(mention)
            yield outcome(title, place), mention.span.text, title, place and (place.name, place.region, place.country)


with gzip.open(sys.argv[1], "rt", encoding="utf-8") as lines:
    rows = Counter(row for line in lines for row in judged(json.loads(line)))
for row, count in sorted(rows.items(), key=str) if "--show" in sys.argv else ():
    print(count, *row, sep=" | ")
totals = Counter(row[0] for row in rows.elements())
print(dict(totals))
print(f"precision {totals['right'] / (totals['right'] + totals['wrong']):.1%}")
print(f"recall {totals['right'] / (totals['right'] + totals['wrong'] + totals['missed']):.1%}")

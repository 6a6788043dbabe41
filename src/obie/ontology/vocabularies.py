"""The public vocabularies whose terms mean something to the extractor."""

from __future__ import annotations

import re

PREFIXES = {
    "schema": "https://schema.org/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "dbo": "http://dbpedia.org/ontology/",
    "obie": "urn:obie:",
}
EVENT = PREFIXES["schema"] + "Event"
_KINDS = {
    "Event": "event",
    "Person": "person",
    "Organization": "organisation",
    "Organisation": "organisation",
    "Place": "place",
    "Location": "place",
}
KIND_NAMES = tuple(_KINDS)
DATATYPES = ("text", "date", "time", "duration", "integer", "number", "money", "percentage", "boolean", "url")


def local_name(iri: str) -> str:
    return re.split(r"[#/:]", iri.rstrip("#/"))[-1]


def is_public(iri: str) -> bool:
    # schema.org is written with both schemes.
    return iri.replace("http://schema.org/", PREFIXES["schema"]).startswith(tuple(PREFIXES.values()))


def kind_of(iri: str) -> str | None:
    """Whether a class is an event, person, organisation or place by its name alone, in any vocabulary."""
    return _KINDS.get(local_name(iri))


def spelled_out(name: str) -> str:
    """The label of a term that has none: "VehicleBomb" gives "vehicle bomb", and "HTTPServer" "HTTP server"."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|_", " ", local_name(name)).split()
    return " ".join(word.lower() if word.istitle() else word for word in words)

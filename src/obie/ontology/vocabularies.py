"""The public vocabularies whose terms mean something to the extractor."""

from __future__ import annotations

import re

PREFIXES = {
    "schema": "https://schema.org/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "dbo": "http://dbpedia.org/ontology/",
    "obie": "urn:obie:",
}
CORE = PREFIXES["obie"] + "core:"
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
NAMED_KINDS = ("person", "organisation", "place", "facility", "product")
_VALUES = {
    "Money": "money",
    "MonetaryAmount": "money",
    "Percentage": "percentage",
    "Measure": "measure",
    "Count": "count",
    "PostalAddress": "postal",
    "PhoneNumber": "phone",
    "EmailAddress": "email",
    "URL": "url",
    "IPAddress": "ip",
}
VALUE_KINDS = frozenset(_VALUES.values())
AMOUNT_KINDS = ("count", "measure", "money", "percentage")
# Names that are too common to mean anything by themselves, and so count only in a public vocabulary.
_PUBLIC_KINDS = {
    **{name: (kind,) for name, kind in _VALUES.items()},
    **dict.fromkeys(("Corporation", "Company"), ("organisation", "company")),
    **dict.fromkeys(("AdministrativeArea", "State", "Region"), ("place", "region")),
    **dict.fromkeys(("City", "Town", "Settlement"), ("place", "town")),
    **dict.fromkeys(("Facility", "CivicStructure", "ArchitecturalStructure", "Building"), ("place", "facility")),
    "Country": ("place", "country"),
    "PopulatedPlace": ("place",),
    "Product": ("product",),
    "Named": ("named",),
}
GENERAL_RELATIONS = {
    "affiliatedWith": ("affiliatedWith", "affiliation", "worksFor", "employer", "memberOf"),
    "position": ("position", "jobTitle"),
    "age": ("age",),
    "birthDate": ("birthDate",),
    "birthPlace": ("birthPlace",),
    "livesIn": ("livesIn", "homeLocation", "residence"),
    "locatedIn": ("locatedIn", "containedInPlace", "location", "based_near"),
    "spouse": ("spouse",),
    "parent": ("parent",),
    "sibling": ("sibling",),
    "relative": ("relative", "relatedTo"),
    "parentOrganization": ("parentOrganization", "parentCompany"),
    "alias": ("alias", "alternateName", "nick"),
    "descriptor": ("descriptor",),
    "said": ("said",),
}
"""The relations that are read with no teaching, each with its names in the core ontology and in public ones."""
DATATYPES = ("text", "date", "time", "duration", "integer", "number", "money", "percentage", "boolean", "url")


def local_name(iri: str) -> str:
    return re.split(r"[#/:]", iri.rstrip("#/"))[-1]


def is_public(iri: str) -> bool:
    # schema.org is written with both schemes.
    return iri.replace("http://schema.org/", PREFIXES["schema"]).startswith(tuple(PREFIXES.values()))


def kind_of(iri: str) -> str | None:
    """Whether a class is an event, person, organisation or place by its name alone, in any vocabulary."""
    return _KINDS.get(local_name(iri))


def kinds_of(iri: str) -> tuple[str, ...]:
    """All that the general reading can tell of a class."""
    if iri == PREFIXES["obie"] + "Action":
        return "event", "action"
    is_shared = is_public(iri) and not iri.startswith(CORE)
    return *filter(None, [kind_of(iri)]), *(_PUBLIC_KINDS.get(local_name(iri), ()) if is_shared else ())


def names_a_doer(label: str) -> bool:
    """An "attacker" or a "claimant" is who acts; a "victim" or a "payee" is not."""
    return any(word == "agent" or word.endswith(("er", "or", "ant")) for word in label.lower().split())


def spelled_out(name: str) -> str:
    """The label of a term that has none: "VehicleBomb" gives "vehicle bomb", and "HTTPServer" "HTTP server"."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|_", " ", local_name(name)).split()
    return " ".join(word.lower() if word.istitle() else word for word in words)

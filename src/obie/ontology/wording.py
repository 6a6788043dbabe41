"""What a graph calls its terms, in English or in no stated language."""

from __future__ import annotations

from urllib.parse import unquote

from obie.ontology.graph import LABEL, OBO, OBO_IN_OWL, OWL, RDFS, SCHEMA, SKOS, SKOS_XL, Graph, Text
from obie.ontology.vocabularies import PREFIXES, local_name, spelled_out

_LABELS = (LABEL, SKOS + "prefLabel", SKOS_XL + "prefLabel")
_NAMES = (SCHEMA + "name", PREFIXES["foaf"] + "name")
# A broad synonym also names things that are not of the class.
_SYNONYMS = (
    *(namespace + word for namespace in (SKOS, SKOS_XL) for word in ("altLabel", "hiddenLabel")),
    *(f"{OBO_IN_OWL}has{scope}Synonym" for scope in ("", "Exact", "Narrow", "Related")),
    OBO + "IAO_0000118",
    SCHEMA + "alternateName",
)
_DEFINITIONS = (SKOS + "definition", OBO + "IAO_0000115", RDFS + "comment", SKOS + "scopeNote")


def wording(graph: Graph, term: str, name: str) -> tuple[str, tuple[str, ...], str]:
    """A class's or property's label, synonyms and definition."""
    plain = spelled_out(unquote(name)) or name
    label, *others = texts(graph, term, *_LABELS) or [plain]
    definition = next(iter(texts(graph, term, *_DEFINITIONS)), "")
    if texts(graph, term, OWL + "deprecated") in (["true"], ["1"]):
        # It stays, for what was taught about it. Its words now belong to the term that replaced it.
        return label if label.lower().startswith("obsolete") else f"obsolete {label}", (), definition
    if label == local_name(term) and " " in plain:  # schema.org's label "FoodEstablishment" is in no text.
        others.append(plain)
    return label, tuple(sorted({*others, *texts(graph, term, *_SYNONYMS)} - {label})), definition


def member_names(graph: Graph, member: str) -> list[str]:
    """An individual with no label is named by its IRI, with its capitals: New_York and NewYork are "New York"."""
    names = texts(graph, member, *_LABELS, *_NAMES)
    if not names and (words := spelled_out(written := unquote(local_name(member))).split()):
        names = [" ".join(word[0].upper() + word[1:] for word in words) if written[0].isupper() else " ".join(words)]
        names = [" ".join(written.replace("_", " ").split())] if "_" in written or " " in written else names
    return [*names, *texts(graph, member, *_SYNONYMS)]


def texts(graph: Graph, term: str, *predicates: str) -> list[str]:
    """By predicate, and then in order of spelling, so that the order of a file changes nothing."""
    found = []
    for predicate in filter(graph.links.__contains__, predicates):
        values = graph.values(term, predicate)
        if predicate.startswith(SKOS_XL):
            values = [form for label in values for form in graph.values(label, SKOS_XL + "literalForm")]
        for text, language in sorted({value for value in values if isinstance(value, Text)}):
            if (language or "en").lower().partition("-")[0] != "en":
                graph.skipped["wording in other languages"].append(term)
            elif text.strip():
                found.append(" ".join(text.split()))
    return found

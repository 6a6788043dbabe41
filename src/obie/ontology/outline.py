"""The YAML form as plain data: read from its text or made from any ontology, and written as text again."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

import yaml

from obie.located import Located
from obie.ontology.graph import NAMESPACE, namespace_of
from obie.ontology.hierarchy import cycles
from obie.ontology.model import Class, Ontology, Property, Scope
from obie.ontology.sketch import DOMAIN_KEYS, EVENT_KEYS, RELATION_KEYS, TOP_KEYS, TRAITS, iri_in, term_fields
from obie.ontology.vocabularies import EVENT, PREFIXES, is_public, kinds_of, spelled_out

Outline = dict[str, Any]
"""The file's top-level keys. Under "classes", "events" and "relations" are the fields of each term, by its name."""
OWNED = ("attributes", "roles")
_TEXTS = ("label", "definition", "iri", "inverse", "datatype")
_LONGEST_LINE = 100
_TAG = "tag:yaml.org,2002:"


class Brief(dict[str, Any]):
    """A mapping that is written on one line where it fits."""


class ClassFields(Brief):
    """Only those that are given. A field that may be a list is always one."""

    short_for = "is_a"


class PropertyFields(Brief):
    short_for = "range"


def outline_in(root: Located) -> Outline:
    top = root.fields(TOP_KEYS)
    outline: Outline = {key: top[key].text() for key in ("name", "namespace")}
    outline |= {part: _terms_in(top[part], ClassFields) for part in ("classes", "events")}
    outline["relations"] = _terms_in(top["relations"], PropertyFields)
    outline["domains"] = {name.text(): _domain_in(entry) for name, entry in top["domains"].entries()}
    return _given(outline)


def _domain_in(entry: Located) -> dict[str, list[str]]:
    fields = term_fields(entry, DOMAIN_KEYS, short_for="classes")
    return _given({key: [text for text, _ in value.texts()] for key, value in fields.items()})


def domain_fields(scopes: Iterable[Scope]) -> dict[str, dict[str, list[str]]]:
    keys = "topic", "classes", "relations"
    return {scope.name: _given({key: list(getattr(scope, key)) for key in keys}) for scope in scopes}


def _terms_in(section: Located, kind: type[ClassFields | PropertyFields]) -> dict[str, Any]:
    def plain(key: str, value: Located) -> object:
        if key in OWNED:
            return Brief(_terms_in(value, PropertyFields))
        if key in ("members", "narrows"):
            return {name.text(): plain("range", item) for name, item in value.entries()}
        return value.flag() if key in TRAITS else value.text() if key in _TEXTS else [text for text, _ in value.texts()]

    keys = EVENT_KEYS if kind is ClassFields else RELATION_KEYS
    terms = {}
    for name, entry in section.entries():
        fields = term_fields(entry, keys, short_for=kind.short_for)
        places = {key: value.node.start_mark.index for key, value in fields.items() if value.node}
        terms[name.text()] = kind(
            _given({key: plain(key, fields[key]) for key in sorted(places, key=places.__getitem__)})
        )
    return terms


def outline_of(ontology: Ontology, namespace: str = "") -> Outline:
    """All of it, but for the last link of any cycle, which the YAML form does not allow."""
    terms: list[Class | Property] = [*ontology.classes.values(), *ontology.properties.values()]
    namespaces = Counter(namespace_of(term.iri) for term in terms if not is_public(term.iri))
    usual = (iri for iri, _ in namespaces.most_common() if iri.endswith(("#", "/", ":")))
    namespace = namespace or next(usual, NAMESPACE)
    closing = {(cycle[-2], cycle[-1]) for cycle in cycles(ontology.classes)}

    def wording(term: Class | Property) -> dict[str, Any]:
        return {
            "label": term.label != spelled_out(term.name) and term.label,
            "synonyms": list(term.synonyms),
            "definition": term.definition,
            "iri": term.iri != iri_in(namespace, term.name) and term.iri,
            "formerly": list(term.formerly),
        }

    outline: Outline = {"namespace": namespace != NAMESPACE and namespace, "classes": {}, "events": {}, "relations": {}}
    for name, term in ontology.classes.items():
        members = defaultdict(list)
        for text, iri in term.members:
            members[iri].append(text)
        parents = [parent for parent in term.parents if (name, parent) not in closing]
        fields = {
            "is_a": parents + [public_name(iri, ontology) for iri in term.public_parents if iri != EVENT],
            **wording(term),
            "examples": sorted(set(term.examples).difference(*members.values())),
            "members": dict(members),
            "part_of": list(term.part_of),
            "disjoint_with": list(term.disjoint_with),
            "narrows": {link: list(range_) for link, range_ in term.narrowed},
        }
        if name in (*TOP_KEYS, *EVENT_KEYS):  # Its IRI tells it from a key that is wrongly indented.
            fields["iri"] = term.iri
        outline["events" if EVENT in term.public_parents else "classes"][name] = ClassFields(_given(fields))
    for name, link in ontology.properties.items():
        fields = {"domain": list(link.domain), **range_fields(link, ontology), "is_a": list(link.parents)}
        fields |= {**wording(link), "inverse": link.inverse, **{trait: getattr(link, trait) for trait in TRAITS}}
        outline["relations"][name] = PropertyFields(_given(fields))
    return _given(outline | {"domains": domain_fields(ontology.domains.values())})


def sketch_text(ontology: Ontology, source: str) -> str:
    cut = (f"# Left out to end a cycle: {cycle[-2]!r} is a {cycle[-1]!r}.\n" for cycle in cycles(ontology.classes))
    return f"# Read from {source!r}.\n{''.join(cut)}\n{written(outline_of(ontology))}"


def range_fields(link: Property, ontology: Ontology, subject: str | None = None) -> dict[str, Any]:
    if link.datatype in ontology.classes:
        return {"datatype": link.datatype}
    return _given({"range": list(ontology.values_of(link.name, subject))})


def public_name(iri: str, ontology: Ontology) -> str:
    """How `is_a` names a class from outside. The short form is kept for those whose spelling needs no check."""
    short = (f"{prefix}:{iri.removeprefix(start)}" for prefix, start in PREFIXES.items() if iri.startswith(start))
    return next((name for name in short if kinds_of(iri) and name not in ontology.classes), f"<{iri}>")


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value}


def written(data: dict[str, Any]) -> str:
    """As a person would type it: a term on one line where it fits, and a list of one with no brackets."""
    dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
    return str(yaml.serialize(_node(data), Dumper=dumper, allow_unicode=True, width=1 << 30))


def _fits(fields: Brief) -> bool:
    return len(repr(fields).replace("'", "").replace("{range: ", "")) < _LONGEST_LINE


def _node(value: Any) -> yaml.Node:
    is_term = isinstance(value, (ClassFields, PropertyFields))
    if is_term and list(value) == [value.short_for]:
        return _node(value[value.short_for])
    if isinstance(value, dict):
        pairs = [(_node(key), _node(item)) for key, item in value.items()]
        return yaml.MappingNode(_TAG + "map", pairs, flow_style=isinstance(value, Brief) and _fits(value))
    if isinstance(value, list) and (len(value) != 1 or "," in value[0]):
        return yaml.SequenceNode(_TAG + "seq", list(map(_node, value)), flow_style=True)
    if value is True:
        return yaml.ScalarNode(_TAG + "bool", "true")
    return yaml.ScalarNode(_TAG + "str", value[0] if isinstance(value, list) else value)

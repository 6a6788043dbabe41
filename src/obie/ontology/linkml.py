"""LinkML schemas: classes, slots and attributes, and the enumerations that slots range over."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from urllib.parse import quote

from obie.located import Located
from obie.ontology.graph import EXAMPLE, LABEL, NAMESPACE, OWL, RDF, RDFS, SKOS, SUBCLASS, TYPE, XSD, Graph, Text
from obie.ontology.rdf import valid_iri
from obie.ontology.vocabularies import PREFIXES

_TYPES = {
    **{name: name for name in ("string", "integer", "boolean", "float", "double", "decimal", "time", "date")},
    **dict.fromkeys(("datetime", "date_or_datetime"), "dateTime"),
    **dict.fromkeys(("uri", "uriorcurie"), "anyURI"),
    **dict.fromkeys(("curie", "ncname", "objectidentifier", "nodeidentifier", "jsonpointer", "jsonpath"), "string"),
}
_WORDING = {"title": LABEL, "description": SKOS + "definition"}
_LINKS = {
    "classes": {"is_a": SUBCLASS, "mixins": SUBCLASS, "disjoint_with": OWL + "disjointWith"},
    "slots": {"is_a": RDFS + "subPropertyOf", "inverse": OWL + "inverseOf"},
}
Fields = dict[str, Located]


def load_linkml(root: Located, follow: Callable[[str, str], Located | None]) -> Graph:
    """`follow` gives the schema that a file imports, the first time that it is asked for."""
    roots = [root]
    for schema in roots:  # It grows as imports are found. Names are shared by all of them.
        imports = _mapping(schema).get("imports")
        names = [name for name, _ in imports.texts() if not name.startswith("linkml:")] if imports else []
        roots += filter(None, (follow(name, schema.file) for name in names))
    graph = _Schemas(list(map(_mapping, roots))).graph
    for schema in roots:
        schema.raise_faults()
    return graph


class _Schemas:
    def __init__(self, schemas: list[Fields]) -> None:
        self.graph, self.namespace = Graph(), _namespace(schemas[0])
        self.prefixes = PREFIXES | {prefix: iri for schema in schemas for prefix, iri in _prefixes(schema).items()}
        self.defined: dict[str, dict[str, Fields]] = {part: {} for part in ("classes", "slots", "enums", "types")}
        self.namespaces: dict[tuple[str, str], str] = {}
        for schema in reversed(schemas):
            namespace = _namespace(schema)
            for part, terms in self.defined.items():
                for name, fields in _entries(schema, part):
                    terms[name], self.namespaces[part, name] = fields, namespace
        self.default_range = _text(schemas[0], "default_range") or "string"
        self.used_enums: set[str] = set()
        for name, fields in self.defined["slots"].items():
            self.add_slot(name, fields, None)
        for name, fields in self.defined["classes"].items():
            self.add_class(name, fields)
        for name, fields in self.defined["enums"].items():
            self.add_enum(name, fields)

    def iri(self, part: str, name: str) -> str:
        """LinkML's own rule: "named thing" is the class NamedThing, and "part of" the slot part_of."""
        words = name.split()
        joined = "_".join(words) if part == "slots" else "".join(word[0].upper() + word[1:] for word in words)
        return self.namespaces.get((part, name), self.namespace) + quote(joined if len(words) > 1 else name, safe="")

    def describe(self, term: str, part: str, fields: Fields, read_elsewhere: tuple[str, ...]) -> None:
        for key, value in fields.items():
            if key in _WORDING:
                self.graph.add_texts(term, _WORDING[key], [value.text()])
            elif key == "aliases":
                self.graph.add_texts(term, SKOS + "altLabel", (item.text() for item in value.items()))
            elif key in _LINKS.get(part, ()):
                for name, _ in value.texts():
                    self.graph.add(term, _LINKS[part][key], self.iri(part, name))
            elif key not in ("name", *read_elsewhere):
                self.graph.skipped[key].append(term)

    def add_class(self, name: str, fields: Fields) -> None:
        term = self.iri("classes", name)
        self.graph.add(term, TYPE, OWL + "Class")
        self.describe(term, "classes", fields, ("attributes", "slots", "slot_usage", "class_uri", "examples"))
        prefix, _, local = _text(fields, "class_uri").partition(":")
        if local:
            self.graph.add(term, OWL + "equivalentClass", valid_iri(self.prefixes.get(prefix, f"{prefix}:") + local))
        for example in fields["examples"].items() if "examples" in fields else ():
            text = _text(_mapping(example), "value") if example.is_mapping else example.text()
            self.graph.add_texts(term, EXAMPLE, [text])
        for slot, _ in _entries(fields, "slots"):
            self.graph.add(self.iri("slots", slot), RDFS + "domain", term)
        for slot, details in _entries(fields, "attributes"):
            self.add_slot(slot, details, term)
            self.narrow(term, slot, details)
        for slot, details in _entries(fields, "slot_usage"):
            self.narrow(term, slot, details)

    def add_slot(self, name: str, fields: Fields, owner: str | None) -> None:
        term, graph = self.iri("slots", name), self.graph
        graph.add(term, TYPE, RDF + "Property")
        self.describe(term, "slots", fields, ("domain", "range", "any_of", "symmetric", "transitive"))
        if domain := owner or (_text(fields, "domain") and self.iri("classes", _text(fields, "domain"))):
            graph.add(term, RDFS + "domain", domain)
        lineage = self.lineage("slots", fields, "is_a")
        for range_ in next(filter(None, map(self.ranges, lineage)), None) or [self.range_named(self.default_range)]:
            graph.add(term, RDFS + "range", range_)
        for trait in ("symmetric", "transitive"):
            if trait in fields and fields[trait].flag():
                graph.add(term, TYPE, f"{OWL}{trait.title()}Property")

    def add_enum(self, name: str, fields: Fields) -> None:
        term = self.iri("enums", name)
        if name not in self.used_enums:
            self.graph.skipped["an enumeration that no slot uses"].append(term)
            return
        self.graph.add(term, TYPE, OWL + "Class")
        self.describe(term, "enums", fields, ("permissible_values",))
        for value, details in _entries(fields, "permissible_values"):
            member = f"{term}/{quote(value, safe='')}"
            self.graph.add(member, TYPE, term)
            self.graph.add(member, LABEL, Text(value.replace("_", " ").lower() if "_" in value else value))
            self.describe(member, "values", details, ())

    def narrow(self, term: str, slot: str, fields: Fields) -> None:
        if ranges := self.ranges(fields):
            union = self.graph.described({OWL + "unionOf": self.graph.collection(ranges)})
            self.graph.add(term, SUBCLASS, self.graph.restriction(self.iri("slots", slot), "allValuesFrom", union))

    def ranges(self, fields: Fields) -> list[str]:
        options = list(map(_mapping, fields["any_of"].items())) if "any_of" in fields else [fields]
        return [self.range_named(name) for option in options if (name := _text(option, "range"))]

    def range_named(self, name: str) -> str:
        if name in self.defined["enums"]:
            self.used_enums.add(name)
            return self.iri("enums", name)
        if name in self.defined["classes"] or not (name in _TYPES or name in self.defined["types"]):
            is_anything = _text(self.defined["classes"].get(name, {}), "class_uri") == "linkml:Any"
            return OWL + "Thing" if is_anything else self.iri("classes", name)
        bases = (
            _text(fields, "typeof") for fields in self.lineage("types", self.defined["types"].get(name, {}), "typeof")
        )
        return XSD + next((_TYPES[base] for base in (name, *bases) if base in _TYPES), "string")

    def lineage(self, part: str, fields: Fields, key: str) -> Iterator[Fields]:
        seen = set()
        yield fields
        while (name := _text(fields, key)) in self.defined[part] and name not in seen:
            seen.add(name)
            yield (fields := self.defined[part][name])


def _mapping(value: Located) -> Fields:
    return {key.text(): item for key, item in value.entries() if not item.is_empty}


def _entries(fields: Fields, key: str) -> Iterator[tuple[str, Fields]]:
    for name, value in fields[key].entries() if key in fields else ():
        yield name.text(), _mapping(value) if value.is_mapping else {}


def _text(fields: Fields, key: str) -> str:
    return fields[key].text() if key in fields else ""


def _prefixes(schema: Fields) -> dict[str, str]:
    given = _mapping(schema["prefixes"]) if "prefixes" in schema else {}
    return {
        key: _text(_mapping(iri), "prefix_reference") if iri.is_mapping else iri.text() for key, iri in given.items()
    }


def _namespace(schema: Fields) -> str:
    iri = _prefixes(schema).get(_text(schema, "default_prefix")) or _text(schema, "id") or NAMESPACE
    return valid_iri(iri if iri.endswith(("#", "/", ":")) else f"{iri}/")

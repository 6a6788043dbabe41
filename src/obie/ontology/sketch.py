"""The short YAML form of an ontology."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import replace
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter
from urllib.parse import quote

from obie.faults import did_you_mean
from obie.located import Located, read_yaml
from obie.ontology.model import Class, Ontology, Property
from obie.ontology.vocabularies import DATATYPES, EVENT, KIND_NAMES, PREFIXES, kind_of, local_name, spelled_out

_NAMESPACE = "urn:ontology:"
_WORDING = ("label", "synonyms", "definition")
_CLASS_KEYS = (*_WORDING, "is_a", "examples", "part_of", "disjoint_with", "attributes")
_TRAITS = ("functional", "symmetric", "transitive")
_PROPERTY_KEYS = (*_WORDING, "is_a", "range", "inverse", *_TRAITS)
_DATATYPE_SPELLINGS = {"string": "text", "int": "integer", "float": "number", "decimal": "number"}


def read_sketch(text: str, file: str) -> Ontology:
    root = read_yaml(text, file)
    sketch = _Sketch(root.fields(("name", "namespace", "classes", "events", "relations")))
    root.raise_faults()
    return Ontology(sketch.classes.values(), sketch.properties.values())


class _Sketch:
    def __init__(self, top: dict[str, Located]) -> None:
        self.namespace = top["namespace"].text() or _NAMESPACE
        if not re.fullmatch(r"[A-Za-z][\w+.-]*:[^\s<>\"{}|\\^`]*", self.namespace):
            top["namespace"].fault("A namespace is the start of an IRI, such as https://example.org/news#.")
        self.namespace += "" if self.namespace.endswith(("#", "/", ":")) else "#"
        self.classes: dict[str, Class] = {}
        self.properties: dict[str, Property] = {}
        self.ranges: dict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
        self.property_links: list[tuple[str, Located]] = []
        entries = [
            (key, value, part == "events") for part in ("classes", "events") for key, value in top[part].entries()
        ]
        self.places = {key.text(): key for key, _, _ in entries}
        self.by_lower_case = {name.lower(): name for name in sorted(self.places)}
        for key, value, is_event in entries:
            self.add_class(key, value, is_event)
        for key, value in top["relations"].entries():
            self.add_property(key, value, None)
        self.add_inverses()
        self.narrow_ranges()
        self.check_links()

    def add_class(self, key: Located, value: Located, is_event: bool) -> None:
        name = key.text()
        if name in ("events", "relations", *_CLASS_KEYS, "roles"):
            key.fault(f'"{name}" stands where a class should. Check how far it is indented.')
            value = replace(value, node=None)
        if name in self.classes:
            key.fault(f"{name} is both a class and an event. Keep it in one of the two.")
        fields = _fields(value, (*_CLASS_KEYS, "roles") if is_event else _CLASS_KEYS, short_for="is_a")
        parents = fields["is_a"].texts()
        public = [iri for parent, _ in parents if (iri := _public_iri(parent))]
        for iri in public:
            if not kind_of(iri) and (meant := get_close_matches(local_name(iri), KIND_NAMES, cutoff=0.8)):
                fields["is_a"].fault(f'"{local_name(iri)}" looks like a slip for "{meant[0]}".')
        self.classes[name] = Class(
            name,
            self.namespace + quote(name, safe=""),
            label=fields["label"].text() or spelled_out(name),
            parents=self.known([(parent, where) for parent, where in parents if not _public_iri(parent)]),
            synonyms=_sorted_texts(fields["synonyms"]),
            definition=fields["definition"].text(),
            examples=_sorted_texts(fields["examples"]),
            part_of=self.known(fields["part_of"].texts()),
            disjoint_with=self.known(fields["disjoint_with"].texts()),
            public_parents=tuple(sorted({*public, *[EVENT] * is_event})),
        )
        for part in fields.keys() & {"attributes", "roles"}:
            for property_key, property_value in fields[part].entries():
                self.add_property(property_key, property_value, name)

    def add_property(self, key: Located, value: Located, owner: str | None) -> None:
        """A role or attribute that several classes list is one property, whose range each of them narrows."""
        name = key.text()
        fields = _fields(value, _PROPERTY_KEYS if owner else ("domain", *_PROPERTY_KEYS), short_for="range")
        domain = (owner,) if owner else self.known(fields["domain"].texts())
        named = [(_DATATYPE_SPELLINGS.get(text, text), where) for text, where in fields["range"].texts()]
        datatypes = [text.lower() for text, _ in named if text.lower() in DATATYPES and text not in self.places]
        classes = [(text, where) for text, where in named if text in self.places or text.lower() not in DATATYPES]
        range_ = self.known(classes, also=DATATYPES)
        old = self.properties.get(name) or Property(name, self.namespace + quote(name, safe=""), spelled_out(name))
        if len({*datatypes, old.datatype, bool(range_ or old.range) or None} - {None}) > 1:
            key.fault(f"{name} must have one datatype, or only classes, as its range wherever it is listed.")
        self.ranges[name].update(dict.fromkeys(domain, range_))
        self.property_links += fields["is_a"].texts()
        self.properties[name] = replace(
            old,
            label=fields["label"].text() or old.label,
            domain=tuple(sorted({*old.domain, *domain})),
            range=tuple(sorted({*old.range, *range_})),
            datatype=datatypes[0] if datatypes else old.datatype,
            parents=_sorted_texts(fields["is_a"]) or old.parents,
            synonyms=tuple(sorted({*old.synonyms, *_sorted_texts(fields["synonyms"])})),
            definition=fields["definition"].text() or old.definition,
            inverse=fields["inverse"].text() or old.inverse,
            functional=fields["functional"].flag() or old.functional,
            symmetric=fields["symmetric"].flag() or old.symmetric,
            transitive=fields["transitive"].flag() or old.transitive,
        )

    def add_inverses(self) -> None:
        for term in list(self.properties.values()):
            if name := term.inverse:
                implied = Property(
                    name, self.namespace + quote(name, safe=""), spelled_out(name), term.range, term.domain
                )
                self.properties[name] = replace(self.properties.get(name, implied), inverse=term.name)

    def narrow_ranges(self) -> None:
        for name, by_owner in sorted(self.ranges.items()):
            for owner, range_ in by_owner.items():
                if range_ and range_ != self.properties[name].range:
                    term = self.classes[owner]
                    self.classes[owner] = replace(term, narrowed=(*term.narrowed, (name, range_)))

    def check_links(self) -> None:
        for name, where in self.property_links:
            if name not in self.properties:
                where.fault(f'There is no property "{name}".{did_you_mean(name, self.properties)}')
        try:
            TopologicalSorter({name: term.parents for name, term in self.classes.items()}).prepare()
        except CycleError as error:
            cycle = error.args[1][::-1]
            self.places[cycle[0]].fault(f"{cycle[0]} is its own ancestor: {' is a '.join(cycle)}. Remove one is_a.")

    def known(self, names: list[tuple[str, Located]], also: tuple[str, ...] = ()) -> tuple[str, ...]:
        found = set()
        for written, where in names:
            name = written if written in self.places else self.by_lower_case.get(written.lower())
            if name:
                found.add(name)
            else:
                fix = did_you_mean(written, [*self.places, *also]) or " Declare it under classes."
                where.fault(f'There is no class "{written}".{fix}')
        return tuple(sorted(found))


def _fields(value: Located, keys: tuple[str, ...], *, short_for: str) -> dict[str, Located]:
    """`Factory: Facility` is short for `Factory: {is_a: Facility}`."""
    if value.is_mapping or any(item.is_mapping for item in value.items()):
        return value.fields(keys)
    return {**replace(value, node=None).fields(keys), short_for: value}


def _sorted_texts(value: Located) -> tuple[str, ...]:
    return tuple(sorted({text for text, _ in value.texts()}))


def _public_iri(name: str) -> str | None:
    prefix, colon, local = name.partition(":")
    return PREFIXES[prefix] + local if colon and prefix in PREFIXES else None

"""The short YAML form of an ontology."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import replace
from difflib import get_close_matches
from urllib.parse import quote

from obie.faults import did_you_mean
from obie.located import Located, read_yaml
from obie.ontology.graph import NAMESPACE
from obie.ontology.hierarchy import cycles, described
from obie.ontology.model import Class, Ontology, Property, Scope
from obie.ontology.slips import Suggester
from obie.ontology.vocabularies import DATATYPES, EVENT, KIND_NAMES, PREFIXES, kind_of, local_name, spelled_out

TOP_KEYS = ("name", "namespace", "classes", "events", "relations", "domains")
DOMAIN_KEYS = ("topic", "classes", "events", "relations")
TRAITS = ("functional", "symmetric", "transitive")
_FIRST_KEYS = ("is_a", "label", "synonyms", "definition")
_CLASS_KEYS = (*_FIRST_KEYS, "examples", "part_of", "disjoint_with", "attributes")
_RARE_CLASS_KEYS = ("members", "narrows", "iri", "formerly")
EVENT_KEYS = (*_CLASS_KEYS, *_RARE_CLASS_KEYS, "roles")
RELATION_KEYS = (*_FIRST_KEYS, "range", "datatype", "inverse", *TRAITS, "iri", "formerly", "domain")
_NOT_IN_IRI = r"\x00-\x20<>\"{}|\\^`"
_IRI = re.compile(rf"[A-Za-z][\w+.-]*:[^{_NOT_IN_IRI}]*")
_DATATYPE_SPELLINGS = {"string": "text", "int": "integer", "float": "number", "decimal": "number"}


def read_sketch(text: str, file: str) -> Ontology:
    root = read_yaml(text, file)
    ontology = sketched(root)
    root.raise_faults()
    return ontology


def sketched(root: Located) -> Ontology:
    """As much as can be read. The faults are left in `root`."""
    sketch = _Sketch(root.fields(TOP_KEYS))
    return Ontology(sketch.classes.values(), sketch.properties.values(), sketch.domains)


class _Sketch:
    def __init__(self, top: dict[str, Located]) -> None:
        self.namespace = top["namespace"].text() or NAMESPACE
        if not _IRI.fullmatch(self.namespace):
            top["namespace"].fault("A namespace is the start of an IRI, such as https://example.org/news#.")
        self.classes: dict[str, Class] = {}
        self.properties: dict[str, Property] = {}
        self.ranges: dict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
        self.property_links: list[tuple[str, Located]] = []
        entries = [
            (key, value, part == "events") for part in ("classes", "events") for key, value in top[part].entries()
        ]
        self.places = {key.text(): key for key, _, _ in entries}
        self.by_lower_case = {name.lower(): name for name in sorted(self.places)}
        self.suggest_class, self.suggest_range = Suggester(self.places), Suggester([*self.places, *DATATYPES])
        for key, value, is_event in entries:
            self.add_class(key, value, is_event)
        for key, value in top["relations"].entries():
            self.add_property(key, value, None)
        self.add_inverses()
        self.narrow_ranges()
        self.suggest_property = Suggester(self.properties)
        self.check_links()
        self.domains = [self.scope(key, value) for key, value in top["domains"].entries()]

    def add_class(self, key: Located, value: Located, is_event: bool) -> None:
        name = key.text()
        if name in ("events", "relations", *_CLASS_KEYS, "roles") and not _gives_iri(value):
            key.fault(f'"{name}" stands where a class should. Check how far it is indented.')
            value = replace(value, node=None)
        if name in self.classes:
            key.fault(f"{name} is both a class and an event. Keep it in one of the two.")
        fields = term_fields(value, EVENT_KEYS if is_event else (*_CLASS_KEYS, *_RARE_CLASS_KEYS), short_for="is_a")
        parents = fields["is_a"].texts()
        public = {parent: iri for parent, _ in parents if parent not in self.places and (iri := public_iri(parent))}
        for iri in (iri for parent, iri in public.items() if not parent.startswith("<")):
            if not kind_of(iri) and (meant := get_close_matches(local_name(iri), KIND_NAMES, cutoff=0.8)):
                fields["is_a"].fault(f'"{local_name(iri)}" looks like a slip for "{meant[0]}".')
        members = {(text, _iri(iri)) for iri, names in fields["members"].entries() for text, _ in names.texts()}
        for link, range_ in fields["narrows"].entries():
            self.property_links.append((link.text(), link))
            self.ranges[link.text()][name] = self.known(range_.texts())
        self.classes[name] = Class(
            name,
            _iri(fields["iri"]) or iri_in(self.namespace, name),
            label=fields["label"].text() or spelled_out(name),
            parents=self.known([(parent, where) for parent, where in parents if parent not in public]),
            synonyms=_sorted_texts(fields["synonyms"]),
            definition=fields["definition"].text(),
            examples=tuple(sorted({*_sorted_texts(fields["examples"]), *dict(members)})),
            part_of=self.known(fields["part_of"].texts()),
            disjoint_with=self.known(fields["disjoint_with"].texts()),
            public_parents=tuple(sorted({*public.values(), *[EVENT] * is_event})),
            members=tuple(sorted(members)),
            formerly=_sorted_texts(fields["formerly"]),
        )
        for part in fields.keys() & {"attributes", "roles"}:
            for property_key, property_value in fields[part].entries():
                self.add_property(property_key, property_value, name)

    def add_property(self, key: Located, value: Located, owner: str | None) -> None:
        """A role or attribute that several classes list is one property, whose range each of them narrows."""
        name = key.text()
        fields = term_fields(value, RELATION_KEYS[:-1] if owner else RELATION_KEYS, short_for="range")
        domain = (owner,) if owner else self.known(fields["domain"].texts())
        ranges = fields["range"].texts()
        classes = [(text, where) for text, where in ranges if text in self.places or not datatype_named(text)]
        datatypes = [datatype_named(text) for text, _ in ranges if text not in self.places and datatype_named(text)]
        if stated := fields["datatype"].text():  # for an ontology with a class of the datatype's name
            datatypes.append(datatype_named(stated))
            if not datatypes[-1]:
                fields["datatype"].fault(f'There is no datatype "{stated}".{did_you_mean(stated, DATATYPES)}')
        range_ = self.known(classes, is_range=True)
        old = self.properties.get(name) or Property(name, iri_in(self.namespace, name), spelled_out(name))
        if len({*datatypes, old.datatype, bool(range_ or old.range) or None} - {None}) > 1:
            key.fault(f"{name} must have one datatype, or only classes, as its range wherever it is listed.")
        for subject in domain:
            self.ranges[name].setdefault(subject, range_)
        self.property_links += fields["is_a"].texts()
        self.properties[name] = replace(
            old,
            iri=_iri(fields["iri"]) or old.iri,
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
            formerly=tuple(sorted({*old.formerly, *_sorted_texts(fields["formerly"])})),
        )

    def add_inverses(self) -> None:
        for term in list(self.properties.values()):
            if name := term.inverse:
                implied = Property(name, iri_in(self.namespace, name), spelled_out(name), term.range, term.domain)
                self.properties[name] = replace(self.properties.get(name, implied), inverse=term.name)

    def narrow_ranges(self) -> None:
        for name, by_owner in sorted(self.ranges.items()):
            for owner, range_ in by_owner.items():
                if range_ and name in self.properties and range_ != self.properties[name].range:
                    term = self.classes[owner]
                    self.classes[owner] = replace(term, narrowed=(*term.narrowed, (name, range_)))

    def check_links(self) -> None:
        self.check_properties(self.property_links)
        for cycle in cycles(self.classes):
            self.places[cycle[0]].fault(f"{described(cycle)} Remove one is_a.")

    def check_properties(self, names: list[tuple[str, Located]]) -> None:
        for name, where in names:
            if name not in self.properties:
                where.fault(f'There is no property "{name}".{self.suggest_property(name)}')

    def scope(self, key: Located, value: Located) -> Scope:
        fields = term_fields(value, DOMAIN_KEYS, short_for="classes")
        relations = fields["relations"].texts()
        self.check_properties(relations)
        return Scope(
            key.text(),
            self.known([*fields["classes"].texts(), *fields["events"].texts()]),
            tuple(sorted(self.properties.keys() & dict(relations))),
            _sorted_texts(fields["topic"]),
        )

    def known(self, names: list[tuple[str, Located]], *, is_range: bool = False) -> tuple[str, ...]:
        found = set()
        for written, where in names:
            name = written if written in self.places else self.by_lower_case.get(written.lower())
            if name:
                found.add(name)
            else:
                fix = (self.suggest_range if is_range else self.suggest_class)(written) or " Declare it under classes."
                where.fault(f'There is no class "{written}".{fix}')
        return tuple(sorted(found))


def term_fields(value: Located, keys: tuple[str, ...], *, short_for: str) -> dict[str, Located]:
    """`Factory: Facility` is short for `Factory: {is_a: Facility}`."""
    if value.is_mapping or any(item.is_mapping for item in value.items()):
        return value.fields(keys)
    return {**replace(value, node=None).fields(keys), short_for: value}


def _sorted_texts(value: Located) -> tuple[str, ...]:
    return tuple(sorted({text for text, _ in value.texts()}))


def _iri(value: Located) -> str:
    if (text := value.text()) and not _IRI.fullmatch(text):
        value.fault(f'"{text}" is not an IRI, such as https://example.org/news#Fire.')
    return text


def _gives_iri(value: Located) -> bool:
    return value.is_mapping and any(key.text() == "iri" for key, _ in value.entries())


def iri_in(namespace: str, name: str) -> str:
    return namespace + ("" if namespace.endswith(("#", "/", ":")) else "#") + quote(name, safe="")


def datatype_named(text: str) -> str | None:
    return _DATATYPE_SPELLINGS.get(text) or (text.lower() if text.lower() in DATATYPES else None)


def public_iri(name: str) -> str | None:
    """The IRI of `schema:Event`, or of `<https://example.org/Event>`."""
    if name[:1] + name[-1:] == "<>" and _IRI.fullmatch(name[1:-1]):
        return name[1:-1]
    prefix, colon, local = name.partition(":")
    local = re.sub(f"[{_NOT_IN_IRI}]", lambda match: quote(match[0]), local)
    return PREFIXES[prefix] + local if colon and prefix in PREFIXES else None

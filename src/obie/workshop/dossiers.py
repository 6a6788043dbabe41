"""All that a project holds about one term: its wording, lexicon, rules, examples and negative senses."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from obie.domain.learned import MENTION, TRIGGER
from obie.domain.verdicts import Verdict
from obie.ontology import Class, Ontology, Property
from obie.store.rulebook import WrittenRule
from obie.workshop.tree import Kind, Tree

_MOST, _MOST_RULES = 50, 20  # of each list


@dataclass(frozen=True, slots=True)
class Link:
    """A role of an event, or a relation or attribute of a class."""

    name: str
    label: str
    range: tuple[str, ...]  # classes, or one datatype
    inherited_from: str | None


@dataclass(frozen=True, slots=True)
class Example:
    """Words that an answer was about, with some of their context."""

    document: str
    start: int
    before: str
    words: str
    after: str
    everywhere: bool


@dataclass(frozen=True, slots=True)
class Dossier:
    name: str
    label: str
    kind: Kind
    definition: str
    synonyms: tuple[str, ...]
    parents: tuple[str, ...]
    path: tuple[str, ...]  # from the top of the hierarchy
    domain: tuple[str, ...]  # of a property
    range: tuple[str, ...]
    links: tuple[Link, ...]
    members: tuple[str, ...]  # names that the ontology gives
    seeds: tuple[str, ...]
    rules: tuple[WrittenRule, ...]
    examples: tuple[Example, ...]  # the latest first
    negative_senses: tuple[Example, ...]  # where one of its words was said not to mean it


def dossier_of(
    term: Class | Property,
    tree: Tree,
    seeds: Iterable[tuple[str, str]],
    rules: Iterable[WrittenRule],
    verdicts: Sequence[Verdict],
) -> Dossier:
    ontology, is_class = tree.ontology, isinstance(term, Class)
    own_seeds = tuple(seed for owner, seed in seeds if owner == term.name)
    confirmed = [verdict for verdict in reversed(verdicts) if verdict.label == term.name]
    words = (term.label, *term.synonyms, *own_seeds, *(verdict.spans[0].quote for verdict in confirmed))
    known = {_stem(word) for word in words} if is_class else set()
    denials = (v for v in reversed(verdicts) if not v.label and v.task in (MENTION, TRIGGER))
    return Dossier(
        term.name,
        term.label,
        tree.node(term.name, is_property=not is_class).kind,
        term.definition,
        term.synonyms,
        term.parents,
        tuple(tree.path(term.name)) if is_class else (),
        term.domain if isinstance(term, Property) else (),
        () if is_class else ontology.values_of(term.name),
        tuple(_link(link, term.name, ontology) for link in ontology.roles(term.name).values()) if is_class else (),
        term.examples[:_MOST] if isinstance(term, Class) else (),
        own_seeds,
        tuple(rule for rule in rules if rule.names(term.name))[:_MOST_RULES],
        tuple(map(_example, confirmed[:_MOST])),
        tuple(_example(verdict) for verdict in denials if _stem(verdict.spans[0].quote) in known)[:_MOST],
    )


def _stem(words: str) -> str:
    return words.casefold().removesuffix("s")


def _link(link: Property, owner: str, ontology: Ontology) -> Link:
    source = next(name for name in ontology.lineage(owner) if name in link.domain)
    return Link(link.name, link.label, ontology.values_of(link.name, owner), None if source == owner else source)


def _example(verdict: Verdict) -> Example:
    first, last = verdict.spans[0], verdict.spans[-1]
    words = " → ".join(anchor.quote for anchor in verdict.spans)
    return Example(verdict.document, first.start, first.before, words, last.after, verdict.everywhere)

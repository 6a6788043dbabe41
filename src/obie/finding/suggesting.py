"""Turns the gaps in what is extracted into classes, events and roles that would fill them."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import zip_longest

from obie.collection.forms import label
from obie.extraction.general.roles import KIN, POSITIONS
from obie.finding.clusters import clusters, likenesses, term_vectors
from obie.finding.gaps import NAME, NOUN, VERB, Gaps, Uses
from obie.finding.values import Suggestion
from obie.language.clauses import OBJECT, SUBJECT
from obie.language.dictionary import rank_of, word_forms
from obie.ontology import Ontology
from obie.ontology.spelling import folded

PUBLIC_CLASSES = {"person": "Person", "organisation": "Organization", "place": "Place", "money": "Money"}
"""The class that would have each kind of phrase which is read with no teaching."""
_MOST_TERMS = {NOUN: 350, VERB: 200}
_MOST_SUGGESTED = {NOUN: 20, VERB: 10}
_FEWEST_TERMS, _SEEDS, _EXAMPLES = 3, 10, 4
_LEAST_SHARE = 0.02  # of an event's occurrences, for a role
_ROLE_NAMES = {SUBJECT: "agent", OBJECT: "affected", "date": "date", "money": "amount", "place": "place"}
_USUAL_PREPOSITIONS = {"date": ("on", "in", "at"), "place": ("in", "at", "near", "outside", "inside")}


def suggest(gaps: Gaps, ontology: Ontology, encoder: str) -> list[Suggestion]:
    fewest = max(2, round(gaps.documents / 100))
    roles = sorted(_roles(gaps, ontology, fewest + 1), key=lambda own: (-own.documents, own.name))
    found = [*roles, *_names(gaps, ontology, fewest + 1)]
    for word_class in (NOUN, VERB):
        found += _classes(word_class, gaps, ontology, encoder, fewest)
    return list({(own.kind == "role" and own.parent, own.name): own for own in reversed(found)}.values())[::-1]


def _suggestion(
    kind: str, name: str, parent: str | None, range_: str | None, terms: Sequence[str], uses: Sequence[Uses]
) -> Suggestion:
    examples = [example for row in zip_longest(*(own.examples for own in uses)) for example in row if example]
    documents = len(set().union(*(own.documents for own in uses)))
    id_ = f"s{label(kind, name, parent)[:6]}"
    return Suggestion(id_, kind, name, parent, range_, tuple(terms), documents, tuple(examples[:_EXAMPLES]))


def _names(gaps: Gaps, ontology: Ontology, fewest: int) -> Iterator[Suggestion]:
    """People, organisations or places, where the ontology has no class for them."""
    for kind, name in PUBLIC_CLASSES.items():
        if (uses := gaps.terms.get((NAME, kind))) and len(uses.documents) >= fewest and not ontology.tops(kind):
            terms = [term for term, _ in uses.words.most_common(_SEEDS // 2)]
            yield _suggestion("class", name, f"schema:{name}", None, terms, [uses])


def _classes(word_class: str, gaps: Gaps, ontology: Ontology, encoder: str, fewest: int) -> list[Suggestion]:
    texts = (text for own in ontology.classes.values() for text in (own.name, own.label, *own.synonyms))
    known = {folded(form) for text in texts for form in word_forms(text)} if len(ontology.classes) < 5000 else set()
    uses = {t: own for (c, t), own in gaps.terms.items() if c == word_class and len(own.documents) >= fewest}
    worth = {term: _worth(term, own, gaps) for term, own in uses.items() if folded(term) not in known}
    terms = nlargest(_MOST_TERMS[word_class], sorted(worth), key=worth.__getitem__)
    if len(terms) <= _FEWEST_TERMS:
        return []
    vectors = term_vectors(terms, "the" if word_class == NOUN else "to", encoder)
    groups = [[terms[n] for n in own] for own in clusters(likenesses(vectors, [uses[t].patterns for t in terms]))]
    groups = [own[:_SEEDS] for own in groups if len(own) >= _FEWEST_TERMS]
    found = []
    for group in nlargest(_MOST_SUGGESTED[word_class], groups, key=lambda own: sum(map(worth.__getitem__, own))):
        word = max(group[: len(group) // 2 + 1], key=lambda term: len(uses[term].documents))
        is_people = 3 * sum(term in POSITIONS or term in KIN for term in group) >= len(group) and word_class == NOUN
        parent = next(iter(ontology.tops("person")), None) if is_people else None
        kind, name = "class" if word_class == NOUN else "event", word.title().replace(" ", "")
        found.append(_suggestion(kind, name, parent, None, group, [uses[term] for term in group]))
    return found


def _worth(term: str, uses: Uses, gaps: Gaps) -> float:
    """Common here, and commoner than in English at large, where the word of rank r is one in 10 r."""
    expected = gaps.tokens / (10 * (rank_of(term.split()[0]) or 50_000))
    return math.log(1 + len(uses.documents)) * math.log(1 + len(uses.documents) / expected)


def _roles(gaps: Gaps, ontology: Ontology, fewest: int) -> Iterator[Suggestion]:
    for (top, side, sort), uses in gaps.roles.items():
        # The most specific event that has nearly all of its uses.
        below = {e: sum(n for own, n in uses.words.items() if ontology.is_a(own, e)) for e in ontology.descendants(top)}
        event = max((e for e in sorted(below) if below[e] >= 0.9 * uses.words.total()), key=ontology.depth)
        range_ = sort if sort in ontology.classes or sort == "date" else (*ontology.tops(sort), PUBLIC_CLASSES[sort])[0]
        kind = next((k for k in ("place", "money") if sort in ontology.classes and k in ontology.kinds(sort)), sort)
        common = [relation for relation, n in uses.patterns.most_common() if n >= 0.1 * uses.patterns.total()]
        relations = [r for r in common if r in _USUAL_PREPOSITIONS.get(kind, common)][:3]
        occurrences = sum(n for own, n in gaps.events.items() if ontology.is_a(own, event))
        is_frequent = sum(map(uses.patterns.__getitem__, relations)) >= _LEAST_SHARE * occurrences
        if len(uses.documents) >= fewest and relations and is_frequent and not _has_role(event, range_, ontology):
            name = _ROLE_NAMES.get(side or kind) or range_[0].lower() + range_[1:]
            patterns = [_pattern(event, relation, range_) for relation in relations]
            yield _suggestion("role", name, event, range_, patterns, [uses])


def _has_role(event: str, range_: str, ontology: Ontology) -> bool:
    """A phrase that a role could take was only missed. Teaching mends that."""
    for name, role in ontology.roles(event).items():
        ranges = ontology.range_of(name, event)
        if range_ == "date" and role.datatype and role.datatype.lower().startswith(("date", "time")):
            return True
        if range_ in ontology.classes and any(ontology.on_one_line(range_, other) for other in ranges):
            return True
    return False


def _pattern(event: str, relation: str, range_: str) -> str:
    trigger, filler = f"<trigger is {event}>", f"<x is {range_}>"
    return {SUBJECT: f"{filler} {trigger}", OBJECT: f"{trigger} {filler}"}.get(
        relation, f"{trigger} {relation} {filler}"
    )

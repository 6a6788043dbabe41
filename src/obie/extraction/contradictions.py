"""Facts of one document that cannot all be true. They are reported, and all of them are kept."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import combinations

from obie.annotations import Annotations, Contradiction, Mention, Relation, values_agree
from obie.domain.implications import is_containing
from obie.ontology import Ontology


def find_contradictions(found: Annotations, ontology: Ontology) -> Iterator[Contradiction]:
    owners = {
        mention: number for number, entity in enumerate(found.entities) if entity.type for mention in entity.mentions
    }

    def thing(mention: Mention) -> Hashable:
        return repr(mention.value) if mention.value else owners.get(mention, found.name_of(mention).lower())

    def said(relation: Relation) -> str:
        return f"{found.name_of(relation.subject)} {relation.type} {found.name_of(relation.object)}"

    held: dict[tuple[str, Hashable], dict[Hashable, Relation]] = defaultdict(dict)
    for relation in (relation for relation in found.relations if relation.realis == "actual"):
        held[relation.type, thing(relation.subject)].setdefault(thing(relation.object), relation)
    for relation in (relation for relation in found.relations if relation.realis == "negated"):
        if other := held.get((relation.type, thing(relation.subject)), {}).get(thing(relation.object)):
            yield Contradiction(f'"{said(other)}" is both held and denied.', (other, relation))
    within = {
        (subject, whole)
        for (name, subject), wholes in held.items()
        if is_containing(name, ontology)
        for whole in wholes
    }
    for (name, subject), objects in held.items():
        for (first, one), (second, other) in (
            combinations(objects.items(), 2) if ontology.properties[name].functional else ()
        ):
            if within.isdisjoint([(first, second), (second, first)]) and not _is_finer(one.object, other.object, found):
                yield Contradiction(
                    f'{name} can have one value, but there are "{said(one)}" and "{said(other)}".', (one, other)
                )
                break
        for whole, relation in objects.items() if is_containing(name, ontology) else ():
            reverse = held.get((name, whole), {}).get(subject)
            if reverse and (relation.subject.span, relation.object.span) < (reverse.subject.span, reverse.object.span):
                yield Contradiction(f'"{said(relation)}" and "{said(reverse)}" cannot both hold.', (relation, reverse))
    for entity in found.entities:
        typed = {mention.type: mention for mention in (*entity.entailed, *entity.mentions) if mention.type}
        for first, second in combinations(sorted(typed), 2):
            if ontology.are_disjoint(first, second):
                yield Contradiction(
                    f"{entity.name} cannot be both a {first} and a {second}.", (typed[first], typed[second])
                )


def _is_finer(one: Mention, other: Mention, found: Annotations) -> bool:
    """3 March 1970 does not contradict 1970, nor Leeds England."""
    here, there = (entity.place if (entity := found.entity_of(mention)) else None for mention in (one, other))
    if here and there:
        return here.may_overlap(there)
    if not isinstance(one.value, str) or not isinstance(other.value, str):
        return False
    return values_agree(one.value, other.value)

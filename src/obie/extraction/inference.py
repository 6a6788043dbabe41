"""What follows from a document's facts, by the ontology's axioms and the user's if-then rules."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from math import prod

from obie.annotations import Annotations, Entity, Evidence, Mention, Premise, Relation
from obie.domain.implications import IS, Atom, Implication, is_containing
from obie.faults import ObieError
from obie.ontology import Ontology

MOST_ENTAILED = 20_000  # facts in a document
LONGEST_PROOF = 50  # steps from what the text states
MOST_TRIES, _TRIES_EARNED = 1_000_000, 100  # of the user's rules in a document, and the more for each mention in it
_PART_OF = 0.8  # that a part is of the only such whole that its document speaks of

Thing = Hashable  # an entity, an event, or a mention that has no entity
_Bound = dict[str, Thing]


class _Facts:
    def __init__(self, found: Annotations, ontology: Ontology) -> None:
        self.ontology, self.tries_left = ontology, MOST_TRIES + _TRIES_EARNED * len(found.mentions)
        self.steps: dict[int, int] = {}  # in the proof of each entailed fact, by its id
        self.owners = {mention: number for number, entity in enumerate(found.entities) for mention in entity.mentions}
        self.mentions: dict[Thing, Mention] = {}
        self.by_subject: dict[str, dict[Thing, dict[Thing, Premise]]] = defaultdict(lambda: defaultdict(dict))
        self.by_object: dict[str, dict[Thing, dict[Thing, Premise]]] = defaultdict(lambda: defaultdict(dict))
        for mention in sorted(found.mentions, key=lambda mention: not mention.type):
            self.mentions.setdefault(thing := self.thing(mention), mention)
            if mention.type and not mention.negated:
                self.add_class(thing, mention.type, mention)
        for number, entity in enumerate(found.entities):
            if entity.type and not self.mentions[number].negated:
                self.add_class(number, entity.type, self.mentions[number])
        for relation in (relation for relation in found.relations if relation.realis == "actual"):
            self.add(self.thing(relation.subject), relation.type, self.thing(relation.object), relation)
        for event in (event for event in found.events if event.realis == "actual"):
            self.add_class(event.trigger, event.type, event)
            for argument in event.arguments:
                self.add(event.trigger, argument.role, self.thing(argument.filler), event)

    def thing(self, mention: Mention) -> Thing:
        return self.owners.get(mention, mention)

    def add(self, subject: Thing, predicate: str, object_: Thing, fact: Premise) -> None:
        self.by_subject[predicate][subject].setdefault(object_, fact)
        self.by_object[predicate][object_].setdefault(subject, fact)

    def add_class(self, thing: Thing, name: str, fact: Premise) -> None:
        for ancestor in self.ontology.ancestors(name):
            self.add(thing, IS, ancestor, fact)

    def has(self, subject: Thing, predicate: str, object_: Thing) -> bool:
        return object_ in self.by_subject[predicate].get(subject, ())

    def note_proof(self, fact: Mention | Relation) -> None:
        self.steps[id(fact)] = 1 + max(self.steps.get(id(premise), 0) for premise in fact.premises)

    def matches(self, rule: Implication) -> Iterator[tuple[_Bound, list[Premise]]]:
        """Of partial matches that differ only in variables which are not needed again, the first is followed up."""
        atoms = [*rule.conditions, rule.conclusion]
        needed = [sorted({name for atom in atoms[at + 1 :] for name in atom.variables}) for at in range(len(atoms))]
        followed: set[tuple[Thing, ...]] = set()

        def continued(at: int, bound: _Bound, premises: list[Premise]) -> Iterator[tuple[_Bound, list[Premise]]]:
            atom, triples = atoms[at], self.triples(atoms[at], bound)
            self.tries_left -= 0 if rule.is_axiom else len(triples) + 1
            if self.tries_left < 0:
                raise ObieError(f"In {rule.origin}, the facts can match in too many ways. Link them more closely.")
            for one, other, fact in triples:
                more = bound | (
                    {atom.subject: one} if atom.predicate == IS else {atom.subject: one, atom.object: other}
                )
                if more[atom.subject] != one or self.steps.get(id(fact), 0) >= LONGEST_PROOF:
                    continue
                if at + 1 == len(rule.conditions):
                    yield more, [*premises, fact]
                elif (state := (at, *map(more.get, needed[at]))) not in followed:
                    followed.add(state)
                    yield from continued(at + 1, more, [*premises, fact])

        return continued(0, {}, [])

    def triples(self, atom: Atom, bound: _Bound) -> list[tuple[Thing, Thing, Premise]]:
        subject, table = bound.get(atom.subject), self.by_subject[atom.predicate]
        object_ = atom.object if atom.predicate == IS else bound.get(atom.object)
        if object_ is None:
            subjects = table if subject is None else [subject]
            return [(one, other, fact) for one in subjects for other, fact in table.get(one, {}).items()]
        facts = self.by_object[atom.predicate].get(object_, {})
        return [(one, object_, facts[one]) for one in (facts if subject is None else [subject]) if one in facts]


def infer(found: Annotations, implications: Sequence[Implication], ontology: Ontology) -> Annotations:
    """Only what the text says is so is a premise. Each entailed fact keeps the first, and so a shortest, proof."""
    facts = _Facts(found, ontology)
    entailed: list[Relation] = []
    classes: dict[Thing, list[Mention]] = defaultdict(list)
    for relation in _parts(found, ontology):
        part, whole = facts.thing(relation.subject), facts.thing(relation.object)
        if not facts.has(part, relation.type, whole):
            entailed.append(relation)
            facts.add(part, relation.type, whole, relation)
    count = -1
    while count < (count := len(entailed) + sum(map(len, classes.values()))) < MOST_ENTAILED:
        for rule in implications:
            for bound, premises in facts.matches(rule):
                then = rule.conclusion
                subject, object_ = bound[then.subject], then.object if then.predicate == IS else bound[then.object]
                if facts.has(subject, then.predicate, object_) or subject == object_ or subject not in facts.mentions:
                    continue
                confidence = rule.confidence * _joint(set(premises))
                evidence = Evidence(premises[0].evidence.sentence, rule.origin)
                own = tuple(dict.fromkeys(premises))
                if then.predicate == IS:
                    typed = replace(facts.mentions[subject], type=then.object, confidence=confidence, evidence=evidence)
                    classes[subject].append(typed := replace(typed, premises=own))
                    facts.add_class(subject, then.object, typed)
                    facts.note_proof(typed)
                elif object_ in facts.mentions and len(entailed) < MOST_ENTAILED:
                    ends = facts.mentions[subject], facts.mentions[object_]
                    entailed.append(Relation(then.predicate, *ends, confidence, evidence, premises=own))
                    facts.add(subject, then.predicate, object_, entailed[-1])
                    facts.note_proof(entailed[-1])
    entities = (_with_classes(entity, classes.get(n, ()), ontology) for n, entity in enumerate(found.entities))
    return replace(found, entities=tuple(entities), relations=(*found.relations, *entailed))


def _joint(premises: set[Premise]) -> float:
    """The product of the premises' confidences. A mention's is already part of any relation or event that it is in."""
    linking = [premise for premise in premises if not isinstance(premise, Mention) or premise.premises]
    return prod(sorted(premise.confidence for premise in linking or premises))


def _parts(found: Annotations, ontology: Ontology) -> Iterator[Relation]:
    """Where the ontology says that a wing is part of an aircraft, and a document has one aircraft, the wing is its."""
    name = next((name for name in ontology.relations if is_containing(name, ontology) and "part" in name.lower()), None)
    typed = [(entity, entity.type) for entity in found.entities if entity.type and name]
    wholes = {whole for _, type_ in typed for whole in ontology.wholes(type_)}
    only = {whole: [entity for entity, type_ in typed if ontology.is_a(type_, whole)] for whole in wholes}
    for part, type_ in typed:
        for whole in sorted(ontology.wholes(type_)):
            if name and len(only[whole]) == 1 and only[whole][0] is not part:
                one, other = (next(m for m in entity.mentions if m.type) for entity in (part, only[whole][0]))
                evidence = Evidence(one.evidence.sentence, f"a {type_} is part of a {whole}")
                confidence = _PART_OF * one.confidence * other.confidence
                yield Relation(name, one, other, confidence, evidence, premises=(one, other))


def _with_classes(entity: Entity, entailed: Sequence[Mention], ontology: Ontology) -> Entity:
    types = {entity.type, *(mention.type for mention in (*entity.mentions, *entailed))}
    classes = {ancestor for type_ in types if type_ for ancestor in ontology.ancestors(type_)}
    return replace(entity, classes=tuple(sorted(classes)), entailed=tuple(entailed))

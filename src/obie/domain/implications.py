"""The user's if-then rules, and the same form for what the ontology's axioms entail."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from obie.faults import ObieError
from obie.located import Located
from obie.ontology import Ontology
from obie.ontology.vocabularies import local_name

IS = "is"
_CONTAINING = ("partof", "ispartof", "locatedin", "containedinplace")
_MOST_CONDITIONS = 6


@dataclass(frozen=True, slots=True)
class Atom:
    """ "a worksFor b", or "a is Company", where the object is a class and no variable."""

    subject: str
    predicate: str  # a relation, a role or `IS`
    object: str

    @property
    def variables(self) -> set[str]:
        return {self.subject} if self.predicate == IS else {self.subject, self.object}


@dataclass(frozen=True, slots=True)
class Implication:
    conditions: tuple[Atom, ...]
    conclusion: Atom
    origin: str
    confidence: float = 1
    is_axiom: bool = True


def read_implication(
    conditions: Located, conclusion: Located, name: str, confidence: float, ontology: Ontology
) -> Implication | None:
    written = conditions.texts(), conclusion.texts()
    given, concluded = ([_atom(text, where, ontology) for text, where in side] for side in written)
    if not 0 < len(given) <= _MOST_CONDITIONS or len(concluded) != 1:
        (conclusion if given else conditions).fault(
            f"A rule needs up to {_MOST_CONDITIONS} facts under `if:`, such as `a worksFor b`, and one under `then:`."
        )
        return None
    atoms, result = list(dict.fromkeys(filter(None, given))), concluded[0]
    if not all(given) or not result:
        return None
    for variable in sorted(result.variables - {variable for atom in atoms for variable in atom.variables}):
        conclusion.fault(f'"{variable}" stands in no fact under `if:`.')
    if result.predicate != IS and result.predicate not in ontology.relations:
        conclusion.fault(f"{result.predicate} is a role. A rule can conclude a relation or a class.")
    ordered = _connected(atoms)
    if len(ordered) < len(atoms):
        conditions.fault("The facts under `if:` must be linked by their variables.")
    premises, then = (" and ".join(text for text, _ in side) for side in written)
    return Implication(tuple(ordered), result, f"rule {name}: if {premises} then {then}", confidence, is_axiom=False)


def axioms(ontology: Ontology) -> Iterator[Implication]:
    containers = [name for name in ontology.relations if is_containing(name, ontology)]
    for name, term in ontology.relations.items():
        stated = Atom("a", name, "b")
        for parent in (parent for parent in term.parents if parent in ontology.relations):
            yield Implication((stated,), Atom("a", parent, "b"), f"{name} is a kind of {parent}")
        if term.inverse in ontology.relations:
            yield Implication((stated,), Atom("b", term.inverse, "a"), f"{term.inverse} is the inverse of {name}")
        if term.symmetric:
            yield Implication((stated,), Atom("b", name, "a"), f"{name} is symmetric")
        if term.transitive or name in containers:
            yield Implication((stated, Atom("b", name, "c")), Atom("a", name, "c"), f"{name} is transitive")
        elif term.range and not term.functional and not term.symmetric and _tells_where(name, ontology):
            for container in containers:  # Who lives in Leeds lives in England.
                both = stated, Atom("b", container, "c"), *(Atom("c", IS, place) for place in term.range[:1])
                yield Implication(
                    both, Atom("a", name, "c"), f"what holds in a part holds in its whole, by {container}"
                )


def is_containing(relation: str, ontology: Ontology) -> bool:
    names = (relation, *ontology.properties[relation].formerly)
    return any(local_name(name).lower().replace("_", "") in _CONTAINING for name in names)


def _tells_where(name: str, ontology: Ontology) -> bool:
    """ "Lives in" and "birth place" do. To be the mayor of a town is not to be the mayor of its country."""
    term = ontology.properties[name]
    is_to_place = all(map(ontology.is_place, term.range))
    return is_to_place and term.label.lower().split()[-1] in ("in", "place", "location")


def _atom(text: str, where: Located, ontology: Ontology) -> Atom | None:
    words = text.split()
    if len(words) < 3:
        where.fault(f'"{text}" is no fact. Write one as `a worksFor b` or `a is Company`.')
        return None
    try:
        if words[1] == IS and (len(words) == 3 or words[2] in ("a", "an")):
            return Atom(words[0], IS, ontology.class_named(" ".join(words[2 + (len(words) > 3) :])))
        return Atom(words[0], ontology.property_named(" ".join(words[1:-1])), words[-1])
    except ObieError as error:
        where.fault(str(error))
        return None


def _connected(atoms: list[Atom]) -> list[Atom]:
    """In an order in which each shares a variable with one before it, so that no match is a product of all things."""
    ordered, bound = atoms[:1], atoms[0].variables
    while following := next((atom for atom in atoms if atom not in ordered and atom.variables & bound), None):
        ordered.append(following)
        bound |= following.variables
    return ordered

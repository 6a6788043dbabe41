"""Who did what to whom, in one form however it was said.

"Rebels murdered him", "he was murdered by rebels", "the rebels who murdered him", "rebels threatened to murder him"
and "his murder by rebels" all give the predicate "murder" with that subject and that object.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from obie.language.derivation import verb_behind
from obie.language.parse import Parse
from obie.language.phrases import NOUNS, appositives, conjuncts

SUBJECT, OBJECT, POSSESSOR, MODIFIER = "subject", "object", "possessor", "modifier"
IDENTITY = "is"  # what a noun is said of: "[Ann] is the captain", "[Ann], the captain"
# Verbs that only say that an event happens or is done: its participants and circumstances hang on them.
SUPPORT_VERBS = frozenset(
    {"announce", "begin", "break", "call", "carry", "commit", "complete", "conduct", "erupt", "go", "happen", "hold"}
    | {"issue", "launch", "make", "mount", "occur", "perpetrate", "plan", "stage", "start", "take", "threaten"}
)
# After these, "of" brings the subject: "the explosion of a bomb", but "the murder of a judge".
_INTRANSITIVE = frozenset({"arrive", "collapse", "crash", "depart", "die", "erupt", "explode", "resign", "retire"})
_BLAMING_VERBS = ("accuse", "arrest", "blame", "charge", "convict", "fine", "praise", "prevent", "sue", "suspect")
_OWNING_VERBS = ("own", "belong", "operate", "run")
_RELATIVE_PRONOUNS = ("who", "whom", "which", "that")
_SURFACE_SUBJECTS = ("nsubj", "nsubjpass")
_FARTHEST = 8  # steps up the tree


@dataclass(frozen=True, slots=True)
class Link:
    relation: str  # one of the five above, or a preposition
    token: int
    loose: bool = False  # It hangs on a neighbouring word, as prepositions are often attached.


@dataclass(frozen=True, slots=True)
class Clause:
    predicate: int
    lemma: str  # with its particle: "blow up"
    verb: str | None  # the same for a verb; for a noun or adjective, the verb behind it
    form: str  # "verb", "gerund", "noun" or "adjective"
    voice: str | None  # "active" or "passive", for a verb or gerund
    links: tuple[Link, ...]


def find_clauses(parse: Parse) -> dict[int, Clause]:
    """A clause for each verb, common noun and adjective, by its token."""
    return {token: clause for token in range(len(parse)) if (clause := clause_at(parse, token))}


def clause_at(parse: Parse, token: int) -> Clause | None:
    pos = parse.pos[token]
    if pos not in ("VERB", "AUX", "ADJ", *NOUNS) or parse.deps[token] in ("aux", "auxpass"):
        return None
    return (_noun_clause if pos in NOUNS else _adjective_clause if pos == "ADJ" else _verb_clause)(parse, token)


def dependents(parse: Parse, token: int, *deps: str) -> list[int]:
    found = []
    for child in parse.children[token]:  # Most tokens have none or few, and a comprehension is slow to start.
        if parse.deps[child] in deps:
            found.append(child)
    return found


def _verb_clause(parse: Parse, verb: int) -> Clause:
    is_passive = _is_passive(parse, verb)
    subjects, objects = surface_subjects(parse, verb), dependents(parse, verb, "dobj", "attr")
    if not objects and not is_passive:
        objects = _shared_objects(parse, verb)
    links = [Link(OBJECT if is_passive else SUBJECT, token) for token in subjects]
    links += [Link(OBJECT, token) for token in objects]
    links += [Link("to", token) for token in dependents(parse, verb, "dative") if parse.pos[token] != "ADP"]
    for link in _prepositions(parse, verb):
        links.append(Link(SUBJECT, link.token) if is_passive and link.relation == "by" else link)
    links += _loose_prepositions(parse, [link.token for link in links if link.token > verb])
    links += [
        link for link in _loose_prepositions(parse, subjects) if link.relation == "in"
    ]  # "A mill in Leeds burned."
    particles = [parse.lowers[p] for p in dependents(parse, verb, "prt") if not dependents(parse, p, "pobj")]
    lemma = " ".join([parse.lemmas[verb], *particles[:1]])
    is_gerund = parse.tags[verb] == "VBG" and not dependents(parse, verb, "aux")
    form, voice = "gerund" if is_gerund else "verb", "passive" if is_passive else "active"
    return Clause(verb, lemma, lemma, form, voice, _resolved(parse, verb, links))


def _noun_clause(parse: Parse, noun: int) -> Clause:
    verb = verb_behind(parse.lemmas[noun]) if parse.pos[noun] == "NOUN" else None
    links = list(_prepositions(parse, noun))
    links += [Link(POSSESSOR, token) for token in dependents(parse, noun, "poss")]
    links += [Link(MODIFIER, token) for token in dependents(parse, noun, "compound", "nmod")]
    links += _owners(parse, noun)
    governor = parse.heads[noun]
    holders = surface_subjects(parse, governor) if parse.deps[noun] == "attr" else appositives(parse, noun)
    links += [Link(IDENTITY, token) for token in holders if parse.pos[noun] == "NOUN"]
    if verb:
        stated = {link.relation for link in links}
        logical = {"of": SUBJECT if verb in _INTRANSITIVE else OBJECT, "by": SUBJECT}
        logical[POSSESSOR] = SUBJECT if stated & {"of", "on", "against"} or verb in _INTRANSITIVE else OBJECT
        links += [Link(logical[link.relation], link.token) for link in links if link.relation in logical]
    links += _loose_prepositions(parse, [link.token for link in links if link.token > noun])
    if parse.lemmas[governor] in SUPPORT_VERBS and parse.deps[noun] in ("dobj", *_SURFACE_SUBJECTS):
        carried = (link for link in _verb_clause(parse, governor).links if link.relation != OBJECT)
        links += [Link(link.relation, link.token, loose=True) for link in carried]
    elif parse.deps[noun] in _SURFACE_SUBJECTS:
        links += _loose_prepositions(parse, [governor, *dependents(parse, governor, "dobj")])
    return Clause(noun, parse.lemmas[noun], verb, "noun", None, _resolved(parse, noun, links))


def _owners(parse: Parse, noun: int) -> list[Link]:
    """A "plant owned by Acme" is Acme's plant."""
    verbs = [verb for verb in dependents(parse, noun, "acl", "relcl") if parse.lemmas[verb] in _OWNING_VERBS]
    links = (link for verb in verbs for link in _prepositions(parse, verb) if link.relation in ("by", "to"))
    return [Link(POSSESSOR, link.token) for link in links]


def _adjective_clause(parse: Parse, adjective: int) -> Clause:
    """ "He is dead", "he was found dead", "they left him dead" and "the dead man" have one subject."""
    first = first_conjunct(parse, adjective)
    governor, subjects = parse.heads[first], dependents(parse, adjective, *_SURFACE_SUBJECTS)
    links = list(_prepositions(parse, adjective))
    if parse.deps[first] == "amod":
        subjects = subjects or [governor]
    elif parse.deps[first] in ("acomp", "oprd", "advcl", "ccomp", "xcomp", "attr"):
        subjects = subjects or dependents(parse, governor, "dobj") or surface_subjects(parse, governor)
        links += _loose_prepositions(parse, [governor])
    links += [Link(SUBJECT, token) for token in subjects]
    return Clause(
        adjective, parse.lemmas[adjective], None, "adjective", None, _resolved(parse, governor, links, adjective)
    )


def first_conjunct(parse: Parse, token: int) -> int:
    while parse.deps[token] == "conj" and parse.heads[token] != token:
        token = parse.heads[token]
    return token


def _is_passive(parse: Parse, verb: int) -> bool:
    if dependents(parse, verb, "auxpass", "nsubjpass", "agent"):
        return True
    if parse.tags[verb] != "VBN" or dependents(parse, verb, "aux", "dobj", "nsubj"):
        return False
    first = first_conjunct(parse, verb)
    return _is_passive(parse, first) if first != verb else parse.deps[verb] != "ROOT"


def surface_subjects(parse: Parse, verb: int) -> list[int]:
    """The verb's own subject, or the one that it takes from the word that it depends on."""
    for _ in range(_FARTHEST):
        own, dep, governor = dependents(parse, verb, *_SURFACE_SUBJECTS), parse.deps[verb], parse.heads[verb]
        if own or governor == verb:
            return [_antecedent(parse, verb, token) for token in own]
        if dep in ("acl", "relcl", "amod"):
            # In "a plan to bomb it" the planner bombs, where in "a bomb planted there" the noun itself is planted.
            is_infinitive = any(parse.tags[child] == "TO" for child in parse.children[verb])
            if not is_infinitive:
                return [governor]
            if possessors := dependents(parse, governor, "poss"):
                return possessors
            governor = parse.heads[governor]
        elif dep == "pcomp":  # "They accused him of planting it", but "they began by planting it".
            governor = parse.heads[governor]
            blaming = parse.heads[governor] if parse.deps[governor] == "dobj" else governor
            if parse.lemmas[blaming] in _BLAMING_VERBS and (objects := dependents(parse, blaming, "dobj")):
                return objects
        elif dep == "xcomp" and (objects := dependents(parse, governor, "dobj")):
            return objects
        elif dep not in ("xcomp", "conj", "advcl", "acomp", "ccomp", "dobj", "attr"):
            return []
        verb = governor
    return []


def _shared_objects(parse: Parse, verb: int) -> list[int]:
    """ "The bridge they bombed", and "they looted and burned the shop"."""
    subjects = dependents(parse, verb, "nsubj")
    if parse.deps[verb] == "relcl" and subjects and parse.lowers[subjects[0]] not in _RELATIVE_PRONOUNS:
        has_other_gap = any(parse.tags[t] in ("WRB", "WDT", "WP$") for t in range(parse.heads[verb], verb))
        return [] if has_other_gap or dependents(parse, verb, "ccomp", "xcomp") else [parse.heads[verb]]
    following = [other for other in dependents(parse, verb, "conj") if other - verb <= 2]
    return [token for other in following for token in dependents(parse, other, "dobj")]


def _prepositions(parse: Parse, token: int) -> Iterator[Link]:
    pending = dependents(parse, token, "prep", "agent", "dative", "prt")
    for preposition in pending:  # It grows with "out of", and with "in Lima and in Quito".
        pending += dependents(parse, preposition, "prep", "conj")
        yield from (Link(parse.lowers[preposition], noun) for noun in dependents(parse, preposition, "pobj"))


def _loose_prepositions(parse: Parse, neighbours: list[int]) -> list[Link]:
    found: list[Link] = []
    for _ in range(3):
        links = [link for neighbour in neighbours for link in _prepositions(parse, neighbour)]
        found += [Link(link.relation, link.token, loose=True) for link in links if link.relation not in ("of", "by")]
        neighbours = [link.token for link in links]
    return found


def _antecedent(parse: Parse, verb: int, token: int) -> int:
    first = first_conjunct(parse, verb)
    is_relative = parse.deps[first] == "relcl" and parse.lowers[token] in _RELATIVE_PRONOUNS
    return parse.heads[first] if is_relative and parse.pos[parse.heads[first]] in (*NOUNS, "PRON", "NUM") else token


def _resolved(parse: Parse, verb: int, links: list[Link], predicate: int | None = None) -> tuple[Link, ...]:
    """Relative pronouns give way to their antecedents, and each conjunct gets a link of its own."""
    found: dict[tuple[str, int], Link] = {}
    for link in links:
        for token in conjuncts(parse, _antecedent(parse, verb, link.token)):
            if token != (verb if predicate is None else predicate) and parse.pos[token] not in ("VERB", "AUX"):
                found.setdefault((link.relation, token), Link(link.relation, token, link.loose))
    return tuple(found.values())

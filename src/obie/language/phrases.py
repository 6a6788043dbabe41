"""Noun phrases, and the other phrases that a sentence offers for the same place."""

from __future__ import annotations

from obie.language.parse import Parse, Tokens

NOUNS = ("NOUN", "PROPN")
IDIOMS = {("place", "take"), ("part", "take"), ("place", "in"), ("person", "in")}
"""A noun that names nothing, with the word that it then depends on."""
_MODIFIERS = ("compound", "amod", "nmod", "nummod", "quantmod", "npadvmod")
_INNER = ("compound", "nmod", "quantmod", "nummod", "npadvmod")
_PARTITIVES = frozenset(
    {"all", "any", "both", "each", "many", "most", "much", "several", "some", "batch", "couple", "dozen", "group"}
    | {"hundred", "lot", "million", "number", "pair", "part", "series", "thousand", "total"}
    | {"bag", "bottle", "box", "can", "carton", "crate", "jar", "pack", "packet", "tin"}
    | {"gallon", "kilo", "kilogram", "litre", "pound", "ton", "tonne"}
)
_LONGEST = 12


def heads_phrase(parse: Parse, token: int) -> bool:
    return parse.pos[token] in (*NOUNS, "NUM") and parse.deps[token] not in _INNER


def is_pronoun(parse: Parse, tokens: Tokens) -> bool:
    return tokens[1] - tokens[0] == 1 and parse.pos[tokens[0]] in ("PRON", "DET", "SCONJ")


def phrase_of(parse: Parse, head: int) -> Tokens:
    """The head with the modifiers before it, but with no determiner or possessor: "the rebels' [heavy guns]"."""
    first, stop = head, head + 1
    pending = [child for child in parse.children[head] if child < head and parse.deps[child] in _MODIFIERS]
    barrier = max((c for c in parse.children[head] if c < head and parse.deps[c] in ("det", "poss")), default=-1)
    while pending:
        token = pending.pop()
        if token > barrier and head - token < _LONGEST and parse.deps[token] not in ("det", "poss", "punct"):
            first = min(first, token)
            pending += parse.children[token]
    while stop + 1 < len(parse) and parse.words[stop] == "-" and parse.ends[stop - 1] + 1 == parse.starts[stop + 1]:
        stop += 2
    return first, stop


def phrase_variants(parse: Parse, head: int) -> list[Tokens]:
    """The ways that someone might cut the phrase: with fewer modifiers, with a possessor, with "of" and its object."""
    first, stop = phrase_of(parse, head)
    firsts = [
        t for t in range(first, head + 1) if parse.pos[t] != "PUNCT" and (t == first or parse.words[t - 1] != "-")
    ]
    stops = [stop]
    for child in parse.children[head]:
        if parse.deps[child] == "poss" and child < first:
            firsts.append(phrase_of(parse, child)[0])
    last = head
    while len(stops) < 3 and (last := _object_of(parse, last, "of") or 0) > stops[-1]:
        stops.append(phrase_of(parse, last)[1])
    return [(a, b) for a in firsts for b in stops if b - a <= _LONGEST]


def conjuncts(parse: Parse, token: int) -> list[int]:
    """The token and those that "and" or "or" adds to it."""
    found = [token]
    for member in found:  # It grows as the list is walked.
        found += (child for child in parse.children[member] if parse.deps[child] == "conj")
    return found


def appositives(parse: Parse, token: int) -> list[int]:
    """Other heads that name the same thing: "Acme, a [bakery]"."""
    found = [child for child in parse.children[token] if parse.deps[child] == "appos" and parse.pos[child] in NOUNS]
    if parse.deps[token] == "appos" and parse.pos[token] in NOUNS and parse.pos[parse.heads[token]] in NOUNS:
        found.append(parse.heads[token])
    return found


def equivalents(parse: Parse, token: int) -> list[int]:
    """The token, its appositives, and what it counts: "a group of [rebels]"."""
    is_partitive = parse.lemmas[token] in _PARTITIVES or parse.pos[token] == "NUM"
    counted = _object_of(parse, token, "of") if is_partitive else None
    heads = [token] if counted is None else [counted, token]
    return [other for head in heads for other in (head, *appositives(parse, head))]


def _object_of(parse: Parse, token: int, preposition: str) -> int | None:
    links = (child for child in parse.children[token] if parse.lowers[child] == preposition and child > token)
    return next((child for link in links for child in parse.children[link] if parse.deps[child] == "pobj"), None)

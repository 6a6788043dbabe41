"""Proper names, and what the parser and their form say that they name."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from obie.extraction.general.roles import POSITIONS
from obie.language.dictionary import is_everyday_word, usual_form
from obie.language.parse import Parse, Tokens

LEGAL_FORMS = frozenset(
    {"ab", "ag", "bv", "co", "corp", "corporation", "gmbh", "inc", "incorporated", "limited", "llc", "llp", "lp"}
    | {"ltd", "nv", "oy", "plc", "pty", "sa", "spa"}
)
_KINDS = {
    "PERSON": "person",
    "ORG": "organisation",
    "GPE": "place",
    "LOC": "place",
    "FAC": "place",
    "PRODUCT": "product",
}
_VALUES = ("DATE", "TIME", "MONEY", "PERCENT", "QUANTITY", "CARDINAL", "ORDINAL", "NORP", "LANGUAGE")
_TITLES = frozenset({"the", "mr", "mrs", "ms", "dr", "prof", "sir"})
_SURNAMES = frozenset({"bishop", "dean", "head", "judge", "justice", "king", "pastor", "priest", "prince", "queen"})
SHAKY = 0.6
"""Below this, a rule that needs another class may overrule a name's."""


@dataclass(frozen=True, slots=True)
class Name:
    tokens: Tokens
    kind: str | None  # "person", "organisation", "place" or "product"
    confidence: float
    finer: str | None = None  # "company" or "facility"


def find_names(parse: Parse) -> Iterator[Name]:
    taken: set[int] = set()
    for first, stop, label in [*parse.names, *_proper_runs(parse)]:
        if taken.intersection(range(first, stop)):
            continue
        if label not in _VALUES:
            first, stop = _trimmed(parse, first, stop, taken)
            if any(not word.islower() for word in parse.words[first:stop]):
                yield _name(parse, (first, stop), label)
        taken.update(range(first, stop))


def named(parse: Parse, tokens: Tokens, kind: str | None, confidence: float, taken: set[int]) -> Name:
    """A name that the name finder gives, with what its form and the parser add. `taken` gains its tokens."""
    first, stop = _trimmed(parse, *tokens, taken)
    while stop - first > 1 and parse.words[first].islower() and is_everyday_word(parse.words[first]):
        first += 1  # "southern [Lebanon]"
    taken.update(range(first, stop))
    label = parse.name_labels[stop - 1]
    if stop - first > 1 and is_legal_form(parse.words[stop - 1]):
        return Name((first, stop), "organisation", 0.9, "company")
    if stop - first == 1 and (usual_form(parse.lowers[first]) or "X").islower():  # "Rebels", "Shell"
        confidence = min(confidence, 0.55)
    if (
        kind == "person"
        and parse.lowers[stop - 1] in POSITIONS - _SURNAMES
        and all(map(is_everyday_word, parse.lowers[first : stop - 1]))
    ):
        kind = None  # "Managing Director"
    if not kind and label in ("PRODUCT", "FAC"):
        kind, confidence = _KINDS[label], SHAKY
    return Name((first, stop), kind, confidence, "facility" if (kind, label) == ("place", "FAC") else None)


def is_legal_form(word: str) -> bool:
    return word.lower().replace(".", "") in LEGAL_FORMS


def _name(parse: Parse, tokens: Tokens, label: str) -> Name:
    first, stop = tokens
    if stop - first > 1 and is_legal_form(parse.words[stop - 1]):
        return Name(tokens, "organisation", 0.85, "company")
    # The small parser often mistakes a name that it has never seen. Its preposition and its words tell more.
    is_placed = first and parse.lowers[first - 1] in ("in", "near") and parse.deps[stop - 1] == "pobj"
    if is_placed and (stop - first == 1 or label != "ORG"):
        return Name(tokens, "place", 0.7)
    if stop - first == 1:
        return Name(tokens, _KINDS.get(label), 0.55)
    opening, closing = usual_form(parse.lowers[first]), usual_form(parse.lowers[stop - 1])
    if label in ("PERSON", "") and not opening and closing and closing.islower():  # "Drummary Freight"
        return Name(tokens, "organisation", 0.58)
    return Name(tokens, _KINDS.get(label), 0.7)


def _trimmed(parse: Parse, first: int, stop: int, taken: set[int]) -> Tokens:
    """Without a title or "'s", but with any part of the name that the parser left out."""
    end = parse.sentences[parse.sentence_of(first)][1]
    for token in range(first, stop - 1):  # The end of a dateline or a salutation is no part of a name.
        if parse.words[token] in ("-", "--", "–", "—", ":") and parse.ends[token] < parse.starts[token + 1]:
            first = token + 1
    while stop - first > 1 and (parse.lowers[first].rstrip(".") in _TITLES or parse.pos[first] == "PUNCT"):
        first += 1
    while stop - first > 1 and (parse.tags[stop - 1] == "POS" or parse.pos[stop - 1] == "PUNCT"):
        stop -= 1
    while stop < end and stop not in taken:
        step = 2 if parse.words[stop] in (",", "&") and stop + 1 < end else 1
        word = parse.words[stop + step - 1]
        is_joined = step == 1 and parse.heads[stop - 1] >= stop and parse.deps[stop - 1] == "compound"
        is_continued = word[0].isupper() and (parse.words[stop] == "&" or (is_joined and not parse.name_labels[stop]))
        if not (is_continued or (is_legal_form(word) and (word[0].isupper() or word == "plc"))):
            break
        stop += step
    return first, stop


def _proper_runs(parse: Parse) -> Iterator[tuple[int, int, str]]:
    for start, end in parse.sentences:
        first = None
        for token in range(start, end + 1):
            is_proper = token < end and parse.pos[token] == "PROPN" and not parse.name_labels[token]
            if is_proper and parse.words[token][0].isupper():
                first = token if first is None else first
            elif first is not None:
                yield first, token, ""
                first = None

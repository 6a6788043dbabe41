"""The two kinds of pattern in a rule, their slots, and the text form of token patterns."""

from __future__ import annotations

from dataclasses import dataclass

import regex

from obie.domain.expressions import Expression, read_expression
from obie.faults import ObieError
from obie.language.dictionary import word_forms
from obie.language.parser import split_words

TRIGGER = "trigger"
PARTS_OF_SPEECH = frozenset(
    {
        "ADJ",
        "ADP",
        "ADV",
        "AUX",
        "CCONJ",
        "DET",
        "NOUN",
        "NUM",
        "PART",
        "PRON",
        "PROPN",
        "PUNCT",
        "SCONJ",
        "SYM",
        "VERB",
    }
)
LONGEST_RUN = 10  # tokens that "...", "*" or "+" may cover
_MOST_PARTS = 40
_NAME_LABELS = ("PERSON", "ORG", "GPE", "LOC", "DATE", "MONEY", "NP")
_NOTATION = "Write alternatives as a|b, with no spaces or brackets, and a regular expression as /x/, for one token."
_EXPRESSION = r"/(?:\\.|[^/\\\s])++/[?*+]?"
_PART = regex.compile(
    rf"<(?P<slot>(?:(?<=[\s=]){_EXPRESSION}(?=[\s>])|[^<>])*+)>(?P<optional>\?)?|{_EXPRESSION}(?!\S)|[^\s<>]+|\S"
)
_SLOT = regex.compile(
    r"\s*(?P<name>[\w:-]+)(?:\s+is\s+(?P<hard>.+?))??(?:,?\s+usually\s+(?P<soft>.+?))??(?:\s*=\s*(?P<shape>.+?))?\s*"
)


@dataclass(frozen=True, slots=True)
class Word:
    """One token of a token pattern, or a run of them."""

    forms: frozenset[str] = frozenset()
    parts_of_speech: frozenset[str] = frozenset()
    expression: Expression | None = None
    fewest: int = 1
    most: int = 1

    @property
    def is_gap(self) -> bool:
        return not (self.forms or self.parts_of_speech or self.expression)

    @property
    def is_literal(self) -> bool:
        return bool(self.forms) and not self.parts_of_speech


@dataclass(frozen=True, slots=True)
class Slot:
    name: str
    hard: tuple[str, ...] = ()  # The filler must be of one of these classes or datatypes.
    soft: tuple[str, ...] = ()  # It usually is.
    optional: bool = False
    relations: tuple[str, ...] = ()  # in a syntactic pattern: its possible places in the clause
    owner: Slot | None = None  # in a syntactic pattern: the first slot of `<a>'s <b>`
    shape: tuple[Word, ...] = ()  # in a token pattern: its tokens, if it is not a mention or noun phrase


@dataclass(frozen=True, slots=True)
class SyntacticPattern:
    lemmas: frozenset[str]  # of the trigger; empty where it is any event of the trigger slot's classes
    phrases: tuple[Slot, ...]  # the slots that have a place in the clause
    trigger: Slot | None = None
    words: tuple[tuple[tuple[str, ...], frozenset[str]], ...] = ()  # fixed words and their places: "caught [fire]"
    other: SyntacticPattern | None = None  # The parser may take "took on water" as a phrasal verb or not.

    @property
    def slots(self) -> tuple[Slot, ...]:
        return tuple(
            slot for phrase in self.phrases for slot in (phrase.owner, phrase) if slot and slot.name != TRIGGER
        )


@dataclass(frozen=True, slots=True)
class TokenPattern:
    parts: tuple[Word | Slot, ...]

    @property
    def slots(self) -> tuple[Slot, ...]:
        return tuple(part for part in self.parts if isinstance(part, Slot) and part.name != TRIGGER)


def parse_tokens(text: str) -> TokenPattern:
    parts = tuple(item for part in split_parts(text) for item in ([part] if isinstance(part, Slot) else _words(part)))
    if all(part.optional if isinstance(part, Slot) else not part.fewest for part in parts):
        raise ObieError("The pattern needs at least one part that is not optional.")
    return TokenPattern(parts)


def split_parts(text: str) -> list[str | Slot]:
    parts: list[str | Slot] = []
    for part in _PART.finditer(text):
        if part[0] in ("<", ">"):
            raise ObieError(f'The pattern has a "{part[0]}" with no partner. A slot is written <name>.')
        if part["slot"] is not None:
            parts.append(_slot(part["slot"], optional=bool(part["optional"])))
        elif _is_expression(part[0].rstrip("?*+")):
            parts.append(part[0])
        elif regex.search(r"^\||\|$|\{\d|^/.|./$|[(\[].*\||\|.*[)\]]", part[0]):
            raise ObieError(f'"{part[0]}" cannot be read. {_NOTATION}')
        else:
            parts += filter(None, regex.split(r"([()\[\]][?]?)", part[0].replace("’", "'")))
    if len(parts) > _MOST_PARTS:
        raise ObieError(f"The pattern has more than {_MOST_PARTS} parts. Split it into rules that build on each other.")
    names = [part.name for part in parts if isinstance(part, Slot)]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise ObieError(f"The pattern has two slots named <{twice}>. Rename one, and give its role under `roles:`.")
    return parts


def _is_expression(part: str) -> bool:
    return len(part) > 2 and part[0] == part[-1] == "/"


def _slot(text: str, *, optional: bool) -> Slot:
    slot = _SLOT.fullmatch(" ".join(text.split()))
    if not slot:
        forms = "<name>, <name is Class>, <name usually Class> or <name = tokens>"
        raise ObieError(f"<{text}> is not a slot. Write {forms}.")
    hard, soft = (tuple(regex.split(r"\s+or\s+|\|", slot[key])) if slot[key] else () for key in ("hard", "soft"))
    shape = tuple(word for part in split_parts(slot["shape"] or "") if isinstance(part, str) for word in _words(part))
    return Slot(slot["name"], hard, soft, optional, shape=shape)


def _words(part: str) -> list[Word]:
    if part == "...":
        return [Word(fewest=0, most=LONGEST_RUN)]
    repeat = part[-1] if len(part) > 1 and part[-1] in "?*+" else ""
    body = part.removesuffix(repeat)
    counts = {"fewest": int(repeat in ("", "+")), "most": 1 if repeat in ("", "?") else LONGEST_RUN}
    if _is_expression(body):
        return [Word(frozenset(), frozenset(), read_expression(body), **counts)]
    alternatives = set(body.split("|")) if len(body) > 1 else {body}
    for word in alternatives - PARTS_OF_SPEECH:
        if word in _NAME_LABELS or word.removesuffix("S") in PARTS_OF_SPEECH:
            raise ObieError(
                f"{word} is not a part of speech. For a class write <x is Class>; for the word, lower case."
            )
    if len(alternatives) == 1 and not repeat and len(words := split_words(body)) > 1:
        return [Word(word_forms(word)) for word in words]
    forms = frozenset(form for word in alternatives - PARTS_OF_SPEECH - {""} for form in word_forms(word))
    return [Word(forms, PARTS_OF_SPEECH & alternatives, None, **counts)]

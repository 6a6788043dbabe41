"""The two kinds of pattern in a rule, and their text forms."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import regex

from obie.faults import ObieError
from obie.language.clauses import MODIFIER, OBJECT, POSSESSOR, SUBJECT
from obie.language.dictionary import PREPOSITIONS, is_participle, word_forms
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
_BE = frozenset({"is", "are", "was", "were", "be", "been", "being"})
_ARTICLES = frozenset({"a", "an", "the"})
_FILLER_WORDS = _BE | _ARTICLES | {"has", "have", "had"}
_PARTICLES = frozenset({"up", "down", "out", "off", "away", "back", "over"})
_PART = regex.compile(
    r"<(?P<slot>(?:/(?:\\.|[^/\\])+/|[^<>])*)>(?P<optional>\?)?|/(?:\\.|[^/\\])+/[?*+]?(?!\S)|[^\s<>]+|\S"
)
_SLOT = regex.compile(
    r"\s*(?P<name>[\w:-]+)(?:\s+is\s+(?P<hard>.+?))??(?:,?\s+usually\s+(?P<soft>.+?))??(?:\s*=\s*(?P<shape>.+?))?\s*"
)


@dataclass(frozen=True, slots=True)
class Word:
    """One token of a token pattern, or a run of them."""

    forms: frozenset[str] = frozenset()
    parts_of_speech: frozenset[str] = frozenset()
    expression: regex.Pattern[str] | None = None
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
    parts = tuple(item for part in _parts(text) for item in ([part] if isinstance(part, Slot) else _words(part)))
    if all(part.optional if isinstance(part, Slot) else not part.fewest for part in parts):
        raise ObieError("The pattern needs at least one part that is not optional.")
    return TokenPattern(parts)


def parse_syntactic(text: str) -> SyntacticPattern:
    """Reads `[subject] trigger [object] (preposition object)*`, or its passive."""
    parts = _parts(text)
    if any(isinstance(part, Slot) and part.shape for part in parts):
        raise ObieError('A slot with "=" belongs in a token pattern. Write `tokens:` in place of `pattern:`.')
    parts = _with_owners([part.lower().replace("’", "'") if isinstance(part, str) else part for part in parts])
    at = next((n for n, part in enumerate(parts) if _is_predicate(part, parts[n + 1 :])), None)
    if at is None:
        raise ObieError("The pattern needs a trigger: a word, as in `<x> exploded`, or `<trigger is SomeEvent>`.")
    before, trigger, after = parts[:at], parts[at], parts[at + 1 :]
    is_passive = not _BE.isdisjoint(before) and (isinstance(trigger, Slot) or _is_past(trigger))
    lemmas = _trigger_lemmas(trigger, after) if isinstance(trigger, str) else frozenset()
    placed = [*_placed_before(before, is_passive), *_placed_after(after, is_passive)]
    return SyntacticPattern(
        lemmas,
        tuple(replace(part, relations=relations) for relations, part in placed if isinstance(part, Slot)),
        trigger if isinstance(trigger, Slot) else None,
        tuple((relations, _forms(part)) for relations, part in placed if isinstance(part, str)),
    )


def _with_owners(parts: list[str | Slot]) -> list[str | Slot]:
    """Makes one phrase of `<a>'s <b>`."""
    joined: list[str | Slot] = []
    for part in parts:
        if isinstance(part, Slot) and joined[-1:] == ["'s"] and len(joined) > 1 and isinstance(joined[-2], Slot):
            is_trigger = part.name == TRIGGER
            joined[-2:] = [*joined[-2:], part] if is_trigger else [replace(part, owner=joined[-2])]
        else:
            joined.append(part)
    return joined


def _is_predicate(part: str | Slot, rest: list[str | Slot]) -> bool:
    """The first word that is not the subject of the next: "exploded" in `bomb exploded`."""
    following = next((other for other in rest if other not in _FILLER_WORDS), None)
    if isinstance(part, Slot):
        is_subject = isinstance(following, str) and not _are_prepositions(following)
        return part.name == TRIGGER and not is_subject
    if part in _FILLER_WORDS - _ARTICLES:  # Only with no other verb: "<x> has <y>".
        return isinstance(following, Slot) and following.name != TRIGGER
    return part not in (*_ARTICLES, "'s") and not (isinstance(following, str) and _is_past(following))


def _is_past(alternatives: str) -> bool:
    return is_participle(regex.split("[|_]", alternatives)[0])


def _are_prepositions(alternatives: str) -> bool:
    return PREPOSITIONS.issuperset(alternatives.split("|"))


def _trigger_lemmas(trigger: str, after: list[str | Slot]) -> frozenset[str]:
    """Takes the verb's particle out of `after`: "blew up <x>" and "blew <x> up" have the lemma "blow up"."""
    place = 1 if len(after) == 2 and isinstance(after[0], Slot) else 0
    has_particle = after[place : place + 1] and after[place] in _PARTICLES and after[place + 1 : place + 2] != ["of"]
    particle = f" {after.pop(place)}" if has_particle else ""
    return frozenset(form + particle for form in _forms(trigger))


def _forms(alternatives: str) -> frozenset[str]:
    words = alternatives.replace("_", " ").split("|")
    if not all(word.strip() for word in words):
        raise ObieError(f'"{alternatives}" has an empty alternative. Write no spaces around "|".')
    return frozenset(form for word in words for form in word_forms(word))


def _placed_before(before: list[str | Slot], is_passive: bool) -> Iterator[tuple[tuple[str, ...], Slot | str]]:
    phrases = [part for part in before if part not in (*_FILLER_WORDS, "'s")]
    if len(phrases) > 1:
        raise ObieError("Only one slot or word can stand before the trigger. For a longer sequence, use `tokens:`.")
    if "'s" in before:
        relations: tuple[str, ...] = (POSSESSOR,)
    elif len(before) > 1 and before[0] in _ARTICLES and isinstance(before[-1], Slot):
        relations = (MODIFIER,)
    else:
        relations = (OBJECT,) if is_passive else (SUBJECT,)
    yield from ((relations, phrase) for phrase in phrases)


def _placed_after(after: list[str | Slot], is_passive: bool) -> Iterator[tuple[tuple[str, ...], Slot | str]]:
    relations: tuple[str, ...] = (OBJECT,)
    for part in after:
        if isinstance(part, str) and part in _FILLER_WORDS:
            continue
        if isinstance(part, str) and _are_prepositions(part):
            relations = tuple(SUBJECT if is_passive and word == "by" else word for word in part.split("|"))
        elif relations:
            yield relations, part
            relations = ()
        else:
            shown = f"<{part.name}>" if isinstance(part, Slot) else f'"{part}"'
            raise ObieError(f"{shown} has no place in the clause. Put a preposition before it, or use `tokens:`.")
    if relations and relations != (OBJECT,):
        raise ObieError(f'The pattern ends in a preposition. Add a slot after it, as in "{after[-1]} <x>".')


def _parts(text: str) -> list[str | Slot]:
    parts: list[str | Slot] = []
    for part in _PART.finditer(text):
        if part[0] in ("<", ">"):
            raise ObieError(f'The pattern has a "{part[0]}" with no partner. A slot is written <name>.')
        parts.append(part[0] if part["slot"] is None else _slot(part["slot"], optional=bool(part["optional"])))
    names = [part.name for part in parts if isinstance(part, Slot)]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise ObieError(f"The pattern has two slots named <{twice}>. Rename one, and give its role under `roles:`.")
    if len(parts) > _MOST_PARTS:
        raise ObieError(f"The pattern has more than {_MOST_PARTS} parts. Split it into rules that build on each other.")
    return parts


def _slot(text: str, *, optional: bool) -> Slot:
    slot = _SLOT.fullmatch(text)
    if not slot:
        forms = "<name>, <name is Class>, <name usually Class> or <name = tokens>"
        raise ObieError(f"<{text}> is not a slot. Write {forms}.")
    hard, soft = (tuple(regex.split(r"\s+or\s+|\|", slot[key])) if slot[key] else () for key in ("hard", "soft"))
    shape = tuple(word for part in _parts(slot["shape"] or "") if isinstance(part, str) for word in _words(part))
    return Slot(slot["name"], hard, soft, optional, shape=shape)


def _words(part: str) -> list[Word]:
    if part == "...":
        return [Word(fewest=0, most=LONGEST_RUN)]
    repeat = part[-1] if len(part) > 1 and part[-1] in "?*+" else ""
    body = part.removesuffix(repeat)
    counts = {"fewest": int(repeat in ("", "+")), "most": 1 if repeat in ("", "?") else LONGEST_RUN}
    if len(body) > 2 and body[0] == body[-1] == "/":
        try:
            return [Word(frozenset(), frozenset(), regex.compile(body[1:-1]), **counts)]
        except (regex.error, ValueError, OverflowError, KeyError) as error:
            raise ObieError(f"{body} is not a regular expression: {error}.") from error
    alternatives = set(body.split("|")) if len(body) > 1 else {body}
    if len(alternatives) == 1 and not repeat and len(words := split_words(body)) > 1:
        return [Word(word_forms(word)) for word in words]
    forms = frozenset(form for word in alternatives - PARTS_OF_SPEECH - {""} for form in word_forms(word))
    return [Word(forms, PARTS_OF_SPEECH & alternatives, None, **counts)]

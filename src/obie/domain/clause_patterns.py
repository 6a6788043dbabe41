"""Reads a syntactic pattern, which is written as a short clause."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import regex

from obie.domain.patterns import TRIGGER, Slot, SyntacticPattern, split_parts
from obie.faults import ObieError
from obie.language.clauses import IDENTITY, MODIFIER, OBJECT, POSSESSOR, SUBJECT
from obie.language.dictionary import PREPOSITIONS, is_participle, word_forms

_BE = frozenset({"is", "are", "was", "were", "be", "been", "being"})
_ARTICLES = frozenset({"a", "an", "the"})
_FILLER_WORDS = _BE | _ARTICLES | {"has", "have", "had"}
_PARTICLES = frozenset({"up", "down", "out", "off", "away", "back", "over", "on", "in", "through", "around"})


def parse_syntactic(text: str) -> SyntacticPattern:
    """Reads `[subject] trigger [object] (preposition object)*`, or its passive."""
    parts = split_parts(text.removesuffix("."))
    for part in parts:
        if part.shape if isinstance(part, Slot) else not regex.fullmatch(r"[\w'|-]+", part):
            shown = f"<{part.name} = …>" if isinstance(part, Slot) else f'"{part}"'
            raise ObieError(f"{shown} belongs in a token pattern. Write `tokens:`, or for alternatives a|b.")
    parts = _with_owners([part.lower() if isinstance(part, str) else part for part in parts])
    at = next((n for n, part in enumerate(parts) if _is_predicate(part, parts[n + 1 :])), None)
    if at is None:
        raise ObieError("The pattern needs a trigger: a word, as in `<x> exploded`, or `<trigger is SomeEvent>`.")
    before, trigger, after = parts[:at], parts[at], parts[at + 1 :]
    place = 1 if len(after) == 2 and isinstance(after[0], Slot) else 0  # "blew <x> up", or "blew up <x>"
    word = after[place] if len(after) > place and isinstance(trigger, str) else None
    is_last = len(after) <= place + 1 or (
        isinstance(following := after[place + 1], str) and _are_prepositions(following)
    )
    if not isinstance(word, str) or word not in _PARTICLES or after[place + 1 : place + 2] == ["of"]:
        return _reading(before, trigger, after, "")
    phrasal = _reading(before, trigger, [*after[:place], *after[place + 1 :]], f" {word}")
    return (
        phrasal if is_last or word not in PREPOSITIONS else replace(phrasal, other=_reading(before, trigger, after, ""))
    )


def _reading(before: list[str | Slot], trigger: str | Slot, after: list[str | Slot], particle: str) -> SyntacticPattern:
    is_passive = not _BE.isdisjoint(before) and (isinstance(trigger, Slot) or _is_past(trigger))
    lemmas = frozenset(form + particle for form in _forms(trigger)) if isinstance(trigger, str) else frozenset()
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
        relations = (OBJECT,) if is_passive else (SUBJECT,) if _BE.isdisjoint(before) else (SUBJECT, IDENTITY)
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

"""What a one-word name stands for in a document that gives no more: "Voss", "Norvane", "NHS"."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from obie.collection.forms import ALIKE, Context, Member, Words, likeness
from obie.collection.portraits import initials
from obie.language.dictionary import is_everyday_word, rank_of

Contexts = Callable[[Sequence[Member]], Context]
_MOST_CANDIDATES = 12
_OUTNUMBERED = 4  # "Acme" is a thing of its own if it is so many times commoner than "Acme Research".


@dataclass
class _Candidate:
    word: str
    words: Words
    members: list[Member]
    contexts: Contexts

    @cached_property
    def vouched(self) -> int:
        """How many more documents use the word for it than for something else."""
        return sum(((self.word,) in m.form.aliases) - ((self.word,) in m.form.rivals) for m in self.members)

    @cached_property
    def sorts(self) -> set[str]:
        return {member.form.sort for member in self.members}

    @cached_property
    def context(self) -> Context:
        return self.contexts(self.members)


def expand(word: str, members: Sequence[Member], contexts: Contexts) -> Iterator[tuple[Member, Words | None]]:
    """`members` have the word as a handle. Gives each that has only that word, with the longer name if one fits."""
    short = [member for member in members if member.form.words == (word,)]
    by_name = defaultdict(list)
    for member in members:
        if len(member.form.words) > 1:
            by_name[member.form.words].append(member)
    candidates = [_Candidate(word, words, own, contexts) for words, own in by_name.items()]
    candidates = sorted((c for c in candidates if c.vouched >= 0), key=lambda c: (-c.vouched, -len(c.members), c.words))
    fitting: dict[str, list[_Candidate]] = {}
    for member in short:
        form = member.form
        if form.sort not in fitting:
            fitting[form.sort] = [c for c in candidates if _fits(form.sort, c)][:_MOST_CANDIDATES]
        own = [candidate for candidate in fitting[form.sort] if candidate.words not in form.rivals]
        is_identified = any(trait in ("link", "place") for trait, _ in form.traits)
        yield member, None if is_identified or not own else _choose(member, own, len(short), contexts)


def _fits(sort: str, candidate: _Candidate) -> bool:
    """A rare word may well have been given the wrong class, where there was only that to go by."""
    word, words = candidate.word, candidate.words
    if (word,) == initials(words):
        return sort != "person"
    if "place" in candidate.sorts and sort in ("place", ""):
        return candidate.vouched > 0 and word not in words
    if sort == "place":  # Clubs and firms are named after their towns.
        return candidate.vouched > 0 and "person" not in candidate.sorts and is_rare(word)
    return sort in candidate.sorts - {""} or is_rare(word)


def is_rare(word: str) -> bool:
    return not rank_of(word.capitalize()) and not rank_of(word)


def _choose(member: Member, candidates: list[_Candidate], count: int, contexts: Contexts) -> Words | None:
    """`count` is the number of documents that have only the word."""
    if member.form.sort != "person":
        # A word that opens many names is their country or their parent.
        is_parent = len({c.words[1] for c in candidates if c.words[0] == c.word}) >= _OUTNUMBERED
        candidates = [
            c
            for c in candidates
            if (c.word,) == initials(c.words)
            or (count <= _OUTNUMBERED * len(c.members) and not (is_parent and c.word in c.words))
        ]
    if not candidates:
        return None
    best = candidates[0]
    if _is_plain(member, best) and all(_is_akin(best.words, other.words) for other in candidates[1:]):
        return best.words
    context = contexts([member])
    scores = [likeness(context, c.context, c.words) + 2 * bool(c.vouched) for c in candidates]
    least = max(0.6 * max(scores), ALIKE)
    if chosen := next((c for c, score in zip(candidates, scores, strict=True) if score >= least), None):
        return chosen.words
    is_usual = best.vouched >= 3 and 2 * best.vouched > sum(candidate.vouched for candidate in candidates)
    return best.words if is_usual and not member.form.is_common else None


def _is_plain(member: Member, candidate: _Candidate) -> bool:
    """Whether the word would tell a reader which is meant, if the collection holds no other."""
    word, words, form = candidate.word, candidate.words, member.form
    if form.is_common or (form.sort and form.sort not in candidate.sorts and not is_rare(word)):
        return False
    if "person" in candidate.sorts:
        return word == words[-1] and is_rare(word)
    return candidate.vouched > 0 or (word == words[0] and len(words) == 2 and not is_everyday_word(word))


def _is_akin(one: Words, other: Words) -> bool:
    return set(one) <= set(other) or set(other) <= set(one)

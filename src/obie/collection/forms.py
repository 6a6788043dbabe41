"""What is compared when documents are asked whether they speak of one thing."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from obie.annotations import Place

Words = tuple[str, ...]
Context = frozenset[str]
"""Words near a thing, names in its document after "@", and after "+" what it is tied to: its job, its employer."""

COPY, STORY, NAME, DESCRIPTION, INCIDENT = "copy", "story", "name", "description", "incident"
ALIKE = 3.5
"""Two contexts with this likeness share two names, or a tie and a word, or a name and three words."""
_WEIGHTS = {"@": 2, "+": 3}
_DAY = re.compile(r"\d{4}(-\d\d){0,2}")


class Form(NamedTuple):
    """A name as one document has it."""

    words: Words
    sort: str  # person, organisation, place, or its most general class; empty if it has none
    traits: tuple[tuple[str, str], ...] = ()  # each can have but one value: an identifier, a date of birth
    aliases: tuple[Words, ...] = ()  # the document's other names for it
    rivals: tuple[Words, ...] = ()  # names that it is not known by: her aliases or the document say so
    is_common: bool = False  # Many things may go by it: "Ann", "Mr Lee".
    spellings: tuple[str, ...] = ()  # the aliases as they are written


@dataclass(frozen=True, slots=True)
class Portrait:
    """Something of one document that may be the same as something of another: a name, an incident, the story."""

    kind: str
    labels: tuple[str, ...]  # digests by which it is known again after a new extraction, its own first
    form: Any  # for a name a Form; always JSON
    handles: frozenset[int] = frozenset()  # Only those that share one are compared.
    context: Context = frozenset()
    position: int = 0  # among the document's entities or incidents
    name: str = ""
    type: str | None = None
    place: Place | None = None
    date: str | None = None


@dataclass(slots=True, eq=False)
class Member:
    """A portrait as it is stored, with the thing that it has been found to be."""

    number: int
    kind: str
    document: str
    labels: str
    stored_form: str
    name: str
    type: str | None
    day: str
    place: str | None  # as JSON
    expansion: str | None  # of a short name, the words of the longer one that it stands for
    block: int | None  # Of an incident, it is the same for all that their links alone have joined.
    thing: str | None
    doubt: str | None  # why it may not belong there
    pending: int  # as it was read
    key: tuple[str, str] = field(init=False)  # It orders members whatever the order of their arrival.
    stored_grouping: tuple[int | None, str | None, str | None] = field(init=False)

    def __post_init__(self) -> None:
        self.key, self.stored_grouping = (self.document, self.labels), self.grouping

    @property
    def grouping(self) -> tuple[int | None, str | None, str | None]:
        return self.block, self.thing, self.doubt

    @property
    def form(self) -> Form:
        return _form(self.stored_form)

    @property
    def words(self) -> Words:
        return tuple(self.expansion.split()) if self.expansion else self.form.words


@lru_cache(maxsize=1 << 15)
def _form(stored: str) -> Form:
    return Form(*_frozen(json.loads(stored)))


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def code(*parts: object) -> int:
    """A digest that SQLite keeps as an integer."""
    text = "\0".join(map(str, parts)).encode(errors="surrogatepass")
    return int.from_bytes(hashlib.blake2b(text, digest_size=8).digest()) >> 1


def label(*parts: object) -> str:
    return f"{code(*parts) >> 23:010x}"


def block_of(words: Words) -> int:
    """Names are compared only if their last words start alike."""
    return code(NAME, words[-1][:4] if words[-1].isalpha() else words[-1])


def likeness(one: Context, other: Context, but: Iterable[str] = ()) -> float:
    """`but` are the words of the names in question, which say nothing."""
    own = set(but)
    return sum(_WEIGHTS.get(token[0], 0.5) for token in one & other if token.lstrip("@+") not in own)


def day_of(value: object) -> str | None:
    """The year, month or day of a TIMEX3 value or an ISO date, if it has one."""
    match = _DAY.match(value) if isinstance(value, str) else None
    return match[0] if match and match.string[match.end() : match.end() + 1] in ("", "-", "T", " ") else None

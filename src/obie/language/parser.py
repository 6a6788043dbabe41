"""Runs spaCy over a section of a document."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from obie.documents.casing import restore_case
from obie.documents.sections import Stretch, paragraphs
from obie.language.capitals import with_capitals
from obie.language.dictionary import usual_form
from obie.language.models import PARSER_VERSION
from obie.language.parse import Parse

if TYPE_CHECKING:
    from obie.language.tagger import Tagger

VERSION = f"{PARSER_VERSION}-2"
"""Stored parses of another version are made again. Raise it with any change that alters a parse."""

_MOST_WORDS = 200_000
_CLOSING = frozenset({"Bros.", "Co.", "Corp.", "Inc.", "Jr.", "Ltd.", "Sr.", "etc."})
_OPENING = frozenset(
    {
        "A",
        "After",
        "An",
        "As",
        "At",
        "Both",
        "But",
        "He",
        "Her",
        "His",
        "However",
        "I",
        "If",
        "In",
        "It",
        "Its",
        "Later",
    }
    | {"Nobody", "On", "She", "That", "The", "Their", "There", "These", "They", "This", "We", "When"}
)
_QUOTES = str.maketrans("‘’ʼ“”", "'''\"\"")
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060\x00-\x08\x0e-\x1f\x7f]")
# Brackets part words, as in "(ZDV)-induced". The tokenizer takes quadratic time on a long run, so that is cut too.
_CHUNK = re.compile(r"[()\[\]]|(?<=[)\]])[-/]|[^\s()\[\]]{1,120}")


def plain_text(text: str) -> str:
    """The parser knows "didn't" only with a straight apostrophe. Each character keeps its offset."""
    return _INVISIBLE.sub(" ", text).translate(_QUOTES)


def readable_text(text: str) -> str:
    text = plain_text(text)
    is_one_case = text.isupper() or (text.islower() and len(text.split(maxsplit=2)) > 2)  # Fewer words are a term.
    return with_capitals(text) if is_one_case else restore_case(text, usual_form)


@cache
def _tagger() -> Tagger:
    from obie.language.tagger import Tagger

    return Tagger()


@lru_cache(maxsize=1 << 16)
def _split(chunk: str) -> list[tuple[int, str]]:
    tokenizer: Any = _tagger().nlp.tokenizer
    if chunk.isascii() and chunk.isalpha() and chunk not in tokenizer.rules:
        return [(0, chunk)]
    return [(token.idx, token.text) for token in tokenizer(chunk)]


def split_words(text: str) -> list[str]:
    """A term's words, cut as a document's are."""
    return [word for chunk in _CHUNK.findall(plain_text(text)) for _, word in _split(chunk)]


def _with_full_stops(tokens: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """In "She sued Acme Inc. The case failed", the stop ends the sentence too, and the parser must see it."""
    for (at, word), (_, following) in pairwise([*tokens, (0, "")]):
        if word in _CLOSING and following in _OPENING:
            yield from ((at, word[:-1]), (at + len(word) - 1, "."))
        else:
            yield at, word


def parse_text(text: str, *, offset: int = 0, only: Iterable[Stretch] | None = None) -> Parse:
    """Parses a section that begins at `offset` in its document, or `only` some stretches of it, each as a paragraph."""
    if len(_tagger().nlp.vocab) > _MOST_WORDS:  # spaCy keeps every word that it meets.
        _tagger.cache_clear()
    readable = readable_text(text)
    parse = Parse([], [], [], [], [], [], [], [], [], [])
    unparsed = []
    for start, end in paragraphs(readable) if only is None else only:
        tokens = [
            (chunk.start() + at, word)
            for chunk in _CHUNK.finditer(readable, start, end)
            for at, word in _split(chunk[0])
        ]
        if not tokens:
            continue
        tokens = list(_with_full_stops(tokens))
        spaces = [at + len(word) < following for (at, word), (following, _) in pairwise([*tokens, (0, "")])]
        unparsed.append(([word for _, word in tokens], spaces))
        parse.starts.extend(offset + at for at, _ in tokens)
        parse.ends.extend(offset + at + len(word) for at, word in tokens)
    if unparsed:
        _tagger().fill(parse, unparsed)
    return parse

"""Any number of terms in an SQLite file, looked up so that neither time nor memory grows with their number."""

from __future__ import annotations

import json
import sqlite3
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from obie.language.analysis import Analysis
from obie.language.dictionary import base_forms
from obie.language.parse import Tokens
from obie.language.pieces import Pieces, name_key

INDEX_VERSION = 1
"""Stored indexes of another version are made again. Raise it with any change to the keys or the tables."""
OPENERS = ("a", "an", "the", "to", "be", "is", "are", "was", "were")  # "a bomb", "to sink", "was sunk"


class Term(NamedTuple):
    term: str
    meaning: str  # as its file spells it
    source: str  # "listed term", or "member", "label", "synonym" or "example" of the ontology
    is_name: bool
    link: str | None = None
    conditions: str = ""
    line: int = 0


def write_index(file: Path, terms: Iterable[Term], notes: Mapping[str, object]) -> None:
    """`notes` are kept as they stand once the last term has been read."""
    with closing(sqlite3.connect(file)) as database, database:
        database.executescript(
            f"""PRAGMA journal_mode = OFF;
            CREATE TABLE terms (key, {", ".join(Term._fields)});
            CREATE TABLE notes (content)"""
        )
        rows = ((key, *term) for term in terms for key in _keys(term))
        database.executemany(f"INSERT INTO terms VALUES (?{', ?' * len(Term._fields)})", rows)
        database.execute("CREATE INDEX terms_by_key ON terms (key)")
        database.execute("INSERT INTO notes VALUES (?)", (json.dumps(notes),))


class TermIndex:
    def __init__(self, file: Path) -> None:
        uri = f"{file.absolute().as_uri()}?immutable=1"
        self._database = sqlite3.connect(uri, uri=True, check_same_thread=False)
        self.notes = json.loads(self._database.execute("SELECT content FROM notes").fetchone()[0])
        self.meanings: dict[str, str] = {}
        """The class for each spelling that is not the class's own name."""
        self.place = ""
        """The list's file name."""

    def terms(self, keys: Collection[str]) -> Iterator[tuple[str, Term]]:
        query = "SELECT terms.* FROM json_each(?) CROSS JOIN terms ON terms.key = value"
        for key, term, meaning, *rest in self._database.execute(query, (json.dumps(list(keys)),)):
            yield key, Term(term, self.meanings.get(meaning, meaning), *rest)

    def openings(self, keys: Collection[str]) -> list[str]:
        """The keys that a longer one starts with. "!" is the character after the space."""
        query = """SELECT value FROM json_each(?) WHERE EXISTS
            (SELECT 1 FROM terms WHERE terms.key > value || ' ' AND terms.key < value || '!')"""
        return [key for (key,) in self._database.execute(query, (json.dumps(list(keys)),))]


def find_terms(indexes: Sequence[TermIndex], analysis: Analysis) -> Iterator[tuple[Tokens, Term, TermIndex]]:
    """Every term that whole tokens of one sentence spell. All runs grow together, a piece at a time."""
    parse = analysis.parse
    pieces = Pieces(analysis.text, parse.starts[0], parse.ends[-1])
    firsts = [bisect_right(parse.starts, start) - 1 for start in pieces.starts]
    lasts = [bisect_right(parse.starts, end - 1) - 1 for end in pieces.ends]
    sentences = [*map(parse.sentence_of, firsts), None]
    closes = [last != following for last, following in zip(lasts, [*firsts[1:], None], strict=False)]
    singles: dict[str, list[int]] = defaultdict(list)
    for at, key in enumerate(pieces.keys):
        if not at or closes[at - 1]:
            singles[key].append(at)
    for index in indexes:
        runs, length = singles, 1  # Each key, with the last piece of each run that spells it.
        while runs:
            spelled = defaultdict(list)
            for key, ends in runs.items():
                for at in filter(closes.__getitem__, ends):
                    for form in _forms(key, parse.lowers[lasts[at]], parse.lemmas[lasts[at]]):
                        spelled[form].append((firsts[at - length + 1], lasts[at] + 1))
            yield from ((tokens, term, index) for key, term in index.terms(spelled) for tokens in spelled[key])
            longer = defaultdict(list)
            for key in index.openings(runs):
                for at in runs[key]:
                    if sentences[at] == sentences[at + 1]:
                        longer[f"{key} {pieces.keys[at + 1]}"].append(at + 1)
            runs, length = longer, length + 1


def _forms(key: str, word: str, lemma: str) -> tuple[str, ...]:
    """A run's key as it stands, and with its last word uninflected."""
    return (key,) if word == lemma else (key, key.removesuffix(name_key(word)) + name_key(lemma))


def _keys(term: Term) -> set[str]:
    opener, _, rest = term.term.partition(" ")
    key = name_key(rest if rest and opener in OPENERS else term.term)
    if term.is_name:
        return {key}
    opening, space, last = key.rpartition(" ")
    return {key, *(opening + space + base for base in base_forms(last, "noun"))}

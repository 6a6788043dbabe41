"""Mentions of the terms in the user's lists and of the ontology's individuals, and the links that they carry."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from obie.domain.lexicon import Entry, Match, Note
from obie.extraction.names import is_legal_form
from obie.language.dictionary import known_words
from obie.language.parse import Parse, Tokens
from obie.ontology import Ontology

_WHOLE_NAMES = ("PERSON", "GPE")  # A part of such a name means something else: "Harrison Ford", "New York".


def listed_terms(parse: Parse, matches: Iterable[Match], note: Note) -> dict[Tokens, list[Entry]]:
    """The listed terms that stand as mentions, each with exactly its own words."""
    listed = [(tokens, entry) for tokens, entry in matches if entry.is_listed]
    covered = {token for tokens, _ in listed for token in range(*tokens)}
    found = defaultdict(list)
    for (first, stop), entry in listed:
        is_verb = parse.pos[first] in ("VERB", "AUX") and parse.lemmas[first] in known_words("verb")
        name = parse.name_runs[first] if parse.name_labels[first] in _WHOLE_NAMES else (first, stop)
        if not entry.is_name and stop - first == 1 and is_verb:
            note((first, stop), f"matches the {entry}, but is a verb here.")
        elif entry.is_name and any(t not in covered and _is_name_word(parse, t) for t in range(*name)):
            note((first, stop), f"matches the {entry}, but is part of the longer name of a person or place.")
        else:
            found[first, stop].append(entry)
    return dict(found)


def link_of(entries: Iterable[Entry], type_: str | None, ontology: Ontology) -> str | None:
    """The identifier of the entries that suit a mention's class, unless they have several."""
    links = {entry.link for entry in entries if entry.link and type_ and ontology.on_one_line(entry.meaning, type_)}
    return links.pop() if len(links) == 1 else None


def _is_name_word(parse: Parse, token: int) -> bool:
    return parse.pos[token] == "PROPN" and parse.words[token].istitle() and not is_legal_form(parse.words[token])

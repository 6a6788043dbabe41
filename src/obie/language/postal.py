"""Street addresses and post-office boxes, as they are written in the United States and Britain."""

from __future__ import annotations

import re
from collections.abc import Iterator

from obie.language.parse import Parse

_WAYS = (
    "Street|Avenue|Road|Boulevard|Lane|Drive|Way|Place|Square|Court|Terrace|Parkway|Highway|Plaza|Circle|Close|Crescent"
    "|Gardens|Grove|Row|Mews|Walk|Quay|Loop|Trail"
)
_SHORT_WAYS = "St|Ave|Rd|Blvd|Ln|Dr|Pl|Sq|Ct|Pkwy|Hwy"
_DOT = r"(?:\.(?=,| (?:[a-z#]|[NS]\.?[EW]\b|Suite|Apt)))?"  # Otherwise it may be the sentence's.
_NAME = r"(?:(?:St|Mt|Ft|Jr|Dr|[NSEW])\.|[A-Z][\w'’-]{0,24})"
_SPACE = r"(?: |\r?\n)"
_NEXT = r"(?:,? {0,2}\r?\n {0,40}|, )"
_ROOM = r"(?:(?i:Suite|Ste\.?|Apt\.?|Apartment|Unit|Flat|Floor|Room) |#)\w{1,5}"
_STREET = (
    rf"(?:{_ROOM}, )?\d{{1,5}}[A-Za-z]?(?:[-–]\d{{1,5}})? (?:(?:{_NAME}|\d{{1,3}}(?i:st|nd|rd|th)){_SPACE}){{1,4}}"
    rf"(?:(?:{_WAYS}|{_WAYS.upper()})\b|(?:{_SHORT_WAYS}|{_SHORT_WAYS.upper()})\b{_DOT})"
    rf"(?:,? [NS](?:[EW]\b|\.[EW]\.))?(?:,? {_ROOM})?"
)
_BOX = r"(?i:P\.? ?O\.? Box) \d{1,6}"
_TOWN = rf"{_NAME}(?: {_NAME}){{0,2}}"
_POSTCODE = r"[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d"
_ZIP = r"\d{5}(?:-\d{4})?"
_ADDRESS = re.compile(
    rf"(?<![\w.,$£€/-])(?=[\dPpSAUFR#])(?P<street>{_STREET}|{_BOX})"
    rf"(?P<code>(?:{_NEXT}{_TOWN}){{0,3}}(?:,? D\.C\.)?(?:{_NEXT}| {{1,2}})(?:{_POSTCODE}|(?<!\d )(?:{_ZIP})))?(?!\w)"
)
_NEXT_TOWN = re.compile(rf", (?P<town>{_TOWN})")


def street_addresses(text: str, parse: Parse) -> Iterator[tuple[tuple[int, int], str]]:
    """Each address's offsets, and its lines joined by commas."""
    stop = parse.ends[-1]
    for match in _ADDRESS.finditer(text, parse.starts[0], stop):
        start, end = match.span()
        words = parse.words[slice(*parse.tokens_at(*match.span("street")) or (0, 0))]
        if match["street"].isupper() and any(word.islower() for word in words[1:-1]):
            continue  # Capitals mark no names in upper-case text, but the restored case does.
        if not match["code"]:
            if not _stands_alone(parse, start, end):
                continue
            for _ in range(2):  # With no postcode to close it, only the names of places can continue it.
                town = _NEXT_TOWN.match(text, end, stop)
                tokens = town and parse.tokens_at(*town.span("town"))
                if town and tokens and all(label == "GPE" for label in parse.name_labels[slice(*tokens)]):
                    end = town.end()
        street, rest = " ".join(match["street"].split()), text[match.end("street") : end]
        yield (start, end), street + re.sub(r",?\s*\n\s*", ", ", rest)


def _stands_alone(parse: Parse, start: int, end: int) -> bool:
    """Not "12 Wall Street banks", nor "in 1987 Wall Street crashed"."""
    tokens = parse.tokens_at(start, end)
    if not tokens:
        return False
    first, stop = tokens
    is_year = re.fullmatch(r"(19|20)\d\d", parse.words[first]) and parse.lowers[first - 1] != "at"
    is_modifier = parse.deps[stop - 1] in ("compound", "nmod") and parse.tags[parse.heads[stop - 1]] in ("NNS", "NNPS")
    return not (is_year or is_modifier)

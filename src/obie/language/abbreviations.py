"""Abbreviations that a text defines, as in "support vector machine (SVM)", by the test of Schwartz and Hearst."""

from __future__ import annotations

from collections.abc import Iterator

from obie.language.parse import Parse, Tokens

_LONGEST = 10  # characters of an abbreviation


def definitions(parse: Parse) -> Iterator[tuple[Tokens, Tokens]]:
    """Each abbreviation in brackets, with the words before it that it stands for."""
    for bracket in (token for token, word in enumerate(parse.words[:-2]) if word == "("):
        first, stop = bracket + 1, bracket + 2
        while stop < len(parse) and parse.starts[stop] == parse.ends[stop - 1] and parse.words[stop] not in "),;":
            stop += 1
        short = "".join(parse.words[first:stop])
        is_closed = stop < len(parse) and parse.words[stop] in "),;"
        is_short = is_closed and 2 <= len(short) <= _LONGEST and any(map(str.isupper, short))
        if is_short and (start := _start_of_long_form(parse, short, bracket)) is not None:
            yield (first, stop), (start, bracket)


def _start_of_long_form(parse: Parse, short: str, stop: int) -> int | None:
    """The abbreviation's letters are found in order from the right, and its first opens a word."""
    letters = [letter for letter in short.lower() if letter.isalnum()]
    earliest = max(parse.sentences[parse.sentence_of(stop)][0], stop - min(len(letters) + 6, 3 * len(letters)))
    for token in range(stop - 1, earliest - 1, -1):
        word = parse.lowers[token]
        if word in ("(", ")", ";", ":"):
            break
        for place in range(len(word) - 1, -1, -1):
            if word[place] == letters[-1] and (len(letters) > 1 or (place == 0 and parse.pos[token] != "DET")):
                letters.pop()
                if not letters:
                    return token if parse.ends[stop - 1] - parse.starts[token] > len(short) else None
    return None

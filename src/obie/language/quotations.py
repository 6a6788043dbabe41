"""Who says what: quotations, and the sources of reported speech."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from obie.language.clauses import dependents, surface_subjects
from obie.language.parse import Parse, Tokens

SAYING = frozenset(
    {"acknowledge", "add", "admit", "allege", "announce", "answer", "argue", "ask", "assert", "claim", "comment"}
    | {"complain", "conclude", "confirm", "contend", "continue", "cry", "declare", "deny", "disclose", "estimate"}
    | {"exclaim", "explain", "insist", "maintain", "note", "post", "recall", "remark", "reply", "report", "respond"}
    | {"reveal", "say", "shout", "state", "suggest", "tell", "testify", "tweet", "warn", "whisper", "write"}
)
_MARKS = ('"', "``", "''", "«", "»")
_FEWEST_WORDS = 4  # Fewer, with no verb of saying beside them, are a title or a turn of phrase.


@dataclass(frozen=True, slots=True)
class Quotation:
    tokens: Tokens  # inside the marks
    speaker: int | None  # the head of the phrase that says who speaks


def find_quotations(parse: Parse, text: str) -> list[Quotation]:
    runs = list(_quoted(parse, text))
    inside = {token for run in runs for token in range(*run)}
    found: list[Quotation] = []
    for first, stop in runs:
        start, end = parse.sentences[parse.sentence_of(first)][0], parse.sentences[parse.sentence_of(stop - 1)][1]
        if parse.words[stop - 1] in ",?!" and end <= stop + 1 < len(parse):  # The parser cut before "she asked".
            end = parse.sentences[parse.sentence_of(stop + 1)][1]
        verbs = [t for t in (*range(start, first), *range(stop, end)) if _says(parse, t) and t not in inside]
        verbs.sort(key=lambda verb: min(abs(first - verb), abs(verb - stop)))
        speaker = next((s for verb in verbs if (s := _speaker(parse, verb, inside)) is not None), None)
        if not verbs and found and _goes_on(parse, text, found[-1].tokens[1], first):
            speaker = found[-1].speaker
        if speaker is not None or stop - first >= _FEWEST_WORDS:
            found.append(Quotation((first, stop), speaker))
    return found


def quotation_at(quotations: list[Quotation], token: int) -> Quotation | None:
    number = bisect_right(quotations, token, key=lambda quotation: quotation.tokens[0]) - 1
    return quotations[number] if number >= 0 and token < quotations[number].tokens[1] else None


def source_of(parse: Parse, quotations: list[Quotation], token: int) -> int | None:
    """The head of the phrase that says on whose word something is reported: "..., [police] said"."""
    if (quotation := quotation_at(quotations, token)) and quotation.speaker is not None:
        return quotation.speaker
    while True:
        for preposition in (child for child in parse.children[token] if parse.lowers[child] == "according"):
            below = (noun for to in parse.children[preposition] for noun in dependents(parse, to, "pobj"))
            return next(below, None)
        for aside in (child for child in dependents(parse, token, "parataxis") if _says(parse, child)):
            return _speaker(parse, aside, set())
        if (governor := parse.heads[token]) == token:
            return None
        if parse.deps[token] == "ccomp" and _says(parse, governor):
            return _speaker(parse, governor, set())
        token = governor


def _says(parse: Parse, token: int) -> bool:
    return parse.pos[token] == "VERB" and parse.lemmas[token] in SAYING


def _speaker(parse: Parse, verb: int, quoted: set[int]) -> int | None:
    if dependents(parse, verb, "nsubjpass"):
        return None
    # After a quotation, the parser may take the subject for an object: "said Ann".
    inverted = dependents(parse, verb, "dobj") if parse.words[verb - 1] in (*_MARKS, ",") else []
    heads = (*reversed(surface_subjects(parse, verb)), *inverted)  # Of two subjects, the first is a stray.
    return next((head for head in heads if head not in quoted and parse.pos[head] in ("NOUN", "PROPN", "PRON")), None)


def _goes_on(parse: Parse, text: str, earlier_stop: int, first: int) -> bool:
    """ "…," she said. "[…]" is hers too, within the paragraph, and so is a quotation that was left open."""
    is_open = parse.words[earlier_stop] not in _MARKS or earlier_stop == first - 1
    between = text[parse.ends[earlier_stop - 1] : parse.starts[first]]
    opens_sentence = first - parse.sentence_starts[parse.sentence_of(first)] <= 1
    return is_open or (
        opens_sentence and "\n\n" not in between and parse.sentence_of(first) - parse.sentence_of(earlier_stop) <= 1
    )


def _quoted(parse: Parse, text: str) -> Iterator[Tokens]:
    """A mark opens if space comes before it and none after. A paragraph's end closes what is open."""
    first = None
    for token, word in enumerate(parse.words):
        before = text[parse.ends[token - 1] : parse.starts[token]] if token else "\n"
        if first is not None and first < token and before.count("\n") > 1:
            yield first, token
            first = None
        if word in _MARKS:
            is_joined = token + 1 < len(parse) and parse.ends[token] == parse.starts[token + 1]
            opens = word in ("``", "«") or (is_joined and (bool(before) or parse.words[token - 1] in "(:—"))
            if first is not None and first < token and not opens:
                yield first, token
            first = token + 1 if opens else None

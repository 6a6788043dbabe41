"""Phrases that refer, with what their own words tell of what they refer to."""

from __future__ import annotations

from dataclasses import dataclass

from obie.language.analysis import Analysis
from obie.language.parse import Parse, Tokens
from obie.language.quotations import quotation_at

SORTS = ("person", "organisation", "place", "object", "event", "time", "abstract")
_PRONOUNS = {
    "I": ("i", "me", "my", "mine", "myself"),
    "we": ("we", "us", "our", "ours", "ourselves", "'s"),
    "you": ("you", "your", "yours", "yourself", "yourselves"),
    "he": ("he", "him", "his", "himself"),
    "she": ("she", "her", "hers", "herself"),
    "it": ("it", "its", "itself"),
    "they": ("they", "them", "their", "theirs", "themselves"),
    "this": ("this", "that", "these", "those"),
    "here": ("here",),
    "there": ("there",),
}
PRONOUNS = {word: form for form, words in _PRONOUNS.items() for word in words}
_DETERMINED = {"the": "definite", "a": "indefinite", "an": "indefinite"} | dict.fromkeys(_PRONOUNS["this"], "pointed")
_CONTRASTING = ("another", "other", "others", "else", "different")
_GENDERED = {
    "he": {"mr", "sir", "lord", "king", "prince", "man", "boy", "father", "son", "brother", "husband", "uncle"}
    | {"gentleman", "spokesman", "businessman", "grandfather", "nephew", "duke", "emperor", "pope"},
    "she": {"mrs", "ms", "miss", "dame", "lady", "queen", "princess", "woman", "girl", "mother", "daughter", "sister"}
    | {"wife", "aunt", "spokeswoman", "businesswoman", "chairwoman", "grandmother", "niece", "actress", "widow"},
}
_GENDERS = {word: gender for gender, words in _GENDERED.items() for word in words}


@dataclass(frozen=True, slots=True)
class Referring:
    head: int
    tokens: Tokens  # the whole phrase
    form: str  # a pronoun's own ("she" for "her"), or "name", "list", "definite", "indefinite", "other", …
    sort: str  # one of `SORTS`
    chance: float  # that it refers at all
    is_plural: bool
    gender: str | None  # "he" or "she", where a word of it tells
    voice: str | int | None  # who utters it: a speaker's name, or the first token of a quotation

    @property
    def is_pronoun(self) -> bool:
        return self.form in _PRONOUNS


def describe(analysis: Analysis, head: int, is_list: bool, tokens: Tokens, sort: str, chance: float) -> Referring:
    parse, (first, stop) = analysis.parse, tokens
    form = "list" if is_list else _form(parse, head, first)
    is_plural = form in ("list", "we", "they") or parse.tags[head] in ("NNS", "NNPS")
    titles = parse.lowers[first:head] if form == "name" else [parse.lemmas[head]]
    genders = (_GENDERS.get(word.rstrip(".")) for word in titles if not is_plural)
    gender = form if form in _GENDERED else next(filter(None, genders), None)
    if stop < len(parse) and parse.tags[stop] == "POS":
        stop += 1
    return Referring(head, (first, stop), form, sort, chance, is_plural, gender, _voice(analysis, head))


def _form(parse: Parse, head: int, first: int) -> str:
    if parse.lowers[head] in PRONOUNS and parse.pos[head] != "PROPN":
        return PRONOUNS[parse.lowers[head]]
    if parse.pos[head] in ("PROPN", "NUM"):
        return "name" if parse.pos[head] == "PROPN" else "number"
    if any(parse.lowers[token] in _CONTRASTING for token in (head, *parse.children[head])):
        return "other"
    if any(parse.deps[child] == "poss" for child in parse.children[head]):
        return "possessed"
    if parse.deps[head] == "compound":
        return "modifier"
    return _DETERMINED.get(parse.lowers[first]) or ("counted" if parse.pos[first] in ("DET", "NUM") else "bare")


def _voice(analysis: Analysis, head: int) -> str | int | None:
    if quotation := quotation_at(analysis.quotations, head):
        return quotation.tokens[0]
    return analysis.speaker_at(head)

"""For each referring phrase, the earlier ones that it may repeat, and the evidence for each."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from obie.domain.network import Rows, unit
from obie.extraction.general.choices import Choices, Codes, bucket, codes
from obie.extraction.general.extents import Tree
from obie.extraction.general.referring import Referring
from obie.language.analysis import Analysis
from obie.language.quotations import quotation_at

NONE = -1  # the option that a phrase brings in something new
_NEAREST = {True: 24, False: 8}  # for a pronoun, and for any other phrase
_ALIKE = 6  # earlier phrases with its head, with a word of its, of its sort, or with a near meaning
_CONTENT = ("NOUN", "PROPN", "ADJ", "NUM")


def antecedent_choices(analysis: Analysis, tree: Tree, table: NDArray[np.int8], found: Sequence[Referring]) -> Choices:
    parse, count = analysis.parse, len(found)

    def column(values: Iterable[object], missing: int = 0) -> Rows:
        """With one more item, for the option of none."""
        return np.array([*values, missing], np.int64)

    def numbered(values: Iterable[Hashable]) -> Rows:
        numbers: dict[Hashable, int] = {}
        return column((numbers.setdefault(value, len(numbers)) for value in values), -1)

    head, first, stop = column((r.head for r in found), -1), *map(column, zip(*(r.tokens for r in found), strict=True))
    form, sort, gender = (column(codes(str(getattr(r, key)) for r in found)) for key in ("form", "sort", "gender"))
    is_pronoun, is_plural = column(r.is_pronoun for r in found), column(r.is_plural for r in found)
    is_name, voice = column(r.form == "name" for r in found), numbered(r.voice for r in found)
    is_quoted, chance = column(isinstance(r.voice, int) for r in found), column(r.chance * 4.99 for r in found)
    quotations = (quotation_at(analysis.quotations, r.head) for r in found)
    speaker = column((-2 if not q or q.speaker is None else q.speaker for q in quotations), -2)
    key = numbered(r.form if r.is_pronoun else (parse.lemmas[r.head], r.form == "list") for r in found)
    wording = numbered(parse.term((r.tokens[0], r.tokens[1] - (parse.tags[r.tokens[1] - 1] == "POS"))) for r in found)
    opening = numbered(parse.term((r.tokens[0], r.head + 1)).removeprefix("the ") for r in found)
    word = np.where(is_pronoun, tree.lowers[head], form)
    content = [[t for t in range(*r.tokens) if parse.pos[t] in _CONTENT] for r in found]
    lemmas = np.unique(tree.lemmas[[*head[:-1], *(token for own in content for token in own)]])
    words = _bags(content, tree, lemmas)
    modifiers = _bags([[t for t in own if t < r.head] for r, own in zip(found, content, strict=True)], tree, lemmas)
    heads = _bags([[] if r.is_pronoun else [r.head] for r in found], tree, lemmas)
    initials = column(codes(_initials(parse.words[slice(*r.tokens)]) for r in found))
    vectors = unit(table[head + 1].astype(np.float32))
    sums = np.cumsum(table[: len(parse) + 1], axis=0, dtype=np.float32)
    means = unit(sums[stop] - sums[first])
    likeness = vectors @ vectors.T

    order, pronoun = np.arange(count), is_pronoun[:-1] > 0
    earlier = order[:, None] > order
    same_key = earlier & (key[:-1, None] == key[:-1])
    agrees = earlier & (sort[:-1, None] == sort[:-1]) & (is_plural[:-1, None] == is_plural[:-1])
    nominal = earlier & ~pronoun[:, None] & ~pronoun
    in_words = np.unpackbits(words[:-1].view(np.uint8), axis=1, bitorder="little").view(bool)
    has_head = in_words[:, np.searchsorted(lemmas, tree.lemmas[head[:-1]])]
    shares = nominal & (has_head | has_head.T)
    shares |= nominal & (tree.lowers[head[:-1], None] == initials[:-1])
    is_option = earlier & (order[:, None] - order <= np.where(pronoun, _NEAREST[True], _NEAREST[False])[:, None])
    is_option |= earlier & ((speaker[:-1, None] == head[:-1]) | (head[:-1, None] == speaker[:-1]) & pronoun)
    for alike in (same_key, same_key & (voice[:-1, None] == voice[:-1]), agrees, agrees & (is_name[:-1] > 0), shares):
        is_option |= alike & (_from_end(alike) <= _ALIKE)
    near = np.where(nominal & ~same_key, likeness[:-1, :-1], 0)
    is_option |= near > np.maximum(np.sort(near, axis=1)[:, -min(4, count), None], 0.25)
    one, other = np.nonzero(np.column_stack([is_option, np.ones(count, bool)]))
    other[other == count] = NONE
    is_new = other == NONE

    def rank(alike: NDArray[np.bool_]) -> Rows:
        """How many such options are as near as this one. For none, how many there are."""
        return bucket(np.where(is_new, alike.sum(axis=1)[one], _from_end(alike)[one, other]))

    def shared(ours: NDArray[np.uint64], theirs: NDArray[np.uint64]) -> Rows:
        """None, some or all of our words are among theirs; or we have none."""
        both, size = _count(ours[one] & theirs[other]), _count(ours)[one]
        return np.where(size == 0, 3, np.sign(both) + (both == size)).astype(np.intp)

    def same(values: NDArray[np.integer]) -> Rows:
        return np.where(is_new, 2, values[one] == values[other])

    sentence, dep, governor = tree.sentences[head], tree.deps[head], tree.heads[head]
    apart, steps = (np.where(is_new, 99, bucket(at[one] - at[other])) for at in (sentence, np.arange(count + 1)))
    kinds = np.where(is_pronoun, 0, 1 + is_name)
    kind = np.where(is_new, 9, kinds[other]) + 10 * kinds[one]
    forms, repeats = (form[one], form[other]), bucket(np.bincount(key + 1)[key + 1])
    nesting = np.where(is_new, 4, (head[one] < stop[other]) + 2 * (head[other] >= first[one]))
    head_cosine = np.where(is_new, near.max(axis=1)[one], likeness[one, other]) * 10 + 20
    whole_cosine = np.einsum("ij,ij->i", means[one], means[other]) * 10 + 20
    is_speaker = (speaker[one] == head[other]) + 2 * (speaker[other] == head[one])
    is_speaker += 4 * ((speaker[one] == speaker[other]) & (speaker[one] >= 0))
    has_twin = (earlier & (wording[:-1, None] == wording[:-1])).any(axis=1)[one]
    features = [
        forms,
        (word[one], word[other]),
        (*forms, same(key)),
        (*forms, np.minimum(apart, 4)),
        (*forms, same(voice), is_quoted[one], is_quoted[other]),
        (*forms, is_speaker),
        (*forms, nesting),
        (form[one], is_plural[one], is_plural[other], kind),
        (form[one], sort[other], is_plural[other], kind),
        (form[one], gender[one], gender[other], kind),
        (form[one], dep[other], np.minimum(apart, 2)),
        (form[one], dep[one], is_new),
        (form[one], chance[one], is_new),
        (form[one], bucket(stop - first)[one], is_new),
        (form[one], rank(same_key), same(key)),
        (form[one], rank(agrees), same(sort), same(is_plural)),
        (form[one], steps),
        (form[one], is_new, has_twin, rank(shares)),
        (word[one], same(governor), dep[one], dep[other]),
        (kind, sort[one], sort[other]),
        (kind, apart, same(key)),
        (kind, chance[other], repeats[other]),
        (kind, repeats[one], same(key)),
        (kind, same(wording), same(opening), same(key), same(is_plural)),
        (kind, shared(words, words), shared(modifiers, words), same(key)),
        (kind, shared(heads, words), shared(words, heads), shared(modifiers, modifiers)),
        (kind, same(key), bucket(head - first)[one], bucket(head - first)[other]),
        (kind, same(key), np.minimum(stop - head, 4)[one], np.minimum(stop - head, 4)[other], same(wording)),
        (kind, tree.lowers[head[one]] == initials[other]),
        (kind, head_cosine, same(key)),
        (kind, whole_cosine, same(key)),
        (kind, dep[one], dep[other], apart == 0),
        (kind, same(tree.lemmas[governor]), same(dep)),
        (kind, dep[other], same(key)),
        (tree.lemmas[head[one]], is_new, same(key)),
        (tree.lemmas[head[other]], np.where(is_pronoun, form, 0)[one]),
        (form[one], is_new, tree.lemmas[governor[one]]),
        (form[one], is_new, tree.lowers[stop[one]]),
        (kind, tree.lowers[first[one] - 1]),
        (form[one], is_pronoun[other], tree.lowers[first[other] - 1], np.minimum(apart, 2)),
    ]
    return Choices.of(one, other, table, [head[one], head[other]], features)


def _from_end(flags: NDArray[np.bool_]) -> NDArray[np.int16]:
    """In each row, how many flags are set from each place on."""
    return np.cumsum(flags[:, ::-1], axis=1, dtype=np.int16)[:, ::-1]


def _bags(phrases: Sequence[Sequence[int]], tree: Tree, lemmas: Codes) -> NDArray[np.uint64]:
    """Which of the sorted lemmas each phrase has, as bits, and then an empty row."""
    rows = np.repeat(np.arange(len(phrases)), [len(phrase) for phrase in phrases])
    columns = np.searchsorted(lemmas, tree.lemmas[[token for phrase in phrases for token in phrase]]).astype(np.uint64)
    bits = np.zeros((len(phrases) + 1, len(lemmas) // 64 + 1), np.uint64)
    np.bitwise_or.at(bits, (rows, columns // 64), 1 << columns % 64)
    return bits


def _count(bits: NDArray[np.uint64]) -> Rows:
    return np.asarray(np.bitwise_count(bits).sum(axis=1, dtype=np.intp))


def _initials(words: Sequence[str]) -> str:
    letters = "".join(word[0].lower() for word in words if word.istitle() and word != "The")
    return letters if len(letters) > 1 else "-"

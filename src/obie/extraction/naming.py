"""Which of a filler's names to give. The surest phrase is often a bare noun, where a fuller one is wanted."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logit

from obie.domain.network import Floats
from obie.language.parse import Parse, Tokens
from obie.language.phrases import phrase_of

NAMING = "naming"


@dataclass(frozen=True, slots=True)
class Choice:
    """One thing in one role."""

    row: int  # of the candidate that names it best
    label: int
    confidence: float
    others: list[int]  # the rows that name the same thing

    @property
    def rows(self) -> list[int]:
        return [self.row, *self.others]

    def places(self, spans: Sequence[Tokens]) -> list[Tokens]:
        return [spans[row] for row in self.rows]


def name_measures(parse: Parse, spans: Sequence[Tokens], beliefs: Floats, choices: Sequence[Choice]) -> Floats:
    """A row for each place of each choice. Each role has its own liking for each form."""
    rows, roles = [], np.eye(beliefs.shape[1])[:, 1:]
    for choice in choices:
        places, chances, best = choice.places(spans), beliefs[choice.rows, choice.label].tolist(), choice.confidence
        terms, totals = [parse.term(place) for place in places], defaultdict[str, list[float]](list)
        for term, chance in zip(terms, chances, strict=True):
            totals[term].append(chance)
        nesting = {term: np.mean([(term in other, other in term) for other in terms], axis=0) for term in totals}
        for place, chance, term in zip(places, chances, terms, strict=True):
            sizes = np.log([chance / best, sum(totals[term]) / best, len(totals[term]), sum(chances), len(terms)])
            standing, form = (logit(min(chance, 0.99)), chance == best, place == min(places)), _form(parse, place)
            rows.append([*standing, *sizes, *nesting[term], *form, *np.outer(roles[choice.label], form).ravel()])
    return np.array(rows, np.float32)


def best_named(choices: Sequence[Choice], scores: Floats) -> list[Choice]:
    """`scores` are of the rows of `name_measures`."""
    bounds = np.cumsum([len(choice.rows) for choice in choices])[:-1]
    orders = (np.argsort(-own, kind="stable") for own in np.split(scores, bounds))
    ranked = (np.array(choice.rows)[order].tolist() for choice, order in zip(choices, orders, strict=True))
    return [replace(choice, row=rows[0], others=rows[1:]) for choice, rows in zip(choices, ranked, strict=True)]


def _form(parse: Parse, place: Tokens) -> list[float]:
    (first, stop), head = place, parse.head_of(place)
    phrase = phrase_of(parse, head)
    return [
        *(np.log1p(stop - first), stop - first == 1, parse.pos[head] == "PROPN", parse.pos[first] == "NUM"),
        *(stop > head + 1, first > phrase[0], place == phrase),
        *("of" in parse.lowers[first:stop], parse.lowers[stop : stop + 1] == ["of"]),
    ]

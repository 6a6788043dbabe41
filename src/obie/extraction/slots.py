"""A second look at a section's likely fillers, all together: which hold, of what type, and which share an incident."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import logit

from obie.domain.linear import Bags
from obie.domain.network import Floats, unit
from obie.extraction.features import Features
from obie.language.clauses import first_conjunct
from obie.language.parse import Tokens

SURENESS, TYPING, SHARING = "sureness", "typing", "sharing"
FAINTEST = 0.08  # of a filler that gets a second look
_CONTENT = ("NOUN", "VERB", "ADJ")
_TURNS = ("another", "other", "also", "meanwhile", "second")
_NEAR = 8  # tokens
_TOGETHER, _SHARED = 0.58, 0.4


@dataclass(frozen=True, slots=True)
class Slots:
    """Parallel arrays, with an item for each filler."""

    features: Features
    places: Sequence[Sequence[Tokens]]  # where it is named, the best first
    roles: Floats  # [fillers, roles]: 1 for its own
    chances: Floats
    support: Floats  # [fillers, measures]: how its other names speak for it
    types: Floats  # [fillers, types of incident]

    def sureness_measures(self, relevance: float) -> Floats:
        """A filler is likelier beside other likely ones, and less so behind many of its role."""
        sentences, lists, heads = self._columns()
        lemmas = np.array([self.features.analysis.parse.lemmas[head] for head in heads.tolist()])
        others, same_role = self.chances * ~np.eye(len(heads), dtype=bool), self.roles @ self.roles.T > 0
        apart, count = np.abs(sentences[:, None] - sentences), len(heads)
        near = (
            same_role,
            apart == 0,
            (apart == 0) & ~same_role,
            apart == 1,
            lists[:, None] == lists,
            lemmas[:, None] == lemmas,
        )
        sizes = [
            *((others * is_near).max(axis=1) for is_near in near),
            *(others[:, :, None] * self.roles).max(axis=1).T,
            (same_role & (others > self.chances[:, None])).sum(axis=1),
            [len(places) for places in self.places],
            sentences,
            [self.features.analysis.parse.sentence_of(min(places)[0]) for places in self.places],
            [places[0][1] - places[0][0] for places in self.places],
            np.full(count, self.chances.sum()),
            np.full(count, len(self.features.analysis.parse) / 300),
        ]
        odds = logit(np.clip([self.chances, np.full(count, relevance)], 0.01, 0.99))
        return np.column_stack([*odds, *np.log1p(np.array(sizes)), self.support, self.roles, self.types]).astype(
            np.float32
        )

    def typing_measures(self) -> tuple[Floats, Bags]:
        """The classifier's view of each filler's type, and the words of its sentences, phrase and section."""
        parse = self.features.analysis.parse

        def words(kind: str, *runs: Tokens) -> set[str]:
            tokens = (token for first, stop in runs for token in range(max(first, 0), min(stop, len(parse))))
            return {f"{kind}={parse.lemmas[token]}" for token in tokens if parse.pos[token] in _CONTENT}

        whole = words("section", (0, 1000))
        bags = [
            (
                words("sentence", *(parse.sentences[parse.sentence_of(first)] for first, _ in places)),
                words("near", (places[0][0] - _NEAR, places[0][1] + _NEAR)),
                whole,
            )
            for places in self.places
        ]
        return np.column_stack([0.3 * np.log(self.types + 0.01), 0.3 * self.roles]), bags

    def sharing_measures(self, pairs: Sequence[tuple[int, int]]) -> Floats:
        """Whether two fillers are of one incident: by their distance, their types, and the places and days told."""
        parse, (sentences, lists, _) = self.features.analysis.parse, self._columns()
        everywhere = [{parse.sentence_of(first) for first, _ in places} for places in self.places]
        topics = unit(self.features.table[1 + len(parse) + sentences].astype(np.float32))
        told: dict[tuple[int, bool], set[str]] = {}
        for first, stop, label in (name for name in parse.names if name[2] in ("GPE", "LOC", "DATE")):
            told.setdefault((parse.sentence_of(first), label == "DATE"), set()).add(parse.term((first, stop)))
        turns, likely = np.cumsum([0, *(word in _TURNS for word in parse.lowers)]), self.chances > 0.25
        overall = [
            *np.log1p([likely.sum(), len(set(sentences[likely])), len(parse) / 300]),
            (self.chances @ self.types).max() / self.chances.sum(),
        ]
        rows = []
        for a, b in pairs:
            low, high = sorted((int(sentences[a]), int(sentences[b])))
            gap = min(abs(one - other) for one in everywhere[a] for other in everywhere[b])
            sides = ((told.get((low, is_day)), told.get((high, is_day))) for is_day in (False, True))
            agreement = [(1 if one & other else -1) if one and other else 0 for one, other in sides]
            between = turns[parse.sentences[high][1]] - turns[parse.sentences[low][1]]
            sizes = np.log1p([gap, high - low, between, max(len(self.places[a]), len(self.places[b]))])
            alike = self.types[a] @ self.types[b], topics[a] @ topics[b], lists[a] == lists[b]
            roles = np.outer(self.roles[a], self.roles[b])
            own = gap == 0, low == high, low == 0, *sizes, *alike, *agreement, *sorted(self.chances[[a, b]])
            rows.append([*own, *overall, *(roles + roles.T)[np.triu_indices(len(roles))].clip(0, 1)])
        return np.array(rows, np.float32)

    def _columns(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each filler's sentence, the head of the list that it is in, and its own head."""
        parse = self.features.analysis.parse
        heads = [parse.head_of(places[0]) for places in self.places]
        return (
            np.array([parse.sentence_of(h) for h in heads]),
            np.array([first_conjunct(parse, h) for h in heads]),
            np.array(heads),
        )


def grouped(together: Floats, chances: Floats) -> list[list[int]]:
    """The fillers of each incident, by average linkage. One who is likely in a second incident is in that too."""

    def link(one: Sequence[int], other: Sequence[int]) -> float:
        weights = np.outer(chances[list(one)], chances[list(other)])
        return float((together[np.ix_(one, other)] * weights).sum() / weights.sum())

    groups: set[tuple[int, ...]] = {(number,) for number in range(len(chances))}
    links = {pair: link(*pair) for pair in combinations(sorted(groups), 2)}
    while links and links[best := max(links, key=links.__getitem__)] >= _TOGETHER:
        groups -= set(best)
        joined = best[0] + best[1]
        links = {pair: value for pair, value in links.items() if groups.issuperset(pair)}
        links |= {(group, joined): link(group, joined) for group in sorted(groups)}
        groups.add(joined)
    others = range(len(chances))
    return [[*g, *(n for n in others if n not in g and link([n], g) * chances[n] >= _SHARED)] for g in sorted(groups)]

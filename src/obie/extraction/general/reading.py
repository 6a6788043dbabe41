"""What a section says before any domain is brought to it. Each part is worked out on first use."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from obie.annotations import Span, Value
from obie.domain.learned import Domain
from obie.domain.network import Floats
from obie.extraction.features import Features
from obie.extraction.general.antecedents import antecedent_choices
from obie.extraction.general.extents import Head, Tree, possible_heads
from obie.extraction.general.referring import Referring
from obie.extraction.general.resolver import shipped_resolver
from obie.extraction.name_finder import FILES, likely_names, settled_names
from obie.extraction.names import Name, find_names
from obie.language.addresses import find_addresses
from obie.language.amounts import find_amounts
from obie.language.analysis import Analysis
from obie.language.models import DEFAULT_ENCODER
from obie.language.parse import Tokens
from obie.language.times import TimeExpression, find_times
from obie.ontology import Ontology
from obie.ontology.vocabularies import NAMED_KINDS

Options = list[tuple[int, float]]
"""The numbers of a phrase's possible antecedents, each with its probability. The last is that it has none."""


@dataclass(frozen=True, slots=True)
class Valued:
    tokens: Tokens
    kind: str  # "time", or the kind of an amount or address
    value: Value
    span: Span | None = None  # where a token holds more than the value: the full stop after a URL


def wants_names(ontology: Ontology) -> bool:
    return any(map(ontology.tops, NAMED_KINDS))


class GeneralReading:
    def __init__(self, analysis: Analysis, domain: Domain) -> None:
        """The encoder is slow, so it is used only for a domain that has names to find, or that runs it anyway."""
        self.analysis, self.parse = analysis, analysis.parse
        self._wants_names = wants_names(domain.ontology)
        is_encoded = self._wants_names or domain.learned.scaler or domain.taught.scaler
        self._has_vectors = bool(is_encoded) and analysis.encoder == DEFAULT_ENCODER
        self._is_fast = bool(domain.learned.skim)

    @cached_property
    def likely_names(self) -> dict[Tokens, Floats]:
        return likely_names(self.analysis)

    @cached_property
    def names(self) -> list[Name]:
        is_read = self._wants_names and self.analysis.encoder in FILES and not self._is_fast
        return settled_names(self.parse, self.likely_names) if is_read else list(find_names(self.parse))

    @cached_property
    def times(self) -> list[TimeExpression]:
        found = find_times(self.parse, self.analysis.document.date)
        return [time for time in found if self._addressed.isdisjoint(range(*time.tokens))]

    @cached_property
    def values(self) -> dict[int, Valued]:
        """For each token in a time, an amount or an address, all of it."""
        found = [*self._addresses, *(Valued(time.tokens, "time", time.value) for time in self.times)]
        amounts = find_amounts(self.parse, {token for valued in found for token in range(*valued.tokens)})
        found += (Valued(amount.tokens, amount.kind, amount.value) for amount in amounts)
        return {token: valued for valued in found for token in range(*valued.tokens)}

    @cached_property
    def sorts(self) -> dict[int, Floats]:
        """For each head, how likely it is to refer to each of `SORTS`."""
        _, heads, sorts = self._sorted
        return {token: chances[1:] for (token, _), chances in zip(heads, sorts, strict=True)}

    @cached_property
    def references(self) -> list[tuple[Referring, Options]]:
        if self._is_fast:
            return []
        resolver, tree, (features, heads, sorts) = shipped_resolver(self._has_vectors), Tree(self.parse), self._sorted
        phrases = resolver.phrases(features, tree, heads, sorts)
        if not phrases:
            return []
        choices = antecedent_choices(self.analysis, tree, features.table, phrases)
        options = list(zip(choices.options.tolist(), choices.chances(resolver.antecedents).tolist(), strict=True))
        bounds = np.searchsorted(choices.choosers, np.arange(len(phrases) + 1)).tolist()
        return [(phrase, options[bounds[n] : bounds[n + 1]]) for n, phrase in enumerate(phrases)]

    @cached_property
    def phrases(self) -> dict[int, Referring]:
        """By their heads; lists are left out."""
        return {phrase.head: phrase for phrase, _ in self.references if phrase.form != "list"}

    @cached_property
    def _sorted(self) -> tuple[Features, list[Head], Floats]:
        resolver = shipped_resolver(self._has_vectors)
        heads = [head for head in possible_heads(self.parse) if head[0] not in self._addressed]
        features = resolver.features(self.analysis)
        return features, heads, resolver.sorts_of(features, heads)

    @cached_property
    def _addressed(self) -> set[int]:
        return {token for address in self._addresses for token in range(*address.tokens)}

    @cached_property
    def _addresses(self) -> list[Valued]:
        found = find_addresses(self.analysis.text, self.parse)
        return [
            Valued(tokens, a.kind, a.value, Span(a.start, a.end, self.analysis.text[a.start : a.end]))
            for a in found
            if (tokens := self.parse.tokens_at(a.start, a.end))
        ]

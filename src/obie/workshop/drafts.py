"""A rule in the making, in parts that can each be loosened or tightened."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import yaml

from obie.domain.rules import Rule, read_rules
from obie.faults import ObieError
from obie.ontology import Ontology

RuleKind = Literal["event", "relation", "mention"]


@dataclass(frozen=True, slots=True)
class Piece:
    """A slot, or else a word with its alternatives."""

    words: tuple[str, ...] = ()
    slot: str = ""
    type: str = ""  # the class that the slot's filler must have
    types: tuple[str, ...] = ()  # those that the example allows, the tightest first
    optional: bool = False
    shape: str = ""  # the slot's tokens, where the example's are no phrase
    is_fixed: bool = False  # It is grammar, such as "'s", and has no alternatives.

    def __str__(self) -> str:
        if not self.slot:
            return "|".join("_".join(word.split()) for word in self.words)
        constraint = f" is {self.type}" * bool(self.type) + f" = {self.shape}" * bool(self.shape)
        return f"<{self.slot}{constraint}>{'?' * self.optional}"


@dataclass(frozen=True, slots=True)
class Draft:
    kind: RuleKind
    type: str
    notation: Literal["pattern", "tokens"] = "pattern"
    pieces: tuple[Piece, ...] = ()
    written: str = ""  # a pattern that was typed, which counts in place of the pieces
    when: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    roles: Mapping[str, str] = field(default_factory=dict)  # of any slot that is not named after one

    @property
    def pattern(self) -> str:
        return " ".join((self.written or " ".join(map(str, self.pieces)).replace(" 's", "'s")).split())

    def entry(self, name: str = "") -> str:
        """As rules.yaml has it. The example stays out, since that file outlives the documents."""
        conditions = {key: list(values) for key, values in self.when.items() if values}
        fields: dict[str, Any] = {"name": name, self.kind: self.type, self.notation: self.pattern}
        fields |= {"roles": dict(self.roles), "when": conditions}
        return yaml.safe_dump(
            [{key: value for key, value in fields.items() if value}], sort_keys=False, allow_unicode=True, width=10_000
        )

    def rule(self, ontology: Ontology) -> Rule:
        try:
            return read_rules(self.entry("draft"), "", ontology)[0][0]
        except ObieError as error:
            raise ObieError(*(fault.message for fault in error.faults)) from error

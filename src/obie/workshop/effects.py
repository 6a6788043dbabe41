"""How two readings of one document differ."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from obie.annotations import Annotations, Span
from obie.collection.statements import statements
from obie.collection.values import Difference
from obie.ontology import Ontology


@dataclass(frozen=True, slots=True)
class Effect:
    differences: tuple[Difference, ...]
    compared: int  # documents, of those with a match
    matched: int


def differences(before: Annotations, after: Annotations, ontology: Ontology) -> Iterator[Difference]:
    document = after.document
    old, new = ({s.id_in(document.id): s for s in statements(found, ontology, {}, {})} for found in (before, after))
    for id_, own in (old | new).items():
        was, now = (side[id_].wording if id_ in side else None for side in (old, new))
        if own.type and was != now:
            sentence = Span(*own.sentence, document.text[slice(*own.sentence)])
            yield Difference.of(own.kind, own.type, was, now, document.id, sentence)

"""What a writer is given."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from obie.annotations import Annotations
from obie.collection.values import Incident, Page, Thing
from obie.ontology import Ontology


class Headings(Protocol):
    def profiles(self, *, offset: int = 0, limit: int = 50) -> Page[Thing]: ...

    def incident(self, id_: str) -> Incident: ...


@dataclass(frozen=True, slots=True)
class Body:
    documents: Iterable[Annotations]  # They can be read only once.
    ontology: Ontology
    knowledge: Headings | None = None  # None for inputs, which have no profiles

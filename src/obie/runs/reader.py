"""A domain as it stood when a run began, ready to be applied in whichever process."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

from obie.annotations import Annotations, Document
from obie.domain.learned import Domain
from obie.extraction.pipeline import extract
from obie.extraction.stages import WHOLE, Stages
from obie.runs.batches import Batch, Outcome, attempt
from obie.store.analyses import Analyses
from obie.store.domains import Domains


@dataclass(frozen=True, slots=True)
class Reader:
    digest: str
    domain: Domain
    analyses: Analyses
    keep: bool  # whether new analyses are stored
    stages: Stages = WHOLE
    fast: bool = False

    @classmethod
    def of(cls, domains: Domains, *, keep: bool, stages: Stages = WHOLE, fast: bool = False) -> Self:
        return cls(*domains.current(fast=fast), domains.analyses, keep, stages, fast)

    def extract(self, document: Document) -> Annotations:
        return extract(document, self.analyses.of(document, keep=self.keep), self.domain, stages=self.stages)

    def read(self, batch: Batch) -> list[Outcome]:
        return [attempt(self.extract, document) for document in batch]

"""The loops that take documents through the pipeline."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from obie.annotations import Annotations, Document
from obie.extraction.pipeline import extract
from obie.faults import Fault, ObieError
from obie.progress import Progress, counted, tracked
from obie.store.documents import Documents
from obie.store.domains import Domains


class Extractor:
    def __init__(
        self, domains: Domains, documents: Documents, progress: Progress, on_fault: Callable[[Fault], None]
    ) -> None:
        self._domains, self._documents, self._progress, self._on_fault = domains, documents, progress, on_fault

    def extract(self, documents: Iterable[Document]) -> Iterator[Annotations]:
        """Stores nothing."""
        return self.extracted(counted(documents, "Extracting", self._progress), keep=False)

    def extract_one(self, document: Document) -> Annotations:
        return extract(document, self._domains.analyses.of(document), self._domains.current()[1])

    def update(self) -> int:
        """Stores the facts of each document that lacks them, and returns how many those were."""
        digest = self._domains.current()[0]
        stale = self._documents.stale(digest)
        documents = filter(None, map(self._documents.get, tracked(stale, "Extracting", self._progress)))
        for found in self.extracted(documents, keep=True):
            self._documents.put_facts(found, digest)
        return len(stale)

    def extracted(self, documents: Iterable[Document], *, keep: bool) -> Iterator[Annotations]:
        """In the documents' order. With `keep`, their analyses are stored."""
        domain = self._domains.current()[1]

        def each() -> Iterator[Annotations]:
            for document in documents:
                try:
                    found = extract(document, self._domains.analyses.of(document, keep=keep), domain)
                except ObieError as error:
                    self._on_fault(Fault(document.id, str(error)))
                except (ArithmeticError, AssertionError, LookupError, RecursionError, TypeError, ValueError) as error:
                    self._on_fault(Fault(document.id, f"Could not be read, through a fault in obie: {error!r}."))
                else:
                    yield found

        return each()

"""The calls that bring the knowledge base up to date, and read, correct or export it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from obie import exports
from obie.annotations import Annotations
from obie.collection.knowledge import Knowledge
from obie.documents.reading import Input
from obie.exports.body import Body
from obie.exports.sparql import TIMEOUT, Solutions
from obie.faults import Fault, ObieError
from obie.project.extracting import Extracting
from obie.project.opening import PathLike
from obie.project.teaching import Teaching

if TYPE_CHECKING:
    from obie.auditing.audit import Audit
    from obie.collection.corrections import Corrections
    from obie.collection.exchange import Merged
    from obie.finding.explorer import Explorer


class Consulting(Extracting, Teaching):
    def update(self) -> int:
        """Learns from the corrections, and brings the knowledge base up to date. Returns how many documents it read."""
        self._domains.lessons.admit()
        read = self._extractor.update()
        self._index()
        return read

    def knowledge(self, *, update: bool = True) -> Knowledge:
        """The profiles, incidents and facts. Without `update`, no document is read: they are as last extracted."""
        self._catch_up(update)
        return Knowledge(self._database, self.ontology)

    def explore(self, *, update: bool = True) -> Explorer:
        """Questions, watch lists, topics, paths, trends and discovery. `update` is as for `knowledge`."""
        from obie.finding.discovery import Tools
        from obie.finding.explorer import Explorer

        self._catch_up(update)
        tools = Tools(self.edit, self.seed, self._files.rules)
        return Explorer(self._database, self.ontology, self._domains.analyses, self._progress, tools)

    @property
    def correct(self) -> Corrections:
        """Accepts, rejects and edits facts, merges and splits profiles and incidents, and undoes any of that."""
        from obie.collection.corrections import Corrections

        self._index()
        return Corrections(self._database, self.ontology, self._redo)

    @property
    def audit(self) -> Audit:
        """Measures precision and recall on the project's own documents, from answers about a random sample."""
        from obie.auditing.audit import Audit

        return Audit(self._database, self._domains, self.update)

    def export_log(self, file: PathLike) -> int:
        """Writes the seeds, answers and corrections for a colleague. Returns how many entries that was."""
        output = self._output(file)
        assert isinstance(output, Path)
        return self.correct.write_log(output)

    def merge_log(self, file: PathLike) -> Merged:
        merged = self.correct.merge_log(Path(file))
        for id_ in sorted(merged.absent):
            message = f'Its entries about "{id_}" were left out, as the project has no such document.'
            self._on_fault(Fault(str(file), f"{message} Add it, and merge again."))
        return merged

    def facts(self) -> Iterator[Annotations]:
        """The knowledge base, brought up to date, one document at a time."""
        self._extractor.update()
        return map(self.knowledge(update=False).identified, self._documents.facts(self._extractor.digest()))

    def export(
        self, target: PathLike | BinaryIO, *inputs: Input, format: str | None = None, precision: float | None = None
    ) -> None:
        """Writes the knowledge base or, given inputs, their annotations, in one of `exports.FORMATS`.

        The default format is the one that the file's suffix names, or else "jsonl". With a `precision` such as 0.95,
        it writes only the facts above the audit's thresholds for that.
        """
        output = self._output(target, inputs)
        format = format or exports.format_of(output)
        if inputs and precision is not None:
            raise ObieError("An audit's thresholds hold for the project's own documents. Give no inputs.")
        documents = self.extract(*inputs) if inputs else self.facts()
        documents = documents if precision is None else self.audit.sift(documents, precision)
        # Where no input can be used, an earlier output is worth more than an empty one.
        if (first := list(islice(documents, 1))) or not inputs:
            # A profile's or an incident's heading may rest on facts that were left out.
            headings = None if inputs or precision else self.knowledge(update=False)
            exports.write(chain(first, documents), self.ontology, format, output, headings)

    def sparql(self, query: str, *, timeout: float = TIMEOUT) -> Solutions:
        """Queries the knowledge base as the Turtle export has it. A query is stopped after `timeout` seconds."""
        digest, domain = self._extractor.digest(), self.domain

        def body() -> Body:
            return Body(self.facts(), domain.ontology, self.knowledge(update=False))

        return self._graph.query(query, domain.ontology, digest, body, timeout)

    def _catch_up(self, update: bool) -> None:
        """A lookup in a project that is up to date loads no model."""
        if update and all(map(self._documents.count_stale, self._domains.possible_digests())):
            self._extractor.update()
        self._index()

    def _redo(self, ids: Sequence[str]) -> None:
        for found in self._extractor.extracted(filter(None, map(self._documents.get, ids)), keep=True) if ids else ():
            self._documents.put_facts(found, self._extractor.digest())
        self._index()

"""The domain of the `fast` setting, learned from the default one and kept until that or the documents change."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

from obie.annotations import Document
from obie.domain.learned import Domain, Learned, Taught, with_threshold, without_patterns
from obie.domain.saving import dump, load
from obie.domain.verdicts import Ruling
from obie.extraction.pipeline import extract
from obie.language.models import SHALLOW_ENCODER, SMALL_ENCODER, encoder_folder
from obie.progress import Progress, tracked
from obie.store.analyses import Analyses
from obie.store.database import State, digest_of, learned_under, transaction
from obie.store.documents import Documents
from obie.store.log import Log

LEAST_TEXT, _SAMPLE_LENGTH = 50_000, 600_000  # characters to learn from
_BOLDNESS = 0.85


class Distilled:
    def __init__(self, database: sqlite3.Connection, cache: Path, progress: Progress) -> None:
        self._database, self._cache, self._progress = database, cache, progress
        self._documents, self._state = Documents(database), State(database)
        self._loaded: tuple[str, Learned] | None = None
        self._current: tuple[Domain, str, Domain] | None = None  # after the default one that it goes with

    def digest(self, default_digest: str) -> str:
        return digest_of("fast", default_digest, self._state.get("fast", {}).get("key", ""))

    def kept(self, lessons: str) -> Learned | None:
        """What was learned stands until its `lessons` or the documents that it came from change, or the rest double."""
        state = self._state.get("fast", {})
        if not state or self._documents.count() >= max(2 * state["count"], 1):
            return None
        if (key := self._key(lessons, state["documents"])) != state["key"]:
            return None
        if not self._loaded or self._loaded[0] != key:
            content = learned_under(self._database, key)
            self._loaded = (key, load(content, Learned)) if content else None
        return self._loaded[1] if self._loaded else None

    def domain(
        self,
        default: tuple[str, Domain],
        lessons: str,
        analyses: Analyses,
        rulings: Iterable[Ruling],
        given: Learned | None = None,
    ) -> tuple[str, Domain]:
        """`lessons` is a digest of what it is learned from: the domain's own, or that without the rules."""
        (default_digest, domain), own = default, given or self.kept(lessons)
        if not own:
            own = self._keep(lessons, domain if lessons == default_digest else replace(domain, rules=()), analyses)
        digest = self.digest(default_digest)
        if not own.skim:
            return digest, domain
        if not self._current or self._current[0] is not domain or self._current[1] != digest:
            learned = without_patterns(own, rulings) if own.committees else _lightened(domain.learned, own)
            fast = replace(domain, learned=learned, taught=Taught(relevance=domain.taught.relevance))
            self._current = domain, digest, with_threshold(fast, domain.threshold)
        return self._current[1:]

    def forget(self, removed: Collection[str] | None = None) -> None:
        """If it holds words of the removed documents, or with none named in any case."""
        sources = (self._state.get(name, {}).get("documents", ()) for name in ("fast", "taught"))
        if removed is None or not all(map(set(removed).isdisjoint, sources)):
            self._database.execute("DELETE FROM learned WHERE digest GLOB 'fast *'")
            self._state.put("fast", {})

    def _key(self, lessons: str, ids: list[str]) -> str:
        return f"fast {digest_of(lessons, self._documents.digest(ids))}"

    def _keep(self, lessons: str, teacher: Domain, analyses: Analyses) -> Learned:
        sample, room = [], _SAMPLE_LENGTH
        for document in self._documents.sample() if teacher.learned.committees or teacher.taught.judges else ():
            sample.append(replace(document, text=document.text[:_SAMPLE_LENGTH]))
            if (room := room - len(document.text)) < 0:
                break
        ids = sorted(document.id for document in sample)
        key, content = self._key(lessons, ids), dump(self._learn(teacher, sample, analyses))
        with transaction(self._database):
            self.forget()
            self._database.execute("INSERT INTO learned VALUES (?, ?)", (key, content))
            self._state.put("fast", {"key": key, "documents": ids, "count": self._documents.count()})
        return load(content, Learned)

    def _learn(self, teacher: Domain, sample: list[Document], analyses: Analyses) -> Learned:
        """With no skim where there is too little to learn from."""
        from obie.documents.labels import name_terms
        from obie.learning.distillation import as_labels
        from obie.learning.shortcuts import FAST, imitation, learn_skim
        from obie.learning.training import learn

        tasks = {*teacher.learned.committees, *teacher.taught.judges}
        lessons = sorted(Log(self._database).labels(teacher.ontology), key=lambda labels: labels.id)
        for labels in lessons:
            name_terms(labels, teacher.ontology)
        known = {labels.text for labels in lessons if not labels.labelled}
        unlabelled = [document for document in sample if document.text not in known]
        needs_student = _needs_student(teacher, analyses)
        has_enough = sum(map(len, (*known, *(document.text for document in unlabelled)))) >= LEAST_TEXT
        if needs_student and not has_enough:
            return Learned()
        for document in tracked(unlabelled, "Reading for --fast", self._progress):
            found = extract(document, analyses.of(document, keep=len(document.text) < _SAMPLE_LENGTH), teacher)
            lessons.append(as_labels(found, tasks))
        learned, encoder = Learned(), SMALL_ENCODER
        if needs_student:
            encoder_folder(SMALL_ENCODER, self._progress)
            small = Analyses(self._database, self._cache, SMALL_ENCODER)
            if not (learned := learn(lessons, teacher.ontology, small.of, progress=self._progress)).committees:
                return Learned()
        elif teacher.learned.scaler and has_enough:
            encoder_folder(encoder := SHALLOW_ENCODER, self._progress)
            read = (analysis for labels in lessons for analysis in analyses.of(Document(labels.id, labels.text)))
            learned = Learned(imitation(encoder, read, teacher.learned.scaler))
        return replace(learned, skim=learn_skim(lessons, tasks, encoder, FAST))


def _lightened(default: Learned, own: Learned) -> Learned:
    """One network in place of each four. A shallower encoder leaves them less sure, so their thresholds fall."""
    share = _BOLDNESS if own.scaler else 1
    committees = {
        task: replace(committee, judges=committee.judges[:1], threshold=share * committee.threshold)
        for task, committee in default.committees.items()
    }
    taggers = {kind: networks[:1] for kind, networks in default.taggers.items()}
    return replace(default, scaler=own.scaler or default.scaler, taggers=taggers, committees=committees, skim=own.skim)


def _needs_student(teacher: Domain, analyses: Analyses) -> bool:
    """Committees that read the small encoder serve as they are."""
    return bool(teacher.taught.judges or (teacher.learned.committees and analyses.encoder != SMALL_ENCODER))

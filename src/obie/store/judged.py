"""What seeds and answers teach the judges, and the pool that they learn it from."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection
from dataclasses import replace

from obie.domain.learned import INCIDENT, RECORD, Domain, Taught
from obie.domain.saving import dump, load
from obie.domain.verdicts import Said
from obie.extraction.pipeline import extract
from obie.language.threads import one_thread
from obie.learning.incident_questions import learn_relevance
from obie.learning.study import Study
from obie.progress import Progress
from obie.store.database import State, digest_of, learned_under, transaction
from obie.store.documents import Documents
from obie.store.encoders import Encoders
from obie.store.folder import Folder
from obie.store.pools import open_study
from obie.store.rulebook import write_learned


class Judged:
    """`base` is the domain before any answer, and `lessons` a digest of it and of the answers."""

    def __init__(self, database: sqlite3.Connection, folder: Folder, encoders: Encoders, progress: Progress) -> None:
        self._database, self._folder, self._encoders, self._progress = database, folder, encoders, progress
        self._documents, self._state = Documents(database), State(database)
        self._study: tuple[object, Study] | None = None

    def digest(self, lessons: str) -> str | None:
        """What was taught stands until the lessons or the documents that it came from change, or the rest double.

        Otherwise each new document would change the pool, and so have all the others read again.
        """
        kept = self._state.get("taught", {})
        if kept.get("lessons") != lessons or self._documents.count() >= 2 * kept["count"]:
            return None
        digest = digest_of(lessons, self._documents.digest(kept["documents"]))
        is_there = self._database.execute("SELECT 1 FROM learned WHERE digest = ?", (f"taught {digest}",)).fetchone()
        return digest if is_there else None

    def kept(self, digest: str) -> Taught | None:
        return load(content, Taught) if (content := learned_under(self._database, f"taught {digest}")) else None

    def teach(self, lessons: str, base: Domain, domain: Domain, said: Said, study: Study | None) -> tuple[str, Taught]:
        """`domain` is `base` with the answers that hold. With no `study`, only incidents' relevance is learned."""
        ids = sorted({v.document for v in said.verdicts} | {id_ for id_, _ in (study.pool.sections if study else ())})
        digest, taught = digest_of(lessons, self._documents.digest(ids)), self._fitted(domain, study)
        with transaction(self._database):
            self._database.execute("DELETE FROM learned WHERE digest LIKE 'taught %'")
            self._database.execute("INSERT INTO learned VALUES (?, ?)", (f"taught {digest}", dump(taught)))
            self._state.put("taught", {"lessons": lessons, "documents": ids, "count": self._documents.count() or 1})
            write_learned(self._folder.learned_rules, (*taught.rules, *base.learned.rules))
        return digest, taught

    def _fitted(self, domain: Domain, study: Study | None) -> Taught:
        with one_thread():
            taught = study.taught() if study else Taught()
        others = tuple(verdict for verdict in domain.verdicts if verdict.task not in (INCIDENT, RECORD))
        unjudged, analyses = replace(domain, taught=taught, verdicts=others), self._encoders.analyses
        answered = map(self._documents.get, sorted({v.document for v in domain.verdicts if v.task == INCIDENT}))
        read = (extract(document, analyses.of(document, keep=True), unjudged) for document in answered if document)
        return replace(taught, relevance=learn_relevance(read, domain.verdicts))

    def study(self, base: tuple[str, Domain], said: Said) -> Study:
        """The pool with the answers so far. It is kept while it has their documents and nothing else changes."""
        key = base[0], self._documents.sample_digest()
        pooled = {id_ for id_, _ in self._study[1].pool.sections} if self._study else set()
        others = {verdict.document for verdict in said.verdicts} - pooled
        if not self._study or self._study[0] != key or any(map(self._documents.has, others)):
            self._encoders.fetch(self._progress)
            analyses, cache = self._encoders.analyses, self._folder.cache
            self._study = key, open_study(self._documents, analyses, cache, base, said.verdicts, self._progress)
        study = self._study[1]
        study.said = said
        return study

    def forget(self, removed: Collection[str] | None = None) -> bool:
        """If it holds words of the removed documents, or with none named in any case. Returns whether it did."""
        self._study = None
        if removed is not None and set(removed).isdisjoint(self._state.get("taught", {}).get("documents", removed)):
            return False
        self._database.execute("DELETE FROM learned WHERE digest LIKE 'taught %'")
        self._state.put("taught", {})
        return True

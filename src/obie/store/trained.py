"""What the log's labels teach, kept until they, the ontology or the encoder change."""

from __future__ import annotations

import shutil
import sqlite3
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import partial

from obie.annotations import Document
from obie.domain.learned import LEARNING_VERSION, Learned
from obie.domain.saving import dump, load
from obie.ontology import Ontology
from obie.progress import Progress
from obie.store.database import digest_of, learned_under, transaction
from obie.store.encoders import Encoders
from obie.store.folder import Folder
from obie.store.log import Log, label_digest
from obie.store.rulebook import write_learned
from obie.store.tuned import tune_encoder


class Trained:
    def __init__(self, database: sqlite3.Connection, folder: Folder, encoders: Encoders, progress: Progress) -> None:
        self._database, self._folder, self._encoders, self._progress = database, folder, encoders, progress
        self._log = Log(database)

    def digest(self, ontology: Ontology, labels: Iterable[str]) -> str:
        return digest_of(ontology.digest, self._encoders.analyses.version, str(LEARNING_VERSION), *sorted(labels))

    def learn(self, ontology: Ontology, new: Collection[Document], forget: Callable[[], None]) -> Learned:
        """The new labels are logged with the result, or not at all. `forget` drops all that was learned before."""
        logged, documents = self._log.label_digests(), self._log.labelled() | {own.id: own for own in new}
        self._encoders.choose(new)
        digest = self.digest(ontology, map(label_digest, documents.values()))
        content = learned_under(self._database, digest) or dump(self._fitted(ontology, new))
        learned = load(content, Learned)
        with transaction(self._database):
            for document in new:
                if logged.get(document.id) != label_digest(document):
                    self._log.add_labels(document)
            forget()
            self._database.execute("INSERT INTO learned VALUES (?, ?)", (digest, content))
            write_learned(self._folder.learned_rules, learned.rules)
        return learned

    def _fitted(self, ontology: Ontology, new: Collection[Document]) -> Learned:
        from obie.documents.labels import name_terms
        from obie.learning.training import learn

        self._encoders.fetch(self._progress)
        lessons, tuned = self._log.labels(ontology, new), self._encoders.tuned
        # Labels of a term that was since deleted wait in the log.
        missing = sorted({problem for labels in lessons for problem in name_terms(labels, ontology)})
        analyse, memorised = partial(self._encoders.analyses.of, keep=True), tuned.documents if tuned else ()
        learned = learn(lessons, ontology, analyse, memorised=memorised, progress=self._progress)
        return replace(learned, missing=tuple(missing))

    def fine_tune(self, ontology: Ontology, new: Collection[Document]) -> None:
        from obie.documents.labels import name_terms

        self._encoders.fetch(self._progress)
        for labels in (lessons := self._log.labels(ontology, new)):
            name_terms(labels, ontology)
        analyse = partial(self._encoders.analyses.of, keep=True)
        tune_encoder(self._folder.tuned, self._encoders.base, lessons, analyse, self._progress)
        self._encoders.look_for_tuning()
        self._encoders.analyses.sweep()

    def forget_tuning(self, ids: Iterable[str]) -> None:
        """An encoder may remember the documents that it was tuned on."""
        if (tuned := self._encoders.tuned) and not tuned.documents.isdisjoint(ids):
            shutil.rmtree(self._folder.tuned)
            self._encoders.look_for_tuning()

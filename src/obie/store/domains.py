"""Derives the domain from the project's files and log, and keeps what was learned until either changes."""

from __future__ import annotations

import shutil
import sqlite3
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from obie.annotations import Document
from obie.domain.aliases import Aliases, read_aliases
from obie.domain.implications import axioms
from obie.domain.learned import (
    INCIDENT,
    LEARNING_VERSION,
    MENTION,
    REALIS,
    RECORD,
    SAME,
    Domain,
    InducedRule,
    Learned,
    Taught,
    with_threshold,
    without_patterns,
)
from obie.domain.lexicon import build_lexicon
from obie.domain.listing import list_rules
from obie.domain.network import one_thread
from obie.domain.rules import read_rules, rule_of
from obie.domain.saving import dump, load
from obie.domain.verdicts import Said, Verdict
from obie.extraction import EXTRACTION_VERSION
from obie.extraction.general.reading import wants_names
from obie.extraction.pipeline import extract
from obie.extraction.variants import name_words
from obie.language.gazetteer import gazetteer_version
from obie.language.models import cased_vocabulary, encoder_folder, parser_folder
from obie.learning.incident_questions import learn_relevance
from obie.learning.pool import teachable
from obie.learning.study import Study
from obie.ontology import Ontology
from obie.progress import Progress
from obie.store.analyses import Analyses
from obie.store.answers import Answers
from obie.store.database import State, digest_of, transaction
from obie.store.documents import Documents
from obie.store.encoders import Encoders
from obie.store.fast import Distilled
from obie.store.folder import Folder
from obie.store.lessons import Lessons
from obie.store.log import Log, label_digest
from obie.store.ontologies import OntologyFile
from obie.store.packed import Packed
from obie.store.pools import open_study
from obie.store.revisions import carry_over
from obie.store.terms import TermLists
from obie.store.tuned import tune_encoder
from obie.textfiles import read_text
from obie.textfiles.drafts import replacing


class Domains:
    def __init__(self, database: sqlite3.Connection, folder: Folder, progress: Progress) -> None:
        self._database, self._folder, self._progress, self._log = database, folder, progress, Log(database)
        self.answers, self._documents = Answers(database), Documents(database)
        self.lessons, self._state = Lessons(database), State(database)
        self._encoders, self._distilled = Encoders(database, folder), Distilled(database, folder.cache, progress)
        self._lists = TermLists(folder.terms, folder.cache, progress)
        self.ontology_file = OntologyFile(database, folder)
        self.packed = Packed(folder.packed)
        self._base: tuple[str, Domain] | None = None
        self._current: tuple[str, Domain] | None = None
        self._study: tuple[object, Study] | None = None

    @property
    def analyses(self) -> Analyses:
        return self._encoders.analyses

    def fine_tune(self, new: Collection[Document]) -> None:
        from obie.documents.labels import name_terms

        self.packed.refuse_training()
        self._fetch_models(with_encoder=True)
        lessons = self._log.labels(ontology := self.ontology(), new)
        for labels in lessons:
            name_terms(labels, ontology)
        analyse = partial(self.analyses.of, keep=True)
        tune_encoder(self._folder.tuned, self._encoders.base, lessons, analyse, self._progress)
        self._encoders.look_for_tuning()
        self.analyses.sweep()

    def forget_tuning(self, ids: Iterable[str]) -> None:
        """An encoder may remember the documents that it was tuned on."""
        if (tuned := self._encoders.tuned) and not tuned.documents.isdisjoint(ids):
            shutil.rmtree(self._folder.tuned)
            self._encoders.look_for_tuning()

    def ontology(self) -> Ontology:
        return self.ontology_file.current()

    def current(self, *, fast: bool = False) -> tuple[str, Domain]:
        """The domain as things stand now, with a digest of all that it depends on.

        A correction that does not teach yet is left out of the digest, since it bears only on its own document.
        """
        if fast:
            default, rulings = self.current(), self._said()[0].rulings
            return self._distilled.domain(
                default, self._without_rules(*default), self.analyses, rulings, self.packed.fast()
            )
        (base_digest, base), said, held = self.base(), *self._said()
        lessons, threshold = _lessons_digest(base_digest, said), self._folder.threshold()
        has_seeds = any(entry.source == "seed" and not entry.is_trigger for entry in base.lexicon.entries)
        has_answers = any(verdict.task not in (INCIDENT, SAME, RECORD, REALIS) for verdict in said.verdicts)
        is_teachable = (has_answers or (has_seeds and MENTION in teachable(base, ()))) and self._documents.have_words()
        learns = (is_teachable or said.verdicts) and not self.packed.taught().judges
        digest = self._taught_digest(lessons) if learns else lessons
        if not digest or not self._current or self._current[0] != digest_of(digest, repr(threshold)):
            approved = tuple(rule_of(ruling) for ruling in said.rulings if ruling.event)
            learned, verdicts = without_patterns(base.learned, said.rulings), tuple(said.held)
            domain = replace(base, learned=learned, rules=(*approved, *base.rules), verdicts=verdicts)
            taught = packed = self.packed.taught()
            if not digest:
                digest, taught = self._teach(lessons, domain, said, bool(is_teachable))
            elif digest != lessons:
                query = "SELECT content FROM learned WHERE digest = ?"
                taught = load(self._database.execute(query, (f"taught {digest}",)).fetchone()[0], Taught)
            domain = replace(domain, taught=replace(taught, relevance=taught.relevance or packed.relevance))
            self._current = digest_of(digest, repr(threshold)), with_threshold(domain, threshold)
        if self._current[1].verdicts != held:
            self._current = self._current[0], replace(self._current[1], verdicts=held)
        return self._current

    def fast_classifiers(self) -> Learned | None:
        """Those of the `fast` setting, if they are learned and up to date."""
        return self.packed.fast() or self._distilled.kept(self._without_rules(*self.current()))

    def carry_over(self, *, fast: bool = False) -> None:
        """Counts as up to date the facts that no edit of the rules since then can have touched."""
        if not fast:
            (digest, domain), rules_text = self.current(), self._sources()[2]
            rest = self._without_rules(digest, domain)
            carry_over(self._database, self.analyses, domain.ontology, digest, rest, rules_text)

    def _without_rules(self, digest: str, domain: Domain) -> str:
        """A digest of all but the rules; or the domain's own, where they also steer teaching or routing."""
        said = self._said()[0]
        if said.verdicts or domain.taught.judges or domain.ontology.domains:
            return digest
        return digest_of(_lessons_digest(self._sources(with_rules=False)[0], said), repr(domain.threshold), "no rules")

    def possible_digests(self) -> list[str]:
        """That of `current` is one of these, unless it has yet to be taught. Nothing is learned or fetched for them."""
        lessons = _lessons_digest(self._sources()[0], self._said()[0])
        own = [digest_of(d, repr(self._folder.threshold())) for d in (lessons, self._taught_digest(lessons) or "")]
        return [*own, *map(self._distilled.digest, own)]

    def _said(self) -> tuple[Said, tuple[Verdict, ...]]:
        return self.lessons.said(self.ontology())

    def _taught_digest(self, lessons: str) -> str | None:
        """What was taught stands until the lessons or the documents that it came from change, or the rest double.

        Otherwise each new document would change the pool, and so have all the others read again.
        """
        kept = self._state.get("taught", {})
        if kept.get("lessons") != lessons or self._documents.count() >= 2 * kept["count"]:
            return None
        digest = digest_of(lessons, self._documents.digest(kept["documents"]))
        is_there = self._database.execute("SELECT 1 FROM learned WHERE digest = ?", (f"taught {digest}",)).fetchone()
        return digest if is_there else None

    def _teach(self, lessons: str, domain: Domain, said: Said, is_teachable: bool) -> tuple[str, Taught]:
        study = self.study(said) if is_teachable else None
        ids = sorted({v.document for v in said.verdicts} | {id_ for id_, _ in (study.pool.sections if study else ())})
        digest, taught = digest_of(lessons, self._documents.digest(ids)), self._taught(domain, study)
        rules = (*taught.rules, *self.base()[1].learned.rules)
        with transaction(self._database):
            self._database.execute("DELETE FROM learned WHERE digest LIKE 'taught %'")
            self._database.execute("INSERT INTO learned VALUES (?, ?)", (f"taught {digest}", dump(taught)))
            self._state.put("taught", {"lessons": lessons, "documents": ids, "count": self._documents.count() or 1})
            self._list_rules(rules)
        return digest, taught

    def _taught(self, domain: Domain, study: Study | None) -> Taught:
        with one_thread():
            taught = study.taught() if study else Taught()
        unjudged = replace(
            domain, taught=taught, verdicts=tuple(v for v in domain.verdicts if v.task not in (INCIDENT, RECORD))
        )
        answered = filter(
            None, map(self._documents.get, sorted({v.document for v in domain.verdicts if v.task == INCIDENT}))
        )
        read = (extract(document, self.analyses.of(document, keep=True), unjudged) for document in answered)
        return replace(taught, relevance=learn_relevance(read, domain.verdicts))

    def _sources(self, *, with_rules: bool = True) -> tuple[str, str, str, dict[Path, str]]:
        """A digest of all that `base` comes from; that of what labels teach; the rules and the lists."""
        seeds, labels = self._log.seeds(self.ontology()), self._log.label_digests().values()
        rules_text = read_text(self._folder.rules) if with_rules and self._folder.rules.exists() else ""
        self._encoders.choose()
        learned_digest, lists = self._learned_digest(labels), self._lists.digests()
        versions = f"{EXTRACTION_VERSION} {gazetteer_version()}{self.packed.digest()}"
        digest = digest_of(
            learned_digest,
            rules_text,
            self._aliases_text(),
            repr(seeds + self.lessons.terms(self.ontology())),
            versions,
            *lists.values(),
        )
        return digest, learned_digest, rules_text, lists

    def aliases(self) -> Aliases:
        return read_aliases(self._aliases_text(), str(self._folder.aliases), lambda name: name_words([name]))

    def _aliases_text(self) -> str:
        return read_text(self._folder.aliases) if self._folder.aliases.exists() else ""

    def base(self) -> tuple[str, Domain]:
        """The same before any teaching: the ontology, the lexicon, the rules and what labels taught."""
        ontology, (digest, learned_digest, rules_text, lists) = self.ontology(), self._sources()
        if not self._base or self._base[0] != digest:
            seeds, labels = self._log.seeds(ontology), self._log.label_digests()
            self.packed.check(ontology, self._encoders.base)
            self._fetch_models(with_encoder=bool(labels or self.packed.digest()) or wants_names(ontology))
            rules, implications = read_rules(rules_text, str(self._folder.rules), ontology)
            row = self._database.execute("SELECT content FROM learned WHERE digest = ?", (learned_digest,)).fetchone()
            learned = load(row[0], Learned) if row else self.learn() if labels else self.packed.learned()
            terms = (*learned.terms, *self.lessons.terms(self.ontology()))
            lexicon = build_lexicon(ontology, self._lists.indexes(ontology, lists), seeds, terms)
            self._base = (
                digest,
                Domain(
                    ontology,
                    lexicon,
                    rules,
                    learned,
                    aliases=self.aliases(),
                    implications=(*axioms(ontology), *implications),
                ),
            )
        return self._base

    def study(self, said: Said | None = None) -> Study:
        """The pool with the answers so far. It is kept while it has their documents and nothing else changes."""
        base, said = self.base(), said or self.answers.read(self.ontology())
        key = base[0], self._documents.sample_digest()
        pooled = {id_ for id_, _ in self._study[1].pool.sections} if self._study else set()
        others = {verdict.document for verdict in said.verdicts} - pooled
        if not self._study or self._study[0] != key or any(map(self._documents.get, others)):
            self._fetch_models(with_encoder=True)
            self._study = (
                key,
                open_study(self._documents, self.analyses, self._folder.cache, base, said.verdicts, self._progress),
            )
        study = self._study[1]
        study.said = said
        return study

    def _list_rules(self, rules: Iterable[InducedRule]) -> None:
        """Call it before the commit that keeps them: after that, no rerun would come here."""
        with replacing(self._folder.learned_rules) as file:
            file.write(list_rules(rules).encode())

    def learn(self, new: Collection[Document] = ()) -> Learned:
        """Learns from the log's labels and the new ones. Those are logged with the result, or not at all."""
        from obie.documents.labels import name_terms
        from obie.learning.training import learn

        self.packed.refuse_training()
        ontology, logged = self.ontology(), self._log.label_digests()
        documents = self._log.labelled() | {document.id: document for document in new}
        self._encoders.choose(new)
        digest = self._learned_digest(map(label_digest, documents.values()))
        row = self._database.execute("SELECT content FROM learned WHERE digest = ?", (digest,)).fetchone()
        if not row:
            self._fetch_models(with_encoder=True)
            lessons = self._log.labels(ontology, new)
            # Labels of a term that was since deleted wait in the log.
            missing = sorted({problem for labels in lessons for problem in name_terms(labels, ontology)})
            tuned = self._encoders.tuned
            analyse, memorised = partial(self.analyses.of, keep=True), tuned.documents if tuned else ()
            learned = learn(lessons, ontology, analyse, memorised=memorised, progress=self._progress)
            row = [dump(replace(learned, missing=tuple(missing)))]
        learned = load(row[0], Learned)
        with transaction(self._database):
            for document in new:
                if logged.get(document.id) != label_digest(document):
                    self._log.add_labels(document)
            self.forget(labels_too=True)
            self._database.execute("INSERT INTO learned VALUES (?, ?)", (digest, row[0]))
            self._list_rules(learned.rules)
        return learned

    def forget(self, *, labels_too: bool, removed: Collection[str] = ()) -> None:
        """Drops what was taught, if it holds words of the removed documents, and if asked what labels taught."""
        self._study = None
        self._distilled.forget(None if labels_too else removed)
        if not labels_too and set(removed).isdisjoint(self._state.get("taught", {}).get("documents", removed)):
            return
        self._database.execute("DELETE FROM learned WHERE ? OR digest LIKE 'taught %'", (labels_too,))
        if labels_too or not self._log.label_digests():
            self._folder.learned_rules.unlink(missing_ok=True)
        else:
            self._list_rules(self.base()[1].learned.rules)
        self._current = None
        self._state.put("taught", {})

    def _learned_digest(self, labels: Iterable[str]) -> str:
        return digest_of(self.ontology().digest, self.analyses.version, str(LEARNING_VERSION), *sorted(labels))

    def _fetch_models(self, *, with_encoder: bool) -> None:
        parser_folder(self._progress)
        cased_vocabulary(self._progress)
        if with_encoder:
            encoder_folder(self.analyses.encoder, self._progress)


def _lessons_digest(base_digest: str, said: Said) -> str:
    return digest_of(base_digest, repr((said.verdicts, said.rulings)))

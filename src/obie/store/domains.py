"""Derives the domain from the project's files and log, and keeps what was learned until either changes."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from obie.annotations import Document
from obie.domain.aliases import Aliases, read_aliases
from obie.domain.implications import axioms
from obie.domain.learned import (
    INCIDENT,
    MENTION,
    REALIS,
    RECORD,
    SAME,
    Domain,
    Learned,
    with_threshold,
    without_patterns,
)
from obie.domain.lexicon import build_lexicon
from obie.domain.rules import read_rules, rule_of
from obie.domain.saving import load
from obie.domain.verdicts import Said, Verdict
from obie.extraction import EXTRACTION_VERSION
from obie.extraction.general.reading import wants_names
from obie.extraction.variants import name_words
from obie.language.gazetteer import gazetteer_version
from obie.language.models import encoder_folder
from obie.learning.pool import teachable
from obie.learning.study import Study
from obie.ontology import Ontology
from obie.progress import Progress
from obie.store.analyses import Analyses
from obie.store.answers import Answers
from obie.store.database import digest_of, learned_under
from obie.store.documents import Documents
from obie.store.encoders import Encoders
from obie.store.fast import Distilled
from obie.store.folder import Folder
from obie.store.judged import Judged
from obie.store.lessons import Lessons
from obie.store.log import Log
from obie.store.ontologies import OntologyFile
from obie.store.packed import Packed
from obie.store.revisions import carry_over
from obie.store.rulebook import write_learned
from obie.store.terms import TermLists
from obie.store.trained import Trained
from obie.textfiles import text_if_any


class Domains:
    def __init__(self, database: sqlite3.Connection, folder: Folder, progress: Progress) -> None:
        self._database, self._folder, self._progress, self._log = database, folder, progress, Log(database)
        self.answers, self._documents = Answers(database), Documents(database)
        self.lessons = Lessons(database)
        self._encoders, self._distilled = Encoders(database, folder), Distilled(database, folder.cache, progress)
        self.trained = Trained(database, folder, self._encoders, progress)
        self._judged = Judged(database, folder, self._encoders, progress)
        self._lists = TermLists(folder.terms, folder.cache, progress)
        self.ontology_file = OntologyFile(database, folder)
        self.packed = Packed(folder.packed)
        self._base: tuple[str, Domain] | None = None
        self._current: tuple[str, Domain] | None = None

    @property
    def analyses(self) -> Analyses:
        return self._encoders.analyses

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
        digest = self._judged.digest(lessons) if learns else lessons
        if not digest or not self._current or self._current[0] != digest_of(digest, repr(threshold)):
            approved = tuple(rule_of(ruling) for ruling in said.rulings if ruling.event)
            learned, verdicts = without_patterns(base.learned, said.rulings), tuple(said.held)
            domain = replace(base, learned=learned, rules=(*approved, *base.rules), verdicts=verdicts)
            packed = self.packed.taught()
            kept = packed if digest == lessons else digest and self._judged.kept(digest)
            if digest and kept:
                taught = kept
            else:
                study = self._judged.study((base_digest, base), said) if is_teachable else None
                digest, taught = self._judged.teach(lessons, base, domain, said, study)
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
        own = [digest_of(d, repr(self._folder.threshold())) for d in (lessons, self._judged.digest(lessons) or "")]
        return [*own, *map(self._distilled.digest, own)]

    def _said(self) -> tuple[Said, tuple[Verdict, ...]]:
        return self.lessons.said(self.ontology())

    def _sources(self, *, with_rules: bool = True) -> tuple[str, str, str, dict[Path, str]]:
        """A digest of all that `base` comes from; that of what labels teach; the rules and the lists."""
        seeds, labels = self._log.seeds(self.ontology()), self._log.label_digests().values()
        rules_text = text_if_any(self._folder.rules) if with_rules else ""
        self._encoders.choose()
        learned_digest, lists = self.trained.digest(self.ontology(), labels), self._lists.digests()
        versions = f"{EXTRACTION_VERSION} {gazetteer_version()}{self.packed.digest()}"
        digest = digest_of(
            learned_digest,
            rules_text,
            text_if_any(self._folder.aliases),
            repr(seeds + self.lessons.terms(self.ontology())),
            versions,
            *lists.values(),
        )
        return digest, learned_digest, rules_text, lists

    def aliases(self) -> Aliases:
        file = self._folder.aliases
        return read_aliases(text_if_any(file), str(file), lambda name: name_words([name]))

    def base(self) -> tuple[str, Domain]:
        """The same before any teaching: the ontology, the lexicon, the rules and what labels taught."""
        ontology, (digest, learned_digest, rules_text, lists) = self.ontology(), self._sources()
        if not self._base or self._base[0] != digest:
            seeds, labels = self._log.seeds(ontology), self._log.label_digests()
            self.packed.check(ontology, self._encoders.base)
            self._encoders.fetch(
                self._progress, with_encoder=bool(labels or self.packed.digest()) or wants_names(ontology)
            )
            rules, implications = read_rules(rules_text, str(self._folder.rules), ontology)
            kept = learned_under(self._database, learned_digest)
            learned = load(kept, Learned) if kept else self.learn() if labels else self.packed.learned()
            if learned.triage:
                encoder_folder(learned.triage.skim.encoder, self._progress)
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

    def study(self) -> Study:
        """The pool, with all the answers so far."""
        return self._judged.study(self.base(), self.answers.read(self.ontology()))

    def learn(self, new: Collection[Document] = (), *, fine_tune: bool = False) -> Learned:
        """Learns from the log's labels and the new ones."""
        self.packed.refuse_training()
        if fine_tune:
            self.trained.fine_tune(self.ontology(), new)
        return self.trained.learn(self.ontology(), new, self.forget)

    def forget(self, removed: Collection[str] | None = None) -> None:
        """Drops what was taught from the removed documents or, with none named, all that was taught and trained."""
        self._distilled.forget(removed)
        if not self._judged.forget(removed):
            return
        self._current = None
        if removed is None:
            self._database.execute("DELETE FROM learned")
        if removed is None or not self._log.label_digests():
            self._folder.learned_rules.unlink(missing_ok=True)
        else:
            write_learned(self._folder.learned_rules, self.base()[1].learned.rules)


def _lessons_digest(base_digest: str, said: Said) -> str:
    return digest_of(base_digest, repr((said.verdicts, said.rulings)))

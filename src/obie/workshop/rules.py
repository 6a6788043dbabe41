"""Making a rule from an example, trying it, and keeping it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count

from obie.annotations import Document, Span
from obie.collection.values import Difference
from obie.domain.learned import Domain
from obie.domain.lexicon import build_lexicon
from obie.domain.rules import read_rules
from obie.extraction.pipeline import extract
from obie.faults import ObieError
from obie.progress import Progress, tracked
from obie.store import rulebook
from obie.store.documents import Documents
from obie.store.domains import Domains
from obie.store.folder import Folder
from obie.store.log import Log
from obie.store.rulebook import WrittenRule
from obie.store.terms import TermLists
from obie.textfiles import text_if_any
from obie.workshop.drafts import Draft, RuleKind
from obie.workshop.effects import Effect, differences
from obie.workshop.examples import Mark, draft_from
from obie.workshop.trials import Trial, Trials

MOST_COMPARED = 20  # documents


class Rules:
    def __init__(
        self,
        folder: Folder,
        domains: Domains,
        log: Log,
        documents: Documents,
        revision: Callable[[], str],
        progress: Progress,
    ) -> None:
        self._folder, self._domains, self._log, self._documents = folder, domains, log, documents
        self._revision, self._progress = revision, progress
        self._kept: tuple[str, Trials] | None = None

    def written(self) -> list[WrittenRule]:
        return rulebook.list_rules(self._folder.rules)

    def learned(self) -> list[WrittenRule]:
        """As they were last learned."""
        return rulebook.list_rules(self._folder.learned_rules, is_learned=True)

    def sentence(self, document: Document, at: int) -> Span:
        """The one that holds the offset, or else the next."""
        for analysis in self._domains.analyses.of(document):
            if tokens := analysis.parse.tokens_at(at, len(document.text)):
                return analysis.sentence(tokens[0])
        raise ObieError(f"{document.id} has no sentence at offset {at:,}.")

    def draft(self, kind: RuleKind, type: str, example: Document, marks: Sequence[Mark]) -> Draft:
        """A rule that finds the marked words of a stored document, or of any text."""
        ontology = self._domains.ontology()
        named = {"event": ontology.event_named, "relation": ontology.relation_named, "mention": ontology.class_named}
        name = named[kind](type)
        if not marks or not all(0 <= mark.start < mark.end <= len(example.text) for mark in marks):
            raise ObieError(f"Mark some words of the text, within its {len(example.text):,} code points.")
        stored = self._documents.found(example.id) if self._documents.get(example.id) == example else None
        if not (chart := next(self._trials().charts(example, stored, marks[0].start), None)):
            raise ObieError("The marks hold no word.")
        return draft_from(chart, kind, name, marks)

    def trial(self, draft: Draft) -> Trial:
        """Its matches in the documents that teaching samples from: all, up to 3,000."""
        rule, trials = draft.rule(self._domains.ontology()), self._trials()
        trial = trials.run(rule, draft.pattern, self._progress)
        self._kept = self._revision(), trials  # The parses that it stored are no change to what it read.
        return trial

    def effect(self, draft: Draft) -> Effect:
        """What saving it would change, by reading the first documents that it matches with and without it."""
        matched, before = self.trial(draft).documents, self._domains.current()[1]
        after, found = replace(before, rules=(*before.rules, draft.rule(before.ontology))), list[Difference]()
        compared = [document for id_ in matched[:MOST_COMPARED] if (document := self._documents.get(id_))]
        for document in tracked(compared, "Comparing", self._progress):
            analyses = list(self._domains.analyses.of(document, keep=True))
            found += differences(
                extract(document, analyses, before), extract(document, analyses, after), before.ontology
            )
        found.sort(key=lambda difference: difference.kind == "mention")
        return Effect(tuple(found), len(compared), len(matched))

    def save(self, draft: Draft, name: str = "") -> WrittenRule:
        """Adds it to the end of rules.yaml. With no name it is called after its type."""
        ontology, file = self._domains.ontology(), self._folder.rules
        type_ = draft.rule(ontology).type
        with rulebook.locked(file):
            taken, name = {rule.name for rule in self.written()}, " ".join(name.split())
            if name in taken:
                raise ObieError(f'Another rule is named "{name}". Choose another name.')
            name = name or next(own for n in count(1) if (own := f"{type_.lower()}-{n}") not in taken)
            text = rulebook.with_rules(file, draft.entry(name))
            read_rules(text, file.name, ontology)
            rulebook.save(file, text)
            return self.written()[-1]

    def delete(self, id_: str) -> None:
        with rulebook.locked(file := self._folder.rules):
            rulebook.save(file, rulebook.without_rule(text_if_any(file), file, id_))

    def _trials(self) -> Trials:
        if not self._kept or self._kept[0] != self._revision():
            ontology, file = self._domains.ontology(), self._folder.rules
            lists = TermLists(self._folder.terms, self._folder.cache, self._progress)
            lexicon = build_lexicon(ontology, lists.indexes(ontology, lists.digests()), self._log.seeds(ontology))
            domain = Domain(ontology, lexicon, read_rules(text_if_any(file), file.name, ontology)[0])
            earlier = self._kept[1] if self._kept else None
            self._kept = self._revision(), Trials(domain, self._domains.analyses, self._documents, earlier)
        return self._kept[1]

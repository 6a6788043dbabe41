"""The calls that teach a project, and that show what it has learned."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, BinaryIO

from obie.annotations import Document
from obie.documents.reading import Input, read_documents
from obie.exports import owl
from obie.exports.vocabulary import vocabulary
from obie.faults import Fault, ObieError, did_you_mean
from obie.language.analysis import Analysis
from obie.learning.inventory import Inventory, take_inventory
from obie.learning.ranking import rank_patterns
from obie.progress import counted
from obie.project.opening import OpenProject, PathLike
from obie.store.database import transaction
from obie.store.seeds import give_seeds
from obie.teaching import Round, incident_round, review_round, teaching_round

if TYPE_CHECKING:
    from obie.llm.teacher import Consultation


class Teaching(OpenProject):
    def seed(self, name: str, *terms: str, withdraw: bool = False) -> str:
        """Gives a class its names or nouns, or an event or relation its trigger words. Returns the term's own name."""
        meaning = self.ontology.seedable_named(name)
        with transaction(self._database):
            for fault in give_seeds(self._log, self.ontology, meaning, terms, withdraw=withdraw):
                self._on_fault(fault)
        return meaning

    def seeds(self) -> list[tuple[str, str]]:
        return self._log.seeds(self.ontology)

    def unused(self) -> list[str]:
        """What the log holds that has no effect, because the ontology no longer has its term."""
        known = {*self.ontology.classes, *self.ontology.relations}
        seeds = sorted(
            {
                f"The seeds of {name} are unused: the ontology has no such term."
                for name, _ in self.seeds()
                if name not in known
            }
        )
        return [*seeds, *(f"Some labels are unused. {problem}" for problem in self.domain.learned.missing)]

    def train(self, *labelled: Input, fine_tune: bool = False, rename: Mapping[str, str] | None = None) -> int:
        """Learns from labelled documents and from all earlier labels. Returns how many documents were read.

        With `fine_tune`, the encoder learns from them first. That needs the extra `tune`.
        `rename` gives the term for a label in another tool's file, or "" to leave that label out.
        """
        from obie.documents.labels import read_labelled

        documents = list(self._usable(read_labelled(labelled, self.ontology, rename)))
        if documents:
            self._domains.learn(documents, fine_tune=fine_tune)
            self._eraser.finish()
        return len(documents)

    def teach(self, focus: str | None = None) -> Round:
        """Starts a round of questions about the project's documents: about one term of the ontology, or all."""
        return self._round(focus)

    def teach_by_llm(
        self,
        endpoint: str | None = None,
        *,
        model: str | None = None,
        budget: int | None = None,
        focus: str | None = None,
    ) -> Consultation:
        """Has the model at an OpenAI-compatible endpoint answer the questions. What is not given is in obie.toml."""
        from obie.llm.endpoint import named_endpoint
        from obie.llm.prompts import Prompter
        from obie.llm.teacher import consult

        llm, budget = named_endpoint(self._files, endpoint, model), budget or self._files.setting("llm.budget")
        round_ = self._round(focus, llm.model)
        prompter = Prompter(self.ontology, self._domains.study().pool.labels, self.seeds())
        return consult(round_, prompter, llm, budget, self._progress, self._on_fault)

    def withdraw_llm(self, model: str | None = None) -> int:
        """Takes back all the answers of that model, or of every model. Returns how many there were."""
        return self._domains.answers.withdraw(model)

    def teach_incidents(self) -> Round:
        """Starts a round about whole incidents: which she wants recorded, and which reports are of one."""
        self._domains.packed.refuse_teaching()
        domain = self.domain
        if all(map(domain.ontology.is_read_by_form, domain.ontology.events)):
            raise ObieError("The ontology has no event, so there are no incidents to ask about.")
        documents = self._extractor.extracted(self._documents.sample(), keep=True)
        return incident_round(documents, self._domains.answers, domain.ontology)

    def review_patterns(self, relevant: Iterable[Input], irrelevant: Iterable[Input]) -> Round:
        """Starts a round about the patterns that are commoner in relevant texts. Only her answers are stored."""
        domain = self._domains.base()[1]

        def read(inputs: Iterable[Input]) -> Iterator[tuple[Document, Analysis]]:
            for found in counted(self._usable(read_documents(inputs)), "Reading", self._progress):
                yield from ((found.document, analysis) for analysis in self._domains.analyses.of(found.document))

        return review_round(
            rank_patterns(read(relevant), read(irrelevant), domain), self._domains.answers, domain.ontology
        )

    def inventory(self, *, weigh: bool = False) -> Inventory:
        """The terms and rules that were learned. With `weigh`, also what each member of a taught committee adds."""
        domain = self.domain
        is_own = domain.taught.judges and not self._domains.packed.taught().judges
        return take_inventory(domain, self._domains.study() if is_own else None, weigh=weigh)

    def switch_off(self, *items: str) -> None:
        """Stops using learned terms or patterns. Each counts as an answer, and can be undone as one."""
        inventory = self.inventory() if items else None
        for item in items:
            assert inventory
            rules = [rule for rule in inventory.rules if rule.pattern == item]
            classes = [name for name, terms in inventory.terms.items() if item.lower() in map(str.lower, terms)]
            if not rules and not classes:
                known = [
                    *(rule.pattern for rule in inventory.rules),
                    *(t for terms in inventory.terms.values() for t in terms),
                ]
                self._on_fault(Fault("", f'"{item}" is no learned term or pattern.{did_you_mean(item, known)}'))
            self._domains.answers.switch_off(rules, item if classes else None)

    def export_ontology(self, target: PathLike | BinaryIO, *, format: str | None = None) -> None:
        """Writes it as OWL with the words that were taught and learned: "turtle", "rdfxml", "ntriples" or "jsonld"."""
        output = self._output(target)
        syntax, ontology = owl.format_for(output, format), self.ontology
        verdicts, labels = self._domains.answers.read(ontology).held, self._log.labels(ontology)
        terms = self.inventory().terms if verdicts or labels or (self.seeds() and self._documents.count()) else {}
        learned = ((name, term) for name in terms for term in terms[name])
        owl.write_owl(ontology, vocabulary(ontology, self.seeds(), verdicts, labels, learned), output, syntax)

    def _round(self, focus: str | None, model: str | None = None) -> Round:
        self._domains.packed.refuse_teaching()
        if focus and focus not in self.ontology.properties:
            focus = self.ontology.seedable_named(focus)
        self._domains.lessons.admit()
        return teaching_round(self._domains.study(), self._domains.answers, focus, lambda: self.domain.taught, model)

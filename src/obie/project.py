"""The Python API, which every interface calls."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Self, TypeVar, Unpack

from obie import exports
from obie.annotations import Annotations, Document
from obie.collection.erasure import Eraser
from obie.collection.index import Index
from obie.collection.knowledge import Knowledge
from obie.documents.reading import Input, read_documents
from obie.domain.learned import Domain
from obie.editing import Editor
from obie.exports import owl
from obie.exports.body import Body
from obie.exports.sparql import TIMEOUT, Graph, Solutions
from obie.exports.vocabulary import vocabulary
from obie.extraction.cascade import failure
from obie.extraction.chains import Chains
from obie.extraction.explanation import Explanation, explain, locate
from obie.extraction.general.reading import GeneralReading
from obie.extraction.pipeline import start_chart
from obie.extraction.stages import INFERENCE, Finder, Stages
from obie.faults import Fault, ObieError, did_you_mean
from obie.language.analysis import Analysis
from obie.language.models import encoder_name
from obie.learning.inventory import Inventory, take_inventory
from obie.learning.ranking import rank_patterns
from obie.ontology import CORE_ONTOLOGY, Ontology
from obie.ontology.checking import Report, report_on
from obie.packs.contents import is_pack
from obie.progress import Progress, counted, silent, tracked
from obie.runs.extractor import Extractor, Options
from obie.runs.shards import Shards
from obie.store.database import connect, transaction
from obie.store.documents import Change, Documents
from obie.store.domains import Domains
from obie.store.folder import Folder, create_folder
from obie.store.log import Log
from obie.teaching import Round, incident_round, review_round, teaching_round
from obie.textfiles import read_bytes
from obie.textfiles.drafts import replacing

if TYPE_CHECKING:
    from obie.auditing.audit import Audit
    from obie.collection.corrections import Corrections
    from obie.collection.exchange import Merged
    from obie.finding.explorer import Explorer
    from obie.learning.evaluation import Evaluation
    from obie.llm.teacher import Consultation
    from obie.workshop.workshop import Workshop

PathLike = str | os.PathLike[str]
T = TypeVar("T")


def _raise(fault: Fault) -> None:
    raise ObieError(fault)


def _numbered(text: object, index: int) -> Document | Fault:
    """A data frame's empty cell is no string."""
    return Document(str(index), text) if isinstance(text, str) else Fault(str(index), f"{text!r:.40} is not a text.")


class Project:
    """A folder with an ontology, rules, documents and all that was taught.

    `on_fault` is told of each input that cannot be used. By default it raises ObieError, and the call changes
    nothing. If it returns instead, the rest of the inputs are done.
    """

    def __init__(
        self,
        folder: PathLike,
        *,
        progress: Progress = silent,
        on_fault: Callable[[Fault], None] = _raise,
        **options: Unpack[Options],
    ) -> None:
        self.folder, self._progress, self._on_fault = Path(folder), progress, on_fault
        self._files = Folder(self.folder)
        if not self._files.database.is_file():
            raise ObieError(Fault(str(folder), "This is not a project. Make one with `obie init`."))
        self._database = connect(self._files.database)
        self._files.tidy()
        self._log, self._documents = Log(self._database), Documents(self._database)
        self._domains = Domains(self._database, self._files, progress)
        self._domains.ontology_file.settle()
        self._extractor = Extractor(self._database, self._files, self._domains, progress, on_fault, options)
        self._graph = Graph(self._database, self._files.graph)
        self._eraser = Eraser(self._database, self._files, self._domains)

    @classmethod
    def create(
        cls,
        folder: PathLike,
        ontology: PathLike | Iterable[PathLike] | None = None,
        *,
        branches: str | Iterable[str] = (),
        encoder: str | None = None,
        on_report: Callable[[Report], None] | None = None,
        progress: Progress = silent,
        on_fault: Callable[[Fault], None] = _raise,
    ) -> Self:
        """Makes a project with a copy of the ontology, or of its `branches`, or with the core ontology; or from a pack.

        Several ontologies become its domains. `on_report` is told what `check_ontology` would say of each file.
        """
        tops = [branches] if isinstance(branches, str) else list(branches)
        files = [ontology or CORE_ONTOLOGY] if isinstance(ontology, (str, os.PathLike)) else list(ontology or ())
        if packs := [Path(file) for file in files if is_pack(Path(file))]:
            from obie.packs.unpacking import unpack

            if len(files) > 1 or tops or encoder:
                raise ObieError(
                    Fault(str(packs[0]), "A pack is a whole domain. Name no other ontology, branch or encoder.")
                )
            unpack(read_bytes(packs[0], unpack=False), str(packs[0]), Path(folder), progress)
            return cls(folder, progress=progress, on_fault=on_fault)
        for reading in create_folder(Path(folder), [*map(Path, files or [CORE_ONTOLOGY])], encoder_name(encoder), tops):
            if on_report:
                on_report(report_on(reading))
        return cls(folder, progress=progress, on_fault=on_fault)

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def ontology(self) -> Ontology:
        return self._domains.ontology()

    @property
    def edit(self) -> Editor:
        """Adds, renames, moves, merges and deletes the ontology's terms."""
        return Editor(self._database, self._files, self._domains.ontology_file)

    @cached_property
    def workshop(self) -> Workshop:
        """For browsing the project, giving it its first ontology, and making rules from examples."""
        from obie.workshop.workshop import Workshop

        return Workshop(self._database, self._files, self._domains, self._progress, self._on_fault)

    def check_ontology(self) -> Report:
        return report_on(self._domains.ontology_file.survey())

    def export_ontology(self, target: PathLike | BinaryIO, *, format: str | None = None) -> None:
        """Writes it as OWL with the words that were taught and learned: "turtle", "rdfxml", "ntriples" or "jsonld"."""
        output = self._output(target)
        syntax, ontology = owl.format_for(output, format), self.ontology
        verdicts, labels = self._domains.answers.read(ontology).held, self._log.labels(ontology)
        terms = self.inventory().terms if verdicts or labels or (self.seeds() and self.document_ids()) else {}
        learned = ((name, term) for name in terms for term in terms[name])
        owl.write_owl(ontology, vocabulary(ontology, self.seeds(), verdicts, labels, learned), output, syntax)

    @property
    def domain(self) -> Domain:
        """The ontology, lexicon, rules and classifiers as they stand. What is out of date is learned again first."""
        return self._domains.current()[1]

    def document_ids(self) -> list[str]:
        return self._documents.ids()

    def count_documents(self) -> int:
        return self._documents.count()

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

    def add(self, *inputs: Input, replace: bool = False) -> Counter[Change]:
        """Stores documents. With `replace`, one may take the id of a document that came from another file."""
        changes: Counter[Change] = Counter()
        origins, rewritten = set(), []
        with transaction(self._database):
            for found in counted(self._usable(read_documents(inputs)), "Adding", self._progress):
                origins.add(found.origin)
                try:
                    change, id_ = self._documents.put(found, may_replace=replace)
                except ObieError as error:
                    self._on_fault(*error.faults)
                    continue
                changes[change] += 1
                rewritten += [] if id_ is None else [id_]
            if dropped := [id_ for origin in filter(None, origins) for id_ in self._documents.drop_missing(origin)]:
                changes["removed"] = len(dropped)
            if rewritten or dropped:
                self._eraser.follow([*rewritten, *dropped])
        if changes["replaced"] or dropped:
            self._graph.forget()
            self._index()
        return changes

    def remove(self, *ids: str) -> int:
        """Erases documents, labelled ones too, with all that came from them. Returns how many there were."""
        with transaction(self._database):
            each = (id_ if self._eraser.knows(id_) else self._unknown(id_) for id_ in dict.fromkeys(ids))
            if not (known := list(self._usable(each))):
                return 0
            had_labels = self._eraser.remove(known)
        self._graph.forget()
        self._index()
        self._eraser.finish(insist=True)
        if had_labels and self._log.label_digests():
            self._domains.learn()
        return len(known)

    def backup(self, target: PathLike | BinaryIO) -> None:
        """Copies the project, even while it is in use, to a new folder, a .zip file or a stream."""
        from obie.exports.backup import back_up

        back_up(self._files, Path(target) if isinstance(target, (str, os.PathLike)) else target)

    def seed(self, name: str, *terms: str, withdraw: bool = False) -> str:
        """Gives a class its names or nouns, or an event or relation its trigger words. Returns the term's own name."""
        meaning = self.ontology.seedable_named(name)
        with transaction(self._database):
            seeds = set(self.seeds())
            for term in dict.fromkeys(" ".join(term.split()) for term in terms):
                if not any(map(str.isalnum, term)):
                    self._on_fault(Fault("", f'The seed "{term}" holds no word.'))
                elif not withdraw and ("|" in term or (", " in term and term.islower())):
                    self._on_fault(Fault("", f'The seed "{term}" looks like several. Give each by itself.'))
                elif withdraw == ((meaning, term) in seeds):
                    self._log.add_seed(meaning, term, withdrawn=withdraw)
                elif withdraw:
                    others = did_you_mean(term, (seed for owner, seed in seeds if owner == meaning))
                    self._on_fault(Fault("", f'{meaning} has no seed "{term}".{others}'))
        return meaning

    def train(self, *labelled: Input, fine_tune: bool = False, rename: Mapping[str, str] | None = None) -> int:
        """Learns from labelled documents and from all earlier labels. Returns how many documents were read.

        With `fine_tune`, the encoder learns from them first. That needs the extra `tune`.
        `rename` gives the term for a label in another tool's file, or "" to leave that label out.
        """
        from obie.documents.labels import read_labelled

        documents = list(self._usable(read_labelled(labelled, self.ontology, rename)))
        if documents and fine_tune:
            self._domains.fine_tune(documents)
        if documents:
            self._domains.learn(documents)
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

    def _round(self, focus: str | None, model: str | None = None) -> Round:
        self._domains.packed.refuse_teaching()
        if focus and focus not in self.ontology.properties:
            focus = self.ontology.seedable_named(focus)
        self._domains.lessons.admit()
        return teaching_round(self._domains.study(), self._domains.answers, focus, lambda: self.domain.taught, model)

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

    def extract(self, *inputs: Input) -> Iterator[Annotations]:
        """The annotations of each input, as it is read. Nothing is stored."""
        return self._extractor.extract(found.document for found in self._usable(read_documents(inputs)))

    def extract_text(
        self, text: str, *, date: str | None = None, until: str = INFERENCE, finders: Sequence[Finder] = ()
    ) -> Annotations:
        """`until` is the last stage to run, and `finders` are functions that find more mentions and triggers."""
        return self._extractor.extract_one(Document("text", text, date), Stages(until, finders))

    def stream(
        self, texts: Iterable[str | Document], *, until: str = INFERENCE, finders: Sequence[Finder] = ()
    ) -> Iterator[Annotations]:
        """The annotations of any number of texts, in their order. A string's id is its index."""
        given = enumerate([texts] if isinstance(texts, str) else texts)
        documents = (text if isinstance(text, Document) else _numbered(text, index) for index, text in given)
        return self._extractor.extract(self._usable(documents), Stages(until, finders))

    def extract_to_shards(self, folder: PathLike, *inputs: Input) -> Shards:
        """Writes the inputs' annotations as files of JSON Lines, and keeps those that an earlier run finished."""
        if any(Path(folder).resolve().is_relative_to(Path(i).resolve()) for i in inputs if not isinstance(i, Document)):
            raise ObieError(Fault(str(folder), "The shards would be read as inputs. Choose another folder."))
        return self._extractor.shards((found.document for found in self._usable(read_documents(inputs))), Path(folder))

    def pack(self, target: PathLike | BinaryIO) -> None:
        """Writes the domain as one file, which holds no code and none of the documents."""
        output = self._output(target)
        with replacing(output) if isinstance(output, Path) else nullcontext(output) as file:
            self._extractor.pack(file)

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

    def evaluate(self, *labelled: Input, beta: float = 1, rename: Mapping[str, str] | None = None) -> Evaluation:
        """Extracts from labelled documents and scores the result. A `beta` above 1 favours recall."""
        from obie.documents.labels import labels_of, name_terms, read_labelled
        from obie.learning.evaluation import Evaluation

        documents, evaluation = list(self._usable(read_labelled(labelled, self.ontology, rename))), Evaluation(beta)
        domain = self.domain
        for found in self._extractor.extracted(tracked(documents, "Evaluating", self._progress), keep=False):
            name_terms(labels := labels_of(found.document), domain.ontology)
            evaluation.add(labels, found)
            evaluation.trained_on += self._log.has_labelled(labels.text)
        return evaluation

    def explain(self, document: str | Document, words: str | None = None, *, start: int = 0) -> Explanation:
        """Why the words, at their first place from `start`, were or were not found. `document` may be a stored id."""
        if isinstance(document, str):
            if not (stored := self._documents.get(document) or self._log.labelled().get(document)):
                raise ObieError(self._unknown(document))
            document = stored
        span = None if words is None else locate(document, words, start)
        return explain(document, self._domains.analyses.of(document), self.domain, span)

    def test_rules(self) -> tuple[int, list[Fault]]:
        """Runs the tests beside the rules. Returns how many there are, and each failure."""
        domain = self.domain
        tests = [(rule, test) for rule in domain.rules for test in rule.tests]
        analyses = (next(self._domains.analyses.of(Document("test", test.text))) for _, test in tests)
        charts = (
            (start_chart(GeneralReading(a, domain), domain, chains=Chains(domain), until=r), r, t)
            for a, (r, t) in zip(analyses, tests, strict=True)
        )
        return len(tests), [fault for arguments in charts if (fault := failure(*arguments))]

    def _catch_up(self, update: bool) -> None:
        """A lookup in a project that is up to date loads no model."""
        if update and all(map(self._documents.count_stale, self._domains.possible_digests())):
            self._extractor.update()
        self._index()

    def _index(self) -> None:
        Index(self._database, self.ontology, self._domains.aliases(), self._progress).refresh()
        self._eraser.finish()

    def _redo(self, ids: Sequence[str]) -> None:
        for found in self._extractor.extracted(filter(None, map(self._documents.get, ids)), keep=True) if ids else ():
            self._documents.put_facts(found, self._extractor.digest())
        self._index()

    def _output(self, target: PathLike | BinaryIO, inputs: Iterable[Input] = ()) -> Path | BinaryIO:
        output = Path(target) if isinstance(target, (str, os.PathLike)) else target
        read = {Path(given).resolve() for given in inputs if not isinstance(given, Document)}
        if isinstance(output, Path) and (self._files.owns(output) or output.resolve() in read):
            raise ObieError(
                Fault(str(output), "Writing here would destroy an input or a file of the project. Choose another name.")
            )
        return output

    def _usable(self, items: Iterable[T | Fault]) -> Iterator[T]:
        for item in items:
            if isinstance(item, Fault):
                self._on_fault(item)
            else:
                yield item

    def _unknown(self, id_: str) -> Fault:
        known = [*self._documents.ids(), *self._log.label_digests()]
        return Fault("", f'The project has no document "{id_}".{did_you_mean(id_, known[:5000])}')

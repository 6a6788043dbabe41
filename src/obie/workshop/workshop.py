"""`Project.workshop`. Only `standings` and the making of rules need the models; the rest answers at once."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from obie.annotations import Annotations, Document
from obie.collection.facts import Facts
from obie.collection.history import History
from obie.collection.index import Index
from obie.collection.knowledge import Knowledge
from obie.collection.values import Filter, Page, Thing
from obie.drafts import scratch_folder
from obie.editing import Edit, Editor
from obie.faults import Fault, ObieError, usable
from obie.language.gazetteer import gazetteer_version
from obie.ontology import CORE_ONTOLOGY, Class, Property, read_ontology
from obie.ontology.checking import Report
from obie.ontology.sketch import read_sketch
from obie.progress import Progress, tracked
from obie.store.database import digest_of, transaction
from obie.store.documents import Documents
from obie.store.domains import Domains
from obie.store.folder import Folder
from obie.store.log import Log
from obie.store.ontology_cache import keep_ontology
from obie.store.renames import CLASS
from obie.workshop import shelf, spread
from obie.workshop.dossiers import Dossier, dossier_of
from obie.workshop.rules import Rules
from obie.workshop.shelf import Listing, Stretch
from obie.workshop.spread import Period, Spot
from obie.workshop.standing import Standing, Standings
from obie.workshop.tree import Tree
from obie.workshop.uploads import Upload, new_documents, uploaded_labels, uploaded_ontology

_ALL, _EVERY_FACT = Filter(), 1_000_000


@dataclass(frozen=True, slots=True)
class Overview:
    revision: str  # It changes with any change to the project, whoever makes it.
    ontology: str  # a digest of it
    documents: int
    unread: int  # documents with no facts yet
    outdated: int  # documents with no facts, or with facts from before the last change
    classes: int
    events: int
    relations: int
    seeds: int
    answers: int
    corrections: int  # that hold for their own words, and that the next update learns from
    labelled: int  # documents
    rules: int
    has_own_ontology: bool  # It is not the core ontology as every new project gets it.
    is_replaceable: bool  # No answer, label or rule depends on the ontology.
    has_places: bool  # a class of them
    has_gazetteer: bool
    is_indexed: bool  # If not, `Project.knowledge` has stored facts to index before all of them show.


class Workshop:
    def __init__(
        self,
        database: sqlite3.Connection,
        folder: Folder,
        domains: Domains,
        progress: Progress,
        on_fault: Callable[[Fault], None],
    ) -> None:
        self._progress, self._on_fault = progress, on_fault
        self._database, self._folder, self._domains = database, folder, domains
        self._log, self._documents = Log(database), Documents(database)
        self.rules = Rules(folder, domains, self._log, self._documents, self.revision, progress)
        self._tree: Tree | None = None
        self._standings: Standings | None = None
        self._overview: Overview | None = None

    def revision(self) -> str:
        """Comparable only with others from this object."""
        folder = self._folder
        files = *folder.ontology_files(), folder.rules, folder.aliases, folder.settings, *folder.terms.rglob("*")
        stamps = [(file, (status := file.stat()).st_mtime_ns, status.st_size) for file in files if file.exists()]
        writes = self._database.execute("PRAGMA data_version").fetchone(), self._database.total_changes
        return digest_of(repr((writes, stamps)))[:12]

    def overview(self) -> Overview:
        revision = self.revision()
        if not self._overview or self._overview.revision != revision:
            ontology = self._domains.ontology()
            documents, read, current = self._database.execute(
                "SELECT (SELECT count(*) FROM documents), count(*), total(domain_digest IN (?, ?, ?, ?)) FROM facts",
                self._domains.possible_digests(),
            ).fetchone()
            answers, labelled = len(self._domains.answers.read(ontology).history), len(self._log.label_digests())
            rules, seeded = len(self.rules.written()), [name for name, _ in self._log.seeds(ontology)]
            is_core = self._folder.ontology.stat().st_size == CORE_ONTOLOGY.stat().st_size
            self._overview = Overview(
                revision,
                ontology.digest[:12],
                documents,
                unread=documents - read,
                outdated=documents - int(current),
                classes=len(ontology.classes) - len(ontology.events),
                events=len(ontology.events),
                relations=len(ontology.relations),
                seeds=sum(name in ontology.classes or name in ontology.relations for name in seeded),
                answers=answers,
                corrections=len(self._domains.lessons.waiting()),
                labelled=labelled,
                rules=rules,
                has_own_ontology=not (is_core and ontology.digest == read_ontology(CORE_ONTOLOGY).digest),
                is_replaceable=not (answers or labelled or rules or self._folder.packed.exists()),
                has_places=bool(ontology.tops("place")),
                has_gazetteer=bool(gazetteer_version()),
                is_indexed=not Index(self._database, ontology, self._domains.aliases(), self._progress).is_behind(),
            )
        return self._overview

    @property
    def knowledge(self) -> Knowledge:
        """As it was last indexed. Unlike `Project.knowledge` it never writes, so it waits for no other process."""
        return Knowledge(self._database, self._domains.ontology())

    @property
    def history(self) -> History:
        return History(self._database)

    @property
    def tree(self) -> Tree:
        if not self._tree or self._tree.ontology is not self._domains.ontology():
            self._tree = Tree(self._domains.ontology())
        return self._tree

    def dossier(self, name: str, *, property: bool = False) -> Dossier:
        tree, ontology = self.tree, self._domains.ontology()
        term: Class | Property = (
            ontology.properties[ontology.property_named(name)]
            if property
            else ontology.classes[ontology.class_named(name)]
        )
        rules, said = [*self.rules.written(), *self.rules.learned()], self._domains.answers.read(ontology)
        return dossier_of(term, tree, self._log.seeds(ontology), rules, said.held)

    def standings(self) -> list[Standing]:
        """How well each term that can be taught is known, and what is found for it."""
        study = self._domains.study()
        if not self._standings or self._standings.study is not study:
            self._standings = Standings(study)
        return self._standings.weakest_first(self._progress)

    def headings(self, *, offset: int = 0, limit: int = 50) -> Page[Listing]:
        return shelf.headings(self._database, offset=offset, limit=limit)

    def document(self, id_: str) -> Document:
        return self._documents.named(id_)

    def stretch(self, id_: str, at: int = 0) -> Stretch:
        """The part of a document around an offset, with its stored facts."""
        document, tree = self.document(id_), self.tree
        span, found = shelf.stretch_at(document.text, at), self._documents.found(id_) or Annotations(document)
        facts = shelf.facts_in(self.knowledge.facts(Filter(document=id_), limit=_EVERY_FACT), span)
        return Stretch(
            shelf.headings(self._database, only=id_).items[0],
            len(document.text),
            span,
            facts,
            shelf.chains_in(found, span),
            tuple((time.span, time.value) for time in found.times if span.contains(time.span)),
            {fact.type: tree.path(fact.type) for fact in facts if fact.type in tree.ontology.classes},
        )

    def periods(self, words: str = "", where: Filter = _ALL) -> list[Period]:
        """How many incidents of each type each month has."""
        return spread.periods(words, where, self._facts())

    def spots(self, words: str = "", where: Filter = _ALL, *, of_names: bool = False) -> list[Spot]:
        """The places that have incidents or, with `of_names`, all that the documents name."""
        return spread.spots(words, where, self._facts(), of_names=of_names)

    def best_linked(self) -> Thing | None:
        return spread.best_linked(self._facts())

    def arrivals(self, files: Sequence[Upload], *, replace: bool = False) -> Iterator[Document]:
        """The documents in files' bytes, for `Project.add`. Only with `replace` may one have a stored one's id."""
        read = tracked(files, "Opening files", self._progress)
        return usable(new_documents(read, self._documents.get, may_replace=replace), self._on_fault)

    def labelled(self, files: Sequence[Upload]) -> Iterator[Document]:
        """The labelled documents in files' bytes, for `Project.train`."""
        return usable(uploaded_labels(files, self._domains.ontology()), self._on_fault)

    def start_from(self, ontology: str | Sequence[Upload]) -> Report | None:
        """Replaces the ontology of a project that has no answers or rules, with a YAML text or with files."""
        text, report = (ontology, None) if isinstance(ontology, str) else uploaded_ontology(ontology)
        if not (new := read_sketch(text, "The ontology")).classes:
            raise ObieError("An ontology needs at least one class.")
        with transaction(self._database):
            if not self.overview().is_replaceable:
                raise ObieError("The project has answers or rules for its ontology. Edit it, or add another to it.")
            keep_ontology(self._folder, new, text.encode())
            self._domains.ontology_file.stage(
                text.encode(), {"action": "replace", "kind": CLASS, "term": "", "heir": ""}
            )
        self._domains.ontology_file.settle()
        return report

    def include(self, files: Sequence[Upload]) -> tuple[Edit, Report]:
        """Adds an ontology that arrived as bytes as another domain."""
        text, report = uploaded_ontology(files)
        with scratch_folder() as folder:
            (file := folder / "ontology.yaml").write_text(text, encoding="utf-8")
            editor = Editor(self._database, self._folder, self._domains.ontology_file)
            return editor.include(file, name=files[0].name.partition(".")[0]), report

    def _facts(self) -> Facts:
        return Facts(self._database, self._domains.ontology())

"""The calls that apply the domain to given texts, and store nothing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from obie.annotations import Annotations, Document
from obie.documents.reading import Input, read_documents
from obie.drafts import replacing
from obie.extraction.cascade import failure
from obie.extraction.chains import Chains
from obie.extraction.explanation import Explanation, explain, locate
from obie.extraction.general.reading import GeneralReading
from obie.extraction.pipeline import start_chart
from obie.extraction.stages import INFERENCE, Finder, Stages
from obie.faults import Fault, ObieError
from obie.progress import tracked
from obie.project.opening import OpenProject, PathLike
from obie.runs.shards import Shards

if TYPE_CHECKING:
    from obie.learning.evaluation import Evaluation


def _numbered(text: object, index: int) -> Document | Fault:
    """A data frame's empty cell is no string."""
    return Document(str(index), text) if isinstance(text, str) else Fault(str(index), f"{text!r:.40} is not a text.")


class Extracting(OpenProject):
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

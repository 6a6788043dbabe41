"""All that is known of a section before any ontology is brought to it. Each part is worked out on first use."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from obie.annotations import Document, Span
from obie.language.clauses import Clause, Link, find_clauses
from obie.language.encoder import Vectors
from obie.language.parse import Parse, Tokens
from obie.language.phrases import equivalents


@dataclass(frozen=True)
class Analysis:
    document: Document
    parse: Parse
    vectors: Callable[[], Vectors]  # They are large, so they are fetched when wanted and not held here.

    @property
    def text(self) -> str:
        """The whole document's, which offsets refer to."""
        return self.document.text

    @cached_property
    def clauses(self) -> dict[int, Clause]:
        return find_clauses(self.parse)

    @cached_property
    def clauses_by_lemma(self) -> dict[str, list[Clause]]:
        index = defaultdict(list)
        for clause in self.clauses.values():
            for lemma in {clause.lemma, clause.verb or clause.lemma, self.parse.lowers[clause.predicate]}:
                index[lemma].append(clause)
        return dict(index)

    @cached_property
    def governors(self) -> dict[int, list[tuple[Clause, Link]]]:
        """For each head, the clauses that it, or a phrase that it stands for, has a place in."""
        index = defaultdict(list)
        for clause in self.clauses.values():
            for link in clause.links:
                for token in equivalents(self.parse, link.token):
                    if token != clause.predicate:
                        index[token].append((clause, link))
        return dict(index)

    def span(self, tokens: Tokens) -> Span:
        start, end = self.parse.starts[tokens[0]], self.parse.ends[tokens[1] - 1]
        return Span(start, end, self.text[start:end])

    def spelling(self, clause: Clause) -> str:
        """The predicate as a rule would write it: "blew_up"."""
        return "_".join([self.parse.lowers[clause.predicate], *clause.lemma.split()[1:]])

    def tokens(self, span: Span) -> Tokens:
        """The tokens of a span that was found in this section."""
        tokens = self.parse.tokens_at(span.start, span.end)
        assert tokens
        return tokens

    def head(self, span: Span) -> int:
        return self.parse.head_of(self.tokens(span))

    def sentence(self, token: int) -> Span:
        return self._sentences[self.parse.sentence_of(token)]

    @cached_property
    def _sentences(self) -> list[Span]:
        return [self.span(sentence) for sentence in self.parse.sentences]

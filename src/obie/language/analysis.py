"""All that is known of a section before any ontology is brought to it. Each part is worked out on first use."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from obie.annotations import Document, Span, Zone
from obie.documents.datelines import find_dateline
from obie.language.clauses import Clause, Link, find_clauses
from obie.language.encoder import Vectors
from obie.language.models import DEFAULT_ENCODER
from obie.language.parse import Parse, Tokens
from obie.language.phrases import equivalents
from obie.language.quotations import Quotation, find_quotations

Given = TypeVar("Given")
Made = TypeVar("Made")


@dataclass(frozen=True)
class Analysis:
    document: Document
    parse: Parse
    vectors: Callable[[], Vectors]  # They are large, so they are fetched when wanted and not held here.
    encoder: str = DEFAULT_ENCODER  # that they come from

    @property
    def text(self) -> str:
        """The whole document's, which offsets refer to."""
        return self.document.text

    @cached_property
    def clauses(self) -> dict[int, Clause]:
        clauses, dateline = find_clauses(self.parse), self.dateline
        # The parser joins a dateline to the first sentence, often as its subject.
        for token in range(*self.parse.sentences[self.parse.sentence_of(dateline[-1])]) if dateline else ():
            if token in clauses and token not in dateline:
                links = tuple(link for link in clauses[token].links if link.token not in dateline)
                clauses[token] = replace(clauses[token], links=links)
        return clauses

    @cached_property
    def dateline(self) -> range:
        """Its tokens, if the section has one."""
        found = find_dateline(self.text)
        return range(*(found and self.parse.tokens_at(found.start, found.end)) or (0,))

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

    @cached_property
    def quotations(self) -> list[Quotation]:
        return find_quotations(self.parse, self.text)

    def once(self, work: Callable[[Parse, Given], Made], given: Given) -> Made:
        """What a later stage makes of the parse, for several that need it."""
        if (work, given) not in self._made:
            self._made[work, given] = work(self.parse, given)
        made: Made = self._made[work, given]
        return made

    def speaker_at(self, token: int) -> str | None:
        """Who speaks or writes the token, where the document says."""
        speeches, offset = self._speeches, self.parse.starts[token]
        at = bisect_right(speeches, offset, key=lambda zone: zone.start)
        return next((zone.name for zone in speeches[max(at - 3, 0) : at][::-1] if offset < zone.end), None)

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
    def _made(self) -> dict[object, Any]:
        return {}

    @cached_property
    def _speeches(self) -> list[Zone]:
        return sorted((zone for zone in self.document.zones if zone.kind == "speech"), key=lambda z: (z.start, -z.end))

    @cached_property
    def _sentences(self) -> list[Span]:
        return [self.span(sentence) for sentence in self.parse.sentences]

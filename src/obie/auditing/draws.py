"""Turns a draw into its question, from the stored facts."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator

from obie.annotations import Document
from obie.auditing.questions import TASKS, Claim, FactQuestion, PassageQuestion, Question
from obie.auditing.sampling import FACTS, PARTS, PLACES, Draw, count_passages
from obie.collection.statements import Statement
from obie.learning.questions import SpanQuestion
from obie.ontology import Ontology
from obie.store.analyses import Analyses
from obie.store.documents import Documents


class Draws:
    def __init__(self, database: sqlite3.Connection, ontology: Ontology, analyses: Analyses) -> None:
        self._database, self._ontology, self._analyses = database, ontology, analyses

    def question(self, draw: Draw) -> Question | None:
        """None if a correction or a removal has taken what was drawn, or if no sentence starts in a passage."""
        kind, (number, place) = draw.kind, divmod(draw.code, PLACES)
        if draw.unit == FACTS:
            return FactQuestion(draw, claim) if (claim := self._fact(kind, number, place)) else None
        if not (document := self._document(number)) or not (span := self._passage(document, kind, place)):
            return None
        rows = self._database.execute("SELECT content FROM statements WHERE source = ?", (number,))
        claims = (claim for (row,) in rows for _, claim in self._claims(kind, row, document))
        own = {claim.key: claim for claim in claims if span[0] <= claim.start < span[1]}
        ordered = sorted(own.values(), key=lambda claim: (claim.asked.spans, claim.asked.label, claim.asked.event))
        return PassageQuestion(draw, document, span, tuple(ordered))

    def _fact(self, kind: str, number: int, part: int) -> Claim | None:
        row = self._database.execute("SELECT source, content FROM statements WHERE number = ?", (number,)).fetchone()
        document = row and self._document(row[0])
        return dict(self._claims(kind, row[1], document)).get(part) if document else None

    def _document(self, source: int) -> Document | None:
        """Unless it has changed since it was read."""
        query = "SELECT document FROM sources WHERE number = ? AND indexed NOT NULL"
        row = self._database.execute(query, (source,)).fetchone()
        return Documents(self._database).get(row[0]) if row else None

    def _claims(self, kind: str, content: str, document: Document) -> Iterator[tuple[int, Claim]]:
        """Those of one statement, each with its part's index."""
        own, task = Statement(*json.loads(content)), TASKS[kind]
        if PARTS.get(own.kind) == kind:
            for index, (role, _, _, start, end, first, last, *_) in enumerate(own.parts):
                if role in self._ontology.properties:
                    sentence = _around((first, last), (start, end), *[own.sentence] * (kind == "role"))
                    asked = SpanQuestion(task, document, ((start, end),), role, sentence, own.type)
                    yield index, Claim(asked, own.realis)
        elif own.kind.replace("attribute", "relation") == kind and own.type and not own.entailed:
            spans = [part[3:5] for part in own.parts] if kind == "relation" else [own.span]
            asked = SpanQuestion(
                task, document, tuple((a, b) for a, b in spans), own.type, _around(own.sentence, *spans)
            )
            yield 0, Claim(asked, own.realis)

    def _passage(self, document: Document, kind: str, place: int) -> tuple[int, int] | None:
        """The sentences that start in one of the text's equal stretches. So each sentence is in just one passage."""
        length, count = len(document.text), count_passages(kind, len(document.text))
        spans = [
            (parse.starts[first], parse.ends[stop - 1])
            for parse in (analysis.parse for analysis in self._analyses.of(document))
            for first, stop in parse.sentences
            if parse.starts[first] * count // length == place
        ]
        return _around(*spans) if spans else None


def _around(*spans: tuple[int, int]) -> tuple[int, int]:
    return min(start for start, _ in spans), max(end for _, end in spans)

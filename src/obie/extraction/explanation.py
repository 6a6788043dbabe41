"""Why a span was found, or why it was not."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from obie.annotations import Annotations, Document, Span
from obie.domain.learned import Domain
from obie.extraction.pipeline import PARSED, extract
from obie.faults import ObieError
from obie.language.analysis import Analysis

_UNPROPOSED = "No lexicon entry, name, rule or classifier proposes it. A seed or a rule for it would."


@dataclass(frozen=True, slots=True)
class Explanation:
    span: Span | None  # None where the whole document was asked about
    found: Annotations
    reasons: tuple[str, ...]  # how each rule, lexicon entry and classifier dealt with the span


def locate(document: Document, words: str, start: int = 0) -> Span:
    """The first place from `start` that has the words, as whole words if it can be, in any case and spacing."""
    pattern = r"\s+".join(map(re.escape, words.split()))
    for expression in (rf"(?<!\w){pattern}(?!\w)", pattern) if pattern else ():
        if match := re.compile(expression, re.IGNORECASE).search(document.text, start):
            return Span(*match.span(), match[0])
    raise ObieError(f'{document.id} does not have the words "{words}"{f" after offset {start}" if start else ""}.')


def explain(document: Document, analyses: Iterable[Analysis], domain: Domain, span: Span | None) -> Explanation:
    reasons: list[str] = []
    found = extract(document, analyses, domain, watch=(span, reasons.append) if span else None)
    spans = [*(m.span for m in found.mentions), *(e.trigger for e in found.events), *(t.span for t in found.times)]
    if span and all(PARSED in reason for reason in reasons) and not any(map(span.overlaps, spans)):
        reasons.append(_UNPROPOSED)
    return Explanation(span, found, tuple(dict.fromkeys(reasons)))

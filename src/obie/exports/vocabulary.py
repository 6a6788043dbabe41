"""The words that were taught and learned for an ontology's terms."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from obie.domain.learned import MENTION, TRIGGER
from obie.domain.verdicts import Verdict
from obie.ontology import Ontology

if TYPE_CHECKING:
    from obie.documents.labels import Labels

Word = tuple[str, str, str]
"""A class or relation, a word for it, and where that came from: "seed", "confirmedTerm" or "learnedTerm"."""


def vocabulary(
    ontology: Ontology,
    seeds: Iterable[tuple[str, str]],
    verdicts: Iterable[Verdict],
    labels: Iterable[Labels],
    learned: Iterable[tuple[str, str]],
) -> Iterator[Word]:
    """Each once, with its best source. Of the answers about one span, or one term everywhere, the last holds."""
    about_words = [verdict for verdict in verdicts if verdict.task in (MENTION, TRIGGER)]
    latest = {(verdict.task, verdict.document, verdict.spans): verdict for verdict in about_words}
    everywhere = {verdict.spans[0].quote.lower(): verdict.label for verdict in about_words if verdict.everywhere}
    confirmed = [(verdict.label, verdict.spans[0].quote) for verdict in latest.values() if verdict.label]
    confirmed += (pair for given in labels for pair in _labelled(given, ontology))
    seen = set()
    for source, words in (("seed", seeds), ("confirmedTerm", confirmed), ("learnedTerm", learned)):
        # A word that is ever in lower case is a noun, whose capital only began a sentence.
        for meaning, word in sorted(words, key=lambda pair: (not pair[1].islower(), pair)):
            is_denied = source != "seed" and everywhere.get(word.lower(), meaning) != meaning
            if not is_denied and (key := (meaning, re.sub(r"\W", "", word.lower()))) not in seen:
                seen.add(key)
                yield meaning, " ".join(word.split()), source


def _labelled(labels: Labels, ontology: Ontology) -> Iterator[tuple[str, str]]:
    from obie.documents.labels import name_terms

    name_terms(labels, ontology)
    spans = [*((m.type, m) for m in labels.mentions or ()), *((e.type, e.trigger) for e in labels.events or ())]
    return ((name, labels.text[span.start : span.end]) for name, span in spans if name and span)

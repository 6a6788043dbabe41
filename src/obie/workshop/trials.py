"""Where a draft rule matches across the collection, quickly enough to try one change after another.

No classifier runs: a slot's class is told by the lexicon, the parser's names and the facts that are stored.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from obie.annotations import Annotations, Document, Span
from obie.domain.learned import Domain
from obie.domain.patterns import SyntacticPattern, Word
from obie.domain.rules import Rule
from obie.extraction.chart import Chart, Proposal
from obie.extraction.general.reading import GeneralReading
from obie.extraction.matching import Match, matches
from obie.extraction.pipeline import start_chart
from obie.language.derivation import verb_behind
from obie.progress import Progress, tracked
from obie.store.analyses import Analyses
from obie.store.documents import Documents

MOST_READ, MOST_SHOWN = 250, 100  # documents that have the rule's words; matches
_STORED = "stored fact"


@dataclass(frozen=True, slots=True)
class Sighting:
    """One match."""

    document: str
    sentence: Span
    trigger: Span
    fillers: tuple[tuple[str, Span], ...]  # each with its role
    is_new: bool  # The stored facts lack some of it.


@dataclass(frozen=True, slots=True)
class Trial:
    pattern: str
    sightings: tuple[Sighting, ...]  # the first few, the new ones first
    matches: int
    new: int
    documents: tuple[str, ...]  # with a match
    searched: int  # documents. The search stops early where very many have the rule's words.


class Trials:
    """It keeps what it read, so it serves only while the project is unchanged."""

    def __init__(
        self,
        domain: Domain,
        analyses: Analyses,
        documents: Documents,
        earlier: Trials | None,
    ) -> None:
        self._domain, self._analyses, self._documents = domain, analyses, documents
        self._stored = lru_cache(2 * MOST_READ)(documents.found)
        self._charts = lru_cache(2 * MOST_READ)(lambda id_: list(self.charts(self._sample[id_], self._stored(id_))))
        self._words: dict[int, frozenset[str]] = earlier._words if earlier else {}  # by the hash of a text

    @cached_property
    def _sample(self) -> dict[str, Document]:
        return {document.id: document for document in sorted(self._documents.sample(), key=lambda d: d.id)}

    def charts(self, document: Document, stored: Annotations | None, at: int | None = None) -> Iterator[Chart]:
        """Of each section, or only of the one with the offset `at`."""
        for analysis in self._analyses.of(document):
            if at is None or at < analysis.parse.ends[-1]:
                # With no encoder named, the general reading does without vectors.
                chart = start_chart(GeneralReading(replace(analysis, encoder=""), self._domain), self._domain)
                yield _with_stored(chart, stored) if stored else chart

    def run(self, rule: Rule, pattern: str, progress: Progress) -> Trial:
        needs, sightings, read, searched = _needed_words(rule), list[Sighting](), 0, 0
        for document in tracked(self._sample.values(), "Searching", progress):
            if read == MOST_READ:
                break
            searched += 1
            if all(not forms.isdisjoint(self._words_of(document)) for forms in needs):
                read += 1
                for chart in self._charts(document.id):
                    sightings += (_sighting(chart, rule, m, self._stored(document.id)) for m in matches(chart, rule))
        sightings = list(dict.fromkeys(sightings))
        documents = tuple(dict.fromkeys(sighting.document for sighting in sightings))
        shown = tuple(sorted(sightings, key=lambda sighting: not sighting.is_new)[:MOST_SHOWN])
        return Trial(pattern, shown, len(sightings), sum(s.is_new for s in sightings), documents, searched)

    def _words_of(self, document: Document) -> frozenset[str]:
        if (key := hash(document.text)) not in self._words:
            words: set[str | None] = set()
            for parse in (analysis.parse for analysis in self._analyses.of(document, keep=True)):
                nouns = {lemma for lemma, pos in zip(parse.lemmas, parse.pos, strict=True) if pos == "NOUN"}
                words.update(parse.lowers, parse.lemmas, map(verb_behind, nouns))
            self._words[key] = frozenset(sys.intern(word) for word in words if word)
        return self._words[key]


def _needed_words(rule: Rule) -> list[frozenset[str]]:
    """A document cannot match unless it has a word of each set."""
    pattern = rule.pattern
    if isinstance(pattern, SyntacticPattern):
        return [frozenset(lemma.split()[0] for lemma in pattern.lemmas)] if pattern.lemmas else []
    return [part.forms for part in pattern.parts if isinstance(part, Word) and part.fewest and part.is_literal]


def _with_stored(chart: Chart, stored: Annotations) -> Chart:
    def proposal(span: Span, type_: str | None, confidence: float) -> Proposal | None:
        tokens = chart.parse.tokens_at(span.start, span.end)
        return Proposal(tokens, type_, confidence, _STORED) if tokens and type_ in chart.ontology.classes else None

    for mention in stored.mentions:
        entity = stored.entity_of(mention)
        if known := proposal(mention.span, mention.type, mention.confidence):
            chart.add_mention(known, overrules=True)
        elif entity and (referent := proposal(mention.span, entity.type, mention.confidence)):
            chart.referents[chart.parse.head_of(referent.tokens)] = referent
    for trigger in filter(None, (proposal(e.trigger, e.type, e.confidence) for e in stored.events if not e.action)):
        chart.add_trigger(trigger)
    return chart


def _sighting(chart: Chart, rule: Rule, match: Match, stored: Annotations | None) -> Sighting:
    span = chart.analysis.span
    fillers = [(rule.roles[s], span(f.tokens)) for s, fits in match.fillers.items() if s in rule.roles for f in fits]
    if rule.kind == "mention" and not fillers:
        fillers = [("mention", span(match.whole))]
    held = _held(stored, rule, chart) if stored else []
    if stored and rule.kind != "mention":  # What is known of "Acme" is known of "it".
        held += [(role, m.span) for role, at in held if (entity := stored.entity_at(at)) for m in entity.mentions]
    wanted = fillers or [("trigger", span(match.trigger))]
    is_new = not all(any(role == own and place.overlaps(at) for own, at in held) for role, place in wanted)
    sentence = chart.evidence("", match.whole[0], match.whole[1] - 1).sentence
    return Sighting(chart.analysis.document.id, sentence, span(match.trigger), tuple(fillers), is_new)


def _held(stored: Annotations, rule: Rule, chart: Chart) -> list[tuple[str, Span]]:
    """What the stored facts of the rule's type have in each role."""
    types = {rule.type} if rule.kind == "relation" else chart.ontology.descendants(rule.type)
    events, relations = [e for e in stored.events if e.type in types], [r for r in stored.relations if r.type in types]
    return [
        *(("mention", mention.span) for mention in stored.mentions if mention.type in types),
        *(end for r in relations for end in (("subject", r.subject.span), ("object", r.object.span))),
        *(("trigger", event.trigger) for event in events),
        *((argument.role, argument.filler.span) for event in events for argument in event.arguments),
        *((f.role, f.span) for template in stored.templates if template.type in types for f in template.fillers),
    ]

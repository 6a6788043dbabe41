"""Gathers what the sections of a document say into its entities and incidents."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from obie.annotations import HAPPENED, Annotations, Document, Event, Mention, Relation, Span, Template, Time
from obie.domain.learned import TIME, Domain
from obie.extraction.answers import ORIGIN
from obie.extraction.chains import Chains
from obie.extraction.chart import Chart
from obie.extraction.entities import find_entities, join_terms, locate
from obie.extraction.facts import facts_of
from obie.extraction.incidents import Incidents, has_learned_templates
from obie.extraction.relevance import relevant
from obie.extraction.reports import Circumstances, circumstances, event_reports, filler_report
from obie.extraction.slots import SHARING
from obie.extraction.spans import decide_spans, without_overlaps
from obie.extraction.summaries import summarise
from obie.extraction.topics import topic_starts

_BY_FORM = 0.85


class Gathered:
    def __init__(self, document: Document, domain: Domain) -> None:
        self.document, self.domain, self.chains = document, domain, Chains(domain)
        self.mentions: list[Mention] = []
        self.events: list[Event] = []
        self.relations: list[Relation] = []
        self.times: list[Time] = []
        self.reports: list[Template] = []
        self.topics: list[int] = []
        self.circumstances: dict[Span, Circumstances] = {}  # by trigger
        self.counted: set[Span] = set()  # the triggers that make incidents by themselves

    def add(self, chart: Chart, reports: list[Template]) -> None:
        mentions, events, relations = facts_of(chart)
        self.mentions += mentions
        self.events += events
        self.relations += relations
        self.times += _times(chart)
        self.reports += reports
        # Where templates were taught, they say which events count. The user's own rules still do too.
        counted = chart.triggers.keys() - chart.actions.keys()
        self.counted.update(map(chart.analysis.span, chart.ruled if has_learned_templates(self.domain) else counted))
        self.circumstances |= {chart.analysis.span(trigger): circumstances(chart, trigger) for trigger in counted}
        self.topics += topic_starts(chart.analysis) if self.domain.ontology.events else ()

    def annotations(self) -> Annotations:
        """All but the incidents."""
        least, ontology = self.domain.threshold or 0, self.domain.ontology
        relations = tuple(relation for relation in self.relations if relation.confidence >= least)
        events = tuple(
            replace(event, arguments=tuple(argument for argument in event.arguments if argument.confidence >= least))
            for event in self.events
            if event.confidence >= least
        )
        used = {end for r in relations for end in (r.subject, r.object)} | {
            a.filler for e in events for a in e.arguments
        }
        used |= {event.source for event in events if event.source}
        mentions = [mention for mention in self.mentions if mention.confidence >= least or mention in used]
        places = locate(self.document, mentions, self.chains, ontology)
        join_terms(mentions, self.chains, self.domain)
        entities = tuple(find_entities(mentions, self.chains, used, places, ontology))
        used.update(mention for entity in entities for mention in entity.mentions)
        times = tuple(time for time in self.times if time.confidence >= least)
        return Annotations(
            self.document, tuple(m for m in mentions if m in used), entities, relations, events, (), times
        )

    def templates(self, found: Annotations) -> tuple[Template, ...]:
        events, least = (
            (event for event in found.events if event.trigger in self.counted),
            self.domain.threshold or 0,
        )
        beside = defaultdict(list)
        for event in (e for e in found.events if e.trigger in self.circumstances and e.realis in HAPPENED):
            beside[event.evidence.sentence].append((event.trigger, self.circumstances[event.trigger]))
        is_grouped = SHARING in self.domain.learned.second_look
        reports = [
            *(
                filler_report(
                    report, beside[report.evidence.sentence], found, is_grouped and report.evidence.origin != ORIGIN
                )
                for report in self.reports
            ),
            *event_reports(events, self.circumstances, found),
        ]
        merged = (incident.template for incident in Incidents(found, self.topics, self.domain).of(reports))
        sure = (
            replace(t, fillers=tuple(f for f in t.fillers if f.confidence >= least))
            for t in merged
            if t.confidence >= least
        )
        return tuple(
            replace(t, summary=summarise(t, self.domain.ontology)) for t in relevant(sure, self.document, self.domain)
        )


def _times(chart: Chart) -> Iterator[Time]:
    """Where labels have taught which spans are times, those take the value of the expression that they overlap."""
    read = chart.general.times
    if TIME not in chart.domain.learned.committees:
        for time in read:
            evidence = chart.evidence("its form", time.tokens[0])
            yield Time(chart.analysis.span(time.tokens), time.type, _BY_FORM, evidence, time.value, time.mod)
    values = {token: (time.value, time.mod) for time in read for token in range(*time.tokens)}
    for found in sorted(without_overlaps(decide_spans(chart, TIME)), key=lambda found: found.tokens):
        value = next(filter(None, map(values.get, range(*found.tokens))), (None, None))
        evidence = chart.evidence(found.origin, found.tokens[0])
        yield Time(chart.analysis.span(found.tokens), found.type or "", found.confidence, evidence, *value)

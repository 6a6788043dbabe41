"""From a document's analyses and a domain to its annotations."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from obie.annotations import Annotations, Document, Event, Mention, Relation, Span, Template, Time
from obie.domain.learned import FILLER, MENTION, RELATION, TIME, TRIGGER, Domain, Taught
from obie.domain.network import one_thread
from obie.domain.rules import Rule
from obie.extraction.answers import Placed, held_reports, hold_links, hold_spans, place_verdicts
from obie.extraction.cascade import apply_rules
from obie.extraction.chart import Chart, Watch
from obie.extraction.entities import find_entities
from obie.extraction.events import fill_roles, judge_realis
from obie.extraction.fillers import learned_reports
from obie.extraction.mentions import find_mentions
from obie.extraction.relations import find_relations
from obie.extraction.spans import decide_spans, without_overlaps
from obie.extraction.taught import TaughtReading
from obie.extraction.templates import event_reports, has_learned_templates, merge_reports
from obie.extraction.triggers import find_triggers
from obie.language.analysis import Analysis
from obie.language.phrases import appositives

PARSED = "the parser reads it:"


def extract(
    document: Document, analyses: Iterable[Analysis], domain: Domain, *, watch: Watch | None = None
) -> Annotations:
    mentions: list[Mention] = []
    events: list[Event] = []
    relations: list[Relation] = []
    times: list[Time] = []
    reports: list[Template] = []
    apposed: list[tuple[Mention, Mention]] = []
    ruled: set[Span] = set()
    for analysis in analyses:
        with one_thread():
            chart, new_reports = _read(document, analysis, domain, watch)
        new_mentions, new_events, new_relations = chart.found()
        mentions += new_mentions
        events += new_events
        relations += new_relations
        times += _times(chart)
        reports += new_reports
        apposed += _apposed(chart, new_mentions)
        ruled.update(map(analysis.span, chart.ruled))
    entities = find_entities(mentions, apposed, domain)
    # Where templates were taught, they say which events count. The user's own rules still do too.
    counted = [event for event in events if event.trigger in ruled or not has_learned_templates(domain)]
    templates = merge_reports([*reports, *event_reports(counted, entities, domain.ontology)], domain)
    return Annotations(
        document, tuple(mentions), tuple(entities), tuple(relations), tuple(events), tuple(templates), tuple(times)
    )


def start_chart(
    analysis: Analysis,
    domain: Domain,
    watch: Watch | None = None,
    *,
    until: Rule | None = None,
    taught: TaughtReading | None = None,
    verdicts: Placed | None = None,
) -> Chart:
    """A chart with the mentions and triggers, and with what the user's rules make of them."""
    chart = Chart(analysis, domain, watch)
    chart.verdicts = verdicts or {}
    find_mentions(chart, taught.spans if taught and MENTION in domain.taught.judges else decide_spans)
    find_triggers(chart, taught.spans if taught and TRIGGER in domain.taught.judges else decide_spans)
    hold_spans(chart)
    apply_rules(chart, until=until)
    return chart


def first_chart(analysis: Analysis, domain: Domain) -> Chart:
    """What is found with no teaching, which is part of what a taught judge is shown."""
    chart = start_chart(analysis, replace(domain, taught=Taught()))
    fill_roles(chart)
    return chart


def _read(document: Document, analysis: Analysis, domain: Domain, watch: Watch | None) -> tuple[Chart, list[Template]]:
    analysis, judges = replace(analysis, vectors=cache(analysis.vectors)), domain.taught.judges
    taught = TaughtReading(first_chart(analysis, domain), domain.taught) if judges else None
    chart = start_chart(
        analysis, domain, watch, taught=taught, verdicts=place_verdicts(analysis, document.id, domain.verdicts)
    )
    hold_spans(chart)
    fill_roles(chart)
    judge_realis(chart)
    find_relations(chart)
    reports = learned_reports(chart)
    if taught and RELATION in judges:
        taught.add_relations(chart)
    if taught and FILLER in judges:
        reports += taught.reports(chart)
    hold_spans(chart)
    hold_links(chart)
    _note_syntax(chart)
    return chart, list(held_reports(chart, reports))


def _note_syntax(chart: Chart) -> None:
    """Rules see what the parser saw, so a wrong parse explains many a miss."""
    if chart.watched:
        head, words = chart.parse.head_of(chart.watched), chart.parse.words
        clause = chart.analysis.clauses.get(head)
        own = [f'{link.relation} "{words[link.token]}"' for link in clause.links] if clause else []
        places = [f'{link.relation} of "{words[c.predicate]}"' for c, link in chart.analysis.governors.get(head, ())]
        readings = [
            chart.parse.pos[head],
            *([f"with {', '.join(own)}"] * bool(own)),
            *([f"as {', '.join(places)}"] * bool(places)),
        ]
        chart.note(chart.watched, f"{PARSED} {'; '.join(readings)}.")


def _times(chart: Chart) -> Iterator[Time]:
    for found in sorted(without_overlaps(decide_spans(chart, TIME)), key=lambda found: found.tokens):
        yield Time(
            chart.analysis.span(found.tokens),
            found.type or "",
            found.confidence,
            chart.evidence(found.origin, found.tokens[0]),
        )


def _apposed(chart: Chart, mentions: list[Mention]) -> Iterator[tuple[Mention, Mention]]:
    """Each name with the descriptions beside it: "Norvane, a carmaker"."""
    by_head = {chart.analysis.head(mention.span): mention for mention in mentions if mention.type}
    for head, name in by_head.items():
        for other in appositives(chart.parse, head) if chart.name_at(head) else ():
            description = by_head.get(other)
            if (
                description
                and not chart.name_at(other)
                and chart.ontology.on_one_line(name.type or "", description.type or "")
            ):
                yield name, description

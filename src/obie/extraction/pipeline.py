"""From a document's analyses and a domain to its annotations."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from obie.annotations import Annotations, Document, Event, Mention, Relation, Span, Template, Time
from obie.documents.datelines import find_dateline
from obie.domain.learned import FILLER, MENTION, RELATION, TIME, TRIGGER, Domain, Taught
from obie.domain.network import one_thread
from obie.domain.rules import Rule
from obie.extraction.answers import held_reports, hold_links, hold_spans, place_verdicts
from obie.extraction.cascade import apply_rules
from obie.extraction.chains import Chains
from obie.extraction.chart import Chart, Watch
from obie.extraction.coreference import note_traits, resolve_references
from obie.extraction.entities import find_entities, join_terms, locate
from obie.extraction.events import fill_roles, judge_realis
from obie.extraction.fillers import learned_reports
from obie.extraction.general.actions import add_actions
from obie.extraction.general.facts import add_statements
from obie.extraction.general.reading import GeneralReading
from obie.extraction.mentions import find_mentions
from obie.extraction.relations import find_relations
from obie.extraction.spans import decide_spans, without_overlaps
from obie.extraction.taught import TaughtReading
from obie.extraction.templates import event_reports, has_learned_templates, merge_reports
from obie.extraction.triggers import find_triggers
from obie.language.analysis import Analysis

PARSED = "the parser reads it:"
_BY_FORM = 0.85


def extract(
    document: Document, analyses: Iterable[Analysis], domain: Domain, *, watch: Watch | None = None
) -> Annotations:
    mentions: list[Mention] = []
    events: list[Event] = []
    relations: list[Relation] = []
    times: list[Time] = []
    reports: list[Template] = []
    ruled: set[Span] = set()
    chains, dateline = Chains(domain), find_dateline(document.text)
    date = document.date or (dateline.date if dateline else None)
    for analysis in analyses:
        dated = replace(analysis, document=replace(document, date=date), vectors=cache(analysis.vectors))
        with one_thread():
            chart, new_reports = _read(GeneralReading(dated, domain), domain, chains, watch)
        new_mentions, new_events, new_relations = chart.found()
        mentions += new_mentions
        events += new_events
        relations += new_relations
        times += _times(chart)
        reports += new_reports
        ruled.update(map(analysis.span, chart.ruled))
    places = locate(document, mentions, chains, domain.ontology)
    join_terms(mentions, chains, domain)
    used = {end for r in relations for end in (r.subject, r.object)} | {a.filler for e in events for a in e.arguments}
    used |= {event.source for event in events if event.source}
    entities = find_entities(mentions, chains, used, places, domain.ontology)
    used.update(mention for entity in entities for mention in entity.mentions)
    # Where templates were taught, they say which events count. The user's own rules still do too.
    counted = [e for e in events if not e.action and (e.trigger in ruled or not has_learned_templates(domain))]
    templates = merge_reports([*reports, *event_reports(counted, entities, domain.ontology)], domain)
    facts = filter(used.__contains__, mentions), entities, relations, events, templates, times
    return Annotations(document, *map(tuple, facts))  # type: ignore[arg-type]


def start_chart(
    general: GeneralReading,
    domain: Domain,
    watch: Watch | None = None,
    *,
    chains: Chains | None = None,
    until: Rule | None = None,
    taught: TaughtReading | None = None,
) -> Chart:
    """A chart with the mentions and triggers, and with what the user's rules make of them.

    Given `chains`, pronouns and descriptions are resolved first, so that rules see through them.
    """
    chart = Chart(general, domain, watch)
    chart.verdicts = place_verdicts(chart.analysis, chart.analysis.document.id, domain.verdicts)
    find_mentions(chart, taught.spans if taught and MENTION in domain.taught.judges else decide_spans)
    find_triggers(chart, taught.spans if taught and TRIGGER in domain.taught.judges else decide_spans)
    hold_spans(chart)
    if chains:
        resolve_references(chart, chains)
    apply_rules(chart, until=until)
    return chart


def first_chart(general: GeneralReading, domain: Domain) -> Chart:
    """What is found with no teaching, which is part of what a taught judge is shown."""
    chart = start_chart(general, replace(domain, taught=Taught(), verdicts=()))
    fill_roles(chart)
    return chart


def _read(general: GeneralReading, domain: Domain, chains: Chains, watch: Watch | None) -> tuple[Chart, list[Template]]:
    judges = domain.taught.judges
    taught = TaughtReading(first_chart(general, domain), domain.taught) if judges else None
    chart = start_chart(general, domain, watch, chains=chains, taught=taught)
    hold_spans(chart)
    fill_roles(chart)
    judge_realis(chart)
    find_relations(chart)
    add_statements(chart)
    reports = learned_reports(chart)
    if taught and RELATION in judges:
        taught.add_relations(chart)
    if taught and FILLER in judges:
        reports += taught.reports(chart)
    add_actions(chart)
    hold_spans(chart)
    hold_links(chart)
    note_traits(chart, chains)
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

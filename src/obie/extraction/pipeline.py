"""From a document's analyses and a domain to its annotations."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial

from obie.annotations import Annotations, Document, Template
from obie.documents.datelines import find_dateline
from obie.domain.learned import FILLER, MENTION, RELATION, TRIGGER, Domain, Taught
from obie.domain.rules import Rule
from obie.extraction.answers import held_reports, hold_links, hold_spans, place_verdicts
from obie.extraction.cascade import apply_rules
from obie.extraction.chains import Chains
from obie.extraction.chart import Chart, Watch
from obie.extraction.contradictions import find_contradictions
from obie.extraction.coreference import note_traits, resolve_references
from obie.extraction.events import fill_roles, judge_realis
from obie.extraction.fillers import learned_reports
from obie.extraction.gathering import Gathered
from obie.extraction.general.actions import add_actions
from obie.extraction.general.facts import add_statements
from obie.extraction.general.reading import GeneralReading
from obie.extraction.inference import infer
from obie.extraction.mentions import find_mentions
from obie.extraction.refinement import refine_mentions
from obie.extraction.relations import find_relations
from obie.extraction.routing import route
from obie.extraction.skimming import skimmed
from obie.extraction.spans import decide_spans
from obie.extraction.stages import INCIDENTS, INFERENCE, MENTIONS, WHOLE, Mark, Stages, add_marks
from obie.extraction.taught import TaughtReading
from obie.extraction.triage import vectors_for
from obie.extraction.triggers import find_triggers
from obie.language.analysis import Analysis
from obie.language.threads import one_thread

PARSED = "the parser reads it:"
MOST_ROUNDS = 3  # of relations and roles refining mentions, and those refining coreference


def extract(
    document: Document,
    analyses: Iterable[Analysis],
    domain: Domain,
    *,
    watch: Watch | None = None,
    stages: Stages = WHOLE,
) -> Annotations:
    marks = stages.marks(document, domain.ontology)
    if skim := domain.learned.skim:
        analyses = skimmed(document, domain, skim)
    analyses, domain, chosen = route(analyses, domain, watch)
    gathered, dateline = Gathered(document, domain), find_dateline(document.text)
    dated = replace(document, date=document.date or (dateline.date if dateline else None))
    for analysis in analyses:
        vectors = cache(partial(vectors_for, analysis, domain))
        general = GeneralReading(replace(analysis, document=dated, vectors=vectors), domain)
        with one_thread():
            gathered.add(*_read(general, domain, gathered.chains, watch, stages.until, marks))
    found = replace(gathered.annotations(), domains=chosen)
    if stages.until in (INCIDENTS, INFERENCE):
        found = replace(found, templates=gathered.templates(found))
    if stages.until != INFERENCE:
        return found
    found = infer(found, domain.implications, domain.ontology)
    return replace(found, contradictions=tuple(find_contradictions(found, domain.ontology)))


def start_chart(
    general: GeneralReading,
    domain: Domain,
    watch: Watch | None = None,
    *,
    chains: Chains | None = None,
    until: Rule | None = None,
    taught: TaughtReading | None = None,
    marks: Iterable[Mark] = (),
) -> Chart:
    """A chart with the mentions and triggers, and with what the user's rules make of them.

    Given `chains`, pronouns and descriptions are resolved first, so that rules see through them.
    """
    chart = Chart(general, domain, watch)
    chart.verdicts = place_verdicts(chart.analysis, chart.analysis.document.id, domain.verdicts)
    find_mentions(chart, taught.spans if taught and MENTION in domain.taught.judges else decide_spans)
    find_triggers(chart, taught.spans if taught and TRIGGER in domain.taught.judges else decide_spans)
    add_marks(chart, marks)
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


def _read(
    general: GeneralReading, domain: Domain, chains: Chains, watch: Watch | None, until: str, marks: Iterable[Mark]
) -> tuple[Chart, list[Template]]:
    judges = domain.taught.judges
    taught = TaughtReading(first_chart(general, domain), domain.taught) if judges else None
    if until == MENTIONS:
        naming = replace(domain, rules=tuple(rule for rule in domain.rules if rule.kind == MENTION))
        chart = start_chart(general, naming, watch, taught=taught, marks=marks)
        hold_spans(chart)
        for trigger in list(chart.triggers):
            chart.withdraw(False, trigger, keep_roles=False)
        return chart, []
    chart = start_chart(general, domain, watch, chains=chains, taught=taught, marks=marks)
    for remaining in reversed(range(MOST_ROUNDS)):
        hold_spans(chart)
        fill_roles(chart)
        find_relations(chart)
        add_statements(chart)
        if taught and RELATION in judges:
            taught.add_relations(chart)
        hold_links(chart)
        if not remaining or not refine_mentions(chart, chains):
            break
        resolve_references(chart, chains)
        apply_rules(chart)
    judge_realis(chart)
    reports = learned_reports(chart)
    if taught and FILLER in judges:
        reports += taught.reports(chart)
    reports = [report for report in reports if report.type not in domain.ontology.classes_aside]
    add_actions(chart)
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

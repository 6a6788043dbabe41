"""The mentions, events and relations that a finished chart holds."""

from __future__ import annotations

from obie.annotations import Argument, Event, Mention, Relation
from obie.extraction.chart import Chart, Proposal
from obie.language.parse import Tokens
from obie.language.quotations import source_of
from obie.language.realis import stance_of


def facts_of(chart: Chart) -> tuple[list[Mention], list[Event], list[Relation]]:
    sources = {trigger: _source(chart, trigger) for trigger in chart.triggers}
    used = {filler for arguments in chart.arguments.values() for _, filler in arguments}
    used |= {*filter(None, sources.values()), *chart.referring}
    used |= {end for _, *ends in chart.relations for end in ends}
    mentions = {
        t: chart.mention(found)
        for t, found in sorted((chart.referring | chart.mentions).items())
        if found.type or t in used
    }
    events = [_event(chart, chart.triggers[tokens], mentions, sources[tokens]) for tokens in sorted(chart.triggers)]
    relations = []
    for (type_, subject, object_), (relation, word) in sorted(chart.relations.items(), key=lambda item: item[0][1:]):
        stance, evidence = stance_of(chart.parse, word), chart.evidence(relation.origin, subject[0], object_[0])
        ends = mentions[subject], mentions[object_]
        realis = {"attempted": "hypothetical", "generic": "actual"}.get(stance.realis, stance.realis)
        realis = chart.said_realis((*subject, *object_)) or realis
        relations.append(Relation(type_, *ends, relation.confidence, evidence, realis))
    return list(mentions.values()), events, relations


def _source(chart: Chart, trigger: Tokens) -> Tokens | None:
    head = source_of(chart.parse, chart.analysis.quotations, chart.parse.head_of(trigger))
    if head is None or head in chart.analysis.dateline:
        return None
    return chart.add_mention(Proposal(chart.tokens_for(head), None, chart.triggers[trigger].confidence, "who says so"))


def _event(chart: Chart, trigger: Proposal, mentions: dict[Tokens, Mention], source: Tokens | None) -> Event:
    assert trigger.type
    arguments = tuple(
        Argument(
            role,
            mentions[filler],
            argument.confidence,
            chart.evidence(argument.origin, trigger.tokens[0], filler[0]),
        )
        for (role, filler), argument in sorted(
            chart.arguments.get(trigger.tokens, {}).items(), key=lambda a: a[0][::-1]
        )
        if role in chart.ontology.roles(trigger.type)
    )
    evidence = chart.evidence(trigger.origin, trigger.tokens[0])
    return Event(
        trigger.type,
        chart.analysis.span(trigger.tokens),
        arguments,
        chart.realis_of(trigger.tokens),
        trigger.confidence,
        evidence,
        source and mentions[source],
        chart.actions.get(trigger.tokens),
    )

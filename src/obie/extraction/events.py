"""The roles and realis of events, as the labels teach them or else as the ontology's ranges suggest."""

from __future__ import annotations

from collections import defaultdict

from obie.domain.learned import FILLER, PARTICIPANT, REALIS, ROLE
from obie.extraction.candidates import Typed, accepted_candidates, role_candidates, role_pairs
from obie.extraction.chart import Chart, Proposal
from obie.extraction.constraints import UNKNOWN, VALUE_KINDS, Constraint, Fit, best_fit, enter
from obie.extraction.spans import decide_spans, judge, learned_origin, most_specific, without_overlaps
from obie.language.clauses import MODIFIER, OBJECT, POSSESSOR, SUBJECT
from obie.language.parse import Tokens
from obie.language.realis import stance_of

UNTYPED = "?"
"""The label of a participant that has no class."""
_GUESS = 0.6
_NOT_DATING = ("to", "until", "since", "before", "after", "by")
_PLACING = ("in", "at", "near", "on", "outside", "inside", "across", "off")


def fill_roles(chart: Chart) -> None:
    committee = chart.domain.learned.committees.get(ROLE)
    taught = committee.well_taught if committee else frozenset()
    if FILLER in chart.domain.taught.judges:
        roles = (chart.ontology.properties[name] for name in chart.domain.taught.judges[FILLER].labels)
        taught |= {role.name for role in roles if role.datatype not in VALUE_KINDS}
    if chart.triggers and committee:
        _learned_roles(chart)
    for trigger in chart.triggers.values():
        _roles_by_range(chart, trigger, taught)


def judge_realis(chart: Chart) -> None:
    """Grammar says how an event is unreal. Labels, where there are any, say whether it is."""
    committee, triggers = chart.domain.learned.committees.get(REALIS), sorted(chart.triggers)
    if committee and chart.features and triggers:
        beliefs = committee.decide(accepted_candidates(chart.features.spans(triggers), committee.labels))
        for trigger, best in zip(triggers, beliefs.argmax(axis=1), strict=True):
            stated, label = stance_of(chart.parse, chart.parse.head_of(trigger)).realis, committee.labels[best]
            if label == "other":
                label = stated if stated not in ("actual", "generic") else "hypothetical"
            chart.realis[trigger] = "negated" if stated == "negated" else label


def _learned_roles(chart: Chart) -> None:
    assert chart.features
    committee = chart.domain.learned.committees[ROLE]
    fillers = {tokens: mention for tokens, mention in chart.mentions.items() if mention.type}
    if PARTICIPANT in chart.domain.learned.committees:
        fillers = {found.tokens: found for found in without_overlaps(decide_spans(chart, PARTICIPANT))}
    pairs = role_pairs(chart.parse, _typed(chart.triggers), _typed(fillers))
    candidates = role_candidates(chart.features, pairs, committee.labels, chart.ontology)
    for ((trigger, _), (tokens, type_)), beliefs in zip(
        pairs, judge(chart, ROLE, candidates, [f for _, (f, _) in pairs]), strict=True
    ):
        if best := most_specific(beliefs, committee, chart.ontology):
            role, belief = best
            found = fillers[tokens]
            chart.add_mention(
                Proposal(tokens, None if type_ == UNTYPED else type_, found.confidence, found.origin), may_overlap=True
            )
            # The classifier has learned from found fillers. A trigger that is only cut wrongly keeps its arguments.
            confidence = belief * chart.triggers[trigger].confidence ** 0.25
            chart.add_argument(trigger, role, tokens, confidence, learned_origin(chart, ROLE, tokens, role))


def _typed(found: dict[Tokens, Proposal]) -> list[Typed]:
    return [(tokens, proposal.type or UNTYPED) for tokens, proposal in found.items()]


def _roles_by_range(chart: Chart, trigger: Proposal, taught: frozenset[str]) -> None:
    """A phrase in the trigger's clause fills a role if it can fill no other, and no other phrase's place can."""
    assert trigger.type
    clause, filled = (
        chart.analysis.clauses.get(chart.parse.head_of(trigger.tokens)),
        chart.arguments.get(trigger.tokens, {}),
    )
    roles = [name for name, role in chart.ontology.roles(trigger.type).items() if role.datatype != "text"]
    if taught.issuperset(roles):
        return
    fitting: dict[str, dict[Fit, str]] = defaultdict(dict)
    for link in clause.links if clause else ():
        fits = {}
        for name in roles:
            range_ = chart.ontology.values_of(name, trigger.type)
            is_place = all(map(chart.ontology.is_place, range_))
            fit = best_fit(chart, link.token, Constraint(hard=range_)) if range_ else None
            is_other_date = range_ == ("date",) and link.relation in _NOT_DATING
            is_aside = is_other_date or (is_place and link.relation not in (*_PLACING, OBJECT, MODIFIER))
            if fit and fit.strength > UNKNOWN and not is_aside:
                fits[name] = fit
        for name, fit in fits.items():  # "Three soldiers" may be both the toll and the victims.
            if [other.tokens for other in fits.values()].count(fit.tokens) == 1:
                fitting[name].setdefault(fit, SUBJECT if link.relation == POSSESSOR else link.relation)
    for name, places in fitting.items():
        is_open = name not in taught and all(role != name for role, _ in filled)
        for fit in places if is_open and len(set(places.values())) == 1 else ():
            if all(filler != fit.tokens for _, filler in filled):
                origin = f"the only role of {trigger.type} that it fits"
                chart.add_argument(
                    trigger.tokens, name, enter(chart, fit, _GUESS, origin), _GUESS * fit.strength, origin
                )

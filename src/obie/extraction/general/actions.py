"""General events: who did what to whom, when and where, for any verb."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import yaml

from obie.extraction.chart import Chart, Proposal
from obie.extraction.general.facts import enter_phrase
from obie.language.clauses import OBJECT, SUBJECT, Clause, Link, dependents
from obie.language.parse import Tokens
from obie.language.quotations import SAYING

_ORIGIN, _CONFIDENCE = "general reading of a clause", 0.85
# These tell of a state or of someone's mind. Nothing happens.
_STATES = frozenset(
    {"appear", "base", "be", "bear", "believe", "belong", "concern", "consider", "consist", "contain", "date", "depend"}
    | {"do", "expect", "feel", "follow", "get", "have", "headquarter", "hope", "include", "involve", "know", "like"}
    | {"locate", "look", "mean", "need", "own", "refer", "relate", "remain", "represent", "seem", "situate", "think"}
    | {"want", "accord", "describe", "identify", "call", "name", "become", "see", "quote", "cite", "lie", "stand"}
)
_PLACING = ("in", "at", "near", "outside", "inside", "across", "throughout", "off")
_TIMING = ("in", "on", "at", "during", "")
_SUMS = ("money", "percentage")


def add_actions(chart: Chart) -> None:
    for type_ in chart.ontology.tops("action")[:1]:
        roles = chart.ontology.roles(type_)
        for clause in chart.analysis.clauses.values():
            if _is_action(chart, clause) and _is_notable(chart, arguments := list(_arguments(chart, clause))):
                trigger = clause.predicate, clause.predicate + 1
                chart.add_trigger(Proposal(trigger, type_, _CONFIDENCE, _ORIGIN))
                chart.actions[trigger] = _shared_names().get(clause.lemma, clause.lemma)
                for role, filler in ((role, filler) for role, filler in arguments if role in roles):
                    chart.add_argument(
                        trigger, role, enter_phrase(chart, filler, _CONFIDENCE, _ORIGIN), _CONFIDENCE, _ORIGIN
                    )


@cache
def _shared_names() -> dict[str, str]:
    groups = yaml.safe_load(Path(__file__).with_name("synonyms.yaml").read_text(encoding="utf-8"))
    return {verb: name for name, verbs in groups.items() for verb in verbs}


def _is_action(chart: Chart, clause: Clause) -> bool:
    parse, verb = chart.parse, clause.predicate
    if parse.pos[verb] != "VERB" or clause.lemma in _STATES or parse.deps[verb] in ("amod", "compound", "prep"):
        return False
    if chart.trigger_at(verb) or chart.name_at(verb) or not parse.words[verb].isalpha():
        return False
    # In "she said that it sank" and "she tried to sink it", the event is the sinking.
    only_leads = dependents(parse, verb, "ccomp") or (
        dependents(parse, verb, "xcomp") and not dependents(parse, verb, "dobj")
    )
    return not only_leads and (
        clause.lemma not in SAYING
        or (bool(dependents(parse, verb, "dobj")) and clause.lemma not in ("say", "tell", "ask"))
    )


def _arguments(chart: Chart, clause: Clause) -> Iterator[tuple[str, int | Tokens]]:
    parse = chart.parse
    bare = [Link("", token) for token in dependents(parse, clause.predicate, "npadvmod", "advmod")]
    for link in (*clause.links, *bare):
        valued, relation = chart.general.values.get(link.token), link.relation
        if valued and valued.kind == "time":
            if relation in _TIMING and not link.loose and not str(valued.value).startswith("P"):
                yield "time", valued.tokens
        elif link.loose or not relation or parse.tags[link.token] in ("WP", "WDT", "WRB"):
            continue
        elif relation in (SUBJECT, OBJECT):
            yield "agent" if relation == SUBJECT else "patient", link.token
        elif valued and valued.kind in _SUMS and relation in ("for", "by"):
            yield "amount", valued.tokens
        elif relation in _PLACING and chart.kind_at(link.token) == "place":
            yield "place", link.token
        elif relation in ("to", "from", "with", "against") and chart.kind_at(link.token):
            yield {"to": "goal", "from": "origin"}.get(relation, "counterpart"), link.token


def _is_notable(chart: Chart, arguments: list[tuple[str, int | Tokens]]) -> bool:
    """It says who acted or was acted on, and something more, and a name is among those."""
    heads = [(role, filler) for role, filler in arguments if isinstance(filler, int)]
    core = [head for role, head in heads if role in ("agent", "patient")]
    is_vague = any(chart.parse.pos[head] == "PRON" and head not in chart.referents for head in core)
    is_named = any(chart.kind_at(head) or chart.name_at(head) for _, head in heads)
    return bool(core) and len({role for role, _ in arguments}) > 1 and is_named and not is_vague

"""General events: who did what to whom, when and where, for any verb."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import yaml

from obie.extraction.chart import Chart, Proposal
from obie.extraction.entities import ACTION
from obie.extraction.general.facts import SURE_REFERENT, enter_phrase
from obie.language.clauses import OBJECT, SUBJECT, Clause, Link, dependents
from obie.language.parse import Parse, Tokens
from obie.language.phrases import IDIOMS
from obie.language.quotations import SAYING, source_of
from obie.language.realis import stance_of

_CONFIDENCE = 0.85
# These tell of a state or of someone's mind. Nothing happens.
STATES = frozenset(
    {"appear", "base", "be", "bear", "believe", "belong", "concern", "consider", "consist", "contain", "date", "depend"}
    | {"do", "expect", "feel", "follow", "get", "have", "headquarter", "hope", "include", "involve", "know", "like"}
    | {"locate", "look", "mean", "need", "own", "refer", "relate", "remain", "represent", "seem", "situate", "think"}
    | {
        "want",
        "accord",
        "describe",
        "identify",
        "call",
        "name",
        "become",
        "see",
        "quote",
        "cite",
        "lie",
        "stand",
        "live",
        "border",
        "comprise",
        "exist",
        "prevent",
        "total",
        "face",
        "lack",
        "cover",
    }
)
_FINITE = ("VBD", "VBZ", "VBP", "MD")
_BEGINNING = ("begin", "continue", "keep", "manage", "start")
_INTENDING = ("agree", "choose", "decide", "pledge", "prepare", "vote")
_PLACING = ("in", "at", "near", "outside", "inside", "across", "throughout", "off")
_TIMING = ("in", "on", "at", "during", "")
_SUMS = ("money", "percentage")


def add_actions(chart: Chart) -> None:
    for type_ in chart.ontology.tops("action")[:1]:
        roles = {old: name for name, role in chart.ontology.roles(type_).items() for old in (*role.formerly, name)}
        for clause in chart.analysis.clauses.values():
            if _is_action(chart, clause) and _is_notable(chart, arguments := list(_arguments(chart, clause))):
                trigger = clause.predicate, clause.predicate + 1
                chart.add_trigger(Proposal(trigger, type_, _CONFIDENCE, ACTION))
                chart.actions[trigger] = shared_names().get(clause.lemma, clause.lemma)
                if _is_intended(chart.parse, trigger[0]) and not stance_of(chart.parse, trigger[0]).negated:
                    chart.realis[trigger] = "hypothetical"
                for role, filler in ((roles[role], filler) for role, filler in arguments if role in roles):
                    chart.add_argument(
                        trigger, role, enter_phrase(chart, filler, _CONFIDENCE, ACTION), _CONFIDENCE, ACTION
                    )


@cache
def shared_names() -> dict[str, str]:
    groups = yaml.safe_load(Path(__file__).with_name("synonyms.yaml").read_text(encoding="utf-8"))
    return {verb: name for name, verbs in groups.items() for verb in verbs}


def _is_action(chart: Chart, clause: Clause) -> bool:
    parse, verb = chart.parse, clause.predicate
    if parse.pos[verb] != "VERB" or clause.lemma in STATES or not parse.words[verb].isalpha():
        return False
    # In "she said that it sank" and "she tried to sink it", the event is the sinking.
    has_object = bool(dependents(parse, verb, "dobj"))
    leads = dependents(parse, verb, "ccomp") or any(parse.pos[t] != "ADJ" for t in dependents(parse, verb, "xcomp"))
    only_says = clause.lemma in SAYING and (not has_object or clause.lemma in ("say", "tell", "ask"))
    return not (leads or only_says or chart.trigger_at(verb) or chart.name_at(verb)) and _has_subject(parse, verb)


def _has_subject(parse: Parse, verb: int) -> bool:
    """Whether it is plain who acts. With a participle or an infinitive of purpose, that is mostly a guess."""
    dep, governor, subjects = parse.deps[verb], parse.heads[verb], dependents(parse, verb, "nsubj", "nsubjpass")
    is_finite = any(parse.tags[t] in _FINITE for t in (verb, *dependents(parse, verb, "aux", "auxpass")))
    if subjects:
        has_gap = dep == "relcl" and parse.tags[subjects[0]] not in ("WP", "WDT")
        return is_finite and not has_gap
    if dep == "xcomp":
        is_known = parse.lemmas[governor] in (*_BEGINNING, *_INTENDING) or stance_of(parse, verb).realis != "actual"
        return is_known and not dependents(parse, governor, "dobj", "nsubjpass") and _has_subject(parse, governor)
    return dep == "conj" and parse.tags[verb] == parse.tags[governor] and _has_subject(parse, governor)


def _is_intended(parse: Parse, verb: int) -> bool:
    while parse.deps[verb] == "conj" and parse.tags[verb] == "VB":
        verb = parse.heads[verb]
    return parse.deps[verb] == "xcomp" and parse.lemmas[parse.heads[verb]] in _INTENDING


def _arguments(chart: Chart, clause: Clause) -> Iterator[tuple[str, int | Tokens]]:
    parse = chart.parse
    source = source_of(parse, chart.analysis.quotations, clause.predicate)  # "according to" is no goal
    bare = [Link("", token) for token in dependents(parse, clause.predicate, "npadvmod", "advmod")]
    for link in (*clause.links, *bare):
        valued, relation = chart.general.values.get(link.token), link.relation
        if valued and valued.kind == "time":
            if relation in _TIMING and not link.loose and not str(valued.value).startswith("P"):
                yield "time", valued.tokens
        elif parse.lowers[link.token] in ("here", "there") and chart.kind_at(link.token) == "place":
            yield "place", link.token
        elif (
            link.loose
            or not relation
            or parse.tags[link.token] in ("WP", "WDT", "WRB")
            or (parse.lemmas[link.token], clause.lemma) in IDIOMS
        ):
            continue
        elif valued and valued.kind in _SUMS and relation in ("for", "by", OBJECT):
            yield "amount", valued.tokens
        elif relation in (SUBJECT, OBJECT):
            yield "agent" if relation == SUBJECT else "patient", link.token
        elif relation in _PLACING and chart.kind_at(link.token) == "place":
            yield "place", link.token
        elif relation in ("to", "from", "with", "against") and chart.kind_at(link.token) and link.token != source:
            yield {"to": "goal", "from": "origin"}.get(relation, "counterpart"), link.token


def _is_notable(chart: Chart, arguments: list[tuple[str, int | Tokens]]) -> bool:
    """It says who acted or was acted on, and something more, and a name is among those."""
    heads = [(role, filler) for role, filler in arguments if isinstance(filler, int)]
    core = [head for role, head in heads if role in ("agent", "patient")]
    is_vague = any(chart.parse.pos[head] in ("PRON", "NUM") and not chart.kind_at(head) for head in core)
    is_unsure = any(head in chart.referents and chart.referents[head].confidence < SURE_REFERENT for _, head in heads)
    is_named = any(chart.kind_at(head) for _, head in heads)
    return bool(core) and len({role for role, _ in arguments}) > 1 and is_named and not is_vague and not is_unsure

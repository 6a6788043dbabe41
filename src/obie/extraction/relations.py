"""Relations that the labels teach, and those that a relation's own words state."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

from obie.domain.committee import END_TO_END, Committee
from obie.domain.learned import MENTION, RELATION, companion_key
from obie.extraction.candidates import relation_candidates, relation_pairs
from obie.extraction.chart import Chart, Proposal
from obie.extraction.constraints import Constraint, best_fit, enter
from obie.extraction.spans import judge, most_specific, without_overlaps
from obie.extraction.triggers import trigger_words
from obie.language.clauses import IDENTITY, OBJECT, POSSESSOR, SUBJECT, Clause
from obie.language.parse import Tokens

_WORDING = 0.85  # what is left of a trigger word's confidence once both ends are guessed from its clause


def find_relations(chart: Chart) -> None:
    committee = chart.domain.learned.committees.get(RELATION)
    if committee:
        _classified(chart, committee)
    for tokens, entry in trigger_words(chart):
        is_taught = RELATION in chart.domain.taught.judges or (committee and entry.meaning in committee.well_taught)
        if entry.meaning in chart.ontology.relations and (entry.source == "seed" or not is_taught):
            _stated(chart, Proposal(tokens, entry.meaning, entry.confidence * _WORDING, str(entry)))


def _classified(chart: Chart, committee: Committee) -> None:
    assert chart.features
    doubtful = without_overlaps(sorted(chart.doubtful, key=lambda proposal: -proposal.confidence))
    ends = {
        p.tokens: p
        for p in doubtful
        if not any(map(chart.mention_at, range(*p.tokens))) and (MENTION, p.tokens) not in chart.verdicts
    }
    ends |= {tokens: mention for tokens, mention in chart.mentions.items() if mention.type}
    typed = [(tokens, end.type or "") for tokens, end in ends.items()]
    pairs = relation_pairs(chart.parse, typed, chart.domain.learned.relation_reach, committee.labels, chart.ontology)
    candidates = relation_candidates(chart.features, pairs, committee.labels, chart.ontology)
    companions = chart.domain.learned.companions
    wholes = [(min(one[0], other[0])[0], max(one[0], other[0])[1]) for one, other in pairs]
    for ((subject, _), (object_, _)), beliefs in zip(pairs, judge(chart, RELATION, candidates, wholes), strict=True):
        if best := most_specific(beliefs, committee, chart.ontology):
            # The classifier learned from labelled ends. Two found ones tend to be right or wrong together.
            confidence = best[1] * (ends[subject].confidence * ends[object_].confidence) ** 0.5
            if confidence >= END_TO_END * committee.threshold:
                for end in (end for end in (subject, object_) if not chart.mention_at(end[0])):
                    chart.add_mention(replace(ends[end], confidence=max(ends[end].confidence, confidence)))
                found = Proposal(stating(chart, subject, object_), best[0], confidence, "relation classifier")
                chart.add_relation(found, subject, object_)
                for name, share in companions.get(companion_key(best[0], ends[subject].type, ends[object_].type), ()):
                    if share * confidence >= END_TO_END * committee.threshold:
                        origin = f"relation classifier: labels often give {name} with {best[0]}"
                        chart.add_relation(Proposal(found.tokens, name, share * confidence, origin), subject, object_)


def stating(chart: Chart, subject: Tokens, object_: Tokens) -> Tokens:
    """The predicate that both ends depend on, or else the object."""
    one, other = (
        {clause.predicate for clause, _ in chart.analysis.governors.get(chart.parse.head_of(end), ())}
        for end in (subject, object_)
    )
    return (min(one & other), min(one & other) + 1) if one & other else object_


def _stated(chart: Chart, relation: Proposal) -> None:
    """ "Acme [owns] Bolt", "Acme is [based in] Leeds" and "Ann, the [founder] of Acme"."""
    assert relation.type
    parse, term, (first, stop) = chart.parse, chart.ontology.properties[relation.type], relation.tokens
    words = (token for token in range(first, stop) if token in chart.analysis.clauses and parse.pos[token] != "AUX")
    if not (clause := chart.analysis.clauses.get(max(words, default=-1))):
        return
    preposition = parse.lowers[stop - 1] if parse.pos[stop - 1] == "ADP" and parse.deps[stop - 1] != "prt" else None
    range_ = chart.ontology.values_of(term.name)
    for heads in _readings(clause, preposition):
        # A noun does not tell its direction: `founder` may lead from Ann to Acme, or from Acme to Ann.
        for one, other in (heads, heads[::-1]) if clause.form == "noun" else (heads,):
            subject, object_ = best_fit(chart, one, Constraint(term.domain)), best_fit(chart, other, Constraint(range_))
            if subject and object_:
                ends = [enter(chart, end, relation.confidence, relation.origin) for end in (subject, object_)]
                chart.add_relation(relation, *ends)
                break


def _readings(clause: Clause, preposition: str | None) -> list[tuple[int, int]]:
    def linked(*relations: str) -> list[int]:
        return [link.token for link in clause.links if link.relation in relations and not link.loose]

    if preposition == "by":  # "owned by": the surface subject is the relation's
        return list(product(linked(OBJECT), linked(SUBJECT)))
    if preposition:
        return list(product(linked(OBJECT if clause.voice == "passive" else SUBJECT, IDENTITY), linked(preposition)))
    return [*product(linked(SUBJECT), linked(OBJECT)), *product(linked(IDENTITY), linked("of", POSSESSOR))]

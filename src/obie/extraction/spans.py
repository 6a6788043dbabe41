"""Decides the spans of one kind: lexicons and the span model propose them, and a committee judges."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from obie.domain.committee import PATTERN, WELL_TAUGHT, Candidates, Committee
from obie.domain.learned import MENTION, PARTICIPANT
from obie.domain.network import Floats, log_probabilities
from obie.extraction.candidates import TERM, edges_of, known_terms, phrases, span_candidates
from obie.extraction.chart import Chart, Proposal
from obie.extraction.event_features import features_for
from obie.extraction.features import places_of
from obie.extraction.tagging import tagged_spans
from obie.language.parse import Tokens
from obie.ontology import Ontology

_LOWEST_CONFIDENCE = 0.5  # of a proposal that no committee has judged
_DOUBTFUL = 0.1

Decide = Callable[[Chart, str, Sequence[Proposal]], list[Proposal]]


def decide_spans(chart: Chart, kind: str, proposals: Sequence[Proposal] = ()) -> list[Proposal]:
    """The spans that are accepted, the surest first. They may overlap."""
    committee, accepted = chart.domain.learned.committees.get(kind), list(proposals)
    if committee and chart.features:
        features = features_for(kind, chart.features, ((t.tokens, t.type or "") for t in chart.triggers.values()))
        scope, taggers = features.scope(), chart.domain.learned.taggers[kind]
        tagged = tagged_spans(chart.parse, np.exp(log_probabilities(taggers, features.tokens())), scope)
        within = set(scope.tolist())
        # Known terms make many candidates, and add few participants to those that the span model sees.
        is_hasty = kind == PARTICIPANT and chart.domain.learned.skim
        known = () if is_hasty else known_terms(chart.parse, committee.tallies[TERM].fruitful)
        spans = {*tagged, *(tokens for tokens in known if tokens[0] in within), *(p.tokens for p in proposals)}
        spans |= phrases(chart.parse) if kind == MENTION else set()
        is_watched = chart.watched and within.issuperset(range(*chart.watched))
        ordered = sorted(spans | ({chart.watched} if chart.watched and is_watched else set()))
        verdicts = judge(chart, kind, span_candidates(features, ordered, committee.labels, tagged), ordered)
        beliefs = dict(zip(ordered, verdicts, strict=True))
        accepted = [blended for p in proposals if (blended := _blended(chart, p, committee, beliefs[p.tokens]))]
        seeded = {token for proposal in accepted if proposal.is_seed for token in range(*proposal.tokens)}
        for tokens in sorted(spans):
            is_shaped = edges_of(chart.parse, tokens).issubset(chart.domain.learned.edges[kind])
            best = most_specific(beliefs[tokens], committee, chart.ontology)
            if best and is_shaped and seeded.isdisjoint(range(*tokens)):
                accepted.append(Proposal(tokens, *best, learned_origin(chart, kind, tokens, best[0])))
            elif kind == MENTION and is_shaped and (chance := float(beliefs[tokens][1:].max())) >= _DOUBTFUL:
                label = committee.labels[1 + int(beliefs[tokens][1:].argmax())]
                chart.doubtful.append(
                    Proposal(tokens, label, chance, "mention classifier, and a relation that it is in")
                )
    return sorted(accepted, key=lambda p: (-p.confidence, p.tokens[0] - p.tokens[1], p.tokens, p.type or ""))


def without_overlaps(proposals: Sequence[Proposal]) -> Iterator[Proposal]:
    taken: set[int] = set()
    for proposal in proposals:
        if taken.isdisjoint(range(*proposal.tokens)):
            taken.update(range(*proposal.tokens))
            yield proposal


def judge(chart: Chart, task: str, candidates: Candidates, spans: Sequence[Tokens]) -> Floats:
    """A committee's probabilities, with a note of how it voted on any candidate that is being explained."""
    committee = chart.domain.learned.committees[task]
    votes = committee.votes(candidates) if spans else {}
    probabilities = committee.decide(candidates, votes)
    for row, span in enumerate(spans if chart.watched else ()):
        if span == chart.watched or (chart.watches(span) and probabilities[row, 0] < 0.9):
            chart.note(span, _verdict(task, committee, probabilities[row], {m: vote[row] for m, vote in votes.items()}))
    return probabilities


def most_specific(beliefs: Floats, committee: Committee, ontology: Ontology) -> tuple[str, float] | None:
    """The likeliest label. Where belief is split between relatives, their nearest ancestor that has enough of it."""
    if 1 - beliefs[0] < committee.threshold:
        return None
    label = committee.labels[1 + int(beliefs[1:].argmax())]
    if (own := float(beliefs[1:].max())) >= committee.threshold:
        return label, own
    line = ontology.lineage(label) if label in ontology.classes else []
    shares = ((ancestor, _belief_in(ancestor, beliefs, committee, ontology)) for ancestor in line)
    return next((share for share in shares if share[1] >= max(committee.threshold, _LOWEST_CONFIDENCE)), None)


def learned_origin(chart: Chart, task: str, tokens: Tokens, label: str) -> str:
    """The learned rule or lexicon entry that speaks for a candidate, or else the classifier alone."""
    learned = chart.domain.learned
    committee, term = learned.committees[task], chart.parse.term(tokens)
    if PATTERN in committee.tallies:
        places = places_of(chart.analysis, chart.parse.head_of(tokens))
        if rule := next(filter(None, (learned.rules_by_place.get((task, place, label)) for place in places)), None):
            return f"learned rule: {rule.pattern}"
    if label in committee.labels and TERM in committee.tallies:
        counts = committee.tallies[TERM].of([term])[0]
        if right := round(float(counts[committee.labels.index(label)])):
            return f'learned term "{term}", labelled {label} {right} of {counts.sum():.0f} times'
    return f"{task} classifier"


def _blended(chart: Chart, proposal: Proposal, committee: Committee, beliefs: Floats) -> Proposal | None:
    """Labels have a say on what they have seen: on a class, or for a seed on that very term."""
    assert proposal.type
    related = np.array([bool(label) and chart.ontology.on_one_line(label, proposal.type) for label in committee.labels])
    seen = (
        committee.tallies[TERM].of([chart.parse.term(proposal.tokens)])
        if proposal.is_seed
        else committee.examples[related]
    )
    say = WELL_TAUGHT / (WELL_TAUGHT + float(seen.sum()))
    confidence = say * proposal.confidence + (1 - say) * float(beliefs[related].sum())
    if say > 0.5 or (confidence >= _LOWEST_CONFIDENCE and proposal.type not in committee.labels):
        return replace(proposal, confidence=confidence)
    chart.note(proposal.tokens, f"{proposal.origin} proposes {proposal.type}, and the classifier has the last word.")
    return None


def _belief_in(name: str, beliefs: Floats, committee: Committee, ontology: Ontology) -> float:
    below = ontology.descendants(name)
    return float(sum(belief for belief, label in zip(beliefs, committee.labels, strict=True) if label in below))


def _verdict(task: str, committee: Committee, beliefs: Floats, votes: Mapping[str, Floats]) -> str:
    best = 1 + int(beliefs[1:].argmax())
    weighed = zip(committee.members, committee.weights[:, best], strict=True)
    tally = ", ".join(f"{member} {votes[member][best] * weight:+.1f}" for member, weight in weighed)
    side = "at or above" if beliefs[best] >= committee.threshold else "below"
    return (
        f"the {task} classifier gives {committee.labels[best]} {beliefs[best]:.2f}, "
        f"{side} its threshold of {committee.threshold:.2f} (votes: {tally})."
    )

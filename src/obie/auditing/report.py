"""Precision and recall by kind and class, from the findings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from obie.auditing.findings import Finding, Findings
from obie.auditing.intervals import Estimate, cell_of, precision, recall
from obie.auditing.sampling import OWNERS
from obie.auditing.thresholds import Search, Threshold, searches


@dataclass(frozen=True, slots=True)
class Row:
    type: str | None  # a class, relation, event or role; None for all of them together
    facts: int  # in the whole collection
    precision: Estimate | None  # None until an answer bears on it
    recall: Estimate | None


@dataclass(frozen=True, slots=True)
class Layer:
    kind: str
    facts: int  # that she was asked about
    set_aside: int  # those of them that were asked for a threshold, and are not in the rows
    passages: int
    unsure: int  # among both
    rows: tuple[Row, ...]  # all classes together, and then the commonest first
    threshold: Threshold | None = None  # for the goal, if there is one
    advice: str | None = None  # that in words


@dataclass(frozen=True, slots=True)
class Report:
    began: str
    documents: int
    is_closed: bool
    stale: str | None  # why the figures no longer describe the project
    goal: float | None
    layers: tuple[Layer, ...]  # those with an answer

    @property
    def least_confidences(self) -> dict[str, float]:
        """Of each kind whose threshold was found."""
        found = ((layer.kind, own) for layer in self.layers if (own := layer.threshold) and own.outcome == "found")
        return {kind: own.least_confidence or 0 for kind, own in found}


def layers_of(everything: Sequence[Findings], goal: float | None = None) -> tuple[Layer, ...]:
    sought, layers = searches(everything, goal) if goal else {}, []
    for own in (own for own in everything if own.facts or own.passages):
        kind, unsure = own.lot.kind, sum(f.is_unsure for f in (*own.facts.values(), *own.passages.values()))
        advised = _advised(sought[kind], kind, goal) if goal else (None, None)
        set_aside = len(own.facts) - sum(1 for _ in own.sample(own.lot.facts))
        layers.append(Layer(kind, len(own.facts), set_aside, len(own.passages), unsure, _rows(own), *advised))
    return tuple(layers)


def _rows(findings: Findings) -> tuple[Row, ...]:
    lot, judged = findings.lot, defaultdict[str, list[Finding]](list)
    for finding in findings.sample(lot.facts):
        judged[next(iter(finding.right or finding.wrong))].append(finding)
    read = [finding for finding in findings.passages.values() if not finding.is_unsure]
    coverage = (findings.passages_seen - len(findings.passages) + len(read)) / (lot.passage_count or 1)

    def row(type_: str, size: int) -> Row:
        pairs = [(finding.right.get(type_, 0), finding.missed.get(type_, 0)) for finding in read]
        return Row(type_, size, precision([cell_of(size, judged[type_])]), recall(pairs, coverage))

    cells = [cell_of(sum(own.values()), (f for type_ in own for f in judged[type_])) for own in lot.strata]
    totals = [(sum(finding.right.values()), sum(finding.missed.values())) for finding in read]
    sizes = {type_: size for stratum in lot.strata for type_, size in stratum.items()}
    sizes |= {type_: 0 for finding in read for type_ in finding.missed if type_ not in sizes}
    rows = (own for own in map(row, sizes, sizes.values()) if own.precision or own.recall)
    return Row(None, lot.size, precision(cells), recall(totals, coverage)), *rows


def _advised(search: Search, kind: str, goal: float) -> tuple[Threshold, str]:
    threshold = search.threshold()
    return threshold, _advice(search, threshold, kind, goal)


def _advice(search: Search, threshold: Threshold, kind: str, goal: float) -> str:
    wanted = f"{100 * goal:g}%"
    if search.is_ownerless:
        return f"A {kind} is kept only with its {OWNERS[kind]}, and {OWNERS[kind]}s have no threshold for {wanted}."
    if not threshold.precision:
        return f"Too few {kind}s have been judged to give a threshold for {wanted}."
    least = threshold.least_confidence
    which = f"the {kind}s with a confidence of {least:g} or more" if least else f"all {kind}s"
    which += f" of the {OWNERS[kind]}s that are kept" if kind in OWNERS else ""
    which += f", about {threshold.kept:.0%} of all" * (threshold.kept < 1)
    if threshold.outcome == "found":
        return f"For {wanted} precision, keep {which}."
    nearest = f"Nearest come {which}, at {threshold.precision.wording}."
    if threshold.outcome == "none":
        return f"No threshold gives {wanted}, not even for the surest tenth. {nearest}"
    return f"No threshold is yet shown to give {wanted}. {nearest}"

"""What has been learned, in a form that a person can read."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from obie.domain.judges import best_apart
from obie.domain.learned import MENTION, TRIGGER, Domain, InducedRule, Taught
from obie.domain.veiling import MARK
from obie.extraction.candidates import TERM
from obie.extraction.taught import THRESHOLDS
from obie.learning.study import Study

Results = dict[tuple[str, int, tuple[int, ...]], tuple[str, str]]
"""By task, section and tokens: the text and its label."""


@dataclass(frozen=True, slots=True)
class Inventory:
    terms: Mapping[str, list[str]]  # by class, the commonest first
    denied: list[str]  # terms with a sense that is nothing
    rules: tuple[InducedRule, ...]
    gains: Mapping[str, Mapping[str, float]]  # by task and member: how much likelier it makes held-out answers, in bits


def results_in_pool(study: Study, taught: Taught) -> Results:
    results: Results = {}
    for task in taught.judges.keys() & study.apprentices.keys():
        judge, sheet = taught.judges[task], study.apprentices[task].sheet
        beliefs = judge.believe(sheet)
        for row in best_apart(sheet, beliefs.anything, THRESHOLDS[task]).tolist():
            number, run = int(sheet.sections[row]), tuple(sheet.runs[row].tolist())
            spans = map(study.section(number)[1].span, zip(run[::2], run[1::2], strict=True))
            results[task, number, run] = (
                " → ".join(span.text for span in spans),
                judge.labels[int(beliefs.labels[row].argmax())],
            )
    return results


def take_inventory(domain: Domain, study: Study | None, *, weigh: bool) -> Inventory:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for task in domain.learned.committees.keys() & {MENTION, TRIGGER}:
        committee = domain.learned.committees[task]
        for term, row in zip(committee.tallies[TERM].cues, committee.tallies[TERM].counts, strict=True):
            if (best := int(row.argmax())) and not term.startswith(MARK):
                counts[committee.labels[best]][term] += round(float(row[best]))
    results = results_in_pool(study, domain.taught) if study else {}
    for (task, *_), (text, label) in sorted(results.items()):
        if task in (MENTION, TRIGGER):
            counts[label][text] += 1
    denials = [verdict for verdict in domain.verdicts if not verdict.label and verdict.task in (MENTION, TRIGGER)]
    off = {verdict.spans[0].quote.lower() for verdict in denials if verdict.everywhere}
    terms = {
        label: [term for term, _ in counts[label].most_common() if term.lower() not in off] for label in sorted(counts)
    }
    known = {(task, term.lower()) for (task, *_), (term, _) in results.items()}
    denied = {v.spans[0].quote for v in denials if v.everywhere or (v.task, v.spans[0].quote.lower()) in known}
    gains = study.gains() if study and weigh else {}
    return Inventory(terms, sorted(denied), (*domain.taught.rules, *domain.learned.rules), gains)

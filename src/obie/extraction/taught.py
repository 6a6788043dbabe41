"""Applies what seeds and answers taught. It builds on a first chart, of what lexicons and rules find by themselves."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from obie.annotations import Template
from obie.domain.judges import Beliefs, best_apart
from obie.domain.learned import FILLER, MENTION, RELATION, TRIGGER, Taught
from obie.domain.narrowing import aside_in
from obie.domain.sheet import Sheet, feature_code
from obie.extraction.chart import Chart, Proposal
from obie.extraction.features import Features, make_table, places_of
from obie.extraction.filler_sheets import filler_sheet
from obie.extraction.fillers import choose_fillers
from obie.extraction.mention_sheets import mention_sheet
from obie.extraction.relation_sheets import read_pairs, relation_sheet
from obie.extraction.relations import stating
from obie.extraction.sheets import Names
from obie.extraction.taught_roles import Judged, role_reports
from obie.extraction.trigger_sheets import trigger_sheet
from obie.language.parse import Tokens

THRESHOLDS = {MENTION: 0.3, TRIGGER: 0.15, FILLER: 0.12, RELATION: 0.33}
_SURE_OF_CLASS = 0.3  # Below this, a mention gets the nearest ancestor that has twice as much.


def _threshold(chart: Chart, task: str) -> float:
    return min(THRESHOLDS[task], chart.domain.threshold or 1)


class TaughtReading:
    def __init__(self, first: Chart, taught: Taught) -> None:
        self.first, self.taught = first, taught
        assert self.taught.scaler
        self.features = Features(first.analysis, make_table(first.analysis, self.taught.scaler), feature_code)

    @property
    def names(self) -> Names:
        return self.first.general.likely_names

    def spans(self, chart: Chart, task: str, proposals: Sequence[Proposal]) -> list[Proposal]:
        """What the judge accepts, and then the lexicon's proposals that no answer has had a say on."""
        judge = self.taught.judges[task]
        if task == MENTION:
            sheet = mention_sheet(self.first, self.features, self.names, judge.labels, self.taught.profile)
        else:
            sheet = trigger_sheet(self.first, self.features, judge.labels)
        # A listed term is not the judge's to decide, until an answer has shown that it has another sense.
        listed = [run for run in chart.listed if chart.parse.term(run) not in self.taught.denied_terms]
        held = {token for run in listed for token in range(*run) if task == MENTION}
        accepted = [found for _, found in self._accepted(chart, task, sheet) if held.isdisjoint(range(*found.tokens))]
        taken = {token for found in accepted for token in range(*found.tokens)}
        # A seed heads its phrase: "hazard" finds "burn hazard", unless the judge takes "burn" for something else.
        phrases = {(p.tokens[1], p.origin): p.tokens for p in proposals if p.is_seed and task == MENTION}
        for number, found in enumerate(accepted):
            first, stop = phrases.get((found.tokens[1], found.origin), found.tokens)
            if first < found.tokens[0] and taken.isdisjoint(range(first, found.tokens[0])):
                accepted[number] = replace(found, tokens=(first, stop))
                taken.update(range(first, stop))
        for proposal in proposals:
            is_open = chart.parse.term(proposal.tokens) not in self.taught.denied_terms
            stands = (
                is_open
                and task == MENTION
                and (
                    proposal.is_seed
                    or (proposal.type not in self.taught.shown and not chart.name_at(proposal.tokens[0]))
                )
            )
            if (stands or proposal.type not in judge.labels) and taken.isdisjoint(range(*proposal.tokens)):
                accepted.append(proposal)
        return accepted

    def add_relations(self, chart: Chart) -> None:
        mentions = [(tokens, found.type) for tokens, found in chart.mentions.items() if found.type]
        sheet = relation_sheet(
            self.features, mentions, self.taught.judges[RELATION].labels, chart.domain, read_pairs(self.first)
        )
        for row, found in self._accepted(chart, RELATION, sheet):
            first, stop, other_first, other_stop = sheet.runs[row].tolist()
            subject, object_ = (first, stop), (other_first, other_stop)
            chart.add_relation(replace(found, tokens=stating(chart, subject, object_)), subject, object_)

    def reports(self, chart: Chart) -> Iterator[Template]:
        judge = self.taught.judges[FILLER]
        sheet = filler_sheet(self.first, self.features, self.names, judge.labels)
        if not len(sheet):
            return
        spans, beliefs = [(first, stop) for first, stop in sheet.runs.tolist()], self._believe(chart, FILLER, sheet)
        shares = beliefs.anything[:, None] * (beliefs.labels == beliefs.labels.max(axis=1, keepdims=True))
        shares = np.column_stack([1 - beliefs.anything, shares * np.sqrt(beliefs.labels)])
        for row, span in enumerate(spans):
            if verdict := chart.verdicts.get((FILLER, span)):
                shares[row] = [label == verdict.label for label in (None, *judge.labels)]
        judged = []
        for choice in choose_fillers(chart.analysis, spans, shares, _threshold(chart, FILLER), {}):
            places, role = choice.places(spans), judge.labels[choice.label - 1]
            confidence = judge.confidence(beliefs.anything[choice.row], beliefs.labels[choice.row, choice.label - 1])
            judged.append(Judged(role, places, confidence, self._origin(chart, FILLER, places[0], role)))
        yield from role_reports(chart, judged)

    def _believe(self, chart: Chart, task: str, sheet: Sheet) -> Beliefs:
        judge = self.taught.judges[task]
        beliefs = judge.believe(sheet).among([label not in aside_in(task, chart.ontology) for label in judge.labels])
        for row, run in enumerate(sheet.runs.tolist() if chart.watched else ()):
            tokens, best = (min(run), max(run)), int(beliefs.labels[row].argmax())
            if tokens == chart.watched or (chart.watches(tokens) and beliefs.anything[row] > 0.1):
                named = f"{judge.labels[best]} {beliefs.labels[row, best]:.2f}"
                chances = f"{beliefs.anything[row]:.2f} to be one (it takes {_threshold(chart, task)})"
                chart.note(tokens, f"the taught {task} classifier gives it {chances}, and then {named}.")
        return beliefs

    def _accepted(self, chart: Chart, task: str, sheet: Sheet) -> Iterator[tuple[int, Proposal]]:
        if not len(sheet):
            return
        judge, beliefs, ontology = self.taught.judges[task], self._believe(chart, task, sheet), chart.ontology
        for row in best_apart(sheet, beliefs.anything, _threshold(chart, task)).tolist():
            shares, tokens = beliefs.labels[row], (int(sheet.runs[row, 0]), int(sheet.runs[row, 1]))
            label, share = judge.labels[int(shares.argmax())], float(shares.max())
            line = ontology.lineage(label) if task != RELATION else []
            for ancestor in line if share < _SURE_OF_CLASS else ():
                total = sum(
                    part for part, name in zip(shares, judge.labels, strict=True) if ontology.is_a(name, ancestor)
                )
                if total >= 2 * _SURE_OF_CLASS:
                    label, share = ancestor, float(total)
                    break
            yield (
                row,
                Proposal(
                    tokens,
                    label,
                    judge.confidence(beliefs.anything[row], share),
                    self._origin(chart, task, tokens, label),
                ),
            )

    def _origin(self, chart: Chart, task: str, tokens: Tokens, label: str) -> str:
        finder = {MENTION: self.first.mention_at, TRIGGER: self.first.trigger_at}.get(task)
        given = finder(tokens[0]) if finder else None
        if given and given.tokens[1] == tokens[1] and given.type == label and given.is_seed:
            return given.origin
        places = places_of(chart.analysis, chart.parse.head_of(tokens))
        rule = next((r for r in self.taught.rules if (r.task, r.label) == (task, label) and r.place in places), None)
        return f"learned rule: {rule.pattern}" if rule else f"taught {task} classifier"

"""Chooses the question that should teach most for its effort."""

from __future__ import annotations

from collections import Counter

import numpy as np

from obie.domain.judges import Beliefs, best_apart
from obie.domain.learned import FILLER, MENTION, RELATION, TRIGGER
from obie.domain.network import Floats, Rows
from obie.domain.verdicts import Passed
from obie.extraction.link_sheets import event_near
from obie.learning.induction import pattern_text
from obie.learning.questions import Question, RuleQuestion, SpanQuestion
from obie.learning.study import Study

# Roles and relations hang on triggers and mentions, so those get more of her time.
SHARES = {MENTION: 1.0, TRIGGER: 5.0, FILLER: 1.0, RELATION: 0.5}
TUNE = dict(random=15, rule=25, density=0.3, spread=0.7, frequency=0.15, repeat=0.3, lean=0.0)
_PAIRING_INTERVAL = 25  # answers about mentions
_SHORTLIST, _SAMPLE = 1500, 500


class Asker:
    def __init__(self, study: Study, focus: str | None = None) -> None:
        """With a focus, only that class or relation, its descendants and its roles are asked about."""
        self.study, ontology = study, study.ontology
        wanted = None if focus is None else {focus}
        if wanted and focus in ontology.classes:
            wanted = {
                *ontology.descendants(focus),
                *(role for name in ontology.descendants(focus) for role in ontology.roles(name)),
            }
        self.wanted = {
            task: np.array([not wanted or label in wanted for label in study.pool.labels[task]]) for task in study.tasks
        }
        self.focus = focus
        self.paired_at: int | None = None

    def next(self) -> Question | None:
        """The task that has had least of its share goes next. Each "unsure" in a row doubles its wait."""
        history, passed = self.study.said.history, self.study.said.passed
        spent: dict[str, float] = dict.fromkeys(self.wanted, 0.0)
        doubts: Counter[str] = Counter()
        for task, was_unsure in history:
            doubts[task] = doubts[task] + 1 if was_unsure else 0
            spent[task] = spent.get(task, 0) + 2 ** doubts[task]
        counts = Counter(task for task, _ in history)
        # Relations wait until something is known of their ends.
        order = sorted(self.wanted, key=lambda task: (spent[task] + 1 + 10 * (task == RELATION)) / SHARES[task])
        for task in (task for task in order if self.wanted[task].any()):
            if task == RELATION and self.paired_at != counts[MENTION] // _PAIRING_INTERVAL:
                self.paired_at = counts[MENTION] // _PAIRING_INTERVAL
                self.study.pair_mentions()
            if task in self.study.apprentices and (question := self._of_task(task, counts[task], set(passed))):
                return question
        return None

    def _of_task(self, task: str, count: int, passed: set[Passed]) -> Question | None:
        sheet, beliefs, answered = (
            self.study.apprentices[task].sheet,
            self.study.beliefs(task),
            self.study.answered(task),
        )
        is_open = np.ones(len(sheet), bool)
        seen = []
        for section, run, verdict in answered:
            row = self.study.apprentices[task].row_of(section, run)
            is_open[sheet.overlapping(section, run) if len(run) == 2 else [] if row is None else [row]] = False
            if row is not None:
                seen.append(row)
                is_open[sheet.terms == sheet.terms[row]] &= not verdict.everywhere
        if count % TUNE["rule"] == TUNE["rule"] - 1 and (rule := self._rule(task, beliefs, is_open, passed)):
            return rule
        is_drawn = count % TUNE["random"] == TUNE["random"] - 1
        worth = self._worth(task, beliefs, is_open, np.array(seen, np.intp))
        if is_drawn:
            worth = np.random.default_rng(count).random(len(sheet), np.float32) * is_open * (self._belief(task, beliefs) > 0.25)
        for row in np.argsort(-worth)[: len(passed) + 1].tolist():
            question = self._question(task, row, beliefs, is_drawn)
            if worth[row] > 1e-3 and (task, question.document.id, *question.spans[0]) not in passed:
                return question
        return self._of_task(task, count + 1, passed) if is_drawn else None

    def _belief(self, task: str, beliefs: Beliefs) -> Floats:
        """That each candidate is one of the wanted labels."""
        belief: Floats = beliefs.anything * beliefs.labels[:, self.wanted[task]].sum(axis=1)
        return belief

    def _worth(self, task: str, beliefs: Beliefs, is_open: np.ndarray, seen: Rows) -> Floats:
        """High where two readings are close, where many doubtful candidates are alike, and far from earlier questions.

        A likely miss is as doubtful as a likely mistake, so both are looked for.
        """
        sheet = self.study.apprentices[task].sheet
        joint = beliefs.anything[:, None] * beliefs.labels
        if self.focus:
            joint = np.column_stack(
                [joint[:, self.wanted[task]], joint[:, ~self.wanted[task]].sum(axis=1) + 1 - beliefs.anything]
            )
        else:
            joint = np.column_stack([joint, 1 - beliefs.anything])
        second, best = np.partition(joint, -2, axis=1)[:, -2:].T
        doubt = (1 - best + second) * is_open * beliefs.anything ** TUNE["lean"]
        rows = np.argsort(-doubt)[:_SHORTLIST]
        view = 2 if task == RELATION else 0
        vectors = sheet.dense(rows)[:, view]
        step = max(len(rows) // _SAMPLE, 1)
        density = np.maximum(vectors @ vectors[::step].T - 0.2, 0) ** 2 @ doubt[rows[::step]]
        nearest = np.maximum(vectors @ sheet.dense(seen)[:, view].T, 0).max(axis=1) if len(seen) else 0
        terms, groups, counts = np.unique(sheet.terms, return_inverse=True, return_counts=True)
        repeats = np.bincount(groups[seen], minlength=len(terms))[groups[rows]]
        worth = np.zeros(len(sheet), np.float32)
        worth[rows] = (
            doubt[rows]
            * (density / (density.mean() + 1e-9) + 1e-3) ** TUNE["density"]
            * (1 - TUNE["spread"] * nearest**2)
        )
        worth[rows] *= (1 + TUNE["frequency"] * np.log(counts[groups[rows]])) * TUNE["repeat"] ** repeats
        return worth

    def _question(
        self, task: str, row: int, beliefs: Beliefs, is_drawn: bool = False, label: str | None = None
    ) -> SpanQuestion:
        study, sheet = self.study, self.study.apprentices[task].sheet
        number, run = int(sheet.sections[row]), sheet.runs[row].tolist()
        document, analysis = study.section(number)
        label = label or study.pool.labels[task][int(((beliefs.labels[row] + 1e-9) * self.wanted[task]).argmax())]
        spans = [analysis.span(tokens) for tokens in zip(run[::2], run[1::2], strict=True)]
        event = None
        if task == FILLER:
            near = event_near(study.pool.triggers[number], run[0], label, study.ontology)
            event = near[1] if near else study.usual_events()[label]
        sentence = analysis.sentence(min(run)).start, analysis.sentence(max(run) - 1).end
        expected = float(beliefs.anything[row]) if is_drawn else None
        return SpanQuestion(task, document, tuple((s.start, s.end) for s in spans), label, sentence, event, expected)

    def _rule(self, task: str, beliefs: Beliefs, is_open: np.ndarray, passed: set[Passed]) -> RuleQuestion | None:
        """The pattern whose matches are mostly believed to be one thing, and hold the most doubt between them."""
        if task not in (MENTION, FILLER):
            return None
        sheet, labels = self.study.apprentices[task].sheet, self.study.pool.labels[task]
        is_best = np.zeros(len(sheet), bool)
        is_best[best_apart(sheet, beliefs.anything, 0.1)] = True
        ruled = {ruling.place for ruling in self.study.said.rulings if ruling.task == task}
        options = []
        for place, word in sheet.patterns:
            rows = sheet.having(f"place={place}")
            rows = rows[(is_best & is_open)[rows]] if len(rows) >= 6 else rows[:0]
            if len(rows) >= 6 and place not in ruled and (task, place) not in passed:
                shares = (beliefs.anything[rows, None] * beliefs.labels[rows]).mean(axis=0) * self.wanted[task]
                if 0.5 <= shares.max() < 0.9:
                    options.append((len(rows) * (1 - shares.max()), place, word, labels[int(shares.argmax())], rows))
        for _, place, word, label, rows in sorted(options, key=lambda option: (-option[0], option[1])):
            if pattern := pattern_text(place, word, "x" if task == MENTION else label):
                chosen = np.random.default_rng(0).permutation(rows)[:5].tolist()
                return RuleQuestion(
                    place, pattern, tuple(self._question(task, row, beliefs, label=label) for row in chosen)
                )
        return None

"""Chooses the question that should teach most for its effort."""

from __future__ import annotations

from collections import Counter

import numpy as np

from obie.domain.judges import Beliefs, best_apart
from obie.domain.learned import FILLER, MENTION, RELATION, TRIGGER
from obie.domain.verdicts import Passed
from obie.extraction.filler_sheets import event_near
from obie.learning.induction import pattern_text
from obie.learning.questions import Question, RuleQuestion, SpanQuestion
from obie.learning.study import Study
from obie.learning.worth import Flags, doubts, worth

# Roles and relations hang on triggers and mentions, so those get more of her time.
_SHARES = {MENTION: 1.0, TRIGGER: 12.0, FILLER: 1.0, RELATION: 0.12}
_RANDOM_INTERVAL, _RULE_INTERVAL = 15, 60  # questions of one task
_WORTH_ASKING, _LEAST_WORTH = 0.1, 0.001
_OPTIMISM = 2.7
_PAIRING_INTERVAL = 25  # answers about mentions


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
        self.shares = dict(_SHARES)
        # People, organisations and places are found well from the start, so relations between them need not wait.
        ends = [ontology.properties[name] for name in study.pool.labels.get(RELATION, ())]
        if all(ontology.kinds(name) for term in ends for name in (*term.domain, *term.range)):
            self.shares[RELATION] = 2.5
        # The same names are seldom missed, so the search for misses is for the other classes.
        unnamed = [not ontology.kinds(label) for label in study.pool.labels.get(MENTION, ())]
        share = sum(unnamed) / max(len(unnamed), 1)
        self.optimism = {MENTION: _OPTIMISM**share, TRIGGER: _OPTIMISM, FILLER: _OPTIMISM, RELATION: 2}
        self.paired_at: int | None = None

    def next(self) -> Question | None:
        """The task that has had least of its share goes next. Each "unsure" in a row doubles its wait."""
        history, passed = self.study.said.history, self.study.said.passed
        spent: dict[str, float] = dict.fromkeys(self.wanted, 0.0)
        unsure: Counter[str] = Counter()
        for task, was_unsure in history:
            unsure[task] = unsure[task] + 1 if was_unsure else 0
            spent[task] = spent.get(task, 0) + 2 ** min(unsure[task], 30)
        counts = Counter(task for task, _ in history)
        # Relations wait until something is known of their ends.
        order = sorted(self.wanted, key=lambda task: (spent[task] + 1 + 10 * (task == RELATION)) / self.shares[task])
        fallback = None
        for task in (task for task in order if self.wanted[task].any()):
            if fallback and unsure[task]:
                continue  # A kind that she cannot answer never takes another's turn.
            if task == RELATION and self.paired_at != counts[MENTION] // _PAIRING_INTERVAL:
                self.paired_at = counts[MENTION] // _PAIRING_INTERVAL
                self.study.pair_mentions()
            if task in self.study.apprentices:
                question, value = self._of_task(task, counts[task] + 1, set(passed))
                if value >= _WORTH_ASKING:
                    return question
                fallback = fallback or question  # A task with little left to learn gives up its turn.
        return fallback

    def _of_task(self, task: str, number: int, passed: set[Passed]) -> tuple[Question | None, float]:
        sheet, beliefs, wanted = self.study.apprentices[task].sheet, self.study.beliefs(task), self.wanted[task]
        is_open, rows = np.ones(len(sheet), bool), []
        for section, run, verdict in self.study.answered(task):
            if verdict.by_model and not self.study.said.asks_model:
                continue  # She may be asked again what a model has answered.
            is_open[sheet.overlapping(section, run) if len(run) == 2 else []] = False
            if (row := sheet.row_of(section, run)) is not None:
                rows.append(row)
                is_open[sheet.terms == sheet.terms[row] if verdict.everywhere else row] = False
        if number % _RULE_INTERVAL == 0 and (rule := self._rule(task, beliefs, is_open, passed)):
            return rule, 1
        is_likely = is_open & (beliefs.anything * beliefs.labels[:, wanted].sum(axis=1) > 0.25)
        is_drawn, seen = number % _RANDOM_INTERVAL == 0 and bool(is_likely.any()), np.array(rows, np.intp)
        if is_drawn:
            values = np.random.default_rng(number).random(len(sheet), np.float32) * is_likely
        else:
            values = worth(task, sheet, doubts(task, sheet, beliefs, wanted, seen, self.optimism[task]) * is_open, seen)
        for row in np.argsort(-values)[: len(passed) + 1].tolist():
            question = self._question(task, row, beliefs, is_drawn)
            if values[row] > _LEAST_WORTH and (task, question.document.id, *question.spans[0]) not in passed:
                return question, float(values[row])
        return None, 0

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
            # What she said of another filler in the document tells more than the nearest trigger does.
            told = [
                (abs(place[0] - run[0]), v.event) for at, place, v in study.answered(FILLER) if at == number and v.event
            ]
            told = [(gap, name) for gap, name in told if label in study.ontology.roles(name)]
            event = min(told)[1] if told else near[1] if near else study.usual_events()[label]
        sentence = analysis.sentence(min(run)).start, analysis.sentence(max(run) - 1).end
        expected = float(beliefs.anything[row]) if is_drawn else None
        return SpanQuestion(task, document, tuple((s.start, s.end) for s in spans), label, sentence, event, expected)

    def _rule(self, task: str, beliefs: Beliefs, is_open: Flags, passed: set[Passed]) -> RuleQuestion | None:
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

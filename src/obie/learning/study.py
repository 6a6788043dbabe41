"""The pool together with the answers about it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

from obie.annotations import Document
from obie.domain.judges import Beliefs, Judge, best_apart
from obie.domain.learned import FILLER, MENTION, RELATION, Domain, InducedRule, Taught
from obie.domain.sheet import Sheet, feature_code
from obie.domain.verdicts import Said, Verdict
from obie.extraction.answers import tokens_of
from obie.extraction.candidates import Typed
from obie.extraction.features import Features, table_size
from obie.extraction.relation_sheets import relation_sheet
from obie.extraction.taught import THRESHOLDS
from obie.language.analysis import Analysis
from obie.learning.apprentice import Apprentice, Located
from obie.learning.bootstrapping import Named
from obie.learning.pool import Pool

_FEWEST_TO_WEIGH = 20
_MOST_PAIRS = 2500
_FEWEST_ANSWERS = 5  # Triggers, roles and relations are judged only after so many; seeds alone tell too little of them.


class Study:
    def __init__(self, pool: Pool, domain: Domain, section: Callable[[str, int], tuple[Document, Analysis]]) -> None:
        """`domain` is what there is before teaching. `section` fetches one by its document's id and its number."""
        self.pool, self.domain, self.ontology = pool, domain, domain.ontology
        self.section = cache(lambda number: section(*pool.sections[number]))
        self.said = Said()
        self.apprentices = {task: self._apprentice(task, sheet) for task, sheet in pool.sheets.items()}
        self._numbers: dict[str, list[int]] = {}
        for number, (id_, _) in enumerate(pool.sections):
            self._numbers.setdefault(id_, []).append(number)
        self._locate = cache(self._located)

    @property
    def tasks(self) -> list[str]:
        return [
            task
            for task in self.pool.labels
            if task in self.pool.sheets or (task == RELATION and MENTION in self.pool.sheets)
        ]

    def answered(self, task: str) -> list[Located]:
        labels = (None, *self.pool.labels[task])
        return [
            place for v in self.said.verdicts if v.task == task and v.label in labels and (place := self._locate(v))
        ]

    def judge(self, task: str, *, bootstrap: bool = False) -> tuple[Judge, list[InducedRule]]:
        rulings = [ruling for ruling in self.said.rulings if ruling.task == task]
        verdicts = [*(self._confirmed_ends() if task == MENTION else ()), *self.answered(task)]
        implied = self._implied_mentions() if task == MENTION else None
        return self.apprentices[task].learn(verdicts, rulings, implied=implied, bootstrap=bootstrap)

    def beliefs(self, task: str) -> Beliefs:
        return self.judge(task)[0].believe(self.apprentices[task].sheet)

    def pair_mentions(self) -> None:
        """Makes the candidates for relations anew, from the mentions as they are now believed to be."""
        sheet, labels, beliefs = self.pool.sheets[MENTION], self.pool.labels[MENTION], self.beliefs(MENTION)
        mentions: dict[int, dict[tuple[int, int], str]] = {}
        for row in best_apart(sheet, beliefs.anything, THRESHOLDS[MENTION]).tolist():
            first, stop = sheet.runs[row].tolist()
            mentions.setdefault(int(sheet.sections[row]), {})[first, stop] = labels[int(beliefs.labels[row].argmax())]
        asked: dict[int, list[tuple[Typed, Typed]]] = {}
        for number, run, verdict in self.answered(RELATION):
            term = self.ontology.properties[verdict.label or self.pool.labels[RELATION][0]]
            one, other = (
                (tokens, mentions.get(number, {}).get(tokens) or (*classes, *labels)[0])
                for tokens, classes in (((run[0], run[1]), term.domain), ((run[2], run[3]), term.range))
            )
            asked.setdefault(number, []).append((one, other))
        parts: dict[int, Sheet] = {}
        size = 0
        for number in sorted(mentions.keys() | asked.keys(), key=lambda n: (n not in asked, feature_code(str(n)))):
            if size < _MOST_PAIRS or number in asked:
                analysis, row = self.section(number)[1], self.pool.first_rows[number]
                features = Features(analysis, self.pool.table[row : row + table_size(analysis.parse)], feature_code)
                found = mentions.get(number, {}).items()
                parts[number] = relation_sheet(
                    features,
                    found,
                    self.pool.labels[RELATION],
                    self.domain,
                    self.pool.read[number],
                    asked.get(number, ()),
                )
                size += len(parts[number])
        self.apprentices.pop(RELATION, None)
        if size:
            joined = Sheet.joined(
                self.pool.table, [(number, self.pool.first_rows[number], parts[number]) for number in sorted(parts)]
            )
            self.apprentices[RELATION] = self._apprentice(RELATION, joined)

    def taught(self) -> Taught:
        """All that the seeds and answers teach. It depends on them and on the pool, not on how the questions went."""
        seeded = {
            entry.meaning for entry in self.domain.lexicon.entries if entry.source == "seed" and not entry.is_trigger
        }
        ready = [
            task
            for task in self.tasks
            if len(self.answered(task)) >= (not seeded if task == MENTION else _FEWEST_ANSWERS)
        ]
        if RELATION in ready:
            self.pair_mentions()
        learned = {task: self.judge(task, bootstrap=True) for task in ready if task in self.apprentices}
        return Taught(
            self.pool.scaler if learned else None,
            self.pool.profile,
            {task: judge for task, (judge, _) in learned.items()},
            tuple(rule for _, rules in learned.values() for rule in rules),
            shown=tuple(sorted(seeded | {v.label for v in self.said.verdicts if v.task == MENTION and v.label})),
            denied_terms=tuple(
                sorted({v.spans[0].quote.lower() for v in self.said.held if v.task == MENTION and not v.label})
            ),
            usual_events=self.usual_events(),
        )

    def gains(self) -> dict[str, dict[str, float]]:
        answered = {task: self.answered(task) for task in self.apprentices}
        return {
            task: self.apprentices[task].gains(own) for task, own in answered.items() if len(own) >= _FEWEST_TO_WEIGH
        }

    def usual_events(self) -> dict[str, str]:
        """For each role, the event that a filler with no trigger near it is taken to belong to."""
        counts = Counter(verdict.event for verdict in self.said.verdicts)
        events = sorted(self.ontology.events, key=lambda event: (-counts[event], self.ontology.depth(event)))
        return {
            role: next(e for e in events if role in self.ontology.roles(e)) for role in self.pool.labels.get(FILLER, ())
        }

    def _apprentice(self, task: str, sheet: Sheet) -> Apprentice:
        return Apprentice(task, self.pool.labels[task], sheet, self.pool.glosses.get(task), self.ontology)

    def _located(self, verdict: Verdict) -> Located | None:
        runs = (
            (number, tokens_of(self.section(number)[1], verdict)) for number in self._numbers.get(verdict.document, ())
        )
        return next(((number, run, verdict) for number, run in runs if run), None)

    def _confirmed_ends(self) -> Iterator[Located]:
        """A relation that holds shows where its ends are and, if it allows one class there, what they are."""
        for number, run, verdict in self.answered(RELATION) if RELATION in self.pool.labels else ():
            term = self.ontology.properties.get(verdict.label or "")
            for end, classes in ((run[:2], term.domain), (run[2:], term.range)) if term else ():
                if (
                    len(classes) == 1
                    and classes[0] in self.pool.labels[MENTION]
                    and not self.ontology.children[classes[0]]
                ):
                    yield number, end, replace(verdict, task=MENTION, label=classes[0], expected=None)

    def _implied_mentions(self) -> Named:
        """A role's filler is of the role's range, which reaches classes that have no seeds."""
        implied: Named = {}
        for number, run, verdict in self.answered(FILLER) if FILLER in self.pool.labels else ():
            if verdict.label and (row := self.pool.sheets[MENTION].row_of(number, run)) is not None:
                range_ = self.ontology.range_of(verdict.label, verdict.event)
                if classes := [label for label in self.pool.labels[MENTION] if self.ontology.is_a(label, *range_)]:
                    implied[row] = classes, 0.5 * verdict.weight
        return implied

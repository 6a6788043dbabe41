"""How well each term is known so far, by the judges' own beliefs about the pool."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Literal

from obie.domain.judges import best_apart
from obie.domain.learned import FILLER, MENTION, RELATION, TRIGGER
from obie.language.threads import one_thread
from obie.learning.study import Study
from obie.progress import Progress, tracked
from obie.workshop.tree import Kind

Level = Literal["unseen", "weak", "fair", "strong"]
_KINDS: dict[str, Kind] = {MENTION: "class", TRIGGER: "event", FILLER: "role", RELATION: "relation"}
_ORDER = "weak", "unseen", "fair", "strong"
_POSSIBLE, _LIKELY, _SURE = 0.25, 0.5, 0.75
_ENOUGH_ANSWERS, _SHOWN = 5, 12


@dataclass(frozen=True, slots=True)
class Standing:
    name: str
    label: str
    kind: Kind
    level: Level
    answers: int  # that confirm it
    found: int  # in the pool
    certainty: float  # the share of its possible matches that are sure. It is no measured accuracy.
    terms: tuple[str, ...]  # that are found for it, the commonest first


class Standings:
    """A task's judge is fitted again only once the task has other answers."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self._kept: dict[str, tuple[object, list[Standing]]] = {}

    def weakest_first(self, progress: Progress) -> list[Standing]:
        study = self.study
        for task in tracked(study.tasks, "Weighing", progress):
            said = study.answered(task), study.said.rulings
            if task not in self._kept or self._kept[task][0] != said:
                with one_thread():
                    self._kept[task] = said, _of_task(study, task)
        found = (standing for _, own in self._kept.values() for standing in own)
        # A class that only gathers others has nothing of its own to find.
        shown = (s for s in found if s.level != "unseen" or not study.ontology.children.get(s.name))
        return sorted(shown, key=lambda s: (_ORDER.index(s.level), s.certainty, s.name))


def _of_task(study: Study, task: str) -> list[Standing]:
    labels, answers = study.pool.labels[task], Counter(verdict.label for *_, verdict in study.answered(task))
    chances: dict[str, list[float]] = defaultdict(list)
    terms: dict[str, Counter[str]] = defaultdict(Counter)
    if task == RELATION and task not in study.apprentices:
        study.pair_mentions()
    if task in study.apprentices:
        sheet, beliefs = study.apprentices[task].sheet, study.beliefs(task)
        for row in best_apart(sheet, beliefs.anything, _POSSIBLE).tolist():
            label, run = labels[int(beliefs.labels[row].argmax())], sheet.runs[row].tolist()
            chances[label].append(chance := float(beliefs.anything[row] * beliefs.labels[row].max()))
            if chance >= _LIKELY:
                spans = map(study.section(int(sheet.sections[row]))[1].span, zip(run[::2], run[1::2], strict=True))
                terms[label][" → ".join(" ".join(span.text.split()) for span in spans)] += 1
    wording = study.ontology.classes if task in (MENTION, TRIGGER) else study.ontology.properties
    standings = []
    for label in labels:
        certainty = sum(chance >= _SURE for chance in chances[label]) / max(len(chances[label]), 1)
        count, shown = terms[label].total(), tuple(term for term, _ in terms[label].most_common(_SHOWN))
        level = _level(count, answers[label], certainty)
        standings.append(
            Standing(label, wording[label].label, _KINDS[task], level, answers[label], count, certainty, shown)
        )
    return standings


def _level(found: int, answers: int, certainty: float) -> Level:
    if not found and not answers:
        return "unseen"
    if certainty < 0.4:
        return "weak"
    return "strong" if certainty >= 0.6 and answers >= _ENOUGH_ANSWERS else "fair"

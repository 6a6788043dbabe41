"""Rounds of questions and answers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from obie.annotations import Annotations
from obie.domain.learned import FILLER, INCIDENT, MENTION, RELATION, ROLE, SAME, TRIGGER, InducedRule, Taught
from obie.domain.verdicts import Passed
from obie.faults import ObieError
from obie.language.threads import one_thread
from obie.learning.asking import Asker
from obie.learning.incident_questions import incident_questions
from obie.learning.inventory import Results, results_in_pool
from obie.learning.questions import Question, RuleQuestion, SpanQuestion, checked
from obie.learning.study import Study
from obie.ontology import Ontology
from obie.store.answers import Answers


@dataclass(frozen=True, slots=True)
class Changes:
    """How one task's results in the pool differ from those before the round. Each is a text with its label."""

    task: str
    found: list[tuple[str, str]]
    dropped: list[tuple[str, str]]
    relabelled: list[tuple[str, str]]


@dataclass(frozen=True, slots=True)
class Summary:
    answers: int
    rules: tuple[InducedRule, ...] = ()  # those that are new
    changes: tuple[Changes, ...] = ()


class Round:
    """`question()` and `answer()` by turns, then `finish()`. Each answer is saved at once, so any stop is safe."""

    def __init__(
        self,
        answers: Answers,
        ontology: Ontology,
        choose: Callable[[], Question | None],
        sum_up: Callable[[int], Summary] = Summary,
        tasks: tuple[str, ...] = (MENTION, TRIGGER, FILLER, RELATION, ROLE),
        model: str | None = None,
    ) -> None:
        self._model = model  # the LLM that answers, if no person does
        self.skipped: list[Passed] = []
        self._tasks = tasks  # An undo reaches no answer of another kind of round.
        self.undone: str | None = None
        """The answer that the last undo took back, in words."""
        self.ontology, self._answers, self._choose, self._sum_up = ontology, answers, choose, sum_up
        self._asked: list[Question] = []
        self._question: Question | None = None

    def question(self) -> Question | None:
        """The question that waits for an answer, or None if nothing is left to ask."""
        self._question = self._question or self._choose()
        return self._question

    def answer(self, reply: object) -> None:
        """Takes an object such as {"answer": "yes"}. A bad one raises ObieError, and the question stands."""
        given, question = checked(reply), self.question()
        if given["answer"] == "undo":
            self.undone = self._answers.undo(self._tasks)
            self._question = self._asked.pop() if self._asked else None
        elif question:
            self._answers.add(question, given, self.ontology, self._model)
            self._asked.append(question)
            self._question = None

    def skip(self) -> None:
        """Leaves the question out of this round of `Project.teach`, and saves nothing."""
        if isinstance(question := self.question(), SpanQuestion):
            self.skipped.append((question.task, question.document.id, *question.spans[0]))
        self._question = None

    def finish(self) -> Summary:
        """Learns from all the answers, and says what changed."""
        return self._sum_up(len(self._asked))


def teaching_round(
    study: Study, answers: Answers, focus: str | None, taught_now: Callable[[], Taught], model: str | None = None
) -> Round:
    """A person is first asked what a model was unsure of. With `model`, the round is that LLM's."""
    asker, start = Asker(study, focus), answers.read(study.ontology)
    if not any(wanted.any() for wanted in asker.wanted.values()):
        raise ObieError(
            f"There is nothing to ask about {focus or 'this ontology'}: labels have taught it, or nothing fits."
        )

    def is_wanted(question: SpanQuestion) -> bool:
        labels = zip(study.pool.labels.get(question.task, ()), asker.wanted.get(question.task, ()), strict=False)
        return (question.label, True) in labels and (
            question.task,
            question.document.id,
            *question.spans[0],
        ) not in round_.skipped

    def choose() -> Question | None:
        if not model and (referred := next(filter(is_wanted, answers.referred(study.ontology)), None)):
            return referred
        study.said = answers.read(study.ontology, asks_model=bool(model))
        study.said.passed.extend(round_.skipped)
        study.said.history.extend((task, False) for task, *_ in round_.skipped)
        with one_thread():
            question = asker.next()
        # An approved pattern becomes a rule, which only a person may make.
        return question.examples[0] if model and isinstance(question, RuleQuestion) else question

    def sum_up(count: int) -> Summary:
        study.said = start
        earlier = study.taught()
        before, taught = results_in_pool(study, earlier), taught_now()
        after, known = results_in_pool(study, taught), {(rule.place, rule.label) for rule in earlier.rules}
        rules = tuple(rule for rule in taught.rules if (rule.place, rule.label) not in known)
        return Summary(count, rules, tuple(_changes(task, before, after) for task in taught.judges))

    round_ = Round(answers, study.ontology, choose, sum_up, model=model)
    return round_


def review_round(ranked: Iterable[RuleQuestion], answers: Answers, ontology: Ontology) -> Round:
    """Goes down a ranking of patterns, past those that were answered before."""
    questions = list(ranked)

    def choose() -> Question | None:
        said = answers.read(ontology)
        done = {*((ruling.task, ruling.place) for ruling in said.rulings), *said.passed}
        return next((question for question in questions if (question.task, question.place) not in done), None)

    return Round(answers, ontology, choose)


def incident_round(documents: Iterable[Annotations], answers: Answers, ontology: Ontology) -> Round:
    """Goes through the documents' incidents, past those that were answered before."""
    questions = (question for found in documents for question in incident_questions(found, ontology))

    def choose() -> Question | None:
        said = answers.read(ontology)
        done = {
            *said.passed,
            *((v.task, v.document, v.spans[0].start, v.spans[0].start + len(v.spans[0].quote)) for v in said.verdicts),
        }
        return next((q for q in questions if (q.task, q.document.id, *q.spans[0]) not in done), None)

    return Round(answers, ontology, choose, tasks=(INCIDENT, SAME))


def _changes(task: str, before: Results, after: Results) -> Changes:
    def commonest(keys: Iterable[tuple[str, int, tuple[int, ...]]], results: Results) -> list[tuple[str, str]]:
        items = [results[key] for key in sorted(keys) if key[0] == task]
        counts = Counter(items)
        return sorted(items, key=lambda item: -counts[item])

    relabelled = (key for key in before.keys() & after.keys() if before[key] != after[key])
    found, dropped = commonest(after.keys() - before.keys(), after), commonest(before.keys() - after.keys(), before)
    return Changes(task, found, dropped, commonest(relabelled, after))

"""Has a model answer a round's questions, within a budget."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from obie.faults import Fault, ObieError
from obie.learning.questions import SpanQuestion
from obie.llm.endpoint import Busy, Endpoint, Unusable
from obie.llm.prompts import Prompter
from obie.progress import Progress, tracked
from obie.remote import Unanswered
from obie.teaching import Round, Summary

_LONGEST_CAUSE = 250  # characters
_PATIENCE = 8  # questions in a row that the server does not answer at all


@dataclass(frozen=True, slots=True)
class Consultation:
    model: str
    answers: dict[str, int]  # how many of yes, no, fix and unsure
    dropped: list[str]  # the cause of each
    tokens: int  # as the server counted them
    summary: Summary


def consult(
    round_: Round,
    prompter: Prompter,
    endpoint: Endpoint,
    budget: int,
    progress: Progress,
    on_fault: Callable[[Fault], None],
) -> Consultation:
    """A fault costs one answer. Only a server that refuses us or stays silent ends the round, as `on_fault` hears."""
    answers, dropped, silent, wait = Counter[str](), [], 0, 0.0
    with suppress(KeyboardInterrupt):
        for _ in tracked(range(budget), f"Asking {endpoint.model}", progress):
            if not isinstance(question := round_.question(), SpanQuestion):
                break
            time.sleep(wait)
            try:
                reply = prompter.answer(
                    question, endpoint.complete(prompter.messages(question), prompter.schema(question.task))
                )
            except (Unusable, Unanswered) as error:
                dropped.append(endpoint.masked(error.faults[0].message)[:_LONGEST_CAUSE])
                round_.skip()
                silent = silent + 1 if isinstance(error, Unanswered) else 0
                wait = error.wait if isinstance(error, Busy) else 0
                if silent == _PATIENCE:
                    on_fault(
                        Fault(endpoint.place, f"Stopped, as {silent} questions in a row got no reply. {dropped[-1]}")
                    )
                    break
            except ObieError as error:
                on_fault(*error.faults)
                break
            else:
                round_.answer(reply)
                answers[reply["answer"]] += 1
                silent, wait = 0, 0
        progress(f"Asking {endpoint.model}", budget, budget)
    return Consultation(endpoint.model, dict(answers), dropped, endpoint.tokens, round_.finish())

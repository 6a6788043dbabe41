"""Puts an audit's questions to a person, by single keys."""

from __future__ import annotations

import re
from typing import Any

import typer
from rich.text import Text

from obie.annotations import Span
from obie.auditing.questions import Claim, FactQuestion, PassageQuestion
from obie.auditing.rounds import AuditRound
from obie.cli.dialogue import acknowledge, ask_for_fix, next_key, show_question
from obie.cli.terminal import complain, out, printable, quoted, say
from obie.faults import ObieError
from obie.ontology import Ontology

_KEYS = {"y": "yes", "n": "no", "u": "unsure", "z": "undo"}
_LEGEND = "y yes   n no   u unsure   z undo   q stop"
_PASSAGE_LEGEND = "y yes   n some are wrong   m one is missing   u unsure   z undo   q stop"
_MOST_NAMED = 14


def by_keys(round_: AuditRound) -> None:
    while question := round_.question():
        ontology = round_.ontology
        reply = _of_fact(question, ontology) if isinstance(question, FactQuestion) else _of_passage(question, ontology)
        if not reply:
            return
        round_.answer(reply)
        acknowledge(reply["answer"], round_.undone)
    say("There is nothing left to ask.")


def _of_fact(question: FactQuestion, ontology: Ontology) -> dict[str, Any] | None:
    show_question(question.claim.asked, ontology)
    if question.claim.realis != "actual":
        out.print(f"It is recorded as {question.claim.realis}.")
    answer = _KEYS.get(next_key(_LEGEND, _KEYS).lower())
    return {"answer": answer} if answer else None


def _of_passage(question: PassageQuestion, ontology: Ontology) -> dict[str, Any] | None:
    """She mends the list until she can say yes to it."""
    claims = list(question.claims)
    while True:
        _show_passage(question, claims, ontology)
        key = next_key(_PASSAGE_LEGEND, [*_KEYS, "m"]).lower()
        try:
            if key == "n":
                wrong = _numbers(len(claims))
                claims = [claim for number, claim in enumerate(claims, 1) if number not in wrong]
            elif key == "m":
                fix = ask_for_fix(question.blank.asked, [claim.asked.spans[0] for claim in claims])
                claims.append(question.blank.fixed(fix, ontology))
            elif key == "y" and claims != list(question.claims):
                return {"answer": "fix", f"{question.about}s": [claim.to_json() for claim in claims]}
            else:
                return {"answer": _KEYS[key]} if key in _KEYS else None
        except ObieError as error:
            complain(str(error))


def _numbers(count: int) -> set[int]:
    if not count:
        raise ObieError("The list is empty. Press m to add what is missing.")
    typed = typer.prompt("Their numbers", "", show_default=False) if count > 1 else "1"
    words = re.findall(r"[^\s,]+", typed)
    if not set(words) <= set(map(str, range(1, count + 1))):
        raise ObieError(f"Give numbers from 1 to {count}, with spaces between them.")
    return set(map(int, words))


def _show_passage(question: PassageQuestion, claims: list[Claim], ontology: Ontology) -> None:
    text, (start, end) = question.document.text, question.span
    marks = [Span(*span, "") for claim in claims for span in claim.asked.spans if span[1] > start]
    out.rule(Text(printable(question.document.id)), style="dim", align="left")
    out.print(quoted(Span(start, end, text[start:end]), marks, "reverse"), end="\n\n")
    for number, claim in enumerate(claims, 1):
        stance = f" ({claim.realis})" * (claim.realis != "actual")
        out.print(f"{number:3}  {printable(claim.wording)}{stance}")
    about = f"{question.about}s"
    out.print(
        f"Are these all the {about} here, and right?" if claims else f"Is it right that there are no {about} here?",
        style="bold",
    )
    names = _terms(question.about, ontology)
    out.print(
        printable(f"Look for: {', '.join(names[:_MOST_NAMED])}{', …' if names[_MOST_NAMED:] else '.'}"), style="dim"
    )


def _terms(kind: str, ontology: Ontology) -> list[str]:
    if kind in ("role", "filler"):
        return list(dict.fromkeys(role for event in ontology.events for role in ontology.roles(event)))
    if kind == "mention":
        return [name for name in ontology.classes if not ontology.is_event(name)]
    return list(ontology.relations if kind == "relation" else ontology.events)

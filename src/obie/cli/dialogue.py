"""Puts a round's questions: to a person by single keys, or to a program as JSON Lines."""

from __future__ import annotations

import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Container
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

import typer
from rich.text import Text

from obie.annotations import Span
from obie.cli.terminal import complain, count, out, print_json, printable, quoted, say
from obie.domain.learned import FILLER, INCIDENT, RELATION, SAME, TRIGGER
from obie.faults import ObieError
from obie.learning.questions import Question, RuleQuestion, SpanQuestion
from obie.ontology import Ontology
from obie.teaching import Round, Summary

if TYPE_CHECKING:
    from obie.auditing.rounds import AuditRound
    from obie.llm.teacher import Consultation

_KEYS = {"y": "yes", "n": "no", "f": "fix", "u": "unsure", "z": "undo"}
_LEGEND = "y yes   n no   f fix   u unsure   z undo   q stop   ·   Y N F: the same for this term everywhere"
_SHOWN = 4
_Round = TypeVar("_Round", Round, "AuditRound")


def converse(round_: Round, *, as_json: bool) -> None:
    put_questions(round_, _by_keys, as_json=as_json)
    _show_summary(round_.finish())


def put_questions(round_: _Round, by_keys: Callable[[_Round], None], *, as_json: bool) -> None:
    if not as_json and not sys.stdin.isatty():
        raise ObieError("Answering by keys needs a terminal. For a program, use --json.")
    with suppress(KeyboardInterrupt, EOFError, typer.Abort, BrokenPipeError):
        _by_lines(round_) if as_json else by_keys(round_)


def _by_lines(round_: Round | AuditRound) -> None:
    while question := round_.question():
        print(json.dumps(question.to_json()), flush=True)
        line = next(filter(bytes.strip, sys.stdin.buffer), None)
        if line is None:
            return
        try:
            round_.answer(json.loads(line))
        except (ObieError, ValueError) as error:
            complain(f"That answer cannot be used, so the question stands. {error}")


def _by_keys(round_: Round) -> None:
    while question := round_.question():
        show_question(question, round_.ontology)
        if (key := next_key(_LEGEND, _KEYS)).lower() == "q":
            return
        reply: dict[str, Any] = {"answer": _KEYS[key.lower()], "everywhere": key.isupper()}
        try:
            round_.answer(reply | ask_for_fix(question) if reply["answer"] == "fix" else reply)
            acknowledge(reply["answer"] + ", everywhere" * (key in "YNF"), round_.undone)
        except ObieError as error:
            complain(str(error))
    say("There is nothing left to ask.")


def next_key(legend: str, keys: Container[str]) -> str:
    """One of them, or q, in either case."""
    out.print(legend, style="dim")
    while (key := typer.getchar()).lower() not in keys and key.lower() != "q":
        pass
    return key


def acknowledge(answer: str, undone: str | None) -> None:
    done = answer if answer != "undo" else f"took back {undone}" if undone else "nothing to undo"
    out.print(f"→ {printable(done)}", style="green")


def show_question(question: Question, ontology: Ontology) -> None:
    examples = question.examples if isinstance(question, RuleQuestion) else (question,)
    first = examples[0]
    out.rule(
        Text(printable(question.pattern if isinstance(question, RuleQuestion) else first.document.id)),
        style="dim",
        align="left",
    )
    for example in examples:
        text, (start, end) = example.document.text, example.sentence
        marks = [Span(*span, text[slice(*span)]) for span in example.spans]
        out.print(
            Text.assemble("• " * (len(examples) > 1), quoted(Span(start, end, text[start:end]), marks, "reverse"))
        )
    words = ["Are these mostly"] if len(examples) > 1 else [f'Is "{first.document.text[slice(*first.spans[0])]}"']
    if first.task == INCIDENT:
        words = [f"Do you want a record of this, as a {first.label}"]
    elif first.task == TRIGGER:
        words = [f'Does "{first.document.text[slice(*first.spans[0])]}", here, report a {first.label}']
    elif first.task == SAME:
        words += "of the same incident as", f'"{first.document.text[slice(*first.spans[1])]}"'
    elif first.task == RELATION:
        words += first.label, f'"{first.document.text[slice(*first.spans[1])]}"'
    else:
        words.append(f"the {first.label} of a {first.event}" if first.task == FILLER else f"a {first.label}")
    term = ontology.classes.get(first.label) or ontology.properties[first.label]
    asked = re.sub(r"\ba (?=[AEIOU]\w*$)", "an ", " ".join(words))
    out.print(Text.assemble("\n", (printable(f"{asked}?"), "bold"), (f"  {printable(term.definition)}", "dim")))


def ask_for_fix(question: Question, taken: Container[tuple[int, int]] = ()) -> dict[str, Any]:
    """Asks for each part of the right reading. Enter keeps a part as it is, unless the question has no label.

    Words that occur twice are taken at a place that is not yet `taken`.
    """
    asked = question.examples[0] if isinstance(question, RuleQuestion) else question
    fix: dict[str, Any] = {}
    label = asked.label or None
    if asked.task in (INCIDENT, SAME):
        return {"type": typer.prompt("Event", label)} if asked.task == INCIDENT else fix
    if isinstance(question, SpanQuestion) and asked.task == RELATION:
        fix = {
            end: _words(asked, span, end.capitalize())
            for end, span in zip(("subject", "object"), asked.spans, strict=True)
        }
    elif isinstance(question, SpanQuestion):
        fix = _words(asked, asked.spans[0], "Words", taken)
    if asked.task == FILLER:
        return fix | {"event": typer.prompt("Event", asked.event), "role": typer.prompt("Role", label)}
    return fix | {"type": typer.prompt("Relation" if asked.task == RELATION else "Class", label)}


def _words(
    question: SpanQuestion, span: tuple[int, int], prompt: str, taken: Container[tuple[int, int]] = ()
) -> dict[str, Any]:
    text = question.document.text
    typed = typer.prompt(prompt, shown := printable(text[slice(*span)]) if question.label else None)
    if typed == shown:
        return {"start": span[0], "end": span[1]}
    places = re.compile(r"\s+".join(map(re.escape, typed.split())), re.IGNORECASE).finditer(text, *question.sentence)

    def distance(place: re.Match[str]) -> tuple[bool, bool, int]:
        is_cut = any(text[at : at + 1].isalnum() for at in (place.start() - 1, place.end()))
        return is_cut, place.span() in taken, abs(place.start() - span[0])

    if not (nearest := min(places, key=distance, default=None)):
        raise ObieError(f'The sentence does not have the words "{typed}".')
    return {"start": nearest.start(), "end": nearest.end()}


def show_consultation(done: Consultation, *, as_json: bool) -> None:
    if as_json:
        print_json(done)
        return
    given = ", ".join(f"{number:,} {answer}" for answer, number in sorted(done.answers.items())) or "nothing"
    cost = f", for {count(done.tokens, 'token')}" * bool(done.tokens)
    say(f"{done.model} answered {given}{cost}.")
    if done.dropped:
        say(f"{count(len(done.dropped), 'reply', 'replies')} dropped:")
    for cause, times in Counter(done.dropped).most_common(_SHOWN):
        say(f"- {cause}{f' ({times:,} times)' * (times > 1)}")
    _show_summary(done.summary)
    if done.answers.get("unsure"):
        say("`obie teach` will first ask you what the model was unsure of.")


def _show_summary(summary: Summary) -> None:
    say(f"{count(summary.answers, 'answer')} saved.")
    for changes in summary.changes:
        for verb, items in (("found", changes.found), ("dropped", changes.dropped), ("relabelled", changes.relabelled)):
            if items:
                examples = ", ".join(f"{text} ({label})" for text, label in list(dict.fromkeys(items))[:_SHOWN])
                say(f"- {count(len(items), changes.task)} {verb} in the sample: {examples}")
    if summary.rules:
        examples = ", ".join(f"{rule.pattern} ({rule.label})" for rule in summary.rules[:_SHOWN])
        say(f"- {count(len(summary.rules), 'new pattern')}: {examples}")

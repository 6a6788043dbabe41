"""Puts a round's questions: to a person by single keys, or to a program as JSON Lines."""

from __future__ import annotations

import json
import re
import sys
from collections import Counter
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import typer
from rich.text import Text

from obie.annotations import Span
from obie.cli.terminal import complain, count, out, print_json, printable, quoted, say
from obie.domain.learned import FILLER, INCIDENT, RELATION, SAME, TRIGGER
from obie.faults import ObieError
from obie.learning.questions import Question, RuleQuestion, SpanQuestion
from obie.teaching import Round, Summary

if TYPE_CHECKING:
    from obie.llm.teacher import Consultation

_KEYS = {"y": "yes", "n": "no", "f": "fix", "u": "unsure", "z": "undo"}
_LEGEND = "y yes   n no   f fix   u unsure   z undo   q stop   ·   Y N F: the same for this term everywhere"
_SHOWN = 4


def converse(round_: Round, *, as_json: bool) -> None:
    if not as_json and not sys.stdin.isatty():
        raise ObieError("Teaching by keys needs a terminal. For a program, use --json.")
    with suppress(KeyboardInterrupt, EOFError, typer.Abort, BrokenPipeError):
        (_by_lines if as_json else _by_keys)(round_)
    _show_summary(round_.finish())


def _by_lines(round_: Round) -> None:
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
        _show(question, round_)
        while (key := typer.getchar()).lower() not in (*_KEYS, "q"):
            pass
        if key.lower() == "q":
            return
        reply: dict[str, Any] = {"answer": _KEYS[key.lower()], "everywhere": key.isupper()}
        try:
            round_.answer(reply | _correction(question) if reply["answer"] == "fix" else reply)
            undone = f"took back {round_.undone}" if round_.undone else "nothing to undo"
            done = undone if reply["answer"] == "undo" else f"{reply['answer']}{', everywhere' * (key in 'YNF')}"
            out.print(f"→ {printable(done)}", style="green")
        except ObieError as error:
            complain(str(error))
    say("There is nothing left to ask.")


def _show(question: Question, round_: Round) -> None:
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
    term = round_.ontology.classes.get(first.label) or round_.ontology.properties[first.label]
    asked = re.sub(r"\ba (?=[AEIOU]\w*$)", "an ", " ".join(words))
    out.print(Text.assemble("\n", (printable(f"{asked}?"), "bold"), (f"  {printable(term.definition)}", "dim")))
    out.print(_LEGEND, style="dim")


def _correction(question: Question) -> dict[str, Any]:
    """Asks for each part of the right reading. Enter keeps a part as it is."""
    asked = question.examples[0] if isinstance(question, RuleQuestion) else question
    fix: dict[str, Any] = {}
    if asked.task in (INCIDENT, SAME):
        return {"type": typer.prompt("Event", asked.label)} if asked.task == INCIDENT else fix
    if isinstance(question, SpanQuestion) and asked.task == RELATION:
        fix = {
            end: _words(asked, span, end.capitalize())
            for end, span in zip(("subject", "object"), asked.spans, strict=True)
        }
    elif isinstance(question, SpanQuestion):
        fix = _words(asked, asked.spans[0], "Words")
    if asked.task == FILLER:
        return fix | {"event": typer.prompt("Event", asked.event), "role": typer.prompt("Role", asked.label)}
    return fix | {"type": typer.prompt("Relation" if asked.task == RELATION else "Class", asked.label)}


def _words(question: SpanQuestion, span: tuple[int, int], prompt: str) -> dict[str, Any]:
    text = question.document.text
    typed = typer.prompt(prompt, shown := printable(text[slice(*span)]))
    if typed == shown:
        return {"start": span[0], "end": span[1]}
    places = re.compile(r"\s+".join(map(re.escape, typed.split())), re.IGNORECASE).finditer(text, *question.sentence)
    nearest = min(places, key=lambda place: abs(place.start() - span[0]), default=None)
    if not nearest:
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

"""Prints results: the demo's table, what training learned, scores and explanations."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from rich import box
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from obie.annotations import HAPPENED, Annotations, Span, Template
from obie.cli.terminal import count, out, print_json, printable, quoted, say
from obie.domain.committee import WELL_TAUGHT
from obie.domain.learned import Learned
from obie.exports.table import Row, fact_rows
from obie.extraction.explanation import Explanation
from obie.ontology import Ontology
from obie.records import to_record

if TYPE_CHECKING:
    from obie.learning.evaluation import Evaluation
    from obie.learning.inventory import Inventory

_SHOWN_OF_A_TYPE = 2
_CONTEXT = 30  # characters of a sentence that are quoted on either side of its fillers


def show_demo(
    documents: Sequence[Annotations], ontology: Ontology, kept: Path | None, *, as_json: bool = False
) -> None:
    if as_json:
        print_json({"documents": list(map(to_record, documents))})
        return
    incidents = [(template, found.document.id) for found in documents for template in found.templates]
    table = Table(
        "Incident",
        Column("Facts", ratio=4),
        Column("Evidence", ratio=5),
        box=box.HORIZONTALS,
        show_lines=True,
        expand=True,
        border_style="dim",
        width=min(out.width, 120),
    )
    for type_ in ontology.events:
        fullest = sorted((pair for pair in incidents if pair[0].type == type_), key=lambda pair: -len(pair[0].fillers))
        for template, document in fullest[:_SHOWN_OF_A_TYPE]:
            facts = (
                Text.assemble((f"{filler.role} ", "dim"), printable(filler.names[0])) for filler in template.fillers
            )
            label = Text.assemble((type_, "bold cyan"), (f"\n{template.confidence:.2f}", "dim"))
            table.add_row(label, Text("\n").join(facts), _best_evidence(template).append(f" {document}", "dim"))
    out.print(table)
    unreal = sum(event.realis not in HAPPENED for found in documents for event in found.events)
    out.print(
        f"{len(documents)} documents gave {count(len(incidents), 'incident')}, of which {table.row_count} are shown."
    )
    out.print(f"{count(unreal, 'event')} that the text denies, plans or threatens made no incident.")
    folder = shlex.quote(str(kept))
    command = f"obie serve {folder}" if kept else "obie demo --keep news && obie serve news"
    out.print(f"To explore and correct this in your browser: {command}", soft_wrap=True)


def show_training(read: int, learned: Learned, project: Path, *, as_json: bool = False) -> None:
    if as_json:
        classifiers = {
            task: {
                "examples": dict(zip(committee.labels[1:], map(round, committee.examples[1:].tolist()), strict=True)),
                "too_few": [label for label in committee.labels[1:] if label not in committee.well_taught],
            }
            for task, committee in learned.committees.items()
        }
        print_json(
            {"documents": read, "classifiers": classifiers, "terms": len(learned.terms), "rules": len(learned.rules)}
        )
        return
    say(f"Read {count(read, 'labelled document')}. From these and any earlier ones:")
    for task, committee in learned.committees.items():
        labels, examples = len(committee.labels) - 1, round(committee.examples[1:].sum())
        say(f"- the {task} classifier: {count(labels, 'label')}, {count(examples, 'example')}")
    for task, committee in learned.committees.items():
        if few := [label for label in committee.labels[1:] if label not in committee.well_taught]:
            say(f"- too few {task} examples to rely on, under {WELL_TAUGHT} each: {', '.join(few)}")
    if learned.terms:
        say(f"- a lexicon of {count(len(learned.terms), 'term')}")
    say(f"- {count(len(learned.rules), 'rule')}, listed in {project / 'learned-rules.yaml'}")


def show_evaluation(evaluation: Evaluation, most_errors: int, *, as_json: bool) -> None:
    if evaluation.trained_on:
        say(f"The project was trained on {evaluation.trained_on:,} of these documents, so the scores are too high.")
    if as_json:
        scores = {
            layer: {name: asdict(score) for name, score in types.items()} for layer, types in evaluation.scores.items()
        }
        rest = {"calibration": evaluation.calibration_errors, "errors": list(map(asdict, evaluation.mistakes))}
        print_json({"beta": evaluation.beta, "layers": scores, **rest})
        return
    for layer, types in evaluation.scores.items():
        figures = (
            Column(name, justify="right")
            for name in ("Precision", "Recall", f"F{evaluation.beta:g}", "Right", "Found", "Labelled")
        )
        table = Table(layer, *figures, box=box.SIMPLE_HEAD, pad_edge=False)
        for name, score in types.items():
            shares = (
                "–" if share is None else f"{100 * share:.1f}" for share in (score.precision, score.recall, score.f)
            )
            table.add_row(
                printable(name),
                *shares,
                *map(str, (score.right, score.found, score.expected)),
                style=None if table.row_count else "bold",
            )
        out.print(table)
        if (error := evaluation.calibration_errors.get(layer)) is not None:
            out.print(f"Expected calibration error: {error:.3f}")
        mistakes = [mistake for mistake in evaluation.mistakes if mistake.layer == layer]
        for mistake in mistakes[:most_errors]:
            place = mistake.document + ("" if mistake.start is None else f" at {mistake.start}")
            out.print(
                Text.assemble(
                    f" {mistake.kind:8} ",
                    printable(f'{mistake.type} "{mistake.text}"'),
                    (f" {printable(place)}", "dim"),
                ),
                soft_wrap=True,
            )
        if len(mistakes) > most_errors:
            out.print(f" and {count(len(mistakes) - most_errors, 'more error')}", style="dim")


def show_explanation(explanation: Explanation, *, as_json: bool = False) -> None:
    span = explanation.span
    rows = [
        row
        for row in fact_rows(explanation.found)
        if not span or any(s and s.overlaps(span) for s in (row.span, row.subject and row.subject.span))
    ]
    if as_json:
        facts = [
            {"statement": _statement(row), "kind": row.kind, "type": row.type, "span": row.span}
            | {"confidence": row.fact.confidence, "evidence": row.fact.evidence}
            for row in rows
        ]
        print_json(
            {"span": span, "facts": facts, "reasons": explanation.reasons, "document": to_record(explanation.found)}
        )
        return
    if span:
        out.print(f'"{printable(span.text)}" at {span.start}-{span.end}', style="bold")
    if explanation.found.domains:
        out.print(f"Domains: {printable(', '.join(explanation.found.domains))}")
    if not rows:
        out.print("No fact was found here.")
    by_sentence: dict[Span, list[Row]] = {}
    for row in sorted(rows, key=lambda row: row.fact.evidence.sentence):
        by_sentence.setdefault(row.fact.evidence.sentence, []).append(row)
    page_at = explanation.found.document.page_finder()
    for sentence, group in by_sentence.items():
        page = f"  page {number}" if (number := page_at(sentence.start)) else ""
        out.print(Padding(quoted(sentence, [span] if span else []).append(page, "dim"), (1, 0, 0, 0), expand=False))
        for row in group:
            fact = Text.assemble(
                (_statement(row), "cyan"),
                f" {row.fact.confidence:.2f}",
                (f"  {printable(row.fact.evidence.origin)}", "dim"),
            )
            out.print(Padding(fact, (0, 0, 0, 2), expand=False))
    for template in explanation.found.templates if not span else ():
        out.print(Padding(printable(template.summary), (1, 0, 0, 0), expand=False))
    for contradiction in explanation.found.contradictions if not span else ():
        out.print(f"Contradiction: {printable(contradiction.reason)}", style="yellow")
    if explanation.reasons:
        out.print("\nHow it was judged:", style="bold")
    for reason in explanation.reasons:
        out.print(Padding(printable(reason), (0, 0, 0, 2), expand=False))


def _statement(row: Row) -> str:
    subject, text = (f'"{span.text}"' if span else "" for span in (row.subject and row.subject.span, row.span))
    realis = "" if row.realis == "actual" else f"({row.realis})"
    return printable(f"{row.kind} {subject} {row.type} {row.role} {text} {realis}")


def _best_evidence(template: Template) -> Text:
    """The sentence that the most fillers come from, cut to the part that holds them."""
    sentences = [filler.evidence.sentence for filler in template.fillers] or [template.evidence.sentence]
    sentence = max(sentences, key=sentences.count)
    marks = [filler.span for filler in template.fillers if sentence.contains(filler.span)]
    start = max(sentence.text.rfind(" ", 0, max(min(marks or [sentence]).start - sentence.start - _CONTEXT, 0)) + 1, 0)
    end = (sentence.text + " ").find(
        " ", min(max(mark.end for mark in marks or [sentence]) - sentence.start + _CONTEXT, len(sentence.text))
    )
    part = quoted(Span(sentence.start + start, sentence.start + end, sentence.text[start:end]), marks)
    return Text.assemble("… " * (start > 0), part, " …" * (end < len(sentence.text)))


def show_inventory(inventory: Inventory, most: int, *, as_json: bool = False) -> None:
    if as_json:
        print_json(inventory)
        return
    for label, terms in inventory.terms.items():
        more = f", and {len(terms) - most:,} more" if len(terms) > most else ""
        out.print(Text.assemble((printable(label), "bold"), "  ", printable(", ".join(terms[:most])), (more, "dim")))
    if inventory.denied:
        out.print(Text.assemble(("Denied in some sense", "bold"), "  ", printable(", ".join(inventory.denied[:most]))))
    for rule in inventory.rules[:most]:
        out.print(
            Text.assemble(
                (printable(rule.pattern), "cyan"),
                " → ",
                printable(rule.label),
                (f"  {rule.right} of {rule.matched}", "dim"),
            )
        )
    for task, gains in inventory.gains.items():
        added = ", ".join(f"{member} {gain:+.2f}" for member, gain in gains.items())
        out.print(f"What each member adds to judging a {task}, in bits an answer: {added}")
    if not (inventory.terms or inventory.rules):
        out.print("Nothing has been learned yet. Use `obie seed`, `obie teach` or `obie train`.")

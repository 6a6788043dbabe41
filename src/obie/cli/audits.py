"""An audit's report, in the terminal."""

from __future__ import annotations

from rich import box
from rich.table import Column, Table

from obie.auditing.audit import NOT_AUDITED
from obie.auditing.intervals import Estimate
from obie.auditing.report import Layer, Report
from obie.cli.terminal import complain, count, out, print_json, printable, say, tell
from obie.faults import ObieError


def show_report(report: Report | None, *, as_json: bool) -> None:
    if not report:
        raise ObieError(NOT_AUDITED)
    if as_json:
        print_json(report)
        return
    state = "closed" if report.is_closed else "open"
    out.print(f"The audit of {count(report.documents, 'document')} was begun on {report.began[:10]}, and is {state}.")
    for layer in report.layers:
        _show_layer(layer)
    out.print("\nIn brackets are 95% intervals." if report.layers else "It has no answers yet.", style="dim")
    if report.stale:
        complain(f"These figures are stale. {report.stale}")
    if report.stale and not report.is_closed:
        say("`obie audit --close` lets its answers teach, and then `obie audit` begins anew.")
    if report.goal and not report.stale:
        option = f"--precision {100 * report.goal:g}"
        if any(layer.threshold and layer.threshold.outcome == "unproven" for layer in report.layers):
            say(f"`obie audit {option}` asks the questions that can settle a threshold.")
        if report.least_confidences:
            say(f"`obie export {option}` writes the facts that are kept.")


def _show_layer(layer: Layer) -> None:
    columns = "Found", "Precision", "Judged", "Recall", "Judged"
    table = Table(
        f"{layer.kind}s", *(Column(name, justify="right") for name in columns), box=box.SIMPLE_HEAD, pad_edge=False
    )
    for row in layer.rows:
        cells = (cell for own in (row.precision, row.recall) for cell in (_worded(own), str(own.judged if own else "")))
        table.add_row(printable(row.type or "all"), f"{row.facts:,}", *cells, style=None if row.type else "bold")
    out.print(table)
    unsure = f", {layer.unsure:,} of them unsure" * bool(layer.unsure)
    aside = f" {layer.set_aside:,} of the facts count only for thresholds." * bool(layer.set_aside)
    out.print(f"From {count(layer.facts, 'fact')} and {count(layer.passages, 'passage')}{unsure}.{aside}", style="dim")
    if layer.advice:
        out.print(layer.advice)


def _worded(estimate: Estimate | None) -> str:
    return estimate.wording if estimate else "–"


def show_kept(report: Report) -> None:
    kept = ", ".join(f"{kind}s from a confidence of {least:g}" for kind, least in report.least_confidences.items())
    say(f"Kept: {kept}. Other kinds of fact have no threshold, and were left out.")


def show_closing(taught: int, *, as_json: bool) -> None:
    lesson = f" {count(taught, 'answer')} became corrections, which `obie extract` will learn from." * bool(taught)
    tell(f"The audit is closed.{lesson}", {"corrections": taught}, as_json=as_json)

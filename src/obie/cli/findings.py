"""Prints answers, news, topics, paths, trends and suggestions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from rich.padding import Padding
from rich.text import Text

from obie.cli.listings import Lines, excerpt, fact, indented, print_lines, row
from obie.cli.terminal import count, out, print_json, printable
from obie.finding.values import News, Paths, Quotation, Reply, Suggestion, Theme, Topic, Trend, Watchlist

T = TypeVar("T")
_BARS = "▁▂▃▄▅▆▇█"


def show(result: T, lines: Callable[[T], Lines], *, as_json: bool) -> None:
    print_json(result) if as_json else print_lines(lines(result))


def show_all(results: Sequence[T], lines: Callable[[T], Lines], noun: str, *, as_json: bool) -> None:
    if as_json:
        print_json(results)
    else:
        print_lines(line for result in results for line in lines(result))
        out.print(f"{count(len(results), noun)}.", style="dim")


def reply(own: Reply) -> Lines:
    for number, answer in enumerate(own.answers):
        notes = f"from {answer.basis}", count(answer.sources, "source"), f"fit {answer.fit:.2f}"
        yield row("or" * bool(number), answer.text, *notes)
        yield from map(_quotation, answer.evidence[: 1 if number else 3])
    yield Text(printable(own.remark) + " The nearest passages:" * bool(own.passages), "dim" if own.answers else "")
    yield from map(_quotation, own.passages)


def watchlist(own: Watchlist) -> Lines:
    wanted = " with ".join(filter(None, (" or ".join(own.types), " or ".join(own.entities))))
    yield row("", own.name, wanted, f"not known now: {', '.join(own.unmatched)}" * bool(own.unmatched))


def news(own: News) -> Lines:
    yield row("", own.watchlist, count(len(own.facts), "new fact"), "more are waiting" * own.has_more)
    yield from (indented(line) for new in own.facts for line in fact(new))


def topic(own: Topic) -> Lines:
    dates = own.since and f"{own.since} to {own.until}"
    yield row(own.id, ", ".join(own.words) or "(none of the topics)", count(own.documents, "document"), dates)


def paths(own: Paths) -> Lines:
    for path in own.paths:
        yield row("", " → ".join([own.first.name, *(step.end.name for step in path)]), count(len(path), "step"))
        for first in (step.facts[0] for step in path):
            yield indented(Text(printable(f"{first.type}: {first.text}"), "cyan"))
            marks = [part.span for part in first.parts]
            yield indented(excerpt(first.sentence, marks, first.document))
    doubt = " Of the busiest profiles, only the latest facts were followed." * (not own.is_exhaustive)
    yield Text(f"{count(len(own.paths), 'path')}.{doubt}", "dim")


def theme(own: Theme) -> Lines:
    yield row("", own.name, ", ".join(own.words))


def trend(own: Trend) -> Lines:
    if not own.series:
        yield Text("There is no theme. `obie theme add` defines one." if own.of == "themes" else "Nothing to count.")
        return
    dates = f"by {own.by}, {own.periods[0]} to {own.periods[-1]}" if own.periods else "in documents with no dates"
    yield Text(f"{own.unit.capitalize()} {dates}", "dim")
    rows = [(printable(series.name)[:30], series.counts, series.total) for series in own.series]
    rows += [("(all sources)", own.sources, sum(own.sources))] * bool(own.periods)
    width = max(len(name) for name, _, _ in rows)
    for name, counts, total in rows:
        most = max(counts, default=0)
        bars = "".join(_BARS[(len(_BARS) * n - 1) // most] if n else "·" for n in counts)
        peak = f"; most in {own.periods[counts.index(most)]}: {most:,}" if most else ""
        yield Text.assemble((name.ljust(width), "bold"), "  ", (bars, "cyan"), (f"  {total:,}{peak}", "dim"))


def suggestion(own: Suggestion) -> Lines:
    place = f"of {own.parent}, filled by {own.range}" if own.kind == "role" else own.parent and f"under {own.parent}"
    yield row(own.id, own.name, own.kind, place, count(own.documents, "document"))
    yield indented(Text(printable(("; " if own.kind == "role" else ", ").join(own.terms)), "cyan"))
    yield from map(_quotation, own.examples[:1])


def _quotation(own: Quotation) -> Padding:
    return excerpt(own.sentence, own.marks, ", ".join(filter(None, (own.document, own.date))))

"""Prints what the knowledge base holds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from rich.padding import Padding
from rich.text import Text

from obie.annotations import Span
from obie.cli.terminal import count, out, print_json, printable, quoted
from obie.collection.values import (
    Difference,
    Disagreement,
    Doubt,
    Entry,
    Fact,
    Hit,
    Incident,
    Line,
    Page,
    Profile,
    Thing,
)

T = TypeVar("T")
Lines = Iterator[Text | Padding]
_AROUND = 130  # characters of a long sentence that are quoted on either side of a fact


def show(page: Page[T], lines: Callable[[T], Lines], noun: str, skipped: int, *, as_json: bool) -> None:
    if as_json:
        print_json(page)
        return
    print_lines(line for item in page for line in lines(item))
    total = "Over " * page.is_capped + count(page.total, noun, "entries" * (noun == "entry"))
    more = f"; {len(page):,} shown. --skip {skipped + len(page)} gives the next" * (skipped + len(page) < page.total)
    out.print(f"{total}{more}.", style="dim")


def thing(own: Thing) -> Lines:
    yield row(own.id, own.name, own.type, count(own.documents, "document"))


def hit(own: Hit) -> Lines:
    yield row(own.document, own.title, own.date)
    yield indented(quoted(own.passage, own.marks))
    yield from (indented(Text(printable(f"{f.type}: {f.text}"), "cyan")) for f in own.facts[:2] if f.kind != "mention")


def fact(own: Fact) -> Lines:
    notes = own.kind, own.type, own.date, f"{own.confidence:.2f}", "entailed" * own.entailed
    yield row(own.id, own.text, *notes)
    if own.kind in ("event", "incident") and own.parts:
        parts = (f"{number} {part.role}: {part.span.text}" for number, part in enumerate(own.parts))
        yield indented(Text(printable("; ".join(parts)), "cyan"))
    yield _evidence(own, own.sentence, [own.span, *(part.span for part in own.parts)])


def incident(own: Incident) -> Lines:
    yield row(own.id, own.summary, own.type, own.date, _sources(own.sources, len(own.reports)))


def difference(own: Difference) -> Lines:
    for sign, text, style in (("-", own.before, "red"), ("+", own.after, "green")):
        if text:
            yield Text.assemble(
                (printable(f"{sign} {own.type}: {text}"), style), (f"  {printable(own.document)}", "dim")
            )


def doubt(own: Doubt) -> Lines:
    yield row(
        own.id, f"{'Merged' if own.is_merged else 'Kept apart'}: {own.first.text} / {own.second.text}", own.reason
    )
    yield from (_evidence(side, side.sentence, [side.span]) for side in (own.first, own.second))


def entry(own: Entry) -> Lines:
    yield row(str(own.number), own.text, own.author, own.time[:16].replace("T", " "), "undone" * own.is_undone)


def disagreement(own: Disagreement) -> Lines:
    yield Text(printable(own.about), "bold")
    yield from (indented(line) for said in own.entries for line in entry(said))


def show_whole(own: Profile | Incident, most: int) -> None:
    print_lines(_profile(own, most) if isinstance(own, Profile) else _whole_incident(own, most))


def _profile(own: Profile, most: int) -> Lines:
    yield row(own.id, own.name, own.type, count(own.documents, "document"), own.link)
    if own.names:
        yield Text(f"Also: {printable('; '.join(own.names[:most]))}")
    undated = [line for line in own.events if not line.date]
    sections = {"Attributes": own.attributes, "Described as": own.descriptors, "Relations": own.relations}
    sections |= {"Timeline": own.timeline[-most:], "Events with no date": tuple(undated), "Mentions": own.mentions}
    for heading, lines in sections.items():
        yield from _section(heading, lines, own.id, most, len(own.timeline) if heading == "Timeline" else len(lines))
    if not own.is_whole:
        yield Text(f"\nThese come from its latest facts. `obie facts --entity {own.id}` lists all.", "dim")


def _whole_incident(own: Incident, most: int) -> Lines:
    yield from incident(own)
    yield from _section("Slots", own.slots, "", max(most, len(own.slots)), len(own.slots))
    yield Text("\nReports", "bold")
    yield from (indented(line) for report in own.reports[:most] for line in fact(report))


def _section(heading: str, lines: Sequence[Line], id_: str, most: int, total: int) -> Lines:
    if lines:
        yield Text.assemble((f"\n{heading}", "bold"), (f"  {min(most, total)} of {total:,}" * (total > most), "dim"))
    for line in lines[:most]:
        first = line.facts[0]
        is_told = first.kind in ("event", "incident") and id_
        label = (line.date or "") if is_told else "" if heading in ("Described as", "Mentions") else line.type
        text = f"{line.text} → this" if line.role == "object" else line.text
        notes = [] if is_told else [line.realis * (line.realis != "actual"), line.date]
        notes += ["CONFLICTS" * line.conflicting, "SUPERSEDED" * line.superseded]
        yield indented(row(label, text, *notes, _sources(line.sources, len({f.document for f in line.facts}))))
        parts = [p for p in first.parts if (p.role, p.name) == (line.type, line.text)] if not id_ else []
        spans = [part.span for part in parts or first.parts]
        yield indented(_evidence(first, parts[0].sentence if parts else first.sentence, spans))


def _sources(sources: int, documents: int) -> str:
    return count(sources, "source") + f" in {documents:,} documents" * (documents > sources)


def _evidence(own: Fact, sentence: Span, marks: Sequence[Span]) -> Padding:
    return excerpt(sentence, marks, own.document + f", page {own.page}" * bool(own.page))


def excerpt(sentence: Span, marks: Sequence[Span], source: str) -> Padding:
    marks = [mark for mark in marks if sentence.contains(mark)] or [Span(sentence.start, sentence.start, "")]
    start, end = max(min(marks).start - _AROUND, sentence.start), min(max(marks).end + _AROUND, sentence.end)
    text = quoted(Span(start, end, sentence.text[start - sentence.start : end - sentence.start]), marks)
    where = f"  {printable(source)}"
    return indented(Text.assemble("…" * (start > sentence.start), text, "…" * (end < sentence.end), (where, "dim")))


def row(label: str, text: str, *notes: str | None) -> Text:
    rest = printable(" · ".join(filter(None, notes)))
    return Text.assemble(
        (f"{printable(label)}  " * bool(label), "dim"), (printable(text), "bold"), (f"  {rest}", "dim")
    )


def indented(line: Text | Padding) -> Padding:
    return Padding(line, (0, 0, 0, 2), expand=False)


def print_lines(lines: Iterable[Text | Padding]) -> None:
    for line in lines:
        out.print(line)

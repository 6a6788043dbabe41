"""A report to read and pass on: one HTML file that loads nothing and runs nothing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import chain, groupby, islice
from pathlib import Path
from typing import BinaryIO

from obie.annotations import HAPPENED, Annotations
from obie.exports.body import Body
from obie.exports.characters import legible
from obie.exports.claims import Claims, Node, claims_in
from obie.exports.ledger import Entry, Fact, Ledger, Source, ledger_of
from obie.exports.marks import marked, outermost
from obie.ontology import Ontology
from obie.store.database import digest_of

# Past these, a browser crawls.
MOST_ROWS, MOST_QUOTES, MOST_TEXT = 1000, 10, 3_000_000
_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>What the documents say</title>
<style>
{style}</style>
<header><h1>What the documents say</h1>
<p class="faint">Extracted by obie from {documents}. Open a fact's sentences to check it.</p></header>
<nav><div>"""


def write_html(body: Body, file: BinaryIO) -> None:
    report = _Report(body.ontology)
    with ledger_of(map(report.noted, claims_in(body))) as ledger:
        for piece in report.page(ledger):
            file.write(f"{piece}\n".encode())


class _Report:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology, self.room = ontology, MOST_TEXT
        self.texts: dict[str, str] = {}  # by the document's IRI
        self.hues: dict[str | None, int] = {}
        self.dates: set[str] = set()

    def noted(self, claims: Claims) -> Claims:
        document = claims.found.document
        self.dates |= {document.date[:10]} if document.date else set()
        if len(document.text) <= self.room and len(self.texts) < MOST_ROWS:
            self.room -= len(document.text)
            self.texts[claims.document.iri] = self.document(claims.found, claims.document)
        return claims

    def page(self, ledger: Ledger) -> Iterator[str]:
        counts = ledger.counts()
        sections = {
            "Incidents": (counts.get("incident", 0), self.events(ledger, "incident")),
            "Other events" if "incident" in counts else "Events": (
                counts.get("event", 0),
                self.events(ledger, "event"),
            ),
            "Entities": (counts.get("entity", 0), self.entities(ledger)),
            "Relations": (ledger.relation_count(), self.relations(ledger)),
            "Documents": (counts.get("document", 0), self.documents(counts.get("document", 0))),
        }
        shown = {title: section for title, section in sections.items() if section[0]}
        period = f", dated {' to '.join(sorted({min(self.dates), max(self.dates)}))}" if self.dates else ""
        style = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
        yield _HEAD.format(style=style, documents=_count(counts.get("document", 0), "document") + _text(period))
        yield from (f'<a href="#{title.split()[0]}"><b>{n:,}</b> {title}</a>' for title, (n, _) in shown.items())
        yield "</div></nav>\n<main>"
        for title, (_, content) in shown.items():
            yield from (f'<section id="{title.split()[0]}"><h2>{title}</h2>', *content, "</section>")
        yield "</main>\n</html>"

    def by_type(self, ledger: Ledger, kind: str) -> Iterator[tuple[str, Iterator[Entry]]]:
        """Each class's heading, and as many of its nodes as are shown."""
        counts = ledger.types(kind)
        most = max(MOST_ROWS // len(counts), 20) if sum(counts.values()) > MOST_ROWS else MOST_ROWS
        for type_, total in counts.items():
            note = f"{total:,}" if total <= most else f"the {most:,} most reported of {total:,}"
            heading = f'<h3>{self.label(type_)} <span class="faint">{note}</span></h3>'
            yield (
                heading,
                islice(ledger.entries(kind, type_=type_, commonest_first=kind == "entity" or total > most), most),
            )

    def events(self, ledger: Ledger, kind: str) -> Iterator[str]:
        for heading, entries in self.by_type(ledger, kind):
            yield from (heading, '<div class="cards">', *map(self.card, entries), "</div>")

    def card(self, entry: Entry) -> str:
        node, slots = entry.node, []
        for term, facts in groupby(sorted(entry.facts, key=lambda fact: fact.term), lambda fact: fact.term):
            values = dict.fromkeys(self.value(fact, node.realis) for fact in facts)
            slots.append(f"<dt>{_text(self.ontology.properties[term].label)}</dt><dd>{'; '.join(values)}</dd>")
        sure = entry.best and f"confidence {entry.best.confidence:.0%}"
        when = node.date or (entry.first_reported and f"reported {entry.first_reported[:10]}")
        about = " · ".join(filter(None, (when, _count(len(entry.documents), "document"), sure)))
        title = _text(node.name) if node.kind == "incident" else f"“{_text(node.name)}”"
        sources = [*entry.sources, *(source for fact in entry.facts for source in fact.sources)]
        return (
            f"<article {self.hue(node.type)}><p>{_realis(node.realis)}{title}</p>"
            f'<div class="faint">{_text(about)}</div><dl>{"".join(slots)}</dl>{self.evidence(sources)}</article>'
        )

    def value(self, fact: Fact, realis: str) -> str:
        if fact.superseded:
            return f'<s title="A later report gives another figure">{_text(fact.text)}</s>'
        return _text(fact.text) + ("" if fact.realis in (realis, *HAPPENED) else f" {_realis(fact.realis)}")

    def entities(self, ledger: Ledger) -> Iterator[str]:
        def row(entry: Entry) -> Sequence[str]:
            words = dict.fromkeys(" ".join(source.text.split()) for source in entry.sources)
            others = "; ".join(islice((name for name in words if name != entry.node.name), 5))
            name = f"{_realis(entry.node.realis)}<b>{_text(entry.node.name)}</b>"
            return name, _text(others), f"{len(entry.documents):,}", self.evidence(entry.sources)

        for heading, entries in self.by_type(ledger, "entity"):
            yield from (heading, *_table(("Name", "Also written", "Documents", "Evidence"), map(row, entries)))

    def relations(self, ledger: Ledger) -> Iterator[str]:
        def row(node: Node, fact: Fact) -> Sequence[str]:
            entailed = ' <span class="tag">entailed</span>' * all(source.entailed for source in fact.sources)
            term = _realis(fact.realis) + _text(self.ontology.properties[fact.term].label) + entailed
            return _text(node.name), term, _text(fact.text), self.evidence(fact.sources)

        rows = (
            row(entry.node, fact) for entry in ledger.entries("entity", commonest_first=True) for fact in entry.facts
        )
        yield from _left_out(MOST_ROWS, ledger.relation_count())
        yield from _table(("Subject", "Relation", "Object", "Evidence"), islice(rows, MOST_ROWS))

    def documents(self, total: int) -> Iterator[str]:
        return chain(_left_out(len(self.texts), total), self.texts.values())

    def document(self, found: Annotations, node: Node) -> str:
        text = found.document.text
        marks = (
            (m.start, m.end, f' title="{_text(m.label)}" {self.hue(m.label)}')
            for m in outermost(marked(found, self.ontology).marks)
        )
        about = " · ".join(filter(None, (node.date, text.strip()[:100].partition("\n")[0])))
        return (
            f'<details class="document"><summary><b>{_text(node.name)}</b> {_text(about)}</summary>'
            f'<div class="text" id="{_anchor(node)}">{_highlighted(text, marks)}</div></details>'
        )

    def evidence(self, sources: Iterable[Source]) -> str:
        sentences: dict[tuple[str, int], list[Source]] = {}
        for source in sources:
            sentences.setdefault((source.document.iri, source.sentence_start), []).append(source)
        quotes = "".join(map(self.quote, islice(sentences.values(), MOST_QUOTES)))
        note = "".join(_left_out(MOST_QUOTES, len(sentences)))
        return f"<details><summary>{_count(len(sentences), 'sentence')}</summary>{quotes}{note}</details>"

    def quote(self, sources: Sequence[Source]) -> str:
        first, name = sources[0], _text(sources[0].document.name)
        spans = sorted(
            {(s.start - s.sentence_start, s.end - s.sentence_start, "") for s in sources if s.text != s.sentence}
        )
        link = f'<a href="#{_anchor(first.document)}">{name}</a>' if first.document.iri in self.texts else name
        more = (first.document.date, first.page and f"page {first.page}", first.speaker and f"says {first.speaker}")
        cite = " · ".join([link, *(_text(part) for part in more if part)])
        return f"<blockquote>{_highlighted(first.sentence, spans)}<cite>{cite}</cite></blockquote>"

    def hue(self, label: str | None) -> str:
        """Steps of the golden angle keep the hues of the first dozen labels apart."""
        return f'style="--hue:{(215 + 137 * self.hues.setdefault(label, len(self.hues))) % 360}"'

    def label(self, type_: str) -> str:
        label = self.ontology.classes[type_].label
        return _text(label[:1].upper() + label[1:])


def _highlighted(text: str, spans: Iterable[tuple[int, int, str]]) -> str:
    pieces, at = [], 0
    for start, end, attributes in spans:
        if at <= start and end <= len(text):
            pieces.append(f"{_text(text[at:start])}<mark{attributes}>{_text(text[start:end])}</mark>")
            at = end
    return "".join(pieces) + _text(text[at:])


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    yield f"<table><tr>{''.join(f'<th>{title}</th>' for title in header)}</tr>"
    yield from (f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    yield "</table>"


def _left_out(shown: int, total: int) -> Iterator[str]:
    if total > shown:
        yield f'<p class="faint">{shown:,} of {total:,} are shown. The workbook and the other formats have all.</p>'


def _text(text: str) -> str:
    return escape(legible(text))


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _realis(realis: str) -> str:
    return "" if realis == "actual" else f'<span class="tag unreal">{_text(realis)}</span> '


def _anchor(document: Node) -> str:
    return f"d{digest_of(document.iri)[:12]}"

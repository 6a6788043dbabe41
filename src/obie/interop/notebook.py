"""A document with its facts highlighted, as HTML that needs no script or style sheet."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

from obie.annotations import Annotations, Span

_LABEL = "font-size:0.7em;font-weight:bold;margin-left:0.3em;user-select:none"


@dataclass(frozen=True, slots=True, repr=False)
class Highlighted:
    html: str

    def _repr_html_(self) -> str:
        return self.html


class _Mark(NamedTuple):
    span: Span
    type: str
    realis: str
    reason: str


def highlight(found: Annotations) -> Highlighted:
    """A notebook shows the result. Pointing at a span gives its confidence and origin."""
    summaries = "".join(f"<li>{escape(template.summary)}</li>" for template in found.templates)
    text = f'<div style="white-space:pre-wrap;line-height:2">{"".join(_pieces(found))}</div>'
    return Highlighted(
        f'<div class="tex2jax_ignore mathjax_ignore">{text}{summaries and f"<ul>{summaries}</ul>"}</div>'
    )


def _marks(found: Annotations) -> Iterator[_Mark]:
    for m in found.mentions:
        if m.type:
            yield _Mark(
                m.span, m.type, "negated" if m.negated else "actual", f"{m.confidence:.0%}: {m.evidence.origin}"
            )
    for e in found.events:
        roles = "".join(f"\n{argument.role}: {found.name_of(argument.filler)}" for argument in e.arguments)
        yield _Mark(e.trigger, e.type, e.realis, f"{e.confidence:.0%}: {e.evidence.origin}{roles}")
    for t in found.times:
        yield _Mark(t.span, t.type, "actual", f"{t.confidence:.0%}: {t.value or t.evidence.origin}")


def _pieces(found: Annotations) -> Iterator[str]:
    """Spans may overlap in any way, so the text is cut wherever one starts or ends. The shortest gives the colour."""
    text, starting = found.document.text, defaultdict(list)
    for mark in _marks(found):
        starting[mark.span.start].append(mark)
    cuts = {0, len(text), *starting, *(mark.span.end for marks in starting.values() for mark in marks)}
    over: list[_Mark] = []
    for start, end in pairwise(sorted(cuts)):
        over = sorted((m for m in (*over, *starting[start]) if m.span.end > start), key=lambda m: len(m.span.text))
        if not over:
            yield escape(text[start:end])
            continue
        names = (m.type if m.realis == "actual" else f"{m.type}, {m.realis}" for m in over if m.span.end == end)
        labels = "".join(f'<span style="{_LABEL}">{escape(name)}</span>' for name in names)
        style = f"background:hsl({crc32(over[0].type.encode()) % 360},80%,85%);color:black;padding:0.15em 0"
        reasons = escape("\n".join(f"{mark.type}, {mark.reason}" for mark in over))
        yield f'<mark style="{style}" title="{reasons}">{escape(text[start:end])}{labels}</mark>'

"""Which incidents are worth a record, as her answers about documents teach it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from scipy.special import expit

from obie.annotations import Document, Evidence, Span, Template
from obie.domain.learned import INCIDENT, RECORD, Domain
from obie.domain.verdicts import Verdict
from obie.extraction.answers import ORIGIN

PRESUMPTION = 1.5  # the log odds that an incident is wanted, before any answer


def cues_of(template: Template, document: Document) -> list[str]:
    """Its age, its place in the document, and the words around it and at the document's head."""
    sentence = template.evidence.sentence
    years = [int(date[:4]) for date in (document.date, template.date) if date]
    told = [int(year) for year in re.findall(r"\b(?:1[89]|20)\d\d\b", sentence.text)]
    is_old = bool(document.date) and min(years + told) < years[0] - (not template.date)
    general = [f"type={template.type}", f"fillers={min(len(template.fillers), 3)}", f"late={sentence.start > 500}"]
    words = {f"word={word}" for word in re.findall(r"[a-z]{3,}", sentence.text.lower())}
    words |= {f"topic={word}" for word in re.findall(r"[a-z]{4,}", document.text[:300].lower())}
    return [*general, template.realis, *["old"] * is_old, *sorted(words)]


def chance_of(template: Template, document: Document, weights: Mapping[str, float]) -> float:
    return float(expit(PRESUMPTION + sum(weights.get(cue, 0) for cue in cues_of(template, document))))


def relevant(templates: Iterable[Template], document: Document, domain: Domain) -> Iterator[Template]:
    """An answer holds for its own document. Elsewhere what the answers taught decides."""
    answers = [v for v in domain.verdicts if v.task == INCIDENT and v.document == document.id]
    wanted = {verdict.event: verdict for verdict in answers}
    seen = set()
    records = [v for v in domain.verdicts if v.task == RECORD and v.document == document.id]
    for template in templates:
        for record in (record for record in records if _is_about(record, template, document)):
            template = _corrected(template, record)
        verdict, weights = wanted.get(template.type), domain.taught.relevance
        type_ = verdict.label if verdict else template.type
        if type_ and (
            verdict or template.confidence == 1 or not weights or chance_of(template, document, weights) >= 0.5
        ):
            kept = tuple(filler for filler in template.fillers if filler.role in domain.ontology.roles(type_))
            seen.add(type_)
            yield replace(template, type=type_, fillers=kept)
    for verdict in (verdict for verdict in wanted.values() if verdict.label and verdict.label not in seen):
        if (place := verdict.spans[0].find(document.text)) and verdict.label:
            yield Template(verdict.label, (), 1.0, Evidence(Span(*place, document.text[slice(*place)]), ORIGIN))


def _is_about(record: Verdict, template: Template, document: Document) -> bool:
    """Its first span is one of the incident's triggers or fillers, or lies in its sentence."""
    if template.type != record.event or not (place := record.spans[0].find(document.text)):
        return False
    own = template.triggers or [*(filler.span for filler in template.fillers), template.evidence.sentence]
    return any(span.overlaps(Span(*place, "")) for span in own)


def _corrected(template: Template, record: Verdict) -> Template:
    """With no type if it is rejected. A rejected filler goes under any of its mentions, unless she confirmed one."""
    if len(record.spans) == 1:
        return replace(template, type=record.label or "", confidence=1.0)
    name = " ".join(record.spans[1].quote.split())
    kept = (f for f in template.fillers if name not in f.names or f.evidence.origin == ORIGIN)
    return replace(template, fillers=tuple(kept))

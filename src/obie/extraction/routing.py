"""Sends each document to those of the project's domains that fit its topic."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import log, sqrt

from obie.domain.learned import Domain
from obie.domain.narrowing import narrowed
from obie.extraction.chart import Watch
from obie.extraction.cues import Cue, Cues
from obie.language.analysis import Analysis

PASSAGE = 400  # tokens. A long document fits a domain if any passage of it does.
_NEEDED = 1.0  # the weight of cues that a whole passage needs; a shorter text needs less
_RIVALRY = 0.3  # and the share that it needs of the best domain's


@dataclass(frozen=True, slots=True)
class Fit:
    domain: str
    score: float  # 1 or more where the document goes to the domain
    words: tuple[str, ...]  # those that spoke for it, the weightiest first


def route(
    analyses: Iterable[Analysis], domain: Domain, watch: Watch | None = None
) -> tuple[Iterable[Analysis], Domain, tuple[str, ...]]:
    """The analyses again, what of the domain applies to their document, and where that goes, the best fit first."""
    if not domain.ontology.domains:
        return analyses, domain, ()
    fits = fits_of(analyses := list(analyses), domain)
    chosen = tuple(fit.domain for fit in fits if fit.score >= 1)
    if watch:
        for reason in _reasons(analyses, domain, fits, watch):
            watch[1](reason)
    return analyses, _narrowed(domain, chosen), chosen


def fits_of(analyses: Iterable[Analysis], domain: Domain) -> list[Fit]:
    best = {name: Fit(name, 0, ()) for name in domain.ontology.domains}
    analyses = list(analyses)
    length = min(sum(len(analysis.parse) for analysis in analyses), PASSAGE)
    for analysis in analyses:
        passages: dict[int, list[Cue]] = defaultdict(list)
        for cue in _cues(domain).in_section(analysis):
            # Passages overlap by half, so that no story is only ever seen cut in two.
            half = cue.tokens[0] * 2 // PASSAGE
            for number in (half - 1, half) if half and len(analysis.parse) > PASSAGE else (0,):
                passages[number].append(cue)
        for cues in passages.values():
            for fit in _passage_fits(cues, _NEEDED * sqrt(length / PASSAGE)):
                best[fit.domain] = max(best[fit.domain], fit, key=lambda fit: fit.score)
    return sorted(best.values(), key=lambda fit: (-fit.score, fit.domain))


def _passage_fits(cues: Sequence[Cue], needed: float) -> Iterator[Fit]:
    """A word that is repeated says less than another word would."""
    counts = Counter((cue.domain, cue.term) for cue in cues)
    weights: dict[str, dict[str, float]] = defaultdict(dict)
    for cue in sorted(cues, key=lambda cue: cue.weight):
        weights[cue.domain][cue.term] = cue.weight * (1 + log(counts[cue.domain, cue.term]))
    totals = {name: sum(terms.values()) for name, terms in weights.items()}
    for name, terms in weights.items():
        words = tuple(sorted(terms, key=lambda term: (-terms[term], term)))
        yield Fit(name, totals[name] / max(needed, _RIVALRY * max(totals.values())), words)


def _reasons(analyses: Sequence[Analysis], domain: Domain, fits: Sequence[Fit], watch: Watch) -> Iterator[str]:
    unfit = {fit.domain for fit in fits if fit.score < 1}
    for fit in (fit for fit in fits if fit.domain in unfit):
        words = ", ".join(f'"{word}"' for word in fit.words[:5]) or "no word"
        yield (
            f"Nothing of the domain {fit.domain} is looked for in this document: its topic scores {fit.score:.2f} "
            f"where it takes 1, by {words}. Seeds or topic words would raise that."
        )
    for analysis in analyses:
        for cue in _cues(domain).in_section(analysis):
            if cue.domain in unfit and (span := analysis.span(cue.tokens)).overlaps(watch[0]):
                yield f'"{span.text}": is a word of the domain {cue.domain}, which is passed over for the topic.'


_cues = lru_cache(maxsize=1)(Cues)
_narrowed = lru_cache(maxsize=8)(narrowed)

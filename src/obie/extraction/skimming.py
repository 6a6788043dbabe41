"""The `fast` setting's analyses, which hold only the sentences that may matter."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import chain, groupby

from obie.annotations import Document
from obie.documents.sections import Stretch, sections
from obie.domain.learned import Domain
from obie.domain.patterns import SyntacticPattern, Word
from obie.domain.skim import WORD, Skim, rough_sentences
from obie.language.analysis import Analysis
from obie.language.derivation import verb_behind
from obie.language.dictionary import word_forms
from obie.language.encoder import Vectors, load_encoder
from obie.language.parse import Parse
from obie.language.parser import parse_text

_SHORTEST = 3  # sentences. A shorter text is read whole.


def skimmed(document: Document, domain: Domain, skim: Skim) -> Iterator[Analysis]:
    """What a rule or an answer speaks of is always read."""
    wanted = _wanted_words(domain)
    is_answered = any(verdict.document == document.id for verdict in domain.verdicts)
    for start, end in sections(document.text):
        text = document.text[start:end]
        chosen = _chosen(text, skim, wanted) if skim.networks and wanted is not None and not is_answered else None
        if len(parse := parse_text(text, offset=start, only=chosen)):
            yield Analysis(document, parse, partial(_vectors, skim.encoder, parse), skim.encoder)


def _vectors(encoder: str, parse: Parse) -> Vectors:
    return load_encoder(encoder).encode(parse)


def _chosen(text: str, skim: Skim, wanted: frozenset[str]) -> list[Stretch] | None:
    """Neighbours are parsed as one, in case they were parted wrongly."""
    paragraphs = rough_sentences(text)
    if len(sentences := list(chain.from_iterable(paragraphs))) < _SHORTEST:
        return None
    is_read = {
        (start, end): odds >= skim.threshold or bool(wanted and _has_any(text[start:end], wanted))
        for (start, end), odds in zip(sentences, skim.odds(text, sentences).tolist(), strict=True)
    }
    runs = (list(run) for own in paragraphs for is_kept, run in groupby(own, is_read.get) if is_kept)
    return [(run[0][0], run[-1][1]) for run in runs]


def _has_any(sentence: str, wanted: frozenset[str]) -> bool:
    return not all(map(wanted.isdisjoint, map(_forms, WORD.findall(sentence.lower()))))


@lru_cache(maxsize=1 << 16)
def _forms(word: str) -> frozenset[str]:
    forms = word_forms(word)
    return forms | {verb.partition(" ")[0] for verb in map(verb_behind, forms) if verb}


@lru_cache(maxsize=4)
def _wanted_words(domain: Domain) -> frozenset[str] | None:
    """A sentence needs one of these for a rule, a seed or an answer to apply. None if a rule needs no set word."""
    terms = [entry.term for entry in domain.lexicon.entries if entry.source == "seed"]
    terms += (verdict.spans[0].quote for verdict in domain.verdicts if verdict.everywhere and verdict.label)
    for pattern in (rule.pattern for rule in domain.rules):
        if isinstance(pattern, SyntacticPattern):
            terms += (lemma.partition(" ")[0] for own in (pattern, pattern.other) if own for lemma in own.lemmas)
            continue
        words = (part for part in pattern.parts if isinstance(part, Word) and part.fewest and part.is_literal)
        if not (options := [word.forms for word in words if all(map(WORD.search, word.forms))]):
            return None
        terms += max(options, key=lambda forms: min(map(len, forms)))  # The longest is likely to be the rarest.
    longest = (max(WORD.findall(term.lower()), key=len, default="") for term in terms)
    return frozenset(chain.from_iterable(map(word_forms, longest)))

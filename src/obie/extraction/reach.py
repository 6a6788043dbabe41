"""Whether a rule could match in a section, told from the parse alone and so without any classifier."""

from __future__ import annotations

from obie.domain.patterns import SyntacticPattern, TokenPattern, Word
from obie.extraction.matching import has_word
from obie.language.analysis import Analysis
from obie.language.derivation import verb_behind


def may_match(pattern: SyntacticPattern | TokenPattern, analysis: Analysis) -> bool:
    """False only where it cannot, whatever the classes of the phrases turn out to be."""
    parse = analysis.parse
    if isinstance(pattern, SyntacticPattern):
        return any(_has_clause(reading, analysis) for reading in (pattern, pattern.other) if reading)
    needed = [part.forms for part in pattern.parts if isinstance(part, Word) and part.fewest and part.is_literal]
    sentences = ({*parse.lowers[first:stop], *parse.lemmas[first:stop]} for first, stop in parse.sentences)
    return any(not any(map(words.isdisjoint, needed)) for words in sentences)


def _has_clause(pattern: SyntacticPattern, analysis: Analysis) -> bool:
    if pattern.trigger:
        return True
    parse, lemmas = analysis.parse, set(analysis.parse.lemmas)
    # Finding the clauses takes longer than all the rest, and most sections lack the word.
    words = {*parse.lowers, *lemmas, *map(verb_behind, lemmas)}
    if all(lemma not in words and lemma.partition(" ")[0] not in words for lemma in pattern.lemmas):
        return False
    needed = [slot.relations for slot in pattern.phrases if not slot.optional]
    return any(
        all(any(link.relation in relations for link in clause.links) for relations in needed)
        and all(has_word(parse, clause, *word) for word in pattern.words)
        for lemma in pattern.lemmas
        for clause in analysis.clauses_by_lemma.get(lemma, ())
    )

"""The words that report events, from the lexicon and from the span model."""

from __future__ import annotations

from collections.abc import Iterator

from obie.domain.learned import TRIGGER
from obie.domain.lexicon import Entry, term_words
from obie.extraction.chart import Chart, Proposal
from obie.extraction.spans import Decide
from obie.language.clauses import OBJECT, SUBJECT, Clause
from obie.language.dictionary import base_forms, known_words
from obie.language.parse import Tokens

_WIDEST_GAP = 6  # tokens between a verb and the rest of its phrase: "set [the two buses] on fire"


def find_triggers(chart: Chart, decide: Decide) -> None:
    proposals = [
        Proposal(tokens, entry.meaning, entry.confidence, str(entry), is_seed=entry.source == "seed")
        for tokens, entry in trigger_words(chart)
        if entry.meaning in chart.ontology.classes
    ]
    for proposal in decide(chart, TRIGGER, proposals):
        chart.add_trigger(proposal)


def trigger_words(chart: Chart) -> Iterator[tuple[Tokens, Entry]]:
    """Where the lexicon's words for events and relations stand in the text, as nouns or as verbs."""
    parse = chart.parse
    for tokens, entry in chart.terms:
        last = tokens[1] - 1
        if not entry.is_trigger or (parse.pos[last] == "VERB" and last == tokens[0]):
            continue
        if parse.deps[last] in ("compound", "nmod", "amod") and parse.heads[last] > last:
            chart.note(tokens, f'matches the {entry}, but only modifies "{parse.words[parse.heads[last]]}".')
        else:
            yield tokens, entry
    for lemma, clauses in chart.analysis.clauses_by_lemma.items():
        for entry in chart.domain.lexicon.verbs.get(lemma.partition(" ")[0], ()):
            for clause in clauses:
                if (
                    clause.verb == lemma
                    and entry.counts_in(chart.ontology)
                    and (found := _as_verb(chart, clause, entry))
                ):
                    yield found, entry


def _as_verb(chart: Chart, clause: Clause, entry: Entry) -> Tokens | None:
    parse, verb, (typed, *rest) = chart.parse, clause.predicate, term_words(entry.term)
    own = (verb, verb + 1)
    if clause.form == "noun":
        # "Exploded" finds "explosion", and "murdered" "the murder of X", but "fired" does not find "a fire".
        is_action = clause.lemma != clause.verb or any(link.relation in (SUBJECT, OBJECT) for link in clause.links)
        is_same = (clause.verb or "").split()[1:] == rest and parse.deps[verb] not in ("compound", "nmod")
        return own if is_action and is_same else None
    # A class's label is a noun where it can be one: Fire is not "she fired him". A seed can be either.
    if entry.source != "seed" and typed in known_words("noun") and typed in base_forms(typed, "verb") and not rest:
        chart.note(own, f"the {entry} matches nouns only. Seed the verb to match it too.")
        return None
    if not rest:
        return own if " " not in clause.lemma else None
    for first in range(verb + 1, min(verb + 2 + _WIDEST_GAP, len(parse))):
        stop = first + len(rest)
        if parse.lowers[first:stop] == rest and (first == verb + 1 or verb in parse.heads[first:stop]):
            return (verb, stop) if first == verb + 1 else own
    return None

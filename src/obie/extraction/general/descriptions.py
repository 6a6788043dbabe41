"""The nouns that are said of names: in apposition, as titles, and after "is"."""

from __future__ import annotations

from collections.abc import Iterator

from obie.extraction.chart import Chart
from obie.extraction.general.roles import NAMING, POSITIONS, SETTLEMENTS
from obie.language.clauses import OBJECT, POSSESSOR, dependents, surface_subjects
from obie.language.parse import Tokens
from obie.language.phrases import NOUNS, conjuncts

_OWNING = (POSSESSOR, "of", "at", "for", "with", "in", "to")


def descriptions(chart: Chart) -> Iterator[tuple[int, int, int]]:
    """Each noun that is said of something, with that thing's head and the word that says it: the noun, or a verb."""
    parse = chart.parse
    for noun in (t for t, pos in enumerate(parse.pos) if pos in NOUNS and _is_common(chart, t)):
        for holder, word in _holders(chart, noun):
            yield noun, holder, word
            for other in conjuncts(parse, noun)[1:] if holder < noun else ():  # "Ann Lee, chair and [founder]"
                has_own_name = chart.name_at(other + 1) or dependents(parse, other, "appos")
                if parse.lemmas[other] in POSITIONS and _is_common(chart, other) and not has_own_name:
                    yield other, holder, word


def owners_of(chart: Chart, noun: int) -> list[int]:
    """ "[Acme] chief", "[Acme]'s chief" and "the chief of [Acme]"."""
    parse, clause, first = chart.parse, chart.analysis.clauses.get(noun), title_of(chart, noun)[0]
    found = [link.token for link in clause.links if link.relation in _OWNING and not link.loose] if clause else []
    if first and parse.tags[first - 1] == "PRP$":
        found.append(first - 1)
    before = chart.name_at(first - 1 - (first > 0 and parse.tags[first - 1] == "POS"))
    return list(dict.fromkeys([*([parse.head_of(before.tokens)] if before else []), *found]))


def title_of(chart: Chart, noun: int) -> Tokens:
    """The noun with its modifiers, but for any name: "Acme [chief executive]"."""
    parse, first = chart.parse, noun

    def modifies(token: int) -> bool:
        is_hyphened = "-" in parse.words[token : token + 2] and parse.ends[token] == parse.starts[token + 1]
        is_attached = parse.pos[token] in (*NOUNS, "ADJ") and parse.deps[token] in ("compound", "amod", "nmod", "dep")
        return _is_common(chart, token) and token not in chart.general.values and (is_hyphened or is_attached)

    while first > parse.sentences[parse.sentence_of(noun)][0] and modifies(first - 1):
        first -= 1
    return first + (parse.words[first] == "-"), noun + 1


def _holders(chart: Chart, noun: int) -> list[tuple[int, int]]:
    parse, governor, following = chart.parse, chart.parse.heads[noun], chart.name_at(noun + 1)
    if parse.tags[noun] in ("NNS", "NNPS"):
        return []
    if following and following.tokens[0] == noun + 1:  # "carmaker Norvane"
        is_title = parse.deps[noun] in ("compound", "nmod") or parse.heads[parse.head_of(following.tokens)] == noun
        if following.kind == "place":  # "the capital Abuja", but not "downtown Leeds"
            is_title = is_title and parse.lemmas[noun] in SETTLEMENTS
        return [(parse.head_of(following.tokens), noun)] * (is_title and not _only_modifies(chart, following.tokens))
    if parse.deps[noun] == "appos" and chart.name_at(governor):
        return [(governor, noun)]
    if (verb := _copula(chart, noun)) is not None:
        chosen = [link.token for link in chart.analysis.clauses[verb].links if link.relation == OBJECT]
        is_made = parse.lemmas[verb] in ("appoint", "elect", "name")
        return [(holder, verb) for holder in (chosen if is_made else surface_subjects(parse, verb))]
    return [(holder, noun) for holder in dependents(parse, noun, "appos") if chart.name_at(holder)][:1]


def _only_modifies(chart: Chart, name: Tokens) -> bool:
    return chart.parse.deps[name[1] - 1] == "compound" and chart.parse.heads[name[1] - 1] >= name[1]


def _is_common(chart: Chart, token: int) -> bool:
    name = chart.name_at(token)
    return not name or (not name.kind and chart.parse.lemmas[name.tokens[1] - 1].rstrip(".") in POSITIONS)


def _copula(chart: Chart, noun: int) -> int | None:
    """The verb by which the noun is said of someone: "is [chair]", "was named [chair]", "serves as [chair]"."""
    parse, verb = chart.parse, chart.parse.heads[noun]
    if parse.deps[noun] == "pobj" and parse.lowers[verb] == "as":
        verb = parse.heads[verb]
    elif parse.deps[noun] not in ("attr", "oprd"):
        return None
    is_said = parse.lemmas[verb] in NAMING or (parse.deps[noun] == "attr" and parse.lemmas[verb] == "be")
    is_open = any(parse.tags[t] == "TO" for t in parse.children[verb]) or dependents(
        parse, verb, "preconj"
    )  # "to be chair"
    return verb if is_said and not is_open and verb in chart.analysis.clauses else None

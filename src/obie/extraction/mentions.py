"""Mentions from the lexicon, from names and from the span model."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from obie.domain.learned import MENTION
from obie.domain.lexicon import LABELLED, Entry
from obie.extraction.chart import Chart, Proposal
from obie.extraction.spans import Decide
from obie.extraction.variants import name_words, shortens
from obie.language.clauses import dependents
from obie.language.dictionary import known_words
from obie.language.parse import Parse, Tokens
from obie.language.phrases import IDIOMS, NOUNS, appositives, is_pronoun, phrase_of
from obie.language.quotations import SAYING
from obie.ontology.vocabularies import AMOUNT_KINDS

_BY_FORM, _SURE_OF_KIND = 0.95, 0.9
HEARSAY = 0.95  # what is left of a class's confidence when it passes to another phrase


def find_mentions(chart: Chart, decide: Decide) -> None:
    terms = list(_from_lexicon(chart))
    described = list(_from_names(chart, terms))
    nouns = [term for term in terms if _only_describes(chart, term)]
    chart.descriptions.update((chart.parse.head_of(noun.tokens), noun.type or "") for noun in nouns)
    proposals = [*(term for term in terms if not _only_describes(chart, term)), *described]
    # A term with conditions has its class only where they are met.
    unconditional = [p for p in proposals if not any(entry.conditions for entry in chart.listed.get(p.tokens, ()))]
    proposals += list(_name_variants(chart, unconditional))
    may_overlap = MENTION in chart.domain.learned.nested
    for proposal in decide(chart, MENTION, proposals):
        if is_pronoun(chart.parse, proposal.tokens) and chart.parse.tags[proposal.tokens[0]].startswith("PRP"):
            chart.note(proposal.tokens, "a pronoun is never a typed mention.")
        else:
            chart.add_mention(proposal, may_overlap=may_overlap)
    _add_values(chart)


def _add_values(chart: Chart) -> None:
    """Amounts and addresses, unless labels have taught their class. An address overrules the names in it."""
    committee = chart.domain.learned.committees.get(MENTION)
    for tokens, kind in {valued.tokens: valued.kind for valued in chart.general.values.values()}.items():
        is_address = kind not in AMOUNT_KINDS
        for name in chart.ontology.tops(kind)[:1] if is_address or not chart.name_at(tokens[0]) else ():
            if not committee or name not in committee.well_taught:
                for token in range(*tokens) if is_address else ():
                    if inner := chart.mention_at(token):
                        chart.withdraw(True, inner.tokens, keep_roles=False)
                chart.add_mention(Proposal(tokens, name, _BY_FORM, "its form"), may_overlap=is_address)


def _only_describes(chart: Chart, term: Proposal) -> bool:
    is_for_names = "named" in chart.ontology.kinds(term.type or "")
    return is_for_names and not term.is_seed and not chart.name_at(term.tokens[1] - 1)


def _from_lexicon(chart: Chart) -> Iterator[Proposal]:
    # Of the terms that end at one word, the longest says most: "machine gun" outranks "gun".
    first_of = {
        stop: first for (first, stop), entry in sorted(chart.terms, key=lambda t: -t[0][0]) if not entry.is_trigger
    }
    for tokens, entry in chart.terms:
        if entry.is_listed:
            if entry in chart.listed.get(tokens, ()):
                yield Proposal(tokens, entry.meaning, entry.confidence, str(entry), is_seed=True)
        elif not entry.is_trigger and first_of[tokens[1]] == tokens[0] and (whole := _phrase(chart, tokens, entry)):
            yield Proposal(
                whole, entry.meaning, entry.confidence, str(entry), is_seed=entry.source in ("seed", "example")
            )


def _phrase(chart: Chart, tokens: Tokens, entry: Entry) -> Tokens | None:
    """Heads are matched from the right: a "car bomb" is a bomb, a "bomb squad" is not."""
    parse, (first, stop), last = chart.parse, tokens, tokens[1] - 1
    if entry.is_name:
        return _whole_name(chart, tokens, entry) if entry.source == LABELLED else tokens
    if named := chart.name_at(last):
        name = named.tokens
        ends_name = name_words(parse.words[name[0] : stop]) == name_words(parse.words[name[0] : name[1]])
        kinds = chart.ontology.kinds(entry.meaning)
        if "named" in kinds and named.kind and named.kind not in kinds and entry.source != "seed":
            return None  # Mr Bridge is no facility.
        if ends_name or parse.lowers[stop : stop + 1] == ["of"]:  # "Bank of Spain"
            return min(first, name[0]), name[1]
    if parse.pos[last] not in NOUNS and stop - first == 1 and parse.lemmas[last] in known_words("verb"):
        chart.note(tokens, f"matches the {entry}, but is not a noun here.")
        return None
    if (parse.lemmas[last], parse.lemmas[parse.heads[last]]) in IDIOMS and not dependents(parse, last, "det", "amod"):
        return None
    governor = parse.heads[last]
    is_modifier = parse.deps[last] in ("compound", "nmod", "amod") and governor >= stop
    is_title = is_modifier and chart.name_at(governor) and not named  # "carmaker Norvane"
    if is_modifier and not is_title and parse.lemmas[last] in known_words("noun"):
        chart.note(tokens, f'matches the {entry}, but only modifies "{parse.words[governor]}".')
        return None
    leftmost = phrase_of(parse, last)[0]
    while first > leftmost and not chart.name_at(first - 1) and _joins(parse, first - 1):
        first -= 2 if parse.words[first - 1] == "-" and first - 2 >= leftmost else 1
    return first, stop


def _whole_name(chart: Chart, tokens: Tokens, entry: Entry) -> Tokens | None:
    """What she said of "Voss" holds for Mara Voss, and says nothing of Voss Partners."""
    named, words = chart.name_at(tokens[1] - 1), chart.parse.words
    if not named or named.tokens[0] > tokens[0]:
        return tokens
    first, stop = named.tokens
    if name_words(words[first : tokens[1]]) != name_words(words[first:stop]):
        chart.note(tokens, f"matches the {entry}, but is only a part of a longer name.")
        return None
    return named.tokens if named.kind in chart.ontology.kinds(entry.meaning) else tokens


def _joins(parse: Parse, token: int) -> bool:
    """Whether it makes a compound with the next word. The parser takes some nouns for adjectives: "[burn] hazard"."""
    word = parse.lowers[token]
    is_noun = parse.deps[token] == "amod" and word in known_words("noun") and word not in known_words("adj")
    return is_noun or parse.deps[token] == "compound" or word == "-"


def _from_names(chart: Chart, terms: Sequence[Proposal]) -> Iterator[Proposal]:
    """A name is what a description beside it says: "Norvane, a carmaker". Failing that, what its form says."""
    parse = chart.parse
    described = {parse.head_of(term.tokens): term for term in terms}
    for name in chart.names:
        head = parse.head_of(name.tokens)
        titles = [c for c in parse.children[head] if c == name.tokens[0] - 1 and parse.pos[c] == "NOUN"]
        told = [described[head]] if head in described and described[head].tokens[0] <= name.tokens[0] else []
        for term in filter(None, map(described.get, [*titles, *appositives(parse, head)])):
            kinds, words = chart.ontology.kinds(term.type or ""), chart.analysis.span(term.tokens).text
            is_unlike = "named" in kinds and name.kind and name.kind not in kinds and name.confidence >= _SURE_OF_KIND
            if "".join(parse.words[slice(*term.tokens)]).islower() and not is_unlike:
                origin = f'described as "{words}", by the {term.origin}'
                told.append(Proposal(name.tokens, term.type, term.confidence * HEARSAY, origin))
                yield told[-1]
        for kind in filter(None, (name.kind, name.finer)):
            classes = chart.ontology.tops(kind)
            if len(classes) == 1 and all(chart.ontology.on_one_line(term.type or "", classes[0]) for term in told):
                yield Proposal(name.tokens, classes[0], name.confidence, f"{kind} name")


def _name_variants(chart: Chart, proposals: Sequence[Proposal]) -> Iterator[Proposal]:
    """What is known of "Norvane Labs Inc." in one sentence holds for "Norvane" in the next."""
    words = {name.tokens: name_words(chart.parse.words[slice(*name.tokens)]) for name in chart.names}
    best: dict[tuple[tuple[str, ...], str | None], Proposal] = {}
    for proposal in sorted((p for p in proposals if p.tokens in words), key=lambda p: p.confidence):
        best[words[proposal.tokens], proposal.type] = proposal
    by_word: dict[str, list[Proposal]] = {}
    for (full, _), proposal in best.items():
        for word in dict.fromkeys(full[:1] + full[-1:]):
            by_word.setdefault(word, []).append(proposal)
    parse = chart.parse
    heads = ((parse.head_of(name.tokens), words[name.tokens]) for name in chart.names)
    speakers = {own for head, own in heads if parse.deps[head] == "nsubj" and parse.lemmas[parse.heads[head]] in SAYING}
    for name in chart.names:
        short = words[name.tokens]
        for source in dict.fromkeys(p for word in short[:1] + short[-1:] for p in by_word.get(word, ())):
            is_surely_place = name.kind == "place" and name.confidence >= 0.7 and short != words[source.tokens]
            kinds = chart.ontology.kinds(source.type or "")
            is_person, is_speaker = "person" in kinds, short in speakers and "organisation" in kinds
            if (
                source.tokens != name.tokens
                and (is_speaker or not is_surely_place)
                and shortens(short, words[source.tokens], is_person=is_person)
            ):
                origin = f'another form of "{chart.analysis.span(source.tokens).text}": {source.origin}'
                # A full name says more of its kind than a part of it does.
                own = name.confidence + 0.01 * source.confidence if short != words[source.tokens] else 0
                confidence = max(source.confidence * HEARSAY, own)
                yield replace(source, tokens=name.tokens, confidence=confidence, origin=origin)

"""What a sentence says of people, organisations and places: by apposition, possessives, compounds and clauses."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from obie.extraction.chart import Chart
from obie.extraction.general.descriptions import descriptions, owners_of, title_of
from obie.extraction.general.roles import HIRING, KIN, PARTS, POSITIONS, SETTLEMENTS, WORKING
from obie.language.abbreviations import definitions
from obie.language.clauses import OBJECT, SUBJECT, Clause, dependents
from obie.language.parse import Tokens
from obie.language.phrases import phrase_of

PERSON, ORGANISATION, PLACE = "person", "organisation", "place"
_AGE = re.compile(r"(?:, |\( )(?:aged? )?(\d{1,2}|1[01]\d) [,.)]|,? aged? (\d+)|(?:,|is|was) (\d+) years old")
_AGE_BEFORE = re.compile(r"(\d{1,3}) - years? - old$")
_ALIAS = re.compile(
    r"[,(]? ?(?:(?:also|better|formerly|commonly) )?(?:known as|nicknamed|alias|aka|a\.k\.a\.|née)(?: the)?"
)
_BETWEEN = 12  # tokens from a name to its date of birth


@dataclass(frozen=True, slots=True)
class Statement:
    relation: str  # as the core ontology names it
    subject: int  # a head
    object: int | Tokens  # a head, or a run of words
    word: int  # that states it
    wording: str


def statements(chart: Chart) -> Iterator[Statement]:
    for name in chart.names:
        head = chart.parse.head_of(name.tokens)
        yield from _beside_name(chart, head, name.tokens)
    yield from _described(chart)
    for clause in chart.analysis.clauses.values():
        yield from _in_clause(chart, clause) if clause.voice else ()
    for quotation in chart.analysis.quotations:
        first, stop = quotation.tokens
        is_speech = any(pos in ("VERB", "AUX", "INTJ") for pos in chart.parse.pos[first:stop])  # and no mere name
        if is_speech and quotation.speaker is not None and chart.kind_at(quotation.speaker) in (PERSON, ORGANISATION):
            yield Statement("said", quotation.speaker, quotation.tokens, quotation.speaker, "a quotation")
    for short, long in definitions(chart.parse):
        if (full := chart.name_at(long[1] - 1)) and full.tokens[1] == long[1]:
            yield Statement("alias", chart.parse.head_of(full.tokens), short, short[0], "an abbreviation")


def telling_values(chart: Chart) -> Iterator[tuple[int, str, str]]:
    """Ages and years of birth, which tell two people of one name apart."""
    for name in (name for name in chart.names if name.kind == PERSON):
        head = chart.parse.head_of(name.tokens)
        for said in _life(chart, head, name.tokens):
            if isinstance(said.object, tuple):
                number = max(re.findall(r"\d+", chart.parse.term(said.object)), key=len, default="")
                yield head, said.relation, number


def _beside_name(chart: Chart, head: int, tokens: Tokens) -> Iterator[Statement]:
    parse, kind, (first, stop) = chart.parse, chart.kind_at(head), tokens
    if kind == PERSON:
        yield from _life(chart, head, tokens)
    for word, other in ((t, _name_from(chart, t + 1)) for t in (stop,) if t < len(parse)):
        between, other_kind = parse.lowers[word], None if other is None else chart.kind_at(other)
        if other is None or other_kind not in (ORGANISATION, PLACE):
            continue
        if between == "of" and kind == PERSON and other_kind == ORGANISATION:
            yield Statement("affiliatedWith", head, other, word, '"of"')
        elif other_kind == PLACE and kind == PLACE and between == "," and _closes_address(chart, head, other):
            yield Statement("locatedIn", head, other, word, "an address")
        elif other_kind == PLACE and between in ("in", "of") and parse.heads[word] == head:
            if kind == ORGANISATION or (kind == PLACE and between == "in"):
                yield Statement("locatedIn", head, other, word, f'"{between}"')
            elif kind == PERSON and between == "of" and parse.words[first - 1] != "King":
                yield Statement("livesIn", head, other, word, '"of"')
    for owner in dependents(parse, head, "poss"):
        pair = kind, chart.kind_at(owner) if chart.name_at(owner) else None
        if pair in ((PERSON, ORGANISATION), (ORGANISATION, PLACE), (PLACE, PLACE)) and parse.tags[first - 1] == "POS":
            yield Statement("affiliatedWith" if kind == PERSON else "locatedIn", head, owner, owner, "a possessive")
    for based in (t for t in range(max(first - 4, 2), first) if parse.lowers[t - 1 : t + 1] == ["-", "based"]):
        if kind == ORGANISATION and chart.kind_at(based - 2) == PLACE:
            yield Statement("locatedIn", head, based - 2, based, '"-based"')
    if match := _ALIAS.match(parse.term((stop, stop + 6))):
        start = stop + len(match[0].split())
        alias = chart.name_at(start + (parse.words[start : start + 1] == ['"']))
        if alias:
            yield Statement("alias", head, alias.tokens, stop, f'"{match[0].strip(",( ")}"')


def _life(chart: Chart, head: int, tokens: Tokens) -> Iterator[Statement]:
    parse, (first, stop) = chart.parse, tokens
    after, start = parse.term((stop, stop + 5)), max(phrase_of(parse, head)[0] - 5, 0)
    if match := _AGE.match(after):
        age = stop + after[: match.start(match.lastindex or 0)].count(" ")
        yield Statement("age", head, (age, age + 1), age, "an age")
    for old in (t for t in range(start + 4, first) if _AGE_BEFORE.match(parse.term((t - 4, t + 1)))):
        if all(parse.pos[t] in ("NOUN", "ADJ", "PROPN") for t in range(old + 1, first)):
            yield Statement("age", head, (old - 4, old - 3), old, "an age")
    reach = range(stop, min(stop + _BETWEEN, parse.sentences[parse.sentence_of(head)][1]))
    born = next((t for t in reach if parse.lowers[t] == "born"), None)
    if born is not None and not any(map(chart.name_at, range(stop, born))):
        dates = (chart.general.values.get(t) for t in range(born + 1, born + 3))
        yield from (Statement("birthDate", head, d.tokens, born, '"born"') for d in dates if d and d.kind == "time")


def _described(chart: Chart) -> Iterator[Statement]:
    parse = chart.parse
    for noun, holder, word in descriptions(chart):
        kind, lemma = chart.kind_at(holder), parse.lemmas[noun].rstrip(".")
        phrase, wording = chart.general.phrases.get(noun), f'"{parse.words[noun]}"'
        owners = owners_of(chart, noun)
        # "They asked the chair, Ann Lee, to go": what is said of the phrase is not said of the apposition within it.
        word = holder if word == noun and parse.heads[holder] == noun else word
        if kind == PERSON and lemma in KIN:
            for owner in (owner for owner in owners if chart.kind_at(owner) == PERSON):
                ends = (holder, owner) if KIN[lemma] == "child" else (owner, holder)
                yield Statement("parent" if KIN[lemma] == "child" else KIN[lemma], *ends, word, wording)
        elif kind == PERSON and lemma in POSITIONS:
            yield Statement("position", holder, title_of(chart, noun), word, wording)
            employers = [owner for owner in owners if chart.kind_at(owner) == ORGANISATION]
            yield from (Statement("affiliatedWith", holder, owner, word, wording) for owner in employers[:1])
        elif kind and not chart.name_at(noun) and parse.pos[noun] == "NOUN" and (not phrase or phrase.sort == kind):
            whole = phrase.tokens if phrase and not phrase.tokens[0] <= holder < phrase.tokens[1] else None
            yield Statement("descriptor", holder, whole or phrase_of(parse, noun), word, "a description")
        for owner in owners:
            pair = kind, chart.kind_at(owner)
            if pair == (ORGANISATION, ORGANISATION) and (
                lemma in PARTS or "parent" in parse.lowers[noun - 1 : noun + 1]
            ):
                ends = (holder, owner) if lemma in PARTS else (owner, holder)
                yield Statement("parentOrganization", *ends, word, wording)
            elif pair == (PLACE, PLACE) and lemma in SETTLEMENTS:
                yield Statement("locatedIn", holder, owner, word, wording)
            elif pair == (PERSON, PLACE) and lemma in ("native", "resident"):
                yield Statement("birthPlace" if lemma == "native" else "livesIn", holder, owner, word, wording)
    for head, phrase in chart.general.phrases.items():  # "the troubled carmaker"
        referent, kind = chart.referents.get(head), chart.kind_at(head)
        is_telling = (
            phrase.form == "definite" and bool(dependents(parse, head, "amod", "compound")) and not phrase.is_plural
        )
        is_telling = is_telling and not any(map(chart.name_at, range(phrase.tokens[0], head + 1)))
        if referent and kind == phrase.sort and is_telling and referent.confidence > 0.7:
            yield Statement(
                "descriptor", chart.parse.head_of(referent.tokens), (phrase.tokens[0], head + 1), head, "a description"
            )


def _in_clause(chart: Chart, clause: Clause) -> Iterator[Statement]:
    def linked(kind: str, *relations: str) -> list[int]:
        heads = (link.token for link in clause.links if link.relation in relations and not link.loose)
        return [head for head in heads if chart.kind_at(head) == kind]

    def stated(relation: str, subjects: list[int], objects: list[int]) -> Iterator[Statement]:
        wording = f'"{chart.parse.words[clause.predicate]}"'
        return (Statement(relation, *ends, clause.predicate, wording) for ends in product(subjects, objects))

    verb, is_passive = clause.lemma, clause.voice == "passive"
    if verb in WORKING:
        yield from stated("affiliatedWith", linked(PERSON, SUBJECT), linked(ORGANISATION, *WORKING[verb]))
    elif verb == "affiliate":
        yield from stated("affiliatedWith", linked(PERSON, SUBJECT, OBJECT), linked(ORGANISATION, "with"))
    elif verb in HIRING:
        yield from stated("affiliatedWith", linked(PERSON, OBJECT), linked(ORGANISATION, SUBJECT))
    elif verb in ("base", "headquarter", "locate", "situate") and is_passive:
        yield from stated("locatedIn", linked(ORGANISATION, OBJECT) + linked(PLACE, OBJECT), linked(PLACE, "in"))
    elif verb in ("live", "reside"):
        yield from stated("livesIn", linked(PERSON, SUBJECT), linked(PLACE, "in"))
    elif verb == "own":
        yield from stated("parentOrganization", linked(ORGANISATION, OBJECT), linked(ORGANISATION, SUBJECT))
    elif verb in ("marry", "wed"):
        subjects, objects = linked(PERSON, SUBJECT), linked(PERSON, OBJECT)
        yield from stated("spouse", *((objects, linked(PERSON, "to")) if is_passive else (subjects, objects)))
    elif chart.parse.lowers[clause.predicate] == "born":
        yield from stated("birthPlace", linked(PERSON, OBJECT), linked(PLACE, "in", "at"))
        dates = (chart.general.values.get(link.token) for link in clause.links if link.relation in ("in", "on"))
        for person, date in product(linked(PERSON, OBJECT), (d for d in dates if d and d.kind == "time")):
            yield Statement("birthDate", person, date.tokens, clause.predicate, '"born"')


def _name_from(chart: Chart, token: int) -> int | None:
    """The head of the name that starts at the token, or after "the" there."""
    name = chart.name_at(token + (chart.parse.lowers[token : token + 1] == ["the"]))
    if not name or chart.parse.tags[name.tokens[1] : name.tokens[1] + 1] == ["POS"]:
        return None
    head = chart.parse.head_of(name.tokens)
    return None if chart.parse.deps[head] == "compound" else head


def _closes_address(chart: Chart, place: int, region: int) -> bool:
    """ "Paris, Texas," is one place. "Paris, Rome and Oslo" are three, and "In Paris, Texas won" has two."""
    parse, name = chart.parse, chart.name_at(region)
    assert name
    stop = name.tokens[1]
    is_listed = "conj" in (parse.deps[place], parse.deps[region]) or any(
        parse.lowers[t] in ("and", "or") and chart.kind_at(t + 1) == PLACE
        for t in range(stop, min(stop + 4, len(parse) - 1))
    )
    inner, outer = (chart.ontology.kinds(getattr(chart.mention_at(head), "type", "")) for head in (place, region))
    return (
        ("facility" not in outer or "facility" in inner)
        and not is_listed
        and parse.deps[region] not in ("nsubj", "nsubjpass")
        and parse.lowers[name.tokens[0] - 1] != "the"
    )

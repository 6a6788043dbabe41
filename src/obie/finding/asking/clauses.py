"""Reads answers off the sentences themselves, where no stored fact gives one."""

from __future__ import annotations

from collections.abc import Iterator

from obie.annotations import Span
from obie.finding.asking.candidates import Candidate
from obie.finding.asking.passages import Passage
from obie.finding.asking.questions import HOW_MANY, WHEN, WHERE, Question, Term
from obie.finding.asking.sorts import Phrase, Sorts
from obie.finding.values import PASSAGES, Quotation
from obie.language.clauses import IDENTITY, MODIFIER, OBJECT, POSSESSOR, SUBJECT, Link, dependents
from obie.language.parse import Parse
from obie.language.phrases import appositives, conjuncts, equivalents, phrase_of
from obie.language.realis import stance_of

_UNSTATED = 0.4  # The sentence has no word for what the question says happened.
_STEP = 0.88  # for each step through the tree from the predicate to a phrase that has no place in its clause
_STANCES = {"negated": 0.35, "hypothetical": 0.6, "generic": 0.7}
_OPPOSITE = {SUBJECT: OBJECT, OBJECT: SUBJECT}


def read_sentence(passage: Passage, sentence: int, question: Question, sorts: Sorts) -> Iterator[Candidate]:
    tokens = range(*passage.parse.sentences[sentence])
    base = passage.coverage([sentence]) * passage.timeliness(sentence)
    anchors = _anchors(passage, tokens, question)
    phrases = sorts.phrases(sentence)
    if question.kind == WHEN and not phrases:
        yield from _undated(passage, sentence, base * max(anchors.values(), default=0), sorts)
    for phrase in (phrase for phrase in phrases if phrase.head not in passage.rejected):
        fits = [fit * _linkage(passage, anchor, phrase, question) for anchor, fit in anchors.items()]
        span, document = passage.analysis.span(phrase.tokens), passage.analysis.document
        quotation = Quotation(document.id, passage.day or None, passage.analysis.sentence(tokens[0]), (span,))
        text = phrase.text or " ".join(span.text.split())
        fit = base * phrase.fit * max(fits, default=0)
        yield Candidate(text, PASSAGES, fit, quotation, passage.source, phrase.profile, phrase.value)


def _undated(passage: Passage, sentence: int, fit: float, sorts: Sorts) -> Iterator[Candidate]:
    """A sentence with no date goes on from the one before. Failing that, the document's date is a bound."""
    analysis, parse = passage.analysis, passage.parse
    first, last = (analysis.sentence(parse.sentences[n][0]) for n in (max(sentence - 1, 0), sentence))
    both = Span(first.start, last.end, analysis.text[first.start : last.end])
    for phrase in sorts.phrases(sentence - 1) if sentence else ():
        quotation = Quotation(analysis.document.id, passage.day or None, both, (analysis.span(phrase.tokens),))
        yield Candidate(
            str(phrase.text), PASSAGES, 0.62 * fit * phrase.fit, quotation, passage.source, None, phrase.value
        )
    if passage.day:
        quotation = Quotation(analysis.document.id, passage.day, last, ())
        yield Candidate(f"{passage.day} or earlier", PASSAGES, 0.5 * fit, quotation, passage.source, None, passage.day)


def _anchors(passage: Passage, tokens: range, question: Question) -> dict[int, float]:
    """The words that an answer should hang on, each with how surely it tells of what the question does."""
    if any(t in passage.rejected for t in tokens if question.predicate and t in passage.matches[question.predicate]):
        return {}
    if question.predicate:
        own = {t: strength for t, strength in passage.matches[question.predicate].items() if t in tokens}
        anchors = {
            t: s * _agreement(passage, t, question) * _stance(passage.parse, t, question) for t, s in own.items()
        }
        terms, fit = question.terms, _UNSTATED * (1 if passage.matches[question.predicate] else 0.7)
    else:
        anchors, terms, fit = {}, question.given.get(IDENTITY) or question.terms, 1 if question.given else 0.8
    return {t: fit for term in terms for t in passage.matches[term] if t in tokens} | anchors


def _stance(parse: Parse, token: int, question: Question) -> float:
    realis = stance_of(parse, token).realis
    return (1 if realis == "negated" else 0.3) if question.is_negated else _STANCES.get(realis, 1)


def _agreement(passage: Passage, predicate: int, question: Question) -> float:
    """Whether the clause has the subject or object that the question gives it."""
    parse, clause, fit = passage.parse, passage.clause(predicate), 1.0
    links, sentence = clause.links if clause else (), parse.sentence_of(predicate)
    for relation, terms in question.given.items():
        places = {t for term in terms for t in passage.matches.get(term, ()) if t != predicate}
        holding = {link.relation for link in links if not link.loose and places & _extent(parse, link.token)}
        rivals = [link.token for link in links if link.relation == relation]
        if relation in holding:
            continue
        if holding:
            fit *= 0.55 if holding == {_OPPOSITE[relation]} and question.wanted == _OPPOSITE[relation] else 0.9
        elif _is_name(terms) and any(parse.name_labels[t] == "PERSON" for t in rivals):
            fit *= 0.35
        elif any(parse.sentence_of(t) == sentence for t in places):
            fit *= 0.65 if rivals else 0.8
        else:
            fit *= 0.7 if any(parse.tags[t] == "PRP" for t in rivals) else 0.55
    return fit


def _is_name(terms: list[Term]) -> bool:
    return terms[-1].name is not None


def _extent(parse: Parse, head: int) -> set[int]:
    heads = [h for own in equivalents(parse, head) for h in (own, *appositives(parse, own))]
    heads += [owner for own in heads for owner in dependents(parse, own, "poss")]
    return {t for own in heads for t in range(*phrase_of(parse, own))}


def _linkage(passage: Passage, anchor: int, phrase: Phrase, question: Question) -> float:
    """How surely the phrase has the place at the anchor that the question asks about."""
    parse, wanted = passage.parse, question.wanted
    if anchor in range(*phrase.tokens):
        # "Editor Ann Lee" names the editor, and "the bombed bridge" what was bombed.
        return 0.95 if wanted == IDENTITY or question.kind == HOW_MANY else 0.5
    clause = passage.clause(anchor)
    links = [link for link in (clause.links if clause else ()) if _leads_to(parse, link, phrase.head)]
    steps = _distance(parse, anchor, phrase.head)
    if wanted == IDENTITY:
        return 1 if _is_said_of(passage, anchor, phrase.head) else 0.55 * _STEP**steps
    if question.kind in (WHEN, WHERE) or not wanted:
        return _STEP ** max(steps - 2, 0) * (1 if _is_below(parse, phrase.head, anchor) or links else 0.9)
    relations = {link.relation for link in links if not link.loose}
    is_exact = passage.matches[question.predicate].get(anchor) == 1 if question.predicate else False
    if wanted in relations:
        return 1
    if _OPPOSITE.get(wanted) in relations:
        return 0.25 if is_exact and question.kind != HOW_MANY else 0.8  # Whom it killed, died.
    if relations & {POSSESSOR, MODIFIER} or (wanted == OBJECT and relations & {"on", "against", "at"}):
        return 0.8
    within = {link.relation for link in (clause.links if clause else ()) if phrase.head in _extent(parse, link.token)}
    if wanted in within or _OPPOSITE.get(wanted) in within:  # "[Acme]'s offices", "[Acme] chief Ann Lee"
        return 0.75 if wanted in within else 0.3
    is_filled = clause and any(
        link.relation == wanted and parse.pos[link.token] != "PRON" and not link.loose for link in clause.links
    )
    return (0.5 if is_filled else 0.75) * _STEP ** max(steps - 1, 0)


def _leads_to(parse: Parse, link: Link, head: int) -> bool:
    heads = (other for own in equivalents(parse, link.token) for other in (own, *appositives(parse, own)))
    return any(head in (own, *conjuncts(parse, own)) for own in heads)


def _is_said_of(passage: Passage, one: int, other: int) -> bool:
    """By apposition, by a copula, or as a title."""
    parse = passage.parse
    for first, second in ((one, other), (other, one)):
        while (
            parse.deps[second] in ("compound", "nmod")
            and parse.heads[second] != first
            and second != parse.heads[second]
        ):
            second = parse.heads[second]
        clause = passage.clause(first)
        if clause and any(link.relation == IDENTITY and link.token == second for link in clause.links):
            return True
        is_title = parse.heads[first] == second and parse.deps[first] in ("compound", "nmod")
        if is_title or second in appositives(parse, first):
            return True
    return False


def _above(parse: Parse, token: int) -> list[int]:
    chain = [token]
    while parse.heads[chain[-1]] not in chain:
        chain.append(parse.heads[chain[-1]])
    return chain


def _is_below(parse: Parse, token: int, anchor: int) -> bool:
    return anchor in _above(parse, token)


def _distance(parse: Parse, one: int, other: int) -> int:
    ours, theirs = _above(parse, one), _above(parse, other)
    return len(set(ours) ^ set(theirs))

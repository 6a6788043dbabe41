"""Weighs the possible answers to a question, and says what the best rests on or why there is none."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from heapq import nlargest

from obie.collection.facts import Facts
from obie.extraction.variants import acronym_of, name_words
from obie.faults import ObieError
from obie.finding.asking.candidates import Candidate
from obie.finding.asking.clauses import read_sentence
from obie.finding.asking.counting import count_incidents
from obie.finding.asking.passages import Passage, Search
from obie.finding.asking.questions import Question, read_question
from obie.finding.asking.roles import Roles
from obie.finding.asking.sorts import Sorts, classes_called
from obie.finding.values import EVENTS, FACTS, PASSAGES, Answer, Quotation, Reply
from obie.store.analyses import Analyses

MOST_WORDS = 60
_LEAST_FIT = 0.35
_RUNNER_UP = 0.6  # of the best answer's score
_SENTENCES, _PASSAGES, _EVIDENCE = 30, 10, 5
_TRUST = {FACTS: 1.15, EVENTS: 1.1, PASSAGES: 1}
_CORROBORATION = (1, 0.12, 0.07, 0.04, 0.02, 0.01, 0.005)  # what the best evidence of each further source adds
_REMARKS = {
    FACTS: "From the facts.",
    EVENTS: "No fact of the ontology gives this. It is from a general event.",
    PASSAGES: "No stored fact gives this. It was read from a passage.",
}


def answer(text: str, facts: Facts, analyses: Analyses, limit: int) -> Reply:
    if len(text.split()) > MOST_WORDS or len(text) > 20 * MOST_WORDS:
        raise ObieError(f"A question can have up to {MOST_WORDS} words.")
    if not any(map(str.isalnum, text)):
        raise ObieError("The question holds no word.")
    question = read_question(text)
    if not question.terms:
        return Reply(text, question.kind, (), "I do not know: the question does not say what it is about.")
    if counted := count_incidents(question, facts):
        return Reply(text, question.kind, (counted[0],), counted[1])
    search = Search(question, facts, analyses)
    if unknown := search.unheard_of():
        return Reply(text, question.kind, (), f"I do not know: no document speaks of {' or '.join(unknown)}.")
    scored = ((p.coverage([n]) * p.timeliness(n), p, n) for p in search.passages() for n in sorted(p.sentences()))
    best = nlargest(_SENTENCES, scored, key=lambda item: item[0])
    sentences = [(passage, sentence) for fit, passage, sentence in best if fit >= _RUNNER_UP * best[0][0]]
    answers = _ranked(_candidates(question, sentences, facts))[:limit] if question.kind else []
    if answers:
        return Reply(text, question.kind, tuple(answers), _REMARKS[answers[0].basis])
    why = "nothing found answers it" if question.kind else "I answer only who, what, when, where and how many"
    return Reply(text, question.kind, (), f"I do not know: {why}.", tuple(_quoted(*own) for own in sentences[:3]))


def _candidates(question: Question, sentences: list[tuple[Passage, int]], facts: Facts) -> Iterator[Candidate]:
    classes = classes_called(question.focus, facts.ontology)
    roles = Roles(question, facts.ontology, classes)
    for passage in list(dict.fromkeys(passage for passage, _ in sentences))[:_PASSAGES]:
        yield from roles.candidates(passage)
        sorts = Sorts(passage, question, facts.ontology, classes)
        for sentence in (sentence for own, sentence in sentences if own is passage and not question.wants_event):
            yield from read_sentence(passage, sentence, question, sorts)


def _ranked(candidates: Iterable[Candidate]) -> list[Answer]:
    groups: list[list[Candidate]] = []
    for candidate in sorted((c for c in candidates if c.fit > _LEAST_FIT / 2), key=_trusted, reverse=True):
        group = next((group for group in groups if _are_one(group[0], candidate)), None)
        groups.append([candidate]) if group is None else group.append(candidate)
    scored = [(_score(group), group) for group in groups if group[0].fit >= _LEAST_FIT]
    scored.sort(key=lambda pair: -pair[0])
    return [_answer(group) for score, group in scored if score >= _RUNNER_UP * scored[0][0]]


def _trusted(candidate: Candidate) -> float:
    return candidate.fit * _TRUST[candidate.basis]


def _are_one(one: Candidate, other: Candidate) -> bool:
    if one.value or other.value:
        return one.text == other.text or one.value == other.value
    short, long = sorted((name_words([one.text]), name_words([other.text])), key=len)
    is_part = bool(short) and (long[-len(short) :] == short or (len(short) > 1 and set(short) <= set(long)))
    return is_part or bool(one.profile and one.profile == other.profile) or short == acronym_of(long)


def _score(group: list[Candidate]) -> float:
    """A fact and a passage that agree count for more than either, and so do two sources."""
    bests = {(c.source, c.basis == PASSAGES): _trusted(c) for c in reversed(group)}
    return sum(w * fit for w, fit in zip(_CORROBORATION, sorted(bests.values(), reverse=True), strict=False))


def _answer(group: list[Candidate]) -> Answer:
    good = [candidate for candidate in group if candidate.fit >= max(_LEAST_FIT, 0.7 * group[0].fit)]
    good.sort(key=lambda candidate: -_TRUST[candidate.basis])
    quotations = {(c.quotation.document, c.quotation.sentence): None for c in good}
    evidence = [
        next(c.quotation for c in good if (c.quotation.document, c.quotation.sentence) == k) for k in quotations
    ]
    best, fit, sources = good[0], round(max(c.fit for c in good), 2), len({c.source for c in good})
    return Answer(best.text, best.basis, fit, tuple(evidence[:_EVIDENCE]), sources, best.profile, best.value)


def _quoted(passage: Passage, sentence: int) -> Quotation:
    tokens, analysis = range(*passage.parse.sentences[sentence]), passage.analysis
    marks = {analysis.span((t, t + 1)) for own in passage.matches.values() for t in own if t in tokens}
    return Quotation(analysis.document.id, passage.day or None, analysis.sentence(tokens[0]), tuple(sorted(marks)))

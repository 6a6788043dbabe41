"""AutoSlog: the place that a labelled phrase has in its clause becomes a rule, kept if its record is good."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator

from obie.domain.clause_patterns import parse_syntactic
from obie.domain.learned import FILLER, MENTION, ROLE, InducedRule
from obie.faults import ObieError
from obie.language.clauses import MODIFIER, OBJECT, POSSESSOR, SUBJECT
from obie.learning.lessons import Course, Lesson
from obie.learning.templates import filler_places, incident_places
from obie.ontology import Ontology

_LOWEST_PRECISION = 0.25
_FEW_LESSONS = 20  # With fewer, a pattern that is right once is worth showing.
_FORMS = {
    SUBJECT: "{slot} {word}",
    OBJECT: "{word} {slot}",
    POSSESSOR: "{slot}'s {word}",
    MODIFIER: "the {slot} {word}",
}


def induce_rules(course: Course, ontology: Ontology) -> tuple[InducedRule, ...]:
    """The best first, by precision times the logarithm of the number of right matches."""
    rules = [rule for task in (FILLER, ROLE, MENTION) for rule in _rules(course, task, ontology)]
    return tuple(sorted(rules, key=lambda r: (-r.right / r.matched * math.log2(1 + r.right), r.task, r.place, r.label)))


def _rules(course: Course, task: str, ontology: Ontology) -> Iterator[InducedRule]:
    matched: Counter[str] = Counter()
    right: dict[tuple[str, str], Counter[str | None]] = defaultdict(Counter)  # by place and label, then by event
    sources: dict[tuple[str, str], set[str]] = defaultdict(set)  # One long list in one document proves little.
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    layers = {FILLER: ("templates", "role_fillers"), ROLE: ("events",), MENTION: ("mentions",)}[task]
    for lesson in (lesson for lesson in course.lessons if any(map(lesson.labels.is_complete, layers))):
        labelled, analysis = defaultdict(set), lesson.features.analysis
        for head, trigger, label, event in _labelled(lesson, task):
            labelled[head].add((trigger, label, event))
        for head, governors in analysis.governors.items():
            for clause, link in (governor for governor in governors if not governor[1].loose and lesson.seen[head]):
                place = f"{clause.lemma}/{link.relation}"
                matched[place] += 1
                hits = {
                    label: event
                    for trigger, label, event in sorted(labelled.get(head, ()), key=str)
                    if not trigger or clause.predicate in trigger
                }
                for label, event in hits.items():
                    right[place, label][event] += 1
                    sources[place, label].add(lesson.labels.id)
                    spellings[place][analysis.spelling(clause)] += 1
    fewest = 1 if len(course.lessons) < _FEW_LESSONS else 3
    for (place, label), events in right.items():
        if len(sources[place, label]) >= fewest and events.total() >= _LOWEST_PRECISION * matched[place]:
            event = events.most_common(1)[0][0]
            if task != MENTION and not event:
                event = ontology.events_of(label)[0]
            if pattern := pattern_text(place, spellings[place].most_common(1)[0][0], "x" if task == MENTION else label):
                yield InducedRule(task, place, label, event, pattern, events.total(), matched[place])


def _labelled(lesson: Lesson, task: str) -> Iterator[tuple[int, range | None, str, str | None]]:
    """Each labelled phrase's head, with its trigger's tokens, its class or role, and its event."""
    head_of = lesson.parse.head_of
    if task == MENTION:
        yield from ((head_of(tokens), None, type_, None) for tokens, type_ in lesson.spans(MENTION))
    elif task == ROLE:
        yield from (
            (head_of(tokens), range(*trigger), role, event.type)
            for event, trigger, role, (tokens, _) in lesson.arguments
        )
    else:
        types = incident_places(lesson)
        for tokens, roles in filler_places(lesson).items():
            yield from ((head_of(tokens), None, role, min(types.get(tokens, ()), default=None)) for role in roles)


def pattern_text(place: str, word: str, slot: str) -> str | None:
    """The text of the rule, if that text reads back as the same place."""
    lemma, _, relation = place.rpartition("/")
    text = _FORMS.get(relation, "{word} {relation} {slot}").format(slot=f"<{slot}>", word=word, relation=relation)
    for written in (text.replace(word, word.replace("_", " "), 1), text):
        try:
            pattern = parse_syntactic(written)
        except ObieError:
            continue
        for reading in filter(None, (pattern, pattern.other)):
            if (
                lemma in reading.lemmas
                and [s.relations for s in reading.phrases] == [(relation,)]
                and not reading.words
            ):
                return written
    return None

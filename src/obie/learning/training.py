"""From labelled documents to all that a domain learns. The same labels in any order give the same result."""

from __future__ import annotations

from collections.abc import Container, Iterable
from dataclasses import replace

from obie.documents.labels import Labels
from obie.domain.learned import MENTION, PARTICIPANT, REALIS, RELATION, ROLE, TIME, TRIGGER, Learned
from obie.learning.aliases import learn_aliases
from obie.learning.induction import induce_rules
from obie.learning.lessons import Analyse, prepare_course
from obie.learning.links import learn_companions, learn_realis, learn_relations, learn_roles
from obie.learning.shortcuts import learn_triage
from obie.learning.spans import is_nested, labelled_edges, labelled_terms, learn_spans
from obie.learning.templates import learn_templates, telling_roles
from obie.ontology import Ontology
from obie.progress import Progress, silent, tracked


def learn(
    documents: Iterable[Labels],
    ontology: Ontology,
    analyse: Analyse,
    *,
    memorised: Container[str] = (),
    progress: Progress = silent,
) -> Learned:
    documents = sorted(documents, key=lambda labels: labels.id)
    course = prepare_course(documents, analyse, progress, memorised)
    if not course:
        return Learned()
    learned = Learned(aliases=learn_aliases(documents), telling_roles=telling_roles(documents))
    taggers, committees = {}, {}
    fillers = [(lesson, lesson.spans(MENTION)) for lesson in course.lessons]
    steps = iter(tracked(range(8), "Learning", progress))
    for kind, _ in zip((MENTION, PARTICIPANT, TRIGGER, TIME), steps, strict=False):
        # A role's fillers are the mentions, where all of those are labelled.
        if (kind != PARTICIPANT or MENTION not in taggers) and (fitted := learn_spans(course, kind)):
            taggers[kind], committees[kind], found = fitted
            fillers = found if kind == PARTICIPANT else fillers
    next(steps)
    events = {ROLE: learn_roles(course, ontology, fillers), REALIS: learn_realis(course)}
    committees.update({task: committee for task, committee in events.items() if committee})
    next(steps)
    if relations := learn_relations(course, ontology):
        committees[RELATION], reach = relations
        learned = replace(learned, relation_reach=reach, companions=learn_companions(course))
    next(steps)
    of_templates, second_look = learn_templates(course, learned.aliases_by_name)
    committees.update(of_templates)
    next(steps)
    rules = induce_rules(course, ontology)
    next(steps, None)
    return replace(
        learned,
        scaler=course.scaler if committees else None,
        taggers=taggers,
        committees=committees,
        rules=rules,
        second_look=second_look,
        triage=learn_triage(course, documents, committees.keys(), progress) if committees else None,
        terms=() if MENTION in taggers else labelled_terms(course),
        edges={kind: labelled_edges(course, kind) for kind in taggers},
        nested=tuple(kind for kind in taggers if is_nested(course, kind)),
    )

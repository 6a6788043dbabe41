"""Answers "How many bombings were there in Lima in 2024?", which is in no sentence, by counting incidents."""

from __future__ import annotations

from obie.collection.facts import Facts
from obie.collection.incidents import list_incidents
from obie.collection.values import Filter
from obie.finding.asking.questions import HOW_MANY, Question
from obie.finding.asking.words import words_of
from obie.finding.values import FACTS, Answer, Quotation
from obie.language.dictionary import base_forms
from obie.ontology import Ontology

_EVIDENCE = 5


def count_incidents(question: Question, facts: Facts) -> tuple[Answer, str] | None:
    """With a remark on just what was counted."""
    focus, predicate = question.focus, question.predicate
    if question.kind != HOW_MANY or not focus or (predicate and predicate.senses.isdisjoint(("report", "record"))):
        return None
    if not (type_ := _event_called(focus.word, facts.ontology)):
        return None
    entity, place, names = _parties(question.names, type_, facts)
    others = [term.word for term in question.terms if term.name is None and term not in (focus, predicate)]
    where = Filter(type=type_, entity=entity, place=place, since=question.date, until=question.date, realis="actual")
    words = [f'"{" ".join(words_of(text))}"' for text in (*names, *others)]
    if not (page := list_incidents(" ".join(words), where, facts, 0, _EVIDENCE)).total:
        return None
    reports = (incident.reports[0] for incident in page)
    evidence = tuple(Quotation(f.document, f.document_date, f.sentence, (f.span,), f.id) for f in reports)
    limits = [entity and f"with {entity} in a role", place and f"in {place}", question.date and f"of {question.date}"]
    limits.append(f"from documents that have {' and '.join(words)}" * bool(words))
    remark = ", ".join(
        [f"From the facts: the incidents of the class {type_}, each counted once", *filter(None, limits)]
    )
    sources = len({incident.reports[0].source for incident in page})
    return Answer(str(page.total), FACTS, 1, evidence, sources, None, {"number": page.total}), f"{remark}."


def _event_called(noun: str, ontology: Ontology) -> str | None:
    """By the last word of its label, and no other form of it: a bomb is no bombing."""
    forms = {noun, noun.removesuffix("s"), *base_forms(noun, "noun")}
    terms = (ontology.classes[name] for name in ontology.events if not ontology.is_read_by_form(name))
    called = [t.name for t in terms if any(forms.intersection(words_of(text)[-1:]) for text in (t.label, *t.synonyms))]
    return min(called, key=ontology.depth, default=None)


def _parties(names: list[str], event: str, facts: Facts) -> tuple[str | None, str | None, list[str]]:
    """A name that can have a role, one that can be its place, and the rest, which the documents need only have."""
    ontology, entity, place, rest = facts.ontology, None, None, []
    has_place = any(ontology.is_place(end) for role in ontology.roles(event) for end in ontology.range_of(role, event))
    for name in names:
        best = next(iter(facts.headings.matching(name)), None)
        words = best and {tuple(words_of(own)) for own in (best.name, *facts.headings.other_names(best.id))}
        is_place = best and (best.place or ontology.is_place(best.type))
        if is_place and has_place and not place:
            place = name
        elif best and best.type and not is_place and not entity and tuple(words_of(name)) in (words or ()):
            entity = name
        else:
            rest.append(name)
    return entity, place, rest

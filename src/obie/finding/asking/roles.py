"""Answers from the stored facts: the part that plays the role which a question asks about."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache

from obie.annotations import Span
from obie.collection.values import Fact, Part
from obie.finding.asking.candidates import Candidate, date_text
from obie.finding.asking.passages import KIN, Passage
from obie.finding.asking.questions import HOW_MANY, WHAT, WHEN, WHERE, WHO, Question, Term
from obie.finding.asking.words import senses, words_of
from obie.finding.values import EVENTS, FACTS, Quotation
from obie.language.clauses import IDENTITY, OBJECT, SUBJECT
from obie.language.dictionary import is_everyday_word
from obie.ontology import Ontology
from obie.ontology.vocabularies import AMOUNT_KINDS, GENERAL_RELATIONS, spelled_out

_DONE_TO = frozenset({"victim", "target", "patient", "object", "theme", "item", "product", "casualty"})
_PREPOSITIONS = {"goal": ("to",), "origin": ("from",), "counterpart": ("with", "against")}
_STANCES = {"actual": 1, "attempted": 0.8, "hypothetical": 0.5, "generic": 0.5, "negated": 0}
_EMPTY = frozenset({"of", "in", "for", "with", "is", "has", "by", "to", "at", "the", "a"})


class Roles:
    def __init__(self, question: Question, ontology: Ontology, classes: set[str]) -> None:
        """`classes` are those that the question's focus names."""
        self._question, self._ontology, self._classes = question, ontology, classes
        self._wording, self._naming = cache(self._wording_of), cache(self._naming_of)

    def candidates(self, passage: Passage) -> Iterator[Candidate]:
        types = {fact.span: fact.type for fact in passage.facts if fact.kind == "mention"}
        for fact in passage.facts:
            if fact.kind != "mention" and (fit := self._relevance(fact, passage)):
                yield from self._answers(fact, fit, passage, types)

    def _relevance(self, fact: Fact, passage: Passage) -> float:
        """Whether it is the sort of thing that the question says happened."""
        question = self._question
        stance = float(fact.realis == "negated") if question.is_negated else _STANCES.get(fact.realis, 0)
        if question.wants_event and not question.predicate:
            return stance * {"incident": 1, "event": 0.85}.get(fact.kind, 0)
        if IDENTITY in question.given and question.kind in (WHO, WHAT, WHERE):
            general = self._ontology.general_relations
            telling = ("locatedIn", "livesIn") if question.kind == WHERE else ("position", "descriptor")
            return stance * (fact.type in map(general.get, telling))
        if question.predicate and (strength := self._tells(fact, question.predicate, passage)):
            return stance * strength
        # "What was the target of the attack?" and "How old is she?" name a role or an attribute.
        roles = [fact.type] if fact.kind in ("relation", "attribute") else [part.role for part in fact.parts]
        is_named = any(self._naming(role, term) for role in roles for term in (question.predicate, question.focus))
        return stance * is_named * (0.9 if not question.predicate or question.wanted == IDENTITY else 0.5)

    def _tells(self, fact: Fact, term: Term, passage: Passage) -> float:
        if fact.kind in ("relation", "attribute"):
            is_position = fact.kind == "attribute" and term.senses & _senses_of(fact.parts[1].name)
            return 1 if is_position else self._naming(fact.type, term)
        tokens = passage.parse.tokens_at(fact.span.start, fact.span.end)
        trigger = max((passage.matches[term].get(t, 0) for t in range(*tokens or (0, 0))), default=0)
        if fact.action:
            return max(trigger, _likeness(term, senses(fact.action)))
        above = self._ontology.ancestors(fact.type) if fact.type in self._ontology.classes else ()
        # An incident has no one verb, so any in its sentences may be the one that the question uses.
        sentences = self._sentences(fact, passage) if fact.kind == "incident" else ()
        told = [s for t, s in passage.matches[term].items() if passage.parse.sentence_of(t) in sentences]
        return max([trigger, 0.85 * max(told, default=0), *(self._naming(name, term) for name in above)])

    def _answers(self, fact: Fact, fit: float, passage: Passage, types: Mapping[Span, str]) -> Iterator[Candidate]:
        question, sentences = self._question, self._sentences(fact, passage)
        having = {part: self._terms_in(part) for part in fact.parts}
        labels = [fact.type, *(part.role for part in fact.parts)]
        said = [term for term in question.terms if any(self._naming(label, term) == 1 for label in labels)]
        said += [term for terms in having.values() for term in terms]
        fit *= passage.coverage(sentences, filter(None, [*said, question.predicate])) * (0.8 + 0.2 * fact.confidence)
        fit *= passage.timeliness(min(sentences), fact.date) if sentences else 0
        for relation, terms in question.given.items():
            fit *= self._agreement(fact, relation, [p for p in fact.parts if having[p] & {terms[-1], *_named(terms)}])
        basis = EVENTS if fact.action else FACTS

        def quoted(sentence: Span, mark: Span) -> Quotation:
            return Quotation(fact.document, fact.document_date, sentence, (mark,), fact.id)

        if question.wants_event:
            fit *= 1 if any(having.values()) else 0.6
            yield Candidate(fact.text, basis, fit, quoted(fact.sentence, fact.span), passage.source, fact.incident)
            return
        if question.kind == WHEN and fact.date and not any(isinstance(part.value, str) for part in fact.parts):
            fit *= 1 if len(fact.date) == 10 else 0.75
            yield Candidate(fact.date, basis, fit, quoted(fact.sentence, fact.span), passage.source, None, fact.date)
        for part in fact.parts:
            if not self._is_given(part, having[part]) and (own := self._part_fit(fact, part, types.get(part.span))):
                is_date = question.kind == WHEN and isinstance(part.value, str)
                text = date_text(str(part.value), with_time=False) if is_date else part.name
                evidence = quoted(part.sentence, part.span)
                yield Candidate(text, basis, fit * own, evidence, passage.source, part.profile, part.value)

    def _agreement(self, fact: Fact, relation: str, parts: list[Part]) -> float:
        """Whether the parts that the question names have the place that it gives them."""
        sides = {self._side(fact, part) for part in parts}
        if not parts:
            return 0.35
        if relation == IDENTITY or relation in sides:
            return 1
        if None not in sides:
            return 0.6 if self._question.kind in (WHEN, WHERE) else 0.3  # Whoever was killed, died.
        return 0.55 if fact.action and any(self._side(fact, part) == relation for part in fact.parts) else 1

    def _is_given(self, part: Part, terms: set[Term]) -> bool:
        terms = terms - {self._question.focus}
        if self._question.kind == HOW_MANY or (IDENTITY in self._question.given and not part.profile):
            return False
        return any(term.name is not None for term in terms) or bool(_terms_among(terms, words_of(part.span.text)[-1:]))

    def _part_fit(self, fact: Fact, part: Part, type_: str | None) -> float:
        question, ontology = self._question, self._ontology
        role = fact.type if fact.kind in ("relation", "attribute") else part.role
        term = ontology.properties.get(role)
        ranges = [type_] if type_ else list((term.domain if part.role == "subject" else term.range) if term else ())
        ranges = [name for name in ranges if name in ontology.classes]
        kinds = {kind for name in ranges for kind in ontology.kinds(name)}
        is_date = isinstance(part.value, str) and part.value[:4].isdigit()
        is_number = isinstance(part.value, Mapping) or not kinds.isdisjoint(AMOUNT_KINDS)
        is_named = max(self._naming(role, own) for own in (question.focus, question.predicate)) * (
            part.role != "subject"
        )
        if fact.kind == "relation" and part.role == "subject" and question.kind == WHERE:
            return 0
        if question.kind == WHEN:
            return is_date * (1 if len(str(part.value)) >= 10 else 0.75)
        if question.kind == WHERE:
            return ("place" in kinds) * (1 if not self._side(fact, part) or fact.kind == "relation" else 0.5)
        if question.kind == HOW_MANY:
            is_counted = question.focus and _terms_among([question.focus], words_of(part.name))
            is_wanted = is_named or is_counted or question.is_amount
            return (is_number or part.name.isdigit()) * (1 if is_wanted else 0.5)
        if is_date or part.role == "source" or (term and "date" in (term.datatype or "")):
            return 0
        if IDENTITY in question.given:
            return float(part.role == "object")
        is_actor = not kinds.isdisjoint(("person", "organisation"))
        if question.kind == WHO:
            sort = (1 if part.profile else 0.85) if is_actor else 0.3 if ranges else 0.75
        elif self._classes:
            sort = 1 if any(ontology.is_a(name, *self._classes) for name in ranges) or is_named else 0.4
        else:
            is_sort = not question.focus or is_named or _terms_among([question.focus], words_of(part.name))
            sort = (0.6 if "person" in kinds else 1) if is_sort else 0.8 if "organisation" in kinds else 0.6
        if question.focus and not _is_name(part) and _terms_among([question.focus], words_of(part.name)):
            sort *= 0.65  # "Which hotel?" wants more than "a hotel".
        if fact.kind == "attribute" and question.wanted == IDENTITY and not is_named:
            return sort * (part.role == "subject")  # "Who is the editor?" is not answered by "editor".
        if is_named == 1 and (fact.kind != "relation" or question.wanted != SUBJECT):
            return sort
        side = self._side(fact, part)
        if fact.kind == "relation" and not side:
            is_reversed = question.wanted == IDENTITY and part.role == "subject" and not (term and term.symmetric)
            return sort * (0.3 if is_reversed else 0.9)  # Ann's parent has Ann as a child.
        if question.wanted in (side, *_PREPOSITIONS.get(part.role, ())):
            return sort
        return sort * (0.2 if side else 0.8 if question.kind == WHAT and not is_actor and "place" not in kinds else 0.5)

    def _side(self, fact: Fact, part: Part) -> str | None:
        """Whether a role does or is done to, as far as its name tells: a "buyer" does, and a "payee" is done to."""
        if fact.kind in ("relation", "attribute"):
            return self._end_side(fact.type, part.role) if fact.kind == "relation" else None
        words = self._wording(part.role)[0]
        if not _DONE_TO.isdisjoint(words) or any(word.endswith(("ee", "ed")) for word in words):
            return OBJECT
        return (
            SUBJECT if any(word.endswith(("er", "or", "ant", "agent")) and word != "number" for word in words) else None
        )

    def _end_side(self, relation: str, end: str) -> str | None:
        """Of "owns" the subject does, and of "ownedBy" and "owner" the object. Other names do not tell."""
        term = self._ontology.properties.get(relation)
        words = words_of(term.label) if term and not term.symmetric else [""]
        if words[-1] == "by" or (len(words) == 1 and words[0].endswith(("er", "or")) and len(senses(words[0])) > 1):
            return OBJECT if end == SUBJECT else SUBJECT
        return end if len(words) == 1 and words[0].endswith(("s", "ed")) else None

    def _terms_in(self, part: Part) -> set[Term]:
        common = [term for term in self._question.terms if term.name is None]
        return _terms_among(common, words_of(f"{part.name} {part.span.text}")) | self._question.names_in(part.name)

    def _sentences(self, fact: Fact, passage: Passage) -> set[int]:
        spans = (passage.parse.tokens_at(s.start, s.end) for s in (fact.span, *(part.span for part in fact.parts)))
        return {passage.parse.sentence_of(tokens[0]) for tokens in spans if tokens}

    def _wording_of(self, name: str) -> list[list[str]]:
        """The words of a term's label, and of each synonym."""
        term = self._ontology.classes.get(name) or self._ontology.properties.get(name)
        texts = [term.label, *term.synonyms] if term else [name]
        for general, own in self._ontology.general_relations.items():
            texts += map(spelled_out, GENERAL_RELATIONS[general]) if own == name else ()
        return [[word for word in words_of(text) if word not in _EMPTY] for text in texts]

    def _naming_of(self, name: str, term: Term | None) -> float:
        own = frozenset(sense for words in self._wording(name) for word in words for sense in senses(word))
        return _likeness(term, own) if term and term.name is None else 0


def _likeness(term: Term, own: frozenset[str]) -> float:
    return 1 if term.senses & own else KIN if term.kin & own else 0


def _senses_of(text: str) -> frozenset[str]:
    return frozenset(sense for word in words_of(text) for sense in senses(word))


def _terms_among(terms: list[Term] | set[Term], words: list[str]) -> set[Term]:
    own = _senses_of(" ".join(words))
    return {term for term in terms if term.senses & own}


def _is_name(part: Part) -> bool:
    return bool(part.profile) and not all(map(is_everyday_word, words_of(part.name)))


def _named(terms: list[Term]) -> list[Term]:
    return [term for term in terms if term.name is not None and term.name == terms[-1].name]

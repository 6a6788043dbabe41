"""What a sample of the documents often says, and no fact records."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from obie.annotations import Annotations, Event, Span
from obie.collection.facts import Facts
from obie.extraction.general.actions import STATES
from obie.finding.kept import sample
from obie.finding.values import Quotation
from obie.language.amounts import find_amounts
from obie.language.analysis import Analysis
from obie.language.clauses import MODIFIER, OBJECT, POSSESSOR, SUBJECT, SUPPORT_VERBS, dependents
from obie.language.parse import Tokens
from obie.language.phrases import heads_phrase, phrase_of
from obie.language.quotations import SAYING
from obie.ontology import Ontology
from obie.progress import Progress, tracked
from obie.store.analyses import Analyses
from obie.store.documents import Documents

NOUN, VERB, NAME = "noun", "verb", "name"
_MOST_DOCUMENTS, _MOST_TOKENS, _OF_A_DOCUMENT = 500, 150_000, 3000
_EXAMPLES = 3
_NAME_KINDS = {"PERSON": "person", "ORG": "organisation", "GPE": "place", "LOC": "place"}


@dataclass(slots=True)
class Uses:
    documents: set[str] = field(default_factory=set)
    patterns: Counter[str] = field(default_factory=Counter)  # a term's places in clauses; a role's prepositions
    words: Counter[str] = field(default_factory=Counter)  # how a term is written; the events that have a role
    examples: list[Quotation] = field(default_factory=list)

    def add(self, analysis: Analysis, *runs: Tokens) -> None:
        document = analysis.document
        if document.id not in self.documents and len(self.examples) < _EXAMPLES:
            marks = tuple(sorted(map(analysis.span, runs)))
            self.examples.append(Quotation(document.id, document.date, analysis.sentence(runs[0][0]), marks))
        self.documents.add(document.id)


@dataclass(slots=True)
class Gaps:
    documents: int = 0
    tokens: int = 0
    terms: dict[tuple[str, str], Uses] = field(default_factory=partial(defaultdict, Uses))  # by word class and lemma
    roles: dict[tuple[str, str, str], Uses] = field(default_factory=partial(defaultdict, Uses))
    """By the most general event, the place in the clause, and the filler's class or kind."""
    events: Counter[str] = field(default_factory=Counter)


def find_gaps(facts: Facts, analyses: Analyses, progress: Progress) -> Gaps:
    gaps, documents = Gaps(), Documents(facts.database)
    for id_ in tracked(sample(facts.database, _MOST_DOCUMENTS), "Looking for gaps", progress):
        found = documents.found(id_) if gaps.tokens < _MOST_TOKENS else None
        if found and (analysis := next(analyses.of(found.document), None)):
            gaps.documents, gaps.tokens = gaps.documents + 1, gaps.tokens + min(len(analysis.parse), _OF_A_DOCUMENT)
            _Reading(analysis, found, facts.ontology, gaps).read()
    return gaps


class _Reading:
    def __init__(self, analysis: Analysis, found: Annotations, ontology: Ontology, gaps: Gaps) -> None:
        self._analysis, self._parse, self._found = analysis, analysis.parse, found
        self._ontology, self._gaps = ontology, gaps
        self._events = [e for e in found.events if not e.action and e.type in ontology.classes]
        self._types = {t: m.type for m in found.mentions if m.type in ontology.classes for t in self._tokens(m.span)}
        self._times = {t for time in found.times if time.type in ("DATE", "TIME") for t in self._tokens(time.span)}

    def read(self) -> None:
        spans = [*(e.trigger for e in self._events), *(time.span for time in self._found.times)]
        known = {*self._types, *(token for span in spans for token in self._tokens(span))}
        for token in range(min(len(self._parse), _OF_A_DOCUMENT)):
            if token not in known and self._parse.words[token].isalpha():
                self._read_term(token)
        self._read_roles()

    def _read_term(self, token: int) -> None:
        parse, analysis = self._parse, self._analysis
        lemma, clause, run = parse.lemmas[token], analysis.clauses.get(token), (token, token + 1)
        if (kind := _NAME_KINDS.get(parse.name_labels[token])) and parse.name_runs[token][1] == token + 1:
            uses, run = self._gaps.terms[NAME, kind], parse.name_runs[token]
            uses.words[" ".join(parse.words[run[0] : run[1]])] += 1
        elif parse.name_labels[token] or len(lemma) < 3 or not clause:
            return
        elif parse.pos[token] == "NOUN" and heads_phrase(parse, token):
            uses = self._gaps.terms[NOUN, lemma]
            governors = analysis.governors.get(token, ())
            uses.patterns.update(f"{own.lemma}/{link.relation}" for own, link in governors if not link.loose)
            uses.patterns.update(parse.lemmas[t] for t in dependents(parse, token, "amod", "compound"))
        elif parse.pos[token] == "VERB" and _is_doing(clause.lemma) and not dependents(parse, token, "ccomp", "xcomp"):
            uses = self._gaps.terms[VERB, clause.lemma]
            uses.patterns.update(
                f"{link.relation}/{parse.lemmas[link.token]}" for link in clause.links if not link.loose
            )
        else:
            return
        uses.add(analysis, run)

    def _read_roles(self) -> None:
        """The phrases of an event's clause that fill none of its roles."""
        ontology, found = self._ontology, self._found
        fillers = [f.span for t in found.templates for f in t.fillers]
        fillers += (argument.filler.span for event in self._events for argument in event.arguments)
        entities = filter(None, map(found.entity_at, fillers))
        used = {t for span in (*fillers, *(m.span for e in entities for m in e.mentions)) for t in self._tokens(span)}
        amounts = {t: a.kind for a in find_amounts(self._parse, self._times) for t in range(*a.tokens)}
        for event in self._events:
            top = [name for name in ontology.lineage(event.type) if ontology.is_event(name)][-1]
            self._gaps.events[event.type] += 1
            for relation, trigger, head in self._links(event):
                if head not in used and (sort := self._sort(head, amounts)):
                    uses = self._gaps.roles[top, relation if relation in (SUBJECT, OBJECT) else "", sort]
                    uses.patterns[relation] += 1
                    uses.words[event.type] += 1
                    uses.add(self._analysis, (trigger, trigger + 1), phrase_of(self._parse, head))

    def _links(self, event: Event) -> Iterator[tuple[str, int, int]]:
        for trigger in self._tokens(event.trigger):
            clause = self._analysis.clauses.get(trigger)
            links = [link for link in clause.links if not link.loose] if clause else []
            logical = {link.token for link in links if link.relation in (SUBJECT, OBJECT)}
            for link in links:
                is_plain = link.relation in (SUBJECT, OBJECT) or link.token not in logical
                if is_plain and link.relation not in (MODIFIER, POSSESSOR, "is"):
                    yield link.relation, trigger, link.token

    def _sort(self, head: int, amounts: dict[int, str]) -> str | None:
        """The most general class of a phrase, or else "date", "money" or the kind of name that it is."""
        if head in self._times:
            return "date"
        if type_ := self._types.get(head):
            return self._ontology.lineage(type_)[-1]
        return "money" if amounts.get(head) == "money" else _NAME_KINDS.get(self._parse.name_labels[head])

    def _tokens(self, span: Span) -> range:
        return range(*self._parse.tokens_at(span.start, span.end) or (0, 0))


def _is_doing(lemma: str) -> bool:
    return not any(lemma.split()[0] in verbs for verbs in (STATES, SAYING, SUPPORT_VERBS))

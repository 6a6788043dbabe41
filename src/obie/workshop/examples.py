"""From a sentence with marked words to a rule that finds them there, and in sentences like it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby

from obie.domain.patterns import LONGEST_RUN, TRIGGER
from obie.domain.rules import slot_range
from obie.extraction.chart import Chart
from obie.extraction.matching import matches
from obie.faults import ObieError
from obie.language.clauses import IDENTITY, MODIFIER, OBJECT, POSSESSOR, SUBJECT, Clause
from obie.language.parse import Tokens
from obie.workshop.drafts import Draft, Piece, RuleKind

_GRAMMATICAL = (SUBJECT, OBJECT, POSSESSOR, MODIFIER, IDENTITY)
_JOINTS = ("ADP", "PART", "SCONJ", "CCONJ")


@dataclass(frozen=True, slots=True)
class Mark:
    start: int
    end: int
    role: str  # "trigger"; an event's role; a relation's "subject" or "object"; or "mention"


def draft_from(chart: Chart, kind: RuleKind, type_: str, marks: Sequence[Mark]) -> Draft:
    """A syntactic pattern if one fits the parse, since it also matches other wordings; else a token pattern."""
    example = _Example(chart, Draft(kind, type_), marks)
    for draft in (*example.clause_drafts(), *example.token_drafts()):
        if example.is_found_by(draft):
            return example.tightened(draft)
    raise ObieError("No rule fits these marks. Mark fewer parts, or parts that stand nearer to each other.")


class _Example:
    def __init__(self, chart: Chart, empty: Draft, marks: Sequence[Mark]) -> None:
        self.chart, self.parse, self.empty = chart, chart.parse, empty
        self.runs: dict[str, Tokens] = {}
        for mark in marks:
            if not (tokens := self.parse.tokens_at(mark.start, mark.end)):
                raise ObieError(f"The mark for {mark.role} holds no word.")
            if any(first < tokens[1] and tokens[0] < stop for first, stop in self.runs.values()):
                raise ObieError(f"The mark for {mark.role} overlaps another. Mark each word once.")
            self.runs.setdefault(self._slot(mark.role), tokens)  # A slot takes each item of a list anyway.
        if len({self.parse.sentence_of(t) for first, stop in self.runs.values() for t in (first, stop - 1)}) > 1:
            raise ObieError("The marks lie in different sentences, and a rule matches within one.")
        self.trigger = self.runs.pop(TRIGGER, None)
        wanted = {"relation": ["subject", "object"], "mention": ["mention"], "event": []}[empty.kind]
        if not self.runs or any(name not in self.runs for name in wanted):
            raise ObieError(f"Mark the {' and the '.join(wanted) or 'words for at least one role'} too.")
        self.heads = {name: self.parse.head_of(tokens) for name, tokens in self.runs.items()}

    def _slot(self, role: str) -> str:
        if role == TRIGGER or self.empty.kind != "event":
            if role not in (TRIGGER, *(("mention",) if self.empty.kind == "mention" else ("subject", "object"))):
                raise ObieError(f'A rule for a {self.empty.kind} has no part "{role}".')
            return role
        return self.chart.ontology.role_named(self.empty.type, role).replace(" ", "_")

    def is_found_by(self, draft: Draft) -> bool:
        with suppress(ObieError):  # The sentence's words may not be writable in this notation.
            for match in matches(self.chart, draft.rule(self.chart.ontology)):
                fillers = {name: match.fillers.get(name, ()) for name in self.heads}
                if all(any(self._is_at(name, fit.tokens) for fit in fits) for name, fits in fillers.items()):
                    return True
        return False

    def _is_at(self, name: str, tokens: Tokens) -> bool:
        return tokens[0] < self.runs[name][1] and self.runs[name][0] < tokens[1]

    def tightened(self, draft: Draft) -> Draft:
        """Each slot is offered the classes of its filler, and starts with the one that the ontology asks for."""
        ontology = self.chart.ontology
        for at, piece in enumerate(draft.pieces):
            if piece.slot and not piece.shape and piece.slot != "mention":
                role = ontology.role_named(draft.type, piece.slot) if draft.kind == "event" else piece.slot
                known, range_ = (
                    self.chart.stands_for(self.heads[piece.slot]),
                    slot_range(ontology, draft.kind, draft.type, role),
                )
                options = dict.fromkeys([*(ontology.lineage(known.type) if known and known.type else ()), *range_])
                types = tuple(t for t in options if self.is_found_by(_with(draft, at, replace(piece, type=t))))
                chosen = next((name for name in types if name in range_), next(iter(types), ""))
                draft = _with(draft, at, replace(piece, type=chosen, types=types))
        return draft

    def clause_drafts(self) -> Iterator[Draft]:
        clauses = self.chart.analysis.clauses
        if self.trigger:
            options = [clauses[token] for token in range(*self.trigger) if token in clauses]
        else:
            options = [c for head in self.heads.values() for c, _ in self.chart.analysis.governors.get(head, ())]
            options = [c for c in options if not any(c.predicate in range(*run) for run in self.runs.values())]
            options.sort(key=lambda c: (not self.chart.trigger_at(c.predicate), c.form != "verb"))
        for clause in dict.fromkeys(options):
            if pieces := self._clause_pieces(clause):
                yield replace(self.empty, pieces=tuple(pieces))

    def _clause_pieces(self, clause: Clause) -> list[Piece] | None:
        placed = {name: relation for name, head in self.heads.items() if (relation := self._relation(clause, head))}
        phrases = {relation: [Piece(slot=name)] for name, relation in placed.items()}
        for name in self.heads.keys() - placed.keys():  # It may own another: "Acme's plant".
            inner = ((relation, self.chart.analysis.clauses.get(self.heads[n])) for n, relation in placed.items())
            owned = [r for r, c in inner if c and self._relation(c, self.heads[name]) in (POSSESSOR, MODIFIER, "of")]
            if not owned:
                return None
            phrases[owned[0]][:0] = Piece(slot=name), _fixed("'s")
        for link in clause.links:  # The marked trigger may hold more than the verb: "caught fire".
            if self.trigger and link.token in range(*self.trigger) and link.relation != MODIFIER:
                phrases.setdefault(link.relation, [Piece((self.parse.lowers[link.token],))])
        word = [Piece((self.chart.analysis.spelling(clause).replace("_", " "),))]
        if POSSESSOR in phrases:
            before = [*phrases.pop(POSSESSOR), _fixed("'s")]
        elif MODIFIER in phrases:
            before = [_fixed("the"), *phrases.pop(MODIFIER)]
        elif IDENTITY in phrases:
            before = [*phrases.pop(IDENTITY), _fixed("is")]
        else:
            before = phrases.pop(SUBJECT, [])
        after = phrases.pop(OBJECT, [])
        after += (piece for preposition, own in phrases.items() for piece in (Piece((preposition,)), *own))
        return before + word + after

    def _relation(self, clause: Clause, head: int) -> str | None:
        links = [link for own, link in self.chart.analysis.governors.get(head, ()) if own == clause]
        # A noun's preposition is kept as it stands: "murder of <victim>" reads better than "murder <victim>".
        links.sort(key=lambda link: (link.loose, (link.relation in _GRAMMATICAL) == (clause.form == "noun")))
        return links[0].relation if links else None

    def token_drafts(self) -> Iterator[Draft]:
        """With whole phrases as slots or, failing that, with each slot as its parts of speech."""
        marked = sorted(((run, name) for name, run in (self.runs | {TRIGGER: self.trigger}).items() if run))
        if not self.trigger and len(marked) == 1:  # Its context is then the word before it, or else after.
            (first, stop), sentence = marked[0][0], self.parse.sentences[self.parse.sentence_of(marked[0][0][0])]
            around = [t for t in (*range(first - 1, sentence[0] - 1, -1), stop) if t < sentence[1]]
            context = next((t for t in around if self.parse.pos[t] != "DET"), None)
            marked = sorted([*marked, *([] if context is None else [((context, context + 1), TRIGGER)])])
        for has_shapes in (False, True):
            pieces, last = [], marked[0][0][0]
            for (first, stop), name in marked:
                pieces += self._between(last, first, has_shapes)
                if name == TRIGGER:
                    pieces += (Piece((self.parse.lowers[token],)) for token in range(first, stop))
                else:
                    shape = " ".join(f"{pos}+" for pos, _ in groupby(self.parse.pos[first:stop]))
                    pieces.append(Piece(slot=name, shape=shape * has_shapes))
                last = stop
            yield replace(self.empty, notation="tokens", pieces=tuple(pieces))

    def _between(self, first: int, stop: int, keeps_articles: bool) -> list[Piece]:
        """A few words stay. More become a gap, but for the preposition or verb that leads to what follows."""
        has_article = first < stop and self.parse.pos[stop - 1] == "DET"
        tokens, article = list(range(first, stop - has_article)), [_fixed("DET?")] * (has_article and keeps_articles)
        words = [self.parse.lowers[token] for token in tokens]
        if len(tokens) <= (1 if self.trigger else 3) and all(re.fullmatch(r"[\w',-]+", word) for word in words):
            return [*(Piece((word,)) for word in words), *article]
        leads = self.parse.pos[tokens[-1]] in (*_JOINTS, "VERB")
        gaps = -(-(len(tokens) - leads) // LONGEST_RUN)
        return [*[_fixed("...")] * gaps, *[Piece((words[-1],))] * leads, *article]


def _fixed(word: str) -> Piece:
    return Piece((word,), is_fixed=True)


def _with(draft: Draft, at: int, piece: Piece) -> Draft:
    return replace(draft, pieces=(*draft.pieces[:at], piece, *draft.pieces[at + 1 :]))

"""What has been found in a section so far. Each stage and each rule reads it and adds to it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from obie.annotations import HAPPENED, Evidence, Mention, Span, Value
from obie.domain.learned import MENTION, REALIS, RELATION, TRIGGER, Domain
from obie.domain.narrowing import aside_in
from obie.domain.verdicts import Verdict
from obie.extraction.features import Features, make_table
from obie.extraction.general.reading import GeneralReading
from obie.extraction.general.referring import PRONOUNS
from obie.extraction.general.roles import POSITIONS
from obie.extraction.listed import link_of, listed_terms
from obie.language.parse import Tokens
from obie.language.phrases import phrase_of
from obie.language.realis import is_denied, stance_of
from obie.ontology.vocabularies import NAMED_KINDS

COREFERENCE = "coreference"
Watch = tuple[Span, Callable[[str], None]]
"""A span to explain, and what to call with the reason for each decision about it."""


@dataclass(frozen=True, slots=True)
class Proposal:
    tokens: Tokens
    type: str | None
    confidence: float
    origin: str
    is_seed: bool = False


class Chart:
    def __init__(self, general: GeneralReading, domain: Domain, watch: Watch | None = None) -> None:
        self.general, analysis = general, general.analysis
        self.analysis, self.parse, self.domain, self.ontology = analysis, analysis.parse, domain, domain.ontology
        scaler = domain.learned.scaler
        self.features = Features(analysis, make_table(analysis, scaler)) if scaler else None
        self.mentions: dict[Tokens, Proposal] = {}
        self.names = general.names
        self.name_at = {token: name for name in self.names for token in range(*name.tokens)}.get
        self.descriptions: dict[int, str] = {}  # by head: the class of a noun, where only names are mentions of it
        self.doubtful: list[Proposal] = []  # mentions that fall short, unless a relation speaks for them
        self.extents: dict[Tokens, Tokens] = {}  # the whole phrase of each mention
        self.referring: dict[Tokens, Proposal] = {}  # the phrases in a chain that are no typed mentions
        self.referents: dict[int, Proposal] = {}  # by the head of such a phrase: the typed mention that it stands for
        self.triggers: dict[Tokens, Proposal] = {}
        self.actions: dict[Tokens, str] = {}  # by the trigger of a general event
        self.ruled: set[Tokens] = set()  # the triggers that a user's rule matched
        self.realis: dict[Tokens, str] = {}
        self.arguments: dict[Tokens, dict[tuple[str, Tokens], Proposal]] = {}  # by trigger, then role and filler
        self.relations: dict[tuple[str, Tokens, Tokens], tuple[Proposal, int]] = {}  # with the word that states it
        self.verdicts: dict[tuple[str, tuple[int, ...]], Verdict] = {}  # by task and tokens
        self._watch = watch
        self.watched = self.parse.tokens_at(watch[0].start, watch[0].end) if watch else None
        matched = domain.lexicon.matches(analysis, self.note)
        self.terms = [(tokens, entry) for tokens, entry in matched if entry.counts_in(self.ontology)]
        self.listed = listed_terms(self.parse, self.terms, self.note)
        self._mentions_at: dict[int, set[Tokens]] = {}
        self._triggers_at: dict[int, Tokens] = {}

    def watches(self, tokens: Tokens) -> bool:
        return bool(self.watched and tokens[0] < self.watched[1] and self.watched[0] < tokens[1])

    def note(self, tokens: Tokens, message: str) -> None:
        """Gives the reason for a decision, if it concerns the span that is being explained."""
        if self._watch and self.watches(tokens):
            self._watch[1](f'"{self.analysis.span(tokens).text}": {message}')

    def mention_at(self, token: int) -> Proposal | None:
        """The surest typed mention that the token is part of, those that it heads first."""
        if token not in self._mentions_at:
            return None
        typed = [self.mentions[tokens] for tokens in sorted(self._mentions_at[token]) if self.mentions[tokens].type]
        return max(typed, key=lambda m: (self.parse.head_of(m.tokens) == token, m.confidence), default=None)

    def stands_for(self, head: int) -> Proposal | None:
        """The typed mention at a token, or the one that its phrase refers to."""
        return self.mention_at(head) or self.referents.get(head)

    def kind_at(self, head: int) -> str | None:
        """Whether the phrase is, or refers to, a named person, organisation, place or product."""
        mention = self.stands_for(head)
        kinds = self.ontology.kinds(mention.type) if mention and mention.type and self.is_name(mention.tokens) else ()
        return next((kind for kind in NAMED_KINDS if kind in kinds), None)

    def is_name(self, tokens: Tokens) -> bool:
        name = self.name_at(tokens[1] - 1)
        is_title = name and not name.kind and self.parse.lowers[tokens[1] - 1] in POSITIONS
        return bool(name and name.tokens[0] >= tokens[0] and name.tokens[1] == tokens[1] and not is_title)

    def tokens_for(self, head: int) -> Tokens:
        """The mention, name or value that a token is in, or else its noun with the words that qualify it."""
        if known := self.mention_at(head) or self.name_at(head) or self.general.values.get(head):
            return known.tokens
        first, stop = phrase_of(self.parse, head)
        while first < head and self.parse.name_labels[first] == "CARDINAL" and self.parse.words[first + 1] != "-":
            first += 1  # In "about 4,000 kettles", the count is not part of what the thing is called.
        return first, stop

    def trigger_at(self, token: int) -> Proposal | None:
        return self.triggers[self._triggers_at[token]] if token in self._triggers_at else None

    def realis_of(self, trigger: Tokens) -> str:
        judged = self.said_realis(trigger) or self.realis.get(trigger)
        return judged or stance_of(self.parse, self.parse.head_of(trigger)).realis

    def said_realis(self, run: tuple[int, ...]) -> str | None:
        """As she corrected it, for a trigger or for a relation's two ends."""
        verdict = self.verdicts.get((REALIS, run))
        return verdict.label if verdict else None

    def has_happened(self, trigger: Tokens) -> bool:
        return self.realis_of(trigger) in HAPPENED

    def value_of(self, tokens: Tokens) -> Value | None:
        valued = self.general.values.get(tokens[1] - 1)
        return valued.value if valued and valued.tokens[0] <= tokens[0] + 1 else None

    def add_mention(self, new: Proposal, *, may_overlap: bool = False, overrules: bool = False) -> Tokens:
        """Adds a mention, or refines the one with its head. Returns the tokens of the one that now stands for it."""
        if new.type is None or self._is_aside(MENTION, new, new.tokens):
            self.mentions.setdefault(new.tokens, replace(new, type=None))
            return new.tokens
        head = self.parse.head_of(new.tokens)
        old = self.mentions.get(new.tokens) or (None if may_overlap else self.mention_at(head))
        if (
            old
            and old.type
            and (old.tokens == new.tokens or (self.parse.head_of(old.tokens) == head and not overrules))
        ):
            self.mentions[old.tokens] = self._joined(old, new)
            return old.tokens
        rivals = {tokens for token in range(*new.tokens) for tokens in self._mentions_at.get(token, ())}
        if overrules:
            # A rule's mention may hold others, as "Bank of Leeds" holds "Leeds". Any other rival loses its class.
            for first, stop in rivals:
                if first < new.tokens[0] or stop > new.tokens[1]:
                    self.mentions[first, stop] = replace(self.mentions[first, stop], type=None)
        elif rivals and not may_overlap:
            rival = self.analysis.span(min(rivals)).text
            self.note(new.tokens, f'{new.origin} gives way to "{rival}", which overlaps it.')
            return min(rivals)
        self.mentions[new.tokens] = new
        for token in range(*new.tokens):
            self._mentions_at.setdefault(token, set()).add(new.tokens)
        return new.tokens

    def add_trigger(self, new: Proposal) -> Tokens | None:
        """Returns the trigger's tokens, or None if they stay a surer trigger of an unrelated event."""
        if self._is_aside(TRIGGER, new, new.tokens):
            return None
        old = next(filter(None, map(self.trigger_at, range(*new.tokens))), None)
        kept = self._joined(old, new) if old else new
        self.triggers[kept.tokens] = kept
        self._triggers_at.update(dict.fromkeys(range(*kept.tokens), kept.tokens))
        return kept.tokens if self.ontology.is_a(kept.type or "", new.type or "") else None

    def withdraw(self, is_mention: bool, tokens: Tokens, *, keep_roles: bool) -> None:
        """A mention loses its class, and stays only where it fills a role. A trigger goes."""
        if is_mention:
            self.mentions[tokens] = replace(self.mentions[tokens], type=None)
            return
        del self.triggers[tokens]
        for token in range(*tokens):
            del self._triggers_at[token]
        if not keep_roles:
            self.arguments.pop(tokens, None)

    def add_argument(self, trigger: Tokens, role: str, filler: Tokens, confidence: float, origin: str) -> None:
        arguments = self.arguments.setdefault(trigger, {})
        if (role, filler) not in arguments or confidence > arguments[role, filler].confidence:
            arguments[role, filler] = Proposal(filler, role, confidence, origin)

    def add_relation(self, relation: Proposal, subject: Tokens, object_: Tokens) -> None:
        """The proposal's tokens are the words that state the relation."""
        key = relation.type or "", subject, object_
        if self._is_aside(RELATION, relation, (*subject, *object_)):
            return
        if subject != object_ and (
            key not in self.relations or relation.confidence > self.relations[key][0].confidence
        ):
            self.relations[key] = relation, self.parse.head_of(relation.tokens)

    def evidence(self, origin: str, *tokens: int) -> Evidence:
        """The sentence, or run of sentences, that holds the tokens."""
        first, last = self.analysis.sentence(min(tokens)), self.analysis.sentence(max(tokens))
        return Evidence(
            first if first is last else Span(first.start, last.end, self.analysis.text[first.start : last.end]), origin
        )

    def _is_aside(self, task: str, new: Proposal, run: tuple[int, ...]) -> bool:
        """Only an answer gives a term of a domain that the document does not fit."""
        if new.type not in aside_in(task, self.ontology):
            return False
        if (verdict := self.verdicts.get((task, run))) and verdict.label == new.type:
            return False
        self.note(new.tokens, f"{new.type} ({new.origin}) is passed over for the document's topic.")
        return True

    def _joined(self, old: Proposal, new: Proposal) -> Proposal:
        """The more specific of two relatives, or the surer of two rivals."""
        assert old.type and new.type
        surer, other = (new, old) if new.confidence > old.confidence else (old, new)
        if old.type == new.type:
            return replace(surer, tokens=old.tokens)
        if self.ontology.on_one_line(old.type, new.type):
            return replace(new if self.ontology.is_a(new.type, old.type) else old, tokens=old.tokens)
        self.note(other.tokens, f"{other.type} ({other.origin}) gives way to {surer.type}, which is surer.")
        return replace(surer, tokens=old.tokens)

    def mention(self, found: Proposal) -> Mention:
        negated = is_denied(self.parse, self.parse.head_of(found.tokens))
        evidence = self.evidence(found.origin, found.tokens[0])
        whole, valued = self.extents.get(found.tokens, found.tokens), self.general.values.get(found.tokens[1] - 1)
        return Mention(
            (valued and valued.tokens == found.tokens and valued.span) or self.analysis.span(found.tokens),
            found.type,
            found.confidence,
            evidence,
            negated,
            link=link_of(self.listed.get(found.tokens, ()), found.type, self.ontology),
            extent=None if whole == found.tokens else self.analysis.span(whole),
            value=self.value_of(found.tokens),
            is_pronoun=found.tokens[1] - found.tokens[0] == 1
            and not found.type
            and self.parse.lowers[found.tokens[0]] in PRONOUNS,
        )

"""Where a rule's pattern matches."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from obie.domain.patterns import TRIGGER, Slot, SyntacticPattern, TokenPattern, Word
from obie.domain.rules import Rule, slot_range
from obie.extraction.chart import Chart
from obie.extraction.constraints import SURE, Constraint, Fit, best_fit, fit_of
from obie.faults import ObieError
from obie.language.clauses import MODIFIER, POSSESSOR, Clause, dependents
from obie.language.parse import Parse, Tokens
from obie.language.phrases import heads_phrase, phrase_of
from obie.language.realis import stance_of

_OWNING = (POSSESSOR, MODIFIER, "of")


@dataclass(frozen=True, slots=True)
class Match:
    trigger: Tokens
    fillers: Mapping[str, Sequence[Fit]]  # by slot
    whole: Tokens
    predicate: int  # the word that conditions are about


def matches(chart: Chart, rule: Rule) -> list[Match]:
    if isinstance(rule.pattern, SyntacticPattern):
        readings = filter(None, (rule.pattern, rule.pattern.other))
        found = [match for reading in readings for match in _in_clauses(chart, rule, reading)]
    else:
        found = list(_TokenSearch(chart, rule, rule.pattern).matches())
    return [match for match in found if _is_enabled(chart, rule, match)]


def _constraint(chart: Chart, rule: Rule, slot: Slot) -> Constraint:
    return Constraint(slot.hard, slot.soft, slot_range(chart.ontology, rule.kind, rule.type, rule.roles.get(slot.name)))


def _is_enabled(chart: Chart, rule: Rule, match: Match) -> bool:
    if not rule.conditions:
        return True
    stance, clause = stance_of(chart.parse, match.predicate), chart.analysis.clauses.get(match.predicate)
    state = {
        "voice": clause and clause.voice,
        "form": clause and clause.form,
        "negated": str(stance.negated).lower(),
        "tense": stance.tense,
        "modality": stance.modality,
    }
    unmet = [name for name, wanted in rule.conditions.items() if state[name] not in wanted]
    for name in unmet:
        wanted = " or ".join(rule.conditions[name])
        chart.note(
            match.whole, f"{rule.origin} matches, but needs {name} {wanted}, and here it is {state[name] or 'none'}."
        )
    return not unmet


def _in_clauses(chart: Chart, rule: Rule, pattern: SyntacticPattern) -> Iterator[Match]:
    parse, analysis = chart.parse, chart.analysis
    triggered = {
        c.predicate: (c.predicate, c.predicate + 1)
        for lemma in pattern.lemmas
        for c in analysis.clauses_by_lemma.get(lemma, ())
    }
    if pattern.trigger:
        events = (e for e in chart.triggers.values() if e.type and chart.ontology.is_a(e.type, *pattern.trigger.hard))
        triggered = {parse.head_of(event.tokens): event.tokens for event in events}
    for head, trigger in sorted(triggered.items()):
        clause = analysis.clauses.get(head)
        if not clause or not all(has_word(parse, clause, *word) for word in pattern.words):
            continue
        fillers = {slot.name: _slot_fillers(chart, rule, [clause], slot) for slot in pattern.phrases}
        for slot in pattern.phrases:
            if slot.owner:
                owned = filter(None, (analysis.clauses.get(parse.head_of(fit.tokens)) for fit in fillers[slot.name]))
                fillers[slot.owner.name] = _slot_fillers(
                    chart, rule, list(owned), replace(slot.owner, relations=_OWNING)
                )
        if all(fillers[slot.name] or slot.optional for slot in (*pattern.phrases, *pattern.slots)):
            runs = [trigger, *(fit.tokens for fits in fillers.values() for fit in fits)]
            whole = min(runs)[0], max(stop for _, stop in runs)
            triggers = [fit.tokens for fit in fillers.pop(TRIGGER, [])] or [trigger]
            yield from (Match(tokens, fillers, whole, head) for tokens in triggers)


def has_word(parse: Parse, clause: Clause, relations: Sequence[str], forms: frozenset[str]) -> bool:
    tokens = [link.token for link in clause.links if link.relation in relations]
    tokens += dependents(parse, clause.predicate, "xcomp") if "to" in relations else ()  # "failed to stop"
    return any(parse.lemmas[token] in forms for token in tokens)


def _slot_fillers(chart: Chart, rule: Rule, clauses: Sequence[Clause], slot: Slot) -> list[Fit]:
    """A phrase that hangs on a neighbour counts only if the predicate has none of its own that fits."""
    constraint = _constraint(chart, rule, slot)
    links = [link for clause in clauses for link in clause.links if link.relation in slot.relations]
    for is_loose in (False, True):
        fits = [best_fit(chart, link.token, constraint) for link in links if link.loose == is_loose]
        if any(fits):
            return list(dict.fromkeys(filter(None, fits)))
    for clause in clauses if chart.watched else ():
        trigger = clause.predicate, clause.predicate + 1
        if not links and not slot.optional:
            chart.note(trigger, f"{rule.origin} finds no {' or '.join(slot.relations)} phrase for <{slot.name}>.")
        for phrase in (phrase_of(chart.parse, link.token) for link in links):
            problem = f'<{slot.name}> must be {constraint}, and "{chart.analysis.span(phrase).text}" is not known to be'
            chart.note(phrase if chart.watches(phrase) else trigger, f"in {rule.origin}, {problem}.")
    return []


_Steps = list[tuple[Word | Slot, Tokens, Fit | None]]


class _TokenSearch:
    """Depth first, the longest reading first. A dead end is tried once, so the time is linear in the text."""

    def __init__(self, chart: Chart, rule: Rule, pattern: TokenPattern) -> None:
        self.chart, self.parse, self.rule, self.parts = chart, chart.parse, rule, pattern.parts
        self.constraints = {part.name: _constraint(chart, rule, part) for part in self.parts if isinstance(part, Slot)}
        self.dead_ends: set[tuple[int, int]] = set()
        self.end = 0

    def matches(self) -> Iterator[Match]:
        needed = [part.forms for part in self.parts if isinstance(part, Word) and part.fewest and part.is_literal]
        for first, end in self.parse.sentences:
            self.end = end
            words = {*self.parse.lowers[first : self.end], *self.parse.lemmas[first : self.end]}
            if any(words.isdisjoint(forms) for forms in needed):
                continue
            self.dead_ends.clear()
            while first < self.end:
                steps = self.continued(0, first)
                if steps:
                    yield self.match(steps)
                first = max(first + 1, steps[-1][1][1] if steps else 0)

    def match(self, steps: _Steps) -> Match:
        whole = steps[0][1][0], steps[-1][1][1]
        fillers = {part.name: [fit] for part, _, fit in steps if isinstance(part, Slot) and fit}
        words = [run for part, run, _ in steps if isinstance(part, Word) and part.forms and run[0] < run[1]]
        words.sort(key=lambda run: self.parse.pos[run[0]] not in ("VERB", "NOUN", "ADJ"))
        trigger = fillers.pop(TRIGGER)[0].tokens if TRIGGER in fillers else [*words, whole][0]
        return Match(trigger, fillers, whole, self.parse.head_of(trigger))

    def continued(self, number: int, at: int) -> _Steps | None:
        if number == len(self.parts):
            return []
        if (number, at) not in self.dead_ends:
            part = self.parts[number]
            options = (
                self.slot_options(part, at) if isinstance(part, Slot) else [(s, None) for s in self.stops(part, at)]
            )
            for stop, fit in options:
                if (rest := self.continued(number + 1, stop)) is not None:
                    return [(part, (at, stop), fit), *rest]
            self.dead_ends.add((number, at))
        return None

    def stops(self, word: Word, at: int) -> list[int]:
        stop = at
        while stop < min(at + word.most, self.end) and self.accepts(word, stop):
            stop += 1
        stops = list(range(at + word.fewest, stop + 1))
        return stops if word.is_gap else stops[::-1]

    def accepts(self, word: Word, token: int) -> bool:
        if word.expression:
            # In lower-case text a word may have been given a capital that the rule's author never saw.
            written, restored = self.chart.analysis.span((token, token + 1)).text, self.parse.words[token]
            try:
                spellings = {restored, written if written.islower() else restored}
                return any(map(word.expression.matches, spellings))
            except TimeoutError as error:
                raise ObieError(
                    f"In {self.rule.origin}, the regular expression takes too long. Simplify it."
                ) from error
        forms = self.parse.lowers[token], self.parse.lemmas[token]
        return word.is_gap or self.parse.pos[token] in word.parts_of_speech or not word.forms.isdisjoint(forms)

    def slot_options(self, slot: Slot, at: int) -> list[tuple[int, Fit | None]]:
        options: list[tuple[int, Fit | None]] = []
        if slot.shape:
            stops = {at}
            for word in slot.shape:
                stops = {stop for start in stops for stop in self.stops(word, start)}
            options += ((stop, Fit((at, stop), None, SURE)) for stop in sorted(stops - {at}, reverse=True))
        elif at < self.end:
            first = at + (self.parse.pos[at] == "DET" and at + 1 < self.end)
            options += sorted(((fit.tokens[1], fit) for fit in self.phrases(slot, first)), key=lambda o: -o[0])
        return [*options, (at, None)] if slot.optional else options

    def phrases(self, slot: Slot, first: int) -> Iterator[Fit]:
        """The mentions, values and noun phrases that start at a token and can fill the slot."""
        for head in range(first, min(first + 12, self.end)):
            is_known = self.chart.mention_at(head) or self.chart.trigger_at(head) or self.parse.name_labels[head]
            is_phrase = heads_phrase(self.parse, head) or self.parse.pos[head] == "PRON"
            fit = fit_of(self.chart, head, self.constraints[slot.name]) if is_known or is_phrase else None
            if fit and first in (fit.tokens[0], phrase_of(self.parse, head)[0]):
                yield fit

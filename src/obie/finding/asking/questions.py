"""Reads a question: what sort of thing it asks for, about what, and in which place of the clause.

The parser was trained on statements, so only its tags are used here.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from obie.collection.forms import day_of
from obie.extraction.general.roles import POSITIONS
from obie.finding.asking.words import kin_of, plain, senses, words_of
from obie.language.clauses import IDENTITY, OBJECT, SUBJECT
from obie.language.dictionary import PREPOSITIONS, base_forms, is_everyday_word, is_participle, known_words
from obie.language.parse import Parse
from obie.language.parser import parse_text
from obie.language.times.finding import find_times

WHO, WHAT, WHEN, WHERE, HOW_MANY = "who", "what", "when", "where", "how many"
_KINDS = {"who": WHO, "whom": WHO, "whose": WHO, "what": WHAT, "which": WHAT, "when": WHEN, "where": WHERE}
_FOCUS_KINDS = {
    **dict.fromkeys(("date", "day", "month", "year", "time"), WHEN),
    **dict.fromkeys(("city", "town", "village", "country", "region", "province", "place"), WHERE),
}
_BE = frozenset({"is", "are", "was", "were", "be", "been", "being", "'s", "got", "get"})
_DO = frozenset({"do", "does", "did", "will", "would", "can", "could", "may", "might", "should", "must"})
_HAVE = frozenset({"has", "have", "had"})
_RELATIVES = ("that", "who", "which", "whose", "when", "where")
_PARTICLES = ("up", "off", "down", "out", "over", "away")
_EMPTY = frozenset({"there", "together", "kind", "sort", "type", "ever", "exactly", "so", "far", "total", "please"})
_LIGHT = frozenset({"happen", "occur", "use", "take place", "carry out", "commit", "perpetrate", "involve"})
_CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "NUM", "X", "ADV", "INTJ")
_IDIOMS = {("take", "part"): "participate", ("take", "place"): "take place"}


@dataclass(frozen=True, slots=True)
class Term:
    word: str
    senses: frozenset[str]
    kin: frozenset[str] = frozenset()
    name: int | None = None  # the same for the words of one name


@dataclass(slots=True)
class Question:
    kind: str | None
    terms: list[Term] = field(default_factory=list)  # its content words, with the predicate and the focus
    predicate: Term | None = None  # a verb, or the noun in "Who is the editor of …"
    focus: Term | None = None  # the noun in "Which bank …" or "How many people …"
    wanted: str | None = None  # the answer's place in the clause: subject, object, "is", or a preposition
    given: dict[str, list[Term]] = field(default_factory=dict)  # the subject or the object that it states
    names: list[str] = field(default_factory=list)
    date: str | None = None  # a year, month or day
    is_amount: bool = False  # "How much", "How old"
    is_negated: bool = False
    wants_event: bool = False  # "What happened to …"

    def names_in(self, text: str) -> set[Term]:
        """The words of its names that the text is a form of. Ann Lee is not Bob Lee, though either is Lee."""
        words, found = set(words_of(text)), set()
        for number in {term.name for term in self.terms} - {None}:
            name = [term for term in self.terms if term.name == number]
            shared = {term for term in name if term.senses & words}
            if len(shared) >= min(2, len(name), len(words)):
                found |= shared
        return found


def read_question(text: str) -> Question:
    text = re.sub(r"(?i)^\W*(?:please |can you |could you |tell me |do you know |i want to know )+", "", text)
    is_cased = any(word[0].islower() for word in text.split()[1:]) and not text.islower()
    text = text.strip().rstrip("?!. ") + "?"
    return _Reader(parse_text(text if is_cased or len(text.split()) < 3 else text.lower()), is_cased=is_cased).read()


class _Reader:
    def __init__(self, parse: Parse, *, is_cased: bool) -> None:
        """If she has not marked the names by their capitals, those of the parse are guesses."""
        self._is_cased = is_cased
        self._parse, self._words = parse, [word.replace("’", "'") for word in parse.lowers]
        self._end = len(parse) - 1
        self._terms: dict[int, Term] = {}

    def read(self) -> Question:
        words = self._words
        asked = next((t for t, word in enumerate(words) if word in _KINDS or word in ("how", "why")), None)
        question = Question(None if asked is None else _KINDS.get(words[asked]))
        if asked is not None and words[asked] == "how" and words[asked + 1] in ("many", "much", "old"):
            question.kind, question.is_amount = HOW_MANY, words[asked + 1] != "many"
        if asked is not None and words[asked] not in ("who", "whom") and any(w in _BE | _DO for w in words[:1]):
            question.kind = None  # "Did they say when …"
        self._read_terms(question, asked)
        if question.kind and asked is not None:
            self._read_clause(question, asked)
        question.terms = list(self._terms.values())
        question.is_negated = any(word in ("not", "n't", "never") for word in words)
        return question

    def _read_terms(self, question: Question, asked: int | None) -> None:
        parse, timed = self._parse, set[int]()
        for time in find_times(parse, None):
            if time.type in ("DATE", "TIME") and (day := day_of(time.value)):
                question.date = day
                timed.update(range(*time.tokens))
        names: dict[int, list[str]] = {}
        for t, word in enumerate(self._words[: self._end]):
            is_name = t > 0 and parse.words[t][0].isupper() and t != asked
            is_name &= self._is_cased or not (base_forms(word, "verb") and is_everyday_word(word))
            if word in POSITIONS and not any(parse.words[n][0].isupper() for n in (t - 1, t + 1) if n > 0):
                is_name = False  # "the CEO of Acme", but "Ann King"
            is_function = word in _BE | _DO | _HAVE | _EMPTY or word in _KINDS or word in ("how", "many", "much", "not")
            if t in timed or not re.search(r"\w", word) or not (is_name or parse.pos[t] in _CONTENT):
                continue
            if is_name:
                before = self._terms.get(t - 1) or (_follows_joint(self._words, t) and self._terms.get(t - 2))
                number = before.name if before and before.name is not None else t
                names.setdefault(number, []).append(parse.words[t])
                self._terms[t] = Term(plain(word), frozenset({plain(word), plain(word).removesuffix("s")}), name=number)
            elif not is_function and word not in PREPOSITIONS and not _follows_joint(self._words, t + 1):
                self._terms[t] = _term(word)
        question.names = [" ".join(own) for own in names.values()]

    def _read_clause(self, question: Question, asked: int) -> None:
        words, at = self._words, asked + 1 + (question.kind == HOW_MANY)
        if question.kind in (WHAT, HOW_MANY) or words[asked] == "whose":
            at = self._read_focus(question, at)
        if words[asked + 1] == "old":
            question.focus = _term("age")
            self._terms.pop(asked + 1, None)
        verb, subject, is_passive = self._find_verb(at)
        if verb is None:
            self._read_copula(question, at + (words[at] in _BE))
            return
        last = self._read_verb(question, verb)
        question.wants_event = (
            words[asked] == "what" and verb == asked + 1 and words[verb].startswith(("happen", "occur"))
        )
        stated = [self._terms[t] for t in self._phrase(subject, verb) if t in self._terms]
        following = [self._terms[t] for t in self._phrase(last + 1, self._end) if t in self._terms]
        if stated:
            question.given[OBJECT if is_passive else SUBJECT] = stated
        if following and not is_passive:
            question.given[OBJECT] = following
        if is_passive and "by" in words[verb:]:
            by = self._phrase(words.index("by", verb) + 1, self._end)
            question.given |= {SUBJECT: own} if (own := [self._terms[t] for t in by if t in self._terms]) else {}
        if question.kind in (WHEN, WHERE):
            return
        # A preposition before the question word, or one that has lost its object: "Who does she work for?"
        ends = [asked - 1] * (asked > 0) + [t for t in range(verb, self._end) if self._is_stranded(t) and t != last]
        preposition = next((words[t] for t in ends if words[t] in PREPOSITIONS), None)
        if preposition and (subject < verb or asked > 0):
            question.wanted = SUBJECT if preposition == "by" else preposition
        else:
            question.wanted = preposition or (OBJECT if is_passive or subject < verb else SUBJECT)

    def _read_focus(self, question: Question, at: int) -> int:
        """Returns the token after it."""
        parse, words, stop = self._parse, self._words, at
        while stop < self._end and words[stop] not in _BE | _DO | _HAVE:
            is_noun = any(t in self._terms and parse.pos[t] != "ADJ" for t in range(at, stop))
            if self._is_finite(stop) and (is_noun or (question.kind == WHAT and parse.pos[stop] == "VERB")):
                break
            stop += 1
        own = [t for t in range(at, stop) if t in self._terms]
        head = self._phrase(own[0], stop)[-1:] if own else []
        if head and head[0] in self._terms:
            question.focus = self._terms[head[0]]
            if question.kind == WHAT and (kind := _FOCUS_KINDS.get(parse.lemmas[head[0]])):
                question.kind = kind
                del self._terms[head[0]]
        return stop

    def _find_verb(self, at: int) -> tuple[int | None, int, bool]:
        """The main verb, where its subject starts if that comes between, and whether it is passive."""
        parse, words, first = self._parse, self._words, self._words[at]
        if first not in _BE | _DO | _HAVE:
            verb = next((t for t in range(at, self._end) if self._can_be_verb(t)), None)
            return verb, verb or at, False
        rest = [t for t in range(at + 1, self._end) if self._can_be_verb(t)]
        if relative := next((t for t in range(at + 2, self._end) if words[t] in _RELATIVES), None):
            inner = next((t for t in rest if t > relative), None)
            rest = [t for t in rest if t != inner]
        is_passive = not _BE.isdisjoint(words[at : rest[-1] if rest else at])
        if first in _DO and not is_passive:
            bare = [t for t in rest if words[t] in known_words("verb") and t > at + 1 and words[t - 1] != "to"]
            bare = bare or [t for t in rest if t == at + 2]
            verb = next((t for t in bare if parse.pos[t] == "VERB"), None) or self._likeliest(bare)
        else:
            forms = [
                t for t in rest if is_participle(words[t]) or (words[t].endswith("ing") and parse.pos[t] == "VERB")
            ]
            forms = [t for t in forms if t == at + 1 or parse.pos[t + 1] not in ("NOUN", "PROPN") or first in _HAVE]
            verb = forms[0] if forms else None
        if verb is None:
            return (at, at, False) if first in _HAVE else (None, at, False)
        subject = next((t for t in range(at + 1, verb) if t in self._terms or parse.pos[t] == "PRON"), verb)
        return verb, subject, is_passive and not words[verb].endswith("ing")

    def _likeliest(self, bare: list[int]) -> int | None:
        """The first that cannot be a noun's modifier, as "bomb" is in "the bomb attack"."""
        return next((t for t in bare if t + 1 not in bare), None)

    def _read_verb(self, question: Question, verb: int) -> int:
        """Returns its last token."""
        words = self._words
        base, following = (*base_forms(words[verb], "verb"), words[verb])[0], words[verb + 1]
        phrasal = _IDIOMS.get((base, following)) or (f"{base} {following}" if following in _PARTICLES else None)
        last = verb + bool(phrasal)
        self._terms.pop(last, None)
        self._terms[verb] = question.predicate = _term(
            phrasal or words[verb], *[words[verb]] * (following in _PARTICLES)
        )
        if (phrasal or base) in _LIGHT:
            # "When did the bombing happen?" is about a bombing.
            del self._terms[verb]
            nouns = [term for term in self._terms.values() if term.name is None and term is not question.focus]
            question.predicate = next((term for term in reversed(nouns) if len(term.senses) > 1 or term.kin), None)
        return last

    def _read_copula(self, question: Question, at: int) -> None:
        """ "Who is Ann Lee?", "Who is the editor of the Post?", "Where is the depot?"."""
        phrase = [self._terms[t] for t in self._phrase(at, self._end) if t in self._terms]
        if self._words[at] in PREPOSITIONS or (question.kind == HOW_MANY and not question.is_amount):
            return
        if phrase and phrase[-1].name is None and question.kind in (WHO, WHAT):
            question.predicate, question.wanted = phrase[-1], IDENTITY
        elif phrase:
            question.given[IDENTITY] = phrase
            question.wanted = IDENTITY if question.kind in (WHO, WHAT) else None

    def _phrase(self, first: int, stop: int) -> range:
        """Up to the first preposition or relative pronoun."""
        ends = (t for t in range(first, stop) if self._words[t] in PREPOSITIONS or self._words[t] in _RELATIVES)
        return range(first, next(ends, stop))

    def _can_be_verb(self, token: int) -> bool:
        is_name = token in self._terms and self._terms[token].name is not None
        is_after_article = self._parse.tags[token - 1] in ("DT", "POS", "PRP$") and self._words[token - 1] != "that"
        is_auxiliary = self._words[token] in _BE | _DO | _HAVE
        return bool(base_forms(self._words[token], "verb")) and not (is_name or is_after_article or is_auxiliary)

    def _is_finite(self, token: int) -> bool:
        return self._can_be_verb(token) and (self._parse.pos[token] == "VERB" or is_participle(self._words[token]))

    def _is_stranded(self, token: int) -> bool:
        following = self._words[token + 1]
        return self._words[token] in PREPOSITIONS and (following == "?" or following in ("in", "on", "during"))


def _follows_joint(words: list[str], token: int) -> bool:
    """Whether the word before the token only joins the parts of a name."""
    return words[token - 1] in ("de", "del", "van", "von", "da", "bin", "al", "-", "&")


def _term(*spellings: str) -> Term:
    own = frozenset(sense for word in spellings for sense in senses(word))
    return Term(plain(spellings[0]), own, kin_of(own))

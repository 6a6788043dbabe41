"""What a phrase of time is read against: the document's date, the dates told of so far, and its clause's tense."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from obie.language.numbers import number_value
from obie.language.parse import Parse, Tokens
from obie.language.realis import stance_of
from obie.language.times.periods import Anchor, full_year, nearest_year
from obie.language.times.words import NARRATIVE_STEPS, STEPS
from obie.language.windows import Window

if TYPE_CHECKING:
    from regex import Match

_FARTHEST = 8  # steps up the tree to a verb with a tense
_MEMORY = 3  # sentences for which a narrative's year holds
_AHEAD = frozenset({"schedule", "expect", "plan", "due", "set", "slate", "postpone", "payable", "expire", "adjourn"})


class Reading(NamedTuple):
    type: str
    value: str
    mod: str | None = None


class Rule(NamedTuple):
    cue: str  # the kind of word that every match has
    pattern: str
    read: Callable[[Phrase], Reading | None]


@dataclass
class Setting:
    now: Anchor
    day_first: bool | None = None  # in dates written with numbers alone
    told: Anchor = field(default_factory=Anchor)  # the date last spoken of
    told_value: str = ""
    told_in: int = 0  # sentence
    years_told: int = 0  # how many dates running have been of an earlier year
    is_news: bool = False  # whether a day near the document's own has been spoken of
    quarter: str | None = None  # the one that accounts report on
    quarter_in: int = 0  # the sentence that last spoke of it

    def tell(self, value: str, sentence: int) -> None:
        told = Anchor.of(value)
        if told.year or value.startswith("XXXX"):
            is_history = bool(told.year and self.now.year and told.year < self.now.year - 1)
            self.years_told = self.years_told + 1 if is_history else 0
            self.is_news |= bool(told.date and self.now.date and abs(told.date - self.now.date).days <= 7)
            self.told, self.told_value, self.told_in = told, value, sentence


@dataclass
class Phrase:
    """A match of a rule's pattern."""

    match: Match[str]
    window: Window
    parse: Parse
    setting: Setting

    def __getitem__(self, group: str) -> str:
        return (self.match[group] or "") if group in self.match.re.groupindex else ""

    @cached_property
    def tokens(self) -> Tokens:
        return self.window.tokens(*self.match.span())

    @property
    def sentence(self) -> int:
        return self.parse.sentence_of(self.tokens[0])

    def token(self, group: str) -> int:
        return self.window.token(self.match.start(group))

    def number(self, group: str) -> int:
        return int(number_value(self[group]))

    def is_title(self, group: str) -> bool:
        """Whether a common word has a capital in running text, as in "the film High Noon"."""
        token = self.token(group)
        first, stop = self.parse.sentences[self.sentence]
        is_running = any(
            word.islower() and len(word) > 4 for word in self.parse.words[max(first, token - 9) : min(stop, token + 9)]
        )
        return token > first and self.parse.words[token].istitle() and is_running

    def follows(self, pattern: str) -> Match[str] | None:
        return self.window.before(self.match.start(), pattern)

    def precedes(self, pattern: str) -> Match[str] | None:
        return self.window.after(self.match.end(), pattern)

    @cached_property
    def direction(self) -> int:
        """Whether the phrase's clause looks back (-1) or ahead (1), or does not say (0)."""
        if self.follows("since (?:the |early |late |mid-)?"):
            return -1
        if self.follows(r"effective |as (?:soon|early) as (?=\w+day)"):
            return 1
        parse, token, is_infinitive = self.parse, self.tokens[1] - 1, False
        for _ in range(_FARTHEST):
            if parse.lemmas[token] in _AHEAD and (is_infinitive or parse.tags[token] != "VBD"):
                is_arranged = is_infinitive or parse.pos[token] == "ADJ" or self.follows("(?:for|until|to) ")
                is_for = any(parse.lowers[child] == "for" for child in parse.children[token])
                if is_arranged or parse.tags[token] in ("VBZ", "VBP") or (is_for and parse.tags[token] == "VBN"):
                    return 1
            if parse.pos[token] in ("VERB", "AUX"):
                marks = {parse.lowers[child] for child in parse.children[token] if parse.deps[child] == "aux"}
                tense = stance_of(parse, token).tense
                if tense == "future" or (marks & {"would", "could", "may", "should", "must"} and "have" not in marks):
                    return 1
                is_intended, is_infinitive = is_infinitive, "to" in marks
                if tense and not is_infinitive:
                    return -1 if tense == "past" else int(is_intended and parse.lemmas[token] in ("be", "go", "have"))
                if parse.tags[token] == "VBN" and parse.deps[token] == "acl" and not is_intended:
                    return -1  # "The deal, announced Friday, will close soon."
            token = parse.heads[token]
        return 0

    def stepped(self, step: str) -> Anchor:
        """What "next" counts from, and what "the next" does."""
        is_told = step in NARRATIVE_STEPS and not (step == "the next" and self.direction > 0)
        return self.setting.told if is_told else self.setting.now

    def narrated_year(self, month: int) -> int | None:
        """The year that a story in the past has reached, for a month named without one."""
        setting = self.setting
        is_story = (setting.years_told >= 2 and not setting.is_news) or not setting.now.year
        is_near = self.sentence - setting.told_in <= _MEMORY + 2 * min(setting.years_told, 6)
        if not (is_story and setting.told.year and is_near and self.direction < 0):
            return None
        has_turned = setting.told.month and setting.told.month - month >= 6  # "in November 1941 ... in February"
        return setting.told.year + bool(has_turned)

    def reported_quarter(self) -> str | None:
        """The quarter that the sentences just before report on, if they do."""
        if self.sentence - self.setting.quarter_in > 2 * _MEMORY:
            return None
        self.setting.quarter_in = self.sentence
        return self.setting.quarter

    @property
    def has_year(self) -> bool:
        return bool(self["year"] or self["year_step"])

    def stated_year(self) -> int | None:
        if step := self["year_step"]:
            year = self.stepped(step).year
            return year and year + STEPS[step]
        written = self["year"].lstrip("'")
        if not written.isdigit():
            century, rest = written.replace("-", " ").split(maxsplit=1)
            return int(100 * number_value(century) + number_value(rest))
        if len(written) == 2:
            return full_year(int(written), self.setting.now if self.setting.now.year else self.setting.told)
        return int(written)

    def year(self, month: int) -> int | None:
        """The year that the phrase states, or else the likeliest one for that month."""
        if self.has_year:
            return self.stated_year()
        if step := self["step"]:
            anchor, steps = self.stepped(step), STEPS[step]
            is_other_year = anchor.month is None or (month - anchor.month) * steps <= 0
            return anchor.year and anchor.year + steps * is_other_year
        return self.narrated_year(month) or nearest_year(self.setting.now, month, self.direction)

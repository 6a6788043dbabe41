"""spaCy's rules for parts of speech and irregular lemmas, without trying every pattern at every token."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any


class WordRules:
    """The patterns have one token or two. Each token of each is a bit, so that all are tried at once."""

    def __init__(self, patterns: Sequence[dict[str, Any]], lemma: Callable[[str, str, str], str]) -> None:
        self._tests: list[dict[str, Any]] = []
        self._effects: dict[int, dict[str, str]] = {}
        self._alone = self._before = self._after = 0
        for rule, tests in [(own, tests) for own in patterns for tests in own["patterns"]]:
            self._effects[bit := 1 << len(self._tests) + rule["index"]] = rule["attrs"]
            self._alone |= bit * (len(tests) == 1)
            self._before |= bit * (len(tests) == 2 and rule["index"] == 0)
            self._after |= bit * (rule["index"] == 1)
            self._tests += tests
        self._lemma = lemma
        self._by_word = lru_cache(1 << 16)(
            lambda word: self._passed("LOWER", word.lower()) & self._passed_by_all("IS_SPACE", False)
        )
        self._passed_by_all = lru_cache(None)(self._passed)
        self._tests_of = lru_cache(None)(self._sorted)
        self._effect = lru_cache(None)(self._merged)
        self._reading = lru_cache(1 << 17)(self._read)

    def read(self, words: Sequence[str], tags: Sequence[str], deps: Sequence[str]) -> Iterator[tuple[str, str]]:
        """Each token's part of speech and lemma."""
        passed = [
            self._by_word(word) & self._passed_by_all("TAG", tag) & self._passed_by_all("DEP", dep)
            for word, tag, dep in zip(words, tags, deps, strict=True)
        ]
        for word, last, own, following in zip(words, [0, *passed], passed, [*passed[1:], 0], strict=False):
            yield self._reading(word, own & (self._alone | self._before & following >> 1 | self._after & last << 1))

    def _read(self, word: str, matched: int) -> tuple[str, str]:
        effect = self._effect(matched)
        pos = effect.get("POS", "")
        return pos, (effect.get("LEMMA") or self._lemma(word, pos, effect.get("MORPH", ""))).lower()

    def _merged(self, matched: int) -> dict[str, str]:
        """A later rule overrules an earlier one."""
        return {key: value for bit, effect in self._effects.items() if bit & matched for key, value in effect.items()}

    def _passed(self, attribute: str, value: object) -> int:
        usual, named, patterns = self._tests_of(attribute)
        found = (bit for bit, pattern in patterns if pattern.search(str(value)))
        return usual ^ named.get(value, 0) | sum(found)

    def _sorted(self, attribute: str) -> tuple[int, dict[object, int], list[tuple[int, re.Pattern[str]]]]:
        """The tests that most values pass, those that each named value turns, and those that need a search."""
        usual, named, patterns = 0, dict[object, int](), []
        for number, test in enumerate(self._tests):
            wanted, bit = test.get(attribute, {"NOT_IN": []}), 1 << number
            [(operator, values)] = wanted.items() if isinstance(wanted, dict) else [("IN", [wanted])]
            if operator == "REGEX":
                patterns.append((bit, re.compile(str(values))))
                continue
            usual |= bit * (operator == "NOT_IN")
            named |= {value: named.get(value, 0) | bit for value in values}
        return usual, named, patterns

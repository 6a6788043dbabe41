"""The names that the user says are of one thing, and those that she says are not."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import combinations, permutations

from obie.located import read_yaml

Words = tuple[str, ...]
_MOST_NAMES = 1000  # in a group, since each is listed with each other


@dataclass(frozen=True, slots=True)
class Aliases:
    same: Mapping[Words, list[Words]] = field(default_factory=dict)
    different: frozenset[frozenset[Words]] = frozenset()


def read_aliases(text: str, file: str, words_of: Callable[[str], Words]) -> Aliases:
    root = read_yaml(text, file)
    same: dict[Words, list[Words]] = {}
    different: set[frozenset[Words]] = set()
    for part, groups in sorted(root.fields(("same", "different")).items(), reverse=True):
        for group in groups.items():
            names = sorted({words_of(name) for name, _ in group.texts()})
            if len(names) < 2:
                group.fault("List two or more different names in each group, as in `- [IBM, Big Blue]`.")
            elif len(names) > _MOST_NAMES:
                group.fault(f"A group can have up to {_MOST_NAMES:,} names. Keep those that documents use.")
            elif part == "same":
                for name, other in permutations(names, 2):
                    same.setdefault(name, []).append(other)
            else:
                different.update(map(frozenset, combinations(names, 2)))
                for name in names:
                    for other in sorted(other for other in set(same.get(name, ())).intersection(names) if name < other):
                        group.fault(f'"{" ".join(name)}" and "{" ".join(other)}" are also listed as the same.')
    root.raise_faults()
    return Aliases(same, frozenset(different))

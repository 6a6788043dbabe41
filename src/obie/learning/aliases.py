"""Names that the labels give to one thing, and that no likeness of spelling would show."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations

from obie.documents.labels import Labels
from obie.domain.aliases import Words
from obie.extraction.variants import name_words, shortens

_MOST_NAMES = 12  # of one thing in one document


def learn_aliases(documents: Iterable[Labels]) -> tuple[tuple[Words, Words], ...]:
    """Pairs that are one thing in two documents or more, and in most of those that label both."""
    things = [
        [sorted(set(filter(None, (name_words([name]) for name in names))))[:_MOST_NAMES] for names in _things(labels)]
        for labels in documents
    ]
    together = Counter(
        pair for document in things for pair in {p for names in document for p in combinations(names, 2)}
    )
    holders: dict[Words, set[int]] = {}
    for number, document in enumerate(things):
        for name in (name for names in document for name in names):
            holders.setdefault(name, set()).add(number)
    return tuple(
        (one, other)
        for (one, other), count in sorted(together.items())
        if count > max(1, 2 / 3 * len(holders[one] & holders[other]))
        and not shortens(*sorted((one, other), key=len), is_person=False)
    )


def _things(labels: Labels) -> Iterator[list[str]]:
    yield from (filler for fillers in (labels.fillers() or {}).values() for filler in fillers)
    ends = labels.ends()
    for entity in labels.entities or ():
        names = (labels.text[mention.start : mention.end] for mention in ends[entity.id] if mention.type)
        # "The company" describes one thing here and another there.
        yield [
            name
            for name in names
            if name.split(" ")[0].lower() not in ("the", "a", "an", "this", "that", "its", "his", "her")
        ]

"""What people have said is one thing or two. It overrules resolution, in the order in which it was said."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from obie.collection.expansions import Contexts
from obie.collection.forms import Member
from obie.collection.namesakes import Group, share_out

IDENTITY = "identity"
Witness = tuple[str, str]
"""A document's id, and the label of a name or incident in it. So the log holds none of its words."""


@dataclass(frozen=True, slots=True)
class Decision:
    is_same: bool
    sides: tuple[frozenset[Witness], frozenset[Witness]]
    names: frozenset[str]  # labels of names that go with the first side in any document, later ones too

    @classmethod
    def of(cls, entry: Mapping[str, Any]) -> Decision:
        first, second = (frozenset((document, label) for document, label in side) for side in entry["sides"])
        return cls(entry["same"], (first, second), frozenset(entry.get("names", ())))

    @property
    def witnesses(self) -> frozenset[Witness]:
        return self.sides[0] | self.sides[1]


def witness_of(member: Member) -> Witness:
    return member.document, member.labels.split()[0]


def witnessed(witness: Witness, members: Iterable[Member]) -> Member | None:
    """Which of a document's members it means. Its name there may since have become an alias."""
    options = [member for member in members if witness[1] in member.labels.split()]
    return min(options, key=lambda member: (not member.labels.startswith(witness[1]), member.key), default=None)


def obey(groups: list[Group], decisions: Sequence[Decision], contexts: Contexts) -> list[Group]:
    homes = {member: group for group in groups for member in group}
    by_document = defaultdict(list)
    for member in homes if decisions else ():
        by_document[member.document].append(member)
    for decision in decisions:
        first, second = (
            [meant for w in sorted(side) if (meant := witnessed(w, by_document.get(w[0], ())))]
            for side in decision.sides
        )
        for member in (*first, *second):
            member.doubt = None
        if decision.is_same and first and second:
            parts = {id(homes[member]): homes[member] for member in (*first, *second)}
            whole = [member for part in parts.values() for member in part]
            homes |= dict.fromkeys(whole, whole)
        elif not decision.is_same:
            for group in {id(homes[member]): homes[member] for member in second}.values():
                for part in _divided(group, set(first), set(second), decision.names, contexts):
                    homes |= dict.fromkeys(part, part)
    return list({id(group): group for group in homes.values()}.values())


def _divided(
    group: Group, first: set[Member], second: set[Member], names: frozenset[str], contexts: Contexts
) -> list[Group]:
    ours = [m for m in group if m in first or (m not in second and m.labels[:10] in names)]
    theirs, taken = [m for m in group if m in second and m not in first], set(ours)
    if not ours or not theirs:
        return [group]
    later = [member for member in group if member not in taken and member not in second]
    theirs += later if names else share_out(later, [ours, theirs], contexts)
    return [ours, theirs]

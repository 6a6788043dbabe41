"""Groups copies, stories and incidents. Each is compared with a few neighbours under each of its handles."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product, starmap
from typing import TYPE_CHECKING, Any

from obie.collection.forms import COPY, INCIDENT, STORY, Member, code
from obie.collection.reports import SURE, Report, are_apart, concerned, report_likeness
from obie.collection.stories import copy_likeness, story_likeness

if TYPE_CHECKING:
    from obie.collection.members import Members

LIKENESS: dict[str, Callable[[Any, Any], float]] = {
    COPY: copy_likeness,
    STORY: story_likeness,
    INCIDENT: report_likeness,
}
Links = Mapping[tuple[Member, Member], float]
_MOST_CHECKED = 40  # of each group's members, when two are about to be joined
_LARGEST_STORY = 100  # documents. More are a running theme, in which "the driver" is many people.
read_form = lru_cache(maxsize=1 << 14)(json.loads)


def strength(one: Member, other: Member) -> float:
    """0 for no link."""
    if one.document == other.document:
        return 0
    return LIKENESS[one.kind](read_form(one.stored_form), read_form(other.stored_form))


def stories(seeds: list[Member], members: Members) -> Iterator[tuple[Member, int]]:
    """A number for the story of each document that the seeds bear on. The walk never goes far into a theme."""
    done: set[Member] = set()
    in_themes: set[Member] = set()
    while seeds:
        if (first := seeds.pop()) in done:
            continue
        story, waiting = {first}, [first]
        while waiting and len(story) <= _LARGEST_STORY and story.isdisjoint(in_themes):
            one = waiting.pop()
            linked = [
                other
                for other in members.numbered(members.near(one.number))
                if other not in story and strength(one, other)
            ]
            story.update(linked)
            waiting += linked
        if len(story) > _LARGEST_STORY or not story.isdisjoint(in_themes):
            in_themes |= story
        own = story - done
        for block in {member.block for member in own} - {None}:
            seeds += members.in_block(block)
        done |= own
        founder = min(member.key for member in story)
        yield from ((member, code(STORY, *(member.key if member in in_themes else founder))) for member in own)


class _Joined:
    """A group while it is being put together. What is asked of it must not cost more as it grows."""

    __slots__ = "_kept", "documents", "members"

    def __init__(self, member: Member) -> None:
        self.members, self.documents = [member], {member.document}
        self._kept: tuple[list[Report], set[str]] | None = None

    def take(self, other: _Joined) -> None:
        self.members += other.members
        self.documents |= other.documents

    def _checked(self) -> tuple[list[Report], set[str]]:
        if self._kept:
            return self._kept
        reports = [read_form(member.stored_form) for member in self.members[:_MOST_CHECKED]]
        checked = reports, concerned(reports)
        self._kept = checked if len(reports) == _MOST_CHECKED else None  # From here on they stay the same.
        return checked

    def is_apart_from(self, other: _Joined) -> bool:
        """A document's own incidents were told apart when it was read."""
        if not self.documents.isdisjoint(other.documents):
            return True
        (ours, here), (theirs, there) = self._checked(), other._checked()
        return bool(here and there and here.isdisjoint(there)) or any(starmap(are_apart, product(ours, theirs)))


def group_linked(members: Sequence[Member], links: Links) -> list[list[Member]]:
    """The strongest links first. A vague report cannot tie together two that are known to be apart."""
    groups = {member: _Joined(member) for member in members}
    for member in members:
        member.doubt = None
    for (one, other), weight in sorted(links.items(), key=lambda item: (-item[1], item[0][0].key, item[0][1].key)):
        if groups[one] is groups[other]:
            continue
        large, small = sorted((groups[one], groups[other]), key=lambda group: len(group.members), reverse=True)
        if one.kind == INCIDENT and large.is_apart_from(small):
            continue
        if one.kind == INCIDENT and weight < SURE:
            (one if groups[one] is small else other).doubt = "The two reports agree in little."
        large.take(small)
        groups |= dict.fromkeys(small.members, large)
    return [group.members for group in dict.fromkeys(groups.values())]

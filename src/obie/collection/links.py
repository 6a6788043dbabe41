"""Groups copies, stories and incidents. Each is compared with a few neighbours under each of its handles."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from obie.collection.forms import COPY, INCIDENT, STORY, Member, code
from obie.collection.reports import SURE, are_apart, concerned, report_likeness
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
            seeds += members.where("m.block = ?", block)
        done |= own
        founder = min(member.key for member in story)
        yield from ((member, code(STORY, *(member.key if member in in_themes else founder))) for member in own)


def group_linked(members: Sequence[Member], links: Links) -> list[list[Member]]:
    """The strongest links first. A vague report cannot tie together two that are known to be apart."""
    groups = {member: [member] for member in members}
    for member in members:
        member.doubt = None
    for (one, other), weight in sorted(links.items(), key=lambda item: (-item[1], item[0][0].key, item[0][1].key)):
        large, small = sorted((groups[one], groups[other]), key=len, reverse=True)
        if large is small or (one.kind == INCIDENT and _are_apart(large, small)):
            continue
        if one.kind == INCIDENT and weight < SURE:
            (one if groups[one] is small else other).doubt = "The two reports agree in little."
        large += small
        groups |= dict.fromkeys(small, large)
    return list({id(group): group for group in groups.values()}.values())


def _are_apart(one: list[Member], other: list[Member]) -> bool:
    """A document's own incidents were told apart when it was read."""
    if not {member.document for member in one}.isdisjoint(member.document for member in other):
        return True
    ours, theirs = ([read_form(member.stored_form) for member in side[:_MOST_CHECKED]] for side in (one, other))
    if (here := concerned(ours)) and (there := concerned(theirs)) and here.isdisjoint(there):
        return True
    return any(are_apart(a, b) for a in ours for b in theirs)

"""Which members must be grouped again when some have changed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence

from obie.collection.decisions import Decision
from obie.collection.forms import INCIDENT, Member
from obie.collection.links import LIKENESS, group_linked, strength
from obie.collection.members import Members
from obie.collection.namesakes import Group


class Reach:
    """All that share a block, a merge, a present id or a link that holds with the seeds, and so on from those.

    Links that do not hold chain most incidents together. An incident at the end of one is only on the `border`: it
    is put together from its own links once more, and while no link to it holds, nothing beyond it can have changed.
    """

    def __init__(self, members: Members, decisions: Sequence[Decision]) -> None:
        self._members = members
        self._merged: dict[Member, list[Member]] = defaultdict(list)
        for decision in (decision for decision in decisions if decision.is_same):
            for member in (own := members.witnessed(decision.witnesses)):
                self._merged[member] += own
        self.reached: set[Member] = set()
        self._border: set[Member] = set()
        self._links: dict[tuple[Member, Member], float] = {}
        self._seen: set[int | str | None] = {None}  # blocks and ids

    def linked_groups(self, seeds: Iterable[Member]) -> list[Group]:
        """Finds what is `reached`, and gives the groups of the copies and incidents in that."""
        waiting, groups = list(seeds), []
        while waiting:
            self._spread(waiting)
            linked = (member for member in self.reached | self._border if member.kind in LIKENESS)
            groups = group_linked(sorted(linked, key=lambda member: member.key), self._links)
            groups = [group for group in groups if not self.reached.isdisjoint(group)]
            waiting = [member for group in groups for member in group if member not in self.reached]
        return groups

    def _spread(self, waiting: list[Member]) -> None:
        while waiting:
            if (member := waiting.pop()) in self.reached:
                continue
            self.reached.add(member)
            waiting += self._merged.get(member, ())
            if member.block not in self._seen:
                waiting += self._members.in_block(member.block)
            if member.thing not in self._seen:
                waiting += self._members.of_thing(member.thing)
            self._seen.update((member.block, member.thing))
            for other in self._link(member, self.reached) if member.kind in LIKENESS else ():
                if other not in self._border:
                    waiting += self._meet(other)

    def _meet(self, member: Member) -> Group:
        """Puts its incident on the border. Returns it instead if it is a copy, or is itself to be grouped again."""
        if member.kind != INCIDENT or member.pending or member.block in self._seen:
            return [member]
        incident = self._members.in_block(member.block)
        if any(own.pending for own in incident):
            self._seen.add(member.block)
            return incident
        self._border.update(incident)
        for own in incident if len(incident) > 1 else ():
            self._link(own, (), among={other.number for other in incident})
        return []

    def _link(self, member: Member, done: Container[Member], among: set[int] | None = None) -> Group:
        """Notes its links to its neighbours, and returns those that have one."""
        near, linked = self._members.near(member.number), []
        for other in self._members.numbered(near & among if among else near):
            pair = (member, other) if member.key < other.key else (other, member)
            if other not in done and (weight := self._links.get(pair) or strength(*pair)):
                self._links[pair] = weight
                linked.append(other)
        return linked

"""Finds which members are one thing. The result depends on the documents and not on their order.

Only what a change can reach is done again: the blocks of the names that came or went, the longer names that
their words may stand for, and the copies and incidents that join or leave theirs.
"""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import attrgetter

from obie.collection.decisions import IDENTITY, Decision, obey
from obie.collection.expansions import expand
from obie.collection.forms import COPY, DESCRIPTION, INCIDENT, NAME, STORY, Member, block_of, code
from obie.collection.links import LIKENESS, stories
from obie.collection.members import TO_BLOCK, TO_GROUP, UNRESOLVED, Members
from obie.collection.namesakes import Group, group_descriptions, group_names
from obie.collection.reach import Reach
from obie.collection.things import keep_things
from obie.ontology.reading import uncollected
from obie.progress import Progress
from obie.store.database import State, transaction
from obie.store.log import Log

_BATCH = 4000  # Other writers get their turn after so many members.
_BY_KEY = attrgetter("key")


def resolve(database: sqlite3.Connection, progress: Progress) -> None:
    log, state = Log(database), State(database)
    standing = log.standing(IDENTITY)
    if (known := state.get("decisions", [])) != list(standing):
        with transaction(database):
            members, entries = Members(database), log.entries(IDENTITY)
            for number in set(known).symmetric_difference(standing).intersection(entries):
                members.disturb(member.number for member in members.witnessed(Decision.of(entries[number]).witnesses))
            state.put("decisions", list(standing))
    decisions, most = list(map(Decision.of, standing.values())), 0
    while left := _count_pending(database):
        most = max(most, left)
        if most > _BATCH:
            progress("Resolving", most - left, most)
        with transaction(database), uncollected():
            state.put(UNRESOLVED, False)
            _step(Members(database), decisions)
    if most > _BATCH:
        progress("Resolving", most, most)


def _count_pending(database: sqlite3.Connection) -> int:
    query = "SELECT (SELECT total(pending) FROM members WHERE pending) + (SELECT count(*) FROM things WHERE pending)"
    return int(database.execute(query).fetchone()[0])


def _step(members: Members, decisions: Sequence[Decision]) -> None:
    """Stories come first, since a description's block is its story's."""

    def pending(step: int, *kinds: str) -> list[Member]:
        condition = f"m.pending AND m.pending = ? AND m.kind IN ({', '.join('?' * len(kinds))}) LIMIT {_BATCH}"
        return members.where(condition, step, *kinds)

    if new := pending(TO_GROUP, STORY):
        _block_stories(members, new)
    elif new := pending(TO_BLOCK, DESCRIPTION):
        _block_descriptions(members, new)
    elif new := pending(TO_BLOCK, NAME):
        _block_names(members, new)
    else:
        things = [id_ for (id_,) in members.database.execute(f"SELECT id FROM things WHERE pending LIMIT {_BATCH}")]
        _group(members, pending(TO_GROUP, NAME, DESCRIPTION, INCIDENT, COPY), things, decisions)


def _block_stories(members: Members, new: list[Member]) -> None:
    """The documents of one story get one block."""
    query = f"UPDATE members SET pending = {TO_BLOCK} WHERE kind = ? AND source = ?"
    for member, block in stories(new, members):
        members.database.execute("UPDATE members SET pending = 0 WHERE number = ?", (member.number,))
        if member.block != block:
            member.block = block
            row = members.database.execute(
                "UPDATE members SET block = ? WHERE number = ? RETURNING source", (block, member.number)
            ).fetchone()
            members.database.execute(query, (DESCRIPTION, *row))


def _block_descriptions(members: Members, new: list[Member]) -> None:
    query = "SELECT block FROM members WHERE kind = ? AND source = (SELECT source FROM members WHERE number = ?)"
    for member in new:
        [story] = members.database.execute(query, (STORY, member.number)).fetchone()
        _move(members, member, code(story, *member.form.aliases[0]), None)
    _blocked(members, new)


def _block_names(members: Members, new: list[Member]) -> None:
    query = "SELECT key FROM handles WHERE member = ?1 UNION SELECT short FROM members WHERE number = ?1 AND short"
    keys = {key for member in new for (key,) in members.database.execute(query, (member.number,))}
    done = set(new)
    for key in sorted(keys):
        if members.may_be_expanded(key):
            sharing = members.where("m.short = ?1 OR m.number IN (SELECT member FROM handles WHERE key = ?1)", key)
            [word] = next(member.form.words for member in sharing if len(member.form.words) == 1)
            for member, words in expand(word, sharing, members.contexts):
                _move(members, member, block_of(words or member.form.words), " ".join(words) if words else None)
                done.add(member)
    _blocked(members, done)


def _move(members: Members, member: Member, block: int, expansion: str | None) -> None:
    if (block, expansion) != (member.block, member.expansion):
        members.leave_block(member)
        member.block, member.expansion = block, expansion
        query = "UPDATE members SET block = ?, expansion = ? WHERE number = ?"
        members.database.execute(query, (block, expansion, member.number))
        members.disturb([member.number])


def _blocked(members: Members, done: Iterable[Member]) -> None:
    query = f"UPDATE members SET pending = {TO_GROUP} WHERE number = ?"
    members.database.executemany(query, ((member.number,) for member in done if member.pending == TO_BLOCK))


def _group(members: Members, seeds: list[Member], things: list[str], decisions: Sequence[Decision]) -> None:
    reach = Reach(members, decisions)
    groups = reach.linked_groups([*seeds, *(member for id_ in things for member in members.of_thing(id_))])
    for group in (group for group in groups if group[0].kind == INCIDENT):
        block = code(INCIDENT, *min(map(_BY_KEY, group)))
        for member in group:
            member.block = block
    blocks: dict[int | None, Group] = defaultdict(list)
    for member in sorted((member for member in reach.reached if member.kind not in LIKENESS), key=_BY_KEY):
        blocks[member.block].append(member)
    for own in blocks.values():
        groups += group_names(own, members.contexts) if own[0].kind == NAME else group_descriptions(own)
    keep_things(members.database, obey(groups, decisions, members.contexts), things)
    members.settle(reach.reached)

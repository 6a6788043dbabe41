"""The stored members, and the marks on those that a change has disturbed."""

from __future__ import annotations

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import cached_property
from heapq import nsmallest
from itertools import chain

from obie.collection.decisions import Witness, witnessed
from obie.collection.forms import COPY, DESCRIPTION, NAME, Context, Member, Portrait, block_of, code
from obie.collection.links import strength
from obie.collection.stories import ordinal
from obie.store.database import LISTED, State

TO_GROUP, TO_BLOCK = 1, 2
"""What is `pending` for a member. One whose block is to be found is grouped after that."""
WINDOW = 8  # Under each handle, a member is compared with so many on either side, in order of date.
UNRESOLVED = "unresolved"  # a state: every member is pending, so a new one has none to disturb
_FEW, _MOST_IN_CONTEXT = 6, 25
_SELECT = """SELECT m.number, m.kind, s.document, m.labels, m.form, m.name, m.type, m.day, m.place, m.expansion,
    m.block, m.thing, m.doubt, m.pending FROM members m JOIN sources s ON s.number = m.source WHERE """
_SIDES = [
    f"SELECT member FROM handles WHERE key = ? AND position {side} ? ORDER BY position {order} LIMIT ?"
    for side, order in ((">", "ASC"), ("<", "DESC"))
]


class Members:
    """Gives one object for each member. It is made for one transaction."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        self._loaded: dict[int, Member] = {}
        self._contexts: dict[int, Context] = {}

    @cached_property
    def _is_unresolved(self) -> bool:
        return bool(State(self.database).get(UNRESOLVED, False))

    def where(self, condition: str, *values: object) -> list[Member]:
        loaded = self._loaded
        rows = self.database.execute(_SELECT + condition, values)
        return [loaded.get(row[0]) or loaded.setdefault(row[0], Member(*row)) for row in rows]

    def numbered(self, numbers: Iterable[int]) -> list[Member]:
        numbers = list(numbers)
        if missing := [number for number in numbers if number not in self._loaded]:
            self.where(f"m.number IN {LISTED}", json.dumps(missing))
        return [self._loaded[number] for number in numbers]

    def in_block(self, block: int | None) -> list[Member]:
        return self.where("m.block = ?", block)

    def of_thing(self, id_: str | None) -> list[Member]:
        return self.numbered(n for (n,) in self.database.execute("SELECT number FROM members WHERE thing = ?", (id_,)))

    def may_be_expanded(self, key: int) -> bool:
        """Whether a one-word name has this handle, and a longer name has it too, or had."""
        query = """SELECT 1 FROM members WHERE short = ?1 AND expansion NOT NULL
            UNION ALL SELECT 1 FROM (SELECT 1 FROM handles WHERE key = ?1 LIMIT 1), members WHERE short = ?1"""
        return bool(self.database.execute(query, (key,)).fetchone())

    def witnessed(self, witnesses: Iterable[Witness]) -> list[Member]:
        each = (witnessed(w, self.where("s.document = ? AND instr(m.labels, ?)", *w)) for w in sorted(witnesses))
        return [member for member in each if member]

    def contexts(self, members: Sequence[Member]) -> Context:
        """That of a sample of them, which their order does not decide."""
        sample = members if len(members) <= _MOST_IN_CONTEXT else nsmallest(_MOST_IN_CONTEXT, members, lambda m: m.key)
        query = (
            "SELECT m.context || ' ' || s.context FROM members m JOIN sources s ON s.number = source WHERE m.number = ?"
        )
        for member in sample:
            if member.number not in self._contexts:
                [tokens] = self.database.execute(query, (member.number,)).fetchone()
                self._contexts[member.number] = frozenset(tokens.split())
        each = [self._contexts[member.number] for member in sample]
        if len(each) <= _FEW:
            return each[0] if len(each) == 1 else frozenset().union(*each)
        # Many documents have every word between them.
        return frozenset(token for token, count in Counter(chain(*each)).items() if count > 1 or token[0] == "+")

    def near(self, number: int) -> set[int]:
        return {other for sides in self._windows(number) for side in sides for other in side}

    def _windows(self, number: int) -> Iterator[list[list[int]]]:
        """Under each of its handles, those after it and those before it, the nearest first."""
        for place in self.database.execute("SELECT key, position FROM handles WHERE member = ?", (number,)).fetchall():
            yield [[other for (other,) in self.database.execute(side, (*place, WINDOW))] for side in _SIDES]

    def _disturb_links(self, number: int) -> None:
        """The ends of its own links, and of those that are made only while it does not stand between them."""
        pairs = set()
        for after, before in self._windows(number):
            pairs |= {(number, other) for other in (*after, *before)}
            pairs |= {(one, before[WINDOW - 1 - n]) for n, one in enumerate(after) if WINDOW - n <= len(before)}
        self.numbered(set(chain(*pairs)))
        for ends in map(self.numbered, pairs):
            one, other = sorted(ends, key=lambda member: member.key)
            if not (one.pending and other.pending) and strength(one, other):
                self.disturb((one.number, other.number))

    def settle(self, grouped: Iterable[Member]) -> None:
        """Stores what they have been found to be."""
        changed = [m for m in grouped if m.pending == TO_GROUP or m.grouping != m.stored_grouping]
        query = "UPDATE members SET (block, thing, doubt, pending) = (?, ?, ?, 0) WHERE number = ?"
        self.database.executemany(query, ((*m.grouping, m.number) for m in sorted(changed, key=lambda m: m.number)))
        query = "UPDATE sources SET original = ? WHERE document = ?"
        self.database.executemany(query, ((m.thing, m.document) for m in changed if m.kind == COPY))

    def disturb(self, numbers: Iterable[int], step: int = TO_GROUP) -> None:
        self.database.executemany(
            "UPDATE members SET pending = ?1 WHERE number = ?2 AND pending < ?1", ((step, n) for n in numbers)
        )

    def leave_block(self, member: Member) -> None:
        """One that stays is enough to have the whole block grouped again."""
        query = "SELECT number FROM members WHERE block = ? AND number != ? LIMIT 1"
        self.disturb([number for (number,) in self.database.execute(query, (member.block, member.number))])

    def put(
        self, source: int, document: str, day: str, portraits: Iterable[Portrait], *, is_new: bool
    ) -> Iterator[int]:
        """Replaces a document's members, and gives each one's number. What has not changed is left alone."""
        query = "SELECT labels, digest, number FROM members WHERE source = ?"
        digests = {(labels, digest): n for labels, digest, n in self.database.execute(query, (source,))}
        old, taken = {member.number: member for member in self.where("m.source = ?", source)}, set[str]()
        earlier = list(old.values())
        for portrait in portraits:
            own = next(o for n in range(len(taken) + 1) if (o := portrait.labels[0] + f"-{n}" * bool(n)) not in taken)
            taken.add(own)
            labels, context = " ".join((own, *portrait.labels[1:])), " ".join(sorted(portrait.context))
            place = portrait.place and json.dumps(asdict(portrait.place))
            row = (
                portrait.kind,
                labels,
                json.dumps(portrait.form),
                portrait.name,
                portrait.type,
                portrait.date or day,
                place,
            )
            digest = code(*row, context)
            if not is_new and (number := digests.get((labels, digest))):
                del old[number]
                self.database.execute("UPDATE members SET position = ? WHERE number = ?", (portrait.position, number))
                yield number
                continue
            former = _former(portrait, own, earlier)
            block = block_of(portrait.form.words) if portrait.kind == NAME else None
            short = min(portrait.handles) if portrait.kind == NAME and len(portrait.form.words) == 1 else None
            step = TO_BLOCK if portrait.kind in (NAME, DESCRIPTION) else TO_GROUP
            [number] = self.database.execute(
                """INSERT INTO members (kind, labels, form, name, type, day, place, context, digest, source, position,
                block, short, thing, pending) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING number""",
                (*row, context, digest, source, portrait.position, block, short, former and former.thing, step),
            ).fetchone()
            position = ordinal(day) << 40 | code(document, own) >> 23
            handles = ((key, position, number) for key in portrait.handles if key != short)
            self.database.executemany("INSERT INTO handles VALUES (?, ?, ?)", handles)
            if step == TO_GROUP and not self._is_unresolved:
                self._disturb_links(number)
            yield number
        self.delete(old.values())

    def delete(self, members: Iterable[Member]) -> None:
        for member in members:
            if member.kind == NAME:
                # One one-word name is enough to have all those with its word expanded again.
                query = """SELECT (SELECT number FROM members WHERE short = own.key AND number != ?1) FROM (
                    SELECT key FROM handles WHERE member = ?1 UNION SELECT short FROM members WHERE number = ?1) own"""
                self.disturb([n for (n,) in self.database.execute(query, (member.number,)) if n], TO_BLOCK)
            else:
                self._disturb_links(member.number)
            self.leave_block(member)
            self.database.execute("UPDATE things SET pending = 1 WHERE id = ?", (member.thing,))
            self.database.execute("DELETE FROM members WHERE number = ?", (member.number,))


def _former(portrait: Portrait, own: str, earlier: list[Member]) -> Member | None:
    """The member that it takes the place of, and so has its id from. A namesake with other traits is none."""
    peers = [member for member in earlier if member.kind == portrait.kind]
    former = next(filter(None, (witnessed(("", name), peers) for name in (own, *portrait.labels[1:]))), None)
    if former and portrait.kind == NAME:
        traits = dict(former.form.traits)
        return former if all(traits.get(name, value) == value for name, value in portrait.form.traits) else None
    return former

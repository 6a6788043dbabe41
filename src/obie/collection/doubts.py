"""The merges that rest on little, and the namesakes that were kept apart, for a person to decide."""

from __future__ import annotations

import re

from obie.collection.decisions import IDENTITY, Decision
from obie.collection.facts import Facts
from obie.collection.forms import INCIDENT, Member
from obie.collection.members import Members
from obie.collection.values import Doubt, Fact, Page
from obie.faults import ObieError
from obie.store.log import Log

_MERGED = """SELECT min(m.number), NULL, t.documents FROM members m JOIN things t ON t.id = m.thing
    WHERE m.doubt NOT NULL AND t.documents > 1 GROUP BY m.thing, m.name"""
_APART = """SELECT min(id), max(id), sum(documents) FROM things WHERE kind = 'name' GROUP BY name HAVING count(*) > 1"""


def list_doubts(facts: Facts, offset: int, limit: int) -> Page[Doubt]:
    """Those that touch most documents come first."""
    members, rows = Members(facts.database), facts.database.execute(f"{_MERGED} UNION ALL {_APART} ORDER BY 3 DESC, 1")
    entries = Log(facts.database).standing(IDENTITY).values()
    told_apart = [
        members.witnessed(sorted(d.sides[0])[:1] + sorted(d.sides[1])[:1])
        for d in map(Decision.of, entries)
        if not d.is_same
    ]
    decided = {frozenset(member.thing for member in pair) for pair in told_apart}
    open_ = [(one, other) for one, other, _ in rows.fetchall() if frozenset((one, other)) not in decided]
    doubts = (_doubt(*_pair(one, other, members), facts) for one, other in open_[offset : offset + limit])
    return Page(tuple(filter(None, doubts)), len(open_))


def sides_of(doubt: str, members: Members) -> tuple[list[Member], list[Member]]:
    """A merged one's first side is all that has its name there, or for an incident the one report."""
    numbers = re.fullmatch(r"d(\d{1,18})-(\d{1,18})", doubt)
    pair = [m for number in (numbers.groups() if numbers else ()) for m in members.where("m.number = ?", int(number))]
    if len(pair) < 2 or (pair[0].kind == INCIDENT) != (pair[1].kind == INCIDENT) or pair[0] is pair[1]:
        raise ObieError(f'There is no doubt "{doubt}". It may have gone with a new extraction.')
    ours, theirs = (members.where("m.thing = ?", member.thing) for member in pair)
    if pair[0].thing != pair[1].thing:
        return ours, theirs
    is_own = pair[0].kind == INCIDENT or pair[0].name == pair[1].name
    first = [pair[0]] if is_own else [member for member in ours if member.name == pair[0].name]
    return first, [member for member in ours if member not in first]


def _pair(one: int | str, other: str | None, members: Members) -> tuple[Member, Member]:
    if other:
        return members.where("m.thing = ? LIMIT 1", one)[0], members.where("m.thing = ? LIMIT 1", other)[0]
    [first] = members.numbered([int(one)])
    condition = "m.thing = ? AND m.number != ? ORDER BY m.doubt NOT NULL, m.expansion NOT NULL, m.number LIMIT 1"
    return first, members.where(condition, first.thing, first.number)[0]


def _doubt(one: Member, other: Member, facts: Facts) -> Doubt | None:
    first, second = _shown(one, facts), _shown(other, facts)
    is_merged = one.thing == other.thing
    reason = (
        one.doubt if is_merged and one.doubt else "They have one name, but their classes, traits or contexts differ."
    )
    return Doubt(f"d{one.number}-{other.number}", first, second, is_merged, reason) if first and second else None


def _shown(member: Member, facts: Facts) -> Fact | None:
    query = "SELECT statement FROM parts WHERE member = ? AND kind = 'mention' LIMIT 1"
    if member.kind == INCIDENT:
        query = "SELECT number FROM statements WHERE member = ? AND kind = 'incident'"
    return next(iter(facts.numbered(n for (n,) in facts.database.execute(query, (member.number,)))), None)

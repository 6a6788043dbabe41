"""Chains of facts that lead from one profile to another."""

from __future__ import annotations

import math
from collections import defaultdict
from heapq import nsmallest
from itertools import pairwise

from obie.collection.facts import Facts, stated_field
from obie.collection.values import Thing
from obie.faults import ObieError
from obie.finding.values import Paths, Step
from obie.language.dictionary import is_everyday_word
from obie.ontology.vocabularies import NAMED_KINDS

LONGEST = 6
_MOST_FACTS = 1500  # of one profile, the latest
_MOST_READ = 30_000  # of all profiles together
_EVIDENCE = 3
_TIES = f"""SELECT s.number, s.confidence, other.thing, t.documents, iif(t.kind = 'name', t.name, NULL), t.type
    FROM (
        SELECT p.statement FROM members m CROSS JOIN parts p ON p.member = m.number
        WHERE m.thing = ?1 AND p.kind IN ('relation', 'incident', 'event') AND p.role != 'source'
        ORDER BY m.day DESC LIMIT ?2) own
    CROSS JOIN statements s ON s.number = own.statement
    LEFT JOIN parts q ON q.statement = s.number AND q.role != 'source' AND s.realis IN ('actual', 'attempted')
        AND (s.kind != 'relation' OR NOT {stated_field("entailed")})
    LEFT JOIN members other ON other.number = q.member AND other.thing != ?1 LEFT JOIN things t ON t.id = other.thing"""
"""Who tells of an event has no part in it. What is denied, supposed or only entailed ties nothing."""

_Chain = tuple[str, ...]


class _Search:
    def __init__(self, facts: Facts, ends: tuple[str, str], limit: int) -> None:
        self._facts, self._ends, self._limit = facts, ends, limit
        self.ties: dict[frozenset[str], dict[int, float]] = defaultdict(dict)
        self.is_exhaustive, self._read = True, 0
        self._busyness: dict[str, float] = dict.fromkeys(ends, 0.0)

    def chains(self, longest: int) -> list[_Chain]:
        """Breadth first from both ends, always from the side with less to read."""
        reached: list[dict[str, list[_Chain]]] = [{end: [(end,)]} for end in self._ends]
        frontiers = [[end] for end in self._ends]
        found: set[_Chain] = set()
        for _ in range(longest):
            sides = [side for side in (0, 1) if frontiers[side]]
            if not sides or len(found) >= self._limit or (len(sides) == 1 and not found and self.is_exhaustive):
                break
            side = min(sides, key=lambda side: sum(math.exp(self._busyness[id_]) for id_ in frontiers[side]))
            new: dict[str, list[_Chain]] = defaultdict(list)
            for id_ in sorted(frontiers[side], key=lambda id_: (self._busyness[id_], id_)):
                for other in self._neighbours(id_):
                    own = [(*chain, other) for chain in reached[side][id_] if other not in chain]
                    joined = ((*a, *b[-2::-1]) for a in own for b in reached[1 - side].get(other, ()))
                    found.update(chain[:: -1 if side else 1] for chain in joined if len(set(chain)) == len(chain))
                    if other not in reached[side] and other not in self._ends:
                        new[other] += own
            reached[side] |= {id_: nsmallest(self._limit, own, key=self._cost) for id_, own in new.items()}
            frontiers[side] = list(new)
        return nsmallest(self._limit, found, key=self._cost)

    def _is_one_thing(self, name: str, type_: str | None) -> bool:
        """ "The rebels" of two stories need not be the same, nor their "CAR BOMB"."""
        ontology = self._facts.ontology
        is_named = type_ and type_ in ontology.classes and not ontology.kinds(type_).isdisjoint(NAMED_KINDS)
        return bool(is_named) or not (name.isupper() and all(map(is_everyday_word, name.lower().split())))

    def _cost(self, chain: _Chain) -> tuple[int, float, _Chain]:
        """That two people were both in a country says less than that both knew a third."""
        return len(chain), sum(self._busyness[id_] for id_ in chain), chain

    def _neighbours(self, id_: str) -> list[str]:
        if self._read > _MOST_READ:
            self.is_exhaustive = False
            return []
        rows = self._facts.database.execute(_TIES, (id_, _MOST_FACTS)).fetchall()
        statements = len({row[0] for row in rows})
        self._read += len(rows) + 1
        self.is_exhaustive &= statements < _MOST_FACTS * 0.9  # One that has a thing in two roles was counted twice.
        others = set()
        for number, confidence, other, documents, name, type_ in rows:
            if other in self._ends or (name and self._is_one_thing(name, type_)):
                self.ties[frozenset((id_, other))][number] = confidence
                self._busyness.setdefault(other, math.log(documents))
                others.add(other)
        return sorted(others)


def find_paths(first: Thing, second: Thing, facts: Facts, longest: int, limit: int) -> Paths:
    if not 1 <= longest <= LONGEST or not 1 <= limit <= 50:
        raise ObieError(f"A path can have from 1 to {LONGEST} steps, and from 1 to 50 paths can be asked for.")
    if first.id == second.id:
        raise ObieError(f"Both names mean {first.name}.")
    first.check_is_profile()
    second.check_is_profile()
    search = _Search(facts, (first.id, second.id), limit)

    def step(start: str, end: str) -> Step:
        ties = search.ties[frozenset((start, end))]
        own = facts.numbered(nsmallest(2 * _EVIDENCE, ties, key=lambda number: (-ties[number], number)))
        recorded = {(fact.incident, fact.document) for fact in own if fact.kind == "incident"}
        own = [fact for fact in own if fact.kind != "event" or (fact.incident, fact.document) not in recorded]
        one, other = map(facts.headings.with_id, (start, end))
        assert one and other
        return Step(one, other, tuple(own[:_EVIDENCE]))

    paths = tuple(tuple(step(*pair) for pair in pairwise(chain)) for chain in search.chains(longest))
    return Paths(first, second, paths, search.is_exhaustive)

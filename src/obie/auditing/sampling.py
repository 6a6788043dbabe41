"""Draws the facts and the passages to ask about, in an order that makes every start of it a random sample."""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from obie.collection.facts import stated_field
from obie.ontology import Ontology

KINDS = ("mention", "relation", "event", "role", "incident", "filler")
PARTS = {"event": "role", "incident": "filler"}
OWNERS = {part: owner for owner, part in PARTS.items()}
FACTS, PASSAGES = "facts", "passages"
PLACES = 1 << 24
_OWN_STRATA = 8  # Rarer classes share one, since the overall figure needs an answer from every stratum.
_MOST_DRAWN, _MOST_RANKED = 2000, 4000
_SENTENCES, _REPORT = 240, 4000  # characters
FACT = np.dtype([("code", np.int64), ("confidence", float), ("owner", float)])


class Draw(NamedTuple):
    kind: str
    unit: str  # FACTS or PASSAGES
    code: int  # a statement's number times PLACES, plus its part's index; or a source's, plus its passage's


@dataclass(frozen=True)
class Lot:
    """The sample of one kind of fact."""

    kind: str
    strata: list[dict[str, int]]  # how many facts each class has
    facts: list[int]  # A stratum's share of them grows with the square root of its size.
    ranked: list[int]  # a simple random sample, for thresholds. It starts with much the same facts.
    confidences: list[float]  # of those
    owner_confidences: list[float]  # of their events or incidents
    passage_count: int
    passages: list[int]

    @property
    def size(self) -> int:
        return sum(sum(stratum.values()) for stratum in self.strata)


@dataclass(frozen=True, slots=True)
class Frame:
    """All that can be drawn."""

    facts: dict[str, dict[str, NDArray[np.void]]]  # by kind and class
    sources: NDArray[np.int64]
    lengths: NDArray[np.int64]


def count_passages(kind: str, length: int) -> int:
    """An incident is told over a whole report, so its passages are long."""
    return -(-length // (_REPORT if kind in ("incident", "filler") else _SENTENCES))


def frame_of(database: sqlite3.Connection, ontology: Ontology) -> Frame:
    """Entailed facts follow from stated ones, and who says so is no role, so neither is drawn."""
    own = f"""SELECT iif(kind = 'attribute', 'relation', kind), type, json_group_array(number * {PLACES}),
            json_group_array(confidence), 1
        FROM statements s NOT INDEXED WHERE type != '' AND NOT {stated_field("entailed")} GROUP BY 1, 2"""
    parts = f"""SELECT s.kind, json_extract(p.value, '$[0]'), json_group_array(s.number * {PLACES} + p.key),
            json_group_array(json_extract(p.value, '$[7]')), json_group_array(confidence)
        FROM statements s NOT INDEXED, json_each({stated_field("parts")}) p WHERE s.kind IN ('event', 'incident')
        GROUP BY 1, 2"""
    roles = ((PARTS[kind], role, *rest) for kind, role, *rest in database.execute(parts) if role in ontology.properties)
    facts: dict[str, dict[str, NDArray[np.void]]] = defaultdict(dict)
    for kind, type_, *columns in (*database.execute(own), *roles):
        arrays = np.broadcast_arrays(*(json.loads(str(column)) for column in columns))
        facts[kind][type_] = np.asarray(np.rec.fromarrays(arrays, FACT))[np.argsort(arrays[0])]
    rows = database.execute("SELECT number, length(text) FROM texts ORDER BY number").fetchall()
    return Frame(dict(facts), *np.array(rows, np.int64).reshape(-1, 2).T)


def draw(frame: Frame, kind: str, seed: int) -> Lot:
    classes = frame.facts.get(kind, {})
    names = sorted(classes, key=lambda name: (-len(classes[name]), name))
    groups = filter(None, [*([name] for name in names[:_OWN_STRATA]), names[_OWN_STRATA:]])
    strata = [{name: len(classes[name]) for name in group} for group in groups]
    sizes = [sum(stratum.values()) for stratum in strata]
    order = np.random.default_rng([seed, KINDS.index(kind) + 1]).permutation(sum(sizes))
    facts = np.concatenate([np.empty(0, FACT), *map(classes.__getitem__, names)])[order]
    homes, turns = np.repeat(np.arange(len(sizes)), sizes)[order], np.empty(len(order))
    for number, size in enumerate(sizes):
        turns[homes == number] = np.arange(size) / np.sqrt(size)
    stratified, ranked = facts["code"][np.lexsort((homes, turns))[:_MOST_DRAWN]], facts[:_MOST_RANKED]
    codes, confidences, owners = (ranked[column].tolist() for column in ("code", "confidence", "owner"))
    return Lot(kind, strata, stratified.tolist(), codes, confidences, owners, *_passages(frame, kind, seed))


def _passages(frame: Frame, kind: str, seed: int) -> tuple[int, list[int]]:
    """The kinds get the same passages, so that she reads each only once."""
    firsts = np.cumsum([0, *(count_passages(kind, length) for length in frame.lengths.tolist())])
    count = int(firsts[-1])
    drawn = np.random.default_rng(seed).choice(count, min(count, _MOST_DRAWN), replace=False)
    owners = np.searchsorted(firsts, drawn, side="right") - 1
    return count, (frame.sources[owners] * PLACES + drawn - firsts[owners]).tolist()

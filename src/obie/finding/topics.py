"""Groups documents by their words. The groups are found in a sample, and every document joins the nearest."""

from __future__ import annotations

import json
import math
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import starmap
from typing import Any

from obie.collection.facts import Facts
from obie.collection.portraits import content_words
from obie.collection.search import hit_in
from obie.collection.values import Filter, Hit, Page
from obie.faults import ObieError
from obie.finding.kept import is_outgrown, kept, sample
from obie.finding.values import Topic
from obie.store.database import snapshot

MOST_TOPICS = 60
_VERSION = 1
_SAMPLE, _OPENING = 3000, 4000  # documents, and characters of each
_MOST_TERMS, _DIMENSIONS, _KEPT_TERMS, _SHOWN_TERMS = 8000, 60, 300, 6
_BATCH = 2000
_OTHER = "other"


def list_topics(database: sqlite3.Connection, count: int | None) -> list[Topic]:
    grouped = _grouped(database, count)
    topics = [
        Topic(id_, tuple(own["words"]), len(own["members"]), own["since"], own["until"])
        for id_, own in grouped["topics"].items()
        if own["members"]
    ]
    return sorted(topics, key=lambda topic: (topic.id == _OTHER, -topic.documents, topic.id))


def topic_documents(id_: str, count: int | None, facts: Facts, offset: int, limit: int) -> Page[Hit]:
    if not (own := _grouped(facts.database, count)["topics"].get(id_)):
        raise ObieError(f'There is no topic "{id_}". The topics may have been made again since it was listed.')
    numbers = [number for _, number in own["members"][offset : offset + limit]]
    query = "SELECT number, document, day FROM json_each(?) CROSS JOIN sources ON number = value ORDER BY key"
    words = " OR ".join(f'"{word}"' for word in own["words"])

    def hit(number: int, document: str, day: str) -> Hit:
        matched = "SELECT 1 FROM words WHERE words MATCH ? AND rowid = ?"
        has_words = words and facts.database.execute(matched, (words, number)).fetchone()
        return hit_in(number, document, day, words if has_words else None, Filter(), facts)

    with snapshot(facts.database):
        rows = facts.database.execute(query, (json.dumps(numbers),)).fetchall()
        return Page(tuple(starmap(hit, rows)), len(own["members"]))


def _grouped(database: sqlite3.Connection, count: int | None) -> Any:
    if count is not None and not 1 <= count <= MOST_TOPICS:
        raise ObieError(f"There can be from 1 to {MOST_TOPICS} topics.")

    def make(old: Any) -> Any:
        total, last = database.execute("SELECT count(*), coalesce(max(number), 0) FROM sources").fetchone()
        grouped = old if old and not is_outgrown(database, old["size"]) else _fitted(database, count)
        _join(grouped, database)
        return grouped | {"last": last, "size": grouped.get("size", total)}

    return kept(database, "topics" if count is None else "counted topics", [_VERSION, count], make)


def _terms(text: str) -> list[str]:
    """A plural goes with its singular."""
    return [re.sub(r"(?<=[^su])s$", "", word) for word in content_words(text[:_OPENING])]


def _fitted(database: sqlite3.Connection, count: int | None) -> dict[str, Any]:
    query = f"SELECT substr(text, 1, {_OPENING}) FROM documents WHERE id = ?"
    texts = [database.execute(query, (id_,)).fetchone()[0] for id_ in sample(database, _SAMPLE)]
    terms = list(map(_terms, texts))
    spread = Counter(term for own in terms for term in set(own))
    usable = sorted(
        (term for term, n in spread.items() if 2 <= n <= max(0.5 * len(texts), 3)), key=lambda t: (-spread[t], t)
    )
    rarity = {term: math.log(1 + len(texts) / spread[term]) for term in usable[:_MOST_TERMS]}
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for text, own in zip(texts, terms, strict=True):
        for word, term in set(zip(content_words(text), own, strict=True)):
            spellings[term][word] += 1
    topics = {}
    for weights in _centres(terms, rarity, count):
        words = [
            min(spellings[t].items(), key=lambda item: (-item[1], item[0]))[0] for t in list(weights)[:_SHOWN_TERMS]
        ]
        id_ = next(
            id_ for size in range(2, 99) if (id_ := "-".join(words[:size]) + "+" * max(size - 6, 0)) not in topics
        )
        topics[id_] = {"words": words, "weights": weights}
    topics[_OTHER] = {"words": [], "weights": {}}
    empty: dict[str, Any] = {"since": None, "until": None}
    return {"rarity": rarity, "topics": {id_: own | empty | {"members": []} for id_, own in topics.items()}, "last": 0}


def _matrix(terms: Sequence[Sequence[str]], rarity: dict[str, float]) -> Any:
    """TF-IDF, each row of length 1."""
    import numpy as np
    from scipy.sparse import csr_array

    columns = {term: number for number, term in enumerate(rarity)}
    cells = []
    for row, own in enumerate(terms):
        weights = {term: (1 + math.log(n)) * rarity[term] for term, n in Counter(own).items() if term in rarity}
        length = math.hypot(*weights.values())
        cells += [(weight / length, row, columns[term]) for term, weight in weights.items()]
    values, rows, at = np.array(cells).reshape(-1, 3).T
    return csr_array((values, (rows.astype(np.int32), at.astype(np.int32))), shape=(len(terms), len(rarity)))


def _centres(terms: list[list[str]], rarity: dict[str, float], count: int | None) -> Iterator[dict[str, float]]:
    """Ward's clustering over latent semantic dimensions, which needs no random start."""
    if len(rarity) < 2:
        return
    import numpy as np
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.sparse.linalg import svds

    from obie.finding.clusters import unit_rows

    matrix, names = _matrix([own for own in terms if not rarity.keys().isdisjoint(own)], rarity), list(rarity)
    size = matrix.shape[0]
    if min(matrix.shape) > _DIMENSIONS:
        left, strengths, _ = svds(matrix, _DIMENSIONS, v0=np.ones(min(matrix.shape)))
        tree = linkage(unit_rows(left * strengths), "ward")
    else:
        tree = linkage(matrix.toarray(), "ward")
    labels = fcluster(tree, count or min(max(round(math.sqrt(size / 2)), 2), MOST_TOPICS // 2), "maxclust")
    usual = matrix.mean(axis=0)
    for label in np.unique(labels):
        centre = matrix[labels == label].mean(axis=0)
        telling = centre - usual * (len(set(labels)) > 1)
        best = [at for at in np.argsort(-telling, kind="stable")[:_KEPT_TERMS] if telling[at] > 0]
        length = np.linalg.norm(centre[best])
        if best:
            yield {names[at]: round(float(centre[at] / length), 4) for at in best}


def _join(grouped: dict[str, Any], database: sqlite3.Connection) -> None:
    """Gives a topic to each document that has none. A topic's members are its most typical first."""
    import numpy as np

    topics, rarity = list(grouped["topics"].values()), grouped["rarity"]
    centres = np.array([[own["weights"].get(term, 0) for term in rarity] for own in topics])
    query = (
        f"SELECT number, day, substr(text, 1, {_OPENING}) FROM sources JOIN documents ON id = document WHERE number > ?"
    )
    cursor = database.execute(query, (grouped["last"],))
    while rows := cursor.fetchmany(_BATCH):
        fits = _matrix([_terms(text) for _, _, text in rows], rarity) @ centres.T
        for (number, day, _), own in zip(rows, fits, strict=True):
            topic = topics[own.argmax() if own.max() > 0 else -1]
            topic["members"].append([-round(float(own.max()), 3), number])
            days = sorted(filter(None, (day, topic["since"], topic["until"]))) or [None]
            topic["since"], topic["until"] = days[0], days[-1]
    for topic in topics:
        topic["members"].sort()

"""Gives each group of members a lasting id, and keeps its heading."""

from __future__ import annotations

import json
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import count

from obie.collection.forms import COPY, DESCRIPTION, INCIDENT, NAME, code
from obie.collection.links import read_form
from obie.collection.namesakes import Group
from obie.extraction.variants import name_words

_LETTERS = {NAME: "p", DESCRIPTION: "p", INCIDENT: "i", COPY: "c"}
_MOST_NAMES, _USUAL = 30, 0.03


def keep_things(database: sqlite3.Connection, groups: list[Group], disturbed: Iterable[str]) -> None:
    """Sets each member's `thing`. An id stays with the group that has most of its members.

    One that is left with none leads on to where they went, and is never given to anything else.
    """
    groups = sorted((sorted(group, key=lambda m: m.key) for group in groups), key=lambda group: group[0].key)
    shares = Counter((member.thing, n) for n, group in enumerate(groups) for member in group if member.thing)
    ids: dict[int, str] = {}
    heirs: dict[str, int] = {}
    for (id_, number), _ in sorted(shares.items(), key=lambda item: (-item[1], item[0])):
        if heirs.setdefault(id_, number) == number:
            ids.setdefault(number, id_)
    for number, group in enumerate(groups):
        ids[number] = id_ = ids.get(number) or _new_id(database, group)
        for member in group:
            member.thing = id_
        _keep_heading(database, id_, group)
    for id_ in {*heirs, *disturbed}.difference(ids.values()):
        heir = ids[heirs[id_]] if id_ in heirs else None
        database.execute("DELETE FROM thing_words WHERE thing = ?", (id_,))
        database.execute("REPLACE INTO things (id, heir) VALUES (?, ?)", (id_, heir))


def _new_id(database: sqlite3.Connection, group: Group) -> str:
    """From its first member and that one's text, so that other projects' ids differ too."""
    first = group[0]
    digest = database.execute("SELECT text_digest FROM documents WHERE id = ?", (first.document,)).fetchone()
    ids = (f"{_LETTERS[first.kind]}{code(*first.key, digest, attempt):016x}" for attempt in count())
    return next(id_ for id_ in ids if not database.execute("SELECT 1 FROM things WHERE id = ?", (id_,)).fetchone())


def _keep_heading(database: sqlite3.Connection, id_: str, group: Group) -> None:
    named = [member for member in group if member.kind == NAME] or group
    kind, day = named[0].kind, max(member.day for member in group)
    names = _names(named) if kind in (NAME, DESCRIPTION) else [""]
    if kind == INCIDENT:
        forms = [(read_form(member.stored_form), member) for member in group]
        best = max(forms, key=lambda pair: pair[0]["size"])[1]
        dates = [form["date"] for form, _ in forms if form["date"]]
        names, day = [best.name], max(dates, key=len, default=min(member.day for member in group))
    link = _commonest(dict(member.form.traits).get("link") for member in named) if kind == NAME else None
    row = (
        *(kind, names[0], _commonest(member.type for member in named), len({m.document for m in group}), day),
        *(_commonest(m.place for m in group), json.dumps(names[1:_MOST_NAMES], ensure_ascii=False), link),
    )
    columns = "kind, name, type, documents, day, place, names, link"
    old = database.execute(f"SELECT {columns}, pending FROM things WHERE id = ?", (id_,)).fetchone()
    if old != (*row, 0):
        database.execute(f"REPLACE INTO things (id, {columns}) VALUES (?{', ?' * len(row)})", (id_, *row))
    if kind == NAME and (not old or (old[1], old[6]) != (row[1], row[6])):
        database.execute("DELETE FROM thing_words WHERE thing = ?", (id_,))
        words = {word for name in names[:_MOST_NAMES] for word in name_words([name])}
        database.executemany("INSERT INTO thing_words VALUES (?, ?)", ((word, id_) for word in words))


def _names(group: Group) -> list[str]:
    """First the usual spelling of the commonest whole name. Capitals throughout are no spelling."""
    spellings: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for member in group:
        spellings[member.form.words][member.name] += 1
    whole = {member.words for member in group}
    ordered = sorted(spellings, key=lambda words: (words not in whole, -spellings[words].total(), -len(words), words))
    names = [
        name
        for own in map(spellings.__getitem__, ordered)
        for name in sorted(
            own, key=lambda name: (bool(re.fullmatch(r"[^a-z]{6,}", name)), -own[name], -len(name), name)
        )
    ]
    aliases = Counter(alias for member in group if member.kind == NAME for alias in member.form.spellings)
    # What one document in a hundred takes for another name is more often a slip of its coreference.
    usual = (alias for alias, count in aliases.items() if count >= _USUAL * len(group))
    return list(dict.fromkeys([*names, *sorted(usual, key=lambda alias: (-aliases[alias], alias))]))


def _commonest(values: Iterable[str | None]) -> str | None:
    counts = Counter(filter(None, values))
    return max(sorted(counts), key=counts.__getitem__, default=None)

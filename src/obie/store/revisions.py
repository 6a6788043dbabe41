"""After an edit of the rules, keeps the facts of every document that the edit cannot have touched."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import replace

from obie.domain.rules import Rule, read_rules
from obie.extraction.reach import may_match
from obie.ontology import Ontology
from obie.store.analyses import Analyses
from obie.store.database import transaction
from obie.store.documents import Documents

_BATCH = 500


def carry_over(
    database: sqlite3.Connection, analyses: Analyses, ontology: Ontology, digest: str, rest: str, rules_text: str
) -> None:
    """`digest` is the present domain's, and `rest` is of all that went into it but the rules' text."""
    rules, implications = read_rules(rules_text, "", ontology)
    known = dict(database.execute("SELECT * FROM learned WHERE digest GLOB 'rules *'"))
    for key, content in known.items():
        earlier, (its_rest, its_text) = key.removeprefix("rules "), json.loads(content)
        if earlier != digest and its_rest == rest:
            its_rules, its_implications = read_rules(its_text, "", ontology)
            if its_implications == implications:
                _keep_untouched(database, analyses, earlier, digest, changed_rules(its_rules, rules))
    if f"rules {digest}" in known:  # A project that is up to date may be read-only, or busy.
        return
    with transaction(database):
        database.execute(
            "DELETE FROM learned WHERE digest GLOB 'rules *' AND substr(digest, 7) NOT IN "
            "(SELECT domain_digest FROM facts)"
        )
        database.execute(
            "INSERT OR IGNORE INTO learned VALUES (?, ?)", (f"rules {digest}", json.dumps([rest, rules_text]))
        )


def changed_rules(before: Sequence[Rule], after: Sequence[Rule]) -> list[Rule]:
    """Both forms of each that was added, dropped, altered or moved. The others run in the same order as before."""
    old, new = ([replace(rule, tests=()) for rule in rules] for rules in (before, after))
    moved = zip((rule for rule in old if rule in new), (rule for rule in new if rule in old), strict=True)
    return [rule for rule in (*old, *new) if (rule in old) != (rule in new)] + [a for a, b in moved if a != b]


def _keep_untouched(
    database: sqlite3.Connection, analyses: Analyses, earlier: str, digest: str, changed: Sequence[Rule]
) -> None:
    documents = Documents(database)
    rows = database.execute("SELECT document FROM facts WHERE domain_digest = ?", (earlier,)).fetchall()
    for first in range(0, len(rows), _BATCH):
        untouched = [
            (digest, document.id, earlier)
            for (id_,) in rows[first : first + _BATCH]
            if (document := documents.get(id_))
            and not any(may_match(rule.pattern, analysis) for analysis in analyses.of(document) for rule in changed)
        ]
        with transaction(database):
            database.executemany(
                "UPDATE facts SET domain_digest = ? WHERE (document, domain_digest) = (?, ?)", untouched
            )

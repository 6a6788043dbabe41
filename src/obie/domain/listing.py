"""Learned rules in the form that people write their own in."""

from __future__ import annotations

from collections.abc import Iterable

import yaml

from obie.domain.learned import InducedRule

_PREAMBLE = """\
# Rules induced from the labels, the best first. Training writes this file again, so edits here are lost.
# The classifiers weigh each match against its other evidence. To make a rule always hold, copy it to rules.yaml.
"""


def list_rules(rules: Iterable[InducedRule]) -> str:
    entries = [_PREAMBLE]
    # Two layers of the labels may induce one rule; the better record is listed.
    distinct: dict[object, InducedRule] = {}
    for rule in rules:
        distinct.setdefault((rule.event, rule.label, rule.pattern), rule)
    for rule in distinct.values():
        finds = {"event": rule.event} if rule.event else {"mention": rule.label}
        fields = {**finds, "pattern": rule.pattern, "confidence": round((rule.right + 1) / (rule.matched + 2), 2)}
        written = yaml.safe_dump([fields], sort_keys=False, allow_unicode=True, width=1000)
        entries.append(f"{written.rstrip()}  # right in {rule.right} of {rule.matched} matches\n")
    return "\n".join(entries)

"""The project's rules.yaml as a list to show, add to and delete from. Her comments and layout stay as they are."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import yaml
from filelock import FileLock

from obie.domain import listing
from obie.domain.learned import InducedRule
from obie.drafts import replacing
from obie.faults import Fault, ObieError
from obie.located import Located, read_yaml
from obie.store.database import digest_of
from obie.textfiles import text_if_any

KINDS = ("event", "relation", "mention")


@dataclass(frozen=True, slots=True)
class WrittenRule:
    id: str  # It changes with the rule's text, so that a rule is never deleted unseen.
    name: str
    kind: str  # one of KINDS, or "inference" for an if-then rule
    type: str
    notation: str  # "pattern" or "tokens"
    pattern: str
    roles: Mapping[str, str]  # of any slot that is not named after one
    when: Mapping[str, tuple[str, ...]]
    is_learned: bool
    record: str  # of a learned rule: how often it was right

    def names(self, term: str) -> bool:
        return term in (self.type, *self.roles.values(), *re.findall(r"<([\w:-]+)", self.pattern))


def list_rules(file: Path, *, is_learned: bool = False) -> list[WrittenRule]:
    """As they are written, so that a rule which no longer fits the ontology is listed too."""
    return list(_listed(text_if_any(file), file, is_learned))


@lru_cache(maxsize=2)
def _listed(text: str, file: Path, is_learned: bool) -> list[WrittenRule]:
    return [_written(item, "".join(lines), n, is_learned) for n, (item, _, lines) in enumerate(_items(text, file), 1)]


def write_learned(file: Path, rules: Iterable[InducedRule]) -> None:
    """Call it before the commit that keeps them: after that, no rerun would come here."""
    save(file, listing.list_rules(rules))


def with_rules(file: Path, entries: str) -> str:
    """The file's text with more at its end, where they see what all the others found."""
    text = text_if_any(file)
    indent = re.search(r"^( *)- ", text, re.MULTILINE)
    lines = [(indent[1] if indent else "") + line for line in entries.splitlines()]
    line_end = "\r\n" if "\r\n" in text else "\n"
    new = line_end.join([*([text.rstrip(), ""] if text.strip() else []), *lines, ""])
    with suppress(yaml.YAMLError, TypeError):
        if list(yaml.safe_load(new) or ()) == [*(yaml.safe_load(text) or ()), *(yaml.safe_load(entries) or ())]:
            return new
    raise ObieError(Fault(str(file), 'No rule can be added to it. Make it a list in which each rule starts with "- ".'))


def without_rule(text: str, file: Path, id_: str) -> str:
    for item, first, own in _items(text, file):
        if digest_of("".join(own))[:12] == id_:
            if not own[0].lstrip().startswith("-"):
                raise ObieError(Fault(item.place, "This rule does not start on a line with a dash. Edit the file."))
            lines = text.splitlines(keepends=True)
            first_blank = first - (first > 0 and not lines[first - 1].strip())
            return "".join(lines[:first_blank] + lines[first + len(own) :])
    raise ObieError("There is no such rule. It may have been changed or deleted meanwhile.")


def locked(file: Path) -> FileLock:
    (file.parent / "cache").mkdir(exist_ok=True)
    return FileLock(file.parent / "cache" / "locks" / file.name)


def save(file: Path, text: str) -> None:
    with replacing(file) as target:
        target.write(text.encode())


def _items(text: str, file: Path) -> Iterator[tuple[Located, int, list[str]]]:
    """Each with the number of its first line, and its lines."""
    lines = text.splitlines(keepends=True)
    for item in read_yaml(text, file.name).items():
        node = last = item.node
        if isinstance(node, yaml.MappingNode):
            # A block's own end lies past the comments that follow it, which belong to the next rule.
            while isinstance(last, yaml.CollectionNode) and not last.flow_style:
                last = last.value[-1][1] if isinstance(last, yaml.MappingNode) else last.value[-1]
            assert last
            first, stop = node.start_mark.line, last.end_mark.line + bool(last.end_mark.column)
            yield item, first, lines[first:stop]


def _written(item: Located, text: str, number: int, is_learned: bool) -> WrittenRule:
    fields = {key.text(): ", ".join(own for own, _ in value.texts()) for key, value in item.entries()}
    kind, notation = next((k for k in KINDS if k in fields), "inference"), "tokens" if "tokens" in fields else "pattern"
    pattern = fields.get(notation) or f"if {fields.get('if')} then {fields.get('then')}"
    record = re.search(r"# (right in .*)", text) if is_learned else None

    def inner(name: str) -> list[tuple[str, Located]]:
        return [(k.text(), v) for key, value in item.entries() if key.text() == name for k, v in value.entries()]

    return WrittenRule(
        digest_of(text)[:12],
        fields.get("name") or f"#{number}",
        kind,
        fields.get(kind, ""),
        notation,
        pattern,
        {slot: role.text() for slot, role in inner("roles")},
        {name: tuple(text for text, _ in values.texts()) for name, values in inner("when")},
        is_learned,
        record[1].strip() if record else "",
    )

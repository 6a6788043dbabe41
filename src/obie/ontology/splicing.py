"""Changes a YAML file that a person wrote, leaving its other lines and all its comments as they are."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from textwrap import indent
from typing import Any

import yaml

from obie.faults import ObieError
from obie.located import Located, key_name, read_yaml
from obie.ontology.outline import Outline, outline_in, written

Splice = tuple[int, int, str]
"""A start and an end in the text, and what takes its place."""


def rewritten(text: str, root: Located, old: Outline, new: Outline) -> tuple[str, Located]:
    """The text that holds `new`, and its reading. `text` ends each line with "\\n", and holds `old`."""
    if _is_block(root.node):
        pieces: list[str] = []
        done = 0
        for start, end, replacement in sorted(_splices(text, root.node, old, new), key=lambda splice: splice[:2]):
            pieces += text[done:start], replacement
            done = end
        with suppress(ObieError):
            result = read_yaml(changed := "".join([*pieces, text[done:]]), root.file)
            if outline_in(result) == new and not result.faults:
                return changed, result
    # The file is one flow mapping, or a changed term has an anchor or an alias.
    changed = "".join(f"{comment}\n" for _, comment in _comments(text, root.node, 0, len(text))) + written(new)
    return changed, read_yaml(changed, root.file)


def _splices(text: str, node: Any, old: dict[str, Any], new: dict[str, Any]) -> Iterator[Splice]:
    pairs = zip(old, new, strict=False) if len(old) == len(new) else ()
    renamed = {before: after for before, after in pairs if before not in new and after not in old}
    margin, placed, end = " " * node.value[0][0].start_mark.column, set(), 0
    for key, value in node.value:
        name = key.value.strip() if key.value.strip() in old or key.value in new else key_name(key.value)
        new_name = renamed.get(name, name)
        placed.add(new_name)
        before, after = old.get(name), new.get(new_name)
        start, end = key.start_mark.index - len(margin), _line_end(text, max(_end(value), key.end_mark.index))
        if before == after or (_is_block(value) and _is_filled(before) and _is_filled(after)):
            if new_name != name:
                yield key.start_mark.index, key.end_mark.index, written({new_name: True}).removesuffix(": true\n")
            if before != after:
                yield from _splices(text, value, old[name], new[new_name])
            continue
        lines = [] if after is None else written({new_name: after}).splitlines()
        comments = list(_comments(text, yaml.SequenceNode("", [key, value]), start, end))
        if lines and comments and "\n" not in text[start : comments[0][0]]:
            lines[0] += f"  {comments.pop(0)[1]}"
        yield start, end, "".join(f"{margin}{line}\n" for line in (*(comment for _, comment in comments), *lines))
    if added := {name: value for name, value in new.items() if name not in placed}:
        yield end, end, indent(written(added), margin)


def _comments(text: str, node: Any, start: int, end: int) -> Iterator[tuple[int, str]]:
    """Between the scalars, a "#" can only start a comment."""
    spans = sorted((scalar.start_mark.index, scalar.end_mark.index) for scalar in _scalars(node))
    for first, last in (*spans, (end, end)):
        yield from ((match.start(), match[0].rstrip()) for match in re.compile("#.*").finditer(text, start, first))
        start = max(start, last)


def _scalars(node: Any) -> Iterator[yaml.ScalarNode]:
    if isinstance(node, yaml.ScalarNode):
        yield node
    elif node:
        parts = (part for item in node.value for part in (item if isinstance(item, tuple) else (item,)))
        yield from (scalar for part in parts for scalar in _scalars(part))


def _end(node: Any) -> int:
    """A block's own end mark lies after the comments that follow it."""
    if isinstance(node, yaml.ScalarNode) or node.flow_style:
        return int(node.end_mark.index)
    return max(map(_end, node.value[-1])) if isinstance(node, yaml.MappingNode) else _end(node.value[-1])


def _line_end(text: str, at: int) -> int:
    return text.index("\n", at - 1) + 1


def _is_block(node: Any) -> bool:
    return isinstance(node, yaml.MappingNode) and not node.flow_style


def _is_filled(value: object) -> bool:
    return isinstance(value, dict) and bool(value)

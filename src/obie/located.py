"""YAML files that people type, read so that every value knows its line."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import yaml

from obie.faults import Fault, ObieError, did_you_mean

_DEEPEST = 40
_MOST_REPEATED = 1_000_000  # values that aliases stand for
_VALUE_LENGTH = 10  # A text may be a list with no brackets, so it counts as a value for each so many characters.
_MOST_FAULTS = 1000
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # Ten times as fast, where PyYAML was built with libyaml.


@dataclass(frozen=True, slots=True)
class Located:
    """A value in a file. One of the wrong shape adds to `faults` and reads as empty, so that all are found at once.

    Every scalar is text: a term "no" or "1.10" stays what was typed.
    """

    node: yaml.Node | None
    file: str
    faults: list[Fault]

    @property
    def place(self) -> str:
        return f"{self.file}:{self.node.start_mark.line + 1}" if self.node else self.file

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, yaml.MappingNode)

    @property
    def is_empty(self) -> bool:
        node = self.node
        return node is None or (isinstance(node, yaml.ScalarNode) and not node.style and node.value in ("", "~"))

    def fault(self, message: str) -> None:
        if len(self.faults) >= _MOST_FAULTS:
            raise ObieError(*self.sorted_faults(), Fault(self.file, "There are more faults. Mend these first."))
        self.faults.append(Fault(self.place, message))

    def text(self) -> str:
        if isinstance(self.node, yaml.ScalarNode):
            return "" if self.is_empty else str(self.node.value).strip()
        if self.node:
            self.fault('Expected text here. Put it in quotes if it holds ": " or starts with a bracket.')
        return ""

    def flag(self) -> bool:
        word = self.text().lower()
        if word not in ("true", "yes", "false", "no", ""):
            self.fault(f'Expected true or false, not "{word}".')
        return word in ("true", "yes")

    def items(self) -> list[Located]:
        """A list's items; a lone value counts as a list of one."""
        if isinstance(self.node, yaml.SequenceNode):
            return [item for item in map(self._at, self.node.value) if not item.is_empty]
        return [] if self.is_empty else [self]

    def texts(self) -> list[tuple[str, Located]]:
        """The items of `[a, b]`, or of `a, b` typed without the brackets."""
        is_bare = isinstance(self.node, yaml.ScalarNode) and not self.node.style
        found = [(text, self) for text in self.text().split(", ")] if is_bare else [(i.text(), i) for i in self.items()]
        return [(text.strip(), where) for text, where in found if text.strip()]

    def entries(self) -> Iterator[tuple[Located, Located]]:
        """Each key with its value. Entries may be typed as a list, and one with no value as a bare name."""
        seen: dict[str, Located] = {}
        for item in self.items():
            pairs = item.node.value if isinstance(item.node, yaml.MappingNode) else [(item.node, None)]
            for key, value in ((self._at(key), self._at(None if _is_null(value) else value)) for key, value in pairs):
                name = key.text()
                if name in seen:
                    key.fault(f'"{name}" is already given at {seen[name].place}. Join the two.')
                elif name:
                    seen[name] = key
                    yield key, value

    def fields(self, known: Collection[str]) -> dict[str, Located]:
        """A value for each of the known keys, empty where it is not given. Case, spaces and hyphens do not matter."""
        found = dict.fromkeys(known, self._at(None))
        for key, value in self.entries():
            name = key_name(key.text())
            if name in known:
                found[name] = value
            else:
                key.fault(f'Unknown key "{key.text()}".{did_you_mean(name, known)}')
        return found

    def sorted_faults(self) -> tuple[Fault, ...]:
        def line(fault: Fault) -> int:
            number = fault.place.rpartition(":")[2]
            return int(number) if number.isdigit() else 0

        return tuple(sorted(dict.fromkeys(self.faults), key=line))

    def raise_faults(self) -> None:
        if self.faults:
            raise ObieError(*self.sorted_faults())

    def _at(self, node: yaml.Node | None) -> Located:
        return Located(node, self.file, self.faults)


def read_yaml(text: str, file: str) -> Located:
    try:
        _check_limits(text, file)
        return Located(yaml.compose(text, _LOADER), file, [])
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        fix = 'Indent with spaces, evenly, and put text in quotes if it holds ": " or starts with a symbol.'
        place = f"{file}:{mark.line + 1}" if mark else file
        raise ObieError(Fault(place, f"Not valid YAML: {error.problem}. {fix}")) from error
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        raise ObieError(Fault(file, f"Not valid YAML: {str(error).splitlines()[0]}.")) from error


def _is_null(value: yaml.Node | None) -> bool:
    """As programs write a key with no value. In a list, "null" is a word like any other."""
    return isinstance(value, yaml.ScalarNode) and not value.style and value.value == "null"


def key_name(key: str) -> str:
    return key.lower().replace("-", "_").replace(" ", "_")


def _check_limits(text: str, file: str) -> None:
    values = repeated = 0
    sizes: dict[str | None, int] = {}
    unclosed: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _LOADER):
        values += 1
        if isinstance(event, yaml.CollectionStartEvent):
            unclosed.append((event.anchor, values))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = unclosed.pop()
            sizes[anchor] = values - start
        elif isinstance(event, yaml.ScalarEvent):
            values += len(event.value) // _VALUE_LENGTH
            sizes[event.anchor] = 1 + len(event.value) // _VALUE_LENGTH
        elif isinstance(event, yaml.AliasEvent):
            size = sizes.get(event.anchor, _MOST_REPEATED + 1 if event.anchor in dict(unclosed) else 1)
            values, repeated = values + size, repeated + size
        if len(unclosed) > _DEEPEST or repeated > _MOST_REPEATED:
            limits = f"The limits are {_DEEPEST} levels of nesting and {_MOST_REPEATED:,} values repeated by aliases."
            raise ObieError(Fault(file, f"Too intricate to read. {limits}"))

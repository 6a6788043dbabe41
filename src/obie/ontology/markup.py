"""XML made safe for any parser: well-formed, not too deep, and with its entities written out."""

from __future__ import annotations

import re
from html import escape
from xml.parsers import expat

from obie.faults import Fault, ObieError
from obie.ontology.graph import DEEPEST_NESTING, TOO_DEEP

_LONGEST_ENTITY = 10_000
_MOST_GROWTH = 10  # times the file's own length
# In an entity's text these may be left open, and the search for each end must not start again at every opening.
_REFERENCE = re.compile(
    r"<!\[CDATA\[(?P<data>.*?)(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z)|&(?P<name>[^\s&;#<]+);", re.DOTALL
)
_PREDEFINED = ("amp", "lt", "gt", "quot", "apos")


def plain_xml(text: str, file: str) -> str:
    """The root element, on the line where it stood. Nothing outside the file is ever read."""
    stripped = text.lstrip()
    content = stripped.encode()
    skipped_lines = text.count("\n", 0, len(text) - len(stripped))
    parser = expat.ParserCreate("utf-8")  # The text is decoded already, whatever its declaration says.
    entities: dict[str, str] = {}
    depth, root_start, root_line = 0, 0, 0

    def refuse(message: str) -> ObieError:
        return ObieError(Fault(f"{file}:{parser.CurrentLineNumber + skipped_lines}", message))

    def expanded(source: str, room: int) -> str:
        def value(match: re.Match[str]) -> str:
            nonlocal room
            if not match["name"]:  # The RDF parser cannot join a text that these divide.
                return escape(match["data"]) if match["data"] else "\n" * match[0].count("\n")
            written = entities.get(match["name"], match[0])
            if (room := room - len(written)) < 0:
                limits = f"{_LONGEST_ENTITY:,} characters each, and {_MOST_GROWTH} times the file's length in all"
                raise refuse(f"Its entities expand too far. The limits are {limits}.")
            return written

        return _REFERENCE.sub(value, source)

    def declare(name: str, is_parameter: int, value: str | None, *_: object) -> None:
        if value is None:
            raise refuse(f'The entity "{name}" lies outside this file, and is never fetched. Write its text here.')
        if not is_parameter and name not in _PREDEFINED:
            entities.setdefault(name, expanded(value, _LONGEST_ENTITY))

    def enter(*_: object) -> None:
        nonlocal depth, root_start, root_line
        if not depth:
            root_start, root_line = parser.CurrentByteIndex, parser.CurrentLineNumber
        if (depth := depth + 1) > DEEPEST_NESTING:
            raise refuse(TOO_DEEP)

    def leave(_: str) -> None:
        nonlocal depth
        depth -= 1

    parser.EntityDeclHandler, parser.StartElementHandler, parser.EndElementHandler = declare, enter, leave
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        place = f"{file}:{error.lineno + skipped_lines}"
        raise ObieError(Fault(place, f"Not valid XML: {expat.ErrorString(error.code)}.")) from error
    body = content[root_start:].decode()
    for name in entities:  # One may use another that is declared after it.
        entities[name] = expanded(entities[name], _LONGEST_ENTITY)
    room = _MOST_GROWTH * len(text) + _LONGEST_ENTITY
    return "\n" * (skipped_lines + root_line - 1) + expanded(body, room)

"""Answers one SPARQL query, as a program of its own that can be stopped. It reads and writes JSON."""

from __future__ import annotations

import io
import json
import math
import re
import sys
from contextlib import suppress
from typing import Any

from pyoxigraph import Literal, NamedNode, QueryResultsFormat, QueryTriples, Store

ANSWER_LIMIT = 128 << 20  # bytes
MEMORY_LIMIT = 4 << 30
_BARRED = {
    "service": "SERVICE is not allowed: a query never leaves this machine.",
    "from": "FROM is not allowed: there is one graph, and no other is ever fetched.",
}
_UPDATE = re.compile(r"(?i)(?:^|[\s>}])(?:insert|delete|load|clear|drop|create|copy|move|add)\b")


class _Refusal(Exception):
    pass


class _Bounded(io.BytesIO):
    def write(self, content: Any) -> int:
        if self.tell() > ANSWER_LIMIT:
            raise _Refusal(f"The answer is larger than {ANSWER_LIMIT >> 20} MiB. Add a LIMIT, or export the graph.")
        return super().write(content)


def _check(query: str, prefixes: dict[str, str]) -> None:
    """Lets the real parser tell a keyword from a name or a text: misspelt, only a keyword breaks the query."""

    def fault_with(*misspelt: str) -> str | None:
        probe = re.sub(r"(?<!\\)\\(?:u00|U000000)([4-7][0-9a-fA-F])", _letter, query)
        for word in misspelt:
            probe = re.sub(f"(?i){word}", lambda match: match[0][:-1] + "Q", probe)
        try:
            Store().query(probe, prefixes=prefixes)
        except SyntaxError as error:
            return str(error)
        return None

    # No probe ever holds the word "service", so none can call one.
    if fault := fault_with("service"):
        if re.search(r"(?i)(?<![\w?$:\"'])service\s*(?:silent\s*)?(?:<[^>]*>|[?$]?[\w:]+)\s*\{", query):
            raise _Refusal(_BARRED["service"])
        if _UPDATE.search(query):
            raise _Refusal("Only SELECT, ASK, CONSTRUCT and DESCRIBE are allowed. The graph cannot be changed.")
        raise _Refusal(_in_words(fault, query, prefixes))
    if fault_with("service", "from"):
        raise _Refusal(_BARRED["from"])


def _in_words(fault: str, query: str, prefixes: dict[str, str]) -> str:
    """The parser lists every character that could have come next."""
    if not (place := re.match(r"error at (\d+):(\d+):", fault)):
        return f"Not valid SPARQL: {fault}."
    line, column = map(int, place.groups())
    near = query.split("\n")[line - 1][max(column - 25, 0) : column + 15].strip()
    known = {*prefixes, *re.findall(r"(?i)prefix\s+(\w+):", query)}
    unknown = [name for name in re.findall(r"(?<![^\s{(/|^])(\w+):\w", near) if name not in known]
    cause = f' The prefix "{unknown[0]}:" is not declared.' if unknown else ""
    return f"Not valid SPARQL at or before line {line}, column {column}{near and f', near `{near}`'}.{cause}"


def _letter(escape: re.Match[str]) -> str:
    character = chr(int(escape[1], 16))
    return character if character.isalpha() else escape[0]


def _term(term: Any) -> dict[str, str]:
    if isinstance(term, Literal):
        kind = {"xml:lang": term.language} if term.language else {"datatype": term.datatype.value}
        return {"type": "literal", "value": term.value, **kind}
    return (
        {"type": "uri", "value": term.value} if isinstance(term, NamedNode) else {"type": "bnode", "value": str(term)}
    )


def _answer(query: str, prefixes: dict[str, str], store: str | None) -> bytes:
    _check(query, prefixes)
    try:
        graph = Store.read_only(store) if store else Store()
    except (OSError, RuntimeError):
        return b"null"
    found, output = graph.query(query, prefixes=prefixes), _Bounded()
    if not isinstance(found, QueryTriples):
        found.serialize(output, QueryResultsFormat.JSON)
        return output.getvalue()
    names = ("subject", "predicate", "object")
    for triple in found:
        row = {name: _term(getattr(triple, name)) for name in names}
        output.write(b"," * bool(output.tell()) + json.dumps(row).encode())
    return b'{"head": {"vars": %s}, "results": {"bindings": [%s]}}' % (json.dumps(names).encode(), output.getvalue())


def _limit(seconds: float) -> None:
    """The limit of time holds even if the process that waits for the answer is killed."""
    if sys.platform != "win32":
        import resource

        limits = {
            resource.RLIMIT_CPU: math.ceil(seconds) + 5,
            resource.RLIMIT_DATA: MEMORY_LIMIT,
            resource.RLIMIT_CORE: 0,
        }
        for kind, most in limits.items():
            with suppress(ValueError, OSError):  # A lower one is in force, or the system has none of this kind.
                resource.setrlimit(kind, (most, most))


def main() -> None:
    request = json.load(sys.stdin)
    _limit(request.pop("seconds"))
    try:
        answer = _answer(**request)
    except _Refusal as refusal:
        answer = json.dumps({"fault": str(refusal)}).encode()
    except (SyntaxError, OSError, RuntimeError, ValueError) as error:
        answer = json.dumps({"fault": f"The query failed: {error}."}).encode()
    sys.stdout.buffer.write(answer)


if __name__ == "__main__":
    main()

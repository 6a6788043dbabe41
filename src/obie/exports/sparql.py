"""Read-only SPARQL over the knowledge base. Its graph is kept in the project's cache until anything changes."""

from __future__ import annotations

import hashlib
import json
import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from obie.faults import ObieError
from obie.ontology import Ontology
from obie.ontology.graph import LABEL, SUBCLASS, XSD

if TYPE_CHECKING:
    from obie.exports.body import Body

VERSION = 1  # Raise it with any change to the triples, so that kept graphs are built again.
TIMEOUT = 30.0  # seconds
QUERY_LIMIT = 100_000  # characters
_NATIVE: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys((XSD + "double", XSD + "float", XSD + "decimal"), float),
    XSD + "integer": int,
    XSD + "boolean": "true".__eq__,
}


@dataclass(frozen=True, slots=True)
class Solutions:
    """Each is a dict from variables to numbers, booleans, texts and IRIs, with None for one that is unbound.

    CONSTRUCT and DESCRIBE give "subject", "predicate" and "object". ASK gives one "answer", which is also its truth.
    """

    results: dict[str, Any]  # in the W3C's JSON format

    @property
    def variables(self) -> list[str]:
        return ["answer"] if "boolean" in self.results else list(self.results["head"]["vars"])

    def __iter__(self) -> Iterator[dict[str, Any]]:
        if "boolean" in self.results:
            return iter([{"answer": self.results["boolean"]}])
        variables = self.variables
        return ({name: _native(row.get(name)) for name in variables} for row in self.results["results"]["bindings"])

    def __len__(self) -> int:
        return 1 if "boolean" in self.results else len(self.results["results"]["bindings"])

    def __bool__(self) -> bool:
        return bool(self.results.get("boolean", len(self)))


def _native(term: dict[str, Any] | None) -> Any:
    with suppress(ValueError):  # A query can make a literal that does not fit its datatype.
        return term and _NATIVE.get(term.get("datatype", ""), str)(term["value"])
    return term and term["value"]


class Graph:
    def __init__(self, database: sqlite3.Connection, folder: Path) -> None:
        self._database, self._folder = database, folder

    def forget(self) -> None:
        """It quotes the documents, so it must go when one of them does."""
        shutil.rmtree(self._folder, ignore_errors=True)

    def query(self, query: str, ontology: Ontology, digest: str, body: Callable[[], Body], timeout: float) -> Solutions:
        """`digest` is the domain's. `body` is called only to build the graph, which `timeout` does not cover."""
        from obie.exports.rdf import prefixes

        if len(query) > QUERY_LIMIT:
            raise ObieError(f"The query is longer than {QUERY_LIMIT:,} characters.")
        if not 0 < timeout <= 86_400:
            raise ObieError("A query's time limit is a number of seconds, above 0 and up to a day.")
        request = {"query": query, "prefixes": prefixes(ontology), "seconds": timeout}
        for _ in range(3):
            store = self._folder / self._state(digest)
            if not store.is_dir():
                _ask(request | {"store": None}, timeout)  # A slip shows before the wait.
                self._build(store, digest, body)
            answer = _ask(request | {"store": str(store)}, timeout)
            if answer is not None:
                return Solutions(answer)
            shutil.rmtree(store, ignore_errors=True)
        raise ObieError("The graph cannot be read, or the project kept changing while it was built. Try again.")

    def _state(self, digest: str) -> str:
        state = hashlib.sha256(f"{VERSION} {digest}".encode())
        log = self._database.execute("SELECT max(number), count(*) FROM log")
        for row in chain(log, self._database.execute("SELECT id, text_digest, date FROM documents ORDER BY id")):
            state.update(repr(row).encode())
        return state.hexdigest()[:32]

    def _build(self, store: Path, digest: str, body: Callable[[], Body]) -> None:
        self._folder.parent.mkdir(exist_ok=True)
        with FileLock(self._folder.with_suffix(".lock")):
            if store.is_dir():
                return
            self.forget()
            draft = self._folder / "draft"
            draft.mkdir(parents=True)
            try:
                _load(body(), draft)
                draft.rename(store)
            except (OSError, ObieError):
                if self._state(digest) == store.name:
                    raise
            finally:
                # A document may have been removed meanwhile.
                if not store.is_dir() or self._state(digest) != store.name:
                    self.forget()


def _load(body: Body, folder: Path) -> None:
    from pyoxigraph import Literal, NamedNode, Quad, Store

    from obie.exports.rdf import triples
    from obie.ontology.rdf import valid_iri

    def hierarchy() -> Iterator[Quad]:
        classes = body.ontology.classes
        for term in classes.values():
            node = NamedNode(valid_iri(term.iri))
            yield Quad(node, NamedNode(LABEL), Literal(term.label))
            yield from (Quad(node, NamedNode(SUBCLASS), NamedNode(valid_iri(classes[p].iri))) for p in term.parents)

    store = Store(folder)
    store.bulk_extend(chain(hierarchy(), (Quad(t.subject, t.predicate, t.object) for t in triples(body))))
    store.flush()


def _ask(request: dict[str, Any], timeout: float) -> dict[str, Any] | None:
    """In a process of its own, since nothing else can stop a query. None if the store cannot be opened."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("querying.py"))]
    try:
        done = subprocess.run(command, input=json.dumps(request).encode(), capture_output=True, timeout=timeout + 1)
    except subprocess.TimeoutExpired:
        raise ObieError(
            f"The query was stopped after {timeout:g} seconds. Narrow it, or raise its time limit."
        ) from None
    if done.returncode:
        raise ObieError("The query nests too deeply or needs too much memory. Narrow it.")
    answer: dict[str, Any] | None = json.loads(done.stdout)
    if answer and "fault" in answer:
        raise ObieError(answer["fault"])
    return answer

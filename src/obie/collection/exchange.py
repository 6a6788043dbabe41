"""A log as a file that colleagues pass to one another. Merging is the same in either direction, and done twice."""

from __future__ import annotations

import json
import sqlite3
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, StringConstraints, TypeAdapter, ValidationError

from obie.collection.decisions import IDENTITY
from obie.domain.learned import FILLER, INCIDENT, MENTION, REALIS, RECORD, RELATION, ROLE, SAME, TRIGGER
from obie.domain.verdicts import Anchor, Ruling, Verdict
from obie.drafts import replacing
from obie.faults import Fault, ObieError
from obie.ontology import Ontology
from obie.store.answers import ANSWER, Answers
from obie.store.database import digest_of
from obie.store.documents import Documents
from obie.store.log import SEED, UNDO, WITHDRAWN_SEED, Log, Logged
from obie.textfiles import read_text

FORMAT = {"obie": "log", "version": 1}
_KINDS = (SEED, WITHDRAWN_SEED, ANSWER, IDENTITY, UNDO)
_SPANS = {
    MENTION: (1,),
    TRIGGER: (1,),
    FILLER: (1,),
    ROLE: (1,),
    INCIDENT: (1,),
    RELATION: (2,),
    SAME: (2,),
    RECORD: (1, 2),
    REALIS: (1, 2),
}
_Word = Annotated[str, StringConstraints(pattern=r"\w")]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Line(_Strict):
    id: str
    time: AwareDatetime
    author: str
    kind: Literal["seed", "withdrawn seed", "answer", "identity", "undo"]
    document: str | None
    content: dict[str, Any]


class _Seed(_Strict):
    meaning: str
    term: _Word


class _Answer(_Strict):
    task: str
    answer: Literal["yes", "no", "fix", "unsure"]
    verdicts: Annotated[list[Verdict], Field(min_length=1)] | None = None
    ruling: Ruling | None = None
    passed: tuple[str] | tuple[str, int, int] | None = None
    correction: str | None = None
    model: str | None = None
    referred: Verdict | None = None
    sentence: Anchor | None = None


class _Identity(_Strict):
    same: bool
    sides: tuple[list[tuple[str, str]], list[tuple[str, str]]]
    names: list[str]


class _Undo(_Strict):
    id: str


_CONTENTS: dict[str, type[_Strict]] = {
    SEED: _Seed,
    WITHDRAWN_SEED: _Seed,
    ANSWER: _Answer,
    IDENTITY: _Identity,
    UNDO: _Undo,
}


@dataclass(slots=True)
class Merged:
    new: int = 0
    known: int = 0
    absent: set[str] = field(default_factory=set)  # the documents that this project lacks, whose entries were left out
    documents: set[str] = field(default_factory=set)  # those that the new entries are about


def write_log(database: sqlite3.Connection, ontology: Ontology, file: Path) -> int:
    """Terms have their present names. Returns the number of entries."""
    log, lines = Log(database), [FORMAT]
    entries, renames, answers = log.latest(_KINDS, 0, -1)[::-1], log.renames(ontology), Answers(database)
    ids = _ids(entries)
    for logged in entries:
        content = {key: value for key, value in logged.content.items() if key != "colleague"}
        if logged.kind == UNDO and content["number"] not in ids:
            continue
        if logged.kind == UNDO:
            content = {"id": ids[content["number"]]}
        elif logged.kind == ANSWER:
            answers.rename(content, logged.number, renames)
        elif logged.kind != IDENTITY:
            meaning = content["meaning"]
            content["meaning"] = renames.now(renames.kind_of_seed(meaning, logged.number), meaning, logged.number)
        about = {"time": logged.time, "author": logged.author, "kind": logged.kind, "document": logged.document}
        lines.append({"id": ids[logged.number], **about, "content": content})
    with replacing(file) as target:
        target.writelines(json.dumps(line).encode() + b"\n" for line in lines)
    return len(lines) - 1


def merge_log(database: sqlite3.Connection, file: Path) -> Merged:
    """A file with a fault changes nothing. What a removed document took along does not come back."""
    lines, log, merged = _read(file), Log(database), Merged()
    numbers = {id_: number for number, id_ in _ids(log.latest(_KINDS, 0, -1)[::-1]).items()}
    held = set(Documents(database).ids())
    for line, content in lines:
        if line.id in numbers:
            merged.known += 1
        elif line.document is not None and line.document not in held:
            merged.absent.add(line.document)
        elif line.kind != UNDO or content["id"] in numbers:
            content = {"number": numbers[content["id"]]} if line.kind == UNDO else content
            said = {"author": line.author, "time": line.time}
            numbers[line.id] = log.append(line.kind, {**content, "colleague": line.id}, line.document, **said)  # type: ignore[arg-type]
            about = log.numbered(content["number"]) if line.kind == UNDO else line
            merged.documents.update(filter(None, [about.document if about else None]))
            merged.new += 1
    return merged


def _ids(entries: list[Logged]) -> dict[int, str]:
    """An entry keeps the id that its first project gave it."""
    return {e.number: e.content.get("colleague") or digest_of(str(e.number), e.time, e.author) for e in entries}


def _read(file: Path) -> list[tuple[_Line, dict[str, Any]]]:
    rows = [(number, row) for number, row in enumerate(read_text(file).splitlines(), 1) if row.strip()]
    try:
        heading = TypeAdapter(dict[str, Any]).validate_json(rows[0][1] if rows else "")
    except ValidationError:
        heading = {}
    if heading != FORMAT:
        is_newer = heading.get("obie") == "log"
        message = "Is from a newer obie. Upgrade obie." if is_newer else "Is no log. `obie log export` writes one."
        raise ObieError(Fault(str(file), message))
    lines, faults = [], []
    for number, row in rows[1:]:
        try:
            line = _Line.model_validate_json(row)
            content = _CONTENTS[line.kind].model_validate(line.content)
            _check(content, line.document)
            lines.append(
                (line, {key: value for key, value in content.model_dump(mode="json").items() if value is not None})
            )
        except ValueError as error:
            first = error.errors()[0] if isinstance(error, ValidationError) else None
            cause = f"{'.'.join(map(str, first['loc']))} {first['msg']}".strip() if first else str(error)
            faults.append(Fault(f"{file}:{number}", f"Is no entry of a log: {cause}."))
    if faults:
        raise ObieError(*faults[:20])
    return lines


def _check(content: _Strict, document: str | None) -> None:
    if isinstance(content, _Answer):
        if content.task not in _SPANS or (content.referred is None) != (content.sentence is None):
            raise ValueError("its task is unknown, or it lacks a part")
        for verdict in [*(content.verdicts or ()), *filter(None, [content.referred])]:
            if len(verdict.spans) not in _SPANS.get(verdict.task, ()) or verdict.document != (document or ""):
                raise ValueError("a verdict does not fit its task or its document")

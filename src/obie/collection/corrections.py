"""What a person says is right, wrong, one thing or two. It goes into the log, shows at once, and holds."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from obie.annotations import Annotations
from obie.collection.decisions import IDENTITY, witness_of
from obie.collection.doubts import sides_of
from obie.collection.exchange import Merged, merge_log, write_log
from obie.collection.facts import Facts
from obie.collection.forms import INCIDENT, Member
from obie.collection.history import History
from obie.collection.members import Members
from obie.collection.values import Disagreement, Entry, Fact, Page
from obie.collection.verdicts import realis_verdicts, verdicts_of
from obie.domain.learned import FILLER, MENTION, TRIGGER
from obie.domain.verdicts import Verdict
from obie.extraction.explanation import locate
from obie.extraction.variants import name_words
from obie.faults import ObieError, did_you_mean
from obie.learning.questions import SpanQuestion
from obie.ontology import Ontology
from obie.store.answers import ANSWER
from obie.store.database import snapshot, transaction
from obie.store.documents import Documents
from obie.store.log import UNDO, Log

_REMOVED = "The document was removed meanwhile, with all that was said about it."
_WITNESSES = 10  # A merge holds while one of these is left on each side.


class Corrections:
    """`Project.correct` gives one. `part` counts a fact's parts from 0. Each call returns its entry in the log."""

    def __init__(self, database: sqlite3.Connection, ontology: Ontology, redo: Callable[[Sequence[str]], None]) -> None:
        """`redo` reads some documents again, and brings the profiles up to date."""
        self._database, self._ontology, self._redo = database, ontology, redo
        self._facts, self._log, self._history = Facts(database, ontology), Log(database), History(database)
        self._documents = Documents(database)

    def accept(self, fact: str, *, part: int | None = None) -> Entry:
        return self._correct(fact, part, {"answer": "yes"}, "accepted")

    def reject(self, fact: str, *, part: int | None = None) -> Entry:
        return self._correct(fact, part, {"answer": "no"}, "rejected")

    def edit(
        self,
        fact: str,
        *,
        part: int | None = None,
        type: str | None = None,
        span: tuple[int, int] | None = None,
        realis: str | None = None,
    ) -> Entry:
        """Gives it another class, relation, span or realis. For a part of an event or incident, `type` is its role."""
        if realis and not (type or span) and part is None:
            own, found = self._stored(fact)
            verdicts = realis_verdicts(own, realis, found)
            return self._say(verdicts, "fix", f'edited "{own.span.text}" as {own.type}: now {verdicts[0].label}')
        if realis or not (type or span):
            raise ObieError("Give the new type, the new span or both, or else the whole fact's realis.")
        fix: dict[str, object] = {"answer": "fix"} | ({"type": type} if type else {})
        fix |= dict(zip(("start", "end"), span, strict=True)) if span else {}
        return self._correct(fact, part, fix, "edited")

    def mark(
        self, document: str, span: tuple[int, int] | str, type: str, *, role: str | None = None, start: int = 0
    ) -> Entry:
        """Adds a mention or an event that was missed: by its offsets, or by its words' first place from `start`.

        With a `role`, `type` is an event, and the words fill that role of the nearest one.
        """
        stored = self._documents.named(document)
        name = self._ontology.class_named(type)
        if isinstance(span, str):
            span = (found := locate(stored, span, start)).start, found.end
        question = SpanQuestion(TRIGGER if self._ontology.is_event(name) else MENTION, stored, (span,), name, span)
        if role:
            question = replace(question, task=FILLER, label=role, event=name)
        [verdict] = question.verdicts({"answer": "fix"}, self._ontology)
        what = f"{verdict.label} of {name}" if role else name
        return self._say([verdict], "fix", f'marked "{verdict.spans[0].quote}" as {what}')

    def merge(self, one: str, other: str) -> Entry:
        """Two profiles, each by its id or name, or two incidents."""
        first, second = self._members(one), self._members(other)
        if first[0].thing == second[0].thing:
            raise ObieError(f'"{one}" and "{other}" are one already.')
        if (first[0].kind == INCIDENT) != (second[0].kind == INCIDENT):
            raise ObieError("A profile and an incident cannot be one.")
        return self._decide(first, second, is_same=True)

    def split(self, thing: str, *, names: Iterable[str] = (), documents: Iterable[str] = ()) -> Entry:
        """Takes out of a profile or incident what goes by those names, and what those documents say."""
        members, names, documents = self._members(thing), _listed(names), _listed(documents)
        for name in names:
            if not any(_is_called(member, [name]) for member in members):
                raise ObieError(f'No document calls it "{name}" alone.{did_you_mean(name, {m.name for m in members})}')
        for id_ in set(documents).difference(own := {member.document for member in members}):
            raise ObieError(f'It is not spoken of in "{id_}".{did_you_mean(id_, own)}')
        first = [member for member in members if member.document in documents or _is_called(member, names)]
        if not 0 < len(first) < len(members):
            raise ObieError("Name some of its names or documents, but not all.")
        labels = {member.labels[:10] for member in first if _is_called(member, names)}
        return self._decide(first, list(set(members).difference(first)), is_same=False, names=sorted(labels))

    def decide(self, doubt: str, *, same: bool) -> Entry:
        with snapshot(self._database):
            first, second = sides_of(doubt, Members(self._database))
        return self._decide(first, second, is_same=same)

    def undo(self, number: int | None = None) -> Entry:
        """Takes back a correction or an answer; by default her own latest correction."""
        with transaction(self._database):
            if number is None:
                standing = self._log.standing(ANSWER) | self._log.standing(IDENTITY)
                own = (n for n, e in standing.items() if "colleague" not in e and ("correction" in e or "sides" in e))
                if (number := max(own, default=None)) is None:
                    raise ObieError("There is no correction to undo.")
            entry = self._history.entry(number)
            if not entry or not entry.can_be_undone:
                state = "was undone already" if entry and entry.is_undone else "is no correction or answer"
                raise ObieError(f"Entry {number} {state}. `obie log show` lists them.")
            self._log.append(UNDO, {"number": number})
            documents = self._outdate([entry.document] if entry.document else [])
        return self._done(number, documents)

    def history(self, *, offset: int = 0, limit: int = 50) -> Page[Entry]:
        with snapshot(self._database):
            return self._history.page(offset, limit)

    def disagreements(self) -> list[Disagreement]:
        with snapshot(self._database):
            return self._history.disagreements()

    def write_log(self, file: Path) -> int:
        with snapshot(self._database):
            return write_log(self._database, self._ontology, file)

    def merge_log(self, file: Path) -> Merged:
        with transaction(self._database):
            merged = merge_log(self._database, file)
            documents = self._outdate(merged.documents)
        self._redo(documents)
        return merged

    def _stored(self, id_: str) -> tuple[Fact, Annotations]:
        with snapshot(self._database):
            fact = self._facts.with_id(id_.strip())
            found = self._documents.found(fact.document)
        assert found
        return fact, found

    def _correct(self, id_: str, number: int | None, reply: dict[str, object], verb: str) -> Entry:
        fact, found = self._stored(id_)
        if number is not None and not 0 <= number < len(fact.parts):
            raise ObieError(f"This fact has {len(fact.parts)} parts, counted from 0.")
        part = None if number is None else fact.parts[number]
        verdicts = verdicts_of(fact, part, reply, found, self._ontology)
        is_role = part and fact.kind in ("event", "incident")
        own = [part] if part and is_role else fact.parts if fact.kind in ("relation", "attribute") else [fact]
        quotes = " and ".join(f'"{item.span.text}"' for item in own)
        about = (
            f"{quotes} as {part.role} of {fact.type}" if part and is_role else f"{quotes} as {fact.type or 'a mention'}"
        )
        last = verdicts[-1]
        after = " and ".join(f'"{anchor.quote}"' for anchor in last.spans)
        now = f": now {f'{after} as ' * (after != quotes and fact.kind != 'incident')}{last.label}" * (verb == "edited")
        return self._say(verdicts, str(reply["answer"]), f"{verb} {about}{now}")

    def _say(self, verdicts: list[Verdict], answer: str, wording: str) -> Entry:
        document = verdicts[0].document
        entry = {"task": verdicts[-1].task, "answer": answer, "verdicts": list(map(asdict, verdicts))}
        with transaction(self._database):
            if not self._documents.has(document):
                raise ObieError(_REMOVED)
            number = self._log.append(ANSWER, {**entry, "correction": wording}, document)
            documents = self._outdate([document])
        return self._done(number, documents)

    def _decide(self, first: list[Member], second: list[Member], *, is_same: bool, names: Sequence[str] = ()) -> Entry:
        sides = [sorted(map(witness_of, _various(side) if is_same else side)) for side in (first, second)]
        with transaction(self._database):
            number = self._log.append(IDENTITY, {"same": is_same, "sides": sides, "names": names})
        return self._done(number, [])

    def _members(self, thing: str) -> list[Member]:
        with snapshot(self._database):
            return Members(self._database).where("m.thing = ?", self._facts.headings.one(thing, exact=True).id)

    def _outdate(self, documents: Iterable[str]) -> list[str]:
        """In the entry's own transaction, so that after a crash they are still read again."""
        return [id_ for id_ in documents if self._documents.outdate(id_)]

    def _done(self, number: int, documents: list[str]) -> Entry:
        self._redo(documents)
        if not (entry := self._history.entry(number)):
            raise ObieError(_REMOVED)
        return entry


def _various(members: list[Member]) -> list[Member]:
    """One with each name first."""
    ordered = sorted(members, key=lambda member: member.key)
    return list(dict.fromkeys([*{m.labels[:10]: m for m in ordered}.values(), *ordered]))[:_WITNESSES]


def _is_called(member: Member, names: Iterable[str]) -> bool:
    return name_words([member.name]) in {name_words([name]) for name in names}


def _listed(given: Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)

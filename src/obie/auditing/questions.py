"""An audit's two questions, about one fact and about a passage, and what an answer to each says."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from obie.annotations import Document
from obie.auditing.findings import Finding
from obie.auditing.sampling import Draw
from obie.domain.learned import FILLER, INCIDENT, MENTION, RECORD, RELATION, TRIGGER
from obie.domain.verdicts import Verdict
from obie.faults import ObieError
from obie.learning.questions import Reply, SpanQuestion
from obie.ontology import Ontology

TASKS = {
    "mention": MENTION,
    "relation": RELATION,
    "event": TRIGGER,
    "role": FILLER,
    "incident": INCIDENT,
    "filler": FILLER,
}
_KEYS = {RELATION: ("subject", "object", "type"), FILLER: ("start", "end", "event", "role")}


class Judgement(NamedTuple):
    finding: Finding
    verdicts: list[Verdict]  # what it will teach
    wording: str


@dataclass(frozen=True, slots=True)
class Claim:
    """A fact as it is put to her. She is not shown its confidence, which would sway her."""

    asked: SpanQuestion
    realis: str = "actual"

    @property
    def key(self) -> tuple[object, ...]:
        return self.asked.spans, self.asked.label, self.asked.event

    @property
    def start(self) -> int:
        """It belongs to the passage in which its last span starts."""
        return max(self.asked.spans)[0]

    @property
    def wording(self) -> str:
        asked = self.asked
        first, *other = (f'"{" ".join(asked.document.text[slice(*span)].split())}"' for span in asked.spans)
        term = " of ".join(filter(None, [asked.label, asked.event]))
        return f"{first} {term} {other[0]}" if other else f"{first} as {term}"

    def to_json(self) -> dict[str, Any]:
        return self.asked.to_json() | {"realis": self.realis}

    def verdicts(self, answer: str, ontology: Ontology) -> Iterator[Verdict]:
        """That about an incident is about this one, and not about all of its type in the document."""
        for verdict in self.asked.verdicts({"answer": answer}, ontology):
            yield replace(verdict, task=RECORD) if verdict.task == INCIDENT else verdict

    def fixed(self, reply: Reply, ontology: Ontology) -> Claim:
        task = self.asked.task
        right = replace(self.asked, task=TRIGGER if task == INCIDENT else task).fixed(reply, ontology)
        return Claim(replace(right, task=task))


@dataclass(frozen=True, slots=True)
class _Drawn:
    draw: Draw

    @property
    def id(self) -> str:
        return "-".join(map(str, self.draw))

    @property
    def about(self) -> str:
        """The kind of fact."""
        return self.draw.kind


@dataclass(frozen=True, slots=True)
class FactQuestion(_Drawn):
    """Is this right?"""

    claim: Claim

    @property
    def document(self) -> Document:
        return self.claim.asked.document

    def to_json(self) -> dict[str, Any]:
        return self.claim.to_json() | {"id": self.id, "about": self.about}

    def judge(self, reply: Reply, ontology: Ontology) -> Judgement:
        """A fact that needs a fix is wrong."""
        claim, one = self.claim, {self.claim.asked.label: 1}
        if reply["answer"] == "unsure":
            return Judgement(Finding(wrong=one, is_unsure=True), [], f"unsure of {claim.wording}")
        right = [claim.fixed(reply, ontology)] if reply["answer"] == "fix" else [claim] * (reply["answer"] == "yes")
        if claim.key in (own.key for own in right):
            return Judgement(Finding(right=one), _verdicts([], right, ontology), f"accepted {claim.wording}")
        return Judgement(Finding(wrong=one), _verdicts([claim], right, ontology), f"rejected {claim.wording}")


@dataclass(frozen=True, slots=True)
class PassageQuestion(_Drawn):
    """Are these all the facts of one kind here, and right?"""

    document: Document
    span: tuple[int, int]
    claims: tuple[Claim, ...]

    @property
    def blank(self) -> Claim:
        """A fact of the passage's kind, for a fix to fill in."""
        spans = (self.span,) * (2 if self.about == "relation" else 1)
        return Claim(SpanQuestion(TASKS[self.about], self.document, spans, "", self.span))

    def to_json(self) -> dict[str, Any]:
        start, end = self.span
        shown = [
            {key: value for key, value in claim.to_json().items() if key not in ("kind", "document", "sentence")}
            for claim in self.claims
        ]
        place = {"document": self.document.id, "start": start, "end": end, "text": self.document.text[start:end]}
        return {"kind": "passage", **place, f"{self.about}s": shown, "id": self.id, "about": self.about}

    def judge(self, reply: Reply, ontology: Ontology) -> Judgement:
        about = f"the {self.about}s of a passage"
        if reply["answer"] == "unsure":
            return Judgement(Finding(is_unsure=True), [], f"unsure of {about}")
        true = {
            claim.key: claim for claim in (self.claims if reply["answer"] == "yes" else self._listed(reply, ontology))
        }
        right, wrong = ([c for c in self.claims if (c.key in true) == is_true] for is_true in (True, False))
        shown = {claim.key for claim in self.claims}
        missed = [claim for key, claim in true.items() if key not in shown]
        finding = Finding(_counted(right), _counted(wrong), _counted(missed))
        wording = f"checked {about}: {len(right)} right, {len(wrong)} wrong, {len(missed)} missed"
        return Judgement(finding, _verdicts(wrong, true.values(), ontology), wording)

    def _listed(self, reply: Reply, ontology: Ontology) -> Iterator[Claim]:
        name, keys = f"{self.about}s", _KEYS.get(TASKS[self.about], ("start", "end", "type"))
        if reply["answer"] != "fix" or not isinstance(items := reply.get(name), list):
            raise ObieError(f'A passage takes yes, unsure, or a fix whose "{name}" is the whole right list.')
        shown = {claim.key for claim in self.claims}
        for item in items:
            if not isinstance(item, Mapping) or not all(key in item for key in keys):
                raise ObieError(f"Each of the {name} needs {', '.join(keys)}.")
            claim = self.blank.fixed(item, ontology)
            if claim.key not in shown and not self.span[0] <= claim.start < self.span[1]:
                raise ObieError(f"{claim.wording} is not in the passage.")
            yield claim


Question = FactQuestion | PassageQuestion


def _counted(claims: Iterable[Claim]) -> dict[str, int]:
    return dict(Counter(claim.asked.label for claim in claims))


def _verdicts(wrong: Iterable[Claim], right: Iterable[Claim], ontology: Ontology) -> list[Verdict]:
    """The last verdict about a span holds, so the right ones come last."""
    answers = [*((claim, "no") for claim in wrong), *((claim, "yes") for claim in right)]
    return [verdict for claim, answer in answers for verdict in claim.verdicts(answer, ontology)]

"""The part of a pack that comes from the settings and the log."""

from __future__ import annotations

import json
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from obie.domain.learned import FILLER, MENTION, TRIGGER
from obie.domain.verdicts import Anchor, Ruling, Verdict
from obie.faults import ObieError
from obie.ontology import Ontology
from obie.packs.contents import FORMAT

_NOWHERE = -1


class TermAnswer(BaseModel):
    """What is left of an answer without its document."""

    model_config = ConfigDict(extra="forbid", strict=True)

    task: str
    term: str
    label: str | None
    event: str | None
    everywhere: bool

    def verdict(self) -> Verdict:
        return Verdict(self.task, "", (Anchor(_NOWHERE, self.term, "", ""),), self.label, self.event, self.everywhere)


class Manifest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    format: int = FORMAT
    encoder: Annotated[str, Field(pattern=r"^\w[\w.-]*(/\w[\w.-]*)?$")] | None  # on the hub, and never a path
    threshold: Annotated[float, Field(gt=0, lt=1)] | None
    seeds: list[tuple[str, str]]
    answers: list[TermAnswer]
    rulings: list[Ruling]


def term_answers(verdicts: list[Verdict], ontology: Ontology) -> list[TermAnswer]:
    """Those that bear on other documents: about a term everywhere, or about one that tells which domain fits."""

    def travels(verdict: Verdict) -> bool:
        is_cue = bool(ontology.domains and verdict.label) and verdict.task in (MENTION, TRIGGER, FILLER)
        return len(verdict.spans) == 1 and (verdict.everywhere or is_cue)

    return [
        TermAnswer(task=v.task, term=v.spans[0].quote, label=v.label, event=v.event, everywhere=v.everywhere)
        for v in filter(travels, verdicts)
    ]


def read_manifest(content: bytes) -> Manifest:
    try:
        match json.loads(content):
            case {"format": int(format)} if format > FORMAT:
                raise ObieError(f"Is in format {format}, and this obie reads up to {FORMAT}. Upgrade obie.")
        return Manifest.model_validate_json(content)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise ObieError(f'Is damaged: its manifest is wrong at "{where}" ({first["msg"]}).') from error
    except (ValueError, RecursionError) as error:
        raise ObieError("Is damaged: its manifest is not JSON.") from error

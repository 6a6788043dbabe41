"""The spaCy component. Every `spacy.load` anywhere imports this through its entry point, so it imports little."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

if TYPE_CHECKING:
    from obie.project import Project

_PACK = "domain.obie"


@Language.factory(
    "obie",
    default_config={"domain": None, "spans_key": "obie", "set_ents": False},
    assigns=["doc.spans", "doc._.relations", "doc._.events", "doc._.incidents"],
)
def make_component(nlp: Language, name: str, domain: str | None, spans_key: str, set_ents: bool) -> Component:
    return Component(domain, spans_key, set_ents)


class Component:
    """It reads the text by itself, so it needs no other component. What it sets is plain data, which a DocBin keeps."""

    def __init__(self, domain: str | None, spans_key: str, set_ents: bool) -> None:
        self._domain, self._key, self._set_ents = domain, spans_key, set_ents
        self._projects: dict[object, Project] = {}
        for layer in ("relations", "events", "incidents"):
            if not Doc.has_extension(layer):
                Doc.set_extension(layer, default=[])
        if not Doc.has_extension("date"):
            Doc.set_extension("date", default=None)

    def __call__(self, doc: Doc) -> Doc:
        from obie.records import to_record

        record = to_record(self._project().extract_text(doc.text, date=doc._.date and str(doc._.date)))

        def spans(items: Iterable[dict[str, Any]]) -> Iterable[Span]:
            for item in items:
                where, link = item.get("trigger", item), item.get("link", "")
                labels = {"label": item.get("type", ""), "kb_id": link, "span_id": item.get("id", "")}
                if span := doc.char_span(where["start"], where["end"], **labels, alignment_mode="expand"):
                    yield span

        mentions = {mention["id"]: mention for mention in record["mentions"]}
        typed = list(spans(mention for mention in mentions.values() if "type" in mention))
        doc.spans[self._key] = [*typed, *spans(record["times"])]
        doc.spans[f"{self._key}_triggers"] = list(spans(record["events"]))
        doc._.relations = [r | {end: mentions[r[end]] for end in ("subject", "object")} for r in record["relations"]]
        doc._.events = [
            e | {"arguments": [a | {"filler": mentions[a["filler"]]} for a in e["arguments"]]} for e in record["events"]
        ]
        doc._.incidents = record["templates"]
        if self._set_ents:
            doc.ents = filter_spans(typed)
        return doc

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """A saved pipeline has its own copy of the domain."""
        Path(path).mkdir(parents=True, exist_ok=True)
        self._project().pack(Path(path, _PACK))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Component:
        self._domain, self._projects = str(Path(path, _PACK).resolve()), {}
        return self

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_projects": {}}

    def _project(self) -> Project:
        """A project belongs to one thread of one process."""
        from obie.loading import load

        if (owner := (os.getpid(), threading.get_ident())) not in self._projects:
            self._projects[owner] = load(self._domain)
        return self._projects[owner]

"""Documents as a request gives them."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence

from pydantic import ConfigDict, Field

from obie.server.shapes import Body, Name, Words
from obie.workshop.uploads import Upload


class Text(Body):
    """Like a line of a JSON Lines file: any other key is kept as metadata."""

    model_config = ConfigDict(extra="allow")
    text: str
    id: Name | None = None
    date: Words | None = Field(None, description="When it was written.")


def as_file(texts: Sequence[Text], default_id: Callable[[int, Text], str]) -> Upload:
    """So that they get their dates and zones just as a file's documents do. A fault's line is a text's number."""
    records = (text.model_dump() | {"id": text.id or default_id(number, text)} for number, text in enumerate(texts, 1))
    return Upload("documents.jsonl", "\n".join(map(json.dumps, records)).encode())

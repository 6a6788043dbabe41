"""JSON Lines."""

from __future__ import annotations

import json
from typing import BinaryIO

from obie.exports.body import Body
from obie.records import to_record

_ESCAPES = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}  # Some readers end a line at these too.


def json_line(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).translate(_ESCAPES).encode() + b"\n"


def write_jsonl(body: Body, file: BinaryIO) -> None:
    for found in body.documents:
        file.write(json_line(to_record(found)))

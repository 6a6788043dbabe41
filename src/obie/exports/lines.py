"""JSON Lines."""

from __future__ import annotations

import json
import re
from typing import BinaryIO

from obie.exports.body import Body
from obie.records import to_record

_BREAKS = re.compile("[\x85\u2028\u2029]")  # Some readers end a line at these too.


def json_line(value: object) -> bytes:
    return _BREAKS.sub(lambda found: json.dumps(found[0])[1:-1], json.dumps(value, ensure_ascii=False)).encode() + b"\n"


def write_jsonl(body: Body, file: BinaryIO) -> None:
    for found in body.documents:
        file.write(json_line(to_record(found)))
